"""The one path from a source to its cells, before any column has a role."""

import re
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from meetlab.common.collector import collector_paused
from meetlab.errors import Remedy, check_choice, leave_out

from ._table.columns import is_usual
from ._table.frames import from_frame
from ._table.lists import one_spelling
from ._table.rows import check_totals, from_rows
from ._table.table import Table
from .arguments import SAVING, Arguments, check_arguments
from .files import BY_SUFFIX, File, Source, load
from .formats import arff, burmeister, conexp, delimited, fimi, named_lines, pace

__all__ = ["Table", "open_source", "read_table"]

# The formats that have no columns to choose, each with its module.
_WHOLE = {"burmeister": burmeister, "cex": conexp, "fimi": fimi, "pace": pace, "lines": named_lines}
_UNSUPPORTED = ".con .csc .json .jsonl .numbers .ods .parquet .pdf .slf .xls .xml .zip"
_WORKBOOKS = ".xlsx", ".xlsm"


def read_table(
    source: Source,
    *,
    header: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Table:
    """Return the cells as text. Any reader takes the result, which spares reading them twice."""
    return open_source(locals())


@collector_paused()
def open_source(given: Arguments, formats: Collection[str] = ()) -> Any:
    """Return the `Table` of ``given["source"]``, for a reader that knows `formats`.

    A format that has no columns gives a context, a graph, or a dict of each object's attributes.
    """
    source, format, pandas = given["source"], given.get("format"), sys.modules.get("pandas")
    check_choice(format, "format", [*formats, None])
    if pandas is not None and isinstance(source, pandas.DataFrame):
        source = check_totals(from_frame(source))
    if isinstance(source, Table):
        check_arguments(source, "a DataFrame", given)
        if format in (*_WHOLE, "baskets"):
            raise source.error(f"the {format} format is for files", leave_out("format"))
        return source
    file = load(source, given.get("encoding") or "utf-8")
    if given.get("delimiter") is None:
        format = _format(file, format, formats)
    if format in _WHOLE:
        check_arguments(file, format, given)
        return _WHOLE[format].parse(file)
    kind = "a workbook" if file.suffix in _WORKBOOKS else "text"
    kind = "ARFF" if format == "arff" or file.suffix == ".arff" else kind
    check_arguments(file, kind, given)
    if format == "baskets":
        check_arguments(file, format, given)
        rows = list(filter(any, _rows(file, given)[0]))[bool(given["header"]) :]
        items = iter(one_spelling([item for row in rows for item in filter(None, row)]))
        return {str(n): [next(items) for item in row if item] for n, row in enumerate(rows, 1)}
    if (key := repr([given.get(argument) for argument in SAVING])) not in file.tables:
        file.tables.clear()
        file.tables[key] = arff.parse(file) if kind == "ARFF" else _table(file, given, formats)
    file.choices["table"] = file.tables[key]
    return file.tables[key]


def _format(file: File, format: str | None, formats: Collection[str]) -> str | None:
    """Tell a format by its suffix, and refuse a file that would pass for another kind."""
    if file.suffix in _UNSUPPORTED.split() or (file.suffix == ".dat" and b"::" in file.content):
        known = ".csv, .tsv, .xlsx or .arff, a context as .cxt, .cex or FIMI .dat, a graph as .gr"
        raise file.error(f"this is not a supported format; save a table as {known}")
    by_suffix = BY_SUFFIX.get(file.suffix)
    if format is None and by_suffix in formats:
        return by_suffix
    # .dat is not refused, since tables are saved with that suffix too.
    if by_suffix and file.suffix != ".dat" and format not in _WHOLE:
        raise file.error(f"a {file.suffix} file is no table; save a table as .csv or .xlsx")
    is_open = format is None and "lines" in formats and file.suffix not in (*_WORKBOOKS, ".arff")
    return "lines" if is_open and named_lines.are_named_lines(file) else format


def _table(file: File, given: Arguments, formats: Collection[str]) -> Table:
    rows, lines, saved_as = _rows(file, given)
    is_open = "baskets" in formats and given["format"] is None
    others = [Remedy("for one basket a line say {}", "format", "baskets")] * is_open
    if "sentences" in given and saved_as.get("delimiter") == ",":
        others.append(Remedy("for one text a line say {}", "delimiter", "\t"))
    table = replace(from_rows(file, rows, lines, given.get("header"), others), **saved_as)
    return check_totals(table.without_header() if table.has_header is False else table)


def _rows(file: File, given: Arguments) -> tuple[list[list[str]], Sequence[int], dict[str, Any]]:
    """Return the rows, their lines, and the fields of `Table` that say how they were saved."""
    if file.suffix in _WORKBOOKS:
        from .formats import xlsx

        rows, sheet = xlsx.parse(file, given.get("sheet"))
        return rows, range(1, len(rows) + 1), {"unit": "row", "sheet": sheet}
    delimiter, is_ragged = given.get("delimiter"), given.get("format") == "baskets"
    if delimiter is None and not is_ragged and _is_one_column(file.text):
        delimiter = "\t"
    rows, lines, delimiter = delimited.parse(file, delimiter, is_ragged)
    return rows, lines, {"delimiter": delimiter}


def _is_one_column(text: str) -> bool:
    """Say whether the text is a header above lines of prose, whose commas are no delimiters."""
    first, _, rest = text[:5000].strip().partition("\n")
    headers = re.split("[,;|]", rest.lstrip().partition("\n")[0])
    is_table = re.search(r"\t|[;|]\S|,[^\s\"0-9]|\D,\d", rest) or any(map(is_usual, headers))
    return first.strip().isalpha() and is_usual(first) and not is_table
