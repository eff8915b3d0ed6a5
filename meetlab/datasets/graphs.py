"""Label graphs to experiment on: one real, and synthetic ones of any size."""

import numpy as np
from scipy.sparse import csr_array

from meetlab.errors import as_count
from meetlab.labels.graph import LabelGraph

__all__ = ["load_davis", "make_label_graph"]

_DRAWS = 4
_SPREAD = 0.15  # How far apart, in a unit square, labels still tend to occur together.
_BACKGROUND = 0.01  # The pull between labels that have nothing to do with each other.


def load_davis() -> LabelGraph:
    """Return the Southern Women graph: 18 women, and the 14 events that they attended.

    The data are from Davis, Gardner and Gardner, *Deep South* (1941), as shipped with networkx.

    >>> load_davis()
    LabelGraph(18 objects, 14 labels, 89 edges)
    """
    import networkx as nx

    return LabelGraph.from_networkx(nx.davis_southern_women_graph())


def make_label_graph(n_objects: int = 200, n_labels: int = 20, seed: int = 0) -> LabelGraph:
    """Return a synthetic label graph that resembles films and their genres.

    Label frequencies follow Zipf's law. Each label has a hidden place in a square, and an object
    draws one label, then up to three more that tend to lie near it. Both sides come in random
    order, named "object 1", ... and "label 1", ...; a rare label may have no object.

    >>> g = make_label_graph(200, 20, seed=1)
    >>> len(g.objects), len(g.labels), max(len(g.labels_of(name)) for name in g.objects)
    (200, 20, 4)
    """
    n_objects, n_labels = as_count(n_objects, "n_objects"), as_count(n_labels, "n_labels", 1)
    rng = np.random.default_rng(as_count(seed, "seed"))
    frequency = 1 / (rng.permutation(n_labels) + 1)
    place = rng.random((n_labels, 2))
    drawn = np.empty((n_objects, _DRAWS), dtype=np.intp)
    drawn[:, 0] = rng.choice(n_labels, n_objects, p=frequency / frequency.sum())
    for label in np.unique(drawn[:, 0]):
        rows = np.flatnonzero(drawn[:, 0] == label)
        distance = np.linalg.norm(place - place[label], axis=1)
        pull = frequency * (np.exp(-distance / _SPREAD) + _BACKGROUND)
        if n_labels > 1:
            pull[label] = 0
        drawn[rows, 1:] = rng.choice(n_labels, (len(rows), _DRAWS - 1), p=pull / pull.sum())
    rows, draws = np.nonzero(np.arange(_DRAWS) <= rng.integers(_DRAWS, size=(n_objects, 1)))
    matrix = csr_array((np.ones(len(rows)), (rows, drawn[rows, draws])), (n_objects, n_labels))
    return LabelGraph.from_matrix(
        matrix.sign(),
        [f"object {i + 1}" for i in range(n_objects)],
        [f"label {j + 1}" for j in range(n_labels)],
    )
