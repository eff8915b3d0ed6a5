"""The Hasse diagram of a concept lattice."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from meetlab.common.names import Name, listing, plural
from meetlab.errors import check_choice
from meetlab.fca import Lattice
from meetlab.fca.hasse import hasse_layout

from ..fonts import room_for, text_width, wrap_list
from ..marks import Mark, Point, box, dots, line, text
from ..parts import spoken_set
from ..scene import WIDTH, Scene

MOST_DRAWN_CONCEPTS = 120
LabelStyle = Literal["reduced", "full"]

_SIZE, _LEADING, _RADIUS, _MOST_LINES = 13, 15, 10, 20


class Diagram:
    """Places the first `most` concepts of a lattice, with room for their labels."""

    def __init__(
        self, lattice: Lattice, labels: LabelStyle, most: int | None, width: float
    ) -> None:
        self.layout = hasse_layout(lattice, most)
        span = max(self.layout.x) or 1
        room = width / (span + 1) - 12
        self.names = [_names(lattice, n, labels) for n in range(len(self.layout.x))]
        self.lines = [[_stack(names, room) for names in both] for both in self.names]
        widths = [
            max([2 * _RADIUS, *(text_width(words, _SIZE) for side in both for words in side)]) + 10
            for both in self.lines
        ]
        xs = self.layout.x
        needed = [
            (widths[a] + widths[b]) / 2 / (xs[b] - xs[a])
            for layer in self.layout.layers
            for a, b in pairwise(layer)
        ]
        self.scale = max([min((width - max(widths)) / span, 130), 2 * _RADIUS + 10, *needed])
        left = min(x * self.scale - w / 2 for x, w in zip(xs, widths, strict=True))
        right = max(x * self.scale + w / 2 for x, w in zip(xs, widths, strict=True))
        bends = [x * self.scale for edge in self.layout.edges for x, _ in edge.bends]
        left, right = min([left, *bends]) - 2, max([right, *bends]) + 2
        self.left = max(width - (right - left), 0) / 2 - left

        self.ys, y = [], 0.0
        for layer in self.layout.layers:
            above, below = (max((len(self.lines[n][s]) for n in layer), default=0) for s in (0, 1))
            self.ys.append(y + above * _LEADING + _RADIUS + 6)
            y = self.ys[-1] + below * _LEADING + _RADIUS + 6 + (right - left) / 40
        self.size = max(right - left, width), y - (right - left) / 40

    def centre(self, concept: int) -> Point:
        """Return where a concept is."""
        return self._point(self.layout.x[concept], self.layout.layer[concept])

    def edges(self) -> list[Mark]:
        """Return the covers."""
        return [
            line(
                [self.centre(upper), *(self._point(*bend) for bend in bends), self.centre(lower)],
                "line",
                width=1.4,
            )
            for lower, upper, bends in self.layout.edges
        ]

    def node(self, concept: int, fill: str, stroke: str, tip: str) -> Mark:
        """Return a concept's circle."""
        return dots([self.centre(concept)], _RADIUS, fill, stroke, width=1.5)._replace(tip=tip)

    def labels(self, concept: int) -> list[Mark]:
        """Return a concept's attributes above it, and its objects below."""
        x, y = self.centre(concept)
        above, below = self.lines[concept]
        attributes, objects = (listing(names, 30) for names in self.names[concept])
        rows = [
            (y - _RADIUS - (len(above) - n - 0.4) * _LEADING, words, "second", attributes)
            for n, words in enumerate(above)
        ]
        rows += [
            (y + _RADIUS + (n + 0.6) * _LEADING, words, "first", objects)
            for n, words in enumerate(below)
        ]
        marks = []
        for row_y, words, tone, tip in rows:
            width = text_width(words, _SIZE)
            marks.append(box(x - width / 2, row_y - 7, width, 14, "paper", opacity=0.85))
            marks.append(text(x, row_y, words, _SIZE, tone, anchor="middle", tip=tip))
        return marks

    def _point(self, x: float, layer: int) -> Point:
        return self.left + x * self.scale, self.ys[layer]


def hasse_scene(lattice: Lattice, labels: LabelStyle, top: int | None) -> Scene:
    """Return the diagram as a scene of one step, of the top part only if the lattice is large."""
    check_choice(labels, "labels", ["reduced", "full"])
    if top is None and isinstance(lattice, Lattice) and len(lattice) > MOST_DRAWN_CONCEPTS:
        top = 30
    diagram = Diagram(lattice, labels, top, WIDTH)
    scene = Scene("Hasse diagram", diagram.size[1], diagram.size[0])
    scene.keep(*diagram.edges())
    for concept, (_, objects) in enumerate(diagram.names):
        scene.keep(
            diagram.node(concept, "kept-soft", "kept", spoken_set(objects)),
            *diagram.labels(concept),
        )
    count = plural(len(lattice), "concept")
    objects_too = ", and the objects at or below it"
    if diagram.layout.left_out:
        count += f": this is only the top part, the {top} with the most objects (set top= for more)"
        objects_too = "; objects whose lowest concept is not drawn are not named"
    reading = {
        "reduced": f"Each has the attributes named at or above it{objects_too}.",
        "full": "Each has its attributes written above it, and its objects below.",
    }
    scene.end_step(f"{count}. {reading[labels]}")
    return scene


def _names(lattice: Lattice, concept: int, labels: LabelStyle) -> tuple[Sequence[Name], ...]:
    if labels == "reduced":
        return lattice.own_attributes(concept), lattice.own_objects(concept)
    extent, intent = lattice.concepts[concept]
    context = lattice.context
    return [a for a in context.attributes if a in intent], [
        o for o in context.objects if o in extent
    ]


def _stack(names: Sequence[Name], room: float) -> list[str]:
    """Pack names into short lines. A long name takes all the `room`, and more if that is little."""
    longest = max((text_width(str(name), _SIZE) for name in names[:_MOST_LINES]), default=0)
    width = max(min(max(room, 110), 170), min(longest + 30, max(room, 170)))
    width = max(width, min(room_for(names[:_MOST_LINES], _SIZE, 3) + 6, 300))
    return wrap_list(names, width, _SIZE, _MOST_LINES)
