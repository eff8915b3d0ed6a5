"""The last phase of the default method: each side is sifted in the way that suits its size."""

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array

from ..crossings import crossings_of
from .batches import sift_batches
from .insertion import passing_table, sift_table, sift_windows

_TABLE_CELLS = 4_000_000  # The most cells that a dense array may have.
_TABLE_ROWS = 300  # With both sides free, a side with more nodes than this is sifted in batches.
_BATCH_CELLS = 16_000_000  # The most nodes × gaps in one batch.
_GAPS = 64
_WINDOW = 128
_WORTHWHILE = 1e-3  # Polishing stops once a round removes no more than this share of the crossings.
_ONE_SIDED_SIFTS = 24_000


def polish_both(
    matrix: csr_array, rows: Array, columns: Array, crossings: float, rng: np.random.Generator
) -> tuple[Array, Array, float]:
    """Sift the rows and the columns in turn, while it pays. Also return the crossings left."""
    flipped = matrix.T.tocsr()
    for round_ in range(8 if crossings else 0):
        local = _is_local(matrix, crossings)
        new_rows = _sift(matrix, rows, columns, local, round_, rng)
        new_columns = _sift(flipped, columns, new_rows, local, round_, rng)
        left = crossings_of(matrix, new_rows, new_columns)
        gain = crossings - left
        if gain > 0:
            rows, columns, crossings = new_rows, new_columns, left
        if gain <= _WORTHWHILE * crossings:
            break
    return rows, columns, crossings


def polish_rows(matrix: csr_array, rows: Array, columns: Array, rng: np.random.Generator) -> Array:
    """Sift the rows against fixed columns. A small side is also shaken, and sifted again."""
    n, m = matrix.shape
    if n < 2:
        return rows
    if n * max(n, m) > _TABLE_CELLS:
        for round_ in range(4):
            rows = _sift(matrix, rows, columns, True, round_, rng)
        return rows
    table, sweeps = passing_table(matrix, columns), _ONE_SIDED_SIFTS // n
    if n > _TABLE_ROWS and not _is_local(matrix, crossings_of(matrix, rows, columns)):
        # Skip the shaking: it is slow on a long side, and gains little when crossings are many.
        return sift_table(table, rows, 4)
    rows = sift_table(table, rows, sweeps, patience=3)
    for _ in range(min(sweeps // 8, n)):
        shaken = np.argsort(np.arange(n) + rng.normal(size=n) * rng.uniform(1, 2 + n / 4))
        trial = sift_table(table, rows[shaken], 12, patience=1)
        rows = max(trial, rows, key=lambda order: np.triu(table[order][:, order]).sum())
    return rows


def _is_local(matrix: csr_array, crossings: float) -> bool:
    """Say whether crossings are so few that nodes need finer moves than a batch's gaps allow."""
    return bool(crossings < matrix.data.sum() ** 2 / _GAPS)


def _sift(
    matrix: csr_array,
    rows: Array,
    columns: Array,
    local: bool,
    round_: int,
    rng: np.random.Generator,
) -> Array:
    n, m = matrix.shape
    if n <= _TABLE_ROWS and n * m <= _TABLE_CELLS:
        return sift_table(passing_table(matrix, columns), rows, 4, patience=int(local))
    gaps = max(min(_GAPS, _BATCH_CELLS // (n + m)), 8)
    moved = sift_batches(matrix, rows, columns, gaps, 2, rng)
    if not local:
        return moved
    rows = min(rows, moved, key=lambda order: crossings_of(matrix, order, columns))
    return sift_windows(matrix, rows, columns, _WINDOW, round_ % 2 * _WINDOW // 2, 2)
