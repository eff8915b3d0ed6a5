import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.firefox_too

SMALL = """
families = {"p": "{ab, cd}", "q": "{ac, bd}", "r": "{ab, cd, e}", "s": "{ac, bd, e}"}
w = ml.ClusterExplorer(families, ["x", "y", "x", "y"]); w
"""
ODD = ["</script><b>", "$x^$", "a&b", "京都の寺", "A very long name " * 9]


def test_click_drag_and_keyboard_choose_a_pair(notebook):
    player = notebook.show(SMALL)
    heat_map = player.button("MEET heat map")
    side = heat_map.bounding_box()["width"]
    heat_map.click(position={"x": side * 5 / 8, "y": side / 8})
    expect(player.caption).to_contain_text("p and q have similarity 1.000 by Jaccard and 0.333")
    assert {"a", "b", "c", "d"} <= set(player.texts())

    cursor = player.root.get_by_role("button", name="MEET cursor")
    notebook.page.keyboard.press("ArrowDown")
    expect(player.caption).to_contain_text("r and q have")
    notebook.page.keyboard.press("ArrowRight")
    expect(player.caption).to_contain_text("r and s have")

    cursor.drag_to(heat_map, target_position={"x": side / 8, "y": side * 7 / 8}, force=True)
    expect(player.caption).to_contain_text("s and p have")
    assert notebook.python("print(w.pair); w.pair = 'q', 's'") == "('s', 'p')"
    expect(player.caption).to_contain_text("q and s have")


def test_the_example_in_both_orders(notebook):
    player = notebook.show("ml.ClusterExplorer()")
    assert player.label_faults() == []
    player.field("Order by").select_option("found cluster")
    expect(player.stage).to_contain_text("≈ 1801–1820")
    player.field("Clusters").select_option("20")
    expect(player.stage).to_contain_text("in 20 clusters")
    assert player.label_faults() == []


def test_an_upload_with_odd_names(notebook, tmp_path):
    rows = [f"{who},{who},1,{item}" for who in ODD for item in ODD[:4]]
    path = tmp_path / "odd.csv"
    path.write_text("\n".join(["owner,group,set,item", *rows]), "utf-8")
    player = notebook.show(SMALL)
    player.load(path)
    expect(player.caption).to_contain_text("</script><b> and $x^$ have")
    assert "$x^$, </script><b>, a&b, 京都の寺" in player.texts()
    notebook.python(f"w.pair = {ODD[4].strip()!r}, 'a&b'")
    expect(player.caption).to_contain_text("A very long")
    assert player.label_faults() == []
