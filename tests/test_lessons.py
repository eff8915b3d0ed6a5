"""The shape of the course. Running the lessons is left to nbval."""

import ast
import re
from itertools import pairwise
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import meetlab as ml
from meetlab.lessons import copy_lessons
from meetlab.site.refresh import refresh
from meetlab.site.slides import mark_slides

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "notebooks").glob("*.ipynb"))
START, *LESSONS, TOUR = PAGES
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
    topics += " rules exploration"
    assert [path.stem for path in PAGES[:-1]] == [
        f"{i:02}-{t}" for i, t in enumerate(topics.split())
    ]


@every_page
def test_is_a_valid_notebook_that_opens_without_asking_for_a_kernel(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"


@every_page
def test_opens_with_goals_and_time_and_ends_with_a_summary(path):
    first, *_, last_but_one, last = nbformat.read(path, as_version=4).cells
    assert first.source.startswith("# ")
    assert "**Goals.**" in first.source
    assert "**Time.**" in first.source
    assert "## Summary" in last_but_one.source + last.source


@every_lesson
def test_asks_for_predictions_and_cites_its_paper(path):
    assert prose(path).count("**Predict") >= 3
    assert re.search(r"\*\*Sources?\.\*\*.*(Takeuchi|Okubo|Ganter)", prose(path), re.DOTALL)
    assert "Further reading" in prose(path)


@every_lesson
def test_has_every_exercise_of_its_lesson_under_a_variable_of_its_own(path):
    names = sorted(exercises(path).values())
    assert len(names) >= 3
    assert names == sorted(ml.exercises.catalogue(lesson=int(path.stem[:2])).names)


def test_the_tour_is_offered_first_and_has_an_exercise_at_each_stop():
    assert local_links(prose(START))[0] == TOUR.name
    assert 60 <= int(minutes(TOUR)) <= 90
    assert [ml.exercise(name).lesson for name in exercises(TOUR).values()] == [1, 3, 6, 7]


@pytest.mark.parametrize("path", [*LESSONS, TOUR], ids=lambda path: path.stem)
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
    for page, following in [*pairwise([START, *LESSONS, START]), (TOUR, START)]:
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


@every_lesson
def test_shows_the_source_of_its_algorithm(path):
    shown = [cell.outputs[0].data for cell in cells(path, "code") if "ml.source(" in cell.source]
    assert shown
    assert all(data["text/markdown"].startswith("```python\ndef ") for data in shown)


@every_page
def test_its_web_page_mentions_no_control_that_needs_python(path):
    controls = (
        r"\b([Dd]rag|[Cc]lick (a|the)|menu|[Rr]un (the|this|each)( next)? cells?|the checker)\b"
        r"|Shift\+Enter|JupyterLab|\.(hint|solution)\(\)|\.score\b|your name here"
    )
    for cell in nbformat.read(path, as_version=4).cells:
        if "remove-cell" not in cell.metadata.get("tags", []):
            assert not re.search(controls, cell.source), "tag such a cell remove-cell"


@every_lesson
def test_a_students_copy_stores_no_answer_to_a_predict(path, tmp_path):
    copy_lessons(tmp_path)
    original, copy = (nbformat.read(file, 4) for file in (path, tmp_path / path.name))
    nbformat.validate(copy)
    assert [cell.source for cell in copy.cells] == [cell.source for cell in original.cells]
    for cell, following in pairwise(copy.cells):
        if "**Predict" in cell.source:
            assert not following.get("outputs")
    assert any(cell.get("outputs") for cell in copy.cells)


@every_page
def test_each_section_opens_a_slide_and_each_predict_waits(path):
    every = nbformat.read(path, as_version=4).cells
    shown = [cell for cell in every if cell.metadata.slideshow.slide_type != "skip"]
    for cell, following in pairwise(shown):
        kind = following.metadata.slideshow.slide_type
        if following.cell_type == "markdown" and following.source.startswith("#"):
            assert kind == "slide"
        elif "\n**Predict" in f"\n{cell.source}":
            assert kind in ("fragment", "subslide")


def test_slide_marks_follow_edits_and_keep_the_authors_choice():
    def kinds():
        mark_slides(notebook)
        return [cell.metadata["slideshow"]["slide_type"] for cell in notebook.cells]

    prose = ["# Title", "Short.", "Short too."]
    notebook = new_notebook(cells=[*map(new_markdown_cell, prose), new_code_cell("x")])
    assert kinds() == ["slide", "-", "-", "-"]
    notebook.cells[1].metadata["slideshow"]["slide_type"] = "notes"
    notebook.cells[3].source = "x\n" * 25
    assert kinds() == ["slide", "notes", "subslide", "-"]
