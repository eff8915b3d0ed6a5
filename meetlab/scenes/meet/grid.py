"""The grid of intersections, with one family down and one across."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice
from math import ceil
from typing import NamedTuple

from meetlab.common.names import Name, name_key, plural
from meetlab.families.notation import Mode, format_set

from ..fonts import fit, room_for, text_width, wrap_list
from ..marks import Mark, box, boxes, segments, text
from ..parts import Ruling, stacked
from ..scene import NARROW

Items = frozenset[Name]
_ROOMY = 520


class Header(NamedTuple):
    """A set at the edge of the grid. `tag`, such as "F2", stands in where it does not fit."""

    items: Items
    tag: str
    tone: str


def set_lines(items: Items, mode: Mode, width: float, size: float, most: int = 1) -> list[str]:
    """Write a set in the room there is. Only words take more than one line."""
    if mode == "letters" or not items:
        return [fit(format_set(items, mode), width, size)]
    return wrap_list(sorted(items, key=name_key), width, size, most)


class Grid:
    """Places headers and cells. Two grids of the same sets have headers of the same size."""

    def __init__(self, rows: Sequence[Header], columns: Sequence[Header], mode: Mode) -> None:
        self.rows, self.columns, self.mode = rows, columns, mode
        sets = {one.items for one in (*rows[:50], *columns[:50])}
        self.size = 16 if mode == "letters" and len(sets) <= 7 else 13
        names = (format_set(items, mode, 12) for items in sets)
        widest = max((text_width(name, self.size, bold=True) for name in names), default=0) + 10
        self.is_tagged = mode == "words" or widest > 90
        left, top = ceil(max(widest + 4, 40)), 28
        narrowest, room = widest, NARROW
        if self.is_tagged:
            # A cell has room for any one item, so that none is shortened.
            items = {item for one in sets for item in islice(one, 200)}
            longest = min(room_for(items, self.size, bold=True) + 16, 260)
            narrowest, room = longest if mode == "words" else min(widest, 150), _ROOMY
            left, top = ceil(max(min(widest, 120), longest) + 30), 42
        share = (room - left - 3) // max(len(columns), 1)
        width = max(min(share, 170 if self.is_tagged else 96), ceil(narrowest))
        self.cells = Ruling(left, top, width, 38 if len(rows) <= 6 or mode == "words" else 24)
        self.end = self.cells.corner(len(rows), len(columns))
        self._lines = cache(partial(set_lines, mode=mode, size=self.size, most=2))
        self._tip = cache(partial(format_set, mode=mode, most=30))

    def frame(self) -> Iterator[Mark]:
        """Yield the ruled lines and the headers."""
        cells, size, bold = self.cells, self.size, not self.is_tagged
        yield cells.rules(len(self.rows), len(self.columns))
        for row, (items, tag, tone) in enumerate(self.rows):
            x, y = cells.corner(row + 0.5, 0)
            room = cells.left - 10
            if self.is_tagged:
                yield text(2, y, tag, 13, tone, bold=True)
                room -= text_width(tag, 13, True) + 2
            lines, tip = self._lines(items, width=room), self._tip(items)
            yield from stacked(x - 7, y, lines, size, tone, anchor="end", bold=bold, tip=tip)
        for column, (items, tag, tone) in enumerate(self.columns):
            x, y = cells.corner(0, column + 0.5)
            if self.is_tagged:
                yield text(x, 12, tag, 13, tone, anchor="middle", bold=True)
            [words] = set_lines(items, self.mode, cells.width - 4, size)
            words = plural(len(items), "item") if "…" in words else words
            yield text(x, y - 13, words, size, tone, self._tip(items), anchor="middle", bold=bold)

    def cell(self, row: int, column: int, items: Items, tone: str) -> list[Mark]:
        """Return an intersection: bold on `tone`, or a repeat, grey ("") or struck ("waste")."""
        left, top, width, height = self.cells.area(row, column)
        x, y = left + width / 2, top + height / 2
        is_new = tone not in ("", "waste")
        # The lines leave room to be bold.
        lines, tip = self._lines(items, width=(width - 5) / 1.1), self._tip(items)
        ink = "ink" if is_new else "muted"
        marks = stacked(x, y, lines, self.size, ink, anchor="middle", bold=is_new, tip=tip)
        if is_new:
            marks.append(box(left + 1, top + 1, width - 2, height - 2, tone, layer=1))
        elif tone:
            half = min(max(text_width(words, self.size) for words in lines) / 2 + 5, width / 2 - 2)
            rise = 3 * len(lines) ** 2
            stroke = x - half, y + rise, x + half, y - rise
            marks.append(segments([stroke], "waste", width=1.2, layer=4, opacity=0.8))
        return marks

    def spotlight(self, row: int, column: int) -> list[Mark]:
        """Return the highlight on a cell and its two headers."""
        x, y, width, height = self.cells.area(row, column)
        return [
            boxes([(0, y, self.cells.left, height), (x, 0, width, self.cells.top)], "now", layer=0),
            box(x, y, width, height, stroke="ink", width=2.5, layer=4),
        ]
