"""Reading label graphs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from meetlab.common.names import kept_apart
from meetlab.errors import Remedy, check_choice
from meetlab.fca import Context
from meetlab.labels import LabelGraph

from ._table.columns import LABELS, NAME, WEIGHT, YEAR
from ._table.cross_tables import are_marks, is_checklist, parse_cross_table
from ._table.pairs import read_memberships
from ._table.sources import as_table, open_source
from ._table.table import NUMBER, Table
from ._table.totals import TOTAL
from .files import File, Source
from .formats.burmeister import parse_burmeister
from .formats.pace import parse_pace

__all__ = ["read_label_graph"]

BY_SUFFIX = {".gr": "pace", ".cxt": "burmeister", ".ctx": "burmeister"}


def read_label_graph(
    source: Source,
    name: str | None = None,
    labels: str | None = None,
    year: str | None = None,
    *,
    weight: str | None = None,
    format: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> LabelGraph:
    """Read which objects have which labels.

    Parameters
    ----------
    source : path, binary file or DataFrame
        A table (CSV, TSV, ``.xlsx``), a PACE graph (``.gr``), whose vertices keep their numbers,
        or a Burmeister context. A file may be gzipped.
    name, labels : str, optional
        The columns of the objects' names and of their labels. By default they are the only two
        columns, or are found by their usual headers, such as title and genres.
    year : str, optional
        The column that tells repeated names apart. By default ``year``, if there is one.
    weight : str, optional
        The column of the pairs' weights. By default ``weight``, if there is one.
    format : {"pairs", "lists", "table", "pace", "burmeister"}, optional
        By default the suffix decides, and for a table its content: one object-label pair a row,
        each object with a list of labels in one cell, or a cross table of marks or weights.
    header : bool, optional
        Whether pairs or lists start with a header. Needed only where that cannot be told.
    separator : str, optional
        What stands between the labels in a cell. By default bars, else semicolons, else commas.
    sheet : str, optional
        The sheet to read, in a workbook with several tables.
    encoding : str

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("films.csv").write_text("title,genres\\nAlien,Horror|SF\\n2012,SF\\n")
    >>> read_label_graph("films.csv").objects_of("SF")
    ('Alien', '2012')
    """
    check_choice(format, "format", ["pairs", "lists", "table", "pace", "burmeister", None])
    opened = open_source(source, encoding)
    if isinstance(opened, File):
        format = format or BY_SUFFIX.get(opened.suffix)
        if format == "pace":
            return parse_pace(opened)
        if format == "burmeister":
            return _from_context(parse_burmeister(opened))
    elif format in BY_SUFFIX.values():
        raise opened.error(f"the {format} format is for files", Remedy("leave out {}", "format"))
    table = as_table(opened, sheet)
    undecided = format is None and labels is None and header is not False
    if format == "table" or (undecided and _is_matrix(table)):
        return _from_matrix(table, name)
    arguments = {
        "name": (NAME, name),
        "labels": (LABELS, labels),
        "year": (YEAR, year),
        "weight": (WEIGHT, weight),
    }
    return LabelGraph(
        read_memberships(table, arguments, format=format, header=header, separator=separator)
    )


def _is_matrix(table: Table) -> bool:
    """Say whether every column after the names holds marks or numbers."""
    titles, columns = table.header[1:], table.columns[1:]
    if not titles or any(map(LABELS.names, titles)) or any(map(WEIGHT.names, titles)):
        return False
    if all(map(are_marks, columns)):
        # Two columns could be pairs whose labels are 0 and 1, but not with blanks or crosses.
        if len(titles) > 1 or not table.header[0]:
            return True
        return is_checklist(columns[0]) and not all(map(str.isdigit, columns[0]))
    has_corner = not table.header[0] or (len(titles) > 1 and NAME.names(table.header[0]))
    # Among several columns of numbers, a stray word is a fault to point out.
    least = 0.5 if len(titles) > 1 else 1
    return has_corner and all(_share_of_numbers(cells) >= least for cells in columns)


def _share_of_numbers(cells: Sequence[str]) -> float:
    counts = Counter(filter(None, cells))
    numbers = sum(count for cell, count in counts.items() if NUMBER.fullmatch(cell))
    return numbers / counts.total() if counts else 1


def _from_context(context: Context) -> LabelGraph:
    return LabelGraph.from_matrix(context.to_matrix(), context.objects, context.attributes)


def _from_matrix(table: Table, name: str | None) -> LabelGraph:
    if name is not None or all(map(are_marks, table.columns[1:])):
        return _from_context(parse_cross_table(table, name, scale=False))
    if "" in table.header[1:]:
        raise table.header_error("a column of weights has no label; give it one")
    if len(table.header) > 2 and TOTAL.fullmatch(table.header[-1]):
        raise table.header_error(
            f"the column {table.header[-1]!r} looks like totals; "
            "remove it or, if it is a label, move it to the left"
        )
    weights = [table.weights(i, blank=0.0) for i in range(1, len(table.header))]
    objects = kept_apart(table.filled(0, "name"))
    return LabelGraph.from_matrix(np.array(weights).T, objects, kept_apart(table.header[1:]))
