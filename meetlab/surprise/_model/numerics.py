"""The few steps of a fit that scikit-learn would do, tested equal to its own.

Importing scikit-learn takes several times as long as fitting the bundled films.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import aslinearoperator, cg

from meetlab.common.arrays import Array, Floats
from meetlab.common.sparse import row_numbers

_SPARE_AXES, _POWER_STEPS = 10, 3


def word_counts(texts: Iterable[Iterable[str]]) -> tuple[list[str], csr_array]:
    """Return the words in order of appearance, and how often each text uses each."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns, counts, ends = array("i"), array("i"), array("i", [0])
    for found in map(Counter, texts):
        columns.extend(map(numbers.__getitem__, found))
        counts.extend(found.values())
        ends.append(len(columns))
    return list(numbers), csr_array((counts, columns, ends), (len(ends) - 1, len(numbers)))


def unit_rows(table: csr_array) -> csr_array:
    """Scale each row that is not zero to length 1."""
    rows = row_numbers(table)
    lengths = np.sqrt(np.bincount(rows, table.data**2))
    values = table.data / np.where(lengths > 0, lengths, 1)[rows]
    return csr_array((values, table.indices.copy(), table.indptr.copy()), table.shape)


def leading_axes(table: csr_array, n_axes: int) -> tuple[Array, Array]:
    """Return the largest singular values and their right vectors, by a randomized SVD."""
    is_wide = table.shape[0] < table.shape[1]
    tall = table.T if is_wide else table
    shape = tall.shape[1], n_axes + _SPARE_AXES
    basis = np.random.RandomState(0).normal(size=shape).astype(table.dtype)
    for side in [tall, tall.T] * _POWER_STEPS:
        basis, _ = linalg.lu(side @ basis, permute_l=True)
    basis, _ = linalg.qr(tall @ basis, mode="economic")
    left, values, right = linalg.svd(basis.T @ tall, full_matrices=False)
    return values[:n_axes], ((basis @ left).T if is_wide else right)[:n_axes]


def ridge(X: csr_array, targets: Floats, penalty: float) -> Floats:
    """Return the weights of a ridge regression with an intercept, a column for each target."""
    # Subtracting the means from X itself would fill in its zeros.
    means, ones = X.mean(axis=0)[None], np.ones((X.shape[0], 1))
    centred = aslinearoperator(X) - aslinearoperator(ones) @ aslinearoperator(means)
    targets = targets - targets.mean(axis=0)

    def solved(gram: Any, sides: Floats) -> Floats:
        system = gram + aslinearoperator(penalty * eye_array(len(sides)))
        return np.transpose([cg(system, side, rtol=1e-6)[0] for side in sides.T])

    # Both forms give the same weights. The one with the smaller system is taken.
    if X.shape[0] < X.shape[1]:
        return centred.T @ solved(centred @ centred.T, targets)
    return solved(centred.T @ centred, centred.T @ targets)
