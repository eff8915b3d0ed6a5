"""Fast sifting of one side, on a table of what each pair of nodes costs either way round."""

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import row_numbers


def passing_table(matrix: csr_array, column_order: Array) -> Array:
    """Return, at [u, v], the change in crossings when row u passes row v from left to right."""
    n, m = matrix.shape
    weights = np.zeros((m, n))
    weights[places(column_order)[matrix.indices], row_numbers(matrix)] = matrix.data
    up_to = weights.cumsum(axis=0)
    right_less_left = up_to[-1:] + weights - 2 * up_to
    return matrix @ right_less_left[places(column_order)]


def sift_table(table: Array, order: Array, sweeps: int, patience: int = 0) -> Array:
    """Sift until `patience` + 1 sweeps in a row gain nothing.

    Of equally good places, even sweeps take the first and odd sweeps the last. Nodes thus drift
    across plateaus, from which a later sweep often finds a way down.
    """
    order, costs = order.copy(), np.zeros(len(order) + 1)
    passed, idle = costs[1:], 0
    for sweep in range(sweeps):
        gain = 0.0
        for node in order.tolist():
            table[node].take(order).cumsum(out=passed)
            here = int((order == node).argmax())
            gap = len(order) - int(costs[::-1].argmin()) if sweep % 2 else int(costs.argmin())
            gain += costs[here] - costs[gap]
            if gap < here:
                order[gap + 1 : here + 1] = order[gap:here]
                order[gap] = node
            elif gap > here + 1:
                order[here : gap - 1] = order[here + 1 : gap]
                order[gap - 1] = node
        idle = 0 if gain else idle + 1
        if idle > patience:
            break
    return order


def sift_windows(
    matrix: csr_array, order: Array, column_order: Array, size: int, shift: int, sweeps: int
) -> Array:
    """Sift each run of `size` consecutive rows by itself, which no other row can notice."""
    place, pieces = places(column_order), []
    for rows in np.split(order, range(shift or size, len(order), size)):
        own = matrix[rows]
        used, columns = np.unique(place[own.indices], return_inverse=True)
        own = csr_array((own.data, columns, own.indptr), shape=(len(rows), len(used)))
        table = passing_table(own, np.arange(len(used)))
        pieces.append(rows[sift_table(table, np.arange(len(rows)), sweeps)])
    return np.concatenate(pieces)
