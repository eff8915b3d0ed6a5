"""What a cell says: yes or no, a number, a date, or that its value is missing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any
from unicodedata import normalize

from meetlab.common.names import listing
from meetlab.errors import InputError, check_choice, one_of
from meetlab.fca.scaling import Level, Scale

from ..formats.delimited import cell_text
from .table import Table

#: Cells that other programs write for a missing value, but that may be values.
MAYBE_MISSING = "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "NULL", "?"
_TICKS = {"✓", "○", "o"}
_YES = {"✓", "○", "x", "×", "1", "true", "yes", "y"}
_NO = {"", ".", "-", "0", "false", "no", "n", "✗"}
_LOOKALIKES = str.maketrans("✔◯〇✘", "✓○○✗")
_REAL_MARK = re.compile(r"[01]([.,]0+)?(e\+0+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# For each decimal mark, the numbers that use it. The other mark then parts the thousands.
_NUMBERS = {
    point: re.compile(
        rf"[+-]?(?=[{point}]?[0-9])(?:[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}}){{1,9}}|[0-9]{{0,30}})"
        rf"(?:[{point}][0-9]*)?(?:[eE](?:\+?[0-9]{{1,2}}|-[0-9]{{1,3}}))?"
    )
    for point, other in (".,", ",.")
}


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

    def has_number(self, cells: Iterable[str]) -> bool:
        """Say whether any cell is a number that is no mark."""
        return any(is_number(cell) and not self.has(cell) for cell in cells)

    def yes_cells(self, table: Table, columns: Sequence[int]) -> set[str]:
        """Return the cells that say yes in columns of marks."""
        plain = {cell: self.plain(cell) for i in columns for cell in table.values[i]}
        seen = set(plain.values())
        has_ticks = bool(seen & _TICKS)
        # Beside ○, as in Japan, × says no. Beside blanks it says yes. Elsewhere it could be either.
        is_unclear = {"x": has_ticks, "×": has_ticks == bool(seen & _NO), "✗": not seen & _YES}
        for cell, mark in plain.items():
            if is_unclear.get(mark) and mark not in self.said:
                answers = one_of("marks", self.given | {cell: True}, self.given | {cell: False})
                raise table.error(f"here a cross could mean yes or no ({cell!r})", *answers)
        usual = _YES - {"×"} if has_ticks else _YES
        yes = {cell for cell, mark in plain.items() if self.said.get(mark, mark in usual)}
        for i in columns:
            usual_cells = (c for c in table.values[i] if c in yes and plain[c] not in self.said)
            if len(cells := list({plain[cell]: cell for cell in usual_cells}.values())) > 1:
                first, second, *_ = cells
                remedies = one_of("marks", self.given | dict.fromkeys(cells, True))
                remedies += table.scaling({table.header[i]: "nominal"})
                raise table.cell_error(i, second, f"may differ from {first!r}", *remedies)
        return yes


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBERS.values())


def numbers(table: Table, column: int, decimal: str | None, what: str) -> dict[str, float]:
    """Return the number in each cell of a column that is not blank. A "weight" is not negative."""
    check_choice(decimal, "decimal", [".", ",", None])
    readings = {cell: _readings(cell) for cell in table.values[column] if cell}
    # 1.200 is 1.2 where no comma is used in numbers, if the file or another cell shows as much.
    is_shown = table.delimiter in (",", None) or any(len(one) == 1 for one in readings.values())
    if decimal is None and is_shown and "," not in "".join(readings):
        decimal = "."
    for cell, values in readings.items():
        if not values or (what == "weight" and cell[0] == "-"):
            advice = "write a number as 1500 or 0.25" + ", and a date as 2024-01-31" * (
                "date" in what
            )
            raise table.cell_error(column, cell, f"is not a {what}", advice)
        if decimal is None and len(set(values.values())) > 1:
            fault = f"could be {values['.']:g} or {values[',']:g}"
            raise table.cell_error(column, cell, fault, *one_of("decimal", ".", ","))
    return {cell: one.get(decimal or "", min(one.values())) for cell, one in readings.items()}


def ordered_values(
    table: Table, column: int, scale: Scale, decimal: str | None
) -> tuple[Scale, list[Any]]:
    """Return a scale fitted to a column, and its cells as values that compare, or None."""
    cells, cuts = list(filter(None, table.values[column])), list(map(cell_text, scale.thresholds))
    order = cells if scale.kind in ("nominal", "ignore") else table.orders.get(column)
    values: Mapping[str, Any]
    if order is None and any(map(_DATE.match, cuts or cells[:1])):
        values = {cell: _date(table, column, cell) for cell in [*cells, *cuts]}
        if len({date.key.tzinfo is None for date in values.values()}) > 1:
            raise table.error(
                f"give all the times of {table.header[column]!r} a time zone, or none"
            )
    elif order is None and all(isinstance(cut, float) for cut in scale.thresholds):
        values, cuts = numbers(table, column, decimal, "number or date"), []
    else:
        values = {cell: Level(place, cell) for place, cell in enumerate(order or cuts)}
    for cell in (cell for cell in [*cells, *cuts] if cell not in values):
        raise table.cell_error(
            column, cell, f"is not one of {listing(values)}; add it to the scale"
        )
    found = list(map(values.get, table.columns[column]))
    return scale.fitted([values[cut] for cut in cuts] or scale.thresholds, found), found


def _date(table: Table, column: int, cell: str) -> Level:
    try:
        return Level(date := datetime.fromisoformat(cell), cell_text(date))
    except ValueError:
        raise table.cell_error(column, cell, "is not a date such as 2024-01-31") from None


def _readings(cell: str) -> dict[str, float]:
    """Return a cell's value for each decimal mark with which it is a number."""
    return {
        point: float(cell.replace(other, "").replace(point, "."))
        for point, other in (".,", ",.")
        if _NUMBERS[point].fullmatch(cell)
    }
