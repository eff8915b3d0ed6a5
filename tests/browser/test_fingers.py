"""Quick clicks, a busy kernel, and the keyboard.

Double clicks are tried in Chromium only, since Firefox's driver sends two single clicks.
"""

import pytest
from playwright.sync_api import expect

from tests.browser.test_player import at_step


@pytest.mark.firefox_too
def test_edits_made_before_the_redraw_reach_their_objects(notebook):
    player = notebook.show("w = ml.FCFindStepper(); w")
    with notebook.busy():
        player.button("4: near").click()
        player.button("3 lacks d").click()
    notebook.wait_for_python("w.far, sorted(w.context.extent(['d']))", "('1', '2', '4') ['3', '4']")


def test_a_double_click_is_one_edit_and_nothing_moves(notebook):
    player = notebook.show("w = ml.FCFindStepper(step=-1); w")
    player.button("4: near").hover()
    place = player.button("4: near").bounding_box()
    player.button("4: near").dblclick()
    player.settle()
    assert notebook.python("print(w.far)") == "('1', '2', '4')"
    assert player.button("4: far").bounding_box() == pytest.approx(place, abs=0.5)


@pytest.mark.firefox_too
def test_fields_show_the_pictures_input_after_a_busy_kernel(notebook):
    player = notebook.show("w = ml.MeetExplorer(step=-1); w")
    with notebook.busy():
        player.field("F").fill("{xyz}")
        player.field("F").press("Enter")
        player.field("Example").select_option("{abc, abd} and {ab, abd, abcde}")
    expect(player.caption).to_contain_text("S = 8/13")
    expect(player.field("F")).to_have_value("{abc, abd}")


def test_a_double_click_on_check_answers_one_question(notebook):
    player = notebook.show("w = ml.MeetExplorer(predict=True); w")
    player.press("Next")
    for item in "ab":
        player.root.locator(".ml-quiz").get_by_label(item, exact=True).check()
    player.button("Check").dblclick()
    expect(player.root.locator(".ml-quiz")).to_contain_text("Is it new")
    notebook.wait_for_python("w.score, w.step", "Score(right=1, answered=1) 0")


@pytest.mark.firefox_too
def test_keys_step(notebook):
    player = notebook.show("w = ml.MeetExplorer(); w")
    player.root.focus()
    keys = {"ArrowRight": 1, "PageDown": 2, "End": 9, "ArrowLeft": 8, "PageUp": 7, "Home": 0}
    for key, step in keys.items():
        notebook.page.keyboard.press(key)
        at_step(player, step)
    expect(player.caption).to_have_attribute("aria-live", "polite")


@pytest.mark.firefox_too
def test_the_notebooks_own_keys_still_work(lab):
    with lab.notebook() as notebook:
        page, model = notebook.page, "jupyterapp.shell.currentWidget.model"
        player = notebook.show("w = ml.MeetExplorer(predict=True); w")
        player.press("Next")
        page.keyboard.press("Control+s")
        page.wait_for_function(f"!{model}.dirty")
        notebook.python("old = w")
        player.button("Check").press("Shift+Enter")
        notebook.wait_for_python("old is w, old.score.answered", "False 0")


@pytest.mark.firefox_too
def test_home_after_choosing_a_method(notebook):
    player = notebook.show("w = ml.CrossingExplorer(step=-1); w")
    player.field("Method").focus()
    player.field("Method").select_option("median")
    player.settle()
    notebook.page.keyboard.press("Home")
    at_step(player, 0)
    assert notebook.python("print(w.method)") == "median"


@pytest.mark.firefox_too
def test_space_after_full_screen_plays(notebook):
    player = notebook.show("ml.MeetExplorer()")
    player.press("Full screen")
    notebook.page.wait_for_function("document.fullscreenElement")
    notebook.page.keyboard.press("Space")
    expect(player.root).not_to_have_attribute("data-step", "0")
    notebook.page.evaluate("document.exitFullscreen()")


@pytest.mark.firefox_too
def test_in_the_game_tab_follows_the_screen_and_a_reshuffle_is_undone(notebook):
    player = notebook.show("w = ml.CrossingExplorer(play=True); w")
    player.press("Reshuffle")
    first, *others = notebook.python("print(*w.drawing.objects, sep='|')").split("|")
    player.button(f"{first}, object at position 1").focus()
    for position, name in enumerate(others, 2):
        notebook.page.keyboard.press("Tab")
        expect(player.button(f"{name}, object at position {position}")).to_be_focused()
    player.press("Undo")
    expect(player.caption).to_contain_text("has 26 crossings")
