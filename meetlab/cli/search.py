"""``meetlab search``: find related objects with surprising labels."""

import argparse
import json

import meetlab as ml
from meetlab.errors import InputError

from .options import READING, add, add_file, as_flags, given
from .output import Rows, add_output, deliver

SUMMARY = "find related texts whose labels surprise"
DESCRIPTION = """\
Find groups of objects whose texts are near the query's but whose labels differ,
and print them, best first, with the words that each group shares."""
EXAMPLES = """\
  meetlab search films.csv "Toy Story"
  meetlab search films.csv "Jurassic Park" --about dinosaurs
  meetlab search films.csv "a robot is stranded on a distant planet" --top 3 --json"""


def configure(parser: argparse.ArgumentParser) -> None:
    columns = {"name": "the names", "text": "the texts", "labels": "the labels", "year": "years"}
    add_file(parser, "a table with a name, a text and labels on each row", **columns)
    add(parser, "query QUERY", "a name from FILE, or free text")
    add(parser, "--top N", "the most groups to show (default: 10)")
    add(parser, "--free-text", "never take QUERY for a name")
    label = "a label of the query, in place of those in FILE or predicted; may be repeated"
    add(parser, "--query-label LABEL", label, action="append")
    add(parser, "--about WORDS", "words that steer the query")
    add(parser, "--difference X", "the weight of other labels (default: 0.4)")
    objectives = ["telling", "nearest", "max-min"]
    add(parser, "--objective", "how to rank (default: telling)", choices=objectives)
    add(parser, "--relaxed", "draw the groups from the whole collection")
    add(parser, "--delta-m X", "relevant within this distance between texts")
    add(parser, "--delta-l X", "far beyond this distance in label space")
    add(parser, "--min-extent N", "the fewest members of a group")
    add(parser, "--min-intent N", "the fewest shared words")
    add(parser, "--dimensions N", "use a spectral label space of N dimensions, not the label line")
    add(parser, "--json", "print JSON")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    reading = given(args, f"name text labels year separator {READING}")
    collection = ml.read_collection(args.file, **reading)
    space = given(args, "n_components")
    search = ml.SurpriseSearch(embedding="spectral", **space) if space else ml.SurpriseSearch()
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

    def rows() -> Rows:
        yield ["rank", "words", "name", "labels", "surprising", "intent"]
        for rank, group in enumerate(result, 1):
            words, intent = ("|".join(map(str, part)) for part in (group.words, group.intent))
            for name, labels in zip(group.members, group.labels, strict=True):
                mark = "X" if name in group.surprising else ""
                yield [rank, words, name, "|".join(map(str, labels)), mark, intent]

    if args.paths:
        deliver(args.paths, "", rows)
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if args.json else result)
