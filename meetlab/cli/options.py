"""Arguments that several commands share."""

import argparse
import shlex
from typing import Any

from meetlab.errors import Spelling

#: The arguments that `add_file` has flags for.
READING = "encoding sheet delimiter header separator"
#: The arguments that `add_cross_table` has flags for.
CROSS_TABLE = "marks missing decimal"
_FLAG_NAMES = {
    "n_clusters": "clusters",
    "n_jobs": "jobs",
    "n_components": "dimensions",
    "random_state": "seed",
}


def add_file(parser: argparse.ArgumentParser, holds: str) -> "argparse._ArgumentGroup":
    """Add FILE, and return the group of flags that say how to read it."""
    parser.add_argument("file", metavar="FILE", help=f"{holds}; may be gzipped")
    reading = add_reading(parser, "FILE")
    reading.add_argument("--separator", metavar="TEXT", help="what separates the names in a cell")
    return reading


def add_reading(parser: argparse.ArgumentParser, what: str) -> "argparse._ArgumentGroup":
    """Add and return the group of flags that say how to read a table."""
    reading = parser.add_argument_group(f"reading {what} (needed only where that cannot be told)")
    reading.add_argument("--encoding", metavar="NAME", help="such as cp932 (default: utf-8)")
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument("--delimiter", metavar="CHARACTER", help="what separates the columns")
    reading.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row is a header"
    )
    return reading


def add_columns(reading: "argparse._ArgumentGroup", **columns: str) -> None:
    """Add a flag for each column, from what it holds."""
    for flag, holds in columns.items():
        reading.add_argument(f"--{flag}", metavar="COLUMN", help=f"the column of {holds}")


def add_cross_table(reading: "argparse._ArgumentGroup") -> None:
    """Add the flags that answer the questions about a cross table."""
    add = reading.add_argument
    add("--no-name", dest="name", action="store_const", const=False, help="number the rows")
    add("--marks", metavar="MARK=yes|no", type=_mark, action="append", help="may be repeated")
    add("--missing", metavar="TEXT", action="append", help="such as NA; may be repeated")
    add("--decimal", metavar="CHARACTER", help="the decimal mark: a point or a comma")


def _mark(text: str) -> tuple[str, bool]:
    mark, _, meaning = text.rpartition("=")
    if meaning not in ("yes", "no"):
        raise argparse.ArgumentTypeError(f"expected a mark and then =yes or =no: {text!r}")
    return mark, meaning == "yes"


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="N", type=whole_number, help="default: 0")


def given(args: argparse.Namespace, names: str) -> dict[str, Any]:
    """Return the named flags that were given, so that the library's defaults hold for the rest."""
    values = {name: getattr(args, _FLAG_NAMES.get(name, name)) for name in names.split()}
    return {name: value for name, value in values.items() if value is not None}


def whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 to 999999999: {text!r}")
    return int(text)


def _in_words(value: Any) -> str:
    """Write a value of `marks` or `scale` as it is typed on the command line."""
    if isinstance(value, tuple):
        return ",".join(f"{threshold:g}" for threshold in value[1])
    return {True: "yes", False: "no"}.get(value, value)


def as_flags(args: argparse.Namespace, **renamed: str) -> Spelling:
    """Return what writes the library's arguments as the flags of the command that `args` is from.

    >>> spell = as_flags(argparse.Namespace(text=None, header=None))
    >>> spell("text", "plot summary"), spell("header", False), spell("tokenizer", ...)
    ("--text 'plot summary'", '--no-header', None)
    """

    def spell(argument: str, value: object) -> str | None:
        name = (_FLAG_NAMES | renamed).get(argument, argument)
        if value is True and f"{name}_all" in args:
            name += "_all"
        if name not in args:
            return None
        flag = ("--no-" if value is False else "--") + name.replace("_", "-")
        if value is ... or isinstance(value, bool | None):
            return flag
        if isinstance(value, dict):
            value = [f"{key}={_in_words(one)}" for key, one in value.items()]
        values = (value or [""]) if isinstance(value, list) else [value]
        return " ".join(f"{flag} {shlex.quote(str(one))}" for one in values)

    return spell
