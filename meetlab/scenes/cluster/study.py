"""Families with both similarity matrices, and what is worked out from them, each only once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from heapq import nlargest, nsmallest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from meetlab.common.names import Name, name_key
from meetlab.errors import InputError, LimitError
from meetlab.families import Family, HeatMap, cluster, heat_map, meet
from meetlab.families.all_pairs import remembered_matrix
from meetlab.families.clustering import best_matching
from meetlab.families.similarity import MEASURES

from ..marks import Mark, image

Pair = tuple[Name, Name]
Groups = Mapping[Name, Name]
MAX_FAMILIES = 2000
MOST_PIXELS = 220
_LARGEST_SETS = 6


class Clustering(NamedTuple):
    """Each family's cluster, or the reason that there is none."""

    found: dict[Name, int]
    failure: str = ""


@dataclass(frozen=True, eq=False)
class Arrangement:
    """One measure's heat map in one order.

    `matches` gives each cluster's true group, under the matching by which accuracy is counted,
    and `misplaced` the rows whose cluster does not match their group.
    """

    heat: HeatMap
    by_cluster: bool
    matches: dict[Name, Name]
    misplaced: list[int]

    @cached_property
    def bitmap(self) -> Mark:
        """The cells, averaged in blocks if there are more than `MOST_PIXELS` a side."""
        cells = Image.fromarray(self.heat.shades.astype(np.float32))
        side = min(cells.width, MOST_PIXELS)
        shades = np.asarray(cells.resize((side, side), Image.Resampling.BOX))
        return image(0, 0, side, side, greys(shades))


def greys(shades: NDArray[np.floating]) -> NDArray[np.uint8]:
    """Return opaque pixels, so that dark is near on a dark page too."""
    return np.repeat(np.round(255 * (1 - shades)).astype(np.uint8)[..., None], 3, axis=2)


class Study:
    """Both measures on some families, with their true groupings by title, the finest first."""

    def __init__(
        self, families: Mapping[Name, Family], groupings: Mapping[str, Groups], left_out: str = ""
    ) -> None:
        if not families:
            raise InputError("give at least one family")
        if len(families) > MAX_FAMILIES:
            raise LimitError(
                f"{len(families):,} families are more than the {MAX_FAMILIES:,} that can be"
                " explored; give a sample, or use similarity_matrix and cluster"
            )
        self.families, self.groupings, self.left_out = families, groupings, left_out
        self.similarities = {m: remembered_matrix(families, m) for m in MEASURES}
        self._rows = {name: row for row, name in enumerate(families)}
        self.clustering = lru_cache(64)(self._clustering)
        self.arrangement = lru_cache(4)(self._arrangement)
        self.overlap = lru_cache(2)(self._overlap)

    def similarity(self, measure: str, pair: Pair) -> float:
        """Return one cell of a matrix."""
        return float(self.similarities[measure].iloc[self._rows[pair[0]], self._rows[pair[1]]])

    def share_below(self, measure: str, pair: Pair) -> float:
        """Return the share of all pairs of different families that are less similar."""
        # Each pair stands twice in the matrix. The diagonal is never less than a cell.
        values, n = self.similarities[measure].to_numpy(), len(self.families)
        return np.count_nonzero(values < self.similarity(measure, pair)) / (n * (n - 1))

    def nearest_pair(self) -> Pair:
        """Return the two different families that MEET finds most similar, if there are two."""
        values = self.similarities["meet"].to_numpy(copy=True)
        np.fill_diagonal(values, -1)
        row, column = divmod(int(values.argmax()), len(values))
        names = list(self.families)
        return names[row], names[column]

    def _clustering(self, measure: str, n_clusters: int) -> Clustering:
        try:
            found = cluster(self.similarities[measure], n_clusters)
        except InputError as error:
            return Clustering({}, str(error))
        return Clustering(dict(zip(self.families, found.tolist(), strict=True)))

    def _arrangement(
        self, measure: str, n_clusters: int, grouping: str, by_cluster: bool
    ) -> Arrangement:
        matrix, truth = self.similarities[measure], self.groupings.get(grouping)
        found = self.clustering(measure, n_clusters).found
        *_, coarsest = None, *self.groupings.values()
        heat = heat_map(matrix, truth, coarsest)
        if by_cluster := by_cluster and bool(found):
            # Starting from the true order keeps each group's families together within a cluster.
            rows = [self._rows[name] for name in heat.names]
            heat = heat_map(matrix.iloc[rows, rows], found)
        if not (truth and found):
            return Arrangement(heat, by_cluster, {}, [])
        matches = best_matching(list(truth.values()), [found[name] for name in truth])
        wrong = [n for n, name in enumerate(heat.names) if matches.get(found[name]) != truth[name]]
        return Arrangement(heat, by_cluster, matches, wrong)

    def _overlap(self, pair: Pair) -> tuple[Family | None, list[list[Name]]]:
        """Return a pair's MEET, or None if that is too large to list, and its largest sets."""
        try:
            both = meet(*(self.families[name] for name in pair))
        except LimitError:
            return None, []
        least = min(nlargest(_LARGEST_SETS, map(len, both.sets)), default=0)
        large = (sorted(one, key=name_key) for one in both.sets if len(one) >= least)
        return both, nsmallest(_LARGEST_SETS, large, lambda one: (-len(one), [*map(name_key, one)]))
