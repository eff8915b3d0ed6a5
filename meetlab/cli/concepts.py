"""``meetlab concepts``: list the formal concepts of a context."""

import argparse
from collections.abc import Iterator

import meetlab as ml
from meetlab.common.names import plural

from .context_file import add_context, cell_writer, read_context
from .options import given, whole_number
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
    add_context(parser)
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
    context = read_context(args)
    sizes = given(args, "min_extent min_intent limit")
    found = ml.concepts(context, **sizes)

    def rows() -> Iterator[list[object]]:
        objects, attributes = cell_writer(context.objects), cell_writer(context.attributes)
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
