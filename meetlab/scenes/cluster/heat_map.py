"""One heat map with its groups, scale and cursor, and the way back from a point to a cell."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from zlib import crc32

import numpy as np

from meetlab.common.names import Name
from meetlab.families import HeatMap
from meetlab.families.clustering import UNCLUSTERED

from ..fonts import fit, room_for, wrap
from ..marks import Action, Mark, box, boxes, dots, image, segments, text
from ..scene import Scene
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


def draw_map(scene: Scene, measure: str, title: str, laid: Arrangement, pair: Pair) -> None:
    """Draw a measure's map, with the cursor on a pair, in the panel named `title`."""
    heat, left, keep = laid.heat, left_of(laid), partial(scene.keep, panel=title)
    # The key includes the order of the rows, so that a late click on a reordered map is ignored.
    key = f"{measure} {crc32(repr(heat.names).encode())}"
    cell = SIDE / len(heat.names)
    keep(
        laid.bitmap._replace(at=(left, TOP, SIDE, SIDE)),
        *_scale(heat, left),
        key=f"{measure} cells",
    )
    frame = box(left, TOP, SIDE, SIDE, stroke="line")
    keep(frame.on(Action("click", "cell", measure), f"{title} heat map"), key=key)
    if len(heat.bands) > 1 or heat.bands[0].group != "":
        squares = [
            (left + start * cell, TOP + start * cell, (stop - start) * cell, (stop - start) * cell)
            for _, start, stop in heat.bands
        ]
        keep(boxes(squares, stroke="kept", width=2), key=f"{measure} groups")
        keep(*_labels(laid, _group_room(laid) + 2), key=f"{measure} labels")
    if laid.misplaced:
        ys = sorted({round(TOP + (row + 0.5) * cell, 1) for row in laid.misplaced})
        ticks = [(left + SIDE + 3, y, left + SIDE + 11, y) for y in ys]
        width = min(max(cell - 0.8, 0.8), 4)
        keep(segments(ticks, "waste", width=width), key=f"{measure} misplaced")

    if room := _row_room(heat):
        names = (
            text(
                left - 5,
                TOP + (n + 0.5) * cell,
                fit(name, room - 6, 12),
                12,
                "first",
                anchor="end",
                tip=name,
            )
            for n, name in enumerate(map(str, heat.names))
        )
        keep(*names, key=f"{measure} names")

    row, column = (heat.names.index(name) + 0.5 for name in pair)
    x, y, radius = left + column * cell, TOP + row * cell, min(max(cell * 0.4, 6), 14)
    keep(
        segments([(left, y, max(left, x - radius), y)], "first", width=2, layer=3),
        segments([(x, TOP, x, max(TOP, y - radius))], "second", width=2, layer=3),
        dots([(x, y)], radius, stroke="paper", width=6, layer=3),
        key=f"{measure} guides",
    )
    # The place is set directly, since `dots` rounds it, and a cell may be smaller than that step.
    cursor = dots([], radius, stroke="ink", width=2.5, layer=4)._replace(at=(x, y))
    action = Action("drag", "cell", measure, (cell, cell))
    tip = f"{title} cursor: {pair[0]} and {pair[1]}"
    keep(cursor.on(action, tip), key=f"{key} cursor")


def _scale(heat: HeatMap, left: float) -> list[Mark]:
    y, inset = TOP + SIDE + 16, 82
    bar = left + inset, y - 5, SIDE - 2 * inset, 10
    return [
        text(left, y, f"far ≤ {heat.low:.3g}", 12, "muted"),
        image(*bar, greys(np.linspace(0, 1, 48)[None])),
        box(*bar, stroke="line"),
        text(left + SIDE, y, f"≥ {heat.high:.3g} near", 12, "muted", anchor="end"),
    ]


def named_bands(laid: Arrangement) -> list[tuple[float, list[tuple[str, str, str]]]]:
    """Return the top and the (words, tone, tip) lines of each group's label that has room."""
    cell, free_from, labels = SIDE / len(laid.heat.names), 0.0, []
    room = _group_room(laid)
    for group, start, stop in laid.heat.bands:
        n_lines = min((stop - start) * cell // _LABEL_HEIGHT, 3)
        name = cluster_name(group) if laid.by_cluster else str(group)
        lines = [(words, "ink", name) for words in wrap(name, room, 12, 3)]
        if laid.by_cluster and group in laid.matches:
            match = f"≈ {laid.matches[group]}"
            wrapped = [(words, "muted", match) for words in wrap(match, room, 12)]
            lines += wrapped if len(lines) + len(wrapped) <= n_lines else []
        top = TOP + (start + stop) / 2 * cell - len(lines) * _LABEL_HEIGHT / 2
        if top >= free_from:
            labels.append((top, lines))
            free_from = top + len(lines) * _LABEL_HEIGHT
    return labels


def _labels(laid: Arrangement, right: float) -> Iterator[Mark]:
    for top, lines in named_bands(laid):
        for n, (words, tone, tip) in enumerate(lines):
            yield text(
                right, top + (n + 0.5) * _LABEL_HEIGHT, words, 12, tone, anchor="end", tip=tip
            )
