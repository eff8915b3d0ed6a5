"""One heat map with its groups, scale and cursor, and the way back from a point to a cell."""

from collections.abc import Iterator
from itertools import islice
from zlib import crc32

import numpy as np

from meetlab.common.names import Name
from meetlab.families import HeatMap
from meetlab.families.clustering import UNCLUSTERED

from ..fonts import fit, room_for, wrap
from ..marks import Action, Mark, box, boxes, dots, image, segments, text
from ..parts import Ruling
from ..scene import Panel
from .study import MOST_PIXELS, Arrangement, Pair, greys

SIDE, TOP = MOST_PIXELS, 8
HEIGHT = TOP + SIDE + 26
_LABEL_HEIGHT = 15


def cluster_name(number: Name) -> str:
    """Return what the picture calls a cluster, counting from 0 as `meetlab.cluster` does."""
    return "no cluster" if number == UNCLUSTERED else f"cluster {number}"


def left_of(laid: Arrangement) -> float:
    """Return where a map starts, after the names of its groups and of its rows."""
    return _group_room(laid) + 8 + _row_room(laid.heat)


def _row_room(heat: HeatMap) -> float:
    """Return the width of the rows' names, or 0 if the rows are too thin for them."""
    return min(room_for(heat.names, 12), 200) + 6 if SIDE / len(heat.names) >= 13 else 0


def _group_room(laid: Arrangement) -> float:
    names = laid.matches.values() if laid.by_cluster else (band.group for band in laid.heat.bands)
    return min(max(room_for(islice(names, 100), 12, 3), 56 if _row_room(laid.heat) else 80), 200)


def pair_at(laid: Arrangement, x: float, y: float) -> Pair:
    """Return the families of the cell at a point, or of the nearest cell."""
    heat, n = laid.heat, len(laid.heat.names)
    row, column = (int(np.clip(at * n / SIDE, 0, n - 1)) for at in (y - TOP, x - left_of(laid)))
    return heat.names[row], heat.names[column]


class MapPanel(Panel):
    """A measure's map, with the cursor on a pair."""

    def __init__(self, measure: str, name: str, laid: Arrangement, pair: Pair) -> None:
        heat = laid.heat
        self.left = left = left_of(laid)
        super().__init__(name, left + SIDE + 14, HEIGHT, 46, 44)
        cell = SIDE / len(heat.names)
        cells = Ruling(left, TOP, cell, cell)
        self.keep(laid.bitmap._replace(at=(left, TOP, SIDE, SIDE)), key=f"{measure} cells")
        # The key includes the rows' order, so that a late click on a reordered map is ignored.
        key = f"{measure} {crc32(repr(heat.names).encode())}"
        frame = box(left, TOP, SIDE, SIDE, stroke="line")
        self.keep(frame.on(Action("click", "cell", measure), f"{name} heat map"), key=key)
        self._scale(heat)
        self.is_all_named = True
        if len(heat.bands) > 1 or heat.bands[0].group != "":
            squares = (cells.area(at, at, stop - at, stop - at) for _, at, stop in heat.bands)
            self.keep(boxes(squares, stroke="kept", width=2))
            self.keep(*self._group_names(laid, cell), key=f"{measure} labels")
        ys = sorted({round(TOP + (row + 0.5) * cell, 1) for row in laid.misplaced})
        ticks = [(left + SIDE + 3, y, left + SIDE + 11, y) for y in ys]
        width = min(max(cell - 0.8, 0.8), 4)
        self.keep(segments(ticks, "waste", width=width), key=f"{measure} misplaced")
        room = _row_room(heat)
        for row, family in enumerate(map(str, heat.names if room else ())):
            y = TOP + (row + 0.5) * cell
            label = text(left - 5, y, fit(family, room - 6, 12), 12, "first", family, anchor="end")
            self.keep(label, key=f"{measure} names {row}")

        x, y = cells.corner(*(heat.names.index(family) + 0.5 for family in pair))
        radius = min(max(cell * 0.4, 6), 14)
        self.keep(segments([(left, y, max(left, x - radius), y)], "first", width=2, layer=3))
        self.keep(segments([(x, TOP, x, max(TOP, y - radius))], "second", width=2, layer=3))
        self.keep(dots([(x, y)], radius, stroke="paper", width=6, layer=3))
        # The place is set directly, since `dots` rounds it, and a cell may be smaller than that.
        cursor = dots([], radius, stroke="ink", width=2.5, layer=4)._replace(at=(x, y))
        action = Action("drag", "cell", measure, (cell, cell))
        self.keep(cursor.on(action, f"{name} cursor: {pair[0]} and {pair[1]}"), key=f"{key} cursor")

    def _scale(self, heat: HeatMap) -> None:
        y, inset = TOP + SIDE + 16, 82
        bar = self.left + inset, y - 5, SIDE - 2 * inset, 10
        self.keep(image(*bar, greys(np.linspace(0, 1, 48)[None])), box(*bar, stroke="line"))
        self.keep(text(self.left, y, f"far ≤ {heat.low:.3g}", 12, "muted"))
        self.keep(text(self.left + SIDE, y, f"≥ {heat.high:.3g} near", 12, "muted", anchor="end"))

    def _group_names(self, laid: Arrangement, cell: float) -> Iterator[Mark]:
        """Name each group that has room."""
        room = _group_room(laid)
        free_from = 0.0
        for group, start, stop in laid.heat.bands:
            name = cluster_name(group) if laid.by_cluster else str(group)
            lines = [(words, "ink", name) for words in wrap(name, room, 12, 3)]
            if laid.by_cluster and group in laid.matches:
                match = f"≈ {laid.matches[group]}"
                wrapped = [(words, "muted", match) for words in wrap(match, room, 12)]
                if len(lines + wrapped) <= min((stop - start) * cell // _LABEL_HEIGHT, 3):
                    lines += wrapped
            top = TOP + (start + stop) / 2 * cell - len(lines) * _LABEL_HEIGHT / 2
            if top < free_from:
                self.is_all_named = False
                continue
            free_from = top + len(lines) * _LABEL_HEIGHT
            for n, (words, tone, tip) in enumerate(lines):
                y = top + (n + 0.5) * _LABEL_HEIGHT
                yield text(room + 2, y, words, 12, tone, tip, anchor="end")
