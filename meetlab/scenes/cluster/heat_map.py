"""One heat map with its groups, scale and cursor, and the way back from a point to a cell."""

from collections.abc import Iterator

import numpy as np

from meetlab.common.names import Name
from meetlab.families import HeatMap
from meetlab.families.clustering import UNCLUSTERED

from ..fonts import text_width, wrap
from ..marks import Action, Mark, box, boxes, dots, image, segments, text
from ..scene import Scene
from .study import MOST_PIXELS, Arrangement, Pair, greys

SIDE, TOP = MOST_PIXELS, 52
LEFTS = {"jaccard": 88, "meet": 448}
_LABEL_WIDTH, _LABEL_HEIGHT = 80, 15


def cluster_name(number: Name) -> str:
    """Return what the picture calls a cluster, counting from 0 as `meetlab.cluster` does."""
    return "no cluster" if number == UNCLUSTERED else f"cluster {number}"


def pair_at(heat: HeatMap, measure: str, x: float, y: float) -> Pair:
    """Return the families of the cell at a point, or of the nearest cell."""
    n = len(heat.names)
    row, column = (int(np.clip(at * n / SIDE, 0, n - 1)) for at in (y - TOP, x - LEFTS[measure]))
    return heat.names[row], heat.names[column]


def draw_map(scene: Scene, measure: str, title: str, laid: Arrangement, pair: Pair) -> None:
    """Draw a measure's map, with the cursor on a pair."""
    heat, left = laid.heat, LEFTS[measure]
    cell = SIDE / len(heat.names)
    scene.keep(
        laid.bitmap._replace(at=(left, TOP, SIDE, SIDE)),
        *_scale(heat, left),
        key=f"{measure} cells",
    )
    frame = box(left, TOP, SIDE, SIDE, stroke="line")
    scene.keep(frame.on(Action("click", "cell", measure), f"{title} heat map"), key=measure)
    if len(heat.bands) > 1 or heat.bands[0].group != "":
        squares = [
            (left + start * cell, TOP + start * cell, (stop - start) * cell, (stop - start) * cell)
            for _, start, stop in heat.bands
        ]
        scene.keep(boxes(squares, stroke="kept", width=2), key=f"{measure} groups")
        scene.keep(*_labels(laid, left - 6), key=f"{measure} labels")
    if laid.misplaced:
        ys = sorted({round(TOP + (row + 0.5) * cell, 1) for row in laid.misplaced})
        ticks = [(left + SIDE + 3, y, left + SIDE + 11, y) for y in ys]
        width = min(max(cell - 0.8, 0.8), 4)
        scene.keep(segments(ticks, "waste", width=width), key=f"{measure} misplaced")

    if all(text_width(str(name), 13) + 10 <= cell for name in heat.names):
        scene.keep(*_diagonal_names(heat, left, cell), key=f"{measure} names")

    row, column = (heat.names.index(name) + 0.5 for name in pair)
    x, y, radius = left + column * cell, TOP + row * cell, min(max(cell * 0.4, 6), 14)
    scene.keep(
        segments([(left, y, max(left, x - radius), y)], "first", width=2, layer=3),
        segments([(x, TOP, x, max(TOP, y - radius))], "second", width=2, layer=3),
        dots([(x, y)], radius, stroke="paper", width=6, layer=3),
        key=f"{measure} guides",
    )
    # Not rounded, since a cell may be smaller than the rounding.
    cursor = dots([], radius, stroke="ink", width=2.5, layer=4)._replace(at=(x, y))
    action = Action("drag", "cell", measure, (cell, cell))
    tip = f"{title} cursor: {pair[0]} and {pair[1]}"
    scene.keep(cursor.on(action, tip), key=f"{measure} cursor")


def _diagonal_names(heat: HeatMap, left: float, cell: float) -> Iterator[Mark]:
    for index, name in enumerate(map(str, heat.names)):
        x, y = left + (index + 0.5) * cell, TOP + (index + 0.5) * cell
        width = text_width(name, 13) + 6
        yield box(x - width / 2, y - 8, width, 16, "paper", size=3, layer=4)
        yield text(x, y, name, 13, anchor="middle", layer=4)


def _scale(heat: HeatMap, left: float) -> list[Mark]:
    y, inset = TOP + SIDE + 16, 94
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
    for group, start, stop in laid.heat.bands:
        n_lines = min(max(int((stop - start) * cell // _LABEL_HEIGHT), 1), 3)
        name = cluster_name(group) if laid.by_cluster else str(group)
        lines = [(words, "ink", name) for words in wrap(name, _LABEL_WIDTH, 12, n_lines)]
        if laid.by_cluster and group in laid.matches and len(lines) < n_lines:
            match = f"≈ {laid.matches[group]}"
            wrapped = wrap(match, _LABEL_WIDTH, 12, n_lines - len(lines))
            lines += [(words, "muted", match) for words in wrapped]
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
