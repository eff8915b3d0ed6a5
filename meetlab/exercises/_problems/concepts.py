"""Lesson 5: concepts and lattices."""

from collections.abc import Iterable, Iterator, Set
from itertools import combinations
from random import Random
from typing import Any

from meetlab.common.names import name_key
from meetlab.fca import Context, concepts

from .._judging.answers import as_objects
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, check_known, first, in_order
from ..notes import InNotebook, NoteTable, literal, table
from ..problem import Problem, Wrong
from .adding import Goal, own_rows
from .choices import each_toggled, near_misses
from .declaring import OPTIONAL, Sizes, by_hand, construct, redraw_unless, write
from .forms import extents_form, set_form
from .options import MOST_CONCEPTS, check_count, own_context, own_names
from .samples import Rows, context_of, letters, random_context, rows_of, small_rows, subsets
from .wording import ROWS, cross_table, in_full


def concept_table(found: Iterable[tuple[Set[Any], Set[Any]]]) -> NoteTable:
    """Show concepts, one a row."""
    return table(["extent", "intent"], (map(in_full, concept) for concept in found))


def _closure(K: Context, P: Iterable[Any]) -> set[Any]:
    return set(K.extent(K.intent(P)))


def _check_objects(K: Context, objects: Set[Any]) -> None:
    if attributes := set(objects) & set(K.attributes) - set(K.objects):
        raise Wrong(f"{first(attributes)} is an attribute. An extent ψ(φ(P)) is a set of objects.")
    check_known(objects, K.objects)


def check_closed(K: Context, extents: Iterable[frozenset[Any]]) -> None:
    """Raise `Wrong` for the first set that is not an extent."""
    for extent in in_order(extents):
        _check_objects(K, extent)
        if more := _closure(K, extent) - extent:
            raise Wrong(
                f"{in_full(extent)} is not an extent: its common attributes are"
                f" {in_full(K.intent(extent))}, and object {first(more)} has all of those too."
            )


def _common(rows: Rows, P: Set[int]) -> set[str]:
    return set.intersection(*(rows[o] for o in P))


def _faults(got: Set[Any], expected: Set[Any], rows: Rows, P: Set[int]) -> Iterator[str]:
    _check_objects(context_of(rows), got)
    intent = _common(rows, P)
    vacuous = "" if intent else " When P shares nothing, no object lacks anything."
    for o in in_order(got - expected):
        yield f"Object {o} lacks {first(intent - rows[o])}, which all of P have."
    for o in in_order(expected - got):
        yield f"Object {o} is missing: it has everything in φ(P) = {in_full(intent)}.{vacuous}"


def _mistakes(got: Set[Any], rows: Rows, P: Set[int]) -> Iterator[str]:
    intent = _common(rows, P)
    if got == intent:
        yield "That is φ(P), the common attributes. Go on to the objects that have them all."
    if got == {o for o in rows if rows[o] & intent}:
        yield "That takes objects with any attribute of φ(P). ψ needs all of them."
    if got == {o for o in rows if rows[o] == intent}:
        yield "That takes objects with exactly φ(P). An object may have more attributes too."
    if got == {o for o in rows if all(rows[p] <= rows[o] for p in P)}:
        yield "That unites the rows of P. φ(P) is their intersection."


_RUBRIC = Rubric(lambda rows, P: _closure(context_of(rows), P), as_objects, _faults, _mistakes)


def _telling_pair(rng: Random, K: Context) -> set[Any]:
    """Choose two objects whose closure adds some others, but not all, if there are such."""
    pairs = list(map(set, combinations(K.objects, 2)))
    return max(rng.sample(pairs, len(pairs)), key=lambda P: P < _closure(K, P) < set(K.objects))


