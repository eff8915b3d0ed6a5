"""The numerator and denominator of the MEET similarity, for whole blocks of families."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Array, changes, paired, repeated, unpaired

from ..family import Family
from . import limits
from .fingerprints import Catalog, Prints
from .intersections import MAX_OWNERS, meet_catalog
from .ragged import Lists, encode, runs

_FEWEST_SETS, _MOST_SETS = 1000, 20_000  # The bounds on a block's capacity, in sets.
# A block is full once one family's MEETs with all of it are expected to hold this many sets.
_MOST_RESULTS = 500_000


class Block(NamedTuple):
    """Consecutive families, with all that a worker needs to know about them."""

    span: slice  # the positions of the block's families among all families
    lengths: Array  # the number of sets in each family
    sets: Lists  # the sets, with items numbered within this block
    item_numbers: Array  # each item's number across all blocks, ascending
    items: Prints

    @property
    def owners(self) -> Array:
        """The family of each set, counted within the block."""
        return repeated(np.arange(len(self.lengths)), self.lengths)


def blocks_of(sides: Sequence[Sequence[Family]], n_workers: int = 1) -> list[list[Block]]:
    """Cut each side's families into blocks, numbering the items alike in all."""
    families = [family.sets for side in sides for family in side]
    largest = max(map(len, families))
    limits.check_meet(largest**2, limits.MAX_SET_PAIRS, "pairs of sets to intersect")
    _probe_largest_pair(sides)
    sets = encode(chain.from_iterable(families))
    items = Prints.of_items(sets.width)
    # A block must be small enough that one family's MEETs with all of it fit in memory, and that
    # every worker gets a block.
    room = min(limits.MAX_COUNTED_SETS // max(largest, 1), len(sets.lengths) // (2 * n_workers - 1))
    room = min(max(room, _FEWEST_SETS), _MOST_SETS)
    result: list[list[Block]] = [[] for _ in sides]
    row = 0
    for side, blocks in zip(sides, result, strict=True):
        lengths = np.array([len(family) for family in side], np.int64)
        results = _expected_results(sets.take(slice(row, row + lengths.sum())), lengths)
        for span in _spans(lengths.tolist(), results.tolist(), room):
            local, used = sets.take(slice(row, row + lengths[span].sum())).renumbered()
            row += len(local.lengths)
            blocks.append(Block(span, lengths[span], local, used, items.take(used)))
    return result


def own_meets(block: Block) -> Catalog:
    """Return F ⊓ F for each family F of the block."""
    # With a private copy of the items for each family, sets of different families never overlap.
    sets, owners, n_owners = block.sets, block.owners, len(block.lengths)
    rows, copies = sets._replace(
        values=paired(sets.spread(owners), sets.values, sets.width)
    ).renumbered()
    items = block.items.take(unpaired(copies, max(sets.width, 1))[1])
    return meet_catalog(rows, rows.transposed(), items, owners, n_owners)


def meet_totals(
    left: Block, left_own: Catalog | None, right: Block, right_own: Catalog | None, upper: bool
) -> Array:
    """Return ‖F ⊓ G‖ and ‖(F ∪ G) ⊓ (F ∪ G)‖ for each F on the left and G on the right.

    With `upper`, the blocks are the same and only the entries above the diagonal are computed.
    The blocks' `own_meets` are computed here unless they are given.
    """
    left_own = left_own or own_meets(left)
    right_own = right_own or (left_own if upper else own_meets(right))
    n_owners, owners = len(right.lengths), right.owners
    postings = _postings_for(left, right)
    own_sets = left_own.holders.transposed()
    right_totals = right_own.total_items()
    totals = np.zeros((2, len(left.lengths), n_owners), np.int64)
    for f, end in enumerate(np.cumsum(left.lengths)):
        rows = left.sets.take(slice(end - left.lengths[f], end))
        # Each item's list of sets starts with F's own. Skip them, to meet only later families.
        if upper:
            np.add.at(postings.starts, rows.values, 1)
            np.add.at(postings.lengths, rows.values, -1)
        FG = meet_catalog(rows, postings, left.items, owners, n_owners)
        FF = left_own.sets.take(own_sets.take(slice(f, f + 1)).values)
        totals[:, f] = FG.total_items(), right_totals + _added_to(right_own, FF, FG)
    return totals


def pair_totals(F: Family, G: Family) -> tuple[int, int]:
    """Return ‖F ⊓ G‖ and ‖(F ∪ G) ⊓ (F ∪ G)‖."""
    [left], [right] = blocks_of([[F], [G]])
    part, whole = meet_totals(left, None, right, None, upper=False).ravel()
    return int(part), int(whole)


def _probe_largest_pair(sides: Sequence[Sequence[Family]]) -> None:
    """Refuse a huge F ⊓ G from a sample of it, before time goes into F ⊓ F and G ⊓ G."""
    pair = nlargest(2, sides[0], key=len) if len(sides) == 1 else [max(s, key=len) for s in sides]
    if len(pair) == 2 and (n_pairs := len(pair[0]) * len(pair[1])) > limits.MAX_COUNTED_SETS:
        F, G = pair
        stride = max(n_pairs // (2 * limits.MAX_COUNTED_SETS), 1)
        sets = encode([*G.sets, *list(F)[::stride]])
        rows, postings = sets.take(slice(len(G), None)), sets.take(slice(len(G))).transposed()
        # Counting by half of each fingerprint can only undercount, so it never refuses wrongly.
        weights = Prints.of_items(sets.width).high.take(rows.values)
        sums = (
            rows.matrix(weights) @ postings.matrix(np.ones(len(postings.values), np.uint64))
        ).data
        sums.sort()
        limits.check_meet(int(changes(sums).sum()), limits.MAX_COUNTED_SETS, "distinct sets")


def _added_to(GG: Catalog, FF: Prints, FG: Catalog) -> Array:
    """For each G, return ‖·‖ of the sets of F ⊓ F and F ⊓ G that G ⊓ G lacks."""
    in_FF, in_GG = GG.sets.find(FF)
    from_FF = FF.sizes.sum() - GG.holders.take(in_GG).totals(FF.sizes.take(in_FF))

    sizes = FG.sets.sizes.copy()
    sizes[FG.sets.find(FF)[1]] = 0  # from_FF already counts these sets
    fresh = np.flatnonzero(sizes != 0)
    in_fresh, in_GG = GG.sets.find(FG.sets.take(fresh))
    in_FG, n_owners = fresh.take(in_fresh), GG.holders.width
    both = FG.holders.take(in_FG), GG.holders.take(in_GG)
    cells = np.concatenate([paired(each.spread(in_FG), each.values, n_owners) for each in both])
    cells.sort()
    twice, owners = unpaired(cells[~changes(cells)], n_owners)
    known = np.bincount(owners, sizes.take(twice), n_owners).astype(np.int64)
    return from_FF + FG.holders.totals(sizes) - known


def _postings_for(left: Block, right: Block) -> Lists:
    """For each item of the left block, list the sets of the right block that hold it."""
    _, ours, theirs = np.intersect1d(left.item_numbers, right.item_numbers, True, True)
    postings = right.sets.transposed()
    starts, lengths = np.zeros((2, left.sets.width), np.int64)
    starts[ours], lengths[ours] = postings.starts[theirs], postings.lengths[theirs]
    return postings._replace(starts=starts, lengths=lengths)


def _expected_results(sets: Lists, lengths: Array) -> Array:
    """Estimate the intersections of several items that each family has with one like itself."""
    owners = repeated(np.arange(len(lengths)), lengths)
    cells, holders = runs(np.sort(paired(sets.spread(owners), sets.values, sets.width)))
    shared = np.bincount(cells // max(sets.width, 1), holders * (holders - 1), len(lengths))
    pairs = np.maximum(lengths**2, 1)
    # If two sets share m items on average, about m² / 2 of all pairs share two or more.
    return pairs * np.minimum((shared / pairs) ** 2 / 2, 1)


def _spans(lengths: list[int], results: list[float], room: int) -> Iterator[slice]:
    start, filled, expected = 0, 0, 0.0
    for stop, (length, more) in enumerate(zip(lengths, results, strict=True)):
        is_full = filled + length > room or expected + more > _MOST_RESULTS
        if (filled and is_full) or stop - start == MAX_OWNERS:
            yield slice(start, stop)
            start, filled, expected = stop, 0, 0.0
        filled += length
        expected += more
    yield slice(start, len(lengths))
