"""Whose file is whose, and that every file is accounted for."""

import shutil
import zipfile
from io import BytesIO

import pytest

import meetlab as ml
from meetlab.grading import grade, read_roster

from .handins import FUNCTION, cells, homework, lesson_path, right, write

WRONG = "answer = [set()]\nex.check(answer)"


def notebook(tmp_path, *arguments, **options):
    return write(tmp_path / "draft.ipynb", *cells(*arguments, **options)).read_bytes()


def rows(grades):
    return {
        r.student: "absent" if r.is_absent and not r.doubts else r.total for r in grades.results
    }


def test_an_archive_with_odd_names_in_a_folder_of_its_own(tmp_path):
    japanese = "山田能子".encode("cp932")
    entries = {
        "Al Day/HW5: concepts.ipynb": notebook(tmp_path, "Al Day"),
        "Ben Cole\\05.ipynb": notebook(tmp_path, "Ben Cole"),
        f"{'?' * len(japanese)}.ipynb": notebook(tmp_path, None),
        "../Eve Up.ipynb": notebook(tmp_path, "Eve Up"),
        "Cy Script.py": b"answer = 1",
        "Di Print.pdf": b"%PDF",
        "Fay Cut.ipynb": b'{"cells": [',
        "Gus Other.ipynb": lesson_path(3).read_bytes(),
        "Al Day/.ipynb_checkpoints/HW5-checkpoint.ipynb": notebook(tmp_path, "Al Day", WRONG),
        "marks.csv": b"a,b",
    }
    with zipfile.ZipFile(inner := BytesIO(), "w") as archive:
        archive.writestr("work/hw.ipynb", notebook(tmp_path, "Hal Zip"))
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in (entries | {"Hal Zip.zip": inner.getvalue()}).items():
            archive.writestr(f"Homework 5/{name}", content)
    (tmp_path / "in.zip").write_bytes(packed.getvalue().replace(b"?" * len(japanese), japanese))
    with pytest.warns(UserWarning, match="passed over marks.csv"):
        grades = grade(tmp_path / "in.zip", homework(tmp_path))
    marked = dict.fromkeys(["Al Day", "Ben Cole", "山田能子", "Eve Up", "Hal Zip"], 2)
    assert rows(grades) == marked | dict.fromkeys(["Cy Script", "Di Print", "Fay Cut", "Gus Other"])
    notes = grades.to_pandas().notes
    assert "Cy Script.py is not a notebook" in notes["Cy Script"] and "damaged" in notes["Fay Cut"]
    assert "another assignment" in notes["Gus Other"]


def test_canvas(tmp_path):
    roster = b"""Student,ID,SIS User ID,SIS Login ID,Section,Essay (7)
    Points Possible,,,,,10
"Eng, Di",103,s3,deng,A,
"Fox, Ed",104,s4,efox,A,
"Two, Tia",105,s5,ttwo,A,
"Rich, Pam",106,s6,prich,B,
"""
    folder = tmp_path / "in"
    write(
        folder / "engdi_103_9051_Ed Fox 05.ipynb", *cells("Di Eng", function="from mine import *")
    )
    (folder / "engdi_103_9052_mine.py").write_text(right(None, FUNCTION))
    write(folder / "twotia_LATE_105_9999_hw.ipynb", *cells("Tia Two"))
    write(folder / "twotia_LATE_105_10000_hw-1.ipynb", *cells("Tia Two", WRONG))
    write(folder / "richpam_106_9060_hw.ipynb", *cells("Di Eng"))
    grades = grade(folder, homework(tmp_path), read_roster(BytesIO(roster)))
    assert rows(grades) == {"Rich, Pam": None, "Eng, Di": 2, "Two, Tia": 1, "Fox, Ed": "absent"}
    assert "late" in grades.results[2].notes
    assert [path.name for path in grades.write(tmp_path / "g.csv")][1:] == ["g-canvas.csv"]
    assert (tmp_path / "g-canvas.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,homework",
        "Points Possible,,,,,2",
        '"Eng, Di",103,s3,deng,,2',
        '"Two, Tia",105,s5,ttwo,,1',
        '"Fox, Ed",104,s4,efox,,0',
    ]


