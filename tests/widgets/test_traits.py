"""Every setting is a trait that can be set, observed and linked."""

import gc
import inspect

import ipywidgets
import pytest
import traitlets

import meetlab as ml
from meetlab.scenes.scene import Scene
from meetlab.widgets.controls import Event

FAMILIES = {"p": "{ab, cd}", "q": "{ac, bd}", "r": "{ab, cd, e}", "s": "{ac, bd, e}"}
GRAPH = ml.LabelGraph({"u": ["b"], "v": ["a", "b"], "w": ["a"]})
OPENING = {
    ml.MeetExplorer: {"F": "{abc, ac}", "G": "{ab, cf}"},
    ml.CrossingExplorer: {"graph": GRAPH},
    ml.FCFindStepper: {"context": ml.Context({1: ["a"], 2: ["a", "b"], 3: ["c"]})},
    ml.ClusterExplorer: {"families": FAMILIES},
    ml.SurpriseExplorer: {"query": "Alien"},
}
CHANGES = [
    (ml.MeetExplorer, "F", ml.Family("{ab, bc}")),
    (ml.MeetExplorer, "G", ml.Family([{"milk"}])),
    (ml.CrossingExplorer, "graph", ml.datasets.load_davis()),
    (ml.CrossingExplorer, "method", "median"),
    (ml.CrossingExplorer, "start", (("w", "u", "v"), ("a", "b"))),
    (ml.CrossingExplorer, "fixed", "labels"),
    (ml.CrossingExplorer, "fiedler", True),
    (ml.CrossingExplorer, "play", True),
    (ml.FCFindStepper, "context", ml.datasets.load_planets()),
    (ml.FCFindStepper, "far", (2, 3)),
    (ml.FCFindStepper, "printed", True),
    (ml.FCFindStepper, "all_subsets", True),
    (ml.FCFindStepper, "lattice", True),
    (ml.ClusterExplorer, "families", {0: ml.Family("{ab}"), 1: ml.Family("{bc}")}),
    (ml.ClusterExplorer, "groups", dict(zip("pqrs", "xyxy", strict=True))),
    (ml.ClusterExplorer, "n_clusters", 3),
    (ml.SurpriseExplorer, "query", "Jaws"),
    (ml.SurpriseExplorer, "labels", ("Horror",)),
    (ml.SurpriseExplorer, "delta_m", 0.8),
    (ml.SurpriseExplorer, "delta_l", 45.0),
]


@pytest.mark.parametrize(("kind", "name", "value"), CHANGES, ids=[row[1] for row in CHANGES])
def test_setting_a_trait_gives_the_picture_of_that_argument(kind, name, value):
    widget, twin, seen = kind(**OPENING[kind]), kind(**OPENING[kind]), []
    before = getattr(widget, name)
    widget.observe(lambda change: seen.append((change.old, change.new)), name)
    traitlets.link((widget, name), (twin, name))
    setattr(widget, name, value)
    setattr(widget, name, value)
    assert seen == [(before, value)]
    assert getattr(twin, name) == value
    # Moving one threshold leaves the other where it was.
    kept = {"delta_l": widget.delta_l} if name == "delta_m" else {}
    fresh = kind(**OPENING[kind] | kept | {name: value})
    assert widget.caption == twin.caption == fresh.caption
    assert [p.mark for p in widget._scene.marks_at(0)] == [p.mark for p in fresh._scene.marks_at(0)]


@pytest.mark.parametrize("kind", OPENING)
def test_every_argument_is_a_trait_and_a_layout_is_taken(kind):
    assert set(inspect.signature(kind).parameters) - {"options"} <= set(kind.class_trait_names())
    assert kind(**OPENING[kind], layout={"width": "500px"}).layout.width == "500px"
    with pytest.raises(TypeError, match="unexpected keyword argument 'layuot'"):
        kind(**OPENING[kind], layuot={})


def test_an_edit_in_the_browser_is_observed():
    widget, box, seen = ml.FCFindStepper(), ipywidgets.Checkbox(), []
    ipywidgets.link((widget, "printed"), (box, "value"))
    widget.observe(lambda change: seen.append(change.new), "far")
    widget._handle(Event("far mark", "4"))
    widget._handle(Event("printed", True))
    assert (seen, box.value) == ([("1", "2", "4")], True)


def test_changes_may_be_held():
    widget, seen = ml.SurpriseExplorer(), []
    widget.observe(lambda change: seen.append(change.name), ["query", "delta_m"])
    with widget.hold_trait_notifications():
        widget.query, widget.delta_m = "Jaws", 0.9
        assert seen == []
    assert (sorted(seen), widget.result.delta_m) == (["delta_m", "query"], 0.9)


def test_what_only_a_control_chose_can_be_set_too():
    explorer = ml.SurpriseExplorer()
    explorer.chosen = explorer.result[1]
    assert explorer.chosen.words[0] in explorer.caption
    explorer.search = ml.Collection(["A", "B"], ["ship sea", "ship sea"], [["x"], ["y"]])
    assert explorer.query in ("A", "B")
    clusters = ml.ClusterExplorer(ml.datasets.make_families(n_per_group=2, n_sets=5))
    clusters.grouping, clusters.by_cluster = "coarse", True
    assert (clusters.n_clusters, clusters.by_cluster) == (3, True)


def test_a_bad_value_raises_and_changes_nothing():
    widget = ml.CrossingExplorer()
    with pytest.raises(ml.InputError, match="method must be"):
        widget.method = "mean"
    with pytest.raises(traitlets.TraitError, match="read-only"):
        ml.LatticeExplorer().lattice = None
    assert widget.method == "barycenter"


def test_our_own_bug_is_raised_and_not_blamed_on_the_student(monkeypatch):
    widget = ml.MeetExplorer()
    monkeypatch.setattr(widget, "_record", lambda settings: len(None))
    with pytest.raises(TypeError):
        widget._handle(Event("F", "{ab}"))
    assert widget._errors["F"]["error"].startswith("This is not your mistake")


def test_running_a_cell_again_and_again_keeps_few_scenes():
    first, *others = (ml.FCFindStepper(step=-1) for _ in range(20))
    gc.collect()
    assert sum(isinstance(one, Scene) for one in gc.get_objects()) < 10
    assert first.caption == others[-1].caption


def test_the_context_is_set_from_whatever_the_argument_takes():
    planets, widget = ml.datasets.load_planets(), ml.FCFindStepper()
    widget.context = planets.to_pandas()
    assert (widget.context, widget.far) == (planets, planets.objects)


def test_a_search_that_the_widget_fitted_reads_as_a_scikit_learn_estimator():
    widget, seen = ml.SurpriseExplorer(), []
    assert widget.search is widget.search
    widget.observe(lambda change: seen.extend([change.old, change.new]), "search")
    widget.search = ml.Collection(["A", "B"], ["ship sea", "ship sea"], [["x"], ["y"]])
    assert [type(one) for one in seen] == [ml.SurpriseSearch] * 2
