"""Lesson 4: the spectral view."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Any

# This package loads its names on first use, so other lessons do not wait for SciPy.
import meetlab as ml
from meetlab.common.names import plural
from meetlab.errors import InputError

from .._judging.answers import as_float, as_order
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, check_known, first, number_judge
from ..notes import InNotebook, literal, table
from ..problem import Problem, Wrong
from .choices import crossed, neighbours, swapped
from .crossings import edge_name, graph_of, labels_by_object, show_drawing, small_graphs
from .declaring import Sizes, by_hand, construct, redraw_unless, write
from .forms import set_form
from .options import MOST_EDGES, check_count, own_graph
from .samples import Rows, attributes_of, letters, random_rows, subsets


@by_hand("The cost of an arrangement", Sizes(4, 10, usual=4), graph=own_graph)
def arrangement_by_hand(rng: Random, n: int, own: ml.LabelGraph | None) -> Problem:
    graph = own or graph_of(random_rows(rng, n, letters(n), 1, 2))
    cost = ml.linear_arrangement_cost(graph)
    gaps = [graph.objects.index(o) - graph.labels.index(a) for o, a in graph.edges]
    mistakes = {
        "Signs cancelled. Each edge adds its absolute difference.": abs(sum(gaps)),
        "Those are squares. This cost adds plain distances.": sum(gap**2 for gap in gaps),
        "That is the number of crossings, a different cost.": ml.count_crossings(graph),
    }
    redraw_unless(own or len({cost, *mistakes.values()}) == 4)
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
        working=[table(["edge", *map(edge_name, graph.edges)], [["distance", *map(abs, gaps)]])],
        solution=f"answer = {cost}",
        data={"graph": graph},
        mistakes=[*mistakes.values(), *neighbours(int(cost))],
    )


def _random_path(rng: Random, n: int) -> ml.LabelGraph:
    """Draw a path whose objects do not already stand in its order."""
    chain, objects = rng.sample(letters(n - 1), n - 1), rng.sample(range(1, n + 1), n)
    redraw_unless(sorted(objects) not in (objects, objects[::-1]))
    links = [set(chain[max(i - 1, 0) : i + 1]) for i in range(n)]
    return graph_of(dict(sorted(zip(objects, links, strict=True))))


def _own_path(labelled: Any, name: str) -> ml.LabelGraph:
    graph = own_graph(labelled, name)
    check_count(len(graph.objects), "objects", 3, MOST_EDGES)
    most_edges = max(graph.matrix.sum(axis=0).max(), graph.matrix.sum(axis=1).max())
    is_tree = len(graph.edges) == len(graph.objects) + len(graph.labels) - 1
    if most_edges > 2 or not is_tree or _pieces(labels_by_object(graph), ()) > 1:
        raise InputError(
            "the order can be told without computing only if the graph is one path;"
            " give a connected graph with no cycle and at most two edges at a node"
        )
    return graph


@by_hand("Predict the Fiedler order", Sizes(5, 12, usual=6), graph=_own_path)
def predict_fiedler(rng: Random, n: int, own: ml.LabelGraph | None) -> Problem:
    graph = own or _random_path(rng, n)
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

    lines = ([o, ", ".join(map(str, graph.labels_of(o))), f"{values[o]:+.2f}"] for o in expected)
    return Problem(
        question=[
            "Without computing an eigenvector, list the objects in the order of their Fiedler"
            " values. Either direction will do.",
            show_drawing(graph),
            InNotebook(f"Give a list, such as `{swapped(graph.objects[:3], 0)}`."),
        ],
        judge=judge,
        hints=[
            "Objects that share a label get close values. Sketch the graph without the two lines.",
            "The graph is one path. Start from an object that shares a label with only one other.",
        ],
        working=[
            "The graph is a path, and along a path the Fiedler values only rise or only fall.",
            table(["object", "labels", "value"], lines),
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


@construct("Make 0 a repeated eigenvalue", Sizes(6, 12, usual=8), graph=own_graph)
def split_the_graph(rng: Random, n: int, own: ml.LabelGraph | None) -> Problem:
    rows = labels_by_object(own) if own else random_rows(rng, n, letters(n - 2), 1, 3)
    cut = next((set(s) for s in subsets(rows, most=3 if own else 2) if _pieces(rows, s) > 1), None)
    redraw_unless(own or (cut and len(cut) == 2))
    if cut is None:
        raise InputError("no three objects split this graph; give one with fewer edges")
    if not cut:
        raise InputError("this graph is in pieces already; give a connected one")
    graph, wanted = own or graph_of(rows), plural(len(cut), "object")

    def judge(got: set[Any]) -> None:
        check_known(got, rows)
        if len(got) > len(cut):
            raise Wrong(f"Remove only {wanted}, not {len(got)}.")
        if _pieces(rows, got) == 1:
            raise Wrong("The other objects are still all linked, so 0 is an eigenvalue only once.")

    return set_form("objects", rows).problem(
        question=[
            "A graph has the eigenvalue 0 once for each of its pieces."
            f" Find {wanted} whose removal makes 0 a repeated eigenvalue, so that no single Fiedler"
            " vector orders the rest. A label that is left with no object goes too.",
            show_drawing(graph),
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
        answer=cut,
        data={"graph": graph},
    )


def _read_places(result: Any) -> dict[Any, float]:
    if not isinstance(result, Mapping):
        raise Wrong(f"Expected a dict from labels to numbers, not a {type(result).__name__}.")
    return {label: round(as_float(x), 6) for label, x in result.items()}


def _averaged(labels_of: Rows, x: Any, centre: Callable[..., float] = fmean) -> dict[str, float]:
    y = {o: centre(x[a] for a in labels) for o, labels in labels_of.items()}
    return {a: centre(y[o] for o in y if a in labels_of[o]) for a in x}


def _cases(rng: Random) -> Iterator[Case]:
    for rows in small_graphs():
        labels = attributes_of(rows)
        places = map(float, rng.sample(range(1, 10), len(labels)))
        yield rows, dict(zip(labels, places, strict=True))


def _faults(got: Any, expected: Any, labels_of: Rows, x: Any) -> Iterator[str]:
    if set(got) != set(expected):
        yield "The keys of the result must be the labels."
    elif wrong := [label for label in expected if got[label] != expected[label]]:
        yield f"Label {wrong[0]} is not at the mean of its objects' coordinates."


def _mistakes(got: Any, labels_of: Rows, x: Any) -> Iterator[str]:
    means = _averaged(labels_of, x)
    if got == x:
        yield "The labels did not move. Return their new coordinates."
    if got == _read_places({a: means[a] - sum(means.values()) / len(x) for a in x}):
        yield "The result is recentred. That is a later step: return the plain means."
    if got == _averaged(labels_of, x, centre=sum):
        yield "Those are sums. Divide each by the number of neighbours."


_RUBRIC = Rubric(_averaged, _read_places, _faults, _mistakes)


@write("Write the averaging step")
def write_averaging(rng: Random) -> Problem:
    return FunctionTask("average(labels_of, x)", _cases, _RUBRIC).problem(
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
