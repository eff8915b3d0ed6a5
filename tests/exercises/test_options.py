"""Exercises on an instructor's own input, and at other sizes."""

import inspect
import pickle
import re

import numpy as np
import pandas as pd
import pytest

import meetlab as ml
from meetlab.errors import InputError, LimitError
from meetlab.exercises import catalogue, exercise
from meetlab.exercises._problems import ENTRIES
from meetlab.exercises.web import question

OPTIONS = {entry.name: list(inspect.signature(entry.make).parameters) for entry in ENTRIES}
SEEDED = [name for name in catalogue().names if exercise(name).kind != "write"]
PLANETS = ml.datasets.load_planets()
RENAMINGS = {
    "words": lambda name: f'the {name}\'s "{name}", <b>$',
    "Japanese": lambda name: f"猫、{name}　Ａ",
    "numbers": lambda name: np.int64(sum(map(ord, str(name))) + 1000 * len(str(name))),
}


def renamed(value, new):
    """Rename the letters and objects in a problem's data."""
    if isinstance(value, ml.Context):
        rows = {new(o): [*map(new, value.intent([o]))] for o in value.objects}
        return ml.Context(rows, map(new, value.attributes))
    if isinstance(value, ml.LabelGraph):
        rows = {new(o): [*map(new, value.labels_of(o))] for o in value.objects}
        return ml.LabelGraph(rows, map(new, value.labels))
    if isinstance(value, dict):
        return {new(k): renamed(v, new) if isinstance(v, set) else v for k, v in value.items()}
    if isinstance(value, ml.Family):
        return [set(map(new, members)) for members in value]
    if isinstance(value, set | list | tuple):
        return type(value)(renamed(v, new) if isinstance(v, set | tuple) else new(v) for v in value)
    return value


def own_data(name):
    """Return a random problem's data, as options."""
    data = {key: value for key, value in exercise(name, 1).data.items() if key in OPTIONS[name]}
    if name == "find-a-counterexample":
        data["context"] = data["context"].restrict(
            {*data["examples"], exercise(name, 1).solution().answer}
        )
    if "given" in data:
        return {"given": data["given"]}
    return {key: value for key, value in data.items() if key != "bound"}


def assert_works(ex):
    assert ex.check(ex.solution().answer, strict=True)
    assert "np." not in repr(ex) + repr(ex.solution()) + repr(ex.hint(2))
    assert "<b>" not in ex._repr_html_() + ex.solution()._repr_html_()
    for junk in [[], {"x"}, "{x}", 0.123, ([], [])]:
        assert ex.check(junk).status == "wrong"
    if ex.kind == "by hand":
        asked = question(ex)
        assert all(choice.reason for choice in asked.choices if asked.many or not choice.right)
        assert asked.many or sum(choice.right for choice in asked.choices) == 1


@pytest.mark.parametrize("renaming", RENAMINGS)
@pytest.mark.parametrize("name", SEEDED)
def test_any_names_will_do(name, renaming):
    new, data = RENAMINGS[renaming], own_data(name)
    ex = exercise(name, **{key: renamed(value, new) for key, value in data.items()})
    assert_works(ex)
    assert pickle.loads(pickle.dumps(ex)).data == ex.data
    # The answer to the problem in letters, renamed, is right too.
    original, answer = exercise(name, 1), exercise(name, 1).solution().answer
    if original.kind == "by hand":
        answer = ml.Family(answer) if isinstance(answer, str) else answer
        answer = (
            tuple(renamed(a, new) for a in answer)
            if name == "sweep-by-hand"
            else renamed(answer, new)
        )
        assert ex.check(answer, strict=True)


@pytest.mark.parametrize("name", SEEDED)
def test_every_size_works(name):
    with pytest.raises(InputError, match="size must be from") as refusal:
        exercise(name, size=10**6)
    least, most = map(int, re.search(r"from (\d+) to (\d+)", str(refusal.value)).groups())
    problems = [exercise(name, size, size=size) for size in range(least, most + 1)]
    for ex in problems:
        assert ex.check(ex.solution().answer, strict=True)
    for ex in problems[0], problems[-1]:
        assert_works(ex)
    with pytest.raises(InputError, match="either it or"):
        exercise(name, size=least, **own_data(name))


@pytest.mark.parametrize("name", [name for name in SEEDED if "context" in OPTIONS[name]])
def test_the_planets(name):
    for seed in range(3):
        assert_works(ex := exercise(name, seed, context=PLANETS))
        assert ex.context == PLANETS


def test_what_is_left_out_is_chosen_by_the_seed():
    baskets = '{{milk, eggs, jam}, {"green tea", jam, rice}, {rice, milk}}'
    places = {"distance": pd.Series({"Ann": 0.1, "Bo": 0.4, "Cy": 0.9, "Di": 0.2})}
    places |= {"place": {"Ann": 0.4, "Bo": 0.9, "Cy": 1.5, "Di": -0.7}, "query_place": 0.1}
    random = exercise("choose-thresholds").data
    for name, options in [
        ("meet-backwards", {"F": baskets}),
        ("fool-jaccard", {"F": baskets}),
        ("closure-by-hand", {"context": PLANETS}),
        ("build-a-context", {"given": PLANETS}),
        ("make-duplicates", {"given": PLANETS}),
        ("choose-thresholds", {key: random[key] for key in places}),
        ("implication-by-hand", {"implications": ml.implications(PLANETS)}),
    ]:
        problems = [exercise(name, seed, **options) for seed in range(6)]
        assert all(ex.check(ex.solution().answer) for ex in problems)
        assert len({repr(ex).split("\n", 1)[1] for ex in problems}) > 1, name
    # On paper Ann's gap is exactly 0.3, which is not far.
    assert exercise("surprising-by-hand", **places, delta_m=0.5, delta_l=0.3).check({"Bo", "Di"})


