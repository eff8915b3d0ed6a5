"""The experiment of the MEET paper in one call: its Table 1 and its Figure 1."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product
from random import Random
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from meetlab.common.display import html_table
from meetlab.common.names import Name, listing, name_index, plural
from meetlab.errors import InputError, Remedy, as_count
from meetlab.families import Families, Family, GroupedFamilies, clustering, heat_map, named_families
from meetlab.families.all_pairs import remembered_matrix
from meetlab.families.similarity import MEASURES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Comparison", "compare_measures"]

Measure = Callable[[dict[Name, Family]], Any]
_SCORES = {"accuracy": clustering.matched_share, "ari": clustering.adjusted_rand_index}


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The outcome of `compare_measures`.

    Attributes
    ----------
    similarities : dict of DataFrame
        The matrices, under "jaccard", "meet" and your measures' names. With `n_sets`, they are
        those of the first seed's draw.
    groups, coarse_groups : dict
        Each family's true group. `coarse_groups` is None if none were given.
    runs : DataFrame
        The `accuracy` and the adjusted Rand index (`ari`) of each clustering, with its grouping,
        measure and seed.
    n_sets : int or None
        How many sets were drawn from each family, if any were.
    """

    similarities: dict[str, pd.DataFrame]
    groups: dict[Name, Name]
    coarse_groups: dict[Name, Name] | None
    runs: pd.DataFrame
    n_sets: int | None = None

    @property
    def table(self) -> pd.DataFrame:
        """Table 1, with a row for the "fine" groups and one for any "coarse" ones.

        Each measure has its mean accuracy, as in `meet`, and `meet_std`, `meet_ari` and
        `meet_ari_std`. `largest_group` is the accuracy of always guessing the largest group.
        """
        table = self.runs.groupby("grouping", sort=False)[["clusters"]].first()
        for score, suffix in ("accuracy", ""), ("ari", "_ari"):
            for measure in self.similarities:
                scores = self.runs[self.runs["measure"] == measure].groupby("grouping")[score]
                table[f"{measure}{suffix}"] = scores.mean()
                table[f"{measure}{suffix}_std"] = scores.std(ddof=0)
        truths = filter(None, [self.groups, self.coarse_groups])
        return table.assign(largest_group=[clustering.largest_share(t.values()) for t in truths])

    def figure(self) -> Figure:
        """Figure 1: the heat maps, ordered by true group, each on its own scale. Dark is near."""
        from meetlab.plots.heat_maps import draw_heat_maps

        table = self.table
        maps, notes = {}, {}
        for measure, matrix in self.similarities.items():
            title = MEASURES.get(measure, measure)
            maps[title] = heat_map(matrix, self.groups, self.coarse_groups)
            scores = zip(table[measure], table["clusters"], table["largest_group"], strict=True)
            notes[title] = "\n".join(
                f"accuracy {score:.0%} in {plural(n, 'cluster')} (largest group {guess:.0%})"
                for score, n, guess in scores
            )
        return draw_heat_maps(maps, notes)

    def __repr__(self) -> str:
        return f"{self._caption()}\n{self._cells().to_string(index=False)}"

    def _repr_html_(self) -> str:
        cells = self._cells()
        return html_table(list(cells), cells.itertuples(index=False), self._caption())

    def _caption(self) -> str:
        families = plural(len(self.groups), "family", "families")
        drawn = f", {plural(self.n_sets, 'set')} drawn from each" if self.n_sets else ""
        seeds = plural(self.runs["seed"].nunique(), "seed")
        return f"Clustering {families}{drawn}: mean ± standard deviation over {seeds}"

    def _cells(self) -> pd.DataFrame:
        rows = []
        for row in self.table.to_dict("records"):
            for m in self.similarities:
                accuracy = f"{row[m]:.1%} ± {row[m + '_std']:.1%}"
                ari = f"{row[m + '_ari']:z.2f} ± {row[m + '_ari_std']:.2f}"
                rows.append([row["clusters"], MEASURES.get(m, m), accuracy, ari])
            guess = f"{row['largest_group']:.1%}"
            rows.append([row["clusters"], "guess the largest group", guess, "0.00"])
        return pd.DataFrame(rows, columns=["Clusters", "Measure", "Accuracy", "Adjusted Rand"])


