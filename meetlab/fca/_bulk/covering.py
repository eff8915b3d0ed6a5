"""The covering relation of many concepts at once."""

from itertools import count

import numpy as np

from meetlab.common.arrays import Indices, paired, run_starts, uneven_chunks, unpaired
from meetlab.errors import LimitError, Remedy

from ..all_concepts import Concepts
from ..limits import MAX_COVERS
from . import packed
from .clarified import Clarified
from .packed import Words

_FEW_WORDS = 2**15
_LEEWAY = 0.04  # How far the count may run ahead of an even pace, as a share of the limit.


def cover_pairs(concepts: Concepts) -> tuple[Indices, Indices]:
    """Return the positions (lower, upper) of every cover, sorted.

    With any two concepts, `concepts` must hold all that lie between them.
    """
    table, order = concepts._table, concepts._order
    extents, intents = concepts._extents.words, concepts._intents.words
    if len(order) ** 2 * extents.shape[1] <= _FEW_WORDS:
        # Comparing all pairs is quick here, and saves a small lattice from importing SciPy.
        sets = extents[order]
        below = ~(sets[:, None] & ~sets).any(axis=2) & ~np.eye(len(sets), dtype=bool)
        lower, upper = np.nonzero(below & (np.matmul(below, below, dtype=np.float32) == 0))
    elif table.has_short_rows():
        upper, lower = _descents(extents, intents, order, table)
    else:
        lower, upper = _descents(intents, extents, order, table.transposed())
    return unpaired(np.sort(paired(lower, upper, len(order))), len(order))


def _descents(
    extents: Words, intents: Words, order: Indices, table: Clarified
) -> tuple[Indices, Indices]:
    """Return (concept, lower cover) pairs.

    Each attribute leads from a concept to the one whose extent is the intersection with its
    column. That one is a cover when every attribute that it gains leads to it.
    """
    from scipy.sparse import csr_array

    def matrix(sets: Words, width: int, weights: Words | None = None) -> csr_array:
        owners, members = packed.coordinates(sets)
        values = np.ones(len(owners), np.uint64) if weights is None else weights[owners]
        starts = owners.searchsorted(np.arange(len(sets) + 1))
        return csr_array((values, members, starts), shape=(len(sets), width))

    rows, objects = table.rows, table.objects
    n, total = len(objects), len(order)
    sizes, intent_sizes = packed.sizes(extents)[order], packed.sizes(intents)[order]
    costs = sizes * (1 + int(packed.sizes(rows).sum()) // max(1, 4 * n)) + extents.shape[1]
    parts = list(uneven_chunks(costs, 2**19))

    # Each object gets a random code, and an extent's code is the sum of its objects' codes. One
    # matrix product then gives the code of every intersection, which is an extent too. A code's low
    # bits count its objects, so an extent that is too small to be listed matches no listed one. If
    # two extents get the same code, the next seed is tried.
    for seed in count():
        weights = _random_words(seed, n) << np.uint64(int(objects.weights.sum()).bit_length())
        weights += objects.weights.astype(np.uint64)
        codes = np.concatenate([matrix(extents[order[part]], n) @ weights for part in parts])
        by_code = np.argsort(codes)
        codes = codes[by_code]
        if len(run_starts(codes)) == total:
            break

    weighted = matrix(rows, 64 * rows.shape[1], weights)
    pairs, n_pairs = [], 0
    # The golden ratio scatters the parts, so that the first few foretell the number of covers.
    for done, k in enumerate(np.argsort(np.arange(len(parts)) * 0.618034 % 1), 1):
        part = parts[k]
        reached = (matrix(extents[order[part]], n) @ weighted).tocoo()
        # searchsorted is several times faster on sorted keys.
        near_first = np.argsort(reached.data)
        sources, wanted = reached.row[near_first].astype(np.intp), reached.data[near_first]
        places = codes.searchsorted(wanted).clip(max=total - 1)
        keys = paired(sources + part.start, by_code[places], total)[codes[places] == wanted]
        keys.sort()
        starts = run_starts(keys)
        above, below = unpaired(keys[starts], total)
        gained = intent_sizes[below] - intent_sizes[above]
        pairs.append(keys[starts[np.diff(starts, append=len(keys)) == gained]])
        n_pairs += len(pairs[-1])
        if n_pairs > MAX_COVERS * min(done / len(parts) + _LEEWAY, 1):
            raise LimitError(
                f"the lattice has more than about {MAX_COVERS:,} covers",
                Remedy("raise {}", "min_extent"),
                Remedy("ask for one concept's with upper_covers and lower_covers"),
            )
    above, below = unpaired(np.concatenate(pairs), total)

    # The sparse product leaves out empty intersections, so the empty extent's covers are added
    # here. It lies directly below each concept that has no other lower cover.
    if sizes.all():
        return above, below
    atoms = np.flatnonzero((np.bincount(above, minlength=total) == 0) & (sizes > 0))
    return np.append(above, atoms), np.append(below, np.full(len(atoms), sizes.argmin()))


def _random_words(seed: int, length: int) -> Words:
    return np.random.PCG64(seed).random_raw(length)
