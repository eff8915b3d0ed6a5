"""Lesson 7: surprising search."""

from collections.abc import Iterable, Iterator, Set
from itertools import product
from math import isfinite
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from meetlab.errors import InputError, as_number
from meetlab.fca import Context, concepts, fcfind

from .._judging.answers import as_float, as_objects, as_pair
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, check_known, first, in_order
from ..notes import NoteTable, literal, table
from ..problem import Problem, Wrong
from .choices import each_toggled, near_misses
from .concepts import check_closed, concept_table
from .declaring import OPTIONAL, Sizes, by_hand, construct, read_options, redraw_unless, write
from .forms import extents_form, set_form
from .options import MOST_CONCEPTS, MOST_OBJECTS, check_count, own_context, own_names, plain
from .samples import random_context
from .wording import cross_table, in_full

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
    if not isfinite(number := as_number(value, name)):
        raise InputError(f"must be finite, not {number}", argument=name)
    return int(number) if isinstance(value, Integral) else number


def _own_numbers(values: Any, name: str) -> dict[Any, float]:
    if not hasattr(values, "items"):
        raise TypeError(f"{name} must map each object to a number")
    return {plain(o): _own_number(x, f"each {name}") for o, x in values.items()}


_PLACES = {"distance": _own_numbers, "place": _own_numbers, "query_place": _own_number}
_QUERY = _PLACES | {"delta_m": _own_number, "delta_l": _own_number}


def _own_query(distance: Any, place: Any, *numbers: float) -> _Query:
    check_count(len(distance), "objects", 2, MOST_OBJECTS)
    if odd := set(distance) ^ set(place):
        raise InputError(f"give {first(odd)!r} both a distance and a place")
    return _Query(distance, {o: place[o] for o in distance}, *numbers)


def _faults(got: Set[Any], expected: Set[Any], *query: Any) -> Iterator[str]:
    check_known(got, _Query(*query).place)
    verdict = _Query(*query).verdict
    yield from (f"Object {o!r} is {verdict(o)}." for o in in_order(got - expected))
    yield from (f"Object {o} is missing. It is {verdict(o)}." for o in in_order(expected - got))


def _mistakes(got: Set[Any], *arguments: Any) -> Iterator[str]:
    query = _Query(*arguments)
    if got == {o for o in query.surprising() if query.place[o] > query.query_place}:
        yield "That looks on one side of the query only. Take the absolute difference."
    if got == {o for o in query.surprising() if query.place[o] < query.query_place}:
        yield "That looks only below the query's place. Take the absolute difference."
    if got == {o for o in query.relevant() if query.gap(o) >= query.delta_l}:
        yield "A gap of exactly δ_L is not far: compare with `>`."
    if got == {o for o in query.far() if query.distance[o] < query.delta_m}:
        yield "A distance of exactly δ_M is still relevant: compare with `<=`."
    if got == query.relevant() | query.far():
        yield "Those objects are relevant or far. A surprising one is both."


_RUBRIC = Rubric(lambda *query: _Query(*query).surprising(), as_objects, _faults, _mistakes)


def _is_telling(query: _Query) -> bool:
    found = query.surprising()
    both_sides = len({query.place[o] > query.query_place for o in found}) == 2
    on_the_edge = any(query.gap(o) == query.delta_l for o in query.relevant())
    return both_sides and on_the_edge and query.far() != found


@by_hand("Which objects surprise?", Sizes(5, 12, usual=7), **_QUERY)
def surprising_by_hand(rng: Random, n: int, distance: Any, *rest: Any) -> Problem:
    vectors = {}
    if distance is not None:
        query = _own_query(distance, *rest)
        landing = f"The query lands at {query.query_place}."
        hint = "Work out each object's gap from the query on the line."
    else:
        redraw_unless(_is_telling(query := _random_query(rng, n)))
        q = (rng.randint(1, 3), rng.randint(1, 2), 1)
        w = (2, -1, query.query_place - 2 * q[0] + q[1])
        vectors = {"q": q, "w": w}
        landing = f"The query q = {q} lands at w·q, where w = {w}."
        hint = f"Multiply w and q term by term and add: the query lands at {query.query_place}."
    found = query.surprising()
    return set_form("objects", query.place).problem(
        question=[
            f"{_RULE} {landing} With δ_M = {query.delta_m} and δ_L = {query.delta_l}, which"
            " objects are surprising?",
            query.facts(),
        ],
        judge=lambda got: _RUBRIC.compare(got, found, *query),
        hints=[
            hint,
            "Far objects lie on both sides of the query. A gap of exactly δ_L is not far.",
        ],
        working=[f"The query lands at {query.query_place}.", query.verdicts()],
        answer=found,
        data=vectors | query._asdict(),
        mistakes=each_toggled(found, query.place),
    )


def _needs_both_thresholds(query: _Query) -> bool:
    wanted = query.surprising()
    return 2 <= len(wanted) <= 3 and wanted not in (query.far(), query.relevant())


