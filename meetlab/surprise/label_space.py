"""Label space: a place for each labelled object, and the linear map from features into it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from meetlab.common.arrays import Floats, places
from meetlab.common.names import Name, plural, unknown_name
from meetlab.common.sparse import twin_rows
from meetlab.errors import InputError, LimitError, Remedy, as_number, check_choice
from meetlab.labels import LabelGraph, minimize_crossings, spectral_embedding

__all__ = ["MOST_LABELS", "ChanceSpace", "LabelSpace", "embed", "regress", "weighted"]

# The most dimensions of a label space, and the most labels that get a regression each.
MOST_LABELS = 1000
_DENSE_CELLS = 4_000_000  # Up to this many cells, least squares uses a dense solver.


@dataclass(frozen=True, repr=False, eq=False)
class LabelSpace:
    """Coordinates, objects × dimensions, and the map ``x @ coef + intercept`` that fits them."""

    coordinates: Floats
    coef: Floats
    intercept: Floats

    def project(self, vectors: csr_array) -> Floats:
        """Return the point at which each vector lands."""
        return vectors @ self.coef + self.intercept

    def distances(self, points: Floats) -> Floats:
        """Return the distances from points to objects; NaN to an object without labels."""
        return cdist(points, self.coordinates)


class ChanceSpace(LabelSpace):
    """One coordinate for each label: 1 or 0 for an object, and a chance for a query."""

    def distances(self, points: Floats) -> Floats:
        """Return the chance that a query has none of an object's labels."""
        return np.exp(np.log1p(-points.clip(0, 0.999)) @ self.coordinates.T)


def weighted(graph: LabelGraph, weights: str | Mapping[Name, float] | None) -> LabelGraph:
    """Multiply each label's edges by its weight."""
    if weights is None:
        return graph
    if isinstance(weights, Mapping):
        for label in weights:
            if label not in graph.labels:
                raise unknown_name(label, graph.labels, "label")
        factors = np.array([as_number(weights.get(a, 1), "a label weight") for a in graph.labels])
        if not (factors > 0).all():
            raise InputError(
                "must be positive; leave out a label to give it 1", argument="label_weights"
            )
    elif isinstance(weights, str) and weights == "idf":
        factors = np.log1p(len(graph.objects) / graph.matrix.sign().sum(axis=0).clip(1))
    else:
        raise InputError(
            f"must be None, 'idf' or a dict, not {weights!r}", argument="label_weights"
        )
    return LabelGraph.from_matrix(graph.matrix * factors, graph.objects, graph.labels)


def embed(graph: LabelGraph, embedding: str, n_components: int, robust: bool) -> Floats:
    """Return each object's coordinates, which are NaN if it has no label."""
    check_choice(embedding, "embedding", ["crossings", "spectral", "labels"])
    labelled = np.flatnonzero(np.diff(graph.matrix.indptr))
    if len(labelled) < 2:
        raise InputError(
            f"at least 2 objects must have labels; these give {plural(len(labelled), 'sample')}"
        )
    if embedding == "spectral" and not (robust and n_components > 1):
        return spectral_embedding(graph, n_components).object_array
    if embedding != "spectral" and n_components != 1:
        own = "one dimension" if embedding == "crossings" else "a dimension each"
        raise InputError(
            f"{embedding} give {own}", Remedy("to choose, use {}", "embedding", "spectral")
        )
    matrix = graph.matrix[labelled]
    if embedding == "labels":
        _check_dimensions(len(graph.labels))
        points = matrix.sign().toarray()
    else:
        points = (
            _directions(matrix, n_components) if embedding == "spectral" else _ranks(matrix, robust)
        )
    coordinates = np.full((len(graph.objects), points.shape[1]), np.nan)
    coordinates[labelled] = points
    return coordinates


def _check_dimensions(count: int) -> None:
    if count > MOST_LABELS:
        raise LimitError(f"a label space has at most {MOST_LABELS:,} dimensions, not {count:,}")


def _directions(matrix: csr_array, n_components: int) -> Floats:
    """Return spectral coordinates that a few objects with rare labels cannot take over."""
    _check_dimensions(n_components)
    degrees = matrix.sum(axis=0)
    # Adding the mean degree to each label's own keeps rare labels from dominating.
    scaled = matrix * matrix.sum(axis=1)[:, None] ** -0.5 * (degrees + degrees.mean()) ** -0.5
    count = min(n_components + 1, *matrix.shape)
    vectors, values, _ = randomized_svd(csr_array(scaled), count, n_iter=20, random_state=0)
    points = np.zeros((matrix.shape[0], n_components))
    # Points are scaled to length 1. The first axis is dropped, since it tells no objects apart.
    points[:, : count - 1] = normalize(vectors * (values > 1e-9))[:, 1:]
    return points


def _ranks(matrix: csr_array, robust: bool) -> Floats:
    order = minimize_crossings(LabelGraph.from_matrix(matrix)).objects
    ranks = 1.0 + places(np.array(order))
    if robust:
        twins, _ = twin_rows(matrix)
        ranks = (np.bincount(twins, ranks) / np.bincount(twins))[twins]
    return ranks[:, None]


def regress(X: csr_array, coordinates: Floats, alpha: float | None) -> LabelSpace:
    """Fit the labelled objects' coordinates: by ridge, or with no `alpha` as the paper does."""
    labelled = ~np.isnan(coordinates[:, 0])
    X, targets = X[labelled], coordinates[labelled]
    is_small = X.shape[0] * X.shape[1] <= _DENSE_CELLS
    is_dense = 3 * X.nnz > X.shape[0] * X.shape[1]
    if alpha is None:
        # Both solvers give the shortest weight vector among those that fit best.
        if is_small or is_dense:
            coef = np.linalg.lstsq(X.toarray(), targets)[0]
        else:
            coef = np.transpose([lsqr(X, y, atol=1e-11, btol=1e-11)[0] for y in targets.T])
        intercept = np.zeros(targets.shape[1])
    else:
        # alpha is scaled by the features' total variance, so that rescaling X changes no
        # prediction.
        table = X.toarray() if is_dense else X
        mean = table.mean(axis=0)
        spread = table.var(axis=0).sum() if is_dense else X.data @ X.data / X.shape[0] - mean @ mean
        model = Ridge(alpha * (spread if spread > 0 else 1), tol=1e-6).fit(table, targets)
        coef = model.coef_.reshape(targets.shape[1], -1).T
        intercept = np.atleast_1d(model.intercept_)
    return LabelSpace(coordinates, coef, intercept)
