"""Lesson 9: rules."""

from collections.abc import Iterable, Iterator, Sequence, Set
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise, product
from random import Random
from typing import Any

from meetlab.common.names import as_names, plural
from meetlab.errors import InputError
from meetlab.fca import Context

from .._judging.answers import as_attributes, as_list
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, check_known, first, in_order, number_judge
from ..notes import Code, InNotebook, literal, table
from ..problem import Problem, Wrong
from .choices import each_toggled, near_shares
from .declaring import OPTIONAL, Sizes, by_hand, construct, read_options, redraw_unless, write
from .forms import FRACTION, set_form
from .options import MOST_ATTRIBUTES, check_count, own_context, own_names, plain
from .samples import Rule, letters, random_context, subsets
from .wording import arrow, cross_table, in_full

_MOST_RULES = 20
_RULE_OPTIONS = {"context": own_context, "premise": OPTIONAL, "conclusion": OPTIONAL}


def _named(rules: Sequence[Rule]) -> set[Any]:
    return set().union(*(premise | conclusion for premise, conclusion in rules))


def _firings(rules: Sequence[Rule], A: Set[Any]) -> Iterator[tuple[Rule, set[Any]]]:
    """Yield each rule that adds something, with the set so far."""
    closed = set(A)
    while rule := next((r for r in rules if r[0] <= closed and not r[1] <= closed), None):
        closed = closed | rule[1]
        yield rule, closed


def _closure(rules: Sequence[Rule], A: Set[Any]) -> set[Any]:
    return set(A).union(*(closed for _, closed in _firings(rules, A)))


def _mistakes(got: Set[Any], rules: Sequence[Rule], A: Set[Any]) -> Iterator[str]:
    if got == reduce(lambda closed, rule: _closure([rule], closed), rules, A):
        yield (
            "That goes through the list only once. What a later rule adds can complete the premise"
            " of an earlier one."
        )
    if got == set(A).union(*(c for p, c in rules if p <= A)):
        yield "That tests the premises against A alone. What one rule adds counts for the others."
    if got == _closure([({a}, c) for p, c in rules for a in p], A):
        yield "That applies a rule when any of its premise is there. It needs all of the premise."
    if got == _closure(rules, A) - A:
        yield "That leaves out A itself, which is part of its closure."


def _faults(got: Set[Any], expected: Set[Any], rules: Sequence[Rule], A: Set[Any]) -> Iterator[str]:
    check_known(got, _named(rules) | set(A), "attribute")
    for a in in_order(got - expected):
        yield f"No rule that gives {a} ever has its whole premise."
    for a in in_order(expected - got):
        if a in A:
            yield f"{a} is missing. The closure holds all of A."
        else:
            rule = next(rule for rule, closed in _firings(rules, A) if a in closed)
            yield f"{a} is missing: look again at {arrow(rule)}."


_RUBRIC = Rubric(_closure, as_attributes, _faults, _mistakes)


def _random_rules(rng: Random, n: int, attributes: Sequence[str]) -> list[Rule]:
    return [
        (set(premise), {rng.choice([a for a in attributes if a not in premise])})
        for premise in rng.sample(subsets(attributes, 1, 2), n)
    ]


def _own_rules(implications: Any, name: str) -> list[Rule]:
    check_count(len(implications), name, 1, _MOST_RULES)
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

    starts = [set(A) for A in subsets(in_order(named), 1, 2)]
    return max(rng.sample(starts, len(starts)), key=worth)


