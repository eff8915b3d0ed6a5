"""English words."""

import re
import unicodedata
from functools import cache

from .links import without_links

__all__ = ["content_words", "stop_words", "words"]

_WORD = re.compile(r"\w\w+")
# What is left of "didn't" or "we'll" once it is cut at the apostrophe.
_CONTRACTIONS = "aren couldn did didn does doesn don hadn hasn haven isn ll shouldn ve wasn wouldn"
# scikit-learn lists these as stop words, but they are kept, since a text can be about them.
_SUBJECTS = {"cry", "fire", "mill", "system"}


def words(text: str) -> list[str]:
    """Return the runs of two or more letters or digits, in their own case."""
    # Without normalizing, an accent that is a character of its own would cut its word in two.
    return _WORD.findall(unicodedata.normalize("NFKC", without_links(text)))


@cache
def stop_words() -> frozenset[str]:
    """Return the words that are too common to say anything, in lower case."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return (ENGLISH_STOP_WORDS | set(_CONTRACTIONS.split())) - _SUBJECTS


def content_words(text: str) -> list[str]:
    """Return the `words` in lower case, without the stop words."""
    common = stop_words()
    return [word for word in words(text.lower()) if word not in common]
