"""Lesson 9: rules."""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction
from itertools import pairwise, product
from random import Random
from typing import Any, TypeAlias

from meetlab.common.names import as_names, name_key, plural
from meetlab.errors import InputError
from meetlab.fca import Context, Implication, Implications

from .._judging.answers import (
    FRACTION,
    as_attributes,
    as_list,
    check_known,
    first,
    name_mistake,
    number_judge,
    same_members,
)
from .._judging.functions import Case, FunctionTask, without_repeats
from ..notes import Code, InNotebook, literal, table
from ..problem import Problem, Wrong
from .choices import each_toggled, near_shares
from .options import MOST_ATTRIBUTES, as_size, check_count, is_own, own_context, own_names, plain
from .samples import letters, random_rows, subsets
from .tables import context_of, cross_table, in_full

# A premise and its conclusion.
Rule: TypeAlias = tuple[set[Any], set[Any]]

ATTRIBUTES = InNotebook("Give a set of attributes, such as `{'a', 'c'}`.")
_MOST_RULES = 20


def arrow(rule: Rule) -> str:
    """Print a rule."""
    return " → ".join(map(in_full, rule))


def _named(rules: Sequence[Rule]) -> set[Any]:
    return set().union(*(premise | conclusion for premise, conclusion in rules))


def _closure(rules: Sequence[Rule], A: Set[Any]) -> set[Any]:
    listed = tuple(Implication(frozenset(p), frozenset(c), 0) for p, c in rules)
    return set(Implications(Context({}, _named(rules) | set(A)), listed).closure(A))


def _one_pass(rules: Sequence[Rule], A: Set[Any]) -> set[Any]:
    closed = set(A)
    for premise, conclusion in rules:
        if premise <= closed:
            closed |= conclusion
    return closed


def _firings(rules: Sequence[Rule], A: Set[Any]) -> Iterator[tuple[Rule, set[Any]]]:
    """Yield each rule that adds something, with the set so far."""
    closed = set(A)
    while rule := next((r for r in rules if r[0] <= closed and not r[1] <= closed), None):
        closed = closed | rule[1]
        yield rule, closed


_MISTAKES = {
    "That goes through the list only once. What a later rule adds can complete the premise of an"
    " earlier one.": _one_pass,
    "That tests the premises against A alone. What one rule adds counts for the others.": (
        lambda rules, A: set(A).union(*(c for p, c in rules if p <= A))
    ),
    "That applies a rule when any of its premise is there. It needs all of the premise.": (
        lambda rules, A: _closure([({a}, c) for p, c in rules for a in p], A)
    ),
    "That leaves out A itself, which is part of its closure.": (
        lambda rules, A: _closure(rules, A) - A
    ),
}


def _compare(got: Set[Any], expected: Set[Any], rules: Sequence[Rule], A: Set[Any]) -> None:
    check_known(got, _named(rules) | set(A), "attribute")

    def missing(a: Any) -> str:
        if a in A:
            return f"{a} is missing. The closure holds all of A."
        rule = next(rule for rule, closed in _firings(rules, A) if a in closed)
        return f"{a} is missing: look again at {arrow(rule)}."

    same_members(
        got, expected, lambda a: f"No rule that gives {a} ever has its whole premise.", missing
    )


def _random_rules(rng: Random, n: int, attributes: str) -> list[Rule]:
    return [
        (set(premise), {rng.choice([a for a in attributes if a not in premise])})
        for premise in rng.sample(subsets(attributes, 1, 2), n)
    ]


def _own_rules(implications: Any) -> list[Rule]:
    check_count(len(implications), "implications", 1, _MOST_RULES)
    rules = []
    for rule in implications:
        if isinstance(rule, str) or len(rule) < 2:
            raise TypeError(f"an implication is a pair (premise, conclusion), not {rule!r}")
        premise, conclusion = (as_names(side, "each side of a rule") for side in rule[:2])
        rules.append((set(map(plain, premise)), set(map(plain, conclusion))))
    check_count(len(_named(rules)), "attributes", 2, MOST_ATTRIBUTES)
    return rules


