"""A context as a cross table, perhaps with a far/near mark on each row, and with a concept lit."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, product
from math import ceil, cos, radians, sin
from typing import NamedTuple

from meetlab.common.names import Name
from meetlab.fca import Context

from ..fonts import room_for, wrap, wrap_list
from ..marks import Action, Mark, box, boxes, segments, text
from ..parts import Ruling, stacked
from ..scene import Panel

MOST_ROWS, MOST_COLUMNS, _MOST_LATER_FAR_ROWS = 60, 45, 10
_WIDTH, _SIZE, _FAR_WIDTH, _TALLEST_HEADER = 296, 13, 40, 200
_LONGEST_ON_ONE_LINE, _LONGEST = 110, 260
# A table within this size is never made to scroll.
_WHOLE = 400, 340


class _Headers(NamedTuple):
    """How the attributes' names stand: their angle, the room for each, and what they take."""

    angle: float
    room: float
    cell_width: float
    width: float
    height: float


class CrossTable(Panel):
    """Draws a context. A click sends "cell" (object, attribute) or "far mark" (object).

    `context` has the objects in the order of the search, and bit sets count in that order. The
    rows stand as in `names`, so that no edit moves one. With `far` None there is no search.
    `weights` stand in place of the crosses of their cells. Unless only some rows are `editable`,
    a name sends "heading" (its axis, the name).
    """

    def __init__(
        self,
        context: Context,
        names: tuple[Name, ...] = (),
        far: Collection[Name] | None = None,
        weights: Mapping[tuple[Name, Name], str] | None = None,
        editable: Collection[Name] | None = None,
    ) -> None:
        self.context, self.weights, self.editable = context, weights or {}, editable
        names = names or context.objects
        later = [name for name in names[MOST_ROWS:] if name in (names[-1:] if far is None else far)]
        self.objects = *names[:MOST_ROWS], *later[:_MOST_LATER_FAR_ROWS]
        self.attributes = context.attributes[:MOST_COLUMNS]
        self.places = tuple(map(context.objects.index, self.objects))

        room, n_lines = _room(self.objects, _SIZE)
        if (14 * n_lines + 4) * len(self.objects) > _WHOLE[1]:
            # The table is too tall, so names get longer lines: a screen has more width to spare.
            room, n_lines = _room(self.objects, _SIZE, _LONGEST)
        row_height = max(22 if len(self.objects) <= 9 else 18, 14 * n_lines + 4)
        self.indent = 0 if far is None else _FAR_WIDTH
        left = self.indent + room + 10
        least_cell = room_for(set(self.weights.values()), 12) + 3
        headers = _headers(self.attributes, _WIDTH - left - 2, least_cell)
        top = headers.height
        width = ceil(max(left + headers.width + 2, _WIDTH))
        self.cells = Ruling(left + 1, top + 1, headers.cell_width, row_height)
        height = top + row_height * len(self.objects) + 2
        least = (
            width if width <= _WHOLE[0] else max(_WIDTH, min(left + 100, 330)),
            height if height <= _WHOLE[1] else max(top + 5 * row_height, 260),
        )
        notes = [] if far is None else wrap_list(context.objects, _WIDTH, 12, 4, " ≺ ")
        for what in "objects", "attributes":
            if (some := len(getattr(self, what))) < (every := len(getattr(context, what))):
                notes.append(f"Showing {some} of {every:,} {what}")
        super().__init__("Cross table", width, height, 0, 15 * len(notes) + 5, least, (left, top))

        self.entitle(self.name)
        self.keep(self.cells.rules(len(self.objects), len(self.attributes), width=0.7, layer=2))
        for n, note in enumerate(notes):
            self.keep(text(1, height + 12 + 15 * n, note, 12, "muted"))
        for column, name in enumerate(self.attributes):
            label = _heading(self.cells.corner(0, column + 0.5)[0], str(name), headers)
            self.keep(*self._renaming(label, 1, name), key=f"column {name!r}")
        for row, name in enumerate(self.objects):
            y = self.row_y(name)
            lines = wrap(str(name), room, _SIZE, 3)
            label = stacked(left - 6, y, lines, _SIZE, "first", anchor="end", tip=str(name))
            switch = [] if far is None else self._switch(row, name, name in far)
            marks = *self._renaming(label, 0, name), *switch, *self._row(row, name)
            self.keep(*marks, key=f"row {name!r}")

    def shows_rows(self, objects: int) -> bool:
        """Tell whether the rows of a bit set of objects are drawn in full."""
        is_every_row = sum(objects >> place & 1 for place in self.places) == objects.bit_count()
        return is_every_row and self.attributes == self.context.attributes

    def spotlight(self, path: int, extent: int, intent: int, tone: str = "kept") -> list[Mark]:
        """Return the highlights on the names in P and the cells of Ext × Int, all bit sets."""
        left = self.cells.left - 1
        named = (self.cells.area(row, 0, down) for row, down in _runs(path, self.places))
        rows = (self.cells.area(row, 0, down) for row, down in _runs(extent, self.places))
        names = [(self.indent, y, left - self.indent, height) for _, y, _, height in named]
        bars = [(left - 3, y + 1, 3, height - 2) for _, y, _, height in rows]
        return [boxes(names, "now", layer=0), self.block(extent, intent, tone), boxes(bars, tone)]

    def block(self, objects: int, attributes: int, tone: str) -> Mark:
        """Return the highlight on the cells where two bit sets meet."""
        runs = product(_runs(objects, self.places), _runs(attributes, range(len(self.attributes))))
        areas = (self.cells.area(top, left, down, across) for (top, down), (left, across) in runs)
        return boxes(areas, f"{tone}-soft", tone, layer=1)

    def row_y(self, name: Name) -> float:
        """Return where an object is, or the foot of the table if it has no row."""
        row = self.objects.index(name) + 0.5 if name in self.objects else len(self.objects)
        return self.cells.corner(row, 0)[1]

    def _row(self, row: int, name: Name) -> list[Mark]:
        """Return a row's cells that can be clicked, and then what is written in them."""
        cells, crosses, written = [], [], []
        for column, attribute in enumerate(self.attributes):
            has = self.context.rows[self.places[row]] >> column & 1
            if self.editable is None or name in self.editable:
                cell = box(*self.cells.area(row, column), layer=4)
                tip = f"{name} {'has' if has else 'lacks'} {attribute}"
                cells.append(cell.on(Action("click", "cell", (name, attribute)), tip))
            x, y = self.cells.corner(row + 0.5, column + 0.5)
            if weight := self.weights.get((name, attribute)):
                written.append(text(x, y, weight, 12, anchor="middle"))
            elif has:
                crosses += [(x - 4, y - d, x + 4, y + d) for d in (-4, 4)]
        return [*cells, segments(crosses, "ink", width=1.6, layer=3), *written]

    def _switch(self, row: int, name: Name, is_far: bool) -> list[Mark]:
        state, tone, fill = ("far", "far", "far-soft") if is_far else ("near", "muted", "paper")
        _, y, _, height = self.cells.area(row, 0)
        switch = box(1, y + 1.5, _FAR_WIDTH - 4, height - 3, fill, tone, size=7)
        label = text(_FAR_WIDTH / 2 - 1, y + height / 2, state, 12, tone, anchor="middle")
        return [switch.on(Action("click", "far mark", name), f"{name}: {state}"), label]

    def _renaming(self, lines: list[Mark], axis: int, name: Name) -> list[Mark]:
        action, tip = Action("rename", "heading", (axis, name)), f"{name}: rename or delete"
        return [line.on(action, tip) for line in lines] if self.editable is None else lines


