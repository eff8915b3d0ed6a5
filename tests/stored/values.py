"""Values that users pickle, built from the public API alone.

Run under a release, this writes that release's files: python tests/stored/values.py FOLDER
"""

import gzip
import pickle
import sys
from pathlib import Path

import pandas as pd
from scipy.spatial.distance import cityblock

import meetlab as ml
from meetlab.families import heat_map
from meetlab.fca import hasse_layout

CONTEXT = {"Ann": ["a", "b"], "Bo": ["a", "c"], "Cy": ["a", "b", "c"], "東京": ["b", "d"]}
CONTEXT_FILES = ["context.cxt", "context.csv", "context.tsv", "context.xlsx"]
X = [[1, 1, 0], [1, 0, 1], [1, 1, 1], [0, 1, 0]]
LABELS = [["horror"], ["horror", "comedy"], ["comedy"], ["comedy"]]
JAPANESE = [
    "猫が公園で魚を見た。",
    "公園の猫と犬が遊ぶ。",
    "犬が海で魚を追う。",
    "海の船に猫がいる。",
]


def values():
    K = ml.Context(CONTEXT)
    graph = ml.LabelGraph(CONTEXT)
    films = ml.datasets.load_films()
    search = ml.SurpriseSearch.from_collection(
        ml.Collection(films.names[:40], films.texts[:40], films.labels[:40], films.years[:40])
    )
    data = ml.datasets.make_families(n_groups=2, n_per_group=3, n_sets=4)
    # A value keeps what it has worked out, and a pickle holds that too.
    used = ml.Lattice(ml.Context({i: [f"m{i}", f"m{i // 3}", i % 2] for i in range(70)}))
    used.upper_covers(used.bottom)
    frame = pd.DataFrame(X, list("PQRS"), list("abc"))
    return {
        "family": ml.Family("{abc, ac}"),
        "meet steps": list(ml.meet_steps("{abc, ac}", "{ab, cf}")),
        "data set": data,
        "exercise": ml.exercise("meet-by-hand", seed="Ada"),
        "heat map": heat_map(ml.similarity_matrix(data.families), data.groups),
        "graph": graph,
        "drawing": ml.minimize_crossings(graph, "barycenter"),
        "ordering steps": list(ml.ordering_steps(graph)),
        "coordinates": ml.fiedler_vector(graph),
        "context": K,
        "concept": ml.concepts(K)[1],
        "concepts": ml.concepts(K),
        "lattice": ml.Lattice(K, min_extent=1),
        "used lattice": used,
        "some concepts": used.concepts[5:40:2],
        "layout": hasse_layout(ml.Lattice(K)),
        "steps": list(ml.fcfind_steps(K, ["Bo", "Cy"])),
        "printed steps": list(ml.fcfind_steps(K, printed=True)),
        "collection": search.collection_,
        "search": search,
        "location": search.locate("Toy Story"),
        "result": search.search("Toy Story"),
        "table search": ml.SurpriseSearch("spectral", reduce_to=2).fit(X, LABELS),
        "paper's search": ml.SurpriseSearch(recipe="paper", metric="euclidean").fit(frame, LABELS),
        "weighted search": ml.SurpriseSearch(metric=cityblock, label_weights="idf", alpha=2).fit(
            X, [dict.fromkeys(labels, 2.0) for labels in LABELS]
        ),
        "unfitted search": ml.SurpriseSearch("spectral", n_components=2),
        "own words' search": ml.SurpriseSearch.from_collection(
            ml.Collection(list("PQRS"), ["A b c", "A b d", "c d e", "e A"], LABELS), words=str.split
        ),
        "Japanese search": ml.SurpriseSearch.from_collection(
            ml.Collection(list("PQRS"), JAPANESE, LABELS)
        ),
    }


def values_since_0_2():
    K = ml.Context(CONTEXT)
    return {
        "implications": ml.implications(K),
        "implication": ml.implications(K)[0],
        "rules": ml.association_rules(K, min_support=1, min_confidence=0.5),
        "scaled context": ml.scale(pd.DataFrame({"age": [20, 40]}, ["Ann", "Bo"]), {"age": [30]}),
        "exploration": exploration(),
        "own exercise": ml.exercise("concepts-by-hand", seed=3, context=K),
        "chance search": ml.SurpriseSearch("labels").fit(X, LABELS),
        "measured search": ml.SurpriseSearch().fit([[1, 7], [2, 5], [4, 6], [3, 9]], LABELS),
    }


def exploration():
    """Return an exploration that is half done, with answers of both kinds."""
    explored = ml.Exploration(ml.Context(CONTEXT))
    explored.accept()
    explored.reject(7, ["c"])
    return explored


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    pickled = pickle.dumps(values() | values_since_0_2())
    (folder / "values.pickle.gz").write_bytes(gzip.compress(pickled, mtime=0))
    (folder / "exploration.json").write_text(exploration().to_json(), "utf-8")
    for name in CONTEXT_FILES:
        ml.write_context(ml.Context(CONTEXT), folder / name)
