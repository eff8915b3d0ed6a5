"""An instructor's own course, as `meetlab export` writes it."""

import asyncio
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import meetlab as ml
from meetlab.cli import main
from meetlab.common.owned import RECORD
from meetlab.lessons import lessons_folder
from meetlab.site.live import for_the_browser

# The start of a page that version 0.1.0 wrote.
FIRST_PAGE = (
    '<body>\n<header><nav aria-label="Lessons"><ul><li><a href="{}" aria-current=page>Old</a></ul>'
    "</nav><p>This page runs no Python. You can step through the widgets and answer their"
    " questions. To run cells, use a widget's other controls or have an exercise checked"
)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unrun(monkeypatch):
    """Make pages from the notebooks as they are stored, which needs no kernel."""
    monkeypatch.setattr("meetlab.site.export.run_notebooks", lambda *_, **__: None)


@pytest.fixture
def export(capsys):
    def run(*words, status=0):
        assert main(["export", "site", *words]) == status
        printed = capsys.readouterr()
        assert printed.out == ("" if status else f"{Path('site/index.html')}\n")
        return printed.err

    return run


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def lesson(path, prose="# A lesson", *code, **metadata):
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    put(path, nbformat.writes(new_notebook(cells=cells, metadata=metadata)))


def site():
    files = (path for path in Path("site").rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to("site").as_posix(): path.read_text("utf-8") for path in files}


def addresses(html, part="main"):
    return re.findall(
        r'(?:href|src)="([^"]*)"', html.partition(f"<{part}")[2].split(f"</{part}")[0]
    )


@pytest.mark.usefixtures("unrun")
class TestChoosingLessons:
    def test_the_originals_serve_when_there_are_no_others(self, export):
        assert f"meetlab's own lessons in {lessons_folder()}" in export()
        assert "<title>Start here" in site()["index.html"]

    @pytest.mark.parametrize("folder", ["meetlab-lessons", "."])
    def test_working_lessons_come_first(self, export, folder):
        lesson(f"{folder}/00-start.ipynb", "# Mine")
        lesson(f"{folder}/0.ipynb")
        lesson(f"{folder}/Untitled.ipynb", "")
        put(f"{folder}/._00-start.ipynb", "what macOS leaves on a memory stick")
        assert f"{Path(folder).absolute()}: 2 notebooks (0.ipynb, 00-start.ipynb)" in export()
        assert sorted(site()) == ["0.html", "00-start.html", "index.html"]
        assert "<title>Mine" in site()["index.html"]

    def test_folders_and_notebooks_come_in_the_order_given(self, export):
        for name in "weeks/week10", "weeks/week2", "第1回 #a":
            lesson(f"{name}.ipynb", "```\n# no title\n```")
        export("--lessons", "第1回 #a.ipynb", "weeks", "--lessons", "weeks/week2.ipynb")
        menu = list(map(unquote, addresses(site()["index.html"], "nav")))
        assert menu == ["第1回 #a.html", "week2.html", "week10.html"]
        assert "<title>第1回 #a<" in site()["index.html"]

    def test_a_notebook_called_index_is_the_index(self, export):
        lesson("00-start.ipynb")
        lesson("index.ipynb", "# Welcome")
        export()
        assert "<title>Welcome" in site()["index.html"]

    @pytest.mark.parametrize(
        ("lessons", "message"),
        [
            ("gone", "gone: No such file"),
            ("empty", "empty holds no notebook"),
            ("a b", "would be the same page"),
            ("half.ipynb", "half.ipynb is not a readable notebook"),
            ("list.ipynb", "list.ipynb is not a readable notebook"),
        ],
    )
    def test_bad_lessons_are_named(self, export, lessons, message):
        Path("empty").mkdir()
        lesson("a/one.ipynb")
        lesson("b/One.ipynb")
        put("half.ipynb", '{"cells": [')
        put("list.ipynb", "[]")
        assert message in export("--lessons", *lessons.split(), status=1)
        assert site() == {}


