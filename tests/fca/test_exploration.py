import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.widgets.controls import Event, Upload

rows = st.lists(st.frozensets(st.sampled_from("abcde")), max_size=8)


def number(n):
    divisors = [d for d in range(1, n + 1) if n % d == 0]
    kinds = {"even": n % 2 == 0, "odd": n % 2, "prime": len(divisors) == 2}
    kinds |= {"square": any(d * d == n for d in divisors), "composite": len(divisors) > 2}
    return {kind for kind, holds in kinds.items() if holds}


def triangle(angles):
    kinds = {1: {"equilateral", "isosceles"}, 2: {"isosceles"}, 3: set()}[len(set(angles))]
    return kinds | {"acute" if max(angles) < 90 else "right" if max(angles) == 90 else "obtuse"}


def answer_from(world, e):
    """Play an expert who knows every object."""
    while q := e.question:
        against = [
            name for name, has in world.items() if q.premise <= has and not q.conclusion <= has
        ]
        e.reject(against[0], world[against[0]]) if against else e.accept()
    return e


@given(rows, st.integers(0, 3))
def test_it_ends_on_the_canonical_basis_of_the_whole_world(rows, known):
    world = dict(enumerate(rows))
    e = answer_from(world, ml.Exploration(ml.Context(dict(enumerate(rows[:known])), list("abcde"))))
    expected = ml.implications(ml.Context(world, list("abcde")))
    assert {rule[:2] for rule in e.implications} == {rule[:2] for rule in expected}
    again = ml.Exploration.from_json(e.to_json())
    assert (again.context, again.implications, again.question) == (e.context, e.implications, None)
    while again.n_answers:
        again.undo()
    assert len(again.context.objects) == len(rows[:known])


def test_the_two_examples_have_their_known_answers():
    w = ml.AttributeExplorer()
    assert (
        len(ml.concepts(w.exploration.context)),
        len(ml.implications(w.exploration.context)),
    ) == (14, 5)
    e = answer_from({str(n): number(n) for n in range(1, 100)}, w.exploration)
    assert (len(ml.concepts(e.context)), len(e.implications), e.context.objects[10:]) == (
        15,
        4,
        ("15",),
    )
    w._handle(Event("example", "Triangles"))
    angles = [(a, b, 180 - a - b) for a in range(5, 90, 5) for b in range(5, 90, 5)]
    e = answer_from({one: triangle(one) for one in angles}, w.exploration)
    assert (len(ml.concepts(e.context)), len(e.implications)) == (10, 4)


@pytest.mark.parametrize(
    ("name", "attributes", "reason"),
    [
        ("z", ["c"], "refutes nothing, since it lacks a"),
        ("z", ["a", "b", "c"], "refutes nothing, since it has b as well"),
        ("x", ["a", "c"], "already an example"),
        ("z", ["a", "d"], "'d'"),
    ],
)
def test_a_bad_counterexample_is_refused_with_the_reason(name, attributes, reason):
    e = ml.Exploration(ml.Context({"x": list("abc"), "y": ["b", "c"], "w": ["c"]}))
    e.accept()
    with pytest.raises(ml.InputError, match=reason):
        e.reject(name, attributes)
    assert e.n_answers == 1


def test_a_counterexample_must_respect_the_accepted_rules():
    e = ml.Exploration(ml.Context({"x": ["a", "b", "c"], "y": ["b"], "z": []}))
    e.accept()
    with pytest.raises(
        ml.InputError, match="contradicts the accepted rule c → a, b, since it lacks b"
    ):
        e.reject("new", ["a", "c"])


def test_version_1_resumes_and_other_files_are_refused():
    saved = {"format": "meetlab exploration", "version": 1, "attributes": ["a", "b"]}
    saved |= {"examples": [["x", ["a", "b"]]], "answers": [["y", ["a"]], "accept"]}
    assert ml.Exploration.from_json(json.dumps(saved)).implications[0][:2] == (set(), {"a"})
    for text in "", "[]", json.dumps(saved | {"version": 3}), json.dumps(saved | {"answers": [3]}):
        with pytest.raises(ml.InputError):
            ml.Exploration.from_json(text)


def test_the_widget_saves_resumes_and_loses_nothing_to_a_new_start():
    w = ml.AttributeExplorer()
    w._handle(Event("accept"))
    caption, saved = w.caption, next(row["value"] for row in w._controls if row["name"] == "save")
    w._handle(Event("example", "Triangles"))
    w._handle(Event("undo"))
    assert w.caption == caption
    other = ml.AttributeExplorer(ml.datasets.load_planets())
    other._handle(Event("resume", Upload("e.json", saved.encode())))
    assert (other.caption, other.exploration.n_answers) == (caption, 1)


ANIMALS = {"bat": ["flies"], "otter": ["swims"], "trout": ["swims", "eggs"]}
ANIMALS |= {"sparrow": ["flies", "eggs"], "kiwi": ["eggs"]}