@by_hand("What follows?", Sizes(4, 12, usual=6), implications=_own_rules, A=OPTIONAL)
def implication_by_hand(rng: Random, n: int, own: list[Rule] | None, A: Any) -> Problem:
    if (rules := own) is None:
        names: Sequence[Any] = letters(n + 2)
        rules, A = _random_rules(rng, n, names), set(rng.sample(names, 2))
    else:
        names = in_order(_named(rules))
        A = _telling_start(rng, rules) if A is None else own_names(A, "A", names)
    closed = _closure(rules, A)
    redraw_unless(own or (closed < _named(rules) and not any(_mistakes(closed, rules, A))))
    steps = [[arrow(rule), in_full(so_far)] for rule, so_far in _firings(rules, A)]
    return set_form("attributes", names).problem(
        question=[
            f"These implications hold, and an object has the attributes A = {in_full(A)}. Find the"
            " closure of A: all the attributes that the object must have.",
            Code("\n".join(map(arrow, rules))),
        ],
        judge=_RUBRIC.judge(rules, A),
        hints=[
            "Start from A. A rule applies once you have its whole premise, and adds the rest.",
            "Whenever you add something, look at the earlier rules again. You should end with"
            f" {plural(len(closed), 'attribute')}.",
        ],
        working=[
            table(["rule", "set so far"], [["(start)", in_full(A)], *steps]),
            "No other rule adds anything.",
        ],
        answer=closed,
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
    read = partial(own_names, known=K.attributes)
    sides = {"premise": premise, "conclusion": conclusion}
    if not (given := read_options(dict.fromkeys(sides, read), sides)):
        return None
    A, B = given.values()
    if B <= A:
        raise InputError("the conclusion needs an attribute that is not in the premise")
    if not K.extent(A):
        raise InputError(f"no object has {in_full(A)}; choose another premise")
    return A, B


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


@by_hand("Confidence by hand", Sizes(10, 20, usual=12), **_RULE_OPTIONS)
def confidence_by_hand(rng: Random, n: int, K: Any, *sides: Any) -> Problem:
    if K is not None:
        inexact = (r for r in _small_rules(rng, K) if 0 < _counts(K, r)[0] < _counts(K, r)[1])
        rule = _own_rule(K, *sides) or max(
            inexact, key=lambda rule: _is_telling(K, rule), default=None
        )
        if rule is None:
            raise InputError("no short rule has exceptions here; give premise= and conclusion=")
    else:
        # The denominator is drawn first, or thirds and fifths would be most of the answers.
        wanted = rng.randint(5, 9)
        rule = None
        while rule is None:
            K = random_context(rng, n, "abcde", 1, 4)
            fitting = (r for r in _small_rules(rng, K) if len(K.extent(r[0])) == wanted)
            rule = next((r for r in fitting if _is_telling(K, r)), None)
    A, B = rule
    both, having = _counts(K, rule)
    rivals = _rival_measures(K, rule)
    counted = {"That is the support, a count. Confidence is a share.": Fraction(both)}
    owners = f"The objects with the premise are {in_full(K.extent(A))}."
    return FRACTION.problem(
        question=[f"Work out the confidence of the rule {arrow(rule)}.", cross_table(K)],
        judge=number_judge(
            Fraction(both, having),
            rivals | counted,
            "Count the objects with the whole premise, and then those of them with the conclusion.",
        ),
        hints=["Confidence is |ψ(A ∪ B)| / |ψ(A)| for the rule A → B.", owners],
        working=[f"{owners} Of those, {in_full(K.extent(A | B))} have the conclusion too."],
        answer=f"{both} / {having}",
        data={"context": K, "premise": A, "conclusion": B},
        mistakes=[*(share for share in rivals.values() if share < 1), *near_shares(both, having)],
    )


@construct("Break a rule", Sizes(4, 12, usual=6), **_RULE_OPTIONS)
def break_a_rule(rng: Random, n: int, own: Context | None, *sides: Any) -> Problem:
    K = own or random_context(rng, n, "abcde", 1, 4)
    rule = _own_rule(K, *sides) or max(
        (r for r in _small_rules(rng, K) if 0 < _counts(K, r)[0] == _counts(K, r)[1]),
        key=lambda rule: min(_counts(K, rule)[0], 2),
        default=None,
    )
    redraw_unless(own or (rule and _counts(K, rule)[0] >= 2))
    if rule is None:
        raise InputError("no short rule holds here; give premise= and conclusion=")
    A, B = rule
    support = len(K.extent(A))
    if exceptions := K.extent(A) - K.extent(B):
        raise InputError(
            f"{arrow(rule)} is already broken by {first(exceptions)!r}; give a rule that holds"
        )
    n_new = rng.randint(3, 5)
    n_broken = rng.randint(1, n_new - 1)
    wanted = 1 - Fraction(n_broken, support + n_new)
    example = [set(K.attributes[:width]) for width in (2, 1, 0)]

    def judge(answer: Any) -> None:
        rows = as_list(answer, "a list of sets of attributes")
        added = [as_attributes(row, K.attributes) for row in rows]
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
            InNotebook(f"Give a list of the new rows, such as `{literal(example)}`."),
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


def _cases(rng: Random) -> Iterable[Case]:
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
    return [*cases, (chain[::-1], {"a"}), (chain[::-2] + chain[-2::-2], {"a"})]


@write("Write the closure under implications")
def write_implication_closure(rng: Random) -> Problem:
    return FunctionTask("implication_closure(rules, A)", _cases, _RUBRIC).problem(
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
