"""Everything that fitting learns, in one value that never changes afterwards."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from meetlab.common.arrays import Floats
from meetlab.common.names import Name, name_key

from ..feature_space import FeatureSpace
from ..label_space import MOST_LABELS, LabelSpace, regress
from ..location import Location
from .contrast import Contrast
from .likeness import Likeness
from .phrases import Phrases
from .titles import Titles
from .traits import Traits
from .vocabulary import Vocabulary

_MOST_VOTERS = 50
_WINNING_SHARE, _FAIR_CHANCE = 0.4, 0.35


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
    texts: tuple[str, ...]  # empty without a collection
    alpha: float

    def __post_init__(self) -> None:
        if self.vocabulary is not None:
            # These cached properties are built now, so that the first search is as fast as later
            # ones.
            _ = self.titles, self.contrast, self.likeness, self.phrases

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
    def traits(self) -> Traits:
        return Traits(self.X, self.attributes, self.vocabulary is not None)

    @cached_property
    def likeness(self) -> Likeness:
        openings = [text[: len(text) // 3] for text in self.texts]
        return Likeness(self.traits.table, self.vocabulary and self.vocabulary.vectors(openings))

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.texts)

    def phrase_cosines(self, where: Location) -> Floats:
        """Return the query's cosine in phrases with each object; 0 if they are not texts."""
        if not self.texts:
            return np.zeros(len(self.names))
        return self.phrases.cosines(where.query if where.row is None else self.texts[where.row])

    @cached_property
    def chances(self) -> tuple[list[Name], LabelSpace]:
        """The commonest labels, and the map from features to the chance of each."""
        holders = self.contrast.holders
        labels = sorted(holders, key=lambda label: -len(holders[label]))[:MOST_LABELS]
        table = np.zeros((len(self.names), len(labels)))
        for column, label in enumerate(labels):
            table[holders[label], column] = 1
        table[~self.labelled] = np.nan
        return labels, regress(self.X, table, self.alpha)

    def regressed(self, vectors: csr_array) -> list[tuple[Name, ...]]:
        """Return each row's likeliest label, and then any others with a fair chance."""
        labels, space = self.chances
        found = []
        for chances in space.project(vectors):
            ranked = np.argsort(-chances, kind="stable")[: max((chances >= _FAIR_CHANCE).sum(), 1)]
            found.append(tuple(labels[column] for column in ranked))
        return found

    def sharing(self, columns: Any, without: int | None = None) -> NDArray[np.bool_]:
        """Tell which objects have one of these features."""
        sharing = np.zeros(len(self.names), bool)
        sharing[self.features.by_column[:, columns].indices] = True
        sharing[[] if without is None else without] = False
        return sharing

    def vote(self, distances: Floats, allowed: Any = True) -> tuple[Name, ...]:
        """Return the labels that many of the nearest allowed objects have, likeliest first."""
        rows = np.flatnonzero(self.labelled & allowed)
        if not rows.size:
            return ()
        n_voters = min(isqrt(self.labelled.sum()), _MOST_VOTERS, len(rows))
        last = np.partition(distances[rows], n_voters - 1)[n_voters - 1]
        rows = rows[distances[rows] <= last]  # Objects that tie with the last voter vote too.
        # A vote's weight falls with distance, and reaches 0 at the nearest object beyond the
        # voters.
        rim = distances[distances > last].min(initial=np.inf)
        weights = rim - distances[rows] if np.isfinite(rim) else np.ones(len(rows))
        votes: Counter[Name] = Counter()
        for row, share in zip(rows.tolist(), weights / weights.sum(), strict=True):
            for label in self.labels[row]:
                votes[label] += share
        ranked = sorted(votes, key=lambda label: (-votes[label], name_key(label)))
        return (ranked[0], *(label for label in ranked[1:] if votes[label] >= _WINNING_SHARE))
