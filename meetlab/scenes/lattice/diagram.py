"""The line diagram of a concept lattice, as marks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from meetlab.errors import LimitError
from meetlab.fca import Context, Lattice
from meetlab.fca.line_diagram import LEADING, RADIUS, Label, LabelStyle, LineDiagram, Picture

from ..fonts import room_for, text_width, wrap_list
from ..marks import Mark, Point, box, dots, line, text
from ..parts import paragraph
from ..scene import Panel

_SIZE = 13
_USUAL_LINE, _LONGEST_LINE = 110, 300
# A lattice of this height still fits a laptop when its panel is enlarged.
_SCREEN_HEIGHT = 500


class Diagram:
    """Draws a `LineDiagram` at the places of its `picture`."""

    def __init__(self, diagram: LineDiagram, picture: Picture, glide: bool = False) -> None:
        self.diagram, self.picture, self.glide = diagram, picture, glide

    def centre(self, concept: int) -> Point:
        """Return where a concept is."""
        x, y = self.picture.centres[concept].tolist()
        return x, y

    def edge(self, lower: int, upper: int, tone: str = "muted", width: float = 1) -> Mark:
        """Return a cover. It bends around a concept in its way, which it would seem to join."""
        ends = self.centre(upper), self.centre(lower)
        start, step = complex(*ends[0]), complex(*ends[1]) - complex(*ends[0])
        # In these coordinates the edge runs from 0 to 1.
        others = (self.picture.centres @ (1, 1j) - start) / step
        is_met = (abs(others.real - 0.5) < 0.499) & (abs(others.imag * step) < RADIUS)
        bends = [
            start + step * (met - 1j * np.copysign(2 * RADIUS, met.imag) / abs(step))
            for met in np.sort(others[is_met])
        ]
        points = ends[0], *((bend.real, bend.imag) for bend in bends), ends[1]
        return line(points, tone, width=width, glide=self.glide)

    def node(self, concept: int, fill: str, stroke: str, tip: str = "", **look: Any) -> Mark:
        """Return a concept's circle."""
        look = {"width": 1.5, "glide": self.glide} | look
        return dots([self.centre(concept)], RADIUS, fill, stroke, **look)._replace(tip=tip)

    def sign(self, concept: int, words: str) -> list[Mark]:
        """Return what is written in a concept's circle, if anything."""
        written = text(*self.centre(concept), words, 12, anchor="middle", bold=True, layer=4)
        return [written] if words else []

    def ring(self, concept: int) -> Mark:
        """Return the highlight around a concept."""
        return dots([self.centre(concept)], RADIUS + 3.5, "now", "ink", width=2, layer=1)

    def label(self, label: Label, tone: str = "") -> list[Mark]:
        """Return a label's words on their backing, or a blank to fill in."""
        tone = tone or ("second" if label.is_above else "first")
        area = label.x - label.width / 2, label.y - label.height / 2, label.width, label.height
        if not label.lines:
            return [box(*area, "paper", tone, size=3, dashed=True)]
        marks = []
        for n, words in enumerate(label.lines):
            y, width = area[1] + (n + 0.5) * LEADING, text_width(words, _SIZE)
            backing = box(label.x - width / 2, y - 7, width, 14, "paper", opacity=0.85)
            marks += [backing, text(label.x, y, words, _SIZE, tone, anchor="middle")]
        return [mark.styled(glide=self.glide) for mark in marks]

    def skeleton(self) -> list[Mark]:
        """Return all the covers and labels."""
        labels = (mark for label in self.picture.labels for mark in self.label(label))
        return [*(self.edge(*cover) for cover in self.diagram.covers), *labels]


class LatticeView(Panel):
    """A context's lattice beside other panels. A concept is known by its extent, a bit set."""

    def __init__(self, context: Context, limit: int, least: Point, room: float) -> None:
        super().__init__("Lattice", least[0], 40, least=least)
        self.entitle(self.name)
        self.places: dict[int, int] = {}
        try:
            lattice = Lattice(context, limit=limit)
        except LimitError:
            note = f"It has over {limit:,} concepts, and is not drawn."
            self.keep(*paragraph(1, 10, note, self.width, 13, 2, "muted"))
            return
        diagram = LineDiagram(lattice, typeset)
        self.drawn = Diagram(diagram, on_screen(diagram, self.width, room))
        self.width, self.height = self.drawn.picture.size
        self.zoomable = True
        self.keep(*self.drawn.skeleton())
        self.follow(*self.drawn.centre(0))
        if diagram.lacks_bottom:
            self.footnote(f"Too large to draw, so its top {diagram.count} of {len(lattice):,}")
        for place, extent in enumerate(lattice.concepts[: diagram.count].extent_bits()):
            self.places[extent] = place
            self.keep(self.drawn.node(place, "paper", "muted", "Not found"), key=f"concept {place}")

    def fill(self, extent: int, tone: str, tip: str, sign: str = "") -> None:
        """Fill in a concept, if it is among those drawn."""
        if (place := self.places.get(extent)) is not None:
            node = self.drawn.node(place, f"{tone}-soft", tone, tip)
            self.keep(node, *self.drawn.sign(place, sign), key=f"concept {place}")

    def point_at(self, extent: int) -> None:
        """Ring a concept for this step."""
        if (place := self.places.get(extent)) is not None:
            self.flash(self.drawn.ring(place))
            self.follow(*self.drawn.centre(place))


def on_screen(diagram: LineDiagram, width: float, room: float = 1) -> Picture:
    """Lay a diagram out to fit a screen, in the middle of at least `width`."""
    return diagram.flattened(diagram.picture(room), _SCREEN_HEIGHT).widened(width)


def typeset(names: Sequence[str]) -> tuple[list[str], float]:
    """Pack names into short lines. None is cut, and a word is split only if it is very long."""
    # A label with much text gets longer lines, so that it does not grow tall and narrow.
    squarish = (2.5 * LEADING * sum(text_width(f"{name}, ", _SIZE) for name in names)) ** 0.5
    width = min(max(_USUAL_LINE, squarish, room_for(names, _SIZE, 3) + 6), _LONGEST_LINE)
    lines = wrap_list(names, width, _SIZE, sum(map(len, names)) + len(names) + 1)
    return lines, max(text_width(words, _SIZE) for words in lines)


def reading(diagram: LineDiagram, labels: LabelStyle = "reduced") -> str:
    """Say what a diagram shows, and how to read it."""
    more = " (set top= for more)" * (diagram.count < len(diagram.lattice))
    names_objects = not (diagram.lacks_bottom and diagram.has_supports)
    objects = ", and the objects at or below it" if names_objects else ""
    how = {
        "reduced": f" Each has the attributes named at or above it{objects}.",
        "full": " Each has its attributes written above it, and its objects below.",
        "blank": " Fill in the attributes above their concepts, and the objects below.",
        "none": "",
    }
    supports = " The numbers count each one's objects." * diagram.has_supports
    return f"{diagram.summary()}{more}.{how[labels]}{supports}"
