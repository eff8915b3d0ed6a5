"""One way of reading a file: the arguments that were chosen, and what the readers make of them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import getmodule, signature
from typing import Any

from meetlab import io
from meetlab.errors import InputError
from meetlab.fca.scaling import SCALES
from meetlab.io.arguments import SAVING, takes
from meetlab.io.files import File

from .importers import Importer

#: The arguments that name columns.
ROLES = "name", "owner", "set", "item", "text", "attributes", "labels", "weight", "year", "group"
_SEVERAL = "labels", "attributes"
_OPTIONAL = "name", "owner", "set", "year", "weight", "group"
# A table has either texts or items, and either scaled columns or a column of attributes.
_RIVALS = {"text": "item set", "item": "text", "set": "text", "attributes": "scale"}


class Draft:
    """A file as read with the `chosen` arguments: `values` and their `outcome`, or an `error`.

    `accept` raises if the widget would refuse the values, and its result is kept as `accepted`.
    """

    def __init__(
        self, importer: Importer, file: File, chosen: dict[str, Any], accept: Callable[..., Any]
    ) -> None:
        readers = [getattr(io, name) for name in importer.names.split()]
        self.arguments = {argument for one in readers for argument in signature(one).parameters}
        formats = getattr(getmodule(readers[0]), "FORMATS", ())
        # The menu offers no ARFF, which is known by its suffix. A reader with no "table" format
        # gets no menu, since its baskets would make only one family.
        self.formats = [format for format in formats if format != "arff" and "table" in formats]
        self.file, self.chosen, self.options = file, chosen, _fitting(file, chosen)
        self.values, self.calls = list[Any](), list[str]()
        self.error: InputError | None = None
        file.choices.clear()
        try:
            self._read(readers[0])
            if readers[1:] and self.options.get("group", io.has_groups(file.choices["table"])):
                self._read(readers[1])
            self.outcome = importer.outcome(*self.values)
            self.accepted = accept(self.values)
        except InputError as error:
            self.values, self.error = [], error
        self.table: Any = file.choices.get("table")
        self.kinds = file.choices.get("kinds", [])

    def _read(self, reader: Callable[..., Any]) -> None:
        """Call a reader, and note the call as the line of Python shows it."""
        given = {k: value for k, value in self.options.items() if k in signature(reader).parameters}
        self.values.append(reader(self.file, **given))
        written = "".join(f", {argument}={value!r}" for argument, value in given.items())
        self.calls.append(f"ml.{reader.__name__}({self.file.name!r}{written})")

    def setting(self, argument: str) -> Any:
        """Return an argument as it was chosen, or else as the readers settled it."""
        settled = {name: getattr(self.table, name, None) for name in ("delimiter", "sheet")}
        settled["format"] = next((kind for kind in self.kinds if kind in self.formats), None)
        has_header = (
            self.table.has_header if self.table is not None else "baskets" not in self.kinds
        )
        settled["header"] = has_header is not False
        return {**self.file.choices, **settled, **self.options}.get(argument)

    def role_of(self, column: str) -> str:
        """Return the role or the scale of a column, or "" if it has neither."""
        roles = (r for r in ROLES if r in self.arguments and column in _listed(self.setting(r)))
        return next(roles, self.options.get("scale", {}).get(column, ""))

    def giving_role(self, column: str, role: str) -> dict[str, Any]:
        """Return the arguments that change when a column gets a role or a scale."""
        scale = {name: how for name, how in self.options.get("scale", {}).items() if name != column}
        scale |= {column: role} if role in SCALES else {}
        rivals = "attributes" if role in SCALES else _RIVALS.get(role, "")
        changes: dict[str, Any] = {"scale": scale or None} | dict.fromkeys(rivals.split())
        if (earlier := self.role_of(column)) in ROLES:
            others = [one for one in _listed(self.setting(earlier)) if one != column]
            changes[earlier] = others or (False if earlier in _OPTIONAL else None)
        if role in ROLES:
            others = _listed(self.setting(role)) if role in _SEVERAL else []
            changes[role] = [*others, column] if others else column
        # With no header, columns are named by number. header=False is pinned so that those names
        # last.
        return changes if self.setting("header") else changes | {"header": False}


def _fitting(file: File, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """Set aside the choices that the layout does not take, or that name a column which is gone."""
    format, header = chosen.get("format"), []
    options = {k: v for k, v in chosen.items() if v is not None}
    options = {k: v for k, v in options.items() if format is None or takes(format, k)}
    with suppress(InputError):
        if options.keys() - {*SAVING, "format"}:
            header = io.read_table(file, **{k: v for k, v in options.items() if k in SAVING}).header
    if scale := {name: how for name, how in options.pop("scale", {}).items() if name in header}:
        options["scale"] = scale
    return {k: v for k, v in options.items() if k not in ROLES or {*_listed(v)} <= {*header}}


def _listed(columns: Any) -> list[str]:
    return [columns] if isinstance(columns, str) else columns if isinstance(columns, list) else []
