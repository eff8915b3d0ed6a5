"""Cells that say yes or no."""

import re
from collections.abc import Iterable, Sequence
from unicodedata import normalize

from .table import Table

_TICKS = {"✓", "✔", "○", "◯", "〇"}
_YES = _TICKS | {"x", "×", "1", "true", "yes", "y"}
_NO = {"", ".", "-", "0", "false", "no", "n", "✗", "✘"}
_MARKS = _YES | _NO
_REAL = re.compile(r"[01]([.,]0+)?(e\+0+)?")


def plain_mark(cell: str) -> str:
    """Return the plain form of a mark in capitals, in full width or saved as a real number."""
    plain = normalize("NFKC", cell).casefold()
    return plain[0] if _REAL.fullmatch(plain) else plain


def is_mark(cell: str) -> bool:
    """Say whether a cell is a yes or a no."""
    return plain_mark(cell) in _MARKS


def are_marks(cells: Iterable[str]) -> bool:
    """Say whether every cell is a yes or a no."""
    return all(map(is_mark, cells))


def yes_cells(table: Table, columns: Sequence[int]) -> set[str]:
    """Return the cells that say yes in some columns."""
    plain = {cell: plain_mark(cell) for cell in set().union(*(table.values[i] for i in columns))}
    seen = set(plain.values())
    # Beside ○, as in Japan, × says no. Beside blanks it says yes. Anything else could be either.
    is_mixed = ("x" in seen and seen & _TICKS) or (
        "×" in seen and bool(seen & _TICKS) == bool(seen & _NO)
    )
    is_bare = seen & {"✗", "✘"} and not seen & _YES
    if is_mixed or is_bare:
        raise table.error("here a cross could mean yes or no; write 1 for yes and 0 for no")
    yes = _YES - {"×"} if seen & _TICKS else _YES
    return {cell for cell, mark in plain.items() if mark in yes}
