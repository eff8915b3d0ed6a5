import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import meetlab as ml
from meetlab.scenes.lattice.iceberg import rules_of
from tests.fca.drawings import measured
from tests.fca.oracles import contexts, contranominal, random_context


def usable(w, name):
    placed = w._scene.marks_at(0)
    return {p.mark.action.value: p for p in placed if p.mark.action and p.mark.action.name == name}


def click(w, name, value, **more):
    w._receive(w, {"mark": usable(w, name)[value].key, **more}, [])


def send(w, name, value=None):
    w._receive(w, {"name": name, "value": value}, [])
    return "".join(control["error"] for control in w._controls)


def is_same_shape(first, second):
    """Labels may need more room, so only the proportions are compared."""
    return np.corrcoef((first - first[0]).ravel(), (second - second[0]).ravel())[0, 1] > 0.9999


def lit(w, tone):
    return {n for n, placed in usable(w, "concept").items() if placed.mark.look.stroke == tone}


@settings(max_examples=20)
@given(contexts(5), st.randoms(use_true_random=False))
def test_a_click_lights_the_filter_and_the_ideal_and_two_their_meet_and_join(K, random):
    w = ml.LatticeExplorer(K)
    found = list(w.lattice.concepts)
    a, b = (random.randrange(len(found)) for _ in range(2))
    click(w, "concept", a)
    assert lit(w, "second") == {n for n, c in enumerate(found) if c.intent < found[a].intent}
    assert lit(w, "first") == {n for n, c in enumerate(found) if c.intent > found[a].intent}
    click(w, "concept", b)
    if a == b:
        assert w.selected == ()
        return
    meet = next(n for n, c in enumerate(found) if c.extent == found[a].extent & found[b].extent)
    join = next(n for n, c in enumerate(found) if c.intent == found[a].intent & found[b].intent)
    assert lit(w, "kept") == {a, b, meet, join}


@given(contexts(), st.integers(0, 3))
def test_the_listed_implications_are_the_frequent_part_of_the_basis(K, support):
    support = min(support, len(K.objects))
    frequent = {rule for rule in ml.implications(K) if rule.support >= support}
    assert set(rules_of(K, support, "implications")) == frequent


@pytest.mark.parametrize("kind", ["implications", "association"])
def test_each_rule_rings_its_concepts_and_names_its_exceptions(kind):
    w = ml.LatticeExplorer(rule_kind=kind)
    K, found = w.context, list(w.lattice.concepts)
    for rule in w.rules:
        click(w, "rule", rule)
        assert w.rule == rule
        holders = K.extent(rule.premise)
        ringed = [p for p in w._scene.marks_at(0) if p.key.endswith("ring")]
        nodes = {placed.mark.at: found[n].extent for n, placed in usable(w, "concept").items()}
        assert {nodes[p.mark.at] for p in ringed} == {holders, holders & K.extent(rule.conclusion)}
        exceptions = holders - K.extent(rule.conclusion)
        assert {name for name in K.objects if name in w.caption} == exceptions


def test_edits_change_the_lattice_and_undo_takes_each_back():
    w = ml.LatticeExplorer()
    planets, places = w.context, w.positions
    assert not send(w, "object", " Pluto ")
    assert not send(w, "attribute", "dwarf")
    click(w, "cell", ("Pluto", "dwarf"))
    assert w.context.extent(["dwarf"]) == {"Pluto"}
    assert len(w.lattice) == 17
    assert "already" in send(w, "object", "Pluto")
    for _ in range(3):
        send(w, "undo")
    assert w.context == planets
    assert (w.positions == places).all()
    assert "nothing to undo" in send(w, "undo")


