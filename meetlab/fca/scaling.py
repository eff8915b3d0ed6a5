"""Scaling: turning a column of categories or numbers into attributes."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from math import ceil
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Floats
from meetlab.common.names import listing
from meetlab.errors import InputError

__all__ = ["SCALES", "Scale", "Scaling"]

SCALES = "nominal", "ordinal", "interordinal", "intervals", "ignore"
#: One of `SCALES`, a list of ordinal thresholds, or a pair of both.
Scaling: TypeAlias = str | Sequence[Any]


class Scale(NamedTuple):
    """A kind of scale and its thresholds: numbers, dates, or categories from the lowest.

    Once it is `fitted`, they are numbers, as are a column's values. A missing value is NaN.

    >>> Scale.of([18, 30]).attributes("age", {})
    ['age ≥ 18', 'age ≥ 30']
    >>> Scale.of(("intervals", [18, 30])).attributes("age", {})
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

    def fitted(self, cuts: Sequence[float], values: Floats) -> "Scale":
        """Take `cuts` as thresholds, or without any a column's values or their quartiles."""
        ranked = np.sort(values[~np.isnan(values) & (self.kind != "ignore")])
        if not cuts and ranked.size and self.kind == "intervals":
            quartiles = (ranked[ceil((len(ranked) - 1) * share)] for share in (0.25, 0.5, 0.75))
            cuts = [cut for cut in quartiles if cut > ranked[0]] or [ranked[-1]]
        return Scale(self.kind, tuple(np.unique(cuts or ranked).tolist()))

    def attributes(self, name: str, written: Mapping[float, str]) -> list[str]:
        """Return the attributes that a column becomes. `written` names its categories or dates."""
        words = [written.get(one, f"{one:.15g}") for one in self.thresholds]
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

    def crosses(self, values: Floats) -> NDArray[np.bool_]:
        """Return the cross table of values × `attributes`. NaN has no attribute."""
        column, cuts = values[:, None], np.array(self.thresholds)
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
