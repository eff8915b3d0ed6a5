"""Every public function, widget and command: small, usual, and ten times the usual size.

A row is (name, what the job needs, call). The need says how much longer ten times the input may
take: LINEAR, PAIRS, or OUTPUT, for which the call returns the size of its output.
"""

import resource
import subprocess
import sys
import tempfile
from collections import deque
from functools import cache, partial
from io import BytesIO
from itertools import islice

import pandas as pd
from IPython.core.interactiveshell import InteractiveShell

import meetlab as ml
from meetlab import datasets
from meetlab.families import all_pairs
from meetlab.surprise._model import word_cues
from meetlab.widgets.controls import Event, Upload

from .harness import DATA, print_table, seconds, timed
from .inputs import SEED, SIZES, Inputs

LINEAR, PAIRS, OUTPUT = "linear: 10×", "pairs: 100×", "output"


def count(items):
    return sum(1 for _ in items)


def first_fit(collection, *settings):
    """Fit without the stems that an earlier run remembered."""
    word_cues._stem.cache_clear()
    return ml.SurpriseSearch(*settings).fit(collection)


def first_time(function, *arguments, **options):
    """Call without the similarities that an earlier run remembered."""
    all_pairs._latest_matrix.cache_clear()
    return function(*arguments, **options)


def painted(figure):
    figure.savefig(BytesIO(), format="png")


def twenty(steps):
    deque(islice(steps, 20), 0)


def jaccard_matrix(families):
    return ml.similarity_matrix(families, measure="jaccard")


FAMILIES = [
    ("Family", LINEAR, lambda x: ml.Family(x.set_lists[0])),
    ("Family.parse", LINEAR, lambda x: ml.Family.parse(x.notation)),
    ("Family.notation", LINEAR, lambda x: ml.Family(x.pair[0].sets).notation()),
    ("meet", PAIRS, lambda x: ml.meet(*x.pair)),
    ("meet_steps, with 20 sets", LINEAR, lambda x: count(ml.meet_steps(x.pair[0], twenty_sets(x)))),
    ("meet_similarity", PAIRS, lambda x: ml.meet_similarity(*x.pair)),
    ("jaccard_similarity", LINEAR, lambda x: ml.jaccard_similarity(*(F.sets for F in x.pair))),
    ("similarity_matrix", PAIRS, lambda x: ml.similarity_matrix(x.families, progress=False)),
    (
        "similarity_matrix, Jaccard",
        PAIRS,
        lambda x: ml.similarity_matrix(x.families, None, "jaccard"),
    ),
    ("cluster", PAIRS, lambda x: ml.cluster(x.similarities, 3)),
    ("clustering_accuracy", LINEAR, lambda x: ml.clustering_accuracy(x.groups, x.groups)),
    ("compare_measures", PAIRS, lambda x: first_time(ml.compare_measures, x.families, x.groups)),
    (
        "compare_measures, with one's own",
        PAIRS,
        lambda x: first_time(
            ml.compare_measures, x.families, x.groups, measures={"mine": jaccard_matrix}
        ),
    ),
    ("nearest_families", LINEAR, lambda x: ml.nearest_families(x.set_lists[0][:200], x.families)),
    ("drop_common_items", LINEAR, lambda x: ml.drop_common_items(x.families)),
    ("families_from_table", LINEAR, lambda x: ml.families_from_table(x.long_table)),
    ("families_from_texts", LINEAR, lambda x: ml.families_from_texts(x.posts)),
    ("family_from_text", LINEAR, lambda x: ml.family_from_text(x.prose)),
]


def twenty_sets(x):
    return x.set_lists[1][:20]


def ordering(method):
    return lambda x: ml.minimize_crossings(x.graph, method)


