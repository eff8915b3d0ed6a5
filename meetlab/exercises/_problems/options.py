"""Reading an instructor's own input, and refusing what a student could not work by hand."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

# This package loads its names on first use, so other lessons do not wait for SciPy.
import meetlab as ml
from meetlab.common.names import Name, as_names, unknown_name
from meetlab.errors import InputError, LimitError
from meetlab.families import Family
from meetlab.fca import Context

MOST_OBJECTS, MOST_ATTRIBUTES, MOST_SETS, MOST_ITEMS = 30, 20, 8, 20
MOST_CONCEPTS = MOST_EDGES = 40


def check_count(count: int, what: str, least: int, most: int) -> None:
    """Refuse a problem with too few or too many of something."""
    if count < least:
        raise InputError(f"this exercise needs {least} or more {what}, not {count}")
    if count > most:
        raise LimitError(
            f"this exercise takes up to {most} {what}, not {count:,}", "use a smaller input"
        )


def plain(name: Name) -> str | int:
    """Return a name that a student can type, and that prints as she would type it."""
    if isinstance(name, bool) or not isinstance(name, str | Integral):
        raise InputError(f"names in an exercise must be text or whole numbers; rename {name!r}")
    return str(name) if isinstance(name, str) else int(name)


def own_names(names: Any, what: str, known: Collection[Name], unit: str = "attribute") -> set[Any]:
    """Read a choice among the `known` objects or attributes."""
    chosen = as_names(names, what)
    for name in chosen:
        if name not in known:
            raise unknown_name(name, known, unit)
    return set(map(plain, chosen))


def own_family(sets: Any, name: str, most: int = MOST_SETS, most_items: int = MOST_ITEMS) -> Family:
    """Read a family that has an item."""
    family = Family(sets)
    check_count(len(family), f"sets in {name}", 1, most)
    check_count(len(family.items), f"items in {name}", 1, most_items)
    return Family(set(map(plain, members)) for members in family)


def own_context(table: Any, name: str, most: int = MOST_OBJECTS) -> Context:
    """Read a Context, or the dict that makes one."""
    K = Context(table)
    check_count(len(K.objects), "objects", 2, most)
    check_count(len(K.attributes), "attributes", 2, MOST_ATTRIBUTES)
    rows: dict[Name, Iterable[Name]] = {plain(o): K.intent([o]) for o in K.objects}
    return Context(rows, map(plain, K.attributes))


def own_graph(labelled: Any, name: str, most_edges: int = MOST_EDGES) -> ml.LabelGraph:
    """Read a LabelGraph, or the dict that makes one, with no weights and no lone node."""
    graph = ml.LabelGraph(labelled)
    check_count(graph.matrix.nnz, "edges", 2, most_edges)
    if (graph.matrix.data != 1).any():
        raise InputError("the exercises count each edge once; give a graph without weights")
    for side, linked in zip(["object", "label"], zip(*graph.edges, strict=True), strict=True):
        if lone := [node for node in getattr(graph, f"{side}s") if node not in linked]:
            raise InputError(f"the {side} {lone[0]!r} has no edge; leave it out")
    rows = {plain(o): graph.labels_of(o) for o in graph.objects}
    return ml.LabelGraph(rows, labels=map(plain, graph.labels))
