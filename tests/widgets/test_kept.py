"""Edits, Undo, and the code that rebuilds a widget as it stands."""

import datetime
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import meetlab as ml
from meetlab.widgets.controls import Event
from meetlab.widgets.source import Writer
from tests.fca.oracles import contexts

NAMES = ["it's", 'a "b"', "x\\n", "東京", "two\nlines"]


def do(widget, *events):
    for event in events:
        widget._handle(Event(*event))
        assert [control["error"] for control in widget._controls if control["error"]] == []
    return widget


def rename(side, old, new):
    return "heading", (side, old), 0, 0, new


def shown(widget):
    marks = [placed.mark for placed in widget._scene.marks_at(widget.step)]
    texts = sorted(mark.text for mark in marks if mark.look.shape == "text")
    return texts, widget.step, widget.n_steps, widget.predict, widget.score


def rebuilt(widget):
    again = eval(widget.to_code(), {"ml": ml})
    assert shown(again) == shown(widget)
    assert again.to_code() == widget.to_code()
    return again


def arranged():
    w = ml.LatticeExplorer()
    for concept in range(1, 7):
        x, y = w._settings.sheet.picture.centres[concept]
        do(w, ("concept moved", concept, x + 7 * (-1) ** concept, y + 6))
    return w


def places(w, side="intent"):
    pairs = zip(w.lattice.concepts, w.positions.tolist(), strict=True)
    return {getattr(concept, side): at for concept, at in pairs}


WORKED_ON = {
    "letters": lambda: do(ml.MeetExplorer(predict=True), ("F", "{xy, z, ∅}")),
    "words": lambda: ml.MeetExplorer([NAMES, [1, (2, 3)]], [NAMES[:2], []], step=2),
    "letters as words": lambda: do(ml.MeetExplorer("{a, b}", "{b}"), ("words", True)),
    "fcfind": lambda: do(
        ml.FCFindStepper(lattice=True, printed=True), ("cell", ("4", "a")), ("far mark", "1")
    ),
    "none far": lambda: ml.FCFindStepper(far=[], answers={"1.0": True, "2.0": False}),
    "blank": lambda: do(ml.FCFindStepper(), ("blank",)),
    "lattice": lambda: do(arranged(), ("concept", 3), ("concept", 4)),
    "iceberg": lambda: do(arranged(), ("min_support", 4), ("rule", 0)),
    "rules": lambda: ml.LatticeExplorer(
        ml.Context({n: [n] for n in NAMES}), rule_kind="association"
    ),
    "game": lambda: do(
        ml.CrossingExplorer(play=True, fixed="labels"),
        ("reshuffle",),
        ("move", ("objects", 0), 0, 99),
    ),
    "weights": lambda: ml.CrossingExplorer(
        ml.LabelGraph({1: {"a": 0.1, "b": 2}, 2: {"a": 3}, 3: {}}), "median", edit=True, step=2
    ),
    "exploration": lambda: do(
        ml.AttributeExplorer(background=[(["even", "odd"], None)]),
        ("accept",),
        ("name", "15"),
        ("cell", ("new", "odd")),
    ),
}


@pytest.mark.parametrize("name", WORKED_ON)
def test_the_code_rebuilds_what_is_shown(name):
    rebuilt(WORKED_ON[name]())


def test_the_code_keeps_the_arrangement_and_the_drawing():
    w = do(arranged(), ("object", "Pluto"), ("attribute", "dwarf"), ("cell", ("Pluto", "dwarf")))
    assert places(rebuilt(w)) == places(w)
    game = do(WORKED_ON["game"](), ("play", False))
    assert rebuilt(game).drawing.objects == game.drawing.objects != game.start[0]


def test_any_name_is_written_so_that_it_reads_back():
    names = [*NAMES, np.int64(3), (1,), (), -0.5, float("inf"), None, b"x", datetime.date.min]
    value = {"names": names * 9, "sets": [frozenset(NAMES), frozenset()], (1, "a"): {}}
    assert eval(Writer().source(value), {}) == value


def test_data_too_large_for_the_page_still_has_its_code():
    w = ml.LatticeExplorer(ml.Context({f"{'long name ' * 20}{n}": ["a"] for n in range(2000)}))
    assert w._code == ""
    assert eval(w.to_code()).context == w.context


