"""Finds each label of a diagram a place beside its node. y counts down."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Array, Floats

# The places to try for a label above its node. _DIRECTIONS points from the node to each place, and
# _HANGS shifts the label from there by a share of its own size. A label below its node uses the
# same places, upside down.
_DIRECTIONS = np.array([(0, -1), (0.6, -0.8), (-0.6, -0.8), (1.1, 0), (-1.1, 0), (0, -1), (0, -1)])
_HANGS = np.array(
    [(0, -0.5), (0.5, -0.5), (-0.5, -0.5), (0.5, -0.4), (-0.5, -0.4), (0.3, -0.5), (-0.3, -0.5)]
)
# The cost of each place, where hiding an edge costs 1.
_DISLIKES = np.array([0, 0.3, 0.31, 0.7, 0.71, 0.4, 0.41])
# The cost of covering a node. Covering a label costs half, since that label may still move.
_OVERLAP = 1000
_ROUNDS = 3
_NODE_GAP, _SAFE_GAP, _NEAR_NODE = 6, 24, 3
_LABEL_GAP = 12, 3  # The least room between two labels, across and down.


class Label(NamedTuple):
    """Attributes above a concept, or objects below it. A blank has no lines."""

    concept: int
    is_above: bool
    lines: list[str]
    x: float  # x and y are the label's centre
    y: float
    width: float
    height: float


def place_labels(
    centres: Floats,
    covers: Sequence[tuple[int, int]],
    labels: Sequence[Label],
    radius: float,
    may_overlap: bool,
    frame: tuple[float, float] | None = None,
) -> Floats | None:
    """Return the centre of each label, clear of nodes and other labels, and of edges if it can be.

    Too little room gives None, unless they `may_overlap`. They stay within any `frame`.
    """
    starts, ends = centres[np.array(covers, np.intp).reshape(-1, 2).T]
    edge_middles, edge_halves = (starts + ends) / 2, (ends - starts) / 2
    halves = np.array([label[-2:] for label in labels]).reshape(-1, 2) / 2
    places, costs = [], []
    for (node, is_above, *_), half in zip(labels, halves, strict=True):
        offsets = (_DIRECTIONS * (radius + 3) + _HANGS * 2 * half) * (1, 1 if is_above else -1)
        spots = centres[node] + offsets
        spots = spots.clip(half, frame - half) if frame else spots
        gaps = np.maximum(*(abs(_apart(spots, centres)) - half[:, None, None] - radius))
        gaps[:, node] = np.inf
        on_nodes = gaps < _NODE_GAP
        on_nodes[:, node] = (abs(spots - centres[node]) < half + radius / 2).all(axis=1)
        if on_nodes.any(axis=1).all() and not may_overlap:
            return None
        hidden = _meets(_apart(spots, edge_middles), half, edge_halves)
        # A label close to another node could be taken for that node's.
        near = _NEAR_NODE * np.maximum(1 - gaps / _SAFE_GAP, 0).sum(axis=1)
        places.append(spots)
        costs.append(_OVERLAP * on_nodes.sum(axis=1) + hidden.sum(axis=1) + _DISLIKES + near)

    # Each label in turn takes its best place among the others, as they stand so far.
    chosen = np.full(halves.shape, np.inf)
    largest_first = np.argsort(-halves.prod(axis=1), kind="stable").tolist()
    for _ in range(_ROUNDS):
        worst = 0
        for index in largest_first:
            chosen[index] = np.inf
            room = halves[index] + halves + _LABEL_GAP
            overlaps = (
                (abs(_apart(places[index], chosen)) < room.T[:, None]).all(axis=0).sum(axis=1)
            )
            total = costs[index] + _OVERLAP / 2 * overlaps
            chosen[index], worst = places[index][total.argmin()], max(worst, total.min())
        if worst < _OVERLAP / 2:
            return chosen
    return chosen if may_overlap else None


def _apart(spots: Floats, points: Floats) -> Floats:
    """Return each spot's x and y from each point. NumPy is slow if these two are the last axis."""
    return np.subtract(spots.T[:, :, None], points.T[:, None], order="C")


def _meets(apart: Floats, half: Floats, edge_halves: Floats) -> Array:
    """Say whether boxes and edges meet, given how far apart their middles are."""
    across = abs(apart[0] * edge_halves[:, 1] - apart[1] * edge_halves[:, 0])
    is_near = (abs(apart) < (half + abs(edge_halves)).T[:, None]).all(axis=0)
    return is_near & (across < abs(edge_halves) @ half[::-1])
