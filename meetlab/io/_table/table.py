"""A table of text that knows where each of its rows came from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from meetlab.errors import InputError, Remedy

from ..files import located

THOUSANDS = re.compile(r"\+?[1-9][0-9]{0,2}[.,][0-9]{3}")
YEAR = re.compile(r"([0-9]{4})(?:\.0+)?")
NUMBER = re.compile(r"\+?(?:[0-9]{1,30}(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?")


@dataclass(frozen=True)
class Table:
    """Columns of trimmed text. The first row is kept apart as the header."""

    name: str
    header: list[str]
    columns: list[Sequence[str]]
    #: Where the header and each row stand in the source.
    header_line: int | None
    lines: Sequence[object]
    unit: str = "line"
    #: Titles that have a cell for each column, and so could be rows if there is no header.
    above: Sequence[tuple[int, list[str]]] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_frame(self) -> bool:
        return self.header_line is None

    def error(self, cause: str, *remedies: Remedy | str, row: int | None = None) -> InputError:
        line = None if row is None else self.lines[row]
        return InputError(f"{located(self.name, line, self.unit)}: {cause}", *remedies)

    def header_error(self, cause: str, *remedies: Remedy | str) -> InputError:
        return InputError(f"{located(self.name, self.header_line, self.unit)}: {cause}", *remedies)

    def without_header(self) -> Table:
        """Return the table whose first row is data, with columns named 1, 2, …"""
        top = [*self.above, (self.header_line, self.header)]
        columns: list[Sequence[str]] = [
            [*(cells[i] for _, cells in top), *column] for i, column in enumerate(self.columns)
        ]
        numbers = [str(i + 1) for i in range(len(columns))]
        lines = [*(line for line, _ in top), *self.lines]
        return Table(self.name, numbers, columns, self.header_line, lines, self.unit)

    def check_one_header(self) -> None:
        """Refuse a second copy of the header, as joining two files leaves."""
        if self.header[0] in self.columns[0] and not all(map(str.isdigit, self.header)):
            rows = enumerate(map(list, zip(*self.columns, strict=True)))
            for row in (i for i, cells in rows if cells == self.header):
                raise self.error("this row repeats the header; remove it", row=row)

    def filled(self, column: int, what: str) -> Sequence[str]:
        """Return a column that must have no empty cell."""
        cells = self.columns[column]
        if "" in cells:
            raise self.error(f"the {what} is missing; fill it in on every row", row=cells.index(""))
        return cells

    def years(self, column: int) -> list[int | str]:
        """Return a column with its years as numbers, also where pandas saved 1976 as 1976.0."""
        cells = self.columns[column]
        return [int(year[1]) if (year := YEAR.fullmatch(cell)) else cell for cell in cells]

    def weights(self, column: int, blank: float) -> list[float]:
        """Return a column of numbers that are not negative. `blank` stands for an empty cell."""
        cells = self.columns[column]
        numbers = {"": blank}
        has_commas = any("," in cell for cell in cells)
        for cell in dict.fromkeys(cells):
            # Among commas, 1,500 and 1.500 could each be a thousand times as much.
            if NUMBER.fullmatch(cell) and not (has_commas and THOUSANDS.fullmatch(cell)):
                numbers[cell] = float(cell.replace(",", "."))
            elif cell not in numbers:
                raise self.error(
                    f"{cell[:40]!r} in column {self.header[column]!r} is not a weight; "
                    "write a number of at least 0, such as 1500 or 0.25",
                    row=cells.index(cell),
                )
        return [numbers[cell] for cell in cells]
