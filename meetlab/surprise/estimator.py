"""The search as a scikit-learn estimator."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import ClassifierTags, Tags

from meetlab.common.arrays import Floats
from meetlab.common.display import html_table
from meetlab.common.names import Name, as_sequence, plural
from meetlab.errors import check_choice

from ._model.given_labels import read_labels
from ._model.queries import query_vectors, text_vectors
from .collection import Collection
from .engine import SearchEngine

__all__ = ["SurpriseSearch"]


class SurpriseSearch(SearchEngine, TransformerMixin, BaseEstimator):
    """Find objects that are near a query in their features but far from it in their labels.

    A query is an object's name, a feature vector, a `Location`, or, for a search made from a
    collection, free text. A named object is left out of its own results.

    Parameters
    ----------
    embedding : {"crossings", "spectral", "labels"}
        Label space: ranks 1, 2, … on the line with few crossings, real spectral coordinates, or
        one coordinate for each label, where distance is the chance of sharing none.
    n_components : int
        The dimensions of label space. More than one needs "spectral".
    metric : str or callable
        The distance between features: any that `sklearn.metrics.pairwise_distances` takes.
    recipe : {"robust", "paper"}
        "robust" gives objects with identical labels their mean place, keeps rare labels from
        taking over spectral dimensions (each label's degree is raised by the mean, and objects are
        put on the unit sphere), and fits a ridge regression with an intercept. "paper" gives each
        its own place, takes the plain eigenvectors, and solves X w ≈ π as it stands.
    alpha : float
        The ridge penalty, in units of the features' total variance.
    label_weights : "idf" or dict, optional
        A factor for each label's edges. "idf" makes rare labels count for more.
    reduce_to : int, optional
        Measure feature distances in this many SVD dimensions. Concepts still use the features.
    metric_params : dict, optional
        Keywords for the metric.
    words : callable, optional
        Splits a collection's text into the words that count. The default suits English: it
        stems, and drops names and stop words. Japanese and German texts are read as nouns.

    Attributes
    ----------
    names_, attributes_, labels_ : tuples
        The objects, the features, and each object's labels.
    embedding_ : array, objects × dimensions
        Places in label space; NaN for an object without labels.
    coef_, intercept_ : arrays
        A query q lands at ``coef_ @ q + intercept_``.
    n_features_in_, feature_names_in_, classes_
        As in scikit-learn.
    X_ : sparse array, objects × features
    collection_ : Collection or None

    Examples
    --------
    >>> from meetlab.datasets import load_films
    >>> search = SurpriseSearch.from_collection(load_films())
    >>> result = search.search("Alien")
    >>> result.known, result[0].words[:2]
    (('Horror', 'Science Fiction'), ('ship', 'crew'))
    """

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The features' names, if they are all strings."""
        if not all(isinstance(name, str) for name in self.attributes_):
            raise AttributeError("feature_names_in_ needs features that are named by strings")
        return np.array(self.attributes_, object)

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, in the order of a table's columns, or else sorted."""
        return np.array(self._label_form.columns or [*self._state().contrast.holders])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return a name for each column of `transform`."""
        dimensions = range(self._state().space.coordinates.shape[1])
        return np.array([f"surprisesearch{n}" for n in dimensions], object)

    def vectorize(self, texts: Iterable[str]) -> csr_array:
        """Return the feature vectors of free texts, one a row; zero where no word is known."""
        return text_vectors(self._state(), as_sequence(texts, "texts"))

    def transform(self, X: Any) -> Floats:
        """Return the queries' points in label space, queries × dimensions.

        `X` is a table of vectors, one vector, a list of titles and texts, or a Collection.
        """
        fitted = self._state()
        return fitted.space.project(query_vectors(fitted, X))

    def label_distances(self, X: Any) -> Floats:
        """Return distances in label space, queries × objects; NaN to an unlabelled object."""
        return self._state().space.distances(np.asarray(self.transform(X)))

    def predict(self, X: Any, space: str = "regression") -> Any:
        """Return each query's likely labels.

        They take the form that `fit` was given: a 0/1 table, one label a query, or else a tuple
        for each query, likeliest first. By default a ridge regression gives each label a
        chance, and those of 0.35 or more join the likeliest.

        With ``space="labels"`` the query's neighbours in label space vote, as in the
        paper, and with "features" those in feature space, as in `search`.
        """
        index = X.index if hasattr(X, "columns") else None
        return self._label_form.written(self._predicted(X, space), index)

    def score(self, X: Any, y: Any = None) -> float:
        """Return the micro-averaged F1 of `predict`. The arguments are as for `fit`."""
        rows = self._predicted(X, "regression")
        is_labelled = isinstance(X, Collection) and y is None
        truth = X.label_graph() if is_labelled else read_labels(y, X, len(rows))[0]
        rows = [row[:1] for row in rows] if self._label_form.kind == "one each" else rows
        pairs = zip(rows, truth.objects, strict=True)
        right = sum(len(set(row).intersection(truth.labels_of(name))) for row, name in pairs)
        return 2 * right / (sum(map(len, rows)) + truth.matrix.nnz)

    def __setstate__(self, state: dict[str, Any]) -> None:
        fitted, collection = state.get("_fitted"), state.get("collection_")
        if fitted and "texts" not in vars(fitted):
            # A search pickled by 0.1.0 lacks `texts` and `alpha`, so they are filled in.
            texts = collection.texts if collection else ()
            state["_fitted"] = replace(fitted, texts=texts, alpha=state["alpha"])
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        # Cross-validation stratifies its folds only for a classifier.
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags(multi_label=True)
        return tags

    def _predicted(self, X: Any, space: str) -> list[tuple[Name, ...]]:
        check_choice(space, "space", ["regression", "labels", "features"])
        fitted = self._state()
        vectors = query_vectors(fitted, X)
        if space == "regression":
            return fitted.regressed(vectors)
        if space == "labels":
            points = fitted.space.project(vectors)
            return [fitted.vote(fitted.space.distances(point[None])[0]) for point in points]
        rows = (vectors[[i]] for i in range(vectors.shape[0]))
        # If no object shares a feature with a query, there are no voters, so regression decides.
        return [
            fitted.vote(fitted.features.distances(row), fitted.sharing(row.indices))
            or fitted.regressed(row)[0]
            for row in rows
        ]

    # scikit-learn's own display holds a counter, so it differs from run to run.
    def _repr_html_(self) -> str:
        note = "Not fitted"
        if "_fitted" in vars(self):
            sizes = plural(len(self.names_), "object"), plural(self.n_features_in_, "feature")
            labels = self._fitted.contrast.holders
            note = f"Fitted on {', '.join(sizes)} and {plural(len(labels), 'label')}"
        return html_table([repr(self)], [[note]])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}
