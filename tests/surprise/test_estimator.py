import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import meetlab as ml
from meetlab.surprise._model import fitting

RANDOM = np.random.default_rng(0)
X = RANDOM.random((30, 8)) * (RANDOM.random((30, 8)) < 0.6)
LABELS = [["a"], ["a", "b"], ["b"], ["b", "c"], ["c"]] * 6


def fitted(**parameters):
    return ml.SurpriseSearch(**parameters).fit(X, LABELS)


def test_scikit_learn_conventions():
    search = fitted(metric="euclidean")
    assert repr(search) == "SurpriseSearch(metric='euclidean')"
    assert clone(search).get_params() == search.get_params()
    assert "30 objects, 8 features and 3 labels" in search._repr_html_()
    with pytest.raises(NotFittedError):
        clone(search).search(0)
    before = search.search(0)
    assert search.set_params(metric="cosine").search(0) == before


@pytest.mark.parametrize("wide", [False, True])
def test_paper_recipe_is_least_squares_on_a_bijection(wide):
    table = RANDOM.random((30, 50)) if wide else X
    search = ml.SurpriseSearch(recipe="paper").fit(table, LABELS)
    ranks = search.embedding_[:, 0]
    assert sorted(ranks) == list(range(1, 31))
    landing = table @ np.linalg.pinv(table) @ ranks
    assert np.allclose(search.label_distances(table), abs(landing[:, None] - ranks))


def test_paper_recipe_on_a_large_sparse_table():
    table = sparse.random_array((300, 20_000), density=0.002, random_state=0)
    search = ml.SurpriseSearch(recipe="paper").fit(table, LABELS * 10)
    assert np.allclose(search.transform(table), search.embedding_, atol=1e-4)


def test_default_is_ridge_on_shared_places():
    search = fitted()
    places = search.embedding_[:, 0]
    assert sorted(set(places)) == [3.5, 9.5, 15.5, 21.5, 27.5]
    assert (places.reshape(6, 5) == places[:5]).all()
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + X.var(axis=0).sum() * np.eye(8), centred.T @ places)
    assert np.allclose(search.transform(X)[:, 0], centred @ w + places.mean())
    scaled = ml.SurpriseSearch().fit(sparse.csc_matrix(X * 1000), LABELS)
    assert np.allclose(scaled.transform(X * 1000), search.transform(X))


@pytest.mark.parametrize(
    "metric", ["cosine", "euclidean", "cityblock", "chebyshev", "correlation", "jaccard", max]
)
def test_metrics_match_scipy_on_sparse_data(metric):
    if metric is max:
        metric = lambda a, b: np.maximum(a, b).sum()  # noqa: E731
    search = ml.SurpriseSearch(metric=metric).fit(sparse.csr_array(X), LABELS)
    table = X != 0 if metric == "jaccard" else X
    assert np.allclose(search.locate(X[3]).distances, cdist(table[[3]], table, metric)[0])


def test_metrics_with_parameters():
    for metric, given, expected in [
        ("minkowski", {"p": 3}, {"p": 3}),
        ("seuclidean", None, {"V": X.var(axis=0, ddof=1)}),
        ("mahalanobis", None, {"VI": np.linalg.inv(np.cov(X.T))}),
    ]:
        distances = fitted(metric=metric, metric_params=given).locate(0).distances
        assert np.allclose(distances, cdist(X[:1], X, metric, **expected)[0])


def test_reduction_changes_distances_but_not_the_context():
    search = fitted(reduce_to=3)
    points = X @ np.linalg.svd(X)[2][:3].T
    assert np.allclose(search.locate(0).distances, cdist(points[:1], points, "cosine")[0])
    assert set(search.concepts(0, 2, 0)) == set(fitted().concepts(0, 2, 0))


def test_every_form_of_labels_gives_the_same_fit():
    expected = fitted(embedding="spectral").embedding_
    table = [[int(label in row) for label in "abc"] for row in LABELS]
    graph = ml.LabelGraph(dict(reversed(list(enumerate(LABELS)))), labels=["a", "b", "c"])
    for labels in table, np.array(table), sparse.csr_array(table), pd.DataFrame(table), graph:
        search = ml.SurpriseSearch("spectral").fit(X, labels, names=range(30))
        assert np.allclose(search.embedding_, expected)


def test_label_weights_equal_weighted_edges():
    edges = [{label: 5 if label == "a" else 1 for label in row} for row in LABELS]
    spectrum = ml.spectral_embedding(ml.LabelGraph(dict(enumerate(edges))), 2)
    unscaled = ml.SurpriseSearch("spectral", 2, recipe="paper").fit(X, edges).embedding_
    assert np.allclose(unscaled, spectrum.object_array)
    expected = ml.SurpriseSearch("spectral", 2).fit(X, edges).embedding_
    by_label = fitted(embedding="spectral", n_components=2, label_weights={"a": 5})
    assert np.allclose(by_label.embedding_, expected)
    assert not np.allclose(fitted(embedding="spectral", n_components=2).embedding_, expected)
    plain, idf = (fitted(embedding="spectral", label_weights=w) for w in (None, "idf"))
    assert not np.allclose(plain.embedding_, idf.embedding_)


