"""The function that turns a text into its words: a language's, or a caller's own."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from meetlab.common.names import Name, as_names
from meetlab.errors import InputError, Remedy

from . import english, japanese

__all__ = ["Tokenizer", "checked", "tokenizer_for"]

Tokenizer: TypeAlias = Callable[[str], Iterable[Name]]


def tokenizer_for(language: str) -> Callable[[str], list[str]]:
    """Return the function that lists the words of an "en" text or the nouns of a "ja" one.

    >>> tokenizer_for("en")("The state of our Union is strong.")
    ['state', 'union', 'strong']
    """
    if language not in ("en", "ja"):
        other = Remedy("for another language pass {}", "tokenizer")
        raise InputError(f"must be 'en' or 'ja', not {language!r}", other, argument="language")
    return english.content_words if language == "en" else japanese.nouns


def checked(tokenizer: Tokenizer, argument: str) -> Callable[[str], tuple[Name, ...]]:
    """Wrap a caller's tokenizer, so that it must return a collection of words."""
    if not callable(tokenizer):
        raise TypeError(f"{argument} must be a function such as str.split, not {tokenizer!r}")
    return lambda text: as_names(tokenizer(text), f"what the function in {argument}= returns")
