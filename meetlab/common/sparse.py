"""Helpers for sparse matrices, whose rows and columns are the two sides of a graph."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from .arrays import Array, repeated, split_by


def row_numbers(matrix: csr_array) -> Array:
    """Return the row of each stored entry."""
    return repeated(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def components(matrix: csr_array) -> tuple[int, Array, Array]:
    """Return the number of connected components, and the one of each row and each column."""
    from scipy.sparse.csgraph import connected_components

    n, m = matrix.shape
    starts = np.concatenate([matrix.indptr, np.full(m, matrix.nnz, matrix.indptr.dtype)])
    links = csr_array((np.ones(matrix.nnz), matrix.indices + n, starts), shape=(n + m, n + m))
    count, component = connected_components(links, directed=False)
    return count, component[:n], component[n:]


def tangles(
    matrix: csr_array, count: int, row_part: Array, column_part: Array
) -> Iterator[tuple[Array, Array, csr_array]]:
    """Yield the rows, columns and own matrix of each of the `components` that is not a star."""
    for rows, columns in zip(split_by(row_part, count), split_by(column_part, count), strict=True):
        if min(len(rows), len(columns)) > 1:
            # Indexing by columns would take time in proportion to the whole matrix.
            own = matrix[rows] if count > 1 else matrix
            indices = np.searchsorted(columns, own.indices) if count > 1 else own.indices
            yield (
                rows,
                columns,
                csr_array((own.data, indices, own.indptr), (len(rows), len(columns))),
            )


def twin_rows(matrix: csr_array) -> tuple[Array, Array]:
    """Group equal rows: return each row's group, and each group's first row, increasing.

    >>> twin_rows(csr_array([[1, 1], [0, 1], [1, 1]]))
    (array([0, 1, 0]), array([0, 1]))
    """
    n, m = matrix.shape
    if m < 63 and (matrix.data == 1).all():
        keys = matrix.astype(np.int64, copy=False) @ (1 << np.arange(m, dtype=np.int64))
        first = _first_equal(keys)
    else:
        first = np.arange(n)
        degree = np.diff(matrix.indptr)
        first[degree == 0] = np.argmin(degree) if n else 0
        for d in np.flatnonzero(np.bincount(degree)[1:] > 1) + 1:
            rows = np.flatnonzero(degree == d)
            entries = matrix.indptr[rows, None] + np.arange(d)
            table = np.hstack([matrix.indices[entries], matrix.data[entries]])
            first[rows] = rows[_first_equal(table.view(f"V{table.strides[0]}").ravel())]
    is_first = first == np.arange(n)
    return (np.cumsum(is_first) - 1)[first], np.flatnonzero(is_first)


def _first_equal(keys: Array) -> Array:
    """Return, for each key, the index of the first key equal to it."""
    distinct, group = np.unique(keys, return_inverse=True)
    first = np.full(len(distinct), len(keys))
    np.minimum.at(first, group, np.arange(len(keys)))
    return first[group]
