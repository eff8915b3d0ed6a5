"""Students' functions: typical mistakes, other right answers, and misbehaviour."""

import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest

import meetlab as ml
from meetlab.exercises import exercise
from meetlab.labels.barycenter import barycenters


def said(feedback):
    return " ".join(repr(feedback).split())


def check_edited(name, *edits):
    """Check the model solution after replacing some of its text."""
    ex = exercise(name)
    solution = ex.solution()
    code, namespace = solution.code, {}
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    exec(code, namespace)
    return ex.check(namespace[solution.variable])


MISTAKES = [
    ("write-meet", "alpha & beta", "alpha | beta", "unions"),
    ("write-meet", "in G}", "in G if alpha & beta}", "∅ is missing"),
    ("write-meet", "in G}", "in G if alpha == beta}", "That is F ∩ G"),
    ("write-meet", "in G}", "in G if len(alpha) < 3}", "A set is missing: what is"),
    ("write-meet", "alpha & beta", "set(alpha & beta)", "Use `frozenset(...)`"),
    (
        "write-meet",
        "{alpha & beta for alpha in F for beta in G}",
        "[a & b for a in F for b in G]",
        "keeps repeats",
    ),
    ("write-similarity", " if whole else 1", "", "ZeroDivisionError"),
    ("write-similarity", "len(common)", "1", "counts sets"),
    ("write-similarity", "total(F | G, F | G)", "sum(map(len, F | G))", "divides by ‖F ∪ G‖"),
    ("write-similarity", "{a & b for a in A for b in B}", "[a & b for a in A for b in B]", "got ="),
    ("write-sweep", " / len(neighbours)", "", "sum of the positions"),
    ("write-sweep", "sorted(objects,", "sorted(sorted(objects),", "wrong way round"),
    ("write-sweep", "labels = sorted", "_ = sorted", "Only the objects"),
    ("write-sweep", "objects = sorted(objects, ", "objects.sort(", "changed its argument"),
    ("write-sweep", "return objects, labels", "return labels, objects", "List each of the objects"),
    ("write-averaging", " / len(values)", "", "Those are sums"),
    ("write-averaging", "return {a:", "return y or {a:", "keys of the result"),
    ("write-closure", "{o for o in rows if intent <= rows[o]}", "intent", "That is φ(P)"),
    ("write-closure", "intersection", "union", "unites the rows"),
    ("write-closure", "<=", "==", "exactly φ(P)"),
    ("write-closure", "<=", "&", "any attribute"),
    ("write-closure", "<=", "<", "Object 1 is missing"),
    ("write-duplicate-test", " - prev_ext", "", "all of Ext"),
    ("write-duplicate-test", "- prev_ext", "- set(P)", "take Ext \\ PrevExt"),
    ("write-duplicate-test", "P[-1]", "P[0]", "head(P)"),
    ("write-duplicate-test", "<", "<=", "always True"),
    ("write-duplicate-test", "any", "not any", "opposite"),
    ("write-duplicate-test", "any", "all", "is new in Ext and comes before"),
    ("fix-figure-2", "while cand:", "while len(cand) > 1:", "It loses"),
    ("fix-figure-2", "(ext, intent))", "(set(P), intent))", "not a concept"),
    ("fix-figure-2", "sorted(far)", "[1]", "It loses"),
    ("fix-figure-2", "o, cand = cand[0], cand[1:]", "o = cand[0]", "did not finish"),
    ("write-surprising", "abs(", "(", "absolute difference"),
    ("write-surprising", "> delta_l", ">= delta_l", "exactly δ_L"),
    ("write-surprising", "<= delta_m", "< delta_m", "exactly δ_M"),
    ("write-intents", "if grown == F:", "F = grown\n        if True:", "after one round"),
    ("write-intents", "return F", "return F - {frozenset()}", "∅ is missing"),
    ("write-intents", "        F = grown", "", "did not finish"),
    ("write-intents", "return F", "return [a & b for a in F for b in F]", "keeps repeats"),
    (
        "write-closure",
        "{o for o in rows if intent <= rows[o]}",
        "[*P, *(o for o in rows if intent <= rows[o])]",
        "keeps repeats",
    ),
    ("write-implication-closure", "len(closed) == before", "True", "only once"),
    ("write-implication-closure", "premise <= closed", "premise <= A", "against A alone"),
    ("write-implication-closure", "premise <= closed", "premise & closed", "any of its premise"),
    ("write-implication-closure", "set(A)", "A", "changed its argument"),
    ("write-implication-closure", "return closed", "return closed - A", "leaves out A"),
    (
        "write-implication-closure",
        "in rules:",
        "in dict((frozenset(p), c) for p, c in rules).items():",
        "is missing",
    ),
    ("write-next-closure", "closed & before == A & before", "True", "gains an attribute"),
    ("write-next-closure", "(A & before) | {m}", "A | {m}", "keeps all of A"),
    ("write-next-closure", "reversed(", "(", "Start from the last"),
    ("write-next-closure", "return closed", "return (A & before) | {m}", "set to close"),
    (
        "write-next-closure",
        "    def close",
        "    attributes = sorted(attributes)\n    def close",
        "closure for m",
    ),
]


@pytest.mark.parametrize(("name", "old", "new", "reason"), MISTAKES)
def test_typical_mistakes_get_their_reason(name, old, new, reason):
    feedback = check_edited(name, old, new)
    assert feedback.status == "wrong"
    assert reason in said(feedback)


