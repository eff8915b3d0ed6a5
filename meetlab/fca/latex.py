"""A cross table and a line diagram as LaTeX."""

import re
import textwrap
from collections.abc import Sequence
from itertools import product
from unicodedata import category, east_asian_width, normalize

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from meetlab.errors import LimitError, Remedy

from .context import Context
from .line_diagram import RADIUS, Label, LineDiagram

__all__ = ["tabular", "tikz_picture", "typeset"]

# Without the package latexsym, LaTeX defines the excluded commands as errors.
_PLAIN_MATH = re.compile(r"\\ensuremath(?!.*(mho|Join|Box|Diamond|leadsto|sqsu.set\b|[lr]hd))")
# LaTeX reads letters as they are. It needs help with its own signs, and with mathematics.
_MACROS = {
    code: f"{{{macro}}}"
    for code, macro in get_builtin_uni2latex_dict().items()
    if code < 128 or _PLAIN_MATH.match(macro)
} | str.maketrans({"|": r"{\textbar}", "`": r"{\`{}}"})
_MATH = {"∅": r"\emptyset", "✓✔": r"\surd", "✗✘": r"\times", "′": "'", "″": "''", "○": r"\circ"}
# LaTeX's default font encoding lacks these quotation marks.
_MATH |= {"«": r"\ll", "»": r"\gg", "‹": "<", "›": ">", "„": "{,}{,}", "‚": "{,}"}
_MACROS |= {ord(sign): rf"{{\ensuremath{{{_MATH[signs]}}}}}" for signs in _MATH for sign in signs}
# pdfLaTeX stops at a sign that it does not know, so such a sign is written as its code.
_SIGN = (
    r"\def\meetlabsign#1#2{\ifdefined\Umathcode#1\else"
    r"\ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi\fi}%"
)
# A picture's pixel. Its labels, of 13 pixels, then match the 9 points of \small.
_POINTS_A_PIXEL = 0.7
_LETTER_WIDTH, _LINE_LENGTH = 7, 20
_LONGEST_LEVEL_HEADER = 3
_ROWS_A_PAGE, _COLUMNS_A_PAGE = 30, 16
_MOST_CELLS, _MOST_PIXELS = 100_000, 16_000
_NO_TURNING = r"\providecommand{\rotatebox}[2]{#2}%"


def tabular(context: Context) -> str:
    """Return the cross table, in parts that each fit on a page."""
    if len(context.objects) * len(context.attributes) > _MOST_CELLS:
        advice = Remedy("keep a part with restrict")
        raise LimitError(f"to_latex takes at most {_MOST_CELLS:,} cells", advice)
    headers = [_escaped(name) for name in context.attributes]
    lines = []
    if any(len(str(name)) > _LONGEST_LEVEL_HEADER for name in context.attributes):
        headers = [rf"\rotatebox{{90}}{{{header}\ }}" for header in headers]
        lines = [r"% With the package graphicx, the headers stand upright.", _NO_TURNING]
    rows = list(zip(context.objects, context.to_matrix().tolist(), strict=True))
    for left, top in product(_parts(headers, _COLUMNS_A_PAGE), _parts(rows, _ROWS_A_PAGE)):
        lines += [r"\par\medskip"] if left.start or top.start else []
        lines += [rf"\begin{{tabular}}{{|l||{'c|' * len(headers[left])}}}", r"\hline"]
        lines.append(" & ".join(["", *headers[left]]) + r" \\ \hline\hline")
        for name, row in rows[top]:
            cells = (r"$\times$" if has else "" for has in row[left])
            lines.append(" & ".join([_escaped(name), *cells]) + r" \\ \hline")
        lines.append(r"\end{tabular}%")
    return "\n".join([r"\begingroup", *_with_signs_defined(lines), r"\endgroup", ""])


def _parts(items: Sequence[object], size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, len(items) or 1, size)]


def _with_signs_defined(lines: list[str]) -> list[str]:
    """Define the signs that the lines use. One whose package is not loaded shows as its name."""
    text = "".join(lines)
    used = re.findall(r"\\([A-Za-z]+)", "".join(re.findall(r"(?<=\\ensuremath)\{[^}]*", text)))
    spare = [rf"\providecommand{{\{name}}}{{\mbox{{[{name}]}}}}%" for name in dict.fromkeys(used)]
    return [*spare, *[_SIGN] * (r"\meetlabsign" in text), *lines]


def tikz_picture(diagram: LineDiagram, caption: bool) -> str:
    """Return a diagram that was made with `typeset`."""
    centres, labels, (width, height) = diagram.picture()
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
    lines += _with_signs_defined([_label(label, height) for label in labels])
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
    return r"\\".join(map(_escaped, lines))


def _escaped(name: object) -> str:
    """Return a name as text. Its braces keep a leading [ from being read as an option."""
    text = normalize("NFC", " ".join(str(name).split())).translate(_MACROS)
    return "{" + re.sub("-(?=-)", "-{}", re.sub(r"[^ -~]", _sign, text)) + "}"


def _sign(found: re.Match[str]) -> str:
    """Guard a sign. Letters and Japanese punctuation are for the document to set up."""
    kind = category(sign := found[0])
    if kind[0] == "L" or (kind[0] == "P" and east_asian_width(sign) in "WF"):
        return sign
    return "" if kind == "Cc" else rf"\meetlabsign{{{sign}}}{{{ord(sign):04X}}}"