def _random_thresholds(rng: Random, n: int) -> _Query:
    query = _random_query(rng, n)
    query = query._replace(delta_m=rng.randint(3, 8) / 10, delta_l=rng.randint(1, 4))
    redraw_unless(_needs_both_thresholds(query))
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


@construct("Choose the thresholds", Sizes(5, 12, usual=8), **_PLACES, wanted=OPTIONAL)
def choose_thresholds(rng: Random, n: int, *given: Any) -> Problem:
    distance, place, query_place, wanted = given
    if distance is None:
        query = _random_thresholds(rng, n)
    else:
        query = _own_thresholds(rng, _own_query(distance, place, query_place, 0, 0), wanted)
    wanted = query.surprising()

    def judge(answer: Any) -> None:
        delta_m, delta_l = map(as_float, as_pair(answer, "`(delta_m, delta_l)`"))
        chosen = query._replace(delta_m=delta_m, delta_l=delta_l)
        if extra := chosen.surprising() - wanted:
            raise Wrong(f"With those, object {first(extra)} too is {chosen.verdict(first(extra))}.")
        if lost := wanted - chosen.surprising():
            raise Wrong(f"With those, object {first(lost)} is {chosen.verdict(first(lost))}.")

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
        data={name: getattr(query, name) for name in _PLACES} | {"wanted": wanted},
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
    query = _random_query(rng, 1)._replace(
        distance={o: rng.randint(1, 9) / 10 for o in whole.objects},
        place={o: rng.randint(1, 12) for o in whole.objects},
    )
    redraw_unless(0 < len(query.surprising()) <= 3 and query.surprising() < query.relevant())
    return query


@by_hand(
    "The whole search by hand",
    Sizes(5, 9, usual=5),
    context=own_context,
    **dict.fromkeys(_QUERY, OPTIONAL),
)
def search_by_hand(rng: Random, n: int, whole: Context | None, *numbers: Any) -> Problem:
    if whole is None:
        query, whole = _random_query(rng, n), random_context(rng, n, "abcd", 2, 3)
        redraw_unless(len(query.relevant()) == min(n - 1, 6))
        n_found, n_skipped = _outcome(whole, query)
        redraw_unless(3 <= n_found <= n and n_skipped)
    else:
        given = read_options(_QUERY, dict(zip(_QUERY, numbers, strict=True)))
        query = _own_query(*given.values()) if given else _placed_at_random(rng, whole)
        if odd := set(whole.objects) ^ set(query.place):
            raise InputError(f"give {first(odd)!r} a row, a distance and a place")
        check_count(len(query.surprising()), "surprising objects", 1, MOST_OBJECTS)
        check_count(_outcome(whole, query)[0], "extents in the answer", 1, MOST_CONCEPTS)
    relevant, surprising = query.relevant(), query.surprising()
    K = whole.restrict(relevant)
    intents = dict(fcfind(K, surprising))

    def judge(got: list[frozenset[Any]]) -> None:
        check_known(set().union(*got), whole.objects)
        if outside := set().union(*got) - relevant:
            raise Wrong(f"Object {first(outside)!r} is {query.verdict(first(outside))}.")
        check_closed(K, got)
        if extra := set(got) - set(intents):
            raise Wrong(f"{in_full(first(extra))} holds no surprising object.")
        if lost := set(intents) - set(got):
            intent = in_full(intents[first(lost)])
            raise Wrong(
                f"An extent is missing: which relevant objects have everything in {intent}?"
            )

    return extents_form(whole.objects).problem(
        question=[
            f"{_RULE} The query lands at {query.query_place}, δ_M = {query.delta_m} and δ_L ="
            f" {query.delta_l}. Give the search's complete answer: in the context of the relevant"
            " objects, every extent that holds a surprising object.",
            cross_table(whole, distance=query.distance, place=query.place),
        ],
        judge=judge,
        hints=[
            "Strike out each object that is not relevant before you close any set.",
            f"The surprising objects are {literal(surprising)}. Close each one alone, then with"
            " other objects added.",
        ],
        working=[query.verdicts(), concept_table(intents.items())],
        answer=intents.keys(),
        data={"context": whole} | query._asdict(),
        mistakes=near_misses(rng, intents.keys(), whole.objects),
    )


def _cases(rng: Random) -> Iterable[Case]:
    single = product([0.2, 0.5, 0.8], [9, 1, 5, 7, 3])
    queries = [_Query({1: distance}, {1: place}, 5, 0.5, 2) for distance, place in single]
    return queries + [_random_query(rng, n) for n in [2, 3, 5, 8] * 15]


@write("Write the test for surprise")
def write_surprising(rng: Random) -> Problem:
    signature = "surprising(distance, place, query_place, delta_m, delta_l)"
    return FunctionTask(signature, _cases, _RUBRIC).problem(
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
