"""Arguments that several commands share."""

import argparse
import shlex
from pathlib import Path
from typing import Any, TypeAlias

from meetlab.errors import Spelling

#: A parser, or a group of its flags.
Flags: TypeAlias = argparse._ActionsContainer

#: The arguments that `add_reading` has flags for.
READING = "encoding sheet delimiter header"
#: The arguments that `add_cross_table` has flags for.
CROSS_TABLE = "name marks missing decimal format"
_FLAG_NAMES = {"n_clusters": "clusters", "n_components": "dimensions", "random_state": "seed"}


def add(flags: Flags, usage: str, help: str, **options: Any) -> None:
    """Add an argument as its help shows it: ``--top N``, ``-o --output DIR`` or ``--json``.

    The word for its value gives its type. A flag that takes no value is a switch.
    """
    names = usage.split()
    if not names[-1].startswith("-"):
        types = {"N": _whole_number, "MB": _whole_number, "X": float, "SECONDS": float}
        options.setdefault("type", (types | {"PATH": Path, "DIR": Path}).get(names[-1]))
        options["metavar"] = names.pop()
    elif "choices" not in options:
        options.setdefault("action", "store_true")
    flags.add_argument(*names, help=help, **options)


def _whole_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise argparse.ArgumentTypeError(f"expected a whole number from 0 to 999999999: {text!r}")
    return int(text)


def add_yes_or_no(flags: Flags, flag: str, help: str) -> None:
    """Add a switch and its opposite, such as ``--header`` and ``--no-header``."""
    add(flags, flag, help, action=argparse.BooleanOptionalAction)


def add_file(parser: argparse.ArgumentParser, holds: str, **columns: str) -> Flags:
    """Add FILE, and return the flags that say how to read it. `columns` says what each holds."""
    add(parser, "file FILE", f"{holds}; may be gzipped")
    reading = add_reading(parser, "FILE")
    add(reading, "--separator TEXT", "what separates the names in a cell")
    for flag, content in columns.items():
        add(reading, f"--{flag} COLUMN", f"the column of {content}")
    return reading


def add_reading(parser: argparse.ArgumentParser, what: str) -> Flags:
    """Add and return the group of flags that say how to read a table."""
    reading = parser.add_argument_group(f"reading {what} (needed only where that cannot be told)")
    add(reading, "--encoding NAME", "such as cp932 (default: utf-8)")
    add(reading, "--sheet NAME", "the sheet of a workbook")
    add(reading, "--delimiter CHARACTER", "what separates the columns")
    add_yes_or_no(reading, "--header", "whether the first row is a header")
    return reading


def add_cross_table(reading: Flags, formats: str) -> None:
    """Add the flags that tell a cross table from other `formats`, and answer questions about it."""
    add(reading, "--format NAME", formats)
    add(reading, "--no-name", "number the rows", dest="name", action="store_const", const=False)
    add(reading, "--marks MARK=yes|no", "may be repeated", type=_mark, action="append")
    add(reading, "--missing TEXT", "such as NA; may be repeated", action="append")
    add(reading, "--decimal CHARACTER", "the decimal mark: a point or a comma")


def _mark(text: str) -> tuple[str, bool]:
    mark, _, meaning = text.rpartition("=")
    if meaning not in ("yes", "no"):
        raise argparse.ArgumentTypeError(f"expected a mark and then =yes or =no: {text!r}")
    return mark, meaning == "yes"


def given(args: argparse.Namespace, names: str) -> dict[str, Any]:
    """Return the named flags that were given, so that the library's defaults hold for the rest."""
    values = {name: getattr(args, _FLAG_NAMES.get(name, name)) for name in names.split()}
    return {name: value for name, value in values.items() if value is not None}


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
