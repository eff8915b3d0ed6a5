"""What a cell says: yes or no, a number, a date, or that its value is missing."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any
from unicodedata import normalize

import numpy as np

from meetlab.common.names import listing
from meetlab.errors import InputError, Remedy, check_choice, one_of
from meetlab.fca.scaling import Scale

from ..formats.delimited import cell_text
from .table import Table

#: Other programs write these for a missing value, but each could also be a real value.
MAYBE_MISSING = "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "NULL", "?"
_TICKS = {"✓", "○", "o"}
_YES = {"✓", "○", "x", "×", "1", "true", "yes", "y"}
_NO = {"", ".", "-", "0", "false", "no", "n", "✗"}
_WORDS = "yes", "no", "true", "false"
_LOOKALIKES = str.maketrans("✔◯〇✘", "✓○○✗")
_REAL_MARK = re.compile(r"[01]([.,]0+)?(e\+0+)?")
# The pattern of a number, for each decimal mark P. The other mark T or a space groups the
# thousands.
_NUMBER = r"[+-]?(?=P?\d)([1-9]\d?\d?([T '\xa0\u202f]\d{3}){1,9}|\d{0,30})(P\d*)?(e\+?\d\d?|e-\d+)?"
_NUMBERS = {
    p: re.compile("(?ai)" + _NUMBER.replace("P", f"[{p}]").replace("T", t)) for p, t in (".,", ",.")
}
_PLAIN = {p: str.maketrans(p, ".", f"{t} '\xa0\u202f") for p, t in (".,", ",.")}
# A whole column of numbers that `float` reads as they stand, joined by commas.
_BARE = re.compile(r"(?a)(?:-?\d{1,30}+(?:\.\d++)?+(?:e-\d++)?+(?:,|\Z))*+")
_DATE = re.compile(r"([0-9]{1,4})([-/.])([0-9]{1,2})\2([0-9]{1,4})(?![0-9.])")


class Marks:
    """The cells that say yes or no: the usual ones, and those whose meaning was `given`."""

    def __init__(self, given: Any = None) -> None:
        self.given = {} if isinstance(given, str) else dict(given or {})
        if isinstance(given, str) or {*self.given.values()} - {True, False}:
            raise InputError("must be like {'T': True, 'F': False}", argument="marks")
        self.said = {self.plain(str(cell)): meaning for cell, meaning in self.given.items()}

    @staticmethod
    def plain(cell: str) -> str:
        """Return the plain form of a mark in capitals, in full width or saved as a real number."""
        plain = normalize("NFKC", cell[:40]).casefold().translate(_LOOKALIKES)
        return plain[0] if _REAL_MARK.fullmatch(plain) else plain

    def has(self, cell: str) -> bool:
        return (plain := self.plain(cell)) in _YES or plain in _NO or plain in self.said

    def are_all(self, cells: Iterable[str]) -> bool:
        return all(map(self.has, cells))

    def are_mistyped(self, table: Table, column: int) -> bool:
        """Say whether a column holds words for yes and no, and otherwise only slips of these."""
        cells = table.values[column]
        strays = (cell for cell in cells if not self.has(cell))
        slips = (_is_slip(cell, table.columns[column]) for cell in strays)
        return all(slips) and any(cell.lower() in _WORDS for cell in cells)

    def remedies(self, *meanings: dict[str, bool]) -> list[Remedy]:
        return one_of("marks", *(self.given | meaning for meaning in meanings))

    def yes_cells(self, table: Table, columns: Sequence[int]) -> set[str]:
        """Return the cells that say yes in columns of marks."""
        plain = {cell: self.plain(cell) for i in columns for cell in table.values[i]}
        seen = set(plain.values())
        has_ticks = bool(seen & _TICKS)
        # Beside ○, as in Japan, × means no. Beside blanks it means yes. Beside both or neither, it
        # is unclear.
        is_unclear = {"x": has_ticks, "×": has_ticks == bool(seen & _NO), "✗": not seen & _YES}
        for cell, mark in plain.items():
            if is_unclear.get(mark) and mark not in self.said:
                answers = self.remedies({cell: True}, {cell: False})
                raise table.error(f"here a cross could mean yes or no ({cell!r})", *answers)
        usual = _YES - {"×"} if has_ticks else _YES
        yes = {cell for cell, mark in plain.items() if self.said.get(mark, mark in usual)}
        for i in columns:
            usual_cells = (c for c in table.values[i] if c in yes and plain[c] not in self.said)
            if len(cells := list({plain[cell]: cell for cell in usual_cells}.values())) > 1:
                remedies = self.remedies(dict.fromkeys(cells, True))
                remedies += table.scaling({table.header[i]: "nominal"})
                raise table.cell_error(i, cells[1], f"may differ from {cells[0]!r}", *remedies)
        return yes


def _is_slip(cell: str, column: Sequence[str]) -> bool:
    """Say whether a cell is one of `_WORDS`, but for one letter or the order of its letters."""
    letters = Counter(cell.lower())
    shared = {word: (letters & Counter(word)).total() for word in _WORDS}
    # A code such as ND shares only one letter with "no", so it is a slip only if it stands once.
    least = 1 if column.count(cell) == 1 and cell not in MAYBE_MISSING else 2
    return any(n >= max(least, len(word) - 1, len(cell) - 1) for word, n in shared.items())


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBERS.values())


def numbers(table: Table, column: int, decimal: str | None, what: str) -> dict[str, float]:
    """Return the number in each cell of a column that is not blank. A "weight" is not negative."""
    check_choice(decimal, "decimal", [".", ",", None])
    cells, found = list(filter(None, table.values[column])), {}
    # 1.200 could be 1.2 or 1200. The dot is a decimal point if no cell has a comma, and either the
    # file is comma-separated or a cell such as 0.5 settles it.
    is_shown = table.delimiter in (",", None) or not all(map(_NUMBERS[","].fullmatch, cells))
    has_commas = "," in "".join(cells)
    decimal = decimal or ("." if is_shown and not has_commas else None)
    if decimal == "." and what != "weight" and not has_commas and _BARE.fullmatch(",".join(cells)):
        return dict(zip(cells, map(float, cells), strict=True))
    for cell in cells:
        is_settled = decimal and _NUMBERS[decimal].fullmatch(cell)
        points = decimal if is_settled else [p for p in ".," if _NUMBERS[p].fullmatch(cell)]
        if not points or (what == "weight" and cell[0] == "-"):
            raise table.cell_error(column, cell, f"is not a {what}", "write it as 1500 or 0.25")
        found[cell] = float(cell.translate(_PLAIN[points[0]]))
        if len(points) > 1 and (other := float(cell.translate(_PLAIN[","]))) != found[cell]:
            fault = f"could be {found[cell]:g} or {other:g}"
            raise table.cell_error(column, cell, fault, *one_of("decimal", ".", ","))
    return found


def scaled(table: Table, column: int, scale: Scale, decimal: str | None) -> tuple[Any, ...]:
    """Return a scale fitted to a column, the column as numbers, and its attributes."""
    cells, cuts = list(filter(None, table.values[column])), list(map(cell_text, scale.thresholds))
    order = cells if scale.kind in ("nominal", "ignore") else table.orders.get(column)
    # A date or a category stands for its place in the order, and `written` leads back from there.
    values: Mapping[str, float]
    written: dict[float, str] = {}
    if order is None and any(map(_DATE.match, cuts or cells[:1])):
        dates = {cell: _date(table, column, cell) for cell in [*cells, *cuts]}
        if len({date.tzinfo is None for date in dates.values()}) > 1:
            raise table.error(f"give all times of {table.header[column]!r} a time zone, or none")
        places = {date: place for place, date in enumerate(sorted(set(dates.values())))}
        values = {cell: places[date] for cell, date in dates.items()}
        written = {place: cell_text(date) for date, place in places.items()}
    elif order is None and all(isinstance(cut, float) for cut in scale.thresholds):
        values, cuts = numbers(table, column, decimal, "number"), []
    else:
        written = dict(enumerate(order or cuts))
        values = {cell: place for place, cell in written.items()}
        for cell in (cell for cell in [*cells, *cuts] if cell not in values):
            raise table.cell_error(column, cell, f"is not one of {listing(values)}", "add it there")
    found = np.fromiter(map(values.get, table.columns[column]), float)
    scale = scale.fitted([values[cut] for cut in cuts] or scale.thresholds, found)
    return scale, found, scale.attributes(table.header[column], written)


def _date(table: Table, column: int, cell: str) -> datetime:
    text = ""
    if date := _DATE.match(cell):
        # With dots the day comes first. With slashes, the day or the month may.
        year, month, day = date.group(4, 3, 1) if date[2] == "." else date.group(1, 3, 4)
        text = f"{year}-{month:0>2}-{day:0>2}{cell[date.end() :]}"
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise table.cell_error(column, cell, "is not a date such as 2024-01-31") from None
