"""Many sets in one array, each as a row of 64-bit words."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Indices, chunks, paired, unpaired

Words: TypeAlias = NDArray[np.uint64]

_FEW_CELLS = 2**16
_WIDE = 8  # From this many 64-bit words a set, `fold_runs` is faster than reduceat.


def fold_runs(operation: np.ufunc, sets: Words, starts: Indices) -> Words:
    """Combine each run of sets into one, as ``operation.reduceat`` does. Overwrites `sets`."""
    if sets.shape[1] < _WIDE:
        return operation.reduceat(sets, starts)
    # reduceat is slow on wide sets, since it makes a call for each word of each run. Combining
    # pairs of sets, then pairs of pairs, and so on, handles whole sets at a time.
    counts = np.diff(starts, append=len(sets))
    places = np.arange(len(sets))
    before = places - np.repeat(starts, counts)
    after = np.repeat(counts - 1, counts) - before
    stride = 1
    while len(places := places[(before[places] & stride == 0) & (after[places] >= stride)]):
        sets[places] = operation(sets.take(places, 0), sets.take(places + stride, 0))
        stride *= 2
    return sets.take(starts, 0)


def word_count(width: int) -> int:
    """Return how many words hold a set of `width` bits."""
    return max(1, -(-width // 64))


def _blank(count: int, width: int) -> Words:
    return np.zeros((count, word_count(width)), np.uint64)


def from_ints(sets: Iterable[int], width: int) -> Words:
    """Pack integers of at most `width` bits."""
    n_words = word_count(width)
    data = b"".join([bits.to_bytes(8 * n_words, "little") for bits in sets])
    return np.frombuffer(data, np.uint64).reshape(-1, n_words)


def to_ints(words: Words) -> list[int]:
    """Return each row as an integer."""
    if words.shape[1] == 1:
        return words[:, 0].tolist()
    rows = np.ascontiguousarray(words).view(f"V{8 * words.shape[1]}").ravel().tolist()
    return [int.from_bytes(row, "little") for row in rows]


def from_bools(table: NDArray[np.bool_]) -> Words:
    """Pack the rows of a Boolean table."""
    words = _blank(*table.shape)
    packed = np.packbits(np.ascontiguousarray(table), axis=1, bitorder="little")
    words.view(np.uint8)[:, : packed.shape[1]] = packed
    return words


def to_bools(words: Words, width: int) -> NDArray[np.bool_]:
    """Unpack sets to the rows of a Boolean table."""
    octets = np.ascontiguousarray(words).view(np.uint8)
    return np.unpackbits(octets, axis=1, count=width, bitorder="little").view(np.bool_)


def from_coordinates(sets: NDArray[Any], bits: NDArray[Any], count: int, width: int) -> Words:
    """Build `count` sets from distinct (set, bit) pairs."""
    words = _blank(count, width)
    places = sets.astype(np.intp, copy=False) * words.shape[1] + (bits >> 6)
    # Adding distinct bits is the same as or-ing them, and NumPy has a fast loop for it.
    np.add.at(words.ravel(), places, np.uint64(1) << (bits & 63).astype(np.uint64))
    return words


def coordinates(words: Words) -> tuple[Indices, Indices]:
    """Return the (set, bit) pairs, in order."""
    octets = np.ascontiguousarray(words).view(np.uint8).ravel()
    used = np.flatnonzero(octets != 0)
    found = np.flatnonzero(np.unpackbits(octets.take(used), bitorder="little").view(np.bool_))
    return unpaired(paired(used.take(found >> 3), found & 7, 8), 64 * words.shape[1])


def sizes(words: Words) -> Indices:
    """Count the members of each set."""
    if words.shape[1] == 1:
        return np.bitwise_count(words[:, 0]).astype(np.intp)
    return np.einsum("ij->i", np.bitwise_count(words), dtype=np.intp)


def transpose(words: Words, width: int) -> Words:
    """Return, for each of the `width` bits, the set of the rows that have it."""
    if len(words) * width <= _FEW_CELLS:
        return from_bools(to_bools(words, width).T)
    if sizes(words).sum() < words.size:
        sets, bits = coordinates(words)
        return from_coordinates(bits, sets, width, len(words))
    result = _blank(width, len(words))
    for part in chunks(result.shape[1], 64 * width):
        result[:, part] = from_bools(to_bools(words[64 * part.start : 64 * part.stop], width).T)
    return result


def columns_of(rows: Iterable[int], width: int) -> Words:
    """Return the columns of a table whose rows are integers of at most `width` bits."""
    return transpose(from_ints(rows, width), width)
