"""The axes of the surprise plot, which stay still while the thresholds move."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from matplotlib.ticker import MaxNLocator
from scipy.optimize import isotonic_regression

from meetlab.common.arrays import Floats, Indices
from meetlab.common.names import Name, name_key, plural
from meetlab.surprise import Location

from ..fonts import fit, room_for, text_width
from ..marks import Mark, box, line, segments, text

TOP, BOTTOM, _PLOT_WIDTH = 26, 326, 350
NEAREST_DRAWN = 300
_PADDING = 10
_LABELS_TRIED, _MOST_LABELS = 60, 19
_LABEL_HEIGHT, _MOST_SHIFT = 15, 24

Landmark = tuple[Name, float, int]  # a label, the median height of its objects, and their number


class Scale(NamedTuple):
    """A linear map that takes the values `low` and `high` to `start` and `end` in the scene."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def over(cls, low: float, high: float, start: float, end: float) -> Self:
        """Return a scale, with some width even if `low` equals `high`."""
        return cls(float(low), float(high if high > low else low + 1), start, end)

    def at(self, values: float | Floats) -> Floats:
        """Return where values are drawn."""
        share = (np.asarray(values) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def value(self, at: float) -> float:
        """Return the value that is drawn at a coordinate."""
        return self.low + (at - self.start) / (self.end - self.start) * (self.high - self.low)


@dataclass(frozen=True, eq=False)
class Axes:
    """Feature distance across, and place on the label line down.

    With more than one dimension no single coordinate decides what is far, so the distance from
    the query in label space runs down instead. `heights` holds either, and `origin` the query's.
    """

    where: Location
    on_line: bool
    heights: Floats
    origin: float
    x: Scale
    y: Scale
    rows: Indices  # the objects within the plot, nearest first
    landmarks: tuple[Landmark, ...]
    left: float  # where the frame starts, after the labels' names

    @classmethod
    def around(cls, where: Location, n_dimensions: int, delta_m: float) -> Self:
        """Return axes that reach the nearest objects, and a little past `delta_m`."""
        on_line = n_dimensions == 1
        heights, origin = (where.places, where.place) if on_line else (where.label_distances, 0.0)
        rows = where.nearest()
        distances = where.distances[rows]
        delta_m = min(delta_m, distances[-1])
        low = min(distances[0], delta_m)
        reach = min(low + 1.1 * (delta_m - low), distances[-1])
        high = max(distances[:NEAREST_DRAWN][-1], reach)
        ends = np.nanmin(heights, initial=origin), np.nanmax(heights, initial=origin)
        y = Scale.over(*ends, TOP + _PADDING, BOTTOM - _PADDING)
        landmarks = _landmarks(where, heights, y)
        left = min(max(room_for((one[0] for one in landmarks), 12, bold=True) + 20, 122), 320)
        x = Scale.over(low, high, left + 2 * _PADDING, left + _PLOT_WIDTH - _PADDING)
        return cls(where, on_line, heights, origin, x, y, rows[distances <= high], landmarks, left)

    @property
    def right(self) -> float:
        """Where the frame ends."""
        return self.left + _PLOT_WIDTH

    def marks(self) -> Iterator[Mark]:
        """Yield the frame, the ticks, the titles and the labels' names."""
        left, right = self.left, self.right
        yield box(left, TOP, right - left, BOTTOM - TOP, stroke="line", layer=1)
        ticks = np.asarray(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(self.x.low, self.x.high))
        for value in ticks[(self.x.low <= ticks) & (ticks <= self.x.high)]:
            x, words = float(self.x.at(value)), f"{value:.6g}"
            yield segments([(x, BOTTOM, x, BOTTOM + 4)], "muted")
            # A number past the right edge could collide with a drag handle.
            if x + text_width(words, 12) / 2 <= right:
                yield text(x, BOTTOM + 13, words, 12, "muted", anchor="middle")
        across = "feature distance from the query →"
        yield text((left + right) / 2, BOTTOM + 31, across, 13, anchor="middle")
        yield text(0, TOP - 14, "place on label line" if self.on_line else "label distance ↓", 13)

        own = self.where.known or self.where.predicted
        wanted = self.y.at(np.array([height for _, height, _ in self.landmarks]))
        for (label, height, count), y, row in zip(
            self.landmarks, wanted, _spread(wanted), strict=True
        ):
            is_own = label in own
            tip = f"{label}: {plural(count, 'object')}, with their median at {height:.4g}"
            words, tone = fit(str(label), left - 20, 12, is_own), "second" if is_own else "muted"
            yield text(left - 19, row, words, 12, tone, anchor="end", bold=is_own, tip=tip)
            yield line([(left - 16, row), (left - 4, y), (left, y)], "second" if is_own else "line")


def _landmarks(where: Location, heights: Floats, scale: Scale) -> tuple[Landmark, ...]:
    """Place the query's labels and the commonest others at the medians of their objects."""
    holders = defaultdict(list)
    for row, labels in enumerate(where.labels):
        for label in labels:
            holders[label].append(row)
    own = where.known or where.predicted
    ranked = sorted(holders, key=lambda one: (one not in own, -len(holders[one]), name_key(one)))
    kept: list[Landmark] = []
    for label in ranked[:_LABELS_TRIED]:
        added = label, float(np.median(heights[holders[label]])), len(holders[label])
        trial = sorted([*kept, added], key=lambda landmark: landmark[1])
        wanted = scale.at(np.array([height for _, height, _ in trial]))
        # A label is left out if making room for it would push any name far from its true height.
        if len(trial) <= _MOST_LABELS and abs(_spread(wanted) - wanted).max() <= _MOST_SHIFT:
            kept = trial
    return tuple(kept)


def _spread(wanted: Floats) -> Floats:
    """Move sorted text rows as little as possible, so that none overlap or leave the plot."""
    offsets = _LABEL_HEIGHT * np.arange(len(wanted))
    firsts = isotonic_regression(wanted - offsets).x
    return np.clip(firsts, TOP + 6, BOTTOM - 6 - offsets[-1]) + offsets
