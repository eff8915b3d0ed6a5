"""Telling a title from free text, and suggesting the titles that a mistyped one may mean."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from meetlab.common.names import Name
from meetlab.errors import InputError, Remedy

from .vocabulary import Vocabulary
from .word_cues import is_acronym

_LONGEST_TITLE = 12  # words
_SUGGESTIONS = 5
_SUFFIX = re.compile(r"( \([^()]*\))+$")
_SMALL_WORDS = frozenset("a an and at by for from in of on or the to vs with".split())  # noqa: SIM905


def either(names: Sequence[Name]) -> str:
    """Join names as alternatives."""
    return " or ".join(map(repr, names))


class Titles:
    """The objects' names, found whatever their case, accents and punctuation, year or no year."""

    def __init__(self, names: Sequence[Name], years: Sequence[object]) -> None:
        self.names = names
        self.rows = {name: row for row, name in enumerate(names)}
        self.by_key: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(map(str, names)):
            for key in dict.fromkeys([_key(name), _key(_SUFFIX.sub("", name))]):
                self.by_key[key].append(row)
        self.by_key.pop("", None)
        # Keys of title plus year have their own table, so that a real title such as "Blade Runner
        # 2049" is matched first.
        self.by_dated_key: dict[str, list[int]] = defaultdict(list)
        for row, year in enumerate(years):
            if year is not None:
                self.by_dated_key[_key(f"{names[row]} {year}")].append(row)

    def find(self, query: Name, vocabulary: Vocabulary | None) -> int | None:
        """Return the row of a title, or None for free text. Refuse a title that is unknown."""
        for spelling in (query, str(query)):
            if spelling in self.rows:
                return self.rows[spelling]
        text = str(query)
        key = _key(text)
        rows = self.by_key.get(key) or self.by_dated_key.get(key, [])
        exact = [row for row in rows if _key(str(self.names[row])) == key]
        if len(rows := exact or rows) == 1:
            return rows[0]
        if rows:
            names = [self.names[row] for row in rows[: 2 * _SUGGESTIONS]]
            raise InputError(f"{len(rows):,} objects are named {query!r}; choose {either(names)}")

        if vocabulary is None or not isinstance(query, str):
            raise self._unknown(query, "a query is a name or a vector")
        if len(text.split()) <= _LONGEST_TITLE and (
            _is_title_case(text, vocabulary.terms)
            or (not vocabulary.knows_all(text) and self._close(text, 0.85))
        ):
            raise self._unknown(
                query,
                "to search for words, write them in lower case",
                Remedy("give them with {}", "text"),
            )
        return None

    def containing(self, text: str) -> list[Name]:
        """Return the shortest titles in which `text` stands as whole words."""
        if len(text.split()) > _LONGEST_TITLE:
            return []
        part = f" {_key(text)} "
        return self._named(sorted((key for key in self.by_key if part in f" {key} "), key=len))

    def _close(self, text: str, cutoff: float) -> list[Name]:
        return self._named(get_close_matches(_key(text), self.by_key, _SUGGESTIONS, cutoff))

    def _named(self, keys: Sequence[str]) -> list[Name]:
        rows = dict.fromkeys(row for key in keys[:_SUGGESTIONS] for row in self.by_key[key])
        return [self.names[row] for row in rows][:_SUGGESTIONS]

    def _unknown(self, query: Name, *advice: Remedy | str) -> InputError:
        text = str(query)
        similar = self.containing(text) or self._close(text, 0.8) or self._close(text, 0.7)
        hint = f"; did you mean {either(similar)}?" if similar else ""
        return InputError(f"there is no object named {query!r}{hint}", *advice)


def _key(title: str) -> str:
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", title.casefold()))
    return " ".join(re.findall(r"\w+", plain))


def _is_title_case(text: str, terms: frozenset[str]) -> bool:
    """Say whether all words are capitalized, apart from small ones and known acronyms."""
    words = [word for word in re.findall(r"\w[\w'’-]*", text) if word not in _SMALL_WORDS]
    return "".join(word[0] for word in words if not (word in terms and is_acronym(word))).isupper()