GRAPHS = [
    ("LabelGraph", LINEAR, lambda x: ml.LabelGraph(x.labelled)),
    ("LabelGraph, from a context", LINEAR, lambda x: ml.LabelGraph(x.context)),
    ("LabelGraph.from_matrix", LINEAR, lambda x: ml.LabelGraph.from_matrix(x.graph.matrix)),
    ("LabelGraph.from_pairs", LINEAR, lambda x: ml.LabelGraph.from_pairs(x.graph.edges)),
    ("LabelGraph.from_networkx", LINEAR, lambda x: ml.LabelGraph.from_networkx(x.network)),
    ("LabelGraph.to_networkx", LINEAR, lambda x: x.graph.to_networkx()),
    ("LabelGraph.to_pandas", LINEAR, lambda x: x.graph.to_pandas()),
    ("count_crossings", LINEAR, lambda x: ml.count_crossings(x.graph)),
    ("linear_arrangement_cost", LINEAR, lambda x: ml.linear_arrangement_cost(x.graph)),
    ("minimize_crossings", LINEAR, ordering("auto")),
    ("minimize_crossings, barycenter", LINEAR, ordering("barycenter")),
    ("minimize_crossings, median", LINEAR, ordering("median")),
    ("minimize_crossings, spectral", LINEAR, ordering("spectral")),
    (
        "minimize_crossings, one side",
        LINEAR,
        lambda x: ml.minimize_crossings(x.graph, fixed="labels"),
    ),
    (
        "minimize_crossings, sifting, drawn",
        PAIRS,
        lambda x: ml.minimize_crossings(x.drawn_graph, "sifting"),
    ),
    ("ordering_steps, first 20", LINEAR, lambda x: twenty(ml.ordering_steps(x.graph))),
    ("barycenter_iteration, first 20", LINEAR, lambda x: twenty(ml.barycenter_iteration(x.graph))),
    ("fiedler_vector", LINEAR, lambda x: ml.fiedler_vector(x.graph)),
    ("spectral_embedding", LINEAR, lambda x: ml.spectral_embedding(x.graph)),
    ("drawing_figure", LINEAR, lambda x: painted(ml.drawing_figure(x.graph))),
]


def stabilities(lattice):
    return map(lattice.stability, range(len(lattice)))


def explored(context, **options):
    exploration = ml.Exploration(context, **options)
    for _ in range(50):
        if exploration.question:
            exploration.accept()


CONTEXTS = [
    ("Context", LINEAR, lambda x: ml.Context(x.table)),
    ("Context.from_matrix", LINEAR, lambda x: ml.Context.from_matrix(x.crosses)),
    (
        "scale",
        LINEAR,
        lambda x: ml.scale(pd.DataFrame(x.crosses).add_prefix("a"), {"a0": "nominal"}),
    ),
    ("scale, of dates and numbers", LINEAR, lambda x: ml.scale(x.measurements, "ordinal")),
    ("Context, from a graph", LINEAR, lambda x: ml.Context(x.graph)),
    ("Context, from a DataFrame", LINEAR, lambda x: ml.Context(x.context.to_pandas())),
    ("Context.to_latex", LINEAR, lambda x: x.context.to_latex()),
    ("Context.intent", LINEAR, lambda x: x.context.intent(x.context.objects)),
    ("Context.extent", LINEAR, lambda x: x.context.extent(x.context.attributes[:1])),
    (
        "Context.restrict",
        LINEAR,
        lambda x: x.context.restrict(x.context.objects[::2], x.context.attributes[::2]),
    ),
    ("Context.to_pandas", LINEAR, lambda x: x.context.to_pandas()),
    ("concepts", OUTPUT, lambda x: len(ml.concepts(x.context.restrict()))),
    ("concepts, reading the names", OUTPUT, lambda x: sum(len(A) + len(B) for A, B in x.concepts)),
    # FCFIND's output is counted in steps, since its work follows its tree and not its concepts.
    (
        "fcfind_steps, one far object",
        OUTPUT,
        lambda x: count(ml.fcfind_steps(x.context, ["object 1"])),
    ),
    ("fcfind, one far object", PAIRS, lambda x: count(ml.fcfind(x.context, ["object 1"]))),
    ("implications", OUTPUT, lambda x: len(ml.implications(x.context))),
    ("association_rules", PAIRS, lambda x: ml.association_rules(x.context, 0.02)),
    (
        "association_rules, basis",
        PAIRS,
        lambda x: ml.association_rules(x.context, 0.02, basis=True),
    ),
    ("Exploration, 50 answers", PAIRS, lambda x: explored(x.context)),
    (
        "Exploration, 50 answers with background",
        PAIRS,
        lambda x: explored(x.context, background=list(x.basis)[::2]),
    ),
    ("Lattice.stability", PAIRS, lambda x: x.lattice.stability(1)),
    ("Lattice.stability, of every concept", OUTPUT, lambda x: count(stabilities(x.lattice))),
    ("Lattice.covers", OUTPUT, lambda x: len(ml.Lattice(x.context).covers)),
    ("Lattice.join", LINEAR, lambda x: x.lattice.join(1, 2)),
    ("Lattice.to_networkx", OUTPUT, lambda x: x.lattice.to_networkx().number_of_edges()),
    ("hasse_diagram, top 40", LINEAR, lambda x: painted(ml.hasse_diagram(x.lattice, top=40))),
]

