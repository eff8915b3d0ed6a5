import pickle
from collections import Counter
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.fca._bulk import intersection, occurrences, packed
from meetlab.fca._bulk import race as enumeration
from tests.fca.oracles import (
    EXAMPLE,
    brute_force,
    by_closing_rows,
    contexts,
    contranominal,
    published_counts,
    random_context,
)


@pytest.fixture(scope="class", params=["intersection", "occurrences"])
def each_strategy(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(enumeration, "_DENSE", 0 if request.param == "intersection" else 2)
        patch.setattr(occurrences, "_BATCH_CROSSES", 300)
        patch.setattr(occurrences, "_BATCH_WORDS", 100)
        yield


def check(K, everything, min_extent=0, min_intent=0):
    expected = [c for c in everything if len(c[0]) >= min_extent and len(c[1]) >= min_intent]
    found = ml.concepts(K, min_extent, min_intent, limit=len(expected))
    assert Counter(found) == Counter(expected)
    assert found.extent_sizes.tolist() == sorted((len(c[0]) for c in expected), reverse=True)
    assert found.intent_sizes.tolist() == [len(c.intent) for c in found]
    assert list(map(K.named, found.extent_bits(), found.intent_bits())) == list(found)
    if expected:
        with pytest.raises(ml.LimitError):
            ml.concepts(K, min_extent, min_intent, limit=len(expected) - 1)


class TestBothStrategies:
    @given(contexts(), st.integers(0, 4), st.integers(0, 4))
    def test_small_contexts(self, each_strategy, K, min_extent, min_intent):
        check(K, brute_force(K))
        check(K, brute_force(K), min_extent, min_intent)

    @pytest.mark.parametrize(
        "shape", [(200, 9, 0.5), (9, 200, 0.5), (140, 130, 0.04), (64, 64, 0.1), (16, 16, 0.7)]
    )
    def test_wide_contexts_with_repeated_lines(self, each_strategy, shape):
        cells = random_context(*shape).to_matrix()
        for axis in (0, 1):
            repeats = np.random.default_rng(axis).choice([1, 1, 2, 5], cells.shape[axis])
            cells = cells.repeat(repeats, axis)
        K = ml.Context.from_matrix(cells)
        everything = by_closing_rows(K)
        for sizes in [(0, 0), (1, 1), (7, 0), (0, 7), (5, 6), (1000, 0), (0, 1000)]:
            check(K, everything, *sizes)

    @given(contexts())
    def test_agrees_with_fcfind(self, each_strategy, K):
        assert set(ml.concepts(K, min_extent=1)) == set(ml.fcfind(K))


def test_hash_collisions_do_not_change_the_result(monkeypatch):
    monkeypatch.setattr(intersection, "_multipliers", lambda count: np.zeros(count, np.uint64))
    K = random_context(300, 9, 0.5)
    check(K, by_closing_rows(K))


def test_published_counts(data):
    for path, count in published_counts(data).items():
        K = ml.read_context(path)
        found = ml.concepts(K)
        assert len(found) == count, path.name
        sample = found[:: count // 100 + 1]
        assert all(map(K.is_concept, sample.extent_bits(), sample.intent_bits()))


def test_the_default_limit_stops_a_runaway_and_minimum_sizes_tame_it():
    K = contranominal(30)
    with pytest.raises(ml.LimitError, match="min_extent"):
        ml.concepts(K)
    expected = sum(comb(30, k) for k in range(4))
    assert len(ml.concepts(K, min_extent=27)) == len(ml.concepts(K, min_intent=27)) == expected
    assert len(ml.concepts(K, min_extent=3, min_intent=27)) == comb(30, 3)


def test_a_search_through_too_many_dropped_concepts_stops(monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_CONCEPTS", 1000)
    with pytest.raises(ml.LimitError, match="passes through"):
        ml.concepts(contranominal(30), min_extent=16, min_intent=16)


def test_work_is_bounded_in_proportion_to_the_limit(monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_WORK", 10_000)
    with pytest.raises(ml.LimitError, match="takes too long"):
        ml.concepts(contranominal(14))
    assert len(ml.concepts(contranominal(14), limit=10**9)) == 2**14


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("sizes", [(0, 0), (2, 0), (0, 3), (3, 3)])
def test_the_probe_refuses_only_what_is_past_the_limit(transposed, sizes, monkeypatch):
    monkeypatch.setattr(enumeration, "_PROBED_LINES", 12)
    monkeypatch.setattr(enumeration, "_WORK_BEFORE_PROBE", -(10**9))  # it runs to its end first
    cells = np.random.default_rng(0).random((80, 100)) < 1 / np.arange(2, 102) ** 0.8
    K = ml.Context.from_matrix(cells.T if transposed else cells)
    check(K, by_closing_rows(K), *sizes)
    count = len(ml.concepts(K, *sizes))
    assert len(ml.concepts(K, *sizes, limit=count)) == count

    monkeypatch.setattr(enumeration, "_searches", lambda *_: [(1 / 0 for _ in "never run")])
    with pytest.raises(ml.LimitError, match="more than 5 concepts"):
        ml.concepts(K, *sizes, limit=5)


@pytest.mark.parametrize("operation", [np.bitwise_and, np.bitwise_or])
def test_folding_wide_runs_equals_reduceat(operation):
    counts = np.array([1, 2, 3, 1, 4, 5, 7, 8, 9, 1, 17])
    starts = np.cumsum(counts) - counts
    sets = np.random.default_rng(0).integers(2**64, size=(counts.sum(), 20), dtype=np.uint64)
    expected = operation.reduceat(sets, starts)
    assert np.array_equal(packed.fold_runs(operation, sets, starts), expected)


def test_the_default_limit_counts_memory_and_an_explicit_one_overrides_it(monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_CONCEPT_BYTES", 1600)
    with pytest.raises(ml.LimitError, match="more than 100 concepts"):
        ml.concepts(contranominal(8))
    assert len(ml.concepts(contranominal(8), limit=256)) == 256


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"min_extent": 0.5}, TypeError),
        ({"min_intent": -1}, ValueError),
        ({"limit": "9"}, TypeError),
    ],
)
def test_bad_options_are_named(options, error):
    with pytest.raises(error, match=next(iter(options))):
        ml.concepts(EXAMPLE, **options)


def test_it_is_a_sequence():
    found = ml.concepts(EXAMPLE)
    listed = list(found)
    assert [found[i] for i in range(-8, 8)] == listed * 2
    assert list(found[1:6:2]) == listed[1:6:2]
    assert list(found[[3, 0]]) == [listed[3], listed[0]]
    assert list(found[[]]) == []
    assert list(reversed(found)) == listed[::-1]
    assert [found.index(concept) for concept in listed] == list(range(8))
    assert listed[0] not in found[1:]
    assert all(other not in found for other in [({1}, {"a", "b"}), ({9}, {"a"}), "ab", 3])
    with pytest.raises(IndexError):
        found[8]
    with pytest.raises(ValueError, match="not one of"):
        found.index(listed[0], 1)
    with pytest.raises(TypeError, match="position"):
        found["Earth"]


def test_pickling_tables_and_display():
    K = ml.Context({("<b>", 1): ["x"], ("<b>", 2): ["y"]})
    found = ml.concepts(K)
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, hash(copy), list(copy)) == (found, hash(found), list(found))
    assert found != found[::-1]
    assert found.to_pandas().iloc[0].tolist() == [K.objects, (), 2, 0]
    assert repr(found) == "Concepts(4 concepts of Context(2 objects, 2 attributes, 2 crosses))"
    assert "<b>" not in found._repr_html_()
    assert "showing the first 20" in ml.concepts(contranominal(6))._repr_html_()
