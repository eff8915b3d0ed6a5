"""Where to draw each concept and each cover of a Hasse diagram."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Floats
from meetlab.common.names import plural
from meetlab.errors import LimitError, Remedy, as_count

from ._bulk.covering import cover_pairs
from ._layout.flaws import count_crossings
from ._layout.order import Order
from ._layout.search import draw
from .cut import Cut
from .limits import MAX_LAYOUT_CONCEPTS

__all__ = ["HasseEdge", "HasseLayout", "hasse_layout"]


class HasseEdge(NamedTuple):
    """A cover. It is straight: only a layout stored by meetlab 0.1.0 has `bends`."""

    lower: int
    upper: int
    bends: tuple[tuple[float, int], ...] = ()


@dataclass(frozen=True, repr=False)
class HasseLayout:
    """A drawing with straight edges. Concepts are positions in ``lattice.concepts``.

    Attributes
    ----------
    layers
        The concepts of each layer from left to right; layer 0 is the top. The layers are evenly
        spaced, and one may be empty.
    layer, x
        The place of each concept. Concepts on a layer are at least 1 apart, and x starts at 0.
    edges
        The covers among the concepts laid out.
    crossings
        How many pairs of edges cross.
    left_out
        How many concepts at the end of ``lattice.concepts`` are not laid out.
    """

    layers: tuple[tuple[int, ...], ...]
    layer: tuple[int, ...]
    x: tuple[float, ...]
    edges: tuple[HasseEdge, ...]
    crossings: int
    left_out: int

    @property
    def positions(self) -> Floats:
        """A row (x, y) for each concept, in good proportions. Up is positive."""
        x, y = np.array(self.x), max(self.layer) - np.array(self.layer, float)
        across, down = Order(len(x), [edge[:2] for edge in self.edges]).shape
        aspect = np.sqrt(across / down).clip(0.4, 1.6)
        return np.c_[x, y * (x.max() / aspect / y.max() if x.any() and y.any() else 1)]

    def __repr__(self) -> str:
        left_out = f", {self.left_out:,} left out" if self.left_out else ""
        return (
            f"HasseLayout({plural(len(self.x), 'concept')}, {plural(len(self.layers), 'layer')}, "
            f"{plural(self.crossings, 'crossing')}{left_out})"
        )


def hasse_layout(lattice: Cut, most: int | None = None) -> HasseLayout:
    """Lay out a lattice: balanced, with few crossings, and with parallelograms where it can.

    Parameters
    ----------
    lattice
        A `Lattice`, or a context.
    most
        Lay out only this many concepts, those with the largest extents. Whatever is above one of
        them is among them.

    Examples
    --------
    >>> from meetlab import Context, Lattice
    >>> layout = hasse_layout(Lattice(Context({1: ["a"], 2: ["b"]})))
    >>> layout.layer, sorted(layout.x)
    ((0, 1, 1, 2), [0.0, 0.5, 0.5, 1.0])
    """
    lattice = lattice if isinstance(lattice, Cut) else Cut(lattice)
    count, covers = top_part(lattice, most)
    return _layout(count, covers, len(lattice) - count)


@lru_cache(64)
def _layout(count: int, covers: tuple[tuple[int, int], ...], left_out: int) -> HasseLayout:
    order = Order(count, covers)
    x, y = draw(order).T
    y //= max(np.gcd.reduce(y), 1)
    rows = [sorted(np.flatnonzero(y == depth).tolist(), key=x.item) for depth in range(y.max() + 1)]
    least_gap = min((gap for row in rows for gap in np.diff(x[row])), default=1)
    return HasseLayout(
        tuple(map(tuple, rows)),
        tuple(y.tolist()),
        tuple(((x - x.min()) / least_gap).tolist()),
        tuple(HasseEdge(*cover) for cover in covers),
        count_crossings(order, x[:, None], y[:, None]),
        left_out,
    )


def top_part(lattice: Cut, most: int | None) -> tuple[int, tuple[tuple[int, int], ...]]:
    """Return how many concepts a drawing of the first `most` has, and the covers among them."""
    most = len(lattice) if most is None else as_count(most, "the number of concepts to draw", 1)
    count = min(most, len(lattice))
    if count > MAX_LAYOUT_CONCEPTS:
        raise LimitError(
            f"{count:,} concepts are too many to draw; ask for the top part, of at most "
            f"{MAX_LAYOUT_CONCEPTS:,}",
            Remedy("cut the lattice with {}", "min_extent"),
        )
    sizes = lattice.concepts.extent_sizes
    lower, upper = cover_pairs(lattice.concepts[sizes >= sizes[count - 1]])
    shown = lower < count
    return count, tuple(zip(lower[shown].tolist(), upper[shown].tolist(), strict=True))
