import pytest
from playwright.sync_api import expect

import meetlab as ml
from tests.browser.test_quality import serious_violations


@pytest.mark.firefox_too
def test_a_pasted_table_is_scaled_and_used(notebook):
    player = notebook.show("w = ml.FCFindStepper(); w")
    player.press("Paste…")
    player.root.locator("textarea").fill("name\tage\n<b>Ann</b>\t10\nBo\t20\n")
    panel = player.root.get_by_role("group", name="Import")
    expect(panel).to_contain_text("'10' in column 'age' is not a mark")
    expect(player.button("Use this data")).to_be_hidden()
    player.field("Answer").select_option(index=2)
    expect(panel).to_contain_text("2 objects (<b>Ann</b>, Bo)")
    player.field("Role of age").select_option("nominal")
    expect(panel).to_contain_text("scale={'age': 'nominal'}")
    expect(player.button("1: far")).to_be_visible()
    player.press("Use this data")
    expect(player.button("Bo has age=20")).to_be_visible()
    expect(panel).to_be_hidden()


def test_an_edited_context_is_downloaded(notebook, tmp_path):
    player = notebook.show("ml.FCFindStepper()")
    player.press("4 lacks a")
    with notebook.page.expect_download() as started:
        player.press("Download")
    started.value.save_as(tmp_path / "k.csv")
    assert ml.read_context(tmp_path / "k.csv").intent(["4"]) == {"a", "b", "d"}
    player.root.locator("[type=file]").set_input_files(tmp_path / "k.csv")
    expect(player.button("Use this data")).to_be_visible()
    assert serious_violations(notebook.page, ".ml-player") == []


def test_rows_can_be_typed_in_the_box_for_pasting(notebook):
    player = notebook.show("w = ml.FCFindStepper(); w")
    player.press("Paste…")
    notebook.page.keyboard.type("name,a,b\nx,X,\ny,,X")
    expect(player.root).to_contain_text("2 objects (x, y)")
