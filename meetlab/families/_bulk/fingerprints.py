"""Sets known by fingerprint, so that millions of them can be compared in arrays.

Each item draws two random 64-bit words, and a set's fingerprint is the sum of its items' words,
wrapping around. Two different sets then have the same fingerprint with probability 2⁻¹²⁸.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Array, changes, repeated

from .ragged import Lists, runs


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
        """Return the positions, in `wanted` and here, of the sets in both. `self` is sorted."""
        theirs = np.arange(len(wanted.high))
        ours = np.searchsorted(self.high, wanted.high)
        found_theirs, found_ours = [theirs[:0]], [ours[:0]]
        # The loop runs again only if different sets have the same `high` half.
        while len(theirs) and len(self.high):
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
    def build(sets: Prints, lengths: Array, owners: Array, n_owners: int) -> "Catalog":
        """Record that each set is held by the next `lengths` of `owners`. Repeats are dropped."""
        firsts, ranks = sets.distinct()
        bits = n_owners.bit_length()
        cells = repeated(ranks << bits, lengths)
        cells |= owners
        cells.sort()
        cells = runs(cells)[0]
        lengths = np.bincount(cells >> bits, minlength=len(firsts))
        owners = (cells & ((1 << bits) - 1)).astype(np.int32)
        return Catalog(sets.take(firsts), Lists.packed(lengths, owners, n_owners))

    @staticmethod
    def merge(parts: Sequence["Catalog"]) -> "Catalog":
        if len(parts) == 1:
            return parts[0]
        return Catalog.build(
            Prints.join([part.sets for part in parts]),
            np.concatenate([part.holders.lengths for part in parts]),
            np.concatenate([part.holders.values for part in parts]),
            parts[0].holders.width,
        )

    def total_items(self) -> Array:
        """Return ‖·‖ of each family."""
        return self.holders.totals(self.sets.sizes)
