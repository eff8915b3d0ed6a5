"""The pages that grading writes: each student's feedback, the class's page, and worksheets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from meetlab.common.display import html_document
from meetlab.common.names import plural
from meetlab.exercises.notes import Block, Code, Note

from .results import Mark, Result, number
from .roster import Student

__all__ = ["class_page", "student_page", "worksheets_page"]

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
_ONE_OF_MANY = "<h3>One solution. Other answers are right too, if they do what is asked.</h3>"
_STYLE = """
@page { margin: 16mm 18mm }
body { font: 11pt/1.4 Arial, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em;
  overflow-wrap: anywhere }
h1 { font-size: 1.4em; margin: 0 }
h2 { font-size: 1.1em; margin: 0 }
h3 { font-size: 0.85em; margin: 0.9em 0 0; opacity: 0.7 }
p { margin: 0.45em 0 }
pre, code { font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 0.92em }
table { border-collapse: collapse; margin: 0.6em 0 0.6em 1em; overflow-wrap: normal }
td, th { border: 1px solid #999; padding: 0.15em 0.6em }
header { border-bottom: 2px solid; padding-bottom: 0.3em }
section { margin-top: 1.3em; break-inside: avoid }
article + article { break-before: page; margin-top: 4em }
.mark { border-left: 4px solid #888; padding-left: 1em }
.correct { border-color: #009E73 }
.wrong { border-color: #D55E00 }
.room { height: 38mm; border: 1px solid; padding: 0.2em 0.5em; opacity: 0.7; font-size: 0.85em }
.owner { float: right; max-width: 45%; opacity: 0.7; font-size: 0.8em;
  white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
.bar { height: 1.1em; margin: 0.4em 0; background: #8883 }
.bar > div { height: 100%; background: #009E73 }
.reasons { margin-left: 0; width: 100% }
.reasons td, .reasons th { border-width: 0 0 1px; text-align: left; vertical-align: baseline }
.reasons td:first-child { width: 4.5em; font-weight: bold }
.comment { white-space: pre-wrap }
svg { display: block; margin: 0.6em 1em; max-width: 90% }
@media print { html { color-scheme: light } body { margin: 0; padding: 0; max-width: none }
  article + article { margin-top: 0 } }
"""


def student_page(title: str, result: Result) -> bytes:
    """Return her page, which shows no solution and names no other student."""
    parts = [_header(f"{result.student}: {_score(result.total, result.most)}", title)]
    if comment := result.entry("comment"):
        text = f'<p class="comment">{escape(comment)}</p>'
        parts.append(f"<section><h2>From your instructor</h2>{text}</section>")
    if result.entry("total"):
        parts.append("<p>Your instructor set the total.</p>")
    if remarks := "".join(f"<li>{escape(remark)}</li>" for remark in result.remarks):
        parts.append(f"<section><h2>About your notebook</h2><ul>{remarks}</ul></section>")
    parts += [_section(mark, result) for mark in result.marks]
    return _page(f"{title}: {result.student}", parts)


def _section(mark: Mark, result: Result) -> str:
    sign, verdict = _VERDICTS[mark.status]
    points = None if result.doubts and result.questions else result.points(mark)
    whose = ", from your instructor" * bool(result.entry(mark.exercise))
    parts = [f"<h2>{sign} {escape(mark.title)} · {_score(points, mark.worth)}{whose}</h2>"]
    parts.append(_html(mark.question))
    if mark.answer:
        parts += ["<h3>Your answer</h3>", _html([Code(mark.answer)])]
    if mark.status != "written":
        parts += ["<h3>What the checker found</h3>", _html(mark.reason or [verdict])]
    return f'<section class="mark {mark.status}">{"".join(parts)}</section>'


def _score(points: float | None, most: float) -> str:
    return "not final yet" if points is None else f"{points} of {number(most)}"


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
            f"<tr><td>{len(alike)}</td><td>{_html(alike[:1])}</td></tr>"
            for alike in sorted(reasons.values(), key=len, reverse=True)[:_MOST_REASONS]
        )
        header = "<tr><th>Students</th><th>Why they failed, with one student's details</th></tr>"
        passed = f"{rate:.0%} passed ({n_passed} of {n_marked})" if n_marked else "not marked yet"
        html = f"<h2>{escape(first.title)} · {passed}</h2>"
        html += f'<div class="bar"><div style="width:{rate:.0%}"></div></div>'
        html += f"<p>{plural(n_open, 'answer')} still to be marked by you.</p>" * bool(n_open)
        html += f'<table class="reasons">{header}{rows}</table>' * bool(rows)
        sections.append((rate if n_marked else 2, position, f"<section>{html}</section>"))
    title = f"{title}: the class"
    return _page(title, [_header(title, summary), *(html for *_, html in sorted(sections))])


def _reason(mark: Mark) -> str:
    if mark.status in ("correct", "written"):
        return "Marked down by you."
    first = next(iter(mark.reason), None)
    return first if isinstance(first, str) else _VERDICTS[mark.status][1]


def worksheets_page(title: str, sheets: Iterable[tuple[Any, Any]], is_key: bool) -> bytes:
    """Return the sheets or their key, from each student and what the judge describes for her."""
    title = f"Answer key: {title}" if is_key else title
    return _page(title, (_sheet(title, *sheet, is_key) for sheet in sheets))


def _sheet(title: str, student: Student | None, exercises: Sequence[Any], is_key: bool) -> str:
    who = f"{student.name} · SEED = {student.seed!r}" if student else f"Name: {'_' * 40}"
    # A sheet may run to a second page, which must still say whose it is.
    owner = f'<span class="owner">{escape(student.name)}</span>' if student else ""
    parts = [_header(title, who)]
    for count, exercise in enumerate(exercises, 1):
        heading = f"{owner * (count > 1)}<h2>{count}. {escape(exercise['title'])}</h2>"
        question = _html(exercise["question"])
        question += _drawing(*exercise["drawing"]) if exercise["drawing"] else ""
        if is_key:
            body = (question + _ONE_OF_MANY) * (exercise["kind"] == "construct")
            body += _html(exercise["solution"])
        else:
            body = f'{question}<div class="room">Answer</div>'
        parts.append(f"<section>{heading}{body}</section>")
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


def _header(heading: str, line: str) -> str:
    return f"<header><h1>{escape(heading)}</h1><p>{escape(line)}</p></header>"


def _html(blocks: Iterable[Block]) -> str:
    return Note("", tuple(blocks)).body_html()


def _page(title: str, parts: Iterable[str]) -> bytes:
    """Return a whole page, for the screen or for paper, which needs no script and no network."""
    html = html_document(title, f"<style>{_STYLE}</style>", "\n".join(parts))
    return html.encode(errors="replace")
