"""Lesson 5: concepts and lattices."""

from collections.abc import Iterable, Iterator, Mapping, Set
from random import Random
from typing import Any

from meetlab.common.names import name_key
from meetlab.fca import Concept, Context, concepts
from meetlab.fca.concept import braced

from .._judging.answers import as_list, as_set, check_known, first, refusals, same_members
from .._judging.functions import Case, FunctionTask
from ..notes import Block, Code, NoteTable, literal, table
from ..problem import Problem, Wrong
from .samples import Rows, attributes_of, cross_table, random_rows, small_rows, subsets

EXTENTS = "Give a list of sets of objects, such as `[{1, 3}, {2}]`."
ROWS = "`rows` maps each object to its set of attributes, as in `{1: {'a', 'b'}, 2: {'a'}}`."


def context_of(rows: Rows) -> Context:
    """Return the context, with its attributes in alphabetical order."""
    return Context(rows, attributes_of(rows))


def ask_for_context(given: Rows, goal: str) -> list[Block]:
    """Ask for a context that adds objects 3 and 4 to the given two, and reaches a goal."""
    return [
        f"Add objects 3 and 4 to this context, with any attributes, so that {goal}.",
        cross_table(given),
        "Give all four rows as a dict, such as:",
        Code(literal(given | {3: {"a"}, 4: set()})),
    ]


def as_context(answer: Any, given: Rows) -> Context:
    """Read a student's answer to `ask_for_context`."""
    if isinstance(answer, Mapping):
        with refusals():
            answer = Context({o: as_set(row, "a set of attributes") for o, row in answer.items()})
    if not isinstance(answer, Context):
        raise Wrong("Expected a dict such as `{1: {'a', 'b'}, 2: {'a'}}`.")
    if list(answer.objects) != [1, 2, 3, 4]:
        raise Wrong("Use exactly the objects 1, 2, 3 and 4, in that order.")
    for o, row in given.items():
        if answer.intent({o}) != row:
            raise Wrong(f"Object {o} must keep the attributes `{literal(row)}`.")
    return answer


def as_extents(answer: Any) -> list[frozenset[Any]]:
    """Read a list of sets of objects."""
    return [frozenset(as_set(s)) for s in as_list(answer, "a list of sets of objects")]


def extents_code(found: Iterable[Concept]) -> str:
    """Write the concepts' extents as an answer."""
    return f"answer = {literal([set(concept.extent) for concept in found])}"


def concept_table(found: Iterable[Concept]) -> NoteTable:
    """Show concepts, one a row."""
    return table(["extent", "intent"], (map(braced, concept) for concept in found))


def _closure(K: Context, P: Iterable[Any]) -> set[Any]:
    return set(K.extent(K.intent(P)))


def _check_objects(K: Context, objects: Set[Any]) -> None:
    if attributes := set(objects) & set(K.attributes):
        raise Wrong(f"{first(attributes)} is an attribute. An extent ψ(φ(P)) is a set of objects.")
    check_known(objects, K.objects)


def check_closed(K: Context, extents: Iterable[frozenset[Any]]) -> None:
    """Raise `Wrong` for the first set that is not an extent."""
    for extent in sorted(extents, key=name_key):
        _check_objects(K, extent)
        if more := _closure(K, extent) - extent:
            raise Wrong(
                f"{braced(extent)} is not an extent: its common attributes are"
                f" {braced(K.intent(extent))}, and object {first(more)} has all of those too."
            )


def _compare(got: Set[Any], expected: Set[Any], rows: Rows, P: Set[int]) -> None:
    K = context_of(rows)
    _check_objects(K, got)
    intent = K.intent(P)
    vacuous = "" if intent else " When P shares nothing, no object lacks anything."
    same_members(
        got,
        expected,
        lambda o: f"Object {o} lacks {first(intent - rows[o])}, which all of P have.",
        lambda o: f"Object {o} is missing: it has everything in φ(P) = {braced(intent)}.{vacuous}",
    )


def closure_by_hand(rng: Random) -> Problem:
    while True:
        rows, P = random_rows(rng, 6, "abcde", 2, 4), set(rng.sample(range(1, 7), 2))
        K = context_of(rows)
        if len(K.intent(P)) == 2 and 3 <= len(_closure(K, P)) <= 4:
            break
    return Problem(
        question=[f"Find the closure ψ(φ(P)) of P = {literal(P)}, as a set.", cross_table(rows)],
        judge=lambda answer: _compare(as_set(answer), _closure(K, P), rows, P),
        hints=[
            "φ(P) is the attributes that every object of P has.",
            f"φ(P) = {braced(K.intent(P))}. Which objects have both?",
        ],
        working=[f"P shares φ(P) = {braced(K.intent(P))}. These objects have both:"],
        solution=f"answer = {literal(_closure(K, P))}",
        data={"context": K, "P": P},
    )


def concepts_by_hand(rng: Random) -> Problem:
    while True:
        rows = random_rows(rng, 4, "abcd")
        K = context_of(rows)
        found = sorted(concepts(K), key=lambda c: (len(c.extent), name_key(c.extent)))
        if 6 <= len(found) <= 8 and not found[0].extent:
            break
    intents = dict(found)

    def judge(answer: Any) -> None:
        got = as_extents(answer)
        check_closed(K, got)
        missing = [extent for extent in intents if extent not in got]
        if missing == [frozenset()]:
            raise Wrong("The bottom is missing: no object has every attribute. Add `set()`.")
        if missing:
            intent = braced(intents[missing[-1]])
            raise Wrong(f"An extent is missing: which objects have everything in {intent}?")

    return Problem(
        question=["List the extent of every concept in the lattice.", cross_table(rows), EXTENTS],
        judge=judge,
        hints=[
            "Each column is an extent, and so is the set of all objects.",
            f"The intersection of two extents is an extent. There are {len(found)} in all.",
        ],
        working=["Take all objects, each column, and their intersections.", concept_table(found)],
        solution=extents_code(found),
        data={"context": K},
    )


def build_a_context(rng: Random) -> Problem:
    wanted = rng.randint(8, 11)
    while True:
        rows = random_rows(rng, 4, "abcde")
        found = concepts(context_of(rows))
        if len(found) == wanted:
            break
    given = {1: rows[1], 2: rows[2]}

    def judge(answer: Any) -> None:
        got = concepts(as_context(answer, given))
        if len(got) != wanted:
            raise Wrong(f"Its lattice has {len(got)} concepts, not {wanted}.", concept_table(got))

    return Problem(
        question=ask_for_context(
            given, f"it has exactly {wanted} concepts, counting the top and the bottom"
        ),
        judge=judge,
        hints=[
            "The intents are all the attributes, the rows, and the rows' intersections. For more"
            " concepts, let a new row share a different part with each of the others.",
            f"Object 3 can have `{literal(rows[3])}`.",
        ],
        working=[cross_table(rows), concept_table(found)],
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
    as_set,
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
