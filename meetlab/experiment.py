"""The experiment of the MEET paper in one call: its Table 1 and its Figure 1."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from .common.display import html_table
from .common.names import Name, plural
from .errors import InputError, as_count
from .families import (
    Families,
    GroupedFamilies,
    cluster,
    clustering_accuracy,
    heat_map,
    named_families,
    similarity_matrix,
)
from .families.clustering import groups_of
from .families.similarity import MEASURES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Comparison", "compare_measures"]


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The outcome of `compare_measures`.

    Attributes
    ----------
    similarities : dict of DataFrame
        The matrices, under "jaccard" and "meet".
    groups, coarse_groups : dict
        Each family's true group. `coarse_groups` is None if none were given.
    runs : DataFrame
        The accuracy of each clustering, with its grouping, measure and seed.
    """

    similarities: dict[str, pd.DataFrame]
    groups: dict[Name, Name]
    coarse_groups: dict[Name, Name] | None
    runs: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        """Table 1: for "fine" and "coarse" groups, the mean accuracy and its standard deviation."""
        table = self.runs.groupby("grouping", sort=False)[["clusters"]].first()
        for measure in MEASURES:
            accuracy = self.runs[self.runs["measure"] == measure].groupby("grouping")["accuracy"]
            table[measure] = accuracy.mean()
            table[f"{measure}_std"] = accuracy.std(ddof=0)
        return table

    def figure(self) -> Figure:
        """Figure 1: both heat maps, ordered by true group, each on its own scale. Dark is near."""
        from .plots.heat_maps import draw_heat_maps

        table = self.table
        maps, notes = {}, {}
        for measure, title in MEASURES.items():
            maps[title] = heat_map(self.similarities[measure], self.groups, self.coarse_groups)
            scores = zip(table[measure], table["clusters"], strict=True)
            notes[title] = "accuracy " + ", ".join(
                f"{score:.0%} in {plural(n, 'cluster')}" for score, n in scores
            )
        return draw_heat_maps(maps, notes)

    def __repr__(self) -> str:
        lines = ["".join(f"{cell:>16}" for cell in row) for row in self._cells()]
        return "\n".join([self._caption(), *lines])

    def _repr_html_(self) -> str:
        header, *rows = self._cells()
        return html_table(header, rows, self._caption())

    def _caption(self) -> str:
        families = plural(len(self.groups), "family", "families")
        seeds = plural(self.runs["seed"].nunique(), "seed")
        return f"Clustering accuracy on {families}: mean ± standard deviation over {seeds}"

    def _cells(self) -> list[list[str]]:
        rows = [
            [str(row["clusters"]), *(f"{row[m]:.1%} ± {row[m + '_std']:.1%}" for m in MEASURES)]
            for row in self.table.to_dict("records")
        ]
        return [["Clusters", *MEASURES.values()], *rows]


def compare_measures(
    families: Families,
    groups: Any = None,
    coarse_groups: Any = None,
    seeds: int | Iterable[int] = 10,
    n_jobs: int | None = None,
) -> Comparison:
    """Cluster families by Jaccard and by MEET similarity, and score both against known groups.

    Parameters
    ----------
    families : dict or list of families, or a data set
        A data set, such as ``datasets.load_addresses()``, brings its own groups.
    groups : dict, Series or list
        Each family's true group.
    coarse_groups : dict, Series or list, optional
        Each family's merged group, or a dict from each group to its merged group.
    seeds : int or iterable of int
        The seeds for k-means, or how many to use.
    n_jobs : int, optional
        As for `similarity_matrix`.

    Examples
    --------
    >>> families = ["{ab, cd}", "{ab, cd, e}", "{ac, bd}", "{ac, bd, e}"]
    >>> compare_measures(families, groups=["x", "x", "y", "y"])
    Clustering accuracy on 4 families: mean ± standard deviation over 10 seeds
            Clusters         Jaccard            MEET
                   2    50.0% ± 0.0%   100.0% ± 0.0%
    """
    if isinstance(families, GroupedFamilies) and groups is None:
        groups = families.groups
        coarse_groups = families.coarse_groups if coarse_groups is None else coarse_groups
    if groups is None:
        raise TypeError("compare_measures needs groups=, the true group of each family")
    named = named_families(families)
    seeds = list(seeds if isinstance(seeds, Iterable) else range(as_count(seeds, "seeds")))
    if not named or not seeds:
        raise InputError("compare_measures needs at least one family and one seed")
    names = list(named)
    groupings = {"fine": groups_of(groups, names)}
    if coarse_groups is not None:
        groupings["coarse"] = _coarse_groups_of(coarse_groups, names, groupings["fine"])
    similarities = {m: similarity_matrix(named, measure=m, n_jobs=n_jobs) for m in MEASURES}
    truths = {key: dict(zip(names, truth, strict=True)) for key, truth in groupings.items()}
    rows = [
        (grouping, n, measure, seed, clustering_accuracy(truth, cluster(matrix, n, seed)))
        for seed in seeds
        for grouping, truth in groupings.items()
        for n in [len(set(truth))]
        for measure, matrix in similarities.items()
    ]
    runs = pd.DataFrame(rows, columns=["grouping", "clusters", "measure", "seed", "accuracy"])
    return Comparison(similarities, truths["fine"], truths.get("coarse"), runs)


def _coarse_groups_of(coarse: Any, names: list[Name], groups: list[Name]) -> list[Name]:
    keys = set(coarse.keys()) if isinstance(coarse, dict) else set()
    if keys >= set(groups) and not keys >= set(names):
        coarse = [coarse[group] for group in groups]
    return groups_of(coarse, names, "coarse_groups")
