"""The median heuristic: barycenter's sweeps, with the middle neighbour in place of the mean."""

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, paired
from meetlab.common.sparse import row_numbers

__all__ = ["medians"]


def medians(neighbours: csr_array, position: Array) -> Array:
    """Return the weighted median position of each row's neighbours, or NaN if it has none.

    With an even split, the median is halfway between the two middle neighbours.
    """
    row, at = row_numbers(neighbours), position[neighbours.indices]
    shares = neighbours.data / neighbours.sum(axis=1)[row]
    left_to_right = np.argsort(paired(row, at, len(position) + 1))
    # One running total of the weights covers all rows. A row's median lies halfway through its
    # part.
    reached = np.append(0, shares[left_to_right].cumsum())
    start, end = reached[neighbours.indptr[:-1]], reached[neighbours.indptr[1:]]
    linked, result = start < end, np.full(len(start), np.nan)
    half = (start + end)[linked] / 2
    slack = shares.min(initial=1) / 4 if neighbours.dtype.kind == "i" else 1e-9
    lower, upper = (left_to_right[reached.searchsorted(half + s) - 1] for s in (-slack, slack))
    result[linked] = (at[lower] + at[upper]) / 2
    return result