@pytest.mark.parametrize("kind", [ml.FCFindStepper, ml.LatticeExplorer])
def test_a_table_is_typed_from_blank_and_every_edit_is_undone(kind):
    w, seen = kind(), []
    edits = [
        ("blank",),
        *(("object", name) for name in ("dukc", "hen", "cod")),
        *(("attribute", name) for name in ("flys", "fur", "eggs")),
        *(("cell", cell) for cell in [("dukc", "flys"), ("hen", "eggs"), ("cod", "fur")]),
        rename(0, "dukc", " duck "),
        rename(1, "flys", "flies"),
        ("heading deleted", (0, "cod")),
        ("heading deleted", (1, "fur")),
    ]
    for edit in edits:
        seen.append(w.context)
        do(w, edit)
    assert w.context == ml.Context({"duck": ["flies"], "hen": ["eggs"]})
    for bad in rename(0, "duck", "hen"), rename(1, "eggs", " "), ("object", "hen"):
        with pytest.raises(ml.InputError):
            w._apply(Event(*bad))
    assert [do(w, ("undo",)).context for _ in edits] == seen[::-1]


def test_far_marks_follow_their_objects_and_undo_leaves_the_view_alone():
    w = do(ml.FCFindStepper(), rename(0, "2", "two"), ("heading deleted", (0, "1")))
    assert w.far == ("two",)
    do(w, ("lattice", True), ("undo",))
    assert (w.far, w.lattice) == (("1", "two"), True)


def test_undo_brings_back_the_answers_that_an_edit_cleared():
    w = do(ml.FCFindStepper(step=2, answers={"1.0": True}), ("cell", ("4", "a")))
    assert w.score == (0, 0)
    assert (do(w, ("undo",)).score, w.step) == ((1, 1), 2)


def test_no_cell_of_the_planets_moves_a_concept_that_remains():
    w = arranged()
    before = places(w)
    for cell in product(w.context.objects, w.context.attributes):
        after = places(do(w, ("cell", cell)))
        assert all(after[intent] == before[intent] for intent in after.keys() & before.keys())
        assert places(do(w, ("cell", cell))) == before


def test_renaming_and_deleting_keep_the_arrangement():
    w = arranged()
    start = w.positions
    do(w, rename(0, "Earth", "The third planet from the sun"), rename(1, "air", "atmosphere"))
    assert (w.positions == start).all()
    for side, name, known_by in (1, "rocky", "extent"), (0, "Mars", "intent"):
        before = places(w, known_by)
        assert places(do(w, ("heading deleted", (side, name))), known_by).items() <= before.items()


@settings(max_examples=25)
@given(contexts(5), st.randoms(use_true_random=False))
def test_new_concepts_are_fitted_in_order_and_apart(K, random):
    w = ml.LatticeExplorer(K)
    w.positions = w.positions + 1
    cells = list(product(K.objects, K.attributes))
    for cell in random.sample(cells, min(len(cells), 6)):
        at, sheet = do(w, ("cell", cell)).positions, w._settings.sheet
        assert all(at[low, 1] < at[high, 1] for low, high in w.lattice.covers)
        assert (np.hypot(*(at[:, None] - at).T) + 99 * np.eye(len(at))).min() >= 17.8
        assert (
            (sheet.picture.centres > 9) & (sheet.picture.centres + 9 < sheet.picture.size)
        ).all()


def test_a_graph_is_edited_with_its_weights_and_orders_kept():
    graph = ml.LabelGraph({"u": {"a": 2}, "v": {"a": 1, "b": 3}, "w": {"b": 1}})
    start, own = (("w", "u", "v"), ("b", "a")), (("v", "w", "u"), ("b", "a"))
    w = ml.CrossingExplorer(graph, start=start, play=True, edit=True, drawing=own)
    edits = ("label", "c"), ("cell", ("u", "c")), ("cell", ("v", "a")), rename(0, "u", "x")
    do(w, *edits, ("heading deleted", (0, "w")))
    assert w.graph == ml.LabelGraph({"x": {"a": 2, "c": 1}, "v": {"b": 3}}, ["a", "b", "c"])
    assert (w.start, w.drawing.objects) == ((("x", "v"), ("b", "a", "c")), ("v", "x"))
    do(w, *[("undo",)] * 5)
    assert (w.graph, w.start, w.drawing.objects) == (graph, start, own[0])


@pytest.mark.parametrize("play", [False, True])
@pytest.mark.parametrize("method", ml.labels.METHODS)
def test_a_graph_is_typed_from_blank(method, play):
    w = ml.CrossingExplorer(method=method, play=play, edit=True, fiedler=True)
    do(w, ("blank",), ("object", "u"), ("label", "a"), ("cell", ("u", "a")))
    assert w.graph == ml.LabelGraph({"u": ["a"]})


def test_her_families_return_after_the_examples():
    w = do(ml.MeetExplorer(), ("F", "{xy,  z}"), ("G", "{x}"))
    do(w, ("example", "{ab, cd} and {ac, bd}"), ("example", "{a, b, c} and {b, c, d}"))
    do(w, ("example", "Your own"))
    assert [control["value"] for control in w._controls[:2]] == ["{xy,  z}", "{x}"]
