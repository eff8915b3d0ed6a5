"""Writing rows as CSV, TSV or xlsx."""

import os
from collections.abc import Iterable, Sequence
from io import StringIO

from meetlab.common.names import listing
from meetlab.errors import InputError

from .files import format_suffix, save
from .formats.delimited import write_delimited

__all__ = ["TABLE_SUFFIXES", "table_text", "write_table"]

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")


def write_table(rows: Iterable[Sequence[object]], path: str | os.PathLike[str]) -> None:
    """Write rows, the header first, as ``.csv``, ``.tsv`` or ``.xlsx``.

    Text that a spreadsheet would run as a formula stays text.
    """
    suffix = format_suffix(path)
    if suffix not in TABLE_SUFFIXES:
        raise InputError(f"{path}: a table's name must end in one of {listing(TABLE_SUFFIXES)}")
    if suffix == ".xlsx":
        from .formats.xlsx import format_xlsx

        save(path, format_xlsx(rows))
    else:
        save(path, table_text(rows, "\t" if suffix == ".tsv" else ",").encode())


def table_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """Return rows as the text of a file."""
    out = StringIO()
    write_delimited(rows, out, delimiter)
    text = out.getvalue()
    # Without a byte-order mark, Excel reads the file in the system's own encoding.
    return text if text.isascii() else f"\ufeff{text}"
