"""The default method: merge twins, split components, and search each as hard as its size allows.

All effort is counted from the sizes of the graph, never timed, so a seed always gives one result.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import components, tangles

from .._solvers.eigenvectors import spectral_coordinates
from ..crossings import crossings_of
from ..drawing import OrderingStep
from ..graph import Side
from .arrangement import GAPS, arrange_columns, arrange_in_batches
from .batches import by_centres
from .evolution import evolve
from .polish import polish_both, polish_rows
from .twins import MergedGraph

# Work budgets for a component of n rows and m columns. Dividing a budget by the work of one try,
# shown beside it, gives the number of tries.
_STARTS = 2_560  # m for a random start of the arrangement
_BATCH_ROUNDS = 40_000_000  # affinities + m · gaps for a round
_TRIALS = 180_000  # n · m to count an arrangement's crossings
_FINALISTS = 60_000  # n · m to sift one of the best arrangements
_GENERATIONS = 20_000_000  # n² · m for a generation
_CENTRE_SWEEPS = 2_000_000  # the number of edges for a sweep
_MOST_SIFTED = 500  # With more columns than this, arrange them in batches: sifting takes time m².
# All components together get at most this many times the effort of one connected graph.
_FULL_SEARCHES = 4


def auto_steps(
    start: OrderingStep, fixed: Side | None, rng: np.random.Generator
) -> Iterator[OrderingStep]:
    """Yield the drawing after each phase of the search."""
    merged = MergedGraph(start, fixed)
    return _both_sides(merged, rng) if fixed is None else _one_side(merged, rng)


def _one_side(merged: MergedGraph, rng: np.random.Generator) -> Iterator[OrderingStep]:
    columns, has_edges = merged.fixed_order, np.diff(merged.matrix.indptr) > 0
    linked, isolated = np.flatnonzero(has_edges), np.flatnonzero(~has_edges)
    matrix = merged.matrix[linked]
    rows = by_centres(matrix, columns)
    order = np.append(linked[rows], isolated)
    yield merged.step(order, columns, kind="search", sweep=1, phase="weighted barycenters")
    order = np.append(linked[polish_rows(matrix, rows, columns, rng)], isolated)
    yield merged.step(order, columns, kind="search", sweep=2, phase="sifting")


def _both_sides(merged: MergedGraph, rng: np.random.Generator) -> Iterator[OrderingStep]:
    matrix = merged.matrix
    x, y = (points[:, 0] for points in spectral_coordinates(matrix)[:2])
    rows, columns = np.argsort(x, kind="stable"), np.argsort(y, kind="stable")
    # The Fiedler order keeps each component's rows together, and its columns too. So each component
    # is searched by itself, within the places that it already has.
    row_place, column_place = places(rows), places(columns)
    searches = []
    for own_rows, own_columns, own in tangles(matrix, *components(matrix)):
        r, c = row_place[own_rows], column_place[own_columns]
        effort = min(1, _FULL_SEARCHES * own.nnz / matrix.nnz)
        search = search_component(own, r.argsort(), c.argsort(), rng, effort)
        searches.append((np.sort(r), np.sort(c), own_rows, own_columns, search))
    for sweep, phase in enumerate(("Fiedler order", "label search", "sifting"), start=1):
        total = 0.0
        for r, c, own_rows, own_columns, search in searches:
            row_order, column_order, crossings = next(search)
            rows[r], columns[c] = own_rows[row_order], own_columns[column_order]
            total += crossings
        kind, scores = ("spectral", (x, y)) if sweep == 1 else ("search", ())
        yield merged.step(rows, columns, total, scores, kind=kind, sweep=sweep, phase=phase)


def search_component(
    matrix: csr_array, rows: Array, columns: Array, rng: np.random.Generator, effort: float = 1
) -> Iterator[tuple[Array, Array, float]]:
    """Yield (rows, columns, crossings) of a connected graph: as given, searched, and sifted."""
    crossings = crossings_of(matrix, rows, columns)
    yield rows, columns, crossings
    if crossings:
        if matrix.shape[0] >= matrix.shape[1]:
            found = _column_search(matrix, columns, effort, rng)
        else:
            found = _column_search(matrix.T.tocsr(), rows, effort, rng)[::-1]
        if (fewer := crossings_of(matrix, *found)) < crossings:
            (rows, columns), crossings = found, fewer
    yield rows, columns, crossings
    yield polish_both(matrix, rows, columns, crossings, rng)


def _column_search(
    matrix: csr_array, fiedler: Array, effort: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    n, m = matrix.shape
    n_trials = min(_TRIALS // (n * m), 48)
    seeds = [fiedler]
    if n_trials < 2:
        # With many columns the Fiedler vector may describe only one loosely attached corner.
        seeds = [_centre_sweeps(matrix, seed) for seed in (fiedler, rng.permutation(m))]
    trials = np.array(seeds)
    n_starts = int(effort * min(_STARTS // m, 2 * m))
    starts = np.vstack([trials, rng.random((n_starts, m)).argsort(axis=1)])
    affinities = min(m**2, (np.diff(matrix.indptr).astype(float) ** 2).sum())
    if m <= _MOST_SIFTED:
        trials = np.vstack([trials, arrange_columns(matrix, starts, min(2 + m // 16, 4))])
    elif (rounds := int(_BATCH_ROUNDS // (affinities + GAPS * m))) > 3:
        trials = np.vstack([trials, arrange_in_batches(matrix, starts, min(rounds, 20), rng)])
    if n_trials < 2:
        drawings = ((by_centres(matrix, trial), trial) for trial in trials[:5])
        return min(drawings, key=lambda drawing: crossings_of(matrix, *drawing))
    weights = matrix.toarray()
    return evolve(
        # float32 is precise enough to rank the trials. Tiny weights are raised so that none becomes
        # 0.
        np.maximum(weights, 1e-18 * (weights > 0)).astype(np.float32),
        trials[:n_trials],
        finalists=min(max(_FINALISTS // (n * m), 1), 12),
        generations=int(effort * min(_GENERATIONS // (n * n * m), 24)),
        patience=10 + m // 4,
        rng=rng,
    )


def _centre_sweeps(matrix: csr_array, columns: Array) -> Array:
    """Sort the two sides by their centres in turn, and return the order of the columns."""
    flipped = matrix.T.tocsr()
    for _ in range(min(_CENTRE_SWEEPS // matrix.nnz, matrix.shape[1] // 20, 50)):
        columns = by_centres(flipped, by_centres(matrix, columns))
    return columns
