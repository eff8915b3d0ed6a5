"""The fewest crossings possible, for small graphs.

With the columns in a given order, the best order of the rows is an integer program. With both sides
free, branch and bound runs through the orders of the smaller side.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, chunks
from meetlab.common.sparse import components, tangles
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
#: The most partial orders tried for one component. One counts twice if its weights need float64.
MAX_EXACT_BRANCHES = 14_000_000

_BATCH = 512
_BRANCHES_A_PAIR = 100  # An integer program takes as long as this many for each pair of rows.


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
    parts = list(tangles(matrix, count, row_part, column_part))
    for m, n in (sorted(own.shape) for *_, own in parts):
        if not any(n <= most_n and m <= most_m for most_n, most_m in MAX_EXACT_SHAPES):
            shapes = " or ".join(f"{most_n} × {most_m}" for most_n, most_m in MAX_EXACT_SHAPES)
            raise _too_large(f"components of up to {shapes} different nodes, not {n:,} × {m:,}")
    rows, columns = map(np.arange, matrix.shape)
    for r, c, own in parts:
        orders = _solve(own) if len(r) >= len(c) else _solve(own.T.tocsr())[::-1]
        rows[r], columns[c] = r[orders[0]], c[orders[1]]
    return rows[row_part.argsort(kind="stable")], columns[column_part.argsort(kind="stable")]


def _solve(matrix: csr_array) -> tuple[Array, Array]:
    """Try each order of the columns whose prefixes could all beat the best drawing so far."""
    n, m = matrix.shape
    first_guess = np.arange(n), np.arange(m)
    *_, (rows, columns, fewest) = search_component(matrix, *first_guess, np.random.default_rng(0))
    # A drawing and its mirror image are equally good, so only orders with `earlier` before `later`
    # are tried.
    earlier, later = columns[0], columns[-1]
    empty, moves, signs = _prefix_tables(matrix.toarray().T)
    stack, branches = [empty[None]], 0
    while stack:
        prefixes = stack.pop()
        if not prefixes[0, :m].any():
            for whole in prefixes:
                if abs(whole) @ signs < fewest:
                    trial = whole[m : 2 * m].argsort()
                    _check_branches(branches := branches + _BRANCHES_A_PAIR * n**2)
                    order = best_order(passing_table(matrix, trial))
                    if (crossings := crossings_of(matrix, order, trial)) < fewest:
                        rows, columns, fewest = order, trial, crossings
            continue
        hopeful = []
        for a in range(m):
            longer = prefixes.compress(prefixes[:, a] > (a == later) * prefixes[:, earlier], 0)
            longer += longer[:, :m] @ moves[a]
            hopeful.append(longer.compress(abs(longer) @ signs < fewest, 0))
            branches += len(longer) * longer.itemsize // 4
        _check_branches(branches)
        prefixes = np.concatenate(hopeful)
        stack += [prefixes[part] for part in chunks(len(prefixes), 1, _BATCH)]
    return rows, columns


def _prefix_tables(weights: Array) -> tuple[Array, Array, Array]:
    """Return the empty prefix, the moves that lengthen a prefix, and the signs of its bound.

    A prefix settles every pair of columns with a member in it. Over those, each pair of rows must
    cost at least the cheaper of its two orders, which is half their sum less half their difference.
    A prefix is an array of 1 for each column yet to place, each column's place, the difference for
    each pair of rows, and the sum for all. Placing column a adds ``moves[a, b]`` for each column b
    that was yet to place, and ``abs(prefix) @ signs`` is the fewest crossings it can lead to.
    """
    m, n = weights.shape
    same = np.eye(m)
    u, v = np.triu_indices(n, 1)
    # forward[a, b, (u, v)] counts the crossings between columns a, b and rows u, v, when a comes
    # before b and u before v.
    forward = weights[None, :, u] * weights[:, None, v]
    backward = forward.transpose(1, 0, 2)
    unavoidable = np.triu(np.minimum(forward, backward).sum(axis=2), 1).sum()
    lean = forward - backward
    moves = np.dstack([-same[..., None] * same, [same] * m, lean, abs(lean).sum(axis=2)])
    empty = np.r_[np.ones(m), np.zeros(m + len(u)), 2 * unavoidable]
    signs = np.r_[np.zeros(2 * m), np.full(len(u), -0.5), 0.5]
    # float32 is twice as fast. If the weights add up to at most 2¹¹ whole units, their products
    # fit its 24 bits without rounding error.
    is_exact = not (weights * 2 ** (11 - np.ceil(np.log2(weights.sum()))) % 1).any()
    dtype = np.float32 if is_exact else float
    return empty.astype(dtype), moves.astype(dtype), signs.astype(dtype)


def _check_branches(branches: int) -> None:
    if branches > MAX_EXACT_BRANCHES:
        raise _too_large(f"up to {MAX_EXACT_BRANCHES:,} branches, and this graph needs more")
