"""What a class stored under each release still serves. `classroom.py` wrote the files."""

import pandas as pd
import pytest

from meetlab.cli import main
from tests.stored.classroom import STUDENTS, unpacked
from tests.stored.programs import since


@pytest.fixture(params=since("0.2.0"), ids=lambda folder: folder.name)
def classroom(request, tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked(request.param, tmp_path))
    return tmp_path


def test_hand_ins_get_the_marks_that_they_got(classroom):
    assert (
        main(["grade", "handins", "--lesson", "5", "--roster", "class.csv", "-o", "again.csv"]) == 0
    )
    for table in "grades.csv", "again.csv":
        totals = pd.read_csv(table).set_index("student")["total"]
        assert totals[list(STUDENTS)].to_dict() == STUDENTS


def test_an_export_knows_its_earlier_site(classroom):
    (classroom / "course" / "week1.ipynb").rename(classroom / "course" / "week2.ipynb")
    assert main(["export", "site", "--lessons", "course"]) == 0
    assert {page.name for page in classroom.glob("site/*.html")} == {"index.html", "week2.html"}
