import inspect
import pickle
import sys
from collections import Counter
from importlib import import_module
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.fca import far_first_order
from tests.fca.oracles import (
    EXAMPLE,
    brute_force,
    contexts,
    contranominal,
    published_counts,
    rows_of,
)

FAR = st.sets(st.integers(0, 5))


def short(names):
    return "".join(map(str, names))


def test_the_worked_example():
    steps = [
        (s.kind, *map(short, (s.path, s.prev_extent, s.intent, s.extent, s.candidates)), s.witness)
        for s in ml.fcfind_steps(EXAMPLE, far=[1, 2])
    ]
    assert steps == [
        ("output", "1", "", "ab", "13", "234", None),
        ("skipped", "13", "", "ab", "13", "24", None),
        ("output", "12", "13", "a", "123", "4", None),
        ("output", "124", "123", "", "1234", "", None),
        ("output", "14", "13", "b", "134", "", None),
        ("output", "2", "", "ac", "23", "34", None),
        ("skipped", "23", "", "ac", "23", "4", None),
        ("duplicate", "24", "23", "", "1234", "", 1),
        ("near", "3", "", "", "", "4", None),
        ("near", "4", "", "", "", "", None),
    ]


def test_the_printed_figure_loses_and_repeats_concepts():
    right = {c.extent for c in ml.fcfind(EXAMPLE, [1, 2])}
    printed = [c.extent for c in ml.fcfind(EXAMPLE, [1, 2], printed=True)]
    assert right - set(printed) == {frozenset({1, 3, 4}), frozenset({1, 2, 3, 4})}
    assert len(printed) > len(set(printed))
    steps = ml.fcfind_steps(EXAMPLE, [1, 2], printed=True)
    dropped = [short(step.path) for step in steps if step.kind == "dropped"]
    assert dropped == ["1234", "124", "134", "14", "234", "24"]


@given(contexts(), FAR)
def test_the_printed_variant_is_figure_2(K, far):
    far &= set(K.objects)
    order, expected = list(far_first_order(K, far)), []

    def figure_2(P, prev_ext, cand):
        ext = K.extent(K.intent(P))
        if any(order.index(o) < order.index(P[-1]) for o in ext - prev_ext):
            return
        expected.append(ext)
        while cand:
            o, *cand = cand
            if new_cand := [c for c in cand if c not in prev_ext]:
                figure_2([*P, o], ext, new_cand)

    for i in range(len(far)):
        figure_2([order[i]], set(), order[i + 1 :])
    assert [c.extent for c in ml.fcfind(K, far, printed=True)] == expected


@given(contexts(), FAR)
def test_each_concept_with_a_far_object_comes_exactly_once(K, far):
    far &= set(K.objects)
    assert Counter(ml.fcfind(K, far)) == Counter(c for c in brute_force(K) if c[0] & far)
    assert Counter(ml.fcfind(K)) == Counter(c for c in brute_force(K) if c[0])


@given(contexts(), FAR, st.booleans())
def test_steps_form_a_tree_sorted_by_the_order(K, far, printed):
    far &= set(K.objects)
    place, outputs = far_first_order(K, far).index, {()}
    for step in ml.fcfind_steps(K, far, printed):
        assert step.path[:-1] in outputs
        assert step.path not in outputs
        for names in (step.path, step.prev_extent, step.extent, step.candidates):
            assert list(names) == sorted(names, key=place)
        if step.kind == "output":
            outputs.add(step.path)
        if step.kind == "duplicate":
            assert step.witness == next(o for o in step.extent if o not in step.prev_extent)
            assert place(step.witness) < place(step.path[-1])


@given(contexts())
def test_repeated_meet_of_the_rows_gives_the_intents(K):
    family = ml.Family(rows_of(K).values())
    while (larger := ml.meet(family, family)) != family:
        family = larger
    assert set(family) == {concept.intent for concept in ml.fcfind(K)}
    assert set(family) == {concept.intent for concept in ml.concepts(K, min_extent=1)}


def test_depth_is_not_bound_by_the_recursion_limit():
    steps = ml.fcfind_steps(ml.Context.from_matrix(np.tri(300).T))
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack()) + 100)
    try:
        deepest = list(islice(steps, 300))[-1]
    finally:
        sys.setrecursionlimit(usual)
    assert (deepest.kind, len(deepest.path)) == ("output", 300)


def test_a_runaway_search_stops():
    assert len(list(ml.fcfind(contranominal(5), limit=31))) == 31
    with pytest.raises(ml.LimitError, match="more than 30 concepts"):
        list(ml.fcfind(contranominal(5), limit=30))


def test_bad_arguments_are_refused_at_the_call():
    with pytest.raises(TypeError, match="far must be a collection"):
        ml.fcfind(EXAMPLE, far="Earth")
    with pytest.raises(ml.InputError, match="no object named 7"):
        ml.fcfind_steps(EXAMPLE, far=[7])
    with pytest.raises(TypeError, match="expected a Context"):
        ml.fcfind([["a"]])


def test_steps_are_frozen_values():
    steps = list(ml.fcfind_steps(EXAMPLE))
    assert pickle.loads(pickle.dumps(steps)) == steps
    with pytest.raises(AttributeError):
        steps[0].kind = "near"


def test_published_counts(data):
    small = {path: count for path, count in published_counts(data).items() if count <= 1000}
    assert small
    for path, count in small.items():
        K = ml.read_context(path)
        has_empty_extent = not K.extent(K.attributes)
        assert len(list(ml.fcfind(K))) + has_empty_extent == count, path.name


@pytest.mark.parametrize("n_far", [1, 4, 12])
@pytest.mark.parametrize("many", [8, 5_000])
def test_counting_ahead_refuses_exactly_the_answers_past_the_limit(n_far, many, monkeypatch):
    monkeypatch.setattr(import_module("meetlab.fca.fcfind"), "_MANY_OBJECTS", many)
    monkeypatch.setattr(import_module("meetlab.fca.fcfind"), "_LONG_SEARCH", 3)
    K = ml.Context.from_matrix(np.random.default_rng(n_far).random((12, 10)) < 0.6)
    far = K.objects[-n_far:]
    count = sum(not extent.isdisjoint(far) for extent, _ in ml.concepts(K))
    assert len(list(ml.fcfind(K, far, limit=count))) == count
    with pytest.raises(ml.LimitError):
        list(islice(ml.fcfind(K, far, limit=count - 1), 5))
