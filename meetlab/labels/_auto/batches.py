"""Sifting a large side: many nodes move at once, each to the best of a few evenly spread gaps."""

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import row_numbers

_MOVING_SHARE = 0.8


def by_centres(matrix: csr_array, column_order: Array) -> Array:
    """Sort the rows by barycenter, on a line where each column is as wide as its degree."""
    return np.argsort(_centres(matrix, column_order), kind="stable")


def _centres(matrix: csr_array, column_order: Array) -> Array:
    width = np.bincount(matrix.indices, matrix.data, matrix.shape[1])[column_order]
    centre = (width.cumsum() - width / 2)[places(column_order)]
    return (matrix @ centre) / (matrix @ np.ones(len(centre)))


def sift_batches(
    matrix: csr_array,
    order: Array,
    column_order: Array,
    gaps: int,
    rounds: int,
    rng: np.random.Generator,
) -> Array:
    """Move rows towards their best gaps. A round takes time (edges + columns) × `gaps`.

    Each row decides as if the others stayed. Only a random share of them move in a round, so that
    this is nearly true.
    """
    n, m = matrix.shape
    row, position = row_numbers(matrix), places(column_order)[matrix.indices]
    edges = csr_array((matrix.data.astype(np.float32), position, matrix.indptr), shape=(n, m))
    # A row's width is half a fixed amount and half its weight, so that a heavy row is wide enough
    # to have a gap on each side.
    width = 1 / n + np.bincount(row, matrix.data, n) / matrix.data.sum()
    centres, every = _centres(matrix, column_order), np.arange(n)
    stretch = np.empty(n, np.intp)
    for _ in range(rounds):
        middle = width[order].cumsum() - width[order] / 2
        stretch[order] = middle * (gaps - 2) / 2 + rng.random() + 1
        weights = np.bincount(position * (gaps + 1) + stretch[row], matrix.data, m * (gaps + 1))
        passed = weights.reshape(m, -1).cumsum(axis=1, dtype=np.float32)
        up_to = passed.cumsum(axis=0)
        costs = edges @ (up_to[-1] + passed - 2 * up_to)
        best = costs.argmin(axis=1)
        now = np.minimum(costs[every, stretch], costs[every, stretch - 1])
        moves = (costs[every, best] < now) & (rng.random(n) < _MOVING_SHARE)
        key = np.where(moves, best + 0.5 + centres / (4 * centres.max()), stretch)
        order = order[np.argsort(key[order], kind="stable")]
    return order
