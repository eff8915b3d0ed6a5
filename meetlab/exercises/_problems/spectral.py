"""Lesson 4: the spectral view."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

# This package loads its names on first use, so other lessons do not wait for SciPy.
import meetlab as ml
from meetlab.common.names import plural
from meetlab.errors import InputError

from .._judging.answers import (
    OBJECTS,
    as_number,
    as_order,
    as_set,
    check_known,
    first,
    number_judge,
)
from .._judging.functions import Case, FunctionTask
from ..notes import InNotebook, literal, table
from ..problem import Problem, Wrong
from .choices import crossed, neighbours, swapped
from .crossings import (
    MOST_SUMMED_EDGES,
    edge_name,
    graph_of,
    labels_by_object,
    show_drawing,
    small_graphs,
)
from .options import as_size, check_count, is_own, own_graph
from .samples import Rows, attributes_of, letters, random_rows, subsets


def _gaps(graph: ml.LabelGraph) -> list[int]:
    return [graph.objects.index(o) - graph.labels.index(a) for o, a in graph.edges]


def _rival_costs(graph: ml.LabelGraph) -> dict[str, float]:
    gaps = _gaps(graph)
    return {
        "Signs cancelled. Each edge adds its absolute difference.": abs(sum(gaps)),
        "Those are squares. This cost adds plain distances.": sum(gap**2 for gap in gaps),
        "That is the number of crossings, a different cost.": ml.count_crossings(graph),
    }


def arrangement_by_hand(rng: Random, *, graph: Any = None, size: int | None = None) -> Problem:
    if is_own(size, {"graph": graph}):
        graph = own_graph(graph, MOST_SUMMED_EDGES)
    else:
        n = as_size(size, 4, 4, 10)
        while True:
            graph = graph_of(random_rows(rng, n, letters(n), 1, 2))
            if len({ml.linear_arrangement_cost(graph), *_rival_costs(graph).values()}) == 4:
                break
    cost, mistakes = ml.linear_arrangement_cost(graph), _rival_costs(graph)
    return Problem(
        question=[
            "Let h be a node's position on its own side, from 1. Work out the linear arrangement"
            " cost: the sum of |h(u) − h(v)| over the edges u–v.",
            show_drawing(graph),
        ],
        judge=number_judge(cost, mistakes, "Add one distance for each edge, and none for others."),
        hints=[
            "Number the objects from 1 in their order, and then the labels likewise.",
            "An edge from the first object to the third label would add |1 − 3| = 2.",
        ],
        working=[
            table(["edge", *map(edge_name, graph.edges)], [["distance", *map(abs, _gaps(graph))]])
        ],
        solution=f"answer = {cost}",
        data={"graph": graph},
        mistakes=[*mistakes.values(), *neighbours(int(cost))],
    )


def _random_path(rng: Random, n: int) -> ml.LabelGraph:
    """Draw a path whose objects do not already stand in its order."""
    while True:
        chain, objects = rng.sample(letters(n - 1), n - 1), rng.sample(range(1, n + 1), n)
        if sorted(objects) not in (objects, objects[::-1]):
            links = [set(chain[max(i - 1, 0) : i + 1]) for i in range(n)]
            return graph_of(dict(sorted(zip(objects, links, strict=True))))


def _check_path(graph: ml.LabelGraph) -> None:
    from meetlab.common.sparse import components

    check_count(len(graph.objects), "objects", 3, MOST_SUMMED_EDGES)
    most_edges = max(graph.matrix.sum(axis=0).max(), graph.matrix.sum(axis=1).max())
    is_tree = len(graph.edges) == len(graph.objects) + len(graph.labels) - 1
    if most_edges > 2 or not is_tree or components(graph.matrix)[0] > 1:
        raise InputError(
            "the order can be told without computing only if the graph is one path;"
            " give a connected graph with no cycle and at most two edges at a node"
        )


def predict_fiedler(rng: Random, *, graph: Any = None, size: int | None = None) -> Problem:
    if is_own(size, {"graph": graph}):
        _check_path(graph := own_graph(graph, MOST_SUMMED_EDGES))
    else:
        graph = _random_path(rng, as_size(size, 6, 5, 12))
    rows = labels_by_object(graph)
    values = dict(zip(rows, ml.fiedler_vector(graph).object_array.tolist(), strict=True))
    expected = sorted(rows, key=values.__getitem__)
    # The wrong answers swap inner objects only: an end has one label, so it is known at a glance.
    one, other = rng.sample(range(1, len(rows) - 2) if len(rows) > 4 else range(2), 2)

    def judge(answer: Any) -> None:
        got = as_order(answer, "objects", graph.objects)
        if got not in (expected, expected[::-1]):
            u, v = next((u, v) for u, v in pairwise(got) if not rows[u] & rows[v])
            raise Wrong(
                f"Objects {u} and {v} are side by side, but share no label. The Fiedler vector"
                " keeps every edge short."
            )

    return Problem(
        question=[
            "Without computing an eigenvector, list the objects in the order of their Fiedler"
            " values. Either direction will do.",
            show_drawing(graph),
            InNotebook("Give a list, such as `[2, 1, 3]`."),
        ],
        judge=judge,
        hints=[
            "Objects that share a label get close values. Sketch the graph without the two lines.",
            "The graph is one path. Start from an object that shares a label with only one other.",
        ],
        working=[
            "The graph is a path, and along a path the Fiedler values only rise or only fall.",
            table(
                ["object", "labels", "value"],
                (
                    [o, ", ".join(map(str, graph.labels_of(o))), f"{values[o]:+.2f}"]
                    for o in expected
                ),
            ),
        ],
        solution=f"answer = {expected}",
        data={"graph": graph},
        mistakes=crossed(expected, partial(swapped, place=one), partial(swapped, place=other)),
    )


def _pieces(rows: Rows, removed: Any) -> int:
    """Count the components left without `removed`. Sets are faster here than a matrix."""
    pieces: list[set[Any]] = []
    for row in (rows[o] for o in rows if o not in removed):
        apart = [piece for piece in pieces if piece.isdisjoint(row)]
        pieces = [*apart, row.union(*(piece for piece in pieces if piece & row))]
    return len(pieces)


def _smallest_cut(rows: Rows, most: int) -> set[Any] | None:
    return next((set(s) for s in subsets(rows, most=most) if _pieces(rows, s) > 1), None)


def split_the_graph(rng: Random, *, graph: Any = None, size: int | None = None) -> Problem:
    if is_own(size, {"graph": graph}):
        graph = own_graph(graph, MOST_SUMMED_EDGES)
        cut = _smallest_cut(labels_by_object(graph), 3)
        if cut is None:
            raise InputError("no three objects split this graph; give one with fewer edges")
        if not cut:
            raise InputError("this graph is in pieces already; give a connected one")
    else:
        n, cut = as_size(size, 8, 6, 12), None
        while not cut or len(cut) != 2:
            graph = graph_of(random_rows(rng, n, letters(n - 2), 1, 3))
            cut = _smallest_cut(labels_by_object(graph), 2)
    rows, wanted = labels_by_object(graph), plural(len(cut), "object")

    def judge(answer: Any) -> None:
        got = as_set(answer)
        check_known(got, rows)
        if len(got) > len(cut):
            raise Wrong(f"Remove only {wanted}, not {len(got)}.")
        if _pieces(rows, got) == 1:
            raise Wrong("The other objects are still all linked, so 0 is an eigenvalue only once.")

    return Problem(
        question=[
            "A graph has the eigenvalue 0 once for each of its pieces."
            f" Find {wanted} whose removal makes 0 a repeated eigenvalue, so that no single Fiedler"
            " vector orders the rest. A label that is left with no object goes too.",
            show_drawing(graph),
            OBJECTS,
        ],
        judge=judge,
        hints=[
            "Look for a few objects that have few links to the rest.",
            f"One to remove can be object {first(cut)}.",
        ],
        working=[
            f"Without objects {literal(cut)} the graph has {_pieces(rows, cut)} pieces. Each can"
            " slide along the line at no cost, so each is ordered by itself."
        ],
        solution=f"answer = {literal(cut)}",
        data={"graph": graph},
    )


def _read_places(result: Any) -> dict[Any, float]:
    if not isinstance(result, Mapping):
        raise Wrong(f"Expected a dict from labels to numbers, not a {type(result).__name__}.")
    return {label: round(as_number(x), 6) for label, x in result.items()}


def _averaged(labels_of: Rows, x: dict[str, float]) -> dict[str, float]:
    from meetlab.labels.barycenter import barycenters

    matrix = graph_of(labels_of).matrix
    objects = barycenters(matrix, np.array(list(x.values())))
    return dict(zip(x, barycenters(matrix.T.tocsr(), objects).tolist(), strict=True))


def _recentred(x: dict[str, float]) -> dict[str, float]:
    return {label: value - sum(x.values()) / len(x) for label, value in x.items()}


def _averaging_cases() -> Iterator[Case]:
    rng = Random(0)
    for rows in small_graphs():
        labels = attributes_of(rows)
        x = dict(zip(labels, map(float, rng.sample(range(1, 10), len(labels))), strict=True))
        yield (rows, x), _read_places(_averaged(rows, x))


def _compare(got: Any, expected: Any, labels_of: Rows, x: Any) -> None:
    if set(got) != set(expected):
        raise Wrong("The keys of the result must be the labels.")
    if wrong := [label for label in expected if got[label] != expected[label]]:
        raise Wrong(f"Label {wrong[0]} is not at the mean of its objects' coordinates.")


_AVERAGE = FunctionTask(
    "average",
    ["labels_of", "x"],
    _averaging_cases,
    _read_places,
    _compare,
    mistakes={
        "The labels did not move. Return their new coordinates.": lambda labels_of, x: x,
        "The result is recentred. That is a later step: return the plain means.": (
            lambda labels_of, x: _recentred(_averaged(labels_of, x))
        ),
        "Those are sums. Divide each by the number of neighbours.": lambda labels_of, x: {
            a: sum(x[b] for row in labels_of.values() if a in row for b in row) for a in x
        },
    },
)


def write_averaging(rng: Random) -> Problem:
    return _AVERAGE.problem(
        question=[
            "Write the step that power iteration repeats: a sweep on real coordinates, with no"
            " sorting. Put each object at the mean coordinate of its labels, then each label at"
            " the mean coordinate of its objects.",
            "`labels_of` maps each object to its set of labels, and `x` maps each label to its"
            " coordinate. Every node has an edge. Return the labels' new coordinates as a dict,"
            " without recentring or rescaling them.",
        ],
        hints=[
            "First build a dict from each object to its coordinate.",
            "The objects of label `a` are `[o for o in labels_of if a in labels_of[o]]`.",
        ],
        working=(
            "Repeated alone, this shrinks a connected graph to a point. Recentred and rescaled"
            " after each step, it converges to the Fiedler vector."
        ),
        body="""
    def mean(values):
        return sum(values) / len(values)

    y = {o: mean([x[a] for a in labels]) for o, labels in labels_of.items()}
    return {a: mean([y[o] for o in y if a in labels_of[o]]) for a in x}
""",
    )


EXERCISES = [
    ("arrangement-by-hand", "by hand", "The cost of an arrangement", arrangement_by_hand),
    ("predict-fiedler", "by hand", "Predict the Fiedler order", predict_fiedler),
    ("split-the-graph", "construct", "Make 0 a repeated eigenvalue", split_the_graph),
    ("write-averaging", "write", "Write the averaging step", write_averaging),
]
