"""Finding the table among a file's rows: below any titles, and above any notes or totals."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress

from meetlab.common.names import plural
from meetlab.errors import Remedy

from ..files import File
from ..formats.delimited import Row, extent
from .columns import has_pairs_header, is_usual
from .table import Table
from .values import is_number

TITLE_ROWS = 20
TOTAL = re.compile(r"(grand )?totals?:?|sum:?|合計|総計|計", re.IGNORECASE)


def from_rows(
    file: File, rows: list[Row], lines: Sequence[int], header: bool | None, others: list[Remedy]
) -> Table:
    """Make a table of the rows that hold something. `others` are other ways to read ragged rows."""
    filled = list(map(any, rows))
    blank = {line: len(row) for line, row, has in zip(lines, rows, filled, strict=True) if not has}
    rows, lines = list(compress(rows, filled)), list(compress(lines, filled))
    if not rows:
        raise file.error("the file is empty")
    start = 0 if header is False else _header_position(rows, lines)
    titles = [(lines[i], next(filter(None, rows[i]))) for i in range(start)]
    (names, *rows), (top, *lines) = rows[start:], lines[start:]
    if sum(map(bool, names)) > (1 if names[0] else 0):
        _check_notes(file, rows, lines, blank)

    # Delimiters at the end of a line add no column.
    needed = extent(names)
    width = max(needed, min(len(names), max(map(len, rows), default=0)))
    for row, line in zip(rows, lines, strict=True) if set(map(len, rows)) - {width} else ():
        if len(row) < needed or any(row[width:]):
            cause = f"the row has {plural(len(row), 'cell')}, but line {top} has {needed}"
            advice = "give every row a cell for each column, and quote any that holds the delimiter"
            raise file.error(cause, advice, *others, line=line)
        row[:] = row[:width] + [""] * (width - len(row))
    cells = list(zip(*rows, strict=True)) if rows else [()] * width
    used = [i for i in range(width) if names[i] or any(cells[i]) or not rows]
    # With no header, columns are known by number, so a blank one between others is kept.
    used = [*range(used[0], used[-1] + 1)] if header is False else used
    columns: list[Sequence[str]] = [cells[i] for i in used]
    empty = [line for line, count in blank.items() if line > top and count >= needed]
    names = [names[i] for i in used]
    return Table(file.name, names, columns, top, lines, "line", header, titles, empty, file.choices)


def check_totals(table: Table) -> Table:
    """Refuse a last row of totals. One of 0 and 1 alone is as likely to be an object."""
    word, *cells = [column[-1] for column in table.columns if column and column[-1]] or [""]
    is_total = TOTAL.fullmatch(word) and not has_pairs_header(table)
    if is_total and all(map(is_number, cells)) and set(cells) - {"0", "1"}:
        advice = "remove it or, if it is data, move it up"
        raise table.error("this looks like a row of totals", advice, row=len(table) - 1)
    return table


def _check_notes(file: File, rows: list[Row], lines: list[int], blank: dict[int, int]) -> None:
    """Refuse what looks like a note below the table: one-cell rows after a blank row."""
    is_spaced = len(rows) > 2 and all(line - 1 in blank for line in lines[1:])
    for row, line in zip(rows[:0:-1], lines[:0:-1], strict=True):
        if is_spaced or len(cells := list(filter(None, row))) > 1:
            return
        if line - 1 in blank:
            cause = f"cannot tell whether {cells[0][:40]!r} is a note or a row of the table"
            raise file.error(cause, "remove it", "remove the blank row above it", line=line)


def _header_position(rows: list[Row], lines: list[int]) -> int:
    """Count the title rows above the header."""
    sample = rows[: 5 * TITLE_ROWS]
    extents = list(map(extent, sample))
    left = min(next(i for i, cell in enumerate(row) if cell) for row in sample)
    width = Counter(len(row) for row in reversed(sample)).most_common(1)[0][0]
    is_header = [all(map(is_usual, filter(None, row))) for row in sample[: TITLE_ROWS + 1]]
    for i, row in enumerate(rows[: min(TITLE_ROWS, len(rows) - 1)]):
        is_short = len(row) < width or max(extents[i : i + TITLE_ROWS]) > extents[i]
        # A title with a delimiter in it has several cells. It is then known by a blank line after
        # it, or a leading #.
        is_set_off = lines[i + 1] > lines[i] + 1 and not any("\n" in cell for cell in row)
        is_narrow = extents[i] < extents[i + 1] and (is_set_off or row[0].startswith("#"))
        precedes_header = is_set_off and is_header[i + 1] and not is_header[i]
        if not ((extents[i] <= left + 1 and is_short) or is_narrow or precedes_header):
            return i
    return len(rows) - 1 if len(rows) <= TITLE_ROWS and extents[-1] > left + 1 else 0
