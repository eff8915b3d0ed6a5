"""Reading named texts with labels."""

from collections.abc import Sequence

from meetlab.errors import check_choice
from meetlab.surprise import Collection

from ._table.columns import LABELS, NAME, TEXT, YEAR, Column, find_columns
from ._table.lists import split_column
from ._table.pairs import with_labels_joined
from ._table.sources import as_table, open_source
from ._table.spellings import one_spelling
from .files import Source

__all__ = ["read_collection"]


def read_collection(
    source: Source,
    name: str | None = None,
    text: str | None = None,
    labels: str | Sequence[str] | None = None,
    year: Column = None,
    *,
    separator: str | None = None,
    format: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Collection:
    """Read a table with one row an object: its name, its text and its labels.

    Parameters
    ----------
    source : path, binary file or DataFrame
        CSV, TSV or ``.xlsx``. A file may be gzipped.
    name, text, labels : str, optional
        The columns. By default they are found by their usual headers, such as title, plot, genres.
    year : str, optional
        The column that tells repeated names apart. By default ``year``, if there is one.
    separator : str, optional
        What stands between the labels in a cell, where that cannot be told.
    format : {"arff"}, optional
        For an ARFF file with another suffix.
    header : bool, optional
        Whether the first row is a header. Without one, the columns are named 1, 2, …
    delimiter : str, optional
        What stands between the columns, where that cannot be told.
    sheet : str, optional
        The sheet to read, in a workbook with several tables.
    encoding : str

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("films.csv").write_text("title,genres,plot\\nJaws,Horror|Thriller,A shark bites.")
    >>> read_collection("films.csv").labels
    (('Horror', 'Thriller'),)
    """
    check_choice(format, "format", ["arff", None])
    table = as_table(open_source(source, encoding), format, header, delimiter, sheet)
    table.check_rows()
    table, labels = with_labels_joined(table, labels, separator)
    wanted = {
        "name": (NAME, name),
        "text": (TEXT, text),
        "labels": (LABELS, labels),
        "year": (YEAR, year),
    }
    found = find_columns(table, wanted, optional=["year"])
    return Collection(
        one_spelling(table.filled(found["name"], "name")),
        table.columns[found["text"]],
        split_column(table, found["labels"], separator),
        table.years(found["year"]) if "year" in found else None,
    )
