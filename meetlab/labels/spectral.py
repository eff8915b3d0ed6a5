"""The Fiedler vector, the spectral embedding, and the ordering by them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from meetlab.common.arrays import Array
from meetlab.common.display import html_table
from meetlab.common.names import Name, listing, name_index, plural

from ._solvers.eigenvectors import spectral_coordinates
from .barycenter import sorted_by
from .drawing import OrderingStep
from .graph import SIDES, LabelGraph, Side, as_graph

__all__ = ["Coordinates", "fiedler_vector", "spectral_embedding", "spectral_steps"]


@dataclass(frozen=True, repr=False, eq=False)
class Coordinates:
    """Real coordinates for both sides of a label graph. A node without edges has NaN.

    Attributes
    ----------
    object_array, label_array : arrays
        One value, or one row of values, for each node in the graph's order.
    eigenvalues : tuple of float
        The normalized Laplacian's eigenvalue for each dimension, in the heaviest component.
    """

    graph: LabelGraph
    object_array: Array
    label_array: Array
    eigenvalues: tuple[float, ...]

    def __post_init__(self) -> None:
        self.object_array.flags.writeable = self.label_array.flags.writeable = False

    @property
    def objects(self) -> Any:
        """The objects' coordinates by name: a Series on a line, a DataFrame in an embedding."""
        return _table(self.object_array, self.graph.objects, "object")

    @property
    def labels(self) -> Any:
        """The labels' coordinates, in the same form as `objects`."""
        return _table(self.label_array, self.graph.labels, "label")

    def __repr__(self) -> str:
        objects, labels = len(self.object_array), len(self.label_array)
        values = listing(f"{value:.4f}" for value in self.eigenvalues)
        sizes = f"{plural(objects, 'object')}, {plural(labels, 'label')}"
        return f"Coordinates({sizes}, eigenvalues=[{values}])"

    def _repr_html_(self) -> str:
        sides = [
            ("object", self.graph.objects, self.object_array),
            ("label", self.graph.labels, self.label_array),
        ]
        rows = [
            (side, name, listing(f"{x:z.4f}" for x in np.atleast_1d(point)))
            for side, names, points in sides
            for name, point in zip(names[:8], points, strict=False)
        ]
        return html_table(("side", "name", "coordinates"), rows, repr(self))


def spectral_embedding(graph: LabelGraph, n_components: int = 2) -> Coordinates:
    """Place every node by the eigenvectors of the smallest positive eigenvalues.

    Each dimension is ``D^(-1/2) u`` for a unit eigenvector u of the normalized Laplacian, signed so
    that the first label off zero is negative. Only eigenvalues below 1 say anything about the
    edges; dimensions past those are 0. Each component of a disconnected graph is solved by itself,
    and they lie side by side along the first dimension.

    >>> g = LabelGraph({1: ["a"], 2: ["a", "b"], 3: ["b", "c"], 4: ["c"]})
    >>> spectral_embedding(g, 2).objects.shape
    (4, 2)
    """
    graph = as_graph(graph)
    objects, labels, eigenvalues = spectral_coordinates(graph.matrix, n_components)
    return Coordinates(graph, objects, labels, tuple(eigenvalues.tolist()))


def fiedler_vector(graph: LabelGraph) -> Coordinates:
    """Return the degree-corrected Fiedler vector: the first dimension of `spectral_embedding`.

    >>> g = LabelGraph({"Alien": ["Horror", "SF"], "Psycho": ["Horror"], "Solaris": ["SF"]})
    >>> list(fiedler_vector(g).objects.sort_values().index)
    ['Psycho', 'Alien', 'Solaris']
    """
    line = spectral_embedding(graph, 1)
    return replace(line, object_array=line.object_array[:, 0], label_array=line.label_array[:, 0])


def spectral_steps(step: OrderingStep, fixed: Side | None) -> Iterator[OrderingStep]:
    """Sort the free sides by Fiedler value, in the direction that suits a fixed side."""
    points = dict(zip(SIDES, spectral_coordinates(step.graph.matrix), strict=False))
    free = [side for side in SIDES if side != fixed]
    options = []
    for sign in (1,) if fixed is None else (1, -1):
        values = {side: sign * points[side][:, 0] for side in free}
        option = step
        for side, scores in values.items():
            # The scores are rounded, so that nodes still tie if only rounding error separates them.
            rounded = (scores / (np.nanmax(abs(scores), initial=0) or 1)).round(12)
            option = option.reordered(side, sorted_by(rounded, step.orders(side)[0]), "spectral", 1)
        options.append(replace(option, side=fixed and free[0], score_arrays=values))
    yield min(options, key=lambda option: option.crossings)


def _table(points: Array, names: tuple[Name, ...], title: str) -> Any:
    import pandas as pd

    table = pd.Series if points.ndim == 1 else pd.DataFrame
    return table(points, index=name_index(names, title), copy=True)
