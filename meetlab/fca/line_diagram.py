"""A lattice's picture with its labels, as figures, widgets and TikZ all draw it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from meetlab.common.arrays import Floats
from meetlab.common.bits import members
from meetlab.common.names import Name, plural
from meetlab.errors import InputError, Remedy, check_choice

from ._layout.labels import Label, place_labels
from .cut import Cut
from .hasse import hasse_layout, top_part

__all__ = [
    "LEADING",
    "MOST_READABLE",
    "RADIUS",
    "ROOMY",
    "Label",
    "LabelStyle",
    "LineDiagram",
    "Picture",
    "Typeset",
]

LabelStyle = Literal["reduced", "full", "blank", "none"]
#: Breaks a list of names into lines, and returns them with their width in pixels.
Typeset = Callable[[Sequence[str]], tuple[list[str], float]]

MOST_READABLE, _READABLE_TOP = 70, 30
# The distance between a label's lines, and a node's radius, in pixels.
LEADING, RADIUS = 15, 9
# Figures are spread out by this factor, since a page has more room than a widget's panel.
ROOMY = 1.3
_MOST_NAMES = 40
_BLANK_SIZE = 76.0, 22.0
_MARGIN, _EDGE_ROOM = 6, 70
_GROWTH, _MOST_GROWTHS = 1.07, 36


class Picture(NamedTuple):
    """Where everything stands, in pixels from the top left."""

    centres: Floats
    labels: list[Label]
    size: tuple[float, float]

    def widened(self, width: float) -> "Picture":
        """Return it in the middle of at least this width."""
        shift = max(width - self.size[0], 0) / 2
        labels = [label._replace(x=label.x + shift) for label in self.labels]
        size = self.size[0] + 2 * shift, self.size[1]
        return Picture(self.centres + np.array([shift, 0]), labels, size)

    def mirrored(self) -> "Picture":
        """Return it with left and right exchanged."""
        width = self.size[0]
        labels = [label._replace(x=width - label.x) for label in self.labels]
        return Picture(self.centres * (-1, 1) + (width, 0), labels, self.size)


class LineDiagram:
    """The concepts to draw, with their covers and labels. See `hasse_diagram` for the arguments."""

    def __init__(
        self,
        lattice: Cut,
        typeset: Typeset,
        labels: LabelStyle = "reduced",
        top: int | None = None,
        supports: bool | None = None,
        positions: Any = None,
    ) -> None:
        check_choice(labels, "labels", ["reduced", "full", "blank", "none"])
        if top is None and positions is None and len(lattice) > MOST_READABLE:
            top = _READABLE_TOP
        self.lattice = lattice
        self.count, self.covers = top_part(lattice, top)
        self._given = None if positions is None else self._checked(positions)
        drawn = lattice.concepts[: self.count]
        self._sets = list(zip(drawn.extent_bits(), drawn.intent_bits(), strict=True))
        self.lacks_bottom = self.count < len(lattice) or lattice.min_extent > 0
        self.has_supports = self.lacks_bottom if supports is None else supports
        self._labels = list(self._written(labels, typeset))

    def summary(self) -> str:
        """Say how many concepts are drawn, and which if that is not all."""
        lattice, count = self.lattice, plural(len(self.lattice), "concept")
        sizes = (lattice.min_extent, "object"), (lattice.min_intent, "attribute")
        if least := " and ".join(plural(*size) for size in sizes if size[0]):
            kind = "An iceberg" if lattice.min_extent else "Part of a lattice"
            count = f"{kind}: the {count} with at least {least}"
        if self.count < len(lattice):
            count += f". This is only the top part, the {self.count:,} with the most objects"
        return count

    def picture(self, room: float = 1, widest: float = np.inf) -> Picture:
        """Return a picture in which no label or node covers another. `room` spreads it out.

        It grows until the labels fit, but no further once it is wider than `widest`.
        """
        # Names are wide, so the picture grows mostly sideways. Given positions keep their
        # proportions.
        downwards = 0.4 if self._given is None else 1
        centres = self._first_centres(room)
        for n in range(_MOST_GROWTHS):
            spread = centres * _GROWTH ** np.array([n, n * downwards])
            is_last = n == _MOST_GROWTHS - 1 or np.ptp(spread[:, 0]) > widest
            places = place_labels(spread, self.covers, self._labels, RADIUS, is_last)
            if places is not None:
                break
        assert places is not None
        halves = np.array([label[-2:] for label in self._labels]).reshape(-1, 2) / 2
        reach = RADIUS + 4
        corners = np.vstack([spread - reach, spread + reach, places - halves, places + halves])
        origin = corners.min(axis=0) - _MARGIN
        width, height = np.ceil(corners.max(axis=0) - origin + _MARGIN).tolist()
        return Picture(spread - origin, self._placed(places - origin), (width, height))

    def flattened(self, picture: Picture, height: float) -> Picture:
        """Return a picture made lower and wider to fit a height, if nothing then overlaps."""
        share = (height - _EDGE_ROOM) / (picture.size[1] - _EDGE_ROOM)
        if not 0.5 < share < 1:
            return picture
        centres = picture.centres * (1 / share, share) + (0, (1 - share) * _EDGE_ROOM / 2)
        flat = self.picture_at(centres, (picture.size[0] / share, height))
        nodes = [(x, y, 2 * RADIUS, 2 * RADIUS) for x, y in centres]
        at, sizes = np.hsplit(np.array([*nodes, *(label[3:] for label in flat.labels)]), 2)
        overlaps = (abs(at[:, None] - at) < (sizes[:, None] + sizes) / 2 - 3).all(axis=2)
        return picture if np.triu(overlaps, 1).any() else flat

    def picture_at(self, centres: Floats, size: tuple[float, float]) -> Picture:
        """Return the picture with the nodes just there, and the labels wherever they fit best."""
        places = place_labels(centres, self.covers, self._labels, RADIUS, True, size)
        assert places is not None
        return Picture(centres, self._placed(places), size)

    def _placed(self, places: Floats) -> list[Label]:
        pairs = zip(self._labels, places.tolist(), strict=True)
        return [label._replace(x=x, y=y) for label, (x, y) in pairs]

    def _written(self, style: LabelStyle, typeset: Typeset) -> Iterator[Label]:
        """Yield each concept's label of attributes, then that of objects, not yet in place."""
        context = self.lattice.context
        # A diagram of only the lattice's top has too many objects to name, so it shows their
        # counts.
        has_objects = style == "full" or not (self.lacks_bottom and self.has_supports)
        for concept, sides in enumerate(self._sets if style == "full" else self.reduced):
            extent, intent = sides if style != "none" else (0, 0)
            above = _listed(intent, context.attributes, "attribute")
            below = _listed(extent * has_objects, context.objects, "object")
            for is_above, names in (True, above), (False, below):
                if names and style == "blank":
                    yield Label(concept, is_above, [], 0, 0, *_BLANK_SIZE)
                blocks = [typeset(names)] if names and style != "blank" else []
                if self.has_supports and not is_above:
                    support = self._sets[concept][0].bit_count()
                    blocks.append(typeset([f"{support:,} in all" if blocks else f"{support:,}"]))
                if lines := [line for block, _ in blocks for line in block]:
                    width = max(width for _, width in blocks)
                    yield Label(concept, is_above, lines, 0, 0, width, LEADING * len(lines))

    @cached_property
    def reduced(self) -> list[list[int]]:
        """Bit sets: each concept's objects that none drawn below has, and attributes none above."""
        own = [list(sides) for sides in self._sets]
        for lower, upper in self.covers:
            own[upper][0] &= ~self._sets[lower][0]
            own[lower][1] &= ~self._sets[upper][1]
        return own

    def _first_centres(self, room: float) -> Floats:
        """Scale the positions to a size that suits their number, with the nodes well apart."""
        given = self._given
        places = hasse_layout(self.lattice, self.count).positions if given is None else given
        places = (places - (places[:, 0].min(), places[:, 1].max())) * (1, -1)
        if self.count == 1:
            return places
        width, height = places.max(axis=0)
        side = max(np.sqrt(width * height), max(width, height) / 1.5)
        places *= room * (70 * np.sqrt(min(self.count, MOST_READABLE)) - 15) / side
        shortfall = max(2.7 * RADIUS / _least_distance(places), 1)
        # A large diagram is crowded within its rows, so it is stretched mostly sideways.
        is_long_row = given is None and self.count > MOST_READABLE
        places *= shortfall, min(shortfall, 3) if is_long_row else shortfall
        return places

    def _checked(self, positions: Any) -> Floats:
        try:
            places = np.array(positions, float)
        except (TypeError, ValueError):
            places = np.empty(0)
        if places.shape != (self.count, 2) or not np.isfinite(places).all():
            raise InputError(
                f"must have a row (x, y) of numbers for each of {plural(self.count, 'concept')}",
                Remedy("for the first concepts only, give their number with {}", "top"),
                argument="positions",
            )
        for lower, upper in self.covers:
            if places[lower, 1] >= places[upper, 1]:
                why = f"must have concept {upper} above concept {lower}; up is positive"
                raise InputError(why, argument="positions")
        if _least_distance(places) <= np.ptp(places, axis=0).max() / 200:
            raise InputError("puts two concepts almost in one place", argument="positions")
        return places


def _listed(bits: int, names: Sequence[Name], noun: str) -> list[str]:
    count = bits.bit_count()
    return [*map(str, members(bits, names))] if count <= _MOST_NAMES else [plural(count, noun)]


def _least_distance(places: Floats) -> float:
    distances = np.hypot(*(places[:, None] - places).T)
    return float(distances[np.triu_indices(len(places), 1)].min(initial=np.inf))
