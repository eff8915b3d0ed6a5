"""The steps of a fit that stand in for scikit-learn's."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

import meetlab as ml
from meetlab.surprise._model import numerics, phrases
from meetlab.surprise.engine import SearchEngine


@pytest.fixture(params=[(40, 90), (90, 40), (3, 50)], ids=str)
def table(request):
    return sparse.random_array(request.param, density=0.1, format="csr", random_state=0)


def test_unit_rows(table):
    assert np.allclose(numerics.unit_rows(table).toarray(), normalize(table.toarray()))


def test_leading_axes(table):
    values, axes = numerics.leading_axes(table, 3)
    _, their_values, their_axes = randomized_svd(table, 3, n_iter=3, random_state=0)
    assert np.allclose(values, their_values)
    assert np.allclose(axes.T @ axes, their_axes.T @ their_axes)


def test_ridge(table):
    targets = np.random.default_rng(0).random((table.shape[0], 2))
    expected = Ridge(0.5).fit(table.toarray(), targets).coef_.T
    assert np.allclose(numerics.ridge(table, targets, 0.5), expected, atol=1e-4)


def test_phrases_are_weighted_by_tf_idf(films):
    vectorizer = TfidfVectorizer(analyzer=phrases._phrases, min_df=3, sublinear_tf=True)
    theirs = vectorizer.fit_transform([*films.texts, "", "", ""])[: len(films)]
    ours = numerics.unit_rows(phrases.Phrases(films.texts).rows)
    assert np.allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray())


def test_an_engine_becomes_the_estimator(films):
    engine = SearchEngine.from_collection(films, alpha=2)
    search = ml.SurpriseSearch.from_engine(engine)
    assert repr(search) == "SurpriseSearch(alpha=2)"
    assert search.changed_parameters() == {"alpha": 2}
    assert search.search("Alien") == engine.search("Alien")


def test_the_engine_and_the_clustering_import_no_scikit_learn():
    script = """
import sys, meetlab as ml
from meetlab.surprise.engine import SearchEngine
SearchEngine.from_collection(ml.datasets.load_films()).search("Alien", about="robot")
assert "pandas" not in sys.modules
ml.compare_measures(ml.datasets.load_addresses(5), seeds=1)
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
