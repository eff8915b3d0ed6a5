"""Rows of CSV and TSV text, read and written."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, time
from io import StringIO
from itertools import islice, pairwise
from operator import itemgetter
from typing import TextIO

from meetlab.errors import InputError, one_of

from ..files import MAX_BYTES, File, check_size

Row = list[str]
DELIMITERS = "\t;,|"
SAMPLE_CHARACTERS, SAMPLE_ROWS = 200_000, 25
# Spreadsheets quote tab-separated cells, but most other programs do not. So a quotation mark
# that opens a cell and does not close it is part of the text.
TAB_CELL = re.compile(r'(?m)(?:^|(?<=\t)) *(?:"(?:[^"]|"")*+"(?=\t|$)|("[^\t\n]*))')
EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?\n')
# A spreadsheet would run these cells as formulas, so they are written after an apostrophe. A cell
# that already has apostrophes there gets one more, so that reading can always remove one.
FORMULA = re.compile(r"'*(?![+-][0-9.]*\Z)[=+\-@\t\r]")


def parse(file: File, delimiter: str | None, ragged: bool) -> tuple[list[Row], list[int], str]:
    """Return the trimmed rows, the line of each, and the delimiter."""
    if delimiter is not None and not re.fullmatch(r'[^"\r\n]', str(delimiter)):
        raise InputError(f"must be one character, not {delimiter!r}", argument="delimiter")
    if hint := EXCEL_HINT.match(text := file.text):
        delimiter, text = delimiter or hint[1], text[hint.end() - 1 :]
    # The csv module has a global limit on a cell, which a long speech exceeds.
    usual_limit = csv.field_size_limit(MAX_BYTES)
    try:
        delimiter = delimiter or _delimiter(file, text[:SAMPLE_CHARACTERS], ragged)
        check_size(file.name, cells=text.count(delimiter))
        rows, lines = _split(file, text, delimiter)
    finally:
        csv.field_size_limit(usual_limit)
    if re.search(r"'[=+\-@\t\r]", text):
        rows = [[c[1:] if c[:1] == "'" and FORMULA.match(c) else c for c in row] for row in rows]
    return rows, lines, delimiter


def _split(file: File, text: str, delimiter: str) -> tuple[list[Row], list[int]]:
    if delimiter == "\t" and '"' in text:
        text = TAB_CELL.sub(lambda m: '"' + m[1].replace('"', '""') + '"' if m[1] else m[0], text)
    # StringIO would copy the whole text, at four bytes a character.
    source = map(itemgetter(0), re.finditer(r".*\n|.+", text))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, lines, line = [], [], 1
    try:
        for cells in reader:
            if delimiter == "\t" and reader.line_num > line and _holds_rows(cells):
                raise csv.Error
            rows.append(list(map(str.strip, cells)) or [""])
            lines.append(line)
            line = reader.line_num + 1
    except csv.Error:
        cause = "a cell opens with a quotation mark but does not end with one"
        advice = 'write quotation marks twice within a quoted cell, as in "say ""yes"" now"'
        raise file.error(cause, advice, line=line) from None
    while rows[-1:] == [[""]]:
        del rows[-1], lines[-1]
    return rows, lines


def _holds_rows(cells: list[str]) -> bool:
    """Say whether each line of a row would be a whole row by itself."""
    tabs = {line.count("\t") for line in "\t".join(cells).split("\n") if line}
    return len(cells) > 1 and tabs == {len(cells) - 1}


def _delimiter(file: File, sample: str, ragged: bool) -> str:
    """Return the delimiter that first splits two consecutive rows into equally many cells."""
    scores = {mark: score for mark in DELIMITERS if (score := _score(sample, mark, ragged))}
    best = [mark for mark in scores if scores[mark] == max(scores.values())] or [","]
    if len(best) > 1:
        cause = "cannot tell whether commas or semicolons separate the columns"
        raise file.error(cause, *one_of("delimiter", ",", ";"))
    return best[0]


def _score(sample: str, mark: str, ragged: bool) -> tuple[int, ...] | None:
    """Rate a delimiter by whether, and how early, it splits two consecutive rows alike."""
    is_strict = mark != "\t" or not re.match(r"[^\"]*\t", sample)
    reader = csv.reader(StringIO(sample), delimiter=mark, skipinitialspace=True, strict=is_strict)
    rows, rank = list[tuple[int, list[str]]](), (mark == "\t", mark != "|")
    # An error in the quotation marks shows that the delimiter is wrong from there on.
    with suppress(csv.Error):
        rows += islice(((reader.line_num, row) for row in reader if any(row)), SAMPLE_ROWS)
    for (line, row), (_, after) in () if ragged else pairwise(rows):
        if (width := min(len(row), len(after))) > 1 and not any(row[width:] + after[width:]):
            return True, -line, *rank, width
    return next(((False, -line, *rank, len(row)) for line, row in rows if len(row) > 1), None)


def extent(row: Row) -> int:
    """Return the number of cells up to the last one that is filled."""
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell), 0)


def cell_text(value: object) -> str:
    """Write a value of a workbook or a DataFrame as a text file would hold it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return value.date().isoformat()
    return str(value).strip().removesuffix(".0")


def write_delimited(rows: Iterable[Sequence[object]], out: TextIO, delimiter: str) -> None:
    """Write the rows, with an apostrophe before text that looks like a formula."""
    plain = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    quoted = csv.writer(out, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    # A row that holds another delimiter is quoted, or a reader that guesses might split it there.
    others = DELIMITERS.replace(delimiter, "")
    for row in rows:
        cells = [f"'{c}" if c and isinstance(c, str) and FORMULA.match(c) else c for c in row]
        text = "".join([cell for cell in cells if isinstance(cell, str)])
        (quoted if any(mark in text for mark in others) else plain).writerow(cells)
