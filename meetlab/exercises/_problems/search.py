"""Lesson 7: surprising search."""

from collections.abc import Callable, Iterator, Mapping, Set
from itertools import product
from math import isfinite
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from meetlab.errors import InputError
from meetlab.errors import as_number as as_option
from meetlab.fca import Context, concepts, fcfind

from .._judging.answers import OBJECTS, as_number, as_pair, as_set, first, same_members
from .._judging.functions import Case, FunctionTask, without_repeats
from ..notes import NoteTable, literal, table
from ..problem import Problem, Wrong
from .choices import each_toggled, near_misses
from .concepts import (
    EXTENTS,
    MOST_CONCEPTS,
    as_extents,
    check_closed,
    concept_table,
    extents_code,
)
from .options import MOST_OBJECTS, as_size, check_count, is_own, own_context, own_names, plain
from .samples import random_rows
from .tables import context_of, cross_table, in_full

_RULE = (
    "An object is relevant when its distance from the query is at most δ_M, far when its place on"
    " the label line is more than δ_L from the query's, and surprising when it is both."
)


class _Query(NamedTuple):
    distance: dict[Any, float]
    place: dict[Any, float]
    query_place: float
    delta_m: float
    delta_l: float

    def gap(self, o: Any) -> float:
        # Rounded, so that 0.4 − 0.1 is 0.3, as on paper.
        return round(abs(self.query_place - self.place[o]), 9)

    def relevant(self) -> set[Any]:
        return {o for o, distance in self.distance.items() if distance <= self.delta_m}

    def far(self) -> set[Any]:
        return {o for o in self.place if self.gap(o) > self.delta_l}

    def surprising(self) -> set[Any]:
        return self.relevant() & self.far()

    def verdict(self, o: Any) -> str:
        if o not in self.place:
            return "not in the table"
        near = f"distance {self.distance[o]} {{}} {self.delta_m:.12g}"
        gap = f"|{self.query_place} − {self.place[o]}| = {self.gap(o)} {{}} {self.delta_l:.12g}"
        if o not in self.relevant():
            return f"not relevant: {near.format('>')}"
        if o not in self.far():
            return f"not far: {gap.format('≤')}"
        return f"surprising: {near.format('≤')} and {gap.format('>')}"

    def facts(self) -> NoteTable:
        rows = [["distance", *self.distance.values()], ["place", *self.place.values()]]
        return table(["object", *self.place], rows)

    def verdicts(self) -> NoteTable:
        return table(["object", "verdict"], ([o, self.verdict(o)] for o in self.place))


def _random_query(rng: Random, n: int) -> _Query:
    steps = 10 if n < 10 else 20
    distance = {o: k / steps for o, k in enumerate(rng.sample(range(1, steps), n), 1)}
    place: dict[Any, float] = dict(enumerate(rng.sample(range(1, 13), n), 1))
    return _Query(distance, place, rng.randint(5, 8), rng.randint(5, 7) / 10, rng.randint(2, 3))


def _own_number(value: Any, name: str) -> float:
    if not isfinite(number := as_option(value, name)):
        raise InputError(f"must be finite, not {number}", argument=name)
    return int(number) if isinstance(value, Integral) else number


def _own_query(distance: Any, place: Any, **numbers: Any) -> _Query:
    for name, values in ("distance", distance), ("place", place):
        if not hasattr(values, "items"):
            raise TypeError(f"{name} must map each object to a number")
    check_count(len(distance), "objects", 2, MOST_OBJECTS)
    distance = {plain(o): _own_number(x, "each distance") for o, x in distance.items()}
    place = dict(place.items())
    if odd := set(distance) ^ set(place):
        raise InputError(f"give {first(odd)!r} both a distance and a place")
    place = {o: _own_number(place[o], "each place") for o in distance}
    return _Query(distance, place, **{name: _own_number(x, name) for name, x in numbers.items()})


def _compare(got: Set[Any], expected: Set[Any], *arguments: Any) -> None:
    verdict = _Query(*arguments).verdict
    same_members(
        got,
        expected,
        lambda o: f"Object {o!r} is {verdict(o)}.",
        lambda o: f"Object {o} is missing. It is {verdict(o)}.",
    )