def test_a_goal_of_ones_own():
    given = {"duck": ["flies", "swims"], "bat": ["flies", "fur"]}
    rows = exercise("build-a-context", given=given, n_concepts=8).solution().answer
    assert len(ml.concepts(ml.Context(rows))) == 8
    ex = exercise("fool-jaccard", F="{abc, def}", bound=0.5)
    assert ex.check("{ad, be, cf}")
    assert exercise("beat-barycenter", graph=ml.CrossingExplorer().graph).solution().answer


@pytest.mark.parametrize("name", SEEDED)
def test_examples_of_an_answer_use_the_instructors_names(name):
    data = {key: renamed(value, "the {}".format) for key, value in own_data(name).items()}
    ex = exercise(name, **data)
    shown = [ex.question(), *map(ex.check, ["text", ["text"], [[[]]], {0: "text"}])]
    text = " ".join(block for note in shown for block in note.blocks if isinstance(block, str))
    for example in re.findall(r"such as `([{\[(].*?)`", text):
        assert "'the " in example


@pytest.mark.parametrize(
    ("name", "answer", "meant"),
    [
        ("closure-by-hand", ["MARS"], "Mars"),
        ("concepts-by-hand", [["Earth", "Marss"]], "Mars"),
        ("fcfind-by-hand", [["mars"]], "Mars"),
        ("search-by-hand", [["mars"]], "Mars"),
        ("next-closure-by-hand", ["Moon"], "moon"),
        ("break-a-rule", [["mooon"]], "moon"),
    ],
)
def test_a_misspelled_name_gets_the_one_that_was_meant(name, answer, meant):
    assert f"Did you mean {meant!r}?" in repr(exercise(name, context=PLANETS).check(answer))


def test_a_name_may_be_an_object_and_an_attribute():
    ex = exercise("closure-by-hand", context={1: [1, 2], 2: [2], 3: [3]}, P=[2])
    assert ex.check({1, 2})


WIDE = ml.Context({o: set(range(20)) - {o} for o in range(20)})
SQUARE = {"P": ["a", "b"], "Q": ["a", "b"], "R": ["a", "b"]}
LINE = {"distance": {1: 0.1, 2: 0.2}, "place": {1: 9, 2: 8}, "query_place": 0}


@pytest.mark.parametrize(
    ("name", "options", "error", "message"),
    [
        ("meet-by-hand", {"F": "{ab}"}, InputError, "F= needs G= too"),
        ("meet-by-hand", {"F": [[i] for i in range(99)], "G": "a"}, LimitError, "up to 8 sets"),
        ("meet-by-hand", {"F": [[1.5]], "G": "a"}, InputError, "text or whole numbers"),
        ("meet-backwards", {"F": "{ab, cd}", "H": "{ac}"}, InputError, "no family G"),
        ("accuracy-by-hand", {"groups": [*"AB"], "clusters": [0]}, InputError, "for each of"),
        ("fool-jaccard", {"F": "{a}"}, InputError, "more items"),
        ("fool-jaccard", {"F": "{ab, cd}", "bound": 0}, InputError, "the lowest S found"),
        ("crossings-by-hand", {"graph": ml.datasets.load_davis()}, LimitError, "up to 40 edges"),
        ("crossings-by-hand", {"graph": {1: {"a": 2, "b": 1}}}, InputError, "without weights"),
        ("sweep-by-hand", {"graph": SQUARE | {"S": []}}, InputError, "'S' has no edge"),
        ("beat-barycenter", {"graph": SQUARE}, InputError, "no drawing was found"),
        ("predict-fiedler", {"graph": SQUARE}, InputError, "one path"),
        ("split-the-graph", {"graph": SQUARE}, InputError, "no three objects"),
        ("split-the-graph", {"graph": {1: ["a"], 2: ["b"]}}, InputError, "in pieces already"),
        ("closure-by-hand", {"P": {1}}, InputError, "P= needs context= too"),
        ("closure-by-hand", {"context": PLANETS, "P": ["Marz"]}, InputError, "mean 'Mars'"),
        ("closure-by-hand", {"context": PLANETS, "P": "Mars"}, TypeError, r"write \['Mars'\]"),
        ("concepts-by-hand", {"context": WIDE}, LimitError, "up to 40 concepts"),
        ("intents-by-hand", {"context": WIDE}, LimitError, "up to 40"),
        ("fcfind-by-hand", {"context": WIDE}, LimitError, "up to 40"),
        ("build-a-context", {"given": SQUARE, "n_concepts": 99}, InputError, "can be 1, 2"),
        ("choose-thresholds", LINE | {"wanted": [2]}, InputError, "add it to wanted"),
        ("choose-thresholds", LINE | {"query_place": np.nan}, InputError, "finite"),
        ("choose-thresholds", LINE | {"place": {1: 9}}, InputError, "both a distance and a place"),
        ("fewest-rows", {"H": "{ab, bc}"}, InputError, "add {b}"),
        ("implication-by-hand", {"implications": ["a -> b"]}, TypeError, "is a pair"),
        ("confidence-by-hand", {"context": SQUARE}, InputError, "no short rule"),
        (
            "break-a-rule",
            {"context": PLANETS, "premise": ["moon"], "conclusion": ["rings"]},
            InputError,
            "already broken by 'Earth'",
        ),
        ("next-closure-by-hand", {"context": PLANETS, "A": ["icy"]}, InputError, "be an intent"),
        ("find-a-counterexample", {"context": SQUARE}, InputError, "no other object refutes"),
    ],
)
def test_refusals(name, options, error, message):
    with pytest.raises(error, match=message):
        exercise(name, **options)
