"""Telling a cross table from pairs and lists, and reading whichever it is."""

from collections.abc import Collection
from typing import Any

from meetlab.common.collector import collector_paused
from meetlab.errors import Remedy, one_of

from ..arguments import Arguments
from ..tables import Table, open_source
from .columns import candidates, has_pairs_header, is_plural, is_usual, label_columns
from .cross_tables import WEIGHTS_CORNER, read_cross_table
from .pairs import first_row_recurs, read_memberships
from .values import Marks, is_number


@collector_paused()
def read_any_layout(kind: Any, given: Arguments, formats: Collection[str], argument: str) -> Any:
    """Read a `Context` or a `LabelGraph`, whose `argument` is "attributes" or "labels"."""
    table = open_source(given, formats)
    if not isinstance(table, Table):
        return kind(table)
    if argument == "labels":
        table.check_rows()
    if not _is_cross_table(table, given, argument):
        return kind(read_memberships(table, given, argument))
    if len(table.header) == 1 and argument == "attributes" and given["name"] is None:
        _check_lone_column(table, given)
    return kind.from_matrix(*read_cross_table(table, given, argument))


def _is_cross_table(table: Table, given: Arguments, argument: str) -> bool:
    """Go by the arguments, and then by the header. The cells only confirm it, or question it."""
    corner, named, marks = table.header[0], given[argument], Marks()
    if given["format"] in ("table", "pairs", "lists"):
        return given["format"] == "table"
    is_said = given.get("scale") or given["marks"] or given["missing"] or given["name"] is False
    if is_said or given.get("weight") is True or corner == WEIGHTS_CORNER or table.is_numbered:
        return True
    is_said = given["separator"] is not None or given.get("weight") or isinstance(named, str)
    if is_said or (corner and has_pairs_header(table)):
        return False
    listed = label_columns(table, named) or _likely_labels(table, argument)
    cells = set().union(*(table.values[i] for i in listed)) - {""}
    if listed and corner and named is None:
        others = (table.values[i] for i, h in enumerate(table.header) if i and not is_usual(h))
        is_unclear = any(any(values) and marks.are_all(values) for values in [cells, *others])
    elif marks.are_all(cells):
        return True
    else:
        is_unclear = any(marks.has(cell) or is_number(cell) for cell in cells)
    if is_unclear:
        title = table.header[listed[0]]
        cause = f"cannot tell whether this is a cross table, or {title!r} holds the {argument}"
        layout = "lists" if is_plural(title) or len(listed) > 1 else "pairs"
        raise table.header_error(cause, *one_of("format", "table", layout))
    return False


def _check_lone_column(table: Table, given: Arguments) -> None:
    """Refuse a file of another format, whose lines would pass for objects with no attribute."""
    first, is_said = table.header[0], given["format"] or given["scale"] or table.is_typed
    if not (is_said or is_usual(first, "name") or Marks().are_all(table.values[0])):
        format = "burmeister" if first == "B" else "fimi" if first[:1].isdigit() else "baskets"
        cut = [Remedy("cut it with {}", "delimiter", mark) for mark in ": " if mark in first]
        raise table.header_error("the table has only one column", *one_of("format", format), *cut)


def _likely_labels(table: Table, argument: str) -> list[int]:
    """Return the columns that hold names of labels or attributes, unless their cells are marks."""
    header, found, is_two = table.header, candidates(table, "labels"), len(table.header) == 2
    if argument == "labels":
        is_listed = is_two or any(is_usual(title, "weight") for title in header[1:])
    else:
        # In a context, a column of single values is one to scale, unless it is half of a pair.
        is_pair = is_two and "category" not in map(str.lower, header)
        found = [i for i in found if is_pair or is_plural(header[i])]
        is_data = is_two and table.has_header is None and first_row_recurs(table)
        is_listed = is_data or (is_two and table.has_header is False)
    return found or ([1] if is_listed and header[0] else [])
