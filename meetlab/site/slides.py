"""Mark a lesson's cells as slides, for nbconvert and other presenters."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import chain
from math import ceil
from typing import Any

from PIL import Image

from meetlab.lessons import asks_prediction, opens_section
from meetlab.notebook.reading import tags

# Estimates for nbconvert's slides, in pixels and characters.
_SLIDE_WIDTH, _SLIDE_HEIGHT = 780, 690
_PROSE_LINE, _CODE_LINE, _TABLE_ROW, _GAP = 27, 23, 38, 22
_PROSE_LENGTH, _CODE_LENGTH = 70, 60
_SKIPPED = {"remove-cell", "remove-output"}


def mark_slides(notebook: Any) -> None:
    """Give each cell a slide type, keeping any that its author chose.

    A section opens a slide, and what does not fit goes on to a subslide. What follows a Predict
    waits for a key. Cells tagged remove-cell or remove-output are skipped.
    """
    shown = [c for c in notebook.cells if _SKIPPED.isdisjoint(tags(c))]
    sections: list[list[Any]] = []
    for cell in shown:
        if opens_section(cell) or not sections:
            sections.append([])
        sections[-1].append(cell)
    kinds = dict(zip(map(id, shown), chain(*map(_slide_types, sections)), strict=True))
    for cell in notebook.cells:
        mark = cell.metadata.setdefault("slideshow", {})
        # "by_rule" records what was set here, so a type that differs from it is the author's.
        if mark.get("slide_type", "") in ("", mark.get("by_rule")):
            mark["slide_type"] = mark["by_rule"] = kinds.get(id(cell), "skip")


def _slide_types(section: list[Any]) -> list[str]:
    kinds = ["slide", *("fragment" if asks_prediction(cell) else "-" for cell in section[:-1])]
    for start in _best_starts(section)[1:]:
        kinds[start] = "subslide"
    return kinds


def _best_starts(section: list[Any]) -> list[int]:
    """Cut a section into few and even slides, seldom parting code from the prose before it."""
    heights = list(map(_height, section))
    best: list[tuple[float, list[int]]] = [(0, [])]
    for end in range(1, len(section) + 1):
        choices = []
        for start, (cost, starts) in enumerate(best):
            filled = sum(heights[start:end]) / _SLIDE_HEIGHT
            if filled <= 1 or start == end - 1:
                parts_code = section[start].cell_type == "code"
                choices.append((cost + 1 + (1 - filled) ** 2 + 1.5 * parts_code, [*starts, start]))
        best.append(min(choices))
    return best[-1][1]


def _height(cell: Any) -> float:
    if cell.cell_type == "markdown":
        return _GAP + sum(map(_block_height, cell.source.split("\n\n")))
    code = len(cell.source.splitlines()) * _CODE_LINE + _GAP
    return code + sum(map(_output_height, cell.get("outputs", [])))


def _block_height(block: str) -> float:
    if block.startswith(("#", "$$")):
        return 3 * _PROSE_LINE
    if block.startswith("|"):
        return block.count("\n") * _TABLE_ROW + _GAP
    if block.startswith(("```", "    ")):
        return _code_height(block)
    parts = re.split(r"\n(?=- |\d+\. )", block)
    return sum(ceil(len(part) / _PROSE_LENGTH) for part in parts) * _PROSE_LINE + _GAP


def _code_height(text: str) -> float:
    n_lines = sum(ceil(len(line) / _CODE_LENGTH) or 1 for line in text.splitlines())
    return n_lines * _CODE_LINE + _GAP


def _output_height(output: Any) -> float:
    data = output.get("data", {})
    if "image/png" in data:
        width, height = Image.open(BytesIO(b64decode(data["image/png"]))).size
        shown = output.metadata.get("image/png", {}).get("width", width)
        return height * min(shown, _SLIDE_WIDTH) / width + _GAP
    if "text/html" in data:
        rows = data["text/html"].count("<tr")
        prose = re.sub(r"(?s)<(table|style).*?</\1>", "", data["text/html"])
        blocks = [re.sub("<[^>]*>", "", block) for block in re.split("</p>|</pre>|<br>", prose)]
        return rows * _TABLE_ROW + sum(_block_height(b) for b in blocks if b.strip())
    return _code_height(output.get("text") or data.get("text/plain", ""))
