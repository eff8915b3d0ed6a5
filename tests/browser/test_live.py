"""`meetlab export --live`, in real JupyterLite, on Pyodide's core and NumPy."""

import os
import subprocess
import sys
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import requires, version
from threading import Thread

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from playwright.sync_api import expect

import meetlab as ml
from meetlab.cli import main
from meetlab.lessons import lessons_folder
from meetlab.site import live
from tests.browser import pyodide
from tests.browser.lab import KERNEL, LIVE, Notebook, Player, watched_page

ERRORS = '[data-mime-type="application/vnd.jupyter.stderr"]'
FIRST_CELL = "import meetlab as ml\nml.MeetExplorer()"
READ_DATA = "import helper\nprint(open('../data/' + helper.NAME).read())"


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module", autouse=True)
def pyodide_is_here():
    if not pyodide.CORE.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Pyodide: run npm install")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not pyodide.ARCHIVE.exists():
        pyodide.write_archive()
    root = tmp_path_factory.mktemp("live")
    files = {"week/helper.py": "NAME = 'k.txt'", "data/k.txt": "forty"}
    files |= {"week/roster.csv": "Ann", "week/.env": "private"}
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    (root / "week/01-meet.ipynb").write_bytes((lessons_folder() / "01-meet.ipynb").read_bytes())
    cells = [
        *map(new_code_cell, [FIRST_CELL, READ_DATA, "open('.env')"]),
        new_markdown_cell("A <!-- exam 42 -->"),
    ]
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, root / "week/my own.ipynb")
    # Another interpreter lets the same tests try an installed copy.
    python = os.environ.get("MEETLAB_PYTHON", sys.executable)
    command = [python, "-m", "meetlab", "export", "site", "--live", "--lessons", "week"]
    environment = os.environ | {"JUPYTERLITE_PYODIDE_URL": str(pyodide.ARCHIVE)}
    subprocess.run(command, cwd=root, env=environment, check=True)
    return root / "site"


@pytest.fixture(scope="module")
def address(site):
    """The site is served from below the host's root, as on most static hosts."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site"
        server.shutdown()


@pytest.fixture
def visit(browser, address):
    """Follow a page's link to its live lesson. A request to any other host fails the test."""
    page, elsewhere = watched_page(browser), []
    own = address.removesuffix("site"), "data:", "blob:"
    page.context.on("request", lambda r: r.url.startswith(own) or elsewhere.append(r.url))

    def follow(name):
        page.goto(f"{address}/{name}.html")
        page.get_by_role("link", name="open the live lesson").first.click()
        notebook = Notebook(page)
        notebook.wait_for_kernel()
        return notebook

    yield follow
    page.close()
    assert elsewhere == []


def test_the_requirements_resolve_against_pyodide_and_pure_wheels(tmp_path):
    lock = pyodide.lock_file()["packages"]
    marks = {"sys_platform": "emscripten", "python_version": "3.14", "extra": ""}
    copied = set(map(canonicalize_name, [*live.AT_START, *live.ON_DEMAND]))
    with_kernel = {"ipython", "traitlets", "typing-extensions"}
    # These two hold only JavaScript, which the site has as an extension.
    scripts = {"jupyterlab-widgets", "widgetsnbextension"}
    needed = set()
    for name in ["meetlab", *copied]:
        for wanted in map(Requirement, requires(name) or []):
            if not wanted.marker or wanted.marker.evaluate(marks):
                needed.add(other := canonicalize_name(wanted.name))
                has = version(other) if other in copied | scripts else lock[other]["version"]
                assert has in wanted.specifier, wanted
    assert needed - with_kernel - scripts == copied | set(live.FROM_PYODIDE)
    pyodide.download([f"{name}=={version(name)}" for name in copied | scripts], tmp_path)


def test_only_what_the_lessons_use_is_published(site):
    folder = site / "live/files"
    names = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert names == {"data/k.txt", "week/helper.py", "week/01-meet.ipynb", "week/my own.ipynb"}
    assert "exam" not in (folder / "week/my own.ipynb").read_text("utf-8")
    assert 'href="live/files/week/my%20own.ipynb"' in (site / "my own.html").read_text("utf-8")


