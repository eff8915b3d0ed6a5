import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import meetlab as ml
from meetlab.datasets import load_davis, make_label_graph
from meetlab.labels._solvers import eigenvectors
from tests.labels.oracles import graphs


def connected(g):
    whole = g.to_networkx()
    whole.remove_nodes_from(set(whole) - max(nx.connected_components(whole), key=len))
    return ml.LabelGraph.from_networkx(whole)


def path(n):
    return ml.LabelGraph({i: [i, i + 1] for i in range(n)})


def assert_matches_dense_solver(g, k):
    whole = g.to_networkx()
    laplacian = nx.normalized_laplacian_matrix(whole).toarray()
    found = ml.spectral_embedding(g, k)
    root = np.sqrt([degree for _, degree in whole.degree(weight="weight")])
    u = np.vstack([found.objects, found.labels]) * root[:, None]
    assert found.eigenvalues == pytest.approx(np.linalg.eigvalsh(laplacian)[1 : k + 1], abs=1e-9)
    np.testing.assert_allclose(laplacian @ u, u * found.eigenvalues, atol=1e-8)
    np.testing.assert_allclose(u.T @ u, np.eye(k), atol=1e-8)
    assert (found.labels.iloc[0] < 0).all()


@pytest.mark.parametrize(
    "build",
    [
        load_davis,
        lambda: ml.LabelGraph.from_matrix(np.random.default_rng(0).random((6, 20))),
        lambda: connected(make_label_graph(900, 700)),
        lambda: path(600),
    ],
    ids=["dense", "weighted and wide", "Lanczos", "inversion"],
)
def test_embedding_matches_a_dense_solver(build):
    assert_matches_dense_solver(build(), 3)


def test_a_hard_graph_too_wide_to_invert(monkeypatch):
    monkeypatch.setattr(eigenvectors, "_MOST_FILL", 0)
    assert_matches_dense_solver(path(600), 2)


@given(graphs())
def test_components_lie_apart_and_only_isolated_nodes_have_no_place(g):
    line = ml.fiedler_vector(g)
    whole = g.to_networkx()
    x = dict(zip(whole, [*line.objects, *line.labels], strict=True))
    assert {node for node in x if np.isnan(x[node])} == set(nx.isolates(whole))
    parts = [[x[node] for node in part] for part in nx.connected_components(whole) if len(part) > 1]
    ends = [end for part in sorted(parts, key=min) for end in (min(part), max(part))]
    assert ends == sorted(ends)
    for group in g.object_groups() if (g.matrix.data == 1).all() else ():
        np.testing.assert_allclose(line.objects[list(group)], line.objects[group[0]], atol=1e-12)


def test_dimensions_that_the_graph_lacks_are_zero():
    assert not ml.spectral_embedding(ml.LabelGraph({1: ["a"], 2: ["a"]}), 3).object_array.any()
    assert not ml.spectral_embedding(path(3), 5).object_array[:, 2:].any()
    with pytest.raises(ml.InputError, match="n_components"):
        ml.spectral_embedding(path(3), 0)


def test_spectral_method_sorts_by_fiedler_value():
    g = load_davis()
    line, (_, step) = ml.fiedler_vector(g), ml.ordering_steps(g, "spectral")
    assert step.scores == pytest.approx({**line.objects, **line.labels})
    assert (np.diff(line.objects[list(step.objects)]) > -1e-12).all()
    assert step.crossings == 619


@pytest.mark.parametrize("start", [None, (None, None)])
def test_real_barycenters_converge_to_the_fiedler_vector(start):
    g = load_davis()
    *_, last = ml.barycenter_iteration(g, start)
    line = ml.fiedler_vector(g)
    sign = np.sign(last.labels @ line.labels)
    np.testing.assert_allclose(sign * last.objects, line.objects, atol=1e-8)
    assert last.eigenvalues == pytest.approx(line.eigenvalues)


@given(graphs())
def test_real_barycenters_stay_finite(g):
    *_, last = ml.barycenter_iteration(g, max_sweeps=20)
    assert (np.isfinite(last.object_array) == (g.matrix.sum(axis=1) > 0)).all()
