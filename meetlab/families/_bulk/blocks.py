"""The numerator and denominator of the MEET similarity, for whole blocks of families."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Array, changes, paired, repeated, uneven_chunks, unpaired

from ..family import Family
from . import limits
from .fingerprints import Catalog, Membership, Prints
from .intersections import MAX_OWNERS, Holding, meet_catalog
from .ragged import Lists, encode, runs

_FEWEST_SETS, _MOST_SETS = 1000, 20_000  # The bounds on a block's capacity, in sets.
# A block is full once one family's MEETs with all of it are expected to hold this many sets.
_MOST_RESULTS = 500_000
_WHOLE = 1_000_000  # Shares of a block are counted in millionths.
_BATCH_PAIRS = 300_000  # Small families are taken together, up to about this many pairs of sets.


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

    def with_private_items(self) -> tuple[Lists, Array, Array]:
        """Give each family its own copy of each item, so that no two families' sets overlap.

        Returns the sets, and each copy's family and item.
        """
        sets = self.sets
        copies = paired(sets.spread(self.owners), sets.values, sets.width)
        rows, used = sets._replace(values=copies).renumbered()
        return rows, *unpaired(used, max(sets.width, 1))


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
        # A family takes its share of a block's sets, results or owners, whichever is largest.
        shares = np.maximum(lengths / room, results / _MOST_RESULTS).clip(1 / (MAX_OWNERS - 1))
        for span in uneven_chunks(np.ceil(shares * _WHOLE).astype(np.int64), _WHOLE):
            local, used = sets.take(slice(row, row + lengths[span].sum())).renumbered()
            row += len(local.lengths)
            blocks.append(Block(span, lengths[span], local, used, items.take(used)))
    return result


def own_meets(block: Block) -> Catalog:
    """Return F ⊓ F for each family F of the block."""
    rows, _, items = block.with_private_items()
    holding = Holding(block.owners, np.zeros_like(items), len(block.lengths))
    return meet_catalog(rows, rows.transposed(), block.items.take(items), holding)


def meet_totals(
    left: Block, left_own: Catalog | None, right: Block, right_own: Catalog | None, upper: bool
) -> Array:
    """Return ‖F ⊓ G‖ and ‖(F ∪ G) ⊓ (F ∪ G)‖ for each F on the left and G on the right.

    With `upper`, the blocks are the same and only the entries above the diagonal are right.
    The blocks' `own_meets` are computed here unless they are given.
    """
    FF = left_own or own_meets(left)
    GG = right_own or (FF if upper else own_meets(right))
    n_right = len(right.lengths)
    # The denominator starts as ‖F ⊓ F ∪ G ⊓ G‖, and gains the sets that only F ⊓ G has.
    whole = np.add.outer(FF.total_items(), GG.total_items()) - FF.shared_items(GG)
    part = np.zeros_like(whole)
    in_FF, in_GG = Membership(FF), Membership(GG)
    for span, FG in _meets(left, right, upper):
        f, g = unpaired(FG.holders.values, n_right)
        is_known = in_FF.holds(f + span.start, FG) | in_GG.holds(g, FG)
        added = np.bincount(FG.holders.values, FG.sizes * ~is_known, FG.holders.width)
        part[span] = FG.total_items().reshape(-1, n_right)
        whole[span] += added.astype(np.int64).reshape(-1, n_right)
    return np.stack([part, whole])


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


def _meets(left: Block, right: Block, upper: bool) -> Iterator[tuple[slice, Catalog]]:
    """Yield a few F at a time, and their MEETs. A holder is the number of a pair (F, G)."""
    rows, families, items = left.with_private_items()
    postings = _postings(right, left.item_numbers.take(items), families + 1 if upper else 0)
    prints = left.items.take(items)
    owners, n_right, ends = right.owners, len(right.lengths), np.cumsum([0, *left.lengths])
    work = np.bincount(left.owners, rows.sums(postings.lengths), len(left.lengths))
    for span in uneven_chunks(work.astype(np.int64), _BATCH_PAIRS):
        width = len(left.lengths[span]) * n_right
        holding = Holding(owners, (families - span.start) * n_right, width)
        own = rows.take(slice(ends[span.start], ends[span.stop]))
        yield span, meet_catalog(own, postings, prints, holding)


def _postings(block: Block, item_numbers: Array, first_family: Array | int) -> Lists:
    """List for each item the block's sets that hold it, from a given family on."""
    postings, width = block.sets.transposed(), len(block.lengths)
    keys = paired(postings.spread(block.item_numbers), block.owners.take(postings.values), width)
    lowest = item_numbers.astype(np.int64) * width
    starts, ends = keys.searchsorted(lowest + first_family), keys.searchsorted(lowest + width)
    return postings._replace(starts=starts, lengths=ends - starts)


def _expected_results(sets: Lists, lengths: Array) -> Array:
    """Estimate the intersections of several items that each family has with one like itself."""
    owners = repeated(np.arange(len(lengths)), lengths)
    cells, holders = runs(np.sort(paired(sets.spread(owners), sets.values, sets.width)))
    shared = np.bincount(cells // max(sets.width, 1), holders * (holders - 1), len(lengths))
    pairs = np.maximum(lengths**2, 1)
    # If two sets share m items on average, about m² / 2 of all pairs share two or more.
    return pairs * np.minimum((shared / pairs) ** 2 / 2, 1)