def compare_measures(
    families: Families,
    groups: Any = None,
    coarse_groups: Any = None,
    seeds: int | Iterable[int] = 10,
    n_jobs: int | None = None,
    *,
    measures: Mapping[str, Measure] | None = None,
    n_sets: int | Literal["fewest"] | None = None,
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
        The seeds for k-means and for `n_sets`, or how many to use.
    n_jobs : int, optional
        As for `similarity_matrix`.
    measures : dict, optional
        Further measures by name. Each is a function from a dict of families to their symmetric
        matrix of similarities, none of them negative.
    n_sets : int or "fewest", optional
        Compare only so many sets of each family, drawn afresh for each seed. "fewest" is as many
        as the smallest family has. MEET falls as two families differ in size, and this evens it.

    Examples
    --------
    >>> families = ["{ab, cd}", "{ab, cd, e}", "{ac, bd}", "{ac, bd, e}"]
    >>> compare_measures(families, groups=["x", "x", "y", "y"])
    Clustering 4 families: mean ± standard deviation over 10 seeds
     Clusters                 Measure      Accuracy Adjusted Rand
            2                 Jaccard  50.0% ± 0.0%  -0.50 ± 0.00
            2                    MEET 100.0% ± 0.0%   1.00 ± 0.00
            2 guess the largest group         50.0%          0.00
    """
    if isinstance(families, GroupedFamilies) and groups is None:
        groups = families.groups
        coarse_groups = families.coarse_groups if coarse_groups is None else coarse_groups
    if groups is None:
        raise TypeError("compare_measures needs groups=, the true group of each family")
    named = named_families(families)
    seeds = seeds if isinstance(seeds, Iterable) else range(as_count(seeds, "seeds"))
    seeds = [as_count(seed, "a seed") for seed in seeds]
    if not named or not seeds:
        raise InputError("compare_measures needs at least one family and one seed")
    names, size = list(named), _drawn_size(named, n_sets)
    groupings = {"fine": clustering.groups_of(groups, names)}
    if coarse_groups is not None:
        groupings["coarse"] = _coarse_groups_of(coarse_groups, names, groupings["fine"])
    functions = {m: partial(remembered_matrix, measure=m, n_jobs=n_jobs) for m in MEASURES}
    measures = functions | _checked(measures or {})

    rows, first = list[tuple[Any, ...]](), dict[str, pd.DataFrame]()
    # Without a draw, all seeds share the matrices.
    for sharing in [[seed] for seed in seeds] if size else [seeds]:
        rng = Random(sharing[0])
        drawn = {k: Family(rng.sample([*F], size)) if size else F for k, F in named.items()}
        matrices = {m: _matrix(m, measure, drawn) for m, measure in measures.items()}
        first = first or matrices
        for (grouping, truth), (measure, matrix) in product(groupings.items(), matrices.items()):
            count = len(set(truth))
            for seed, found in zip(
                sharing, clustering.clusterings(matrix, count, sharing), strict=True
            ):
                scores = [score(truth, found.tolist()) for score in _SCORES.values()]
                rows.append((grouping, count, measure, seed, *scores))
    rows.sort(key=lambda row: seeds.index(row[3]))
    runs = pd.DataFrame(rows, columns=["grouping", "clusters", "measure", "seed", *_SCORES])
    truths = {key: dict(zip(names, truth, strict=True)) for key, truth in groupings.items()}
    return Comparison(first, truths["fine"], truths.get("coarse"), runs, size)


def _checked(measures: Any) -> dict[str, Measure]:
    is_named = isinstance(measures, Mapping) and all(isinstance(name, str) for name in measures)
    if not (is_named and all(map(callable, measures.values()))):
        raise TypeError('measures must name each function, as in {"mine": f}')
    taken = {*MEASURES, *MEASURES.values(), "clusters", "largest_group"}
    taken |= {m + end for m in [*MEASURES, *measures] for end in ("_std", "_ari", "_ari_std")}
    if clashes := taken & measures.keys():
        raise InputError(f"the table already has {listing(sorted(clashes))}; rename that measure")
    return dict(measures)


def _drawn_size(families: dict[Name, Family], n_sets: Any) -> int | None:
    if n_sets is None:
        return None
    fewest = min(map(len, families.values()))
    size = max(fewest, 1) if n_sets == "fewest" else as_count(n_sets, "n_sets", 1)
    if small := [name for name, family in families.items() if len(family) < size]:
        raise InputError(
            f"{plural(len(small), 'family has', 'families have')} fewer than"
            f" {plural(size, 'set')} ({listing(small, 5)})",
            "leave those out",
            *[Remedy("use {}", "n_sets", fewest)] * bool(fewest),
        )
    return size


def _matrix(name: str, measure: Measure, families: dict[Name, Family]) -> pd.DataFrame:
    """Return a measure's checked matrix, with the families in their own order."""
    found, names = measure(dict(families)), name_index(families)
    if name in MEASURES:
        return found
    if hasattr(found, "columns") and set(found.index) == set(found.columns) == set(families):
        found = found.reindex(index=names, columns=names)
    values = found.toarray() if hasattr(found, "toarray") else found
    try:
        values = clustering.as_similarity(values).to_numpy()
        if len(values) != len(names):
            raise InputError(f"the similarities have {len(values):,} rows, not one a family")
    except InputError as error:
        raise InputError(f"with the measure {name!r}, {error.message.cause}") from None
    return pd.DataFrame(values, names, names)


def _coarse_groups_of(coarse: Any, names: list[Name], groups: list[Name]) -> list[Name]:
    keys = set(coarse.keys()) if isinstance(coarse, dict) else set()
    if keys >= set(groups) and not keys >= set(names):
        coarse = [coarse[group] for group in groups]
    return clustering.groups_of(coarse, names, "coarse_groups")