def test_sorting_the_labels_by_old_positions_is_recognized():
    edits = ["objects = sorted", "new = sorted", "return objects", "return new"]
    assert "old positions" in said(check_edited("write-sweep", *edits))


@pytest.mark.parametrize(
    "edits",
    [
        ("found.append((ext, intent))", "found.append((ext, intent)); cand = minus(cand, ext)"),
        ("if any(", "if False and any("),
        ("c not in prev_ext", "True"),
        ("return found", "return {(frozenset(e), frozenset(i)) for e, i in found}"),
        ("return found", "yield from found"),
    ],
)
def test_any_fix_of_figure_2_that_loses_nothing_passes(edits):
    helper = ("    found = []", "    found, minus = [], lambda a, b: [c for c in a if c not in b]")
    assert check_edited("fix-figure-2", *edits, *helper)


def test_the_starter_is_the_printed_procedure():
    ex = exercise("fix-figure-2")
    namespace = {"ex": ex}
    exec(ex.starter, namespace)
    rows = {1: set("ab"), 2: set("ac"), 3: set("abc"), 4: set("bd")}
    printed = ml.fcfind(ml.Context(rows), far=[1, 2], printed=True)
    assert namespace["figure_2"](rows, {1, 2}) == list(printed)
    assert "rows = {1: {'a'}, 2: set()} far = {1}" in said(ex.check(namespace["figure_2"]))


def test_the_smallest_input_is_shown_with_what_it_printed(capsys):
    def meet(F, G):
        print("sizes", len(F), len(G))
        return {a | b for a in F for b in G}

    text = said(exercise("write-meet").check(meet))
    assert "F = {frozenset()} G = {frozenset({'a'})} expected = {frozenset()}" in text
    assert "got = {frozenset({'a'})} On that input it printed: sizes 1 1" in text
    assert capsys.readouterr().out == ""


def test_other_forms_of_the_right_result_pass():
    ex = exercise("write-meet")
    assert ex.check(ml.meet)
    assert ex.check(lambda F, G: (set(s) for s in {a & b for a in F for b in G}))


def test_the_functions_to_write_are_those_of_the_core():
    def sweep(labels_of, objects, labels):
        steps = ml.ordering_steps(ml.LabelGraph(labels_of), "barycenter", (objects, labels))
        *_, step = islice(steps, 3)
        return step.objects, step.labels

    def average(labels_of, x):
        matrix = ml.LabelGraph(labels_of, labels=x).matrix
        objects = barycenters(matrix, np.array(list(x.values())))
        return dict(zip(x, barycenters(matrix.T.tocsr(), objects), strict=True))

    assert exercise("write-sweep").check(sweep)
    assert exercise("write-averaging").check(average)
    is_duplicate = exercise("write-duplicate-test").solution().answer
    for seed in range(10):
        for step in ml.fcfind_steps(exercise("fcfind-by-hand", seed).context):
            if step.kind in ("output", "duplicate"):
                verdict = is_duplicate(step.path, set(step.extent), set(step.prev_extent))
                assert verdict == (step.kind == "duplicate")


def spins(F, G):
    while True:
        pass


def spins_on_one_line(F, G):
    while True: pass  # noqa: E701  # fmt: skip


def swallows(F, G):
    while True:
        try:
            F.pop()
            F.pop()
        except:  # noqa: E722
            continue


def doubles(F, G):
    found = [F]
    while found:
        found = found + found


def grows(F, G):
    found = [F]
    for member in found:
        found.append(member)


def recurses(F, G):
    return recurses(G, F)


def yields(F, G):
    while True:
        yield frozenset()


def calls_a_helper(F, G):
    return spins(F, G)


@pytest.mark.parametrize(
    "function",
    [spins, spins_on_one_line, swallows, doubles, grows, recurses, yields, calls_a_helper],
)
def test_endless_functions_are_stopped(function):
    tracer = sys.gettrace()
    assert "did not finish" in said(exercise("write-meet").check(function))
    assert sys.gettrace() is tracer


def test_they_are_stopped_outside_the_main_thread_too():
    with ThreadPoolExecutor(1) as pool:
        assert "did not finish" in said(pool.submit(exercise("write-meet").check, spins).result())


def test_misbehaviour():
    def crashes(F, G):
        return F[0]

    def circular(F, G):
        found = []
        found.append(found)
        return found

    check = exercise("write-meet").check
    assert "TypeError" in said(check(crashes))
    assert "return F[0]" in said(check(crashes))
    assert "contains itself" in said(check(circular))
    assert "SystemExit" in said(check(lambda F, G: sys.exit()))
    assert "callable as `meet(F, G)`" in said(check(lambda F: F))
    assert "without calling it" in said(check({frozenset()}))
    assert "every path" in said(check(lambda F, G: ml.meet(F, G) if F else None))


def test_placeholders_are_unanswered():
    def later(F, G):
        raise NotImplementedError

    for function in (later, lambda F, G: None, lambda F, G: ...):
        assert exercise("write-meet").check(function).status == "unanswered"


def test_an_interrupt_passes_through_and_leaves_the_exercise_usable():
    def interrupted(F, G):
        raise KeyboardInterrupt

    ex = exercise("write-meet")
    with pytest.raises(KeyboardInterrupt):
        ex.check(interrupted)
    assert ex.check(ml.meet)
