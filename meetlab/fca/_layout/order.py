"""What a drawing needs to know of an ordered set: its heights, diamonds and symmetries."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Floats, Indices

_MIRROR_TRIES = 4


class Order:
    """Nodes and their sorted (lower, upper) covers. Each node comes before those below it."""

    def __init__(self, size: int, covers: Sequence[tuple[int, int]]) -> None:
        self.size, self.covers = size, covers
        self.lower, self.upper = np.array(covers, np.intp).reshape(-1, 2).T
        self.n_uppers = np.bincount(self.lower, minlength=size)
        self.n_lowers = np.bincount(self.upper, minlength=size)
        self.has_top, self.has_bottom = self.n_uppers[1:].all(), self.n_lowers[:-1].all()
        #: The nodes between the top and the bottom, either of which a cut lattice may lack.
        self.inner = slice(int(self.has_top), size - int(self.has_bottom))

    @cached_property
    def ideals(self) -> NDArray[np.bool_]:
        """Row a marks the nodes at or below a, so column a marks those at or above it."""
        filters = np.eye(self.size, dtype=bool)
        for lower, upper in self.covers:
            filters[lower] |= filters[upper]
        return filters.T

    @cached_property
    def links(self) -> Floats:
        """1 for each two nodes that an edge joins."""
        links = np.zeros((self.size, self.size))
        links[self.lower, self.upper] = links[self.upper, self.lower] = 1
        return links

    @cached_property
    def averages(self) -> Floats:
        """Its product with the places is the mean place of each node's neighbours."""
        return self.links / self.links.sum(axis=1, keepdims=True).clip(1)

    @cached_property
    def depths(self) -> Indices:
        """Each node's row, midway between the highest and the lowest that it could take."""
        down, up = np.zeros((2, self.size), np.intp)
        for lower, upper in self.covers:
            down[lower] = max(down[lower], down[upper] + 1)
        for lower, upper in reversed(self.covers):
            up[upper] = max(up[upper], up[lower] + 1)
        return down - up + up.max() if self.has_bottom else 2 * down

    @cached_property
    def shape(self) -> tuple[int, float]:
        """The number of nodes in the longest row, and in the longest chain."""
        return int(np.bincount(self.depths).max()), self.depths.max() / 2 + 1

    @cached_property
    def skews(self) -> NDArray[np.float32]:
        """A row for each diamond. Its product with the places is 0 for a parallelogram."""
        uppers, between = defaultdict(list), defaultdict(list)
        for lower, upper in self.covers:
            uppers[lower].append(upper)
            for top in uppers[upper]:
                between[top, lower].append(upper)
        diamonds = [(*tips, *sides) for tips, sides in between.items() if len(sides) == 2]
        skews = np.zeros((len(diamonds), self.size), np.float32)
        for row, corners in zip(skews, diamonds, strict=True):
            row[list(corners)] = 1, 1, -1, -1
        return skews

    def mirrors(self, random: np.random.RandomState) -> Indices:
        """Return a few ways to pair nodes off that keep the order, as a mirror would."""
        ideals = self.ideals.astype(np.float32)
        # A pairing is a symmetry exactly if any two nodes have as many nodes below both as their
        # partners.
        shared = ideals @ ideals.T
        rows = np.sort(shared)
        alike = np.array([(rows == row).all(axis=1) for row in rows])
        found = (_pair_off(shared, alike, random) for _ in range(_MIRROR_TRIES))
        return np.array([one for one in found if one is not None], np.intp).reshape(-1, self.size)


def _pair_off(
    shared: NDArray[np.float32], alike: NDArray[np.bool_], random: np.random.RandomState
) -> Indices | None:
    """Give each node a partner that fits those chosen so far, and itself only if no other does."""
    nodes = np.arange(len(shared))
    partner, fits = np.full(len(shared), -1), alike.copy()
    for node in nodes:
        if partner[node] >= 0:
            continue
        free = np.flatnonzero(fits[node] & (partner < 0))
        if not len(free):
            return None
        other = free[-1] if len(free) <= 2 else random.choice(free[free != node])
        partner[node], partner[other] = other, node
        same = shared[node, :, None] == shared[other]
        fits &= same & same.T
    return partner if (partner != nodes).any() else None
