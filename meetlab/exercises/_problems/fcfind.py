"""Lesson 6: FCFIND."""

from collections.abc import Iterator, Set
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from meetlab.common.names import listing, name_key
from meetlab.errors import LimitError
from meetlab.fca import Concept, Context, FCFindStep, far_first_order, fcfind, fcfind_steps

from .._judging.answers import as_list, as_objects, as_pair, as_set
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, first
from ..notes import InNotebook, NoteTable, literal, table
from ..problem import Problem, Wrong
from .adding import Goal, own_rows
from .choices import crossed, decoys, swapped
from .concepts import check_closed
from .declaring import OPTIONAL, Sizes, by_hand, construct, redraw_unless, write
from .forms import extents_form
from .options import MOST_CONCEPTS, check_count, own_context, own_names
from .samples import Rows, context_of, letters, random_context, small_rows
from .wording import ROWS, cross_table, in_full


def _calls(K: Context, far: Any = None) -> list[FCFindStep]:
    """Return the step that ends each call's duplicate test."""
    return [step for step in fcfind_steps(K, far) if step.kind in ("output", "duplicate")]


def _trace(K: Context, far: Any = None) -> NoteTable:
    def line(step: FCFindStep) -> list[str]:
        outcome = "output" if step.kind == "output" else f"duplicate, because of {step.witness}"
        return [*(in_full(set(names)) for names in (step.path, step.intent, step.extent)), outcome]

    return table(["P", "Int", "Ext", "outcome"], map(line, _calls(K, far)))


@by_hand("Run FCFIND by hand", Sizes(4, 7, usual=4), context=own_context, far=OPTIONAL)
def fcfind_by_hand(rng: Random, n: int, K: Context | None, far: Any) -> Problem:
    if K is None:
        K, far = random_context(rng, n, letters(max(n - 1, 4)), 2, 3), [1, 2]
        kinds = [step.kind for step in fcfind_steps(K, far)]
        redraw_unless(n + 1 <= kinds.count("output") <= 2 * n - 2 and "duplicate" in kinds)
    else:
        far = rng.sample(K.objects, 2) if far is None else far
        far = list(K.restrict(own_names(far, "far", K.objects, "object")).objects)
        check_count(len(far), "far objects", 1, len(K.objects))
        if any(islice(fcfind(K, far), MOST_CONCEPTS, None)):
            raise LimitError(
                f"this exercise takes up to {MOST_CONCEPTS} outputs", "use a smaller input"
            )
    paths = {frozenset(s.extent): set(s.path) for s in _calls(K, far) if s.kind == "output"}
    expected, order = list(paths), far_first_order(K, far)

    def judge(got: list[frozenset[Any]]) -> None:
        check_closed(K, got)
        for i, extent in enumerate(got):
            if extent.isdisjoint(far):
                raise Wrong(f"{in_full(extent)} has no far object, so no branch reaches it.")
            if extent in got[:i]:
                raise Wrong(f"{in_full(extent)} stands twice. The duplicate test stops the second.")
        if missing := [path for extent, path in paths.items() if extent not in got]:
            raise Wrong(f"An extent is missing: close P = {in_full(missing[0])}.")
        if got != expected:
            raise Wrong(
                "Those are the right extents in the wrong order. The walk is depth-first: it"
                " finishes everything below one child before it tries the next."
            )

    # There are two wrong answers: one swaps two outputs, and one has a false extent for a true one.
    place = rng.randrange(max(len(expected) - 1, 1))
    true = rng.choice(expected)
    false = next((s for s in decoys(rng, [true], K.objects) if s not in expected), frozenset())

    return extents_form(K.objects, is_ordered=True).problem(
        question=[
            f"The far objects are {in_full(far)}, and ≺ is {listing(order, len(order))}."
            " List the extents that FCFIND outputs, in the order in which it outputs them.",
            cross_table(K.restrict(order)),
        ],
        judge=judge,
        hints=[
            f"Start from P = {in_full(order[:1])}. Close it, then add each later object that"
            " is not in Ext.",
            "Stop a branch when Ext gains an object that comes before the one just added. There"
            f" are {len(expected)} outputs.",
        ],
        working=[_trace(K, far)],
        answer=expected,
        data={"context": K, "far": far},
        mistakes=crossed(
            expected,
            partial(swapped, place=place),
            lambda extents: [false if extent == true else extent for extent in extents],
        ),
    )


_GOAL = Goal(
    "n_duplicates",
    measure=lambda K: sum(step.kind == "duplicate" for step in fcfind_steps(K)),
    show=_trace,
    aim="exactly {wanted} calls of FCFIND stop at the duplicate test when all are far",
    miss="Its count of duplicates is {reached}, not {wanted}.",
)


@construct(
    "Provoke the duplicate test", Sizes(4, 6, usual=None), given=own_rows, n_duplicates=OPTIONAL
)
def make_duplicates(rng: Random, n: int | None, given: Rows | None, wanted: Any) -> Problem:
    if given:
        rows = _GOAL.two_more(rng, given, wanted)
    elif n or _GOAL.is_idle(rows := _GOAL.four_rows(rng, "abcd", rng.randint(2, 6))):
        # With four objects, empty or copied rows often give the wanted count. Then five are used.
        rows = _GOAL.hard_rows(rng, n or 5)
    hints = [
        "If an earlier object has every attribute of a later one, then closing the later one"
        " brings it in.",
        InNotebook("Check any context to see its trace, then change one cross at a time."),
    ]
    return _GOAL.problem(given, rows, hints)


def _duplicate_cases(rng: Random) -> Iterator[Case]:
    tested = (step for rows in small_rows() for step in _calls(context_of(rows)))
    for path, extent, previous in dict.fromkeys((s.path, s.extent, s.prev_extent) for s in tested):
        yield list(path), set(extent), set(previous)


