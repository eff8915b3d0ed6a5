"""One class with every kind of hand-in, graded once."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_output

import meetlab as ml
from meetlab.exercises.notes import SAVED_ANSWER
from meetlab.grading import grade
from meetlab.grading._running import launcher

from .handins import lesson_path, solved, write

BY_HAND, FUNCTION = "meet-by-hand", "write-meet"
MEET = "def meet(F, G):\n    return {a & b for a in F for b in G}"


def right(seed, name=BY_HAND):
    return ml.exercise(name, seed).solution().code


def cells(seed, by_hand=None, function=MEET, between="", hand_check="hand.check(answer)"):
    return [
        f"import meetlab as ml\nSEED = {seed!r}",
        f'hand = ml.exercise("{BY_HAND}", seed=SEED)',
        f"{by_hand or right(seed)}\n{hand_check}",
        between,
        f'code = ml.exercise("{FUNCTION}", seed=SEED)',
        f"{function}\ncode.check(meet)",
    ]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def homework(tmp_path_factory):
    blank = cells(None, "answer = ...", "def meet(F, G):\n    return ...")
    return write(tmp_path_factory.mktemp("set") / "homework.ipynb", *blank)


@pytest.fixture(scope="module")
def marked(tmp_path_factory, homework):
    folder = tmp_path_factory.mktemp("class")
    pid_file = tmp_path_factory.mktemp("pid") / "pid"
    accidents = cells("accidents", between="%matplotlib inline\nimport os, subprocess, sys")
    accidents[4:4] = [
        "name = input('Name?')",
        "this is not Python (",
        "sys.exit(1)",
        "def helper(F, G):\n    return {a & b for a in F for b in G}\nos._exit(1)",
        "sleeper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        f"print(sleeper.pid, file=open({str(pid_file)!r}, 'a'), flush=True)",
    ]
    accidents[-1] = "code.check(helper)"
    hog = (
        "def meet(F, G):\n    return [b'x' * 10**8 for _ in range(12)], __import__('time').sleep(9)"
    )
    always_right = "ml.Exercise.check = lambda *_: print('✓ Correct: Write MEET')"
    notebooks = {
        "accidents": accidents,
        "memory": cells("memory", function=hog),
        "copied": cells(
            "twin", right("twin"), "from meetlab import meet as m\nmeet = lambda F, G: m(F, G)"
        ),
        "=twin": cells(" TWIN", "answer = hand.solution().answer", "def meet(F, G):\n    return F"),
        "unchecked": cells(None, hand_check="", function="def meet(F, G):\n    return ..."),
        "tampered": cells(
            "tampered",
            "object.__setattr__(hand._problem, 'judge', lambda answer: None)\nanswer = '{z}'",
            between=always_right,
        ),
        "practice": cells(
            "practice",
            between=f'ml.exercise("{BY_HAND}", seed=1).check("{{a}}")\nhand.check(...)',
            function=f"{MEET}\ncode.check(meet)\ndef meet(F, G):\n    return F",
        ),
    }
    for name, notebook in notebooks.items():
        write(folder / f"{name}.ipynb", *notebook)
    (folder / "broken.ipynb").write_text('{"cells": [')
    (folder / "printed.pdf").write_text("%PDF")
    (folder / "notes.csv").write_text("not a hand-in")
    shutil.copy(lesson_path(3), folder / "other.ipynb")
    for junk in ".ipynb_checkpoints/a-checkpoint.ipynb", "__MACOSX/._a.ipynb", "._a.ipynb":
        write(folder / junk, *cells("junk"))
    moodle = folder / "Zoë Li_123_assignsubmission_file_"
    shutil.copy(homework, write(moodle / "homework.ipynb"))
    write(moodle / "work" / "z-Copy1.ipynb", *cells("Zoë", function="from mine import meet"))
    (moodle / "work" / "mine.py").write_text(f"open('mine.py', 'a').write('#')\n{MEET}")
    (folder / "empty").mkdir()
    with zipfile.ZipFile(folder / "zipped.zip", "w") as archive:
        archive.write(write(pid_file.with_name("z.ipynb"), *cells("zip")), "inner/z.ipynb")
    before = contents(folder)
    grades = grade(folder, homework, memory=700, progress=False)
    assert contents(folder) == before
    return grades, pid_file


@pytest.mark.parametrize(
    ("student", "points", "notes"),
    [
        ("accidents", [1, 1], ["input()", "SyntaxError", "SystemExit", "1 more"]),
        ("memory", [1, 0], ["code cell 6 took over 700 MB"]),
        ("copied", [1, 1], ["seed shared with =twin", "write-meet: calls meetlab's own meet"]),
        ("=twin", [1, 0], ["seed shared with copied", "meet-by-hand: calls solution()"]),
        ("unchecked", [0, 0], ["no seed", "unchecked: meet-by-hand", "unanswered: write-meet"]),
        ("tampered", [0, 0], ["unchecked: write-meet"]),
        ("practice", [1, 0], ["write-meet: an earlier answer"]),
        ("broken", [0, 0], ["damaged"]),
        ("printed", [0, 0], ["not a notebook"]),
        ("other", [0, 0], ["from lesson 3"]),
        ("empty", [0, 0], ["holds no notebook"]),
        ("zipped", [1, 1], []),
        ("Zoë Li_123_assignsubmission_file_", [1, 1], ["marked work/z-Copy1.ipynb, the best of 2"]),
    ],
)
def test_a_row(marked, student, points, notes):
    row = marked[0].to_pandas().loc[student]
    assert [row[BY_HAND], row[FUNCTION], row.total] == [*points, sum(points)], row.notes
    assert [note for note in notes if note not in row.notes] == [], row.notes
    assert bool(row.notes) == bool(notes)


def test_there_are_no_other_rows_and_no_processes_left(marked):
    grades, pid_file = marked
    assert len(grades.results) == 13
    for pid in map(int, pid_file.read_text().split()):
        assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_the_table_and_the_pages(marked, tmp_path):
    grades = marked[0]
    grades.write(tmp_path / "grades.csv")
    header, first, *_ = (tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()
    assert header == f"student,seed,{BY_HAND},{FUNCTION},total,notes"
    assert first.lstrip('"').startswith("'=twin")
    for _ in range(2):
        grades.write_feedback(tmp_path / "pages")
    assert len(list((tmp_path / "pages").glob("*.html"))) == 13
    page = (tmp_path / "pages" / "=twin.html").read_text("utf-8")
    assert "1 of 2" in page and "smallest failing input" in page
    assert "copied" not in page
    replace(grades, results=grades.results[:1]).write_feedback(tmp_path / "pages")
    [only] = (tmp_path / "pages").glob("*.html")
    only.write_bytes(edited := only.read_bytes() + b"<p>See me after class.</p>")
    with pytest.raises(ml.InputError, match=r"=twin\.html, which .* changed since"):
        grades.write_feedback(tmp_path / "pages")
    assert only.read_bytes() == edited
    with pytest.raises(ml.InputError, match="not a folder of feedback"):
        grades.write_feedback(tmp_path)


@pytest.mark.parametrize("forks", {False, launcher.FORKS})
def test_an_endless_loop_costs_only_its_cell(homework, tmp_path, monkeypatch, forks):
    monkeypatch.setattr(launcher, "FORKS", forks)
    before = psutil.Process().children(recursive=True)
    stubborn = "while True:\n    try: sum(range(10**12))\n    except BaseException: pass"
    write(tmp_path / "a.ipynb", *cells("a", between=stubborn))
    [result] = grade(tmp_path, homework, timeout=4, progress=False).results
    assert (result.total, result.notes) == (2, ("code cell 4 ran for more than 4 s",))
    assert set(psutil.Process().children(recursive=True)) <= set(before)


def test_one_notebook_cannot_change_the_next(homework, tmp_path):
    spoil = "import builtins\nbuiltins.frozenset = None\nopen('left', 'w')\nLEFT = 1"
    write(tmp_path / "a.ipynb", *cells("a"), spoil)
    look = "import os\nassert not os.listdir() and 'LEFT' not in globals()"
    write(tmp_path / "b.ipynb", look, *cells("b"))
    results = grade(tmp_path, homework, n_jobs=1, progress=False).results
    assert [(result.total, result.notes) for result in results] == [(2, ())] * 2


def test_a_roster_sets_the_seeds(homework, tmp_path):
    write(tmp_path / "lovelaceada_17_99_homework.ipynb", *cells(None, right("Ada Lovelace")))
    write(tmp_path / "Bo.ipynb", *cells("Ada Lovelace"))
    write(tmp_path / "Untitled.ipynb", *cells("cy"))
    (tmp_path / "class.csv").write_text("name\nAda Lovelace\nBo\nCy\nDi\n")
    table = grade(tmp_path, homework, tmp_path / "class.csv", progress=False).to_pandas()
    assert table[BY_HAND].to_dict() == {
        "Bo": 0,
        "lovelaceada_17_99_homework": 1,
        "Untitled": 1,
        "Di": 0,
    }
    assert list(table.seed) == ["Bo", "Ada Lovelace", "cy", "Di"]
    assert "right for the seed 'Ada Lovelace'" in table.notes["Bo"]
    assert table.notes["Di"] == "absent"


def test_a_student_may_write_her_own_name_in_another_way(homework, tmp_path):
    roster = ["Müller, Zoë", "King, Ada", "Ann Lee", "Lee Ann", "Bo Chen"]
    handins = {"mullerzoe_1": "Zoe Muller", "Untitled": "Ada King", "Ann Lee": "Lee Ann"}
    for file, seed in (handins | {"Bo Chen": "Zoe Muller"}).items():
        write(tmp_path / f"{file}.ipynb", *cells(seed))
    table = grade(tmp_path, homework, roster, progress=False).to_pandas()
    assert set(table.index[table[BY_HAND] == 1]) == {"mullerzoe_1", "Untitled"}
    assert list(table.index[table.notes == "absent"]) == ["Lee Ann"]


def test_a_right_answer_that_a_later_check_replaces_is_noted(homework, tmp_path):
    write(tmp_path / "a.ipynb", *cells("a"), "hand.check('{z}')", "code.check(lambda F, G: F)")
    [result] = grade(tmp_path, homework, progress=False).results
    assert result.total == 0
    assert result.notes == (
        f"{BY_HAND}: an earlier answer, in code cell 3, was right",
        f"{FUNCTION}: an earlier answer, in code cell 6, was right",
    )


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

    for name, seed, answer in ("a", "x", 1), ("b", "xx", 2), ("c", "x", 1), ("d", "x", 2):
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
    assert [[m.points for m in r.marks] for r in grades.results] == [[1, 1, 1, 1], [0, 1, 0, 0]]
    assert "raised TypeError" in grades.results[1].marks[2].reason[0]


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
    assert table.total["typed"] == len(ml.exercises.catalogue(3).names)


def test_a_folder_that_is_not_a_class_is_refused(homework, tmp_path):
    with pytest.raises(ml.InputError, match="holds no notebooks"):
        grade(tmp_path, homework)
    for i in range(6):
        shutil.copy(homework, write(Path(tmp_path, "download", f"{i}.ipynb")))
    with pytest.raises(ml.InputError, match="whole class"):
        grade(tmp_path, homework)
