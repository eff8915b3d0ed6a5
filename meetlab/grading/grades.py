"""A class's marks, as a table and as files."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from meetlab.common.display import html_table
from meetlab.common.names import kept_apart, listing, plural
from meetlab.common.owned import Folder
from meetlab.io.table_writer import table_text

from .gradebook import Gradebook
from .pages import class_page, student_page
from .results import Mark, Result, file_names, printable
from .roster import CANVAS_ID, MOODLE_ID

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Grades"]


@dataclass(repr=False)
class Grades:
    """The results of `grade`: rows with a question for you, the other hand-ins, then the absent."""

    title: str
    exercises: tuple[str, ...]
    results: tuple[Result, ...]
    # The gradebook that `results` come from, and the rows that this run marked.
    _book: Gradebook | None = field(default=None, compare=False)
    _marked: Sequence[Result] = field(default=(), compare=False)

    def rows(self) -> Iterator[list[object]]:
        """Yield the table, its header first. A mark that waits for you is an empty text."""
        results = self.results
        prose = {m.exercise: None for r in results for m in r.marks if m.status == "written"}
        own = [*self.exercises, "total", "comment", "notes", "file"]
        ids = dict.fromkeys(header for r in results for header, _ in r.columns)
        added = {c: None for r in results for c, _ in r.entered if c not in [*own, "accepted"]}
        yield ["student", *ids, "seed", *own, *added, *(f"{label} answer" for label in prose)]
        # A row whose student is changed is known by its file, so no two rows may show the same.
        files = kept_apart([r.file for r in results], [r.student for r in results])
        for result, file in zip(results, files, strict=True):
            columns, answers = dict(result.columns), {m.exercise: m.answer for m in result.marks}
            seed = "" if result.seed is None else str(result.seed)
            points = [*map(result.points, result.marks), result.total]
            yield [
                *map(printable, [result.student, *(columns.get(i, "") for i in ids), seed]),
                *("" if value is None else value for value in points),
                result.entry("comment"),
                printable("; ".join(_notes(result))),
                printable(result.file and file),
                *map(result.entry, added),
                *(printable(answers[label]) for label in prose),
            ]

    def to_pandas(self) -> "pd.DataFrame":
        """Return the table, indexed by student. A mark that waits for you is NaN."""
        import pandas as pd

        header, *rows = self.rows()
        table = pd.DataFrame(rows, columns=header).set_index("student")
        return table.assign(**{c: pd.to_numeric(table[c]) for c in [*self.exercises, "total"]})

    def write(self, path: str | os.PathLike[str]) -> list[Path]:
        """Enter the marks in a ``.csv``, ``.tsv`` or ``.xlsx`` table, and take in what it holds.

        Its other rows and what you typed into it are kept, and join `results`. Return the paths of
        the files written beside it: the class's page, and what Canvas or Moodle imports.
        """
        path, earlier = Path(path).expanduser(), self._book or Gradebook()
        book = Gradebook.read(path, earlier.roster)
        book.check_exercises(self.exercises)
        # A new table starts with the rows and the instructor's entries of the table used before.
        if not book.results:
            book = replace(earlier, results={r.student: r for r in self.results}, tables={})
        blank = tuple(Mark(m.exercise, m.title, worth=m.worth) for m in self.results[0].marks)
        self._book = book
        self.results = book.merge(self._marked, blank)
        book.runs |= earlier.runs
        book.write(path, self.rows())
        files = {"class.html": class_page(self.title, self.results, self._summary())}
        files |= self._uploads()
        named = {f"{path.stem}-{ending}": content for ending, content in files.items()}
        return [path.with_name(name) for name in _update(Folder(path.parent), named)]

    def write_feedback(self, folder: str | os.PathLike[str]) -> None:
        """Write each student's page. Other files in the folder stay, and so does an edited page."""
        rows = {result.student: result for result in self.results}
        earlier = self._book.paged if self._book else ()
        names = {s: f"{name}.html" for s, name in file_names({*rows, *earlier}).items()}
        pages = {names[s]: student_page(self.title, row) for s, row in rows.items() if row.has_page}
        # A page that is no longer due, as when its hand-in went to another student, is deleted.
        stale = {names[student] for student in earlier} - pages.keys()
        _update(Folder(Path(folder).expanduser(), _is_page_of_0_2), pages, stale)

    def _uploads(self) -> dict[str, bytes]:
        """Return the final marks as Canvas and Moodle import them, if their IDs are known."""
        known = {header for result in self.results for header, _ in result.columns}
        final = [(r, dict(r.columns)) for r in self.results if r.total is not None]
        files = {}
        rows: list[list[object]]
        if CANVAS_ID in known:
            # Canvas needs these columns in this order. It finds a student by any ID, or by name.
            ids = [CANVAS_ID, "SIS User ID", "SIS Login ID", "Section"]
            rows = [["Student", "ID", *ids[1:], self.title]]
            rows += [["Points Possible", "", "", "", "", self.results[0].most]]
            rows += [[r.student, *(own.get(i, "") for i in ids), r.total] for r, own in final]
            files["canvas.csv"] = table_text(rows).encode()
        if MOODLE_ID in known:
            numbered = [(r, own[MOODLE_ID]) for r, own in final if own.get(MOODLE_ID)]
            rows = [[MOODLE_ID, "Full name", "Grade", "Last modified (grade)"]]
            rows += [[identifier, r.student, r.total, "-"] for r, identifier in numbered]
            files["moodle.csv"] = table_text(rows).encode()
            with ZipFile(packed := BytesIO(), "w") as archive:
                for result, identifier in numbered:
                    # Moodle finds the student by what follows the name's first underscore.
                    name = re.sub(r"[\W_]+", " ", result.student).strip()
                    name += f"_{identifier.split()[-1]}_assignsubmission_file_feedback.html"
                    archive.writestr(ZipInfo(name), student_page(self.title, result), ZIP_DEFLATED)
            files["moodle.zip"] = packed.getvalue()
        return files

    def _summary(self) -> str:
        present = [result for result in self.results if not result.is_absent]
        parts = [plural(len(present), "hand-in")]
        if waiting := sum(result.total is None for result in self.results):
            parts.append(f"{waiting} for you to decide")
        if totals := [result.total for result in present if result.total is not None]:
            whose = f" for the {len(totals)} decided" if len(totals) < len(present) else ""
            parts.append(f"mean {sum(totals) / len(totals):.1f} of {present[0].most}{whose}")
        if absent := len(self.results) - len(present):
            parts.append(f"{absent} absent")
        return ", ".join(parts)

    def __repr__(self) -> str:
        return f"{self.title}: {self._summary()}"

    def _repr_html_(self) -> str:
        header, *rows = self.rows()
        return html_table(header, rows, repr(self))


