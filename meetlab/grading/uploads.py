"""The files that Canvas and Moodle import. They hold only the marks that are final."""

import re
from collections.abc import Sequence
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from meetlab.io.table_writer import table_text

from .feedback import student_page
from .results import Result, number
from .roster import CANVAS_ID, MOODLE_ID

__all__ = ["upload_files"]


def upload_files(title: str, results: Sequence[Result]) -> dict[str, bytes]:
    """Return the files for each system whose IDs are known, by the endings of their names."""
    known = {header for result in results for header, _ in result.columns}
    final = [(r, dict(r.columns)) for r in results if r.total is not None]
    files = {}
    rows: list[list[object]]
    if CANVAS_ID in known:
        # Canvas needs these columns in this order. It finds a student by any ID, or else by name.
        ids = [CANVAS_ID, "SIS User ID", "SIS Login ID", "Section"]
        most = number(sum(mark.worth for mark in results[0].marks))
        rows = [["Student", "ID", *ids[1:], title], ["Points Possible", "", "", "", "", most]]
        rows += [[r.student, *(own.get(i, "") for i in ids), r.total] for r, own in final]
        files["canvas.csv"] = table_text(rows).encode()
    if MOODLE_ID in known:
        numbered = [(r, own[MOODLE_ID]) for r, own in final if own.get(MOODLE_ID)]
        rows = [[MOODLE_ID, "Full name", "Grade", "Last modified (grade)"]]
        rows += [[identifier, r.student, r.total, "-"] for r, identifier in numbered]
        files["moodle.csv"] = table_text(rows).encode()
        with ZipFile(packed := BytesIO(), "w") as archive:
            for result, identifier in numbered:
                # Moodle splits the file's name at underscores, and finds the student by the second
                # part.
                name = re.sub(r"[\W_]+", " ", result.student).strip()
                name += f"_{identifier.split()[-1]}_assignsubmission_file_feedback.html"
                archive.writestr(ZipInfo(name), student_page(title, result), ZIP_DEFLATED)
        files["moodle.zip"] = packed.getvalue()
    return files
