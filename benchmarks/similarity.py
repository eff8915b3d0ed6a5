"""All-pairs MEET similarity against the obvious code and Graphillion, and how it scales."""

import random
import time
from importlib.util import find_spec
from itertools import combinations

import numpy as np
import pandas as pd

import meetlab as ml
from meetlab.datasets import load_addresses
from meetlab.families import families_from_table

from .harness import DATA, peak_megabytes, print_table, seconds, timed


def comprehension_matrix(families):
    """The definition in set comprehensions, with each F ⊓ F computed once."""
    families = [family.sets for family in families]
    own = [{a & b for a in F for b in F} for F in families]
    S = np.eye(len(families))
    for i, j in combinations(range(len(families)), 2):
        meet = {a & b for a in families[i] for b in families[j]}
        S[i, j] = S[j, i] = sum(map(len, meet)) / sum(map(len, meet | own[i] | own[j]))
    return S


def graphillion_matrix(families):
    """The same on Graphillion's decision diagrams."""
    from graphillion import setset

    def total_items(family):
        return sum(map(len, family))

    setset.set_universe(sorted(set().union(*(family.items for family in families))))
    families = [setset([set(members) for members in family]) for family in families]
    own = [F.meet(F) for F in families]
    S = np.eye(len(families))
    for i, j in combinations(range(len(families)), 2):
        meet = families[i].meet(families[j])
        S[i, j] = S[j, i] = total_items(meet) / total_items(meet | own[i] | own[j])
    return S


def uniform_families(n, n_items, sizes):
    rng = random.Random(0)
    return [
        ml.Family(rng.sample(range(n_items), rng.randint(*sizes)) for _ in range(200))
        for _ in range(n)
    ]


def zipf_families(n, n_sets=200):
    """Synthetic text: about ten words a set, from 30,000 with the commonest left out."""
    rng = np.random.default_rng(0)
    weights = 1 / np.arange(30, 30_030)
    words = rng.choice(len(weights), (n, n_sets, 10), p=weights / weights.sum())
    return [ml.Family(sets.tolist()) for sets in words]


def inputs():
    found = {"addresses": list(load_addresses().families.values())}
    if (DATA / "text").is_dir():
        text = pd.read_csv(DATA / "text/kyoto.csv.gz", keep_default_na=False)
        nouns = text.groupby("author", sort=False)["nouns"]
        found["Kyoto articles"] = [ml.Family(map(str.split, each)) for _, each in nouns]
        baskets = pd.read_csv(DATA / "text/baskets.csv.gz")
        found["baskets"] = list(families_from_table(baskets, "customer", "basket").values())
    else:
        print("\nThe Kyoto articles and the baskets were not found: set MEETLAB_DATA.")
    found["synthetic, 1–7 of 8 items"] = uniform_families(12, 8, (1, 7))
    found["synthetic, 8 of 50 items"] = uniform_families(12, 50, (8, 8))
    found["synthetic, 15 of 30 items"] = uniform_families(8, 30, (15, 15))
    return found


def race(name, families, peer):
    ours, S = timed(lambda: ml.similarity_matrix(families, progress=False), budget=2)
    theirs, expected = timed(lambda: peer(families))
    assert np.array_equal(S, expected), name
    return name, len(families), seconds(ours), seconds(theirs), f"{theirs / ours:.0f}×"


def one_pair():
    F, G = zipf_families(2, n_sets=3000)
    peers = {
        ml.meet: lambda: {a & b for a in F.sets for b in G.sets},
        ml.meet_similarity: lambda: comprehension_matrix([F, G])[0, 1],
    }
    for function, peer in peers.items():
        ours, result = timed(lambda function=function: function(F, G))
        theirs, expected = timed(peer)
        assert result == expected
        yield function.__name__, seconds(ours), seconds(theirs), f"{theirs / ours:.0f}×"


def matrix_seconds(n, dense):
    families = uniform_families(n, 100, (15, 15)) if dense else zipf_families(n)
    ml.similarity_matrix(families[:2])  # an untimed first call, to import the libraries
    return timed(lambda: ml.similarity_matrix(families, progress=False))[0]


def scaling():
    for n, dense in [(100, False), (300, False), (1000, False), (25, True), (75, True)]:
        megabytes, spent = peak_megabytes(matrix_seconds, n, dense)
        per_pair = spent / (n * (n - 1) / 2)
        name = f"{n:,}, " + ("sets of 15 of 100 items" if dense else "text-like")
        yield name, seconds(spent), f"{per_pair * 1e6:.0f} µs", f"{megabytes:.0f} MB"


def refusal_seconds(name):
    """Each of 10,000 × 10,000 pairs of sets has its own intersection."""
    subsets = [{bit for bit in range(14) if i >> bit & 1} for i in range(10_000)]
    F = ml.Family(subset | set(range(14, 28)) for subset in subsets)
    G = ml.Family({bit + 14 for bit in subset} | set(range(14)) for subset in subsets)
    start = time.process_time()
    try:
        getattr(ml, name)(F, G)
    except ml.LimitError:
        return time.process_time() - start
    raise AssertionError(f"{name} was not refused")


def refusals():
    for name in ("meet", "meet_similarity"):
        megabytes, spent = peak_megabytes(refusal_seconds, name)
        yield name, seconds(spent), f"{megabytes:.0f} MB"


def run():
    found = inputs()
    print_table(
        "All-pairs MEET similarity",
        ["Input", "Families", "meetlab", "Set comprehension", "Speed-up"],
        (race(name, families, comprehension_matrix) for name, families in found.items()),
    )
    if find_spec("graphillion"):
        texts = [name for name in ("addresses", "Kyoto articles") if name in found]
        print_table(
            "Against Graphillion, on every tenth family",
            ["Input", "Families", "meetlab", "Graphillion", "Speed-up"],
            (race(name, found[name][::10], graphillion_matrix) for name in texts),
        )
    else:
        print("\nGraphillion is not installed.")
    print_table(
        "One pair of synthetic families of 3,000 sets",
        ["Function", "meetlab", "Set comprehension", "Speed-up"],
        one_pair(),
    )
    print_table(
        "Synthetic families of 200 sets", ["Families", "Time", "Per pair", "Peak memory"], scaling()
    )
    print_table(
        "Refusing a MEET of 10⁸ distinct sets", ["Function", "Time", "Peak memory"], refusals()
    )
