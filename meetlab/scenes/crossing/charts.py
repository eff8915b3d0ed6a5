"""The small pictures beside the drawings: the curve, the Fiedler plot, and one node's numbers."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from meetlab.common.arrays import places
from meetlab.labels import LabelGraph, OrderingStep, fiedler_vector
from meetlab.labels.graph import Side

from ..fonts import text_width
from ..marks import Mark, Point, box, boxes, dots, line, text
from ..parts import chip, chip_width, fraction, paragraph, title
from .columns import TONES
from .run import Trace
from .words import OPPOSITE, RULES, Working, number

CHART_HEIGHT = 106
_PLOT_TOP, _PLOT_HEIGHT = 9, 74
_MOST_DOTS = 300


class _Axes:
    """A plot with a number at each end of its vertical axis."""

    def __init__(self, width: float, upper: str, lower: str) -> None:
        self.left = max(text_width(upper, 12), text_width(lower, 12), 14) + 8
        self.right, self.top = width - 12, _PLOT_TOP
        self.bottom = self.top + _PLOT_HEIGHT
        corners = (self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)
        self.marks = [
            line(corners, "line"),
            text(self.left - 7, self.top, upper, 12, "muted", anchor="end"),
            text(self.left - 7, self.bottom - 2, lower, 12, "muted", anchor="end"),
        ]

    def at(self, across: float, up: float) -> Point:
        return self.left + across * (self.right - self.left), self.bottom - up * _PLOT_HEIGHT

    def tick(self, across: float, words: str) -> Mark:
        return text(self.at(across, 0)[0], self.bottom + 14, words, 12, "muted", anchor="middle")


class Curve:
    """The crossings of a run against its sweeps."""

    def __init__(self, width: float, trace: Trace, unit: str) -> None:
        counts, last = [step.crossings for step in trace.steps], max(trace.steps[-1].sweep, 1)
        least, most = min(counts), max(counts) or 1
        # The axis may start above 0, or a small gain on a dense graph would look like none.
        floor = float(f"{least * 0.95:.2g}") if least > most / 2 else 0
        floor = floor // 1 if floor < least else 0
        axes = _Axes(width, _rounded(most), _rounded(floor))
        pairs = zip(trace.times(), counts, strict=True)
        self.points = [axes.at(time / last, (n - floor) / (most - floor)) for time, n in pairs]
        self.centre = axes.at(0.5, 0.8)
        ticks = (axes.tick(n / last, str(n)) for n in range(0, last + 1, -(-last // 5)))
        self.frame = [title(f"Crossings by {unit}"), *axes.marks, *ticks]

    def stretch(self, first: int, last: int) -> Mark:
        """Return the curve between two steps."""
        return line(self.points[first : last + 1], "waste", width=2)

    def dot(self, index: int, tone: str = "waste") -> Mark:
        """Return the point of a step."""
        return dots([self.points[index]], 4.5, tone, "paper", glide=True)

    def best(self, index: int) -> Mark:
        """Return a word that names a step's point as the result."""
        x, y = self.points[index]
        anchor = "start" if x < self.centre[0] else "end"
        y += 14 if y < self.centre[1] else -12
        return text(x + 4, y, "best", 12, "kept", anchor=anchor, bold=True)


def _rounded(count: float) -> str:
    if count < 1e6:
        return number(count)
    from matplotlib.ticker import EngFormatter

    return EngFormatter(sep="")(float(f"{count:.3g}"))


