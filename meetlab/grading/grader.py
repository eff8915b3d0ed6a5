"""Marking a folder of notebooks."""

import asyncio
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from tqdm import tqdm

from meetlab.common.names import listing
from meetlab.common.progress import bar_options
from meetlab.errors import InputError, as_count, as_number
from meetlab.exercises.problem import seed_text
from meetlab.notebook.running import complete, in_parallel

from ._kernels.student import Run, missing_modules, run_handin
from .assignment import Assignment, Lesson
from .directory import Directory
from .files import UNREADABLE, read_all
from .gradebook import Gradebook
from .grades import Grades
from .handins import Handin, find_handins
from .marking import Marking
from .results import Mark, Result
from .roster import Roster, Student, as_roster

__all__ = ["grade"]

# The errors of a cell that may run on the student's own machine: a limit, a crash or an import.
_OUR_FAULT = re.compile(r"code cell \d+ (?!raised (?!ImportError))")


def grade(
    folder: str | os.PathLike[str],
    lesson: Lesson,
    roster: Roster | None = None,
    *,
    table: str | os.PathLike[str] | None = None,
    n_jobs: int = -1,
    timeout: float = 30,
    memory: int = 2000,
    progress: bool = True,
) -> Grades:
    """Run every hand-in, and give the points of each exercise that it answers rightly.

    This runs the students' code with your rights. It is not a sandbox.

    Parameters
    ----------
    folder
        A folder or zip archive of hand-ins, or one student's folder or notebook.
    lesson
        A lesson's number, or the path of your master notebook.
    roster
        A file of the students' names, or what `read_roster` returns.
    table
        The table that you will give to `Grades.write`. If it exists, its rows, its roster and your
        entries are taken in, and only the hand-ins that changed since are run.
    n_jobs
        How many notebooks run at once; -1 is one for each core.
    timeout
        The seconds that one cell may take.
    memory
        The megabytes that one notebook may take.
    """
    if not 0 < as_number(timeout, "timeout") <= 86400:
        raise InputError(f"must be over 0 and at most 86,400, not {timeout}", argument="timeout")
    if not as_count(n_jobs, "n_jobs", least=-1000):
        raise InputError("must be a number of workers, or -1 for all, not 0", argument="n_jobs")
    assignment = Assignment(lesson, timeout, as_count(memory, "memory", least=1))
    book = Gradebook([] if roster is None else as_roster(roster))
    if table is not None:
        book = Gradebook.read(Path(table).expanduser(), book.roster)
    return complete(_Class(assignment, book).grades(Path(folder).expanduser(), n_jobs, progress))


