"""What the crossing scenes say: numbers, the arithmetic of one node, rules and endings."""

from functools import lru_cache
from math import isclose
from typing import NamedTuple

import numpy as np

from meetlab.common.names import plural
from meetlab.labels import LabelGraph, OrderingStep
from meetlab.labels.graph import Side

from ..parts import spoken
from .run import Run

OPPOSITE: dict[Side, Side] = {"objects": "labels", "labels": "objects"}

RULES = {
    "barycenter": "Sort one side by the mean position of each node's neighbours, then the other "
    "side. Stop when a drawing repeats.",
    "median": "Sort one side by the middle position among each node's neighbours, then the other "
    "side. Stop when a drawing repeats.",
    "spectral": "Give each node its value in the Fiedler vector, which keeps neighbours close, "
    "and sort by it once.",
    "sifting": "Try one node at every place and leave it at the best. Stop when no node moves.",
    "exact": "Search until it is proved that no drawing has fewer crossings.",
    "auto": "Merge nodes with the same neighbours, find a good rough order, then improve it.",
}
_PHASES = {
    "Fiedler order": "sorts both sides by the Fiedler vector",
    "label search": "tries many orders of the smaller side, and lets the other side follow",
    "weighted barycenters": "sorts the free side by where its neighbours are",
    "sifting": "moves single nodes to better places",
}


@lru_cache(1024)
def number(value: float) -> str:
    """Write a number briefly.

    >>> number(1200), number(8 / 3), number(2.5), number(-0.00123)
    ('1,200', '2.67', '2.5', '−0.00123')
    """
    if 0 < abs(value) < 1 or abs(value) >= 1e15:
        return f"{value:.3g}".replace("-", "−")
    return f"{value:z,.2f}".rstrip("0").rstrip(".").replace("-", "−")


def crossings(step: OrderingStep) -> str:
    """Write the crossings of a drawing, with their noun."""
    kind = "" if (step.graph.matrix.data == 1).all() else "weighted "
    return f"{number(step.crossings)} {kind}crossing{'' if step.crossings == 1 else 's'}"


def sizes(graph: LabelGraph) -> str:
    """Write how many nodes each side has."""
    return f"{plural(len(graph.objects), 'object')} and {plural(len(graph.labels), 'label')}"


def name_of(graph: LabelGraph, side: Side, node: int) -> str:
    """Write a node's name for a sentence."""
    return spoken([getattr(graph, side)[node]])


class Working(NamedTuple):
    """How a node gets its barycenter or median: its neighbours' positions, top down."""

    method: str
    side: Side
    name: str
    position: int
    positions: list[int]
    weights: list[float]
    score: float

    @classmethod
    def of_side(cls, method: str, before: OrderingStep, step: OrderingStep) -> dict[int, "Working"]:
        """Collect the numbers behind each node's score in a "sort" step."""
        side, table, workings = step.side or "objects", step.graph.matrix.toarray(), {}
        order, opposite = before.orders(side)
        for position, node in enumerate(order.tolist(), 1):
            row = (table if side == "objects" else table.T)[node, opposite]
            at, weights = (np.flatnonzero(row) + 1).tolist(), row[row != 0].tolist()
            name, score = name_of(step.graph, side, node), float(step.score_arrays[side][node])
            workings[node] = cls(method, side, name, position, at, weights, score)
        return workings

    @property
    def is_weighted(self) -> bool:
        """Whether any of the node's edges has a weight other than 1."""
        return any(weight != 1 for weight in self.weights)

    def weight_list(self) -> str:
        """Return the weights, written out."""
        return ", ".join(f"{weight:g}" for weight in self.weights)

    def fraction(self) -> tuple[str, str]:
        """Return the barycenter's numerator and denominator, written out."""
        if not self.is_weighted:
            return " + ".join(map(str, self.positions)), str(len(self.positions))
        terms = (f"{w:g}×{p}" for w, p in zip(self.weights, self.positions, strict=True))
        return " + ".join(terms), " + ".join(f"{w:g}" for w in self.weights)

    def result(self) -> str:
        """Return the end of the equation."""
        return f"{'=' if round(self.score, 2) == self.score else '≈'} {number(self.score)}"

    def middle(self) -> list[int]:
        """Return the one or two positions that the median comes from."""
        above = max(p for p in self.positions if p <= self.score)
        return sorted({above, min(p for p in self.positions if p >= self.score)})

    def sentence(self) -> str:
        """Return the arithmetic as a caption."""
        noun = OPPOSITE[self.side][:-1]
        if not self.positions:
            return f"{self.name} has no {noun}, so it has no {self.method} and keeps its place."
        if len(self.positions) == 1:
            at = self.positions[0]
            return f"{self.name} has one {noun}, at position {at}, so its {self.method} is {at}."
        where = f"The {noun}s of {self.name} are at positions {', '.join(map(str, self.positions))}"
        if self.is_weighted:
            where += f" with weights {self.weight_list()}"
        if self.method == "barycenter":
            top, bottom = self.fraction()
            bottom = f"({bottom})" if self.is_weighted else bottom
            return f"{where}, so its barycenter is ({top}) / {bottom} {self.result()}."
        if len(middle := self.middle()) == 2:
            how = f"halfway between {middle[0]} and {middle[1]}"
        else:
            how = "where half the weight is reached" if self.is_weighted else "the middle one"
        return f"{where}, so its median is {number(self.score)}, {how}."


