"""Lesson 10: Next Closure and attribute exploration."""

from collections.abc import Hashable, Iterator, Sequence, Set
from functools import cache
from math import isqrt
from random import Random
from typing import Any, NamedTuple, TypeAlias

from meetlab.common.names import listing
from meetlab.errors import InputError
from meetlab.fca import Context, implications

from .._judging.answers import as_attributes
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, check_known, first, in_order
from ..notes import InNotebook, literal, table
from ..problem import Problem, Wrong
from .choices import each_toggled
from .declaring import OPTIONAL, Sizes, by_hand, construct, redraw_unless, write
from .forms import set_form
from .options import own_context, own_names
from .samples import Rows, Rule, attributes_of, letters, random_context, rows_of, small_rows
from .wording import ROWS, arrow, cross_table, in_full

# A question, and the objects that refute it.
_Refuted: TypeAlias = tuple[Rule, frozenset[Any]]

_METHOD = (
    "Try each attribute m that is not in A, from the last to the first. Keep the attributes of A"
    " that come before m, add m, and close that set. The first closure that gains no attribute"
    " before m is the next intent."
)


class _Try(NamedTuple):
    """An attribute that Next Closure tries. `early` holds what its closure gains before it."""

    m: Any
    start: set[Any]
    closed: set[Any]
    early: set[Any]


def _tries(rows: Rows, attributes: Sequence[Any], A: Set[Any], flaw: str = "") -> list[_Try]:
    """Return Next Closure's tries from A, up to the one that succeeds."""
    tries = []
    places = range(len(attributes))
    for i in places if flaw == "forwards" else reversed(places):
        m, before = attributes[i], set(attributes[:i])
        if m in A:
            continue
        start = {m, *(A if flaw == "keeps all" else before & A)}
        closed = set(attributes).intersection(*(row for row in rows.values() if start <= row))
        tries.append(_Try(m, start, closed, (closed & before) - A))
        if not tries[-1].early or flaw == "no test":
            break
    return tries


def _next(rows: Rows, attributes: Sequence[Any], A: Set[Any], flaw: str = "") -> set[Any]:
    return _tries(rows, attributes, A, flaw)[-1].closed


def _intents(K: Context) -> list[set[Any]]:
    """Return the intents that have a next one, in lectic order, but at most 200 of them."""
    rows, found = rows_of(K), [set(K.intent(K.objects))]
    while len(found[-1]) < len(K.attributes) and len(found) <= 200:
        found.append(_next(rows, K.attributes, found[-1]))
    return found[:-1]


def _mistakes(got: Set[Any], rows: Rows, attributes: Sequence[Any], A: Set[Any]) -> Iterator[str]:
    if got == _next(rows, attributes, A, "no test"):
        yield (
            "That takes the first closure, though it gains an attribute before m. Such a closure is"
            " refused: go on to an earlier m."
        )
    if got == _next(rows, attributes, A, "keeps all"):
        yield "That keeps all of A. Drop the attributes that come after m before you close."
    if got == _next(rows, attributes, A, "forwards"):
        yield "That tries the first attribute first. Start from the last."
    if got == _tries(rows, attributes, A)[-1].start:
        yield "That is the right set to close. The next intent is its closure."


def _faults(got: Set[Any], expected: Set[Any], *problem: Any) -> Iterator[str]:
    check_known(got, problem[1], "attribute")
    closure = f"the closure for m = {_tries(*problem)[-1].m}, the first that passes the test"
    yield from (f"{a} is not in {closure}." for a in in_order(got - expected))
    yield from (f"{a} is missing from {closure}." for a in in_order(expected - got))


_RUBRIC = Rubric(_next, as_attributes, _faults, _mistakes)


def _n_hidden(K: Context, A: set[Any]) -> int:
    """Count the typical mistakes that would not show in the step from A."""
    problem = rows_of(K), K.attributes, A
    return len(list(_mistakes(_next(*problem), *problem)))


