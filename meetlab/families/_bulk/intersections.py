"""Many intersections at once, by sparse matrix products.

`rows` lists the items of each set α, and `postings` lists the sets β that hold each item. Their
product, with a weight on each item, adds up the weights over every α ∩ β, and spends no time on
the pairs that share nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, changes, paired, repeated, unpaired
from meetlab.common.names import Name

from ..family import Family
from . import limits
from .fingerprints import Catalog, Prints
from .ragged import Lists, encode, runs

# One 63-bit sort key holds α's row, the intersection as a mask over α, and the family of β.
_ROW_BITS, _MASK_BITS, _OWNER_BITS = 11, 42, 10
MAX_OWNERS = 1 << _OWNER_BITS
_CHUNK_PAIRS = 1 << 20
# When the average pair shares more items than this, decoding masks costs more than it saves.
_DENSE = 4


class Holding(NamedTuple):
    """Who holds α ∩ β in a catalog: the owner of β, plus the offset that α's items all have."""

    owners: Array
    offsets: Array
    width: int  # Every holder is below this.

    def catalog(self, sets: Prints, items: Array, lengths: Array, owners: Array) -> Catalog:
        """List sets, unsorted. Each comes with one of its `items` and the next `lengths` owners."""
        holders = owners + repeated(self.offsets.take(items), lengths)
        return Catalog(sets, Lists.packed(lengths, holders, self.width))


class _Chunk(NamedTuple):
    """Some sets α, with the items renumbered to those that they use."""

    row_numbers: Array
    rows: Lists
    postings: Lists
    items: Prints
    used: Array  # each item's number before renumbering

    def sums(self, *weightings: Array) -> list[csr_array]:
        """Add up over each α ∩ β each weighting, which has one weight for each value of `rows`."""
        postings = self.postings.matrix(np.ones(len(self.postings.values), np.uint64))
        return [self.rows.matrix(weights) @ postings for weights in weightings]

    def suits_masks(self) -> bool:
        starts, lengths, betas, _ = self.postings
        shared = lengths.take(self.rows.values).sum()
        # An α meets only the sets β between the first and the last that hold one of its items.
        reach = betas.take(starts + lengths - 1) - betas.take(starts, mode="clip") + 1
        pairs = len(self.row_numbers) * int(reach[lengths > 0].max())
        return self.rows.lengths.max() <= _MASK_BITS and shared <= _DENSE * pairs


def bulk_meet(F: Family, G: Family) -> Family:
    """Return F ⊓ G, intersecting in Python only one pair for each distinct result."""
    limits.check_meet(len(F) * len(G), limits.MAX_SET_PAIRS, "pairs of sets to intersect")
    alphas, betas = list(F.sets), list(G.sets)
    sets = encode(alphas + betas)
    items = Prints.of_items(sets.width)
    found, pairs = [Prints.of_items(0)], [np.arange(0)]
    overlapping = 0

    def drop_repeats() -> None:
        joined = Prints.join(found)
        firsts, _ = joined.distinct()
        found[:], pairs[:] = [joined.take(firsts)], [np.concatenate(pairs).take(firsts)]
        limits.check_meet(len(firsts), limits.MAX_MEET_SETS, "distinct sets")
        limits.check_meet(found[0].sizes.sum(), limits.MAX_MEET_ITEMS, "items in all")

    postings = sets.take(slice(len(F), None)).transposed()
    for chunk in _chunks(sets.take(slice(len(F))), postings, items):
        prints, layout = _each_intersection(chunk)
        overlapping += layout.nnz
        found.append(prints)
        pairs.append(
            paired(repeated(chunk.row_numbers, np.diff(layout.indptr)), layout.indices, len(G))
        )
        if _is_time_to_merge([len(part) for part in pairs]):
            drop_repeats()
    drop_repeats()
    rows, columns = unpaired(pairs[0], len(G))
    result: list[frozenset[Name]] = [frozenset()] if overlapping < len(F) * len(G) else []
    result += [alphas[row] & betas[column] for row, column in zip(rows, columns, strict=True)]
    return Family(result)


def meet_catalog(rows: Lists, postings: Lists, items: Prints, holding: Holding) -> Catalog:
    """Return every α ∩ β but ∅, with its holders."""
    nothing = np.arange(0)
    parts = [holding.catalog(items.take(nothing), nothing, nothing, nothing)]

    def merge() -> None:
        parts[:] = [Catalog.merge(parts)]
        if len(parts[0].holders.values) > limits.MAX_COUNTED_SETS:
            largest = np.bincount(parts[0].holders.values).max()
            limits.check_meet(largest, limits.MAX_COUNTED_SETS, "distinct sets")

    for chunk in _chunks(rows, postings, items):
        if _is_time_to_merge([len(part.holders.values) for part in parts]):
            merge()
        find = _catalog_by_masks if chunk.suits_masks() else _catalog_by_pairs
        parts += find(chunk, holding._replace(offsets=holding.offsets.take(chunk.used)))
    merge()
    return parts[0]


