"""The objects around a query, the two thresholds, and the names of one group's members."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from meetlab.common.arrays import Floats, Indices
from meetlab.common.names import Name, listing
from meetlab.surprise import Location, SearchResult

from ..fonts import fit, text_width
from ..marks import Action, Mark, box, boxes, dots, segments, text
from ..scene import Scene
from .axes import BOTTOM, NEAREST_DRAWN, TOP, Axes

PLOT = "Plot"
# The (radius, fill, stroke) of the dot for each kind of object.
KINDS = {
    "surprising": (4.5, "far", ""),
    "far, but labels alike": (3.6, "paper", "far"),
    "far, but off the topic": (2.2, "paper", "muted"),
    "relevant, not far": (3, "muted", ""),
    "not relevant": (2.2, "line", ""),
}
_HANDLE: dict[str, Any] = {
    "fill": "far-soft",
    "stroke": "far",
    "width": 2,
    "layer": 3,
    "handle": True,
}
_NUDGE = 3
_MOST_NAMED = 8
_NAME_WIDTH, _NAME_HEIGHT = 330, 16
_QUERY_TAG = "query"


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


def draw_plot(scene: Scene, axes: Axes, result: SearchResult, lit_names: Sequence[Name]) -> None:
    """Draw the plot, with some objects lit, and the first few of those named."""
    keep = partial(scene.keep, panel=PLOT)
    keep(*axes.marks(), key="axes")
    _draw_boundaries(keep, axes, result)
    where = axes.where
    rows = axes.rows[~np.isnan(axes.heights[axes.rows])]
    points = np.column_stack([axes.x.at(where.distances), axes.y.at(axes.heights)])
    kinds = kinds_of(where, result)
    meanings = list(KINDS)
    for kind in range(len(KINDS)):
        rest = rows[NEAREST_DRAWN:][kinds[rows[NEAREST_DRAWN:]] == kind]
        if rest.size:
            _, apart = np.unique(points[rest] // 5, axis=0, return_index=True)
            crowd = dot(meanings[kind], points[rest[apart]])
            keep(crowd.styled(layer=1), key=f"crowd {kind}")
    for row in rows[:NEAREST_DRAWN][::-1]:
        tip = f"{where.names[row]} [{listing(where.labels[row])}]: {meanings[kinds[row]]}"
        mark = dot(meanings[kinds[row]], [points[row]])
        keep(mark.on(Action("click", "object", int(row)), tip), key=f"object {row}")

    y = float(axes.y.at(axes.origin))
    tag = (axes.left + 1, y - 9, text_width(_QUERY_TAG, 12, True) + 8, 18)
    keep(
        segments([(axes.left, y, axes.right, y)], "first", width=1.5, dashed=True),
        box(*tag, "first-soft", "first", size=4, layer=3),
        text(axes.left + 5, y, _QUERY_TAG, 12, "first", bold=True),
        key="query",
    )
    drawn = {where.names[row]: row for row in rows.tolist()}
    if lit := [drawn[name] for name in lit_names if name in drawn]:
        keep(dots(points[lit], 8, "now", "ink", layer=1), key="lit")
        named = [(str(where.names[row]), points[row], bool(kinds[row] == 0)) for row in lit]
        keep(*_names(axes, named[:_MOST_NAMED], points[rows[:NEAREST_DRAWN]], tag), key="names")


def _draw_boundaries(keep: Callable[..., None], axes: Axes, result: SearchResult) -> None:
    x = float(np.clip(axes.x.at(result.delta_m), axes.left, axes.right))
    handle = boxes([(x, TOP, 0, BOTTOM - TOP), (x - 6, TOP - 22, 12, 22)], **_HANDLE)
    keep(segments([(x, TOP, x, BOTTOM)], "far", width=2, layer=2), key="delta_m line")
    tip = f"δ_M, the limit of relevance: {result.delta_m:.4g}"
    keep(handle.on(Action("drag", "delta_m handle", nudge=(_NUDGE, 0)), tip), key="delta_m")
    side = -1 if x > (axes.left + axes.right) / 2 else 1
    keep(*_symbol(x + side * 18 - 8, TOP - 12, "M"), key="delta_m name")
    for side, edge in ((-1, TOP), (1, BOTTOM)) if axes.on_line else ((1, BOTTOM),):
        y = float(np.clip(axes.y.at(axes.origin + side * result.delta_l), TOP, BOTTOM))
        name = "upper" if side < 0 else "lower"
        region = box(axes.left, min(y, edge), x - axes.left, abs(edge - y), "far-soft", layer=0)
        boundary = segments([(axes.left, y, axes.right, y)], "far", width=2, layer=2)
        keep(region, boundary, key=f"{name} region")
        # Each knob is on the side away from the query, so that the two do not overlap when δ_L is
        # 0.
        knob = axes.right, y - 6 + 6 * side, 20, 12
        handle = boxes([(axes.left, y, axes.right - axes.left, 0), knob], **_HANDLE)
        tip = f"δ_L, the {name} boundary of far: {result.delta_l:.4g}"
        keep(
            handle.on(Action("drag", "delta_l handle", side, (0, _NUDGE)), tip),
            key=f"{name} delta_l",
        )
        keep(*_symbol(axes.right + 3, y + side * 22, "L"), key=f"{name} delta_l name")


def _symbol(x: float, y: float, subscript: str) -> list[Mark]:
    return [
        text(x + 7, y, "δ", 15, "far", anchor="end", bold=True),
        text(x + 7.5, y + 4, subscript, 12, "far", bold=True),
    ]


def _names(
    axes: Axes,
    named: list[tuple[str, Floats, bool]],
    others: Floats,
    tag: tuple[float, float, float, float],
) -> Iterator[Mark]:
    """Put each name where it hides least, close to its dot."""
    taken = [tag, *((x - 8, y - 8, 16, 16) for _, (x, y), _ in named)]
    for name, (x, y), surprises in named:
        words = fit(name, _NAME_WIDTH, 12, surprises)
        w, h = text_width(words, 12, surprises) + 6, _NAME_HEIGHT
        shifts = product([-w - 11, 11, -w / 2, -w - 40, -w - 80, 40], range(-20, 21))
        corners = np.array([(x + dx, y - h / 2 + 9 * dy) for dx, dy in shifts])
        corners = corners.clip((axes.left + 2, TOP + 2), (axes.right - w - 2, BOTTOM - h - 2))
        ends = np.clip((x, y), corners, np.add(corners, (w, h)))
        obstacles = np.array(taken)
        cost = np.hypot(*(ends - (x, y)).T) + 0.3 * abs(corners[:, 1] + h / 2 - y)
        cost += 5000 * _overlaps(corners, (w, h), obstacles[:, :2], obstacles[:, 2:])
        cost += 14 * _overlaps(corners, (w, h), others - 3, 6)
        # The line from a dot to its name should not run behind another name.
        for share in (0.25, 0.5, 0.75):
            on_leader = share * ends + (1 - share) * np.array([x, y])
            names = obstacles[1 + len(named) :]
            cost += 100 * _overlaps(on_leader, 0, names[:, :2], names[:, 2:])
        best = cost.argmin()
        left, top = corners[best]
        taken.append((left, top, w, h))
        away = ends[best] - (x, y)
        rim = (x, y) + 8 * away / max(np.hypot(*away), 8)
        yield segments([(*rim, *ends[best])], "ink", layer=3)
        yield box(left, top, w, h, "now", size=3, layer=4)
        tone = "far" if surprises else "ink"
        yield text(left + 3, top + h / 2, words, 12, tone, bold=surprises, tip=name, layer=4)


def _overlaps(corners: Floats, size: Any, others: Any, sizes: Any) -> Any:
    """Count, for a rectangle at each corner, the other rectangles that it touches."""
    starts = corners[:, None]
    return ((starts < others + sizes) & (others < starts + size)).all(axis=2).sum(axis=1)
