"""Reading contexts."""

from collections.abc import Iterable
from typing import Literal

from meetlab.common.collector import collector_paused
from meetlab.errors import Remedy, check_choice
from meetlab.fca import Context

from ._table.columns import LABELS, NAME
from ._table.cross_tables import are_marks, is_checklist, parse_cross_table
from ._table.pairs import first_row_is_header, has_pairs_header, read_memberships
from ._table.sources import as_table, open_source
from ._table.table import Table
from .files import File, Source
from .formats.burmeister import parse_burmeister
from .formats.fimi import parse_fimi

__all__ = ["BY_SUFFIX", "read_context"]

BY_SUFFIX = {".cxt": "burmeister", ".ctx": "burmeister", ".dat": "fimi"}


@collector_paused()
def read_context(
    source: Source,
    *,
    format: str | None = None,
    objects: str | Literal[False] | None = None,
    scale: bool | Iterable[str] = False,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Context:
    """Read a context. Every name is text, as typed, and repeated names are numbered.

    Parameters
    ----------
    source : path, binary file or DataFrame
        Burmeister (``.cxt``, ``.ctx``), FIMI (``.dat``) or a table (CSV, TSV, ``.xlsx``).
        A file may be gzipped.
    format : {"burmeister", "fimi", "table", "pairs", "lists"}, optional
        By default the suffix decides, and for a table its content: a cross table, one
        object-attribute pair a row, or each object with a list of attributes in one cell.
    objects : str or False, optional
        The column of the objects' names, if it is not the first. False numbers the rows.
    scale : bool or list of str
        Columns of categories to scale nominally: ``colour`` becomes ``colour=red``,
        ``colour=green``, … True takes every column that does not hold marks.
    header : bool, optional
        Whether pairs or lists start with a header. Needed only where that cannot be told.
    sheet : str, optional
        The sheet to read, in a workbook with several tables.
    encoding : str

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("fruit.csv").write_text(",sweet,colour\\ncherry,X,red\\nlime,,green\\n")
    >>> read_context("fruit.csv", scale=["colour"]).attributes
    ('sweet', 'colour=red', 'colour=green')
    """
    check_choice(format, "format", ["burmeister", "fimi", "table", "pairs", "lists", None])
    opened = open_source(source, encoding)
    if isinstance(opened, File):
        format = format or BY_SUFFIX.get(opened.suffix)
        if format == "burmeister":
            return parse_burmeister(opened)
        if format == "fimi":
            return parse_fimi(opened)
    elif format in BY_SUFFIX.values():
        raise opened.error(f"the {format} format is for files", Remedy("leave out {}", "format"))
    table = as_table(opened, sheet)
    if format is None and len(table.header) == 1 and not (scale or objects is not None):
        _check_lone_column(table)
    if format is None and (scale or objects is False or not _holds_pairs(table, header)):
        format = "table"
    if format == "table":
        return parse_cross_table(table, objects, scale)
    arguments = {"objects": (NAME, objects or None), "attributes": (LABELS, None)}
    return Context(read_memberships(table, arguments, format=format, header=header))


def _check_lone_column(table: Table) -> None:
    """Refuse a file of another format, whose lines would pass for objects with no attribute."""
    if not (table.is_frame or NAME.names(table.header[0]) or are_marks(table.columns[0])):
        raise table.header_error(
            "the table has only one column",
            "separate its cells by commas or tabs",
            Remedy("for another kind of file say {}", "format", "burmeister"),
            Remedy("{}", "format", "fimi"),
        )


def _holds_pairs(table: Table, header: bool | None) -> bool:
    """Tell pairs from a cross table with one column, be it of marks or of categories."""
    if not table.header[0]:
        return False
    if len(table.header) != 2 or has_pairs_header(table):
        return has_pairs_header(table)
    if header is False:
        return True
    if is_checklist(table.columns[1]):
        return False
    listed = any(LABELS.names(name) and name.casefold() != "category" for name in table.header)
    if listed or first_row_is_header(table) is False:
        return True
    # An object has one category, but many attributes.
    return header is True and len(set(table.columns[0])) < len(table)
