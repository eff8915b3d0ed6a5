"""Reading label graphs."""

from collections.abc import Mapping, Sequence

from meetlab.labels import LabelGraph

from ._table.columns import Column
from ._table.layouts import read_any_layout
from .files import Source

__all__ = ["FORMATS", "read_label_graph"]

FORMATS = "pairs", "lists", "lines", "table", "baskets", "pace", "burmeister", "cex", "arff"


def read_label_graph(
    source: Source,
    name: Column = None,
    labels: str | Sequence[str] | None = None,
    year: Column = None,
    *,
    weight: str | bool | None = None,
    format: str | None = None,
    marks: Mapping[str, bool] | None = None,
    missing: str | Sequence[str] | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> LabelGraph:
    """Read which objects have which labels.

    Parameters
    ----------
    source : path, binary file or DataFrame
        A table (CSV, TSV, ``.xlsx``), a PACE graph (``.gr``), whose vertices keep their numbers,
        or a context (``.cxt``, ``.cex``). A file may be gzipped.
    name, labels : str, optional
        The columns of the objects' names and of their labels. By default they are the only two
        columns, or are found by their usual headers, such as title and genres. `labels` may
        list several columns, or those of a cross table that are to be kept.
    year : str, optional
        The column that tells repeated names apart. By default ``year``. False is none.
    weight : str or bool, optional
        The column of the pairs' weights. By default ``weight``, if there is one. False is none.
        True says that every number of a cross table is a weight, as does the corner cell
        ``weights by name``. A weight of 0 is no edge.
    format : {"pairs", "lists", "lines", "table", "baskets", "pace", "burmeister", "cex", "arff"}
        By default the suffix decides, and for a table its header: one object-label pair a row,
        each object with a list of labels in one cell, or a cross table of marks or weights.
    marks, missing, decimal, separator, header, delimiter, sheet, encoding
        As for `read_context`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("films.csv").write_text("title,genres\\nAlien,Horror|SF\\n2012,SF\\n")
    >>> read_label_graph("films.csv").objects_of("SF")
    ('Alien', '2012')
    """
    return read_any_layout(LabelGraph, dict(locals()), FORMATS, "labels")