SEARCH = [
    ("Collection", LINEAR, lambda x: ml.Collection(*x.records)),
    ("Collection.label_graph", LINEAR, lambda x: x.collection.label_graph()),
    ("SurpriseSearch.fit", LINEAR, lambda x: first_fit(x.collection)),
    (
        "SurpriseSearch.fit, on labels",
        LINEAR,
        lambda x: first_fit(x.collection, "labels"),
    ),
    ("SurpriseSearch.vectorize", LINEAR, lambda x: x.search.vectorize(x.records[1])),
    ("SurpriseSearch.search", LINEAR, lambda x: x.search.search("object 1")),
    (
        "SurpriseSearch.search, max-min",
        LINEAR,
        lambda x: x.search.search("object 1", objective="max-min"),
    ),
    ("SurpriseSearch.search, relaxed", LINEAR, lambda x: x.search.search("object 1", relaxed=True)),
    ("SurpriseSearch.concepts", LINEAR, lambda x: x.search.concepts("object 1", *x.thresholds)),
    (
        "compare_searches",
        LINEAR,
        lambda x: ml.compare_searches(x.collection, {"default": {}}, queries=20, progress=False),
    ),
    ("SurpriseSearch.locate", LINEAR, lambda x: x.search.locate(text=x.records[1][0])),
    ("SurpriseSearch.label_distances", LINEAR, lambda x: x.search.label_distances(x.queries)),
    ("SurpriseSearch.predict", LINEAR, lambda x: x.search.predict(x.queries)),
    ("surprise_auc, one split", PAIRS, lambda x: ml.surprise_auc(x.collection, n_splits=1)),
]


def writing(name):
    return lambda x: ml.write_context(x.context, x.folder / name)


FILES = [
    ("read_context, .cxt", LINEAR, lambda x: ml.read_context(x.file("context.cxt"))),
    ("read_context, .dat", LINEAR, lambda x: ml.read_context(x.file("context.dat"))),
    ("read_context, .csv", LINEAR, lambda x: ml.read_context(x.file("context.csv"))),
    ("read_context, .xlsx", LINEAR, lambda x: ml.read_context(x.file("context.xlsx"))),
    ("read_context, .cex", LINEAR, lambda x: ml.read_context(x.file("context.cex"))),
    ("read_context, sparse .arff", LINEAR, lambda x: ml.read_context(x.file("sparse.arff"))),
    (
        "read_context, baskets",
        LINEAR,
        lambda x: ml.read_context(x.file("shop.txt"), format="baskets"),
    ),
    ("write_context, .cxt", LINEAR, writing("out.cxt")),
    ("write_context, .csv", LINEAR, writing("out.csv")),
    ("write_context, .xlsx", LINEAR, writing("out.xlsx")),
    ("read_label_graph, .csv", LINEAR, lambda x: ml.read_label_graph(x.file("graph.csv"))),
    ("read_label_graph, .xlsx", LINEAR, lambda x: ml.read_label_graph(x.file("graph.xlsx"))),
    ("read_collection", LINEAR, lambda x: ml.read_collection(x.file("texts.csv"))),
    ("read_families", LINEAR, lambda x: ml.read_families(x.file("baskets.csv"))),
    ("read_groups", LINEAR, lambda x: ml.read_groups(x.file("baskets.csv"))),
    ("make_families", LINEAR, lambda x: datasets.make_families(SEED, n_per_group=x.drawn)),
    ("make_label_graph", LINEAR, lambda x: datasets.make_label_graph(x.nodes, 40, SEED)),
    ("load_addresses", LINEAR, lambda x: datasets.load_addresses(x.owners)),
]

