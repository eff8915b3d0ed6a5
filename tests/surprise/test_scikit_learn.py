"""SurpriseSearch among scikit-learn's tools."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import meetlab as ml

CANNOT_APPLY = {
    "check_fit2d_predict1d": "one vector is a query, as the manual shows",
    "check_supervised_y_2d": "one column of 0 and 1 is a table with one label",
}
RANDOM = np.random.default_rng(0)
Y = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1]] * 12)
X = np.hstack([Y, np.zeros((60, 2))]) + 0.8 * RANDOM.random((60, 5))
LISTS = [[label for label, has in zip("abc", row, strict=True) if has] for row in Y]


@parametrize_with_checks(
    [ml.SurpriseSearch(), ml.SurpriseSearch("spectral", 2, "euclidean")],
    expected_failed_checks=lambda _: CANNOT_APPLY,
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_predictions_take_the_form_of_the_labels():
    def predicted(y, queries=X):
        return ml.SurpriseSearch().fit(X, y=y).predict(queries)

    table = predicted(Y)
    assert table.shape == Y.shape
    assert [set(row) for row in predicted(LISTS)] == [
        set(np.array([*"abc"])[r == 1]) for r in table
    ]
    assert (predicted(sparse.csr_array(Y)).toarray() == table).all()
    rows = pd.DataFrame(X, index=range(100, 160))
    frame = predicted(pd.DataFrame(Y, columns=[*"abc"]), rows)
    assert frame.equals(pd.DataFrame(table, rows.index, [*"abc"]))
    one_each = [row[0] for row in LISTS]
    assert predicted(one_each).shape == (60,)
    assert (predicted(one_each) == one_each).mean() > 0.8


def test_a_label_that_may_be_a_list_is_refused():
    with pytest.raises(ml.InputError, match=r"such as \['a', 'b'\]"):
        ml.SurpriseSearch().fit(X, ["|".join(row) for row in LISTS])


@pytest.mark.parametrize("y", [Y, Y.argmax(axis=1)])
def test_the_score_is_micro_f1(y):
    search = ml.SurpriseSearch().fit(X[:20], y[:20])
    expected = f1_score(y[20:], search.predict(X[20:]), average="micro")
    assert search.score(X[20:], y[20:]) == pytest.approx(expected)


def test_grid_search_and_pipelines():
    grid = {"surprisesearch__alpha": [0.1, 10]}
    pipeline = make_pipeline(MaxAbsScaler(), ml.SurpriseSearch())
    by_name = GridSearchCV(pipeline, grid, scoring="f1_micro", cv=3, error_score="raise").fit(X, Y)
    by_default = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, Y)
    assert by_name.best_score_ == pytest.approx(by_default.best_score_)
    assert by_name.best_score_ > 0.7
    for labels, folds in (LISTS, KFold(3)), (list(map(set, LISTS)), 3):
        scores = cross_val_score(ml.SurpriseSearch(), X, labels, cv=folds, error_score="raise")
        assert scores.min() > 0.7


@pytest.mark.parametrize("scoring", [None, "accuracy", "f1_macro"])
def test_folds_of_sorted_classes_are_stratified(scoring):
    iris = load_iris(return_X_y=True)
    ours, stratified = (
        cross_val_score(ml.SurpriseSearch(), *iris, cv=cv, scoring=scoring, error_score="raise")
        for cv in (3, StratifiedKFold(3))
    )
    assert ours == pytest.approx(stratified) and ours.min() > 0.7


def test_feature_names_and_pandas_output():
    frame = pd.DataFrame(X, columns=[*"vwxyz"])
    search = ml.SurpriseSearch().set_output(transform="pandas")
    points = search.fit_transform(frame, Y)
    assert list(search.feature_names_in_) == [*"vwxyz"]
    assert np.allclose(points["surprisesearch0"], X @ search.coef_[0] + search.intercept_)
    assert search.label_distances(frame).shape == (60, 60)
    assert not hasattr(search.fit(X, Y), "feature_names_in_")


def test_a_collection_is_transformed_and_scored_as_it_is_fitted():
    films, search = ml.datasets.load_films(), ml.SurpriseSearch()
    assert np.allclose(search.fit_transform(films), search.transform(search.X_))
    assert search.score(films) == pytest.approx(search.score(search.X_, films.labels))
