"""``meetlab crossings``: order a label graph so that few edges cross."""

import argparse
from collections.abc import Iterator

import meetlab as ml
from meetlab.common.names import plural

from .options import CROSS_TABLE, READING, add_columns, add_cross_table, add_file, add_seed, given
from .output import add_output, check_outputs, deliver

SUMMARY = "order objects and labels so that few edges cross"
DESCRIPTION = """\
Order the objects and the labels of a two-layer graph so that few edges cross,
and print both orders as a tab-separated table: side, position, name."""
EXAMPLES = """\
  meetlab crossings films.csv -o order.xlsx -o drawing.png
  meetlab crossings instance.gr --fixed labels --method exact"""

METHODS = ("auto", "barycenter", "median", "spectral", "sifting", "exact")


def configure(parser: argparse.ArgumentParser) -> None:
    reading = add_file(parser, "a table of objects and labels, or a PACE .gr graph")
    add_columns(reading, name="the objects", year="years", weight="edge weights")
    add_cross_table(reading)
    add = reading.add_argument
    add("--labels", metavar="COLUMN", action="append", help="a column of labels; may be repeated")
    add("--weight-all", action="store_true", help="every number of a cross table is a weight")
    reading.add_argument(
        "--format",
        metavar="NAME",
        help="pairs, lists, lines, table, baskets, pace, burmeister, cex or arff",
    )
    parser.add_argument("--method", choices=METHODS, help="default: auto")
    parser.add_argument(
        "--fixed", choices=["objects", "labels"], help="a side that keeps the order of FILE"
    )
    add_seed(parser)
    add_output(parser, "the drawing")


def run(args: argparse.Namespace) -> None:
    check_outputs(args)
    reading = given(args, f"name labels year weight format {CROSS_TABLE} {READING}")
    reading |= {"weight": True} if args.weight_all else {}
    graph = ml.read_label_graph(args.file, **reading)
    drawing = ml.minimize_crossings(graph, **given(args, "method fixed random_state"))
    before = ml.count_crossings(graph)

    def rows() -> Iterator[list[object]]:
        yield ["side", "position", "name"]
        for side, names in [("object", drawing.objects), ("label", drawing.labels)]:
            yield from ([side, position, name] for position, name in enumerate(names, 1))

    summary = (
        f"{plural(len(graph.objects), 'object')}, {plural(len(graph.labels), 'label')}. "
        f"Crossings: {drawing.crossings:,.15g} (in the file's order: {before:,.15g})."
    )
    deliver(args.output, summary, rows, lambda: ml.drawing_figure(graph, drawing))
