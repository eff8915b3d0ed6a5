"""A drawing, and what it costs: its crossings, and the length of its edges."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, paired, places, repeated
from meetlab.common.display import html_table
from meetlab.common.names import Name, listing
from meetlab.common.sparse import row_numbers

from .graph import LabelGraph, as_graph

__all__ = ["Drawing", "count_crossings", "crossings_of", "linear_arrangement_cost", "orders_of"]


@dataclass(frozen=True, repr=False)
class Drawing:
    """An order for each side of a label graph, and the crossings that they give."""

    objects: tuple[Name, ...]
    labels: tuple[Name, ...]
    crossings: float

    def __repr__(self) -> str:
        objects, labels = (listing(map(repr, names), 6) for names in (self.objects, self.labels))
        return f"Drawing(objects=({objects}), labels=({labels}), crossings={self.crossings})"

    def _repr_html_(self) -> str:
        row = listing(self.objects, 20), listing(self.labels, 20), f"{self.crossings:,}"
        return html_table(("objects", "labels", "crossings"), [row])


def count_crossings(
    graph: LabelGraph,
    objects: Iterable[Name] | Drawing | None = None,
    labels: Iterable[Name] | None = None,
) -> float:
    """Count the crossings of a drawing, in O(E log E) time for E edges.

    Edges (u, a) and (v, b) cross when u is before v and a is after b. A crossing counts as the
    product of the two weights, so the result is an `int` unless a weight is fractional.

    Parameters
    ----------
    graph : LabelGraph
    objects, labels : sequences of names, optional
        The order of each side; by default the graph's own. A `Drawing` in place of `objects`
        gives both.

    Examples
    --------
    >>> g = LabelGraph({"u": ["b"], "v": ["a"]})
    >>> count_crossings(g, ["u", "v"], ["a", "b"])
    1
    """
    orders = orders_of(graph := as_graph(graph), objects, labels)
    return crossings_of(graph.matrix, *orders)


def crossings_of(matrix: csr_array, row_order: Array, column_order: Array) -> float:
    """Count the crossings of the drawing that has the rows and columns in these orders."""
    top = repeated(places(row_order), np.diff(matrix.indptr))
    bottom = places(column_order).take(matrix.indices)
    if len(row_order) < len(column_order):
        top, bottom = bottom, top
    bits = (min(matrix.shape) - 1).bit_length()
    keys = paired(top, bottom, 1 << bits)
    if (matrix.data == 1).all():
        return _inversions(np.sort(keys), None, bits)
    along_top = keys.argsort()
    return _inversions(keys.take(along_top), matrix.data.take(along_top), bits)


def _inversions(keys: Array, weights: Array | None, bits: int) -> float:
    """Sum ``weights[i] * weights[j]`` over all i < j where key i's low `bits` exceed key j's.

    Each pair is counted at the highest bit where it differs, as a one before a zero. A stable
    partition by each bit in turn keeps the values that agree on all higher bits in one run.
    """
    mask = (1 << bits) - 1
    values, total = (keys & mask).astype(np.min_scalar_type(mask)), 0
    for bit in reversed(range(bits if len(keys) else 0)):
        is_one = (values & (1 << bit)) != 0
        zeros, ones = (~is_one).nonzero()[0], is_one.nonzero()[0]
        runs = np.append(0, ((values[1:] ^ values[:-1]) >> bit > 1).nonzero()[0] + 1)
        # For each 0 bit, count the 1 bits that come before it within its own run.
        ones_before, ones_before_run = zeros - np.arange(len(zeros)), ones.searchsorted(runs)
        zeros_in_run = np.diff(runs - ones_before_run, append=len(zeros))
        partition = np.concatenate([zeros, ones])
        values = values.take(partition)
        if weights is None:
            total += int(
                ones_before.sum(dtype=np.int64) - zeros_in_run.astype(np.int64) @ ones_before_run
            )
        else:
            weights = weights.take(partition)
            up_to = np.append(0, weights[len(zeros) :].cumsum())
            crossed = up_to.take(ones_before) - up_to.take(ones_before_run).repeat(zeros_in_run)
            total += (weights[: len(zeros)] @ crossed).item()
    return total


def linear_arrangement_cost(
    graph: LabelGraph,
    objects: Iterable[Name] | Drawing | None = None,
    labels: Iterable[Name] | None = None,
) -> float:
    """Sum ``|h(u) − h(v)|`` over the edges, each times its weight.

    h is a node's position in the order of its own side; the orders are as for `count_crossings`.

    >>> linear_arrangement_cost(LabelGraph({"u": ["b"], "v": ["a"]}), ["u", "v"], ["a", "b"])
    2
    """
    top, bottom = map(places, orders_of(graph := as_graph(graph), objects, labels))
    matrix = graph.matrix
    return (matrix.data @ abs(top[row_numbers(matrix)] - bottom[matrix.indices])).item()


def orders_of(graph: LabelGraph, objects: Any, labels: Any) -> tuple[Array, Array]:
    """Return the row and column numbers of two orders of names, or of a drawing."""
    if hasattr(objects, "crossings"):  # a Drawing, or a step that ends on one
        if labels is not None:
            raise TypeError("a drawing has its own order of labels; give it alone")
        objects, labels = objects.objects, objects.labels
    return graph.order_of("objects", objects), graph.order_of("labels", labels)
