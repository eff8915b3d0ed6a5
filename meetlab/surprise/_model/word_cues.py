"""English stems, and the signs by which the search tells nouns and names from other words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import snowballstemmer
from numpy.typing import NDArray
from scipy.sparse import csr_array

from meetlab.text.english import stop_words

# Nouns tend to follow these words, and nouns say more about a story than verbs do.
_LIKELY_NOUN = re.compile(
    r"\b(?:[Aa]n?|[Tt]he|his|her|their|its|of|in|into|from|with|for|at|on) (?=([A-Za-z]{2,}))"
)
_BEFORE_CAPITAL = re.compile(r"\b([Aa]n?|[Tt]he|in) (?=([A-Z][A-Za-z]+))")
_FILLER = """big boy day end friend girl good great group large life little local long man men new
night number old people place real small thing time way woman women world year young"""


def stems_of(words: Iterable[str], known: Mapping[str, str]) -> list[str]:
    """Return each word's stem, blank for a stop word. `known` has stems by lower-case word."""
    return [known[word] if word in known else _stem(word) for word in map(str.lower, words)]


@lru_cache(2**15)  # Cross-validation and grid searches fit the same words again and again.
def _stem(word: str) -> str:
    return "" if word in stop_words() else snowballstemmer.stemmer("english").stemWord(word)


def is_acronym(word: str) -> bool:
    """Say whether a word is mostly capitals, as TLS, PhD and H1N1 are."""
    return sum(map(str.isupper, word)) > max(1, sum(map(str.islower, word)))


def capitalized_terms(
    texts: Sequence[str], spellings: list[str], counts: csr_array
) -> frozenset[str]:
    """Find acronyms, and the capitalized words that many texts give an article, as in the Nazis.

    Such a word counts like any noun. A word in capitals is no acronym if it is more often written
    like a name. For the other words, four tests keep names out. A person's name seldom follows an
    article. A place's name more often follows "in". A word that is also common in lower case is
    a character's name when it is capitalized. So is one that each text repeats many times.
    """
    by_text: Counter[str] = Counter()
    by_use: Counter[str] = Counter()
    for found in map(_BEFORE_CAPITAL.findall, texts):
        by_text.update({word for before, word in found if before != "in"})
        for before, word in found:
            by_use[word] += -1 if before == "in" else 1
    uses = Counter(dict(zip(spellings, counts.sum(axis=0).tolist(), strict=True)))
    return frozenset(
        word
        for word, using in zip(spellings, (counts > 0).sum(axis=0).tolist(), strict=True)
        if (not word.islower() and is_acronym(word) and uses[word] > uses[word.capitalize()])
        or (
            by_text[word] >= max(10, len(texts) / 300, using / 5)
            and by_use[word] > uses[word] / 10 > uses[word.lower()]
            and uses[word] < 4 * using
        )
    )


def noun_weights(
    texts: Sequence[str], columns: dict[str, int], uses: NDArray[Any], known: Mapping[str, str]
) -> NDArray[np.float64]:
    """Favour words that stand where nouns do, and discount those that fit any story."""
    spellings = Counter(chain.from_iterable(map(_LIKELY_NOUN.findall, texts)))
    as_noun = np.zeros(len(columns))
    for stem, count in zip(stems_of(spellings, known), spellings.values(), strict=True):
        if stem in columns:
            as_noun[columns[stem]] += count
    weights = np.interp((as_noun + 0.25) / (uses + 2), [0, 0.3], [0.5, 1])
    weights[[columns[stem] for stem in stems_of(_FILLER.split(), known) if stem in columns]] = 0.35
    return weights
