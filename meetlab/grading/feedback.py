"""A page for each student on why she earned her points, and one on how the class did."""

import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape

from meetlab.common.names import plural
from meetlab.exercises.notes import Code

from .page import blocks_html, page
from .results import Mark, Result, number

__all__ = ["class_page", "student_page"]

_VERDICTS = {
    "correct": ("✓", "Correct."),
    "wrong": ("✗", "That is not right."),
    "written": ("✎", "Your instructor marks this answer."),
    "unanswered": ("○", "Not answered."),
    "unchecked": ("○", "No answer reached `.check(...)` when the notebook ran from top to bottom."),
}
# Sets, numbers and one-letter names differ from seed to seed, so reasons are compared without them.
_PARTICULARS = re.compile(r"\{.*?\}+|∅|'.*?'|-?\d[\d./]*|\b[A-Za-z]\b")
_MOST_REASONS = 5


def student_page(title: str, result: Result) -> bytes:
    """Return her page, which shows no solution and names no other student."""
    most = number(sum(mark.worth for mark in result.marks))
    total = "not final yet" if result.total is None else f"{result.total} of {most}"
    parts = [f"<header><h1>{escape(result.student)}: {total}</h1><p>{escape(title)}</p></header>"]
    if comment := result.entry("comment"):
        text = f'<p class="comment">{escape(comment)}</p>'
        parts.append(f"<section><h2>From your instructor</h2>{text}</section>")
    if result.entry("total"):
        parts.append("<p>Your instructor set the total.</p>")
    if remarks := "".join(f"<li>{escape(remark)}</li>" for remark in result.remarks):
        parts.append(f"<section><h2>About your notebook</h2><ul>{remarks}</ul></section>")
    parts += [_section(mark, result) for mark in result.marks]
    return page(f"{title}: {result.student}", "\n".join(parts))


def _section(mark: Mark, result: Result) -> str:
    sign, verdict = _VERDICTS[mark.status]
    points = None if result.doubts and result.questions else result.points(mark)
    earned = "not final yet" if points is None else f"{points} of {number(mark.worth)}"
    whose = ", from your instructor" * bool(result.entry(mark.exercise))
    parts = [f"<h2>{sign} {escape(mark.title)} · {earned}{whose}</h2>"]
    parts.append(blocks_html(mark.question))
    if mark.answer:
        parts += ["<h3>Your answer</h3>", blocks_html([Code(mark.answer)])]
    if mark.status != "written":
        parts += ["<h3>What the checker found</h3>", blocks_html(mark.reason or [verdict])]
    return f'<section class="mark {mark.status}">{"".join(parts)}</section>'


def class_page(title: str, results: Sequence[Result], summary: str) -> bytes:
    """Return each exercise's pass rate and commonest reasons for failing, the hardest first."""
    present = [result for result in results if not result.is_absent]
    sections = []
    for position, first in enumerate(results[0].marks):
        reasons, n_passed, n_open = defaultdict(list), 0, 0
        for result in present:
            mark = result.marks[position]
            if (points := result.points(mark)) is None:
                n_open += 1
            elif points >= mark.worth if mark.worth else mark.status == "correct":
                n_passed += 1
            else:
                reason = _reason(mark)
                reasons[_PARTICULARS.sub("", reason)].append(reason)
        n_marked = len(present) - n_open
        rate = n_passed / max(n_marked, 1)
        rows = "".join(
            f"<tr><td>{len(alike)}</td><td>{blocks_html(alike[:1])}</td></tr>"
            for alike in sorted(reasons.values(), key=len, reverse=True)[:_MOST_REASONS]
        )
        header = "<tr><th>Students</th><th>Why they failed, with one student's details</th></tr>"
        passed = f"{rate:.0%} passed ({n_passed} of {n_marked})" if n_marked else "not marked yet"
        html = f"<h2>{escape(first.title)} · {passed}</h2>"
        html += f'<div class="bar"><div style="width:{rate:.0%}"></div></div>'
        html += f"<p>{plural(n_open, 'answer')} still to be marked by you.</p>" * bool(n_open)
        html += f'<table class="reasons">{header}{rows}</table>' * bool(rows)
        sections.append((rate if n_marked else 2, position, f"<section>{html}</section>"))
    head = f"<header><h1>{escape(title)}: the class</h1><p>{escape(summary)}</p></header>"
    return page(f"{title}: the class", "\n".join([head, *(s[-1] for s in sorted(sections))]))


def _reason(mark: Mark) -> str:
    if mark.status in ("correct", "written"):
        return "Marked down by you."
    first = next(iter(mark.reason), None)
    return first if isinstance(first, str) else _VERDICTS[mark.status][1]
