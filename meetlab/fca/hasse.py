"""Where to draw each concept and each cover of a Hasse diagram."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from meetlab.common.names import plural
from meetlab.errors import LimitError, Remedy, as_count

from ._bulk.covering import cover_pairs
from ._bulk.limits import MAX_LAYOUT_CONCEPTS
from ._layout.layers import order_layers
from .lattice import Lattice

__all__ = ["HasseEdge", "HasseLayout", "hasse_layout"]

_BEND_WIDTH = 0.4  # a concept takes 1
_ALIGNMENT_ROUNDS = 12


class HasseEdge(NamedTuple):
    """A cover, with an (x, layer) point on each layer that it passes, from the top down."""

    lower: int
    upper: int
    bends: tuple[tuple[float, int], ...]


@dataclass(frozen=True, repr=False)
class HasseLayout:
    """A layered drawing. Concepts are positions in ``lattice.concepts``.

    Attributes
    ----------
    layers
        The concepts of each layer from left to right; layer 0 is the top.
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

    def __repr__(self) -> str:
        left_out = f", {self.left_out:,} left out" if self.left_out else ""
        return (
            f"HasseLayout({plural(len(self.x), 'concept')}, {plural(len(self.layers), 'layer')}, "
            f"{plural(self.crossings, 'crossing')}{left_out})"
        )


def hasse_layout(lattice: Lattice, most: int | None = None) -> HasseLayout:
    """Lay out a lattice in layers, with few crossings.

    Parameters
    ----------
    lattice
        The lattice.
    most
        Lay out only this many concepts, those with the largest extents. Whatever is above one of
        them is among them.

    Examples
    --------
    >>> from meetlab import Context
    >>> layout = hasse_layout(Lattice(Context({1: ["a"], 2: ["b"]})))
    >>> layout.layers, layout.x
    (((0,), (1, 2), (3,)), (0.5, 0.0, 1.0, 0.5))
    """
    count = _count_to_show(lattice, most)
    covers = _top_covers(lattice, count)
    layer = _assign_layers(count, covers)

    # A bend is a node of its own, so that every segment joins two neighbouring layers.
    routes = []
    for lower, upper in covers:
        passed = range(layer[upper] + 1, layer[lower])
        routes.append([upper, *range(len(layer), len(layer) + len(passed)), lower])
        layer.extend(passed)
    segments = [segment for route in routes for segment in pairwise(route)]

    rows, crossings = order_layers(layer, segments)
    x = _align(rows, segments, count)
    edges = (
        HasseEdge(lower, upper, tuple((x[bend], layer[bend]) for bend in bends))
        for upper, *bends, lower in routes
    )
    return HasseLayout(
        tuple(tuple(node for node in row if node < count) for row in rows),
        tuple(layer[:count]),
        tuple(x[:count]),
        tuple(edges),
        crossings,
        len(lattice) - count,
    )


def _count_to_show(lattice: Lattice, most: int | None) -> int:
    if not isinstance(lattice, Lattice):
        raise TypeError(f"expected a Lattice, not {type(lattice).__name__}; use Lattice(context)")
    most = len(lattice) if most is None else as_count(most, "the number of concepts to draw", 1)
    count = min(most, len(lattice))
    if count > MAX_LAYOUT_CONCEPTS:
        raise LimitError(
            f"{count:,} concepts are too many to draw; ask for the top part, of at most "
            f"{MAX_LAYOUT_CONCEPTS:,}",
            Remedy("cut the lattice with {}", "min_extent"),
        )
    return count


def _top_covers(lattice: Lattice, count: int) -> list[tuple[int, int]]:
    sizes = lattice.concepts.extent_sizes
    lower, upper = cover_pairs(lattice.concepts[sizes >= sizes[count - 1]])
    shown = lower < count
    return list(zip(lower[shown].tolist(), upper[shown].tolist(), strict=True))


def _assign_layers(count: int, covers: list[tuple[int, int]]) -> list[int]:
    """Put each concept as high as it can go, then lower it where that shortens its edges."""
    layer, n_above = [0] * count, [0] * count
    below: list[list[int]] = [[] for _ in layer]
    for lower, upper in covers:
        layer[lower] = max(layer[lower], layer[upper] + 1)
        n_above[lower] += 1
        below[upper].append(lower)
    for concept in reversed(range(count)):
        if len(below[concept]) > n_above[concept]:
            layer[concept] = min(layer[lower] for lower in below[concept]) - 1
    return layer


def _align(rows: list[list[int]], segments: list[tuple[int, int]], count: int) -> list[float]:
    """Move each node towards the mean of its neighbours, keeping order and distance."""
    from scipy.optimize import isotonic_regression
    from scipy.sparse import coo_array

    if not segments:
        return [float(rows[0].index(concept)) for concept in range(count)]
    x = np.zeros(sum(map(len, rows)))
    ends = np.array(segments).T
    adjacency = coo_array((np.ones(len(segments)), tuple(ends)), shape=(len(x), len(x)))
    adjacency = (adjacency + adjacency.T).tocsr()
    layers = []
    for row in map(np.array, rows):
        widths = np.where(row < count, 1, _BEND_WIDTH)
        packed = np.cumsum(widths) - widths / 2
        x[row] = packed - widths.sum() / 2
        neighbours = adjacency[row]
        layers.append((row, packed, neighbours, neighbours.sum(axis=1).clip(1)))
    for row, packed, neighbours, degrees in (layers + layers[::-1]) * _ALIGNMENT_ROUNDS:
        # Less the packed places, "in order and apart" is just "not decreasing".
        x[row] = packed + isotonic_regression(neighbours @ x / degrees - packed, weights=degrees).x
    return (x - x.min()).round(6).tolist()
