"""The trait through which Python sets, observes and links a widget's settings."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import traitlets

__all__ = ["Setting", "is_same"]


class Setting(traitlets.TraitType[Any, Any]):
    """A trait whose value is kept in the widget's settings, so the two cannot disagree.

    Setting it reaches the widget's `_react` as an event of the trait's name. If that raises,
    nothing changes.

    Parameters
    ----------
    path : str, optional
        The attribute of the settings, such as "run.method". By default, the trait's name.
    convert : callable, optional
        Is applied to a value that is set.
    """

    metadata = {"is_setting": True}  # noqa: RUF012

    def __init__(
        self,
        path: str = "",
        convert: Callable[[Any], Any] = lambda value: value,
        read_only: bool = False,
    ) -> None:
        super().__init__(allow_none=True, read_only=read_only)
        self.path, self.convert = path, convert

    def within(self, settings: Any) -> Any:
        """Return the value as the settings keep it."""
        return attrgetter(self.path or str(self.name))(settings)

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self.within(obj._settings)

    def set(self, obj: Any, value: Any) -> None:
        value = self._validate(obj, self.convert(value))
        if not is_same(value, self.get(obj)):
            obj._set(self.name, value)


def is_same(first: Any, second: Any) -> bool:
    """Say whether two values are equal. Two arrays or tables never count as equal."""
    is_comparable = type(first) is type(second) and not getattr(first, "ndim", 0)
    return first is second or (is_comparable and bool(first == second))
