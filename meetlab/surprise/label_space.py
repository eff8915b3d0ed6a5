"""Label space: a place for each labelled object, and the linear map from features into it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge

from meetlab.common.arrays import places
from meetlab.common.names import Name, plural, unknown_name
from meetlab.common.sparse import twin_rows
from meetlab.errors import InputError, Remedy, as_number, check_choice
from meetlab.labels import LabelGraph, minimize_crossings, spectral_embedding

__all__ = ["LabelSpace", "embed", "regress", "weighted"]

_DENSE_CELLS = 4_000_000  # Up to here, least squares is solved directly.


@dataclass(frozen=True, repr=False, eq=False)
class LabelSpace:
    """Coordinates, objects × dimensions, and the map ``x @ coef + intercept`` that fits them."""

    coordinates: NDArray[np.float64]
    coef: NDArray[np.float64]
    intercept: NDArray[np.float64]

    def project(self, vectors: csr_array) -> NDArray[np.float64]:
        """Return the point at which each vector lands."""
        return vectors @ self.coef + self.intercept

    def distances(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the distances from points to objects; NaN to an object without labels."""
        return cdist(points, self.coordinates)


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


def embed(
    graph: LabelGraph, embedding: str, n_components: int, robust: bool
) -> NDArray[np.float64]:
    """Return each object's coordinates, which are NaN if it has no label."""
    check_choice(embedding, "embedding", ["crossings", "spectral"])
    labelled = np.flatnonzero(np.diff(graph.matrix.indptr))
    if len(labelled) < 2:
        raise InputError(
            f"at least 2 objects must have labels; these give {plural(len(labelled), 'sample')}"
        )
    if embedding == "spectral":
        spectrum = spectral_embedding(graph, n_components)
        # As in a diffusion map, a dimension counts by how much of it survives one step from
        # objects to labels and back. The first keeps its scale.
        survival = (1 - np.array(spectrum.eigenvalues)).clip(0.1) ** 2
        return spectrum.object_array * (survival / survival[0] if robust else 1)
    if n_components != 1:
        raise InputError(
            "crossings give one dimension", Remedy("for more, use {}", "embedding", "spectral")
        )

    matrix = graph.matrix[labelled]
    order = minimize_crossings(LabelGraph.from_matrix(matrix)).objects
    ranks = 1.0 + places(np.array(order))
    if robust:
        twins, _ = twin_rows(matrix)
        ranks = (np.bincount(twins, ranks) / np.bincount(twins))[twins]
    coordinates = np.full((len(graph.objects), 1), np.nan)
    coordinates[labelled, 0] = ranks
    return coordinates


def regress(X: csr_array, coordinates: NDArray[np.float64], alpha: float | None) -> LabelSpace:
    """Fit the labelled objects' coordinates: by ridge, or with no `alpha` as the paper does."""
    labelled = ~np.isnan(coordinates[:, 0])
    X, targets = X[labelled], coordinates[labelled]
    is_small = X.shape[0] * X.shape[1] <= _DENSE_CELLS
    is_dense = 3 * X.nnz > X.shape[0] * X.shape[1]
    if alpha is None:
        # Both give the shortest w among those that fit best.
        if is_small or is_dense:
            coef = np.linalg.lstsq(X.toarray(), targets)[0]
        else:
            coef = np.transpose([lsqr(X, y, atol=1e-11, btol=1e-11)[0] for y in targets.T])
        intercept = np.zeros(targets.shape[1])
    else:
        # In units of the features' own spread, so that rescaling X changes nothing.
        table = X.toarray() if is_dense else X
        mean = table.mean(axis=0)
        spread = table.var(axis=0).sum() if is_dense else X.data @ X.data / X.shape[0] - mean @ mean
        model = Ridge(alpha * (spread if spread > 0 else 1), tol=1e-6).fit(table, targets)
        coef = model.coef_.reshape(targets.shape[1], -1).T
        intercept = np.atleast_1d(model.intercept_)
    return LabelSpace(coordinates, coef, intercept)
