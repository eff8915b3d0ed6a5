"""Spectral clustering of a similarity matrix, and its accuracy against known groups."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import eigh
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from threadpoolctl import ThreadpoolController

from meetlab.common.arrays import Array
from meetlab.common.names import Name, as_names, listing, name_index, plural
from meetlab.errors import InputError, as_count

from .grouped import GroupedFamilies
from .named import by_name

__all__ = [
    "UNCLUSTERED",
    "adjusted_rand_index",
    "as_similarity",
    "best_matching",
    "cluster",
    "clustering_accuracy",
    "clusterings",
    "groups_of",
    "largest_share",
    "matched_share",
]

UNCLUSTERED = -1
# Fewer families than this get one thread. More threads would only wait for each other, which takes
# ten times as long on a busy machine.
_WORTH_THREADS = 1000
_thread_pools = cache(ThreadpoolController)  # Finding the pools is slow.


def cluster(similarity: Any, n_clusters: int, random_state: int = 0) -> "pd.Series[int]":
    """Cluster families by k-means on the leading eigenvectors of their similarities.

    Parameters
    ----------
    similarity : DataFrame or array
        Square and symmetric, as from `similarity_matrix`. The diagonal is ignored.
    n_clusters : int
    random_state : int
        Seeds k-means.

    Returns
    -------
    Series
        Each family's cluster, numbered from 0 in order of appearance. A family that has no item,
        or is similar to no other, gets -1 and uses up no cluster, unless only one answer is
        possible: one cluster for all, or one for each.

    Examples
    --------
    >>> from meetlab import similarity_matrix
    >>> S = similarity_matrix(["{ab, cd}", "{ac, bd}", "{ab, cd, e}", "{ac, bd, e}", "{z}"])
    >>> cluster(S, n_clusters=2).tolist()
    [0, 1, 0, 1, -1]
    """
    return clusterings(similarity, n_clusters, [random_state])[0]


def clusterings(similarity: Any, n_clusters: int, seeds: Iterable[int]) -> "list[pd.Series[int]]":
    """Return what `cluster` gives with each seed. The eigenvectors are found only once."""
    frame = as_similarity(similarity)
    n_clusters = as_count(n_clusters, "n_clusters", 1)
    if n_clusters > len(frame):
        raise InputError(
            f"must be at most the number of families, {len(frame)}, not {n_clusters}",
            argument="n_clusters",
        )
    seeds = [as_count(seed, "random_state", most=2**32 - 1) for seed in seeds]
    labels = np.tile(np.arange(len(frame)) % n_clusters, (len(seeds), 1))
    if 1 < n_clusters < len(frame):
        affinity = frame.to_numpy(copy=True)
        np.fill_diagonal(affinity, 0)
        is_empty = frame.index.isin(getattr(similarity, "attrs", {}).get("empty", []))
        linked = affinity.any(axis=1) & ~is_empty
        found = _spectral_labels(affinity[np.ix_(linked, linked)], n_clusters, seeds)
        labels[:] = UNCLUSTERED
        labels[:, linked] = [pd.factorize(one)[0] for one in found]
    return [pd.Series(row, frame.index, name="cluster") for row in labels]


def clustering_accuracy(truth: Any, found: Any) -> float:
    """Return the share of families in their right cluster, matching clusters to groups at best.

    Parameters
    ----------
    truth, found : dict, Series or list
        Each family's group and cluster, matched by name if both have names and otherwise by
        position. Cluster -1 counts as wrong. A data set brings its own groups.

    Examples
    --------
    >>> clustering_accuracy(["cat", "cat", "dog", "dog"], [1, 1, 1, 0])
    0.75
    """
    truth = truth.groups if isinstance(truth, GroupedFamilies) else truth
    clusters = by_name(found, "the clusters")
    if not clusters:
        raise InputError("accuracy needs at least one family")
    labels = groups_of(clusters, list(clusters), "the clusters")
    if not hasattr(found, "keys"):
        truth = list(by_name(truth, "the groups").values())
    return matched_share(groups_of(truth, list(clusters), "the groups"), labels)


def matched_share(groups: Sequence[Name], clusters: Sequence[Name]) -> float:
    """Return the `clustering_accuracy` of two checked lists."""
    matches = best_matching(groups, clusters).items()
    return sum(pair in matches for pair in zip(clusters, groups, strict=True)) / len(groups)


def adjusted_rand_index(groups: Sequence[Name], clusters: Sequence[Name]) -> float:
    """Score the pairs that groups and clusters both put together: 0 is chance, and 1 is perfect.

    Families with no cluster have nothing in common, so no two of them are together.

    >>> round(adjusted_rand_index(["cat", "cat", "dog", "dog"], [1, 1, -1, -1]), 2)
    0.57
    """
    from sklearn.metrics import adjusted_rand_score

    apart = [-1 - row if number == UNCLUSTERED else number for row, number in enumerate(clusters)]
    return adjusted_rand_score(pd.factorize(name_index(groups))[0], apart)


def largest_share(groups: Collection[Name]) -> float:
    """Return the accuracy of guessing the largest group for every family."""
    return max(Counter(groups).values()) / len(groups)


def best_matching(groups: Sequence[Name], clusters: Sequence[Name]) -> dict[Name, Name]:
    """Give clusters distinct groups, so that as many families as possible are in their own.

    Both lists have one entry a family. Cluster -1 gets no group.

    Examples
    --------
    >>> best_matching(["cat", "cat", "dog", "dog", "fox"], [1, 1, 1, 0, -1])
    {1: 'cat', 0: 'dog'}
    """
    pairs = Counter(pair for pair in zip(clusters, groups, strict=True) if pair[0] != UNCLUSTERED)
    rows, columns = (list(dict.fromkeys(pair[side] for pair in pairs)) for side in (0, 1))
    counts = np.array([[pairs[row, column] for column in columns] for row in rows], ndmin=2)
    best = zip(*linear_sum_assignment(counts, maximize=True), strict=True)
    return {rows[i]: columns[j] for i, j in best if counts[i, j]}


def groups_of(groups: Any, names: Sequence[Name], what: str = "groups") -> list[Name]:
    """Return the group of each name, from a dict or Series by name or a list by position."""
    given = by_name(groups, what)
    names_are_positions = list(names) == list(range(len(names)))
    is_series = isinstance(groups, pd.Series)
    if not hasattr(groups, "keys"):
        by_position = True
    elif given.keys() >= set(names):
        by_position = False
        if is_series and names_are_positions and list(given)[: len(names)] != list(names):
            raise InputError(
                f"{what} are a Series whose row numbers are out of order; pass its .tolist() to"
                " match the families by position, or its .to_dict() to match them by number"
            )
    elif is_series:
        by_position = names_are_positions or list(given) == list(range(len(given)))
    else:
        by_position = names_are_positions and given.keys().isdisjoint(names)
    if by_position:
        if len(given) != len(names):
            raise InputError(f"{what} must have one entry a family: {len(names)}, not {len(given)}")
        given = dict(zip(names, given.values(), strict=True))
    if missing := [repr(name) for name in names if pd.isna(given.get(name)) is True]:
        raise InputError(f"{what} have no entry for {listing(missing)}; give one for each family")
    return list(as_names([given[name] for name in names], what))


def as_similarity(similarity: Any) -> pd.DataFrame:
    """Return a square, symmetric, non-negative matrix as a DataFrame, refusing anything else."""
    advice = "pass the result of similarity_matrix(families)"
    try:
        frame = pd.DataFrame(similarity).astype(float)
    except (TypeError, ValueError) as error:
        raise InputError("the similarities must be a table of numbers", advice) from error
    values = frame.to_numpy()
    if values.shape[0] != values.shape[1]:
        raise InputError(f"the similarities must be square, not {values.shape}", advice)
    if not np.isfinite(values).all() or (values < 0).any():
        raise InputError("the similarities must be finite and not negative", advice)
    if not np.allclose(values, values.T):
        raise InputError("the similarities must be symmetric", advice)
    return frame


def _spectral_labels(affinity: Array, n_clusters: int, seeds: list[int]) -> list[Array]:
    # scikit-learn is slow to import, and scoring a clustering does without it.
    from sklearn.cluster import KMeans

    n = len(affinity)
    if n < n_clusters:
        raise InputError(
            f"only {plural(n, 'family is', 'families are')} similar to any other, too few for"
            f" {n_clusters} clusters; ask for fewer, or check that the families share items"
        )
    n_parts, parts = connected_components(affinity > 0, directed=False)
    if n_parts > n_clusters:
        raise InputError(
            f"the families fall into {n_parts} parts with no similarity between them, so any"
            f" {n_clusters} clusters would be arbitrary; ask for {n_parts} or more"
        )
    if n_parts == n_clusters:
        return [parts] * len(seeds)
    # This is the embedding of scikit-learn's SpectralClustering, but by a dense solver. That needs
    # no random start, and finds the repeated eigenvalues that unconnected parts give.
    scale = affinity.sum(axis=1, keepdims=True) ** -0.5
    with _thread_pools().limit(limits=1 if n < _WORTH_THREADS else None):
        _, vectors = eigh(scale * affinity * scale.T, subset_by_index=(n - n_clusters, n - 1))
        runs = (KMeans(n_clusters, n_init=10, random_state=seed) for seed in seeds)
        return [run.fit_predict(scale * vectors) for run in runs]
