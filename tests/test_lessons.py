"""The shape of the course. Running the lessons is left to nbval."""

import ast
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest

import meetlab as ml
from meetlab.site import export_site
from meetlab.site.refresh import refresh

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "notebooks").glob("*.ipynb"))
START, *LESSONS = PAGES
GUIDE = ROOT / "docs" / "teaching.md"

every_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def local_links(text):
    return re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", text)


def minutes(path):
    return re.search(r"\*\*Time\.\*\* (\d+) minutes", prose(path))[1]


def exercises(path):
    """Map each exercise's variable to its name."""
    code = "\n".join(cell.source for cell in cells(path, "code"))
    return dict(re.findall(r'^(\w+) = ml\.exercise\("([\w-]+)", seed=SEED\)', code, re.MULTILINE))


def test_the_lessons_come_in_teaching_order():
    topics = "start meet clustering crossings spectral concepts fcfind surprise finale"
    assert [path.stem for path in PAGES] == [f"{i:02}-{t}" for i, t in enumerate(topics.split())]


@every_page
def test_is_a_valid_notebook_that_opens_without_asking_for_a_kernel(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"


@every_page
def test_opens_with_goals_and_time_and_ends_with_a_summary(path):
    first, *_, last = nbformat.read(path, as_version=4).cells
    assert first.source.startswith("# ")
    assert "**Goals.**" in first.source
    assert "**Time.**" in first.source
    assert last.source.startswith("## Summary")


@every_lesson
def test_asks_for_predictions_and_cites_its_paper(path):
    assert prose(path).count("**Predict") >= 3
    assert re.search(r"\*\*Sources?\.\*\*.*(Takeuchi|Okubo)", prose(path), re.DOTALL)


@every_lesson
def test_has_every_exercise_of_its_lesson_under_a_variable_of_its_own(path):
    names = sorted(exercises(path).values())
    assert len(names) >= 3
    assert names == sorted(ml.exercises.catalogue(lesson=int(path.stem[:2])).names)


@every_lesson
def test_answer_cells_hold_the_starter_and_no_answer(path):
    for variable, name in exercises(path).items():
        check = f"{variable}.check("
        (cell,) = (c for c in cells(path, "code") if re.search(rf"\b{re.escape(check)}", c.source))
        starter = ml.exercise(name).starter.replace("ex.check(", check)
        assert ast.dump(ast.parse(cell.source)) == ast.dump(ast.parse(starter))


@every_page
def test_was_run_from_top_to_bottom_without_errors_or_warnings(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"


@every_page
def test_stores_a_picture_of_each_widget_and_no_view_or_state(path):
    assert "application/vnd.jupyter.widget" not in path.read_text("utf-8")
    shown = [output.get("data", {}) for cell in cells(path, "code") for output in cell.outputs]
    drawn = [
        data
        for data in shown
        if re.match(r"<\w*(Explorer|Stepper|Figure)", data.get("text/plain", ""))
    ]
    assert drawn
    assert all("image/png" in data for data in drawn)


def test_only_the_cell_with_timings_escapes_comparison():
    code = [cell for path in PAGES for cell in cells(path, "code")]
    tagged = [cell for cell in code if "nbval" in str(cell.metadata.get("tags"))]
    assert ["perf_counter" in cell.source for cell in tagged] == [True]


@every_page
def test_links_stay_within_the_folder_that_students_get(path):
    assert set(local_links(prose(path))) <= {page.name for page in PAGES}


def test_each_page_leads_to_the_next():
    for page, following in pairwise([*PAGES, START]):
        assert local_links(prose(page))[-1] == following.name


@every_lesson
def test_the_start_page_and_the_guide_give_its_time(path):
    for text in prose(START), GUIDE.read_text("utf-8"):
        row = next(line for line in text.splitlines() if f"{path.name})" in line)
        assert f"| {minutes(path)} |" in row


def test_the_guides_links_resolve():
    links = local_links(GUIDE.read_text("utf-8"))
    assert [link for link in links if not (GUIDE.parent / link).exists()] == []


def one_cell_notebook(folder, code):
    path = folder / "lesson.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), path)
    return path


def test_refreshing_stores_outputs_and_prints_no_warning(tmp_path, capfd):
    path = one_cell_notebook(tmp_path, "6 * 7")
    refresh(path)
    assert cells(path, "code")[0].outputs[0].data["text/plain"] == "42"
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("code", "reason"), [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "Kernel died")]
)
def test_a_lesson_that_fails_is_named_and_no_page_is_written(tmp_path, monkeypatch, code, reason):
    one_cell_notebook(tmp_path, code)
    monkeypatch.setattr("meetlab.site.export.lessons_folder", lambda: tmp_path)
    with pytest.raises(ml.InputError, match=f"lesson.ipynb failed in code cell 1: {reason}"):
        export_site(tmp_path / "site")
    assert list((tmp_path / "site").iterdir()) == []


@every_lesson
def test_shows_the_source_of_its_algorithm(path):
    shown = [cell.outputs[0].data for cell in cells(path, "code") if "ml.source(" in cell.source]
    assert shown
    assert all(data["text/markdown"].startswith("```python\ndef ") for data in shown)
