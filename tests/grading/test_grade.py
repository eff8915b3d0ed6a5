"""What a notebook earns: classes with every kind of hand-in, each marked once."""

import asyncio
import shutil

import nbformat
import psutil
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_output

from meetlab.grading import grade

from .handins import FUNCTION, HAND, NAMES, cells, contents, homework, right, write

ASKED = None
WRONG = "answer = [set()]\nex.check(answer)"


def value(seed):
    return right(seed).removeprefix("answer = ")


def like_jupyter(folder):
    """Write hand-ins that only a real kernel gets right."""
    hand = {
        "out": [value("out"), "ex.check(Out[3])"],
        "underscores": [value("underscores"), "1", "ex.check(__)"],
        "hint": [value("hint"), "ex.hint()\nex.check(_)"],
        "module": ["from arrow import answer\nex.check(answer)"],
        "notebook": ["%run helpers.ipynb\nex.check(answer)"],
        "computed name": ["n = 2\nex.check(eval(open(f'ans{n}.txt').read()))"],
        "await": [f"import asyncio\nawait asyncio.sleep(0)\n{right('await')}\nex.check(answer)"],
        "magic": [f"%%time\n{right('magic')}\ndisplay(ex.check(answer))"],
        "error": [f"1 / 0\n{right('error')}\nex.check(answer)"],
    }
    for seed, code in hand.items():
        write(folder / seed / "hw.ipynb", *cells(seed, code))
    (folder / "module/arrow.py").write_text(right("module"))
    write(folder / "notebook/helpers.ipynb", right("notebook"))
    (folder / "computed name/ans2.txt").write_text(value("computed name"))
    write(folder / "solution/hw.ipynb", *cells("solution", function="from solution import closure"))
    (folder / "solution/solution.py").write_text("def closure(rows, P):\n    return set()")


def test_the_marks_are_those_of_a_plain_run_in_jupyter(tmp_path, monkeypatch):
    like_jupyter(tmp_path / "in")
    (tmp_path / "solution.py").write_text(right(None, FUNCTION))
    with monkeypatch.context() as instructors:
        instructors.setenv("PYTHONPATH", str(tmp_path))
        instructors.syspath_prepend(tmp_path)
        instructors.chdir(tmp_path)
        table = grade("in", homework(tmp_path)).to_pandas()
    plain = {}
    for path in (tmp_path / "in").glob("*/hw.ipynb"):
        client = NotebookClient(nbformat.read(path, 4), allow_errors=True, kernel_name="python3")
        notebook = client.execute(cwd=path.parent)
        texts = [o.get("data", {}).get("text/plain", "") for c in notebook.cells for o in c.outputs]
        plain[path.parent.name] = sum(text.startswith("✓ Correct") for text in texts)
    assert table.total.to_dict() == plain
    assert {name for name in plain if plain[name] < 2} == {"error", "solution"}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder, own = tmp_path_factory.mktemp("class"), tmp_path_factory.mktemp("own")
    accidents = [
        "name = input('Name?')",
        "this is not Python (",
        "import os, subprocess, sys\nsys.exit(1)",
        "os._exit(1)",
        "exit()",
        "sleeper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        f"print(sleeper.pid, file=open({str(own / 'pid')!r}, 'a'), flush=True)",
        f"{right('accidents')}\nex.check(answer)",
    ]
    hog = "def closure(rows, P):\n    return b'x' * 10**9, __import__('time').sleep(99)"
    tamper = "object.__setattr__(ex._problem, 'judge', lambda answer: None)\n"
    library = "found = ml.concepts(ex.context)", "ex.check([c.extent for c in found])"
    wrapper = "def closure(rows, P):\n    K = ml.Context(rows)\n    return K.extent(K.intent(P))"
    checked = f"{right('compared')}\nex.check(answer)", "ex.solution()", "ml.concepts(ex.context)"
    shown = {"text/plain": "Solution: Find every concept\n\nanswer"}
    erased = new_code_cell("", outputs=[new_output("display_data", shown)])
    practice = f"ml.exercise('{HAND}', seed=1).check([set()])\nex.check(...)"
    notebooks = {
        "accidents": cells("accidents", accidents),
        "memory": cells("memory", function=hog),
        "tampered": cells("tampered", tamper + WRONG),
        "unchecked": cells(None, "", "def closure(rows, P):\n    return ..."),
        "colab": cells("colab", top="from google.colab import output\nimport no_such.plots as p"),
        "harmless import": cells("harmless import", between="import no_such_plots"),
        "last seed": [*cells("last seed"), "SEED = 2"],
        "practice": cells("practice", between=practice),
        "second thoughts": cells("second thoughts", between=WRONG),
        "Nils None": cells(None),
        "Jo Park": cells("Jo"),
        "Ito, Kai Leo": cells("Kai Ito"),
        "On Paper": cells(None, f"{right('On Paper')}\nex.check(answer)"),
        "copier": cells("practice"),
        "twin one": cells("twins"),
        "twin two": cells("twins"),
        "taken": cells("taken", "ex.check(ex.solution().answer)"),
        "executed": cells("executed", "exec(ex.solution().code)\nex.check(answer)"),
        "looked": cells("looked", ["ex.solution()", f"{right('looked')}\nex.check(answer)"]),
        "erased": cells("erased", [erased, f"{right('erased')}\nex.check(answer)"]),
        "compared": cells("compared", checked),
        "library": cells("library", library),
        "wrapper": cells("wrapper", function=wrapper),
        "top": cells("top", f"ex.check({value('top')}[:0] + [*{value('top')}])\nex.context"),
    }
    for name, notebook in notebooks.items():
        write(folder / f"{name}.ipynb", *notebook)
    before = contents(folder)
    grades = grade(folder, homework(own), list(notebooks), memory=700)
    assert contents(folder) == before
    return grades, own


