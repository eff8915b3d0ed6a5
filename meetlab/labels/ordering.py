"""Crossing minimization: one entry to every method."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from meetlab.errors import as_count, check_choice

from ._auto.search import auto_steps
from .barycenter import sweep_steps
from .drawing import Drawing, OrderingStep, Start, start_step
from .exact import exact_steps
from .graph import LabelGraph, Side
from .median import medians
from .sifting import sifting_steps
from .spectral import spectral_steps

__all__ = ["METHODS", "minimize_crossings", "ordering_steps"]

_CHANCELESS: dict[str, Callable[[OrderingStep, Side | None], Iterator[OrderingStep]]] = {
    "barycenter": sweep_steps,
    "median": lambda step, fixed: sweep_steps(step, fixed, medians),
    "spectral": spectral_steps,
    "sifting": sifting_steps,
    "exact": exact_steps,
}
METHODS = ("auto", *_CHANCELESS)


def ordering_steps(
    graph: LabelGraph,
    method: str = "barycenter",
    start: Start = None,
    fixed: Side | None = None,
    random_state: int = 0,
) -> Iterator[OrderingStep]:
    """Yield the starting drawing, then an `OrderingStep` for each thing that a method does.

    The parameters are those of `minimize_crossings`.

    >>> g = LabelGraph({"u": ["b"], "v": ["a"]}, labels=["a", "b"])
    >>> start, first, *rest = ordering_steps(g)
    >>> first
    OrderingStep(sweep 1: sort objects, crossings=0)
    >>> first.scores
    {'u': 2.0, 'v': 1.0}
    """
    first = start_step(graph, start)
    check_choice(method, "method", METHODS)
    check_choice(fixed, "fixed", ["objects", "labels", None])
    rng = np.random.default_rng(as_count(random_state, "random_state"))
    rest = auto_steps(first, fixed, rng) if method == "auto" else _CHANCELESS[method](first, fixed)
    return (step for step in chain([first], rest))


def minimize_crossings(
    graph: LabelGraph,
    method: str = "auto",
    start: Start = None,
    fixed: Side | None = None,
    random_state: int = 0,
) -> Drawing:
    """Order the objects and the labels so that few edges cross.

    Parameters
    ----------
    graph : LabelGraph
    method : {"auto", "barycenter", "median", "spectral", "sifting", "exact"}
        "auto" combines several techniques, and suits any size. "exact" finds the optimum of a
        small graph. The other four are the textbook heuristics.
    start : Drawing or (objects, labels), optional
        The starting orders; None, for either or both, is the graph's own.
    fixed : "objects" or "labels", optional
        A side that keeps its starting order.
    random_state : int
        The seed of "auto". The other methods use no chance.

    Returns
    -------
    Drawing
        The first of the best drawings that `ordering_steps` yields, so never worse than the start.
        Only "spectral" differs: it returns the Fiedler order, whatever that costs.

    Examples
    --------
    >>> g = LabelGraph({"Alien": ["Horror", "SF"], "Psycho": ["Horror"], "Solaris": ["SF"]})
    >>> minimize_crossings(g).crossings
    0
    """
    steps = ordering_steps(graph, method, start, fixed, random_state)
    if method == "spectral":
        next(steps)
    return min(steps, key=lambda step: step.crossings).drawing
