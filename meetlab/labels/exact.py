"""The fewest crossings possible, for small graphs.

With the columns in a given order, the best order of the rows is an integer program. With both sides
free, branch and bound runs through the orders of the smaller side.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, split_by
from meetlab.common.sparse import components, submatrix
from meetlab.errors import LimitError, Remedy

from ._auto.insertion import passing_table
from ._auto.search import search_component
from ._auto.twins import MergedGraph
from ._solvers.linear_order import best_order
from .crossings import crossings_of
from .drawing import OrderingStep
from .graph import Side

__all__ = ["MAX_EXACT_BRANCHES", "MAX_EXACT_FREE", "MAX_EXACT_SHAPES", "exact_steps"]

#: The most nodes on the free side when the other is fixed. In all these limits, nodes with the same
#: neighbours count as one.
MAX_EXACT_FREE = 60
#: With both sides free, each component must fit one of these (larger side, smaller side).
MAX_EXACT_SHAPES = ((18, 13), (24, 10), (60, 7))
#: The most partial orders tried for one component.
MAX_EXACT_BRANCHES = 20_000_000

_BATCH = 512


def exact_steps(start: OrderingStep, fixed: Side | None) -> Iterator[OrderingStep]:
    """Return one step, to a drawing that no other betters."""
    merged = MergedGraph(start, fixed)
    if fixed is None:
        rows, columns = _both_sides(merged.matrix)
    elif (n := merged.matrix.shape[0]) > MAX_EXACT_FREE:
        raise _too_large(f"up to {MAX_EXACT_FREE} different nodes on the free side, not {n:,}")
    else:
        columns = merged.fixed_order
        rows = best_order(passing_table(merged.matrix, columns))
    return iter([merged.step(rows, columns, kind="exact", sweep=1)])


def _too_large(limit: str) -> LimitError:
    return LimitError(f"the exact method takes {limit}", Remedy("use {}", "method", "auto"))


def _both_sides(matrix: csr_array) -> tuple[Array, Array]:
    count, row_part, column_part = components(matrix)
    parts = list(zip(split_by(row_part, count), split_by(column_part, count), strict=True))
    for rows, columns in parts:
        m, n = sorted((len(rows), len(columns)))
        if not any(n <= most_n and m <= most_m for most_n, most_m in MAX_EXACT_SHAPES):
            shapes = " or ".join(f"{most_n} × {most_m}" for most_n, most_m in MAX_EXACT_SHAPES)
            raise _too_large(f"components of up to {shapes} different nodes, not {n:,} × {m:,}")
    for rows, columns in parts:
        if min(len(rows), len(columns)) > 1:
            own = submatrix(matrix, rows, columns)
            orders = _solve(own) if len(rows) >= len(columns) else _solve(own.T.tocsr())[::-1]
            rows[:], columns[:] = rows[orders[0]], columns[orders[1]]
    none = np.arange(0)
    return np.hstack([none, *(r for r, _ in parts)]), np.hstack([none, *(c for _, c in parts)])


def _solve(matrix: csr_array) -> tuple[Array, Array]:
    """Place the columns from left to right, dropping each prefix that cannot beat the best so far.

    A prefix settles every pair of columns with a member in it. Over those, each pair of rows must
    cost at least the cheaper of its own two orders.
    """
    n, m = matrix.shape
    first_guess = np.arange(n), np.arange(m)
    *_, (rows, columns, fewest) = search_component(matrix, *first_guess, np.random.default_rng(0))
    weights, (u, v) = matrix.toarray().T, np.triu_indices(n, 1)
    # forward[a, b, (u, v)] counts the crossings between columns a, b and rows u, v, when a comes
    # before b and u before v.
    forward = weights[None, :, u] * weights[:, None, v]
    backward = forward.transpose(1, 0, 2)
    unavoidable = np.triu(np.minimum(forward, backward).sum(axis=2), 1).sum()
    lean = forward - backward
    stake = abs(lean).sum(axis=2)
    # A drawing and its mirror image are equally good, so only orders with `earlier` before `later`
    # are tried.
    earlier, later = columns[0], columns[-1]

    stack = [(np.zeros((1, 0), np.intp), np.ones((1, m)), np.zeros((1, len(u))), np.zeros(1))]
    branches = 0
    while stack:
        prefixes, unplaced, leans, stakes = stack.pop()
        if prefixes.shape[1] == m:
            bounds = unavoidable + (stakes - abs(leans).sum(axis=1)) / 2
            for trial, bound in zip(prefixes, bounds, strict=True):
                if bound < fewest:
                    # best_order solves an integer program, which is slow, so it counts as many
                    # branches.
                    branches += MAX_EXACT_BRANCHES // 1_000
                    _check_branches(branches)
                    order = best_order(passing_table(matrix, trial))
                    if (crossings := crossings_of(matrix, order, trial)) < fewest:
                        rows, columns, fewest = order, trial, crossings
            continue
        children = []
        for a in range(m):
            parent = np.flatnonzero(unplaced[:, a] > (a == later) * unplaced[:, earlier])
            rest = unplaced[parent] * (np.arange(m) != a)
            new_leans, new_stakes = leans[parent] + rest @ lean[a], stakes[parent] + rest @ stake[a]
            hopeful = unavoidable + (new_stakes - abs(new_leans).sum(axis=1)) / 2 < fewest
            longer = np.column_stack([prefixes[parent], np.full(len(parent), a)])
            children.append([part[hopeful] for part in (longer, rest, new_leans, new_stakes)])
            branches += len(parent)
        _check_branches(branches)
        prefixes, unplaced, leans, stakes = map(np.concatenate, zip(*children, strict=True))
        for i in range(0, len(prefixes), _BATCH):
            batch = slice(i, i + _BATCH)
            stack.append((prefixes[batch], unplaced[batch], leans[batch], stakes[batch]))
    return rows, columns


def _check_branches(branches: int) -> None:
    if branches > MAX_EXACT_BRANCHES:
        raise _too_large(f"up to {MAX_EXACT_BRANCHES:,} branches, and this graph needs more")