class _Class:
    """One run of `grade`."""

    def __init__(self, assignment: Assignment, book: Gradebook) -> None:
        self.assignment, self.book, self.directory = assignment, book, Directory(book.roster)
        # Notebooks run side by side, but the one judge takes them in turn.
        self.turn = asyncio.Lock()

    async def grades(self, path: Path, n_jobs: int, progress: bool) -> Grades:
        assignment, book = self.assignment, self.book
        async with assignment.judging(bool(book.roster)):
            book.check_exercises(assignment.labels)
            pairs = zip(assignment.labels, assignment.due, strict=True)
            blank = tuple(Mark(label, e["title"], worth=e["points"]) for label, e in pairs)
            handins = find_handins(path, assignment, book)
            bar = tqdm(desc="Running", total=len(handins), unit="hand-in", **bar_options(progress))

            async def mark(handin: Handin) -> list[Result]:
                row = replace(handin.row, marks=blank)
                tried = [await self._marked(row, handin, path) for path in handin.notebooks]
                bar.update()
                return tried or [row.noting(doubts=["nothing in it can be marked"])]

            with bar:
                results = await in_parallel(mark, handins, n_jobs)
        rows: dict[str, list[Result]] = defaultdict(list)
        for handin, tried in zip(handins, results, strict=True):
            rows[handin.row.student] += tried
        marked = list(self._with_shared_seeds([_best(tried) for tried in rows.values()]))
        exercises = tuple(assignment.labels)
        return Grades(assignment.title, exercises, book.merge(marked, blank), book, marked)

    async def _run(self, handin: Handin, path: str) -> Run:
        """Return what a notebook does. An unchanged one is not run again."""
        assignment, folder = self.assignment, PurePosixPath(path).parent
        files = {str(folder / name): content for name, content in assignment.files.items()}
        files |= read_all(handin.files)
        sums = sorted((name, sha256(content).digest()) for name, content in files.items())
        checksum = sha256(ascii([sums, assignment.checksum]).encode()).hexdigest()
        earlier, run = self.book.runs.get(name := f"{handin.file}/{path}", ("", None))
        # A stored run is repeated if a module that it lacked has since been installed.
        if checksum != earlier or any(find_spec(m.split(".")[0]) for m in missing_modules(run)):
            arguments = Path(folder), files, assignment.functions, assignment.limits
            run = await run_handin(handin.notebooks[path], *arguments)
        self.book.runs[name] = checksum, run
        return run

    async def _marked(self, row: Result, handin: Handin, path: str) -> Result:
        try:
            run = await self._run(handin, path)
        # One unreadable notebook must not stop the marking of the others.
        except (*UNREADABLE, ValueError, LookupError) as error:
            cause = [f"{path} could not be run: {error}"]
            return row.noting(doubts=cause, remarks=cause)
        owner = handin.owner
        given = owner.seed if owner else None
        marking = Marking(self.assignment, handin.notebooks[path], run["checks"], given)
        try:
            async with self.turn:
                marks = await marking.marks()
        except InputError as error:
            return row.noting(doubts=[f"its problems could not be made: {error}"])
        doubts, notes = [], [f"marked {path}"] * (len(handin.notebooks) > 1) + marking.notes
        for seed in dict.fromkeys(marking.seeds) if owner else ():
            holders = self.directory.by_seed(seed)
            if holders and owner not in holders:
                doubts.append(f"the seed {seed!r} is that of {listing(s.name for s in holders)}")
            elif seed_text(seed) != seed_text(given) and handin.identity and not holders:
                doubts.append(f"the seed was changed from {given!r} to {seed!r}")
            elif seed_text(seed) != seed_text(given):
                notes.append(f"marked on the seed {seed!r}, which is not the roster's")
        if not owner and None in marking.seeds:
            notes.append("no seed")
        if run["stand_ins"]:
            doubts.append(f"it imports {listing(run['stand_ins'])}, which this machine lacks")
        for status in "unchecked", "unanswered":
            if missed := [mark.exercise for mark in marks if mark.status == status]:
                notes.append(f"{status}: {listing(missed, 20)}")
                if status == "unchecked" and any(map(_OUR_FAULT.match, run["errors"])):
                    doubts.append("a cell failed on a limit or an import, and an answer was lost")
        notes += filter(None, [listing(run["errors"], 3, "; ")])
        return replace(row, seed=marking.seed, marks=marks).noting(notes, doubts, run["errors"])

    def _with_shared_seeds(self, marked: Sequence[Result]) -> Iterator[Result]:
        """Add a doubt to each result whose seed another student also used, and is nobody's own."""
        again = {result.key for result in marked}
        earlier = [result for result in self.book.results.values() if result.key not in again]
        users = defaultdict(list)
        for result in {r.student: r for r in [*earlier, *marked] if not r.is_absent}.values():
            users[seed_text(result.seed)].append(result.student)
        for result in marked:
            seed = result.seed
            is_common = seed in (None, self.assignment.seed) or not self.assignment.personal
            is_hers = Directory([Student(result.student, "")]).by_seed(seed)
            if not (is_common or is_hers or self.directory.by_seed(seed)):
                others = [name for name in users[seed_text(seed)] if name != result.student]
                shared = f"the seed is shared with {listing(others, 4)}"
                result = result.noting(doubts=[shared] if others else [])
            yield result


def _best(tried: Sequence[Result]) -> Result:
    """Return the best of one student's notebooks. One that is in no doubt wins a tie."""
    best = max(tried, key=lambda result: (result.would_get, not result.questions))
    totals = listing(result.would_get for result in tried)
    return best.noting([f"the best of {len(tried)} notebooks ({totals})"] if tried[1:] else [])