def change(before: OrderingStep, after: OrderingStep) -> str:
    """Say what became of the crossings."""
    old, new = number(before.crossings), number(after.crossings)
    if isclose(before.crossings, after.crossings, rel_tol=1e-12):
        return f"the crossings stay at {new}"
    verb = "fall" if after.crossings < before.crossings else "rise"
    return f"the crossings {verb} from {old} to {new}"


def opening(run: Run) -> str:
    """Return the first caption."""
    free = "both sides" if run.fixed is None else f"the {OPPOSITE[run.fixed]} only"
    return (
        f"In their starting order, {sizes(run.start.graph)} give {crossings(run.start)}; "
        f"the {run.method} method will reorder {free}."
    )


def step_caption(method: str, before: OrderingStep, step: OrderingStep) -> str:
    """Say what a step did to a whole side, or to both."""
    sides = f"the {step.side}" if step.side else "both sides"
    if step.phase:
        did = _PHASES.get(step.phase, "improves the drawing")
        return f"Phase {step.sweep} ({step.phase}) {did}: {change(before, step)}."
    if step.kind == "sort" and step.side:
        if np.array_equal(before.orders(step.side)[0], step.orders(step.side)[0]):
            return f"Sweep {step.sweep}: {sides} are already in order of {method}, so none moves."
        did = f"Sweep {step.sweep} sorts {sides} by {method}"
    elif step.kind == "sift":
        did = f"Sweep {step.sweep} moves each of {sides} to its best place"
    elif step.kind == "spectral":
        did = f"One sort puts {sides} in order of Fiedler value"
    else:
        did = f"The exact search finds the best order of {sides}"
    return f"{did}: {change(before, step)}."


def ending(run: Run) -> str:
    """Say why the run stopped, and what it returns."""
    steps, best, is_cut = run.trace
    last = steps[-1]
    if is_cut:
        return (
            f"The graph is large, so the run is cut in sweep {last.sweep}; the best drawing so far "
            f"has {crossings(best)}, and minimize_crossings runs to the end."
        )
    if run.method == "spectral":
        return (
            "The spectral method sorts once, without counting crossings, and stops: its drawing "
            f"has {crossings(best)}, against {number(run.start.crossings)} at the start."
        )
    if run.method == "exact":
        held = f" with the {run.fixed} fixed" if run.fixed else ""
        return f"The search is complete: no drawing{held} has fewer than {crossings(best)}."
    unit = "phase" if run.method == "auto" else "sweep"
    if run.method == "auto":
        why = "The last phase is over"
    elif run.method == "sifting":
        why = f"Sweep {last.sweep} moved no node, so sifting stops"
    else:
        why = f"Sweep {last.sweep} ended on a drawing seen before, so more sweeps would only repeat"
    when = f"from {unit} {best.sweep}" if best.sweep else "the starting one"
    doubt = ", though fewer may be possible" if best.crossings else ""
    return f"{why}; the best drawing, {when}, has {crossings(best)}{doubt}."