def test_no_drag_breaks_the_order_and_the_places_reach_figures_and_tikz():
    w, random = ml.LatticeExplorer(), np.random.default_rng(0)
    start = w.positions
    for concept in random.integers(len(start), size=30).tolist():
        x, y = random.uniform(-200, 700, 2)
        click(w, "concept", concept, x=x, y=y, moved=True)
        assert all(w.positions[low, 1] < w.positions[high, 1] for low, high in w.lattice.covers)
    moved = w.positions
    assert (moved != start).any(axis=1).sum() > 8
    drawn = np.array(re.findall(r"\(c\d+\) at \((.*?), (.*?)\)", w.to_tikz()), float)
    assert is_same_shape(drawn, moved)
    assert next(c["value"] for c in w._controls if c["name"] == "tikz") == w.to_tikz()
    assert w.diagram(caption=False).artists

    w.min_support = 3
    assert np.array_equal(w.positions, moved[: len(w.lattice)])
    send(w, "attribute", "dwarf")
    assert is_same_shape(w.positions, moved[: len(w.lattice)])
    send(w, "tidy")
    assert np.array_equal(w.positions[:, 1], start[: len(w.lattice), 1])


def test_a_large_lattice_opens_on_an_iceberg_that_can_be_read():
    K = random_context(300, 20, 0.4)
    w = ml.LatticeExplorer(K)
    assert len(w.lattice) <= 20 < len(ml.Lattice(K, w.min_support - 1))
    assert "iceberg" in w.caption
    w.min_support = 0
    assert len(w.lattice) <= 70 < len(ml.Lattice(K, w.min_support - 1))
    assert len(ml.LatticeExplorer(contranominal(40)).lattice) == 1


def test_a_table_with_too_many_implications_still_opens():
    w = ml.LatticeExplorer(random_context(3, 3000, 0.5))
    assert w.rules is None
    assert "attributes at most" in send(w, "attribute", "one more")


def test_bad_settings_are_refused_and_change_nothing():
    w = ml.LatticeExplorer(min_support=0.5)
    assert w.min_support == 4
    bad = {"min_support": 9, "rule_kind": "all", "rule": "x", "selected": w.lattice.concepts[:3]}
    for name, value in bad.items():
        with pytest.raises(ml.InputError, match=name):
            setattr(w, name, value)
    assert (w.min_support, w.selected, w.rule) == (4, (), None)


def test_an_edit_that_adds_a_concept_keeps_the_arrangement():
    w = ml.LatticeExplorer()
    click(w, "concept", 1, dx=40, moved=True)
    before = dict(zip((c.intent for c in w.lattice.concepts), w.positions.tolist(), strict=True))
    send(w, "object", "Pluto")
    click(w, "cell", ("Pluto", "icy"))
    after = dict(zip((c.intent for c in w.lattice.concepts), w.positions.tolist(), strict=True))
    assert after.keys() - before.keys() == {frozenset(["icy"])}
    assert is_same_shape(np.array([*before.values()]), np.array([after[i] for i in before]))


def test_no_edit_after_a_drag_puts_a_node_on_an_edge():
    w = ml.LatticeExplorer()
    click(w, "concept", 1, dx=14, moved=True)
    for cell in ("Venus", "icy"), ("Mercury", "giant"), ("Uranus", "rocky"), ("Earth", "bright"):
        click(w, "cell", cell)
        assert measured(w.positions, w.lattice.covers)[2] == 0
        send(w, "undo")
    assert w.to_tikz(top=5).count(r"\node[concept]") == 5


def test_on_large_data_exceptions_are_shown_and_the_slider_loses_no_arrangement():
    w = ml.LatticeExplorer(random_context(300, 50, 0.3), rule_kind="association")
    click(w, "concept", 1, dy=12, moved=True)
    arranged = w.positions
    w.min_support -= 3
    assert {*map(tuple, arranged)} < {*map(tuple, w.positions)}
    w.min_support += 3
    assert (w.positions == arranged).all()

    rows = {n: ["common"] * (n < 298) + [f"rare {n}"] for n in range(300)}
    w = ml.LatticeExplorer(ml.Context(rows, [*(f"rare {n}" for n in rows), "common"]))
    w.rule_kind = "association"
    w.rule = w.rules[0]
    assert {(298, "common"), (299, "common")} <= usable(w, "cell").keys()
    assert "!" in [placed.mark.text for placed in w._scene.marks_at(0)]
