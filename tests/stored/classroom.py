"""What a class leaves behind: saved notebooks, hand-ins, a grades table with pages, and a site.

Run under a release, this writes that release's file: python tests/stored/classroom.py FOLDER
"""

import re
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import meetlab as ml

FILE = "classroom.tar.xz"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
WIDGETS = [
    "ml.MeetExplorer(predict=True)",
    "ml.ClusterExplorer(ml.datasets.make_families(n_groups=2, n_per_group=3, n_sets=4))",
    "ml.CrossingExplorer()",
    "ml.FCFindStepper(step=3)",
    "ml.LatticeExplorer()",
    "ml.AttributeExplorer()",
    "ml.SurpriseExplorer()",
]
#: Each student, and how many of lesson 5's four exercises she answers.
STUDENTS = {"Student A": 4, "Student B": 2}


def unpacked(release, folder):
    """Put a release's files in a folder, and return the folder."""
    with tarfile.open(release / FILE) as archive:
        archive.extractall(folder, filter="data")
    return folder


def save(path, cells):
    """Run cells in a real kernel, and save them as JupyterLab does: with no widget state."""
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def handin(student, n_answered):
    [lesson] = ml.lessons.lessons_folder().glob("05-*.ipynb")
    cells, names = nbformat.read(lesson, 4).cells, {}
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        cell.source = cell.source.replace("SEED = None", f"SEED = {student!r}")
        names.update(re.findall(r'(\w+) = ml\.exercise\("([\w-]+)"', cell.source))
        check = re.search(r"(?m)^(\w+)\.check\(\w+\)\Z", cell.source)
        if check and len(names) <= n_answered:
            cell.source = f"{ml.exercise(names[check[1]], student).solution().code}\n{check[0]}"
    return cells


def write_all(folder):
    # Each widget's last caption is printed under it, for the test that steps the saved run.
    shown = "w = {}\ndisplay(w)\nw.step = -1\nprint(w.caption)"
    codes = ["import meetlab as ml", *map(shown.format, WIDGETS)]
    save(folder / "widgets.ipynb", list(map(new_code_cell, codes)))
    for student, n_answered in STUDENTS.items():
        save(folder / "handins" / f"{student}.ipynb", handin(student, n_answered))
    (folder / "class.csv").write_text("name,id\nStudent A,1\nStudent B,2\nStudent C,3\n")
    week = [
        new_markdown_cell("# Week 1\n\n[The table](table.csv), and $x^2$."),
        new_code_cell("import meetlab as ml\nml.MeetExplorer()"),
    ]
    save(folder / "course" / "week1.ipynb", week)
    (folder / "course" / "table.csv").write_text("name,a\nAnn,X\n")
    for command in [
        "grade handins --lesson 5 --roster class.csv -o grades.csv",
        "grade handins --lesson 5 --roster class.csv -o sheet.xlsx",
        "worksheet --lesson 5 --roster class.csv -o sheets.html",
        "export site --lessons course",
    ]:
        subprocess.run([sys.executable, "-m", "meetlab", *command.split()], cwd=folder, check=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, tarfile.open(Path(sys.argv[1], FILE), "w:xz") as archive:
        write_all(Path(scratch))
        for path in sorted(Path(scratch).iterdir()):
            archive.add(path, path.name)
