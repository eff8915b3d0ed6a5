"""The objects around a query, the two thresholds, and the names of one group's members."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import inf
from typing import Any

import numpy as np

from meetlab.common.arrays import Floats, Indices
from meetlab.common.names import Name, listing
from meetlab.surprise import Location, SearchResult

from ..fonts import fit, text_width
from ..marks import Action, Area, Mark, box, boxes, dots, segments, text
from ..scene import NARROW, Panel
from .axes import BOTTOM, NEAREST_DRAWN, TOP, Axes

# The (radius, fill, stroke) of the dot for each kind of object.
KINDS = {
    "surprising": (4.5, "far", ""),
    "far, but labels alike": (3.6, "paper", "far"),
    "far, but off the topic": (2.2, "paper", "muted"),
    "relevant, not far": (3, "muted", ""),
    "not relevant": (2.2, "line", ""),
}
_BOUNDARIES = (-1, TOP, "upper"), (1, BOTTOM, "lower")
_NUDGE = 3
_MOST_NAMED = 8
_NAME_WIDTH, _NAME_HEIGHT = 330, 16


def dot(kind: str, centres: Any) -> Mark:
    """Return objects of one kind."""
    return dots(centres, *KINDS[kind], width=1.3)


def kinds_of(where: Location, result: SearchResult) -> Indices:
    """Return each object's position in `KINDS`. Past the first, they say why it is no surprise."""
    relevant = where.relevant(result.delta_m)
    far = relevant & where.far(result.delta_l)
    surprising = where.surprising(result.delta_m, result.delta_l)
    return np.select([surprising, far & ~where.differs, far, relevant], [0, 1, 2, 3], 4)


def delta_m_at(axes: Axes, x: float) -> float:
    """Return δ_M for its boundary dragged to `x`."""
    return max(0.0, axes.x.value(min(max(x, axes.left), axes.right)))


def delta_l_at(axes: Axes, side: int, y: float, present: float) -> float:
    """Return δ_L for the boundary above (-1) or below (1) the query dragged to `y`."""
    delta_l = max(0.0, side * (axes.y.value(min(max(y, TOP), BOTTOM)) - axes.origin))
    # A boundary beyond the plot is drawn at the edge. Dragging it outwards must not lower δ_L.
    is_outside = y <= TOP if side < 0 else y >= BOTTOM
    return max(delta_l, present) if is_outside else delta_l


