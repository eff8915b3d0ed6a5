"""German nouns, which their capitals give away."""

from collections import Counter
from collections.abc import Iterable

from .english import words

__all__ = ["is_german", "nouns"]

# The small words that often open a sentence.
_OPENERS = """aber als am an auf aus bei beim da damit dann das dem den denn der des die dies diese
dieser doch dort durch ein eine einem einen einer eines er es für ich ihr ihre im in mit nach nun ob
ohne sein seine sie so um und vom von vor während weil wenn wer wie wir zu zum zur"""
_SMALL_WORDS = frozenset(_OPENERS.split())


def is_german(texts: Iterable[str]) -> bool:
    """Say whether the commonest German words outnumber the commonest English ones."""
    counts = Counter(word for text in texts for word in text[:300].lower().split())
    german, english = "der das und ein eine einen den dem im", "the and a of to"
    return (
        sum(map(counts.__getitem__, german.split()))
        > 2 * sum(map(counts.__getitem__, english.split())) + 1
    )


def nouns(text: str) -> list[str]:
    """Return the capitalized words, among which are names too.

    >>> nouns("Der Hai greift ein Boot an.")
    ['Hai', 'Boot']
    """
    return [word for word in words(text) if word[0].isupper() and word.lower() not in _SMALL_WORDS]