@pytest.mark.parametrize(
    ("student", "total", "would_get", "note"),
    [
        ("accidents", 2, 2, "StdinNotImplementedError"),
        ("memory", 1, 1, "code cell 5 took over 700 MB"),
        ("tampered", 1, 1, ""),
        ("unchecked", 0, 0, f"unchecked: {HAND}; unanswered: {FUNCTION}"),
        ("colab", ASKED, 2, "google.colab, no_such, no_such.plots, which this machine lacks"),
        ("harmless import", 2, 2, "No module named 'no_such_plots'"),
        ("last seed", 2, 2, ""),
        ("practice", 2, 2, ""),
        ("second thoughts", 1, 1, "an earlier answer was right"),
        ("Nils None", 2, 2, "seed None, which is not the roster's"),
        ("Jo Park", 2, 2, "seed 'Jo', which is not the roster's"),
        ("Ito, Kai Leo", 2, 2, "seed 'Kai Ito', which is not the roster's"),
        ("On Paper", 2, 2, "marked with the seed 'On Paper'"),
        ("copier", ASKED, 2, "is that of practice"),
        ("twin one", ASKED, 2, "shared with twin two"),
        ("taken", 1, 1, "taken from solution()"),
        ("executed", 1, 1, "taken from solution()"),
        ("looked", ASKED, 2, "solution() was shown before"),
        ("erased", ASKED, 2, "solution() was shown before"),
        ("compared", 2, 2, ""),
        ("library", ASKED, 2, f"{HAND}: the answer is worked out with meetlab"),
        ("wrapper", ASKED, 2, f"{FUNCTION}: the answer is worked out with meetlab"),
        ("top", 2, 2, ""),
    ],
)
def test_a_row(marked, student, total, would_get, note):
    [result] = [result for result in marked[0].results if result.student == student]
    notes = marked[0].to_pandas().notes[student]
    assert (result.total, result.would_get) == (total, would_get), notes
    assert note in notes and bool(notes) == bool(note)
    assert (f"would get {would_get}" in notes) == (total is ASKED)


def test_questions_come_first_and_no_process_is_left(marked):
    grades, own = marked
    is_final = [result.total is not ASKED for result in grades.results]
    assert is_final == sorted(is_final) and grades.exercises == NAMES
    for pid in map(int, (own / "pid").read_text().split()):
        assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_page_names_no_other_student(marked, tmp_path):
    marked[0].write_feedback(tmp_path)
    assert "practice" not in (tmp_path / "copier.html").read_text("utf-8")
    assert "twin two" not in (tmp_path / "twin one.html").read_text("utf-8")
    assert "not final yet" in (tmp_path / "copier.html").read_text("utf-8")


def test_an_endless_loop_costs_only_its_cell(tmp_path):
    stubborn = "while True:\n    try: sum(range(10**12))\n    except BaseException: pass"
    write(tmp_path / "in/a.ipynb", *cells("a", between=stubborn))
    defining = f"{right('b')}\nwhile True: print('x' * 1000)"
    write(tmp_path / "in/b.ipynb", *cells("b", [defining, "ex.check(answer)"]))
    results = grade(tmp_path / "in", homework(tmp_path), timeout=4).results
    assert [(result.total, result.notes) for result in results] == [
        (2, ("code cell 4 ran for more than 4 s",)),
        (2, ("code cell 3 ran for more than 4 s",)),
    ]


def test_it_works_inside_a_running_event_loop(tmp_path):
    async def in_a_notebook():
        return grade(tmp_path / "a.ipynb", own)

    own = shutil.move(homework(tmp_path), tmp_path / "own.ipynb")
    write(tmp_path / "a.ipynb", *cells("a"))
    write(tmp_path / "b.ipynb", *cells("b"))
    assert asyncio.run(in_a_notebook()).to_pandas().total.to_dict() == {"a": 2}
