"""``meetlab grade`` beside ``nbgrader autograde``, on the same notebooks.

    python -m benchmarks.grading [HAND-INS]

``nbgrader`` must be on the PATH or named by MEETLAB_NBGRADER. It may be in another environment: its
kernels run in this one. Both commands are timed whole, and must agree on every student's total.
nbgrader marks one notebook at a time, and meetlab one on each core. The second run of meetlab finds
that nothing has changed.
"""

import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

import meetlab as ml
from meetlab.lessons import lessons_folder

from .harness import print_table, seconds

NBGRADER = os.environ.get("MEETLAB_NBGRADER") or shutil.which("nbgrader")
KERNEL = {"name": "benchmark", "display_name": "benchmark", "language": "python"}


def marked_up(source, name, is_test):
    marks = {"schema_version": 3, "grade_id": name, "solution": not is_test}
    marks |= {"grade": is_test, "locked": is_test} | ({"points": 1} if is_test else {})
    return new_code_cell(source, metadata={"nbgrader": marks})


def assignment(whole):
    """Return lesson 5 with nbgrader's marks, whole or with only its exercises."""
    cells, names = [], {}
    for cell in nbformat.read(next(lessons_folder().glob("05-*.ipynb")), 4).cells:
        code = cell.source if cell.cell_type == "code" else ""
        names.update(re.findall(r'(\w+) = ml\.exercise\("([\w-]+)"', code))
        if check := re.search(r"(?m)^(\w+)\.check\((\w+)\)\Z", code):
            test = f"assert {check[1]}.check({check[2]}, strict=True)"
            cells.append(marked_up(code[: check.start()], names[check[1]], False))
            cells.append(marked_up(test, f"test-{names[check[1]]}", True))
        elif "SEED = None" in code:
            cells.append(marked_up(code, "seed", False))
        elif whole or "ml.exercise(" in code:
            cells.append(cell)
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def hand_in(notebook, student):
    """Answer about four exercises in five, and return the notebook with the total that it earns."""
    notebook, total, rng = nbformat.from_dict(notebook), 0, random.Random(student)
    for cell in notebook.cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        if name == "seed":
            cell.source = cell.source.replace("SEED = None", f"SEED = {student!r}")
        elif name in ml.exercises.catalogue().names and rng.random() < 0.8:
            cell.source = ml.exercise(name, student).solution().code
            total += 1
    return notebook, total


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def timed(course, *command):
    """Return the wall time of a command, and the CPU time of all its processes."""
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    # nbgrader runs the alembic that is installed beside it.
    path = os.pathsep.join([str(Path(NBGRADER).parent), os.environ["PATH"]])
    environment = os.environ | {"JUPYTER_PATH": str(course), "PATH": path}
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu


def totals(path, student, total):
    with path.open(encoding="utf-8-sig") as rows:
        return {row[student]: float(row[total]) for row in csv.DictReader(rows)}


def compare(title, whole, n_students):
    with TemporaryDirectory() as folder:
        course, expected = Path(folder), {}
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        (course / "kernels/benchmark").mkdir(parents=True)
        (course / "kernels/benchmark/kernel.json").write_text(json.dumps(KERNEL | {"argv": argv}))
        (course / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'course'")
        notebook = assignment(whole)
        save(notebook, course / "source/hw/hw.ipynb")
        timed(course, NBGRADER, "generate_assignment", "hw")
        for student in (f"student{i}" for i in range(n_students)):
            work, expected[student] = hand_in(notebook, student)
            save(work, course / "submitted" / student / "hw/hw.ipynb")

        theirs = timed(course, NBGRADER, "autograde", "hw")
        timed(course, NBGRADER, "export")
        assert totals(course / "grades.csv", "student_id", "score") == expected
        grade = sys.executable, "-m", "meetlab", "grade", "submitted", "-o", "ours.csv"
        row = [title, " / ".join(map(seconds, theirs))]
        for _ in "first", "again":
            ours = timed(course, *grade, "--lesson", "source/hw/hw.ipynb")
            assert totals(course / "ours.csv", "student", "total") == expected
            pairs = zip(ours, theirs, strict=True)
            row.append(" / ".join(f"{seconds(a)} ({b / a:.1f}×)" for a, b in pairs))
        return row


def run(n_students=120):
    if not NBGRADER:
        print("\nSkipped the grading: install nbgrader, or name it in MEETLAB_NBGRADER.")
        return
    print_table(
        f"Grading {n_students} hand-ins, wall / CPU time",
        ["Notebook", "nbgrader autograde", f"grade on {os.cpu_count()} cores", "grade again"],
        (
            compare(title, whole, n_students)
            for title, whole in [("Lesson 5", True), ("Only its exercises", False)]
        ),
    )


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
