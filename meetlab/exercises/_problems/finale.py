"""Lesson 8: repeated MEET gives the intents."""

from collections.abc import Iterator, Set
from functools import partial
from random import Random
from typing import Any

from meetlab.errors import InputError
from meetlab.families import Family, meet
from meetlab.families.notation import format_set
from meetlab.fca import Context, concepts, fcfind

from .._judging.answers import as_sets
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, in_order
from ..notes import Code
from ..problem import Problem, Wrong
from .choices import near_families
from .declaring import Sizes, by_hand, construct, redraw_unless, write
from .forms import family_form
from .options import MOST_CONCEPTS, check_count, own_context, own_family
from .samples import Rows, context_of, letters, random_context, random_family, rows_of, small_rows
from .wording import ROWS, cross_table


def _rounds(F: Family) -> list[Family]:
    """Return F, and what each round of F ← F ⊓ F makes of it for as long as it grows."""
    grown = meet(F, F)
    return [F] if grown == F else [F, *_rounds(grown)]


def _show_rounds(F: Family) -> Code:
    return Code("\n".join(f"round {i}: {family}" for i, family in enumerate(_rounds(F))))


def _intents(rows: Rows) -> set[frozenset[Any]]:
    return {concept.intent for concept in fcfind(context_of(rows))}


def _mistakes(got: Set[Any], rows: Rows) -> Iterator[str]:
    intents = _intents(rows)
    if got == meet(rows.values(), rows.values()):
        yield "That stops after one round. New sets can meet too: repeat until nothing changes."
    if got == intents - {frozenset()}:
        yield "∅ is missing. It is the intent of the top concept when the objects share nothing."
    if got == intents | {frozenset().union(*rows.values())}:
        yield (
            "The set of all attributes belongs only if some object has them all. MEET never gives"
            " the intent of an empty extent."
        )


def _faults(got: Set[Any], expected: Set[Any], rows: Rows) -> Iterator[str]:
    for members in in_order(got - expected):
        yield f"{format_set(members)} is not an intersection of rows."
    for intent in in_order(expected - got):
        owners = ", ".join(str(o) for o in rows if intent <= rows[o])
        yield f"A set is missing: intersect the rows of these objects: {owners}."


_RUBRIC = Rubric(_intents, as_sets, _faults, _mistakes)


@by_hand("MEET until nothing changes", Sizes(4, 7, usual=4), context=own_context)
def intents_by_hand(rng: Random, n: int, K: Context | None) -> Problem:
    if K is None:
        K = random_context(rng, n, letters(max(n, 5)), 2, 4)
        rounds = _rounds(Family(rows_of(K).values()))
        redraw_unless(len(rounds) == 3 and len(rounds[-1]) <= 3 * n - 2)
    else:
        check_count(len(concepts(K, min_extent=1)), "intents", 1, MOST_CONCEPTS)
    rows, items = rows_of(K), set(K.attributes)
    F, expected = Family(rows.values()), Family(_intents(rows))
    return family_form(items).problem(
        question=[
            f"The rows of this context form the family F = {F}. Repeat F ← F ⊓ F until nothing"
            " changes. Which family do you end with?",
            cross_table(K),
        ],
        judge=_RUBRIC.judge(rows),
        hints=[
            "Every set stays, since α ∩ α = α. The first round adds the intersections of two rows.",
            f"Now intersect the new sets with the others. You should end with {len(expected)}.",
        ],
        working=[
            _show_rounds(F),
            "Another round adds nothing. These are the intents of the non-empty extents.",
        ],
        answer=expected,
        data={"context": K, "F": F},
        mistakes=near_families(rng, expected, items),
    )


def _irreducible(H: Family) -> Family:
    """Return the sets of H that are not intersections of others."""
    return Family(s for s in H if s not in meet(H.sets - {s}, H.sets - {s}))


@construct("Recover the rows", Sizes(4, 7, usual=4), H=partial(own_family, most=MOST_CONCEPTS))
def fewest_rows(rng: Random, n: int, H: Family | None) -> Problem:
    if H is None:
        F = random_family(rng, n, letters(n + 1), 1, 4)
        H = _rounds(F)[-1]
        has_inner_row = any(s < other for s in F for other in F)
        redraw_unless(has_inner_row and len(H) >= n + 3 and _irreducible(H) == F)
    elif lacking := meet(H, H) - H:
        raise InputError(f"must hold every intersection of its sets; add {lacking!r}", argument="H")
    else:
        F = _irreducible(H)

    def judge(got: Family) -> None:
        if extra := got - H:
            raise Wrong(f"MEET never removes a set, and H has none of {extra}.")
        if lacking := H - _rounds(got)[-1]:
            raise Wrong(f"Repeated MEET of your family never gives {lacking}.")
        if len(got) > len(F):
            raise Wrong("That gives H, but has a set to spare: an intersection of others.")

    return family_form(H.items).problem(
        question=[
            "H holds the intents of some context. Find the smallest family of rows from which"
            " repeated MEET gives exactly H.",
            Code(f"H = {H}"),
        ],
        judge=judge,
        hints=[
            "A set that lies in no larger set of H must be a row.",
            "So must a set that differs from the intersection of all the larger sets that hold it.",
        ],
        working=["Keep the sets that are not intersections of larger ones.", _show_rounds(F)],
        answer=F,
        data={"H": H},
    )


def _cases(rng: Random) -> Iterator[Case]:
    return ((rows,) for rows in small_rows())


@write("Write intents with MEET")
def write_intents(rng: Random) -> Problem:
    return FunctionTask("intents(rows)", _cases, _RUBRIC).problem(
        question=[
            "Write `intents(rows)` using only MEET. It returns the intents of all concepts with a"
            f" non-empty extent, as a set of frozensets. {ROWS}"
        ],
        hints=[
            "Start from `{frozenset(row) for row in rows.values()}`.",
            "In a loop, compute F ⊓ F. Return if it equals F, and otherwise make it the new F.",
        ],
        working=(
            "An intent is the intersection of some rows. Each round doubles the number of rows"
            " that can take part, so the loop soon has them all."
        ),
        body="""
    F = {frozenset(row) for row in rows.values()}
    while True:
        grown = {alpha & beta for alpha in F for beta in F}
        if grown == F:
            return F
        F = grown
""",
    )
