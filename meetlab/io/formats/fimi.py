"""The FIMI format (``.dat``): one line of item numbers an object."""

import re
import warnings

from meetlab.common.bits import positions
from meetlab.errors import InputError
from meetlab.fca import Context

from ..files import File, check_size

NOT_A_NUMBER = re.compile(r"[^0-9\s]")


def parse(file: File) -> Context:
    """Read objects named 1, 2, … and attributes in numerical order."""
    text = file.text.rstrip()
    check_size(file.name, cells=text.count(" ") + text.count("\t"))
    if bad := NOT_A_NUMBER.search(text):
        cause = f"unexpected {bad[0]!r}; a FIMI file holds only whole numbers between spaces"
        raise file.error(cause, line=text.count("\n", 0, bad.start()) + 1)
    rows = {str(number): line.split() for number, line in enumerate(text.split("\n"), 1)}
    items = set().union(*rows.values())
    return Context(rows, sorted(items, key=lambda item: (len(item), item)))


def write(objects: list[str], attributes: list[str], context: Context) -> str:
    """Return the file's text, and warn of what it loses."""
    rows = [list(positions(row)) for row in context.rows]
    if not (rows and rows[-1]):
        # A last object with no attribute would be a blank line at the end, which readers drop.
        raise InputError("a FIMI file must end on an object that has an attribute; write a .cxt")
    lost = ["the objects' names"] * any(name != str(n) for n, name in enumerate(objects, 1))
    lost += ["the attributes that no object has"] * (len(set().union(*rows)) < len(attributes))
    if not re.fullmatch("[0-9]+", "".join(attributes)):
        attributes = [str(number) for number in range(1, len(attributes) + 1)]
        lost.append("the attributes' names")
    if lost:
        cause = f"a FIMI file holds only numbers, so it loses {' and '.join(lost)}"
        warnings.warn(f"{cause}; a .cxt file keeps them", stacklevel=3)
    return "".join(" ".join(attributes[j] for j in row) + "\n" for row in rows)
