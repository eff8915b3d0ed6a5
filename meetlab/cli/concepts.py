"""``meetlab concepts``: list the formal concepts of a context."""

import argparse

import meetlab as ml
from meetlab.common.names import plural

from .context_file import add_context, cell_writer, read_context
from .options import add, given
from .output import Rows, add_output, deliver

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
    add(parser, "--min-extent N", "keep concepts with at least N objects")
    add(parser, "--min-intent N", "keep concepts with at least N attributes")
    add(parser, "--limit N", "stop with an error if there are more than N concepts")
    add(parser, "--count", "print only how many there are")
    add_output(parser, "the lattice")


def run(args: argparse.Namespace) -> None:
    context = read_context(args)
    sizes = given(args, "min_extent min_intent limit")
    found = ml.concepts(context, **sizes)

    def rows() -> Rows:
        objects, attributes = cell_writer(context.objects), cell_writer(context.attributes)
        yield ["objects", "attributes", "extent", "intent"]
        for extent, intent in zip(found.extent_bits(), found.intent_bits(), strict=True):
            yield [extent.bit_count(), intent.bit_count(), objects(extent), attributes(intent)]

    counted = {"object": context.objects, "attribute": context.attributes, "concept": found}
    summary = ", ".join(plural(len(things), noun) for noun, things in counted.items()) + "."
    if args.paths or not args.count:
        deliver(args.paths, summary, rows, lambda: ml.hasse_diagram(ml.Lattice(context, **sizes)))
    else:
        print(len(found))