@by_hand("Next Closure by hand", Sizes(5, 9, usual=6), context=own_context, A=OPTIONAL)
def next_closure_by_hand(rng: Random, n: int, K: Context | None, A: Any) -> Problem:
    if K is None:
        K = random_context(rng, 5, letters(n), 2, 4)
        A = rng.choice(_intents(K))
        redraw_unless(_n_hidden(K, A) == 0)
    else:
        if not (intents := _intents(K)):
            raise InputError("every object has every attribute, so there is only one intent")
        if A is None:
            A = min(rng.sample(intents, len(intents)), key=lambda A: max(_n_hidden(K, A), 1))
        A = own_names(A, "A", K.attributes)
        if (closed := K.intent(K.extent(A))) != A:
            raise InputError(f"must be an intent, such as {literal(set(closed))}", argument="A")
        if len(A) == len(K.attributes):
            raise InputError("the intent with every attribute is the last, so it has no next one")
    tries = _tries(rows_of(K), K.attributes, A)
    expected = tries[-1].closed

    def line(one: _Try) -> list[Any]:
        outcome = f"refused: it gains {first(one.early)}" if one.early else "the next intent"
        return [one.m, in_full(one.start), in_full(one.closed), outcome]

    return set_form("attributes", K.attributes).problem(
        question=[
            f"Next Closure has just listed the intent A = {in_full(A)}. Which intent comes next?"
            " The attributes are in the order of the columns.",
            cross_table(K),
        ],
        judge=_RUBRIC.judge(rows_of(K), K.attributes, A),
        hints=[
            _METHOD,
            f"The first try is m = {tries[0].m}, which closes {in_full(tries[0].start)}. A set"
            " that no object has closes to all the attributes.",
        ],
        working=[table(["m", "set to close", "closure", "outcome"], map(line, tries))],
        answer=expected,
        data={"context": K, "A": A},
        mistakes=each_toggled(expected, K.attributes),
    )


# The numbers stop here, since a larger one with many factors would refute half of the questions.
_LARGEST = 100


def _properties(n: int) -> dict[str, bool]:
    return {
        "even": n % 2 == 0,
        "odd": n % 2 == 1,
        "prime": n > 1 and all(n % k for k in range(2, isqrt(n) + 1)),
        "square": isqrt(n) ** 2 == n,
        **{f"multiple of {k}": n % k == 0 for k in (3, 4, 5, 7, 9, 11)},
        **{f"ends in {digit}": n % 10 == digit for digit in (1, 6, 9)},
        "below 20": n < 20,
        "above 50": n > 50,
    }


@cache
def _numbers() -> Context:
    rows = {n: [a for a, holds in _properties(n).items() if holds] for n in range(1, _LARGEST + 1)}
    return Context(rows, _properties(1))


def _false_questions(field: Context, examples: Context) -> list[_Refuted]:
    """Return the rules that hold in `examples` but not in `field`, with their counterexamples."""
    return [
        ((set(premise), set(conclusion)), refuting)
        for premise, conclusion, support in implications(examples, progress=False)
        if support and (refuting := field.extent(premise) - field.extent(conclusion))
    ]


def _about_numbers(rng: Random, n: int) -> tuple[Context, Context, list[_Refuted]]:
    """Return numbers with five properties, `n` examples, and a false question that they raise."""
    numbers = _numbers()
    one, other, claimed, *rest = rng.sample(numbers.attributes, 5)
    obeying = numbers.extent({one, other, claimed})
    refuting = numbers.extent({one, other}) - obeying
    # Counterexamples must be few and above 5, so that guessing does not find one.
    redraw_unless(len(obeying) >= 2 and 0 < len(refuting) <= 4 and first(refuting) > 5)
    field = numbers.restrict(attributes={one, other, claimed, *rest})
    others = [o for o in field.objects if o not in obeying | refuting]
    shown = rng.sample(in_order(obeying), 2) + rng.sample(others, n - 2)
    K, asked = field.restrict(set(shown)), (({one, other}, {claimed}), refuting)
    redraw_unless(asked in _false_questions(field, K))
    return field, K, [asked]


