import json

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
    with pytest.raises(ml.InputError, match=r"contradicts the accepted rule \{c\} → \{a, b\}"):
        e.reject("new", ["a", "c"])


def test_version_1_resumes_and_other_files_are_refused():
    saved = {"format": "meetlab exploration", "version": 1, "attributes": ["a", "b"]}
    saved |= {"examples": [["x", ["a", "b"]]], "answers": [["y", ["a"]], "accept"]}
    assert ml.Exploration.from_json(json.dumps(saved)).implications[0][:2] == (set(), {"a"})
    for text in "", "[]", json.dumps(saved | {"version": 2}), json.dumps(saved | {"answers": [3]}):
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