@by_hand("A closure by hand", Sizes(5, 15, usual=6), context=own_context, P=OPTIONAL)
def closure_by_hand(rng: Random, n: int, K: Context | None, P: Any) -> Problem:
    if K is None:
        K, P = random_context(rng, n, "abcde", 2, 4), set(rng.sample(range(1, n + 1), 2))
        redraw_unless(len(K.intent(P)) == 2 and 3 <= len(_closure(K, P)) <= n - 2)
    P = _telling_pair(rng, K) if P is None else own_names(P, "P", K.objects, "object")
    check_count(len(P), "objects in P", 1, len(K.objects))
    closed, shared = _closure(K, P), in_full(K.intent(P))
    return set_form("objects", K.objects).problem(
        question=[f"Find the closure ψ(φ(P)) of P = {literal(P)}.", cross_table(K)],
        judge=lambda got: _RUBRIC.compare(got, closed, rows_of(K), P),
        hints=[
            "φ(P) is the attributes that every object of P has.",
            f"φ(P) = {shared}. Which objects have all of that?",
        ],
        working=[f"P shares φ(P) = {shared}. These objects have all of that:"],
        answer=closed,
        data={"context": K, "P": P},
        mistakes=each_toggled(closed, K.objects),
    )


@by_hand("Find every concept", Sizes(4, 8, usual=4), context=own_context)
def concepts_by_hand(rng: Random, n: int, K: Context | None) -> Problem:
    if K is None:
        K = random_context(rng, n, letters(min(n, 6)))
        redraw_unless(n + 2 <= len(concepts(K)) <= 2 * n and not K.extent(K.attributes))
    check_count(len(lattice := concepts(K)), "concepts", 1, MOST_CONCEPTS)
    found = sorted(lattice, key=lambda c: (len(c.extent), name_key(c.extent)))
    intents = dict(found)

    def judge(got: list[frozenset[Any]]) -> None:
        check_closed(K, got)
        missing = [extent for extent in intents if extent not in got]
        if missing == [frozenset()]:
            raise Wrong(
                "The bottom is missing: no object has every attribute, so ∅ is an extent.",
                InNotebook("Add `set()`."),
            )
        if missing:
            intent = in_full(intents[missing[-1]])
            raise Wrong(f"An extent is missing: which objects have everything in {intent}?")

    return extents_form(K.objects).problem(
        question=["List the extent of every concept in the lattice.", cross_table(K)],
        judge=judge,
        hints=[
            "Each column is an extent, and so is the set of all objects.",
            f"The intersection of two extents is an extent. There are {len(found)} in all.",
        ],
        working=["Take all objects, each column, and their intersections.", concept_table(found)],
        answer=intents.keys(),
        data={"context": K},
        mistakes=near_misses(rng, intents.keys(), K.objects),
    )


_GOAL = Goal(
    "n_concepts",
    measure=lambda K: len(concepts(K)),
    show=lambda K: concept_table(concepts(K)),
    aim="it has exactly {wanted} concepts, counting the top and the bottom",
    miss="Its lattice has {reached} concepts, not {wanted}.",
)


@construct("Build a context", Sizes(4, 6, usual=None), given=own_rows, n_concepts=OPTIONAL)
def build_a_context(rng: Random, n: int | None, given: Rows | None, wanted: Any) -> Problem:
    if given:
        rows = _GOAL.two_more(rng, given, wanted)
    elif n:
        rows = _GOAL.hard_rows(rng, n)
    else:
        rows = _GOAL.four_rows(rng, "abcde", rng.randint(8, 11))
        # With four objects, few counts of concepts are possible, and one answer would fit a third
        # of the seeds. So some seeds get five objects.
        if rng.random() < 0.4:
            rows = _GOAL.hard_rows(rng, 5)
    new = list(rows)[len(given) if given else 2]
    hints = [
        "The intents are all the attributes, the rows, and the rows' intersections. For more"
        " concepts, let a new row share a different part with each of the others.",
        f"Object {new} can have `{literal(rows[new])}`.",
    ]
    return _GOAL.problem(given, rows, hints)


def _cases(rng: Random) -> Iterator[Case]:
    return ((rows, set(P)) for rows in small_rows() for P in subsets(rows, least=1, most=3))


@write("Write the closure")
def write_closure(rng: Random) -> Problem:
    return FunctionTask("closure(rows, P)", _cases, _RUBRIC).problem(
        question=[
            f"Write `closure(rows, P)`, which returns the set of objects ψ(φ(P)). {ROWS}"
            " `P` is a set of objects, and is never empty."
        ],
        hints=[
            "First find φ(P) by intersecting `rows[o]` for every `o` in `P`.",
            "`A <= B` tests whether the set `A` is a subset of `B`.",
        ],
        working="One line is φ, and the other is ψ.",
        body="""
    intent = set.intersection(*(rows[o] for o in P))
    return {o for o in rows if intent <= rows[o]}
""",
    )
