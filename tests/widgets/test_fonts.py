"""The table of character widths. To write it again: python -m tests.widgets.test_fonts"""

import json
import re
from collections import defaultdict
from pathlib import Path
from unicodedata import east_asian_width

import pytest
from matplotlib import font_manager, get_data_path

from meetlab.plots.fonts import FIGURE_FONT_SCALE
from meetlab.scenes import fonts


def measured(bold):
    """Take the greater of DejaVu Sans, which figures use, and Arial, which is like Helvetica."""
    folder, suffix = Path(get_data_path(), "fonts"), "-Bold" * bold
    metrics = (folder / "pdfcorefonts" / f"Helvetica{suffix}.afm").read_text("ascii")
    found = re.findall(r"(?m)^C (\d+) ; WX (\d+)", metrics)
    arial = {int(code): int(width) / 1000 for code, width in found if int(code) < 127}
    font = font_manager.get_font(folder / "ttf" / f"DejaVuSans{suffix}.ttf")
    font.set_size(100, 72)
    for code in sorted(font.get_charmap()):
        ems = font.load_char(code).linearHoriAdvance / 65536 / 100
        yield chr(code), max(ems * FIGURE_FONT_SCALE, arial.get(code, ems * 1.03))


@pytest.mark.parametrize("bold", [False, True])
def test_the_table_agrees_with_the_fonts(bold):
    narrow = {c: ems for c, ems in measured(bold) if east_asian_width(c) not in "WF"}
    assert {c: fonts.text_width(c, 1, bold) for c in narrow} == pytest.approx(narrow, abs=1e-3)


if __name__ == "__main__":
    table = {}
    for weight in "regular", "bold":
        by_width = defaultdict(str)
        for character, ems in measured(weight == "bold"):
            by_width[ems] += character
        table[weight] = sorted(by_width.items())
    Path(fonts.__file__).with_name("widths.json").write_text(json.dumps(table) + "\n")