@pytest.mark.usefixtures("unrun")
class TestTheFolder:
    @pytest.mark.parametrize("name", ["index.html", "00-start.html"])
    def test_a_foreign_file_stops_the_export(self, export, name):
        lesson("00-start.ipynb")
        put(f"site/{name}", "my home page")
        assert f"holds {name}, which meetlab did not write" in export(status=1)
        assert site() == {name: "my home page"}

    def test_a_page_that_was_edited_since_is_foreign(self, export):
        lesson("00-start.ipynb")
        export()
        put("site/index.html", site()["index.html"].replace("A lesson", "My words"))
        before = site()
        assert "holds index.html" in export(status=1)
        assert site() == before

    def test_a_second_export_replaces_and_removes_only_its_own(self, export):
        put("course/data.csv", "old")
        lesson("course/a.ipynb", "[data](data.csv)")
        export("--lessons", "course")
        hers = {"CNAME": "x", "files/week1/a.pdf": "y", "last-year.html": site()["a.html"]}
        for name, text in hers.items():
            put(f"site/{name}", text)
        Path("site/index.html").write_bytes(site()["index.html"].replace("\n", "\r\n").encode())
        Path("course/a.ipynb").rename("course/b.ipynb")
        put("course/data.csv", "new")
        assert f"Removed {Path('site/a.html')}" in export("--lessons", "course")
        (data,) = addresses(site()["b.html"])
        assert site().keys() == {"index.html", "b.html", data, *hers}
        assert site().items() >= {data: "new", **hers}.items()

    def test_a_site_of_the_first_release_is_replaced(self, export):
        lesson("00-start.ipynb")
        for name, own in [("index", "00-start"), ("00-start",) * 2, ("01",) * 2, ("copy", "01")]:
            put(f"site/{name}.html", FIRST_PAGE.format(f"{own}.html"))
        export()
        assert sorted(site()) == ["00-start.html", "copy.html", "index.html"]
        assert "<title>A lesson" in site()["index.html"]

    def test_only_the_files_that_a_page_links_to_are_published(self, export):
        for name in "course/my map.svg", "course/roster.csv", "data/k.cxt":
            put(name, name)
        lesson("course/exam.ipynb")
        lesson("course/b.ipynb")
        prose = (
            "![map](my%20map.svg) <img src='my map.svg'> [k](../data/k.cxt) [b](./b.ipynb#Top)"
            " [web](https://example.org/x.ipynb) [here](#Top) [exam](exam.ipynb) [gone](gone.pdf)"
            " `<a href='roster.csv'>` ![pasted](attachment:image.png)"
        )
        cell = new_markdown_cell(prose, attachments={"image.png": {"image/png": "AAAA"}})
        nbformat.write(new_notebook(cells=[cell]), "course/a.ipynb")
        told = export("--lessons", "course/a.ipynb", "course/b.ipynb")
        assert "a.ipynb links to gone.pdf" in told
        links = addresses(site()["a.html"])
        copies = [site()[unquote(link)] for link in links[:3]]
        assert copies == ["course/my map.svg", "course/my map.svg", "data/k.cxt"]
        others = ["b.html#Top", "https://example.org/x.ipynb", "#Top", "data:image/png;base64,AAAA"]
        assert links[3:] == others
        assert len(site()) == 5


def test_a_lesson_runs_beside_its_data_on_this_python(export):
    put("course/data.txt", "<42>")
    put("course/helper.py", "NAME = 'data.txt'")
    lesson(
        "course/a.ipynb",
        "# Mine",
        "import helper; print(open(helper.NAME).read())",
        "import ipywidgets as w, meetlab as ml; w.VBox([w.Button(), ml.MeetExplorer()])",
        "w.IntSlider()",
        "ml.exercise('meet-by-hand').check(...)",
        "ml.exercise('meet-by-hand').check('{a}')",
        "from IPython.display import SVG; SVG('<svg/>')",
        kernelspec={"name": "my-old-laptop", "display_name": "Gone"},
    )
    export("--lessons", "course", "--solutions")
    page = site()["a.html"].partition("<main>")[2]
    assert "&lt;42&gt;" in page
    assert "Not right yet" in page and "run the cell again" not in page
    assert page.count('class="ml-standalone"') == 1
    assert "IntSlider(value" not in page
    assert "data:image/svg+xml" in page


def test_an_export_can_be_called_from_a_notebook_with_plain_paths():
    async def as_in_a_kernel():
        return ml.site.export_site("site", "a.ipynb")

    lesson("a.ipynb", "# Mine", "6 * 7")
    assert "<pre>42</pre>" in asyncio.run(as_in_a_kernel()).read_text("utf-8")


