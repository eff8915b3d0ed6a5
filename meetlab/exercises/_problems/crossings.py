"""Lesson 3: crossings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, permutations, product
from random import Random
from statistics import fmean, median
from typing import Any

import numpy as np

# This package loads its names on first use, so other lessons do not wait for SciPy.
import meetlab as ml
from meetlab.errors import InputError
from meetlab.families.notation import format_item

from .._judging.answers import as_order, as_pair
from .._judging.functions import Case, FunctionTask
from .._judging.rubrics import Rubric, in_order, number_judge
from ..notes import Block, Code, table
from ..problem import Problem, Wrong
from .choices import neighbours, swapped
from .declaring import Sizes, by_hand, construct, redraw_unless, write
from .forms import Form
from .options import MOST_EDGES, own_graph
from .samples import Rows, attributes_of, letters, random_rows, subsets

_PAIR = "`(objects, labels)`"
# A student need not go through every edge to find a better drawing, so that graph may be larger.
_large_graph = partial(own_graph, most_edges=100)
# Barycenter must end this many crossings above the optimum, so that a student can beat it without
# finding the best drawing.
_GAP = 3
_SWEEP_RULE = (
    "Positions start at 1. Sort the objects by the mean position of their labels; then sort the"
    " labels by the mean new position of their objects. Ties keep their current order."
)


def graph_of(rows: Rows) -> ml.LabelGraph:
    """Return the graph, with its labels in alphabetical order."""
    return ml.LabelGraph(rows, labels=attributes_of(rows))


def labels_by_object(graph: ml.LabelGraph) -> Rows:
    """Return each object's set of labels."""
    return {o: set(graph.labels_of(o)) for o in graph.objects}


def edge_name(edge: tuple[Any, Any]) -> str:
    """Print an edge. A name with a space stands in quotes."""
    return "–".join(map(format_item, edge))


def show_drawing(graph: ml.LabelGraph) -> Code:
    """Show both orders, and the edges of each object on a line."""
    lines = ("  ".join(edge_name(e) for e in graph.edges if e[0] == o) for o in graph.objects)
    return Code(
        f"objects: {' '.join(map(format_item, graph.objects))}\n"
        f"labels:  {' '.join(map(format_item, graph.labels))}\n"
        "edges:   " + "\n         ".join(lines)
    )


def small_graphs() -> Iterator[Rows]:
    """Yield graphs with no lone node: all up to 3 objects × 2 labels, then random ones."""
    for labels, n in product(["a", "ab"], [1, 2, 3]):
        for rows in product(subsets(labels, least=1), repeat=n):
            if set().union(*rows) == set(labels):
                yield {o: set(row) for o, row in enumerate(rows, 1)}
    rng = Random(0)
    for n, labels in [(2, "abc"), (3, "abc"), (4, "abcd"), (6, "abcde")] * 8:
        yield random_rows(rng, n, labels)


def _lettered_rows(rng: Random, n: int, labels: str) -> Rows:
    """Draw objects named by letters, which cannot be taken for positions."""
    return dict(zip("PQRSTUVWXY", random_rows(rng, n, labels).values(), strict=False))


def _sweep(labels_of: Rows, objects: Any, labels: Any, flaw: str = "") -> tuple[Any, Any]:
    """Return both orders after a sweep. One of the `_FLAWS` makes it a wrong one."""
    objects_of = {a: [o for o in objects if a in labels_of[o]] for a in labels}
    centre: Any = {"sum": sum, "median": median}.get(flaw, fmean)

    def sort(side: Sequence[Any], linked: Any, other: Sequence[Any]) -> list[Any]:
        nodes = in_order(side) if flaw == "ties" else side
        return sorted(nodes, key=lambda u: centre([other.index(v) + 1 for v in linked[u]]))

    if flaw == "labels first":
        labels = sort(labels, objects_of, objects)
        return sort(objects, labels_of, labels), labels
    moved = sort(objects, labels_of, labels)
    if flaw == "half":
        return moved, list(labels)
    return moved, sort(labels, objects_of, objects if flaw == "stale" else moved)


_FLAWS = {
    "half": "Only the objects were sorted. A sweep then sorts the labels too.",
    "stale": "The labels were sorted by the objects' old positions. Use the new ones.",
    "labels first": "The labels were sorted first. A sweep starts with the objects.",
    "sum": "That sorts by the sum of the positions. Divide by the number of neighbours.",
    "median": "That sorts by the median position. The barycenter is the mean.",
    "ties": "Ties were broken by name. They must keep their current order.",
}


