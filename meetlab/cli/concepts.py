"""``meetlab concepts``: list the formal concepts of a context."""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence

import meetlab as ml
from meetlab.common.bits import members
from meetlab.common.names import Name, plural

from .options import READING, add_columns, add_file, given, whole_number
from .output import add_output, check_outputs, deliver

SUMMARY = "list the formal concepts of a context"
DESCRIPTION = """\
Print every concept of a context as a tab-separated table, from the largest
extent to the smallest, with bars between the names."""
EXAMPLES = """\
  meetlab concepts planets.cxt -o concepts.csv -o lattice.svg
  meetlab concepts survey.xlsx --scale colour --scale age=18,30 --min-extent 10
  meetlab concepts mushroom.cxt --count"""


def configure(parser: argparse.ArgumentParser) -> None:
    reading = add_file(parser, "a .cxt, .cex or FIMI .dat file, a cross table, or pairs")
    add_columns(reading, objects="the objects' names", attributes="pairs or lists")
    reading.add_argument(
        "--no-objects", dest="objects", action="store_const", const=False, help="number the rows"
    )
    reading.add_argument(
        "--format",
        metavar="NAME",
        help="table, pairs, lists, baskets, burmeister, cex, fimi or arff",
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
    for flag, meaning in [
        ("--min-extent", "keep concepts with at least N objects"),
        ("--min-intent", "keep concepts with at least N attributes"),
        ("--limit", "stop with an error if there are more than N concepts"),
    ]:
        parser.add_argument(flag, metavar="N", type=whole_number, help=meaning)
    parser.add_argument("--count", action="store_true", help="print only how many there are")
    add_output(parser, "the lattice")


def run(args: argparse.Namespace) -> None:
    check_outputs(args)
    reading = given(args, f"objects attributes format {READING}")
    context = ml.read_context(
        args.file, scale=args.scale_all or dict(map(_scale, args.scale)), **reading
    )
    sizes = given(args, "min_extent min_intent limit")
    found = ml.concepts(context, **sizes)

    def rows() -> Iterator[list[object]]:
        objects, attributes = _cell_writer(context.objects), _cell_writer(context.attributes)
        yield ["objects", "attributes", "extent", "intent"]
        for extent, intent in zip(found.extent_bits(), found.intent_bits(), strict=True):
            yield [extent.bit_count(), intent.bit_count(), objects(extent), attributes(intent)]

    summary = (
        f"{plural(len(context.objects), 'object')}, "
        f"{plural(len(context.attributes), 'attribute')}, {plural(len(found), 'concept')}."
    )
    if args.output or not args.count:
        deliver(args.output, summary, rows, lambda: ml.hasse_diagram(ml.Lattice(context, **sizes)))
    else:
        print(len(found))


def _scale(flag: str) -> tuple[str, str | list[float]]:
    """Read COLUMN, COLUMN=KIND or COLUMN=THRESHOLDS."""
    column, _, how = flag.rpartition("=")
    if column and re.fullmatch(r"-?\d+(\.\d+)?(,-?\d+(\.\d+)?)*", how):
        return column, [float(one) for one in how.split(",")]
    return (column, how) if column and how.isalpha() else (flag, "nominal")


def _cell_writer(names: Sequence[Name]) -> Callable[[int], str]:
    """Return the function that prints a bit set: with bars, or as JSON if a name holds a bar."""
    texts = [str(name) for name in names]
    if any("|" in text for text in texts):
        return lambda chosen: json.dumps(list(members(chosen, texts)), ensure_ascii=False)
    return lambda chosen: "|".join(members(chosen, texts))
