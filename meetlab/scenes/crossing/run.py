"""One run of an ordering method, as far as a widget can afford to follow it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from meetlab.labels import LabelGraph, OrderingStep, ordering_steps
from meetlab.labels.graph import Side

from ..scene import MAX_STEPS

#: Up to this many nodes a side, and this many edges, a graph is drawn node by node.
MOST_DRAWN_NODES, MOST_DRAWN_EDGES = 30, 200
#: A run is cut when its steps have visited about this many nodes and edges.
MOST_WORK = 60_000_000
_WORK_OF_ANY_STEP = 1_000


def is_small(graph: LabelGraph) -> bool:
    """Tell whether a graph is drawn node by node, and not as a matrix."""
    return max(graph.matrix.shape) <= MOST_DRAWN_NODES and graph.matrix.nnz <= MOST_DRAWN_EDGES


class Trace(NamedTuple):
    """The steps of a run from its start, the one that it returns, and whether it was cut."""

    steps: list[OrderingStep]
    best: OrderingStep
    is_cut: bool


@dataclass(frozen=True)
class Run:
    """A method and its starting drawing. It runs once, when `trace` is first read."""

    start: OrderingStep
    method: str
    fixed: Side | None

    @cached_property
    def trace(self) -> Trace:
        """The steps. Of a large graph, only the last step on each side in each sweep is kept."""
        graph = self.start.graph
        size, keeps_all = graph.matrix.nnz + sum(graph.matrix.shape), is_small(graph)
        steps: list[OrderingStep] = []
        work, is_cut = 0, False
        for step in ordering_steps(graph, self.method, self.start, self.fixed):
            # A step may need two pictures, hence half of MAX_STEPS. Only sorting and sifting run
            # long enough to be cut.
            is_long = work > MOST_WORK or len(steps) > MAX_STEPS // 2 - MOST_DRAWN_NODES * 2
            if is_cut := is_long and step.kind in ("sort", "sift"):
                break
            # Counting the crossings is most of the work of a step.
            work += _WORK_OF_ANY_STEP + (size if step.known_crossings is None else size // 20)
            is_minor = step.kind == "sift" and not keeps_all
            if is_minor and (steps[-1].sweep, steps[-1].side) == (step.sweep, step.side):
                steps.pop()
            steps.append(step)
        candidates = steps[1:] if self.method == "spectral" else steps
        return Trace(steps, min(candidates, key=lambda step: step.crossings), is_cut)
