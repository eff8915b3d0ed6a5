"""Input given in Python that could be misread without a word."""

import random

import numpy as np
import pandas as pd
import pytest

import meetlab as ml
from meetlab import magics
from meetlab.families._bulk import blocks, limits


def test_words_are_not_taken_for_letters():
    with pytest.raises(ml.InputError, match=r"letters iklm.*\{\{milk\}, \{bread\}\}"):
        ml.meet_similarity("{milk, bread}", "{rice, soup}")
    assert ml.Family.parse("{milk}", "letters") == ml.Family("{iklm}")


def test_families_with_no_item_take_no_cluster():
    rng = random.Random(0)
    texts = {
        n: " ".join(["shared", *(f"w{n % 3}x{rng.randrange(9)}" for _ in range(6))])
        for n in range(60)
    }
    S = ml.similarity_matrix(ml.families_from_texts(texts | {"blank": "", "stop": "the of"}))
    assert ml.cluster(S, 3).tolist() == [0, 1, 2] * 20 + [-1, -1]


def test_nearest_families_are_the_largest_similarities():
    rng = random.Random(1)
    families = {f"f{n}": [rng.sample("abcdef", 3) for _ in range(3)] for n in range(12)}
    found = ml.nearest_families("f0", families, n=4)
    others = [ml.meet_similarity(families["f0"], G) for G in list(families.values())[1:]]
    assert found.tolist() == pytest.approx(sorted(others, reverse=True)[:4])
    assert ml.nearest_families(families["f0"], families, n=1).to_dict() == {"f0": 1}
    with pytest.raises(ml.InputError, match="f99"):
        ml.nearest_families("f99", families)


def test_a_runaway_pair_is_refused_before_any_other_meet(monkeypatch):
    rng = random.Random(0)
    F, G = ([rng.sample(range(50), 25) for _ in range(100)] for _ in "FG")
    monkeypatch.setattr(limits, "MAX_COUNTED_SETS", 6000)
    monkeypatch.delattr(blocks, "own_meets")
    with pytest.raises(ml.LimitError):
        ml.meet_similarity(F, G)


def test_labels_are_matched_by_name():
    X, y = np.eye(4) + 0.1, pd.Series([["a"], ["b"], ["c"], ["d"]], list("PQRS"))
    search = ml.SurpriseSearch().fit(X, y[::-1], names=list("PQRS"))
    assert search.labels_ == (("a",), ("b",), ("c",), ("d",))
    with pytest.raises(ml.InputError, match="only in part"):
        ml.SurpriseSearch().fit(pd.DataFrame(X, list("PQRT")), y[::-1])


def test_an_array_of_numbered_labels_is_read_as_its_list():
    y = [[3, 7], [3, 7], [1, 2], [1, 5]]
    assert ml.SurpriseSearch().fit(np.eye(4), np.array(y)).labels_ == tuple(map(tuple, y))


def test_german_nouns_count():
    texts = ["Der Hai greift das Boot an.", "Ein Hai und ein Boot.", "Die Insel und der Hai."]
    search = ml.SurpriseSearch.from_collection(
        ml.Collection(["A", "B", "C"], texts, [["x"], ["y"], ["x"]])
    )
    assert set(search.attributes_) == {"Hai", "Boot"}


def test_magics_take_flags_anywhere_and_comments():
    w = magics.meet("{abc, ac} {ab, cf} --predict  # Ann's {example}")
    assert (w.predict, w.G) == (True, ml.Family("{ab, cf}"))
    w = magics.fcfind("--far Ann's  # only her", "Ann's: {a, b}\nBo: [a]")
    assert (w.far, w.context.attributes) == (("Ann's",), ("a", "b"))
    with pytest.raises(ml.InputError, match="no weights"):
        magics.crossings("", "A: x:2, y:1")
