"""Where LatticeExplorer's concepts stand, as the user moves them and edits the table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from meetlab.common.arrays import Floats
from meetlab.common.names import Name
from meetlab.errors import InputError
from meetlab.fca import Concept, Lattice
from meetlab.fca.line_diagram import RADIUS, LineDiagram, Picture

from .diagram import on_screen, typeset

_LEAST_WIDTH, _BORDER = 400, RADIUS + 6
_LEAST_RISE, _SNAP, _USUAL_RISE = RADIUS, 5, 45
# The offsets to try for a new concept, nearest first: across in pixels, and down as a share of the
# height between neighbours.
_SHIFTS = sorted(product(range(-240, 241, 24), (0, -0.35, 0.35)), key=lambda s: abs(s[0]))


@dataclass(frozen=True, eq=False)
class Sheet:
    """A lattice on a sheet of paper. Concepts are positions in `lattice.concepts`."""

    lattice: Lattice
    diagram: LineDiagram
    picture: Picture
    # The point that `positions` are measured from. It moves with the drawing when the sheet grows.
    origin: Floats
    is_own: bool = False  # whether the user has moved a concept
    # Where each intent last stood, so that a concept that comes back finds its place.
    memory: Mapping[frozenset[Name], Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, lattice: Lattice, earlier: "Sheet | None" = None) -> "Sheet":
        """Lay a lattice out, as much like an earlier one as it can be."""
        diagram = LineDiagram(lattice, typeset)
        places = earlier.places_of(lattice) if earlier else np.full((len(lattice), 2), np.nan)
        if earlier and earlier.is_own and not np.isnan(places).all():
            return earlier._around(lattice, diagram, places)
        picture = on_screen(diagram, _LEAST_WIDTH)
        is_known = ~np.isnan(places[:, 0])
        now, before = picture.centres[is_known, 0], places[is_known, 0]
        is_reversed = is_known.any() and (now - now.mean()) @ before < -1
        picture = picture.mirrored() if is_reversed else picture
        return cls(lattice, diagram, picture, np.array([0, picture.size[1]]))

    @cached_property
    def concepts(self) -> list[Concept]:
        """The concepts, named."""
        return list(self.lattice.concepts)

    def positions(self, lattice: Lattice) -> Floats:
        """Return a row (x, y), with up positive, for each concept of its lattice or an iceberg."""
        return ((self.places_of(lattice) - self.origin) * (1, -1)).round(1)

    def places_of(self, lattice: Lattice) -> Floats:
        """Return where another lattice's concepts are here, or NaN.

        A concept is known by its intent, or else by its extent or from memory if that place is free
        and keeps the order.
        """
        here = list(zip(self.concepts, self.picture.centres, strict=True))
        by_extent, by_intent = ({concept[side]: at for concept, at in here} for side in (0, 1))
        concepts, below = list(lattice.concepts), _order(lattice)
        places = np.array([by_intent.get(c.intent, [np.nan, np.nan]) for c in concepts])
        for known, side in (by_extent, 0), (self.memory, 1):
            for n in np.flatnonzero(np.isnan(places[:, 0])):
                if (at := known.get(concepts[n][side])) is not None:
                    top, bottom = _between(places, below, n)
                    if top < at[1] < bottom and not (np.hypot(*(places - at).T) < 2 * RADIUS).any():
                        places[n] = at
        return places

    def arranged(self, lattice: Lattice, positions: Any) -> "Sheet":
        """Return it with the concepts of its lattice, or of an iceberg, at other `positions`."""
        # Called only to raise for bad positions.
        LineDiagram(lattice, typeset, positions=positions)
        places = np.full(self.picture.centres.shape, np.nan)
        numbers = [self.concepts.index(concept) for concept in lattice.concepts]
        places[numbers] = self.origin + np.multiply(positions, (1, -1))
        if (np.triu(np.hypot(*(places[:, None] - places).T) < RADIUS, 1)).any():
            raise InputError("are in pixels, and two concepts touch", argument="positions")
        return self._around(self.lattice, self.diagram, places)

    def _around(self, lattice: Lattice, diagram: LineDiagram, places: Floats) -> "Sheet":
        """Fit in the concepts that have no place. The sheet grows if one falls outside it."""
        places = _completed(places, diagram.covers, _order(lattice))
        shift = np.where(places.min(axis=0) < _BORDER - 1, 3 * _BORDER - places.min(axis=0), 0)
        size, reach = np.array(self.picture.size), places.max(axis=0)
        width, height = np.where(reach > size - _BORDER + 1, reach + 3 * _BORDER, size) + shift
        here = zip((concept.intent for concept in self.concepts), self.picture.centres, strict=True)
        memory = {intent: at + shift for intent, at in [*self.memory.items(), *here]}
        picture = diagram.picture_at(places + shift, (float(width), float(height)))
        return Sheet(lattice, diagram, picture, self.origin + shift, True, memory)

    def limits(self, concept: int) -> tuple[float, float, float, float]:
        """Return how far a concept may move: left, up, right and down."""
        y, (width, height) = self.picture.centres[:, 1].tolist(), self.picture.size
        above = (y[upper] + _LEAST_RISE for lower, upper in self.diagram.covers if lower == concept)
        below = (y[lower] - _LEAST_RISE for lower, upper in self.diagram.covers if upper == concept)
        top, bottom = max(above, default=_BORDER), min(below, default=height - _BORDER)
        return _BORDER, min(top, y[concept]), width - _BORDER, max(bottom, y[concept])

    def moved(self, concept: int, x: float, y: float) -> "Sheet":
        """Return it with a concept moved as far as the order allows, in line with any close by."""
        centres, limits = self.picture.centres.copy(), self.limits(concept)
        others = np.delete(centres, concept, axis=0)
        place = [_snapped(x, others[:, 0]), _snapped(y, others[:, 1])]
        centres[concept] = np.clip(place, limits[:2], limits[2:])
        if (np.hypot(*(others - centres[concept]).T) < 2 * RADIUS).any():
            raise InputError("another concept is there")
        picture = self.diagram.picture_at(centres, self.picture.size)
        return replace(self, picture=picture, is_own=True)


def _order(lattice: Lattice) -> Any:
    """Return the matrix that says whether one concept lies strictly below another."""
    extents = list(lattice.concepts.extent_bits())
    return np.array([[low != high == low | high for high in extents] for low in extents])


def _between(places: Floats, below: Any, concept: Any) -> tuple[float, float]:
    """Return the heights between which a concept must lie, given those that have a place."""
    top = np.fmax.reduce(places[below[concept], 1], initial=-np.inf)
    return top, np.fmin.reduce(places[below[:, concept], 1], initial=np.inf)


def _completed(places: Floats, covers: Sequence[tuple[int, int]], below: Any) -> Floats:
    """Put each concept that has no place near its neighbours, where it clashes least."""
    places, new = places.copy(), np.flatnonzero(np.isnan(places[:, 0]))
    chain = np.zeros(len(places))  # the longest chain of new concepts from each one down
    for concept in new[::-1]:
        chain[concept] = 1 + chain[below[:, concept]].max(initial=0)
    for concept in new:
        top, bottom = _between(places, below, concept)
        rise = (bottom - top) / (chain[concept] + 1) if bottom - top < np.inf else _USUAL_RISE
        y = top + rise if top > -np.inf else bottom - rise * chain[concept]
        xs = places[[low + high - concept for low, high in covers if concept in (low, high)], 0]
        x = np.nanmean(places[:, 0] if np.isnan(xs).all() else xs)
        unavoidable, tried = _clashes(places, covers), []
        for across, down in _SHIFTS:
            places[concept] = spot = max(x + across, _BORDER), y + down * rise
            tried.append((_clashes(places, covers), spot))
            if tried[-1][0] == unavoidable:
                break
        places[concept] = min(tried, key=lambda one: one[0])[1]
    return places


def _clashes(places: Floats, covers: Sequence[tuple[int, int]]) -> int:
    """Score the nodes that lie on an edge or near another node. A node at NaN is ignored."""
    points = places @ (1, 1j)
    ends = np.array(covers, np.intp).reshape(-1, 2)
    start, step = points[ends[:, :1]], points[ends[:, 1:]] - points[ends[:, :1]]
    with np.errstate(invalid="ignore", divide="ignore"):
        nearest = start + ((points - start) / step).real.clip(0, 1) * step
    on_edge = (abs(points - nearest) < RADIUS) & (ends[..., None] != range(len(points))).all(1)
    apart = abs(points[:, None] - points)[np.triu_indices(len(points), 1)]
    return int(on_edge.sum() + (apart < 4 * RADIUS).sum() + 100 * (apart < 2.2 * RADIUS).sum())


def _snapped(value: float, lines: Floats) -> float:
    near = lines[abs(lines - value) <= _SNAP]
    return near[abs(near - value).argmin()] if len(near) else value
