"""A context with equal rows merged and equal columns merged, which has the same lattice."""

from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from meetlab.common.arrays import Indices

from ..context import Context
from . import packed
from .packed import Words


class Classes:
    """One side of a clarified context: bit k stands for all the names in ``groups[k]``."""

    def __init__(self, groups: list[list[int]]) -> None:
        self.weights = np.fromiter(map(len, groups), np.intp, len(groups))
        self._members = np.fromiter(chain.from_iterable(groups), np.intp)
        self._starts = self.weights.cumsum() - self.weights
        self.firsts = self._members[self._starts]

    def __len__(self) -> int:
        return len(self.weights)

    def last(self, count: int) -> "Classes":
        """Return the last classes alone."""
        groups = np.split(self._members, self._starts[-count:])[1:]
        return Classes([group.tolist() for group in groups])

    def count(self, sets: Words) -> Indices:
        """Return how many names each set stands for."""
        counts = packed.sizes(sets)
        if len(self._members) > len(self):
            extra = self.weights - 1
            for digit in range(int(extra.max()).bit_length()):
                classes = packed.from_bools((extra[None] >> digit & 1).astype(bool))
                counts += packed.sizes(sets & classes) << digit
        return counts

    def expand(self, sets: Words) -> tuple[Indices, Indices]:
        """Return (set, position of a name in the context) pairs, ordered by set."""
        owners, classes = packed.coordinates(sets)
        if len(self._members) == len(self):
            return owners, self._members[classes]
        weights = self.weights[classes]
        shifts = np.repeat(self._starts[classes] - (np.cumsum(weights) - weights), weights)
        return np.repeat(owners, weights), self._members[shifts + np.arange(len(shifts))]


@dataclass(frozen=True, eq=False)
class Clarified:
    """A clarified cross table, by rows and by columns."""

    objects: Classes
    attributes: Classes
    rows: Words
    columns: Words

    def transposed(self) -> "Clarified":
        """Exchange objects and attributes, which turns the lattice upside down."""
        return Clarified(self.attributes, self.objects, self.columns, self.rows)

    def longest_columns(self, count: int) -> "Clarified":
        """Keep the columns with the most crosses. This part has no more concepts than the whole."""
        columns = self.columns[-count:]
        rows = packed.transpose(columns, len(self.objects))
        return Clarified(self.objects, self.attributes.last(count), rows, columns)

    def has_short_rows(self) -> bool:
        """Say whether fewer pairs of crosses share a row than share a column."""
        by_row, by_column = map(packed.sizes, (self.rows, self.columns))
        return bool(by_row.astype(float) @ by_row <= by_column.astype(float) @ by_column)


def clarify(context: Context, min_extent: int, min_intent: int) -> Clarified:
    """Merge equal lines, and drop those too short to be part of a large enough concept."""
    objects = [row.bit_count() >= min_intent for row in context.rows]
    attributes = [column.bit_count() >= min_extent for column in context.columns]
    by_row = _classes(context.rows, objects, attributes)
    by_column = _classes(context.columns, attributes, objects)
    rows = [context.rows[i] for i in by_row.firsts.tolist()]
    columns = packed.columns_of(rows, len(context.attributes))[by_column.firsts]
    return Clarified(by_row, by_column, packed.transpose(columns, len(by_row)), columns)


def _classes(lines: tuple[int, ...], is_kept: list[bool], keeps_bit: list[bool]) -> Classes:
    mask = int.from_bytes(np.packbits(np.array(keeps_bit, bool), bitorder="little").data, "little")
    groups: dict[bytes, list[int]] = {}
    for i in compress(range(len(lines)), is_kept):
        # The key is bytes, because Python hashes integers modulo 2**61 - 1, and rows or columns
        # with few crosses would often collide.
        line = lines[i] & mask
        groups.setdefault(line.to_bytes(line.bit_length() // 8 + 1), []).append(i)
    # Those with the fewest crosses go first, so that the searches meet the fewest duplicates.
    return Classes(sorted(groups.values(), key=lambda group: (lines[group[0]] & mask).bit_count()))
