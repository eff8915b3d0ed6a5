"""A line diagram as TikZ."""

import textwrap
from collections.abc import Sequence
from unicodedata import east_asian_width

from meetlab.errors import LimitError, Remedy

from .latex import escaped, with_signs_defined
from .line_diagram import RADIUS, Label, LineDiagram

__all__ = ["tikz_picture", "typeset"]

# At this scale, a label of 13 pixels matches the 9 points of \small.
_POINTS_A_PIXEL = 0.7
_LETTER_WIDTH, _LINE_LENGTH = 7, 20
_MOST_PIXELS = 16_000


def tikz_picture(diagram: LineDiagram, caption: bool) -> str:
    """Return a diagram that was made with `typeset`."""
    centres, labels, (width, height) = diagram.picture(widest=_MOST_PIXELS)
    if max(width, height) > _MOST_PIXELS:
        raise LimitError("the diagram is too large for TeX", Remedy("draw fewer with {}", "top"))
    unit, size = f"{_POINTS_A_PIXEL}pt", round(1.3 * RADIUS * _POINTS_A_PIXEL)
    lines = [
        r"% Needs \usepackage{tikz}. The scale shrinks it if it is wider than the text.",
        rf"\noindent\begin{{tikzpicture}}[x={unit}, y={unit}, transform shape,",
        rf"  scale={{min(1, \linewidth / {width * _POINTS_A_PIXEL + 10:.0f}pt)}},",
        f"  concept/.style={{circle, draw, fill=white, inner sep=0pt, minimum size={size}pt}},",
        r"  objects/.style={font=\small, align=center, inner sep=1pt,",
        "    fill=white, fill opacity=0.85, text opacity=1},",
        r"  attributes/.style={objects, font=\small\itshape}]",
    ]
    for concept, (x, y) in enumerate(centres):
        lines.append(rf"  \node[concept] (c{concept}) at ({x:.1f}, {height - y:.1f}) {{}};")
    lines += [rf"  \draw (c{lower}) -- (c{upper});" for lower, upper in diagram.covers]
    lines += with_signs_defined([_label(label, height) for label in labels])
    if caption and (diagram.lacks_bottom or diagram.lattice.min_intent):
        note = _stacked(textwrap.wrap(diagram.summary() + ".", 60))
        lines.append(rf"  \node[objects, below] at ({width / 2:.1f}, 0) {{{note}}};")
    return "\n".join([*lines, r"\end{tikzpicture}", ""])


def typeset(names: Sequence[str]) -> tuple[list[str], float]:
    """Break names into lines, and estimate their width: the document's font is not known."""
    lines: list[str] = []
    for name in (*(f"{name}," for name in names[:-1]), names[-1]):
        if lines and len(f"{lines[-1]} {name}") <= _LINE_LENGTH:
            lines[-1] += f" {name}"
        else:
            lines += textwrap.wrap(name, _LINE_LENGTH, break_long_words=False) or [""]
    return lines, _LETTER_WIDTH * max(sum(map(_letters, line)) for line in lines) + 4


def _letters(character: str) -> float:
    return 2 if east_asian_width(character) in "WF" else 1.4 if character.isupper() else 1


def _label(label: Label, height: float) -> str:
    style = "attributes" if label.is_above else "objects"
    if not label.lines:
        across, down = (round(side * _POINTS_A_PIXEL) for side in (label.width, label.height))
        style += f", draw, dotted, minimum width={across}pt, minimum height={down}pt"
    place = f"({label.x:.1f}, {height - label.y:.1f})"
    return rf"  \node[{style}] at {place} {{{_stacked(label.lines)}}};"


def _stacked(lines: Sequence[str]) -> str:
    return r"\\".join(map(escaped, lines))
