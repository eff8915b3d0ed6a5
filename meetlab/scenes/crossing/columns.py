"""A small label graph drawn in two columns, objects on the left and labels on the right."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, lru_cache

import numpy as np

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import row_numbers
from meetlab.labels import LabelGraph, OrderingStep
from meetlab.labels.graph import SIDES, Side

from ..fonts import room_for, text_width, wrap
from ..marks import Area, Mark, Point, box, boxes, dots, segments, text
from ..parts import stacked
from ..scene import Panel
from .words import number

#: More crossings than this are counted but not marked.
MOST_MARKED_CROSSINGS = 2_500
SCORE_ROOM = 44
TONES: dict[Side, str] = {"objects": "first", "labels": "second"}
_NAME_GAP = 5
_WEIGHT_CLASSES = 4
_WIDEST_NAME = 260
_MOST_RINGED_EDGES = 25  # With more, nobody counts the dots, and weights would hide the edges.
_HEIGHT, _TALLEST_ROW = 400, 40  # A projector has room for this height even below a question.

#: For some nodes of each side, a number and its tooltip.
Scores = dict[Side, dict[int, tuple[float, str]]]


class Columns:
    """Places the drawings of one graph, with their top left at `corner`.

    Long names first shrink to share the usual `name_room`, then take the most, and then wrap. The
    edges span what the names leave of `width`, within the least and the most of `gaps`.
    """

    def __init__(
        self, graph: LabelGraph, name_room: Point, width: float, gaps: Point, corner: Point
    ) -> None:
        self.names = {side: [str(name) for name in getattr(graph, side)] for side in SIDES}
        self.top, self.bottom = corner[1], corner[1] + self._typeset(*name_room)
        spare = width - sum(self.reach.values())
        gap = min(max(spare, gaps[0]), gaps[1])
        first = corner[0] + max(spare - gap, 0) / 2 + self.reach["objects"]
        self.x: dict[Side, float] = {"objects": first, "labels": first + gap}
        self.right = first + gap + self.reach["labels"]
        self.ends = {"objects": row_numbers(graph.matrix), "labels": graph.matrix.indices}
        self.weights = graph.matrix.data
        # Cached, because each step of a sweep shows the same drawing and scores again.
        self.heights, self.edges = lru_cache(8)(self._heights), lru_cache(4)(self._edges)
        self.score = cache(self._score)

    def _typeset(self, usual_room: float, most_room: float) -> float:
        """Size the names, rows and nodes, and return the height that they take."""
        names = self.names
        short, long = sorted(SIDES, key=lambda side: len(names[side]))
        height = max(min(len(names[long]) * _TALLEST_ROW, _HEIGHT), 110.0)
        pitch = height / max(len(names[long]), 1)
        for font in range(15 if pitch >= 30 else 14 if pitch >= 24 else 13, 11, -1):
            room = {side: room_for(names[side], font) for side in SIDES}
            if font > 13 and sum(room.values()) > usual_room:
                continue
            # The side with fewer nodes has height to spare, so it wraps first.
            for side, other, most_lines in (short, long, 2), (long, short, 3):
                least = room_for(names[side], font, most_lines)
                room[side] = min(room[side], max(most_room - room[other], least), _WIDEST_NAME)
            lines = {side: [wrap(n, room[side], font, 3) for n in names[side]] for side in SIDES}
            needs = {side: [len(one) * (font + 1) + 2 for one in lines[side]] for side in SIDES}
            if (needed := max(map(sum, needs.values()))) <= height:
                break
        height = max(height, needed)
        self.font, self.lines = font, lines
        self.rows = {side: _levelled(needs[side], height) for side in SIDES}
        self.radius = min([11, *(row / 2 for side in SIDES for row in self.rows[side].tolist())])
        #: The distance from a side's nodes to the far end of its names.
        self.reach = {side: self.radius + _NAME_GAP + room[side] for side in SIDES}
        return height

    def outwards(self, side: Side, distance: float) -> float:
        """Return the x at a distance from a side's nodes, away from the edges."""
        return self.x[side] + (distance if side == "labels" else -distance)

    def draw(self, panel: Panel, step: OrderingStep, on_handles: Collection[Side] = ()) -> None:
        """Draw a step, so that each part glides to its place in the next."""
        edges, weights = self.edges(step), self.weights
        thickness = np.ceil(weights / weights.max(initial=0) * _WEIGHT_CLASSES)
        base = 1.4 if len(edges) <= 40 else 0.8
        for level in sorted(set(thickness.tolist())):
            width = round(base * (level**0.85 if np.ptp(weights) else 1), 1)
            lines = segments(edges[thickness == level], "muted", width=width, opacity=0.7)
            panel.keep(lines.styled(glide=True), key=f"{panel.name} edges {level:.0f}")
        points = _crossing_points(edges)
        room = (self.x["labels"] - self.x["objects"]) * (self.bottom - self.top)
        room /= max(len(edges), 1) ** 2
        size = 3.2 if room > 60 else 2.2 if room > 15 else 1.7 if room > 9 else 1.2
        marks = [dots(points, size, "waste", waits=True)]
        if len(edges) <= _MOST_RINGED_EDGES:
            spots, count = np.unique(points.round(), axis=0, return_counts=True)
            marks.append(dots(spots[count > 1], size + 2.4, stroke="waste", waits=True))
            marks += self._weights(edges, np.arange(len(edges)), (0.25, 0.75, 0.4, 0.6, 0.5))
        panel.keep(*marks, key=f"{panel.name} crossings")
        for side in SIDES:
            self._draw_nodes(panel, side, self.heights(step, side).tolist(), side in on_handles)

    def _draw_nodes(self, panel: Panel, side: Side, ys: list[float], on_handles: bool) -> None:
        x, tone = self.x[side], TONES[side]
        marks = [dots([(x, y) for y in ys], self.radius, f"{tone}-soft", tone, glide=True)]
        for position, y in enumerate(sorted(ys), 1):
            marks.append(text(x, y, str(position), 12, anchor="middle", glide=True))
        panel.keep(*marks, key=f"{panel.name} {side}")
        x = self.outwards(side, self.radius + _NAME_GAP)
        marks = []
        anchor = "end" if side == "objects" else "start"
        for y, name, lines in zip(ys, self.names[side], self.lines[side], strict=True):
            # A tooltip would catch the pointer before a drag handle did.
            tip = "" if on_handles else name
            marks += stacked(x, y, lines, self.font, tip=tip, anchor=anchor, glide=True)
        panel.keep(*marks, key=f"{panel.name} {side} names")

    def note(self, step: OrderingStep) -> str:
        """Say how to read a drawing."""
        marked = "Dots mark crossings."
        if len(self.weights) <= _MOST_RINGED_EDGES:
            marked = "Dots mark crossings; a ring is several at one point."
        elif step.crossings and not len(_crossing_points(self.edges(step))):
            marked = "There are too many crossings to mark."
        if (self.weights == 1).all():
            return f"Circles hold positions. {marked}"
        return f"{marked} Thick edges are heavy; a crossing costs weight × weight."

    def row(self, side: Side, node: int, y: float) -> Area:
        """Return the rectangle around a node at height `y` and its name."""
        radius, reach = self.radius, self.reach[side]
        left = self.x[side] - (reach + 3 if side == "objects" else radius + 2)
        n_lines = len(self.lines[side][node])
        half = min(max(radius + 3, 7 * n_lines + 2), self.rows[side][node] / 2)
        return left, y - half, reach + radius + 5, 2 * half

    def spotlight(self, step: OrderingStep, side: Side, node: int) -> list[Mark]:
        """Return a highlight on a node, its edges and its neighbours."""
        every, own = self.edges(step), np.flatnonzero(self.ends[side] == node)
        edges, far = every[own], 0.72 if side == "objects" else 0.28
        weights = self._weights(every, own, (far, 0.5)) if len(every) > _MOST_RINGED_EDGES else ()
        neighbours = edges[:, 2:] if side == "objects" else edges[:, :2]
        y = self.heights(step, side)[node]
        return [
            box(*self.row(side, node, y), "now", size=6, layer=0),
            segments(edges, TONES[side], width=3),
            dots([(self.x[side], y), *neighbours], self.radius, "now", "ink", width=1.6),
            *weights,
        ]

    def write(self, show: Callable[..., None], at: OrderingStep, word: str, known: Scores) -> None:
        """Flash or preview numbers beside their nodes, under keys that let them glide."""
        for side, scores in known.items():
            show(self.margin_heading(side, word), key=f"margin {side}")
            heights = self.heights(at, side).tolist()
            for node, (value, tip) in scores.items():
                show(self.score(side, heights[node], value, tip=tip), key=f"score {side} {node}")

    def margin_heading(self, side: Side, words: str) -> Mark:
        """Return a word that says what the numbers in a side's margin are."""
        return text(self._margin(side), self.top - 7, words, 12, "muted", anchor="middle")

    def _score(self, side: Side, y: float, value: float, fill: str = "", tip: str = "") -> Mark:
        """Return a number in the margin outside a side's names, as exactly as it fits."""
        forms = [number(value), f"{value:.0f}"] if abs(value) >= 1 or not value else []
        for digits in 3, 4:
            if 10**-digits <= abs(value) < 1:
                forms.append(f"{value:.{digits}f}".replace("0.", ".").replace("-", "−"))
        forms.append(f"{value:.0e}".replace("e+0", "e").replace("e-0", "e-"))
        fitting = (one for one in forms if text_width(one, 12, True) <= SCORE_ROOM)
        x, words, size = self._margin(side), next(fitting, "…"), max(self.font - 1, 12)
        size = size if text_width(words, size, True) <= SCORE_ROOM else 12
        fill, tip = fill or TONES[side], tip or number(value)
        return text(x, y, words, size, fill, tip, anchor="middle", bold=True, glide=True)

    def _weights(self, edges: Array, chosen: Array, shares: tuple[float, ...]) -> Iterator[Mark]:
        """Write each weight at the point of its edge that is clearest of everything else."""
        taken: list[tuple[float, float, float]] = []
        for edge in chosen if (self.weights != 1).any() else ():
            words = number(self.weights[edge])
            half, spots = text_width(words, 12) / 2 + 2, []
            for share in shares:
                xs, ys = (edges[:, :2] + share * (edges[:, 2:] - edges[:, :2])).T
                x, y = float(xs[edge]), float(ys[edge])
                if all(abs(x - u) >= half + w or abs(y - v) >= 13 for u, v, w in taken):
                    spots.append((np.count_nonzero(abs(ys - y) < 9), x, y))
            # A weight with no room is left blank, so that the later ones keep their keys.
            _, x, y = min(spots, key=lambda spot: spot[0], default=(0, 0, 0))
            taken += [(x, y, half)] * bool(spots)
            area = [(x - half, y - 6.5, 2 * half, 13)] * bool(spots)
            yield boxes(area, "paper", size=4, layer=3, glide=True)
            yield text(x, y, words if spots else "", 12, anchor="middle", layer=4, glide=True)

    def _margin(self, side: Side) -> float:
        return self.outwards(side, self.reach[side] + SCORE_ROOM / 2 + 2)

    def _heights(self, step: OrderingStep, side: Side) -> Array:
        """Return the height of each node of a side."""
        order = step.orders(side)[0]
        rows = self.rows[side][order]
        return (self.top + np.cumsum(rows) - rows / 2)[places(order)]

    def _edges(self, step: OrderingStep) -> Array:
        left, right = (self.heights(step, side)[self.ends[side]] for side in SIDES)
        ones = np.ones(len(left))
        return np.column_stack([ones * self.x["objects"], left, ones * self.x["labels"], right])


def _levelled(needs: list[int], total: float) -> Array:
    """Share a total as evenly as it can be, with each given at least its need."""
    tallest_first = np.sort(needs)[::-1]
    rest = total - (np.cumsum(tallest_first) - tallest_first)
    return np.maximum(needs, (rest / np.arange(len(needs), 0, -1)).min(initial=total))


def _crossing_points(edges: Array) -> Array:
    """Return a point for each pair of edges that cross, or none if there are too many."""
    y1, y2 = edges[:, 1], edges[:, 3]
    first, second = np.nonzero((y1[:, None] < y1) & (y2[:, None] > y2))
    if len(first) > MOST_MARKED_CROSSINGS:
        return np.empty((0, 2))
    apart = y1[second] - y1[first]
    along = apart / (apart + y2[first] - y2[second])
    points = edges[first, :2] + along[:, None] * (edges[first, 2:] - edges[first, :2])
    # Many points are rounded to whole units, which looks the same and is a third less to send.
    return points.round() if len(first) > 200 else points
