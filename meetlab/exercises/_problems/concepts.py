"""Lesson 5: concepts and lattices."""

from collections.abc import Iterable, Iterator, Set
from itertools import combinations
from random import Random
from typing import Any

from meetlab.common.names import name_key
from meetlab.fca import Concept, Context, concepts

from .._judging.answers import (
    OBJECTS,
    as_list,
    as_set,
    check_known,
    first,
    same_members,
)
from .._judging.functions import Case, FunctionTask, without_repeats
from ..notes import InNotebook, NoteTable, literal, table
from ..problem import Problem, Wrong
from .adding import as_context, ask_for_context, first_two, own_goal, random_goal
from .choices import each_toggled, near_misses
from .options import as_size, check_count, is_own, own_context, own_names
from .samples import Rows, letters, random_rows, small_rows, subsets
from .tables import context_of, cross_table, in_full, rows_of

EXTENTS = InNotebook("Give a list of sets of objects, such as `[{1, 3}, {2}]`.")
ROWS = "`rows` maps each object to its set of attributes, as in `{1: {'a', 'b'}, 2: {'a'}}`."
MOST_CONCEPTS = 40


def as_extents(answer: Any) -> list[frozenset[Any]]:
    """Read a list of sets of objects."""
    return [frozenset(as_set(s)) for s in as_list(answer, "a list of sets of objects")]


def extents_code(found: Iterable[Concept]) -> str:
    """Write the concepts' extents as an answer."""
    return f"answer = {literal([set(concept.extent) for concept in found])}"


def concept_table(found: Iterable[Concept]) -> NoteTable:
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
    for extent in sorted(extents, key=name_key):
        _check_objects(K, extent)
        if more := _closure(K, extent) - extent:
            raise Wrong(
                f"{in_full(extent)} is not an extent: its common attributes are"
                f" {in_full(K.intent(extent))}, and object {first(more)} has all of those too."
            )


def _compare(got: Set[Any], expected: Set[Any], rows: Rows, P: Set[int]) -> None:
    _check_objects(context_of(rows), got)
    intent = _common(rows, P)
    vacuous = "" if intent else " When P shares nothing, no object lacks anything."
    same_members(
        got,
        expected,
        lambda o: f"Object {o} lacks {first(intent - rows[o])}, which all of P have.",
        lambda o: f"Object {o} is missing: it has everything in φ(P) = {in_full(intent)}.{vacuous}",
    )


def _telling_pair(rng: Random, K: Context) -> set[Any]:
    """Choose two objects whose closure adds some others, but not all, if there are such."""
    pairs = list(map(set, combinations(K.objects, 2)))
    return max(rng.sample(pairs, len(pairs)), key=lambda P: P < _closure(K, P) < set(K.objects))


def closure_by_hand(
    rng: Random, *, context: Any = None, P: Any = None, size: int | None = None
) -> Problem:
    if is_own(size, {"context": context}, P=P):
        K = own_context(context)
        P = _telling_pair(rng, K) if P is None else own_names(P, "P", K.objects, "object")
        check_count(len(P), "objects in P", 1, len(K.objects))
    else:
        n = as_size(size, 6, 5, 15)
        while True:
            K = context_of(random_rows(rng, n, "abcde", 2, 4))
            P = set(rng.sample(range(1, n + 1), 2))
            if len(K.intent(P)) == 2 and 3 <= len(_closure(K, P)) <= n - 2:
                break
    closed, shared = _closure(K, P), in_full(K.intent(P))
    return Problem(
        question=[f"Find the closure ψ(φ(P)) of P = {literal(P)}.", cross_table(K), OBJECTS],
        judge=lambda answer: _compare(as_set(answer), closed, rows_of(K), P),
        hints=[
            "φ(P) is the attributes that every object of P has.",
            f"φ(P) = {shared}. Which objects have all of that?",
        ],
        working=[f"P shares φ(P) = {shared}. These objects have all of that:"],
        solution=f"answer = {literal(closed)}",
        data={"context": K, "P": P},
        mistakes=each_toggled(closed, K.objects),
    )