def _own_examples(rng: Random, field: Context, examples: Any) -> Context:
    if examples is not None:
        return field.restrict(own_names(examples, "examples", field.objects, "object"))
    halves = (set(rng.sample(field.objects, (len(field.objects) + 1) // 2)) for _ in range(20))
    return next((K for K in map(field.restrict, halves) if _false_questions(field, K)), field)


@construct("Find a counterexample", Sizes(4, 12, usual=6), context=own_context, examples=OPTIONAL)
def find_a_counterexample(rng: Random, n: int, field: Context | None, examples: Any) -> Problem:
    if field is not None:
        K = _own_examples(rng, field, examples)
        if not (questions := _false_questions(field, K)):
            raise InputError("no other object refutes a rule of the examples; give fewer examples=")
        others = [o for o in field.objects if o not in K.objects]
        noun, task = "object", f"Name one of these that refutes it: {listing(others, len(others))}."
        how = InNotebook(f"Give its name as Python writes it, such as `{K.objects[0]!r}`.")
    else:
        field, K, questions = _about_numbers(rng, n)
        noun, task = "number", f"Find a number from 1 to {_LARGEST} that refutes it."
        how = InNotebook("Give the number, such as `12`.")
    (premise, conclusion), refuting = rng.choice(questions)
    witness = first(refuting)

    def judge(answer: Any) -> None:
        is_name = isinstance(answer, Hashable) and not isinstance(answer, bool)
        if not is_name or answer not in field.objects:
            given = f"The text `{answer!r:.60}`" if isinstance(answer, str) else "That"
            raise Wrong(f"{given} is not one of the {noun}s to choose from. {task}", how)
        has = field.intent([answer])
        if lacking := premise - has:
            raise Wrong(
                f"{answer} refutes nothing, since it lacks “{first(lacking)}”. A counterexample"
                " has the whole premise."
            )
        if conclusion <= has:
            raise Wrong(f"{answer} obeys the rule, since it has {in_full(conclusion)} as well.")

    absent = first(conclusion - field.intent([witness]))
    return Problem(
        question=[
            f"From these examples, an exploration asks whether {arrow((premise, conclusion))}"
            f" holds for every {noun}. It does not. {task}",
            cross_table(K),
            how,
        ],
        judge=judge,
        hints=[
            "A counterexample has all of the premise, and lacks at least one attribute of the"
            " conclusion.",
            f"Go through the {noun}s that have the premise, and look for one without “{absent}”.",
        ],
        working=[f"{witness} has the premise {in_full(premise)}, and lacks “{absent}”."],
        solution=f"answer = {witness!r}",
        data={
            "context": field,
            "examples": K.objects,
            "premise": premise,
            "conclusion": conclusion,
        },
    )


def _cases(rng: Random) -> Iterator[Case]:
    for rows in small_rows():
        # The attributes are shuffled, to catch a function that assumes alphabetical order.
        attributes = attributes_of(rows)
        attributes = rng.sample(attributes, len(attributes)) if len(rows) > 3 else attributes
        for A in _intents(Context(rows, attributes)):
            yield rows, attributes, A


@write("Write Next Closure")
def write_next_closure(rng: Random) -> Problem:
    return FunctionTask("next_closure(rows, attributes, A)", _cases, _RUBRIC).problem(
        question=[
            "Write `next_closure(rows, attributes, A)`, which returns the intent after `A`.",
            _METHOD,
            f"{ROWS} The list `attributes` gives their order. The set `A` is an intent, and never"
            " holds every attribute. A set that no object has closes to all the attributes.",
        ],
        hints=[
            "To close `B`, start from `set(attributes)`, and intersect it with each row that holds"
            " all of `B`.",
            "Loop over `reversed(range(len(attributes)))`. What comes before `attributes[i]` is"
            " `set(attributes[:i])`.",
            "A closure passes the test if it has the same attributes before m as `A` has.",
        ],
        working="It needs only the last intent, so the intents are listed without being stored.",
        body="""
    def close(B):
        return set(attributes).intersection(*(row for row in rows.values() if B <= row))

    for i in reversed(range(len(attributes))):
        m, before = attributes[i], set(attributes[:i])
        if m not in A:
            closed = close((A & before) | {m})
            if closed & before == A & before:
                return closed
""",
    )
