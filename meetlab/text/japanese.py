"""Japanese nouns, by MeCab."""

import re
import unicodedata
from functools import cache
from typing import Any

from meetlab.errors import InputError, Remedy

from .links import without_links

__all__ = ["has_kana", "is_japanese", "nouns"]

_KANA = re.compile("[ぁ-ヿ]")
_JAPANESE = re.compile(r"[ぁ-ヿ一-鿿]")
_LATIN = re.compile("[A-Za-z]")
_ENGLISH = re.compile(r"\b(?:the|of|and|is|was|in|to|as|or) ", re.ASCII)
_PARTICLE = re.compile("[のをがはにでと]")
# The paper drops single hiragana, Latin words and signs. It also drops demonstratives, which need
# no rule here, since UniDic does not count them as nouns.
_DROPPED = re.compile(r"[ぁ-ゖ]|[A-Za-z]+|[\W_]+")


def has_kana(text: str) -> bool:
    """Say whether a text has any hiragana or katakana."""
    return bool(_KANA.search(text))


def is_japanese(text: str) -> bool:
    """Say whether a text is Japanese, and not English that quotes a Japanese word."""
    if text.isascii():
        return False
    count, latin = len(_JAPANESE.findall(text)), len(_LATIN.findall(text))
    # A Japanese character says about as much as four Latin letters.
    is_mixed = 4 * count > latin and _PARTICLE.search(text) and not _ENGLISH.search(text)
    return count > latin or bool(is_mixed)


def nouns(text: str) -> list[str]:
    """Return the nouns, except single hiragana and words in Latin letters."""
    # MeCab stops reading at a NUL character.
    words = _tagger()(unicodedata.normalize("NFKC", without_links(text)).replace("\0", " "))
    return [
        word.surface
        for word in words
        if word.feature_raw.startswith("名詞,") and not _DROPPED.fullmatch(word.surface)
    ]


@cache
def _tagger() -> Any:
    try:
        import fugashi
        import unidic_lite
    except ImportError as error:
        install = "install meetlab with its `ja` extra, as `python3 start.py --ja` does"
        own = Remedy("pass {}", "tokenizer")
        raise InputError("Japanese needs MeCab", install, own) from error
    # Naming the dictionary keeps results the same whichever others are installed.
    folder = unidic_lite.DICDIR
    return fugashi.GenericTagger(f'-r "{folder}/mecabrc" -d "{folder}"')
