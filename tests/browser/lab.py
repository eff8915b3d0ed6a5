"""Drive a real JupyterLab, on loopback, with Chromium or Firefox."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.servers import free_port, wait_until_it_answers

CHROMIUM = os.environ.get("MEETLAB_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "docmanager-extension/plugin": {"autosave": False},
}
FLAGS = [
    "--no-browser",
    "--ip=127.0.0.1",
    "--ServerApp.port_retries=0",
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.expose_app_in_browser=True",
]
LIVE = ".ml-player:not(.ml-saved)"
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
PATIENCE_MS = 90_000
expect.set_options(timeout=30_000)


def launch(playwright, name="chromium"):
    if name == "firefox":
        # This channel drives an ordinary Firefox, and not Playwright's own build.
        return playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@contextmanager
def chromium():
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


def watched_page(browser, **options):
    """Return a page whose `errors` collects console errors and uncaught exceptions."""
    page = browser.new_page(**{"viewport": {"width": 1100, "height": 1100}, **options})
    page.set_default_timeout(PATIENCE_MS)
    page.errors = []

    def note(text, source=""):
        # JupyterLite's kernel extension fails to load in JupyterLab. Firefox gives no message.
        is_wordless = text == "Error" and "/static/lab/" in source
        if "@jupyterlite/services doesn't exist" not in text and not is_wordless:
            page.errors.append(text)

    page.on("pageerror", lambda error: note(str(error)))
    page.on("console", lambda line: line.type == "error" and note(line.text, line.location["url"]))
    return page


@contextmanager
def running_lab(browser, folder):
    """Start `meetlab lab` with its settings and its working folder under `folder`."""
    folder = Path(folder)
    for plugin, values in SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    port = free_port()
    lab = Lab(browser, folder / "lessons", f"http://127.0.0.1:{port}", secrets.token_hex())
    environment = os.environ | {
        "JUPYTER_TOKEN": lab.token,
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / "workspaces"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
    }
    # Another interpreter lets the same tests try an installed copy.
    python = os.environ.get("MEETLAB_PYTHON", sys.executable)
    command = [python, "-m", "meetlab", "lab", str(lab.folder), f"--port={port}", *FLAGS]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(command, env=environment, cwd=folder, stdout=log, stderr=log)
    try:
        wait_until_it_answers(lab.url, server, folder / "server.log")
        yield lab
    finally:
        server.terminate()
        server.wait(60)


class Lab:
    def __init__(self, browser, folder, url, token):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token
        self.numbers = count()

    @contextmanager
    def notebook(self, name=None, **page_options):
        """Open a notebook of the working folder, or a new one that has imported meetlab as ml."""
        number = next(self.numbers)
        if is_new := name is None:
            name = f"scratch-{number}.ipynb"
            blank = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
            nbformat.write(blank, self.folder / name)
        page = watched_page(self.browser, **page_options)
        page.goto(f"{self.url}/lab/workspaces/w{number}/tree/{name}?reset&token={self.token}")
        notebook = Notebook(page)
        notebook.wait_for_kernel()
        page.evaluate("jupyterapp.shell.collapseLeft()")
        if is_new:
            notebook.python("import meetlab as ml")
        try:
            yield notebook
        finally:
            page.evaluate(f"{SESSION}.shutdown()")
            page.close()


class Notebook:
    def __init__(self, page):
        self.page = page

    def command(self, name, **arguments):
        run = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(run, [name, arguments])

    def run(self, code):
        """Run code in the first cell, and return that cell's output area."""
        self.page.evaluate(
            """code => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = 0;
                notebook.activeCell.model.sharedModel.setSource(code);
            }""",
            code,
        )
        self.command("notebook:run-cell")
        return self.page.locator(".jp-Cell .jp-OutputArea").first

    def show(self, code):
        """Run code that displays a widget, and return its player."""
        output = self.run(code)
        errors = output.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
        assert not errors.count(), errors.all_inner_texts()
        player = output.locator(LIVE).first
        player.wait_for()
        return Player(player)

    def python(self, code):
        """Run code in the kernel, after any pending events, and return what it printed."""
        return self.page.evaluate(
            """async code => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const future = kernel.requestExecute({ code, store_history: false });
                let printed = "";
                future.onIOPub = ({ content }) => { printed += content.text ?? ""; };
                const { content } = await future.done;
                if (content.status !== "ok") throw new Error(`${content.ename}: ${content.evalue}`);
                return printed.trim();
            }""",
            code,
        )

    @contextmanager
    def busy(self):
        """Keep the kernel at work on a cell, so that events queue up until the block ends."""
        with TemporaryDirectory() as gate:
            code = f"import os, time\nwhile os.path.exists({gate!r}): time.sleep(0.02)"
            send = f"code => void {SESSION}.session.kernel.requestExecute({{ code }})"
            self.page.evaluate(send, code)
            yield

    def wait_for_python(self, expression, expected):
        """Wait until an expression prints as expected: the browser may still be sending."""
        deadline = time.monotonic() + 20
        while (printed := self.python(f"print({expression})")) != expected:
            assert time.monotonic() < deadline, printed

    def wait_for_kernel(self):
        self.page.wait_for_function(f"{SESSION}?.session?.kernel?.status === 'idle'")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def set_dark(self, dark):
        self.command("apputils:change-theme", theme=f"JupyterLab {'Dark' if dark else 'Light'}")
        self.page.wait_for_selector(
            f'body[data-jp-theme-light="{str(not dark).lower()}"]', state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")


class Player:
    """One view of a widget, in JupyterLab or in an exported page."""

    def __init__(self, root):
        self.root = root
        self.caption = root.locator(".ml-caption")
        self.stage = root.locator(".ml-stage")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()
            self.settle()

    def field(self, label):
        return self.root.get_by_label(label, exact=True)

    def load(self, path):
        self.root.locator("[type=file]").set_input_files(path)
        self.press("Use this data")

    def scrub(self, step):
        self.root.get_by_role("slider", name="Step").fill(str(step))

    def settle(self):
        """Wait until Python has handled what was sent to it."""
        self.root.page.wait_for_function("!document.querySelector('.ml-busy')")

    def texts(self, panel=None):
        """Return the words drawn in the picture, or in the window of one of its panels."""
        area = self.root.get_by_role("group", name=panel) if panel else self.stage
        drawn = area.locator("text:not([display])")
        return drawn.evaluate_all("texts => texts.map(text => text.firstChild?.data ?? '')")

    def smallest_text(self):
        """Return the size, in pixels, of the smallest text in the picture."""
        return self.stage.locator("text").evaluate_all(
            """texts => Math.min(...texts.map(text => {
                if (!text.getBoundingClientRect().width) return Infinity;
                const { a, b } = text.getScreenCTM();
                return Math.hypot(a, b) * text.getAttribute("font-size");
            }))"""
        )

    def label_faults(self):
        """Return the labels that overlap another, or run off the drawing that holds them."""
        return self.stage.evaluate(Path(__file__).with_name("label_faults.js").read_text())
