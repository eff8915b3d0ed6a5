"""What makes a line diagram hard to read, measured for many drawings at once.

`x` and `y` are whole numbers, with a row for each node and a column for each drawing. The axis is
x = 0, and y counts down from 0. Lengths are judged as if each drawing filled a square.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Array, Floats

from .order import Order

Grid = NDArray[np.signedinteger[Any]]

BATCH = 64  # This many drawings are judged at once, one for each bit of a 64-bit word.

# The cost of each flaw, where one crossing costs 1.
_UPSIDE_DOWN = 1e4
_FIRST_CROSSING = 3  # An extra cost, which grows with the square root of the number of crossings.
_NODE_ON_AN_EDGE = 40
_SKEWED_DIAMOND = 0.7
_FURTHER_SLOPE = 0.25
_FURTHER_ROW = 0.2
_FINER_GRID = 0.1
# The cost of a node that is the drawing's whole height away from its row.
_OFF_ITS_ROW, _OFF_AN_ICEBERGS_ROW = 3, 12
_UNMIRRORED_NODE, _UNMIRRORED_EDGE = 0.2, 0.3
_CROWDED_PAIR = 1
_FLAT_EDGE = 3
_DENT = 6  # a node that is nearer the axis than its neighbours are
_KINK = 2  # a bend at a node with one edge up and one down
_LEANING, _UNEQUAL_WINGS = 0.35, 5

# The room to keep between a node and an edge, as a share of the square's side. A diagram with fewer
# nodes draws them larger, so it needs more.
_LEAST_CLEARANCE, _CLEARANCE_OF_ONE = 0.021, 0.16


def flaws(order: Order, x: Grid, y: Grid) -> Floats:
    """Return three costs for each drawing: of its structure, its finish and its collisions."""
    width, height = (np.maximum(np.ptp(axis, axis=0), 1).astype(np.float32) for axis in (x, y))
    dx, dy = x[order.lower] - x[order.upper], y[order.lower] - y[order.upper]
    across, down = x / width, y / height

    sides = _sides(order, x, y)
    crossings = _count(_crosses(order, _packed(sides > 0), _packed(sides < 0))) // 2
    collisions = _collisions(order, y, np.abs(sides, out=sides), np.hypot(dx * height, dy * width))
    leaning = _leaning(order, across, down)
    structure = (
        crossings
        + _FIRST_CROSSING * np.sqrt(crossings)
        + _UPSIDE_DOWN * (dy <= 0).any(axis=0)
        + _SKEWED_DIAMOND * ((order.skews @ x != 0) | (order.skews @ y != 0)).sum(axis=0)
        + leaning / 4
    )

    middles = order.averages @ across
    off_its_row = _OFF_ITS_ROW if order.has_bottom else _OFF_AN_ICEBERGS_ROW
    finish = (
        _FURTHER_SLOPE * _n_distinct(dx / np.maximum(dy, np.float32(0.5)))
        + _FURTHER_ROW * _n_distinct(y.astype(np.int32))
        + _FINER_GRID * width
        + off_its_row * abs(down - (order.depths / order.depths.max())[:, None]).sum(axis=0)
        + _DENT * np.maximum(abs(middles) - abs(across), 0)[order.inner].sum(axis=0)
        + _KINK * abs(middles - across)[order.n_uppers * order.n_lowers == 1].sum(axis=0)
        + _FLAT_EDGE * np.maximum(abs(dx) / width - 1.8 * dy / height, 0).sum(axis=0)
        + _CROWDED_PAIR * _crowding(order, across, down)
        + _asymmetry(order, x, y)
        + leaning
    )
    return np.array([structure, finish, _NODE_ON_AN_EDGE * collisions])


def count_crossings(order: Order, x: Grid, y: Grid) -> int:
    """Return how many pairs of edges cross in one drawing."""
    sides = _sides(order, x.astype(np.int32), y.astype(np.int32))[..., 0]
    return int(np.count_nonzero(_crosses(order, sides > 0, sides < 0))) // 2


def _sides(order: Order, x: Grid, y: Grid) -> Grid:
    """For each edge and node, return their cross product. Its sign tells the node's side."""
    x0, y0 = x[order.upper], y[order.upper]
    dx, dy = x[order.lower] - x0, y[order.lower] - y0
    # Both products share one array, since allocating two would take a third of the search's time.
    sides, other = np.array([dx, dy])[:, :, None] * np.array([y, x])[:, None]
    sides -= other
    sides += (dy * x0 - dx * y0)[:, None]
    return sides


