"""FCFIND's pseudocode with the current lines lit, and the values of its variables."""

from functools import cache

from meetlab.common.names import Name

from ..fonts import wrap_list
from ..marks import Mark, box, text
from ..scene import Panel

# The most lines that each variable's value may take. P, Ext and Int get enough to show in full.
_MOST_LINES = {"P": 20, "Ext": 40, "Int": 40, "PrevExt": 3, "Cand": 3}

# Each line of pseudocode is (the names by which steps highlight it, indentation, text).
# The lines of both variants are here: FCFIND, and Figure 2 as printed.
_LINES = [
    ("main near", 0, "for each far object o:"),
    ("main near", 1, "FCFIND({o}, ∅, objects after o)"),
    ("", 0, "FCFIND(P, PrevExt, Cand):"),
    ("close", 1, "Int ← φ(P);  Ext ← ψ(Int)"),
    ("duplicate", 1, "if some o in Ext \\ PrevExt has o ≺ tail(P):"),
    ("duplicate", 2, "return"),
    ("output", 1, "output (Ext, Int)"),
    ("skipped", 1, "Cand ← Cand \\ Ext"),
    ("", 1, "while Cand is not empty:"),
    ("", 2, "o ← head(Cand);  Cand ← Cand \\ {o}"),
    ("call", 2, "FCFIND(P ∪ {o}, Ext, Cand)"),
    ("dropped", 2, "NewCand ← Cand \\ PrevExt"),
    ("dropped", 2, "if NewCand is empty: continue"),
    ("printed", 2, "FCFIND(P ∪ {o}, Ext, NewCand)"),
]
_WIDTH, _SIZE, _LEADING, _VALUE_LEADING, _NAME_WIDTH = 290, 13, 17, 16, 60


class Code(Panel):
    """The listing."""

    def __init__(self, printed: bool) -> None:
        absent = ("skipped", "call") if printed else ("dropped", "printed")
        self.lines = [line for line in _LINES if line[0] not in absent]
        super().__init__("Pseudocode", _WIDTH, _line_y(len(self.lines)) - 5)
        self.entitle("Figure 2 as printed" if printed else self.name)
        self.keep(box(0, 0, _WIDTH, self.height, "faint", size=5, layer=0))
        for n, (role, indent, words) in enumerate(self.lines):
            self.keep(text(16 + 12 * indent, _line_y(n), words, _SIZE, bold=not (role or indent)))

    def spotlight(self, role: str) -> list[Mark]:
        """Return the highlight on the lines of a role."""
        ys = [_line_y(number) for number, line in enumerate(self.lines) if role in line[0].split()]
        band = box(0, ys[0] - 9, _WIDTH, ys[-1] - ys[0] + 18, "now", layer=1)
        return [band, text(2, ys[0], "►", 12)]


class Variables(Panel):
    """Writes the variables' values. It is as tall as the most that it has written."""

    def __init__(self) -> None:
        super().__init__("Variables", _WIDTH, least=(_WIDTH, 7 * _VALUE_LEADING))
        self._written = cache(_write_variable)

    def values(self, **sets: tuple[Name, ...]) -> list[Mark]:
        """Return every variable. One that is not given has not been computed."""
        marks, top = list[Mark](), 0.0
        for name in _MOST_LINES:
            written = self._written(name, sets.get(name), top + _VALUE_LEADING / 2)
            marks += written
            top += (len(written) - 1) * _VALUE_LEADING + 3
        self.height = max(self.height, top)
        return marks


def _write_variable(name: str, value: tuple[Name, ...] | None, y: float) -> list[Mark]:
    marks = [text(_NAME_WIDTH - 6, y, name, _SIZE, anchor="end", bold=True)]
    if value is None:
        return [*marks, text(_NAME_WIDTH, y, "–", _SIZE, "muted")]
    lines = wrap_list(value, _WIDTH - _NAME_WIDTH - 14, _SIZE, _MOST_LINES[name])
    tone = "second" if name == "Int" else "first"
    for n, words in enumerate(("{" + "\n".join(lines) + "}").split("\n") if value else ["∅"]):
        marks.append(text(_NAME_WIDTH, y + n * _VALUE_LEADING, words, _SIZE, tone))
    return marks


def _line_y(number: int) -> float:
    return 13 + number * _LEADING + (4 if number > 1 else 0)
