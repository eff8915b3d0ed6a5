"""Synthetic families whose groups differ only in which items occur together."""

import numpy as np

from meetlab.errors import InputError, as_count, as_number
from meetlab.families import Family, GroupedFamilies

__all__ = ["make_families"]

_TOPIC_SIZE = 6


def make_families(
    seed: int = 0,
    *,
    n_groups: int = 5,
    n_per_group: int = 20,
    n_sets: int = 60,
    n_items: int = 120,
    noise: float = 0.3,
) -> GroupedFamilies:
    """Generate groups of families that MEET can tell apart, by construction, and Jaccard cannot.

    Every group divides the same vocabulary into topics of six items, and a set is three to five
    items of one topic. So each item is equally likely in every group. Groups 1 and 2, 3 and 4,
    and so on share half their topics and form the coarse groups.

    Parameters
    ----------
    seed : int
    n_groups, n_per_group : int
        How many groups, and how many families in each.
    n_sets : int
        How many sets to draw for each family. Repeats count once.
    n_items : int
        The size of the vocabulary, a multiple of 12.
    noise : float
        The chance that an item is replaced by a random one.

    Examples
    --------
    >>> make_families(seed=0)
    <100 families in 5 groups: synthetic, one vocabulary for all (seed 0)>
    """
    n_groups, n_sets = as_count(n_groups, "n_groups", 1), as_count(n_sets, "n_sets", 1)
    n_per_group = as_count(n_per_group, "n_per_group", 1)
    if as_count(n_items, "n_items", 1) % (2 * _TOPIC_SIZE):
        raise InputError(
            f"must be a multiple of {2 * _TOPIC_SIZE}, not {n_items}", argument="n_items"
        )
    if not 0 <= as_number(noise, "noise") <= 1:
        raise InputError(f"must be between 0 and 1, not {noise}", argument="noise")
    rng = np.random.default_rng(as_count(seed, "seed"))
    words = np.array([f"w{i:0{len(str(n_items))}}" for i in range(1, n_items + 1)], dtype=object)
    data = GroupedFamilies({}, {}, {}, f"synthetic, one vocabulary for all (seed {seed})")
    order = np.arange(n_items)
    for group in range(1, n_groups + 1):
        first = group if group % 2 else group - 1
        rng.shuffle(order if group == first else order[n_items // 2 :])
        topics = order.reshape(-1, _TOPIC_SIZE)
        for member in range(1, n_per_group + 1):
            drawn = rng.permuted(topics[rng.integers(len(topics), size=n_sets)], axis=1)
            strays = rng.integers(n_items, size=drawn.shape)
            drawn = np.where(rng.random(drawn.shape) < noise, strays, drawn)
            sizes = rng.integers(3, 6, size=n_sets)
            name = f"synthetic {group}.{member}"
            data.families[name] = Family(r[:n] for r, n in zip(words[drawn], sizes, strict=True))
            data.groups[name] = f"group {group}"
            data.coarse_groups[name] = (
                f"groups {first}+{first + 1}" if first < n_groups else f"group {first}"
            )
    return data
