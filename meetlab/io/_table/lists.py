"""Cells that hold several names, such as ``Horror|SF``."""

import ast
import json
import re
import warnings
from collections.abc import Sequence

from meetlab.errors import InputError

from ..files import check_size
from .spellings import respellings

# The first of these that a column holds is its separator, so a label may hold a later one.
SEPARATORS = ("|", ";", "\n", ",", "、")
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_NUMBER = r"-?[0-9]++(?:\.[0-9]++)?+"
_GAP = r"(?:\s*+,\s*+|\s++|(?=[\])}]))"
# A list as JSON, Python or NumPy prints it, which is how pandas saves one.
LITERAL = re.compile(
    rf"[\[({{]\s*+(?:{_QUOTED}{_GAP})*+[\])}}]|\[\s*+(?:{_NUMBER}{_GAP})++\]|set\(\)", re.DOTALL
)
RECORDS = re.compile(rf"\[?\s*+\{{\s*+{_QUOTED}\s*+:", re.DOTALL)


def holds_lists(cells: Sequence[str], separators: Sequence[str] = SEPARATORS) -> bool:
    """Say whether any cell is a printed list or holds one of the separators."""
    return any(
        LITERAL.fullmatch(cell) or any(mark in cell for mark in separators) for cell in set(cells)
    )


def split_cells(cells: Sequence[str], separator: str | None = None) -> list[tuple[str, ...]]:
    """Return each cell's distinct names.

    >>> split_cells(["Horror | SF", "Crime, true", ""])
    [('Horror', 'SF'), ('Crime, true',), ()]
    >>> split_cells(["['Horror', 'SF']"])
    [('Horror', 'SF')]
    """
    if separator == "" or not isinstance(separator, str | None):
        raise InputError(f"must be text that is not empty, not {separator!r}", argument="separator")
    parts = {cell: _literal(cell) for cell in dict.fromkeys(cells)}
    plain = [cell for cell, members in parts.items() if members is None]
    if separator is None:
        together = "".join(plain)
        separator = next((mark for mark in SEPARATORS if mark in together), "|")
    check_size("the column of lists", cells=sum(cell.count(separator) for cell in cells))
    trimmed = {
        cell: [name.strip() for name in (cell.split(separator) if members is None else members)]
        for cell, members in parts.items()
    }
    respelled = respellings(name for members in trimmed.values() for name in members)
    names = {
        cell: tuple(dict.fromkeys(respelled.get(name, name) for name in members if name))
        for cell, members in trimmed.items()
    }
    return [names[cell] for cell in cells]


def _literal(cell: str) -> list[str] | None:
    if RECORDS.match(cell):
        raise InputError(
            f"the cell {cell[:40]!r} holds records; keep only the names, as in Horror|SF"
        )
    if not LITERAL.fullmatch(cell):
        return None
    if not (quoted := re.findall(_QUOTED, cell, re.DOTALL)):
        return re.findall(_NUMBER, cell)
    try:
        with warnings.catch_warnings(action="ignore"):
            inside = f"[{','.join(quoted)}]"
            return list(ast.literal_eval(inside) if "'" in cell else json.loads(inside))
    except (SyntaxError, ValueError):
        return None
