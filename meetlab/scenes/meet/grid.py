"""The grid of intersections, with one family down and one across."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from math import ceil
from typing import NamedTuple

from meetlab.common.names import Name, name_key, plural
from meetlab.families.notation import Mode, format_set

from ..fonts import fit, fit_list, room_for, text_width, wrap_list
from ..marks import Mark, Point, box, segments, text
from ..parts import stacked
from ..scene import NARROW

Items = frozenset[Name]
_ROOMY = 520


class Header(NamedTuple):
    """A set at the edge of the grid. `tag`, such as "F2", stands in where it does not fit."""

    items: Items
    tag: str
    tone: str


def set_label(items: Items, mode: Mode, width: float, size: float) -> str:
    """Write a set in the room there is."""
    if mode == "letters" or not items:
        return fit(format_set(items, mode), width, size)
    return fit_list(sorted(items, key=name_key), width, size)


class Grid:
    """Places headers and cells. Two grids of the same sets have headers of the same size."""

    def __init__(self, rows: Sequence[Header], columns: Sequence[Header], mode: Mode) -> None:
        self.rows, self.columns, self.mode = rows, columns, mode
        sets = {one.items for one in (*rows[:50], *columns[:50])}
        self.size = 16 if mode == "letters" and len(sets) <= 7 else 13
        self.cell_height = 38 if len(rows) <= 6 or mode == "words" else 24
        names = (format_set(items, mode, 12) for items in sets)
        widest = max((text_width(name, self.size, bold=True) for name in names), default=0) + 10
        self.is_tagged = mode == "words" or widest > 90
        self.left, self.top = ceil(max(widest + 4, 40)), 28
        narrowest, room = widest, NARROW
        if self.is_tagged:
            # A cell has room for any one item, so that none is shortened.
            items = {item for one in sets for item in islice(one, 200)}
            longest = min(room_for(items, self.size, bold=True) + 16, 260)
            narrowest, room = longest if mode == "words" else min(widest, 150), _ROOMY
            self.left, self.top = ceil(max(min(widest, 120), longest) + 30), 42
        share = (room - self.left - 3) // max(len(columns), 1)
        self.cell_width = max(min(share, 170 if self.is_tagged else 96), ceil(narrowest))
        self._cell_words = cache(self._fit_in_cell)

    def corner(self, row: float, column: float) -> Point:
        """Return the top left of a cell."""
        return self.left + column * self.cell_width, self.top + row * self.cell_height

    def area(self, rows: range, columns: range) -> tuple[float, float, float, float]:
        """Return (x, y, width, height) of a block of cells."""
        x, y = self.corner(rows.start, columns.start)
        return x, y, len(columns) * self.cell_width, len(rows) * self.cell_height

    def frame(self) -> list[Mark]:
        """Return the ruled lines and the headers."""
        right, bottom = self.corner(len(self.rows), len(self.columns))
        xs = (self.corner(0, n)[0] for n in range(len(self.columns) + 1))
        ys = (self.corner(n, 0)[1] for n in range(len(self.rows) + 1))
        rules = [(x, self.top, x, bottom) for x in xs] + [(self.left, y, right, y) for y in ys]
        marks = [segments(rules, "line")]
        for row, (items, tag, tone) in enumerate(self.rows):
            y = self.corner(row + 0.5, 0)[1]
            if self.is_tagged:
                marks.append(text(2, y, tag, 13, tone, bold=True))
            room = self.left - 10 - (text_width(tag, 13, True) + 2 if self.is_tagged else 0)
            lines = self._lines(items, room)
            marks += self._name(self.left - 7, y, items, lines, tone, "end")
        for column, (items, tag, tone) in enumerate(self.columns):
            x = self.corner(0, column + 0.5)[0]
            if self.is_tagged:
                marks.append(text(x, 12, tag, 13, tone, anchor="middle", bold=True))
            words = set_label(items, self.mode, self.cell_width - 4, self.size)
            words = plural(len(items), "item") if "…" in words else words
            marks += self._name(x, self.top - 13, items, [words], tone)
        return marks

    def cell(self, row: int, column: int, items: Items, tone: str) -> list[Mark]:
        """Return an intersection: bold on `tone`, or a repeat, grey ("") or struck ("waste")."""
        x, y, width, height = self.area(range(row, row + 1), range(column, column + 1))
        is_repeat = tone in ("", "waste")
        lines, tip = self._cell_words(items)
        ink, centre, middle = "muted" if is_repeat else "ink", x + width / 2, y + height / 2
        label = stacked(
            centre, middle, lines, self.size, ink, anchor="middle", bold=not is_repeat, tip=tip
        )
        if not is_repeat:
            return [box(x + 1, y + 1, width - 2, height - 2, tone, layer=1), *label]
        if not tone:
            return label
        half = min(max(text_width(words, self.size) for words in lines) / 2 + 5, width / 2 - 2)
        rise = 3 * len(lines) ** 2
        stroke = (centre - half, middle + rise, centre + half, middle - rise)
        return [*label, segments([stroke], "waste", width=1.2, layer=4, opacity=0.8)]

    def spotlight(self, row: int, column: int) -> list[Mark]:
        """Return the highlight on a cell and its two headers."""
        x, y, width, height = self.area(range(row, row + 1), range(column, column + 1))
        return [
            box(0, y, self.left, height, "now", layer=0),
            box(x, 0, width, self.top, "now", layer=0),
            box(x, y, width, height, stroke="ink", width=2.5, layer=4),
        ]

    def _fit_in_cell(self, items: Items) -> tuple[list[str], str]:
        """Return a cell's lines, with room to be bold, and its tooltip."""
        return self._lines(items, (self.cell_width - 5) / 1.1), format_set(items, self.mode, 30)

    def _lines(self, items: Items, room: float) -> list[str]:
        if self.mode == "words" and items:
            return wrap_list(sorted(items, key=name_key), room, self.size, 2)
        return [set_label(items, self.mode, room, self.size)]

    def _name(
        self, x: float, y: float, items: Items, lines: list[str], tone: str, anchor: str = "middle"
    ) -> list[Mark]:
        tip, is_bold = format_set(items, self.mode, 30), not self.is_tagged
        return stacked(x, y, lines, self.size, tone, anchor=anchor, bold=is_bold, tip=tip)