def test_an_object_with_every_attribute_shows_that_a_premise_is_possible():
    w = ml.AttributeExplorer(ml.Context(ANIMALS))
    assert w.caption == "No example has “flies” and “swims”. Is that impossible?"
    w.counterexample = "duck", ["flies", "swims", "eggs"]
    w._handle(Event("reject"))
    w._handle(Event("accept"))
    e = ml.Exploration.from_json(w.exploration.to_json())
    assert (e.question, *e.implications) == (None, ({"flies", "swims"}, {"eggs"}, 1))


@pytest.mark.parametrize("more", [[], ["even", "square"]])
def test_what_was_called_impossible_stays_so(more):
    e = ml.AttributeExplorer().exploration
    e.accept()
    e.accept()
    with pytest.raises(ml.InputError, match="accepted rule prime, composite → impossible; correct"):
        e.reject("11", ["odd", "prime", "composite", *more])


def test_a_long_question_is_written_whole():
    names = [f"attribute {n}" for n in range(20)]
    caption = ml.AttributeExplorer(ml.Context({"x": names})).caption
    assert all(f"“{name}”" in caption for name in names)


def closed_sets(rules, attributes):
    subsets = (set(one) for n in range(len(attributes) + 1) for one in combinations(attributes, n))
    full = [(set(a), set(attributes if b is None else b)) for a, b in rules]
    return [one for one in subsets if all(b <= one for a, b in full if a <= one)]


@given(rows, st.integers(0, 3), st.randoms(use_true_random=False))
def test_the_background_is_not_asked_and_completes_the_basis(rows, known, random):
    world, names = dict(enumerate(rows)), list("abcde")
    basis = [rule[:2] for rule in ml.implications(ml.Context(world, names))]
    background = [(a, random.sample(sorted(b), 1)) for a, b in basis if random.random() < 0.5]
    e = ml.Exploration(ml.Context(dict(enumerate(rows[:known])), names), background)
    accepted = [rule[:2] for rule in answer_from(world, e).implications]
    assert closed_sets(background + accepted, names) == closed_sets(basis, names)
    for rule in accepted:
        others = [*background, *(other for other in accepted if other != rule)]
        assert closed_sets(others, names) != closed_sets(basis, names)
    again = ml.Exploration.from_json(e.to_json())
    assert (again.background, again.implications) == (e.background, e.implications)


@pytest.mark.parametrize(
    ("scaling", "values"),
    [
        ([2, 10, 30], [0, 5, 20, 40]),
        (("intervals", [2, 10, 30]), [0, 5, 20, 40]),
        (("intervals", [2]), [0, 5]),
        (("interordinal", [2, 10, 30]), [0, 2, 5, 10, 20, 30, 40]),
        (["low", "mid", "high"], ["low", "mid", "high"]),
        ("nominal", ["x", "y", "a=b"]),
    ],
)
def test_nothing_is_asked_about_one_scale_with_all_its_values(scaling, values):
    K = ml.scale(pd.DataFrame({"the size": [*values, None]}), {"the size": scaling})
    assert ml.Exploration(K).question is None


def test_names_that_only_look_like_a_scale_imply_nothing():
    assert ml.Exploration(ml.Context({1: ["tag=a", "tag=b"], 2: ["tag=c"]})).background == []
    assert ml.Exploration(ml.Context({1: ["x < 3"], 2: ["x < 5"]})).background == []
    K = ml.Context({1: ["tag=a"], 2: ["tag=b"]})
    assert ml.Exploration(K).background == [(["tag=a", "tag=b"], None)]
    assert ml.Exploration(K, ask_scales=True).background == []


def test_the_background_binds_examples_and_counterexamples():
    with pytest.raises(ml.InputError, match="bat contradicts the background rule flies → eggs"):
        ml.Exploration(ml.Context(ANIMALS), [({"flies"}, {"eggs"})])
    with pytest.raises(TypeError, match="list of"):
        ml.Exploration(ml.Context(ANIMALS), ({"flies"}, {"eggs"}))
    e = ml.Exploration(ml.Context({"x": list("abc")}), [({"a"}, {"b"})])
    with pytest.raises(ml.InputError, match="background rule a → b"):
        e.reject("y", ["a"])


def test_numpy_names_are_saved():
    K = ml.Context.from_matrix(np.eye(2), np.arange(2), np.array([7, 8]))
    assert ml.Exploration.from_json(ml.Exploration(K).to_json()).context == K


def test_large_concepts_count_for_more_between_two_questions(monkeypatch):
    K = ml.Context.from_matrix([[i != j for j in range(8)] for i in range(8)] * 10)
    assert ml.Exploration(K).question is None
    monkeypatch.setattr("meetlab.fca.exploration.MAX_UNASKED_WORK", 1000)
    with pytest.raises(ml.LimitError, match="before the next question"):
        ml.Exploration(K)
