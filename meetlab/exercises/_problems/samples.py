"""Small families, contexts and graphs: random ones to set, and all the tiny ones to test on."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product
from random import Random
from string import ascii_lowercase
from typing import Any, TypeAlias, TypeVar

from meetlab.common.names import name_key
from meetlab.families import Family
from meetlab.fca import Context

T = TypeVar("T")

# Objects 1, 2, … or P, Q, … with their attributes or labels a, b, …
Rows: TypeAlias = dict[Any, set[Any]]
# A premise and its conclusion.
Rule: TypeAlias = tuple[set[Any], set[Any]]


def attributes_of(rows: Rows) -> list[Any]:
    """Return the attributes or labels in use, in alphabetical order."""
    return sorted(set().union(*rows.values()), key=name_key)


def context_of(rows: Rows) -> Context:
    """Return the context, with its attributes in alphabetical order."""
    return Context(rows, attributes_of(rows))


def rows_of(K: Context) -> Rows:
    """Return each object's set of attributes."""
    return {o: set(K.intent([o])) for o in K.objects}


def subsets(items: Iterable[T], least: int = 0, most: int | None = None) -> list[tuple[T, ...]]:
    """Return the subsets within the given sizes, small ones first."""
    pool = list(items)
    sizes = range(least, (len(pool) if most is None else most) + 1)
    return [subset for size in sizes for subset in combinations(pool, size)]


_possible_rows = cache(subsets)


def letters(n: int) -> str:
    """Return the first letters of the alphabet."""
    return ascii_lowercase[:n]


def random_family(
    rng: Random, n_sets: int, items: Iterable[Any], least: int = 2, most: int = 3
) -> Family:
    """Draw a family of exactly `n_sets` sets."""
    return Family(rng.sample(subsets(items, least, most), n_sets))


def random_rows(rng: Random, n_objects: int, items: str, least: int = 1, most: int = 3) -> Rows:
    """Draw distinct rows that use every item."""
    while True:
        rows = rng.sample(_possible_rows(items, least, most), n_objects)
        if set().union(*rows) == set(items):
            return {o: set(row) for o, row in enumerate(rows, 1)}


def random_context(rng: Random, n: int, items: str, least: int = 1, most: int = 3) -> Context:
    """Draw the context of `random_rows`."""
    return context_of(random_rows(rng, n, items, least, most))


def family_pairs(rng: Random) -> Iterator[tuple[set[frozenset[str]], set[frozenset[str]]]]:
    """Yield every pair of families of up to two sets over ab, then larger random pairs."""
    tiny = subsets(subsets("ab"), most=2)
    larger = (
        [rng.sample(subsets(items), rng.randint(1, most)) for _ in "FG"]
        for items, most in [("abc", 2), ("abcd", 3), (["egg", "jam", "milk", "rice", "tea"], 6)]
        for _ in range(40)
    )
    for F, G in (*product(tiny, tiny), *larger):
        yield set(map(frozenset, F)), set(map(frozenset, G))


def small_rows() -> Iterator[Rows]:
    """Yield contexts: all up to 3 × 3, but for repeated columns and names; then random ones."""
    for n in (1, 2, 3):
        objects = range(1, n + 1)
        for columns in subsets(subsets(objects, least=1), most=3):
            named = list(zip("abc", columns, strict=False))
            yield {o: {a for a, owners in named if o in owners} for o in objects}
    rng = Random(0)
    for n, items, count in [(4, "abc", 25), (4, "abcd", 10), (5, "abcde", 6), (6, "abcde", 3)]:
        for _ in range(count):
            yield {o: {a for a in items if rng.random() < 0.6} for o in range(1, n + 1)}
    # Each subset is an extent here, so no search can stop early.
    yield {o: set("abcde") - {a} for o, a in enumerate("abcde", 1)}
