"""Rows of an Excel workbook, read and written."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from datetime import datetime, time
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from meetlab.common.names import listing
from meetlab.errors import InputError, LimitError, Remedy

from ..files import File, check_size

# Excel's own limits.
SHEET_ROWS, SHEET_COLUMNS, CELL_CHARACTERS = 1_048_576, 16_384, 32_767


def parse_xlsx(file: File, sheet: str | None) -> tuple[list[list[str]], list[int], str, list[str]]:
    """Return the rows that are not blank, the number of each, their sheet, and all sheets."""
    try:
        with warnings.catch_warnings():
            # openpyxl warns about styles and extensions that it would lose on saving.
            warnings.filterwarnings("ignore", module="openpyxl")
            # zipfile never unpacks more of a member than its entry declares.
            members = ZipFile(BytesIO(file.content)).infolist()
            check_size(file.name, size=sum(member.file_size for member in members))
            with _opened(file, data_only=False) as book:
                sheet, sheets = _chosen_sheet(file, book, sheet), book.sheetnames
                numbered = list(_numbered_rows(file, book, sheet))
    except (InputError, MemoryError):
        raise
    except Exception as error:
        # A damaged workbook fails in zipfile, the XML parser or openpyxl, with any type of error.
        raise file.error(f"this is not a readable xlsx workbook ({error})") from error
    width = max((len(row) for _, row in numbered), default=0)
    check_size(file.name, cells=width * len(numbered))
    rows = [row + [""] * (width - len(row)) for _, row in numbered]
    return rows, [n for n, _ in numbered], sheet, sheets


def _numbered_rows(file: File, book: Any, title: str) -> Iterator[tuple[int, list[str]]]:
    # The results of formulas take a second pass, which goes only as far as the last formula.
    computed = _computed_rows(file, title)
    for number, cells in enumerate(_cells(file, book[title]), 1):
        if formulas := [i for i, cell in enumerate(cells) if cell.data_type == "f"]:
            cells = next(row for n, row in computed if n == number)
            for cell in (cells[i] for i in formulas):
                if cell.value is None and cell.data_type == "n":
                    raise file.error(
                        f"the formula in {cell.coordinate} has no saved result; "
                        "open the workbook in a spreadsheet program and save it"
                    )
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            yield number, row


def _opened(file: File, data_only: bool) -> "closing[Any]":
    return closing(
        openpyxl.load_workbook(BytesIO(file.content), read_only=True, data_only=data_only)
    )


def _computed_rows(file: File, title: str) -> Iterator[tuple[int, Sequence[Any]]]:
    with _opened(file, data_only=True) as book:
        yield from enumerate(_cells(file, book[title]), 1)


def _cells(file: File, sheet: Any) -> Iterator[Sequence[Any]]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    count = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        count += len(cells)
        check_size(file.name, rows=number, cells=count)
        yield cells


def _chosen_sheet(file: File, book: Any, name: str | None) -> str:
    """Return the title of the sheet asked for, or of the only one that holds a table."""
    titles: list[str] = [sheet.title for sheet in book.worksheets]
    if name is not None:
        if name not in titles:
            raise file.error(f"there is no sheet {name!r}; found {listing(map(repr, titles))}")
        return name
    if len(titles) == 1:
        return titles[0]
    tables = [
        sheet.title
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
        and any(
            sum(cell.value is not None for cell in cells) > 1
            for cells in islice(_cells(file, sheet), 100)
        )
    ]
    if len(tables) > 1:
        raise file.error(
            f"the sheets {listing(map(repr, tables))} each hold a table",
            Remedy("choose one, as in {}", "sheet", tables[0]),
        )
    return (tables or titles)[0]


def _text(cell: Any) -> str:
    """Return what the cell shows, as near as a name needs."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if type(value) in (int, float) and value % 1 == 0:
        shape = cell.number_format
        return str(int(value)).zfill(len(shape) if set(shape) == {"0"} else 0)
    return str(value).strip()


def format_xlsx(rows: Iterable[Sequence[object]]) -> bytes:
    """Return the rows as a workbook in which text is never a formula."""
    rows = list(rows)
    if len(rows) > SHEET_ROWS or max(map(len, rows), default=0) > SHEET_COLUMNS:
        raise LimitError(
            f"an Excel sheet holds {SHEET_ROWS:,} rows of {SHEET_COLUMNS:,} cells; write a .csv"
        )
    for text in (cell for row in rows for cell in row if isinstance(cell, str)):
        if len(text) > CELL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
            raise InputError(
                f"an Excel cell holds no control character and at most {CELL_CHARACTERS:,} "
                f"characters, unlike {text[:40]!r}; write a .csv"
            )
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()

    def literal(value: object) -> object:
        if not isinstance(value, str):
            return value
        if not value:
            return None
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        if value[0] in "=+-@":
            # It then stays text when someone edits the cell, too.
            cell.quotePrefix = True
        return cell

    for row in rows:
        sheet.append([literal(value) for value in row])
    out = BytesIO()
    book.save(out)
    return out.getvalue()
