"""Edits by hand: none is lost, and none is made by accident."""

import re

import pytest
from playwright.sync_api import expect

import meetlab as ml
from tests.browser.lab import LIVE, Player

SOURCE = "jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.getSource()"


def enter(player, label, text):
    player.field(label).fill(text)
    player.field(label).press("Enter")
    player.settle()


def drag(mark, down, steps=4):
    box, mouse = mark.bounding_box(), mark.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x, y + down, steps=steps)
    mouse.up()


@pytest.mark.firefox_too
def test_control_z_takes_back_the_typing_or_the_edit_and_not_the_code(notebook):
    code, keyboard = "ml.FCFindStepper()  # typed", notebook.page.keyboard
    notebook.show("ml.FCFindStepper()")
    notebook.page.locator(".jp-Cell .cm-content").first.press("End")
    keyboard.type("  # typed")
    notebook.command("notebook:run-cell")
    player = Player(notebook.page.locator(LIVE))
    player.press("4 lacks a")
    player.field("New object").click()
    keyboard.type("half")
    for _ in range(6):
        keyboard.press("Control+z")
    expect(player.field("New object")).to_have_value("")
    player.root.press("Control+z")
    expect(player.button("4 lacks a")).to_be_visible()
    assert notebook.page.evaluate(SOURCE) == code


@pytest.mark.firefox_too
@pytest.mark.parametrize("kind", ["FCFindStepper", "LatticeExplorer"])
def test_a_table_is_typed_corrected_and_undone(notebook, kind):
    player = notebook.show(f"w = ml.{kind}(); w")
    player.press("Start blank")
    for label, name in ("object", "dukc"), ("object", "cod"), ("attribute", "flys"):
        enter(player, f"New {label}", name)
    player.field("New object").press_sequentially("hal")
    player.press("dukc lacks flys", "dukc: rename or delete")
    enter(player, "New name", "duck")
    player.button("flys: rename or delete").press("Enter")
    notebook.page.keyboard.type("flies\n")
    player.press("cod: rename or delete", "Delete", "duck: rename or delete")
    notebook.page.keyboard.press("Escape")
    expect(player.field("New name")).to_have_count(0)
    notebook.wait_for_python("w.context == ml.Context({'duck': ['flies']})", "True")
    player.button("Undo").click(click_count=4)
    notebook.wait_for_python("w.context == ml.Context({'dukc': [], 'cod': []}, ['flys'])", "True")


def test_an_edge_and_a_node_are_added_to_a_graph(notebook):
    player = notebook.show("w = ml.CrossingExplorer(step=-1); w")
    player.field("Edit graph").check()
    player.press("Shrek has Family", "Gremlins has Horror")
    expect(player.stage).not_to_contain_text("After: 9 crossings")
    enter(player, "New object", "Up")
    player.press("Up lacks Family")
    notebook.wait_for_python("w.graph.objects_of('Family')", "('E.T.', 'Up')")
    expect(player.root.locator(".ml-gliding")).to_have_count(0)
    assert player.label_faults() == []


def test_download_saves_the_drawing_on_screen(notebook):
    graph = {'a, "b"': {"x": 2, "z": 1}, "é\nf": {"y,": 1}, "=1": {"x": 1}, "d": {"y,": 1, "z": 3}}
    player = notebook.show(
        f"ml.CrossingExplorer(ml.LabelGraph({graph}, ['x', 'y,', 'z']), 'exact')"
    )
    start = ml.LabelGraph(graph, ["x", "y,", "z"])
    for button, drawing in ("Last", ml.minimize_crossings(start, "exact")), ("First", start):
        player.press(button)
        with notebook.page.expect_download() as download:
            player.press("Download")
        saved = ml.read_label_graph(download.value.path(), format="table")
        assert (saved.objects, saved.labels) == (drawing.objects, drawing.labels)
        assert (
            saved.to_pandas().loc[list(start.objects), list(start.labels)].equals(start.to_pandas())
        )


def test_drags_made_while_a_cell_runs_all_count(notebook):
    player = notebook.show("w = ml.CrossingExplorer(play=True); w")
    pitch = player.button("Shrek, object at position 2").bounding_box()["y"]
    pitch -= player.button("Alien, object at position 1").bounding_box()["y"]
    with notebook.busy():
        for name, position in ("Alien", 1), ("Gremlins", 3), ("Titanic", 5):
            drag(player.button(f"{name}, object at position {position}"), pitch)
    order = ("Shrek", "Alien", "Psycho", "Gremlins", "Grease", "Titanic", "E.T.")
    notebook.wait_for_python("w.drawing.objects", str(order))


def test_the_panel_follows_a_node_past_its_edge(notebook):
    page, size = notebook.page, notebook.page.viewport_size
    page.set_viewport_size({"width": 1100, "height": 640})
    player = notebook.show("ml.CrossingExplorer(ml.datasets.make_label_graph(30, 6), play=True)")
    window = player.root.get_by_role("group", name="Your drawing")
    first = window.get_by_role("button", name="object at position 1").first
    node = window.locator(f'[data-key="{first.get_attribute("data-key")}"]')
    node.focus()
    for _ in range(29):
        page.keyboard.press("ArrowDown")
    expect(node).to_have_attribute("aria-label", re.compile("position 30"))
    window.evaluate("one => one.scrollIntoView({ block: 'end' })")
    expect(node).to_be_in_viewport(ratio=0.8)
    assert window.evaluate("one => one.scrollTop") > 50
    page.set_viewport_size(size)


@pytest.mark.firefox_too
def test_keys_move_the_support_slider(notebook):
    player = notebook.show("w = ml.LatticeExplorer(); w")
    player.root.get_by_role("slider", name="Support").click(position={"x": 3, "y": 8})
    for key, support in ("ArrowRight", "1"), ("ArrowUp", "2"), ("ArrowLeft", "1"), ("End", "8"):
        notebook.page.keyboard.press(key)
        notebook.wait_for_python("w.min_support", support)


def test_a_clicker_works_after_an_import(notebook, tmp_path):
    player = notebook.show("ml.FCFindStepper()")
    (tmp_path / "pets.csv").write_text(",fur,wet\ncat,X,\nseal,X,X\n")
    player.load(tmp_path / "pets.csv")
    expect(player.stage).to_contain_text("seal")
    notebook.page.keyboard.press("PageDown")
    expect(player.root).to_have_attribute("data-step", "1")


def test_a_buttons_words_follow_python(notebook):
    player = notebook.show("w = ml.FCFindStepper(); w")
    notebook.python("w._controls = [one | {'label': one['label'].upper()} for one in w._controls]")
    expect(player.button("START BLANK")).to_be_visible()
