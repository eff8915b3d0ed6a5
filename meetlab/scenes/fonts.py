"""Text, measured so that it fits in browsers and figures alike."""

import json
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from math import ceil
from pathlib import Path
from unicodedata import east_asian_width

__all__ = ["fit", "room_for", "text_width", "wrap", "wrap_list"]


@cache
def _widths(bold: bool) -> dict[str, float]:
    """Return each character's width in a browser or in a figure, whichever is greater.

    The table spares a widget the import of matplotlib. tests/widgets/test_fonts.py writes it.
    """
    table = json.loads(Path(__file__).with_name("widths.json").read_text("utf-8"))
    return {c: ems for ems, characters in table["bold" if bold else "regular"] for c in characters}


@cache
def _ems(character: str, bold: bool) -> float:
    return 1.02 if east_asian_width(character) in "WF" else _widths(bold).get(character, 1.1)


@lru_cache(4096)
def text_width(text: str, size: float, bold: bool = False) -> float:
    """Return the room that one line of text needs."""
    return sum([_ems(character, bold) for character in text]) * size


def _fitting_length(text: str, width: float, size: float, bold: bool) -> int:
    room = width / size + 1e-6
    for index, character in enumerate(text):
        room -= _ems(character, bold)
        if room < 0:
            return index
    return len(text)


@lru_cache(4096)
def fit(text: str, width: float, size: float, bold: bool = False) -> str:
    """Return one line that fits in `width`, shortened in the middle if it must be.

    >>> fit("King Kong: The Long Version (1976)", 150, 14)
    'King Kong: Th…(1976)'
    """
    text = " ".join(text.splitlines())
    if _fitting_length(text, width, size, bold) == len(text):
        return text
    # The middle is cut out, since names often differ only at their ends.
    room = width - text_width("…", size, bold)
    tail = text[len(text) - _fitting_length(text[::-1], room / 3, size, bold) :]
    head = text[: _fitting_length(text, room - text_width(tail, size, bold), size, bold)]
    return f"{head}…{tail}"


def wrap_list(
    names: Iterable[object], width: float, size: float, most: int, separator: str = ", "
) -> list[str]:
    """Join names on at most `most` lines, of which the last counts any that are left.

    A name starts a new line rather than being split, unless it is longer than a line.

    >>> wrap_list(["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn"], 115, 14, 2)
    ['Mercury, Venus,', 'Earth, Mars +2']
    """
    every, mark = list(names), separator.rstrip()
    lines, used = list[str](), 0.0
    # The last place so far at which the list can end with a count: its line, and that line's words.
    ending: tuple[int, str] | None = None
    for number, name in enumerate(map(str, every), 1):
        more = f" +{len(every) - number}" if number < len(every) else ""
        words = " ".join(name.splitlines()) + (mark if more else "")
        used += text_width(f" {words}", size)
        if is_first := not lines or used > width:
            lines += wrap(words, width, size, most + 1)
            used = text_width(lines[-1], size)
        else:
            lines[-1] += f" {words}"
        if len(lines) > most:
            if ending is None:
                return wrap(name + more, width, size, most)
            return [*lines[: ending[0]], fit(ending[1], width, size)]
        # The first name of a line is shortened if the count needs the room.
        if is_first or used + text_width(more, size) - text_width(mark, size) <= width:
            ending = len(lines) - 1, lines[-1].removesuffix(mark) + more
    return lines


def room_for(names: Iterable[object], size: float, lines: int = 1, bold: bool = False) -> float:
    """Return the least width in which each name fits on so many lines, broken only at spaces.

    >>> room_for(["Science Fiction"], 10, 2) == ceil(text_width("Science", 10)) + 1
    True
    """
    width = 0.0
    for name in sorted((str(name)[:300] for name in names), key=len, reverse=True):
        # Japanese has no spaces, and may break anywhere but in a short word of katakana.
        words = re.sub(r"[\u30a0-\u30ff]{1,8}|[\u3000-\u9fff]", r" \g<0> ", name).split()
        longest = max((text_width(word, size, bold) for word in words), default=0)
        width = max(width, ceil(longest) + 1, ceil(text_width(name, size, bold) / lines) + 1)
        while len(wrap(name, width, size, bold=bold)) > lines:
            width += 4
    return width


def wrap(text: str, width: float, size: float, most: int = 99, bold: bool = False) -> list[str]:
    """Break text into at most `most` lines, at spaces where it has them.

    >>> wrap("the quick brown fox", 70, 14)
    ['the quick', 'brown fox']
    """
    rest, lines = " ".join(text.splitlines()), list[str]()
    while len(lines) < most - 1 and (end := _fitting_length(rest, width, size, bold)) < len(rest):
        space = rest.rfind(" ", 0, end + 1)
        end = space if space > 0 else max(end, 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip(" ")
    return [*lines, fit(rest, width, size, bold)]
