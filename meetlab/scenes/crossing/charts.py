"""The small pictures beside the drawings: the curve, the Fiedler plot, and one node's numbers."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from meetlab.common.arrays import places
from meetlab.labels import LabelGraph, OrderingStep, fiedler_vector
from meetlab.labels.graph import Side

from ..fonts import text_width
from ..marks import Mark, boxes, dots, line, text
from ..parts import HEAD, chip, chip_width, fraction, paragraph, title
from ..scene import Panel
from .columns import TONES
from .words import OPPOSITE, RULES, Working, number

CHART_HEIGHT = 106
_TOP, _BOTTOM = 9, 83
_LINE = 42  # the height of a node's arithmetic
_MOST_DOTS = 300


class _Axes:
    """A plot with a number at each end of its vertical axis."""

    def __init__(self, width: float, upper: str, lower: str) -> None:
        self.left = max(text_width(upper, 12), text_width(lower, 12), 14) + 8
        self.right = width - 12
        self.marks = [
            line([self.at(0, 1), self.at(0, 0), self.at(1, 0)], "line"),
            text(self.left - 7, _TOP, upper, 12, "muted", anchor="end"),
            text(self.left - 7, _BOTTOM - 2, lower, 12, "muted", anchor="end"),
        ]

    def at(self, across: Any, up: Any) -> tuple[Any, Any]:
        """Return the point at shares, or arrays of shares, of both axes."""
        return self.left + across * (self.right - self.left), _BOTTOM - up * (_BOTTOM - _TOP)

    def tick(self, across: float, words: str) -> Mark:
        return text(self.at(across, 0)[0], _BOTTOM + 14, words, 12, "muted", anchor="middle")


class Curve(Panel):
    """The crossings of a run against its sweeps."""

    def __init__(self, width: float, steps: Sequence[OrderingStep], unit: str) -> None:
        super().__init__("Crossings", width, CHART_HEIGHT)
        counts, last = [step.crossings for step in steps], max(steps[-1].sweep, 1)
        least, most = min(counts), max(counts) or 1
        # The axis may start above 0, or a small gain on a dense graph would look like none.
        floor = float(f"{least * 0.95:.2g}") if least > most / 2 else 0
        floor = floor // 1 if floor < least else 0
        axes = _Axes(width, _rounded(most), _rounded(floor))
        # The steps of a sweep share it evenly.
        sweeps = Counter(step.sweep for step in steps).items()
        times = (sweep - 1 + (n + 1) / size for sweep, size in sweeps for n in range(size))
        heights = ((count - floor) / (most - floor) for count in counts)
        self.points = [axes.at(time / last, up) for time, up in zip(times, heights, strict=True)]
        self.steps, self.reached = steps, 0
        self.centre = axes.at(0.5, 0.8)
        self.entitle(f"Crossings by {unit}")
        self.keep(*axes.marks)
        self.keep(*(axes.tick(n / last, str(n)) for n in range(0, last + 1, -(-last // 5))))

    def reach(self, step: OrderingStep, tone: str = "waste") -> None:
        """Put the dot on a step, and draw the curve that far."""
        index = self.steps.index(step)
        if index > self.reached:
            self.keep(line(self.points[self.reached : index + 1], "waste", width=2))
            self.reached = index
        self.keep(dots([self.points[index]], 4.5, tone, "paper", glide=True), key="point")

    def name_best(self, step: OrderingStep) -> None:
        """Name a step's point as the result."""
        x, y = self.points[self.steps.index(step)]
        anchor = "start" if x < self.centre[0] else "end"
        y += 14 if y < self.centre[1] else -12
        self.keep(text(x + 4, y, "best", 12, "kept", anchor=anchor, bold=True))


def _rounded(count: float) -> str:
    if count < 1e6:
        return number(count)
    from matplotlib.ticker import EngFormatter

    return EngFormatter(sep="")(float(f"{count:.3g}"))