def _heading(x: float, name: str, headers: _Headers) -> list[Mark]:
    if not headers.angle:
        return [text(x, headers.height - 10, name, _SIZE, "second", anchor="middle")]
    lines = wrap(name, headers.room, 12, 3)
    x -= (len(lines) - 1) / 2 * 13.5
    return [
        text(x + 13.5 * n, headers.height - 6, words, 12, "second", name, angle=headers.angle)
        for n, words in enumerate(lines)
    ]


def _headers(names: Collection[Name], width: float, least_cell: float) -> _Headers:
    """Write names level, slanted or upright: the first way that fits, or else the narrowest."""
    count, longest = max(len(names), 1), room_for(names, _SIZE)
    level = max(longest + 4, least_cell, min(width // count, 34))
    ways = [_Headers(0, longest, level, level * count, 20)]
    if longest > 20:
        for angle, (room, lines) in (65, _room(names, 12)), (90, (room_for(names, 12), 1)):
            across, up = (ceil(room * turn(radians(angle))) for turn in (cos, sin))
            cell = max(min((width - across) // count, 30), 14 * lines + 2, least_cell)
            if angle < 90 or room <= _TALLEST_HEADER:
                ways.append(_Headers(angle, room, cell, cell * count + across, up + 14))
    return min(ways, key=lambda way: max(way.width, width))


def _room(
    names: Collection[Name], size: float, usual: float = _LONGEST_ON_ONE_LINE
) -> tuple[float, int]:
    """Return the width of a header, and how many lines its longest name takes."""
    for lines, widest in (1, usual), (2, min(1.5 * usual, _LONGEST)), (3, _LONGEST):
        if (room := room_for(names, size, lines)) <= widest:
            return room, lines
    return _LONGEST, 3


@lru_cache(1024)
def _runs(bits: int, places: Sequence[int]) -> list[tuple[int, int]]:
    """Return (start, length) of each run of `places` whose bits are set."""
    runs, start = [], 0
    for is_set, group in groupby(bits >> place & 1 for place in places):
        length = len(list(group))
        runs += [(start, length)] * is_set
        start += length
    return runs
