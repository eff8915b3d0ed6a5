"""The frame of the pages that grading writes, for the screen or for paper."""

import re
import unicodedata
from collections.abc import Iterable

from meetlab.common.display import html_document
from meetlab.exercises.notes import Block, Note

from .results import printable

__all__ = ["blocks_html", "file_names", "page"]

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
@media print { body { margin: 0; padding: 0; max-width: none } article + article { margin-top: 0 } }
"""


def page(title: str, body: str) -> bytes:
    """Return a whole page, which needs no script and no network."""
    return html_document(title, f"<style>{_STYLE}</style>", body).encode(errors="replace")


def blocks_html(blocks: Iterable[Block]) -> str:
    """Return paragraphs, code and tables as HTML."""
    return Note("", tuple(blocks)).body_html()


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
