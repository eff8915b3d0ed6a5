"""What an exercise shows: paragraphs, code and tables, as text and as HTML."""

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from textwrap import fill, indent
from typing import Any, Literal, TypeAlias

from meetlab.common.display import html_table, html_text
from meetlab.common.names import name_key

__all__ = [
    "SAVED_ANSWER",
    "Block",
    "Code",
    "Feedback",
    "InNotebook",
    "Note",
    "NoteTable",
    "Solution",
    "for_a_page",
    "literal",
    "table",
]

#: `Feedback.saved` is stored under this key in the metadata of a cell's output.
SAVED_ANSWER = "meetlab-answer"
_BORDERS = {"correct": "#009E73", "wrong": "#D55E00"}


@dataclass(frozen=True)
class Code:
    """Lines that are shown exactly as they are."""

    text: str


@dataclass(frozen=True)
class NoteTable:
    """Rows of cells, the header first."""

    rows: tuple[tuple[str, ...], ...]


class InNotebook(str):
    """A paragraph on how to type or check an answer. A web page or a worksheet leaves it out."""


# A string is a paragraph, in which `backticks` mark code and δ_M has a subscript.
Block: TypeAlias = str | Code | NoteTable


def for_a_page(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Leave out what speaks of the notebook."""
    return tuple(block for block in blocks if not isinstance(block, InNotebook))


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> NoteTable:
    """Build a `NoteTable` from any values."""
    return NoteTable(tuple(tuple(map(str, row)) for row in (header, *rows)))


@dataclass(frozen=True, repr=False)
class Note:
    """A titled box."""

    title: str
    blocks: tuple[Block, ...]

    def __repr__(self) -> str:
        return "\n\n".join([self.title, *map(_text, self.blocks)])

    def body_html(self) -> str:
        """Return the blocks as HTML, without the title and the box."""
        return "".join(map(_html, self.blocks))

    def folded(self) -> str:
        """Return HTML that shows only the title until it is opened."""
        return f"<details><summary>{html_text(self.title)}</summary>{self.body_html()}</details>"

    def _repr_html_(self) -> str:
        # Only the border has a colour of its own, so the text follows the theme.
        colour = _BORDERS.get(getattr(self, "status", ""), "#888888")
        style = f"border-left:4px solid {colour};padding:0.2em 1em;max-width:46em"
        body = self.body_html()
        return f'<div style="{style}"><p><strong>{html_text(self.title)}</strong></p>{body}</div>'


@dataclass(frozen=True, repr=False)
class Feedback(Note):
    """The verdict on an answer, with its reason. It is true only if the answer is correct."""

    status: Literal["correct", "wrong", "unanswered", "written"]
    #: A right answer as JSON, under its exercise's name. The notebook saves it with the output,
    #: because running the cell again cannot bring back an answer that came from a widget.
    saved: Mapping[str, str] | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.status == "correct"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {SAVED_ANSWER: dict(self.saved)} if self.saved else {}


@dataclass(frozen=True, repr=False)
class Solution(Note):
    """A worked solution. `code` replaces the starter's code, and defines `variable`."""

    code: str
    variable: str

    @property
    def answer(self) -> Any:
        """The value or function that `code` defines, ready for `Exercise.check`."""
        namespace: dict[str, Any] = {self.variable: ...}
        exec(self.code, namespace)
        return namespace[self.variable]


def literal(value: object) -> str:
    """Write a value as Python, with the members of sets in order.

    >>> literal([{"b", "a"}, {frozenset({2, 1})}, set()])
    "[{'a', 'b'}, {frozenset({1, 2})}, set()]"
    """
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, Set):
        inner = "{" + ", ".join(map(literal, sorted(value, key=name_key))) + "}" if value else ""
        return f"frozenset({inner})" if isinstance(value, frozenset) else inner or "set()"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(literal, value)) + (",)" if len(value) == 1 else ")")
    return repr(value)


def _text(block: Block) -> str:
    if isinstance(block, Code):
        return indent(block.text, "    ")
    if isinstance(block, NoteTable):
        widths = [max(map(len, column)) for column in zip(*block.rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in block.rows)
        return indent("\n".join(lines), "    ")
    return fill(block, 88, break_on_hyphens=False)


def _html(block: Block) -> str:
    if isinstance(block, Code):
        style = "white-space:pre-wrap;font-size:0.93em;margin:0.5em 0 1em 1em"
        return f'<pre style="{style}">{html_text(block.text)}</pre>'
    if isinstance(block, NoteTable):
        return html_table(block.rows[0], block.rows[1:])
    parts = (
        f"<code>{part}</code>" if i % 2 else re.sub(r"δ_([ML])\b", r"δ<sub>\1</sub>", part)
        for i, part in enumerate(map(html_text, block.split("`")))
    )
    return f"<p>{''.join(parts)}</p>"
