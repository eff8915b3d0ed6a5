"""A formal context: which objects have which attributes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from meetlab.common.bits import bit_set, members
from meetlab.common.display import html_table
from meetlab.common.names import (
    Name,
    Numbering,
    as_names,
    distinct_names,
    is_zero_one_frame,
    name_index,
    plural,
)
from meetlab.errors import InputError

from ._bulk import packed
from ._matrices import check_cells, read_matrix
from .concept import Concept

__all__ = ["Context", "as_context"]

_SHOWN_OBJECTS, _SHOWN_ATTRIBUTES = 40, 30
_TRUTH = bool, np.bool_
# Up to this many members, taking a set's bits one by one is faster than listing them.
_FEW_MEMBERS = 16


@dataclass(frozen=True, init=False, repr=False)
class Context:
    """An immutable cross table. Two are equal when names, their order and crosses are.

    Parameters
    ----------
    table
        Maps each object to its attributes. A name may stand on both sides. It may also be a
        `Lattice`, a `LabelGraph` or a DataFrame, and so may any function's context. A DataFrame
        that holds more than 0 and 1 is read as `read_context` reads it.
    attributes
        All attributes in order, with any that no object has. By default, in order of appearance.

    Attributes
    ----------
    objects, attributes
        The names, in order.
    rows, columns
        Bit sets: bit j of ``rows[i]`` and bit i of ``columns[j]`` say that object i has
        attribute j.

    Examples
    --------
    >>> K = Context({"Earth": ["small", "moon"], "Venus": ["small"], "Saturn": ["moon"]})
    >>> K
    Context(3 objects, 2 attributes, 4 crosses)
    >>> K.intent(["Earth", "Venus"])
    frozenset({'small'})
    >>> sorted(K.extent(["moon"]))
    ['Earth', 'Saturn']
    """

    objects: tuple[Name, ...]
    attributes: tuple[Name, ...]
    rows: tuple[int, ...]

    def __init__(self, table: Any, attributes: Iterable[Name] | None = None) -> None:
        if not isinstance(table, Mapping):
            whole = as_context(table).restrict(attributes=attributes)
            vars(self).update(objects=whole.objects, attributes=whole.attributes, rows=whole.rows)
            return
        owned = [_attributes_of(name, row) for name, row in table.items()]
        if attributes is None:
            attributes = dict.fromkeys(attribute for row in owned for attribute in row)
        attributes = distinct_names(attributes, "attributes")
        check_cells(len(owned), len(attributes))
        vars(self).update(objects=distinct_names(table, "objects"), attributes=attributes)
        vars(self).update(rows=tuple(map(self.attribute_bits, owned)))

    @classmethod
    def _from_rows(cls, objects: Any, attributes: Any, rows: Iterable[int]) -> Self:
        context = cls.__new__(cls)
        vars(context).update(objects=objects, attributes=attributes, rows=tuple(rows))
        return context

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        objects: Iterable[Name] | None = None,
        attributes: Iterable[Name] | None = None,
    ) -> Self:
        """Read an array, sparse matrix or DataFrame, in which non-zero means "has".

        Rows are objects. Names default to a DataFrame's own, and otherwise to 0, 1, 2, …

        >>> Context.from_matrix([[0.5, 0], [1, 2]], attributes=["a", "b"]).extent(["b"])
        frozenset({1})
        """
        objects, attributes, words = read_matrix(matrix, objects, attributes)
        return cls._from_rows(objects, attributes, packed.to_ints(words))

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """For each attribute, the bit set of its objects."""
        return tuple(packed.to_ints(packed.columns_of(self.rows, len(self.attributes))))

    def intent(self, objects: Iterable[Name]) -> frozenset[Name]:
        """φ: the attributes that all of `objects` have."""
        return self.attributes_in(self.intent_bits(self.object_bits(objects)))

    def extent(self, attributes: Iterable[Name]) -> frozenset[Name]:
        """ψ: the objects that have all of `attributes`."""
        extent = self.extent_bits(self.attribute_bits(attributes))
        return frozenset(members(extent, self.objects))

    def intent_bits(self, objects: int) -> int:
        """φ on bit sets."""
        return _common(self.rows, objects, len(self.attributes))

    def extent_bits(self, attributes: int) -> int:
        """ψ on bit sets."""
        return _common(self.columns, attributes, len(self.objects))

    def is_concept(self, extent: int, intent: int) -> bool:
        """Say whether two bit sets determine each other."""
        return self.intent_bits(extent) == intent and self.extent_bits(intent) == extent

    def object_bits(self, objects: Iterable[Name]) -> int:
        """Return the bit set of the named objects."""
        return bit_set(_look_up(objects, self._object_index))

    def attribute_bits(self, attributes: Iterable[Name]) -> int:
        """Return the bit set of the named attributes."""
        return bit_set(_look_up(attributes, self._attribute_index))

    def named(self, extent: int, intent: int) -> Concept:
        """Return a pair of bit sets as names."""
        return Concept(frozenset(members(extent, self.objects)), self.attributes_in(intent))

    def attributes_in(self, attributes: int) -> frozenset[Name]:
        """Return the names of a bit set of attributes."""
        return frozenset(members(attributes, self.attributes))

    def concept_bits(self, concept: Any) -> tuple[int, int]:
        """Undo `named`, refusing anything that is not a concept of this context."""
        if not (isinstance(concept, tuple) and len(concept) == 2):
            raise TypeError(f"expected a Concept or its position, not {concept!r}")
        extent, intent = self.object_bits(concept[0]), self.attribute_bits(concept[1])
        if not self.is_concept(extent, intent):
            raise InputError(f"{concept!r} is not a concept of this context")
        return extent, intent

    def restrict(
        self, objects: Iterable[Name] | None = None, attributes: Iterable[Name] | None = None
    ) -> Self:
        """Keep only the given objects and attributes, in the order given.

        A set has no order of its own, so it keeps the context's.

        >>> Context({1: ["a"], 2: ["b"], 3: ["a"]}).restrict([3, 1]).objects
        (3, 1)
        """
        names, columns, rows = self.objects, self.attributes, self.rows
        if objects is not None:
            kept = _selection(objects, self._object_index)
            names, rows = tuple(names[i] for i in kept), tuple(rows[i] for i in kept)
        if attributes is not None:
            kept = _selection(attributes, self._attribute_index)
            by_column = packed.columns_of(rows, len(columns))[kept]
            columns = tuple(columns[j] for j in kept)
            rows = tuple(packed.to_ints(packed.transpose(by_column, len(names))))
        return self._from_rows(names, columns, rows)

    def to_matrix(self) -> NDArray[np.bool_]:
        """Return the cross table as a Boolean array, one row an object."""
        return packed.to_bools(
            packed.from_ints(self.rows, len(self.attributes)), len(self.attributes)
        )

    def to_pandas(self) -> Any:
        """Return the cross table as a Boolean DataFrame, one row an object."""
        import pandas as pd

        return pd.DataFrame(self.to_matrix(), name_index(self.objects), name_index(self.attributes))

    def to_latex(self) -> str:
        """Return the cross table as a LaTeX ``tabular``."""
        from .latex import tabular

        return tabular(self.objects, self.attributes, self.rows)

    @cached_property
    def _object_index(self) -> Numbering:
        return Numbering(self.objects, "object")

    @cached_property
    def _attribute_index(self) -> Numbering:
        return Numbering(self.attributes, "attribute")

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_rows, (self.objects, self.attributes, self.rows)

    def __repr__(self) -> str:
        crosses = plural(sum(row.bit_count() for row in self.rows), "cross", "crosses")
        return f"Context({_shape(len(self.objects), len(self.attributes))}, {crosses})"

    def _repr_html_(self) -> str:
        objects, attributes = self.objects[:_SHOWN_OBJECTS], self.attributes[:_SHOWN_ATTRIBUTES]
        rows = (
            [name, *("×" if row >> j & 1 else "" for j in range(len(attributes)))]
            for name, row in zip(objects, self.rows, strict=False)
        )
        note = _shape(len(self.objects), len(self.attributes))
        if (objects, attributes) != (self.objects, self.attributes):
            note += f"; showing the first {len(objects)} × {len(attributes)}"
        return html_table(["", *attributes], rows, note)


def as_context(given: Any) -> Context:
    """Return the context of anything that `Context` takes."""
    if hasattr(given, "itertuples"):
        if is_zero_one_frame(given):
            return Context.from_matrix(given)
        from meetlab.io import read_context

        return read_context(given)
    if hasattr(given, "labels_of"):
        return Context.from_matrix(given.matrix, given.objects, given.labels)
    context = Context(given) if isinstance(given, Mapping) else getattr(given, "context", given)
    if not isinstance(context, Context):
        raise TypeError(
            f"expected a Context, a Lattice, a LabelGraph, a dict or a DataFrame, not "
            f"{type(given).__name__}; use Context.from_matrix(array) or read_context(path)"
        )
    return context


def _attributes_of(name: Name, row: Iterable[Name]) -> tuple[Name, ...]:
    if isinstance(row, Mapping):
        # A dict iterates over its keys, so {"moon": False} would be read as having a moon.
        raise TypeError(f"the attributes of {name!r} must be a list of those it has, not a dict")
    return as_names(row, f"the attributes of {name!r}")


def _common(sets: tuple[int, ...], chosen: int, width: int) -> int:
    common = (1 << width) - 1
    if chosen.bit_count() > _FEW_MEMBERS:
        return reduce(and_, members(chosen, sets), common)
    while chosen:
        last = chosen.bit_length() - 1
        common &= sets[last]
        chosen ^= 1 << last
    return common


def _look_up(names: Iterable[Name], index: Numbering) -> list[int]:
    names = as_names(names, f"{index.what}s")
    # True == 1 and False == 0, so a mask would otherwise be read as the names 1 and 0.
    if names and isinstance(names[0], _TRUTH) and not any(isinstance(n, _TRUTH) for n in index):
        raise TypeError(f"give the {index.what}s by name, not as a mask of True and False")
    return [index[name] for name in names]


def _selection(names: Iterable[Name], index: Numbering) -> list[int]:
    kept = _look_up(distinct_names(names, f"{index.what}s"), index)
    return sorted(kept) if isinstance(names, set | frozenset) else kept


def _shape(n_objects: int, n_attributes: int) -> str:
    return f"{plural(n_objects, 'object')}, {plural(n_attributes, 'attribute')}"
