"""The similarity of every pair of families."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import cast

import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

from meetlab.common.arrays import Array
from meetlab.common.names import Name, name_index, unknown_name
from meetlab.common.progress import bar_options
from meetlab.errors import InputError, LimitError, Remedy, as_count, check_choice

from ._bulk import limits
from ._bulk.blocks import Block, blocks_of, meet_totals, own_meets
from ._bulk.fingerprints import Catalog
from ._bulk.ragged import encode
from .family import Family, FamilyLike
from .named import Families, named_families
from .similarity import MEASURES

__all__ = ["nearest_families", "remembered_matrix", "similarity_matrix"]

_KEPT_SETS = 3_000_000  # The most sets to cache from the families' F ⊓ F. Each takes 44 bytes.


def similarity_matrix(
    families: Families,
    others: Families | None = None,
    measure: str = "meet",
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Return the similarity of each family to each other one.

    Parameters
    ----------
    families : dict or list of families, or a data set
        The rows, labelled by key or by position.
    others : dict or list of families, optional
        The columns. By default `families` again.
    measure : {"meet", "jaccard"}
    n_jobs : int, optional
        Workers for the MEET measure, as in joblib: -1 is all of them, and
        ``joblib.parallel_config(backend="dask")`` sends the work to a cluster.
    progress : bool
        Show a progress bar once a run has taken a few seconds.

    Examples
    --------
    >>> similarity_matrix({"F": "{abc, def}", "G": "{abc, de}", "H": "{x}"})
           F      G    H
    F  1.000  0.625  0.0
    G  0.625  1.000  0.0
    H  0.000  0.000  1.0
    """
    if isinstance(others, str) and others in MEASURES:
        raise TypeError(f"the second argument is for other families: write measure={others!r}")
    check_choice(measure, "measure", MEASURES)
    if n_jobs is not None and not (isinstance(n_jobs, int | np.integer) and n_jobs):
        raise InputError(
            f"must be a number of workers, or -1 for all, not {n_jobs!r}", argument="n_jobs"
        )
    rows = named_families(families)
    columns = rows if others is None else named_families(others)
    if len(rows) * len(columns) > limits.MAX_MATRIX_CELLS:
        raise LimitError(
            f"{len(rows):,} × {len(columns):,} similarities are more than"
            f" {limits.MAX_MATRIX_CELLS:,}",
            "keep fewer families",
            Remedy("compare a part at a time with {}", "others"),
        )
    sides = (
        [list(rows.values())] if others is None else [list(rows.values()), list(columns.values())]
    )
    if not rows or not columns:
        values = np.empty((len(rows), len(columns)))
    elif measure == "meet":
        values = _meet_matrix(sides, n_jobs, progress)
    else:
        values = _jaccard_matrix(sides[0], sides[-1])
    frame = pd.DataFrame(values, name_index(rows), name_index(columns), copy=False)
    # Families without items have similarity 1 to each other. They are listed so that `cluster` does
    # not take them for a group.
    if empty := [name for name, family in rows.items() if not family.items]:
        frame.attrs["empty"] = empty
    return frame


def remembered_matrix(
    families: Mapping[Name, Family], measure: str, n_jobs: int | None = None
) -> pd.DataFrame:
    """Return `similarity_matrix`. The latest are kept, for a widget that follows an experiment."""
    return _latest_matrix(tuple(families.items()), measure, n_jobs).copy()


@lru_cache(len(MEASURES))
def _latest_matrix(
    families: tuple[tuple[Name, Family], ...], measure: str, n_jobs: int | None
) -> pd.DataFrame:
    return similarity_matrix(dict(families), measure=measure, n_jobs=n_jobs)


def nearest_families(
    F: FamilyLike | Name, families: Families, n: int = 5, measure: str = "meet"
) -> "pd.Series[float]":
    """Return the similarities of the `n` families that are most like F, the nearest first.

    F is a family, or the name of one of `families`, which is then left out of the result.

    Examples
    --------
    >>> families = {"p": "{ab, cd}", "q": "{ac, bd}", "r": "{ab, cd, e}"}
    >>> nearest_families("p", families, n=1).to_dict()
    {'r': 0.8}
    """
    n, others = as_count(n, "n", 1), named_families(families)
    # Search a list of the names: a tuple of sets counts as Hashable, but a dict cannot hash it.
    if isinstance(F, Hashable) and F in list(others):
        F = others.pop(F)
    elif isinstance(F, str) and "{" not in F:
        raise unknown_name(F, others, "family")
    row = similarity_matrix([cast(FamilyLike, F)], others, measure).iloc[0]
    return row.sort_values(ascending=False, kind="stable").head(n).rename("similarity")


def _meet_matrix(sides: list[list[Family]], n_jobs: int | None, progress: bool) -> Array:
    square = len(sides) == 1
    blocks = blocks_of(sides, effective_n_jobs(n_jobs))
    values = np.empty((len(sides[0]), len(sides[-1])))
    tasks = [
        (i, j, square and i == j)
        for i in range(len(blocks[0]))
        for j in range(i if square else 0, len(blocks[-1]))
    ]
    bar = tqdm(
        desc="MEET similarity",
        total=values.size,
        unit="pair",
        unit_scale=True,
        **bar_options(progress),
    )
    with bar, Parallel(n_jobs, return_as="generator") as parallel:
        own = [_kept_own_meets(side, parallel) for side in blocks]
        results = parallel(
            delayed(meet_totals)(blocks[0][i], own[0].get(i), blocks[-1][j], own[-1].get(j), upper)
            for i, j, upper in tasks
        )
        for totals, (i, j, upper) in zip(results, tasks, strict=True):
            shares = _shares(*totals)
            if upper:
                shares = np.triu(shares, 1)
                shares += shares.T + np.eye(len(shares))
            values[blocks[0][i].span, blocks[-1][j].span] = shares
            bar.update(shares.size)
            if square and not upper:
                values[blocks[0][j].span, blocks[0][i].span] = shares.T
                bar.update(shares.size)
    return values


def _kept_own_meets(blocks: list[Block], parallel: Parallel) -> dict[int, Catalog]:
    """Return the `own_meets` of as many blocks as are worth the memory, by position."""
    kept: list[Catalog] = []
    step = effective_n_jobs(parallel.n_jobs)
    for start in range(0, len(blocks), step):
        if sum(len(own.holders.values) for own in kept) > _KEPT_SETS:
            break
        kept += parallel(delayed(own_meets)(block) for block in blocks[start : start + step])
    return dict(enumerate(kept))


def _jaccard_matrix(rows: Sequence[Family], columns: Sequence[Family]) -> Array:
    lists = encode(family.items for family in (*rows, *columns))
    items, sizes = lists.matrix(np.ones(len(lists.values), np.int32)), lists.lengths
    shared = (items[: len(rows)] @ items[len(rows) :].T).toarray()
    return _shares(shared, np.add.outer(sizes[: len(rows)], sizes[len(rows) :]) - shared)


def _shares(parts: Array, wholes: Array) -> Array:
    return np.divide(parts, wholes, out=np.ones(parts.shape), where=wholes > 0)
