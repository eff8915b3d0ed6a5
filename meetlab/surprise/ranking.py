"""From a located query to a ranked answer: thresholds, groups, and why there may be none."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Indices
from meetlab.common.bits import positions
from meetlab.common.names import plural
from meetlab.errors import Message, Remedy, as_count, check_choice
from meetlab.fca import Context

from ._model.fitted import Fitted
from ._ranking.entries import Entries, Floats
from ._ranking.telling import Choice, telling_groups
from .location import Location
from .max_min import max_min_concepts
from .results import Group, SearchResult

__all__ = ["ranked_search"]

T = TypeVar("T")

# The least extent and intent of each objective. Small extents win max-min trivially.
_LEAST_SIZES = {"telling": (2, 1), "max-min": (3, 2)}
_NEIGHBOURS = 50
_DIFFERING_NEIGHBOURS = 30
_NEAR_SHARE = 0.2
_WEAK_SCORE = 0.05
_CONTEXT_WORDS = 8


def ranked_search(
    fitted: Fitted,
    where: Location,
    top: int,
    thresholds: tuple[float | None, float | None],
    objective: str,
    least_sizes: tuple[int | None, int | None],
) -> SearchResult:
    """Carry out `SurpriseSearch.search`."""
    check_choice(objective, "objective", _LEAST_SIZES)
    min_extent, min_intent = (
        default if given is None else given
        for given, default in zip(least_sizes, _LEAST_SIZES[objective], strict=True)
    )
    min_extent, min_intent = (
        as_count(min_extent, "min_extent", 1),
        as_count(min_intent, "min_intent"),
    )
    delta_m, delta_l = thresholds
    related = fitted.sharing_a_feature(where)
    if delta_m is None:
        delta_m = _choose_delta_m(where, related)
    relevant = where.relevant(delta_m)
    if delta_l is None:
        delta_l = _choose_delta_l(where, relevant) if objective == "telling" else 0.0
    surprising = where.surprising(delta_m, delta_l)

    query = abs(where.vector.toarray()[0])
    query /= np.linalg.norm(where.vector.data) or 1
    if objective == "telling":
        rows = np.flatnonzero(relevant & related)
        choices = telling_groups(
            fitted.features.unit, fitted.topics, query, rows, surprising, min_extent, min_intent
        )
    else:
        choices = _max_min(fitted, where, relevant, delta_l, min_extent, min_intent)
    groups = tuple(
        _group(fitted, where, query, c, relevant, surprising) for c in islice(choices, top)
    )
    reason = Message("")
    if not groups:
        reason = _why_none(where, related, delta_m, delta_l, objective) or Message(
            f"Found no group of at least {plural(min_extent, 'object')} that share at least "
            f"{plural(min_intent, 'attribute')}.",
            Remedy("lower {}", "min_extent"),
            Remedy("lower {}", "min_intent"),
            Remedy("lower {}", "delta_l"),
            Remedy("raise {}", "delta_m"),
        )
    elif objective == "telling" and groups[0].score < _WEAK_SCORE and len(where.known) > 2:
        reason = Message(
            f"The link is weak: few related objects avoid all {len(where.known)} of the query's "
            "labels.",
            Remedy("to widen the choice, name only its main ones with {}", "labels"),
        )
    message = Message(f"{where.note} {reason.cause}".strip(), *reason.remedies)
    return SearchResult(
        where.query,
        where.known,
        where.predicted,
        groups,
        objective,
        float(delta_m),
        float(delta_l),
        message,
    )


def _choose_delta_m(where: Location, related: NDArray[np.bool_]) -> float:
    """Reach the nearest objects, and then on until enough of them differ in their labels."""
    rows = where.nearest()
    rows = rows[related[rows]]
    if not rows.size:
        return 0.0
    differing = np.flatnonzero(where.differs[rows])[:_DIFFERING_NEIGHBOURS]
    return where.distances[rows[differing.max(initial=min(_NEIGHBOURS, len(rows)) - 1)]]


def _choose_delta_l(where: Location, relevant: NDArray[np.bool_]) -> float:
    """Call the closest fifth of the neighbours near, but never most of those that differ."""
    gaps = where.label_distances
    differing = gaps[relevant & where.differs]
    if not differing.size:
        return 0.0
    near = gaps[relevant & (gaps < np.median(differing))]
    fifth = np.nanquantile(gaps[relevant], _NEAR_SHARE, method="lower")
    return near[near <= fifth].max(initial=0.0)


def _max_min(
    fitted: Fitted,
    where: Location,
    relevant: NDArray[np.bool_],
    delta_l: float,
    min_extent: int,
    min_intent: int,
) -> Iterator[Choice]:
    gaps = np.nan_to_num(where.label_distances)  # An unlabelled object is never far.
    rows = np.flatnonzero(relevant)
    rows = rows[np.argsort(-gaps[rows], kind="stable")]
    if len(rows) < min_extent:
        return
    X = fitted.X[rows]
    columns = np.flatnonzero((X != 0).sum(axis=0) >= min_extent)
    context = Context.from_matrix(X[:, columns])
    n_far = int(where.far(delta_l)[rows].sum())
    found = max_min_concepts(context, gaps[rows].tolist(), n_far, min_extent, min_intent)
    for extent, intent, score in found:
        yield Choice(rows[[*positions(extent)]], columns[[*positions(intent)]], score)


def _group(
    fitted: Fitted,
    where: Location,
    query: Floats,
    choice: Choice,
    relevant: NDArray[np.bool_],
    surprising: NDArray[np.bool_],
) -> Group:
    rows = choice.rows[np.lexsort((choice.rows, where.distances[choice.rows]))]
    row, column, value = Entries.of(fitted.features.unit, rows)
    columns, column = np.unique(column, return_inverse=True)
    # The query's words come first, by their evidence, and then what the members stress.
    stress = np.bincount(column, np.sqrt(value), len(columns))
    order = np.lexsort((-stress, -stress * np.sqrt(query[columns])))
    has = np.zeros((len(rows), len(columns)), bool)
    has[row, column] = True
    is_word = np.zeros(len(columns), bool)
    is_word[np.searchsorted(columns, choice.columns)] = True
    words = order[is_word[order]]
    # Words that only some members have give FCFIND something to find below the group.
    partial = order[np.bincount(column)[order] < len(rows)]
    shown = np.concatenate([words[: _CONTEXT_WORDS // 2], partial])[:_CONTEXT_WORDS]

    holders = Entries.of(fitted.features.by_column, choice.columns).column
    extent = np.flatnonzero(relevant & (np.bincount(holders, None, len(relevant)) == len(words)))
    extent = extent[np.argsort(where.distances[extent], kind="stable")]
    members = _pick(fitted.names, rows)
    return Group(
        members=members,
        labels=_pick(fitted.labels, rows),
        surprising=_pick(fitted.names, rows[surprising[rows]]),
        words=_pick(fitted.attributes, columns[words]),
        score=choice.score,
        extent=_pick(fitted.names, extent),
        context=Context.from_matrix(
            has[:, shown], members, _pick(fitted.attributes, columns[shown])
        ),
    )


def _pick(values: tuple[T, ...], positions: Indices) -> tuple[T, ...]:
    return tuple([values[i] for i in positions.tolist()])


def _why_none(
    where: Location, related: NDArray[np.bool_], delta_m: float, delta_l: float, objective: str
) -> Message | None:
    """Name the first condition that no object meets."""
    if not related.any():
        return Message("No other object shares an attribute with the query.", "try a fuller query")
    relevant = where.relevant(delta_m)
    if not relevant.any():
        nearest = where.distances[where.nearest(1)[0]]
        return Message(f"No object lies within {delta_m:.4g}.", _reaching(nearest))
    if objective == "telling":
        differing = related & where.differs
        if not differing.any():
            return Message(
                "Every related object shares a label with the query, or has none, so none "
                "surprises.",
                "try another query",
                Remedy("name its main labels with {}", "labels"),
            )
        relevant &= differing
        if not relevant.any():
            return Message(
                f"No object within {delta_m:.4g} has labels that differ from the query's.",
                _reaching(where.distances[differing].min()),
            )
    if not (relevant & where.far(delta_l)).any():
        farthest = np.nan_to_num(where.label_distances[relevant]).max()
        return Message(
            f"No candidate lies more than {delta_l:.4g} away in label space.",
            Remedy(f"lower {{}} below {farthest:.4g}", "delta_l")
            if farthest
            else Remedy("raise {}", "delta_m"),
        )
    return None


def _reaching(distance: float) -> Remedy:
    return Remedy(f"raise {{}} above {distance:.4g}", "delta_m")
