"""Reading an instructor's own input, and refusing what a student could not work by hand."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from numbers import Integral
from typing import Any

# This package loads its names on first use, so other lessons do not wait for SciPy.
import meetlab as ml
from meetlab.common.names import Name, as_names, listing, unknown_name
from meetlab.errors import InputError, LimitError, as_count
from meetlab.families import Family
from meetlab.fca import Context

MOST_OBJECTS, MOST_ATTRIBUTES, MOST_SETS, MOST_ITEMS = 30, 20, 8, 20


def is_own(size: object, needed: Mapping[str, object], **optional: object) -> bool:
    """Say whether the instructor gave the input. It needs all of `needed`, and has its own size."""
    given = [name for name, value in {**needed, **optional}.items() if value is not None]
    if given and size is not None:
        raise InputError(f"size= is for a random problem; give either it or {given[0]}=")
    if given and (lacking := [f"{name}=" for name in needed if name not in given]):
        raise InputError(f"{given[0]}= needs {listing(lacking)} too")
    return bool(given)


def as_size(size: object, default: int, least: int, most: int) -> int:
    """Return the size of a random problem."""
    return default if size is None else as_count(size, "size", least, most)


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


def own_context(table: Any, most: int = MOST_OBJECTS) -> Context:
    """Read a Context, or the dict that makes one."""
    K = Context(table)
    check_count(len(K.objects), "objects", 2, most)
    check_count(len(K.attributes), "attributes", 2, MOST_ATTRIBUTES)
    rows: dict[Name, Iterable[Name]] = {plain(o): K.intent([o]) for o in K.objects}
    return Context(rows, map(plain, K.attributes))


def own_graph(labelled: Any, most_edges: int) -> ml.LabelGraph:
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
