"""Text to families: each sentence or post becomes the set of its words."""

from collections.abc import Iterable, Mapping
from typing import Any

from meetlab.common.names import Name
from meetlab.errors import InputError, Remedy
from meetlab.families.family import Family
from meetlab.families.named import by_name, drop_common_items

from .japanese import is_japanese
from .links import without_links
from .sentences import sentences
from .tokenizers import Tokenizer, checked, tokenizer_for

__all__ = ["families_from_texts", "family_from_text"]


def family_from_text(
    text: str | Iterable[str], language: str = "en", tokenizer: Tokenizer | None = None
) -> Family:
    """Return the family with one set of words for each sentence or post.

    Parameters
    ----------
    text : str or iterable of str
        A string is split into sentences; each string of a list is one post. Those with no
        word give no set.
    language : {"en", "ja"}
        URLs and @names are never words.
        English keeps runs of two or more letters or digits, in lower case and NFKC, apart from
        scikit-learn's stop words and what is left of contractions. Japanese keeps nouns, except
        demonstratives, single hiragana and words in Latin letters; it needs ``meetlab[ja]``.
    tokenizer : callable, optional
        Takes a sentence or post and returns its items, in place of `language`.

    Examples
    --------
    >>> family_from_text("Cats chase mice. The mice hide.")
    {{cats, chase, mice}, {hide, mice}}
    >>> family_from_text(["a b", "b c"], tokenizer=str.split)
    {ab, bc}
    """
    if text is None or isinstance(text, float):
        raise TypeError(f"text must be a string or a list of posts, not {text!r}; use '' for none")
    if (
        isinstance(text, bytes | Mapping)
        or not isinstance(text, Iterable)
        or getattr(text, "ndim", 1) != 1
    ):
        raise TypeError(
            f"text must be a string or a list of posts, not a {type(text).__name__};"
            " for several owners, pass a dict to families_from_texts"
        )
    posts = sentences(text) if isinstance(text, str) else list(text)
    for post in posts:
        if not isinstance(post, str):
            raise TypeError(f"each post must be a string, not {post!r:.40}; drop missing ones")
    if tokenizer is None and language == "en":
        passages = text.split("\n\n") if isinstance(text, str) else posts
        for post in filter(is_japanese, map(without_links, passages)):
            raise InputError(
                f"{post.strip()[:20]!r} has no spaces between its words",
                Remedy("use {}", "language", "ja"),
                Remedy("pass {}", "tokenizer"),
            )
    if tokenizer is not None:
        return Family(filter(None, map(checked(tokenizer, "tokenizer"), posts)))
    # A family takes frozensets as they are, without checking their items.
    return Family(filter(None, map(frozenset, map(tokenizer_for(language), posts))))


def families_from_texts(
    texts: Mapping[Any, str | Iterable[str]],
    language: str = "en",
    tokenizer: Tokenizer | None = None,
    max_share: float | None = None,
) -> dict[Name, Family]:
    """Return `family_from_text` of each owner's text or posts.

    Parameters
    ----------
    texts : dict or Series
        Each owner's text, or list of posts.
    language, tokenizer
        As for `family_from_text`.
    max_share : float, optional
        Drop the words that more than this share of the owners use.

    Examples
    --------
    >>> families_from_texts({"Ann": "Tea today.", "Bo": ["Rain today", "Snow"]}, max_share=0.5)
    {'Ann': {{tea}}, 'Bo': {{rain}, {snow}}}
    """
    families = {}
    for owner, text in by_name(texts, "texts").items():
        try:
            families[owner] = family_from_text(text, language, tokenizer)
        except (InputError, TypeError) as error:
            error.add_note(f"in the text of {owner!r}")
            raise
    return families if max_share is None else drop_common_items(families, max_share)
