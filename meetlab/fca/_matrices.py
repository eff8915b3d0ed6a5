"""Reading which cells of an array, a sparse matrix or a DataFrame are non-zero."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np

from meetlab.common.names import Name, table_names
from meetlab.errors import InputError, LimitError

from ._bulk.packed import Words, from_bools, from_coordinates
from .limits import MAX_CELLS


def check_cells(n_objects: int, n_attributes: int) -> None:
    """Refuse a cross table that is too large to hold."""
    if n_objects * n_attributes > MAX_CELLS:
        raise LimitError(
            f"a context of {n_objects:,} objects × {n_attributes:,} attributes has more than "
            f"{MAX_CELLS:,} cells; keep fewer objects or drop the rarest attributes"
        )


def read_matrix(
    matrix: Any, objects: Iterable[Name] | None, attributes: Iterable[Name] | None
) -> tuple[tuple[Name, ...], tuple[Name, ...], Words]:
    """Return the objects, the attributes and the packed rows of a matrix."""
    is_frame, is_sparse = hasattr(matrix, "iloc"), hasattr(matrix, "tocoo")
    if not (is_frame or is_sparse):
        # A list becomes an array of Python objects, or one string in it would turn its numbers into
        # text.
        matrix = np.asarray(matrix, dtype=object if isinstance(matrix, list | tuple) else None)
    if matrix.ndim == 2:
        check_cells(*matrix.shape)
    objects, attributes = table_names(matrix, objects, attributes, "attributes")
    if is_sparse:
        cells = matrix.tocsr(copy=True)
        cells.sum_duplicates()
        if (missing := cells.indices[np.isnan(cells.data)]).size:
            raise _missing(attributes[missing.min()])
        rows, columns = cells.nonzero()
        return objects, attributes, from_coordinates(rows, columns, *cells.shape)
    if is_frame or matrix.dtype.kind not in "biuf" or np.isnan(matrix).any():
        for j, name in enumerate(attributes):
            _check_column(matrix.iloc[:, j] if is_frame else matrix[:, j], name)
    values = np.asarray(matrix)
    table = values.astype(bool, copy=False)
    # In a table of measurements, nearly every object would have every attribute.
    is_full = table.all(axis=0)
    if 2 * (values[:, is_full] != values[:1, is_full]).any(axis=0).sum() > len(attributes):
        raise InputError(
            "most columns hold numbers that are never 0, so every object would have them all",
            "turn the numbers into attributes with meetlab.scale",
            "pass matrix != 0 if that is meant",
        )
    return objects, attributes, from_bools(table)


def _check_column(column: Any, name: Name) -> None:
    """Refuse an array or a Series that holds anything but numbers and truth values."""
    if getattr(column, "hasnans", False):
        raise _missing(name)
    if column.dtype.name == "category" or column.dtype.kind in "mM":
        raise _not_numeric(name, "times" if column.dtype.kind in "mM" else "categories")
    values = np.asarray(column)
    for value in () if values.dtype.kind in "biuf" else values.tolist():
        if not isinstance(value, Number | np.bool_):
            raise _missing(name) if value is None else _not_numeric(name, repr(value))
    if (values != values).any():
        raise _missing(name)


def _missing(name: Name) -> InputError:
    return InputError(
        f"column {name!r} has missing values (NaN); fill them in with 0 for 'no', "
        "or read a table of marks and blanks with meetlab.read_context"
    )


def _not_numeric(name: Name, held: str) -> InputError:
    return InputError(
        f"column {name!r} holds {held}, where numbers or True/False are needed; "
        "read a table of marks with meetlab.read_context, or of values with meetlab.scale"
    )
