"""How alike a query and each object are: in their words, and in the topics of those."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from meetlab.common.arrays import Floats

#: How much more the first third of a text counts. That is where a story says what it is about.
OPENING = 0.5
# Topics are learned from a sample of a table that is larger than this.
_MOST_COLUMNS, _MOST_ENTRIES = 30_000, 3_000_000
_OBJECTS_A_TOPIC, _FEWEST_TOPICS, _MOST_TOPICS = 10, 5, 60


class Likeness:
    """The objects as unit vectors of attributes, and as directions in a truncated SVD of those."""

    def __init__(self, table: csr_array, openings: csr_array | None) -> None:
        self.openings = openings
        if openings is not None:
            # A word of a text's opening gets extra weight only if the whole text's vector kept that
            # word.
            self.openings = csr_array(openings * (table != 0))
            table = table + OPENING * self.openings
        self.rows = csr_array(normalize(table))
        self.by_column = self.rows.tocsc()
        self.columns = np.sort(
            np.argsort(-np.diff(self.by_column.indptr), kind="stable")[:_MOST_COLUMNS]
        )
        common = self.rows[:, self.columns].astype(np.float32)
        sample = common[:: 1 + common.nnz // _MOST_ENTRIES]
        wanted = max(sample.shape[0] // _OBJECTS_A_TOPIC, _FEWEST_TOPICS)
        count = min(wanted, _MOST_TOPICS, *sample.shape)
        _, strengths, axes = randomized_svd(sample, count, n_iter=3, random_state=0)
        # The first direction is what all objects have in common, so it tells none apart.
        self.axes = (axes[1:].T * strengths[1:]).copy()
        self.directions = _directions(common @ self.axes)

    def stressed(self, vector: csr_array, row: int | None) -> Floats:
        """Return a query as a dense unit vector, with its opening stressed if it is an object."""
        query = vector.toarray()[0]
        query /= np.linalg.norm(query) or 1
        if row is not None and self.openings is not None:
            columns, weights = _entries(self.openings, row)
            query[columns] += OPENING * weights
        return query / (np.linalg.norm(query) or 1)

    def cosines(self, query: Floats) -> tuple[Floats, Floats]:
        """Return the query's cosine with each object, in words and in topics."""
        own, common = np.flatnonzero(query), np.flatnonzero(query[self.columns])
        theme = _directions(query[self.columns[common]] @ self.axes[common])
        return self.by_column[:, own] @ query[own], self.directions @ theme.astype(np.float32)

    def holders(self, column: int) -> NDArray[np.int32]:
        """Return the rows that have an attribute."""
        return _entries(self.by_column, column)[0]

    def entries(self, row: int) -> tuple[NDArray[np.int32], Floats]:
        """Return a row's attributes and their weights."""
        return _entries(self.rows, row)


def _entries(table: Any, line: int) -> tuple[NDArray[np.int32], Floats]:
    """Return the indices and values of a stored row or column. SciPy's slicing is too slow."""
    span = slice(table.indptr[line], table.indptr[line + 1])
    return table.indices[span], table.data[span]


def _directions(vectors: NDArray[Any]) -> NDArray[Any]:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    # Scaling up a vector that only rounding keeps from zero would give it a random direction.
    return vectors / np.maximum(lengths, 1e-4)
