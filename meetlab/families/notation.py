"""Reading and printing the paper's notation: ``{abc, ac}`` and ``{{milk, eggs}, {tea}}``."""

import json
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias

from meetlab.common.names import Name, listing, name_key
from meetlab.errors import InputError, check_choice

__all__ = ["Mode", "format_family", "format_item", "format_set", "mode_for", "parse_sets"]

Mode: TypeAlias = Literal["letters", "words"]

_EMPTY = "∅"
# A Japanese keyboard types these for the braces and the comma.
_WIDE_MARKS = str.maketrans("｛｝，、", "{},,")
# Look-alike punctuation and other brackets are never part of a bare word, so that
# {{牛乳；卵}} and {[a, b]} are refused and not read as odd items.
_WORD = r"""[^\s{},"∅;()\[\]，、；｛｝“”'‘][^\s{},"∅;()\[\]，、；｛｝“”]*"""
_TOKEN = re.compile(rf'(?P<word>{_WORD})|(?P<quoted>"(?:[^"\\]|\\.)*+")|(?P<mark>\S)')


class _Token(NamedTuple):
    kind: str  # "word", "quoted", or the mark itself
    text: str


# The tokens between a pair of braces. An inner pair is a list of its own.
_Braces: TypeAlias = "list[_Token | _Braces]"


class _Member(NamedTuple):
    tokens: list[_Token]
    braced: bool


def mode_for(items: Iterable[Name]) -> Mode:
    """Return "letters" if every item is one letter of an alphabet, else "words".

    >>> mode_for("abc"), mode_for(["a", "tea"])
    ('letters', 'words')
    """
    letters = all(isinstance(item, str) and len(item) == 1 and _is_cased(item) for item in items)
    return "letters" if letters else "words"


def format_item(item: Name) -> str:
    """Print one item, in double quotes if it could be taken for something else.

    >>> print(format_item("tea"), format_item("green tea"))
    tea "green tea"
    """
    text = str(item)
    if not isinstance(item, str) or (text.isprintable() and re.fullmatch(_WORD, text)):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in quoted)


def format_set(items: Iterable[Name], mode: Mode | None = None, most: int | None = None) -> str:
    """Print one set, sorted; in words, items past `most` are only counted.

    >>> format_set({"c", "a", "b"}), format_set({"milk", "eggs"}), format_set(set())
    ('abc', '{eggs, milk}', '∅')
    """
    _check_mode(mode)
    ordered = sorted(items, key=name_key)
    if not ordered:
        return _EMPTY
    if mode != "words" and mode_for(ordered) == "letters":
        return "".join(sorted(map(str, ordered), key=str.lower))
    return "{" + listing(map(format_item, ordered), most or len(ordered)) + "}"


def format_family(sets: Iterable[Iterable[Name]], mode: Mode) -> str:
    """Print sets as a family, in the order given."""
    _check_mode(mode)
    return "{" + ", ".join(format_set(members, mode) for members in sets) + "}"


def parse_sets(text: str, mode: Mode | None = None) -> list[frozenset[str]]:
    """Read the sets of a family. See `Family.parse` for the notation."""
    _check_mode(mode)
    if not isinstance(text, str):
        raise TypeError(f"the notation must be a string, not {type(text).__name__}")
    members = [_member(part) for part in _split_at_commas(_inside(_tokens(text)))]
    is_plain = not any(token.kind == "quoted" or m.braced for m in members for token in m.tokens)
    if mode == "letters" or (mode is None and is_plain):
        return [_spell(member, members, asked=mode == "letters") for member in members]
    for member in () if mode == "words" else members:
        if not member.braced and any(t.kind == "word" and len(t.text) > 1 for t in member.tokens):
            word = member.tokens[0].text
            raise InputError(
                f"{word!r} could be one word or several letters, since other sets are in braces:"
                f" write {{{word}}} or {{{listing(word)}}}"
            )
    return [frozenset(token.text for token in member.tokens) for member in members]


def _check_mode(mode: object) -> None:
    check_choice(mode, "mode", ["letters", "words", None])


