"""What lasts from one run of `grade` to the next: the marks, and what was entered by hand.

A record beside the table holds each cell as it was last seen. So a cell that differs from the
record is the instructor's entry.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path
from typing import Any

from meetlab.common.atomic import check_writable, replacing
from meetlab.errors import InputError
from meetlab.io.table_writer import write_table
from meetlab.io.tables import read_table

from ._kernels.records import dumps, loads
from .directory import Directory
from .results import Mark, Result
from .roster import Student

__all__ = ["Gradebook"]

_FORMAT = 1
_POINTS = re.compile(r"\d{1,6}([.,]\d+)?|[.,]\d+")


@dataclass
class Gradebook:
    """The record of a table. Its fields, and those of `Result`, are the stored format.

    Attributes
    ----------
    results, entered
        Each row and its entries, by student.
    owners
        To whom the instructor gave a hand-in, by its key.
    paged
        All who ever had a page of feedback, so that a page that is no longer due can be removed.
    runs
        What each notebook did, with a checksum of all that could change that.
    tables
        The rows as they were last seen, by the name of their file.
    """

    roster: Sequence[Student] = ()
    results: dict[str, Result] = field(default_factory=dict)
    entered: dict[str, dict[str, str]] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    paged: Sequence[str] = ()
    runs: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Sequence[dict[str, str]]] = field(default_factory=dict)

    @staticmethod
    def read(path: Path, roster: Sequence[Student]) -> "Gradebook":
        """Return the record of the table at `path`, with the entries in the table read in."""
        check_writable(path)
        file = _record_of(path)
        book = _loaded(file) if file.exists() else Gradebook()
        if path.exists() and path.name not in book.tables:
            raise InputError(
                f"{path} exists, and without its record {file.name} what was entered in it by hand"
                " would be lost; move it away, or choose a new name"
            )
        book.roster = roster or book.roster
        for table in filter(Path.exists, map(path.with_name, book.tables)):
            book.tables[table.name] = book._read_entries(table, book.tables[table.name])
        return book

    @property
    def exercises(self) -> set[str]:
        return {mark.exercise for result in self.results.values() for mark in result.marks}

    def check_exercises(self, labels: Sequence[str]) -> None:
        """Refuse to mix the marks of two homeworks."""
        if self.results and self.exercises.isdisjoint(labels):
            table = min(self.tables)
            raise InputError(f"{table} holds the marks of another homework; choose a new name")

    def merge(self, new: Sequence[Result], blank: tuple[Mark, ...]) -> tuple[Result, ...]:
        """Take in the results of a run, and return all rows, those with a question first."""
        # A result is dropped if the instructor has since given its hand-in to another student.
        new = [r for r in new if self.owners.get(r.key, r.student) == r.student]
        marked, sources = {r.key: r.student for r in new}, {result.source for result in new}
        listed = {student.name for student in self.roster}
        for name, old in list(self.results.items()):
            now = marked.get(old.key)
            if old.is_absent or now or (old.suspects is not None and old.source in sources):
                del self.results[name]
            if now and name not in listed:
                self.entered[now] = self.entered.pop(name, {}) | self.entered.get(now, {})
        self.results |= {result.student: result for result in new}
        rows = [self._with_entries(result, blank) for result in self.results.values()]
        unclear = [row for row in rows if row.suspects and row.total is None]
        unlisted = (Student(name, "") for name, entries in self.entered.items() if name and entries)
        for student in {s.name: s for s in [*unlisted, *self.roster]}.values():
            if student.name not in self.results:
                files = [row.file for row in unclear if student.name in (row.suspects or ())]
                doubts = tuple(f"is {file} hers? If so, put her name in its row" for file in files)
                absent = Result(student.name, student.seed, blank, ("absent",), (), True, doubts)
                rows.append(self._with_entries(replace(absent, columns=student.columns), blank))
        rows.sort(key=lambda row: row.student.casefold())
        rows.sort(key=lambda row: (not row.questions, row.total is not None, row.is_absent))
        self.results = {row.student: row for row in rows}
        self.paged = sorted({*self.paged, *(row.student for row in rows if row.has_page)})
        return tuple(rows)

    def write(self, path: Path, rows: Iterable[Sequence[Any]]) -> None:
        """Write the table and its record: both, or neither."""
        header, *body = rows = list(rows)
        self.tables[path.name] = [dict(zip(header, map(str, row), strict=True)) for row in body]
        with replacing(_record_of(path)) as draft:
            draft.write_text(dumps({"format": _FORMAT, "book": self}), "ascii")
            write_table(rows, path)

    def _with_entries(self, result: Result, blank: tuple[Mark, ...]) -> Result:
        """Return a row with what the instructor typed, and the homework's current exercises."""
        old = {mark.exercise: mark for mark in result.marks}
        marks = tuple(old.get(mark.exercise, mark)._replace(worth=mark.worth) for mark in blank)
        entered = tuple(self.entered.get(result.student, {}).items())
        return replace(result, marks=marks, entered=entered)

    def _read_entries(self, path: Path, seen: Sequence[dict[str, str]]) -> list[dict[str, str]]:
        """Note each cell that changed since it was `seen`, and return the rows as they are now."""
        table = read_table(path, header=True)
        if not {"student", "file"} <= set(table.header):
            raise table.header_error("the columns 'student' and 'file' must stay; put them back")
        rows = [dict(zip(table.header, c, strict=True)) for c in zip(*table.columns, strict=True)]
        by_name, by_file = ({row[key]: row for row in seen} for key in ("student", "file"))
        fixed = {"student", "seed", "file", *(f"{label} answer" for label in self.exercises)}
        fixed |= {header for result in self.results.values() for header, _ in result.columns}
        renamed = []
        for line, row in enumerate(rows):
            old = by_name.get(row["student"], {})
            if row["file"] and row["file"] != old.get("file"):
                old = by_file.get(row["file"], old)
            try:
                for column in (c for c in row if c not in fixed and row[c] != old.get(c, "")):
                    name = old.get("student", row["student"])
                    self._enter(name, column, row[column], old.get(column, ""))
                if old and row["student"] != old["student"] and old["student"] in self.results:
                    renamed.append((old["student"], self._listed(row["student"])))
            except InputError as error:
                raise table.error(str(error), row=line) from None
        # All renamed rows are removed before any is put back, since two students may swap hand-ins.
        moves = [(self.results.pop(old), self.entered.pop(old, {}), new) for old, new in renamed]
        for result, entries, name in moves:
            self.owners[result.key] = name
            self.entered[name] = self.entered.get(name, {}) | entries
            if name not in self.results or self.results[name].is_absent:
                doubts = ("it has a new owner; mark it again",)
                self.results[name] = replace(result, student=name, doubts=doubts, suspects=None)
        return rows

    def _listed(self, name: str) -> str:
        found = Directory(self.roster or [Student(name, "")]).by_name_or_id(name)
        if len(found) != 1 or not name:
            raise InputError(f"{name!r} is not one student of the roster")
        return found[0].name

    def _enter(self, name: str, column: str, cell: str, was: str) -> None:
        entries = self.entered.setdefault(name, {})
        if column == "total" and cell.casefold() in ("ok", ""):
            entries.pop("total", None)
            questions = self.results[name].questions if name in self.results else []
            accepted = "; ".join([entries.get("accepted", ""), *questions])
            column, cell = "accepted", cell and accepted
        elif cell and column in {"total", *self.exercises}:
            if not _POINTS.fullmatch(cell):
                raise InputError(f"{column} must be a number, not {cell!r}")
            cell = cell.replace(",", ".")
            # An equal number is no edit: a spreadsheet may have rewritten 1 as 1.00.
            if _POINTS.fullmatch(was) and float(cell) == float(was.replace(",", ".")):
                return
        elif column == "notes":
            cell = cell.replace(was.removesuffix(entries.get("notes", "")), "", 1).strip("; ")
        entries[column] = cell
        self.entered[name] = {column: entry for column, entry in entries.items() if entry}


def _record_of(table: Path) -> Path:
    return table.with_name(f"{table.stem}-record.json")


def _loaded(file: Path) -> Gradebook:
    with suppress(ValueError, LookupError, TypeError):
        record = loads(file.read_bytes(), Gradebook, Result)
        if record["format"] == _FORMAT:
            # JSON holds a named tuple as a plain list.
            book = record["book"]
            for name, result in book.results.items():
                book.results[name] = replace(result, marks=tuple(starmap(Mark, result.marks)))
            return replace(book, roster=list(starmap(Student, book.roster)))
    raise InputError(f"{file} is damaged, or is from a later meetlab; choose a new table")
