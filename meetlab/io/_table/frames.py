"""A DataFrame as a table of text."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from meetlab.common.names import is_missing, name_key
from meetlab.errors import InputError

from ..formats.delimited import cell_text
from .table import Table


def from_frame(frame: Any) -> Table:
    """Take a DataFrame's cells as text. An index of names becomes the first columns."""
    index = frame.index
    is_counter = index.name is None and index.dtype.kind in "iu"
    levels = [] if is_counter else [index.get_level_values(i) for i in range(index.nlevels)]
    header = ["" if level.name is None else str(level.name) for level in levels]
    header += map(_text, frame.columns)
    arrays = [one.array for one in [*levels, *(column for _, column in frame.items())]]
    if not arrays:
        raise InputError("the DataFrame has no columns")
    ordered = {i: one for i, one in enumerate(arrays) if getattr(one, "ordered", False)}
    orders = {i: _cells(one.categories.array) for i, one in ordered.items()}
    columns, rows = list(map(_cells, arrays)), index.tolist()
    return Table("the DataFrame", header, columns, None, rows, "row", orders=orders)


def _cells(array: Any) -> Sequence[str]:
    # Each distinct value is converted once, except in a column of mixed types, where factorize
    # would take 1 and True for the same value.
    if array.dtype.name == "object":
        cells = zip(array.to_numpy(), array.isna(), strict=True)
        return ["" if gap else _text(one) for one, gap in cells]
    codes, values = array.factorize()
    # NumPy writes a float32 with the digits that it has: 0.7, not 0.699999988.
    is_short = values.dtype.kind == "f" and values.dtype.itemsize < 8
    values = values.to_numpy() if is_short else values.to_numpy(object)
    texts = np.array([*map(cell_text, values), ""], object)  # A missing value has the code -1.
    return texts[codes].tolist()


def _text(value: Any) -> str:
    if isinstance(value, bytes | Mapping):
        cause = f"the DataFrame has the cell {value!r:.40}"
        raise InputError(cause, "make it text or a list of names")
    if isinstance(value, str) or not isinstance(value, Iterable):
        return cell_text(value)
    # A list becomes JSON, as it would be in a file's cell.
    members = sorted(value, key=name_key) if isinstance(value, set | frozenset) else value
    present = [str(each) for each in members if each is not None and not is_missing(each)]
    return json.dumps(present, ensure_ascii=False)
