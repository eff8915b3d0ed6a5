from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.scenes.meet.recording import meet_scene
from meetlab.scenes.scene import MAX_STEPS
from meetlab.widgets.controls import Event

families = st.frozensets(st.frozensets(st.sampled_from("abcde")), max_size=9)


def words(scene, step, panel):
    return [p.mark.text for p in scene.marks_at(step) if p.panel == panel and p.mark.text]


@given(families, families)
def test_the_picture_agrees_with_the_definition(F, G):
    scene = meet_scene(ml.Family(F), ml.Family(G))
    block = {a & b for a in F for b in G}
    whole = {a & b for a in F | G for b in F | G}
    listed = words(scene, len(F) * len(G), "Sets found")[3::2]
    assert sorted(listed) == sorted("".join(sorted(s)) or "∅" for s in block)
    assert f"‖·‖ = {sum(map(len, whole))}" in words(scene, len(scene.frames) - 1, "Sets found")
    if any(whole):
        similarity = Fraction(sum(map(len, block)), sum(map(len, whole)))
        assert scene.frames[-1].caption.startswith(f"S = {similarity} ")


@given(families, families)
def test_the_right_answers_are_right(F, G):
    F, G = ml.Family(F), ml.Family(G)
    frames, seen = meet_scene(F, G).frames[1:], set()
    for frame, shared in zip(frames, (a & b for a in F for b in G), strict=False):
        items, novelty = frame.questions
        assert {choice.label for choice in items.choices if choice.right} == shared
        assert [c.label for c in novelty.choices if c.right] == [
            "A repeat" if shared in seen else "New"
        ]
        seen.add(shared)


def test_a_long_run_is_cut_but_its_result_is_complete():
    F, G = ([{n, n + 1} for n in range(start, start + 60)] for start in (0, 30))
    widget = ml.MeetExplorer(F, G, step=-3)
    assert widget.n_steps <= MAX_STEPS
    assert "recording stops" in widget.caption
    widget.step = -1
    assert widget.caption.startswith(f"S = {ml.meet_similarity(F, G, exact=True)} ")


def test_editing_one_family_keeps_numbers_comparable():
    widget = ml.MeetExplorer([{1, 2}], [{2, 3}])
    widget._handle(Event("F", "{{2, 3}}"))
    assert widget.F == widget.G


def test_one_family_is_refused():
    with pytest.raises(TypeError, match="both"):
        ml.MeetExplorer("{ab}")


def test_every_item_that_is_asked_about_can_be_seen():
    items = [f"ingredient {n:02}" for n in range(24)]
    frame = ml.MeetExplorer([items[:16]], [items[8:]])._scene.frames[1]
    seen = [placed.mark.text for placed in frame.previewed]
    choices = frame.questions[0].choices
    assert {choice.right for choice in choices} == {True, False}
    assert all(seen.count(choice.label) == 1 + choice.right for choice in choices)


def test_a_cell_names_words_on_two_lines():
    F = [{"butter", "cheese", name} for name in ("eggs", "flour", "milk", "rice")]
    grid = words(meet_scene(ml.Family(F[:1]), ml.Family(F)), 2, "Grid of intersections")
    assert "cheese" in grid
