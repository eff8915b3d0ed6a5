"""The widget for similarity matrices and their clusters."""

from dataclasses import dataclass, replace
from functools import cache
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from meetlab import datasets, io
from meetlab.common.names import Name, as_names, unknown_name
from meetlab.errors import InputError, as_count, check_choice
from meetlab.families import Families, Family, GroupedFamilies, named_families
from meetlab.families.clustering import groups_of
from meetlab.families.similarity import MEASURES
from meetlab.io.files import Source
from meetlab.scenes.cluster.heat_map import pair_at
from meetlab.scenes.cluster.recording import ClusterView, cluster_scene
from meetlab.scenes.cluster.study import Pair, Study
from meetlab.scenes.scene import Scene

from ._importing.importers import GROUPED_FAMILIES, left_out
from .base import SceneWidget
from .controls import OWN, Control, Event, is_source
from .setting import Setting
from .source import Call

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["ClusterExplorer"]

# Each example's function in meetlab.datasets.
_EXAMPLES = {"State of the Union": "load_addresses", "Synthetic": "make_families"}
_ORDERS = ("true group", "found cluster")
_MOST_CLUSTERS_OFFERED = 20


@dataclass(frozen=True)
class _Settings:
    view: ClusterView
    example: str = OWN
    # The user's data and its title, kept while an example shows.
    own: tuple[str, ClusterView] | None = None

    @property
    def families(self) -> dict[Name, Family]:
        return dict(self.view.study.families)

    @property
    def groups(self) -> dict[Name, Name] | None:
        return dict(self.view.study.groupings[self.view.grouping]) if self.view.grouping else None


class ClusterExplorer(SceneWidget[_Settings]):
    """Compare the Jaccard and MEET heat maps of some families, and see why a pair is similar.

    Parameters
    ----------
    families : dict or list of families, a data set, or a path or DataFrame for `read_families`
        By default, the State of the Union addresses. A data set brings its own groups.
    groups : dict, Series or list, optional
        Each family's true group.
    n_clusters : int, optional
        By default, the number of true groups, or 2 without them.

    Examples
    --------
    >>> families = {"p": "{ab, cd}", "q": "{ac, bd}", "r": "{ab, cd, e}", "s": "{ac, bd, e}"}
    >>> w = ClusterExplorer(families, groups=["x", "y", "x", "y"])
    >>> w.pair, w.accuracy
    (('p', 'r'), {'jaccard': 0.5, 'meet': 1.0})
    """

    _importer = GROUPED_FAMILIES

    families = Setting()
    groups = Setting()
    grouping = Setting("view.grouping")
    n_clusters = Setting("view.n_clusters")
    by_cluster = Setting("view.by_cluster", bool)
    pair = Setting("view.pair")

    def __init__(
        self,
        families: "Families | Source | None" = None,
        groups: Any = None,
        n_clusters: int | None = None,
        **options: Any,
    ) -> None:
        if families is None and groups is not None:
            raise TypeError("give the families too, as in ClusterExplorer(families, groups)")
        example = next(iter(_EXAMPLES)) if families is None else _title(families)
        study = _example(example) if families is None else _study(families, groups)
        # Setting `grouping` resets the number of clusters, so n_clusters is set after it.
        options |= {} if n_clusters is None else {"n_clusters": n_clusters}
        super().__init__(_Settings(_opening(study), example), **options)

    @property
    def similarities(self) -> dict[str, "pd.DataFrame"]:
        """Both matrices, under "jaccard" and "meet"."""
        return {m: frame.copy() for m, frame in self._settings.view.study.similarities.items()}

    @property
    def clusters(self) -> dict[str, dict[Name, int]]:
        """Each family's cluster by each measure; empty if the families cannot be split so."""
        view = self._settings.view
        return {m: dict(view.study.clustering(m, view.n_clusters).found) for m in MEASURES}

    @property
    def accuracy(self) -> dict[str, float | None]:
        """Each measure's accuracy; None without true groups or without clusters."""
        return {measure: self._settings.view.accuracy(measure) for measure in MEASURES}

    def _record(self, settings: _Settings) -> Scene:
        return cluster_scene(settings.view)

    def _fields(self, settings: _Settings) -> list[Control]:
        view, fields = settings.view, []
        if view.grouping:
            fields.append(Control("select", "order", "Order by", _ORDERS[view.by_cluster], _ORDERS))
        if len(titles := tuple(view.study.groupings)) > 1:
            fields.append(Control("select", "grouping", "True groups", view.grouping, titles))
        most = min(len(view.study.families), _MOST_CLUSTERS_OFFERED)
        counts = {*range(1, most + 1), view.n_clusters, _usual_count(view.study, view.grouping)}
        offered = tuple(map(str, sorted(counts)))
        names = tuple(map(str, view.study.families))
        own = settings.own[0] if settings.own else settings.example
        examples = tuple(dict.fromkeys([*_EXAMPLES, own]))
        return [
            *fields,
            Control("select", "n_clusters", "Clusters", str(view.n_clusters), offered),
            Control("select", "example", "Data", settings.example, examples),
            *self._importer.buttons(),
            Control("select", "F", "F", str(view.pair[0]), names),
            Control("select", "G", "G", str(view.pair[1]), names),
            Control("hint", "hint", "Or click a cell, or drag a ring.", note=view.study.left_out),
        ]

    def _call(self, settings: _Settings) -> Call:
        view, example = settings.view, _EXAMPLES.get(settings.example)
        source = Call(f"ml.datasets.{example}") if example else settings.families
        groups = {"grouping": view.grouping} if example else {"groups": settings.groups}
        call = Call("ml.ClusterExplorer", source, by_cluster=view.by_cluster, pair=view.pair)
        return call.unless_empty(**groups, n_clusters=view.n_clusters)

    def _react(self, settings: _Settings, event: Event) -> _Settings:
        view = settings.view
        match event.name:
            case "loaded":
                return _Settings(_opening(_study(*event.value)))
            case "F" | "G":
                name = next(one for one in view.study.families if str(one) == event.value)
                pair = (name, view.pair[1]) if event.name == "F" else (view.pair[0], name)
                view = replace(view, pair=pair)
            case "families":
                names = named_families(event.value).keys()
                groups = settings.groups if names == view.study.families.keys() else None
                return _Settings(_opening(_study(event.value, groups)), _title(event.value))
            case "groups":
                regrouped = _opening(_study(view.study.families, event.value))
                return _Settings(replace(regrouped, pair=view.pair))
            case "pair":
                view = replace(view, pair=_checked_pair(view.study, event.value))
            case "by_cluster":
                view = replace(view, by_cluster=event.value)
            case "example":
                own = settings.own if settings.example in _EXAMPLES else (settings.example, view)
                is_own = own and event.value == own[0]
                chosen = own[1] if own and is_own else _opening(_example(event.value))
                return _Settings(chosen, event.value, own)
            case "cell":
                view = replace(view, pair=pair_at(view.arrangement(event.value), event.x, event.y))
            case "order":
                view = replace(view, by_cluster=bool(_ORDERS.index(event.value)))
            case "grouping":
                check_choice(event.value, "grouping", view.study.groupings or [""])
                count = _usual_count(view.study, event.value)
                view = replace(view, grouping=event.value, n_clusters=count)
            case "n_clusters":
                # The menu sends its choice as text.
                count = int(event.value) if str(event.value).isdecimal() else event.value
                count = as_count(count, "n_clusters", 1, len(view.study.families))
                view = replace(view, n_clusters=count)
        return settings if view == settings.view else replace(settings, view=view)


