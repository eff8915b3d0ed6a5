"""Scaling: turning a column of categories or numbers into attributes."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise
from math import ceil
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meetlab.common.names import listing
from meetlab.errors import InputError

__all__ = ["SCALES", "Level", "Scale", "Scaling"]

SCALES = "nominal", "ordinal", "interordinal", "intervals", "ignore"
#: One of `SCALES`, a list of ordinal thresholds, or a pair of both.
Scaling: TypeAlias = str | Sequence[Any]


class Level(NamedTuple):
    """A category or a date: what it is ordered by, and how it is written."""

    key: Any
    name: str


class Scale(NamedTuple):
    """A kind of scale and its thresholds: numbers, dates, or categories from the lowest.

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
        match list(scaling) if hasattr(scaling, "dtype") else scaling:
            case str(kind) if kind in SCALES:
                return cls(kind)
            case ["ordinal" | "interordinal" | "intervals" as kind, [_, *_] as thresholds]:
                return cls(kind, _checked(thresholds))
            case [_, *_] as thresholds:
                return cls("ordinal", _checked(thresholds))
        kinds = listing(map(repr, SCALES))
        raise InputError(f"takes {kinds} or thresholds, not {scaling!r}", argument="scale")

    def written(self) -> Scaling:
        """Return the scale as a caller writes it."""
        return (self.kind, list(self.thresholds)) if self.thresholds else self.kind

    def fitted(self, cuts: Sequence[Any], values: Sequence[Any]) -> "Scale":
        """Take `cuts` as thresholds, or without any a column's values or their quartiles."""
        values = [value for value in values if value is not None and self.kind != "ignore"]
        if not cuts and values and self.kind == "intervals":
            ranked = sorted(values)
            quartiles = (ranked[ceil((len(ranked) - 1) * share)] for share in (0.25, 0.5, 0.75))
            cuts = [cut for cut in quartiles if cut > ranked[0]] or ranked[-1:]
        return Scale(self.kind, tuple(sorted(set(cuts or values))))

    def attributes(self, name: str) -> list[str]:
        """Return the names of the attributes that a column becomes."""
        words = [one.name if isinstance(one, Level) else f"{one:.15g}" for one in self.thresholds]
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
        # Values are replaced by their ranks, so that numbers and dates are compared in the same
        # way.
        ranks = {one: rank for rank, one in enumerate(sorted({*values, *self.thresholds} - {None}))}
        cuts = np.array([ranks[one] for one in self.thresholds])
        column = np.array(list(map(ranks.get, values)), float)[:, None]
        match self.kind:
            case "nominal":
                return column == cuts
            case "interordinal":
                return np.hstack([column >= cuts, column <= cuts])
            case "intervals" if cuts.size:
                return (column >= [-np.inf, *cuts]) & (column < [*cuts, np.inf])
        return column >= cuts


def _checked(thresholds: Sequence[Any]) -> tuple[Any, ...]:
    if all(isinstance(one, str | date | np.datetime64) for one in thresholds):
        return tuple(dict.fromkeys(thresholds))
    if all(isinstance(one, Real) and np.isfinite(float(one)) for one in thresholds):
        # A float32 goes through str, as the cells do, so that 0.7 does not become 0.699999988.
        return tuple(sorted(float(str(x) if hasattr(x, "dtype") else x) for x in thresholds))
    cause = f"needs thresholds that are all numbers, dates or categories, not {thresholds!r}"
    raise InputError(cause, argument="scale")
