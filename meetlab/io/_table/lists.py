"""Cells that hold several names, such as ``Horror|SF``."""

import ast
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from unicodedata import normalize

from meetlab.errors import InputError, one_of

from ..files import check_size
from .table import Table

# Each separator, with its Japanese forms.
SEPARATORS = {"|": "|｜", ";": ";；", "\n": "\n", ",": ",，、"}
_KIND = {form: kind for kind, forms in SEPARATORS.items() for form in forms}
_ANY = re.compile(f"[{''.join(_KIND)}]")
_BRACKETED = re.compile(r"\[([^][]*)]|\{([^{}]*)}")
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_NUMBER = r"-?[0-9]++(?:\.[0-9]++)?+"
_GAP = r"(?:\s*+,\s*+|\s++|(?=[\])}]))"
# A list as JSON, Python or NumPy prints it, which is how pandas saves one.
_TEXTS = rf"[\[({{]\s*+(?:{_QUOTED}{_GAP})*+[\])}}]"
LITERAL = re.compile(rf"{_TEXTS}|\[\s*+(?:{_NUMBER}{_GAP})++\]|set\(\)", re.DOTALL)
RECORDS = re.compile(rf"\[?\s*+\{{\s*+{_QUOTED}\s*+:", re.DOTALL)


def holds_lists(cells: Iterable[str], separators: Iterable[str] | None = None) -> bool:
    """Say whether any cell is a printed list or holds one of the separators."""
    marks = separators or _KIND
    return any(LITERAL.fullmatch(cell) or any(mark in cell for mark in marks) for cell in cells)


def one_spelling(names: Sequence[str]) -> Sequence[str]:
    """Spell alike the names that differ only by a no-break space or by how an accent is encoded."""
    if "".join(names).isascii():
        return names
    first: dict[str, str] = {}
    plain = ((name, normalize("NFC", name).replace("\xa0", " ")) for name in dict.fromkeys(names))
    spellings = {name: first.setdefault(key, name) for name, key in plain}
    return list(map(spellings.__getitem__, names))


def split_columns(table: Table, columns: list[int], separator: str | None) -> list[tuple[str, ...]]:
    """Return each row's distinct names. Each cell is cut by itself, but all must agree on how."""
    if separator == "" or not isinstance(separator, str | None):
        raise InputError(f"must be text that is not empty, not {separator!r}", argument="separator")
    parts: dict[str, list[str]] = {}
    for i in columns:
        cells, used = "".join(table.columns[i]), dict[str, None]()
        check_size(table.name, cells=sum(map(cells.count, [separator] if separator else _KIND)))
        for cell in table.values[i]:
            parts[cell], kinds = split_cell(cell, separator)
            used |= dict.fromkeys(kinds)
            if len(used) > 1:
                first, second, *_ = used
                fault = f"leaves it open whether {first!r} or {second!r} separates names"
                raise table.cell_error(i, cell, fault, *one_of("separator", first, second))
        table.choices["separator"] = separator or next(iter(used), None)
    found = list(dict.fromkeys(chain(*parts.values())))
    spelling = dict(zip(found, one_spelling(found), strict=True))
    rows = list(zip(*(table.columns[i] for i in columns), strict=True))
    names = {
        row: tuple(dict.fromkeys(spelling[name] for cell in row for name in parts[cell] if name))
        for row in set(rows)
    }
    return list(map(names.__getitem__, rows))


def split_cell(cell: str, separator: str | None = None) -> tuple[list[str], list[str]]:
    """Return a cell's names, and the separators that it could have been cut at.

    >>> split_cell("Crime, true | SF"), split_cell("[Horror, SF]")
    ((['Crime, true', 'SF'], ['|']), (['Horror', 'SF'], [',']))
    """
    if RECORDS.match(cell):
        raise InputError(f"the cell {cell[:40]!r} holds records; keep only names, as in Horror|SF")
    if LITERAL.fullmatch(cell):
        with suppress(SyntaxError, ValueError):
            return list(map(_unquoted, re.findall(f"(?s){_QUOTED}|{_NUMBER}", cell))), []
    quotes = ""
    if bracketed := _BRACKETED.fullmatch(cell):
        cell, quotes = bracketed[1] or bracketed[2] or "", '"'
    kinds = [] if separator else list(dict.fromkeys(map(_KIND.__getitem__, _ANY.findall(cell))))
    # If a cell has a bar, only bars split it, since a name may hold a comma but never a bar.
    kinds = ["|"] if "|" in kinds else kinds
    members = re.split(f"[{SEPARATORS[kinds[0]]}]", cell) if kinds else cell.split(separator or "|")
    return [name.strip().strip(quotes) for name in members], kinds


def _unquoted(text: str) -> str:
    # JSON writes double quotes, and Python reads some of its escapes differently.
    if "\\" not in text:
        return text[1:-1].strip() if text[0] in "'\"" else text
    return (json.loads if text[0] == '"' else ast.literal_eval)(text).strip()
