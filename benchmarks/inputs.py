"""Seeded synthetic inputs of three sizes, made when first asked for."""

import shutil
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase

import nbformat
import numpy as np
import pandas as pd

import meetlab as ml
from meetlab.io import write_table
from meetlab.lessons import lessons_folder

from .grading import assignment, hand_in

SEED = 7919
SIZES = {
    "sets": ("sets in each of two families", 4, 200, 2000),
    "owners": ("families of 200 sets, or of 200 posts", 4, 30, 300),
    "nodes": ("objects of a label graph with 40 labels", 20, 2000, 20_000),
    "rows": ("objects of a context with 24 attributes", 8, 100, 1000),
    "texts": ("texts of 80 words in a collection", 60, 1000, 10_000),
    "drawn": ("sets, objects or families in a picture; students", 4, 10, 100),
    "pages": ("lessons of a site", 1, 2, 20),
}


class Inputs:
    """The inputs of one size: 0 is small, 1 is usual and 2 is ten times that."""

    def __init__(self, size, folder):
        vars(self).update({name: counts[size] for name, (_, *counts) in SIZES.items()})
        self.folder = Path(folder) / str(size)
        self.folder.mkdir()

    def made(self):
        """Count the inputs and files that exist so far."""
        return len(vars(self)) + len(list(self.folder.iterdir()))

    def words(self, stream, *shape):
        """Made-up words with Zipf frequencies, as in a text without its stop words."""
        rng = np.random.default_rng([SEED, stream])
        letters = np.random.default_rng(SEED).choice(list(ascii_lowercase), (20_000, 7))
        vocabulary = letters.view("U7").ravel().astype(object)
        weights = 1 / np.arange(20, 20_020)
        return rng.choice(vocabulary, shape, p=weights / weights.sum()).tolist()

    @cached_property
    def set_lists(self):
        return self.words(0, 2, self.sets, 8)

    @cached_property
    def pair(self):
        return [ml.Family(sets) for sets in self.set_lists]

    @cached_property
    def notation(self):
        return self.pair[0].notation()

    @cached_property
    def baskets(self):
        return {f"owner {i}": sets for i, sets in enumerate(self.words(1, self.owners, 200, 8))}

    @cached_property
    def families(self):
        return {owner: ml.Family(sets) for owner, sets in self.baskets.items()}

    @cached_property
    def groups(self):
        return {owner: f"group {i % 3}" for i, owner in enumerate(self.baskets)}

    @cached_property
    def similarities(self):
        return ml.similarity_matrix(self.families, measure="jaccard")

    @cached_property
    def posts(self):
        return {owner: [" ".join(s) for s in sets] for owner, sets in self.baskets.items()}

    @cached_property
    def prose(self):
        return " ".join(" ".join(words).capitalize() + "." for words in self.set_lists[0])

    @cached_property
    def long_table(self):
        rows = [
            (owner, number, item, self.groups[owner])
            for owner, sets in self.baskets.items()
            for number, items in enumerate(sets)
            for item in items
        ]
        return pd.DataFrame(rows, columns=["owner", "set", "item", "group"])

    @cached_property
    def graph(self):
        return ml.datasets.make_label_graph(self.nodes, 40, SEED)

    @cached_property
    def labelled(self):
        return {name: self.graph.labels_of(name) for name in self.graph.objects}

    @cached_property
    def network(self):
        return self.graph.to_networkx()

    @cached_property
    def crosses(self):
        return np.random.default_rng(SEED).random((self.rows, 24)) < 0.2

    @cached_property
    def table(self):
        return {
            f"object {i}": [f"attribute {j}" for j in np.flatnonzero(row)]
            for i, row in enumerate(self.crosses)
        }

    @cached_property
    def context(self):
        return ml.Context(self.table)

    @cached_property
    def concepts(self):
        return ml.concepts(self.context)

    @cached_property
    def basis(self):
        return ml.implications(self.context)

    @cached_property
    def measurements(self):
        days, sizes = np.random.default_rng(SEED).integers(12, size=(2, self.nodes))
        return pd.DataFrame({"day": pd.to_datetime(days, unit="D"), "size": sizes / 4})

    @cached_property
    def lattice(self):
        return ml.Lattice(self.context)

    @cached_property
    def records(self):
        graph = ml.datasets.make_label_graph(self.texts, 20, SEED)
        texts = [" ".join(words) for words in self.words(2, self.texts, 80)]
        return graph.objects, texts, [graph.labels_of(name) for name in graph.objects]

    @cached_property
    def collection(self):
        return ml.Collection(*self.records)

    @cached_property
    def search(self):
        return ml.SurpriseSearch.from_collection(self.collection)

    @cached_property
    def queries(self):
        return self.search.vectorize(self.records[1][:20])

    @cached_property
    def thresholds(self):
        """δ_M and δ_L that make about 15 objects relevant to object 1, and half of all far."""
        where = self.search.locate("object 1")
        return np.sort(where.distances)[15], np.median(where.label_distances)

    @cached_property
    def drawn_pair(self):
        rng = np.random.default_rng(SEED)
        return [
            ml.Family(s) for s in rng.choice(list(ascii_lowercase), (2, self.drawn, 3)).tolist()
        ]

    @cached_property
    def drawn_graph(self):
        return ml.datasets.make_label_graph(self.drawn, 8, SEED)

    @cached_property
    def drawn_context(self):
        return ml.Context.from_matrix(np.random.default_rng(SEED).random((self.drawn, 7)) < 0.4)

    @cached_property
    def drawn_families(self):
        families = dict(enumerate(map(ml.Family, self.words(3, self.drawn, 200, 8))))
        return families, {name: name % 2 for name in families}

    def file(self, name):
        """Return the path of a file that holds one of the inputs."""
        path = self.folder / name
        if path.exists():
            return path
        if path.stem == "context":
            ml.write_context(self.context, path)
        elif path.stem == "baskets":
            self.long_table.to_csv(path, index=False)
        elif path.stem == "roster":
            write_table([["name"], *([f"student {i}"] for i in range(self.drawn))], path)
        elif path.stem == "handins":
            path.mkdir()
            for i in range(self.drawn):
                nbformat.write(hand_in(assignment(True), f"s{i}")[0], path / f"s{i}.ipynb")
        elif path.stem == "course":
            path.mkdir()
            for i in range(self.pages):
                shutil.copy(lessons_folder() / "05-concepts.ipynb", path / f"{i}.ipynb")
        elif path.stem == "shop":
            path.write_text("\n".join(map(",".join, self.words(4, self.texts, 8))))
        elif path.stem == "sparse":
            head = "".join(f"@attribute a{j} {{0,1}}\n" for j in range(self.crosses.shape[1]))
            rows = (",".join(f"{j} 1" for j in np.flatnonzero(row)) for row in self.crosses)
            path.write_text(f"@relation r\n{head}@data\n" + "".join(f"{{{r}}}\n" for r in rows))
        elif path.stem == "graph":
            rows = [(name, "|".join(labels)) for name, labels in self.labelled.items()]
            write_table([("name", "labels"), *rows], path)
        else:
            rows = [(*row, "|".join(labels)) for *row, labels in zip(*self.records, strict=True)]
            write_table([("title", "plot", "genres"), *rows], path)
        return path