def _notes(result: Result) -> Iterator[str]:
    if result.questions:
        yield f"DECIDE: {'; '.join(result.questions)}"
        yield f"would get {result.would_get}, which ok in the column total accepts"
    for mark in result.marks:
        if mark.status == "written" and not result.entry(mark.exercise):
            yield f"mark {mark.exercise} by hand"
        elif mark.status != "written" and result.entry(mark.exercise):
            yield f"{mark.exercise} is your entry, in place of {mark.points}"
    if result.entry("total"):
        yield f"the total is your entry, in place of {result.would_get}"
    yield from (note[:1000] for note in result.notes[:30])
    yield from filter(None, [result.entry("notes")])


def _update(folder: Folder, files: dict[str, bytes], remove: Iterable[str] = ()) -> list[str]:
    """Write the files that changed, but none over an edit. Return those that are current."""
    present = {name for name in files if os.path.lexists(folder.path / name)}
    if edited := sorted(name for name in present if not folder.is_ours(name)):
        warnings.warn(
            f"kept {listing(edited)} in {folder.path}, which meetlab did not write or which changed"
            " since; delete it to get the new one",
            stacklevel=3,
        )
    current = [name for name in files if name not in edited]
    same = {n for n in current if n in present and (folder.path / n).read_bytes() == files[n]}
    folder.write({n: files[n] for n in current if n not in same}, remove)
    return current


def _is_page_of_0_2(path: Path) -> bool:
    """Say whether the checksums that release 0.2.0 kept beside its pages list this file."""
    sums = path.with_name(".meetlab-feedback")
    checksum = sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return sums.is_file() and checksum in sums.read_text("ascii")
