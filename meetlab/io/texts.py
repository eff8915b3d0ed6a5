"""Reading named texts with labels."""

from meetlab.surprise import Collection

from ._table.columns import LABELS, NAME, TEXT, YEAR, find_columns
from ._table.lists import split_cells
from ._table.sources import as_table, open_source
from ._table.spellings import one_spelling
from .files import Source

__all__ = ["read_collection"]


def read_collection(
    source: Source,
    name: str | None = None,
    text: str | None = None,
    labels: str | None = None,
    year: str | None = None,
    *,
    separator: str | None = None,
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
        What stands between the labels in a cell. By default bars, else semicolons, else commas.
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
    table = as_table(open_source(source, encoding), sheet)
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
        split_cells(table.columns[found["labels"]], separator),
        table.years(found["year"]) if "year" in found else None,
    )
