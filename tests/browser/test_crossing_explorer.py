import pytest
from playwright.sync_api import expect

import meetlab as ml
from meetlab.datasets import load_davis, make_label_graph

LONG = "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb"
GRAPHS = {
    "davis": load_davis(),
    "names": ml.LabelGraph(
        {
            "千と千尋の神隠し": {"</script><b>": 2, "$x^$": 0.5, "a&b": 1000},
            LONG: {"a&b": 3, "</script><b>": 70},
            "alone": {},
            "y": {"$x^$": 1, "</script><b>": 1},
        }
    ),
    "tallest": make_label_graph(30, 30),
    "medium": make_label_graph(45, 9),
    "large": make_label_graph(600, 200),
}


def top_of(player, name):
    return player.button(name).bounding_box()["y"]


@pytest.mark.firefox_too
def test_stepping_and_editing(notebook, tmp_path):
    player = notebook.show("w = ml.CrossingExplorer(); w")
    player.press("Next", "Next")
    expect(player.caption).to_contain_text("barycenter is (2 + 3 + 4) / 3 = 3")
    assert {"Before: 26 crossings", "2 + 3 + 4"} <= set(player.texts())
    player.scrub(8)
    expect(player.stage).to_contain_text("Now: 16 crossings")
    player.press("Last")
    expect(player.stage).to_contain_text("After: 9 crossings")
    player.field("Method").select_option("exact")
    expect(player.stage).to_contain_text("After: 5 crossings")
    player.field("Fiedler plot").check()
    expect(player.stage).to_contain_text("Rank correlation")
    player.press("Reshuffle")
    expect(player.stage).not_to_contain_text("Before: 26 crossings")

    (tmp_path / "pets.csv").write_text("name,labels\ncat,fur|tail\nfrog,wet\nseal,wet|fur\n")
    player.load(tmp_path / "pets.csv")
    expect(player.stage).to_contain_text("After: 0 crossings")
    assert notebook.python("print(w.graph.objects)") == "('cat', 'frog', 'seal')"


@pytest.mark.firefox_too
def test_predicting(notebook):
    player = notebook.show("w = ml.CrossingExplorer(predict=True, step=1); w")
    player.press("Next", "9")
    expect(player.root).to_contain_text("That is the sum")
    assert player.label_faults() == []
    player.press("3")
    expect(player.caption).to_contain_text("The labels of Shrek")
    assert notebook.python("print(w.score)") == "Score(right=0, answered=1)"


@pytest.mark.firefox_too
def test_playing_by_pointer_and_keyboard(notebook):
    player = notebook.show("w = ml.CrossingExplorer(play=True); w")
    assert player.label_faults() == []
    mouse, psycho = notebook.page.mouse, player.button("Psycho, object at position 4")
    psycho.hover()
    box = psycho.bounding_box()
    mouse.down()
    mouse.move(
        box["x"] + 20, top_of(player, "Alien, object at position 1") + box["height"] / 2, steps=6
    )
    expect(player.caption).to_contain_text("Psycho is now at position 1. Your drawing has 21")
    mouse.up()

    player.button("Family, label at position 2").focus()
    for position in 3, 4:
        notebook.page.keyboard.press("ArrowDown")
        expect(player.button(f"Family, label at position {position}")).to_be_focused()
    count = notebook.python(
        "print(ml.count_crossings(w.graph, w.drawing.objects, w.drawing.labels))"
    )
    expect(player.caption).to_contain_text(f"has {count} crossings")
    assert notebook.python("print(w.drawing.objects[0], w.drawing.labels[3])") == "Psycho Family"


@pytest.mark.parametrize("graph", GRAPHS.values(), ids=GRAPHS)
def test_labels_never_collide(exported, graph):
    for method in "barycenter", "median", "sifting", "spectral":
        widget = ml.CrossingExplorer(graph, method, fiedler=method != "median")
        player = exported(widget)
        player.root.page.emulate_media(reduced_motion="reduce")
        for step in {1, 2, widget.n_steps // 2, widget.n_steps - 1}:
            player.scrub(step)
            widget.step = step
            expect(player.caption).to_have_text(widget.caption)
            assert player.label_faults() == [], (method, step)