def _is_telling(query: _Query) -> bool:
    found = query.surprising()
    both_sides = len({query.place[o] > query.query_place for o in found}) == 2
    on_the_edge = any(query.gap(o) == query.delta_l for o in query.relevant())
    return both_sides and on_the_edge and query.far() != found


def surprising_by_hand(
    rng: Random,
    *,
    distance: Mapping[Any, float] | None = None,
    place: Mapping[Any, float] | None = None,
    query_place: float | None = None,
    delta_m: float | None = None,
    delta_l: float | None = None,
    size: int | None = None,
) -> Problem:
    given = dict(zip(_Query._fields, [distance, place, query_place, delta_m, delta_l], strict=True))
    vectors = {}
    if is_own(size, given):
        query = _own_query(**given)
        landing = f"The query lands at {query.query_place}."
        hint = "Work out each object's gap from the query on the line."
    else:
        n = as_size(size, 7, 5, 12)
        while not _is_telling(query := _random_query(rng, n)):
            pass
        q = (rng.randint(1, 3), rng.randint(1, 2), 1)
        w = (2, -1, query.query_place - 2 * q[0] + q[1])
        vectors = {"q": q, "w": w}
        landing = f"The query q = {q} lands at w·q, where w = {w}."
        hint = f"Multiply w and q term by term and add: the query lands at {query.query_place}."
    found = query.surprising()
    return Problem(
        question=[
            f"{_RULE} {landing} With δ_M = {query.delta_m} and δ_L = {query.delta_l}, which"
            " objects are surprising?",
            query.facts(),
            OBJECTS,
        ],
        judge=lambda answer: _compare(as_set(answer), found, *query),
        hints=[
            hint,
            "Far objects lie on both sides of the query. A gap of exactly δ_L is not far.",
        ],
        working=[f"The query lands at {query.query_place}.", query.verdicts()],
        solution=f"answer = {literal(found)}",
        data=vectors | query._asdict(),
        mistakes=each_toggled(found, query.place),
    )


def _needs_both_thresholds(query: _Query) -> bool:
    wanted = query.surprising()
    return 2 <= len(wanted) <= 3 and wanted not in (query.far(), query.relevant())


def _random_thresholds(rng: Random, n: int) -> _Query:
    while True:
        query = _random_query(rng, n)
        query = query._replace(delta_m=rng.randint(3, 8) / 10, delta_l=rng.randint(1, 4))
        if _needs_both_thresholds(query):
            break
    guesses = product(range(1, 10), range(9))
    outcomes = [query._replace(delta_m=m / 10, delta_l=gap).surprising() for m, gap in guesses]
    if outcomes.count(query.surprising()) <= 6:
        return query
    # Many guesses would solve this problem. So the objects move away from the query on the label
    # line, and δ_L grows to match, beyond the usual guesses.
    more, middle = rng.randint(4, 30), query.query_place
    return query._replace(
        place={o: x + 2 * more * (x >= middle) for o, x in query.place.items()},
        query_place=middle + more,
        delta_l=query.delta_l + more,
    )


def _tightest(query: _Query, wanted: Set[Any]) -> _Query:
    """Return the query with the thresholds that admit the wanted objects, and fewest others."""
    least = min(map(query.gap, wanted))
    below = max((gap for o in query.place if (gap := query.gap(o)) < least), default=0)
    return query._replace(delta_m=max(query.distance[o] for o in wanted), delta_l=below)


def _own_thresholds(rng: Random, query: _Query, wanted: Any) -> _Query:
    if wanted is None:
        tried = [_tightest(query, {o, p}) for o, p in product(query.place, repeat=2)]
        rng.shuffle(tried)
        query = max(tried, key=lambda one: (_needs_both_thresholds(one), bool(one.surprising())))
        wanted = query.surprising()
    wanted = own_names(wanted, "wanted", query.place, "object")
    check_count(len(wanted), "wanted objects", 1, MOST_OBJECTS)
    query = _tightest(query, wanted)
    if odd := query.surprising() ^ wanted:
        change = "take it out of" if first(odd) in wanted else "add it to"
        raise InputError(f"no thresholds set {first(odd)!r} apart; {change} wanted=")
    return query


