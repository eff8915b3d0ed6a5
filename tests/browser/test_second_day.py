"""Notebooks that are saved and reopened, reloaded, or have lost their kernel."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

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
