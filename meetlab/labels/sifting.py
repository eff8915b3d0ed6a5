"""Sifting: take out one node, try it at every place, and leave it at the best."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, places
from meetlab.errors import LimitError, Remedy

from .drawing import OrderingStep, free_sides
from .graph import Side

__all__ = ["MAX_SIFTING_WORK", "sifting_steps"]

#: The most that (nodes to move) × (nodes + edges) may be. That is the work of one sweep.
MAX_SIFTING_WORK = 200_000_000


def sifting_steps(step: OrderingStep, fixed: Side | None) -> Iterator[OrderingStep]:
    """Sift every object, then every label, until a whole sweep moves nothing."""
    sides, matrix = free_sides(step.graph, fixed), step.graph.matrix
    work = sum(m.shape[0] for m in sides.values()) * (sum(matrix.shape) + matrix.nnz)
    if work > MAX_SIFTING_WORK:
        raise LimitError(
            f"sifting takes graphs with (nodes to move) × (nodes + edges) up to "
            f"{MAX_SIFTING_WORK:,}, and this one has {work:,}",
            Remedy("use {}", "method", "auto"),
        )
    return _sift(step, sides)


def _sift(step: OrderingStep, sides: dict[Side, csr_array]) -> Iterator[OrderingStep]:
    matrix = step.graph.matrix
    whole = matrix.dtype.kind == "i"
    rounding = 0 if whole else 1e-13 * matrix.sum() ** 2
    for sweep in count(1):
        moved = False
        for side, neighbours in sides.items():
            for node in step.orders(side)[0]:
                order, opposite = step.orders(side)
                here = places(order)[node]
                others = np.delete(order, here)
                costs = np.append(0, np.cumsum(_passing_costs(neighbours, node, opposite)[others]))
                costs = np.maximum(costs - costs[here] + step.crossings, 0)
                best = costs.argmin() if costs.min() < costs[here] - rounding else here
                moved |= best != here
                step = step.reordered(
                    side,
                    np.insert(others, best, node),
                    kind="sift",
                    sweep=sweep,
                    node=getattr(step.graph, side)[node],
                    cost_array=costs,
                    known_crossings=costs[best].item() if whole else None,
                )
                yield step
        if not moved:
            return


def _passing_costs(neighbours: csr_array, node: int, opposite: Array) -> Array:
    """Return the change in crossings when `node` passes each other node from left to right."""
    own = slice(*neighbours.indptr[node : node + 2])
    weights = np.zeros(len(opposite), neighbours.dtype)
    weights[neighbours.indices[own]] = neighbours.data[own]
    weights = weights[opposite]
    left, right = np.cumsum(weights) - weights, weights.sum() - np.cumsum(weights)
    # Once passed, another node's edge crosses those of `node` that end to its left, and stops
    # crossing those that end to its right.
    return neighbours @ (left - right)[places(opposite)]
