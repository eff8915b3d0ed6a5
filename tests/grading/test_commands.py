"""``meetlab grade`` and ``meetlab worksheet``."""

import os
import signal
import subprocess
import sys
import time

import openpyxl
import psutil
import pytest

import meetlab as ml
from meetlab.cli import main
from meetlab.exercises.notes import Note, for_a_page

from .handins import homework, lesson_path, solved, write


def test_a_workbook_of_marks_twice_in_the_same_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "=1+1.ipynb", *solved(lesson_path(1), "\a<b>"))
    for _ in range(2):
        assert main(["grade", ".", "--lesson", "1", "-o", "marks.xlsx"]) == 0
    assert "students' code" in capsys.readouterr().err
    header, row = openpyxl.load_workbook("marks.xlsx").active.rows
    assert (row[0].value, row[0].data_type) == ("=1+1", "s")
    assert row[[cell.value for cell in header].index("total")].value == len(
        ml.exercises.catalogue(1).names
    )
    assert "<b>" not in (tmp_path / "marks-feedback" / "=1+1.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o nowhere/g.csv", "No such folder"),
        ("-o class.csv --roster class.csv", "is the input"),
        ("-o class.csv", "move it away, or choose a new name"),
        ("--sheet A", "--sheet is for a roster"),
        ("--timeout 0", "--timeout must be over 0"),
        ("--lesson 99", "--lesson must be a notebook or one of 1, 2"),
    ],
)
def test_trouble_is_found_before_anything_runs(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(subprocess, "Popen", None)
    (tmp_path / "class.csv").write_text("name\nAda\n")
    assert main(["grade", ".", "--lesson", "1", *words.split()]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_notebooks_and_writes_nothing(tmp_path, name):
    number = getattr(signal, name)
    pid_file, scratch = tmp_path / "pid", tmp_path / "scratch"
    scratch.mkdir()
    loop = f"import os\nos.rename('pid', {str(pid_file)!r})\nwhile True: pass"
    write(tmp_path / "in/a.ipynb", "import os\nopen('pid', 'w').write(str(os.getpid()))", loop)
    command = [sys.executable, "-m", "meetlab", "grade", tmp_path / "in"]
    with subprocess.Popen(
        [*command, "--lesson", homework(tmp_path), "-o", tmp_path / "g.csv"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        # A background job inherits a shell's deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as run:
        while not pid_file.exists() and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(number)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == 128 + number
    assert not psutil.pid_exists(int(pid_file.read_text()))
    assert [*scratch.iterdir(), *tmp_path.glob("g*")] == []


def test_each_sheet_has_its_students_problems_and_the_key_their_solutions(tmp_path, capsys):
    (tmp_path / "class.csv").write_text("name,seed\nAda <b>,1\nBo,two\n")
    words = ["worksheet", "--lesson", "5", "--roster", str(tmp_path / "class.csv"), "-o"]
    assert main([*words, str(tmp_path / "s.html")]) == 0
    sheets, keys = (
        (tmp_path / name).read_text("utf-8").split("<article>")[1:]
        for name in ("s.html", "s-key.html")
    )
    assert "Ada &lt;b&gt;" in sheets[0]
    for seed, sheet, key in zip([1, "two"], sheets, keys, strict=True):
        for ex in (ml.exercise(name, seed) for name in ml.exercises.catalogue(5).names):
            question = Note("", for_a_page(ex.question().blocks))
            assert (question.body_html() in sheet) == (ex.kind == "by hand")
            assert (ex.solution().body_html() in key) == (ex.kind == "by hand")
        assert "answer =" not in sheet
    assert "Other answers" not in keys[0]
    assert main([*words, str(tmp_path / "s.html"), "--constructions"]) == 0
    assert (tmp_path / "s-key.html").read_text("utf-8").count("Other answers") == 2
    (tmp_path / "mine-key.html").write_text("mine")
    assert main([*words, str(tmp_path / "mine.html")]) == 1
    assert "meetlab did not write" in capsys.readouterr().err


def test_a_worksheet_has_the_drawing_and_the_problems_of_her_notebook(tmp_path):
    sheets, _ = ml.grading.write_worksheets(tmp_path / "s.html", 3, ["Reed, Ann"])
    html, ex = sheets.read_text("utf-8"), ml.exercise("crossings-by-hand", "Ann Reed")
    assert Note("", ex.question().blocks).body_html() in html
    assert html.split('<path d="')[1].split('"')[0].count("L") == len(ex.graph.edges)
