"""The students' copies of a master notebook."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

import nbformat

from meetlab.common.names import listing
from meetlab.common.owned import Folder
from meetlab.errors import InputError
from meetlab.notebook.masters import personal_copy
from meetlab.notebook.running import complete

from ._kernels.limited import Limits
from .assignment import Assignment, Lesson
from .page import file_names
from .roster import Roster, as_roster

__all__ = ["assign"]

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
    assignment, target = Assignment(lesson, Limits(600)), Folder(Path(folder).expanduser())
    students = [] if roster is None else as_roster(roster)
    complete(_check(assignment, bool(students)))
    copies = {} if students else {assignment.path.name: personal_copy(assignment.blank)}
    names = file_names(student.name for student in students)
    for student in students:
        identity = {"student": student.name} | dict(zip(["id"], student.ids, strict=False))
        copy = personal_copy(assignment.blank, student.seed, **identity)
        copies[f"{names[student.name]} - {assignment.path.name}"] = copy
    files = {name: f"{nbformat.v4.writes(copy)}\n".encode() for name, copy in copies.items()}
    files |= assignment.files | _pictures(assignment)
    target.write(files)
    return [target.path / name for name in files]


async def _check(assignment: Assignment, is_personal: bool) -> None:
    async with assignment:
        if is_personal:
            assignment.warn_unless_personal()
    if assignment.blank_run["made"] != assignment.made:
        cause = f"{assignment.path}: without your answers it sets other problems"
        raise InputError(cause, "tag the cells that the problems need with keep")
    worked = "\n".join(
        c.source for c in assignment.blank.cells if "keep" in c.metadata.get("tags", ())
    )
    if (answered := assignment.blank_run["answered"]) and len(answered) > worked.count(".check("):
        cause = f"{assignment.path}: the copy would still answer {listing(answered)}"
        raise InputError(cause, _MARK_IT)


def _pictures(assignment: Assignment) -> dict[str, bytes]:
    """Return the pictures and tables in the master's folder that its text links to."""
    folder = assignment.path.parent.resolve()
    text = "\n".join(c.source for c in assignment.blank.cells if c.cell_type == "markdown")
    links = re.findall(r"""(?:\]\(|src=["'])([\w%./-]{1,200})""", text)
    paths = [(folder / unquote(link)).resolve() for link in links if not link.endswith(".ipynb")]
    inside = (path for path in paths if folder in path.parents and path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in inside}
