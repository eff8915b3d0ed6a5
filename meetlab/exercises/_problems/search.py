"""Lesson 7: surprising search."""

from collections.abc import Callable, Iterator, Set
from itertools import product
from random import Random
from typing import Any, NamedTuple

from meetlab.fca import fcfind
from meetlab.fca.concept import braced

from .._judging.answers import as_number, as_pair, as_set, first, same_members
from .._judging.functions import Case, FunctionTask
from ..notes import NoteTable, literal, table
from ..problem import Problem, Wrong
from .concepts import EXTENTS, as_extents, check_closed, concept_table, context_of, extents_code
from .samples import cross_table, random_rows

_RULE = (
    "An object is relevant when its distance from the query is at most δ_M, far when its place on"
    " the label line is more than δ_L from the query's, and surprising when it is both."
)


class _Query(NamedTuple):
    distance: dict[int, float]
    place: dict[int, int]
    query_place: int
    delta_m: float
    delta_l: float

    def gap(self, o: int) -> int:
        return abs(self.query_place - self.place[o])

    def relevant(self) -> set[int]:
        return {o for o, distance in self.distance.items() if distance <= self.delta_m}

    def far(self) -> set[int]:
        return {o for o in self.place if self.gap(o) > self.delta_l}

    def surprising(self) -> set[int]:
        return self.relevant() & self.far()

    def verdict(self, o: Any) -> str:
        if o not in self.place:
            return "not in the table"
        near = f"distance {self.distance[o]} {{}} {self.delta_m:g}"
        gap = f"|{self.query_place} − {self.place[o]}| = {self.gap(o)} {{}} {self.delta_l:g}"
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
    distance = {o: tenths / 10 for o, tenths in enumerate(rng.sample(range(1, 10), n), 1)}
    place = dict(enumerate(rng.sample(range(1, 13), n), 1))
    return _Query(distance, place, rng.randint(5, 8), rng.randint(5, 7) / 10, rng.randint(2, 3))


def _compare(got: Set[Any], expected: Set[Any], *arguments: Any) -> None:
    verdict = _Query(*arguments).verdict
    same_members(
        got,
        expected,
        lambda o: f"Object {o!r} is {verdict(o)}.",
        lambda o: f"Object {o} is missing. It is {verdict(o)}.",
    )


def surprising_by_hand(rng: Random) -> Problem:
    while True:
        query = _random_query(rng, 7)
        found = query.surprising()
        both_sides = len({query.place[o] > query.query_place for o in found}) == 2
        on_the_edge = any(query.gap(o) == query.delta_l for o in query.relevant())
        if both_sides and on_the_edge and query.far() != found:
            break
    q = (rng.randint(1, 3), rng.randint(1, 2), 1)
    w = (2, -1, query.query_place - 2 * q[0] + q[1])
    return Problem(
        question=[
            f"{_RULE} The query q = {q} lands at w·q, where w = {w}. With δ_M = {query.delta_m}"
            f" and δ_L = {query.delta_l}, which objects are surprising?",
            query.facts(),
            "Give a set, such as `{1, 3}`.",
        ],
        judge=lambda answer: _compare(as_set(answer), found, *query),
        hints=[
            f"Multiply w and q term by term and add: the query lands at {query.query_place}.",
            "Far objects lie on both sides of the query. A gap of exactly δ_L is not far.",
        ],
        working=[f"The query lands at w·q = {query.query_place}.", query.verdicts()],
        solution=f"answer = {literal(found)}",
        data={"q": q, "w": w} | query._asdict(),
    )


def choose_thresholds(rng: Random) -> Problem:
    while True:
        query = _random_query(rng, 8)._replace(
            delta_m=rng.randint(3, 8) / 10, delta_l=rng.randint(1, 4)
        )
        wanted = query.surprising()
        if 2 <= len(wanted) <= 3 and wanted not in (query.far(), query.relevant()):
            break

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


def search_by_hand(rng: Random) -> Problem:
    while True:
        query, rows = _random_query(rng, 5), random_rows(rng, 5, "abcd", 2, 3)
        relevant, surprising = query.relevant(), query.surprising()
        K = context_of(rows).restrict(relevant)
        found = list(fcfind(K, surprising))
        if len(relevant) == 4 and 3 <= len(found) <= 5 and len(found) < len(list(fcfind(K))):
            break

    def judge(answer: Any) -> None:
        got = as_extents(answer)
        if outside := set().union(*got) - relevant:
            raise Wrong(f"Object {first(outside)!r} is {query.verdict(first(outside))}.")
        check_closed(K, got)
        same_members(
            set(got),
            dict(found).keys(),
            lambda extent: f"{braced(extent)} holds no surprising object.",
            lambda extent: (
                "An extent is missing: which relevant objects have everything in"
                f" {braced(K.intent(extent))}?"
            ),
        )

    return Problem(
        question=[
            f"{_RULE} The query lands at {query.query_place}, δ_M = {query.delta_m} and δ_L ="
            f" {query.delta_l}. Give the search's complete answer: in the context of the relevant"
            " objects, every extent that holds a surprising object.",
            cross_table(rows, distance=[*query.distance.values()], place=[*query.place.values()]),
            EXTENTS,
        ],
        judge=judge,
        hints=[
            "Strike out the object that is not relevant before you close any set.",
            f"The surprising objects are {literal(surprising)}. Close each one alone, then with"
            " other objects added.",
        ],
        working=[query.verdicts(), concept_table(found)],
        solution=extents_code(found),
        data={"context": context_of(rows)} | query._asdict(),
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
_SURPRISING = FunctionTask("surprising", _Query._fields, _cases, as_set, _compare, _MISTAKES)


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
