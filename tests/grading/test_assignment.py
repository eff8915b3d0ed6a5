"""An instructor's own notebook, and the judge that it makes."""

import json
import pickle

import pytest
from nbformat.v4 import new_code_cell, new_output

import meetlab as ml
from meetlab.exercises.notes import SAVED_ANSWER
from meetlab.grading import grade

from .handins import lesson_path, solved, write


def test_a_judge_sees_the_variables_of_its_own_seed(tmp_path):
    kind = """from meetlab.exercises import Problem, define
N = len(SEED)
define("length", "Length")(lambda rng: Problem(f"Say {N}.", lambda a: a == N, [], [], ""))"""

    def notebook(seed, answer):
        return (
            f"import meetlab as ml\nSEED = {seed!r}",
            kind,
            f"ml.exercise('length').check({answer})",
        )

    for name, seed, answer in ("a", "x", 1), ("b", "xx", 2), ("c", "y", 1), ("d", "z", 2):
        write(tmp_path / "in" / f"{name}.ipynb", *notebook(seed, answer))
    grades = grade(tmp_path / "in", write(tmp_path / "own.ipynb", *notebook("", "...")))
    assert [result.total for result in grades.results] == [1, 1, 1, 0]


OWN_KIND = """
from meetlab.exercises import Problem, define

@define("cube", "Cube it")
def cube(rng, *, most=99):
    n = rng.randint(10, most)
    def judge(answer):
        while answer == "forever":
            pass
        return answer == n**3
    return Problem(f"What is {n}³?", judge, [], [], f"answer = {n**3}", {"n": n})

@define("write-twice", "Write twice", "write")
def write_twice(rng):
    return Problem("Write twice(x).", lambda f: f(4) == 8, [], [], "")
"""


def own_cells(seed, first="...", second="...", third="...", fourth="...", kinds=OWN_KIND):
    return [
        f"import meetlab as ml\nSEED = {seed!r}",
        kinds,
        f'a = ml.exercise("cube", SEED, most=9999)\na.check({first})',
        f'b = ml.exercise("cube", f"{{SEED}} again")\nb.check({second})',
        f'assert ml.exercise("write-twice").check({third}, strict=True)',
        'c = ml.exercise("concepts-by-hand", context=ml.read_context("zoo.csv"))',
        f"c.check({fourth})",
    ]


def test_an_instructors_own_exercises(tmp_path):
    own = write(tmp_path / "set" / "own.ipynb", *own_cells(None))
    ml.write_context(ml.Context({"bat": ["flies"], "eel": ["swims"]}), own.with_name("zoo.csv"))
    extents = "[set(), {'bat'}, {'eel'}, {'bat', 'eel'}]"
    write(tmp_path / "in/a.ipynb", *own_cells("A", "a.n**3", "b.n**3", "lambda x: x + x", extents))
    lax = OWN_KIND.replace("return answer == n**3", "pass").replace("f(4) == 8", "True")
    lax = lax.replace('answer == "forever"', "False")
    write(tmp_path / "in/b.ipynb", *own_cells("B", "'forever'", "b.n**3", "len", "[]", lax))
    grades = grade(tmp_path / "in", own, timeout=4, progress=False)
    assert grades.exercises == ("cube", "cube (2)", "write-twice", "concepts-by-hand")
    assert [[m.points for m in r.marks] for r in grades.results] == [[0, 1, 0, 0], [1, 1, 1, 1]]
    assert "TypeError" in grades.results[0].remarks[-1]
    assert grades.results[0].questions == ["cube: the judge ran for more than 4 s"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "code cell 2 raised ZeroDivisionError"),
        ("", "sets no exercise"),
        (OWN_KIND.replace("return answer == n**3", "pass") + "ml.exercise('cube')", "nonsense"),
        (
            OWN_KIND.replace("rng.randint(10, most)", "__import__('random').getrandbits(50)")
            + "ml.exercise('cube')",
            "another problem in each run",
        ),
        (
            "SEED = None"
            + OWN_KIND.replace('"Write twice(x)."', 'f"Write twice(x), {SEED}."')
            + "ml.exercise('write-twice')",
            "changes with SEED",
        ),
    ],
    ids=["error", "none", "lax", "unseeded", "personal function"],
)
def test_an_assignment_that_cannot_be_marked_is_refused(tmp_path, code, cause):
    with pytest.raises(ml.InputError, match=cause):
        grade(tmp_path, write(tmp_path / "set.ipynb", "import meetlab as ml", code))


