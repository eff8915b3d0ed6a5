"""The FIMI format (``.dat``): one line of item numbers an object."""

import re

from meetlab.errors import InputError
from meetlab.fca import Context

from ..files import File, check_size

NOT_A_NUMBER = re.compile(r"[^0-9\s]")


def parse_fimi(file: File) -> Context:
    """Read objects named 1, 2, … and attributes in numerical order."""
    text = file.text().rstrip()
    if not text:
        raise file.error("the file is empty")
    check_size(file.name, cells=text.count(" ") + text.count("\t"))
    if bad := NOT_A_NUMBER.search(text):
        raise file.error(
            f"unexpected {bad[0]!r}; a FIMI file holds only whole numbers between spaces",
            line=text.count("\n", 0, bad.start()) + 1,
        )
    rows = {str(number): line.split() for number, line in enumerate(text.split("\n"), 1)}
    items = set().union(*rows.values())
    return Context(rows, sorted(items, key=lambda item: (len(item), item)))


def format_fimi(attributes: list[str], rows: list[list[int]]) -> str:
    """Return the file's text. Attributes that are not all numbers become 1, 2, …"""
    if NOT_A_NUMBER.search("".join(attributes)) or any(len(a.split()) > 1 for a in attributes):
        attributes = [str(number) for number in range(1, len(attributes) + 1)]
    if not (rows and rows[-1]):
        # Its line would be taken for a blank one at the end of the file.
        raise InputError("a FIMI file must end on an object that has an attribute; write a .cxt")
    return "".join(" ".join(attributes[j] for j in row) + "\n" for row in rows)
