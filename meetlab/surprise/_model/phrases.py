"""Pairs of words, such as "time machine", which say more than either word does."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from meetlab.common.arrays import Floats, repeated
from meetlab.text.english import stop_words

_ENOUGH = 10
_PAIR = re.compile(r"\b([a-z]{2,})[ -](?=([a-z]{2,})\b)")


class Phrases:
    """The phrases that at least three texts share, weighted by TF-IDF."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.vectorizer = TfidfVectorizer(analyzer=_phrases, min_df=3, sublinear_tf=True)
        # The three blank texts keep scikit-learn from refusing a collection with no phrase.
        self.rows = self.vectorizer.fit_transform([*texts, "", "", ""])[: len(texts)]
        counts = np.diff(self.rows.indptr)
        self.rows.data *= repeated(_damping(counts), counts)

    def cosines(self, text: str) -> Floats:
        """Return a text's cosine with each of the collection's."""
        # TfidfVectorizer.transform would spend a third of a search on checking its input.
        columns = map(self.vectorizer.vocabulary_.get, _phrases(text or " "))
        own, counts = np.unique([j for j in columns if j is not None], return_counts=True)
        query = np.zeros(self.rows.shape[1])
        query[own.tolist()] = (1 + np.log(counts)) * self.vectorizer.idf_[own.tolist()]
        return self.rows @ query * _damping(len(own)) / (np.linalg.norm(query) or 1)


def _damping(n_phrases: Any) -> Any:
    """Discount a text with few phrases, or two short texts that share one would seem the same."""
    return np.sqrt(np.minimum(n_phrases / _ENOUGH, 1))


def _phrases(text: str) -> list[str]:
    if not text:
        return [""]
    common = stop_words()
    pairs = _PAIR.findall(text)
    return [f"{a} {b.removesuffix('s')}" for a, b in pairs if a not in common and b not in common]
