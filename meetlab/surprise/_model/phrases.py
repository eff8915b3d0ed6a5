"""Pairs of words, such as "time machine", which say more than either word does."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from meetlab.common.arrays import Floats, repeated
from meetlab.text.english import stop_words

from .numerics import unit_rows, word_counts

_ENOUGH = 10
_PAIR = re.compile(r"\b([a-z]{2,})[ -](?=([a-z]{2,})\b)")


class Phrases:
    """The phrases that at least three texts share, weighted by TF-IDF."""

    def __init__(self, texts: Sequence[str]) -> None:
        phrases, table = word_counts(map(_phrases, texts))
        using = np.bincount(table.indices)
        kept = np.flatnonzero(using >= 3)
        self.columns = {phrases[j]: column for column, j in enumerate(kept.tolist())}
        self.rarity = 1 + np.log((len(texts) + 4) / (using[kept] + 1))
        table = table[:, kept]
        table.data = (1 + np.log(table.data)) * self.rarity[table.indices]
        self.rows = unit_rows(table)
        counts = np.diff(self.rows.indptr)
        self.rows.data *= repeated(_damping(counts), counts)

    def cosines(self, text: str) -> Floats:
        """Return a text's cosine with each of the collection's."""
        columns = map(self.columns.get, _phrases(text))
        own, counts = np.unique([j for j in columns if j is not None], return_counts=True)
        query = np.zeros(self.rows.shape[1])
        query[own.tolist()] = (1 + np.log(counts)) * self.rarity[own.tolist()]
        return self.rows @ query * _damping(len(own)) / (np.linalg.norm(query) or 1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if vectorizer := state.pop("vectorizer", None):  # 0.2.0 kept a TfidfVectorizer.
            state.update(columns=vectorizer.vocabulary_, rarity=vectorizer.idf_)
        vars(self).update(state)


def _damping(n_phrases: Any) -> Any:
    """Discount a text with few phrases, or two short texts that share one would seem the same."""
    return np.sqrt(np.minimum(n_phrases / _ENOUGH, 1))


def _phrases(text: str) -> list[str]:
    common = stop_words()
    pairs = _PAIR.findall(text)
    return [f"{a} {b.removesuffix('s')}" for a, b in pairs if a not in common and b not in common]