FUNCTIONS = {
    "Families": FAMILIES,
    "Label graphs": GRAPHS,
    "Contexts": CONTEXTS,
    "Search": SEARCH,
    "Files and data": FILES,
}

WIDGETS = [
    ("MeetExplorer", PAIRS, lambda x: ml.MeetExplorer(*x.drawn_pair)),
    ("CrossingExplorer", PAIRS, lambda x: ml.CrossingExplorer(x.drawn_graph)),
    ("FCFindStepper", PAIRS, lambda x: ml.FCFindStepper(x.drawn_context)),
    ("AttributeExplorer", PAIRS, lambda x: ml.AttributeExplorer(x.drawn_context)),
    ("LatticeExplorer", PAIRS, lambda x: ml.LatticeExplorer(x.drawn_context)),
    ("ClusterExplorer", PAIRS, lambda x: first_time(ml.ClusterExplorer, *x.drawn_families)),
    ("SurpriseExplorer", LINEAR, lambda x: ml.SurpriseExplorer(x.search, "object 1")),
]

# The widgets that load a file, with the file that each is given.
UPLOADS = {
    "CrossingExplorer": "graph.csv",
    "FCFindStepper": "context.csv",
    "AttributeExplorer": "context.csv",
    "LatticeExplorer": "context.csv",
    "SurpriseExplorer": "texts.csv",
}

COMMANDS = [
    ("similarity", PAIRS, lambda x: [x.file("baskets.csv")]),
    ("crossings", LINEAR, lambda x: [x.file("graph.csv")]),
    ("concepts", PAIRS, lambda x: [x.file("context.cxt")]),
    ("rules", PAIRS, lambda x: [x.file("context.cxt")]),
    ("search", LINEAR, lambda x: [x.file("texts.csv"), "object 1"]),
    ("assign", LINEAR, lambda x: ["5", "--roster", x.file("roster.csv"), "-o", "handout"]),
    ("worksheet", LINEAR, lambda x: ["--lesson", "5", "--roster", x.file("roster.csv")]),
    ("grade", LINEAR, lambda x: [x.file("handins"), "--lesson", "5", "-o", "grades.csv"]),
    # The second run finds that no hand-in has changed.
    ("grade", LINEAR, lambda x: [x.file("handins"), "--lesson", "5", "-o", "grades.csv"]),
    ("export", LINEAR, lambda x: ["pages", "--lessons", x.file("course")]),
    ("export", LINEAR, lambda x: ["live", "--lessons", x.file("course"), "--live"]),
]
# `lab` hands over to JupyterLab, which stops at once when asked for its version.
UNSIZED_COMMANDS = [["--help"], ["lab", "lessons", "--version"], ["export", "site"]]


def fetch_films(folder):
    archive = DATA / "films" / "MovieSummaries.tar.gz"
    return datasets.fetch_films(archive, cache=folder, progress=False)


def set_exercises(_):
    return [repr(ml.exercise(name, SEED)) for name in ml.exercises.catalogue().names]


UNSIZED = [
    ("load_davis", lambda _: datasets.load_davis()),
    ("load_planets", lambda _: datasets.load_planets()),
    ("load_film_themes", lambda _: datasets.load_film_themes()),
    ("load_films", lambda _: datasets.load_films()),
    ("address_sentences", lambda _: datasets.address_sentences(1961)),
    ("fetch_films, from a local archive", fetch_films),
    ("source", lambda _: ml.source(ml.meet_steps)),
    ("exercise, setting each one", set_exercises),
    ("load_ipython_extension", lambda _: ml.load_ipython_extension(InteractiveShell.instance())),
]

