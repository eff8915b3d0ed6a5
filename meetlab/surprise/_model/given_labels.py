"""The forms in which a search takes labels, and gives them back."""

import re
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.sparse import issparse

from meetlab.common.names import Name, as_sequence, is_missing, name_index, plural
from meetlab.errors import InputError
from meetlab.labels import LabelGraph


def aligned(labels: Any, X: Any, names: Sequence[Name] | None = None) -> Any:
    """Put pandas labels in the order of the rows, if their index holds the rows' names."""
    if not hasattr(labels, "iloc"):
        return np.asarray(labels) if hasattr(labels, "__array__") else labels
    theirs, positions = list(labels.index), list(range(len(labels)))
    indexes = [
        list(one) for one in (X.index if hasattr(X, "iloc") else None, names) if one is not None
    ]
    for ours in indexes:
        if ours == theirs or len(ours) != len(theirs):
            return labels
        if set(ours) == set(theirs) and positions not in (ours, theirs) and labels.index.is_unique:
            return labels.loc[ours]
    for ours in indexes:
        if set(ours) == set(theirs) or (
            positions not in (ours, theirs) and set(ours) & set(theirs)
        ):
            raise InputError(
                "the labels' index is the rows' in another order, or only in part; pass "
                "labels.loc[X.index] to match them by name, or labels.tolist() by position"
            )
    return labels


def as_graph(labels: Any, n_objects: int, names: Sequence[Name] | None = None) -> LabelGraph:
    """Read any form of labels that `SurpriseSearch.fit` takes."""
    if isinstance(labels, Mapping):
        labels = LabelGraph(labels)
    if isinstance(labels, LabelGraph):
        graph = labels
    elif _is_table(labels):
        graph = LabelGraph.from_matrix(labels, objects=range(np.shape(labels)[0]))
    elif _is_one_each(labels):
        graph = LabelGraph({row: [label] for row, label in enumerate(_single_labels(labels))})
    else:
        rows = labels.tolist() if isinstance(labels, np.ndarray) else labels
        graph = LabelGraph(dict(enumerate(as_sequence(rows, "labels"))))
    if len(graph.objects) != n_objects:
        raise InputError(
            f"X has {plural(n_objects, 'row')}, but there are labels for {len(graph.objects):,}"
        )
    if names is None:
        # Rows without names are known by their numbers.
        if graph is not labels or set(graph.objects) != set(range(n_objects)):
            return graph
        names = range(n_objects)
    matrix = graph.matrix[graph.order_of("objects", names)] if graph is labels else graph.matrix
    return LabelGraph.from_matrix(matrix, names, graph.labels)


class LabelForm(NamedTuple):
    """The form in which labels were given, so that predictions can take the same one."""

    kind: Literal["lists", "one each", "array", "sparse", "frame"] = "lists"
    columns: tuple[Name, ...] = ()

    @classmethod
    def of(cls, labels: Any, graph: LabelGraph) -> Self:
        if _is_table(labels):
            is_frame = hasattr(labels, "columns")
            return cls(
                "sparse" if issparse(labels) else "frame" if is_frame else "array", graph.labels
            )
        return cls("one each" if _is_one_each(labels) else "lists")

    def written(self, rows: list[tuple[Name, ...]], index: Any = None) -> Any:
        """Return each row's labels, likeliest first, in this form. `index` is for a DataFrame."""
        if self.kind == "lists":
            return rows
        if self.kind == "one each":
            return np.array([row[0] for row in rows])
        table = LabelGraph(dict(enumerate(rows)), self.columns).to_sparse().astype(int)
        if self.kind == "frame":
            import pandas as pd

            return pd.DataFrame(table.toarray(), index, name_index(self.columns))
        return table if self.kind == "sparse" else table.toarray()


def _is_one_each(labels: Any) -> bool:
    is_sequence = isinstance(labels, list | tuple | np.ndarray) or hasattr(labels, "iloc")
    return is_sequence and all(isinstance(label, str | Number | np.bool_) for label in labels)


def _single_labels(labels: Any) -> tuple[Name, ...]:
    found = as_sequence(labels, "labels")
    for label in dict.fromkeys(found):
        if isinstance(label, float) and not label.is_integer() and not is_missing(label):
            raise InputError(
                f"labels name classes, but {label} looks like a continuous measurement",
                "cut the values into named ranges",
            )
        if isinstance(label, str) and (mark := re.search("[|;,、]", label)):
            raise InputError(
                f"{label!r} could be one label or several",
                f"give each object a list, such as {label.split(mark[0])!r} or {[label]!r}",
            )
    return found


def _is_table(labels: Any) -> bool:
    if issparse(labels) or hasattr(labels, "columns"):
        return True
    if isinstance(labels, np.ndarray):
        # An integer array with values above 1 lists label names, and is not a table of 0s and 1s.
        is_named = labels.dtype.kind in "iu" and labels.max(initial=0) > 1
        return labels.ndim == 2 and labels.dtype.kind in "biuf" and not is_named
    # Rows of 0s and 1s are a table. Read as names, [0, 1, 0] and [1, 0, 0] would be the same
    # labels.
    return (
        isinstance(labels, list | tuple)
        and all(isinstance(row, list | tuple | np.ndarray) for row in labels)
        and len({len(row) for row in labels}) == 1
        and len(labels[0]) > 1
        and all(value in (0, 1) for row in labels for value in row)
    )
