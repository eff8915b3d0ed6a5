"""Reading which cells of an array, a sparse matrix or a DataFrame are non-zero."""

from collections.abc import Iterable
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meetlab.common.names import Name, axis_names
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
    if matrix.ndim != 2:
        raise InputError("the matrix must have two dimensions: one row an object, of equal lengths")
    check_cells(*matrix.shape)
    n, m = matrix.shape
    rows, columns = matrix.axes if is_frame else (range(n), range(m))
    objects = axis_names(rows if objects is None else objects, n, "objects", "row")
    attributes = axis_names(
        columns if attributes is None else attributes, m, "attributes", "column"
    )

    if is_sparse:
        cells = matrix.tocsr(copy=True)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        cells = cells.tocoo()
        if (missing := cells.col[np.isnan(cells.data)]).size:
            raise _missing(attributes[missing.min()])
        return objects, attributes, from_coordinates(cells.row, cells.col, *cells.shape)

    if not is_frame and matrix.dtype.kind in "biuf" and not np.isnan(matrix).any():
        _check_not_measured(matrix)
        return objects, attributes, from_bools(matrix != 0)
    table = np.empty(matrix.shape, bool, order="F")
    for j, name in enumerate(attributes):
        table[:, j] = _non_zero(
            _values(matrix.iloc[:, j], name) if is_frame else matrix[:, j], name
        )
    _check_not_measured(matrix)
    return objects, attributes, from_bools(table)


def _check_not_measured(matrix: Any) -> None:
    """Refuse measurements, in which nearly every object would have every attribute."""
    values = np.asarray(matrix)
    if values.dtype != bool and len(values) > 1:
        values = values.astype(complex if values.dtype.kind == "c" else float, copy=False)
        is_measured = values.all(axis=0) & (values != values[0]).any(axis=0)
        if 2 * is_measured.sum() > len(is_measured):
            raise InputError(
                "most columns hold numbers that are never 0, so every object would have them all",
                "turn the numbers into attributes with meetlab.scale",
                "pass matrix != 0 if that is meant",
            )


def _values(column: Any, name: Name) -> NDArray[Any]:
    if column.hasnans:
        raise _missing(name)
    if column.dtype.name == "category":
        raise _not_numeric(name, "categories")
    return column.to_numpy()


def _non_zero(column: NDArray[Any], name: Name) -> NDArray[np.bool_]:
    if column.dtype.kind in "mM":
        raise _not_numeric(name, "times")
    if column.dtype.kind not in "biuf":
        for value in column.tolist():
            if value is None:
                raise _missing(name)
            if not isinstance(value, Number | np.bool_):
                raise _not_numeric(name, repr(value))
    if (column != column).any():
        raise _missing(name)
    return column != 0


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
