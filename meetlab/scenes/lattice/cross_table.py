"""A context as a cross table, perhaps with a far/near mark on each row, and with a concept lit."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from math import ceil, cos, radians, sin
from typing import NamedTuple

from meetlab.common.names import Name
from meetlab.fca import Context

from ..fonts import room_for, wrap, wrap_list
from ..marks import Action, Mark, box, boxes, segments, text
from ..parts import HEAD, stacked, title
from ..scene import Panel, Scene

TABLE = "Cross table"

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


class CrossTable:
    """Lays out a context. Its rows stand as in `names`, so that no edit moves one.

    `context` has the objects in the order of the search, and bit sets count in that order. With
    `far` None there is no search. `weights` stand in place of the crosses of their cells.
    """

    def __init__(
        self,
        context: Context,
        names: tuple[Name, ...],
        far: Collection[Name] | None,
        weights: Mapping[tuple[Name, Name], str] | None = None,
    ) -> None:
        self.context, self.far, self.weights = context, far, weights or {}
        later = [name for name in names[MOST_ROWS:] if name in (names[-1:] if far is None else far)]
        self.objects = *names[:MOST_ROWS], *later[:_MOST_LATER_FAR_ROWS]
        self.attributes = context.attributes[:MOST_COLUMNS]
        self.places = [context.objects.index(name) for name in self.objects]

        self.name_room, lines = _room(self.objects, _SIZE)
        if (14 * lines + 4) * len(self.objects) > _WHOLE[1]:
            # The table is too tall, so names get longer lines: a screen has more width to spare.
            self.name_room, lines = _room(self.objects, _SIZE, _LONGEST)
        self.row_height = max(22 if len(self.objects) <= 9 else 18, 14 * lines + 4)
        self.indent = 0 if far is None else _FAR_WIDTH
        self.left = self.indent + self.name_room + 10
        least_cell = room_for(set(self.weights.values()), 12) + 3
        self.headers = _headers(self.attributes, _WIDTH - self.left - 2, least_cell)
        self.cell_width, self.top = self.headers.cell_width, self.headers.height
        width = max(self.left + self.headers.width + 2, _WIDTH)

        order = [] if far is None else wrap_list(context.objects, _WIDTH, 12, 4, " ≺ ")
        self.notes = [*order, *self._left_out()]
        height = self.top + self.row_height * len(self.objects) + 2
        least = (
            ceil(width) if width <= _WHOLE[0] else max(_WIDTH, min(self.left + 100, 330)),
            height if height <= _WHOLE[1] else max(self.top + 5 * self.row_height, 260),
        )
        foot, frozen = 15 * len(self.notes) + 5, (self.left, self.top)
        self.panel = Panel(TABLE, ceil(width), height, HEAD, foot, least, frozen)

    def shows_rows(self, objects: int) -> bool:
        """Tell whether the rows of a bit set of objects are drawn in full."""
        is_every_row = sum(objects >> place & 1 for place in self.places) == objects.bit_count()
        return is_every_row and self.attributes == self.context.attributes

    def draw(self, scene: Scene, editable: Collection[Name] | None = None) -> None:
        """Draw the table. A click sends "cell" (object, attribute) or "far mark" (object).

        By default, every row can be edited, and a name sends "heading" (its axis, the name).
        """
        scene.keep(*self._frame(), panel=TABLE)
        for column, name in enumerate(self.attributes):
            marks = self._heading(column, str(name))
            marks = _renaming(marks, 1, name) if editable is None else marks
            scene.keep(*marks, key=f"column {name!r}", panel=TABLE)
        for name, marks in zip(self.objects, self._rows(editable), strict=True):
            scene.keep(*marks, key=f"row {name!r}", panel=TABLE)

    def _frame(self) -> list[Mark]:
        """Return the table's title, grid lines and footnotes."""
        xs = [self._x(column) for column in range(len(self.attributes) + 1)]
        ys = [self._y(row) for row in range(len(self.objects) + 1)]
        rules = [(x, ys[0], x, ys[-1]) for x in xs] + [(xs[0], y, xs[-1], y) for y in ys]
        marks = [title(TABLE), segments(rules, "line", width=0.7, layer=2)]
        for n, note in enumerate(self.notes):
            marks.append(text(1, self.panel.height + 12 + 15 * n, note, 12, "muted"))
        return marks

    def _heading(self, column: int, name: str) -> list[Mark]:
        x, angle = self._x(column + 0.5), self.headers.angle
        if not angle:
            return [text(x, self.top - 10, name, _SIZE, "second", anchor="middle")]
        lines = wrap(name, self.headers.room, 12, 3)
        x -= (len(lines) - 1) / 2 * 13.5
        return [
            text(x + 13.5 * n, self.top - 6, words, 12, "second", angle=angle, tip=name)
            for n, words in enumerate(lines)
        ]

    def _rows(self, editable: Collection[Name] | None) -> Iterator[list[Mark]]:
        height = self.row_height
        for row, (name, place) in enumerate(zip(self.objects, self.places, strict=True)):
            y, middle, crosses = self._y(row), self._y(row + 0.5), []
            marks, written = self._far_mark(name, row), []
            for column, attribute in enumerate(self.attributes):
                has = self.context.rows[place] >> column & 1
                tip = f"{name} {'has' if has else 'lacks'} {attribute}"
                cell = box(self._x(column), y, self.cell_width, height, layer=4)
                if editable is None or name in editable:
                    marks.append(cell.on(Action("click", "cell", (name, attribute)), tip))
                x = self._x(column + 0.5)
                if weight := self.weights.get((name, attribute)):
                    written.append(text(x, middle, weight, 12, anchor="middle"))
                elif has:
                    crosses += [(x - 4, middle - d, x + 4, middle + d) for d in (-4, 4)]
            lines = wrap(str(name), self.name_room, _SIZE, 3)
            label = stacked(
                self.left - 6, middle, lines, _SIZE, "first", anchor="end", tip=str(name)
            )
            label = _renaming(label, 0, name) if editable is None else label
            yield [*label, *marks, segments(crosses, "ink", width=1.6, layer=3), *written]

    def spotlight(
        self, path: int, extent: int = 0, intent: int = 0, tone: str = "kept"
    ) -> list[Mark]:
        """Return the highlights on the names in P and the cells of Ext × Int, all bit sets."""
        height = self.row_height
        names = [
            (self.indent, self._y(row), self.left - self.indent, count * height)
            for row, count in _runs(path, self.places)
        ]
        rows = _runs(extent, self.places)
        bars = [(self.left - 3, self._y(row) + 1, 3, down * height - 2) for row, down in rows]
        return [boxes(names, "now", layer=0), self.cells(extent, intent, tone), boxes(bars, tone)]

    def cells(self, objects: int, attributes: int, tone: str) -> Mark:
        """Return the highlight on the cells where two bit sets meet."""
        cells = [
            (self._x(column), self._y(row), across * self.cell_width, down * self.row_height)
            for row, down in _runs(objects, self.places)
            for column, across in _runs(attributes, range(len(self.attributes)))
        ]
        return boxes(cells, f"{tone}-soft", tone, layer=1)

    def row_y(self, name: Name) -> float:
        """Return where an object is, or the foot of the table if it has no row."""
        return self._y(
            self.objects.index(name) + 0.5 if name in self.objects else len(self.objects)
        )

    def _far_mark(self, name: Name, row: int) -> list[Mark]:
        if self.far is None:
            return []
        is_far = name in self.far
        state, tone, fill = ("far", "far", "far-soft") if is_far else ("near", "muted", "paper")
        switch = box(1, self._y(row) + 1.5, _FAR_WIDTH - 4, self.row_height - 3, fill, tone, size=7)
        return [
            switch.on(Action("click", "far mark", name), f"{name}: {state}"),
            text(_FAR_WIDTH / 2 - 1, self._y(row + 0.5), state, 12, tone, anchor="middle"),
        ]

    def _left_out(self) -> list[str]:
        sides = (
            (len(self.objects), len(self.context.objects), "objects"),
            (len(self.attributes), len(self.context.attributes), "attributes"),
        )
        return [
            f"Showing {some} of {every:,} {what}" for some, every, what in sides if some < every
        ]

    def _x(self, column: float) -> float:
        return self.left + 1 + column * self.cell_width

    def _y(self, row: float) -> float:
        return self.top + 1 + row * self.row_height


def _renaming(lines: list[Mark], axis: int, name: Name) -> list[Mark]:
    action = Action("rename", "heading", (axis, name))
    return [line.on(action, f"{name}: rename or delete") for line in lines]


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


def _runs(bits: int, places: Iterable[int]) -> list[tuple[int, int]]:
    """Return (start, length) of each run of `places` whose bits are set."""
    runs, start = [], 0
    for is_set, group in groupby(bits >> place & 1 for place in places):
        length = len(list(group))
        runs += [(start, length)] * is_set
        start += length
    return runs
