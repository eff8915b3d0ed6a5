"""Notebooks as students hand them in."""

import re

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

import meetlab as ml
from meetlab.lessons import lessons_folder


def write(path, *cells):
    """Save a notebook of the given cells, each a cell or its code."""
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return path


NAMES = HAND, FUNCTION = "concepts-by-hand", "write-closure"


def right(seed, name=HAND):
    return ml.exercise(name, seed).solution().code


def cells(seed, hand=None, function=None, between="", top=""):
    """Return a small homework's cells. Unless told otherwise, both answers are right."""
    return [
        f"{top}\nimport meetlab as ml\n\nSEED = {seed!r}".strip(),
        f'ex = ml.exercise("{HAND}", seed=SEED)\nex',
        *([hand] if isinstance(hand, str) else hand or [f"{right(seed)}\nex.check(answer)"]),
        between,
        f'code = ml.exercise("{FUNCTION}", seed=SEED)',
        f"{function or right(None, FUNCTION)}\ncode.check(closure)",
    ]


def homework(folder):
    blank = cells(None, "answer = ...\nex.check(answer)", "def closure(rows, P):\n    return ...")
    return write(folder / "homework.ipynb", *blank)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def lesson_path(number):
    [path] = lessons_folder().glob(f"{number:02}-*.ipynb")
    return path


def solved(path, seed):
    """Return the cells of a lesson with the seed filled in and every exercise answered."""
    cells, names = nbformat.read(path, 4).cells, {}
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        cell.source = cell.source.replace("SEED = None", f"SEED = {seed!r}")
        names.update(re.findall(r'(\w+) = ml\.exercise\("([\w-]+)"', cell.source))
        if check := re.search(r"(?m)^(\w+)\.check\(\w+\)\Z", cell.source):
            cell.source = f"{ml.exercise(names[check[1]], seed).solution().code}\n{check[0]}"
    return cells
