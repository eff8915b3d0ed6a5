"""``meetlab rules``: list the implications or the association rules of a context."""

import argparse
import sys
from collections.abc import Iterator
from typing import Any

import meetlab as ml
from meetlab.common.names import plural
from meetlab.errors import InputError

from .context_file import add_context, cell_writer, read_context
from .options import given, whole_number
from .output import add_output, check_outputs, deliver

SUMMARY = "list the rules that hold in a context"
DESCRIPTION = """\
Print the canonical basis of a context as a tab-separated table, with bars
between the names. With --min-support, --min-confidence or --basis, print
association rules, which may have exceptions."""
EXAMPLES = """\
  meetlab rules planets.cxt -o rules.csv
  meetlab rules shop.csv --format baskets --min-support 0.01 --min-confidence 0.5"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_context(parser)
    add = parser.add_argument
    add("--min-support", metavar="X", type=_count_or_share, help="objects, or a share such as 0.01")
    add("--min-confidence", metavar="X", type=float, help="from 0 to 1 (default: 0.5)")
    add("--basis", action="store_true", default=None, help="only the Luxenburger basis")
    add("--limit", metavar="N", type=whole_number, help="the most implications to accept")
    add_output(parser, None)


def run(args: argparse.Namespace) -> None:
    check_outputs(args)
    options = given(args, "min_support min_confidence basis")
    if options and args.limit is not None:
        raise InputError("--limit is for implications; leave it out")
    context = read_context(args)
    rules: ml.Rules[Any]
    if options:
        rules = ml.association_rules(context, **options)
    else:
        rules = ml.implications(context, args.limit, sys.stderr.isatty())

    def rows() -> Iterator[list[object]]:
        cell = cell_writer(context.attributes)
        yield list(rules.columns)
        for rule in rules:
            yield [*(cell(context.attribute_bits(side)) for side in rule[:2]), *rule[2:]]

    deliver(
        args.output,
        f"{plural(len(rules), 'association rule' if options else 'implication')}.",
        rows,
    )


def _count_or_share(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)
