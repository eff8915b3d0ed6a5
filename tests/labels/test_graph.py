import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.sparse import coo_array

import meetlab as ml
from meetlab.datasets import load_davis, make_label_graph
from tests.labels.oracles import graphs


@given(graphs())
def test_every_conversion_round_trips(g):
    assert ml.LabelGraph.from_networkx(g.to_networkx()) == g
    assert ml.LabelGraph.from_matrix(g.to_pandas()) == g
    assert ml.LabelGraph.from_matrix(g.to_sparse(), g.objects, g.labels) == g
    assert pickle.loads(pickle.dumps(g)) == g
    assert set(ml.LabelGraph.from_pairs(g.edges).edges) == set(g.edges)


@given(graphs())
def test_neighbours_and_groups_follow_the_edges(g):
    groups = {}
    for u in g.objects:
        assert g.labels_of(u) == tuple(a for v, a in g.edges if v == u)
        groups.setdefault(g.labels_of(u), []).append(u)
    for a in g.labels:
        assert g.objects_of(a) == tuple(u for u, b in g.edges if a == b)
    assert g.object_groups() == tuple(map(tuple, groups.values()))


def test_groups_with_more_labels_than_fit_a_machine_word():
    g = ml.LabelGraph({0: [0, 70], 1: [], 2: [0, 6], 3: [70, 0], 4: []}, range(100))
    assert g.object_groups() == ((0, 3), (1, 4), (2,))


def test_labels_come_as_first_seen_unless_given():
    assert ml.LabelGraph({1: ["b", "b"], 2: {"z", "a"}}).labels == ("b", "a", "z")
    assert ml.LabelGraph({1: ["b"]}, labels=["a", "b"]).labels == ("a", "b")
    assert ml.LabelGraph.from_pairs([(1, "c"), (2, "b"), (1, "a"), (1, "c")]).labels == tuple("cba")


def test_tuples_stay_single_names():
    g = ml.LabelGraph({("Kong", 1933): [("a", 1)], ("Kong", 1976): [("b", 2)]})
    assert set(ml.minimize_crossings(g).objects) == set(g.objects)
    assert ml.LabelGraph.from_matrix(g.to_pandas()) == g


def test_a_graph_cannot_be_changed():
    source = coo_array(np.eye(2)).tocsr()
    g = ml.LabelGraph.from_matrix(source)
    source.data[:] = 5
    g.to_sparse().data[:] = 5
    g.matrix.data = np.array([5, 5])
    with pytest.raises(ValueError, match="read-only"):
        g.matrix.data[0] = 5
    with pytest.raises(AttributeError):
        g.objects = ()
    assert g.matrix.toarray().tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: ml.LabelGraph({"Alien": "Horror"}), "collection of names"),
        (lambda: ml.LabelGraph([("u", "a")]), "from_pairs"),
        (lambda: ml.LabelGraph({1: {"a": "2"}}), "must be a number"),
        (lambda: ml.LabelGraph({1: {"a": -1}}), "positive"),
        (lambda: ml.LabelGraph({1: {"a": np.nan}}), "finite"),
        (lambda: ml.LabelGraph({1: {"a": 1e200}}), "rescale"),
        (lambda: ml.LabelGraph({1: [np.nan]}), "missing"),
        (lambda: ml.LabelGraph({1: [pd.NA]}), "missing"),
        (lambda: ml.LabelGraph({1: ["a"]}, labels=["b"]), "add 'a'"),
        (lambda: ml.LabelGraph.from_matrix([[1]], ["u", "v"]), "objects has 2 names"),
        (lambda: ml.LabelGraph.from_matrix([[1], [1]], ["u", "u"]), "distinct"),
        (lambda: ml.LabelGraph.from_matrix([1, 0]), "two dimensions"),
        (lambda: ml.LabelGraph.from_matrix(pd.DataFrame({"a": ["x"]})), "numbers only"),
        (lambda: ml.LabelGraph.from_pairs(["ua"]), "collection of names"),
        (lambda: ml.LabelGraph.from_pairs([(1, 2, 3), (1, 2, 4)]), "keep one"),
        (lambda: ml.LabelGraph.from_networkx(nx.path_graph(3)), "which nodes"),
        (lambda: ml.LabelGraph.from_networkx(nx.cycle_graph(3), [0]), "join an object"),
        (lambda: ml.LabelGraph({1: ["Horror"]}).objects_of("Horor"), "did you mean"),
        (lambda: ml.count_crossings([["a"]]), "expected a LabelGraph"),
        (lambda: make_label_graph(10, 0), "n_labels"),
    ],
)
def test_bad_input_says_what_to_change(build, message):
    with pytest.raises((ml.InputError, TypeError), match=message):
        build()


def test_displays_escape_names():
    g = ml.LabelGraph({"<b>": ["<i>"]})
    for value in g, ml.minimize_crossings(g), ml.fiedler_vector(g):
        assert "&lt;b&gt;" in value._repr_html_()
        assert "<i>" not in value._repr_html_()


def test_datasets():
    assert load_davis().objects[0] == "Evelyn Jefferson"
    g = make_label_graph(2000, 20, seed=3)
    assert g == make_label_graph(2000, 20, seed=3) != make_label_graph(2000, 20, seed=4)
    assert set(g.matrix.sum(axis=1)) == {1, 2, 3, 4}
    assert g.matrix.sum(axis=0).max() > 5 * g.matrix.sum(axis=0).min()