def _telling_start(rng: Random, rules: Sequence[Rule]) -> set[Any]:
    """Choose a set that takes several rules to close, and whose closure is not everything."""
    named = _named(rules)

    def worth(A: set[Any]) -> tuple[bool, int]:
        grows = A != _closure(rules, A) != named
        return grows, min(len(list(_firings(rules, A))), 2)

    starts = [set(A) for A in subsets(sorted(named, key=name_key), 1, 2)]
    return max(rng.sample(starts, len(starts)), key=worth)


def implication_by_hand(
    rng: Random, *, implications: Any = None, A: Any = None, size: int | None = None
) -> Problem:
    if is_own(size, {"implications": implications}, A=A):
        rules = _own_rules(implications)
        A = _telling_start(rng, rules) if A is None else own_names(A, "A", _named(rules))
    else:
        n = as_size(size, 6, 4, 12)
        names = letters(n + 2)
        while True:
            rules, A = _random_rules(rng, n, names), set(rng.sample(names, 2))
            closed = _closure(rules, A)
            is_telling = all(mistake(rules, A) != closed for mistake in _MISTAKES.values())
            if is_telling and closed < _named(rules):
                break
    closed = _closure(rules, A)

    def judge(answer: Any) -> None:
        got = as_attributes(answer)
        name_mistake(got, closed, _MISTAKES, rules, A)
        _compare(got, closed, rules, A)

    steps = [[arrow(rule), in_full(so_far)] for rule, so_far in _firings(rules, A)]
    return Problem(
        question=[
            f"These implications hold, and an object has the attributes A = {in_full(A)}. Find the"
            " closure of A: all the attributes that the object must have.",
            Code("\n".join(map(arrow, rules))),
            ATTRIBUTES,
        ],
        judge=judge,
        hints=[
            "Start from A. A rule applies once you have its whole premise, and adds the rest.",
            "Whenever you add something, look at the earlier rules again. You should end with"
            f" {plural(len(closed), 'attribute')}.",
        ],
        working=[
            table(["rule", "set so far"], [["(start)", in_full(A)], *steps]),
            "No other rule adds anything.",
        ],
        solution=f"answer = {literal(closed)}",
        data={"implications": rules, "A": A},
        mistakes=each_toggled(closed, _named(rules)),
    )


def _counts(K: Context, rule: Rule) -> tuple[int, int]:
    """Count the objects with both sides, and those with the premise."""
    return len(K.extent(rule[0] | rule[1])), len(K.extent(rule[0]))


def _small_rules(rng: Random, K: Context) -> list[Rule]:
    """Return every rule from one or two attributes to another, in random order."""
    premises = subsets(K.attributes, 1, 2)
    rules = [(set(p), {c}) for p, c in product(premises, K.attributes) if c not in p]
    return rng.sample(rules, len(rules))


def _own_rule(K: Context, premise: Any, conclusion: Any) -> Rule | None:
    if not is_own(None, {"premise": premise, "conclusion": conclusion}):
        return None
    rule = (
        own_names(premise, "premise", K.attributes),
        own_names(conclusion, "conclusion", K.attributes),
    )
    if rule[1] <= rule[0]:
        raise InputError("the conclusion needs an attribute that is not in the premise")
    if not K.extent(rule[0]):
        raise InputError(f"no object has {in_full(rule[0])}; choose another premise")
    return rule


def _rival_measures(K: Context, rule: Rule) -> dict[str, Fraction]:
    (both, premise), n = _counts(K, rule), len(K.objects)
    conclusion = len(K.extent(rule[1])) or 1
    return {
        "That divides by all the objects. Only those with the premise count.": Fraction(both, n),
        "That is the confidence of the reverse rule. Divide by the objects with the premise.": (
            Fraction(both, conclusion)
        ),
        "That is the share of exceptions. Confidence is the share that obey the rule.": (
            1 - Fraction(both, premise)
        ),
        "That is the lift: the confidence over the share of all objects with the conclusion.": (
            Fraction(both * n, premise * conclusion)
        ),
    }


