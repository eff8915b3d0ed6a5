"""All concepts of a sparse table: grow intents depth-first, thousands of tree nodes at a time.

This is FCFIND's tree with the roles of objects and attributes exchanged. An extent is a list of
objects here, so a node costs as much as its objects have crosses, whatever the table's size.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Indices, chunks, paired, run_starts, uneven_chunks, unpaired

from . import packed
from .clarified import Clarified
from .packed import Words
from .progress import Progress, Search

_BATCH_CROSSES = 2**17  # keeps a batch's arrays in the processor's cache
_BATCH_WORDS = 2**17
_LOW_BITS = np.array([(1 << count) - 1 for count in range(65)], np.uint64)


class _Nodes(NamedTuple):
    intents: Words
    tails: Indices  # the attribute that each node added
    candidates: Words  # the attributes that each node's children may add
    objects: Indices  # the extents, end to end
    owners: Indices  # the node of each entry of `objects`


def by_occurrences(table: Clarified, min_extent: int, min_intent: int) -> Search:
    """Walk the tree of a table that has at least one object."""
    n = len(table.objects)
    everything = packed.from_bools(np.ones((1, len(table.attributes)), bool))
    top = np.bitwise_and.reduce(table.rows, keepdims=True)
    root = _Nodes(top, np.zeros(1, np.intp), everything & ~top, np.arange(n), np.zeros(n, np.intp))
    extents, intents = [], []
    work = found = visited = 0
    stack = [iter([root])]
    while stack:
        nodes = next(stack[-1], None)
        if nodes is None:
            stack.pop()
            continue
        own = packed.from_coordinates(nodes.owners, nodes.objects, len(nodes.intents), n)
        large = table.attributes.count(nodes.intents) >= min_intent if min_intent else slice(None)
        extents.append(own[large])
        intents.append(nodes.intents[large])
        found += len(intents[-1])
        visited += len(nodes.intents)

        extensions = _extensions(table, nodes)
        work += (len(nodes.objects) + len(extensions[-1])) * (table.rows.shape[1] + 8)
        yield Progress(work, found, found, visited)
        stack.append(_children(table, nodes, min_extent, min_intent, *extensions))
        del extensions

    if not (table.rows == everything).all(axis=1).any():
        extents.append(packed.from_bools(np.zeros((1, n), bool)))
        intents.append(everything)
    return np.concatenate(extents), np.concatenate(intents)


def _children(
    table: Clarified,
    nodes: _Nodes,
    min_extent: int,
    min_intent: int,
    parents: Indices,
    tails: Indices,
    counts: Indices,
    objects: Indices,
) -> Iterator[_Nodes]:
    """Yield, in batches, the extensions that are new concepts."""
    fan_out = len(objects) // len(nodes.objects) + 1
    if min_extent:
        supports = np.add.reduceat(table.objects.weights[objects], np.cumsum(counts) - counts)
        large = supports >= min_extent
        objects = objects[np.repeat(large, counts)]
        parents, tails, counts = parents[large], tails[large], counts[large]
    if not len(parents):
        return

    intents, first_gains = _close(table.rows, nodes.intents, parents, tails, counts, objects)
    # If adding an attribute also adds one that comes before the parent's tail, it would give a
    # duplicate everywhere below the parent too. So the children do not inherit it.
    useful = first_gains >= nodes.tails[parents]
    inherited = packed.from_coordinates(
        parents[useful], tails[useful], len(nodes.intents), len(table.attributes)
    )
    new = first_gains == tails
    objects = objects[np.repeat(new, counts)]
    parents, tails, counts = parents[new], tails[new], counts[new]

    n_words = intents.shape[1]
    ends = np.cumsum(counts)
    costs = counts * (fan_out * (1 + n_words // 8)) + table.columns.shape[1] // 8
    for part in uneven_chunks(costs, _BATCH_CROSSES):
        earlier = _LOW_BITS[np.clip(tails[part, None] - 64 * np.arange(n_words), 0, 64)]
        candidates = inherited.take(parents[part], 0) & ~(intents[part] | earlier)
        if min_intent:
            candidates[table.attributes.count(intents[part] | candidates) < min_intent] = 0
        owners = np.repeat(np.arange(len(candidates)), counts[part])
        end = ends[part.stop - 1]
        yield _Nodes(
            intents[part], tails[part], candidates, objects[end - len(owners) : end], owners
        )


def _extensions(table: Clarified, nodes: _Nodes) -> tuple[Indices, Indices, Indices, Indices]:
    """Return each (node, candidate attribute) that has objects, their number, and the objects."""
    object_digits = len(table.objects).bit_length()
    attribute_digits = len(table.attributes).bit_length()
    pieces = []
    for part in chunks(len(nodes.objects), table.rows.shape[1], _BATCH_WORDS):
        objects, owners = nodes.objects[part], nodes.owners[part]
        entries, added = packed.coordinates(
            table.rows.take(objects, 0) & nodes.candidates.take(owners, 0)
        )
        heads = paired(owners, objects, 1 << attribute_digits + object_digits)
        pieces.append(paired(added, heads.take(entries), 1 << object_digits))
    # One number holds (node, attribute, object), so that one plain sort groups them.
    keys = np.concatenate(pieces)
    keys.sort()
    objects = (keys & (1 << object_digits) - 1).astype(np.intp, copy=False)
    keys >>= object_digits
    starts = run_starts(keys)
    parents, tails = unpaired(keys.take(starts), 1 << attribute_digits)
    counts = np.diff(starts, append=len(keys))
    return parents, tails, counts, objects


def _close(
    rows: Words, before: Words, parents: Indices, tails: Indices, counts: Indices, objects: Indices
) -> tuple[Words, Indices]:
    """Return the intents of the new children, and the first attribute that each child gains.

    A child is a duplicate when the first attribute that it gains is not the one that it added.
    """
    ends = np.cumsum(counts)
    intents, first_gains = [], []
    for part in uneven_chunks(counts * rows.shape[1], _BATCH_WORDS):
        starts = ends[part] - counts[part]
        members = objects[starts[0] : ends[part.stop - 1]]
        closed = packed.fold_runs(np.bitwise_and, rows.take(members, 0), starts - starts[0])
        first_gains.append(_lowest_bits(closed & ~before.take(parents[part], 0)))
        intents.append(closed.compress(first_gains[-1] == tails[part], axis=0))
    return np.concatenate(intents), np.concatenate(first_gains)


def _lowest_bits(sets: Words) -> Indices:
    places = (sets != 0).argmax(axis=1)
    words = sets.ravel().take(places + np.arange(0, sets.size, sets.shape[1]))
    return 64 * places + np.bitwise_count(~words & (words - np.uint64(1)))
