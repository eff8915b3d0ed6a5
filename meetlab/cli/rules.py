"""``meetlab rules``: list the implications or the association rules of a context."""

import argparse
from typing import Any

import meetlab as ml
from meetlab.common.names import plural
from meetlab.errors import InputError

from .context_file import add_context, cell_writer, read_context
from .options import add, given
from .output import Rows, add_output, deliver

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
    add(parser, "--min-support X", "objects, or a share such as 0.01", type=_count_or_share)
    add(parser, "--min-confidence X", "from 0 to 1 (default: 0.5)")
    add(parser, "--basis", "only the Luxenburger basis", default=None)
    add(parser, "--limit N", "the most implications to accept")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    options = given(args, "min_support min_confidence basis")
    if options and args.limit is not None:
        raise InputError("--limit is for implications; leave it out")
    context = read_context(args)
    rules: ml.Rules[Any]
    if options:
        rules = ml.association_rules(context, **options)
    else:
        rules = ml.implications(context, args.limit, args.progress)

    def rows() -> Rows:
        cell = cell_writer(context.attributes)
        yield list(rules.columns)
        for rule in rules:
            yield [*(cell(context.attribute_bits(side)) for side in rule[:2]), *rule[2:]]

    noun = "association rule" if options else "implication"
    deliver(args.paths, f"{plural(len(rules), noun)}.", rows)


def _count_or_share(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)
