"""Every concept of a context at once, by a quicker route than FCFIND."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import eq
from typing import Any, overload

import numpy as np

from meetlab.common.arrays import Indices
from meetlab.common.bits import members
from meetlab.common.display import html_table
from meetlab.common.names import plural
from meetlab.errors import InputError, as_count

from ._bulk.clarified import Clarified, clarify
from ._bulk.race import large_concepts
from ._bulk.sets import Sets
from .concept import SHOWN, Concept, braced, count_shown
from .context import Context, as_context

__all__ = ["Concepts", "concepts"]


def concepts(
    context: Context, min_extent: int = 0, min_intent: int = 0, limit: int | None = None
) -> "Concepts":
    """Return every concept of a context, from the largest extent to the smallest.

    Parameters
    ----------
    context
        The context.
    min_extent, min_intent
        Keep only concepts with at least so many objects and attributes. The search is pruned
        accordingly, so these also tame a context that has too many concepts.
    limit
        The most concepts to accept. By default 2,000,000, or as many as fit in 500 MB if that is
        fewer. A higher limit also allows the search more work, in proportion.

    Raises
    ------
    LimitError
        If there are more, or if the search takes too much work. The result is never cut short.

    Examples
    --------
    >>> K = Context({1: ["a", "b"], 2: ["a", "c"], 3: ["a", "b", "c"], 4: ["b", "d"]})
    >>> len(concepts(K))
    8
    >>> list(concepts(K, min_extent=3, min_intent=1))
    [Concept(extent={1, 2, 3}, intent={a}), Concept(extent={1, 3, 4}, intent={b})]
    """
    context = as_context(context)
    min_extent, min_intent = as_count(min_extent, "min_extent"), as_count(min_intent, "min_intent")
    table = clarify(context, min_extent, min_intent)
    return Concepts(context, table, *large_concepts(context, table, min_extent, min_intent, limit))


@dataclass(frozen=True, eq=False, repr=False)
class Concepts(Sequence[Concept]):
    """The immutable sequence that `concepts` returns.

    Index it by a number for a `Concept`, and by a slice, an array of positions or a Boolean mask
    for a part of it.

    >>> found = concepts(Context({1: ["a", "b"], 2: ["a"]}))
    >>> found.extent_sizes.tolist(), list(found.intent_bits())
    ([2, 1], [1, 3])
    >>> list(found[found.intent_sizes > 1])
    [Concept(extent={1}, intent={a, b})]
    """

    context: Context
    _table: Clarified
    _extents: Sets
    _intents: Sets
    _order: Indices

    @property
    def extent_sizes(self) -> Indices:
        """The number of objects of each concept."""
        return self._extents.sizes[self._order]

    @property
    def intent_sizes(self) -> Indices:
        """The number of attributes of each concept."""
        return self._intents.sizes[self._order]

    def extent_bits(self) -> Iterator[int]:
        """Yield each extent as a bit set, in which bit i is ``context.objects[i]``."""
        return self._extents.ints(self._order)

    def intent_bits(self) -> Iterator[int]:
        """Yield each intent as a bit set, in which bit j is ``context.attributes[j]``."""
        return self._intents.ints(self._order)

    def to_pandas(self) -> Any:
        """Return a DataFrame with each concept's names, in the context's order, and sizes."""
        import pandas as pd

        objects, attributes = self.context.objects, self.context.attributes
        return pd.DataFrame(
            {
                "extent": [tuple(members(each, objects)) for each in self.extent_bits()],
                "intent": [tuple(members(each, attributes)) for each in self.intent_bits()],
                "extent_size": self.extent_sizes,
                "intent_size": self.intent_sizes,
            }
        )

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Return the position of a concept, without a scan."""
        position = self._find(value)
        if position is None or position not in range(len(self))[start:stop]:
            raise InputError(f"{value!r} is not one of these concepts")
        return position

    def _find(self, value: object) -> int | None:
        try:
            return self._positions.get(self.context.concept_bits(value)[self._shorter_side])
        except (InputError, TypeError):
            return None

    @property
    def _shorter_side(self) -> int:
        """0 if extents are the shorter bit sets, and 1 if intents are."""
        return int(len(self.context.objects) >= len(self.context.attributes))

    @cached_property
    def _positions(self) -> dict[int, int]:
        keys = list((self._extents, self._intents)[self._shorter_side].ints(self._order))
        return {keys[i]: i for i in reversed(range(len(keys)))}

    def __contains__(self, value: object) -> bool:
        return self._find(value) is not None

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Concept]:
        return map(Concept, self._extents.named(self._order), self._intents.named(self._order))

    def __reversed__(self) -> Iterator[Concept]:
        return iter(self[::-1])

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Concept: ...
    @overload
    def __getitem__(self, index: slice | list[int] | np.ndarray[Any, Any]) -> "Concepts": ...
    def __getitem__(self, index: Any) -> "Concept | Concepts":
        if not isinstance(index, int | np.integer | slice | list | np.ndarray):
            raise TypeError(f"concepts are indexed by position, not by {index!r}")
        if isinstance(index, int | np.integer) and not -len(self) <= index < len(self):
            raise IndexError(f"there is no position {index} among {plural(len(self), 'concept')}")
        chosen = self._order[index]
        part = Concepts(self.context, self._table, self._extents, self._intents, chosen.ravel())
        return part if chosen.ndim else next(iter(part))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concepts):
            return NotImplemented
        is_alike = (self.context, len(self)) == (other.context, len(other))
        return is_alike and all(map(eq, self.intent_bits(), other.intent_bits()))

    def __hash__(self) -> int:
        return hash((self.context, len(self)))

    def __repr__(self) -> str:
        return f"Concepts({plural(len(self), 'concept')} of {self.context!r})"

    def _repr_html_(self) -> str:
        rows = ([i, *map(braced, concept)] for i, concept in enumerate(self[:SHOWN]))
        return html_table(["", "extent", "intent"], rows, count_shown(len(self), "concept"))
