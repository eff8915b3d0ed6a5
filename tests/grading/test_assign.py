"""The students' copy of a master, and its way back."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import meetlab as ml
from meetlab.cli import main
from meetlab.grading import assign, grade
from meetlab.notebook.masters import is_master, personal_copy, without_answers

from .handins import FUNCTION, cells, lesson_path, right, solved, write

MAKE = "import meetlab as ml\nex = ml.exercise('concepts-by-hand')"


@pytest.mark.parametrize("number", range(1, 11))
def test_a_solved_lesson_becomes_the_lesson_again(number):
    lesson = nbformat.read(lesson_path(number), 4)
    master = new_notebook(cells=solved(lesson_path(number), None))
    assert is_master(master) and not is_master(lesson)
    assert [c.source for c in without_answers(master).cells] == [c.source for c in lesson.cells]


@pytest.mark.parametrize(
    "codes",
    [
        ["ex.check({'SECRET'})  # SECRET"],
        ["ex.check(['SECRET'], strict=True)"],
        ["ex.check(answer=['SECRET'])"],
        ["# SECRET\nanswer = 'SECRET'", "assert ex.check(answer)"],
        ["step = 'SECRET'\nprint(step)", "answer = [step]\nex.check(answer)"],
        ["answer = []\nfor x in 'SECRET':\n    answer.append(x)\nex.check(answer)"],
        ["def helper():\n    return 'SECRET'", "answer = helper()\nex.check(answer)"],
        ["%%time\nanswer = 'SECRET'\nex.check(answer)"],
        ["ex.hint?\nfiles = !ls\nanswer = 'SECRET'\nex.check(answer)"],
        ["from SECRET import answer\nex.check(answer)"],
        ["answer: tuple[str, ...] = ('SECRET',)\nex.check(answer)"],
        ["answer = 'SECRET, ...)'\nex.check(answer)"],
        ["answer = ...\nanswer = 'SECRET'\nex.check(answer)"],
        ["answer = ...\nex.check(answer)", "answer = 'SECRET'\nex.check(answer)"],
        ["answer = 'SECRET'; again = ml.exercise('write-meet'); ex.check(answer)"],
        ["ml.exercise('write-meet').check(lambda F, G: 'SECRET')"],
        ["def f(x):\n  ### BEGIN SOLUTION\n  return 'SECRET'\n  ### END SOLUTION\nex.check(f)"],
        ["p = ml.exercises.Problem('Q', len, [], ['SECRET'], solution='SECRET')"],
        [new_markdown_cell("Why?\n\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION\nNext")],
    ],
)
def test_an_answer_is_removed_however_it_is_written(tmp_path, codes):
    master = nbformat.read(write(tmp_path / "m.ipynb", MAKE, *codes), 4)
    copy = without_answers(master)
    assert is_master(master) and "SECRET" not in nbformat.writes(copy)
    for text in ".check(", "ml.exercise(":
        assert nbformat.writes(copy).count(text) == nbformat.writes(master).count(text)


def test_what_the_students_need_is_kept(tmp_path):
    example = new_code_cell("ex.check([set()])", metadata={"tags": ["keep"]})
    given = "K = ml.datasets.load_planets()", "own = ml.exercise('closure-by-hand', context=K)"
    starter = "def f(x):\n    shared = ...  # Fill this in.\n    return shared\nex.check(f)"
    codes = MAKE, example, *given, starter, "answer = K.objects\nown.check(answer)"
    master = nbformat.read(write(tmp_path / "m.ipynb", *codes), 4)
    *same, last = [cell.source for cell in without_answers(master).cells]
    assert same == [cell.source for cell in master.cells[:-1]]
    assert last == "answer = ...\nown.check(answer)"


def test_a_pasted_picture_goes_with_the_solution_that_shows_it():
    text = "![](attachment:a%20b.png)\n### BEGIN SOLUTION\n![](attachment:b.png)\n### END SOLUTION"
    pictures = {"a b.png": {"image/png": "GIVEN"}, "b.png": {"image/png": "SECRET"}}
    master = new_notebook(cells=[new_markdown_cell(text, attachments=pictures)])
    assert list(personal_copy(without_answers(master)).cells[0].attachments) == ["a b.png"]


def test_solutions_are_off_for_an_exercise_above_the_seed():
    master = new_notebook(cells=[new_code_cell(MAKE), new_code_cell("SEED = None")])
    first, second = (cell.source for cell in personal_copy(master, "Ada").cells)
    assert first.index("homework(") < first.index("ml.exercise(")
    assert second.startswith("SEED = 'Ada'") and "homework" not in second


def test_the_files_that_the_copy_needs_are_handed_out(tmp_path):
    for name in "beside.txt", ".env":
        (tmp_path / name).write_text("given")
    (tmp_path / "helper.py").write_text("open(__file__.replace('helper.py', 'beside.txt')).read()")
    reading = "import helper\nopen('.env').read(), open('m.ipynb').read()"
    master = write(tmp_path / "m.ipynb", reading, *cells(None))
    paths = assign(tmp_path / "out", master)
    assert [path.name for path in paths] == ["m.ipynb", "beside.txt", "helper.py"]
    assert "answer = ..." in paths[0].read_text("utf-8")


def test_from_the_master_to_the_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = new_markdown_cell("![A figure](figure.png) <!-- ![](SECRET.png) -->")
    data = new_code_cell("open('data.txt').read()", outputs=[new_output("stream", text="SECRET")])
    write(tmp_path / "master.ipynb", text, *cells(None, function="from key import closure"), data)
    (tmp_path / "key.py").write_text(right(None, FUNCTION))
    (tmp_path / "class.csv").write_text('name,id\n"Reed, Ann",7\nBo O\'Neil,8\nCy,9\nDi,10\n')
    for name in "figure.png", "data.txt", "SECRET.png":
        (tmp_path / name).write_text("given")
    for _ in range(2):
        assert main(["assign", "master.ipynb", "--roster", "class.csv", "-o", "out"]) == 0
    assert {p.name for p in tmp_path.glob("out/[!.]*") if p.suffix != ".ipynb"} == {
        "figure.png",
        "data.txt",
    }
    work = {
        "Reed, Ann": ("a", right("Ann Reed")),
        "Bo O'Neil": ("b", "answer = ex.solution().answer"),
        "Cy": ("Di", right("Cy")),
    }
    for student, (file, answer) in work.items():
        copy = nbformat.read(f"out/{student} - master.ipynb", 4)
        nbformat.validate(copy)
        assert "SECRET" not in str(copy) and "key" not in str(copy)
        codes = [c.source.replace("answer = ...", answer) for c in copy.cells[1:]]
        write(tmp_path / f"in/{file}.ipynb", *codes)
    grades = grade("in", "master.ipynb", "class.csv")
    totals = {result.student: result.total for result in grades.results}
    assert totals == {"Di": None, "Bo O'Neil": 0, "Reed, Ann": 1, "Cy": 0}
    assert "handed out to Cy" in grades.to_pandas().notes["Di"]
    assert "raised" not in grades.to_pandas().notes["Reed, Ann"]


def test_a_copy_that_would_hold_an_answer_is_refused(tmp_path):
    master = write(tmp_path / "m.ipynb", MAKE, f"{right(None)}\nlist(map(ex.check, [answer]))")
    with pytest.raises(ml.InputError, match="would still answer concepts-by-hand"):
        assign(tmp_path / "out", master)
    assert not (tmp_path / "out").exists()


def test_the_master_is_never_replaced_by_its_copy(tmp_path):
    master = write(tmp_path / "m.ipynb", *cells(None))
    with pytest.raises(ml.InputError, match="meetlab did not write"):
        assign(tmp_path, master)
