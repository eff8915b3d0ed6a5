"""Lays a scene's panels out on a page, as cuttings: rectangles of a panel, each with its place."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import ceil, sqrt
from typing import NamedTuple

from meetlab.scenes.fonts import text_width
from meetlab.scenes.marks import Mark, Point
from meetlab.scenes.scene import Panel, Scene

Edges = tuple[float, float, float, float]  # left, top, right, bottom

_GAP = 18
# The widest panel and the tallest column when a picture shows only what a screen would.
_SCREEN = 560, 440
_TALLEST_STRIP = 800


class Cutting(NamedTuple):
    """A rectangle of a panel, the place of its top left on the page, and the marks in it."""

    edges: Edges
    place: Point
    marks: list[Mark]


class Page(NamedTuple):
    """Cuttings, and the size that they take together."""

    width: float
    height: float
    cuttings: list[Cutting]


def page_of(scene: Scene, step: int, whole: bool) -> Page:
    """Put the scene's columns side by side."""
    marks = defaultdict(list)
    for _, name, mark in scene.marks_at(step):
        if mark.at and mark.look.shape != "fold" and not mark.look.handle:
            marks[name].append(mark)
    cuttings, x, height = [], 0.0, 0.0
    for column in scene.columns:
        y, width = 0.0, 0.0
        spare = _SCREEN[1] - sum(one.head + one.smallest[1] + one.foot + _GAP for one in column)
        share = max(spare, 0) / max(sum(one.smallest[1] < one.height for one in column), 1)
        for panel in column:
            own, focus = marks[panel.name], scene.frames[step].focus.get(panel.name, (0, 0))
            body = _whole(panel, own) if whole else _window(panel, own, focus, share)
            cuttings.append(_cut((0, -panel.head, panel.width, 0), (x, y), own))
            y += panel.head
            for edges, (left, top), inside in body.cuttings:
                cuttings.append(Cutting(edges, (x + left, y + top), inside))
            y += body.height
            foot = 0, panel.height, panel.width, panel.height + panel.foot
            cuttings.append(_cut(foot, (x, y), own))
            y, width = y + panel.foot + _GAP, max(width, body.width)
        x, height = x + width + _GAP, max(height, y - _GAP)
    return Page(x - _GAP, height, [one for one in cuttings if one.edges[1] < one.edges[3]])


def _whole(panel: Panel, marks: list[Mark]) -> Page:
    """Lay out all of a panel. A long list continues in further columns, as in a newspaper."""
    spans = [(top, bottom) for _, top, _, bottom in map(_edges, marks) if 0 <= top < panel.height]
    used = panel.height
    if panel.smallest[1] < panel.height:
        used = min(used, max((bottom for _, bottom in spans), default=0) + 4)
    cuts = [0, *(_cuts(marks, used, panel.width) if panel.row else ()), used]
    strips = list(pairwise(cuts))
    pitch = panel.width + _GAP
    body = [_cut((0, a, panel.width, b), (n * pitch, 0), marks) for n, (a, b) in enumerate(strips)]
    return Page(len(body) * pitch - _GAP, max(bottom - top for top, bottom in strips), body)


def _cuts(marks: list[Mark], height: float, width: float) -> Iterator[float]:
    """Yield heights that divide a list evenly, and pass through no label or box."""
    count = min(ceil(height / _TALLEST_STRIP), ceil(sqrt(height / width / 2)))
    solid = sorted(_edges(m)[1::2] for m in marks if m.look.shape in ("text", "boxes"))
    strip, reached = 1, 0.0
    for top, bottom in solid:
        if height * strip / count <= reached <= top < height:
            strip += 1
            yield (reached + top) / 2
        reached = max(reached, bottom)


def _window(panel: Panel, marks: list[Mark], focus: Point, spare: float) -> Page:
    """Show the part around `focus`, with the headers that stay in view."""
    width = min(panel.width, max(panel.smallest[0], _SCREEN[0]))
    height = min(panel.height, panel.smallest[1] + spare)
    (fixed_x, fixed_y), body = panel.frozen, []
    left = max(0, min(focus[0] - (width + fixed_x) / 2, panel.width - width))
    top = max(0, min(focus[1] - 0.3 * fixed_y - 0.7 * height, panel.height - height))
    for x, (x0, x1) in (0, (0, fixed_x)), (fixed_x, (left + fixed_x, left + width)):
        for y, (y0, y1) in (0, (0, fixed_y)), (fixed_y, (top + fixed_y, top + height)):
            if x0 < x1 and y0 < y1:
                uncut = [mark for mark in marks if _is_uncut(mark, (x0, y0, x1, y1))]
                body.append(_cut((x0, y0, x1, y1), (x, y), uncut))
    return Page(width, height, body)


def _cut(edges: Edges, place: Point, marks: list[Mark]) -> Cutting:
    def shows(mark: Mark) -> bool:
        if mark.look.shape == "text":
            return edges[1] <= mark.at[1] < edges[3]
        _, top, _, bottom = _edges(mark)
        return top <= edges[3] and bottom >= edges[1]

    return Cutting(edges, place, list(filter(shows, marks)))


def _is_uncut(mark: Mark, window: Edges) -> bool:
    """Say whether a window may show a mark. A label, with its box, shows whole or not at all."""
    left, top, right, bottom = _edges(mark)
    is_down = window[1] - 2 <= top and bottom <= window[3] + 2
    if mark.look.shape == "text":
        return is_down and window[0] - 2 <= left and right <= window[2] + 2
    return is_down or mark.look.shape != "boxes" or not mark.look.size


def _edges(mark: Mark) -> Edges:
    look, xs, ys = mark.look, mark.at[::2], mark.at[1::2]
    if look.shape == "text" and not look.angle:
        width = text_width(mark.text, look.size, look.bold)
        left = xs[0] - width * {"start": 0, "middle": 0.5, "end": 1}[look.anchor]
        return left, ys[0] - look.size / 2, left + width, ys[0] + look.size / 2
    if look.shape in ("boxes", "image"):
        xs, ys = ((*at[::2], *map(sum, zip(at[::2], at[1::2], strict=True))) for at in (xs, ys))
    radius = look.size if look.shape == "dots" else 0
    return min(xs) - radius, min(ys) - radius, max(xs) + radius, max(ys) + radius
