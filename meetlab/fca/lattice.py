"""The concept lattice."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from meetlab.common.bits import members, positions
from meetlab.common.display import html_text
from meetlab.common.names import Name, plural
from meetlab.errors import LimitError, Remedy, as_count

from ._bulk.covering import cover_pairs
from ._bulk.stability import stability
from .concept import Concept
from .cut import Cut
from .limits import MAX_GRAPH_CONCEPTS, MAX_STABILITY_STEPS

if TYPE_CHECKING:
    from .line_diagram import LabelStyle

__all__ = ["Lattice"]


@dataclass(frozen=True, init=False, repr=False)
class Lattice(Cut):
    """The concepts of a context, ordered by their extents.

    Wherever a method takes a concept, its position in `concepts` does as well.

    Parameters
    ----------
    context
        A `Context`, or anything that makes one.
    min_extent, min_intent
        Keep only the concepts with at least so many objects (an iceberg lattice) and attributes.
        A `min_extent` that is a float is a share of the objects.
        `top`, `bottom`, `meet` and `join` still answer for the whole lattice, so their result
        may not be among those kept.
    limit
        As for `concepts`.

    Attributes
    ----------
    concepts
        Every concept comes before those below it, so the top is first.

    Examples
    --------
    >>> L = Lattice({1: ["a", "b"], 2: ["a", "c"], 3: ["a"]})
    >>> L.top
    Concept(extent={1, 2, 3}, intent={a})
    >>> L.covers
    ((1, 0), (2, 0), (3, 1), (3, 2))
    >>> L.meet(*L.lower_covers(L.top)) == L.bottom
    True
    """

    @property
    def top(self) -> Concept:
        """The concept of all objects."""
        return self.meet()

    @property
    def bottom(self) -> Concept:
        """The concept of all attributes."""
        return self.join()

    @cached_property
    def covers(self) -> tuple[tuple[int, int], ...]:
        """The edges of the Hasse diagram, as sorted (lower, upper) positions in `concepts`."""
        # All pairs share one int object for each position, which saves memory.
        positions = np.arange(len(self)).astype(object)
        lower, upper = cover_pairs(self.concepts)
        return tuple(zip(positions[lower], positions[upper], strict=True))

    def upper_covers(self, concept: Concept | int) -> tuple[Concept, ...]:
        """Return the concepts directly above one, in the order of `concepts`."""
        K = self.context
        extent, intent = self._bits(concept)
        found = _neighbours(intent, extent, K.rows, K.extent_bits)
        return self._in_order([K.named(above, shared) for shared, above in found])

    def lower_covers(self, concept: Concept | int) -> tuple[Concept, ...]:
        """Return the concepts directly below one, in the order of `concepts`."""
        K = self.context
        found = _neighbours(*self._bits(concept), K.columns, K.intent_bits)
        return self._in_order([K.named(*c) for c in found])

    def meet(self, *concepts: Concept | int) -> Concept:
        """Return the greatest concept below all the given ones: it has their common objects."""
        extent = self.context.extent_bits(0)
        for concept in concepts:
            extent &= self._bits(concept)[0]
        return self.context.named(extent, self.context.intent_bits(extent))

    def join(self, *concepts: Concept | int) -> Concept:
        """Return the least concept above all the given ones: it has their common attributes."""
        intent = self.context.intent_bits(0)
        for concept in concepts:
            intent &= self._bits(concept)[1]
        return self.context.named(self.context.extent_bits(intent), intent)

    def own_objects(self, concept: Concept | int) -> tuple[Name, ...]:
        """Return the objects that are in no lower concept: half of the reduced label."""
        extent, intent = self._bits(concept)
        return _own(extent, intent, self.context.rows, self.context.objects)

    def own_attributes(self, concept: Concept | int) -> tuple[Name, ...]:
        """Return the attributes that are in no higher concept: half of the reduced label."""
        extent, intent = self._bits(concept)
        return _own(intent, extent, self.context.columns, self.context.attributes)

    def stability(self, concept: Concept | int, limit: int = MAX_STABILITY_STEPS) -> float:
        """Return the share of the subsets of a concept's extent that have exactly its intent.

        `limit` is the most steps to take. The default is a few seconds' work.
        """
        return stability(self._bits(concept)[0], self.context.columns, as_count(limit, "limit"))

    def to_networkx(self) -> Any:
        """Return the Hasse diagram as a DiGraph, with an edge from each concept up to its covers.

        Nodes are positions in `concepts`, and carry ``extent`` and ``intent``.
        """
        if len(self) > MAX_GRAPH_CONCEPTS:
            raise LimitError(
                f"to_networkx takes at most {MAX_GRAPH_CONCEPTS:,} concepts, not {len(self):,}",
                Remedy("raise {}", "min_extent"),
                Remedy("use the pairs in covers"),
            )
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(enumerate(concept._asdict() for concept in self.concepts))
        graph.add_edges_from(self.covers)
        return graph

    def to_tikz(
        self,
        labels: "LabelStyle" = "reduced",
        top: int | None = None,
        *,
        caption: bool = True,
        supports: bool | None = None,
        positions: Any = None,
    ) -> str:
        """Return the line diagram as a ``tikzpicture``. The arguments are `hasse_diagram`'s.

        Only an iceberg or a top part has a caption, which says what is left out.
        """
        from .line_diagram import LineDiagram
        from .tikz import tikz_picture, typeset

        return tikz_picture(LineDiagram(self, typeset, labels, top, supports, positions), caption)

    def _bits(self, concept: Any) -> tuple[int, int]:
        is_position = isinstance(concept, Integral)
        return self.context.concept_bits(self.concepts[int(concept)] if is_position else concept)

    def _in_order(self, found: list[Concept]) -> tuple[Concept, ...]:
        return tuple(sorted((c for c in found if c in self.concepts), key=self.concepts.index))

    def __repr__(self) -> str:
        sizes = {"min_extent": self.min_extent, "min_intent": self.min_intent}
        cuts = "".join(f", {name}={least}" for name, least in sizes.items() if least)
        return f"Lattice({plural(len(self), 'concept')} of {self.context!r}{cuts})"

    def _repr_html_(self) -> str:
        hint = "<p>Draw it with <code>ml.hasse_diagram(lattice)</code>.</p>"
        return f"<p>{html_text(repr(self))}</p>{self.concepts._repr_html_()}{hint}"


def _neighbours(
    shrinking: int, growing: int, lines: tuple[int, ...], derive: Callable[[int], int]
) -> list[tuple[int, int]]:
    """Return the neighbouring concepts, by intersecting `shrinking` with each other line.

    A result is a neighbour if every line that it adds to `growing` gives that same result.
    """
    others = members(~growing & (1 << len(lines)) - 1, lines)
    times = Counter(shrinking & line for line in others)
    results = ((cut, derive(cut)) for cut in times)
    return [(cut, grown) for cut, grown in results if (grown ^ growing).bit_count() == times[cut]]


def _own(
    chosen: int, other: int, lines: tuple[int, ...], names: tuple[Name, ...]
) -> tuple[Name, ...]:
    return tuple(names[i] for i in positions(chosen) if lines[i] == other)