@cache
def _example(title: str) -> Study:
    return _study(getattr(datasets, _EXAMPLES[title])(), None)


def _title(families: object) -> str:
    """Name a data set by the start of its description."""
    described = families.description if isinstance(families, GroupedFamilies) else ""
    title = shorten(described.split(" (")[0], 40, placeholder="…")
    return title if title and title not in _EXAMPLES else OWN


def _study(families: Any, groups: Any = None) -> Study:
    if is_source(families):
        families = io.read_families(table := io.read_table(families))
        groups = io.read_groups(table) if groups is None and io.has_groups(table) else groups
    given = {} if groups is None else {"given": groups}
    if isinstance(families, GroupedFamilies):
        given = given or {"fine": families.groups, "coarse": families.coarse_groups}
    named = named_families(families)
    groupings = {
        title: dict(zip(named, groups_of(one, list(named)), strict=True))
        for title, one in given.items()
    }
    if sum(bool(family.items) for family in named.values()) < 2:
        return Study(named, groupings)
    # Families with no item are left out: their similarity of 1 would make them look like a group.
    kept = {name: family for name, family in named.items() if family.items}
    groupings = {title: {name: one[name] for name in kept} for title, one in groupings.items()}
    return Study(kept, groupings, left_out(named))


def _usual_count(study: Study, grouping: str) -> int:
    return len({*study.groupings[grouping].values()}) if grouping else min(2, len(study.families))


def _opening(study: Study) -> ClusterView:
    grouping = next(iter(study.groupings), "")
    count = _usual_count(study, grouping)
    return ClusterView(study, grouping, count, not grouping, study.nearest_pair())


def _checked_pair(study: Study, pair: Pair) -> Pair:
    names = as_names(pair, "pair")
    if len(names) != 2:
        raise InputError(f"is the names of 2 families, not {len(names)}", argument="pair")
    for name in names:
        if name not in study.families:
            raise unknown_name(name, study.families, "family")
    return names[0], names[1]
