"""Everything that fitting learns, in one value that never changes afterwards."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse, vstack

from meetlab.common.names import Name, as_names, listing, name_key, unknown_name
from meetlab.errors import InputError

from .._ranking.contrast import Contrast
from .._ranking.topics import Topics
from ..collection import Collection
from ..feature_space import FeatureSpace, as_vectors
from ..label_space import LabelSpace
from ..location import Location
from .titles import Titles, either
from .vocabulary import Vocabulary

_MOST_VOTERS = 50
_WINNING_SHARE = 0.4


@dataclass(frozen=True, repr=False, eq=False)
class Fitted:
    """The objects of a search, in both spaces."""

    names: tuple[Name, ...]
    attributes: tuple[Name, ...]
    labels: tuple[tuple[Name, ...], ...]
    features: FeatureSpace
    space: LabelSpace
    vocabulary: Vocabulary | None
    years: tuple[object, ...]  # empty without a collection

    def __post_init__(self) -> None:
        if self.vocabulary is not None:
            # Built now, so that the first search is as fast as any.
            _ = self.titles, self.contrast, self.topics

    @property
    def X(self) -> csr_array:
        return self.features.X

    @cached_property
    def titles(self) -> Titles:
        return Titles(self.names, self.years)

    @cached_property
    def labelled(self) -> NDArray[np.bool_]:
        return np.array([bool(row) for row in self.labels])

    @cached_property
    def contrast(self) -> Contrast:
        return Contrast(self.labels)

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.features.unit)

    def locate(self, query: Any, text: str | None, labels: Iterable[Name] | None) -> Location:
        """Carry out `SurpriseSearch.locate`."""
        if (query is None) == (text is None):
            raise TypeError("give one query: a name, a text or a vector, or else text=")
        if isinstance(query, Location):
            if query.names != self.names or query.vector.shape[1] != len(self.attributes):
                raise InputError("this location comes from another search; locate the query again")
            # Measured afresh, since a refit may have moved every object.
            title, row, vector, note = query.query, query.row, query.vector, query.note
            known = query.known
        else:
            title, row, vector, note = self._read(query, text)
            known = () if row is None else self.labels[row]
        if labels is not None:
            known = tuple(dict.fromkeys(as_names(labels, "labels")))
            for label in known:
                if label not in self.contrast.holders:
                    raise unknown_name(label, self.contrast.holders, "label")

        distances = self.features.distances(vector)
        predicted = self.vote(distances, without=row)
        point = self.space.project(vector)
        return Location(
            query=title,
            row=row,
            vector=vector,
            known=known,
            predicted=predicted,
            place=float(point[0, 0]),
            names=self.names,
            labels=self.labels,
            distances=distances,
            places=self.space.coordinates[:, 0],
            label_distances=self.space.distances(point)[0],
            differs=self.contrast.differing(known or predicted),
            note=note,
        )

    def vectors(self, queries: Any) -> csr_array:
        """Return one row a query, from a table, one vector, names and texts, or a Collection."""
        if isinstance(queries, Collection):
            return csr_array(vstack([self.text_vector(text) for text in queries.texts]))
        if hasattr(queries, "__array__") and not hasattr(queries, "iloc"):
            queries = np.asarray(queries)
        if isinstance(queries, str):
            queries = [queries]
        if _is_flat(queries):
            items = list(queries)
            if items and all(isinstance(item, str) for item in items):
                return csr_array(vstack([self._read(item, None)[2] for item in items]))
        return self._table(queries)

    def vote(self, distances: NDArray[np.float64], without: int | None = None) -> tuple[Name, ...]:
        """Return the labels that many of the nearest objects have, likeliest first."""
        rows = np.flatnonzero(self.labelled)
        rows = rows[rows != without]
        gaps = distances[rows]
        n_voters = min(isqrt(len(rows)), _MOST_VOTERS)
        voting = gaps <= np.partition(gaps, n_voters - 1)[n_voters - 1]  # All who tie get a vote.
        # A vote fades with distance, to nothing at the first object that has none.
        rim = gaps[~voting].min(initial=np.inf)
        weights = rim - gaps[voting] if np.isfinite(rim) else np.ones(voting.sum())
        votes: Counter[Name] = Counter()
        for row, share in zip(rows[voting].tolist(), weights / weights.sum(), strict=True):
            for label in self.labels[row]:
                votes[label] += share
        ranked = sorted(votes, key=lambda label: (-votes[label], name_key(label)))
        return (ranked[0], *(label for label in ranked[1:] if votes[label] >= _WINNING_SHARE))

    def sharing_a_feature(self, where: Location) -> NDArray[np.bool_]:
        """Tell which objects, other than the query, have an attribute that it has."""
        sharing = np.zeros(len(self.names), bool)
        sharing[self.features.by_column[:, where.vector.indices].indices] = True
        if where.row is not None:
            sharing[where.row] = False
        return sharing

    def _read(self, query: Any, text: str | None) -> tuple[str, int | None, csr_array, str]:
        """Return a query's title, its row if it is an object, its vector, and a remark."""
        if text is not None:
            return text, None, self._known_words(text, ""), ""
        is_vector = not isinstance(query, Hashable) or issparse(query)
        if is_vector or (isinstance(query, tuple) and query not in self.titles.rows):
            vector = self._table(query)
            if vector.shape[0] != 1:
                raise InputError(f"give one query at a time, not {vector.shape[0]:,} rows")
            return "a vector", None, vector, ""
        row = self.titles.find(query, self.vocabulary)
        if row is not None:
            return str(self.names[row]), row, self.X[[row]], ""
        similar = self.titles.containing(query)
        hint = f"For the title, ask for {either(similar)}." if similar else ""
        return query, None, self._known_words(query, hint), hint and f"Read as free text. {hint}"

    def text_vector(self, text: object) -> csr_array:
        """Return the vector of free text, which is zero if no word is known."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a string, not {type(text).__name__}")
        if self.vocabulary is None:
            raise InputError("free text needs a search made by SurpriseSearch.from_collection")
        return self.vocabulary.vector(text)

    def _known_words(self, text: str, hint: str) -> csr_array:
        vector = self.text_vector(text)
        if not vector.nnz:
            commonest = np.argsort(-np.diff(self.features.by_column.indptr), kind="stable")[:3]
            raise InputError(
                f"no known word in {text[:80]!r}: names, very common words and words that only "
                "one text uses do not count. Describe the story in words such as "
                f"{listing(self.attributes[j] for j in commonest)}. {hint}".strip()
            )
        return vector

    def _table(self, table: Any) -> csr_array:
        # A labelled row or table is matched by name, so that reordered columns are not misread.
        if hasattr(table, "iloc"):
            table = table.to_frame().T if table.ndim == 1 else table
            if set(table.columns) == set(self.attributes):
                table = table[list(self.attributes)]
            elif any(isinstance(c, str) for c in table.columns) and self.attributes != tuple(
                range(len(self.attributes))
            ):
                raise InputError(f"the query's columns must be {listing(self.attributes)}")
        elif issparse(table):
            table = table.reshape(1, -1) if table.ndim == 1 else table
        elif _is_flat(table):
            table = [table]
        vectors = as_vectors(table, "the query")
        if vectors.shape[1] != len(self.attributes):
            raise InputError(
                f"X has {vectors.shape[1]} features, but SurpriseSearch is expecting "
                f"{len(self.attributes)} features as input"
            )
        return vectors


def _is_flat(values: Any) -> bool:
    if isinstance(values, list | tuple):  # whose rows may differ in length
        return not values or np.isscalar(values[0])
    return not issparse(values) and np.ndim(values) == 1
