"""Lesson 1: families and MEET."""

from collections.abc import Iterator, Set
from functools import partial
from itertools import combinations_with_replacement
from random import Random
from typing import Any

from meetlab.errors import InputError
from meetlab.families import Family, meet, meet_steps
from meetlab.families.notation import format_set

from .._judging.answers import as_sets
from .._judging.functions import FunctionTask
from .._judging.rubrics import Rubric, first, in_order
from ..notes import Code, NoteTable, table
from ..problem import Problem, Wrong
from .choices import near_families
from .declaring import OPTIONAL, Sizes, by_hand, construct, redraw_unless, write
from .forms import family_form
from .options import own_family
from .samples import family_pairs, letters, random_family, subsets

# The search for G tries every subset of F's items.
_searchable_family = partial(own_family, most_items=12)


def _mistakes(got: Set[Any], F: Any, G: Any) -> Iterator[str]:
    if got == {a | b for a in F for b in G}:
        yield "Those are the unions α ∪ β. MEET takes the intersections α ∩ β."
    if got == set(F) & set(G):
        yield "That is F ∩ G, the sets in both. MEET intersects each set of F with each of G."
    if got == {a & b for a in F for b in G if a & b}:
        yield "∅ is missing. When two sets share nothing, their intersection ∅ is a member too."
    if got == {a & b for a, b in zip(F, G, strict=False)}:
        yield "That pairs the sets off one to one. MEET takes every set of F with every set of G."


def _meet_table(F: Family, G: Family) -> NoteTable:
    """Show each intersection, F down and G across."""
    rows = ([format_set(a), *(format_set(a & b) for b in G)] for a in F)
    return table(["∩", *map(format_set, G)], rows)


def _faults(got: Set[Any], expected: Set[Any], F: Any, G: Any) -> Iterator[str]:
    for members in in_order(got - expected):
        yield f"{format_set(members)} is not the intersection of a set of F with a set of G."
    for members in in_order(expected - got):
        step = next(step for step in meet_steps(F, G) if step.intersection == members)
        yield f"A set is missing: what is {format_set(step.alpha)} ∩ {format_set(step.beta)}?"


_RUBRIC = Rubric(meet, as_sets, _faults, _mistakes)


@by_hand("MEET by hand", Sizes(2, 8, usual=3), F=own_family, G=own_family)
def meet_by_hand(rng: Random, n: int, F: Family | None, G: Family | None) -> Problem:
    if F is None or G is None:
        names = letters(max(n + 1, 6))
        F, G = random_family(rng, n, names), random_family(rng, 2, names, 3, 4)
        redraw_unless(set() in meet(F, G) and n + 1 <= len(meet(F, G)) < 2 * n)
    result, items = meet(F, G), F.items | G.items
    return family_form(items).problem(
        question=["Work out F ⊓ G on paper.", Code(f"F = {F}\nG = {G}")],
        judge=_RUBRIC.judge(F, G),
        hints=[
            f"Intersect every set of F with every set of G: {len(F)} × {len(G)} ="
            f" {len(F) * len(G)} intersections.",
            "A family is a set, so a repeated result counts once. ∅ is a result like any other.",
        ],
        working=["Intersect each pair, then list each result once.", _meet_table(F, G)],
        answer=result,
        data={"F": F, "G": G},
        mistakes=near_families(rng, result, items),
    )


def _two_sets_that_give(F: Family, H: Family) -> Family:
    fitting = {
        part: beta
        for beta in reversed(subsets(in_order(F.items)))
        if (part := frozenset(alpha.intersection(beta) for alpha in F)) <= H.sets
    }
    for one, other in combinations_with_replacement(fitting, 2):
        if one | other == H.sets:
            return Family([fitting[one], fitting[other]])
    raise InputError("no family G of two sets gives F ⊓ G = H; leave H out, and one is made")


@construct("MEET backwards", Sizes(3, 6, usual=3), F=_searchable_family, H=OPTIONAL)
def meet_backwards(rng: Random, n: int, F: Family | None, H: Any) -> Problem:
    if F is None:
        names = letters(n + 3)
        F, G = random_family(rng, n, names, 3, 4), random_family(rng, 2, names, 2, 4)
        redraw_unless(len(meet(F, G)) >= n + 2)
    elif H is None:
        tried = (random_family(rng, 2, in_order(F.items), 0, 4) for _ in range(20))
        G = max(tried, key=lambda G: (meet(F, G) != meet(F, F), len(meet(F, G))))
    else:
        G = _two_sets_that_give(F, own_family(H, "H", 2 * len(F)))
    target = meet(F, G)

    def judge(given: Family) -> None:
        got = meet(F, given)
        if len(given) > 2:
            raise Wrong("G may have only two sets, so each must give several sets of H.")
        if extra := got - target:
            raise Wrong(f"Your G gives F ⊓ G = {got}, but {format_set(first(extra))} is not in H.")
        if lacking := target - got:
            raise Wrong(f"Your G gives F ⊓ G = {got}, which lacks {format_set(first(lacking))}.")

    return family_form(F.items).problem(
        question=[
            "Find a family G of two sets such that F ⊓ G = H.",
            Code(f"F = {F}\nH = {target}"),
        ],
        judge=judge,
        hints=[
            "Each set of G gives an intersection with each set of F, and all must be in H.",
            "Start from a largest set of H. Which set of F did it come from, and which other"
            " items can join it without making an intersection that is not in H?",
            f"One set that works is {format_set(next(iter(G)))}.",
        ],
        working=["The entries of this table are exactly the sets of H.", _meet_table(F, G)],
        answer=G,
        data={"F": F, "H": target},
    )


@write("Write MEET")
def write_meet(rng: Random) -> Problem:
    return FunctionTask("meet(F, G)", family_pairs, _RUBRIC).problem(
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
