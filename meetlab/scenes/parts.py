"""What several scenes share: groups of marks, and names written for a caption."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import ceil, inf
from typing import Any, NamedTuple

from meetlab.common.names import Name, listing

from .fonts import fit, text_width, wrap
from .marks import Area, Mark, Point, box, line, segments, text

__all__ = [
    "HEAD",
    "Ruling",
    "Sample",
    "chip",
    "chip_width",
    "fraction",
    "legend",
    "paragraph",
    "percent",
    "spoken",
    "spoken_set",
    "stacked",
    "title",
]


#: An entry of a legend: its marks around (0, 0), the width that they take, and their meaning.
Sample = tuple[Sequence[Mark], float, str]
#: The room above a panel for its `title`.
HEAD = 24


class Ruling(NamedTuple):
    """The cells of a table: where the first starts, and the size of each."""

    left: float
    top: float
    width: float
    height: float

    def corner(self, row: float, column: float) -> Point:
        """Return the top left of a cell. Halves give its middle."""
        return self.left + column * self.width, self.top + row * self.height

    def area(self, row: int, column: int, down: int = 1, across: int = 1) -> Area:
        """Return a block of cells."""
        return *self.corner(row, column), across * self.width, down * self.height

    def rules(self, n_rows: int, n_columns: int, **look: Any) -> Mark:
        """Return the lines around the cells."""
        down = (self.corner(0, n) + self.corner(n_rows, n) for n in range(n_columns + 1))
        across = (self.corner(n, 0) + self.corner(n, n_columns) for n in range(n_rows + 1))
        return segments([*down, *across], "line", **look)


def title(words: str, fill: str = "ink") -> Mark:
    """Return the title of a panel whose head is `HEAD`."""
    return text(1, -13, words, 14, fill, bold=True)


def paragraph(
    x: float, y: float, words: str, width: float, size: float, most: int, fill: str = "ink"
) -> list[Mark]:
    """Return up to `most` lines, the first on `y`."""
    lines = wrap(words, width, size, most)
    tip = words if "…" in lines[-1] else ""
    return [text(x, y + n * size * 1.3, one, size, fill, tip=tip) for n, one in enumerate(lines)]


def stacked(
    x: float, y: float, lines: Sequence[str], size: float, fill: str = "ink", **look: Any
) -> list[Mark]:
    """Return lines of text that are together centred on `y`."""
    first = y - (len(lines) - 1) / 2 * (size + 1)
    return [text(x, first + n * (size + 1), one, size, fill, **look) for n, one in enumerate(lines)]


def fraction(
    x: float, y: float, parts: Sequence[str], size: float, fill: str, bold: bool = False
) -> tuple[list[Mark], float]:
    """Return a fraction whose bar starts at (x, y), and its width. `fill` is the numerator's."""
    width = max(text_width(words, size, bold) for words in parts) + 8
    rise = size / 2 + 7
    above = text(x + width / 2, y - rise, parts[0], size, fill, anchor="middle", bold=bold)
    below = text(x + width / 2, y + rise, parts[1], size, anchor="middle", bold=bold)
    return [above, below, line([(x, y), (x + width, y)], "ink", width=1.5)], width


@lru_cache(4096)
def chip_width(words: str, size: float = 14) -> float:
    """Return the width of a `chip`."""
    return 2 * ceil(max(text_width(words, size) + size * 0.8, size * 1.6) / 2)


@lru_cache(4096)
def chip(
    x: float, y: float, words: str, tone: str, size: float = 14, dashed: bool = False
) -> tuple[Mark, Mark]:
    """Return a word in a rounded box that starts at `x`, filled if the tone has a soft fill."""
    width, height = chip_width(words, size), 2 * round(size * 0.8)
    is_plain = tone in ("line", "muted", "ink")
    fill = "paper" if is_plain or dashed else f"{tone}-soft"
    return (
        box(x, y - height / 2, width, height, fill, tone, size=5, dashed=dashed),
        text(x + width / 2, y, words, size, "muted" if dashed else "ink", anchor="middle"),
    )


def legend(left: float, y: float, samples: Iterable[Sample], room: float = inf) -> list[Mark]:
    """Return samples, each followed by its meaning, in rows that are at most `room` wide."""
    marks, x = list[Mark](), left
    for drawn, width, meaning in samples:
        if x > left and x + width + 5 + text_width(meaning, 12) > room:
            x, y = left, y + 18
        marks += [mark.moved(x, y) for mark in drawn]
        marks.append(text(x + width + 5, y, meaning, 12, "muted"))
        x += width + text_width(meaning, 12) + 16
    return marks


def spoken(names: Iterable[Name], most: int = 5, separator: str = ", ") -> str:
    """Join names for a caption."""
    every = tuple(names)
    fitted = [fit(str(name), 420, 14) for name in every[:most]]
    return listing([*fitted, *every[most:]], most, separator)


def spoken_set(names: Sequence[Name], most: int = 5) -> str:
    """Write a set of names for a caption."""
    return f"{{{spoken(names, most)}}}" if names else "∅"


def percent(share: float) -> str:
    """Write a share, but never as 100% if it falls short of that."""
    return f"{min(share, 0.99):.0%}" if share < 1 else "100%"
