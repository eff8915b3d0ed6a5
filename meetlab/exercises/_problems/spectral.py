"""Lesson 4: the spectral view."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from meetlab.common.sparse import components
from meetlab.labels import count_crossings, fiedler_vector, linear_arrangement_cost
from meetlab.labels.barycenter import barycenters

from .._judging.answers import as_number, as_order, as_set, check_known, number_judge
from .._judging.functions import Case, FunctionTask
from ..notes import literal, table
from ..problem import Problem, Wrong
from .crossings import graph_of, show_drawing, small_graphs
from .samples import Rows, attributes_of, random_rows, subsets


def arrangement_by_hand(rng: Random) -> Problem:
    while True:
        rows = random_rows(rng, 4, "abcd", 1, 2)
        graph = graph_of(rows)
        gaps = {f"{o}–{a}": o - "abcd".index(a) - 1 for o in rows for a in sorted(rows[o])}
        cost = linear_arrangement_cost(graph)
        mistakes = {
            "Signs cancelled. Each edge adds its absolute difference.": abs(sum(gaps.values())),
            "Those are squares. This cost adds plain distances.": sum(g**2 for g in gaps.values()),
            "That is the number of crossings, a different cost.": count_crossings(graph),
        }
        if len({cost, *mistakes.values()}) == 4:
            break
    return Problem(
        question=[
            "Let h be a node's position on its own side, from 1. Work out the linear arrangement"
            " cost: the sum of |h(u) − h(v)| over the edges u–v.",
            show_drawing(graph),
        ],
        judge=number_judge(cost, mistakes, "Add one distance for each edge, and none for others."),
        hints=["Label a is at 1, b at 2, c at 3 and d at 4.", "An edge 1–c would add |1 − 3| = 2."],
        working=[table(["edge", *gaps], [["distance", *map(abs, gaps.values())]])],
        solution=f"answer = {cost}",
        data={"graph": graph},
    )


def predict_fiedler(rng: Random) -> Problem:
    chain, objects = rng.sample("abcde", 5), rng.sample(range(1, 7), 6)
    links = [set(chain[max(i - 1, 0) : i + 1]) for i in range(6)]
    rows = dict(sorted(zip(objects, links, strict=True)))
    graph = graph_of(rows)
    values = dict(zip(rows, fiedler_vector(graph).object_array.tolist(), strict=True))
    expected = sorted(rows, key=values.__getitem__)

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
            "Give a list, such as `[2, 1, 3]`.",
        ],
        judge=judge,
        hints=[
            "Objects that share a label get close values. Sketch the graph without the two lines.",
            "The graph is one path. Start from an object that has a single label.",
        ],
        working=[
            "The graph is a path, and along a path the Fiedler values only rise or only fall.",
            table(
                ["object", "labels", "value"],
                ([o, " ".join(sorted(rows[o])), f"{values[o]:+.2f}"] for o in expected),
            ),
        ],
        solution=f"answer = {expected}",
        data={"graph": graph},
    )


def _pieces(rows: Rows, removed: Any) -> int:
    return components(graph_of({o: rows[o] for o in rows if o not in removed}).matrix)[0]


def split_the_graph(rng: Random) -> Problem:
    while True:
        rows = random_rows(rng, 8, "abcdef", 1, 3)
        cut = next((set(s) for s in subsets(rows, most=2) if _pieces(rows, s) > 1), set())
        if len(cut) == 2:
            break

    def judge(answer: Any) -> None:
        got = as_set(answer)
        check_known(got, rows)
        if len(got) > 2:
            raise Wrong(f"Remove only two objects, not {len(got)}.")
        if _pieces(rows, got) == 1:
            raise Wrong("The other objects are still all linked, so 0 is an eigenvalue only once.")

    return Problem(
        question=[
            "A graph has the eigenvalue 0 once for each of its pieces. Find two"
            " objects whose removal makes 0 a repeated eigenvalue, so that no single Fiedler"
            " vector orders the rest. A label that is left with no object goes too.",
            show_drawing(graph_of(rows)),
            "Give a set, such as `{1, 3}`.",
        ],
        judge=judge,
        hints=[
            "Look for a few objects that only two others link to the rest.",
            f"One of the two can be object {min(cut)}.",
        ],
        working=[
            f"Without objects {literal(cut)} the graph has {_pieces(rows, cut)} pieces. Each can"
            " slide along the line at no cost, so each is ordered by itself."
        ],
        solution=f"answer = {literal(cut)}",
        data={"graph": graph_of(rows)},
    )


def _read_places(result: Any) -> dict[Any, float]:
    if not isinstance(result, Mapping):
        raise Wrong(f"Expected a dict from labels to numbers, not a {type(result).__name__}.")
    return {label: round(as_number(x), 6) for label, x in result.items()}


def _averaged(labels_of: Rows, x: dict[str, float]) -> dict[str, float]:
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