def test_widgets_are_edited_and_data_is_read(visit):
    start = time.monotonic()
    notebook = visit("my own")
    notebook.command("notebook:delete-cell")  # The notice; `show` uses the first cell.
    meet = notebook.show(FIRST_CELL)
    expect(meet.field("F")).to_be_visible()
    print(f"{time.monotonic() - start:.1f} s to the first widget")  # Shown by pytest -s.
    expect(notebook.page.locator(".jp-OutputArea").first).to_contain_text("Loaded numpy")
    meet.field("F").fill("{xyz, xy}")
    meet.field("F").press("Enter")
    expect(meet.stage).to_contain_text("xyz")
    stepper = notebook.show("w = ml.FCFindStepper()\nw")
    stepper.press("4 lacks a")
    expect(stepper.button("4 has a")).to_be_visible()
    assert notebook.python("print(*sorted(w.context.intent(['4'])))") == "a b d"
    assert notebook.python(READ_DATA) == "forty"


def test_a_lesson_is_worked_kept_and_graded(visit, tmp_path):
    notebook = visit("01-meet")
    page = notebook.page

    def answer(old, new):
        page.evaluate(
            """([old, text]) => {
                const { cells } = jupyterapp.shell.currentWidget.model.sharedModel;
                cells.find(cell => cell.source.includes(old)).setSource(text);
            }""",
            [old, new],
        )

    def run_the_exercises():
        """The rest of the lesson needs pandas."""
        page.evaluate(
            """() => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const isLast = cell => cell.source.includes("write_meet.check(");
                notebook.activeCellIndex = notebook.model.sharedModel.cells.findIndex(isLast) + 1;
            }"""
        )
        notebook.command("notebook:run-all-above")

    def work(by_hand, function):
        answer("by_hand.check(", f"{by_hand}\nby_hand.check(answer)")
        answer("write_meet.check(", f"{function}\nwrite_meet.check(meet)")
        run_the_exercises()
        assert page.locator(ERRORS).all_inner_texts() == []
        return page.locator(".jp-OutputArea")

    answer("SEED = None", "import meetlab as ml\n\nSEED = 'Ada Lovelace'")
    outputs = work("answer = '{a}'", "def meet(F, G):\n    while True:\n        pass")
    expect(outputs.get_by_text("✗ Not right yet")).to_have_count(2)
    # The solutions are those of this machine, so a seed gives the same problem in both.
    names = "meet-by-hand", "write-meet"
    outputs = work(*(ml.exercise(name, "Ada Lovelace").solution().code for name in names))
    expect(outputs.get_by_text("✓ Correct")).to_have_count(2)
    # Nobody presses Save.
    page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")

    notebook = visit("01-meet")
    expect(page.get_by_text("✓ Correct")).to_have_count(2)
    Player(page.locator(".ml-saved").first).press("Last")
    run_the_exercises()
    expect(page.locator(LIVE).first).to_be_visible()
    with page.expect_download() as download:
        notebook.command("docmanager:download")
    download.value.save_as(tmp_path / "in/Ada Lovelace.ipynb")
    table = tmp_path / "grades.csv"
    assert main(["grade", str(tmp_path / "in"), "--lesson", "1", "-o", str(table)]) == 0
    assert pd.read_csv(table)["total"].tolist() == [2]


def test_every_seed_gives_the_problem_that_it_gives_here(visit):
    # The other lessons' problems need SciPy.
    code = """from meetlab.exercises import catalogue, exercise
for lesson in 1, 5, 6, 7, 8, 9, 10:
    for name in catalogue(lesson).names:
        for seed in None, 1, "Ada", "猫":
            ex = exercise(name, seed)
            print(ex, ex.solution(), ex.check(ex.solution().answer))"""
    here = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], encoding="utf-8")
    assert visit("my own").python(code) == here.strip()
