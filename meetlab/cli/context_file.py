"""What the commands that take a context share."""

import argparse
import json
import re
from collections.abc import Callable, Sequence

import meetlab as ml
from meetlab.common.bits import members
from meetlab.common.names import Name

from .options import CROSS_TABLE, READING, add, add_cross_table, add_file, given

_SCALE = """make attributes of a column: HOW is nominal (the default), ordinal, interordinal,
intervals, ignore, or thresholds such as 18,30; may be repeated"""


def add_context(parser: argparse.ArgumentParser) -> None:
    """Add FILE, and the flags that say how to read and scale it."""
    holds = "a .cxt, .cex or FIMI .dat file, a cross table, or pairs"
    reading = add_file(parser, holds, name="the objects' names", attributes="pairs or lists")
    add_cross_table(reading, "table, pairs, lists, lines, baskets, burmeister, cex, fimi or arff")
    add(parser, "--scale COLUMN[=HOW]", _SCALE, type=_scale, action="append", default=[])
    add(parser, "--scale-all", "do so for every column that does not hold marks")


def read_context(args: argparse.Namespace) -> "ml.Context":
    reading = given(args, f"attributes separator {CROSS_TABLE} {READING}")
    # A question's answer lists every column to scale, so --scale takes the place of --scale-all.
    return ml.read_context(args.file, scale=dict(args.scale) or args.scale_all, **reading)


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
