"""Eigenvectors of a label graph's normalized Laplacian, on plain arrays."""

from functools import partial

import numpy as np
from scipy.sparse import block_array, csr_array, eye_array

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import components, row_numbers, tangles
from meetlab.errors import LimitError, as_count

MAX_COMPONENTS = 1_000

_DENSE_SIDE = 400
_QUICK_RESTARTS = 30
_MOST_FILL = 20_000_000


def spectral_coordinates(matrix: csr_array, n_components: int = 1) -> tuple[Array, Array, Array]:
    """Return the coordinates of the rows and of the columns, and the eigenvalues.

    This is `spectral_embedding` for an objects × labels matrix of weights.

    >>> rows, columns, eigenvalues = spectral_coordinates(csr_array([[1, 0], [1, 1], [0, 1]]))
    >>> rows.round(3).ravel() + 0, eigenvalues.round(3)
    (array([-0.5,  0. ,  0.5]), array([0.293]))
    """
    k = as_count(n_components, "n_components", 1)
    if k > MAX_COMPONENTS:
        raise LimitError(f"must be at most {MAX_COMPONENTS:,}, not {k:,}", argument="n_components")
    matrix = csr_array(matrix, dtype=float)
    count, row_part, column_part = components(matrix)
    part = np.concatenate([row_part, column_part])
    degree = np.concatenate([matrix.sum(axis=1), matrix.sum(axis=0)])
    volume = np.bincount(part, degree, count)
    coordinates, eigenvalues = np.zeros((len(part), k)), np.ones(k)
    rows, columns = np.split(coordinates, [matrix.shape[0]])
    for r, s, own in tangles(matrix, count, row_part, column_part):
        x, y, values = _connected_coordinates(own, k)
        share = np.sqrt(volume[part[r[0]]] / volume.sum())
        rows[r], columns[s] = x * share, y * share
        if part[r[0]] == volume.argmax():
            eigenvalues = values
    coordinates[:, 0] = side_by_side(coordinates[:, 0], part, degree)
    # Values that are 0 but for rounding error are set to 0, or they would print as -1.51e-16.
    coordinates[abs(coordinates) < 1e-13 * abs(coordinates).max(axis=0, initial=0)] = 0
    coordinates[degree == 0] = np.nan
    return rows, columns, eigenvalues


def side_by_side(line: Array, part: Array, degree: Array) -> Array:
    """Shift each component along the line until it clears the one before, by one deviation."""
    linked = degree > 0
    present, own = np.unique(part[linked], return_inverse=True)
    if len(present) < 2:
        return line
    low, high = np.full(len(present), np.inf), np.full(len(present), -np.inf)
    np.minimum.at(low, own, line[linked])
    np.maximum.at(high, own, line[linked])
    shifted = line.copy()
    shifted[linked] += (np.cumsum(high - low + degree.sum() ** -0.5) - high)[own]
    return shifted - np.average(shifted, weights=degree)


def _connected_coordinates(matrix: csr_array, k: int) -> tuple[Array, Array, Array]:
    """Return `spectral_coordinates` for a connected graph with float weights.

    With A the matrix scaled by the square roots of the degrees, a singular value σ of A gives the
    Laplacian's eigenvalue 1 − σ. So it is enough to solve AᵀA, on the smaller side.
    """
    n, m = matrix.shape
    row = row_numbers(matrix)
    row_root = np.sqrt(np.bincount(row, matrix.data, n))
    column_root = np.sqrt(np.bincount(matrix.indices, matrix.data, m))
    weights = matrix.data / (row_root[row] * column_root[matrix.indices])
    scaled = csr_array((weights, matrix.indices, matrix.indptr), shape=(n, m))
    tall = scaled if m <= n else scaled.T
    squares, small = _leading(tall, min(k, min(n, m) - 1))
    # Eigenvectors with σ = 0 are dropped: they separate nodes that the edges give no reason to.
    sigma = np.sqrt(squares[squares > 1e-12].clip(max=1))
    small = small[:, : len(sigma)]
    large = tall @ small / sigma
    x, y = (large, small) if m <= n else (small, large)
    x, y = x / row_root[:, None], y / column_root[:, None]
    first = (abs(y) > 1e-6 * abs(y).max(axis=0)).argmax(axis=0)
    scale = -np.sign(y[first, np.arange(len(sigma))]) / np.sqrt(2)
    rows, columns, eigenvalues = np.zeros((n, k)), np.zeros((m, k)), np.ones(k)
    found = slice(len(sigma))
    rows[:, found], columns[:, found], eigenvalues[found] = x * scale, y * scale, 1 - sigma
    return rows, columns, eigenvalues


def _leading(tall: csr_array, k: int) -> tuple[Array, Array]:
    """Return the k eigenpairs of ``tall.T @ tall`` that follow its largest, in falling order."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

    m, wide = tall.shape[1], tall.T
    if m <= max(_DENSE_SIDE, 4 * k):
        values, vectors = eigh((wide @ tall).toarray(), subset_by_index=(m - k - 1, m - 1))
    else:
        gram = LinearOperator((m, m), lambda v: wide @ (tall @ v), dtype=float)
        lanczos = partial(eigsh, gram, k + 1, which="LA", v0=_start(m))
        try:
            values, vectors = lanczos(maxiter=_QUICK_RESTARTS)
        except ArpackNoConvergence:
            values, vectors = _by_inversion(tall, k + 1) or lanczos(ncv=2 * k + 40, tol=1e-12)
    falling = np.argsort(-values)[1:]
    return values[falling], vectors[:, falling]


def _by_inversion(tall: csr_array, k: int) -> tuple[Array, Array] | None:
    """Find eigenpairs by shift-invert, which separates the close eigenvalues of a long thin graph.

    Return None for any other graph, whose factors could fill memory.
    """
    from scipy.sparse.csgraph import reverse_cuthill_mckee
    from scipy.sparse.linalg import eigsh

    adjacency = block_array([[None, tall], [tall.T, None]], format="csr")
    place = places(reverse_cuthill_mckee(adjacency, symmetric_mode=True))
    reach = place - np.minimum.reduceat(place[adjacency.indices], adjacency.indptr[:-1])
    if reach.clip(min=0).sum() > _MOST_FILL:
        return None
    laplacian = (eye_array(len(place)) - adjacency).tocsc()
    values, vectors = eigsh(laplacian, k, sigma=-1e-12, v0=_start(len(place)))
    return (1 - values) ** 2, vectors[tall.shape[0] :] * np.sqrt(2)


def _start(size: int) -> Array:
    return np.random.default_rng(0).random(size)
