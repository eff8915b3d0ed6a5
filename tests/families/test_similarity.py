import random
import sys
from fractions import Fraction
from io import StringIO

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.families import all_pairs as matrix
from meetlab.families import families_from_table
from meetlab.families._bulk import blocks as all_pairs
from meetlab.families._bulk import intersections, limits
from meetlab.families._bulk.fingerprints import Prints

FAMILIES = st.frozensets(st.frozensets(st.sampled_from("abcdefg")), max_size=6).map(ml.Family)


def brute_meet(F, G):
    return {alpha & beta for alpha in F for beta in G}


def brute_similarity(F, G):
    both = set(F) | set(G)
    whole = sum(map(len, brute_meet(both, both)))
    return sum(map(len, brute_meet(F, G))) / whole if whole else 1


def brute_matrix(rows, columns):
    return [[brute_similarity(F, G) for G in columns] for F in rows]


def random_families(n, n_sets, n_items, sizes, seed=0):
    rng = random.Random(seed)
    return [
        ml.Family(rng.sample(range(n_items), rng.randint(*sizes)) for _ in range(n_sets))
        for _ in range(n)
    ]


@pytest.mark.parametrize(
    ("F", "G", "meet", "similarity", "jaccard"),
    [
        ("abc, ac", "ab, cf", "a, ab, c", "4/11", "3/4"),
        ("abc, def", "abc, de", "∅, abc, de", "5/8", "5/6"),
        ("abc, def", "a, b, c, d, e, f", "∅, a, b, c, d, e, f", "1/2", "1"),
        ("a, b, c", "b, c, d", "∅, b, c", "1/2", "1/2"),
        ("abc, abd", "ab, abd, abcde", "ab, abc, abd", "8/13", "4/5"),
        ("ab, cd", "ac, bd", "a, b, c, d", "1/3", "1"),
        ("ab, ac", "ab, ac, a", "a, ab, ac", "1", "1"),
        ("{}", "{∅}", "", "1", "1"),
        ("{}", "a", "", "0", "0"),
    ],
)
def test_worked_values(F, G, meet, similarity, jaccard):
    assert str(ml.meet(F, G)) == "{" + meet + "}"
    assert ml.meet_similarity(F, G, exact=True) == Fraction(similarity)
    assert ml.jaccard_similarity(F, G, exact=True) == Fraction(jaccard)
    assert ml.similarity_matrix([F, G]).loc[0, 1] == float(Fraction(similarity))


def test_dissimilarity_is_not_a_metric():
    def distance(F, G):
        return 1 - ml.meet_similarity(F, G, exact=True)

    assert distance("a", "ab, b") == Fraction(3, 4)
    assert (distance("a", "ab"), distance("ab", "ab, b")) == (Fraction(2, 3), 0)


@given(FAMILIES, FAMILIES)
def test_steps(F, G):
    seen = set()
    steps = list(ml.meet_steps(F, G))
    assert [(step.alpha, step.beta) for step in steps] == [(a, b) for a in F for b in G]
    for step in steps:
        assert step.is_new == (step.alpha & step.beta not in seen)
        seen.add(step.intersection)
        assert step.total_items == sum(map(len, seen))
    assert ml.meet(F, G) == intersections.bulk_meet(F, G) == seen == brute_meet(F, G)


@given(FAMILIES, FAMILIES, FAMILIES)
def test_algebra(F, G, H):
    assert ml.meet(F, G) == ml.meet(G, F)
    assert ml.meet(ml.meet(F, G), H) == ml.meet(F, ml.meet(G, H))
    assert ml.meet(F, G | H) == ml.meet(F, G) | ml.meet(F, H)
    assert ml.meet(F, F) >= F


@given(st.lists(FAMILIES, min_size=1, max_size=4), st.lists(FAMILIES, min_size=1, max_size=3))
def test_matrices_equal_the_definition(rows, columns):
    assert ml.similarity_matrix(rows).to_numpy().tolist() == brute_matrix(rows, rows)
    assert ml.similarity_matrix(rows, columns).to_numpy().tolist() == brute_matrix(rows, columns)
    jaccard = [[ml.jaccard_similarity(F, G) for G in columns] for F in rows]
    assert ml.similarity_matrix(rows, columns, "jaccard").to_numpy().tolist() == jaccard


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize(
    ("n_items", "sizes"),
    [(300, (0, 9)), (6, (1, 6)), (20, (12, 16)), (500, (38, 46)), (400, (1, 300))],
    ids=["sparse", "few items", "dense", "around the mask width", "long"],
)
def test_every_shape(n_items, sizes, in_pieces, monkeypatch):
    if in_pieces:
        monkeypatch.setattr(intersections, "_CHUNK_PAIRS", 200)
        monkeypatch.setattr(all_pairs, "_MOST_SETS", 80)
        monkeypatch.setattr(all_pairs, "_BATCH_PAIRS", 300)
        monkeypatch.setattr(matrix, "_KEPT_SETS", 10)
    families = [*random_families(4, 36, n_items, sizes), ml.Family(), ml.Family("{∅}")]
    expected = np.array(brute_matrix(families, families))
    assert (ml.similarity_matrix(families) == expected).all(axis=None)
    assert (ml.similarity_matrix(families[3:], families) == expected[3:]).all(axis=None)
    F, G = families[:2]
    assert ml.meet(F, G) == brute_meet(F, G)
    assert ml.meet_similarity(F, G) == expected[0, 1]


