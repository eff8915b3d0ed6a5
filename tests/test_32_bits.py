"""Where NumPy's positions have 32 bits, as in a browser, no product of two may overflow."""

import sys
from importlib import import_module
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

import meetlab as ml


class NarrowNumPy:
    """NumPy, with 32-bit results from the functions that give positions."""

    intp = np.int32

    def __getattr__(self, name):
        function = getattr(np, name)
        if name not in ("arange", "argsort", "flatnonzero", "searchsorted"):
            return function

        def narrowed(*args, **keywords):
            result = function(*args, **keywords)
            return result if "dtype" in keywords else result.astype(np.int32)

        return narrowed


@pytest.fixture
def narrow(monkeypatch):
    for name in "families.all_pairs", "fca.lattice", "labels.ordering":
        import_module(f"meetlab.{name}")
    for name, module in list(sys.modules.items()):
        if name.startswith("meetlab.") and vars(module).get("np") is np:
            monkeypatch.setattr(module, "np", NarrowNumPy())


def test_concepts_and_covers_of_a_wide_sparse_context(narrow):
    # A ring: object i has attributes i and i + 1. Each object and each attribute is a concept.
    n = 6000
    lattice = ml.Lattice(ml.Context({i: [i, (i + 1) % n] for i in range(n)}))
    assert len(lattice) == 2 * n + 2
    assert len(lattice.covers) == 4 * n


def test_covers_of_more_concepts_than_a_square_can_number(narrow):
    lattice = ml.Lattice(ml.Context.from_matrix(1 - np.eye(16)))
    sizes = lattice.concepts.extent_sizes
    lower, upper = np.transpose(lattice.covers)
    assert len(set(lattice.covers)) == 16 * 2**15
    assert (sizes[upper] == sizes[lower] + 1).all()


def test_crossings_and_medians_of_a_long_matching(narrow):
    n = 70_000
    graph = ml.LabelGraph.from_matrix(csr_array((np.ones(n), (range(n), range(n)[::-1]))))
    assert ml.count_crossings(graph) == n * (n - 1) // 2
    assert ml.minimize_crossings(graph, "median").crossings == 0


def test_similarity_of_long_sets(narrow):
    random = np.random.default_rng(0)
    F, G = ({frozenset(random.choice(600, 40).tolist()) for _ in range(40)} for _ in "FG")
    part = {a & b for a in F for b in G}
    whole = {a & b for a, b in combinations(F | G, 2)} | F | G
    assert ml.meet_similarity(F, G) == sum(map(len, part)) / sum(map(len, whole))