def _mistakes(got: Any, rows: Rows, objects: Any, labels: Any) -> Iterator[str]:
    return (why for flaw, why in _FLAWS.items() if got == _sweep(rows, objects, labels, flaw))


def _read_orders(answer: Any, objects: Any = None, labels: Any = None) -> tuple[Any, Any]:
    pair = as_pair(answer, _PAIR)
    return as_order(pair[0], "objects", objects), as_order(pair[1], "labels", labels)


def _orders_form(graph: ml.LabelGraph) -> Form:
    example = swapped(graph.objects[:3], 0), swapped(graph.labels[:2], 0)
    return Form(
        f"Give a pair of lists {_PAIR}, such as `{example}`.",
        lambda answer: _read_orders(answer, graph.objects, graph.labels),
        stub="answer = (..., ...)  # objects, labels",
    )


def _faults(got: Any, expected: Any, *arguments: Any) -> Iterator[str]:
    for side, ours, right in zip(["objects", "labels"], got, expected, strict=True):
        for u, v in combinations(as_order(ours, side, right), 2):
            if right.index(u) > right.index(v):
                yield (
                    f"The {side} {u} and {v} are the wrong way round. Compare their barycenters;"
                    " a tie keeps the current order."
                )


_RUBRIC = Rubric(_sweep, _read_orders, _faults, _mistakes)


@by_hand("Count the crossings", Sizes(4, 8, usual=4), graph=own_graph)
def crossings_by_hand(rng: Random, n: int, graph: ml.LabelGraph | None) -> Problem:
    if graph is None:
        graph = graph_of(random_rows(rng, n, letters(n), 1, 2))
        redraw_unless(n <= ml.count_crossings(graph) <= (n - 1) ** 2)
    count, place = ml.count_crossings(graph), graph.labels.index
    pairs = [(e, f) for e, f in combinations(graph.edges, 2) if e[0] != f[0]]
    crossing = [(e, f) for e, f in pairs if place(e[1]) > place(f[1])]
    later = {e: [edge_name(f) for edge, f in crossing if edge == e] for e, _ in crossing}
    lines = ([edge_name(e), len(edges), ", ".join(edges)] for e, edges in later.items())
    n_touching = sum(e[1] == f[1] for e, f in pairs)
    mistakes = {
        "That counts each crossing twice, once from each of its edges.": 2 * count,
        "Two edges that end at the same label touch, but do not cross.": count + n_touching,
    }
    return Problem(
        question=["How many pairs of edges cross in this drawing?", show_drawing(graph)],
        judge=number_judge(
            count, mistakes, "Take the edges in turn, and count the later edges that cross each."
        ),
        hints=[
            "Edges u–x and v–y cross when u is before v and x is after y.",
            "For each edge, count the edges from a later object to an earlier label.",
        ],
        working=[
            "An edge crosses those that run from a later object to an earlier label.",
            table(["edge", "count", "crosses"], lines),
        ],
        solution=f"answer = {count}",
        data={"graph": graph},
        mistakes=[*mistakes.values(), *neighbours(int(count))],
    )


@by_hand("One sweep by hand", Sizes(4, 10, usual=5), graph=own_graph)
def sweep_by_hand(rng: Random, n: int, own: ml.LabelGraph | None) -> Problem:
    graph = own or graph_of(_lettered_rows(rng, n, letters(n - 1)))
    rows, objects, labels = labels_by_object(graph), list(graph.objects), list(graph.labels)
    result = _sweep(rows, objects, labels)
    redraw_unless(own or (result[0] != objects and result[1] != labels))
    slips = [swapped(order, rng.randrange(max(len(order) - 1, 1))) for order in result]
    working: list[Block] = ["Sort the objects by the first table, then the labels by the second."]
    for step in islice(ml.ordering_steps(graph, "barycenter"), 1, 3):
        means = [Fraction(score).limit_denominator(MOST_EDGES) for score in step.scores.values()]
        working.append(table([step.side, *step.scores], [["barycenter", *means]]))
    return _orders_form(graph).problem(
        question=[f"Do one barycenter sweep. {_SWEEP_RULE}", show_drawing(graph)],
        judge=_RUBRIC.judge(rows, objects, labels),
        hints=[
            "Number the labels from 1, in order. An object with labels at 1 and 4 has mean 5/2.",
            f"The objects come out as {result[0]}. Number them from 1 in that order.",
        ],
        working=working,
        answer=result,
        data={"graph": graph},
        mistakes=[(slips[0], result[1]), (result[0], slips[1]), tuple(slips)],
    )