def choose_thresholds(
    rng: Random,
    *,
    distance: Mapping[Any, float] | None = None,
    place: Mapping[Any, float] | None = None,
    query_place: float | None = None,
    wanted: Any = None,
    size: int | None = None,
) -> Problem:
    given = {"distance": distance, "place": place, "query_place": query_place}
    if is_own(size, given, wanted=wanted):
        query = _own_thresholds(rng, _own_query(**given, delta_m=0, delta_l=0), wanted)
    else:
        query = _random_thresholds(rng, as_size(size, 8, 5, 12))
    wanted = query.surprising()

    def judge(answer: Any) -> None:
        delta_m, delta_l = map(as_number, as_pair(answer, "`(delta_m, delta_l)`"))
        chosen = query._replace(delta_m=delta_m, delta_l=delta_l)
        same_members(
            chosen.surprising(),
            wanted,
            lambda o: f"With those, object {o} too is {chosen.verdict(o)}.",
            lambda o: f"With those, object {o} is {chosen.verdict(o)}.",
        )

    return Problem(
        question=[
            f"{_RULE} The query lands at {query.query_place}. Choose δ_M and δ_L so that the"
            f" surprising objects are exactly {literal(wanted)}.",
            query.facts(),
        ],
        judge=judge,
        hints=[
            "Work out each object's gap from the query on the line.",
            "Make δ_M just large enough, and δ_L just small enough, for the wanted objects.",
        ],
        working=[query.verdicts()],
        solution=f"answer = ({query.delta_m}, {query.delta_l})",
        data={
            "distance": query.distance,
            "place": query.place,
            "query_place": query.query_place,
            "wanted": wanted,
        },
        stub="answer = (..., ...)  # delta_m, delta_l",
    )


def _outcome(whole: Context, query: _Query) -> tuple[int, int]:
    """Count the concepts of the relevant objects that the search finds, and those that it skips."""
    K = whole.restrict(query.relevant())
    far, extents = K.object_bits(query.surprising()), list(concepts(K, min_extent=1).extent_bits())
    n_found = sum(bool(extent & far) for extent in extents)
    return n_found, len(extents) - n_found


def _placed_at_random(rng: Random, whole: Context) -> _Query:
    """Give an instructor's objects distances and places, for which the search skips something."""
    while True:
        query = _random_query(rng, 1)._replace(
            distance={o: rng.randint(1, 9) / 10 for o in whole.objects},
            place={o: rng.randint(1, 12) for o in whole.objects},
        )
        if 0 < len(query.surprising()) <= 3 and query.surprising() < query.relevant():
            return query


