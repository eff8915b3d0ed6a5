import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.firefox_too


def test_steps_draw_each_pair_and_end_on_the_fractions(notebook):
    player = notebook.show("w = ml.MeetExplorer(); w")
    assert player.texts("Sets found") == []
    player.press("Next")
    expect(player.caption).to_contain_text("abc ∩ ab = ab")
    assert player.texts("Sets found") == ["ab", "2"]
    player.scrub(4)
    expect(player.caption).to_contain_text("dropped as a repeat")
    assert "‖·‖ = 4" in player.texts()
    player.press("Last")
    expect(player.caption).to_contain_text("S = 4/11")
    assert {"4", "11", "= 0.364", "= 0.750", "‖·‖ = 11"} <= set(player.texts())
    assert player.label_faults() == []
    player.press("First")
    assert player.texts("Sets found") == []


def test_a_typing_error_shows_beside_the_field_and_keeps_the_picture(notebook):
    player = notebook.show("w = ml.MeetExplorer(step=-1); w")
    player.field("F").fill("{abc, def}")
    player.field("G").fill("{abc, de}")
    expect(player.caption).to_contain_text("S = 5/8")
    picture = player.texts()

    player.field("F").fill("{milk, eggs}")
    expect(player.root.locator('[data-name="F"] .ml-error')).to_contain_text("{{milk}, {eggs}}")
    assert player.texts() == picture
    assert notebook.python("print(w.F)") == "{abc, def}"

    player.field("Items are words").check()
    expect(player.root.locator('[data-name="F"] .ml-note')).to_contain_text("{{eggs}, {milk}}")
    expect(player.caption).to_contain_text("S = 0")


def test_presets_fill_the_fields(notebook):
    player = notebook.show("ml.MeetExplorer(step=-1)")
    player.field("Example").select_option("{abc, abd} and {ab, abd, abcde}")
    expect(player.caption).to_contain_text("S = 8/13")
    expect(player.field("F")).to_have_value("{abc, abd}")


def test_upload(notebook, tmp_path):
    player = notebook.show("ml.MeetExplorer(step=-1)")
    (tmp_path / "bad.csv").write_text("just,two\n")
    player.root.locator("[type=file]").set_input_files(tmp_path / "bad.csv")
    expect(player.root.locator('[data-name="import outcome"] .ml-error')).to_contain_text("bad.csv")
    (tmp_path / "shop.csv").write_text("owner,set,item\nA,1,tea\nA,1,jam\nB,1,tea\nC,1,rye\n")
    player.load(tmp_path / "shop.csv")
    expect(player.caption).to_contain_text("S = 1/3")
    player.field("G from").select_option("C")
    expect(player.caption).to_contain_text("S = 0")