def test_more_rows_and_families_than_a_sort_key_holds():
    [F], others = random_families(1, 2500, 3000, (2, 4)), random_families(1100, 1, 30, (2, 3))
    assert ml.meet_similarity(F, F) == 1
    expected = brute_matrix(others[:2], others)
    assert ml.similarity_matrix(others[:2], others).to_numpy().tolist() == expected


def test_one_fingerprint_word_alone_decides_nothing(monkeypatch):
    draw = Prints.of_items

    def weak(n_items):
        items = draw(n_items)
        return items._replace(high=items.high % np.uint64(2))

    monkeypatch.setattr(Prints, "of_items", weak)
    for families in (random_families(3, 35, 12, (1, 4)), random_families(3, 35, 12, (7, 9))):
        expected = brute_matrix(families, families)
        assert ml.similarity_matrix(families).to_numpy().tolist() == expected
        assert ml.meet(*families[:2]) == brute_meet(*families[:2])


def test_real_text_and_baskets(data):
    text = pd.read_csv(data / "text/kyoto.csv.gz", keep_default_na=False)
    articles = [ml.Family(map(str.split, nouns)) for _, nouns in text.groupby("author")["nouns"]]
    baskets = families_from_table(pd.read_csv(data / "text/baskets.csv.gz"), "customer", "basket")
    rng = random.Random(0)
    for families in (articles, list(baskets.values())):
        S = ml.similarity_matrix(families)
        for i, j in (rng.sample(range(len(families)), 2) for _ in range(12)):
            assert S.loc[i, j] == brute_similarity(families[i], families[j])


def test_labels_and_edge_cases():
    S = ml.similarity_matrix({"x": "{ab}", ("y", 1): "{b}"}, pd.Series({"z": "{b}"}))
    assert (S.index.tolist(), S.columns.tolist()) == (["x", ("y", 1)], ["z"])
    assert ml.similarity_matrix([]).shape == (0, 0)
    with pytest.raises(ml.InputError, match="family 'bad'"):
        ml.similarity_matrix({"bad": "{ab"})
    with pytest.raises(ml.InputError, match="distinct"):
        ml.similarity_matrix(pd.Series(["{a}", "{b}"], index=["x", "x"]))
    with pytest.raises(ml.InputError, match="jaccard"):
        ml.similarity_matrix(["{a}"], measure="cosine")
    for wrong in ([ml.Family("{a}")], ["{a}"], [["{a}"], "jaccard"]):
        with pytest.raises(TypeError):
            ml.similarity_matrix(*wrong)


def test_progress_bar_only_on_long_runs(capsys, monkeypatch):
    ml.similarity_matrix(["{a}", "{ab}"])
    monkeypatch.setattr("meetlab.common.progress._QUIET_SECONDS", 0)
    ml.similarity_matrix(["{a}", "{ab}"], progress=False)
    assert capsys.readouterr() == ("", "")
    ml.similarity_matrix(["{a}", "{ab}"])
    assert "MEET similarity" in capsys.readouterr().err

    # In a notebook, standard error would leave a pink band.
    pink = type("OutStream", (StringIO,), {"__module__": "ipykernel.iostream"})()
    monkeypatch.setattr(sys, "stderr", pink)
    ml.similarity_matrix(["{a}", "{ab}"])
    printed = capsys.readouterr()
    assert "MEET similarity" in printed.out
    assert not pink.getvalue()


def test_worker_processes():
    families = random_families(30, 100, 200, (1, 6))
    assert ml.similarity_matrix(families, n_jobs=2).equals(ml.similarity_matrix(families))


def test_dask_cluster():
    distributed = pytest.importorskip("distributed")
    families = random_families(30, 100, 200, (1, 6))
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.Client(**options) as client, joblib.parallel_config(backend="dask"):
        S = ml.similarity_matrix(families, n_jobs=-1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert S.equals(ml.similarity_matrix(families))


def test_a_hundred_million_distinct_sets_are_refused():
    subsets = [{bit for bit in range(14) if i >> bit & 1} for i in range(10_000)]
    F = ml.Family(subset | set(range(14, 28)) for subset in subsets)
    G = ml.Family({bit + 14 for bit in subset} | set(range(14)) for subset in subsets)
    for function in (ml.meet, ml.meet_similarity):
        with pytest.raises(ml.LimitError, match="keep fewer sets"):
            function(F, G)


@pytest.mark.parametrize(
    ("limit", "function"),
    [
        ("MAX_MEET_SETS", ml.meet),
        ("MAX_MEET_ITEMS", ml.meet),
        ("MAX_SET_PAIRS", ml.meet),
        ("MAX_SET_PAIRS", ml.meet_similarity),
        ("MAX_COUNTED_SETS", ml.meet_similarity),
        ("MAX_MATRIX_CELLS", lambda F, G: ml.similarity_matrix([F, G] * 6)),
    ],
)
def test_each_limit(limit, function, monkeypatch):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(ml.LimitError, match="more than 100"):
        function(*random_families(2, 40, 20, (8, 10)))