def _read_truth(result: Any) -> bool:
    if not isinstance(result, bool | np.bool_):
        raise Wrong(f"Expected True or False, not a {type(result).__name__}.")
    return bool(result)


def _verdict_faults(got: bool, expected: bool, P: Any, ext: Any, prev_ext: Any) -> Iterator[str]:
    if expected and not got:
        yield f"Object {first(ext - prev_ext)} is new in Ext and comes before {P[-1]}."
    if got and not expected:
        yield f"No object that is new in Ext comes before tail(P) = {P[-1]}."


def _mistakes(got: bool, P: Any, ext: Any, prev_ext: Any) -> Iterator[str]:
    if got == (min(ext) < P[-1]):
        yield "That looks at all of Ext. Only objects that are not in PrevExt count."
    if got == (min(ext - prev_ext) < P[0]):
        yield "That compares with head(P). The test uses tail(P), the object just added."
    if got:
        yield "That is always True. tail(P) itself is always new in Ext, so compare with `<`."
    if got == any(o < P[-1] for o in ext - set(P)):
        yield (
            "That takes Ext \\ P. An object that the parent's closure brought in is no sign of a"
            " duplicate: take Ext \\ PrevExt."
        )
    if got != _is_duplicate(P, ext, prev_ext):
        yield "That is the opposite. Return True for a duplicate."


def _is_duplicate(P: Any, ext: Any, prev_ext: Any) -> bool:
    return min(ext - prev_ext) < P[-1]


_DUPLICATE = Rubric(_is_duplicate, _read_truth, _verdict_faults, _mistakes)


@write("Write the duplicate test")
def write_duplicate_test(rng: Random) -> Problem:
    return FunctionTask("is_duplicate(P, ext, prev_ext)", _duplicate_cases, _DUPLICATE).problem(
        question=[
            "Write FCFIND's duplicate test. Objects are numbers, in their usual order. `P` is the"
            " sorted list of chosen objects, the set `ext` is its closure, and the set `prev_ext`"
            " is the parent's extent. Return True if an earlier branch has reached this concept."
        ],
        hints=[
            "`ext - prev_ext` holds the objects that this step brought in.",
            "It is a duplicate if any of them comes before tail(P), which is `P[-1]`.",
        ],
        working="A new object before tail(P) has its own, earlier branch, which gets here first.",
        body="""
    return any(o < P[-1] for o in ext - prev_ext)
""",
    )


_FIGURE_2 = """\
def figure_2(rows, far):
    found = []

    def fcfind(P, prev_ext, cand):
        intent = set.intersection(*(rows[o] for o in P))
        ext = {o for o in rows if intent <= rows[o]}
        if any(o < P[-1] for o in ext - prev_ext):
            return
        found.append((ext, intent))
        while cand:
            o, cand = cand[0], cand[1:]
            new_cand = [c for c in cand if c not in prev_ext]
            if not new_cand:
                continue
            fcfind([*P, o], ext, new_cand)

    for o in sorted(far):
        fcfind([o], set(), [c for c in sorted(rows) if c > o])
    return found"""


def _search_cases(rng: Random) -> Iterator[Case]:
    for rows in small_rows():
        for n_far in sorted({1, (len(rows) + 1) // 2, len(rows)}):
            yield rows, set(range(1, n_far + 1))


def _read_concepts(result: Any) -> list[tuple[set[Any], set[Any]]]:
    pairs = (as_pair(pair, "`(ext, intent)`") for pair in as_list(result, "a list of pairs"))
    found = [(as_objects(ext), as_set(intent, "a set of attributes")) for ext, intent in pairs]
    return sorted(found, key=lambda c: name_key(frozenset(c[0]))) if type(result) is set else found


def _search_faults(got: Any, expected: Any, rows: Rows, far: Set[int]) -> Iterator[str]:
    K = context_of(rows)
    for ext, intent in got:
        if not ext <= set(rows) or K.intent(ext) != intent or K.extent(intent) != ext:
            yield f"It outputs {literal((ext, intent))}, which is not a concept."
    for ext, intent in expected:
        if (ext, intent) not in got:
            yield f"It loses {Concept(frozenset(ext), frozenset(intent))!r}."


_SEARCH = Rubric(lambda rows, far: fcfind(context_of(rows), far), _read_concepts, _search_faults)


@write("Find the bug in Figure 2")
def fix_figure_2(rng: Random) -> Problem:
    return Problem(
        question=[
            "The function `figure_2` is FCFIND as the paper's Figure 2 prints it. It should return"
            " every concept whose extent holds a far object, but it loses some. Edit it so that"
            " it loses none. It may repeat a concept, but must output only true ones.",
            f"{ROWS} Objects are numbers, in their usual order, and the set `far` holds the first"
            " few.",
            InNotebook("Check the function unchanged to see the smallest input on which it fails."),
        ],
        judge=FunctionTask("figure_2(rows, far)", _search_cases, _SEARCH).judge,
        hints=[
            "Trace it by hand on `{1: {'a'}, 2: set()}`, with 1 far. Which P would give the lost"
            " concept?",
            "What happens in the loop when `o` is the last candidate?",
            "A call with no candidates has no children, but it still has a concept to output.",
        ],
        working=[
            "The loop skips a call that would have no candidates, so the last candidate is never"
            " tried. Deleting that test stops the loss.",
            "The result still repeats concepts. To find each once, also remove the objects of"
            " `ext` from `cand` before the loop.",
        ],
        solution=_FIGURE_2.replace("if not new_cand:\n                continue\n            ", ""),
        stub=_FIGURE_2,
        variable="figure_2",
    )
