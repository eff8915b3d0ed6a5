"""``meetlab similarity``: compare every pair of families."""

import argparse
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import meetlab as ml
from meetlab import io
from meetlab.common.names import listing, plural
from meetlab.families.similarity import MEASURES

from .options import add_columns, add_file, add_seed, given, whole_number
from .output import add_output, check_outputs, deliver

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUMMARY = "compare families of sets, such as people's baskets or posts"
DESCRIPTION = """\
Read one family of sets for each owner, and print the similarity of every pair
as a tab-separated table. FILE has one item a row (owner, set, item), one list
of items a row, or one text a row."""
EXAMPLES = """\
  meetlab similarity baskets.csv -o similarity.xlsx -o heat-map.png
  meetlab similarity posts.csv --language ja --clusters 5 --group topic -o result.csv"""


def configure(parser: argparse.ArgumentParser) -> None:
    reading = add_file(parser, "a table (CSV, TSV, .xlsx)")
    add_columns(reading, owner="the owners", set="the sets", item="the items", text="the texts")
    reading.add_argument(
        "--sentences",
        action=argparse.BooleanOptionalAction,
        help="whether each sentence is a set (the default), or each whole text",
    )
    add = parser.add_argument
    add("--measure", choices=MEASURES, default="meet", help="default: meet")
    add("--language", choices=["en", "ja"], help="of the texts (default: en)")
    add("--max-share", metavar="X", type=float, help="drop items that more than this share have")
    add("--clusters", metavar="N", type=whole_number, help="add each owner's cluster, of N")
    add("--group", metavar="COLUMN", help="the true groups, to score the clusters against")
    add_seed(parser)
    add("--jobs", metavar="N", type=whole_number, default=1, help="processes; 0 is one a core")
    add_output(parser, "a heat map")


def run(args: argparse.Namespace) -> None:
    from meetlab.families.clustering import largest_share
    from meetlab.io.tables import read_table

    check_outputs(args)
    table = read_table(args.file, **given(args, "header delimiter sheet encoding"))
    options = "owner set item text sentences language max_share separator"
    families = ml.read_families(table, **given(args, options))
    columns = {}
    if args.group is not None:
        columns["group"] = io.read_groups(table, **given(args, "owner group"))
    matrix = ml.similarity_matrix(
        families, measure=args.measure, n_jobs=args.jobs or -1, progress=sys.stderr.isatty()
    )
    sets = sum(map(len, families.values()))
    summary = f"{plural(len(families), 'family', 'families')}, {plural(sets, 'set')}."
    if empty := [name for name, family in families.items() if not family.items]:
        summary += f" With no item: {listing(empty)}."
    if args.clusters is not None:
        found = ml.cluster(matrix, n_clusters=args.clusters, **given(args, "random_state"))
        columns["cluster"] = dict(zip(families, found.tolist(), strict=True))
        if args.group is not None:
            accuracy = ml.clustering_accuracy(columns["group"], found)
            guess = largest_share(columns["group"].values())
            summary += f" Clustering accuracy: {accuracy:.1%}. The largest group is {guess:.1%}."

    def rows() -> Iterator[list[object]]:
        yield ["", *columns, *families]
        for name, values in zip(families, matrix.to_numpy(), strict=True):
            yield [name, *(column[name] for column in columns.values()), *values.tolist()]

    def figure() -> "Figure":
        from meetlab.families import heat_map
        from meetlab.plots.heat_maps import draw_heat_maps

        # The picture names only groups, so without groups each family becomes a group of its own.
        groups = next(iter(columns.values()), {name: name for name in families})
        title = MEASURES[args.measure]
        return draw_heat_maps({title: heat_map(matrix, groups)}, {title: summary})

    deliver(args.output, summary, rows, figure)