def test_a_lesson_with_a_drawing_handed_in_from_the_game(tmp_path):
    """Running the notebook again forgets the game, so the answer comes from the saved output."""
    lesson = solved(lesson_path(3), "Ada")
    write(tmp_path / "typed.ipynb", *lesson)
    ex = ml.exercise("beat-barycenter", "Ada")
    feedback = ex.check(ex.solution().answer)
    _, metadata = feedback._repr_mimebundle_()
    output = new_output("display_data", {"text/plain": repr(feedback)}, metadata=metadata)
    [at] = [i for i, cell in enumerate(lesson) if "beat.check(" in cell.source]
    for name, answer in ("played", "game.drawing.objects, game.drawing.labels"), ("erased", "..."):
        lesson[at] = new_code_cell(f"answer = {answer}\nbeat.check(answer)", outputs=[output])
        write(tmp_path / f"{name}.ipynb", *lesson)
    assert SAVED_ANSWER in json.dumps(output)
    table = grade(tmp_path, 3, progress=False).to_pandas()
    assert table["beat-barycenter"].to_dict() == {"erased": 0, "played": 1, "typed": 1}
    assert table.loc["typed", list(ml.exercises.catalogue(3).names)].all()


def test_a_module_of_new_kinds_reaches_a_student_who_did_not_hand_it_in(tmp_path):
    kinds = "import kinds"
    own = write(tmp_path / "set/own.ipynb", *own_cells(None, kinds=kinds)[:5])
    own.with_name("kinds.py").write_text(OWN_KIND, "utf-8")
    answers = "a.n**3", "b.n**3", "lambda x: 2 * x"
    write(tmp_path / "in/a.ipynb", *own_cells("a", *answers, kinds=kinds)[:5])
    assert grade(tmp_path / "in", own).results[0].total == 3
    assert sorted(path.name for path in own.parent.iterdir()) == ["kinds.py", "own.ipynb"]


def test_a_corrected_judge_tries_the_functions_again(tmp_path):
    """The student handed in her copy of the instructor's module, so her files do not change."""
    codes = "import kinds, meetlab as ml", "ml.exercise('write-twice').check({})"
    own = write(tmp_path / "set/own.ipynb", codes[0], codes[1].format("..."))
    write(tmp_path / "in/Ada/a.ipynb", codes[0], codes[1].format("lambda x: x + 4"))
    (tmp_path / "in/Ada/kinds.py").write_text(OWN_KIND, "utf-8")
    for judge, total in ("f(4) == 8", 1), ("f(50) == 100", 0):
        own.with_name("kinds.py").write_text(OWN_KIND.replace("f(4) == 8", judge), "utf-8")
        grades = grade(tmp_path / "in", own, table=tmp_path / "g.csv")
        grades.write(tmp_path / "g.csv")
        assert grades.results[0].total == total


def test_points_and_prose_in_the_notebook():
    ex = pickle.loads(pickle.dumps(ml.exercise("meet-by-hand", points=2.5)))
    assert ex.with_seed("Ada").points == 2.5 and "2.5 points" in repr(ex)
    with pytest.raises(ml.InputError, match="points must be from 0"):
        ml.exercise("meet-by-hand", points=-1)
    why = ml.exercises.prose("why", "Why?")
    statuses = [why.check(answer).status for answer in (..., " ", 3, "Because.")]
    assert statuses == ["unanswered", "unanswered", "wrong", "written"]
