"""What all widgets share, in JupyterLab."""

from playwright.sync_api import expect

import meetlab as ml
from meetlab.widgets._player.assets import linked
from tests.browser.lab import LIVE, Player


def at_step(player, step):
    expect(player.root).to_have_attribute("data-step", str(step))


def test_play_runs_to_the_end_and_python_follows(notebook):
    player = notebook.show("w = ml.MeetExplorer(); w")
    player.field("Speed").select_option("16")
    player.press("Play")
    at_step(player, 9)
    expect(player.button("Play")).to_have_attribute("aria-pressed", "false")
    notebook.wait_for_python("w.step", "9")
    notebook.python("w.step = 2")
    at_step(player, 2)


def test_step_links_to_a_slider_in_a_box(notebook):
    player = notebook.show(
        "import ipywidgets as ipw\nw = ml.MeetExplorer(); s = ipw.IntSlider(max=w.n_steps - 1)\n"
        "ipw.link((s, 'value'), (w, 'step')); ipw.VBox([s, w])"
    )
    notebook.python("s.value = 3")
    at_step(player, 3)
    player.press("Next")
    notebook.wait_for_python("s.value", "4")


def test_two_widgets_and_two_views_do_not_interfere(notebook):
    notebook.show("a, b = ml.FCFindStepper(), ml.FCFindStepper(); display(a, a, b)")
    players = notebook.page.locator(LIVE)
    expect(players).to_have_count(3)
    first, twin, other = (Player(players.nth(n)) for n in range(3))
    first.press("Last", "Zoom in")
    at_step(twin, 17)
    at_step(other, 0)
    assert twin.texts() == first.texts() != other.texts()
    widths = [p.root.locator(".ml-framed .ml-body").bounding_box()["width"] for p in (first, twin)]
    assert widths[0] > widths[1]
    twin.press("1: far")
    expect(first.button("1: near")).to_be_visible()
    expect(other.button("1: far")).to_be_visible()


def test_predict_explains_a_mistake_and_scores_first_tries(notebook):
    player = notebook.show("w = ml.MeetExplorer(); w")
    player.field("Predict").check()
    player.press("Next")
    quiz = player.root.locator(".ml-quiz")
    expect(quiz).to_contain_text("α = abc and β = ab")
    assert player.texts("Sets found") == []
    for item in "abc":
        quiz.get_by_label(item, exact=True).check()
    player.press("Check")
    expect(quiz.get_by_role("status")).to_contain_text("c is in α but not in β")
    quiz.get_by_label("c", exact=True).uncheck()
    player.press("Check", "New")
    at_step(player, 1)
    notebook.wait_for_python("w.score", "Score(right=1, answered=2)")


def test_closing_frees_memory_and_timers(notebook):
    page = notebook.page
    player = notebook.show("w = ml.FCFindStepper(); display(w)")
    player.field("Speed").select_option("0.5")
    page.evaluate(
        """() => {
            const [set, clear] = [setTimeout, clearTimeout];
            window.slowTimers = new Set();
            window.setTimeout = (call, delay, ...rest) => {
                const id = set(() => { slowTimers.delete(id); call(...rest); }, delay);
                if (delay === 3200) slowTimers.add(id);
                return id;
            };
            window.clearTimeout = (id) => { slowTimers.delete(id); clear(id); };
        }"""
    )
    player.press("Play")
    assert page.evaluate("slowTimers.size") == 1
    code = "import gc, weakref; r = weakref.ref(w); w.close(); del w; gc.collect(); print(r())"
    assert notebook.python(code) == "None"
    expect(player.root).to_have_count(0)
    assert page.evaluate("slowTimers.size") == 0


def test_an_interrupted_edit_leaves_the_widget_usable(notebook):
    player = notebook.show("w = ml.FCFindStepper(step=-1); w")
    notebook.python(
        "def interrupted(settings):\n    del w._record\n    raise KeyboardInterrupt\n"
        "w._record = interrupted"
    )
    player.field("Figure 2 as printed").click()
    expect(player.field("Figure 2 as printed")).not_to_be_checked()
    expect(player.root).to_contain_text("Interrupted")
    player.press("4: near")
    expect(player.caption).to_contain_text("found 6 concepts")


def test_magics(notebook):
    notebook.python("%load_ext meetlab\nabc = 'not to be expanded'")
    player = notebook.show("%meet {abc} {ab, cf}")
    expect(player.field("F")).to_have_value("{abc}")
    player = notebook.show("%%fcfind --far cat\ncat: fur, tail\nfish: tail")
    expect(player.button("fish: near")).to_be_visible()
    player = notebook.show("%%crossings\nAlien: SF, Horror\nSolaris: SF")
    assert "Solaris" in player.texts()


def test_a_question_is_answered_or_put_away_by_keyboard(notebook):
    player = notebook.show("w = ml.MeetExplorer(predict=True); w")
    quiz, keyboard = player.root.locator(".ml-quiz"), notebook.page.keyboard
    player.root.focus()
    for key in ("ArrowRight", "Space", "Tab", "Space", "Enter"):
        keyboard.press(key)
    expect(quiz).to_contain_text("Is it new")
    keyboard.press("Escape")
    expect(quiz).to_have_count(0)
    notebook.wait_for_python("w.score, w.step", "Score(right=1, answered=1) 0")


def test_a_question_does_not_scroll_to_its_answer(exported):
    # The last pair repeats the first set of a long list.
    F = [{n, 100 + n % 30} for n in range(31)]
    player = exported(ml.MeetExplorer(F, [set(range(100, 130))], step=30, predict=True))
    found = player.root.get_by_role("group", name="Sets found")
    expect(found).not_to_have_js_property("scrollTop", 0)
    player.press("Next")
    expect(player.root.locator(".ml-quiz")).to_be_visible()
    assert found.evaluate("list => list.scrollTop") > 0
    player.press("Show me")
    expect(found).to_have_js_property("scrollTop", 0)


def test_modules_may_wrap_their_imports_and_repeat_a_name(browser, tmp_path):
    (tmp_path / "a.js").write_text('const name = "a";\nexport const one = name, two = "</script>";')
    (tmp_path / "b.js").write_text(
        'import {\n  one,\n  two,\n} from "./a.js";\n'
        'const name = "b";\nexport const all = name + one + two;'
    )
    page = browser.new_page()
    code = f'{linked(tmp_path)}document.title = (await load("b.js")).all;'
    page.set_content(f'<script type="module">{code}</script>')
    expect(page).to_have_title("ba</script>")
    page.close()
