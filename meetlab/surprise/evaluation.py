"""How well distance in label space tells that two related objects share no label."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from meetlab.common.names import Name
from meetlab.errors import InputError, Remedy, as_count, as_number
from meetlab.labels import LabelGraph

from ._model.given_labels import read_labels
from ._model.vocabulary import Splitter, Vocabulary
from .collection import Collection
from .estimator import SurpriseSearch
from .feature_space import as_vectors

__all__ = ["held_out_splits", "mean_auc", "surprise_auc"]


# The features and labels of the objects to fit on, and then of those that are held out.
_Split: TypeAlias = tuple[csr_array, LabelGraph, csr_array, list[tuple[Name, ...]]]


def surprise_auc(
    data: Any,
    labels: Any = None,
    *,
    search: SurpriseSearch | None = None,
    n_splits: int = 3,
    n_neighbors: int = 30,
    test_size: float = 0.2,
    random_state: int = 0,
    **parameters: Any,
) -> float:
    """Return the ROC AUC with which label distance predicts "these two share no label".

    Each split holds out some labelled objects, fits the search on the rest, and scores every
    held-out object against its nearest training objects. 0.5 is chance and 1 is perfect.
    Nothing is learned from held-out objects, not even their words.

    Parameters
    ----------
    data : Collection, or a table of features with `labels` beside it
    search : SurpriseSearch, optional
        The settings to evaluate; it is not changed. Other keywords, such as
        ``embedding="spectral", n_components=4``, override them.
    n_splits : int
        The result is the mean over this many random splits.
    n_neighbors : int
    test_size : float
        The share of the objects held out.
    random_state : int

    Examples
    --------
    >>> X = [[1, i % 2, 1 - i % 2] for i in range(40)]
    >>> surprise_auc(X, [["odd" if i % 2 else "even"] for i in range(40)])
    1.0
    """
    search = clone(search or SurpriseSearch()).set_params(**parameters)
    splits = held_out_splits(data, labels, search.words, n_splits, test_size, random_state)
    return mean_auc(search, splits, n_neighbors)


def held_out_splits(
    data: Any,
    labels: Any,
    words: Splitter | None,
    n_splits: int = 3,
    test_size: float = 0.2,
    random_state: int = 0,
) -> list[_Split]:
    """Split the labelled objects at random. Texts are read with the words of the training part."""
    is_collection = isinstance(data, Collection)
    if is_collection != (labels is None):
        raise TypeError("give a Collection alone, or a table of features and its labels")
    n_splits = as_count(n_splits, "n_splits", 1)
    if not 0 < as_number(test_size, "test_size") < 1:
        raise InputError(f"is a share between 0 and 1, not {test_size}", argument="test_size")
    X = None if is_collection else as_vectors(data, "X")
    graph = data.label_graph() if X is None else read_labels(labels, data, X.shape[0])[0]
    own = [graph.labels_of(name) for name in graph.objects]
    labelled = [i for i, row in enumerate(own) if row]
    if len(labelled) < 3:
        raise InputError(f"at least 3 objects must have labels, not {len(labelled)}")
    n_held_out = max(1, round(test_size * len(labelled)))
    if len(labelled) - n_held_out < 2:
        raise InputError("fewer than 2 objects are left to fit on", Remedy("lower {}", "test_size"))

    random, splits = np.random.default_rng(as_count(random_state, "random_state")), []
    for _ in range(n_splits):
        held_out, training = np.split(random.permutation(labelled), [n_held_out])
        if X is None:
            vocabulary, vectors = Vocabulary.learn([data.texts[i] for i in training], words)
            queries = vocabulary.vectors([data.texts[i] for i in held_out])
        else:
            vectors, queries = X[training], X[held_out]
        kept = LabelGraph.from_matrix(graph.matrix[training], labels=graph.labels)
        splits.append((vectors, kept, queries, [own[i] for i in held_out]))
    return splits


def mean_auc(search: SurpriseSearch, splits: Iterable[_Split], n_neighbors: int = 30) -> float:
    """Fit a copy of the search on each split, and return the mean of the `surprise_auc` there."""
    n_neighbors, scores = as_count(n_neighbors, "n_neighbors", 1), []
    for X, graph, queries, query_labels in splits:
        fitted = clone(search).fit(X, graph)._state()
        disjoint, gaps = [], []
        for row, own in enumerate(query_labels):
            query = queries[[row]]
            nearest = np.argsort(fitted.features.distances(query), kind="stable")[:n_neighbors]
            disjoint += [set(own).isdisjoint(fitted.labels[i]) for i in nearest]
            gaps += fitted.space.distances(fitted.space.project(query))[0, nearest].tolist()
        if len(set(disjoint)) < 2:
            raise InputError(
                f"the AUC is undefined, since {'no' if disjoint[0] else 'every'} neighbour shares "
                "a label with its query",
                "give more objects",
                Remedy("raise {}", "n_neighbors"),
            )
        scores.append(roc_auc_score(disjoint, gaps))
    return float(np.mean(scores))
