"""Sets known by fingerprint, so that millions of them can be compared in arrays.

Each item draws two random 64-bit words, and a set's fingerprint is the sum of its items' words,
wrapping around. Two different sets then have the same fingerprint with probability 2⁻¹²⁸.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Array, changes, paired, repeated

from .ragged import Lists


class Prints(NamedTuple):
    """The two fingerprint words and the size of each of some sets."""

    high: Array
    low: Array
    sizes: Array

    @staticmethod
    def of_items(n_items: int) -> "Prints":
        """Draw the fingerprints of the one-item sets."""
        high, low = np.random.default_rng(0).integers(2**64, size=(2, n_items), dtype=np.uint64)
        return Prints(high, low, np.ones(n_items, np.int64))

    @staticmethod
    def join(parts: Sequence["Prints"]) -> "Prints":
        return Prints(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, positions: Array) -> "Prints":
        return Prints(*(column.take(positions) for column in self))

    def distinct(self) -> tuple[Array, Array]:
        """Return one position for each distinct set, by fingerprint, and each set's rank there."""
        order = np.argsort(self.high)
        is_first, low_differs = (changes(word.take(order)) for word in (self.high, self.low))
        # Two different sets have the same `high` half, so sort by `low` too.
        if (low_differs > is_first).any():
            order = np.lexsort((self.low, self.high))
            is_first |= changes(self.low.take(order))
        ranks = np.empty(len(order), np.int64)
        ranks[order] = np.cumsum(is_first) - 1
        return order[is_first], ranks

    def find(self, wanted: "Prints") -> tuple[Array, Array]:
        """Return the positions, in `wanted` and here, of the sets in both. Both are sorted."""
        if len(wanted.high) > len(self.high):  # Looking up the fewer sets is quicker.
            return wanted.find(self)[::-1]
        theirs = np.arange(len(wanted.high))
        ours = np.searchsorted(self.high, wanted.high)
        found_theirs, found_ours = [theirs[:0]], [ours[:0]]
        # The loop runs again only if different sets have the same `high` half.
        while len(theirs):
            near = self.high.take(ours, mode="clip") == wanted.high.take(theirs)
            near &= ours < len(self.high)
            theirs, ours = theirs[near], ours[near]
            same = self.low.take(ours) == wanted.low.take(theirs)
            found_theirs.append(theirs[same])
            found_ours.append(ours[same])
            theirs, ours = theirs[~same], ours[~same] + 1
        return np.concatenate(found_theirs), np.concatenate(found_ours)


class Catalog(NamedTuple):
    """Several families at once: their distinct sets, sorted, and the families that hold each."""

    sets: Prints
    holders: Lists

    @staticmethod
    def merge(parts: Sequence["Catalog"]) -> "Catalog":
        """Join catalogs into a sorted one. The parts may be unsorted, and may repeat a set."""
        sets = Prints.join([part.sets for part in parts])
        firsts, ranks = sets.distinct()
        n_owners = parts[0].holders.width
        bits = n_owners.bit_length()
        cells = repeated(ranks << bits, np.concatenate([part.holders.lengths for part in parts]))
        cells |= np.concatenate([part.holders.values for part in parts])
        cells.sort()
        cells = cells[changes(cells)]
        lengths = np.bincount(cells >> bits, minlength=len(firsts))
        owners = (cells & ((1 << bits) - 1)).astype(np.int32)
        return Catalog(sets.take(firsts), Lists.packed(lengths, owners, n_owners))

    @property
    def sizes(self) -> Array:
        """The size of each set, once for each of its holders."""
        return self.holders.spread(self.sets.sizes)

    def total_items(self) -> Array:
        """Return ‖·‖ of each family."""
        return np.bincount(self.holders.values, self.sizes, self.holders.width).astype(np.int64)

    def shared_items(self, other: "Catalog") -> Array:
        """Return ‖·‖ of the sets that each family has in common with each of `other`."""
        ours, theirs = other.sets.find(self.sets)
        left, right = self.holders.take(ours), other.holders.take(theirs)
        sizes = left.matrix(left.spread(self.sets.sizes.take(ours)))
        return (sizes.T @ right.matrix(np.ones(len(right.values), np.int64))).toarray()


class Membership:
    """Tells which families of a catalog hold which sets, from a table with a bit for each."""

    def __init__(self, catalog: Catalog) -> None:
        self.sets, holders = catalog
        n_sets, self.width = len(holders.lengths), holders.width // 8 + 1
        # The last row stays empty, and stands for any set that the catalog lacks.
        self.table = np.zeros((n_sets + 1) * self.width, np.uint8)
        cells = paired(holders.spread(np.arange(n_sets)), holders.values >> 3, self.width)
        np.add.at(self.table, cells, _bit(holders.values))

    def holds(self, families: Array, wanted: Catalog) -> Array:
        """For each holder of a set in `wanted`, tell if the corresponding family has that set."""
        rows = np.full(len(wanted.sets.sizes), -1)
        theirs, ours = self.sets.find(wanted.sets)
        rows[theirs] = ours
        cells = wanted.holders.spread(rows * self.width) + (families >> 3)
        return self.table.take(cells) & _bit(families) != 0


def _bit(families: Array) -> Array:
    return 1 << (families.astype(np.uint8) & 7)
