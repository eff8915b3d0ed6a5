"""Burmeister's format for contexts (``.cxt``, ``.ctx``)."""

import re

import numpy as np

from meetlab.common.names import kept_apart, plural
from meetlab.errors import InputError
from meetlab.fca import Context

from ..files import File

# The title may be a number, or be missing, or have a blank line after it.
_HEAD = re.compile(r"\n*B\n(?:.*\n\n??)?([0-9]{1,12})\n([0-9]{1,12})\n")


def parse(file: File) -> Context:
    """Read ``B``, a title, two counts, a comment, the names and the rows of crosses."""
    lines = [line.strip() for line in file.text.split("\n")]
    if not (head := _HEAD.match("\n".join([*lines[:50], ""]))):
        raise file.error("expected B, a title, and the numbers of objects and attributes", line=1)
    n_objects, n_attributes, start = int(head[1]), int(head[2]), head[0].count("\n")
    body = [(number, line) for number, line in enumerate(lines[start:], start + 1) if line]
    n_names = n_objects + n_attributes
    expected = n_names + (n_objects if n_attributes else 0)
    # The line after the counts is blank or a comment, unless the file leaves it out.
    if len(body) > expected and lines[start]:
        del body[0]
    if len(body) != expected:
        counts = f"{plural(n_objects, 'object')} and {plural(n_attributes, 'attribute')}"
        cause = f"{counts} need {plural(expected, 'line')} of names and crosses, not {len(body):,}"
        raise file.error(cause, "correct the counts or the lines", line=start)
    for number, row in body[n_names:]:
        if len(row) != n_attributes or row.strip("Xx."):
            cause = f"expected {plural(n_attributes, 'mark')}, each X or a dot, not {row[:40]!r}"
            raise file.error(cause, line=number)
    texts = [line for _, line in body]
    objects, attributes = kept_apart(texts[:n_objects]), kept_apart(texts[n_objects:n_names])
    marks = np.frombuffer("".join(texts[n_names:]).encode("ascii"), np.uint8)
    crosses = (marks != ord(".")).reshape(n_objects, n_attributes)
    return Context.from_matrix(crosses, objects, attributes)


def write(objects: list[str], attributes: list[str], context: Context) -> str:
    """Return the file's text."""
    for name in objects + attributes:
        if "\n" in name:
            raise InputError(f"a Burmeister file cannot hold the line break in {name!r}; use .csv")
    lines = ["B", "", str(len(objects)), str(len(attributes)), "", *objects, *attributes]
    lines += (row.tobytes().decode() for row in np.where(context.to_matrix(), b"X", b"."))
    return "\n".join(lines) + "\n"
