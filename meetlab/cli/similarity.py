"""``meetlab similarity``: compare every pair of families."""

import argparse

import meetlab as ml
from meetlab.common.names import listing, plural
from meetlab.families.similarity import MEASURES

from .options import READING, add, add_file, add_yes_or_no, given
from .output import Picture, Rows, add_output, deliver

SUMMARY = "compare families of sets, such as people's baskets or posts"
DESCRIPTION = """\
Read one family of sets for each owner, and print the similarity of every pair
as a tab-separated table. FILE has one item a row (owner, set, item), one list
of items a row, or one text a row."""
EXAMPLES = """\
  meetlab similarity baskets.csv -o similarity.xlsx -o heat-map.png
  meetlab similarity posts.csv --language ja --clusters 5 --group topic -o result.csv"""


def configure(parser: argparse.ArgumentParser) -> None:
    columns = {"owner": "the owners", "set": "the sets", "item": "the items", "text": "the texts"}
    reading = add_file(parser, "a table (CSV, TSV, .xlsx)", **columns)
    sentences = "whether each sentence is a set (the default), or each whole text"
    add_yes_or_no(reading, "--sentences", sentences)
    add(parser, "--measure", "default: meet", choices=MEASURES, default="meet")
    add(parser, "--language", "of the texts (default: en)", choices=["en", "ja"])
    add(parser, "--max-share X", "drop items that more than this share have")
    add(parser, "--clusters N", "add each owner's cluster, of N")
    add(parser, "--group COLUMN", "the true groups, to score the clusters against")
    add(parser, "--seed N", "default: 0")
    add(parser, "--jobs N", "processes; 0 is one a core", default=1)
    add_output(parser, "a heat map")


def run(args: argparse.Namespace) -> None:
    from meetlab.families.clustering import largest_share

    table = ml.io.read_table(args.file, **given(args, READING))
    options = "owner set item text sentences language max_share separator"
    families = ml.read_families(table, **given(args, options))
    columns = {}
    if args.group is not None:
        columns["group"] = ml.io.read_groups(table, **given(args, "owner group"))
    comparing = given(args, "measure progress")
    matrix = ml.similarity_matrix(families, n_jobs=args.jobs or -1, **comparing)
    sets = sum(map(len, families.values()))
    summary = f"{plural(len(families), 'family', 'families')}, {plural(sets, 'set')}."
    if empty := [name for name, family in families.items() if not family.items]:
        summary += f" With no item: {listing(empty)}."
    if args.clusters is not None:
        found = ml.cluster(matrix, **given(args, "n_clusters random_state"))
        columns["cluster"] = dict(zip(families, found.tolist(), strict=True))
        if args.group is not None:
            accuracy = ml.clustering_accuracy(columns["group"], found)
            guess = largest_share(columns["group"].values())
            summary += f" Clustering accuracy: {accuracy:.1%}. The largest group is {guess:.1%}."

    def rows() -> Rows:
        yield ["", *columns, *families]
        for name, values in zip(families, matrix.to_numpy(), strict=True):
            yield [name, *(column[name] for column in columns.values()), *values.tolist()]

    def figure() -> Picture:
        from meetlab.plots.heat_maps import draw_heat_maps

        # The picture names only groups, so without groups each family becomes a group of its own.
        groups = next(iter(columns.values()), {name: name for name in families})
        title = MEASURES[args.measure]
        return draw_heat_maps({title: ml.families.heat_map(matrix, groups)}, {title: summary})

    deliver(args.paths, summary, rows, figure)