@pytest.mark.parametrize("flags", [[], ["--solutions"], ["--no-solutions"]])
def test_a_masters_answers_and_solutions_are_withheld_unless_asked_for(export, flags):
    pose = "import meetlab as ml\nex = ml.exercise('closure-by-hand')\nex"
    lesson("course/master.ipynb", "# Homework", pose, "answer = {2, 3, 6, 4242}\nex.check(answer)")
    lesson("course/practice.ipynb", "# Practice", pose, "answer = ...\nex.check(answer)")
    told = export("--lessons", "course", *flags)
    master, practice = (site()[f"{n}.html"].partition("<main>")[2] for n in ("master", "practice"))
    assert ("master.ipynb is homework" in told) == (not flags)
    for secret in "4242", "Solution:", "ml-standalone":
        assert (secret in master) == (flags == ["--solutions"])
    assert ("Solution:" in practice) == (flags != ["--no-solutions"])


@pytest.mark.usefixtures("unrun")
class TestWhatAPageHolds:
    def write(self, *cells):
        nbformat.write(new_notebook(cells=list(cells)), "00-start.ipynb")

    def main(self):
        return BeautifulSoup(site()["index.html"], "html.parser").main

    def test_a_comment_is_not_published(self, export):
        self.write(new_markdown_cell("A <!-- exam 1 --> `<!-- b -->`\n\n<!--\nexam 2\n\n-->"))
        export()
        assert "exam" not in str(self.main())
        assert self.main().code.text == "<!-- b -->"

    def test_a_comment_is_not_in_the_live_notebook(self):
        text = "> A <!-- exam 1\n> exam 2 -->\n\n<!-- exam 3 --> and\n\n`<!-- b -->`"
        published = for_the_browser(new_notebook(cells=[new_markdown_cell(text)])).decode()
        assert "exam" not in published and "`<!-- b -->`" in published

    def test_prose_of_ones_own_that_is_left_out_is_named(self, export):
        cells = nbformat.read(lessons_folder() / "00-start.ipynb", 4).cells
        hidden = [c for c in cells if c.metadata.get("tags") and c.cell_type == "markdown"]
        hidden[1].source += " Bring a pencil."
        self.write(*hidden[:2])
        told = export()
        assert "leaves out cell 2" in told and "cell 1" not in told

    def test_what_follows_a_predict_is_folded_until_the_next_section(self, export):
        prose = ["# A", "**Predict:** one?", "Yes.\n\n**Predict:** two?", "No.", "## B"]
        cells = list(map(new_markdown_cell, prose))
        self.write(*cells[:2], new_code_cell("Quiz(predict=True)"), *cells[2:])
        export()
        folds = [len(tag.find_parents("details")) for tag in self.main().select("h1, h2, p, pre")]
        assert folds == [0, 0, 0, 1, 1, 2, 0]

    def test_a_cell_that_cannot_be_shown_is_named(self, export):
        self.write(new_markdown_cell("# A"), new_markdown_cell("![](attachment:gone.png)"))
        assert "00-start.ipynb: cell 2 cannot be shown" in export(status=1)


@pytest.mark.parametrize(
    ("code", "reason"), [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "Kernel died")]
)
def test_a_lesson_that_fails_is_named_and_stops_the_rest(export, code, reason):
    lesson("course/a.ipynb", "# Slow", "import time; time.sleep(500)")
    lesson("course/b.ipynb", "# Broken", "", "x = 1", code)
    told = export("--lessons", "course", "--jobs", "2", status=1)
    assert f"b.ipynb failed in code cell 2: {reason}" in told
    assert site() == {}


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_leaves_no_kernel_page_or_traceback():
    wait = "import os, time; open('p', 'w').write(str(os.getpid())); os.rename('p', 'pid')"
    lesson("00-start.ipynb", "# Slow", f"{wait}; time.sleep(500)")
    command = [sys.executable, "-m", "meetlab", "export", "site"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not Path("pid").exists():
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert len(process.communicate(timeout=60)[1].splitlines()) == 1
    assert process.returncode == 130
    assert site() == {}
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
