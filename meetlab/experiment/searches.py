"""The experiment that the search paper announces: how related and how different surprises are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from inspect import signature
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize
from tqdm import tqdm

from meetlab.common.display import html_table
from meetlab.common.names import Name, as_names, is_missing, listing, plural, unknown_name
from meetlab.common.progress import bar_options
from meetlab.errors import InputError, as_count, check_choice
from meetlab.surprise import SurpriseSearch
from meetlab.surprise.evaluation import held_out_splits, mean_auc

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["SearchComparison", "compare_searches"]

_BASELINES: dict[str, dict[str, Any]] = {
    "nearest": {"objective": "nearest", "check_labels": False, "far_share": 1},
    "paper": {"objective": "nearest", "check_labels": False, "far_share": 0.5, "recipe": "paper"},
}
_USUAL = {"nearest neighbour": "nearest", "paper's method": "paper", "meetlab's default": {}}
_PARAMETERS = [*signature(SurpriseSearch).parameters]
_OPTIONS = [*signature(SurpriseSearch.search).parameters]
_OPTIONS = [name for name in _OPTIONS if name not in ("self", "q", "text", "top")]
_TOP, _MOST_QUERIES = 3, 2000
# Each column's title, and the format of its numbers.
_SHOWN = {
    "answered": ("Answered", "{:.0%}"),
    "changed": ("Changed", "{:.0%}"),
    "members": ("Members", "{:.1f}"),
    "similarity": ("Similarity", "{:.2f}"),
    "related": ("Related", "{:.1%}"),
    "related_top3": ("Top three", "{:.1%}"),
    "overlap": ("Overlap", "{:.3f}"),
    "auc": ("AUC", "{:.2f}"),
}


@dataclass(frozen=True, repr=False, eq=False)
class SearchComparison:
    """The outcome of `compare_searches`.

    Attributes
    ----------
    runs : DataFrame
        A row for each setting, query and rank from 1 to 3. It has the group's first `surprise`,
        `score` and number of `members`, and that surprise's `similarity`, `overlap` and `related`.
    aucs : dict
        Each setting's surprise AUC. It is NaN if it is undefined, or label space plays no part.
    """

    runs: pd.DataFrame
    aucs: dict[Name, float]

    def to_pandas(self) -> pd.DataFrame:
        """Return a row for each setting, with means over the queries.

        `answered` is the share that got a group, and `changed` the share whose first surprise is
        not that of the first setting. `members` is the size of the first group. `similarity` is
        the first surprise's cosine with its query, and `overlap` the Jaccard similarity of their
        labels. `related` is the share of first surprises that have a tag of the query's, and
        `related_top3` that share in the top three groups. A missing group is unrelated, and a
        surprise without tags is left out. Columns that end in `_se` hold standard errors.
        """
        firsts = self.runs[self.runs["rank"] == 1].groupby("setting", sort=False)
        table = (firsts["surprise"].count() / firsts.size()).to_frame("answered")
        found = [surprises.to_numpy() for _, surprises in firsts["surprise"]]
        table["changed"] = [np.mean(surprises != found[0]) for surprises in found]
        table["members"] = firsts["members"].mean()
        for column in "similarity", "overlap", "related":
            table[column], table[f"{column}_se"] = firsts[column].mean(), firsts[column].sem()
        table["related_top3"] = self.runs.groupby("setting")["related"].mean()
        table["auc"] = list(self.aucs.values())
        is_judged = self.runs["related"].notna().any()
        return table if is_judged else table.drop(columns=table.filter(like="related"))

    def figure(self) -> Figure:
        """Plot relatedness, or without tags similarity, against label overlap. Top left is best."""
        from meetlab.plots.trade_off import draw_trade_off

        return draw_trade_off(self.to_pandas(), self._caption())

    def _caption(self) -> str:
        return f"The first surprises of {plural(self.runs['query'].nunique(), 'query', 'queries')}"

    def _cells(self) -> pd.DataFrame:
        table = self.to_pandas()
        cells = {
            title: table[column].map(form.format, na_action="ignore")
            for column, (title, form) in _SHOWN.items()
            if column in table
        }
        return pd.DataFrame(cells, dtype=object).fillna("").rename_axis(None)

    def __repr__(self) -> str:
        return f"{self._caption()}\n{self._cells().to_string()}"

    def _repr_html_(self) -> str:
        cells = self._cells()
        return html_table(["Setting", *cells], cells.itertuples(), self._caption())


def compare_searches(
    data: Any,
    settings: Mapping[Name, Mapping[str, Any] | str] | None = None,
    *,
    labels: Any = None,
    related: Mapping[Name, Iterable[Name]] | None = None,
    queries: int | Iterable[Name] = _MOST_QUERIES,
    random_state: int = 0,
    progress: bool = True,
) -> SearchComparison:
    """Search by many objects' names under each setting, and score the surprises.

    Parameters
    ----------
    data : Collection, or a table of features with `labels` beside it
    settings : dict, optional
        Each row's name, and its keywords for `SurpriseSearch` and `SurpriseSearch.search`. Two
        baselines go by name. "nearest" is the nearest neighbour, whatever its labels. "paper" is
        the paper's method alone: the nearest object in the farther half of its label line, with
        no look at the labels. By default, those two and the default search.
    related : dict or Series, optional
        Each object's set of tags. They only judge the search, which never sees them.
    queries : int or list of names
        The objects to search by, or how many at most to draw from those with labels and tags.
    random_state : int
        Seeds that draw, and the splits of `surprise_auc`.
    progress : bool
        Show a bar if the job takes long.

    Examples
    --------
    >>> from meetlab.datasets import load_films
    >>> table = compare_searches(load_films(), queries=40).to_pandas()
    >>> table["overlap"].idxmax()
    'nearest neighbour'
    """
    chosen = _checked(_USUAL if settings is None else settings)
    splits = cache(lambda words: held_out_splits(data, labels, words, random_state=random_state))
    rows = {name: list[tuple[Any, ...]]() for name in chosen}
    aucs, fitted_with, auc = dict.fromkeys(chosen, np.nan), None, np.nan
    # Settings with the same parameters are taken together, and share one fit.
    fits = [parameters for parameters, _ in chosen.values()]
    with tqdm(desc="Searching", unit="query", **bar_options(progress)) as bar:
        for name in sorted(chosen, key=lambda name: fits.index(chosen[name][0])):
            parameters, options = chosen[name]
            if parameters != fitted_with:
                search = SurpriseSearch(**parameters).fit(data, labels)
                # Every setting has the same objects, so the first fit settles these.
                if fitted_with is None:
                    tags = _tags(related, search.names_)
                    asked = _queries(search, queries, tags, random_state)
                    bar.total = len(chosen) * len(asked)
                fitted_with, auc = parameters, np.nan
                # A small collection may have no pair of objects to score. The AUC then stays NaN.
                with suppress(InputError):
                    auc = mean_auc(search, splits(search.words))
            ignores_space = options.items() >= _BASELINES["nearest"].items()
            aucs[name] = np.nan if ignores_space else auc
            for judged in _judged(search, options, asked, tags):
                rows[name] += [(name, *row) for row in judged]
                bar.update()
    numbers = dict.fromkeys(["score", "members", "similarity", "overlap", "related"], float)
    columns = ["setting", "query", "rank", "surprise", *numbers]
    runs = pd.DataFrame(chain.from_iterable(rows.values()), columns=columns, dtype=object)
    return SearchComparison(runs.astype(numbers | {"rank": int}), aucs)


def _checked(settings: Any) -> dict[Name, tuple[dict[str, Any], dict[str, Any]]]:
    """Return each setting's keywords for the estimator, and those for its search."""
    if not isinstance(settings, Mapping) or not settings:
        raise TypeError('settings must name each row, as in {"4-d": {"n_components": 4, ...}}')
    checked = {}
    for name, setting in settings.items():
        if not isinstance(setting, Mapping):
            check_choice(setting, f"the setting {name!r}, if not a dict,", _BASELINES)
            setting = _BASELINES[setting]
        for key in setting.keys() - {*_PARAMETERS, *_OPTIONS}:
            raise unknown_name(key, _PARAMETERS + _OPTIONS, "keyword of a search")
        parameters = {key: value for key, value in setting.items() if key in _PARAMETERS}
        checked[name] = parameters, {key: setting[key] for key in setting.keys() - parameters}
    return checked


