"""The step of an ordering method, and the drawing that it starts from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.arrays import Array, places
from meetlab.common.names import Name

from .crossings import Drawing, crossings_of, orders_of
from .graph import SIDES, LabelGraph, Side, as_graph

__all__ = ["Drawing", "OrderingStep", "Start", "free_sides", "start_step"]


@dataclass(frozen=True, repr=False, eq=False)
class OrderingStep:
    """One step of an ordering method, and the drawing after it.

    Attributes
    ----------
    kind : str
        "start", "sort", "sift", "spectral", "exact" or "search".
    sweep : int
        The round that the step belongs to; 0 for the start.
    side : "objects", "labels" or None
        The side that the step reordered; None for both or neither.
    object_order, label_order : arrays
        The drawing, as row and column numbers of ``graph.matrix``.
    node : name or None
        The node that a "sift" step moved.
    phase : str
        What a step of the "auto" method did.
    """

    graph: LabelGraph
    object_order: Array
    label_order: Array
    kind: str = "start"
    sweep: int = 0
    side: Side | None = None
    node: Name = None
    phase: str = ""
    score_arrays: Mapping[Side, Array] = field(default_factory=dict)
    cost_array: Array | None = None
    known_crossings: float | None = None

    def __post_init__(self) -> None:
        # The orders are made read-only, because later steps share these arrays.
        self.object_order.flags.writeable = self.label_order.flags.writeable = False

    @cached_property
    def objects(self) -> tuple[Name, ...]:
        """The objects, in order."""
        return _named(self.graph.objects, self.object_order)

    @cached_property
    def labels(self) -> tuple[Name, ...]:
        """The labels, in order."""
        return _named(self.graph.labels, self.label_order)

    @cached_property
    def crossings(self) -> float:
        """The crossings of the drawing."""
        if self.known_crossings is not None:
            return self.known_crossings
        return crossings_of(self.graph.matrix, self.object_order, self.label_order)

    @property
    def drawing(self) -> Drawing:
        """The drawing after the step."""
        return Drawing(self.objects, self.labels, self.crossings)

    @property
    def scores(self) -> dict[Name, float]:
        """The barycenter, median or Fiedler value that each node was sorted by, if any.

        A node without edges has none. Where both sides were sorted and share a name, the value
        is the object's; `scores_of` keeps the sides apart.
        """
        return self.scores_of("labels") | self.scores_of("objects")

    def scores_of(self, side: Side) -> dict[Name, float]:
        """Return the `scores` of one side."""
        if side not in self.score_arrays:
            return {}
        pairs = zip(getattr(self.graph, side), self.score_arrays[side].tolist(), strict=True)
        return {name: score for name, score in pairs if not np.isnan(score)}

    @property
    def costs(self) -> tuple[float, ...]:
        """For a "sift" step, the drawing's crossings with `node` at each place of its side."""
        return () if self.cost_array is None else tuple(self.cost_array.tolist())

    def orders(self, side: Side) -> tuple[Array, Array]:
        """Return the order of `side`, then that of the other side."""
        both = self.object_order, self.label_order
        return both if side == "objects" else both[::-1]

    def positions_opposite(self, side: Side) -> Array:
        """Return the position, from 1, of each node on the other side."""
        return places(self.orders(side)[1]) + 1

    @cached_property
    def fingerprint(self) -> bytes:
        """A short value that is equal for equal drawings."""
        return sha256(self.object_order.tobytes() + self.label_order.tobytes()).digest()

    def reordered(
        self, side: Side, order: Array, kind: str = "start", sweep: int = 0, **details: Any
    ) -> "OrderingStep":
        """Return a following step that puts one side in a new order."""
        both = (order, self.label_order) if side == "objects" else (self.object_order, order)
        return OrderingStep(self.graph, *both, kind, sweep, side, **details)

    def __repr__(self) -> str:
        what = [self.kind, self.phase, self.side, None if self.node is None else repr(self.node)]
        words = " ".join(filter(None, what))
        return f"OrderingStep(sweep {self.sweep}: {words}, crossings={self.crossings})"


Start: TypeAlias = (
    Drawing | OrderingStep | tuple[Iterable[Name] | None, Iterable[Name] | None] | None
)


def start_step(graph: LabelGraph, start: Start) -> OrderingStep:
    """Check a starting drawing, and return it as the first step."""
    graph = as_graph(graph)
    pair = (start, None) if isinstance(start, Drawing | OrderingStep | None) else start
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError("start must be a Drawing or a pair of orders, (objects, labels)")
    return OrderingStep(graph, *orders_of(graph, *pair))


def free_sides(graph: LabelGraph, fixed: Side | None) -> dict[Side, csr_array]:
    """Return the sides that may move, each with the matrix that has its nodes as rows."""
    matrices = graph.matrix, graph.matrix.T
    return {side: m.tocsr() for side, m in zip(SIDES, matrices, strict=True) if side != fixed}


def _named(names: tuple[Name, ...], order: Array) -> tuple[Name, ...]:
    return tuple(np.fromiter(names, object, len(names))[order].tolist())
