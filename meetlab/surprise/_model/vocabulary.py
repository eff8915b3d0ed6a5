"""Turning a collection's texts into weighted words, in which names count for nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from meetlab.common.arrays import Floats, repeated
from meetlab.errors import InputError, Remedy
from meetlab.text import checked, english, german, japanese
from meetlab.text.links import without_links

from . import word_cues

Splitter: TypeAlias = Callable[[str], Iterable[str]]

_LONG_TEXT = 60  # A text is long if it has more distinct words than this.
# A word is common if the texts that use it exceed both this share and this number.
_COMMON_SHARE, _COMMON_TEXTS = 0.15, 20


@dataclass(frozen=True, repr=False, eq=False)
class Vocabulary:
    """The words that at least two texts share, each with a weight.

    >>> texts = ["Rose sails a ship.", "Ships sink, says Rose.", "A rose may sink."]
    >>> vocabulary, X = Vocabulary.learn(texts)
    >>> vocabulary.words
    ('ship', 'sink')
    """

    words: tuple[str, ...]  # the commonest spelling of each stem
    weights: Floats
    common: NDArray[np.bool_]
    columns: dict[str, int]  # each stem's column
    # The stem of each lower-case spelling, so that a query need not stem it again.
    stems: dict[str, str]
    name_stems: frozenset[str]  # stems that are mostly capitalized
    terms: frozenset[str]  # acronyms, and capitalized words that are no one's name
    split: Splitter | None

    @classmethod
    def learn(cls, texts: Sequence[str], split: Splitter | None = None) -> tuple[Self, csr_array]:
        """Return the vocabulary of `texts` and their vectors, which have unit length."""
        split = _splitter_for(texts) if split is None else split
        # The blank word keeps CountVectorizer from refusing texts without any word.
        counter = CountVectorizer(analyzer=lambda text: ["", *_tokens(text, split)], dtype=np.int32)
        counts = csr_array(counter.fit_transform(texts))
        spellings = counter.get_feature_names_out().tolist()
        stemmed = _stems(spellings, split, {})
        known = dict(zip(map(str.lower, spellings), stemmed, strict=True)) if split is None else {}
        stems, stem_of = np.unique(np.array(stemmed, object), return_inverse=True)
        terms = (
            word_cues.capitalized_terms(texts, spellings, counts) if split is None else frozenset()
        )
        capitalized = np.array([_may_be_name(word, split, terms) for word in spellings])

        uses = counts.sum(axis=0)
        is_name = np.bincount(stem_of, np.where(capitalized, uses, -uses)) > 0
        may_be_name = capitalized[counts.indices] & (
            is_name[stem_of[counts.indices]] | (counts.data > 1)
        )
        counts.data[may_be_name] = 0
        counts.eliminate_zeros()
        counts = csr_array(
            (counts.data, stem_of[counts.indices], counts.indptr), shape=(len(texts), len(stems))
        )
        counts.sum_duplicates()

        kept = np.flatnonzero(((counts > 0).sum(axis=0) > 1) & (stems != ""))
        if not kept.size:
            raise InputError(
                "no two texts share a word, apart from capitalized and very common ones",
                "give longer texts",
                Remedy("pass a function such as str.split as {}", "words"),
            )
        counts = counts[:, kept]
        commonest = {stem_of[i]: spellings[i] for i in np.lexsort((uses, ~capitalized))}
        columns = {stem: column for column, stem in enumerate(stems[kept])}
        weights = _word_weights(counts)
        if split is None:
            weights *= word_cues.noun_weights(texts, columns, counts.sum(axis=0), known)
        vocabulary = cls(
            words=tuple(commonest[stem] for stem in kept),
            weights=weights,
            common=(counts > 0).sum(axis=0) > max(_COMMON_SHARE * len(texts), _COMMON_TEXTS),
            columns=columns,
            stems=known,
            name_stems=frozenset(stems[kept[is_name[kept]]]),
            terms=terms,
            split=split,
        )
        return vocabulary, vocabulary._weighted(counts)

    def vectors(self, texts: Sequence[str]) -> csr_array:
        """Return a row for each text. It is zero if no word is known."""
        cells = (
            (row, self.columns[stem], count)
            for row, text in enumerate(texts)
            for stem, count in self._counted(text)
            if stem in self.columns
        )
        rows, columns, counts = np.fromiter(cells, (np.int32, 3)).T
        return self._weighted(csr_array((counts, (rows, columns)), (len(texts), len(self.words))))

    def knows_all(self, text: str) -> bool:
        """Tell whether each word of a text is in the vocabulary, or too common to be."""
        stems = _stems(_tokens(text, self.split), self.split, self.stems)
        return all(stem in self.columns for stem in stems if stem)

    def ignored(self, text: str, vector: csr_array) -> list[str]:
        """Return the words of a text that its vector leaves out, apart from stop words."""
        words = english.words(text) if self.split is None else _tokens(text, self.split)
        stems = dict(zip(words, _stems(words, self.split, self.stems), strict=True))
        kept = set(vector.indices.tolist())
        return [word for word, stem in stems.items() if stem and self.columns.get(stem) not in kept]

    def _counted(self, text: str) -> Iterator[tuple[str, int]]:
        counts = Counter(_tokens(text, self.split))
        stems = _stems(counts, self.split, self.stems)
        for (word, count), stem in zip(counts.items(), stems, strict=True):
            capitalized = _may_be_name(word, self.split, self.terms)
            if not (capitalized and (count > 1 or stem in self.name_stems)):
                yield stem, count

    def _weighted(self, counts: csr_array) -> csr_array:
        values = (1 + np.log(counts.data)) * self.weights[counts.indices]
        # A common word that a long text uses only once is dropped. It says little about that
        # text, and would multiply the number of concepts.
        lengths = np.diff(counts.indptr)
        in_long_text = repeated(lengths > _LONG_TEXT, lengths)
        values[in_long_text & self.common[counts.indices] & (counts.data == 1)] = 0
        vectors = csr_array((values, counts.indices, counts.indptr), counts.shape, copy=True)
        vectors.eliminate_zeros()
        return normalize(vectors) if len(lengths) else vectors


def _splitter_for(texts: Sequence[str]) -> Splitter | None:
    """Return the function that finds the nouns of Japanese or German texts. None is English."""
    if 2 * sum(japanese.has_kana(without_links(text)[:50]) for text in texts) > len(texts):
        return japanese.nouns
    return german.nouns if german.is_german(texts) else None


def _tokens(text: str, split: Splitter | None) -> Sequence[str]:
    if split is None:
        words = english.words(text)
        return [word for word in words if word.isalpha() or word_cues.is_acronym(word)]
    return [str(word) for word in checked(split, "words")(text)]


def _stems(words: Iterable[str], split: Splitter | None, known: Mapping[str, str]) -> list[str]:
    """Stem English words. A caller's own words stay as they are."""
    return word_cues.stems_of(words, known) if split is None else list(words)


def _may_be_name(word: str, split: Splitter | None, terms: frozenset[str]) -> bool:
    return split is None and word != word.lower() and word not in terms


def _word_weights(counts: csr_array) -> Floats:
    """Weigh each word by how rare it is and how often a text that uses it uses it again.

    A text repeats the words that it is about, such as "shark", more often than chance would.
    """
    n_texts = counts.shape[0]
    using, repeating = (counts > 0).sum(axis=0), (counts > 1).sum(axis=0)
    rate = counts.sum(axis=0) / n_texts
    chance = 1 - rate * np.exp(-rate) / -np.expm1(-rate)  # Poisson: P(twice or more | once)
    # Smoothing: each word counts as being in four more texts, which repeat it at the usual rate of
    # 10%.
    recurrence = (repeating - chance * using + 0.4) / (using * (1 - chance) + 4)
    rarity = 1 + np.log((1 + n_texts) / (1 + using))
    # In a large collection, a word that only a few texts use is more often an accident.
    trust = using / (using + min(3, n_texts / 500))
    return rarity * np.sqrt(recurrence.clip(0.02, 1) * trust)
