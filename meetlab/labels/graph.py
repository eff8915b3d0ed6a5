"""The label graph: objects on one side, labels on the other."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np
from scipy.sparse import csr_array, issparse

from meetlab.common.arrays import Array, split_by
from meetlab.common.bits import members
from meetlab.common.display import html_table
from meetlab.common.names import (
    Name,
    Numbering,
    as_names,
    as_sequence,
    distinct_names,
    is_zero_one_frame,
    listing,
    name_index,
    plural,
    table_names,
)
from meetlab.common.sparse import row_numbers, twin_rows
from meetlab.errors import InputError

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

__all__ = ["MAX_WEIGHT", "SIDES", "LabelGraph", "Side", "as_graph"]

Side: TypeAlias = Literal["objects", "labels"]
SIDES: tuple[Side, Side] = "objects", "labels"

#: Weights lie between 1 / MAX_WEIGHT and MAX_WEIGHT, so that sums of their products fit a float.
MAX_WEIGHT = 1e100

_SHOWN_ROWS = 12


@dataclass(frozen=True, init=False, repr=False, eq=False)
class LabelGraph:
    """A bipartite graph with an edge wherever an object has a label. Immutable.

    Parameters
    ----------
    labelled : mapping
        Each object's labels, or its ``{label: weight}``. Weights are positive; 0 is no edge.
        It may also be a `Context`, a `Lattice` or a DataFrame, and so may any function's graph. A
        DataFrame that holds more than 0 and 1 is read as `read_label_graph` reads it.
    labels : collection of names, optional
        Every label, in order, including any that no object has. By default, as first seen.

    Attributes
    ----------
    objects, labels : tuple
        The names on each side. One name may stand on both.

    Examples
    --------
    >>> g = LabelGraph({"Alien": ["Horror", "SF"], "Up": ["Family"], "Solaris": ["SF"]})
    >>> g
    LabelGraph(3 objects, 3 labels, 4 edges)
    >>> g.objects_of("SF")
    ('Alien', 'Solaris')
    """

    objects: tuple[Name, ...]
    labels: tuple[Name, ...]
    _matrix: csr_array

    def __init__(self, labelled: Any, labels: Iterable[Name] | None = None) -> None:
        if not hasattr(labelled, "items") or hasattr(labelled, "columns"):
            if labels is not None:
                raise TypeError(f"a {type(labelled).__name__} has its own labels; give it alone")
            vars(self).update(vars(as_graph(labelled)))
            return
        known = () if labels is None else distinct_names(labels, "labels")
        column = {label: j for j, label in enumerate(known)}
        objects, starts = [], [0]
        columns: list[int] = []
        weights: list[float] = []
        for name, own in labelled.items():
            row = _weighted_labels(name, own)
            objects.append(name)
            columns += [column.setdefault(label, len(column)) for label in row]
            weights += row.values()
            starts.append(len(columns))
        if labels is not None and len(column) > len(known):
            raise InputError(f"add {listing(map(repr, list(column)[len(known) :]))} to labels")
        matrix = csr_array((weights, columns, starts), (len(objects), len(column)), dtype=float)
        self._fill(matrix, *table_names(matrix, objects, list(column), "labels"))

    def _fill(self, matrix: csr_array, objects: tuple[Name, ...], labels: tuple[Name, ...]) -> None:
        """Check and store the parts, taking ownership of `matrix`."""
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        bad = np.flatnonzero(~((matrix.data >= 1 / MAX_WEIGHT) & (matrix.data <= MAX_WEIGHT)))
        if len(bad):
            edge = objects[row_numbers(matrix)[bad[0]]], labels[matrix.indices[bad[0]]]
            raise InputError(
                f"the weight of {edge} is {matrix.data[bad[0]]}: "
                "use 0 for no edge, "
                f"or a finite positive number (rescale to {1 / MAX_WEIGHT:g} … {MAX_WEIGHT:g})"
            )
        # Whole weights give exact counts, as long as their products fit in 64 bits.
        if (matrix.data % 1 == 0).all() and matrix.data.sum() < 2**31:
            matrix = matrix.astype(np.int64)
        for part in matrix.data, matrix.indices, matrix.indptr:
            part.flags.writeable = False
        vars(self).update(objects=objects, labels=labels, _matrix=matrix)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        objects: Iterable[Name] | None = None,
        labels: Iterable[Name] | None = None,
    ) -> Self:
        """Build from an array, sparse matrix or DataFrame of weights, one row an object.

        Names default to a DataFrame's own, or else to the row and column numbers.

        >>> LabelGraph.from_matrix([[1, 0], [1, 2]], labels=["a", "b"]).edges
        ((0, 'a'), (1, 'a'), (1, 'b'))
        """
        types = matrix.dtypes if hasattr(matrix, "columns") else [getattr(matrix, "dtype", None)]
        if odd := [str(each) for each in types if getattr(each, "kind", "f") in "cmM"]:
            raise InputError(f"the matrix must be a table of real numbers only, not {odd[0]}")
        try:
            values = matrix if issparse(matrix) else np.asarray(matrix, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"the matrix must be a table of numbers only: {error}") from None
        names = table_names(
            matrix if hasattr(matrix, "iloc") else values, objects, labels, "labels"
        )
        graph = cls.__new__(cls)
        graph._fill(csr_array(values, dtype=float, copy=True), *names)
        return graph

    @classmethod
    def from_pairs(cls, pairs: Iterable[Sequence[Any]]) -> Self:
        """Build from ``(object, label)`` or ``(object, label, weight)`` rows, or a table of them.

        A repeated edge counts once.

        >>> LabelGraph.from_pairs([("Alien", "SF"), ("Alien", "Horror", 2)]).labels_of("Alien")
        ('SF', 'Horror')
        """
        if hasattr(pairs, "itertuples"):
            pairs = pairs.itertuples(index=False)
        if isinstance(pairs, Mapping):
            raise TypeError("from_pairs takes rows; for {object: labels} use LabelGraph itself")
        labelled: dict[Name, dict[Name, float]] = {}
        labels: dict[Name, None] = {}
        rows: Iterable[Any] = as_names(pairs, "pairs") if isinstance(pairs, Set) else pairs
        for pair in as_sequence(rows, "pairs"):
            row: tuple[Any, ...] = as_names(pair, "each pair")
            if len(row) not in (2, 3) or isinstance(pair, set | frozenset):
                raise InputError(f"write (object, label) or (object, label, weight), not {pair!r}")
            name, label, weight = (*row, 1)[:3]
            earlier = labelled.setdefault(name, {}).setdefault(label, weight)
            if earlier is not weight and earlier != weight:
                raise InputError(f"{(name, label)} has weights {earlier} and {weight}: keep one")
            labels[label] = None
        return cls(labelled, labels)

    @classmethod
    def from_networkx(
        cls, graph: "nx.Graph", objects: Iterable[Name] | None = None, weight: str | None = "weight"
    ) -> Self:
        """Build from a bipartite networkx graph. Parallel edges add up.

        `objects` lists one side; by default it is the nodes whose ``bipartite`` attribute is 0.
        `weight` names the edge attribute that holds the weights, or is None to ignore them.
        """
        from ._networkx import networkx_parts

        return cls(*networkx_parts(graph, objects, weight))

    def to_networkx(self) -> "nx.Graph":
        """Return a networkx graph, with ``bipartite`` 0 on objects and 1 on labels.

        If a name stands on both sides, nodes are ``("object", name)`` and ``("label", name)``.
        """
        from ._networkx import networkx_graph

        return networkx_graph(self.matrix, self.objects, self.labels)

    def to_sparse(self) -> csr_array:
        """Return a copy of `matrix` that may be changed."""
        return self._matrix.copy()

    def to_pandas(self) -> "pd.DataFrame":
        """Return the weights as a dense table, objects down and labels across."""
        import pandas as pd

        index, columns = name_index(self.objects, "object"), name_index(self.labels, "label")
        return pd.DataFrame(self._matrix.toarray(), index, columns)

    @property
    def matrix(self) -> csr_array:
        """The weights, objects × labels, read-only: integers if all are whole, else floats."""
        # Each caller gets its own matrix object, because SciPy may replace a matrix's arrays in
        # place.
        return csr_array(self._matrix)

    @cached_property
    def edges(self) -> tuple[tuple[Name, Name], ...]:
        """Every ``(object, label)``, in the order of ``matrix.data``."""
        ends = zip(row_numbers(self._matrix).tolist(), self._matrix.indices.tolist(), strict=True)
        return tuple((self.objects[i], self.labels[j]) for i, j in ends)

    def labels_of(self, name: Name) -> tuple[Name, ...]:
        """Return the labels of an object."""
        return _neighbours(self._matrix, self._numbers["objects"][name], self.labels)

    def objects_of(self, label: Name) -> tuple[Name, ...]:
        """Return the objects that have a label."""
        return _neighbours(self._by_label, self._numbers["labels"][label], self.objects)

    def object_groups(self) -> tuple[tuple[Name, ...], ...]:
        """Group the objects with identical label sets, whatever the weights, as first seen.

        >>> LabelGraph({1: ["a"], 2: ["a", "b"], 3: ["a"]}).object_groups()
        ((1, 3), (2,))
        """
        group, first = twin_rows(self._matrix.sign())
        return tuple(tuple(self.objects[i] for i in rows) for rows in split_by(group, len(first)))

    def order_of(self, side: Side, names: Iterable[Name] | None) -> Array:
        """Return the row or column numbers of `names`, which list one whole side once.

        None stands for the graph's own order.
        """
        known = getattr(self, side)
        if names is None:
            return np.arange(len(known))
        names = as_names(as_sequence(names, side), side)
        order = np.fromiter(map(self._numbers[side].__getitem__, names), np.intp, len(names))
        uses = np.bincount(order, minlength=len(known))
        for wrong, fault in (uses > 1, "repeated"), (uses == 0, "missing"):
            if wrong.any():
                culprits = listing(repr(known[i]) for i in np.flatnonzero(wrong))
                raise InputError(f"an order lists each of the {side} once; {fault}: {culprits}")
        return order

    @cached_property
    def _numbers(self) -> dict[Side, Numbering]:
        return {side: Numbering(getattr(self, side), side[:-1]) for side in SIDES}

    @cached_property
    def _by_label(self) -> csr_array:
        return self._matrix.T.tocsr()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LabelGraph):
            return NotImplemented
        same_names = (self.objects, self.labels) == (other.objects, other.labels)
        return same_names and (self._matrix != other._matrix).nnz == 0

    def __hash__(self) -> int:
        return hash((self.objects, self.labels))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_matrix, (self._matrix, self.objects, self.labels)

    def __repr__(self) -> str:
        sizes = (len(self.objects), "object"), (len(self.labels), "label")
        sides = ", ".join(plural(*size) for size in sizes)
        return f"LabelGraph({sides}, {plural(self._matrix.nnz, 'edge')})"

    def _repr_html_(self) -> str:
        rows = []
        for i, name in enumerate(self.objects[:_SHOWN_ROWS]):
            weights = self._matrix.data[self._matrix.indptr[i] : self._matrix.indptr[i + 1]]
            own = zip(_neighbours(self._matrix, i, self.labels), weights, strict=True)
            rows.append((name, listing(a if w == 1 else f"{a} ({w:g})" for a, w in own)))
        cut = f", the first {_SHOWN_ROWS} objects" if len(self.objects) > _SHOWN_ROWS else ""
        return html_table(("object", "labels"), rows, f"{self!r}{cut}")


def _weighted_labels(name: Name, own: Iterable[Name]) -> Mapping[Name, Any]:
    if not isinstance(own, Mapping):
        return dict.fromkeys(as_names(own, f"the labels of {name!r}"), 1)
    for label, weight in own.items():
        if not isinstance(weight, Real | np.bool_):
            raise TypeError(f"the weight of {(name, label)} must be a number, not {weight!r}")
    return own


def _neighbours(matrix: csr_array, row: int, names: tuple[Name, ...]) -> tuple[Name, ...]:
    return tuple(names[j] for j in matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]])


def as_graph(given: Any) -> LabelGraph:
    """Return the graph of anything that `LabelGraph` takes."""
    if isinstance(given, LabelGraph):
        return given
    if hasattr(given, "itertuples"):
        if is_zero_one_frame(given):
            return LabelGraph.from_matrix(given)
        from meetlab.io import read_label_graph

        return read_label_graph(given)
    if hasattr(given, "items"):
        return LabelGraph(given)
    if hasattr(context := getattr(given, "context", given), "intent_bits"):
        rows = (members(row, context.attributes) for row in context.rows)
        return LabelGraph(dict(zip(context.objects, rows, strict=True)), context.attributes)
    raise TypeError(
        f"expected a LabelGraph, a Context, a dict or a DataFrame, not {type(given).__name__}; use "
        "LabelGraph.from_matrix, from_pairs or from_networkx"
    )
