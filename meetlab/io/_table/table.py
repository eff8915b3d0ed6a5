"""A table of text that knows where each of its rows came from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from meetlab.errors import InputError, Remedy, one_of

from ..files import located

YEAR = re.compile(r"([0-9]{4})(?:\.0+)?")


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
    #: Whether the first row is a header, or None if nobody has said so.
    has_header: bool | None = True
    #: The line and the first cell of each title above the header.
    titles: Sequence[tuple[int, str]] = ()
    #: The lines below the header that hold only delimiters.
    empty_lines: Sequence[int] = ()
    #: The arguments that the readers inferred, with the values that they chose.
    choices: dict[str, Any] = field(default_factory=dict)
    #: Whether the objects are numbered, unless a header marks a column of names.
    is_numbered: bool = False
    #: For each column of ordered categories, its categories from lowest to highest.
    orders: Mapping[int, Sequence[str]] = field(default_factory=dict)
    delimiter: str | None = None
    sheet: str | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def is_frame(self) -> bool:
        return self.header_line is None

    @property
    def is_typed(self) -> bool:
        """Whether the source has its own sign for a missing value, as DataFrames and ARFF do."""
        return not self.header_line

    @cached_property
    def values(self) -> list[dict[str, None]]:
        """The distinct cells of each column, in order."""
        return [dict.fromkeys(column) for column in self.columns]

    def titles_of(self, columns: Iterable[int]) -> list[str]:
        return [self.header[i] for i in columns]

    def scaling(self, more: Mapping[str, str]) -> list[Remedy]:
        """Return the remedy that scales some more columns, if the reader scales any."""
        advice = "make attributes of the values with {}"
        scale = self.choices.get("scale")
        return [] if scale is None else [Remedy(advice, "scale", {**scale, **more})]

    def error(self, cause: str, *remedies: Remedy | str, row: int | None = None) -> InputError:
        return self.line_error(None if row is None else self.lines[row], cause, *remedies)

    def line_error(self, line: object, cause: str, *remedies: Remedy | str) -> InputError:
        return InputError(f"{located(self.name, line, self.unit)}: {cause}", *remedies)

    def header_error(self, cause: str, *remedies: Remedy | str) -> InputError:
        return self.line_error(self.header_line, cause, *remedies)

    def cell_error(self, column: int, cell: str, fault: str, *remedies: Remedy | str) -> InputError:
        """Return an error about a cell, on the first line that holds it."""
        cause = f"{cell[:40]!r} in column {self.header[column]!r} {fault}"
        row = self.columns[column].index(cell) if cell in self.values[column] else None
        return self.error(cause, *remedies, row=row)

    def header_question(self, *others: Remedy) -> InputError:
        cause = f"cannot tell whether {', '.join(self.header)[:80]!r} is a header or data"
        return self.header_error(cause, *one_of("header", True, False), *others)

    def without_header(self) -> Self:
        """Return the table whose first row is data, with columns named 1, 2, …"""
        for line, title in self.titles:
            cause = f"cannot tell whether {title[:40]!r} is a title or an object that has nothing"
            keep = Remedy("say {} to keep it", "header", False)
            raise self.line_error(line, cause, "remove the line", keep)
        self.choices["table"] = table = replace(
            self,
            header=[str(n) for n in range(1, len(self.header) + 1)],
            columns=[[first, *rest] for first, rest in zip(self.header, self.columns, strict=True)],
            lines=[self.header_line, *self.lines],
            has_header=False,
        )
        return table

    def check_rows(self) -> None:
        """Refuse a header with nothing under it."""
        if not len(self):
            raise self.error("there are no rows below the header")

    def check_one_header(self) -> None:
        """Refuse a second copy of the header, as joining two files leaves."""
        if self.header[0] in self.columns[0] and not all(map(str.isdigit, self.header)):
            rows = enumerate(map(list, zip(*self.columns, strict=True)))
            for row in (i for i, cells in rows if cells == self.header):
                raise self.error("this row repeats the header; remove it", row=row)

    def names(self, column: int | None, what: str) -> Sequence[str]:
        """Return a column that must have no empty cell, or without one the rows' numbers."""
        if column is None:
            return [str(n) for n in (self.lines if self.is_frame else range(1, len(self) + 1))]
        if "" in (cells := self.columns[column]):
            raise self.error(f"the {what} is missing; fill it in on every row", row=cells.index(""))
        return cells

    def years(self, column: int | None) -> list[int | str] | None:
        """Return a column with its years as numbers, also where pandas saved 1976 as 1976.0."""
        if column is None:
            return None
        return [int(m[1]) if (m := YEAR.fullmatch(cell)) else cell for cell in self.columns[column]]
