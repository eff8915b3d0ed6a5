"""What the commands that take a context share."""

import argparse
import json
import re
from collections.abc import Callable, Sequence

import meetlab as ml
from meetlab.common.bits import members
from meetlab.common.names import Name

from .options import CROSS_TABLE, READING, add_columns, add_cross_table, add_file, given


def add_context(parser: argparse.ArgumentParser) -> None:
    """Add FILE, and the flags that say how to read and scale it."""
    reading = add_file(parser, "a .cxt, .cex or FIMI .dat file, a cross table, or pairs")
    add_columns(reading, name="the objects' names", attributes="pairs or lists")
    add_cross_table(reading)
    reading.add_argument(
        "--format",
        metavar="NAME",
        help="table, pairs, lists, lines, baskets, burmeister, cex, fimi or arff",
    )
    parser.add_argument(
        "--scale",
        metavar="COLUMN[=HOW]",
        action="append",
        default=[],
        help="make attributes of a column: HOW is nominal (the default), ordinal, interordinal, "
        "intervals, ignore, or thresholds such as 18,30; may be repeated",
    )
    parser.add_argument(
        "--scale-all", action="store_true", help="do so for every column that does not hold marks"
    )


def read_context(args: argparse.Namespace) -> "ml.Context":
    reading = given(args, f"name attributes format {CROSS_TABLE} {READING}")
    scale = dict(map(_scale, args.scale)) or False
    return ml.read_context(args.file, scale=args.scale_all or scale, **reading)


def _scale(flag: str) -> tuple[str, str | list[float]]:
    """Read COLUMN, COLUMN=KIND or COLUMN=THRESHOLDS."""
    column, _, how = flag.rpartition("=")
    if column and re.fullmatch(r"-?\d+(\.\d+)?(,-?\d+(\.\d+)?)*", how):
        return column, [float(one) for one in how.split(",")]
    return (column, how) if column and how.isalpha() else (flag, "nominal")


def cell_writer(names: Sequence[Name]) -> Callable[[int], str]:
    """Return the function that prints a bit set: with bars, or as JSON if a name holds a bar."""
    texts = [str(name) for name in names]
    if any("|" in text for text in texts):
        return lambda chosen: json.dumps(list(members(chosen, texts)), ensure_ascii=False)
    return lambda chosen: "|".join(members(chosen, texts))
