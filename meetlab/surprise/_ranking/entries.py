"""The non-zero entries of a few rows. SciPy's slicing would take most of a search's time."""

from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Indices

Floats: TypeAlias = NDArray[np.float64]


class Entries(NamedTuple):
    """For each entry, which of the chosen rows it is in, its column and its magnitude."""

    row: Indices
    column: Indices
    value: Floats

    @classmethod
    def of(cls, matrix: Any, rows: Indices) -> Self:
        """Gather rows of a CSR matrix, or columns of a CSC one."""
        starts = matrix.indptr[rows]
        lengths = matrix.indptr[rows + 1] - starts
        row = np.repeat(np.arange(len(rows)), lengths)
        stored = np.arange(len(row)) + (starts + lengths - np.cumsum(lengths))[row]
        return cls(row, matrix.indices[stored].astype(np.intp), abs(matrix.data[stored]))
