"""A class's marks, as a table and as files."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from meetlab.common.display import html_table
from meetlab.common.names import listing, plural
from meetlab.common.owned import Folder

from .feedback import class_page, student_page
from .gradebook import Gradebook
from .page import file_names
from .results import Mark, Result, number, printable
from .uploads import upload_files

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
        for result in results:
            columns, answers = dict(result.columns), {m.exercise: m.answer for m in result.marks}
            seed = "" if result.seed is None else str(result.seed)
            points = [*map(result.points, result.marks), result.total]
            yield [
                *map(printable, [result.student, *(columns.get(i, "") for i in ids), seed]),
                *("" if value is None else value for value in points),
                result.entry("comment"),
                printable("; ".join(_notes(result))),
                printable(result.file),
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
        path, earlier = Path(path).expanduser(), self._book or Gradebook(None, None)
        self._book = book = Gradebook(path, earlier.roster)
        book.check_exercises(self.exercises)
        # A new table starts with the rows and the instructor's entries of the table used before.
        if not book.results:
            book.results = {result.student: result for result in self.results}
            book.entered, book.owners = earlier.entered, earlier.owners
        blank = tuple(Mark(m.exercise, m.title, worth=m.worth) for m in self.results[0].marks)
        self.results, book.runs = book.merge(self._marked, blank), book.runs | earlier.runs
        book.write(self.rows())
        files = {"class.html": class_page(self.title, self.results, self._summary())}
        files |= upload_files(self.title, self.results)
        named = {f"{path.stem}-{ending}": content for ending, content in files.items()}
        return [path.with_name(name) for name in _update(Folder(path.parent), named)]

    def write_feedback(self, folder: str | os.PathLike[str]) -> None:
        """Write each student's page. Other files in the folder stay, and so does an edited page."""
        path = Path(folder).expanduser()
        names = file_names(result.student for result in self.results)
        owned = [r for r in self.results if r.suspects is None or r.total is not None]
        pages = {
            f"{names[result.student]}.html": student_page(self.title, result)
            for result in owned
            if not result.is_absent or result.entered
        }
        # If a hand-in was given to another student, its former owner's page is deleted.
        former = file_names(self._book.former_owners if self._book else ()).values()
        _update(Folder(path, _is_page_of_0_2), pages, [f"{name}.html" for name in former])

    def _summary(self) -> str:
        present = [result for result in self.results if not result.is_absent]
        totals = [result.total for result in present if result.total is not None]
        most = number(sum(mark.worth for mark in self.results[0].marks))
        parts = [plural(len(present), "hand-in")]
        if totals:
            parts.append(f"mean {sum(totals) / len(totals):.1f} of {most}")
        if waiting := sum(result.total is None for result in self.results):
            parts.append(f"{waiting} for you to decide")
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
    if unread := [m.exercise for m in result.marks if m.status == "written"]:
        yield from (f"mark {label} by hand" for label in unread if not result.entry(label))
    for mark in result.marks:
        if result.entry(mark.exercise) and mark.status != "written":
            yield f"{mark.exercise} is your entry, in place of {mark.points}"
    if result.entry("total"):
        yield f"the total is your entry, in place of {result.would_get}"
    yield from (note[:1000] for note in result.notes[:30])
    yield from filter(None, [result.entry("notes")])


def _update(folder: Folder, files: dict[str, bytes], remove: Sequence[str] = ()) -> list[str]:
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
    folder.write({n: files[n] for n in current if n not in same}, set(remove) - files.keys())
    return current


def _is_page_of_0_2(path: Path) -> bool:
    """Say whether the checksums that release 0.2.0 kept beside its pages list this file."""
    sums = path.with_name(".meetlab-feedback")
    checksum = sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    return sums.is_file() and checksum in sums.read_text("ascii")
