"""Twins are nodes with the same edges. Some best drawing keeps them together, so they can merge."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import row_numbers, twin_rows

from ..drawing import OrderingStep
from ..graph import Side


class MergedGraph:
    """The graph of a starting step, with the twins on each free side merged.

    Attributes
    ----------
    matrix : sparse matrix
        The summed weights, as floats scaled to at most 1. Its rows are the free side if the other
        is fixed, and else the larger side.
    fixed_order : array
        The order of the columns, if they are fixed.
    """

    def __init__(self, start: OrderingStep, fixed: Side | None) -> None:
        self._start, self._fixed = start, fixed
        matrix, objects, among_objects = _merge_rows(start.graph.matrix, fixed != "objects")
        flipped, labels, among_labels = _merge_rows(matrix.T.tocsr(), fixed != "labels")
        self._groups: dict[Side, Array] = {"objects": objects, "labels": labels}
        self._inner_crossings = among_objects + among_labels
        flip = flipped.shape[0] > flipped.shape[1] if fixed is None else fixed == "objects"
        self._sides: tuple[Side, Side] = ("labels", "objects") if flip else ("objects", "labels")
        self._counts_exactly = flipped.dtype.kind == "i" and flipped.data.sum() < 2**26
        # The weights are scaled to fit float32. A power of two does that without rounding error.
        self._scale = 2.0 ** -int(np.frexp(flipped.data.max(initial=0))[1])
        self.matrix = (flipped if flip else flipped.T.tocsr()) * self._scale
        self.fixed_order = start.orders(self._sides[1])[0]

    def step(
        self,
        rows: Array,
        columns: Array,
        crossings: float | None = None,
        scores: tuple[Array, ...] = (),
        **details: Any,
    ) -> OrderingStep:
        """Return the step that draws the whole graph, given orders of the rows and columns.

        `crossings`, if known, are those of `matrix`, and save counting the whole graph's.
        """
        orders = {}
        for side, order in zip(self._sides, (rows, columns), strict=True):
            # NumPy sorts keys of up to 16 bits in linear time.
            place = places(order).astype(np.min_scalar_type(len(order)))
            orders[side] = np.argsort(place[self._groups[side]], kind="stable")
        known = None
        if crossings is not None and self._counts_exactly:
            known = round(crossings / self._scale**2) + self._inner_crossings
        return OrderingStep(
            self._start.graph,
            orders["objects"],
            orders["labels"],
            side=self._fixed and self._sides[0],
            score_arrays={s: x[self._groups[s]] for s, x in zip(self._sides, scores, strict=False)},
            known_crossings=known,
            **details,
        )


def _merge_rows(matrix: csr_array, free: bool) -> tuple[csr_array, Array, int]:
    """Return the summed rows, each row's group, and the crossings within the groups."""
    if not free:
        return matrix, np.arange(matrix.shape[0]), 0
    group, first = twin_rows(matrix)
    if len(first) == len(group):
        return matrix, group, 0
    merged, size = matrix[first], np.bincount(group)
    row, weights = row_numbers(merged), merged.data
    # Two twins cross once for each pair of their neighbours, in every drawing.
    others = merged.sum(axis=1)[row] - weights
    crossings = int((weights * others) @ (size.astype(np.int64) * (size - 1) // 2)[row]) // 2
    merged.data = weights * size[row]
    return merged, group, crossings
