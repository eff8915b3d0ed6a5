"""The order and the grey scale of a heat map, for whatever draws it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from meetlab.common.arrays import Array
from meetlab.common.names import Name, plural
from meetlab.errors import InputError

from .clustering import as_similarity, groups_of

__all__ = ["Band", "HeatMap", "heat_map"]

_CLIPPED = 0.02


class Band(NamedTuple):
    """The rows ``start:stop`` of a heat map, which belong to one group."""

    group: Name
    start: int
    stop: int


@dataclass(frozen=True, repr=False, eq=False)
class HeatMap:
    """A similarity matrix, laid out.

    Attributes
    ----------
    names : tuple
        The families, in drawing order.
    values : array
        Their similarities, in that order.
    bands : tuple of Band
        Where each group lies.
    low, high : float
        The similarities drawn lightest and darkest.
    """

    names: tuple[Name, ...]
    values: Array
    bands: tuple[Band, ...]
    low: float
    high: float

    @property
    def shades(self) -> Array:
        """The darkness of each cell, from 0 (far) to 1 (near)."""
        return np.clip((self.values - self.low) / (self.high - self.low), 0, 1)

    def __repr__(self) -> str:
        families = plural(len(self.names), "family", "families")
        return f"<heat map of {families}, shaded from {self.low:.3g} to {self.high:.3g}>"


def heat_map(similarity: Any, groups: Any = None, coarse_groups: Any = None) -> HeatMap:
    """Put each group's families together, and choose a scale that shows the structure.

    Similarities of different families usually span a small part of 0 to 1, so the scale runs
    from their 2nd to their 98th percentile.

    Parameters
    ----------
    similarity : DataFrame or array
    groups : dict, Series or list, optional
        True groups or found clusters. They keep the order in which they first appear.
    coarse_groups : dict, Series or list, optional
        Groups that merge into the same coarse group are put side by side.

    Examples
    --------
    >>> from meetlab import similarity_matrix
    >>> heat = heat_map(similarity_matrix(["{ab}", "{cd}", "{abc}"]), groups=["x", "y", "x"])
    >>> heat.names, heat.bands[0]
    ((0, 2, 1), Band(group='x', start=0, stop=2))
    """
    frame = as_similarity(similarity)
    names = frame.index.tolist()
    if not names:
        raise InputError("a heat map needs at least one family")
    labels: list[Name] = [""] * len(names) if groups is None else groups_of(groups, names)
    coarse = labels if coarse_groups is None else groups_of(coarse_groups, names, "coarse_groups")
    rows: dict[Name, list[int]] = {}
    for row, label in enumerate(labels):
        rows.setdefault(label, []).append(row)
    bands, order = [], list[int]()
    for label in sorted(rows, key=lambda label: coarse.index(coarse[rows[label][0]])):
        bands.append(Band(label, len(order), len(order) + len(rows[label])))
        order += rows[label]
    values = frame.to_numpy()[np.ix_(order, order)]
    values.setflags(write=False)
    return HeatMap(tuple(names[i] for i in order), values, tuple(bands), *_scale(values))


def _scale(values: Array) -> tuple[float, float]:
    pairs = values[np.triu(np.ones(values.shape, bool), 1)]
    for clipped in (_CLIPPED, 0) if len(pairs) else ():
        low, high = np.quantile(pairs, [clipped, 1 - clipped])
        if low < high:
            return float(low), float(high)
    return 0.0, 1.0