def plot_panel(axes: Axes, result: SearchResult, lit_names: Sequence[Name]) -> Panel:
    """Draw the plot, with some objects lit, and the first few of those named."""
    panel = Panel("Plot", axes.right + 26, BOTTOM + 40, 0, 88, (NARROW, inf))
    panel.keep(*axes.marks(), key="axes")
    _draw_boundaries(panel, axes, result)
    where = axes.where
    rows = axes.rows[~np.isnan(axes.heights[axes.rows])]
    points = np.column_stack([axes.x.at(where.distances), axes.y.at(axes.heights)])
    nearest, rest = rows[:NEAREST_DRAWN], rows[NEAREST_DRAWN:]
    kinds, meanings = kinds_of(where, result), list(KINDS)
    for kind in sorted(set(kinds[rest].tolist())):
        crowd = points[rest[kinds[rest] == kind]]
        _, apart = np.unique(crowd // 5, axis=0, return_index=True)
        panel.keep(dot(meanings[kind], crowd[apart]).styled(layer=1), key=f"crowd {kind}")
    for row in nearest[::-1].tolist():
        tip = f"{where.names[row]} [{listing(where.labels[row])}]: {meanings[kinds[row]]}"
        mark = dot(meanings[kinds[row]], [points[row].tolist()])
        panel.keep(mark.on(Action("click", "object", row), tip), key=f"object {row}")

    y = float(axes.y.at(axes.origin))
    tag = (axes.left + 1, y - 9, text_width("query", 12, True) + 8, 18)
    panel.keep(segments([(axes.left, y, axes.right, y)], "first", width=1.5, dashed=True))
    panel.keep(box(*tag, "first-soft", "first", size=4, layer=3))
    panel.keep(text(axes.left + 5, y, "query", 12, "first", bold=True))
    drawn = {where.names[row]: row for row in rows.tolist()}
    lit = [drawn[name] for name in lit_names if name in drawn]
    panel.keep(dots(points[lit], 8, "now", "ink", layer=1), key="lit")
    named = [(str(where.names[row]), points[row], bool(kinds[row] == 0)) for row in lit]
    panel.keep(*_names(axes, named[:_MOST_NAMED], points[nearest], tag), key="names")
    return panel


def _draw_boundaries(panel: Panel, axes: Axes, result: SearchResult) -> None:
    def boundary(key: str, rule: Area, knob: Area, action: Action, tip: str) -> None:
        # The line is drawn twice, since its handle is left out where it cannot be dragged.
        panel.keep(box(*rule, stroke="far", width=2), key=f"{key} line")
        handle = boxes([rule, knob], "far-soft", "far", width=2, layer=3, handle=True)
        panel.keep(handle.on(action, tip), key=key)

    left, right = axes.left, axes.right
    x = float(np.clip(axes.x.at(result.delta_m), left, right))
    tip = f"δ_M, the limit of relevance: {result.delta_m:.4g}"
    action = Action("drag", "delta_m handle", nudge=(_NUDGE, 0))
    boundary("delta_m", (x, TOP, 0, BOTTOM - TOP), (x - 6, TOP - 22, 12, 22), action, tip)
    panel.keep(*_symbol(x - 26 if x > (left + right) / 2 else x + 10, TOP - 12, "M"))
    for side, edge, name in _BOUNDARIES if axes.on_line else _BOUNDARIES[1:]:
        y = float(np.clip(axes.y.at(axes.origin + side * result.delta_l), TOP, BOTTOM))
        region = box(left, min(y, edge), x - left, abs(edge - y), "far-soft", layer=0)
        panel.keep(region, key=f"{name} region")
        # Each knob is on the side away from the query, so that the two never overlap.
        knob = right, y - 6 + 6 * side, 20, 12
        tip = f"δ_L, the {name} boundary of far: {result.delta_l:.4g}"
        action = Action("drag", "delta_l handle", side, (0, _NUDGE))
        boundary(f"{name} delta_l", (left, y, right - left, 0), knob, action, tip)
        panel.keep(*_symbol(right + 3, y + side * 22, "L"))


def _symbol(x: float, y: float, subscript: str) -> list[Mark]:
    return [
        text(x + 7, y, "δ", 15, "far", anchor="end", bold=True),
        text(x + 7.5, y + 4, subscript, 12, "far", bold=True),
    ]


def _names(
    axes: Axes, named: list[tuple[str, Floats, bool]], others: Floats, tag: Area
) -> Iterator[Mark]:
    """Put each name where it hides least, close to its dot."""
    taken = [tag, *((x - 8, y - 8, 16, 16) for _, (x, y), _ in named)]
    specks = np.pad(others - 3, [(0, 0), (0, 2)], constant_values=6)
    for name, (x, y), surprises in named:
        words = fit(name, _NAME_WIDTH, 12, surprises)
        w, h = text_width(words, 12, surprises) + 6, _NAME_HEIGHT
        shifts = product([-w - 11, 11, -w / 2, -w - 40, -w - 80, 40], range(-20, 21))
        corners = np.array([(x + dx, y - h / 2 + 9 * dy) for dx, dy in shifts])
        corners = corners.clip((axes.left + 2, TOP + 2), (axes.right - w - 2, BOTTOM - h - 2))
        ends = np.clip((x, y), corners, np.add(corners, (w, h)))
        cost = np.hypot(*(ends - (x, y)).T) + 0.3 * abs(corners[:, 1] + h / 2 - y)
        cost += 5000 * _overlaps(corners, w, h, taken) + 14 * _overlaps(corners, w, h, specks)
        # The line from a dot to its name should not run behind another name.
        for share in (0.25, 0.5, 0.75):
            on_leader = share * ends + (1 - share) * np.array([x, y])
            cost += 100 * _overlaps(on_leader, 0, 0, taken[1 + len(named) :])
        best = cost.argmin()
        left, top = corners[best]
        taken.append((left, top, w, h))
        away = ends[best] - (x, y)
        rim = (x, y) + 8 * away / max(np.hypot(*away), 8)
        yield segments([(*rim, *ends[best])], "ink", layer=3)
        yield box(left, top, w, h, "now", size=3, layer=4)
        tone = "far" if surprises else "ink"
        yield text(left + 3, top + h / 2, words, 12, tone, name, bold=surprises, layer=4)


def _overlaps(corners: Floats, width: float, height: float, areas: Any) -> Any:
    """Count, for a rectangle at each corner, the areas that it touches."""
    x, y = corners.T[..., None]
    left, top, w, h = np.reshape(areas, (-1, 4)).T
    return ((x < left + w) & (left < x + width) & (y < top + h) & (top < y + height)).sum(axis=1)