class FiedlerPlot(Panel):
    """Each node's position in a drawing against its Fiedler value, for one side."""

    def __init__(self, width: float, graph: LabelGraph, side: Side) -> None:
        super().__init__("Fiedler plot", width, CHART_HEIGHT, HEAD)
        vector = fiedler_vector(graph)
        values = vector.object_array if side == "objects" else vector.label_array
        self.side, self.count = side, len(values)
        self.nodes = np.flatnonzero(~np.isnan(values))
        values = values[self.nodes]
        spread = np.ptp(values) if len(values) else 0
        # The values are rounded, so that nodes still tie if only rounding error separates them.
        self.across = ((values - values.min()) / spread).round(9) if spread > 1e-12 else values * 0
        # Ties share their mean rank. scipy.stats would do this too, but is slow to load.
        _, tie, size = np.unique(self.across, return_inverse=True, return_counts=True)
        self.ranks = (np.cumsum(size) - size / 2)[tie]
        self.sample = np.random.default_rng(0).permutation(len(values))[:_MOST_DOTS]
        self.axes = axes = _Axes(width, f"{max(self.count, 1):,}", "1")
        across = axes.tick(0.5, f"Fiedler value{' (a sample)' if len(values) > _MOST_DOTS else ''}")
        up = text(axes.left - 12, 45, "position", 12, "muted", anchor="middle", angle=90)
        self.keep(*axes.marks, across, up)

    def draw(self, step: OrderingStep) -> None:
        """Draw a drawing's dots, and Spearman's rank correlation unless all values are equal."""
        position = places(step.orders(self.side)[0])[self.nodes]
        words = "undefined"
        if self.across.any():
            rho = np.corrcoef(places(np.argsort(position)), self.ranks)[0, 1]
            words = f"{rho:z.2f}".replace("-", "−")
        tip = "Position against Fiedler value. −1 is as good as 1: it is the mirror image."
        up = position / max(self.count - 1, 1)
        radius = 3.2 if len(up) <= 40 else 1.6
        points = np.transpose(self.axes.at(0.04 + 0.96 * self.across, 0.05 + 0.95 * up))
        cloud = dots(points[self.sample], radius, TONES[self.side], glide=True)
        self.keep(title(f"Rank correlation {words}")._replace(tip=tip), cloud, key="fiedler")


def _title_of(what: str, name: str, width: float) -> Mark:
    """Return a title, with the node's name only if it fits. The caption names the node anyway."""
    words = f"{what} of {name}"
    return title(words if text_width(words, 14, bold=True) < width else what)


def rule_card(width: float, method: str) -> list[Mark]:
    """Return a method's rule."""
    return [title(f"The {method} method"), *paragraph(1, 9, RULES[method], width, 13, 6)]


def working_card(width: float, working: Working) -> list[Mark]:
    """Return the arithmetic of one node's barycenter or median."""
    heading = _title_of(working.method.capitalize(), working.name, width)
    if working.positions:
        draw = _fraction if working.method == "barycenter" else _middle
        for size in 22, 18, 15, 13:
            marks, needed = draw(working, size)
            if needed < width:
                return [heading, *marks]
    words = f"{working.method} {working.result()}" if working.positions else "It has no edges."
    return [heading, text(1, _LINE, words, 18)]


def _fraction(working: Working, size: float) -> tuple[list[Mark], float]:
    marks, bar = fraction(1, _LINE, working.fraction(), size, TONES[OPPOSITE[working.side]])
    marks.append(text(bar + 9, _LINE, working.result(), size, TONES[working.side], bold=True))
    return marks, bar + 8 + text_width(working.result(), size, bold=True)


def _middle(working: Working, size: float) -> tuple[list[Mark], float]:
    marks, x, middle = list[Mark](), 2.0, working.middle()
    for position, weight in zip(working.positions, working.weights, strict=True):
        words = f"{position} (×{weight:g})" if working.is_weighted else str(position)
        tone = TONES[OPPOSITE[working.side]] if position in middle else "line"
        marks += chip(x, _LINE - size * 0.6, words, tone, size)
        x += chip_width(words, size) + 3
    halfway = f"({middle[0]} + {middle[-1]}) / 2 " if len(middle) == 2 else "median "
    result = halfway + working.result()
    marks.append(text(1, _LINE + size * 1.4, result, size, TONES[working.side], bold=True))
    return marks, max(x - 1, text_width(result, size, bold=True))


def cost_card(width: float, name: str, costs: Sequence[float], here: int, best: int) -> list[Mark]:
    """Return bars of the crossings that each place would add to the best place's."""
    extra = np.maximum(np.array(costs) - costs[best], 0)
    axes = _Axes(width, _rounded(max(costs)), _rounded(costs[best]))
    pitch = (axes.right - axes.left) / len(costs)
    heights = 3 + extra / (extra.max() or 1) * (_BOTTOM - _TOP - 3)
    lefts = axes.left + (np.arange(len(costs)) + 0.15) * pitch
    bars = np.column_stack(np.broadcast_arrays(lefts, _BOTTOM - heights, pitch * 0.7, heights))
    marks = [_title_of("Crossings by place", name, width), *axes.marks]
    marks += [boxes(bars, "waste-soft", "waste"), boxes(bars[best], "kept")]
    marks.append(axes.tick((best + 0.5) / len(costs), "best"))
    if abs(here - best) * pitch >= 30:
        marks.append(axes.tick((here + 0.5) / len(costs), "now"))
    return marks
