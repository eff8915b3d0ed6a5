"""A context with equal rows merged and equal columns merged, which has the same lattice."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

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
        return Classes(
            [part.tolist() for part in np.split(self._members, self._starts[-count:])[1:]]
        )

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
        by_row, by_column = (
            packed.sizes(lines).astype(float) for lines in (self.rows, self.columns)
        )
        return bool(by_row @ by_row <= by_column @ by_column)


def clarify(context: Context, min_extent: int, min_intent: int) -> Clarified:
    """Merge equal lines, and drop those too short to be part of a large enough concept."""
    objects = [i for i, row in enumerate(context.rows) if row.bit_count() >= min_intent]
    attributes = [j for j, line in enumerate(context.columns) if line.bit_count() >= min_extent]
    by_row = _classes(context.rows, objects, _mask(attributes, len(context.attributes)))
    by_column = _classes(context.columns, attributes, _mask(objects, len(context.objects)))
    whole_rows = packed.from_ints(
        [context.rows[i] for i in by_row.firsts.tolist()], len(context.attributes)
    )
    columns = packed.transpose(whole_rows, len(context.attributes))[by_column.firsts]
    return Clarified(by_row, by_column, packed.transpose(columns, len(by_row)), columns)


def _mask(kept: list[int], width: int) -> int:
    if len(kept) == width:
        return (1 << width) - 1
    flags = np.zeros((1, width), bool)
    flags[0, kept] = True
    return packed.to_ints(packed.from_bools(flags))[0]


def _classes(lines: tuple[int, ...], kept: Iterable[int], mask: int) -> Classes:
    groups: dict[bytes, list[int]] = {}
    for i in kept:
        # The key is bytes, because Python hashes integers modulo 2**61 - 1, and rows or columns
        # with few crosses would often collide.
        line = lines[i] & mask
        groups.setdefault(line.to_bytes(line.bit_length() // 8 + 1), []).append(i)
    # Those with the fewest crosses go first, so that the searches meet the fewest duplicates.
    return Classes([groups[key] for key in sorted(groups, key=_crosses)])


def _crosses(line: bytes) -> int:
    return int.from_bytes(line).bit_count()
