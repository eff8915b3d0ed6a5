import os
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import CHROMIUM, FIREFOX, Player, launch, running_lab, watched_page


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("firefox_too"):
        metafunc.parametrize("browser_name", ["chromium", "firefox"])


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture(scope="package")
def browsers():
    """Return a function that starts a browser, once."""
    with sync_playwright() as playwright:

        @cache
        def started(name):
            if {"chromium": CHROMIUM, "firefox": FIREFOX}[name] is None:
                stop = pytest.fail if os.environ.get("CI") else pytest.skip
                stop(f"no {name} on PATH; for Chromium, MEETLAB_CHROMIUM may name it instead")
            return launch(playwright, name)

        yield started


@pytest.fixture
def browser(browsers, browser_name):
    return browsers(browser_name)


@pytest.fixture(scope="package")
def server(browsers, tmp_path_factory):
    with running_lab(browsers("chromium"), tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def lab(server, browser):
    server.browser = browser
    return server


@pytest.fixture(scope="package")
def shared_notebooks(server):
    """Return a function that opens a notebook, once for each browser."""
    with ExitStack() as stack:
        yield cache(lambda _browser: stack.enter_context(server.notebook()))


@pytest.fixture
def notebook(lab, shared_notebooks):
    """A notebook in real JupyterLab. A console error fails the test."""
    notebook = shared_notebooks(lab.browser)
    notebook.page.bring_to_front()
    notebook.page.errors.clear()
    yield notebook
    assert notebook.page.errors == []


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
