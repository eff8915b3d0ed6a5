"""Lesson 10: Next Closure and attribute exploration."""

from collections.abc import Callable, Hashable, Iterator, Sequence, Set
from functools import cache, partial
from math import isqrt
from random import Random
from typing import Any, NamedTuple, TypeAlias

from meetlab.common.names import listing, name_key
from meetlab.errors import InputError
from meetlab.fca import Context, implications

from .._judging.answers import (
    as_attributes,
    check_known,
    first,
    name_mistake,
    same_members,
)
from .._judging.functions import Case, FunctionTask, without_repeats
from ..notes import InNotebook, literal, table
from ..problem import Problem, Wrong
from .choices import each_toggled
from .concepts import ROWS
from .options import as_size, is_own, own_context, own_names
from .rules import ATTRIBUTES, Rule, arrow
from .samples import Rows, attributes_of, letters, random_rows, small_rows
from .tables import context_of, cross_table, in_full, rows_of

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


_MISTAKES: dict[str, Callable[..., set[Any]]] = {
    "That takes the first closure, though it gains an attribute before m. Such a closure is"
    " refused: go on to an earlier m.": partial(_next, flaw="no test"),
    "That keeps all of A. Drop the attributes that come after m before you close.": (
        partial(_next, flaw="keeps all")
    ),
    "That tries the first attribute first. Start from the last.": partial(_next, flaw="forwards"),
    "That is the right set to close. The next intent is its closure.": (
        lambda *problem: _tries(*problem)[-1].start
    ),
}


def _compare(got: Set[Any], expected: Set[Any], *problem: Any) -> None:
    check_known(got, problem[1], "attribute")
    m = _tries(*problem)[-1].m
    same_members(
        got,
        expected,
        lambda a: f"{a} is not in the closure for m = {m}, the first that passes the test.",
        lambda a: f"{a} is missing from the closure for m = {m}, the first that passes the test.",
    )


def _worth(K: Context, A: set[Any]) -> int:
    """Count the typical mistakes that would show in the step from A."""
    problem = rows_of(K), K.attributes, A
    return sum(mistake(*problem) != _next(*problem) for mistake in _MISTAKES.values())


def next_closure_by_hand(
    rng: Random, *, context: Any = None, A: Any = None, size: int | None = None
) -> Problem:
    if is_own(size, {"context": context}, A=A):
        K = own_context(context)
        if not (intents := _intents(K)):
            raise InputError("every object has every attribute, so there is only one intent")
        if A is None:
            A = max(rng.sample(intents, len(intents)), key=lambda A: min(_worth(K, A), 3))
        A = own_names(A, "A", K.attributes)
        if (closed := K.intent(K.extent(A))) != A:
            raise InputError(f"must be an intent, such as {literal(set(closed))}", argument="A")
        if len(A) == len(K.attributes):
            raise InputError("the intent with every attribute is the last, so it has no next one")
    else:
        names = letters(as_size(size, 6, 5, 9))
        while True:
            K = context_of(random_rows(rng, 5, names, 2, 4))
            A = rng.choice(_intents(K))
            if _worth(K, A) == len(_MISTAKES):
                break
    problem = rows_of(K), K.attributes, A
    tries = _tries(*problem)
    expected = tries[-1].closed

    def judge(answer: Any) -> None:
        got = as_attributes(answer)
        name_mistake(got, expected, _MISTAKES, *problem)
        _compare(got, expected, *problem)

    def line(one: _Try) -> list[Any]:
        outcome = f"refused: it gains {first(one.early)}" if one.early else "the next intent"
        return [one.m, in_full(one.start), in_full(one.closed), outcome]

    return Problem(
        question=[
            f"Next Closure has just listed the intent A = {in_full(A)}. Which intent comes next?"
            " The attributes are in the order of the columns.",
            cross_table(K),
            ATTRIBUTES,
        ],
        judge=judge,
        hints=[
            _METHOD,
            f"The first try is m = {tries[0].m}, which closes {in_full(tries[0].start)}. A set"
            " that no object has closes to all the attributes.",
        ],
        working=[table(["m", "set to close", "closure", "outcome"], map(line, tries))],
        solution=f"answer = {literal(expected)}",
        data={"context": K, "A": A},
        mistakes=each_toggled(expected, K.attributes),
    )


def _is_square(n: int) -> bool:
    return isqrt(n) ** 2 == n


