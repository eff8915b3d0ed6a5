"""Barycenter on real numbers, in place of ranks: power iteration towards the Fiedler vector."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import components
from meetlab.errors import as_count, as_number

from ._solvers.eigenvectors import side_by_side
from .drawing import Start, start_step
from .graph import LabelGraph
from .spectral import Coordinates

__all__ = ["averaging_sweeps", "barycenter_iteration"]


def averaging_sweeps(graph: LabelGraph, labels: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Yield both sides' coordinates after each sweep, and the labels' before they are rescaled."""
    edges, (object_side, label_side) = graph.matrix, _sides(graph)
    labels = label_side.magnified(labels)
    while True:
        objects = object_side.magnified(object_side.means(edges @ labels))
        shrunk = label_side.means(objects @ edges)
        labels = label_side.magnified(shrunk)
        yield objects, labels, shrunk


def barycenter_iteration(
    graph: LabelGraph,
    start: Start = None,
    *,
    tolerance: float = 1e-9,
    max_sweeps: int = 10_000,
    random_state: int = 0,
) -> Iterator[Coordinates]:
    """Yield the coordinates after each barycenter sweep on real numbers, in place of ranks.

    Each object moves to the mean of its labels, then each label to the mean of its objects. Left
    alone they would shrink to a point, so each side is recentred and rescaled. That is power
    iteration, and it converges to the Fiedler vector or its negative.

    Parameters
    ----------
    graph : LabelGraph
    start : (objects, labels), optional
        A drawing, whose label positions are the first coordinates. By default they are random.
    tolerance : float
        Stop when no label moves by more than this share of the largest coordinate.
    max_sweeps : int
        Stop after this many sweeps in any case.
    random_state : int
        The seed of the default start.

    Examples
    --------
    >>> from meetlab import fiedler_vector
    >>> g = LabelGraph({1: ["a"], 2: ["a", "b"], 3: ["b", "c"], 4: ["c"]})
    >>> *_, last = barycenter_iteration(g)
    >>> round(abs(float(last.objects.corr(fiedler_vector(g).objects))), 6)
    1.0
    """
    first = start_step(graph, start)
    labels = places(first.label_order).astype(float)
    if start is None:
        labels = np.random.default_rng(as_count(random_state, "random_state")).random(len(labels))
    max_sweeps = as_count(max_sweeps, "max_sweeps", 1)
    return _until_settled(first.graph, labels, as_number(tolerance, "tolerance"), max_sweeps)


class _Side(NamedTuple):
    """The nodes of one side: the component that each is in, and its degree."""

    part: Array
    degree: Array
    volume: Array  # the edge weight of each component

    def means(self, sums: Array) -> Array:
        return _ratio(sums, self.degree)

    def magnified(self, x: Array) -> Array:
        """Give each component mean 0 and deviation 1."""
        x = x - self._mean_by_part(x)[self.part]
        return _ratio(x, self.deviations(x)[self.part])

    def deviations(self, x: Array) -> Array:
        deviation = np.sqrt(self._mean_by_part(x**2))
        return np.where(deviation < 1e-12, 0, deviation)

    def _mean_by_part(self, x: Array) -> Array:
        return _ratio(np.bincount(self.part, self.degree * x, len(self.volume)), self.volume)


def _sides(graph: LabelGraph) -> tuple[_Side, _Side]:
    count, object_part, label_part = components(graph.matrix)
    object_degree, label_degree = graph.matrix.sum(axis=1), graph.matrix.sum(axis=0)
    volume = np.bincount(label_part, label_degree, count)
    return _Side(object_part, object_degree, volume), _Side(label_part, label_degree, volume)


def _until_settled(
    graph: LabelGraph, labels: Array, tolerance: float, max_sweeps: int
) -> Iterator[Coordinates]:
    object_side, label_side = _sides(graph)
    part = np.append(object_side.part, label_side.part)
    degree = np.append(object_side.degree, label_side.degree)
    heaviest = np.argsort(-label_side.volume, kind="stable")[:1]
    before = label_side.magnified(labels)
    for objects, after, shrunk in islice(averaging_sweeps(graph, labels), max_sweeps):
        line = side_by_side(np.append(objects, after) / np.sqrt(degree.sum() or 1), part, degree)
        line[degree == 0] = np.nan
        eigenvalue = 1 - float(label_side.deviations(shrunk)[heaviest].sum())
        yield Coordinates(graph, line[: len(objects)], line[len(objects) :], (eigenvalue,))
        if abs(after - before).max(initial=0) <= tolerance * abs(after).max(initial=0):
            return
        before = after


def _ratio(top: Array, bottom: Array) -> Array:
    return np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0)
