import os

import pytest

from tests.browser.lab import CHROMIUM, Player, chromium, running_lab, watched_page


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no Chromium on PATH: install it, or set MEETLAB_CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def lab(browser, tmp_path_factory):
    with running_lab(browser, tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture(scope="package")
def shared_notebook(lab):
    with lab.notebook() as notebook:
        yield notebook


@pytest.fixture
def notebook(shared_notebook):
    """A notebook in real JupyterLab. A console error fails the test."""
    shared_notebook.page.errors.clear()
    yield shared_notebook
    assert shared_notebook.page.errors == []


@pytest.fixture
def exported(browser, tmp_path):
    """Open a widget's to_html file offline. A console error or a request fails the test."""
    page = watched_page(browser, offline=True)
    page.on(
        "request",
        lambda r: r.url.startswith(("file:", "data:", "blob:")) or page.errors.append(r.url),
    )

    def open_export(widget):
        widget.to_html(tmp_path / "widget.html")
        page.goto((tmp_path / "widget.html").as_uri())
        page.wait_for_selector(".ml-player")
        return Player(page.locator(".ml-player"))

    yield open_export
    errors = list(page.errors)
    page.close()
    assert errors == []
