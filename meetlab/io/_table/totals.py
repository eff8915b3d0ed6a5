"""A spreadsheet's last row of totals, which must not be taken for an object."""

import math
import re
from collections.abc import Sequence

TOTAL = re.compile(r"(grand )?totals?:?|sum:?|合計|総計|計", re.IGNORECASE)
_AMOUNT = re.compile(r"[+-]?[0-9][0-9.,]*")


def is_totals_row(cells: Sequence[str]) -> bool:
    """Say whether a row is a word for "total" and then one or more numbers.

    >>> is_totals_row(["Total", "", "12"]), is_totals_row(["Total", "X", ""])
    (True, False)
    """
    filled = [cell for cell in cells if cell]
    if len(filled) < 2 or not TOTAL.fullmatch(filled[0]):
        return False
    return all(map(_AMOUNT.fullmatch, filled[1:]))


def adds_up(column: Sequence[str]) -> bool:
    """Say whether the last cell, if a number, is the sum or the count of the cells above it."""
    *above, last = column
    if not _AMOUNT.fullmatch(last):
        return True
    filled = [cell for cell in above if cell]
    if last == str(len(filled)):
        return True
    try:
        *numbers, total = (float(cell.replace(",", ".")) for cell in [*filled, last])
    except ValueError:
        return False
    return math.isclose(sum(numbers), total)