def _is_cased(char: str) -> bool:
    return char.isalpha() and (char.islower() or char.isupper())


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        found = match.group()
        if match.lastgroup == "word":
            tokens.append(_Token("word", found))
        elif match.lastgroup == "quoted":
            try:
                tokens.append(_Token("quoted", json.loads(found, strict=False)))
            except json.JSONDecodeError:
                raise InputError(f"inside quotes, write a backslash twice: {found}") from None
        elif (mark := found.translate(_WIDE_MARKS)) in "{}," + _EMPTY:
            tokens.append(_Token(mark, mark))
        elif found == '"':
            raise InputError(f'the " at character {match.start() + 1} is never closed')
        else:
            raise InputError(
                f"unexpected {found} at character {match.start() + 1}: write sets with {{ }} and"
                ' plain commas, and put an item that holds other punctuation in "double quotes"'
            )
    if not tokens:
        raise InputError("write a family such as {abc, ac}, or {} for the empty family")
    return tokens


def _inside(tokens: list[_Token]) -> _Braces:
    """Nest the tokens by their braces, and take off the outer pair if there is one."""
    opened: list[_Braces] = [[]]
    for token in tokens:
        if token.kind == "{":
            opened.append([])
        elif token.kind != "}":
            opened[-1].append(token)
        elif len(opened) > 1:
            opened[-2].append(opened.pop())
        else:
            raise InputError("a } closes nothing: remove it, or add a { before it")
    match opened:
        case [[list(inside)]]:
            return inside
        case [bare]:
            return [] if bare == [(_EMPTY, _EMPTY)] else bare
    raise InputError("a { is never closed: add a }")


def _split_at_commas(tokens: _Braces) -> list[_Braces]:
    commas = [place for place, token in enumerate(tokens) if token == (",", ",")]
    parts = [tokens[start + 1 : stop] for start, stop in pairwise([-1, *commas, len(tokens)])]
    if tokens and not all(parts):
        raise InputError("a comma has nothing beside it: remove it, or write ∅ for the empty set")
    return parts if tokens else []


def _member(part: Any) -> _Member:
    braced = len(part) == 1 and isinstance(part[0], list)
    inside = part[0] if braced else part
    if any(isinstance(token, list) for token in inside):
        raise InputError(
            "separate sets by commas, with braces two deep at most: {{milk, eggs}, {tea}}"
        )
    items = [] if part == [(_EMPTY, _EMPTY)] else _split_at_commas(inside)
    return _Member([*map(_one_item, items)], braced)


def _one_item(tokens: list[Any]) -> _Token:
    words = [token.text for token in tokens]
    if any(token.kind == _EMPTY for token in tokens):
        raise InputError("∅ is a set, not an item: write it between commas, as in {∅, ab}")
    if len(tokens) > 1:
        phrase = listing(words, separator=" ")
        raise InputError(
            f"a comma or quotes are missing in {phrase!r}: write the set as"
            f" {{{listing(map(format_item, words))}}} for separate items,"
            f" or {{{format_item(phrase)}}} for one item"
        )
    return tokens[0]


def _spell(member: _Member, members: list[_Member], asked: bool) -> frozenset[str]:
    """Split a member's bare words into letters. Digits and kanji split only when `asked`."""
    items: list[str] = []
    for kind, text in member.tokens:
        if kind == "quoted" or len(text) == 1:
            items.append(text)
            continue
        if not all(map(str.isalnum if asked else _is_cased, text)):
            problem = "is not made of letters"
        elif len(set(text)) < len(text):
            problem = "repeats a letter"
        elif not asked and len(text) > 2 and list(text) != sorted(text, key=str.lower):
            problem = f"could be a word, or the letters {format_set(text)} out of order"
        else:
            items.extend(text)
            continue
        as_words = listing(format_set([t.text for t in m.tokens], "words", 8) for m in members)
        advice = f"For whole words write {{{as_words}}}"
        if problem.endswith("out of order"):
            spelled = (format_set("".join(t.text for t in m.tokens), "letters") for m in members)
            advice = (
                f"For letters write {{{listing(spelled)}}}; for whole words write {{{as_words}}}"
            )
        raise InputError(
            f"{text!r} {problem}, and in this notation each letter is an item. {advice}"
        )
    return frozenset(items)
