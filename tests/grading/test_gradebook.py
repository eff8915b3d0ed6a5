"""A table that lasts through later runs, and through the instructor's edits."""

import csv
import errno
import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from meetlab.cli import main
from tests.stored.classroom import unpacked

from .handins import FUNCTION, HAND, cells, contents, homework, write

WRONG = "answer = [set()]\nex.check(answer)"
WHY = "why = ml.exercises.prose('why', 'Why is it closed?', points=2)\nwhy.check({!r})"


def weighted(notebook, why=" "):
    return [*(c.replace(f'"{HAND}",', f'"{HAND}", points=3,') for c in notebook), WHY.format(why)]


def run(*words, handins="in"):
    return main(["grade", handins, "--lesson", "master.ipynb", "-o", "g.csv", *words])


def table():
    return pd.read_csv("g.csv", dtype=str, keep_default_na=False).set_index("student")


def edit(changes, delimiter=","):
    """Change cells, and save the rows in another order, as a spreadsheet might."""
    frame = table().reset_index().set_index("student", drop=False)
    for (student, column), cell in changes.items():
        frame.loc[student, column] = cell
    frame[::-1].to_csv("g.csv", index=False, sep=delimiter, quoting=csv.QUOTE_ALL)


def page(student):
    return Path(f"g-feedback/{student}.html").read_text("utf-8")


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    count = "import os\nprint(SEED, file=open(os.environ['RUNS'], 'a'), flush=True)"
    write(folder / "master.ipynb", *weighted(cells(None), "Because."))
    write(
        folder / "in/Ada/hw.ipynb", *weighted(cells("Ada", between=count), "=It gains <b>\nnone.")
    )
    write(folder / "in/Bo.ipynb", *weighted(cells("Bo", WRONG, between=count)))
    write(folder / "in/Cy.ipynb", *weighted(cells("Ada")))
    write(folder / "in/Untitled.ipynb", *weighted(cells(None, WRONG)))
    (folder / "class.csv").write_text("name,id\nAda,007\nBo,2\nCy,3\nDi,4\nEd,5\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("RUNS", str(folder / "runs"))
        assert run("--roster", "class.csv") == 0
    return folder


@pytest.fixture
def course(first_run, tmp_path, monkeypatch):
    """The course's folder after the first run, moved to another place."""
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNS", str(tmp_path / "runs"))
    return tmp_path


def test_the_first_table_and_the_page_of_the_class(course):
    assert list(table().total.items()) == [
        *[("Cy", ""), ("Untitled", ""), ("Ada", "")],
        *[("Bo", "1"), ("Di", "0"), ("Ed", "0")],
    ]
    ada = table().loc["Ada"]
    assert [*ada[["id", HAND, FUNCTION, "why"]]] == ["007", "3", "1", ""]
    assert ada["why answer"] == "'=It gains <b> none." and "&lt;b&gt;" in page("Ada")
    html = Path("g-class.html").read_text("utf-8")
    assert "50% passed (2 of 4)" in html and "100% passed (4 of 4)" in html
    assert html.count("<tr><td>2</td>") == 1 and "Ada" not in html
    assert "4 hand-ins, 3 for you to decide, mean 1.0 of 6 for the 1 decided, 2 absent" in html


def test_entries_survive_and_reach_the_pages(course):
    changes = {("Ada", "why"): "1,5", ("Ada", "comment"): "Good <work>,\nAda", ("Bo", HAND): "0.5"}
    changes |= {("Cy", "total"): "OK", ("Untitled", "student"): "di", ("Ed", "total"): "2"}
    changes |= {("Bo", "team"): "red", ("Bo", FUNCTION): "1.00", ("Guest", "student"): "Guest"}
    edit(changes | {("Guest", "total"): "3", ("Bo", "notes"): table().notes["Bo"] + "; ill"}, ";")
    for _ in range(2):
        assert run() == 0
        expected = {"Ada": "5.5", "Bo": "1.5", "Cy": "4", "Di": "1", "Ed": "2", "Guest": "3"}
        assert table().total.to_dict() == expected
        assert table().team["Bo"] == "red" and table().notes["Bo"].endswith("why; ill")
        assert "Good &lt;work&gt;,\nAda" in page("Ada") and "5.5 of 6" in page("Ada")
        assert "0.5 of 3, from your instructor" in page("Bo") and "1 of 6" in page("Di")
    assert sorted(Path("runs").read_text().split()) == ["Ada", "Bo"]
    edit({("Bo", HAND): "", ("Di", "student"): "Ed", ("Ed", "total"): ""})
    assert run() == 0
    assert [*table().total[["Bo", "Di", "Ed"]]] == ["1", "0", "1"]
    assert not Path("g-feedback/Di.html").exists()
    edit({("Guest", "total"): ""})
    assert run() == 0 and not Path("g-feedback/Guest.html").exists()


@pytest.mark.parametrize("handin", ["in/Ada", "in/Ada/hw.ipynb", "late"])
def test_marking_one_student_changes_only_her_row_and_page(course, handin):
    before, pages = table(), contents(course / "g-feedback")
    write(course / "late/Ada.ipynb", *weighted(cells("Ada", WRONG)))
    shutil.copy("late/Ada.ipynb", "in/Ada/hw.ipynb")
    assert run(handins=handin) == 0
    assert table().total["Ada"] == "1" and table().drop("Ada").equals(
        before.drop("Ada").iloc[:, :-1]
    )
    changed = {
        p.name for p, content in contents(course / "g-feedback").items() if pages[p] != content
    }
    assert changed == {"Ada.html", ".meetlab-files.json"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: edit({("Bo", HAND): "half"}), "must be a number, not 'half'"),
        (lambda: edit({("Untitled", "student"): "Dy"}), "'Dy' is not one student of the roster"),
        (lambda: Path("g-record.json").unlink(), "without its record"),
        (lambda: Path("g-record.json").write_text(json.dumps({"format": 2})), "a later meetlab"),
        (
            lambda: write(Path("master.ipynb"), "import meetlab\nmeetlab.exercise('write-meet')"),
            "another homework",
        ),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_changes(course, capsys, change, cause):
    change()
    before = contents(course)
    assert run() == 1
    assert cause in capsys.readouterr().err and contents(course) == before


def test_files_of_one_name_that_are_marked_one_by_one_stay_apart(tmp_path, monkeypatch):
    def unseeded(*answers, **options):
        return [cell.replace(", seed=SEED", "") for cell in cells(None, *answers, **options)]

    monkeypatch.chdir(tmp_path)
    write(tmp_path / "master.ipynb", *unseeded())
    Path("class.csv").write_text("name\nAda\nBo\nCy\n")
    for student, answer in ("Ada", None), ("Bo", WRONG):
        identity = f"from meetlab.exercises import homework\nhomework(student={student!r})"
        write(tmp_path / "mail/hw.ipynb", *unseeded(answer, top=identity))
        assert run("--roster", "class.csv", handins="mail/hw.ipynb") == 0
    assert table().total.to_dict() == {"Ada": "2", "Bo": "1", "Cy": "0"}
    edit({("Ada", "student"): "Cy"})
    assert run(handins="mail/hw.ipynb") == 0
    assert table().total["Bo"] == "1" and table().loc["Cy", HAND] == "1"


def test_a_full_disk_loses_nothing(course, monkeypatch, capsys):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    edit({("Bo", "comment"): "See me."})
    before = contents(course)
    monkeypatch.setattr("meetlab.grading.gradebook.write_table", fail)
    assert run() == 1
    assert contents(course) == before and "See me." in capsys.readouterr().out


def test_an_edited_page_is_kept_and_a_workbook_can_be_edited(course, capsys):
    Path("g-feedback/Bo.html").write_text("See me.")
    assert run("-o", "g.xlsx") == 0
    assert page("Bo") == "See me." and "kept Bo.html" in capsys.readouterr().err
    book = openpyxl.load_workbook("g.xlsx")
    header, *rows = book.active.rows
    [row] = [row for row in rows if row[0].value == "Ada"]
    row[[cell.value for cell in header].index("why")].value = 2
    book.save("g.xlsx")
    assert run("-o", "g.xlsx") == 0
    assert table().total["Ada"] == "6"


def test_a_table_of_0_2_0_is_never_overwritten(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(unpacked(Path(__file__).parents[1] / "stored/0.2.0", tmp_path))
    before = contents(tmp_path)
    for name in "grades.csv", "sheet.xlsx":
        assert main(["grade", "handins", "--lesson", "5", "-o", name]) == 1
    assert contents(tmp_path) == before
    Path("grades.csv").rename("old.csv")
    words = ["--lesson", str(homework(tmp_path)), "-o", "grades.csv"]
    assert main(["grade", "handins/Student B.ipynb", *words]) == 0
    assert "1 of 2" in Path("grades-feedback/Student B.html").read_text("utf-8")
