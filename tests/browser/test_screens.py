"""Projectors, phones, and what stays in view when a panel scrolls."""

import numpy as np
import pytest
from playwright.sync_api import expect

import meetlab as ml
from tests.browser.test_quality import WIDGETS

# The panels are arranged in the frame after the one in which their room changed.
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
WIDTH_HIDDEN = """view => {
    const { left, right } = view.getBoundingClientRect();
    const layers = [...view.querySelectorAll("g:not(:empty)")].map(g => g.getBoundingClientRect());
    return Math.max(0, ...layers.flatMap(box => [left - box.left, box.right - right]));
}"""
CUT_LABELS = """window => {
    const edges = window.getBoundingClientRect();
    const isCut = ({ top, bottom, left, right, height }) =>
        bottom - height / 4 > edges.top && top + height / 4 < edges.bottom &&
      Math.max(edges.top - top, bottom - edges.bottom, edges.left - left, right - edges.right) > 1;
    const texts = [...window.querySelectorAll("text")];
    return texts.filter((one) => isCut(one.getBoundingClientRect())).map((one) => one.textContent);
}"""


@pytest.mark.parametrize("code", [*WIDGETS, "ml.FCFindStepper(lattice=True, predict=True)"])
def test_a_projector_is_filled_with_large_text(exported, code):
    player = exported(eval(code))
    page = player.root.page
    page.set_viewport_size({"width": 1280, "height": 720})
    player.press("Full screen")
    page.wait_for_function("document.fullscreenElement")
    page.wait_for_function("innerWidth === document.fullscreenElement.offsetWidth")
    page.evaluate(TWO_FRAMES)
    boxes = [panel.bounding_box() for panel in player.stage.locator(".ml-panel").all()]
    assert max(b["x"] + b["width"] for b in boxes) - min(b["x"] for b in boxes) > 1000
    assert max(b["y"] + b["height"] for b in boxes) <= 720
    assert player.smallest_text() >= 14


@pytest.mark.parametrize("code", WIDGETS)
def test_a_phone_stacks_readable_panels(exported, code):
    player = exported(eval(code))
    page = player.root.page
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
    assert len({one.bounding_box()["x"] for one in player.stage.locator(".ml-panel").all()}) == 1
    assert player.smallest_text() >= 11
    for view in player.stage.locator(".ml-view").all():
        has_shadow = any(side in view.get_attribute("data-more") for side in ("left", "right"))
        hidden = view.evaluate(WIDTH_HIDDEN)
        assert hidden > 0 if has_shadow else hidden <= 2


def test_following_the_tree_cuts_no_label(exported):
    widget = ml.FCFindStepper(ml.datasets.load_planets())
    player = exported(widget)
    window = player.root.get_by_role("group", name="Set-enumeration tree")
    for step in range(0, widget.n_steps, 3):
        player.scrub(step)
        assert window.evaluate(CUT_LABELS) == [], step
    assert window.evaluate("one => one.scrollTop") > 0


def test_a_scrolled_table_keeps_its_headers(exported):
    matrix = np.random.default_rng(0).random((50, 40)) < 0.1
    names = [[f"{side}{n}" for n in range(50)][:count] for side, count in [("o", 50), ("a", 40)]]
    player = exported(ml.FCFindStepper(ml.Context.from_matrix(matrix, *names), ["o0"]))
    window = player.root.get_by_role("group", name="Cross table")
    window.evaluate("one => one.scrollTo(9999, 9999)")
    for name in "o49", "a39":
        expect(window.get_by_text(name, exact=True)).to_be_in_viewport()
    expect(window.get_by_text("o0", exact=True)).not_to_be_in_viewport()


def test_an_exported_game_has_no_handles(exported):
    player = exported(ml.CrossingExplorer(play=True))
    assert "Alien" in player.texts()
    assert player.stage.locator('[data-key^="handle"]').count() == 0


def test_japanese_names_bring_no_warning(notebook):
    notebook.python("from meetlab.plots import fonts; fonts.font_families()[1:] = []")
    player = notebook.show("ml.MeetExplorer([['東京', '京都']], [['京都']], step=1)")
    assert "東京" in player.texts()