_PROPERTIES: dict[str, Callable[[int], bool]] = {
    "even": lambda n: n % 2 == 0,
    "odd": lambda n: n % 2 == 1,
    "prime": lambda n: n > 1 and all(n % k for k in range(2, isqrt(n) + 1)),
    "square": _is_square,
    "multiple of 3": lambda n: n % 3 == 0,
    "multiple of 4": lambda n: n % 4 == 0,
    "multiple of 5": lambda n: n % 5 == 0,
    "multiple of 7": lambda n: n % 7 == 0,
    "multiple of 9": lambda n: n % 9 == 0,
    "multiple of 11": lambda n: n % 11 == 0,
    "ends in 1": lambda n: n % 10 == 1,
    "ends in 6": lambda n: n % 10 == 6,
    "ends in 9": lambda n: n % 10 == 9,
    "below 20": lambda n: n < 20,
    "above 50": lambda n: n > 50,
}
# The numbers stop here, since a larger one with many factors would refute half of the questions.
_LARGEST = 100


def _properties(n: int) -> set[str]:
    return {name for name, test in _PROPERTIES.items() if test(n)}


@cache
def _numbers() -> Context:
    return Context({n: _properties(n) for n in range(1, _LARGEST + 1)}, _PROPERTIES)


def _false_questions(field: Context, examples: Context) -> list[_Refuted]:
    """Return the rules that hold in `examples` but not in `field`, with their counterexamples."""
    return [
        ((set(premise), set(conclusion)), refuting)
        for premise, conclusion, support in implications(examples, progress=False)
        if support and (refuting := field.extent(premise) - field.extent(conclusion))
    ]


def _about_numbers(rng: Random, n: int) -> tuple[Context, Context, list[_Refuted]]:
    """Return numbers with five properties, `n` examples, and a false question that they raise."""
    while True:
        one, other, claimed, *rest = rng.sample(list(_PROPERTIES), 5)
        premise, numbers = {one, other}, _numbers()
        obeying = numbers.extent({one, other, claimed})
        refuting = numbers.extent(premise) - obeying
        # Counterexamples must be few and above 5, so that guessing does not find one.
        if len(obeying) < 2 or not 0 < len(refuting) <= 4 or first(refuting) <= 5:
            continue
        field = numbers.restrict(attributes={one, other, claimed, *rest})
        others = [o for o in field.objects if o not in obeying | refuting]
        shown = rng.sample(sorted(obeying, key=name_key), 2) + rng.sample(others, n - 2)
        K, asked = field.restrict(set(shown)), ((premise, {claimed}), refuting)
        if asked in _false_questions(field, K):
            return field, K, [asked]


def _own_examples(rng: Random, field: Context, examples: Any) -> Context:
    if examples is not None:
        names = own_names(examples, "examples", field.objects, "object")
        return field.restrict(names)
    halves = (set(rng.sample(field.objects, (len(field.objects) + 1) // 2)) for _ in range(20))
    shown = map(field.restrict, halves)
    return next((K for K in shown if _false_questions(field, K)), field)


def find_a_counterexample(
    rng: Random, *, context: Any = None, examples: Any = None, size: int | None = None
) -> Problem:
    if is_own(size, {"context": context}, examples=examples):
        field = own_context(context)
        K = _own_examples(rng, field, examples)
        if not (questions := _false_questions(field, K)):
            raise InputError("no other object refutes a rule of the examples; give fewer examples=")
        others = [o for o in field.objects if o not in K.objects]
        noun, task = "object", f"Name one of these that refutes it: {listing(others, len(others))}."
        how = InNotebook(f"Give its name as Python writes it, such as `{K.objects[0]!r}`.")
    else:
        field, K, questions = _about_numbers(rng, as_size(size, 6, 4, 12))
        noun, task = "number", f"Find a number from 1 to {_LARGEST} that refutes it."
        how = InNotebook("Give the number, such as `12`.")
    (premise, conclusion), refuting = rng.choice(questions)
    witness = first(refuting)

    def judge(answer: Any) -> None:
        if (
            isinstance(answer, bool)
            or not isinstance(answer, Hashable)
            or answer not in field.objects
        ):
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


def _cases() -> Iterator[Case]:
    rng = Random(0)
    for rows in small_rows():
        # The attributes are shuffled, to catch a function that assumes alphabetical order.
        attributes = attributes_of(rows)
        attributes = rng.sample(attributes, len(attributes)) if len(rows) > 3 else attributes
        for A in _intents(Context(rows, attributes)):
            yield (rows, attributes, A), _next(rows, attributes, A)


_NEXT = FunctionTask(
    "next_closure",
    ["rows", "attributes", "A"],
    _cases,
    without_repeats(as_attributes),
    _compare,
    _MISTAKES,
)


def write_next_closure(rng: Random) -> Problem:
    return _NEXT.problem(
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


EXERCISES = [
    ("next-closure-by-hand", "by hand", "Next Closure by hand", next_closure_by_hand),
    ("find-a-counterexample", "construct", "Find a counterexample", find_a_counterexample),
    ("write-next-closure", "write", "Write Next Closure", write_next_closure),
]
