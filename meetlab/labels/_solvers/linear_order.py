"""The linear ordering problem, solved exactly: the order that its pairs like best."""

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array

# For i < j < k, (i before j) + (j before k) − (i before k) is 0 or 1 unless they form a cycle.
_SIGNS = np.array([1.0, 1.0, -1.0])


def best_order(table: Array) -> Array:
    """Return the order with the greatest sum of ``table[u, v]`` over u before v.

    `table` is antisymmetric. The integer program has a 0/1 variable for each pair. It needs a
    constraint for each triple, against cycles, but gets only those that an answer breaks.

    >>> best_order(np.array([[0, -1, 2], [1, 0, -3], [-2, 3, 0]]))
    array([0, 2, 1])
    """
    n = len(table)
    u, v = np.triu_indices(n, 1)
    variable = np.zeros((n, n), np.intp)
    variable[u, v] = np.arange(len(u))
    less = np.less.outer(range(n), range(n))
    i, j, k = np.nonzero(less[:, :, None] & less)
    triples = np.column_stack([variable[i, j], variable[j, k], variable[i, k]])
    gains = table[u, v]
    is_before, needed = gains >= 0, np.zeros(len(triples), bool)
    while (cycles := ~np.isin(is_before[triples] @ _SIGNS, (0, 1))).any():
        needed |= cycles
        is_before = _solve(gains, triples[needed])
    return np.argsort(np.bincount(np.where(is_before, v, u), minlength=n))


def _solve(gains: Array, triples: Array) -> Array:
    from scipy.optimize import LinearConstraint, milp

    rules = np.repeat(np.arange(len(triples)), 3).astype(np.int32), triples.ravel().astype(np.int32)
    matrix = csr_array((np.tile(_SIGNS, len(triples)), rules), (len(triples), len(gains)))
    result = milp(
        # The solver's tolerances are absolute, and the gains may have any scale.
        -gains * (1e6 / abs(gains).max()),
        integrality=1,
        bounds=(0, 1),
        constraints=LinearConstraint(matrix, 0, 1),
        options={"mip_rel_gap": 0},
    )
    return result.x > 0.5
