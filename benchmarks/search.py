"""The surprise search on real films: quality, speed and memory."""

import time
from statistics import median

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import meetlab as ml

from .harness import DATA, peak_megabytes, print_table, seconds, timed

TIMED = ["Toy Story", "Jaws", "Alien", "Titanic", "Ghostbusters"]
# These were chosen before any result for them was read.
UNSEEN = [
    "Back to the Future",
    "Casablanca",
    "E.T. the Extra-Terrestrial",
    "Jurassic Park",
    "Mary Poppins",
    "Rain Man",
    "Saving Private Ryan",
    "Cast Away",
    "The Matrix",
    "Jumanji",
]
SETTINGS = {
    "default": {},
    "nearest neighbour": "nearest",
    "paper's method": "paper",
    "4 spectral dimensions": {"embedding": "spectral", "n_components": 4},
    "a dimension for each label": {"embedding": "labels"},
    "idf weights": {"label_weights": "idf"},
    "100 SVD dimensions": {"reduce_to": 100},
    "max-min": {"objective": "max-min"},
}


def read_table(name):
    return pd.read_csv(DATA / "films" / f"{name}.csv.gz", dtype=str, keep_default_na=False)


def as_films(table):
    return ml.Collection(
        table["title"], table["plot"], table["genres"].str.split("|"), table["year"]
    )


def read_films(name):
    return as_films(read_table(name))


def read_multilabel(name, n_labels):
    table = np.array(ml.io.read_table(DATA / "multilabel" / f"{name}.arff.gz").columns, float).T
    return csr_array(table[:, :-n_labels]), table[:, -n_labels:]


def space_rows(films):
    """Score each label space, and the default `predict` on a held-out fifth."""
    data = {
        "films": (films,),
        "emotions": read_multilabel("emotions", 6),
        "bibtex": read_multilabel("bibtex", 159),
    }
    for title, parameters in {
        "AUC, the line": {},
        "AUC, the line, paper's recipe": {"recipe": "paper"},
        "AUC, 4 spectral dimensions": {"embedding": "spectral", "n_components": 4},
        "AUC, a dimension for each label": {"embedding": "labels"},
    }.items():
        yield title, *(f"{ml.surprise_auc(*one, **parameters):.3f}" for one in data.values())
    scores = []
    for one in data.values():
        rows = np.random.default_rng(0).permutation(len(one[-1]))
        test, training = (subset(one, part) for part in np.split(rows, [len(rows) // 5]))
        scores.append(ml.SurpriseSearch().fit(*training).score(*test))
    yield "Micro-F1 of predict", *(f"{score:.3f}" for score in scores)


def subset(data, rows):
    if len(data) == 2:
        return [part[rows] for part in data]
    columns = data[0].names, data[0].texts, data[0].labels
    return [ml.Collection(*([column[i] for i in rows] for column in columns))]


def print_relatedness():
    """Judge surprises by people's keywords, among the films that have some and then among all."""
    listed, films = read_table("keywords"), read_table("films")
    keywords = dict(zip(listed["wiki_id"], listed.iloc[:, -1].str.split("|"), strict=True))
    for table, settings in (films[films["wiki_id"].isin(keywords)], SETTINGS), (films, None):
        collection = as_films(table)
        related = dict(zip(collection.names, map(keywords.get, table["wiki_id"]), strict=True))
        print(f"\n### Surprises among {len(collection):,} films\n")
        print(ml.compare_searches(collection, settings, related=related))


def enumerate_and_rank(search, title):
    """Return the count and the max-min top ten of all concepts of the 100 nearest films."""
    where = search.locate(title)
    rows = where.nearest(100)
    rows = rows[np.argsort(-where.label_distances[rows])]
    found = ml.concepts(ml.Context.from_matrix(search.X_[rows]))
    # With the farthest film first, an extent's highest bit is its nearest member.
    last = np.fromiter(map(int.bit_length, found.extent_bits()), int)
    last[(found.extent_sizes < 3) | (found.intent_sizes < 2)] = len(rows) + 1
    return len(found), list(found[np.argsort(last)[:10]])


def speed_rows(search):
    for title in TIMED:
        ours, _ = timed(lambda t=title: search.search(t), 0.2)
        max_min, _ = timed(lambda t=title: search.search(t, objective="max-min"), 0.2)
        baseline, (count, _) = timed(lambda t=title: enumerate_and_rank(search, t), 0.5)
        ratio = f"{baseline / ours:.0f}x"
        yield title, seconds(ours), seconds(max_min), seconds(baseline), f"{count:,}", ratio


def fit_and_search(name):
    films = read_films(name)
    fitting, search = timed(lambda: ml.SurpriseSearch.from_collection(films), most=1)
    picked = np.random.default_rng(0).choice(len(films), 50, replace=False)
    figures = [f"{len(films):,}", seconds(fitting)]
    for column in films.names, films.texts:
        times = []
        for i in picked:
            start = time.process_time()
            search.search(column[i])
            times.append(time.process_time() - start)
        figures.append(f"{seconds(median(times))} / {seconds(max(times))}")
    return figures


def size_rows():
    for name in "films", "films_20k":
        megabytes, figures = peak_megabytes(fit_and_search, name)
        yield *figures, f"{megabytes:.0f} MB"


def famous_rows(search):
    for title in UNSEEN:
        best = search.search(title)[0]
        yield title, ", ".join(best.words), best.surprising[0], f"{best.score:.2f}"


def run():
    if not (DATA / "films").is_dir():
        print("\nThe search suite needs the film data: set MEETLAB_DATA to its folder.")
        return
    films = read_films("films")
    search = ml.SurpriseSearch.from_collection(films)
    print_relatedness()
    print_table("Label spaces", ["", "Films", "Emotions", "Bibtex"], space_rows(films))
    print_table(
        "Search against ranking all concepts of the 100 nearest films; target: 10x",
        ["Query", "Default", "Max-min", "Enumerate and rank", "Concepts", "Default's lead"],
        speed_rows(search),
    )
    print_table(
        "Fitting and searching; targets: 20 ms a search, 2 GB",
        ["Films", "Fit", "By title, median / worst", "By plot, median / worst", "Peak memory"],
        size_rows(),
    )
    print_table(
        "Best group of ten films", ["Query", "Words", "Surprise", "Strength"], famous_rows(search)
    )
