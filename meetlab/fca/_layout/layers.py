"""Crossing minimization over many layers, from the two-layer kind."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeAlias, cast

import numpy as np

from meetlab.labels import LabelGraph, count_crossings, minimize_crossings

Rows: TypeAlias = list[list[int]]

_SWEEPS = 6
_MOST_STARTS = 6
_SEGMENT_BUDGET = 3_000  # for all starts together, so a large diagram gets only one
_SMALL_LAYER = 40  # past this, only the barycenter method is quick enough
_SWAP_ROUNDS = 10


def order_layers(layer: list[int], segments: list[tuple[int, int]]) -> tuple[Rows, int]:
    """Return each layer's nodes from left to right, and the number of crossings.

    Each segment is an (upper, lower) pair of nodes on neighbouring layers.
    """
    uppers: Rows = [[] for _ in layer]
    lowers: Rows = [[] for _ in layer]
    for upper, lower in segments:
        uppers[lower].append(upper)
        lowers[upper].append(lower)
    rows: Rows = [[] for _ in range(max(layer) + 1)]
    for node, depth in enumerate(layer):
        rows[depth].append(node)
    # Between two layers, the lower one plays the objects and the upper one the labels.
    graphs = {
        depth: LabelGraph({node: uppers[node] for node in below}, labels=above)
        for depth, (above, below) in enumerate(pairwise(rows))
        if len(above) > 1 and len(below) > 1
    }

    def crossings(rows: Rows) -> int:
        counts = [count_crossings(graph, rows[d + 1], rows[d]) for d, graph in graphs.items()]
        return int(sum(counts))

    best, fewest = rows, crossings(rows)
    random = np.random.RandomState(0)
    for _ in range(min(_MOST_STARTS, 1 + _SEGMENT_BUDGET // (len(segments) + 1))):
        if fewest == 0:
            break
        rows = _swap_neighbours(min(_sweeps(rows, graphs), key=crossings), uppers, lowers)
        if (count := crossings(rows)) < fewest:
            best, fewest = rows, count
        rows = [random.permutation(row).tolist() for row in rows]
    return best, fewest


def _sweeps(rows: Rows, graphs: dict[int, LabelGraph]) -> Iterator[Rows]:
    """Go down and up in turn, ordering each layer against the one before it."""
    for sweep in range(_SWEEPS):
        rows, downwards = list(rows), sweep % 2 == 0
        for depth in sorted(graphs, reverse=not downwards):
            above, below = rows[depth : depth + 2]
            drawing = minimize_crossings(
                graphs[depth],
                "auto" if max(len(above), len(below)) <= _SMALL_LAYER else "barycenter",
                start=(below, above),
                fixed="labels" if downwards else "objects",
            )
            rows[depth : depth + 2] = cast(Rows, [list(drawing.labels), list(drawing.objects)])
        yield rows


def _swap_neighbours(rows: Rows, uppers: Rows, lowers: Rows) -> Rows:
    """Swap adjacent nodes where that helps, counting above and below at once as no sweep does."""
    rows = [list(row) for row in rows]
    place = {node: i for row in rows for i, node in enumerate(row)}

    def crossings(left: int, right: int) -> int:
        return sum(
            place[a] > place[b]
            for side in (uppers, lowers)
            for a in side[left]
            for b in side[right]
        )

    for round_ in range(_SWAP_ROUNDS):
        # Swapping ties now and then gets past a plateau.
        least_gain = 0 if round_ % 3 == 1 else 1
        for row in rows:
            for i in range(len(row) - 1):
                left, right = row[i : i + 2]
                if crossings(left, right) - crossings(right, left) >= least_gain:
                    row[i : i + 2] = right, left
                    place[right], place[left] = i, i + 1
    return rows