def _is_telling(K: Context, rule: Rule) -> bool:
    both, premise = _counts(K, rule)
    return 2 <= both < premise and Fraction(both, premise) not in _rival_measures(K, rule).values()


def confidence_by_hand(
    rng: Random,
    *,
    context: Any = None,
    premise: Any = None,
    conclusion: Any = None,
    size: int | None = None,
) -> Problem:
    if is_own(size, {"context": context}, premise=premise, conclusion=conclusion):
        K = own_context(context)
        inexact = (r for r in _small_rules(rng, K) if 0 < _counts(K, r)[0] < _counts(K, r)[1])
        rule = _own_rule(K, premise, conclusion) or max(
            inexact, key=lambda rule: _is_telling(K, rule), default=None
        )
        if rule is None:
            raise InputError("no short rule has exceptions here; give premise= and conclusion=")
    else:
        n = as_size(size, 12, 10, 20)
        # The denominator is drawn first, or thirds and fifths would be most of the answers.
        wanted = rng.randint(5, 9)
        rule = None
        while rule is None:
            K = context_of(random_rows(rng, n, "abcde", 1, 4))
            fitting = (r for r in _small_rules(rng, K) if len(K.extent(r[0])) == wanted)
            rule = next((r for r in fitting if _is_telling(K, r)), None)
    both, having = _counts(K, rule)
    rivals = _rival_measures(K, rule)
    counted = {"That is the support, a count. Confidence is a share.": Fraction(both)}
    return Problem(
        question=[
            f"Work out the confidence of the rule {arrow(rule)}.",
            cross_table(K),
            FRACTION,
        ],
        judge=number_judge(
            Fraction(both, having),
            rivals | counted,
            "Count the objects with the whole premise, and then those of them with the conclusion.",
        ),
        hints=[
            "Confidence is |ψ(A ∪ B)| / |ψ(A)| for the rule A → B.",
            f"The objects with the premise are {in_full(K.extent(rule[0]))}.",
        ],
        working=[
            f"The objects with the premise are {in_full(K.extent(rule[0]))}. Of those,"
            f" {in_full(K.extent(rule[0] | rule[1]))} have the conclusion too."
        ],
        solution=f"answer = {both} / {having}",
        data={"context": K, "premise": rule[0], "conclusion": rule[1]},
        mistakes=[
            *(share for share in rivals.values() if share < 1),
            *near_shares(both, having),
        ],
    )


