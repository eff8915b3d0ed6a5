"""Rows of CSV and TSV text, read and written."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from operator import itemgetter
from typing import TextIO

from meetlab.errors import InputError

from ..files import MAX_BYTES, File, check_size

# In order of preference: a comma is the likeliest to be part of a cell's own text.
DELIMITERS = "\t;,|"
SAMPLE_CHARACTERS = 200_000
SAMPLE_ROWS = 100
EXCEL_HINT = re.compile(r'"?sep=([\t;,|])"?\n')
# A spreadsheet runs these as formulas. Apostrophes count too, so that guarding can be undone.
FORMULA = re.compile(r"'*(?![+-][0-9.]*\Z)[=+\-@\t\r]")


def parse_delimited(file: File) -> tuple[list[list[str]], list[int]]:
    """Return the rows that are not blank, with trimmed cells, and the line of each."""
    text = file.text()
    if hint := EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() - 1 :]
    else:
        with _long_cells():
            fits = {mark: _fit(text[:SAMPLE_CHARACTERS], mark) for mark in DELIMITERS}
        delimiter = max(fits, key=fits.__getitem__) if any(map(any, fits.values())) else ","
    check_size(file.name, cells=text.count(delimiter))
    try:
        rows, lines = _split(file, text, delimiter, quoted=True)
    except InputError:
        # Spreadsheets quote tab-separated cells, but most other programs do not.
        if delimiter != "\t":
            raise
        rows, lines = _split(file, text, delimiter, quoted=False)
    if re.search(r"'[=+\-@]", text):
        rows = [[_unguarded(cell) if cell[:1] == "'" else cell for cell in row] for row in rows]
    return rows, lines


def _split(
    file: File, text: str, delimiter: str, quoted: bool
) -> tuple[list[list[str]], list[int]]:
    reader = csv.reader(
        # StringIO would copy the whole text, at four bytes a character.
        map(itemgetter(0), re.finditer(r".*\n|.+", text)),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    rows, lines, line = [], [], 1
    try:
        with _long_cells():
            for cells in reader:
                row = list(map(str.strip, cells))
                if any(row):
                    rows.append(row)
                    lines.append(line)
                line = reader.line_num + 1
    except csv.Error:
        raise file.error(
            "a cell opens with a quotation mark but does not end with one; "
            'write quotation marks twice within a quoted cell, as in "say ""yes"" now"',
            line=line,
        ) from None
    return rows, lines


def _fit(sample: str, delimiter: str) -> tuple[float, int]:
    """Score a delimiter by the share of rows that it gives one width, then by how soon."""
    widths = []
    reader = csv.reader(StringIO(sample), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if any(row):
                widths.append(len(row))
            if len(widths) == SAMPLE_ROWS:
                break
    except csv.Error:
        widths.append(0)
    split = Counter(width for width in widths if width > 1)
    if not split:
        return 0, 0
    width, count = split.most_common(1)[0]
    # Rows of uneven width are a fault to report, not a reason to cut at something else.
    return (count + split.total()) / len(widths), -widths.index(width)


@contextmanager
def _long_cells() -> Iterator[None]:
    """Lift the csv module's global limit on a cell, which a long speech exceeds."""
    before = csv.field_size_limit(MAX_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _unguarded(cell: str) -> str:
    return cell[1:] if FORMULA.match(cell) else cell


def write_delimited(rows: Iterable[Sequence[object]], out: TextIO, delimiter: str) -> None:
    """Write the rows, with an apostrophe before text that looks like a formula."""
    plain, quoted = (
        csv.writer(out, delimiter=delimiter, quoting=quoting, lineterminator="\n")
        for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC)
    )
    # Unless they are quoted, a reader that has to guess the delimiter could cut at these.
    others = DELIMITERS.replace(delimiter, "")
    for row in rows:
        cells = [f"'{c}" if c and isinstance(c, str) and FORMULA.match(c) else c for c in row]
        text = "".join([cell for cell in cells if isinstance(cell, str)])
        (quoted if any(mark in text for mark in others) else plain).writerow(cells)