START_UP = {
    "nothing": "pass",
    "import numpy": "import numpy",
    "import meetlab": "import meetlab",
    "first meet": "import meetlab as ml; ml.meet('{abc, ac}', '{ab, cf}')",
    "first Context": "import meetlab as ml; ml.Context({1: ['a']})",
    "first minimize_crossings": (
        "import meetlab as ml; ml.minimize_crossings(ml.LabelGraph({1: ['a', 'b'], 2: ['a']}))"
    ),
}


def measure(call, x):
    """Return (seconds, result), repeating a call that is quick or had to make its input."""
    made = x.made()
    first = timed(lambda: call(x), most=1)
    if first[0] > 1 and x.made() == made:
        return first
    again = timed(lambda: call(x), budget=0.1, most=5)
    return min(first[0], again[0]), again[1]


def growth(need, measured):
    """Format the times at the three sizes, their growth, and the growth that the job needs."""
    times, results = zip(*measured, strict=True)
    if need == OUTPUT:
        need = f"output: {results[2] / results[1]:.0f}×"
    return *map(seconds, times), f"{times[2] / times[1]:.1f}×", need


def function_rows(jobs, sizes):
    for name, need, call in jobs:
        call(sizes[0])  # an untimed first call, to import the libraries
        yield name, *growth(need, [measure(call, x) for x in sizes])


def upload(name, x):
    """Do what the import panel does: try a file, and then use it."""
    widget, path = getattr(ml, name)(), x.file(UPLOADS[name])
    widget._handle(Event("upload", Upload(path.name, path.read_bytes())))
    widget._handle(Event("import apply"))
    widget.close()


def widget_rows(sizes):
    for name, need, make in WIDGETS:
        widgets = cache(make)

        def display(x, make=make):
            widget = make(x)
            widget._repr_mimebundle_()
            widget.close()

        parts = [
            (f"{name}, displayed", need, display),
            (f"{name}.figure", need, lambda x, w=widgets: painted(w(x).figure())),
            (f"{name}.to_html", need, lambda x, w=widgets: w(x).to_html(x.folder / "page.html")),
            (f"{name}.to_code", LINEAR, lambda x, w=widgets: w(x).to_code()),
        ]
        if name in UPLOADS:
            parts.append((f"{name}, loading a file", need, partial(upload, name)))
        for x in sizes:
            widgets(x)
        yield from function_rows(parts, sizes)
        for x in sizes:
            widgets(x).close()


def child_seconds(arguments, folder, runs=1):
    """Return the least CPU time of Python with these arguments, its own children included."""
    times = []
    for _ in range(runs):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def command_rows(sizes):
    for name, need, arguments in COMMANDS:
        times = [child_seconds(["-m", "meetlab", name, *arguments(x)], x.folder) for x in sizes]
        flags = " --live" if "--live" in arguments(sizes[0]) else ""
        yield f"meetlab {name}{flags}", *growth(need, [(time, None) for time in times])


def unsized_rows(folder):
    for name, call in UNSIZED:
        if call is fetch_films and not DATA.is_dir():
            yield name, "not run: set MEETLAB_DATA"
        else:
            call(folder)  # an untimed first call, to import the libraries
            yield name, seconds(timed(lambda call=call: call(folder), most=1)[0])
    for words in UNSIZED_COMMANDS:
        yield (
            f"meetlab {' '.join(words)}",
            seconds(child_seconds(["-m", "meetlab", *words], folder)),
        )


def run():
    header = ["", "Small", "Usual", "Ten times", "Growth", "The job needs"]
    print_table("Sizes of the inputs", header[:4], SIZES.values())
    with tempfile.TemporaryDirectory() as folder:
        sizes = [Inputs(size, folder) for size in range(3)]
        print_table(
            "Start-up, in a new process",
            ["", "Time"],
            (
                (name, seconds(child_seconds(["-c", code], folder, 3)))
                for name, code in START_UP.items()
            ),
        )
        for title, jobs in FUNCTIONS.items():
            print_table(title, header, function_rows(jobs, sizes))
        print_table("Widgets", header, widget_rows(sizes))
        print_table("Commands", header, command_rows(sizes))
        print_table("Without a size", ["", "Time"], unsized_rows(folder))
