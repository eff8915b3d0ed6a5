"""The forms in which a search takes labels, and gives them back."""

import re
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from meetlab.common.names import Name, as_sequence, axis_names, is_missing, name_index, plural
from meetlab.errors import InputError
from meetlab.labels import LabelGraph


class LabelForm(NamedTuple):
    """The form in which labels were given, so that predictions can take the same one."""

    kind: str = "lists"  # or "one each", or a kind of table: "array", "sparse" or "frame"
    columns: tuple[Name, ...] = ()

    def written(self, rows: list[tuple[Name, ...]], index: Any = None) -> Any:
        """Return each row's labels, likeliest first, in this form. `index` is for a DataFrame."""
        if self.kind == "lists":
            return rows
        if self.kind == "one each":
            return np.array([row[0] for row in rows])
        table = LabelGraph(dict(enumerate(rows)), self.columns).to_sparse().astype(int)
        if self.kind == "frame":
            return pd.DataFrame(table.toarray(), index, name_index(self.columns))
        return table if self.kind == "sparse" else table.toarray()


def read_labels(
    labels: Any, X: Any, n_rows: int, names: Iterable[Name] | None = None
) -> tuple[LabelGraph, LabelForm]:
    """Read the labels of the rows of `X`, in any form that `SurpriseSearch.fit` takes.

    The rows are known by `names`, or else by a DataFrame's index, or else by their numbers.
    """
    index = list(X.index) if hasattr(X, "iloc") else None
    names = index if names is None and index != list(range(n_rows)) else names
    names = None if names is None else axis_names(names, n_rows, "names", "row")
    if hasattr(labels, "iloc"):
        labels = _aligned(labels, [list(one) for one in (index, names) if one is not None])
    elif hasattr(labels, "__array__"):
        labels = np.asarray(labels)
    graph, form = _as_graph(labels)
    if len(graph.objects) != n_rows:
        raise InputError(
            f"X has {plural(n_rows, 'row')}, but there are labels for {len(graph.objects):,}"
        )
    is_by_name = isinstance(labels, Mapping | LabelGraph)
    if names is None and set(graph.objects) != set(range(n_rows)):
        return graph, form
    names = range(n_rows) if names is None else names
    matrix = graph.matrix[graph.order_of("objects", names)] if is_by_name else graph.matrix
    return LabelGraph.from_matrix(matrix, names, graph.labels), form


def _aligned(labels: Any, indexes: list[list[Name]]) -> Any:
    """Put pandas labels in the order of the rows, if their index is one of the rows' `indexes`."""
    theirs, positions = list(labels.index), list(range(len(labels)))
    for ours in indexes:
        if ours == theirs or len(ours) != len(theirs):
            return labels
        if set(ours) == set(theirs) and positions not in (ours, theirs) and labels.index.is_unique:
            return labels.loc[ours]
    for ours in indexes:
        are_both_named = positions not in (ours, theirs)
        if set(ours) == set(theirs) or (are_both_named and set(ours) & set(theirs)):
            raise InputError(
                "the labels' index is the rows' in another order, or only in part; pass "
                "labels.loc[X.index] to match them by name, or labels.tolist() by position"
            )
    return labels


def _as_graph(labels: Any) -> tuple[LabelGraph, LabelForm]:
    if isinstance(labels, Mapping | LabelGraph):
        return LabelGraph(labels) if isinstance(labels, Mapping) else labels, LabelForm()
    if _is_table(labels):
        graph = LabelGraph.from_matrix(labels, objects=range(np.shape(labels)[0]))
        kind = "sparse" if issparse(labels) else "frame" if hasattr(labels, "columns") else "array"
        return graph, LabelForm(kind, graph.labels)
    rows = as_sequence(labels.tolist() if isinstance(labels, np.ndarray) else labels, "labels")
    if all(isinstance(label, str | Number | np.bool_) for label in rows):
        _check_single(rows)
        return LabelGraph({row: [label] for row, label in enumerate(rows)}), LabelForm("one each")
    return LabelGraph(dict(enumerate(rows))), LabelForm()


def _check_single(labels: Iterable[Name]) -> None:
    for label in dict.fromkeys(labels):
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
