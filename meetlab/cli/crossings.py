"""``meetlab crossings``: order a label graph so that few edges cross."""

import argparse

import meetlab as ml
from meetlab.common.names import plural

from .options import CROSS_TABLE, READING, add, add_cross_table, add_file, given
from .output import Rows, add_output, deliver

SUMMARY = "order objects and labels so that few edges cross"
DESCRIPTION = """\
Order the objects and the labels of a two-layer graph so that few edges cross,
and print both orders as a tab-separated table: side, position, name."""
EXAMPLES = """\
  meetlab crossings films.csv -o order.xlsx -o drawing.png
  meetlab crossings instance.gr --fixed labels --method exact"""

METHODS = ("auto", "barycenter", "median", "spectral", "sifting", "exact")


def configure(parser: argparse.ArgumentParser) -> None:
    holds = "a table of objects and labels, or a PACE .gr graph"
    reading = add_file(parser, holds, name="the objects", year="years", weight="edge weights")
    add_cross_table(reading, "pairs, lists, lines, table, baskets, pace, burmeister, cex or arff")
    add(reading, "--labels COLUMN", "a column of labels; may be repeated", action="append")
    add(reading, "--weight-all", "every number of a cross table is a weight")
    add(parser, "--method", "default: auto", choices=METHODS)
    add(parser, "--fixed", "a side that keeps the order of FILE", choices=["objects", "labels"])
    add(parser, "--seed N", "default: 0")
    add_output(parser, "the drawing")


def run(args: argparse.Namespace) -> None:
    reading = given(args, f"labels year weight separator {CROSS_TABLE} {READING}")
    reading |= {"weight": True} if args.weight_all else {}
    graph = ml.read_label_graph(args.file, **reading)
    drawing = ml.minimize_crossings(graph, **given(args, "method fixed random_state"))
    before = ml.count_crossings(graph)

    def rows() -> Rows:
        yield ["side", "position", "name"]
        for side, names in [("object", drawing.objects), ("label", drawing.labels)]:
            yield from ([side, position, name] for position, name in enumerate(names, 1))

    sizes = f"{plural(len(graph.objects), 'object')}, {plural(len(graph.labels), 'label')}"
    counts = f"Crossings: {drawing.crossings:,.15g} (in the file's order: {before:,.15g})"
    deliver(args.paths, f"{sizes}. {counts}.", rows, lambda: ml.drawing_figure(graph, drawing))
