"""The fonts of figures."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from matplotlib import font_manager

__all__ = ["FIGURE_FONT_SCALE", "font_families", "missing_characters"]

# Figures use DejaVu Sans, which is this much wider than the Arial of browsers.
FIGURE_FONT_SCALE = 0.9
_JAPANESE_FONTS = "Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic"


@cache
def font_families() -> list[str]:
    """Return matplotlib's font fallback list, with Japanese from the `ja` extra or the system."""
    # Importing matplotlib_fontja would change the user's default font, so only its file is read.
    package = find_spec("matplotlib_fontja")
    if package is None or package.origin is None:
        installed = {font.name for font in font_manager.fontManager.ttflist}
        return ["DejaVu Sans", *[name for name in _JAPANESE_FONTS if name in installed][:1]]
    path = Path(package.origin).parent / "fonts" / "ipaexg.ttf"
    # The font has one weight; listing it as bold too spares a warning for each bold label.
    font_manager.fontManager.ttflist += [
        font_manager.FontEntry(str(path), name="meetlab Japanese", weight=weight, size="scalable")
        for weight in (400, 700)
    ]
    return ["DejaVu Sans", "meetlab Japanese"]


def missing_characters(text: str) -> str:
    """Return the characters that no font of `font_families` has."""
    faces = (font_manager.FontProperties(family=[name]) for name in font_families())
    fonts = [font_manager.get_font(font_manager.findfont(face)) for face in faces]
    drawn = (c for c in dict.fromkeys(text) if c.isprintable())
    return "".join(c for c in drawn if not any(font.get_char_index(ord(c)) for font in fonts))
