import pytest
from playwright.sync_api import expect

from tests.browser.lab import LIVE

pytestmark = pytest.mark.firefox_too

ODD = ["</script><b>", "$x^$", "a&b", "京都の寺", "A very long name " * 9]


def thresholds(notebook, player):
    player.settle()
    return [*map(float, notebook.python("print(w.result.delta_m, w.result.delta_l)").split())]


def ask(player, query):
    player.field("Query").fill(query)
    player.field("Query").press("Enter")


def test_boundaries_follow_the_pointer_and_the_keys(notebook):
    player = notebook.show("w = ml.SurpriseExplorer(); w")
    assert player.label_faults() == []
    delta_m, delta_l = thresholds(notebook, player)
    handle = player.root.get_by_role("button", name="δ_M")
    handle.scroll_into_view_if_needed()
    start, mouse = handle.bounding_box(), notebook.page.mouse
    mouse.move(start["x"] + start["width"] / 2, start["y"] + 8)
    mouse.down()
    mouse.move(start["x"] - 80, start["y"] + 8, steps=5)
    mouse.up()
    narrower, same = thresholds(notebook, player)
    assert narrower < delta_m
    assert same == delta_l

    player.root.get_by_role("button", name="δ_L, the lower").focus()
    for _ in range(3):
        notebook.page.keyboard.press("ArrowDown")
    assert thresholds(notebook, player)[1] > delta_l
    count = notebook.python(
        "r = w.result; s = ml.SurpriseSearch.from_collection(ml.datasets.load_films())\n"
        "print(s.locate(w.query).surprising(r.delta_m, r.delta_l).sum())"
    )
    expect(player.stage).to_contain_text(f"surprising ({count})")
    player.press("Reset δ")
    assert thresholds(notebook, player) == [delta_m, delta_l]


def test_a_typed_query_and_its_error(notebook):
    player = notebook.show("ml.SurpriseExplorer()")
    ask(player, "Toy Stroy")
    expect(player.root.locator('[data-name="query"]')).to_contain_text("did you mean 'Toy Story'")
    ask(player, "a robot falls in love")
    expect(player.caption).to_contain_text("“robot”")
    assert player.label_faults() == []


def test_a_concept_chosen_by_keyboard_opens_below_even_inside_a_box(notebook):
    player = notebook.show("import ipywidgets; w = ml.SurpriseExplorer(); ipywidgets.HBox([w])")
    player.root.get_by_role("button", name="Concept 1, chosen").press("ArrowDown")
    notebook.page.keyboard.press("Enter")
    expect(player.root.get_by_role("button", name="Concept 2, chosen")).to_be_visible()
    players = notebook.page.locator(LIVE)
    for _ in range(2):
        player.press("Open in FCFIND")
        expect(players).to_have_count(2)
    expect(players.nth(1)).to_contain_text(notebook.python("print(w.result[1].words[0])"))
    above, below = player.stage.first.bounding_box(), players.nth(1).bounding_box()
    assert below["y"] >= above["y"] + above["height"]
    players.nth(1).get_by_role("button", name="Next", exact=True).click()
    expect(players.nth(1).get_by_role("slider", name="Step")).to_have_value("1")
    player.press("Close FCFIND")
    expect(players).to_have_count(1)
    player.press("Open in FCFIND")
    expect(players).to_have_count(2)
    notebook.python("w.close()")
    expect(players).to_have_count(0)


def test_an_upload_with_odd_names(notebook, tmp_path):
    rows = [f"{name},{name},shark boat {'sea' * (n % 2)}" for n, name in enumerate(ODD)]
    path = tmp_path / "odd.csv"
    path.write_text("\n".join(["title,genres,plot", *rows]), "utf-8")
    player = notebook.show("ml.SurpriseExplorer()")
    player.load(path)
    expect(player.field("Query")).to_have_value(ODD[0])
    assert set(ODD[:4]) <= set(player.texts())
    assert player.label_faults() == []
