"""The axes of the surprise plot, which stay still while the thresholds move."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Floats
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

    def at(self, values: float | Floats) -> Floats:
        """Return where values are drawn."""
        share = (np.asarray(values) - self.low) / (self.high - self.low or 1)
        return self.start + share * (self.end - self.start)

    def value(self, at: float) -> float:
        """Return the value that is drawn at a coordinate."""
        return self.low + (at - self.start) / (self.end - self.start) * (self.high - self.low or 1)

    def ticks(self) -> Floats:
        """Return up to six round values within the scale."""
        least = (self.high - self.low or 1) / 5
        steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(least))
        step = steps[steps >= least][0]
        return np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step


class Axes:
    """Feature distance across, and place on the label line down.

    With more than one dimension no single coordinate decides what is far, so the distance from
    the query in label space runs down instead. `heights` holds either, and `origin` the query's.
    """

    def __init__(self, where: Location, n_dimensions: int, delta_m: float) -> None:
        """Reach the nearest objects, and a little past `delta_m`."""
        self.where, self.on_line = where, n_dimensions == 1
        heights = self.heights = where.places if self.on_line else where.label_distances
        origin = self.origin = where.place if self.on_line else 0.0
        top, bottom = np.nanmin(heights, initial=origin), np.nanmax(heights, initial=origin)
        self.y = Scale(float(top), float(bottom), TOP + _PADDING, BOTTOM - _PADDING)
        self.landmarks = _landmarks(where, heights, self.y)
        # The frame starts after the labels' names.
        room = room_for((label for label, _, _ in self.landmarks), 12, bold=True)
        self.left = min(max(room + 20, 122), 320)
        self.right = self.left + _PLOT_WIDTH
        rows = where.nearest()
        distances = where.distances[rows]
        delta_m = min(delta_m, distances[-1])
        low = min(distances[0], delta_m)
        reach = min(low + 1.1 * (delta_m - low), distances[-1])
        high = max(distances[:NEAREST_DRAWN][-1], reach)
        self.x = Scale(float(low), float(high), self.left + 2 * _PADDING, self.right - _PADDING)
        self.rows = rows[distances <= high]  # the objects within the plot, nearest first

    def marks(self) -> Iterator[Mark]:
        """Yield the frame, the ticks, the titles and the labels' names."""
        left, right = self.left, self.right
        yield box(left, TOP, right - left, BOTTOM - TOP, stroke="line", layer=1)
        for value in self.x.ticks():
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
        rows = zip(self.landmarks, wanted, _spread(wanted), strict=True)
        for (label, height, count), y, row in rows:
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
    # Rows that are too close go halfway between being pushed down and being pushed up.
    firsts = wanted - offsets
    firsts = (np.maximum.accumulate(firsts) + np.minimum.accumulate(firsts[::-1])[::-1]) / 2
    return np.clip(firsts, TOP + 6, BOTTOM - 6 - offsets[-1]) + offsets