def concepts_by_hand(rng: Random, *, context: Any = None, size: int | None = None) -> Problem:
    if is_own(size, {"context": context}):
        K = own_context(context)
        check_count(len(concepts(K)), "concepts", 1, MOST_CONCEPTS)
    else:
        n = as_size(size, 4, 4, 8)
        while True:
            K = context_of(random_rows(rng, n, letters(min(n, 6))))
            if n + 2 <= len(concepts(K)) <= 2 * n and not K.extent(K.attributes):
                break
    found = sorted(concepts(K), key=lambda c: (len(c.extent), name_key(c.extent)))
    intents = dict(found)

    def judge(answer: Any) -> None:
        got = as_extents(answer)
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

    return Problem(
        question=["List the extent of every concept in the lattice.", cross_table(K), EXTENTS],
        judge=judge,
        hints=[
            "Each column is an extent, and so is the set of all objects.",
            f"The intersection of two extents is an extent. There are {len(found)} in all.",
        ],
        working=["Take all objects, each column, and their intersections.", concept_table(found)],
        solution=extents_code(found),
        data={"context": K},
        mistakes=near_misses(rng, intents.keys(), K.objects),
    )


def _n_concepts(K: Context) -> int:
    return len(concepts(K))


def _four_rows(rng: Random) -> Rows:
    wanted = rng.randint(8, 11)
    while _n_concepts(context_of(rows := random_rows(rng, 4, "abcde"))) != wanted:
        pass
    return rows


def build_a_context(
    rng: Random, *, given: Any = None, n_concepts: int | None = None, size: int | None = None
) -> Problem:
    if is_own(size, {"given": given}, n_concepts=n_concepts):
        given, rows = own_goal(rng, given, _n_concepts, n_concepts, "n_concepts")
    else:
        if size is not None:
            rows = random_goal(rng, as_size(size, 4, 4, 6), _n_concepts)
        else:
            rows = _four_rows(rng)
            # With four objects, few counts of concepts are possible, and one answer would fit a
            # third of the seeds. So some seeds get five objects.
            if rng.random() < 0.4:
                rows = random_goal(rng, 5, _n_concepts)
        given = first_two(rows)
    found = concepts(context_of(rows))
    wanted, new = len(found), list(rows)[len(given)]

    def judge(answer: Any) -> None:
        got = concepts(as_context(answer, given, rows))
        if len(got) != wanted:
            raise Wrong(f"Its lattice has {len(got)} concepts, not {wanted}.", concept_table(got))

    return Problem(
        question=ask_for_context(
            given, rows, f"it has exactly {wanted} concepts, counting the top and the bottom"
        ),
        judge=judge,
        hints=[
            "The intents are all the attributes, the rows, and the rows' intersections. For more"
            " concepts, let a new row share a different part with each of the others.",
            f"Object {new} can have `{literal(rows[new])}`.",
        ],
        working=[cross_table(context_of(rows)), concept_table(found)],
        solution=f"answer = {literal(rows)}",
        data={"given": given, "n_concepts": wanted},
    )


def _closure_cases() -> Iterator[Case]:
    for rows in small_rows():
        K = context_of(rows)
        for P in subsets(rows, least=1, most=3):
            yield (rows, set(P)), _closure(K, P)


def _common(rows: Rows, P: Set[int]) -> set[str]:
    return set.intersection(*(rows[o] for o in P))


_CLOSURE = FunctionTask(
    "closure",
    ["rows", "P"],
    _closure_cases,
    without_repeats(as_set),
    _compare,
    mistakes={
        "That is φ(P), the common attributes. Go on to the objects that have them all.": _common,
        "That takes objects with any attribute of φ(P). ψ needs all of them.": (
            lambda rows, P: {o for o in rows if rows[o] & _common(rows, P)}
        ),
        "That takes objects with exactly φ(P). An object may have more attributes too.": (
            lambda rows, P: {o for o in rows if rows[o] == _common(rows, P)}
        ),
        "That unites the rows of P. φ(P) is their intersection.": (
            lambda rows, P: {o for o in rows if all(rows[p] <= rows[o] for p in P)}
        ),
    },
)


def write_closure(rng: Random) -> Problem:
    return _CLOSURE.problem(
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


EXERCISES = [
    ("closure-by-hand", "by hand", "A closure by hand", closure_by_hand),
    ("concepts-by-hand", "by hand", "Find every concept", concepts_by_hand),
    ("build-a-context", "construct", "Build a context", build_a_context),
    ("write-closure", "write", "Write the closure", write_closure),
]
