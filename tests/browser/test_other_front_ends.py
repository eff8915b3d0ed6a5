"""Notebook 7 and Voilà, which the test's Jupyter server serves beside JupyterLab."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import LIVE, Player, watched_page
from tests.browser.test_second_day import notebook_of

CODE = "import meetlab as ml\nml.FCFindStepper()"


@pytest.fixture
def page(lab):
    with watched_page(lab.browser) as page:
        yield page


def test_a_cells_result_is_live_in_voila(lab, page):
    pytest.importorskip("voila")
    name = notebook_of(lab.folder, "dashboard.ipynb", CODE)
    page.goto(f"{lab.url}/voila/render/{name}?token={lab.token}")
    player = Player(page.locator(LIVE))
    player.press("4 lacks a")
    expect(player.button("4 has a")).to_be_visible()


def test_an_edit_is_saved_in_notebook_7(lab, page):
    pytest.importorskip("notebook")
    name = notebook_of(lab.folder, "seven.ipynb", CODE)
    with page.expect_websocket(lambda socket: "/api/kernels/" in socket.url):
        page.goto(f"{lab.url}/notebooks/{name}?token={lab.token}")
    page.locator(".jp-Cell .cm-content").press("Control+Enter")
    Player(page.locator(LIVE)).press("4: near")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and name in response.url
    ):
        page.keyboard.press("Control+s")
    assert "far=['1', '2', '4']" in (lab.folder / name).read_text("utf-8")