def _tags(related: Any, names: tuple[Name, ...]) -> dict[Name, set[Name]]:
    """Return the tags of the objects that have some."""
    if related is None:
        return {}
    if not hasattr(related, "keys") or hasattr(related, "columns"):
        raise TypeError("related must be a dict or Series from each name to its set of tags")
    given = {name: related.get(name) for name in names}
    tags = {
        name: set(own)
        for name, value in given.items()
        if value is not None and not is_missing(value) and (own := as_names(value, "tags"))
    }
    if len(tags) < 2:
        such = listing(map(repr, names[:3]))
        raise InputError(
            f"must tag at least 2 objects, by names such as {such}", argument="related"
        )
    return tags


def _queries(
    search: SurpriseSearch, queries: Any, tags: Mapping[Name, object], random_state: int
) -> list[Name]:
    if isinstance(queries, Integral):
        labelled = zip(search.names_, search.labels_, strict=True)
        names = [name for name, own in labelled if own and (name in tags or not tags)]
        random = np.random.default_rng(as_count(random_state, "random_state"))
        drawn = random.permutation(len(names))[: as_count(queries, "queries", 1)]
        queries = [names[i] for i in np.sort(drawn)]
    queries, known = list(dict.fromkeys(as_names(queries, "queries"))), set(search.names_)
    for name in (name for name in queries if name not in known):
        raise unknown_name(name, search.names_, "object")
    if not queries:
        raise InputError("must name at least one object, with labels and tags", argument="queries")
    return queries


def _judged(
    search: SurpriseSearch,
    options: Mapping[str, Any],
    queries: Iterable[Name],
    tags: Mapping[Name, set[Name]],
) -> Iterator[list[tuple[Any, ...]]]:
    """Yield for each query its rows of `SearchComparison.runs`, without the setting."""
    row_of, unit = {name: row for row, name in enumerate(search.names_)}, normalize(search.X_)
    for query in queries:
        result, rows = search.search(query, _TOP, **options), list[tuple[Any, ...]]()
        cosines, ours = unit @ unit[[row_of[query]]].toarray()[0], set(result.known)
        for rank, group in enumerate(result, 1):
            name = group.far[0]
            theirs = set(search.labels_[row_of[name]])
            overlap = len(ours & theirs) / len(ours | theirs) if ours and theirs else np.nan
            is_hit = bool(tags[query] & tags[name]) if query in tags and name in tags else np.nan
            found = name, group.score, len(group.members), cosines[row_of[name]]
            rows.append((query, rank, *found, overlap, is_hit))
        miss = None, *[np.nan] * 4, False if query in tags else np.nan
        yield rows + [(query, rank, *miss) for rank in range(len(result) + 1, _TOP + 1)]
