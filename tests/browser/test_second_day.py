"""Notebooks that are saved and reopened, reloaded, or have lost their kernel."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

import meetlab as ml
from tests.browser.lab import KERNEL, LIVE, SESSION, Player, running_lab


@pytest.mark.firefox_too
def test_a_saved_lesson_steps_on_a_new_server(browser, lab, tmp_path):
    shutil.copy(lab.folder / "01-meet.ipynb", lab.folder / "mine.ipynb")
    with lab.notebook("mine.ipynb") as notebook:
        notebook.command("notebook:run-all-cells")
        expect(notebook.page.locator(LIVE)).to_have_count(4)
        notebook.command("docmanager:save")
    assert "widget-view" in (lab.folder / "mine.ipynb").read_text("utf-8")
    with running_lab(browser, tmp_path) as tomorrow:
        shutil.copy(lab.folder / "mine.ipynb", tomorrow.folder)
        with tomorrow.notebook("mine.ipynb") as notebook:
            page = notebook.page
            expect(page.locator(".ml-saved")).to_have_count(4)
            assert "model not found" not in page.locator(".jp-Notebook").inner_text()
            player = Player(page.locator(".ml-saved").first)
            player.press("Last")
            expect(player.caption).to_contain_text("Jaccard")
            notebook.command("notebook:run-all-cells")
            expect(page.locator(LIVE)).to_have_count(4)
            assert page.errors == []


def test_a_long_run_reopens_as_a_picture_that_suits_the_theme(lab):
    code = "ml.FCFindStepper(ml.Context.from_matrix(1 - __import__('numpy').eye(10)))"
    with lab.notebook() as notebook:
        notebook.show(code)
        cells = notebook.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    saved = nbformat.from_dict(
        nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL}) | {"cells": cells}
    )
    nbformat.write(saved, lab.folder / "long.ipynb")
    with lab.notebook("long.ipynb") as notebook:
        picture = notebook.page.locator(".ml-picture img").first
        expect(picture).to_be_visible()
        expect(picture).to_have_css("filter", "none")
        notebook.set_dark(True)
        expect(picture).not_to_have_css("filter", "none")
        notebook.set_dark(False)


def test_a_reload_keeps_widgets_live_and_leaves_others_alone(lab):
    with lab.notebook() as notebook:
        page = notebook.page
        notebook.show("import ipywidgets; w = ml.FCFindStepper(); display(w, ipywidgets.Button())")
        notebook.command("docmanager:save")
        page.goto(f"{page.url.split('?')[0]}?token={lab.token}")
        notebook.wait_for_kernel()
        Player(page.locator(LIVE)).press("4: near")
        notebook.wait_for_python("w.far", "('1', '2', '4')")
        expect(page.locator(".jupyter-button")).to_be_visible()


@pytest.mark.firefox_too
def test_after_a_restart_a_widget_says_so_and_still_steps(lab):
    with lab.notebook() as notebook:
        player = notebook.show("ml.MeetExplorer()")
        notebook.page.evaluate(f"{SESSION}.restartKernel()")
        notebook.wait_for_kernel()
        player.field("F").fill("{xyz}")
        player.field("F").press("Enter")
        expect(player.root).to_contain_text("run the cell again")
        expect(player.field("F")).to_have_value("{abc, ac}")
        player.press("Last")
        expect(player.caption).to_contain_text("S = 4/11")
        expect(player.stage).to_have_css("opacity", "1")


def code_of(player):
    player.press("Copy as code")
    return player.root.get_by_role("group", name="Python").inner_text()


def notebook_of(folder, name, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    saved = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(saved, folder / name)
    return name


@pytest.mark.firefox_too
def test_a_notebook_reopens_as_she_left_it_and_gives_the_code(lab, browser_name):
    sources = "import meetlab as ml\nm = ml.MeetExplorer(); m", "w = ml.LatticeExplorer(); w"
    name = notebook_of(lab.folder, f"work-{browser_name}.ipynb", *sources)
    with lab.notebook(name) as notebook:
        notebook.command("notebook:run-all-cells")
        meet, lattice = (Player(notebook.page.locator(LIVE).nth(n)) for n in range(2))
        lattice.press("Mars lacks icy")
        lattice.button("{air}: 7 objects").press("Shift+ArrowLeft")
        lattice.settle()
        meet.field("F").fill("{ax, by}")
        meet.field("F").press("Enter")
        expect(meet.stage).to_contain_text("by")
        meet.field("Predict").check()
        meet.press("Next", "Show me")
        notebook.wait_for_python("m.step, m.score.answered", "1 1")
        codes = [notebook.python(f"print({one}.to_code())") for one in "mw"]
        expect(lattice.root.locator(".ml-gliding")).to_have_count(0)
        texts, node = lattice.texts(), lattice.button("{air}: 7 objects")
        key, place = node.get_attribute("data-key"), node.get_attribute("d")
        notebook.command("docmanager:save")
    with lab.notebook(name) as notebook:
        meet, lattice = (Player(notebook.page.locator(".ml-saved").nth(n)) for n in range(2))
        expect(meet.field("F")).to_have_value("{ax, by}")
        expect(meet.root).to_contain_text("0 of 1 right")
        assert [code_of(meet), code_of(lattice)] == codes
        assert sorted(lattice.texts()) == sorted(texts)
        expect(lattice.stage.locator(f'[data-key="{key}"]')).to_have_attribute("d", place)
        # What she does in the saved copy is kept too.
        meet.press("Last")
        notebook.command("docmanager:save")
        assert notebook.page.errors == []
    output = nbformat.read(lab.folder / name, 4).cells[0].outputs[0]
    assert output.metadata["application/vnd.meetlab+json"].run.step == 9


def test_an_edit_alone_makes_the_notebook_unsaved_and_survives_a_restart(lab):
    with lab.notebook() as notebook:
        page = notebook.page
        player = notebook.show(
            "w = ml.FCFindStepper(ml.Context.from_matrix(1 - __import__('numpy').eye(10))); w"
        )
        notebook.command("docmanager:save")
        player.press("0 lacks 0")
        page.wait_for_function("jupyterapp.shell.currentWidget.model.dirty")
        page.evaluate(f"{SESSION}.restartKernel()")
        notebook.wait_for_kernel()
        player.press("Next")
        expect(player.root.locator(".ml-notice").get_by_role("button")).to_have_text("Copy as code")
        again = eval(code_of(player), {"ml": ml})
        assert (again.step, len(again.context.intent([0]))) == (1, 10)
        notebook.command("docmanager:save")
        page.goto(f"{page.url.split('?')[0]}?token={lab.token}")
        expect(page.locator(".ml-saved")).to_have_attribute("data-step", "1")
        notebook.wait_for_kernel()


def test_work_on_a_widget_that_has_scrolled_away_is_saved(lab):
    filler = ["print('\\n' * 40)"] * 12
    name = notebook_of(
        lab.folder, "far.ipynb", "import meetlab as ml\nw = ml.FCFindStepper(); w", *filler
    )
    with lab.notebook(name) as notebook:
        notebook.command("notebook:run-cell")
        player = Player(notebook.page.locator(LIVE))
        player.press("4: near")
        notebook.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
        notebook.command("notebook:run-all-below")
        expect(player.root).not_to_be_in_viewport()
        notebook.python("w.printed = True")
        notebook.page.wait_for_function(
            "JSON.stringify(jupyterapp.shell.currentWidget.model.toJSON()).includes('printed=True')"
        )
        notebook.command("docmanager:save")
    assert "far=['1', '2', '4']" in (lab.folder / name).read_text("utf-8")
