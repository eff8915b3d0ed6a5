"""A set of positions as one Python integer, in which bit i says that i is a member."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import TypeVar

T = TypeVar("T")

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def bit_set(places: Iterable[int]) -> int:
    """Return the bit set of some positions.

    >>> bin(bit_set([0, 2, 3]))
    '0b1101'
    """
    return sum(1 << place for place in set(places))


def positions(bits: int) -> Iterator[int]:
    """Yield the positions of the set bits, lowest first.

    >>> list(positions(0b1101))
    [0, 2, 3]
    """
    digits = f"{bits:b}"[::-1]
    position = -1
    while (position := digits.find("1", position + 1)) >= 0:
        yield position


def members(bits: int, names: Sequence[T]) -> Iterator[T]:
    """Yield the names that a bit set selects, in order.

    >>> list(members(0b1101, "abcd"))
    ['a', 'c', 'd']
    """
    if bits.bit_count() * 16 < bits.bit_length():
        return map(names.__getitem__, positions(bits))
    return compress(names, f"{bits:b}".encode()[::-1].translate(_DIGIT_VALUES))
