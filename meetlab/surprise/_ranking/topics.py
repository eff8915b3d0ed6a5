"""Latent topics, which measure how near a word or an object is to a query's main subject."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.utils.extmath import randomized_svd

from meetlab.common.arrays import Indices

from .entries import Floats

# Topics are learned from a sample of a table that is larger than this.
_MOST_COLUMNS, _MOST_ENTRIES = 30_000, 3_000_000
_OBJECTS_A_TOPIC, _FEWEST_TOPICS, _MOST_TOPICS = 10, 5, 150
_LEAST_FIT = 0.05  # Above 0, so that a poor fit can still be chosen when there is no better.


class Topics:
    """The objects and their words as directions in a truncated SVD of the table's magnitudes."""

    def __init__(self, unit: csr_array) -> None:
        using = np.bincount(unit.indices, minlength=unit.shape[1])
        self.columns = np.sort(np.argsort(-using, kind="stable")[:_MOST_COLUMNS])
        table = abs(unit[:, self.columns]).astype(np.float32)
        sample = table[:: 1 + table.nnz // _MOST_ENTRIES]
        wanted = max(sample.shape[0] // _OBJECTS_A_TOPIC, _FEWEST_TOPICS)
        count = min(wanted, _MOST_TOPICS, *sample.shape)
        _, strengths, axes = randomized_svd(sample, count, n_iter=3, random_state=0)
        # The first direction is what all objects have in common, so it tells none apart.
        self.strengths, self.axes = strengths[1:], axes[1:].T.copy()
        self.objects = _directions(table @ self.axes)

    def fits(self, query: Floats, rows: Indices) -> tuple[Floats, Floats]:
        """Return how well each word, and each given row, fits the query's theme: 1 at best."""
        own = np.flatnonzero(query[self.columns])
        columns, axes = self.columns[own], self.axes[own]
        theme = _directions(query[columns] @ axes)
        words = np.zeros(len(query))
        words[columns] = _directions(axes * self.strengths) @ theme
        return words.clip(_LEAST_FIT), (self.objects[rows] @ theme).clip(_LEAST_FIT)


def _directions(vectors: NDArray[Any]) -> NDArray[Any]:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    # Scaling up a vector that only rounding keeps from zero would give it a random direction.
    return vectors / np.maximum(lengths, 1e-4)
