"""Many lists of integers in one array: the items of sets, or the sets that hold items."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, changes, repeated
from meetlab.common.names import Name


class Lists(NamedTuple):
    """List ``i`` is ``values[starts[i]:][:lengths[i]]``, and every value is below `width`.

    This is a sparse matrix without SciPy's checks, which cost more than most steps here do.
    """

    starts: Array
    lengths: Array
    values: Array
    width: int

    @staticmethod
    def packed(lengths: Array, values: Array, width: int) -> "Lists":
        """Cut `values` into consecutive lists. The methods below `take` need this layout."""
        return Lists(np.cumsum(lengths) - lengths, lengths, values, width)

    def take(self, which: Array | slice) -> "Lists":
        """Return some of the lists, packed."""
        lengths = self.lengths[which]
        starts = np.cumsum(lengths) - lengths
        positions = repeated(self.starts[which] - starts, lengths)
        positions += np.arange(len(positions))
        return Lists(starts, lengths, self.values.take(positions), self.width)

    @property
    def firsts(self) -> Array:
        """The first value of each list. None may be empty."""
        return self.values.take(self.starts)

    def spread(self, per_list: Array) -> Array:
        """Repeat each list's entry of `per_list` for each of its values."""
        return repeated(per_list, self.lengths)

    def sums(self, weights: Array) -> Array:
        """For each list, add up the `weights` of its values."""
        running = np.zeros(len(self.values) + 1, weights.dtype)
        np.cumsum(weights.take(self.values), out=running[1:])
        return running.take(self.starts + self.lengths) - running.take(self.starts)

    def renumbered(self) -> tuple["Lists", Array]:
        """Number the values that occur from 0. Also return their old numbers, ascending."""
        used, values = np.unique(self.values, return_inverse=True)
        return self._replace(values=values, width=len(used)), used

    def transposed(self) -> "Lists":
        """For each possible value, list the lists that hold it, ascending."""
        columns = self.matrix(np.ones(len(self.values), bool)).tocsc()
        lengths = np.diff(columns.indptr).astype(np.int64)
        return Lists.packed(lengths, columns.indices, len(self.lengths))

    def matrix(self, entries: Array) -> csr_array:
        """Return the sparse matrix with one row a list and one of `entries` for each value."""
        index = np.int32 if len(self.values) < 2**31 else np.int64
        ends = np.append(self.starts, len(self.values)).astype(index)
        columns = self.values.astype(index, copy=False)
        return csr_array((entries, columns, ends), (len(self.lengths), self.width))


def encode(sets: Iterable[Collection[Name]]) -> Lists:
    """Number the items, and return each set's numbers."""
    sets = list(sets)
    lengths = np.fromiter(map(len, sets), np.int64, len(sets))
    numbers: dict[Name, int] = defaultdict(count().__next__)
    items = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sets)), np.int32)
    return Lists.packed(lengths, items, len(numbers))


def runs(values: Array) -> tuple[Array, Array]:
    """Return the value and the length of each run of equal values."""
    bounds = np.append(changes(values), True).nonzero()[0]
    return values.take(bounds[:-1]), bounds[1:] - bounds[:-1]
