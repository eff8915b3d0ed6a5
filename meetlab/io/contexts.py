"""Reading contexts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from meetlab.fca import Context

from ._table.columns import Column
from ._table.cross_tables import Scales
from ._table.layouts import read_any_layout
from .files import Source
from .tables import read_table

__all__ = ["FORMATS", "read_context", "scale"]

FORMATS = "table", "pairs", "lists", "lines", "baskets", "burmeister", "cex", "fimi", "arff"


def read_context(
    source: Source,
    *,
    format: str | None = None,
    name: Column = None,
    attributes: str | Sequence[str] | None = None,
    scale: Scales = False,
    marks: Mapping[str, bool] | None = None,
    missing: str | Sequence[str] | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Context:
    """Read a context. Every name is text, as typed, and repeated names are numbered.

    Labels and values that differ only by a no-break space or by how an accent is encoded are the
    same. An argument that cannot be obeyed is refused.

    Parameters
    ----------
    source : path, binary file or DataFrame
        Burmeister (``.cxt``, ``.ctx``), ConExp (``.cex``), FIMI (``.dat``) or a table (CSV, TSV,
        ``.xlsx``, ``.arff``). A file may be gzipped.
    format : {"table", "pairs", "lists", "lines", "baskets", "burmeister", "cex", "fimi", "arff"}
        By default the suffix decides, and for a table its header: a cross table, one
        object-attribute pair a row, or each object with a list of attributes in one cell.
    name : str or False, optional
        The column of the objects' names, if it is not the first. False numbers the rows. A column
        that you name is matched whatever its case and spacing.
    attributes : str or list of str, optional
        For pairs or lists, the column or columns that name the attributes. For a cross table, a
        list of the columns to keep.
    scale : dict, list of str, str or True
        How the columns of a cross table that are not marks become attributes, as for `scale`.
    marks : dict, optional
        Whether a mark of a cross table means yes, as in ``{"T": True, "F": False}``. Without it,
        yes is X, ×, 1, True, yes, y, ✓ or ○, and no is a blank, a full stop, -, 0, False, no, n
        or ✗, in any case or width. Beside ticks, × is no and X is asked about.
    missing : str or list of str, optional
        The cells of a cross table that count as blank, such as ``"NA"``. Without it, NA, N/A, NaN,
        NULL and ? in a file are asked about; ``[]`` makes them values.
    decimal : {".", ","}, optional
        The decimal mark, for a number such as 1.200 or 1,200 that could be read in two ways.
    separator : str, optional
        What stands between the attributes in a cell, which may be in brackets. By default a bar,
        or else a semicolon, a line break or a comma, if the column uses only one of these.
    header : bool, optional
        Whether the first row is a header. Without one, the columns are named 1, 2, …
    delimiter : str, optional
        What stands between the columns. By default a comma, semicolon, tab or bar, as the first
        rows or Excel's ``sep=;`` line show.
    sheet : str, optional
        The sheet to read, if several visible ones hold a table. A formula gives its saved result,
        and a merged cell counts in every row that it covers.
    encoding : str
        That of a text file, such as ``"cp1252"`` or ``"cp932"``. It is never guessed.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("fruit.csv").write_text(",sweet,colour\\ncherry,X,red\\nlime,,green\\n")
    >>> read_context("fruit.csv", scale=["colour"]).attributes
    ('sweet', 'colour=red', 'colour=green')
    """
    return read_any_layout(Context, dict(locals()), FORMATS, "attributes")


def scale(table: Source, scale: Scales = True, **options: Any) -> Context:
    """Turn the columns of a table into attributes. Its rows are the objects.

    Parameters
    ----------
    table : DataFrame, or a file as for `read_context`
    scale : dict, list of str, str or True
        For each column that does not hold marks: "nominal" (one attribute a value), "ordinal"
        (≥ each value), "interordinal" (≥ and ≤), "intervals" (cut at the quartiles) or "ignore".
        A list gives an ordinal scale's thresholds, or its categories from the lowest, and
        ``("intervals", [18, 30])`` gives another scale's. Numbers, ordered Categoricals and
        dates (2024-01-31, 2024/1/31, 31.1.2024) have their own order. In place of the dict, one
        kind is for every such column, and a list of columns, or True, scales them nominally.
        A column of yes and no with a slip such as "yse" is scaled only if you list it.
    **options
        Those of `read_context`, such as `name`, `marks`, `missing` and `decimal`. A DataFrame's
        index names the objects.

    Examples
    --------
    >>> import pandas as pd
    >>> people = pd.DataFrame({"age": [10, 25, 40]}, ["Ann", "Bo", "Cy"])
    >>> sorted(scale(people, {"age": [18, 30]}).intent(["Bo"]))
    ['age ≥ 18']
    """
    source: Any = replace(read_table(table), is_numbered=True) if hasattr(table, "iloc") else table
    return read_context(source, format="table", scale=scale, **options)
