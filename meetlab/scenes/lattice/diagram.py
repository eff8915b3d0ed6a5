"""The line diagram of a concept lattice, as marks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from meetlab.fca import Lattice
from meetlab.fca.line_diagram import LEADING, RADIUS, ROOMY, Label, LabelStyle, LineDiagram, Picture

from ..fonts import room_for, text_width, wrap_list
from ..marks import Mark, Point, box, dots, line, text
from ..scene import Scene

_SIZE = 13
_USUAL_LINE, _LONGEST_LINE = 110, 300
_CAPTIONED_WIDTH = 520
#: A lattice of this height still fits a laptop when its panel is enlarged.
SCREEN_HEIGHT = 500


class Diagram:
    """Draws a `LineDiagram` at the places of its `picture`."""

    def __init__(self, diagram: LineDiagram, picture: Picture, glide: bool = False) -> None:
        self.diagram, self.picture, self.glide = diagram, picture, glide
        self.size = picture.size

    @classmethod
    def of(cls, lattice: Lattice, width: float, room: float) -> "Diagram":
        """Lay a lattice out in the middle of at least `width`, spread out by `room`."""
        diagram = LineDiagram(lattice, typeset)
        return cls(diagram, diagram.flattened(diagram.picture(room), SCREEN_HEIGHT).widened(width))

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

    def edges(self) -> list[Mark]:
        """Return all covers."""
        return [self.edge(*cover) for cover in self.diagram.covers]

    def node(self, concept: int, fill: str, stroke: str, tip: str = "", **look: Any) -> Mark:
        """Return a concept's circle."""
        look = {"width": 1.5, "glide": self.glide} | look
        return dots([self.centre(concept)], RADIUS, fill, stroke, **look)._replace(tip=tip)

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

    def labels(self) -> list[Mark]:
        """Return all labels."""
        return [mark for label in self.picture.labels for mark in self.label(label)]


def hasse_scene(
    lattice: Lattice,
    labels: LabelStyle,
    top: int | None,
    caption: bool,
    supports: bool | None,
    positions: Any,
) -> Scene:
    """Return the diagram as a scene of one step."""
    diagram = LineDiagram(lattice, typeset, labels, top, supports, positions)
    drawn = Diagram(diagram, diagram.picture(ROOMY).widened(_CAPTIONED_WIDTH * caption))
    scene = Scene("Hasse diagram", drawn.size[1], drawn.size[0])
    nodes = (drawn.node(concept, "kept-soft", "kept") for concept in range(diagram.count))
    scene.keep(*drawn.edges(), *drawn.labels(), *nodes)
    scene.end_step(reading(diagram, labels) if caption else "")
    return scene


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
    objects = (
        "" if diagram.lacks_bottom and diagram.has_supports else ", and the objects at or below it"
    )
    how = {
        "reduced": f" Each has the attributes named at or above it{objects}.",
        "full": " Each has its attributes written above it, and its objects below.",
        "blank": " Fill in the attributes above their concepts, and the objects below.",
        "none": "",
    }
    supports = " The numbers count each one's objects." * diagram.has_supports
    return f"{diagram.summary()}{more}.{how[labels]}{supports}"
