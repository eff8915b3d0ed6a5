"""How long it takes to be told that a job is past a limit."""

import time
from collections import deque
from itertools import combinations

import numpy as np

import meetlab as ml

from .harness import print_table, seconds


def random_context(n, m, density):
    return ml.Context.from_matrix(np.random.default_rng(1).random((n, m)) < density)


def texts(n, m, length):
    """Return a context whose attributes are as uneven as words are."""
    random, weights = np.random.default_rng(1), 1 / np.arange(1, m + 1)
    rows = (random.choice(m, length, False, weights / weights.sum()).tolist() for _ in range(n))
    return ml.Context(dict(enumerate(rows)))


def family(n, m, length, seed=1):
    random = np.random.default_rng(seed)
    return ml.Family(random.choice(m, length, False).tolist() for _ in range(n))


def graph(n, m, density):
    return ml.LabelGraph.from_matrix(np.random.default_rng(1).random((n, m)) < density)


def jobs():
    """Yield each job's name, its function and its arguments."""
    contexts = {
        "all subsets of 30": ml.Context.from_matrix(~np.eye(30, dtype=bool)),
        "random 100 × 100": random_context(100, 100, 0.5),
        "random 2,000 × 60": random_context(2000, 60, 0.4),
        "3,000 texts × 5,000": texts(3000, 5000, 60),
    }
    for name, K in contexts.items():
        yield f"concepts, {name}", ml.concepts, K
        yield f"fcfind, {name}", lambda K: deque(ml.fcfind(K), 0), K
        yield f"fcfind of 5, {name}", lambda K: deque(ml.fcfind(K, K.objects[:5]), 0), K
        yield f"implications, {name}", lambda K: ml.implications(K, progress=False), K
        yield f"association_rules, {name}", ml.association_rules, K, 2
    words = texts(300, 3000, 30)
    yield "implications, 300 texts × 3,000", ml.implications, words, None, False
    yield "implications, 40 texts × 3,000", ml.implications, texts(40, 3000, 80), None, False
    tall = random_context(50_000, 40, 0.5)
    yield "implications, random 50,000 × 40", ml.implications, tall, None, False
    yield "fcfind, random 50,000 × 40", lambda: deque(ml.fcfind(tall), 0)
    yield "association_rules, random 50,000 × 40", ml.association_rules, tall
    subsets = contexts["all subsets of 30"]
    yield "Exploration, all subsets of 30", ml.Exploration, subsets
    dense = contexts["random 100 × 100"]
    yield "stability", lambda: ml.Lattice(dense, 100).stability(0)
    yield "covers", lambda: ml.Lattice(ml.Context.from_matrix(~np.eye(20, dtype=bool))).covers
    F, G = family(5000, 60, 25), family(5000, 60, 25, 2)
    yield "meet", ml.meet, F, G
    yield "meet_similarity", ml.meet_similarity, F, G
    yield "exact, 18 × 13", ml.minimize_crossings, graph(18, 13, 0.5), "exact"
    triples = ml.LabelGraph({c: c for size in (2, 3) for c in combinations(range(7), size)})
    yield "exact, 56 × 7", ml.minimize_crossings, triples, "exact"
    search = ml.SurpriseSearch().fit(1 - np.eye(30), [[i % 3] for i in range(30)])
    yield "max-min", lambda: search.search(0, objective="max-min", min_extent=20)


def rows():
    for name, job, *arguments in jobs():
        start = time.process_time()
        try:
            job(*arguments)
            outcome = "not refused"
        except ml.LimitError as error:
            outcome = error.message.cause[:70]
        yield name, seconds(time.process_time() - start), outcome


def run():
    print_table("Refusals; target: 5 s", ["Job", "Time", "Reason"], rows())
