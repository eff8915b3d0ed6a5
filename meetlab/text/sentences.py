"""Where sentences end."""

import itertools
import re
from collections.abc import Iterator

__all__ = ["each_sentence", "sentences"]

_ABBREVIATIONS = "Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Gen|Gov|Sen|Rep|Col|Capt|Lt|Messrs|vs|[A-Z]"
# A full stop ends no sentence after a title or an initial, in "e.g.", or in an ellipsis.
_FULL_STOP = r"(?<=\.)(?<!\.[a-z]\.)(?<![\s.]\.)(?!\s\.)" + "".join(
    rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS.split("|")
)
# The pattern opens with the possible marks, so that the search can skip straight to the next one.
_SENTENCE_END = re.compile(
    rf"""[.!?。！？\n](?:(?:{_FULL_STOP}|(?<=[!?]))["'”’)\]]*+(?=\s)"""
    r"|(?<=[。！？])[。！？]*+[」』）]*|(?<=\n)[^\S\n]*+\n)"
)


def sentences(text: str) -> list[str]:
    """Split English or Japanese text at sentence-ending punctuation and at blank lines.

    >>> sentences("Mr. Speaker, we met. Did we? Yes!")
    ['Mr. Speaker, we met.', 'Did we?', 'Yes!']
    """
    return list(each_sentence(text))


def each_sentence(text: str) -> Iterator[str]:
    """Yield the `sentences`, reading no further than is asked for."""
    cuts = itertools.chain([0], map(re.Match.end, _SENTENCE_END.finditer(text)), [len(text)])
    pieces = (" ".join(text[start:stop].split()) for start, stop in itertools.pairwise(cuts))
    return filter(None, pieces)