def test_moodle(tmp_path):
    folder = tmp_path / "in"
    write(folder / "Ana Maria Silva_71_assignsubmission_file/hw.ipynb", *cells("Ana Silva"))
    write(folder / "Zoë Li_72_assignsubmission_file_/hw.ipynb", *cells("Zoë Li", WRONG))
    write(folder / "Zoë Li_72_assignsubmission_file_/hw-Copy1.ipynb", *cells("Zoë Li"))
    write(folder / "Bo Chen_73_assignsubmission_file_hw.ipynb", *cells("Bo Chen", WRONG))
    roster = ["Ana Silva", "Maria Silva", "Li, Zoe", "Bo Chen", "Cy Dunn"]
    grades = grade(folder, homework(tmp_path), roster)
    assert rows(grades) == {
        "Ana Maria Silva": None,
        "Ana Silva": None,
        "Maria Silva": None,
        "Bo Chen": 1,
        "Li, Zoe": 2,
        "Cy Dunn": "absent",
    }
    grades.write(tmp_path / "g.csv")
    assert (tmp_path / "g-moodle.csv").read_text().splitlines() == [
        "Identifier,Full name,Grade,Last modified (grade)",
        "Participant 73,Bo Chen,1,-",
        'Participant 72,"Li, Zoe",2,-',
    ]
    with zipfile.ZipFile(tmp_path / "g-moodle.zip") as archive:
        parts = [name.split("_", 4) for name in archive.namelist()]
        assert "1 of 2" in archive.read(archive.namelist()[0]).decode()
    assert [p[1:] for p in parts] == [
        [n, "assignsubmission", "file", "feedback.html"] for n in ("73", "72")
    ]


def test_two_people_of_one_name(tmp_path):
    for name, number, seed in ("Al Li", 1, "Al Li (8)"), ("Bo Wu", 2, None), ("Bo Wu", 3, None):
        write(tmp_path / f"in/{name}_{number}_assignsubmission_file/hw.ipynb", *cells(seed))
    roster = read_roster(BytesIO(b"name,id\nAl Li,7\nAl Li,8\nBo Wu,9\n"))
    waiting = dict.fromkeys(["Bo Wu", "Bo Wu (1)", "Bo Wu (2)"])
    grades = grade(tmp_path / "in", homework(tmp_path), roster)
    assert rows(grades) == waiting | {"Al Li (7)": "absent", "Al Li (8)": 2}


def test_google_classroom_and_files_that_name_nobody(tmp_path):
    folder = tmp_path / "in" / "Homework 5"
    write(folder / "Ada King - hw.ipynb", *cells(None))
    write(folder / "hw - Bo Chen.ipynb", *cells("Bo Chen"))
    write(folder / "hw(1).ipynb", *cells("cy dunn", "from typed import answer\nex.check(answer)"))
    (folder / "typed.py").write_text(right("Cy Dunn"))
    write(folder / "hw(2).ipynb", *cells("Bo Chen"))
    archive = shutil.make_archive(tmp_path / "drive", "zip", tmp_path / "in")
    grades = grade(archive, homework(tmp_path), ["Ada King", "Bo Chen", "Cy Dunn"])
    assert rows(grades) == {"hw(2)": None, "Ada King": 2, "Bo Chen": 2, "Cy Dunn": 2}


@pytest.mark.parametrize("path", ["in", "in/class.csv"])
def test_what_holds_no_notebook_is_refused(tmp_path, path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/class.csv").write_text("name")
    with pytest.raises(ml.InputError, match="holds no notebooks"):
        grade(tmp_path / path, homework(tmp_path))
