"""What each release stored opens whole. `values.py` wrote the files."""

import gzip
import json
import pickle

import numpy as np
import pytest

import meetlab as ml
from tests.close import close
from tests.stored import problems, values
from tests.stored.programs import RELEASES, since
from tests.stored.values import CONTEXT, CONTEXT_FILES, LABELS, X


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def stored(release):
    pytest.importorskip("fugashi")  # Opening a Japanese search reads its texts again.
    return pickle.loads(gzip.decompress((release / "values.pickle.gz").read_bytes()))


@pytest.fixture(scope="module")
def fresh():
    pytest.importorskip("fugashi")
    return values.values() | values.values_since_0_2()


@pytest.mark.parametrize("name", CONTEXT_FILES)
def test_a_written_context_reads_back(release, name):
    assert ml.read_context(release / name) == ml.Context(CONTEXT)


def test_each_value_is_as_one_made_today(stored, fresh):
    assert [name for name in stored if type(stored[name]) is not type(fresh[name])] == []
    by_identity = {"exercise", "heat map", "ordering steps", "coordinates", "location"}
    by_identity |= {"exploration", "own exercise"}
    for name in stored.keys() - by_identity - {"result", "layout"}:
        assert name.endswith("search") or close(stored[name], fresh[name]), name
    for name in by_identity & stored.keys():
        assert repr(stored[name]) == repr(fresh[name]), name
    for name in "lattice", "used lattice":
        old, new = stored[name], fresh[name]
        assert (old.covers, old.upper_covers(old.bottom)) == (
            new.covers,
            new.upper_covers(new.bottom),
        )
        assert ml.implications(old.context) == ml.implications(new.context)
    # A stored diagram keeps the coordinates that it was drawn with.
    layout = stored["layout"]
    assert layout.positions.shape == (len(stored["concepts"]), 2)
    assert [edge[:2] for edge in layout.edges] == [edge[:2] for edge in fresh["layout"].edges]
    assert stored["exercise"].check(fresh["exercise"].solution().answer)


def test_a_fitted_search_still_answers(stored, fresh):
    search = stored["search"]
    assert close(search.search("Toy Story"), search.search(stored["location"]))
    assert str(stored["result"][0].surprising[0]) in repr(stored["result"])
    assert stored["result"].to_dict()["groups"][0]["words"] == list(stored["result"][0].words)
    for name, query in {
        "search": "a ship sinks",
        "Japanese search": "猫と魚",
        "own words' search": "A e",
        "paper's search": "P",
        "weighted search": X[0],
        "chance search": X[0],
        "measured search": [2, 8],
    }.items():
        if name not in stored:
            continue
        assert close(stored[name].search(query), fresh[name].search(query)), name
        assert np.allclose(stored[name].transform(query), fresh[name].transform(query)), name
        assert stored[name].predict(query) == fresh[name].predict(query), name
    assert stored["unfitted search"].get_params() == fresh["unfitted search"].get_params()
    assert np.allclose(search.transform(["Alien"]), fresh["search"].transform(["Alien"]))
    assert close(stored["table search"].score(X, LABELS), fresh["table search"].score(X, LABELS))


@pytest.mark.parametrize("release", since("0.2.0"), ids=lambda folder: folder.name)
def test_an_exploration_goes_on_and_can_be_undone(release):
    pickled = pickle.loads(gzip.decompress((release / "values.pickle.gz").read_bytes()))
    saved = (release / "exploration.json").read_text("utf-8")
    for resumed in pickled["exploration"], ml.Exploration.from_json(saved):
        expected = values.exploration()
        for answer in "accept", "undo", "undo", "undo":
            assert (resumed.context, resumed.question) == (expected.context, expected.question)
            assert resumed.implications == expected.implications
            getattr(resumed, answer)(), getattr(expected, answer)()


@pytest.mark.parametrize("release", since("0.2.0"), ids=lambda folder: folder.name)
def test_each_seed_gives_the_problem_that_it_gave(release):
    stored = json.loads(gzip.decompress((release / problems.FILE).read_bytes()))
    for name, cases in stored.items():
        for options, data, solution in cases:
            exercise = ml.exercise(name, **options)
            assert close(problems.plain(exercise.data), data), (name, options)
            exec(solution, defined := {})
            assert exercise.check(defined[exercise.solution().variable]), (name, options)


def test_what_was_opened_is_stored_again_under_todays_names(stored):
    again = pickle.dumps(stored)
    assert b"meetlab.fca.sequence" not in again
    assert pickle.loads(again)["steps"] == stored["steps"]


def test_an_old_module_is_no_alias():
    with pytest.raises(ImportError):
        from meetlab.families.operation import meet  # noqa: F401
