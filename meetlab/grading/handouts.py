"""What an instructor hands out: the students' copies of a master notebook, or worksheets."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from tqdm import tqdm

from meetlab.common.names import listing
from meetlab.common.owned import Folder
from meetlab.common.progress import bar_options
from meetlab.errors import InputError, Remedy
from meetlab.notebook.masters import KEEP, personal_copy
from meetlab.notebook.reading import tags, text_of
from meetlab.notebook.running import complete

from .assignment import Assignment, Lesson
from .pages import worksheets_page
from .results import file_names
from .roster import Roster, Student, as_roster

__all__ = ["assign", "write_worksheets"]

_MARK_IT = "put the answer between lines ### BEGIN SOLUTION and ### END SOLUTION"


def assign(
    folder: str | os.PathLike[str], lesson: Lesson, roster: Roster | None = None
) -> list[Path]:
    """Write the students' copies, and return their paths, then those of the files that they use.

    A copy has none of your answers or outputs, and ``solution()`` is off in it. It is run once, to
    make sure that it sets the same problems and answers none.

    Parameters
    ----------
    folder
        Only files that meetlab wrote there, and that nobody changed since, are replaced.
    lesson
        A lesson's number, or the path of your master notebook.
    roster
        Each of its students gets a copy with her seed and identity. Without one, there is one copy.
    """
    assignment, target = Assignment(lesson), Folder(Path(folder).expanduser())
    students = [] if roster is None else as_roster(roster)
    complete(_check(assignment, bool(students)))
    common = personal_copy(assignment.blank)
    copies = {} if students else {assignment.path.name: common}
    names = file_names(student.name for student in students)
    for student in students:
        identity = {"student": student.name} | dict(zip(["id"], student.ids, strict=False))
        copy = personal_copy(assignment.blank, student.seed, **identity)
        copies[f"{names[student.name]} - {assignment.path.name}"] = copy
    files = {name: f"{nbformat.v4.writes(copy)}\n".encode() for name, copy in copies.items()}
    files |= assignment.files | _pictures(common, assignment.path.parent.resolve())
    target.write(files)
    return [target.path / name for name in files]


async def _check(assignment: Assignment, has_roster: bool) -> None:
    async with assignment.judging(has_roster):
        run = assignment.blank_run
    if run["made"] != assignment.made:
        cause = f"{assignment.path}: without your answers it sets other problems"
        raise InputError(cause, "tag the cells that the problems need with keep")
    n_worked = sum(c.source.count(".check(") for c in assignment.blank.cells if KEEP in tags(c))
    if len(run["answered"]) > n_worked:
        cause = f"{assignment.path}: the copy would still answer {listing(run['answered'])}"
        raise InputError(cause, _MARK_IT)


def _pictures(copy: Any, folder: Path) -> dict[str, bytes]:
    """Return the pictures and tables in the master's folder that the students' text links to."""
    links = re.findall(r"""(?:\]\(|src=["'])([\w%./-]{1,200})""", text_of(copy, "markdown"))
    paths = [(folder / unquote(link)).resolve() for link in links if not link.endswith(".ipynb")]
    inside = (path for path in paths if folder in path.parents and path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in inside}


def write_worksheets(
    path: str | os.PathLike[str],
    lesson: Lesson,
    roster: Roster | None = None,
    *,
    constructions: bool = False,
    progress: bool = True,
) -> tuple[Path, Path]:
    """Write the sheets as one web page to print, and the key beside it. Return both paths.

    Parameters
    ----------
    path
        Such as ``sheets.html``. The key is then ``sheets-key.html``.
    lesson
        A lesson's number, or the path of your own notebook.
    roster
        Each of its students gets a sheet. Without one, there is one sheet, with no name on it.
    constructions
        Also set the exercises of the kind "construct", besides those of the kind "by hand".
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: the name must end in .html; a browser prints that to PDF")
    key = path.with_stem(f"{path.stem}-key")
    # Worksheets of release 0.2.0 have only this line to show that they are meetlab's.
    folder = Folder(path.parent, lambda old: b'content="meetlab grading"' in old.read_bytes())
    folder.check([path.name, key.name])
    owners: Sequence[Student | None] = [None] if roster is None else as_roster(roster)
    assignment, sheets = Assignment(lesson), []
    kinds = ("by hand", "prose", "construct") if constructions else ("by hand", "prose")

    async def set_problems() -> None:
        async with assignment.judging(roster is not None):
            if not (due := {i: e for i, e in enumerate(assignment.due) if e["kind"] in kinds}):
                remedies = [] if constructions else [Remedy("try {}", "constructions", True)]
                raise InputError(f"{assignment.path.name} has no exercise to do by hand", *remedies)
            for student in tqdm(owners, "Setting", **bar_options(progress)):
                seed = student.seed if student else assignment.seed
                printed = [due[i] | await assignment.ask("describe_paper", seed, i) for i in due]
                sheets.append((student, printed))

    complete(set_problems())
    folder.write({p.name: worksheets_page(assignment.title, sheets, p is key) for p in (path, key)})
    return path, key
