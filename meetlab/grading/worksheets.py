"""Exercises on paper: a sheet for each student, and the answer key."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from tqdm import tqdm

from meetlab.common.owned import Folder
from meetlab.common.progress import bar_options
from meetlab.errors import InputError, Remedy
from meetlab.notebook.running import complete

from ._kernels.limited import Limits
from ._kernels.records import load_blocks
from .assignment import Assignment, Lesson
from .page import blocks_html, page
from .roster import Roster, Student, as_roster

__all__ = ["write_worksheets"]

_ONE_OF_MANY = "<h3>One solution. Other answers are right too, if they do what is asked.</h3>"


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
    assignment, sheets = Assignment(lesson, Limits(600)), []
    kinds = ("by hand", "prose", "construct") if constructions else ("by hand", "prose")

    async def set_problems() -> None:
        async with assignment:
            if roster is not None:
                assignment.warn_unless_personal()
            due = {i: e for i, e in enumerate(assignment.due) if e["kind"] in kinds}
            for student in tqdm(owners, "Setting", **bar_options(progress)):
                seed = student.seed if student else assignment.seed
                sheets.append(
                    [due[i] | await assignment.ask("describe_paper", seed, i) for i in due]
                )

    complete(set_problems())
    if not sheets[0]:
        cause = f"{assignment.path.name} has no exercise to do by hand"
        raise InputError(cause, *[Remedy("try {}", "constructions", True)] * (not constructions))
    pages = {}
    for target, is_key in (path, False), (key, True):
        title = f"Answer key: {assignment.title}" if is_key else assignment.title
        articles = (_sheet(title, *pair, is_key) for pair in zip(owners, sheets, strict=True))
        pages[target.name] = page(title, "\n".join(articles))
    folder.write(pages)
    return path, key


def _sheet(title: str, student: Student | None, exercises: Sequence[Any], is_key: bool) -> str:
    who = f"{student.name} · SEED = {student.seed!r}" if student else f"Name: {'_' * 40}"
    parts = [f"<header><h1>{escape(title)}</h1><p>{escape(who)}</p></header>"]
    for number, exercise in enumerate(exercises, 1):
        # A sheet may run to a second page, which must still say whose it is.
        owner = f'<span class="owner">{escape(student.name)}</span>' if student else ""
        parts.append(
            f"<section>{owner * (number > 1)}<h2>{number}. {escape(exercise['title'])}</h2>"
        )
        question = blocks_html(load_blocks(exercise["question"]))
        question += _drawing(*exercise["drawing"]) if exercise["drawing"] else ""
        if is_key:
            parts.append((question + _ONE_OF_MANY) * (exercise["kind"] == "construct"))
            parts.append(f"{blocks_html(load_blocks(exercise['solution']))}</section>")
        else:
            parts.append(f'{question}<div class="room">Answer</div></section>')
    return f"<article>{''.join(parts)}</article>"


def _drawing(objects: list[str], labels: list[str], edges: list[list[int]]) -> str:
    """Draw the objects in a row above the labels, with no mark on the crossings to be counted."""
    step = max(70, 10 * max(map(len, objects + labels)))
    # Growing gaps keep three edges from crossing in one point.
    xs = [round(step * (i + 0.5 + 0.1 * i * i)) for i in range(max(len(objects), len(labels)))]
    lines = "".join(f"M{xs[a]} 22L{xs[b]} 168" for a, b in edges)
    marks = [f'<path d="{lines}" stroke="currentColor" stroke-width="1.3"/>']
    for names, y, baseline in (objects, 22, 13), (labels, 168, 187):
        for name, x in zip(names, xs, strict=False):
            marks.append(f'<circle cx="{x}" cy="{y}" r="3.5"/>')
            marks.append(f'<text x="{x}" y="{baseline}">{escape(name)}</text>')
    width = xs[-1] + step // 2
    style = 'fill="currentColor" text-anchor="middle" role="img" aria-label="The drawing"'
    return f'<svg width="{width}" viewBox="0 0 {width} 192" {style}>{"".join(marks)}</svg>'
