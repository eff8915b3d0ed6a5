"""Burmeister's format for contexts (``.cxt``, ``.ctx``)."""

import re

import numpy as np

from meetlab.common.names import kept_apart, plural
from meetlab.errors import InputError
from meetlab.fca import Context

from ..files import File

COUNT = re.compile(r"[0-9]{1,12}")


def parse_burmeister(file: File) -> Context:
    """Read ``B``, a title, two counts, a comment, the names and the rows of crosses."""
    lines = [line.strip() for line in file.text().split("\n")]
    n_objects, n_attributes, start = _counts(file, lines)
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
            cause = (
                f"expected {plural(n_attributes, 'mark')}, each X or a full stop, not {row[:40]!r}"
            )
            raise file.error(cause, line=number)
    texts = [line for _, line in body]
    marks = np.frombuffer("".join(texts[n_names:]).encode("ascii"), np.uint8)
    objects, attributes = kept_apart(texts[:n_objects]), kept_apart(texts[n_objects:n_names])
    return Context.from_matrix(
        (marks != ord(".")).reshape(n_objects, n_attributes), objects, attributes
    )


def _counts(file: File, lines: list[str]) -> tuple[int, int, int]:
    """Return the numbers of objects and attributes, and the index of the line after them."""
    first = next((i for i, line in enumerate(lines) if line), 0)
    if lines[first] != "B":
        raise file.error(
            f"a Burmeister file starts with B, not {lines[first][:40]!r}", line=first + 1
        )
    # The title's line may hold a number, or be missing: try the standard place first.
    for i in (first + 2, first + 1, first + 3):
        counts = lines[i : i + 2]
        if len(counts) == 2 and all(map(COUNT.fullmatch, counts)):
            return int(counts[0]), int(counts[1]), i + 2
    raise file.error("expected the numbers of objects and attributes, one a line", line=first + 3)


def format_burmeister(objects: list[str], attributes: list[str], context: Context) -> str:
    """Return the file's text."""
    for name in objects + attributes:
        if "\n" in name:
            raise InputError(f"a Burmeister file cannot hold the line break in {name!r}; use .csv")
    lines = ["B", "", str(len(objects)), str(len(attributes)), "", *objects, *attributes]
    lines += (row.tobytes().decode() for row in np.where(context.to_matrix(), b"X", b"."))
    return "\n".join(lines) + "\n"
