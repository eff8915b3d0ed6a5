"""One student's marks."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from meetlab.exercises.notes import Block

__all__ = ["Mark", "Result", "file_names", "number", "printable"]


class Mark(NamedTuple):
    """The verdict on one exercise.

    Attributes
    ----------
    worth
        The points for a right answer.
    doubt
        Why the instructor must decide what the answer earns.
    """

    exercise: str
    title: str
    status: Literal["correct", "wrong", "unanswered", "unchecked", "written"] = "unchecked"
    question: tuple[Block, ...] = ()
    answer: str = ""
    reason: tuple[Block, ...] = ()
    worth: float = 1
    doubt: str = ""

    @property
    def points(self) -> float:
        """What the run gives, before anything is decided or entered by hand."""
        return number(self.worth * (self.status == "correct"))


@dataclass(frozen=True)
class Result:
    """One student's row.

    Attributes
    ----------
    notes, doubts
        For the instructor, who must decide the doubts. They may name other students.
    remarks
        For the student: what went wrong with the file or in its cells.
    file, source, key
        The hand-in's name, the folder that it was in, and what tells it from others of that name.
    columns
        The roster's IDs by their headers, and the IDs in the name of the hand-in.
    suspects
        The students whose hand-in it may be, or None if its owner is known.
    entered
        What the instructor has typed into the row, by column.
    """

    student: str
    seed: int | str | None
    marks: tuple[Mark, ...]
    notes: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    is_absent: bool = False
    doubts: tuple[str, ...] = ()
    file: str = ""
    source: str = ""
    key: str = ""
    suspects: tuple[str, ...] | None = None
    columns: tuple[tuple[str, str], ...] = ()
    entered: tuple[tuple[str, str], ...] = ()

    def noting(
        self, notes: Iterable[str] = (), doubts: Iterable[str] = (), remarks: Iterable[str] = ()
    ) -> "Result":
        """Return the row with more notes, doubts and remarks."""
        noted = replace(self, notes=(*self.notes, *notes), doubts=(*self.doubts, *doubts))
        return replace(noted, remarks=(*self.remarks, *remarks))

    def entry(self, column: str) -> str:
        """Return what the instructor has typed into a column, or an empty text."""
        return dict(self.entered).get(column, "")

    @property
    def questions(self) -> list[str]:
        """What the instructor has yet to decide."""
        open_marks = (m for m in self.marks if m.doubt and not self.entry(m.exercise))
        asked = [*self.doubts, *(f"{mark.exercise}: {mark.doubt}" for mark in open_marks)]
        return [q for q in asked if not self.entry("total") and q not in self.entry("accepted")]

    def points(self, mark: Mark) -> float | None:
        """Return the points for one exercise, or None while they are the instructor's to give."""
        if entry := self.entry(mark.exercise):
            return number(float(entry))
        is_open = mark.status == "written" or f"{mark.exercise}: {mark.doubt}" in self.questions
        return None if is_open else mark.points

    @property
    def most(self) -> float:
        """The total if every answer is right."""
        return number(sum(mark.worth for mark in self.marks))

    @property
    def has_page(self) -> bool:
        """Whether there is something to tell a student, and it is known whom to tell."""
        is_owned = self.suspects is None or self.total is not None
        return is_owned and (not self.is_absent or bool(self.entered))

    @property
    def would_get(self) -> float:
        """The total if every doubt is decided in her favour, without the prose yet to be read."""
        return number(sum(float(self.entry(m.exercise) or m.points) for m in self.marks))

    @property
    def total(self) -> float | None:
        """The mark for the homework, or None while the instructor has something to decide."""
        if entry := self.entry("total"):
            return number(float(entry))
        return None if self.questions or None in map(self.points, self.marks) else self.would_get


def number(value: float) -> float:
    """Round points, so that they show as 3 or 0.3."""
    return int(value) if value == int(value) else round(value, 6)


def printable(text: str) -> str:
    """Replace what a workbook or a UTF-8 file cannot hold, such as a control character."""
    plain = re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", "\ufffd", " ".join(text.split()))
    return unicodedata.normalize("NFC", plain)


def file_names(students: Iterable[str]) -> dict[str, str]:
    """Return a name for each student's file that any system allows."""
    taken, names = set(), {}
    for student in sorted(students):
        name = re.sub(r'[<>:"/\\|?*]|^\.', "_", printable(student))
        name = name.encode()[:200].decode(errors="ignore")
        # macOS and Windows take "Ada" and "ada" for the same file.
        while (key := unicodedata.normalize("NFC", name).casefold()) in taken:
            name += "_"
        taken.add(key)
        names[student] = name
    return names
