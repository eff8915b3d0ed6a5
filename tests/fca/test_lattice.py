import pickle
from itertools import product

import concepts as peer
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.fca import hasse_layout
from meetlab.fca._bulk import covering
from tests.fca.oracles import (
    EXAMPLE,
    brute_force,
    contexts,
    contranominal,
    covers_of,
    random_context,
)


@pytest.fixture(autouse=True, scope="module", params=[0, covering._FEW_WORDS])
def by_both_routes(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(covering, "_FEW_WORDS", request.param)
        yield


@given(contexts(), st.integers(0, 3))
def test_covers_match_the_definition(K, min_extent):
    L = ml.Lattice(K, min(min_extent, len(K.objects)))
    found = list(L.concepts)
    assert L.covers == covers_of(found)
    for i, concept in enumerate(found):
        assert L.upper_covers(concept) == tuple(found[b] for a, b in L.covers if a == i)
        assert L.lower_covers(i) == tuple(found[a] for a, b in L.covers if b == i)


@pytest.mark.parametrize("shape", [(200, 8, 0.5), (8, 200, 0.5), (130, 140, 0.03)])
@pytest.mark.parametrize("min_extent", [0, 3])
def test_covers_of_wide_contexts(shape, min_extent):
    L = ml.Lattice(random_context(*shape), min_extent)
    assert L.covers == covers_of(L.concepts)


def test_covers_of_a_large_cube():
    L = ml.Lattice(contranominal(14))
    extents = list(L.concepts.extent_bits())
    assert len(set(L.covers)) == 14 * 2**13
    assert all((extents[upper] ^ extents[lower]).bit_count() == 1 for lower, upper in L.covers)


def test_colliding_codes_are_drawn_again(monkeypatch):
    draw = covering._random_words
    monkeypatch.setattr(covering, "_random_words", lambda seed, n: draw(seed, n) * (seed > 0))
    L = ml.Lattice(contranominal(4))
    assert L.covers == covers_of(L.concepts)


def test_agrees_with_the_concepts_package():
    cells = random_context(14, 10, 0.45).to_matrix()
    objects, attributes = [f"o{i}" for i in range(14)], [f"a{j}" for j in range(10)]
    L = ml.Lattice(ml.Context.from_matrix(cells, objects, attributes))
    theirs = peer.Context(objects, attributes, cells.tolist()).lattice
    assert len(L) == len(theirs)
    for c in theirs:
        ours = (c.extent, c.intent)
        assert {u.extent for u in L.upper_covers(ours)} == {
            frozenset(u.extent) for u in c.upper_neighbors
        }
        assert (L.own_objects(ours), L.own_attributes(ours)) == (c.objects, c.properties)


@given(contexts(4))
def test_meet_join_top_and_bottom(K):
    L = ml.Lattice(K)
    found = list(L.concepts)
    assert (L.top, L.bottom) == (found[0], found[-1])
    for a, b in product(found, repeat=2):
        assert L.meet(a, b) == next(c for c in found if c.extent <= a.extent & b.extent)
        assert L.join(a, b) == next(c for c in found[::-1] if c.extent >= a.extent | b.extent)


def test_an_iceberg_gives_the_true_meet_and_bottom():
    L = ml.Lattice(EXAMPLE, min_extent=3)
    assert L.meet(1, 2) == ({1, 3}, {"a", "b"})
    assert L.bottom == ml.Lattice(EXAMPLE).bottom
    assert L.bottom not in L.concepts
    with pytest.raises(ml.InputError, match="at least 5 objects"):
        ml.Lattice(EXAMPLE, min_extent=5)


def test_only_concepts_are_accepted():
    L = ml.Lattice(EXAMPLE)
    with pytest.raises(ml.InputError, match="not a concept"):
        L.upper_covers(({1}, {"a", "b"}))
    with pytest.raises(TypeError, match="Concept or its position"):
        L.meet("a", "b")


def test_networkx_pickling_and_display():
    L = ml.Lattice(EXAMPLE)
    graph = L.to_networkx()
    assert set(graph.edges) == set(nx.transitive_reduction(graph).edges) == set(L.covers)
    assert graph.nodes[0] == {"extent": {1, 2, 3, 4}, "intent": set()}
    copy = pickle.loads(pickle.dumps(L))
    assert (copy, copy.covers) == (L, L.covers)
    assert "hasse_diagram" in L._repr_html_()
    assert "<b>" not in ml.Lattice(ml.Context({"<b>": ["<b>"]}))._repr_html_()


def test_limits(monkeypatch):
    L = ml.Lattice(contranominal(17))
    with pytest.raises(ml.LimitError, match="to_networkx"):
        L.to_networkx()
    with pytest.raises(ml.LimitError, match="top part"):
        hasse_layout(L)
    with pytest.raises(ml.InputError, match="1 or more"):
        hasse_layout(L, most=0)
    assert hasse_layout(L, most=18).left_out == 2**17 - 18
    monkeypatch.setattr(covering, "MAX_COVERS", 100)
    with pytest.raises(ml.LimitError, match="covers"):
        len(L.covers)


@given(contexts(), st.integers(0, 3), st.integers(0, 3))
def test_a_lattice_cut_at_both_ends_keeps_its_covers_and_can_be_drawn(K, min_extent, min_intent):
    kept = [c for c in brute_force(K) if len(c[0]) >= min_extent and len(c[1]) >= min_intent]
    if not kept:
        with pytest.raises(ml.InputError, match="no concept has"):
            ml.Lattice(K, min_extent, min_intent=min_intent)
        return
    L = ml.Lattice(K, min_extent, min_intent=min_intent)
    extents = [extent for extent, _ in kept]
    covers = {
        (a, b) for a in extents for b in extents if a < b and not any(a < c < b for c in extents)
    }
    assert {(L.concepts[i].extent, L.concepts[j].extent) for i, j in L.covers} == covers
    assert {(c.extent, above.extent) for c in L.concepts for above in L.upper_covers(c)} == covers
    layout = hasse_layout(L)
    assert len(set(zip(layout.x, layout.layer, strict=True))) == len(kept)


def test_covers_near_the_limit_are_not_refused_by_the_forecast(monkeypatch):
    L = ml.Lattice(contranominal(17))
    monkeypatch.setattr(covering, "MAX_COVERS", round(1.1 * 17 * 2**16))
    assert len(L.covers) == 17 * 2**16
