import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.firefox_too

TREE = "Set-enumeration tree"
LARGE = """
import numpy as np
K = ml.Context.from_matrix(np.random.default_rng(1).random((14, 9)) < 0.5)
w = ml.FCFindStepper(K); w
"""


def test_the_tree_grows_and_a_node_leads_back_to_its_step(notebook):
    player = notebook.show("w = ml.FCFindStepper(); w")
    assert player.texts(TREE) == ["∅"]
    player.press("Next", "Next")
    assert player.texts(TREE) == ["∅", "1"]
    assert player.texts("Concepts so far") == ["#1", "1, 3", "a, b"]
    player.scrub(16)
    assert {"1 2 4", "✗ because of 1", "already in Ext", "near: not searched"} <= set(
        player.texts(TREE)
    )
    assert player.label_faults() == []
    player.press("{2, 4}: duplicate")
    expect(player.caption).to_contain_text("1 has entered Ext but comes before 4")
    assert "near: not searched" not in player.texts(TREE)


def test_cells_and_far_marks_edit_the_input(notebook):
    player = notebook.show("w = ml.FCFindStepper(step=-1); w")
    player.press("4: near")
    expect(player.caption).to_contain_text("found 6 concepts")
    player.press("4 lacks a")
    expect(player.button("4 has a")).to_be_visible()
    assert notebook.python("print(w.far, sorted(w.context.intent(['4'])))") == (
        "('1', '2', '4') ['a', 'b', 'd']"
    )


def test_the_table_works_by_keyboard(notebook):
    player = notebook.show("ml.FCFindStepper()")
    player.root.get_by_role("group", name="Cross table").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        notebook.page.keyboard.press(key)
    expect(player.button("2 lacks a")).to_be_focused()


def test_switches(notebook):
    player = notebook.show("ml.FCFindStepper(step=-1)")
    player.field("All subsets").check()
    expect(player.stage.get_by_text("1 2 3 4")).to_be_visible()
    player.field("Lattice").check()
    expect(player.root.get_by_role("group", name="Lattice")).to_be_visible()
    assert {"1", "2", "3", "4", "5"} <= set(player.texts("Lattice"))
    player.field("Figure 2 as printed").check()
    expect(player.caption).to_contain_text("loses 2 of the 5 concepts")
    assert player.texts("Concepts so far").count("lost") == 2
    assert player.label_faults() == []


def test_a_large_tree_follows_zooms_and_collapses(notebook):
    player = notebook.show(LARGE)
    player.press("Last", "Back")
    window = player.root.get_by_role("group", name=TREE)
    nodes = window.locator('[data-action="jump"]')
    assert nodes.count() > 200
    expect(nodes.last).to_be_in_viewport()
    expect(nodes.first).not_to_be_in_viewport()
    assert player.label_faults() == []

    height = window.locator(".ml-body").bounding_box()["height"]
    player.press("Collapse or expand {0}")
    assert window.locator(".ml-body").bounding_box()["height"] < height
    assert "0" in player.texts(TREE)
    assert window.locator('[aria-label^="{0, "]:not([display])').count() == 0
    assert player.label_faults() == []
    player.press("Collapse or expand {0}", "Fit")
    expect(nodes.first).to_be_in_viewport()
    expect(nodes.last).to_be_in_viewport()


def test_upload(notebook, tmp_path):
    player = notebook.show("ml.FCFindStepper(step=-1)")
    (tmp_path / "pets.cxt").write_text("B\n\n2\n2\n\ncat\nfish\nfur\nfins\nx.\n.X\n")
    player.load(tmp_path / "pets.cxt")
    expect(player.button("fish has fins")).to_be_visible()
    expect(player.caption).to_contain_text("found 3 concepts")
