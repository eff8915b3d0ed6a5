"""What all scenes are built from."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.ticker import MaxNLocator
from scipy.optimize import isotonic_regression

from meetlab.scenes.fonts import text_width, wrap_list
from meetlab.scenes.marks import Action, text
from meetlab.scenes.scene import Panel, Scene
from meetlab.scenes.surprise.axes import BOTTOM, TOP, Scale, _spread


def words(*names):
    return [text(0, 0, name) for name in names]


def shown(scene, step):
    return sorted((placed.panel, placed.mark.text) for placed in scene.marks_at(step))


def test_a_key_replaces_all_of_its_marks_and_only_changes_are_sent():
    scene = Scene("Keys", height=20)
    for names in "abc", "ax", "", "ab":
        scene.keep(*words(*names), key="k")
        scene.end_step(names)
    assert ["".join(w for _, w in shown(scene, n)) for n in range(4)] == ["abc", "ax", "", "ab"]
    assert [placed.mark.text for placed in scene.frames[1].kept] == ["x"]


@pytest.mark.parametrize("is_listed_first", [True, False])
def test_marks_may_name_their_panel(is_listed_first):
    scene, columns = Scene("Names"), [[Panel("left", 90, 20)], [Panel("right", 90, 20)]]
    scene.columns = columns if is_listed_first else []
    scene.keep(*words("a"), panel="left")
    scene.keep(*words("b"), panel="right")
    scene.flash(*words("c", "d"), panel="right")
    scene.follow("right", 3, 4)
    scene.end_step("")
    scene.end_step("")
    scene.columns = columns
    assert shown(scene, 0) == [("left", "a"), ("right", "b"), ("right", "c"), ("right", "d")]
    assert shown(scene, 1) == [("left", "a"), ("right", "b")]
    assert scene.frames[1].focus == {"right": (3, 4)}


def test_flashed_marks_that_can_be_clicked_are_told_apart():
    scene = Scene("Clicks", height=20)
    for mark in words("a", "b"):
        scene.flash(mark.on(Action("click", "letter", mark.text), ""))
    scene.end_step("")
    assert len({placed.key for placed in scene.marks_at(0)} - {""}) == 2


@given(
    st.lists(st.integers(1, 9), min_size=1, max_size=40), st.integers(130, 300), st.integers(1, 4)
)
def test_a_wrapped_list_fits_and_counts_what_it_leaves_out(lengths, width, most):
    names = ["n" * length for length in lengths]
    lines = wrap_list(names, width, 13, most)
    assert len(lines) <= most
    assert all(text_width(line, 13) <= width + 1e-4 for line in lines)
    written, _, rest = " ".join(lines).partition(" +")
    assert written.split(", ") == names[: len(names) - int(rest or 0)]


def test_ticks_are_those_of_matplotlib():
    rng = np.random.default_rng(0)
    for low, span in rng.random((300, 2)) * 10.0 ** rng.integers(-2, 4, (300, 2)):
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, low + span)
        expected = ticks[(low <= ticks) & (ticks <= low + span)]
        assert Scale(low, low + span, 0, 1).ticks() == pytest.approx(expected)


@given(st.lists(st.floats(TOP + 10, BOTTOM - 10), min_size=1, max_size=19))
def test_labels_are_spread_no_further_than_by_isotonic_regression(heights):
    wanted = np.sort(heights)
    offsets = 15 * np.arange(len(wanted))
    theirs = isotonic_regression(wanted - offsets).x.clip(TOP + 6, BOTTOM - 6 - offsets[-1])
    ours = _spread(wanted)
    assert (np.diff(ours) > 15 - 1e-6).all()
    assert abs(ours - wanted).max() <= abs(theirs + offsets - wanted).max() + 1e-6


def test_recording_a_scene_loads_no_plotting_library():
    code = """
import sys, meetlab as ml
ml.SurpriseExplorer(), ml.CrossingExplorer(fiedler=True), ml.FCFindStepper(lattice=True)
assert "matplotlib" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
