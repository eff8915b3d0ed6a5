"""Feature space: checking vectors and measuring the distances between them."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics.pairwise import PAIRWISE_BOOLEAN_FUNCTIONS, pairwise_distances
from sklearn.preprocessing import normalize
from sklearn.utils import check_array

from meetlab.common.arrays import Floats, chunks
from meetlab.errors import InputError

__all__ = ["FeatureSpace", "as_vectors"]

_SPARSE_METRICS = ("cityblock", "euclidean", "l1", "l2", "manhattan")
# Rounding lets equal distances tie, and keeps an object within distance 0 of its own copy.
_COSINE_DECIMALS = 12


def as_vectors(table: Any, what: str) -> csr_array:
    """Return a checked copy of a dense or sparse table of finite numbers."""
    try:
        checked = check_array(table, accept_sparse="csr", dtype=np.float64, input_name=what)
    except ValueError as error:
        reason = str(error).splitlines()[0].removesuffix(":")
        raise InputError(
            f"{what} must be a table of finite numbers, one row an object ({reason})"
        ) from None
    vectors = csr_array(checked, copy=True)
    vectors.sum_duplicates()
    vectors.eliminate_zeros()
    return vectors


class FeatureSpace:
    """The objects' vectors under a metric, perhaps in fewer dimensions."""

    def __init__(
        self, X: csr_array, metric: Any, parameters: dict[str, Any], reduce_to: int | None
    ) -> None:
        if metric == "precomputed":
            raise InputError("concepts need the features themselves; choose another metric")
        self.X, self.metric, self.parameters = X, metric, dict(parameters)
        # X is stored by columns, so that a short query touches only the objects that share a
        # feature.
        self.by_column = normalize(X).tocsc()
        self.axes = None
        if reduce_to is not None and reduce_to < min(X.shape):
            self.axes = TruncatedSVD(reduce_to, random_state=0).fit(X).components_.T.copy()
        points = self._project(X)
        if metric == "cosine":
            points = self.by_column if issparse(points) else normalize(points)
        elif metric == "seuclidean" and "V" not in parameters:
            variance = np.var(_dense(points), axis=0, ddof=1)
            self.parameters["V"] = np.where(variance > 0, variance, 1)
        elif metric == "mahalanobis" and "VI" not in parameters:
            self.parameters["VI"] = np.linalg.pinv(np.atleast_2d(np.cov(_dense(points).T)))
        self.points = points
        if metric != "cosine":
            try:
                self._measure(points[:1], points[:1])
            except ValueError as error:
                raise InputError(f"cannot measure with this metric: {error}") from None

    @property
    def is_plain_cosine(self) -> bool:
        """Whether distances are cosine distances between the vectors as they stand."""
        return self.metric == "cosine" and self.axes is None

    def distances(self, vector: csr_array) -> Floats:
        """Return the distance from a one-row query to each object."""
        query = self._project(vector)
        if self.metric == "cosine":
            if issparse(query):
                similarity = self.points[:, query.indices] @ query.data
                length = np.linalg.norm(query.data)
            else:
                similarity, length = self.points @ query[0], np.linalg.norm(query)
            return (1 - similarity / (length or 1)).clip(0, 2).round(_COSINE_DECIMALS)
        n_objects, width = self.points.shape
        parts = chunks(n_objects, 1 if self.metric in _SPARSE_METRICS else width)
        distances = np.concatenate([self._measure(query, self.points[part]) for part in parts])
        # A distance can be undefined, as is the correlation with a constant row.
        return np.where(np.isnan(distances), np.inf, distances)

    def _project(self, vectors: csr_array) -> Any:
        return vectors if self.axes is None else vectors @ self.axes

    def _measure(self, query: Any, points: Any) -> Floats:
        if self.metric not in _SPARSE_METRICS:
            query, points = _dense(query), _dense(points)
        if self.metric in PAIRWISE_BOOLEAN_FUNCTIONS:
            query, points = query != 0, points != 0
        return pairwise_distances(query, points, metric=self.metric, **self.parameters)[0]


def _dense(table: Any) -> Floats:
    return table.toarray() if issparse(table) else table
