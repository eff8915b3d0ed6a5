"""Scaling: turning a column of categories or numbers into attributes."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meetlab.common.names import listing
from meetlab.errors import InputError

__all__ = ["SCALES", "Scale", "Scaling"]

SCALES = "nominal", "ordinal", "interordinal", "intervals", "ignore"
#: One of `SCALES`, a list of ordinal thresholds, or a pair of both.
Scaling: TypeAlias = str | Sequence[Any]


class Scale(NamedTuple):
    """A kind of scale and its thresholds: numbers, or categories from the lowest to the highest.

    >>> Scale.of([18, 30]).attributes("age")
    ['age ≥ 18', 'age ≥ 30']
    >>> Scale.of(("intervals", [18, 30])).attributes("age")
    ['age < 18', '18 ≤ age < 30', 'age ≥ 30']
    """

    kind: str
    thresholds: tuple[Any, ...] = ()

    @classmethod
    def of(cls, scaling: Scaling) -> "Scale":
        """Read a scale as a caller writes it."""
        match scaling.tolist() if isinstance(scaling, np.ndarray) else scaling:
            case str(kind) if kind in SCALES:
                return cls(kind)
            case ["ordinal" | "interordinal" | "intervals" as kind, [_, *_] as thresholds]:
                return cls(kind, _checked(thresholds))
            case [_, *_] as thresholds:
                return cls("ordinal", _checked(thresholds))
        kinds = listing(map(repr, SCALES))
        raise InputError(f"takes {kinds} or thresholds, not {scaling!r}", argument="scale")

    @property
    def is_numeric(self) -> bool:
        """Whether it needs a column of numbers."""
        is_named = any(isinstance(one, str) for one in self.thresholds)
        return self.kind not in ("nominal", "ignore") and not is_named

    def fitted(self, values: Sequence[Any]) -> "Scale":
        """Take any missing thresholds from a column: its values, or for intervals its quartiles."""
        if self.thresholds or self.kind == "ignore" or not values:
            return self
        if self.kind == "nominal":
            return self._replace(thresholds=tuple(dict.fromkeys(values)))
        if self.kind == "intervals":
            quartiles = np.quantile(values, [0.25, 0.5, 0.75], method="higher").tolist()
            values = [cut for cut in quartiles if cut > min(values)] or [max(values)]
        return self._replace(thresholds=tuple(sorted(set(values))))

    def attributes(self, name: str) -> list[str]:
        """Return the names of the attributes that a column becomes."""
        words = [one if isinstance(one, str) else f"{one:.15g}" for one in self.thresholds]
        at_least = [f"{name} ≥ {one}" for one in words]
        match self.kind:
            case "nominal":
                return [f"{name}={one}" for one in words]
            case "interordinal":
                return [*at_least, *(f"{name} ≤ {one}" for one in words)]
            case "intervals" if words:
                between = (f"{low} ≤ {name} < {high}" for low, high in pairwise(words))
                return [f"{name} < {words[0]}", *between, at_least[-1]]
        return at_least

    def crosses(self, values: Sequence[Any]) -> NDArray[np.bool_]:
        """Return the cross table of values × `attributes`. None has no attribute."""
        cuts = np.arange(len(self.thresholds))
        if self.is_numeric:
            cuts = np.array(self.thresholds, float)
        else:
            places = {one: place for place, one in enumerate(self.thresholds)}
            values = [places.get(value) for value in values]
        column = np.array(values, float)[:, None]
        match self.kind:
            case "nominal":
                return column == cuts
            case "interordinal":
                return np.hstack([column >= cuts, column <= cuts])
            case "intervals" if cuts.size:
                return (column >= [-np.inf, *cuts]) & (column < [*cuts, np.inf])
        return column >= cuts


def _checked(thresholds: Sequence[Any]) -> tuple[Any, ...]:
    if all(isinstance(one, str) for one in thresholds):
        return tuple(dict.fromkeys(thresholds))
    if all(isinstance(one, Real) and np.isfinite(float(one)) for one in thresholds):
        return tuple(sorted(set(map(float, thresholds))))
    cause = f"needs thresholds that are all numbers or all categories, not {thresholds!r}"
    raise InputError(cause, argument="scale")