@pytest.mark.parametrize("embedding", ["crossings", "spectral"])
def test_unlabelled_objects_take_no_part(embedding):
    more = ml.SurpriseSearch(embedding).fit(np.vstack([X, X[:5]]), LABELS + [[]] * 5)
    assert np.allclose(more.transform(X), fitted(embedding=embedding).transform(X))
    assert np.isnan(more.label_distances(X[0])[0, 30:]).all()
    assert not more.locate(0).surprising(2, 0)[30:].any()


@pytest.mark.parametrize("space", ["labels", "features"])
@pytest.mark.parametrize("parameters", [{}, {"embedding": "spectral", "n_components": 2}])
def test_labels_that_the_features_determine_are_predicted(parameters, space):
    table = np.tile(np.eye(5), (6, 1))
    predicted = ml.SurpriseSearch(**parameters).fit(table, LABELS).predict(np.eye(5), space)
    assert [sorted(row) for row in predicted] == LABELS[:5]


def test_data_frames_are_matched_by_name():
    frame = pd.DataFrame(X, [f"o{i}" for i in range(30)], list("stuvwxyz"))
    search = ml.SurpriseSearch().fit(frame, LABELS)
    assert search.attributes_ == tuple("stuvwxyz")
    assert np.allclose(search.transform(frame.iloc[:2, ::-1]), search.transform(["o0", "o1"]))
    assert search.locate(frame.loc["o2"][::-1]).distances[2] == 0
    with pytest.raises(ml.InputError, match="columns must be"):
        search.transform(frame.rename(columns={"s": "other"}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fitted(embedding="line"), "embedding must be"),
        (lambda: fitted(n_components=2), "embedding='spectral'"),
        (lambda: fitted(metric="nearest"), "metric"),
        (lambda: fitted(metric="precomputed"), "another metric"),
        (lambda: fitted(recipe="exact"), "recipe must be"),
        (lambda: fitted(alpha=0), "alpha must be"),
        (lambda: fitted(label_weights={"z": 2}), "no label named"),
        (lambda: fitted(label_weights={"a": 0}), "positive"),
        (lambda: fitted().fit(X, LABELS[1:]), "30 rows"),
        (lambda: fitted().fit(X, [[]] * 30), "at least 2"),
        (lambda: fitted().fit(X * np.nan, LABELS), "finite"),
        (lambda: fitted().fit(X, LABELS, names=["x"] * 30), "distinct"),
        (lambda: fitted().fit(X, LABELS, attributes=["x"]), "8 columns"),
        (lambda: fitted().search([1, 2]), "2 features"),
        (lambda: fitted().search(X[:2]), "one query"),
        (lambda: fitted().search("words"), "a name or a vector"),
        (lambda: fitted().search(0, top=0), "top must be"),
        (lambda: fitted().search(0, delta_m=np.nan), "delta_m must be"),
        (lambda: fitted().search(0, objective="best"), "objective must be"),
        (lambda: fitted().search(0, labels=["z"]), "no label named"),
        (lambda: fitted().concepts(0, 2, 0, limit=3), "lower delta_m"),
        (lambda: ml.surprise_auc(X, [["a"]] * 30), "undefined"),
    ],
)
def test_errors_say_what_to_change(call, message):
    with pytest.raises(ml.InputError, match=message):
        call()


def test_a_fitted_search_and_its_values_survive_pickling(search):
    copy = pickle.loads(pickle.dumps(search))
    for query in "Alien", "a ship sinks":
        result = search.search(query)
        assert copy.search(query) == result == pickle.loads(pickle.dumps(result))
        assert search.search(pickle.loads(pickle.dumps(search.locate(query)))) == result


@pytest.mark.parametrize("stage", ["embed", "regress", "FeatureSpace", "Fitted"])
def test_an_interrupted_refit_leaves_the_old_fit(monkeypatch, stage):
    def interrupt(*args, **keywords):
        raise KeyboardInterrupt

    search = fitted()
    before = search.search(0)
    monkeypatch.setattr(fitting, stage, interrupt)
    with pytest.raises(KeyboardInterrupt):
        search.fit(X[:10, :3], LABELS[:10])
    assert search.search(0) == before
    assert (len(search.names_), search.n_features_in_) == (30, 8)


def test_auc_is_near_chance_for_unrelated_labels():
    random = np.random.default_rng(1)
    labels = [[label] for label in random.choice(["a", "b"], 300)]
    assert 0.4 < ml.surprise_auc(random.random((300, 5)), labels) < 0.6


def test_a_batch_of_titles_and_texts_is_placed_as_each_is_alone(search):
    queries = ["a ship sinks", "Jaws", "a robot falls in love", "Alien", "Jaws"]
    assert np.allclose(search.transform(queries), [search.transform(q)[0] for q in queries])
    with pytest.raises(ml.InputError, match="no known word in 'qqq zzz'"):
        search.transform([*queries, "qqq zzz"])
    assert search.vectorize([]).shape == (0, search.n_features_in_)
