"""All concepts of a dense table: intersect every extent so far with one column after another."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from meetlab.common.arrays import Indices, chunks, run_starts

from . import packed
from .clarified import Clarified
from .packed import Words
from .progress import Progress, Search

_CACHED_WORDS = 2**15
_FIRST_WORDS = 2**10

_Counter = Callable[[Words], Indices]


def by_intersection(table: Clarified, min_extent: int, min_intent: int) -> Search:
    """Add the attributes one by one, updating all concepts at once."""
    objects, attributes = table.objects, table.attributes
    multipliers = _multipliers(2 * table.columns.shape[1])
    n_first = min(len(attributes), (_FIRST_WORDS // table.columns.shape[1]).bit_length())
    extents, intents = _first_concepts(table, n_first, multipliers)
    if min_extent:
        kept = objects.count(extents) >= min_extent
        extents, intents = extents[kept], intents[kept]
    to_come = int(attributes.weights[n_first:].sum())
    work = 0

    for j, column in enumerate(table.columns[n_first:], n_first):
        word, bit = j >> 6, np.uint64(1 << (j & 63))
        large: Indices | slice = slice(None)
        if min_extent:
            large = np.flatnonzero(_counts_within(extents, column, objects.count) >= min_extent)
        whole = extents[large]
        outside = whole[:, 0] & ~column if len(column) == 1 else _counts_within(whole, ~column)
        intents[large, word] |= (outside == 0) * bit
        cut, sources = whole & column, intents[large]

        # An intersection gets the attributes of every extent that gave it. If j is among them, the
        # intersection equals one of those extents, so it is not new.
        order, starts = _equal_rows(cut, multipliers)
        merged = packed.fold_runs(np.bitwise_or, sources.take(order, 0), starts)
        new = (merged[:, word] & bit == 0).nonzero()[0]
        work += extents.size + cut.size + sources.size + 8 * len(cut) + 10_000
        held = len(extents) + len(new)
        found = int((attributes.count(intents) >= min_intent).sum()) if min_intent else held
        yield Progress(work, found, held, held)

        cut, merged = cut.take(order[starts[new]], 0), merged.take(new, 0)
        merged[:, word] |= bit
        extents, intents = np.concatenate([extents, cut]), np.concatenate([intents, merged])

        to_come -= int(attributes.weights[j])
        if to_come < min_intent:
            hopeful = attributes.count(intents) + to_come >= min_intent
            extents, intents = extents[hopeful], intents[hopeful]
    return extents, intents


def _first_concepts(table: Clarified, n_columns: int, multipliers: Words) -> tuple[Words, Words]:
    """Return the concepts of the first few columns, by intersecting all their subsets at once."""
    extents = np.empty((2**n_columns, table.columns.shape[1]), np.uint64)
    extents[:1] = packed.from_ints([(1 << len(table.objects)) - 1], len(table.objects))
    for j in range(n_columns):
        np.bitwise_and(extents[: 2**j], table.columns[j], out=extents[2**j : 2 * 2**j])
    order, starts = _equal_rows(extents, multipliers)
    intents = np.zeros((len(starts), table.rows.shape[1]), np.uint64)
    # Row i of `extents` came from the columns whose bits are set in i.
    intents[:, 0] = np.bitwise_or.reduceat(order, starts)
    return extents.take(order[starts], 0), intents


def _counts_within(sets: Words, column: Words, count: _Counter = packed.sizes) -> Indices:
    """Count each set's members in `column`, a few sets at a time so that they stay in the cache."""
    if sets.size <= _CACHED_WORDS:
        return count(sets & column)
    parts = chunks(len(sets), len(column), _CACHED_WORDS)
    return np.hstack([count(sets[part] & column) for part in parts])


@lru_cache(16)
def _multipliers(count: int) -> Words:
    return np.random.PCG64(0).random_raw(count)


def _equal_rows(sets: Words, multipliers: Words) -> tuple[Indices, Indices]:
    """Return an order that brings equal rows together, and where each run starts."""
    if sets.shape[1] == 1:
        return _runs(sets[:, 0])
    order, starts = _runs(np.einsum("ij,j->i", sets.view(np.uint32), multipliers))
    follows = np.ones(len(order), bool)
    follows[starts] = False
    repeats = np.flatnonzero(follows)
    for part in chunks(len(repeats), sets.shape[1]):
        places = repeats[part]
        if (sets.take(order[places], 0) != sets.take(order[places - 1], 0)).any():
            # Two different rows share a hash, so sort the rows themselves.
            return _runs(sets.view(f"V{8 * sets.shape[1]}").ravel())
    return order, starts


def _runs(keys: Words) -> tuple[Indices, Indices]:
    order = keys.argsort()
    return order, run_starts(keys.take(order))