def _widest_gap(rows: Rows) -> int:
    """Return an upper bound on barycenter's excess crossings, to reject easy graphs quickly."""
    objects, labels = _sweep(rows, *_sweep(rows, list(rows), attributes_of(rows)))
    edges = np.array([[a in rows[o] for a in labels] for o in objects], dtype=int)
    places = np.array(list(permutations(range(len(labels)))))
    # costs[k, i, j] counts the crossings of objects i and j, with i first and the labels in order
    # k.
    costs = edges @ (places[:, :, None] > places[:, None, :]) @ edges.T
    least = np.triu(np.minimum(costs, costs.transpose(0, 2, 1)), 1).sum(axis=(1, 2)).min()
    return int(np.triu(costs[0], 1).sum() - least)


@construct("Beat barycenter", Sizes(5, 10, usual=5), graph=_large_graph)
def beat_barycenter(rng: Random, n: int, own: ml.LabelGraph | None) -> Problem:
    if own is None:
        rows = _lettered_rows(rng, n, letters(n))
        redraw_unless(n > 6 or _widest_gap(rows) >= _GAP)
    graph = own or graph_of(rows)
    stuck = ml.minimize_crossings(graph, "barycenter")
    better = ml.minimize_crossings(graph, "sifting", start=stuck)
    redraw_unless(own or better.crossings <= stuck.crossings - _GAP)
    if better.crossings == stuck.crossings:
        better = ml.minimize_crossings(graph, "auto", start=stuck)
    if better.crossings == stuck.crossings:
        raise InputError(
            f"no drawing was found with fewer crossings than barycenter's {stuck.crossings}",
            "list the nodes in another order",
            "use another graph",
        )

    def judge(orders: Any) -> None:
        if (count := ml.count_crossings(graph, *orders)) >= stuck.crossings:
            raise Wrong(f"That has {count} crossings, and barycenter gets {stuck.crossings}.")

    return _orders_form(graph).problem(
        question=[
            f"From this start, barycenter gets no lower than {stuck.crossings}. Find a drawing"
            " with fewer crossings.",
            show_drawing(graph),
        ],
        judge=judge,
        hints=[
            "Put labels side by side when they share an object, and a rare label at an end.",
            f"One better drawing has the labels in the order {list(better.labels)}.",
        ],
        working=[
            "Barycenter sorts by means, and never counts crossings. Start from its drawing, and"
            " move nodes to where they cross less. The count can come down to"
            f" {better.crossings}."
        ],
        answer=(list(better.objects), list(better.labels)),
        data={"graph": graph},
    )


def _cases(rng: Random) -> Iterator[Case]:
    for rows in small_graphs():
        starts = list(product(permutations(islice(rows, 4)), permutations(attributes_of(rows))))
        for objects, labels in rng.sample(starts, min(len(starts), 4)):
            yield rows, [*islice(rows, 4, None), *objects], list(labels)


@write("Write a barycenter sweep")
def write_sweep(rng: Random) -> Problem:
    return FunctionTask("sweep(labels_of, objects, labels)", _cases, _RUBRIC).problem(
        question=[
            f"Write one barycenter sweep. {_SWEEP_RULE}",
            "`labels_of` maps each object to its set of labels, and the lists `objects` and"
            f" `labels` are the current orders. Every node has an edge. Return the new {_PAIR}.",
        ],
        hints=[
            "`labels.index(a) + 1` is the position of label `a`.",
            "`sorted(objects, key=...)` returns a new list, and leaves ties in their order.",
            "The objects of label `a` are `[o for o in objects if a in labels_of[o]]`.",
        ],
        working="Python's sort is stable, so ties need no code. The second sort sees the first.",
        body="""
    def barycenter(neighbours, order):
        return sum(order.index(v) + 1 for v in neighbours) / len(neighbours)

    objects_of = {a: [o for o in objects if a in labels_of[o]] for a in labels}
    objects = sorted(objects, key=lambda o: barycenter(labels_of[o], labels))
    labels = sorted(labels, key=lambda a: barycenter(objects_of[a], objects))
    return objects, labels
""",
    )