def _crosses(order: Order, left: Array, right: Array) -> Array:
    """Mark the pairs of edges that cross: each has the other's two ends on opposite sides."""
    parts = left.take(order.upper, 1) & right.take(order.lower, 1)
    parts |= right.take(order.upper, 1) & left.take(order.lower, 1)
    return parts & parts.T


def _collisions(order: Order, y: Grid, areas: Grid, lengths: Array) -> Grid:
    """Count the nodes that are close to an edge and level with it, other than its two ends."""
    clearance = max(_LEAST_CLEARANCE, _CLEARANCE_OF_ONE / order.size**0.5 - 0.002)
    is_close = _packed(areas <= (clearance * lengths).astype(areas.dtype)[:, None])
    is_as_low = _packed(y[:, None] >= y)
    is_level = is_as_low.T[order.upper] & is_as_low[order.lower]
    return _count(is_close & is_level) - 2 * len(order.covers)


def _leaning(order: Order, across: Array, down: Array) -> Array:
    """Return the cost of being lopsided or tilted by more than a single node could cause."""
    moments = np.abs([across.sum(axis=0), 4 * (across * (down - 0.5)).sum(axis=0)])
    weight = _LEANING * (40 + len(order.covers)) / order.size
    wings = abs(across.max(axis=0) + across.min(axis=0))
    return weight * np.maximum(moments - 0.5, 0).sum(axis=0) + _UNEQUAL_WINGS * wings


def _asymmetry(order: Order, x: Grid, y: Grid) -> Array:
    """Return the cost of the nodes and edges that have no mirror image across the axis."""
    # Each place and each edge is encoded as one integer, so that distinct ones are easy to count.
    row = y.astype(np.int32) * 251
    places = row + x, row - x
    edges = [place[order.upper] * 32_749 + place[order.lower] for place in places]
    n_nodes, n_edges = (_n_distinct(np.vstack(both)) - len(both[0]) for both in (places, edges))
    return _UNMIRRORED_NODE * n_nodes + _UNMIRRORED_EDGE * n_edges


def _crowding(order: Order, across: Array, down: Array) -> Array:
    """Add up how much nearer pairs of nodes are than they would be if evenly spread."""
    # Nodes in a long row or chain have to be close, so less room is asked for in that direction.
    # Otherwise the search would bend the row or chain.
    columns, rows = (max(order.size + 6, (0.8 * count) ** 2) for count in order.shape)
    one, other = np.nonzero(np.tri(order.size, k=-1, dtype=bool))
    squares = np.float32(columns) * (across[one] - across[other]) ** 2
    squares += np.float32(rows) * (down[one] - down[other]) ** 2
    return np.maximum(1 / (squares + 0.02) - 1, 0).sum(axis=0)


def _packed(truths: NDArray[np.bool_]) -> Array:
    """Pack the last axis, which has a truth value for each drawing, into one 64-bit word."""
    return np.packbits(truths.ravel()).view(np.uint64).reshape(truths.shape[:-1])


def _count(words: Array) -> Grid:
    """Count, for each drawing, the words in which its bit is set."""
    return np.unpackbits(words[words != 0].view(np.uint8)).reshape(-1, BATCH).sum(0, np.int32)


def _n_distinct(values: Array) -> Grid:
    ordered = np.sort(values.T)
    return 1 + (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1)
