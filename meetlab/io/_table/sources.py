"""The one path from a CSV, TSV or xlsx file, or a DataFrame, to a `Table`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from meetlab.common.collector import collector_paused
from meetlab.common.names import is_missing, name_key, plural
from meetlab.errors import InputError

from ..files import File, Source, load
from ..formats.delimited import parse_delimited
from .table import Table
from .totals import adds_up, is_totals_row

if TYPE_CHECKING:
    from pandas import DataFrame

TITLE_ROWS = 20


def open_source(source: Source, encoding: str) -> File | Table:
    """Load a file, or turn a DataFrame into a table."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(source, pandas.DataFrame):
        return _from_frame(source)
    return load(source, encoding)


@collector_paused()
def as_table(opened: File | Table, sheet: str | None = None) -> Table:
    """Parse an opened file, leaving out titles, blank rows and columns, and a row of totals."""
    if isinstance(opened, Table):
        return _without_totals(opened)
    if opened.suffix in (".xlsx", ".xlsm"):
        from ..formats.xlsx import parse_xlsx

        (rows, lines), unit = parse_xlsx(opened, sheet), "row"
    elif opened.suffix in (".xls", ".ods", ".numbers", ".json", ".parquet", ".zip"):
        raise opened.error(f"{opened.suffix} files cannot be read; save the table as .xlsx or .csv")
    else:
        (rows, lines), unit = parse_delimited(opened), "line"
    if not rows:
        raise opened.error("the file is empty")
    start = _header_position(rows, lines)
    titles = list(zip(lines[:start], rows[:start], strict=True))
    header, header_line = rows[start], lines[start]
    rows, lines = rows[start + 1 :], lines[start + 1 :]

    # Delimiters at the end of a line add no column.
    width = max(_extent(header), min(len(header), max(map(len, rows), default=0)))
    if set(map(len, rows)) - {width}:
        needed = _extent(header)
        for row, line in zip(rows, lines, strict=True):
            if len(row) < needed or any(row[width:]):
                advice = (
                    "give every column a cell, even an empty one"
                    if len(row) < needed
                    else "name every column, and quote any cell that holds the delimiter"
                )
                cause = f"{plural(len(row), 'cell')}, but the header on line {header_line} has"
                raise opened.error(f"the row has {cause} {needed}; {advice}", line=line)
            row[:] = row[:width] + [""] * (width - len(row))
    columns: list[Sequence[str]] = list(zip(*rows, strict=True)) if rows else [()] * width
    used = [i for i in range(width) if header[i] or any(columns[i]) or not rows]
    above = [(line, [row[i] for i in used]) for line, row in titles if len(row) >= width]
    header, columns = [header[i] for i in used], [columns[i] for i in used]
    return _without_totals(Table(opened.name, header, columns, header_line, lines, unit, above))


def _without_totals(table: Table) -> Table:
    if len(table) < 2 or not is_totals_row([column[-1] for column in table.columns]):
        return table
    if not all(map(adds_up, table.columns)):
        raise table.error(
            "this looks like a row of totals, but does not add up; "
            "remove it or, if it is data, move it up",
            row=len(table) - 1,
        )
    return replace(table, columns=[column[:-1] for column in table.columns], lines=table.lines[:-1])


def _extent(row: list[str]) -> int:
    """Return the number of cells up to the last one that is filled."""
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell), 0)


def _header_position(rows: list[list[str]], lines: list[int]) -> int:
    """Count the title rows above the header."""
    sample = rows[: 5 * TITLE_ROWS]
    left = min(next(i for i, cell in enumerate(row) if cell) for row in sample)
    width = Counter(len(row) for row in reversed(sample)).most_common(1)[0][0]
    for i, row in enumerate(rows[: min(TITLE_ROWS, len(rows) - 1)]):
        lone_cell = _extent(row) <= left + 1 and (len(row) < width or _wider_row_follows(rows, i))
        # A title may hold delimiters of its own. Then a gap or a comment sign sets it off.
        set_off = lines[i + 1] > lines[i] + 1 and not any("\n" in cell for cell in row)
        narrow = _extent(row) < _extent(rows[i + 1]) and (set_off or row[0].startswith("#"))
        if not (lone_cell or narrow):
            return i
    return len(rows) - 1 if len(rows) <= TITLE_ROWS and _extent(rows[-1]) > left + 1 else 0


def _wider_row_follows(rows: list[list[str]], i: int) -> bool:
    return any(_extent(row) > _extent(rows[i]) for row in rows[i + 1 : i + TITLE_ROWS])


def _from_frame(frame: DataFrame) -> Table:
    """Take a DataFrame's cells as text. An index of names becomes the first columns."""
    index = frame.index
    levels = [index.get_level_values(i) for i in range(index.nlevels)]
    if index.name is None and index.dtype.kind in "iu":
        levels = []
    header = ["" if level.name is None else str(level.name) for level in levels]
    header += [_frame_text(name) for name in frame.columns]
    columns: list[Sequence[str]] = [
        [
            "" if gap else _frame_text(v)
            for v, gap in zip(c.tolist(), c.isna().tolist(), strict=True)
        ]
        for c in [*levels, *(column for _, column in frame.items())]
    ]
    if not columns:
        raise InputError("the DataFrame has no columns")
    return Table("the DataFrame", header, columns, None, index.tolist(), "row")


def _frame_text(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes | Mapping):
        raise InputError(
            f"the DataFrame has the cell {value!r:.40}; make it text or a list of names"
        )
    if isinstance(value, Iterable):
        # The form in which a file holds a list in a cell.
        members = sorted(value, key=name_key) if isinstance(value, set | frozenset) else value
        present = [str(each) for each in members if each is not None and not is_missing(each)]
        return json.dumps(present, ensure_ascii=False)
    return str(value)
