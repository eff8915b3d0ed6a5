"""Names and cross tables as LaTeX."""

import re
from collections.abc import Sequence
from itertools import product
from unicodedata import category, east_asian_width, normalize

from pylatexenc.latexencode import get_builtin_uni2latex_dict

from meetlab.errors import LimitError, Remedy

__all__ = ["escaped", "tabular", "with_signs_defined"]

# The commands excluded here need the package latexsym, and are errors without it.
_PLAIN_MATH = re.compile(r"\\ensuremath(?!.*(mho|Join|Box|Diamond|leadsto|sqsu.set\b|[lr]hd))")
# Letters stay as they are. Only LaTeX's special characters and mathematical signs get macros.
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
_LONGEST_LEVEL_HEADER = 3
_ROWS_A_PAGE, _COLUMNS_A_PAGE = 30, 16
_MOST_CELLS = 100_000
_NO_TURNING = r"\providecommand{\rotatebox}[2]{#2}%"


def tabular(objects: Sequence[object], attributes: Sequence[object], bits: Sequence[int]) -> str:
    """Return a cross table, given each row as a bit set, in parts that each fit on a page."""
    if len(objects) * len(attributes) > _MOST_CELLS:
        advice = Remedy("keep a part with restrict")
        raise LimitError(f"to_latex takes at most {_MOST_CELLS:,} cells", advice)
    headers = [escaped(name) for name in attributes]
    lines = []
    if any(len(str(name)) > _LONGEST_LEVEL_HEADER for name in attributes):
        headers = [rf"\rotatebox{{90}}{{{header}\ }}" for header in headers]
        lines = [r"% With the package graphicx, the headers stand upright.", _NO_TURNING]
    rows = list(zip(objects, bits, strict=True))
    for left, top in product(_parts(headers, _COLUMNS_A_PAGE), _parts(rows, _ROWS_A_PAGE)):
        lines += [r"\par\medskip"] if left.start or top.start else []
        lines += [rf"\begin{{tabular}}{{|l||{'c|' * len(headers[left])}}}", r"\hline"]
        lines.append(" & ".join(["", *headers[left]]) + r" \\ \hline\hline")
        for name, row in rows[top]:
            cells = (r"$\times$" if row >> j & 1 else "" for j in range(len(headers))[left])
            lines.append(" & ".join([escaped(name), *cells]) + r" \\ \hline")
        lines.append(r"\end{tabular}%")
    return "\n".join([r"\begingroup", *with_signs_defined(lines), r"\endgroup", ""])


def _parts(items: Sequence[object], size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, len(items) or 1, size)]


def with_signs_defined(lines: list[str]) -> list[str]:
    """Define the signs that the lines use. One whose package is not loaded shows as its name."""
    text = "".join(lines)
    used = re.findall(r"\\([A-Za-z]+)", "".join(re.findall(r"(?<=\\ensuremath)\{[^}]*", text)))
    spare = [rf"\providecommand{{\{name}}}{{\mbox{{[{name}]}}}}%" for name in dict.fromkeys(used)]
    return [*spare, *[_SIGN] * (r"\meetlabsign" in text), *lines]


def escaped(name: object) -> str:
    """Return a name as text. Its braces keep a leading [ from being read as an option."""
    text = normalize("NFC", " ".join(str(name).split())).translate(_MACROS)
    return "{" + re.sub("-(?=-)", "-{}", re.sub(r"[^ -~]", _sign, text)) + "}"


def _sign(found: re.Match[str]) -> str:
    """Wrap a sign so that pdfLaTeX cannot stop at it. Letters and Japanese punctuation stay."""
    kind = category(sign := found[0])
    if kind[0] == "L" or (kind[0] == "P" and east_asian_width(sign) in "WF"):
        return sign
    return "" if kind == "Cc" else rf"\meetlabsign{{{sign}}}{{{ord(sign):04X}}}"