def _is_time_to_merge(sizes: list[int]) -> bool:
    # Merging only once the new parts outgrow half of the merged one keeps the total work linear.
    return sum(sizes[1:]) > max(sizes[0] // 2, _CHUNK_PAIRS)


def _chunks(rows: Lists, postings: Lists, items: Prints) -> Iterator[_Chunk]:
    """Cut `rows` into pieces whose products fit in memory. Long sets go apart from short ones."""
    partners = np.minimum(rows.sums(postings.lengths), postings.width)
    for kind in (rows.lengths <= _MASK_BITS, rows.lengths > _MASK_BITS):
        numbers = np.flatnonzero(kind & (partners > 0))
        # Each row counts for a minimum load, so that a chunk's row numbers fit in _ROW_BITS.
        load = np.cumsum(np.maximum(partners[numbers], -(-_CHUNK_PAIRS >> _ROW_BITS)))
        for part in np.split(numbers, np.flatnonzero(changes(load // _CHUNK_PAIRS)))[1:]:
            local, used = rows.take(part).renumbered()
            yield _Chunk(part, local, postings.take(used), items.take(used), used)


def _each_intersection(chunk: _Chunk) -> tuple[Prints, csr_array]:
    """Return every non-empty α ∩ β, and an α × β matrix with their sizes in the same order."""
    weights = chunk.items.take(chunk.rows.values)
    *words, sizes = chunk.sums(weights.high, weights.low, weights.sizes.view(np.uint64))
    # SciPy leaves out a sum that happens to be zero; look the entries up if it did.
    high, low = (
        word.data if np.array_equal(word.indices, sizes.indices) else word[sizes.nonzero()]
        for word in words
    )
    return Prints(high, low, sizes.data.view(np.int64)), sizes


def _catalog_by_pairs(chunk: _Chunk, holding: Holding) -> list[Catalog]:
    """List every intersection, repeats included."""
    prints, layout = _each_intersection(chunk)
    items, once = repeated(chunk.rows.firsts, np.diff(layout.indptr)), np.ones(layout.nnz, np.int64)
    return [holding.catalog(prints, items, once, holding.owners.take(layout.indices))]


def _catalog_by_masks(chunk: _Chunk, holding: Holding) -> list[Catalog]:
    """Catalog short sets with one product, fingerprinting only the distinct results."""
    rows, postings, owners = chunk.rows, chunk.postings, holding.owners
    places = np.arange(len(rows.values)) - rows.spread(rows.starts)
    [masks] = chunk.sums(np.uint64(1) << places.astype(np.uint64))
    several = np.flatnonzero(np.bitwise_count(masks.data) > 1)

    keys = masks.data.view(np.int64).take(several)
    per_row = np.diff(np.searchsorted(several, masks.indptr))
    keys |= repeated(np.arange(len(per_row), dtype=np.int64) << _MASK_BITS, per_row)
    keys <<= _OWNER_BITS
    keys |= owners.take(masks.indices.take(several))
    keys.sort()
    keys, n_pairs = runs(keys)
    subsets, n_holders = runs(keys >> _OWNER_BITS)
    holders = keys & (MAX_OWNERS - 1)
    members = _members(rows, subsets)

    table = members.matrix(np.ones(len(members.values), np.int64))
    high, low = (table @ word.view(np.int64) for word in (chunk.items.high, chunk.items.low))
    prints = Prints(high.view(np.uint64), low.view(np.uint64), members.lengths)

    # Most intersections are single items, which are found by counting: {i} is in a MEET exactly
    # when more pairs share i than the larger intersections account for.
    accounted = table.T.tocsr() @ Lists.packed(n_holders, holders, MAX_OWNERS).matrix(n_pairs)
    sharing = postings._replace(values=owners.take(postings.values), width=MAX_OWNERS).matrix(
        postings.spread(np.bincount(rows.values))
    )
    alone = sharing - accounted
    return [
        holding.catalog(prints, members.firsts, n_holders, holders),
        holding.catalog(chunk.items, np.arange(rows.width), np.diff(alone.indptr), alone.indices),
    ]


def _members(rows: Lists, subsets: Array) -> Lists:
    """Return each subset's items. A subset's high bits name a row, and its low bits pick items."""
    masks = subsets & ((1 << _MASK_BITS) - 1)
    sizes = np.bitwise_count(masks).astype(np.int64)
    source = rows.starts.take(subsets >> _MASK_BITS)
    target = np.cumsum(sizes) - sizes
    positions = np.empty(sizes.sum(), np.int64)
    while len(masks):  # peel off each mask's lowest bit
        below = masks - 1
        positions[target] = source + np.bitwise_count(below & ~masks)
        masks &= below
        left = np.flatnonzero(masks != 0)
        masks, source, target = masks.take(left), source.take(left), target.take(left) + 1
    return Lists.packed(sizes, rows.values.take(positions), rows.width)
