"""Wrong answers for a web page to offer, which look no different from the right one."""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any, TypeVar

from meetlab.common.names import name_key
from meetlab.families import Family

T = TypeVar("T")


def neighbours(number: int, most: int | None = None) -> list[int]:
    """Return the whole numbers near one, nearest first."""
    near = (number + sign * gap for gap in range(1, 5) for sign in (-1, 1))
    return [n for n in near if n >= 0 and (most is None or n <= most)]


def near_shares(part: int, whole: int) -> list[Fraction]:
    """Return the shares that a miscount gives: of the part first, and then of the whole."""
    return [
        Fraction(k, n) for n in (whole, whole + 1, 2 * whole) for k in neighbours(part, n - 1) if k
    ]


def each_toggled(right: Set[Any], candidates: Iterable[Any]) -> list[set[Any]]:
    """Return the right set with each candidate put in, or left out."""
    return [set(right) ^ {candidate} for candidate in candidates]


def decoys(rng: Random, sets: Iterable[frozenset[T]], items: Collection[T]) -> list[frozenset[T]]:
    """Return a few sets that are not among `sets`, but are like them in size and in items."""
    real = sorted(sets, key=name_key)
    taken = set(real)
    edits = [set(edit) for edit in product(sorted(items, key=name_key), repeat=2)]
    found = []
    for members in rng.sample(real, min(len(real), rng.randint(3, 6))):
        near = [other for edit in edits if (other := members ^ edit) not in taken]
        if alike := [other for other in near if len(other) == len(members)] or near:
            found.append(rng.choice(alike))
            taken.add(found[-1])
    return found


def near_misses(rng: Random, right: Set[frozenset[T]], items: Collection[T]) -> list[set[Any]]:
    """Return the right sets with each one left out, and with each of a few false ones put in."""
    return each_toggled(right, [*right, *decoys(rng, right, items)])


def near_families(rng: Random, right: Family, items: Set[Any]) -> list[Family]:
    """Return the right family with one set too many or too few, in several ways."""
    return list(map(Family, near_misses(rng, right.sets, items)))


def swapped(order: Sequence[T], place: int) -> list[T]:
    """Exchange the member at a place with the next, if there is one."""
    return [*order[:place], *reversed(order[place : place + 2]), *order[place + 2 :]]


def crossed(right: T, slip: Callable[[T], T], other: Callable[[T], T]) -> list[T]:
    """Make each of two independent slips, and both. No one of the four is then the odd one out."""
    return [slip(right), other(right), slip(other(right))]
