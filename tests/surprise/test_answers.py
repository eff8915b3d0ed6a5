"""The complete answer and the max-min search, against brute force."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import meetlab as ml
from meetlab.surprise import max_min


def random_case(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(10, 6)) * (random.random((10, 6)) < 0.55)
    labels = [[a for a in "abcd" if random.random() < 0.35] for _ in range(8)] + [["a"], ["b"]]
    parameters = [{}, {"recipe": "paper"}, {"embedding": "spectral", "n_components": 2}][seed % 3]
    search = ml.SurpriseSearch(metric="euclidean", **parameters).fit(X, labels)
    query = random.normal(size=6)
    distances, gaps = cdist([query], X)[0], np.nan_to_num(search.label_distances(query)[0])
    delta_m, delta_l = np.quantile(distances, 0.75), np.quantile(gaps, random.random())
    relevant = set(np.flatnonzero(distances <= delta_m).tolist())
    far = {i for i in relevant if gaps[i] > delta_l}
    return X, search, (query, delta_m, delta_l), relevant, far, gaps


def all_concepts(X, objects):
    rows = {i: frozenset(np.flatnonzero(X[i]).tolist()) for i in objects}
    intents = {
        frozenset.intersection(*(rows[i] for i in chosen))
        for size in range(1, len(rows) + 1)
        for chosen in combinations(rows, size)
    }
    return {(frozenset(i for i in rows if intent <= rows[i]), intent) for intent in intents}


@pytest.mark.parametrize("seed", range(45))
def test_complete_answer(seed):
    X, search, question, relevant, far, _ = random_case(seed)
    for relaxed, objects in (False, relevant), (True, range(10)):
        expected = {concept for concept in all_concepts(X, objects) if concept[0] & far}
        found = search.concepts(*question, relaxed=relaxed)
        assert (set(found), len(found)) == (expected, len(expected))
        narrowed = search.concepts(*question, relaxed=relaxed, min_extent=2, min_intent=2)
        assert set(narrowed) == {c for c in expected if min(map(len, c)) >= 2}


def strengths_of(search, query, gaps):
    """Work each object's strength out from its definition."""
    fitted, where = search._fitted, search.locate(query)
    words, topics = fitted.likeness.cosines(abs(query) / np.linalg.norm(query))
    words = np.sort(words)[::-1][[(where.distances < d).sum() for d in where.distances]]
    placed = gaps[fitted.labelled].round(9)
    farness = np.array([(placed < gap).mean() for gap in gaps.round(9)])
    overlap = fitted.contrast.overlap(where.predicted)
    return words + topics / 2 + 0.1 * farness - 0.4 * overlap


@pytest.mark.parametrize("relaxed", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_max_min_equals_enumerate_and_sort(seed, relaxed):
    X, search, (query, *deltas), relevant, far, gaps = random_case(seed)
    strengths = strengths_of(search, query, gaps)
    for min_extent, min_intent in (1, 0), (2, 1), (3, 2):
        expected = {
            (extent, intent): (gaps[[*extent]].min(), strengths[[*extent]].min(), len(intent))
            for extent, intent in all_concepts(X, range(10) if relaxed else relevant)
            if extent & far and len(extent) >= min_extent and len(intent) >= min_intent
        }
        for top in 3, 1000:
            options = {"min_extent": min_extent, "min_intent": min_intent, "relaxed": relaxed}
            result = search.search(query, top, *deltas, "max-min", **options)
            found = [group.concept for group in result]
            assert len(set(found)) == len(found)
            assert [expected[c] for c in found] == sorted(expected.values(), reverse=True)[:top]
            assert [g.score for g in result] == pytest.approx([expected[c][0] for c in found])


def test_the_answer_is_fcfind_on_the_relevant_objects(search):
    where = search.locate("Alien")
    names = np.array(where.names, object)
    relevant, far = where.relevant(0.95), where.relevant(0.95) & where.far(30)
    context = ml.Context.from_matrix(search.X_[relevant], names[relevant], search.attributes_)
    assert set(search.concepts("Alien", 0.95, 30)) == set(ml.fcfind(context, names[far])) != set()


def test_max_min_stops_a_runaway(monkeypatch):
    search = ml.SurpriseSearch().fit(1 - np.eye(30), [[i % 3] for i in range(30)])
    monkeypatch.setattr(max_min, "MAX_BRANCHES", 1000)
    with pytest.raises(ml.LimitError, match="lower delta_m"):
        search.search(0, objective="max-min", min_extent=20)
    assert search.search(0)


@pytest.mark.parametrize("relaxed", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_ranked_groups_are_concepts_of_the_complete_answer(seed, relaxed):
    X, search, (query, *deltas), relevant, far, gaps = random_case(seed)
    answer = {c for c in all_concepts(X, range(10) if relaxed else relevant) if c[0] & far}
    strengths, distances = strengths_of(search, query, gaps), cdist([query], X)[0]
    for objective, scores in ("telling", strengths), ("nearest", distances):
        for min_extent, min_intent in (1, 0), (2, 1), (3, 2):
            options = {"min_extent": min_extent, "min_intent": min_intent, "relaxed": relaxed}
            result = search.search(query, 10, *deltas, objective, **options)
            assert result or result.message
            assert len({group.concept for group in result} & answer) == len(result)
            expected = [scores[group.surprising[0]] for group in result]
            assert [group.score for group in result] == pytest.approx(expected)
            assert expected == sorted(expected, reverse=objective == "telling")
            for group in result:
                assert len(group.members) >= min_extent and len(group.words) >= min_intent
                assert set() < set(group.surprising) <= far & set(group.members)


@pytest.mark.parametrize("objective", ["telling", "nearest", "max-min"])
def test_groups_of_films_are_in_the_answer_for_their_thresholds(search, films, objective):
    questions = [search.locate(title) for title in films.names[::27]]
    for where in [*questions, search.locate("Alien", about="war"), search.locate("a robot")]:
        result = search.search(where, objective=objective)
        answer = set(search.concepts(where, result.delta_m, result.delta_l))
        assert set() < {group.concept for group in result} <= answer
