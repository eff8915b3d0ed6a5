"""Rows of an Excel workbook, read and written."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.worksheet.cell_range import CellRange

from meetlab.common.names import listing
from meetlab.errors import InputError, LimitError, Remedy

from ..files import File, check_size
from .delimited import cell_text, extent

# Excel's own limits.
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_MERGED = re.compile(r'mergeCell ref="(\w+:\w+)"')
# Finds a formula that was never computed. Formulas of text are excepted, since "" is a valid
# result.
_UNCOMPUTED = re.compile(
    r' r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def parse(file: File, sheet: str | None) -> tuple[list[list[str]], str]:
    """Return the rows down to the last that holds something, and their sheet."""
    try:
        # The declared sizes are safe to check, since zipfile never unpacks more than they say.
        members = ZipFile(BytesIO(file.content)).infolist()
        check_size(file.name, size=sum(member.file_size for member in members))
        # openpyxl warns about styles and extensions that it would lose on saving.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(BytesIO(file.content), read_only=True, data_only=True)
            sheet = _chosen_sheet(file, book, sheet)
            rows = list(_cells(file, book[sheet]))
        # In its read-only mode, openpyxl tells nothing of formulas or merged cells.
        xml = book[sheet]._get_source().read().decode()
        merged = list(map(CellRange, _MERGED.findall(xml)))
    except (InputError, MemoryError):
        raise
    except Exception as error:
        # A damaged workbook fails in zipfile, the XML parser or openpyxl, with any type of error.
        raise file.error(f"this is not a readable xlsx workbook ({error})") from error
    if formula := "<f" in xml and _UNCOMPUTED.search(xml):
        advice = "open the workbook in a spreadsheet program and save it"
        raise file.error(f"the formula in {formula[1]} has no saved result", advice)
    width = max(map(extent, rows), default=0)
    check_size(file.name, cells=width * len(rows))
    rows = [row[:width] + [""] * (width - len(row)) for row in rows]
    _fill_merged(rows, merged)
    while rows and not any(rows[-1]):
        rows.pop()
    return rows, sheet


def _fill_merged(rows: list[list[str]], merged: list[CellRange]) -> None:
    """Copy a merged cell into all that it covers, unless it is a title or a note on its own row."""
    for left, top, right, bottom in (area.bounds for area in merged):
        cells = rows[top - 1][left - 1 : right] if top <= len(rows) else []
        if cells and sum(map(bool, rows[top - 1])) > 1:
            for row in rows[top - 1 : bottom]:
                row[left - 1 : right] = cells[:1] * len(cells)


def _cells(file: File, sheet: Any) -> Iterator[list[str]]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    count = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        count += len(cells)
        check_size(file.name, rows=number, cells=count)
        yield ["" if cell.value is None else _text(cell) for cell in cells]


def _chosen_sheet(file: File, book: Any, name: str | None) -> str:
    """Return the title of the sheet asked for, or of the only one that holds a table."""
    titles = file.choices["sheets"] = [sheet.title for sheet in book.worksheets]
    if name is not None and name not in titles:
        raise file.error(f"there is no sheet {name!r}; found {listing(map(repr, titles))}")
    if name is not None or len(titles) == 1:
        return name or titles[0]
    visible = [title for title in titles if book[title].sheet_state == "visible"]
    starts = {title: islice(_cells(file, book[title]), 100) for title in visible}
    tables = [t for t in visible if any(sum(map(bool, row)) > 1 for row in starts[t])]
    if len(tables) > 1:
        cause = f"the sheets {listing(map(repr, tables))} each hold a table"
        raise file.error(cause, Remedy("choose one with {}", "sheet"))
    return (tables or titles)[0]


def _text(cell: Any) -> str:
    """Return what the cell shows, as near as a name needs: 7 in the format 000 is 007."""
    text = cell_text(cell.value)
    is_padded = text.isdigit() and cell.data_type == "n" and not cell.number_format.strip("0")
    return text.zfill(len(cell.number_format)) if is_padded else text


def format_xlsx(rows: Iterable[Sequence[object]]) -> bytes:
    """Return the rows as a workbook in which text is never a formula."""
    rows = list(rows)
    if len(rows) > SHEET_ROWS or max(map(len, rows), default=0) > SHEET_COLUMNS:
        raise LimitError(f"a sheet holds {SHEET_ROWS:,} rows of {SHEET_COLUMNS:,} cells; use .csv")
    for text in (cell for row in rows for cell in row if isinstance(cell, str)):
        if len(text) > CELL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
            rule = f"a cell holds no control character and at most {CELL_CHARACTERS:,} others"
            raise InputError(f"{rule}, unlike {text[:40]!r}; write a .csv")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    for row in rows:
        cells = [WriteOnlyCell(sheet, one) if one and isinstance(one, str) else one for one in row]
        for cell in (cell for cell in cells if isinstance(cell, Cell)):
            # The type stops text from being a formula, and quotePrefix keeps it so when someone
            # edits the cell.
            cell.data_type = "s"
            if cell.value[0] in "=+-@":
                cell.quotePrefix = True
        sheet.append([None if cell == "" else cell for cell in cells])
    out = BytesIO()
    book.save(out)
    return out.getvalue()
