from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from tests.labels.oracles import crossings, graphs, weights


@given(graphs(most=9), st.data())
def test_costs_match_their_definitions(g, data):
    objects, labels = data.draw(st.permutations(g.objects)), data.draw(st.permutations(g.labels))
    assert ml.count_crossings(g, objects, labels) == pytest.approx(crossings(g, objects, labels))
    length = sum(w * abs(objects.index(u) - labels.index(a)) for (u, a), w in weights(g).items())
    assert ml.linear_arrangement_cost(g, objects, labels) == pytest.approx(length)


@pytest.mark.parametrize("weight", [1, 3])
@pytest.mark.parametrize(("m", "n"), [(1, 5), (4, 5), (256, 257), (700, 300)])
def test_complete_graphs(m, n, weight):
    count = ml.count_crossings(ml.LabelGraph.from_matrix(np.full((m, n), weight)))
    assert count == weight**2 * comb(m, 2) * comb(n, 2)
    assert type(count) is int


def test_a_reversed_matching_passes_32_bits():
    g = ml.LabelGraph({i: [i] for i in range(100_000)})
    assert ml.count_crossings(g, labels=g.labels[::-1]) == comb(100_000, 2)


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (["u"], "missing: 'v'"),
        (["u", "u"], "repeated: 'u'"),
        (["u", "x"], "no object"),
        ("uv", "collection"),
    ],
)
def test_an_order_must_list_each_name_once(order, message):
    with pytest.raises((ml.InputError, TypeError), match=message):
        ml.count_crossings(ml.LabelGraph({"u": ["a"], "v": ["b"]}), order)


def test_a_drawing_or_a_step_gives_both_orders():
    graph = ml.datasets.load_davis()
    *_, step = ml.ordering_steps(graph)
    for cost in ml.count_crossings, ml.linear_arrangement_cost:
        expected = cost(graph, step.objects, step.labels)
        assert cost(graph, step.drawing) == cost(graph, step) == expected != cost(graph)
    with pytest.raises(TypeError, match="alone"):
        ml.count_crossings(graph, step.drawing, graph.labels)
