"""The lessons, as `meetlab lab` serves them and as `meetlab export` writes them."""

import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from meetlab.lessons import lessons_folder
from tests.browser.lab import LIVE, Player, watched_page
from tests.browser.test_quality import serious_violations

LESSONS = sorted(path.name for path in lessons_folder().glob("*.ipynb"))
LAPTOP = {"width": 1366, "height": 768}
COUNT_WIDGETS = """() => jupyterapp.shell.currentWidget.model.toJSON().cells
    .flatMap(cell => cell.outputs ?? [])
    .filter(output => output.data?.["application/vnd.jupyter.widget-view+json"]).length"""


def test_the_token_is_required_in_lab(lab):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{lab.url}/api/contents")


@pytest.mark.parametrize("lesson", LESSONS)
def test_run_all_gives_working_widgets_in_lab(lab, lesson):
    with lab.notebook(lesson, viewport=LAPTOP) as notebook:
        page = notebook.page
        page.evaluate("jupyterapp.shell.expandLeft()")
        assert "model not found" not in page.locator(".jp-Notebook").inner_text()
        notebook.command("notebook:run-all-cells")
        errors = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
        assert errors.all_inner_texts() == []
        # The model knows how many widgets are due, while the page may still be drawing them.
        expect(page.locator(LIVE)).to_have_count(page.evaluate(COUNT_WIDGETS))
        for root in page.locator(LIVE).all():
            player = Player(root)
            expect(player.stage.locator("text").first).to_be_attached()
            assert player.label_faults() == []
            assert root.bounding_box()["height"] <= 650
            if player.button("Last").is_visible():
                root.press("Home")
                expect(player.root.get_by_role("slider", name="Step")).to_have_value("0")
                if player.root.locator(".ml-asking").count():
                    root.press("PageDown")
                    expect(root.locator(".ml-quiz")).to_be_visible()
                    assert root.bounding_box()["height"] <= 650
                    root.press("Escape")
                opening = player.caption.inner_text()
                root.press("End")
                expect(player.caption).not_to_have_text(opening)
        assert page.errors == []


def test_a_drawing_is_handed_in_as_the_lesson_says(notebook):
    game = notebook.show(
        'beat = ml.exercise("beat-barycenter", seed="Ada")\n'
        "game = ml.CrossingExplorer(beat.graph, play=True)\n"
        "game"
    )
    game.stage.locator("[tabindex='0']").first.press("ArrowDown")
    notebook.wait_for_python("*game.drawing.objects", "Q P R S T")
    feedback = notebook.python("print(beat.check((game.drawing.objects, game.drawing.labels)))")
    assert f"That has {notebook.python('print(game.drawing.crossings)')} crossings" in feedback


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "meetlab", "export", folder, "--lessons", lessons_folder()]
    subprocess.run(command, check=True)
    return folder


@pytest.fixture
def page(browser):
    """An offline page. A console error or a request fails the test."""
    page = watched_page(browser, offline=True)
    page.on(
        "request",
        lambda r: r.url.startswith(("file:", "data:", "blob:")) or page.errors.append(r.url),
    )
    yield page
    page.close()
    assert page.errors == []


def visit(page, path):
    page.goto(path.as_uri())
    expect(page.locator(".ml-player")).to_have_count(page.locator(".ml-standalone").count())
    page.evaluate("async () => { await window.MathJax?.startup.promise }")


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_web_page_reads_without_a_kernel(site, page, lesson):
    visit(page, (site / lesson).with_suffix(".html"))
    links = page.locator("a[href]").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert set(links) <= {name.replace(".ipynb", ".html") for name in LESSONS}
    page.evaluate("document.querySelectorAll('.answer').forEach(fold => fold.open = true)")
    text = page.locator("main").inner_text()
    assert [words for words in ["$", "Not answered", "Score("] if words in text] == []
    expect(page.locator("summary", has_text="Solution:")).to_have_count(text.count("Exercise:"))
    for scheme in ["dark", "light"]:
        page.emulate_media(color_scheme=scheme)
        assert serious_violations(page, "body") == [], scheme
    page.set_viewport_size({"width": 400, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.firefox_too
def test_a_web_page_steps_asks_and_shows_solutions(site, page):
    visit(page, site / "index.html")
    visit(page, site / page.locator("main a").last.get_attribute("href"))
    while (fold := page.locator(".answer:not([open]) > summary")).count():
        fold.first.click()
    expect(page.locator("[data-mml-node=mfrac]").first).to_be_visible()
    shown, quiz = map(Player, page.locator(".ml-player").all()[:2])
    shown.press("Last")
    expect(shown.caption).to_contain_text("Jaccard")
    quiz.press("Next")
    expect(quiz.button("Check")).to_be_visible()
    solution = page.locator("details:not(.answer)", has_text="Solution:").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_contain_text("answer =")
