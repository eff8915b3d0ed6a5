"""Searching label orders by mutation and selection, judged on true crossings.

Sifting a label with the objects held still rarely pays, because they have settled around it. Here
the objects are laid out afresh for each trial order. Arrays hold many trials, one a row.
"""

import numpy as np

from meetlab.common.arrays import Array

_MUTANTS = 48
_FINALISTS = 8
_PARENTS = 4
_GAPS = 48


def evolve(
    weights: Array,
    trials: Array,
    finalists: int,
    generations: int,
    patience: int,
    rng: np.random.Generator,
) -> tuple[Array, Array]:
    """Return the best orders of the rows and columns of a dense matrix, from trial column orders.

    Each generation settles only its most promising `finalists`. The search ends early after
    `patience` generations without a gain.
    """
    costs, rows, columns = _settle(weights, trials, finalists, rng)
    seen: set[bytes] = set()
    idle = 0
    for _ in range(generations):
        parents = np.unique(costs, return_index=True)[1][:_PARENTS]
        costs, rows, columns = costs[parents], rows[parents], columns[parents]
        fresh = {trial.tobytes(): trial for trial in _mutants(columns, rng)}
        fresh = {key: trial for key, trial in fresh.items() if key not in seen}
        if idle == patience or not fresh:
            break
        seen.update(fresh)
        found = _settle(weights, np.array(list(fresh.values())), _FINALISTS, rng)
        idle = 0 if found[0].min() < costs[0] else idle + 1
        costs, rows, columns = map(np.concatenate, zip((costs, rows, columns), found, strict=True))
    return rows[costs.argmin()], columns[costs.argmin()]


def _mutants(parents: Array, rng: np.random.Generator) -> Array:
    """Cut a run out of a parent, reverse it or not, and put it back there or elsewhere."""
    m = parents.shape[1]
    place = np.arange(m)
    pick, length, start, reverse, stay, jump = rng.random((6, _MUTANTS, 1))
    length = (m**length).astype(int)
    start = (start * (m - length + 1)).astype(int)
    stay = (stay < 0.3) & (length > 1)
    target = np.where(stay, start, (jump * (m + 1)).astype(int))
    within = np.where((reverse < 0.5) | stay, m - 1 - place, place) / m
    keys = np.where((start <= place) & (place < start + length), target - 0.9 + 0.8 * within, place)
    chosen = parents[(pick.ravel() ** 2 * len(parents)).astype(int)]
    return np.take_along_axis(chosen, keys.argsort(axis=1), axis=1)


def _settle(
    weights: Array, columns: Array, finalists: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Lay out the rows for each column order, and sift both sides of the best few drawings."""
    width = weights.sum(axis=0)[columns]
    centres = np.take_along_axis(width.cumsum(axis=1) - width / 2, columns.argsort(axis=1), axis=1)
    rows = (centres @ weights.T / weights.sum(axis=1)).argsort(axis=1, kind="stable")
    best = _crossings(weights, rows, columns).argsort(kind="stable")[:finalists]
    rows, columns = rows[best], columns[best]
    rows = _move_rows(weights, rows, columns, rng)
    columns = _move_columns(weights, rows, columns)
    rows = _move_rows(weights, rows, columns, rng)
    return _crossings(weights, rows, columns), rows, columns


def _pair_crossings(weights: Array, rows: Array) -> Array:
    """Return, at [trial, a, b], the crossings between columns a and b if a comes first."""
    ordered = weights[rows]
    return ordered[:, 1:].transpose(0, 2, 1) @ ordered[:, :-1].cumsum(axis=1)


def _crossings(weights: Array, rows: Array, columns: Array) -> Array:
    place = columns.argsort(axis=1)
    is_before = place[:, :, None] < place[:, None, :]
    return (_pair_crossings(weights, rows) * is_before).sum(axis=(1, 2), dtype=float)


def _move_rows(weights: Array, rows: Array, columns: Array, rng: np.random.Generator) -> Array:
    """Move every row at once to the best of some evenly spread gaps."""
    place = columns.argsort(axis=1).astype(weights.dtype)
    ordered = weights[rows]
    passing = ordered @ np.sign(place[:, None, :] - place[:, :, None])
    passed = ordered.cumsum(axis=1)
    stride = -(-len(weights) // _GAPS)
    after = np.arange(rng.integers(stride), len(weights), stride)
    costs = passing @ passed[:, after].transpose(0, 2, 1)
    return _moved(rows, costs, np.einsum("tua,tua->tu", passing, passed), after)


def _move_columns(weights: Array, rows: Array, columns: Array) -> Array:
    """Move every column at once to its best gap."""
    trial = np.arange(len(columns))[:, None, None]
    pairs = _pair_crossings(weights, rows)[trial, columns[:, :, None], columns[:, None, :]]
    costs = (pairs.transpose(0, 2, 1) - pairs).cumsum(axis=2)
    return _moved(columns, costs, costs.diagonal(axis1=1, axis2=2), np.arange(columns.shape[1]))


def _moved(orders: Array, costs: Array, now: Array, after: Array) -> Array:
    """Move each node to its cheapest gap, if that costs less than its place does `now`.

    `costs[..., k]` is the cost of the gap after position `after[k]`. The front costs 0.
    """
    best = costs.argmin(axis=2)
    least = np.take_along_axis(costs, best[:, :, None], axis=2)[:, :, 0]
    target = np.where(least < 0, after[best] + 0.5, -0.5)
    keys = np.where(np.minimum(least, 0) < now, target, np.arange(orders.shape[1]))
    return np.take_along_axis(orders, keys.argsort(axis=1, kind="stable"), axis=1)
