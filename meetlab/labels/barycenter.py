"""The barycenter heuristic: sort each side by the mean position of its nodes' neighbours."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array

from .drawing import OrderingStep, free_sides
from .graph import Side

__all__ = ["barycenters", "sorted_by", "sweep_steps"]

Centres: TypeAlias = Callable[[csr_array, Array], Array]


def barycenters(edges: csr_array, position: Array) -> Array:
    """Return the mean position of each node's neighbours, or NaN if it has none.

    `edges` has a row for each node, which holds the weights of its edges: 1 unless given.
    """
    total = edges @ position  # for each node, the sum of its neighbours' positions
    degree = edges.sum(axis=1)  # for each node, how many neighbours it has
    return _divided(total, degree)


def sweep_steps(
    step: OrderingStep, fixed: Side | None, centres: Centres = barycenters
) -> Iterator[OrderingStep]:
    """Sort the objects, then the labels, until a sweep ends on a drawing seen before."""
    sides = free_sides(step.graph, fixed)  # the objects, then the labels
    seen = {step.fingerprint}
    for sweep in count(1):
        for side, edges in sides.items():
            order, _ = step.orders(side)
            scores = centres(edges, step.positions_opposite(side))
            order = sorted_by(scores, order)  # ties keep their order
            step = step.reordered(side, order, "sort", sweep, score_arrays={side: scores})
            yield step
        if step.fingerprint in seen:
            return
        seen.add(step.fingerprint)


def sorted_by(scores: Array, order: Array) -> Array:
    """Sort an order by score. Ties keep their order, and a node with no score its place."""
    scored = ~np.isnan(scores[order])
    nodes, result = order[scored], order.copy()
    result[scored] = nodes[np.argsort(scores[nodes], kind="stable")]
    return result


def _divided(total: Array, degree: Array) -> Array:
    with np.errstate(invalid="ignore"):
        means = total / degree
    # Equal means must tie. With whole weights they are equal floats; other weights need rounding.
    return means if total.dtype.kind == "i" else means.round(9)