def search_by_hand(
    rng: Random,
    *,
    context: Any = None,
    distance: Mapping[Any, float] | None = None,
    place: Mapping[Any, float] | None = None,
    query_place: float | None = None,
    delta_m: float | None = None,
    delta_l: float | None = None,
    size: int | None = None,
) -> Problem:
    given = dict(zip(_Query._fields, [distance, place, query_place, delta_m, delta_l], strict=True))
    if is_own(size, {"context": context}, **given):
        whole = own_context(context)
        query = _own_query(**given) if is_own(None, given) else _placed_at_random(rng, whole)
        if odd := set(whole.objects) ^ set(query.place):
            raise InputError(f"give {first(odd)!r} a row, a distance and a place")
        check_count(len(query.surprising()), "surprising objects", 1, MOST_OBJECTS)
        check_count(_outcome(whole, query)[0], "extents in the answer", 1, MOST_CONCEPTS)
    else:
        n = as_size(size, 5, 5, 9)
        while True:
            query, whole = _random_query(rng, n), context_of(random_rows(rng, n, "abcd", 2, 3))
            if len(query.relevant()) == min(n - 1, 6):
                n_found, n_skipped = _outcome(whole, query)
                if 3 <= n_found <= n and n_skipped:
                    break
    relevant, surprising = query.relevant(), query.surprising()
    K = whole.restrict(relevant)
    found = list(fcfind(K, surprising))

    def judge(answer: Any) -> None:
        got = as_extents(answer)
        if outside := set().union(*got) - relevant:
            raise Wrong(f"Object {first(outside)!r} is {query.verdict(first(outside))}.")
        check_closed(K, got)
        same_members(
            set(got),
            dict(found).keys(),
            lambda extent: f"{in_full(extent)} holds no surprising object.",
            lambda extent: (
                "An extent is missing: which relevant objects have everything in"
                f" {in_full(K.intent(extent))}?"
            ),
        )

    return Problem(
        question=[
            f"{_RULE} The query lands at {query.query_place}, δ_M = {query.delta_m} and δ_L ="
            f" {query.delta_l}. Give the search's complete answer: in the context of the relevant"
            " objects, every extent that holds a surprising object.",
            cross_table(
                whole,
                distance=[query.distance[o] for o in whole.objects],
                place=[query.place[o] for o in whole.objects],
            ),
            EXTENTS,
        ],
        judge=judge,
        hints=[
            "Strike out each object that is not relevant before you close any set.",
            f"The surprising objects are {literal(surprising)}. Close each one alone, then with"
            " other objects added.",
        ],
        working=[query.verdicts(), concept_table(found)],
        solution=extents_code(found),
        data={"context": whole} | query._asdict(),
        mistakes=near_misses(rng, dict(found).keys(), whole.objects),
    )


def _cases() -> Iterator[Case]:
    rng = Random(0)
    single = product([0.2, 0.5, 0.8], [9, 1, 5, 7, 3])
    queries = [_Query({1: distance}, {1: place}, 5, 0.5, 2) for distance, place in single]
    for query in queries + [_random_query(rng, n) for n in [2, 3, 5, 8] * 15]:
        yield tuple(query), query.surprising()


_MISTAKES: dict[str, Callable[[Any, Any, int, float, float], set[int]]] = {
    "That looks on one side of the query only. Take the absolute difference.": (
        lambda d, p, q, dm, dl: {o for o in d if d[o] <= dm and p[o] - q > dl}
    ),
    "That looks only below the query's place. Take the absolute difference.": (
        lambda d, p, q, dm, dl: {o for o in d if d[o] <= dm and q - p[o] > dl}
    ),
    "A gap of exactly δ_L is not far: compare with `>`.": (
        lambda d, p, q, dm, dl: {o for o in d if d[o] <= dm and abs(q - p[o]) >= dl}
    ),
    "A distance of exactly δ_M is still relevant: compare with `<=`.": (
        lambda d, p, q, dm, dl: {o for o in d if d[o] < dm and abs(q - p[o]) > dl}
    ),
    "Those objects are relevant or far. A surprising one is both.": (
        lambda *query: _Query(*query).relevant() | _Query(*query).far()
    ),
}
_SURPRISING = FunctionTask(
    "surprising", _Query._fields, _cases, without_repeats(as_set), _compare, _MISTAKES
)


def write_surprising(rng: Random) -> Problem:
    return _SURPRISING.problem(
        question=[
            f"{_RULE} Write a function that returns the set of surprising objects. The dicts"
            " `distance` and `place` give each object's distance from the query and its place on"
            " the line."
        ],
        hints=[
            "`abs(query_place - place[o])` is the gap on the line.",
            "One comparison includes its threshold, and the other does not.",
        ],
        working="FCFIND searches the relevant objects, and starts only from these.",
        body="""
    relevant = {o for o in distance if distance[o] <= delta_m}
    return {o for o in relevant if abs(query_place - place[o]) > delta_l}
""",
    )


EXERCISES = [
    ("surprising-by-hand", "by hand", "Which objects surprise?", surprising_by_hand),
    ("choose-thresholds", "construct", "Choose the thresholds", choose_thresholds),
    ("search-by-hand", "by hand", "The whole search by hand", search_by_hand),
    ("write-surprising", "write", "Write the test for surprise", write_surprising),
]
