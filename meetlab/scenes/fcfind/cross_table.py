"""A context as a cross table, with a far/near mark on each row and a concept's cells lit."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from math import ceil, cos, radians, sin

from meetlab.common.names import Name
from meetlab.fca import Context

from ..fonts import fit, text_width
from ..marks import Action, Mark, box, boxes, segments, text

_MOST_ROWS = 60
_SIZE, _FAR_WIDTH, _SLANT, _NARROWEST = 13, 42, 65, 15


class CrossTable:
    """Lays out as much of a context as fits in `width`. Rows start at y = 0, headers end there."""

    def __init__(self, context: Context, far: Collection[Name], width: float) -> None:
        self.context, self.far = context, far
        self.objects = context.objects[:_MOST_ROWS]
        self.row_height = 22 if len(self.objects) <= 9 else 18
        widest = _widest(context.attributes[:50]) + 8
        count = max(len(context.attributes), 1)
        # Long names of objects may take what slanted columns would leave.
        name_room = max(width - _FAR_WIDTH - 66 - 22 * count, 150)
        self.left = _FAR_WIDTH + min(ceil(_widest(self.objects)), name_room) + 12
        self.is_slanted = self.left + max(widest, 22) * count > width
        self.header_room = min(widest, 120)
        overhang = self.header_room * cos(radians(_SLANT)) if self.is_slanted else 0
        room = width - self.left - overhang
        self.attributes = context.attributes[: int(room // _NARROWEST)]
        self.cell_width = min(
            room // max(len(self.attributes), 1), 30 if self.is_slanted else max(ceil(widest), 34)
        )
        self.header_height = self.header_room * sin(radians(_SLANT)) + 10 if self.is_slanted else 20
        self.right = self.left + self.cell_width * len(self.attributes)
        self.size = self.right + 2, self.row_height * len(self.objects) + 2

    @property
    def left_out(self) -> str:
        """Say what part of the context shows, if not all of it."""
        sides = (
            (self.objects, self.context.objects, "objects"),
            (self.attributes, self.context.attributes, "attributes"),
        )
        parts = [
            f"{len(some)} of {len(every):,} {what}" for some, every, what in sides if some != every
        ]
        return f"the first {' and '.join(parts)}" if parts else ""

    def shows_rows(self, objects: int) -> bool:
        """Tell whether the rows of a bit set of objects are drawn in full."""
        return objects.bit_length() <= len(self.objects) and (
            len(self.attributes) == len(self.context.attributes)
        )

    def headers(self, y: float) -> list[Mark]:
        """Return the attributes' names, above `y`."""
        marks = []
        for column, name in enumerate(map(str, self.attributes)):
            x = self.left + (column + 0.5) * self.cell_width
            if self.is_slanted:
                words = fit(name, self.header_room, 12)
                marks.append(text(x, y - 8, words, 12, "second", angle=_SLANT, tip=name))
            else:
                marks.append(text(x, y - 12, name, _SIZE, "second", anchor="middle"))
        return marks

    def rows(self) -> list[Mark]:
        """Return the body. A click sends "cell" (object, attribute) or "far mark" (object)."""
        bottom, height = self.size[1] - 1, self.row_height
        xs = [self.left + n * self.cell_width for n in range(len(self.attributes) + 1)]
        ys = [1 + n * height for n in range(len(self.objects) + 1)]
        rules = [(x, 1, x, bottom) for x in xs] + [(xs[0], y, xs[-1], y) for y in ys]
        marks, crosses = [segments(rules, "line", width=0.7, layer=2)], []
        for row, (name, y) in enumerate(zip(self.objects, ys, strict=False)):
            middle, words = y + height / 2, fit(str(name), self.left - _FAR_WIDTH - 10, _SIZE)
            state, tone = ("far", "far") if name in self.far else ("near", "muted")
            fill = "far-soft" if name in self.far else "paper"
            switch = box(1, y + 1.5, _FAR_WIDTH - 5, height - 3, fill, tone, size=7)
            marks += [
                switch.on(Action("click", "far mark", name), f"{name}: {state}"),
                text(_FAR_WIDTH / 2 - 1.5, middle, state, 12, tone, anchor="middle"),
                text(self.left - 6, middle, words, _SIZE, "first", anchor="end", tip=str(name)),
            ]
            for column, (attribute, x) in enumerate(zip(self.attributes, xs, strict=False)):
                has = self.context.rows[row] >> column & 1
                tip = f"{name} {'has' if has else 'lacks'} {attribute}"
                cell = box(x, y, self.cell_width, height, layer=4)
                marks.append(cell.on(Action("click", "cell", (name, attribute)), tip))
                if has:
                    x += self.cell_width / 2
                    crosses += [(x - 4, middle - d, x + 4, middle + d) for d in (-4, 4)]
        return [*marks, segments(crosses, "ink", width=1.6, layer=3)]

    def spotlight(
        self, path: int, extent: int = 0, intent: int = 0, tone: str = "kept"
    ) -> list[Mark]:
        """Return the highlights on the names in P and the cells of Ext × Int, all bit sets."""
        height, width = self.row_height, self.cell_width
        names = [
            (_FAR_WIDTH, 1 + row * height, self.left - _FAR_WIDTH, count * height)
            for row, count in _runs(path, len(self.objects))
        ]
        rows = _runs(extent, len(self.objects))
        cells = [
            (self.left + column * width, 1 + row * height, across * width, down * height)
            for row, down in rows
            for column, across in _runs(intent, len(self.attributes))
        ]
        bars = [(self.left - 3, 2 + row * height, 3, down * height - 2) for row, down in rows]
        return [
            boxes(names, "now", layer=0),
            boxes(cells, f"{tone}-soft", tone, layer=1),
            boxes(bars, tone),
        ]

    def row_y(self, objects: int) -> float:
        """Return where the last of a bit set of objects is."""
        return (min(objects.bit_length(), len(self.objects)) - 0.5) * self.row_height


def _widest(names: Iterable[Name]) -> float:
    return max((text_width(str(name), _SIZE) for name in names), default=0)


@lru_cache(4096)
def _runs(bits: int, count: int) -> list[tuple[int, int]]:
    """Return (start, length) of each run of ones among the lowest `count` bits."""
    runs: list[tuple[int, int]] = []
    for place in range(count):
        if bits >> place & 1:
            start, length = runs.pop() if runs and sum(runs[-1]) == place else (place, 0)
            runs.append((start, length + 1))
    return runs
