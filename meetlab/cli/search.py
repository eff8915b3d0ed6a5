"""``meetlab search``: find related objects with surprising labels."""

import argparse
import json
from collections.abc import Iterator

import meetlab as ml
from meetlab.errors import InputError

from .options import READING, add_columns, add_file, as_flags, given, whole_number
from .output import add_output, check_outputs, deliver

SUMMARY = "find related texts whose labels surprise"
DESCRIPTION = """\
Find groups of objects whose texts are near the query's but whose labels differ,
and print them, best first, with the words that each group shares."""
EXAMPLES = """\
  meetlab search films.csv "Toy Story"
  meetlab search films.csv "Jurassic Park" --about dinosaurs
  meetlab search films.csv "a robot is stranded on a distant planet" --top 3 --json"""


def configure(parser: argparse.ArgumentParser) -> None:
    reading = add_file(parser, "a table with a name, a text and labels on each row")
    parser.add_argument("query", metavar="QUERY", help="a name from FILE, or free text")
    add_columns(reading, name="the names", text="the texts", labels="the labels", year="years")
    add = parser.add_argument
    add("--top", metavar="N", type=whole_number, help="the most groups to show (default: 10)")
    add("--free-text", action="store_true", help="never take QUERY for a name")
    add(
        "--query-label",
        metavar="LABEL",
        action="append",
        help="a label of the query, in place of those in FILE or predicted; may be repeated",
    )
    add("--about", metavar="WORDS", help="words that steer the query")
    add("--difference", metavar="X", type=float, help="the weight of other labels (default: 0.4)")
    objectives = ["telling", "nearest", "max-min"]
    add("--objective", choices=objectives, help="how to rank (default: telling)")
    add("--relaxed", action="store_true", help="draw the groups from the whole collection")
    add("--delta-m", metavar="X", type=float, help="relevant within this distance between texts")
    add("--delta-l", metavar="X", type=float, help="far beyond this distance in label space")
    add("--min-extent", metavar="N", type=whole_number, help="the fewest members of a group")
    add("--min-intent", metavar="N", type=whole_number, help="the fewest shared words")
    add(
        "--dimensions",
        metavar="N",
        type=whole_number,
        help="use a spectral label space of N dimensions, not the label line",
    )
    add("--json", action="store_true", help="print JSON")
    add_output(parser, None)


def run(args: argparse.Namespace) -> None:
    check_outputs(args)
    reading = given(args, f"name text labels year {READING}")
    collection = ml.read_collection(args.file, **reading)
    search = ml.SurpriseSearch()
    if args.dimensions is not None:
        search.set_params(embedding="spectral", n_components=args.dimensions)
    query = {"text" if args.free_text else "q": args.query}
    options = given(args, "top objective delta_m delta_l min_extent min_intent about difference")
    options["relaxed"] = args.relaxed
    # An error about the search's `labels` or `text` must name the query's flags, since --labels and
    # --text choose columns of FILE.
    flags = as_flags(args, labels="query_label", text="free_text")
    try:
        result = search.fit(collection).search(**query, labels=args.query_label, **options)
    except InputError as error:
        raise InputError(error.message.worded(flags)) from None
    result = result.worded(flags)

    def rows() -> Iterator[list[object]]:
        yield ["rank", "words", "name", "labels", "surprising", "intent"]
        for rank, group in enumerate(result, 1):
            words, intent = ("|".join(map(str, part)) for part in (group.words, group.intent))
            for name, labels in zip(group.members, group.labels, strict=True):
                mark = "X" if name in group.surprising else ""
                yield [rank, words, name, "|".join(map(str, labels)), mark, intent]

    if args.output:
        deliver(args.output, None, rows)
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if args.json else result)
