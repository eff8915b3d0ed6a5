"""Reading named texts with labels."""

from collections.abc import Sequence

from meetlab.surprise import Collection

from ._table.columns import Column, with_numbered_rows
from ._table.lists import one_spelling, split_columns
from ._table.pairs import find_with_labels
from .arguments import Arguments
from .files import Source
from .tables import open_source

__all__ = ["read_collection"]


def read_collection(
    source: Source,
    name: Column = None,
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
        With ``name=False``, the rows are numbered.
    year : str, optional
        The column that tells repeated names apart. By default ``year``, if there is one.
    format : {"arff"}, optional
        For an ARFF file with another suffix.
    separator, header, delimiter, sheet, encoding
        As for `read_context`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("films.csv").write_text("title,genres,plot\\nJaws,Horror|Thriller,A shark bites.")
    >>> read_collection("films.csv").labels
    (('Horror', 'Thriller'),)
    """
    given: Arguments = dict(locals())
    table = open_source(given, ["arff"])
    given = with_numbered_rows(table, given, "name", "text", "labels", "group")
    found, listed = find_with_labels(table, given, "labels", "name", "text", "year")
    names = one_spelling(table.names(found.get("name"), "name"))
    texts, lists = table.columns[found["text"]], split_columns(table, listed, separator)
    return Collection(names, texts, lists, table.years(found.get("year")))
