"""FCFIND's pseudocode with the current lines lit, and the values of its variables."""

from collections.abc import Iterable
from functools import cache

from meetlab.common.names import Name

from ..fonts import fit_list
from ..marks import Mark, box, text
from ..parts import spoken_set

VARIABLES = "P", "PrevExt", "Ext", "Int", "Cand"

# (the role by which a step lights it, indentation, text)
_OPENING = [
    ("main", 0, "for each far object o:"),
    ("main", 1, "FCFIND({o}, ∅, objects after o)"),
    ("", 0, "FCFIND(P, PrevExt, Cand):"),
    ("close", 1, "Int ← φ(P);  Ext ← ψ(Int)"),
    ("duplicate", 1, "if some o in Ext \\ PrevExt has o ≺ tail(P):"),
    ("duplicate", 2, "return"),
    ("output", 1, "output (Ext, Int)"),
]
_LOOP = [
    ("", 1, "while Cand is not empty:"),
    ("", 2, "o ← head(Cand);  Cand ← Cand \\ {o}"),
]
_CORRECTED = [
    *_OPENING,
    ("skipped", 1, "Cand ← Cand \\ Ext"),
    *_LOOP,
    ("call", 2, "FCFIND(P ∪ {o}, Ext, Cand)"),
]
_PRINTED = [
    *_OPENING,
    *_LOOP,
    ("dropped", 2, "NewCand ← Cand \\ PrevExt"),
    ("dropped", 2, "if NewCand is empty: continue"),
    ("call", 2, "FCFIND(P ∪ {o}, Ext, NewCand)"),
]
_SIZE, _LEADING, _VALUE_LEADING, _NAME_WIDTH = 13, 17.5, 20, 68


class Code:
    """The listing, with its top left at (x, y), and the variables under it."""

    def __init__(self, x: float, y: float, width: float, printed: bool) -> None:
        self.x, self.y, self.width = x, y, width
        self.lines = _PRINTED if printed else _CORRECTED
        self.values_top = self._line_y(len(self.lines)) + 12
        self.bottom = self.values_top + (len(VARIABLES) - 0.5) * _VALUE_LEADING
        self._value = cache(self._write_value)

    def listing(self) -> list[Mark]:
        """Return the code and the variables' names."""
        height = self._line_y(len(self.lines)) - self.y - 4
        marks = [box(self.x, self.y, self.width, height, "faint", size=5, layer=0)]
        for number, (role, indent, words) in enumerate(self.lines):
            x, y = self.x + 16 + 13 * indent, self._line_y(number)
            marks.append(text(x, y, words, _SIZE, bold=not role and not indent))
        for row, name in enumerate(VARIABLES):
            x, y = self.x + _NAME_WIDTH - 6, self.values_top + row * _VALUE_LEADING
            marks.append(text(x, y, name, _SIZE, anchor="end", bold=True))
        return marks

    def spotlight(self, role: str) -> list[Mark]:
        """Return the highlight on the lines of a role."""
        ys = [self._line_y(number) for number, line in enumerate(self.lines) if line[0] == role]
        band = box(self.x, ys[0] - 9, self.width, ys[-1] - ys[0] + 18, "now", layer=1)
        return [band, text(self.x + 3, ys[0], "►", 10)]

    def values(self, sets: Iterable[tuple[Name, ...] | None]) -> list[Mark]:
        """Return the values of `VARIABLES`; None is one that has not been computed."""
        return [self._value(row, names) for row, names in enumerate(sets)]

    def _write_value(self, row: int, names: tuple[Name, ...] | None) -> Mark:
        x, y = self.x + _NAME_WIDTH + 2, self.values_top + row * _VALUE_LEADING
        if names is None:
            return text(x, y, "–", _SIZE, "muted")
        words = f"{{{fit_list(names, self.width - _NAME_WIDTH - 20, _SIZE)}}}" if names else "∅"
        tone = "second" if VARIABLES[row] == "Int" else "first"
        return text(x, y, words, _SIZE, tone, tip=spoken_set(names, 20))

    def _line_y(self, number: int) -> float:
        return self.y + 13 + number * _LEADING + (4 if number > 1 else 0)
