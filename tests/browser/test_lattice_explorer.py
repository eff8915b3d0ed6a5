import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.firefox_too
EDGES = "paths => paths.map(path => path.getAttribute('d'))"


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_drag_takes_edges_and_labels_along_and_is_undone_at_once(notebook):
    player = notebook.show("w = ml.LatticeExplorer(); start = w.positions; w")
    node, top = player.button("{air}: 7 objects"), player.button("∅: 8 objects")
    edges = player.stage.locator('[data-key^="edge"]')
    label = player.stage.locator('text[data-key^="concept"]', has_text="air")
    node.scroll_into_view_if_needed()
    (x, y), before, label_x = middle(node), edges.evaluate_all(EDGES), middle(label)[0]
    mouse = notebook.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 60, middle(top)[1] - 15, steps=8)
    # Nothing has gone to Python yet, so all this was done in the browser.
    assert middle(node)[1] > middle(top)[1]
    assert middle(label)[0] == pytest.approx(label_x + 60, abs=2)
    assert sum(a != b for a, b in zip(before, edges.evaluate_all(EDGES), strict=True)) == 4
    assert notebook.python("print((w.positions == start).all())") == "True"
    mouse.up()
    notebook.wait_for_python("(w.positions != start).any(axis=1).sum(), w.selected", "1 ()")
    player.press("Undo")
    notebook.wait_for_python("(w.positions == start).all()", "True")

    node.press("Shift+ArrowRight")
    notebook.wait_for_python("(w.positions - start).sum() > 0", "True")


def test_clicks_edits_and_the_slider(notebook):
    player = notebook.show("w = ml.LatticeExplorer(); w")
    player.press("{air}: 7 objects", "{rocky}: 4 objects")
    expect(player.caption).to_contain_text("{Venus, Earth, Mars}")
    player.field("Rules").select_option("association")
    player.press("bright → air")
    expect(player.caption).to_contain_text("The exception: Mercury")
    player.field("New object").fill("Pluto")
    player.field("New object").press("Enter")
    player.press("Pluto lacks icy")
    expect(player.field("New object")).to_have_value("")
    expect(player.stage).to_contain_text("17 concepts")
    expect(player.stage.locator("[data-arriving]")).to_have_count(0)
    assert player.label_faults() == []
    player.root.get_by_role("slider", name="Support").fill("6")
    expect(player.stage).to_contain_text("Iceberg: 3 concepts")


def test_nothing_is_lost_while_python_is_slow(notebook):
    player = notebook.show("w = ml.LatticeExplorer(); w")
    node, mouse = player.button("{bright}: 5 objects"), notebook.page.mouse
    node.scroll_into_view_if_needed()
    x, y = middle(node)
    with notebook.busy():
        for step in range(3):
            mouse.move(x, y - 10 * step)
            mouse.down()
            mouse.move(x, y - 10 * step - 10, steps=3)
            mouse.up()
    player.settle()
    assert middle(node)[1] == pytest.approx(y - 30, abs=7)  # It snaps into line.
    with notebook.busy():
        player.field("New object").press_sequentially("Pluto\nCeres\nEris\n")
    notebook.wait_for_python("w.context.objects[8:], w.selected", "('Pluto', 'Ceres', 'Eris') ()")
