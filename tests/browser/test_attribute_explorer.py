from playwright.sync_api import expect


def test_the_numbers_are_explored_to_the_end(notebook):
    player = notebook.show("w = ml.AttributeExplorer(); w")
    player.button("Yes: accept it").dblclick()
    player.settle()
    assert notebook.python("print(w.exploration.n_answers)") == "1"
    while "“odd” and “composite” also" not in player.caption.inner_text():
        player.press("Yes: accept it")
    player.field("Counterexample").fill("15")
    player.press("new lacks even", "new lacks square", "No: add it")
    expect(player.root).to_contain_text("15 refutes nothing")
    player.press("new has even", "new has square", "No: add it")
    expect(player.field("Counterexample")).to_have_value("")
    while "Finished" not in player.caption.inner_text():
        player.press("Yes: accept it")
    assert {"15 concepts", "Accepted rules: 4"} <= set(player.texts())
    assert player.label_faults() == []
    player.press("Undo")
    expect(player.button("Yes: accept it")).to_be_visible()
