"""Lesson 1: families and MEET."""

from collections.abc import Set
from random import Random
from typing import Any

from meetlab.families import Family, meet, meet_steps
from meetlab.families.notation import format_set

from .._judging.answers import as_family, as_sets, name_mistake, same_members
from .._judging.functions import FunctionTask
from ..notes import Code, NoteTable, table
from ..problem import Problem, Wrong
from .samples import family_pairs, random_family

NOTATION = "Write a family as a string, such as `'{∅, a, bc}'`. Inside it, `{}` also means ∅."

_MISTAKES = {
    "Those are the unions α ∪ β. MEET takes the intersections α ∩ β.": (
        lambda F, G: {a | b for a in F for b in G}
    ),
    "That is F ∩ G, the sets in both families. MEET intersects each set of F with each of G.": (
        lambda F, G: set(F) & set(G)
    ),
    "∅ is missing. When two sets share nothing, their intersection ∅ is a member too.": (
        lambda F, G: {a & b for a in F for b in G if a & b}
    ),
    "That pairs the sets off one to one. MEET takes every set of F with every set of G.": (
        lambda F, G: {a & b for a, b in zip(F, G, strict=False)}
    ),
}


def meet_table(F: Family, G: Family) -> NoteTable:
    """Show each intersection, F down and G across."""
    rows = ([format_set(a), *(format_set(a & b) for b in G)] for a in F)
    return table(["∩", *map(format_set, G)], rows)


def _compare(got: Set[Any], expected: Set[Any], F: Any, G: Any) -> None:
    def missing(members: frozenset[Any]) -> str:
        step = next(step for step in meet_steps(F, G) if step.intersection == members)
        return f"A set is missing: what is {format_set(step.alpha)} ∩ {format_set(step.beta)}?"

    def extra(members: frozenset[Any]) -> str:
        return f"{format_set(members)} is not the intersection of a set of F with a set of G."

    same_members(got, expected, extra, missing)


def meet_by_hand(rng: Random) -> Problem:
    while True:
        F, G = random_family(rng, 3, "abcdef"), random_family(rng, 2, "abcdef", 3, 4)
        result = meet(F, G)
        if set() in result and 4 <= len(result) <= 5:
            break

    def judge(answer: Any) -> None:
        got = as_family(answer)
        name_mistake(got, result, _MISTAKES, F, G)
        _compare(got, result, F, G)

    return Problem(
        question=["Work out F ⊓ G on paper.", Code(f"F = {F}\nG = {G}"), NOTATION],
        judge=judge,
        hints=[
            "Intersect every set of F with every set of G: 3 × 2 = 6 intersections.",
            "A family is a set, so a repeated result counts once. ∅ is a result like any other.",
        ],
        working=["Intersect each pair, then list each result once.", meet_table(F, G)],
        solution=f'answer = "{result}"',
        data={"F": F, "G": G},
    )


def meet_backwards(rng: Random) -> Problem:
    while True:
        F, G = random_family(rng, 3, "abcdef", 3, 4), random_family(rng, 2, "abcdef", 2, 4)
        target = meet(F, G)
        if len(target) >= 5:
            break

    def judge(answer: Any) -> None:
        got = meet(F, as_family(answer))
        if len(as_family(answer)) > 2:
            raise Wrong("G may have only two sets, so each must give several sets of H.")
        same_members(
            got,
            target,
            lambda s: f"Your G gives F ⊓ G = {got}, but {format_set(s)} is not in H.",
            lambda s: f"Your G gives F ⊓ G = {got}, which lacks {format_set(s)}.",
        )

    return Problem(
        question=[
            "Find a family G of two sets such that F ⊓ G = H.",
            Code(f"F = {F}\nH = {target}"),
            NOTATION,
        ],
        judge=judge,
        hints=[
            "Each set of G gives three intersections, and all three must be in H.",
            "Start from a largest set of H. Which set of F did it come from, and which other"
            " items can join it without making an intersection that is not in H?",
            f"One set that works is {format_set(next(iter(G)))}.",
        ],
        working=["The entries of this table are exactly the sets of H.", meet_table(F, G)],
        solution=f'answer = "{G}"',
        data={"F": F, "H": target},
    )


_MEET = FunctionTask(
    "meet",
    ["F", "G"],
    cases=lambda: (((F, G), set(meet(F, G))) for F, G in family_pairs()),
    read=as_sets,
    compare=_compare,
    mistakes=_MISTAKES,
)


def write_meet(rng: Random) -> Problem:
    return _MEET.problem(
        question=[
            "Write `meet(F, G)`. Each family is a Python set of frozensets, such as"
            " `{frozenset({'a', 'b'}), frozenset({'c'})}`. Return F ⊓ G in the same form."
        ],
        hints=[
            "`alpha & beta` is the intersection of two frozensets.",
            "Loop over `F`, and inside that over `G`. Collect the results in a set.",
        ],
        working="The definition is already a comprehension, and the set removes repeats.",
        body="""
    return {alpha & beta for alpha in F for beta in G}
""",
    )


EXERCISES = [
    ("meet-by-hand", "by hand", "MEET by hand", meet_by_hand),
    ("meet-backwards", "construct", "MEET backwards", meet_backwards),
    ("write-meet", "write", "Write MEET", write_meet),
]