def break_a_rule(
    rng: Random,
    *,
    context: Any = None,
    premise: Any = None,
    conclusion: Any = None,
    size: int | None = None,
) -> Problem:
    def holding(K: Context) -> list[Rule]:
        return [r for r in _small_rules(rng, K) if 0 < _counts(K, r)[0] == _counts(K, r)[1]]

    if is_own(size, {"context": context}, premise=premise, conclusion=conclusion):
        K = own_context(context)
        rule = _own_rule(K, premise, conclusion) or max(
            holding(K), key=lambda rule: min(_counts(K, rule)[0], 2), default=None
        )
        if rule is None:
            raise InputError("no short rule holds here; give premise= and conclusion=")
        if exceptions := K.extent(rule[0]) - K.extent(rule[1]):
            raise InputError(
                f"{arrow(rule)} is already broken by {first(exceptions)!r}; give a rule that holds"
            )
    else:
        n, rule = as_size(size, 6, 4, 12), None
        while rule is None:
            K = context_of(random_rows(rng, n, "abcde", 1, 4))
            rule = next((r for r in holding(K) if _counts(K, r)[0] >= 2), None)
    A, B = rule
    support = _counts(K, rule)[0]
    n_new = rng.randint(3, 5)
    n_broken = rng.randint(1, n_new - 1)
    wanted = 1 - Fraction(n_broken, support + n_new)

    def judge(answer: Any) -> None:
        added = [as_attributes(row) for row in as_list(answer, "a list of sets of attributes")]
        check_known(set().union(*added), K.attributes, "attribute")
        if len(added) != n_new:
            raise Wrong(f"Give {n_new} new objects, not {len(added)}. Two may have the same row.")
        having = support + sum(row >= A for row in added)
        both = support + sum(row >= A | B for row in added)
        if Fraction(both, having) != wanted:
            raise Wrong(
                f"With those, the premise holds for {plural(having, 'object')} and both sides for"
                f" {both}. The confidence is {Fraction(both, having)}, not {wanted}."
            )

    return Problem(
        question=[
            f"The implication {arrow(rule)} holds in this context. Break it: add {n_new} objects"
            f" so that its confidence falls from 1 to exactly {wanted}.",
            cross_table(K),
            InNotebook("Give a list of the new rows, such as `[{'a', 'b'}, {'a'}, set()]`."),
        ],
        judge=judge,
        hints=[
            "An exception has the whole premise, and lacks part of the conclusion. An object"
            " without the premise changes nothing.",
            f"Now the premise holds for {plural(support, 'object')}. If all the new ones have it"
            f" too, the denominator is {support + n_new}.",
        ],
        working=[
            f"With {n_new} more objects that have the premise, {support + n_new} have it. Let"
            f" {n_broken} of them lack the conclusion, and the confidence is {wanted}."
        ],
        solution=f"answer = {literal([A] * n_broken + [A | B] * (n_new - n_broken))}",
        data={"context": K, "premise": A, "conclusion": B, "n_new": n_new, "confidence": wanted},
    )


def _cases() -> Iterator[Case]:
    rng = Random(0)
    tiny = [(set(p), {c}) for p in subsets("abc") for c in "abc" if c not in p]
    lists = [[], *([rule] for rule in tiny), *map(list, product(tiny, tiny))]
    cases = [(rules, set(A)) for rules in lists for A in ("", "a", "ab")]
    words = ["eggs", "flies", "fur", "legs", "milk", "swims", "tail", "wings"]
    for _ in range(40):
        rules = [
            (set(rng.sample(words, rng.randint(1, 3))), set(rng.sample(words, rng.randint(1, 2))))
            for _ in range(rng.randint(2, 8))
        ]
        cases.append((rules, set(rng.sample(words, rng.randint(1, 4)))))
    # These chains gain few attributes in each pass, to catch a function that stops after a few
    # passes.
    chain = [({a}, {b}) for a, b in pairwise(letters(26))]
    cases += [(chain[::-1], {"a"}), (chain[::-2] + chain[-2::-2], {"a"})]
    return (((rules, A), _closure(rules, A)) for rules, A in cases)


_CLOSURE = FunctionTask(
    "implication_closure",
    ["rules", "A"],
    _cases,
    without_repeats(as_attributes),
    _compare,
    _MISTAKES,
)


def write_implication_closure(rng: Random) -> Problem:
    return _CLOSURE.problem(
        question=[
            "Write `implication_closure(rules, A)`, which returns the set `A` with every attribute"
            " that follows from it. `rules` is a list of pairs of sets `(premise, conclusion)`,"
            " such as `[({'a', 'b'}, {'c'}), (set(), {'a'})]`."
        ],
        hints=[
            "Work on a copy, `set(A)`. A rule applies when `premise <= closed`.",
            "Go through all the rules again and again, until a whole pass adds nothing.",
        ],
        working="Each pass but the last adds an attribute, so the loop ends.",
        body="""
    closed = set(A)
    while True:
        before = len(closed)
        for premise, conclusion in rules:
            if premise <= closed:
                closed |= conclusion
        if len(closed) == before:
            return closed
""",
    )


EXERCISES = [
    ("implication-by-hand", "by hand", "What follows?", implication_by_hand),
    ("confidence-by-hand", "by hand", "Confidence by hand", confidence_by_hand),
    ("break-a-rule", "construct", "Break a rule", break_a_rule),
    (
        "write-implication-closure",
        "write",
        "Write the closure under implications",
        write_implication_closure,
    ),
]