class FiedlerPlot:
    """Each node's position in a drawing against its Fiedler value, for one side."""

    def __init__(self, width: float, graph: LabelGraph, side: Side) -> None:
        # Imported here, because scipy.stats is slow to load.
        from scipy.stats import rankdata

        vector = fiedler_vector(graph)
        values = vector.object_array if side == "objects" else vector.label_array
        self.side, self.count = side, len(values)
        self.nodes = np.flatnonzero(~np.isnan(values))
        values = values[self.nodes]
        spread = np.ptp(values) if len(values) else 0
        # The values are rounded, so that nodes still tie if only rounding error separates them.
        self.across = ((values - values.min()) / spread).round(9) if spread > 1e-12 else values * 0
        self.ranks = rankdata(self.across)
        self.shown = np.random.default_rng(0).permutation(len(values))[:_MOST_DOTS]
        self.axes = _Axes(width, f"{max(self.count, 1):,}", "1")
        sample = " (a sample)" if len(values) > _MOST_DOTS else ""
        x, y = self.axes.at(0, 0.5)
        up = text(x - 12, y - 1, "position", 12, "muted", anchor="middle", angle=90)
        self.frame = [*self.axes.marks, self.axes.tick(0.5, f"Fiedler value{sample}"), up]

    def correlation(self, step: OrderingStep) -> float | None:
        """Return Spearman's rank correlation, or None if all the Fiedler values are equal."""
        if not self.across.any():
            return None
        position = places(step.orders(self.side)[0])[self.nodes]
        return float(np.corrcoef(places(np.argsort(position)), self.ranks)[0, 1])

    def marks(self, step: OrderingStep) -> list[Mark]:
        """Return the dots and the correlation of a drawing."""
        up = places(step.orders(self.side)[0])[self.nodes] / max(self.count - 1, 1)
        points = [
            self.axes.at(0.04 + 0.96 * self.across[n], 0.05 + 0.95 * up[n]) for n in self.shown
        ]
        rho = self.correlation(step)
        words = "undefined" if rho is None else f"{rho:z.2f}".replace("-", "−")
        tip = "Position against Fiedler value. −1 is as good as 1: it is the mirror image."
        return [
            title(f"Rank correlation {words}")._replace(tip=tip),
            dots(points, 3.2 if len(points) <= 40 else 1.6, TONES[self.side], glide=True),
        ]


def _title_of(what: str, name: str, width: float) -> Mark:
    """Return a title, with the node's name only if it fits. The caption names the node anyway."""
    words = f"{what} of {name}"
    return title(words if text_width(words, 14, bold=True) < width else what)


@lru_cache(16)
def rule_card(width: float, method: str) -> list[Mark]:
    """Return a method's rule."""
    rule = paragraph(1, 9, RULES[method], width, 13, 6)
    return [title(f"The {method} method"), *rule]


def working_card(width: float, working: Working) -> list[Mark]:
    """Return the arithmetic of one node's barycenter or median."""
    heading = _title_of(working.method.capitalize(), working.name, width)
    if working.positions:
        draw = _fraction if working.method == "barycenter" else _middle
        for size in 22, 18, 15, 13:
            marks, needed = draw(1, 42, working, size)
            if needed < width:
                return [heading, *marks]
    words = f"{working.method} {working.result()}" if working.positions else "It has no edges."
    return [heading, text(1, 42, words, 18)]


def _fraction(x: float, y: float, working: Working, size: float) -> tuple[list[Mark], float]:
    fills, result = (TONES[OPPOSITE[working.side]], "ink"), working.result()
    marks, bar = fraction(x, y, working.fraction(), size, fills)
    marks.append(text(x + bar + 8, y, result, size, TONES[working.side], bold=True))
    return marks, bar + 8 + text_width(result, size, bold=True)


def _middle(left: float, y: float, working: Working, size: float) -> tuple[list[Mark], float]:
    marks, x, middle = list[Mark](), left + 1, working.middle()
    for position, weight in zip(working.positions, working.weights, strict=True):
        words = f"{position} (×{weight:g})" if working.is_weighted else str(position)
        tone = TONES[OPPOSITE[working.side]] if position in middle else "line"
        marks += chip(x, y - size * 0.6, words, tone, size)
        x += chip_width(words, size) + 3
    halfway = f"({middle[0]} + {middle[-1]}) / 2 " if len(middle) == 2 else "median "
    result = halfway + working.result()
    marks.append(text(left, y + size * 1.4, result, size, TONES[working.side], bold=True))
    return marks, max(x - left, text_width(result, size, bold=True))


def cost_card(width: float, name: str, costs: Sequence[float], here: int, best: int) -> list[Mark]:
    """Return bars of the crossings that each place would add to the best place's."""
    extra = np.maximum(np.array(costs) - costs[best], 0)
    axes = _Axes(width, _rounded(max(costs)), _rounded(costs[best]))
    pitch = (axes.right - axes.left) / len(costs)
    heights = 3 + extra / (extra.max() or 1) * (_PLOT_HEIGHT - 3)
    bars = [
        (axes.left + (place + 0.15) * pitch, axes.bottom - height, pitch * 0.7, height)
        for place, height in enumerate(heights)
    ]
    ticks = [axes.tick((best + 0.5) / len(costs), "best")]
    if abs(here - best) * pitch >= 30:
        ticks.append(axes.tick((here + 0.5) / len(costs), "now"))
    heading = _title_of("Crossings by place", name, width)
    return [
        heading,
        *axes.marks,
        boxes(bars, "waste-soft", "waste"),
        box(*bars[best], "kept"),
        *ticks,
    ]
