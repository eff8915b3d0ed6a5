"""Ordering the labels by a stand-in for crossings that does not involve the objects' order.

Give each label a width, its degree. An object with labels a and b must reach across all the labels
between them, and crosses about as many edges as they are wide. So the crossings are near
Σ affinity(a, b) · distance(a, b), where the affinity counts shared objects.
"""

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array
from meetlab.common.sparse import row_numbers

GAPS = 32
_MOVING_SHARE = 0.6


def arrange_columns(matrix: csr_array, starts: Array, sweeps: int) -> Array:
    """Improve each order in `starts` by sifting, all at once. Return the distinct ones, best first.

    One sweep takes time in proportion to ``starts.size`` times the number of columns.
    """
    affinity, width = _affinity(matrix), matrix.sum(axis=0)
    total = affinity.sum(axis=1)
    n_starts, m = starts.shape
    place = np.argsort(starts, axis=1)
    offset = m * np.arange(n_starts)[:, None]
    in_order, costs = np.empty((n_starts, m)), np.zeros((n_starts, m + 1))
    flat = in_order.ravel()
    # A column's balance is its affinity to the columns on its left, minus that to those on its
    # right.
    row = row_numbers(affinity)
    balance = np.array(
        [np.bincount(row, affinity.data * np.sign(p[row] - p[affinity.indices]), m) for p in place]
    )
    widest_first = np.argsort(-width, kind="stable").tolist()
    for _ in range(sweeps):
        before = place
        for a in widest_first:
            own = slice(affinity.indptr[a], affinity.indptr[a + 1])
            pull = np.zeros(m)
            pull[affinity.indices[own]] = affinity.data[own]
            side, at = np.sign(place - place[:, a, None]), place + offset
            balance -= pull * side
            flat[at] = pull
            pull_balance = 2 * in_order.cumsum(axis=1).take(at) - (pull + total[a])
            # When a passes b, it moves right by b's width, and b moves left by a's.
            passing = width * pull_balance - width[a] * balance
            passing[:, a] = 0
            flat[at] = passing
            in_order.cumsum(axis=1, out=costs[:, 1:])
            best = costs.argmin(axis=1)
            best -= best > place[:, a]
            place = place - (side > 0)
            place += place >= best[:, None]
            place[:, a] = best
            side = np.sign(place - best[:, None])
            balance += pull * side
            balance[:, a] = -(side @ pull)
        if (place == before).all():
            break
    orders = np.argsort(place, axis=1)
    centres = width[orders].cumsum(axis=1) - width[orders] / 2
    cost = (centres * np.take_along_axis(balance, orders, axis=1)).sum(axis=1)
    # An order and its mirror image cost the same, and count as one.
    return orders[np.unique((cost / cost.max()).round(10), return_index=True)[1]]


def arrange_in_batches(
    matrix: csr_array, starts: Array, rounds: int, rng: np.random.Generator
) -> Array:
    """Improve each order of many columns, and return them best first.

    `GAPS` gaps cut the line into equally wide stretches. In a round, each column finds its best gap
    as if the others stayed, and a random share of them move. That takes time in proportion to the
    affinities, plus columns × gaps.
    """
    affinity, width = _affinity(matrix), matrix.sum(axis=0) / matrix.sum()
    total, a, b = affinity.sum(axis=1), row_numbers(affinity), affinity.indices
    m, orders = len(width), starts.copy()
    every, centre, costs = np.arange(m), np.empty(m), np.zeros((GAPS + 1, m))
    lengths = np.empty(len(orders))
    for i, order in enumerate(orders):
        for _ in range(rounds):
            centre[order] = width[order].cumsum() - width[order] / 2
            stretch = (centre * (GAPS - 1) + rng.random()).astype(np.intp)
            leftward = affinity.data * np.sign(centre[a] - centre[b])
            balance, cell = np.bincount(a, leftward, m), stretch[b] * m + a
            # The next arrays have a row for each stretch, and a column for each column of the
            # graph.
            pull = np.bincount(cell, affinity.data, GAPS * m).reshape(GAPS, m)
            pull_balance = 2 * pull.cumsum(axis=0) - pull - total
            their_balance = np.bincount(cell, leftward, GAPS * m).reshape(GAPS, m)
            their_balance += np.bincount(stretch, balance, GAPS)[:, None]
            their_width = np.bincount(stretch, width, GAPS)[:, None]
            passing = their_width * pull_balance - width * their_balance
            # A column does not pass itself.
            passing[stretch, every] -= width * (pull_balance[stretch, every] - balance)
            passing.cumsum(axis=0, out=costs[1:])
            target = costs.argmin(axis=0) - 0.5
            moves = (abs(target - stretch) > 1) & (rng.random(m) < _MOVING_SHARE)
            order[:] = order[np.argsort(np.where(moves, target, stretch)[order], kind="stable")]
        centre[order] = width[order].cumsum() - width[order] / 2
        lengths[i] = affinity.data @ abs(centre[a] - centre[b])
    return orders[np.argsort(lengths, kind="stable")]


def _affinity(matrix: csr_array) -> csr_array:
    """Return the columns' affinities. A row with d edges counts 1 / (d − 1) for each pair."""
    degree = np.diff(matrix.indptr)
    share = degree / (np.maximum(degree - 1, 1) * matrix.sum(axis=1))
    parts = matrix.data * share[row_numbers(matrix)], matrix.indices, matrix.indptr
    affinity = matrix.T.tocsr() @ csr_array(parts, shape=matrix.shape)
    affinity.data[row_numbers(affinity) == affinity.indices] = 0
    return affinity
