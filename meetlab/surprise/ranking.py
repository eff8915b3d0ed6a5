"""From a located query to a ranked answer, or to the reason why there is none."""

import sys
from dataclasses import replace
from itertools import islice

import numpy as np

from meetlab.common.names import plural
from meetlab.errors import InputError, Message, Remedy, as_count, as_number, check_choice

from ._model.fitted import Fitted
from ._model.groups import Grouper
from .location import Location
from .results import SearchResult
from .strength import WEAK, strength
from .thresholds import FAR_SHARE, default_delta_l, default_delta_m, farness

__all__ = ["OBJECTIVES", "ranked_search"]

#: Each objective's default min_extent, min_intent and share of far objects. Max-min asks for larger
#: concepts, since tiny ones would always win, and the paper gives it no δ_L.
OBJECTIVES = {"telling": (1, 1, FAR_SHARE), "nearest": (1, 1, FAR_SHARE), "max-min": (3, 2, 1.0)}
_MOST_COUNTED = 500


def ranked_search(
    fitted: Fitted,
    where: Location,
    top: int,
    delta_m: float | None,
    delta_l: float | None,
    objective: str,
    *,
    min_extent: int | None,
    min_intent: int | None,
    far_share: float | None,
    difference: float,
    relaxed: bool,
    check_labels: bool,
) -> SearchResult:
    """Carry out `SurpriseSearch.search`."""
    check_choice(objective, "objective", OBJECTIVES)
    top = min(as_count(top, "top", 1), sys.maxsize)
    usual_extent, usual_intent, usual_share = OBJECTIVES[objective]
    min_extent = as_count(usual_extent if min_extent is None else min_extent, "min_extent", 1)
    min_intent = as_count(usual_intent if min_intent is None else min_intent, "min_intent", 0)
    far_share = usual_share if far_share is None else far_share
    if not 0 < as_number(far_share, "far_share") <= 1:
        raise InputError(f"must be above 0 and at most 1, not {far_share}", argument="far_share")
    if not 0 <= as_number(difference, "difference") < np.inf:
        raise InputError(f"must be 0 or more, not {difference!r}", argument="difference")
    delta_m = default_delta_m(where) if delta_m is None else delta_m
    delta_l = default_delta_l(where, far_share) if delta_l is None else delta_l
    where = where if check_labels else replace(where, differs=fitted.labelled.copy())

    scope = where.relevant(np.inf if relaxed else delta_m)
    query = fitted.likeness.stressed(fitted.traits.of(where.vector), where.row)
    words, topics = fitted.likeness.cosines(query)
    if not fitted.features.is_plain_cosine:
        # Strength needs cosines, so the k-th nearest object by the metric gets the k-th highest
        # cosine.
        words = np.sort(words)[::-1][np.sort(where.distances).searchsorted(where.distances)]
    overlap = fitted.contrast.overlap(where.known or where.predicted) if check_labels else 0.5
    phrases = fitted.phrase_cosines(where)
    strengths = strength(words, phrases, topics, farness(where, scope), overlap, difference)
    leads = np.flatnonzero(where.surprising(delta_m, delta_l))
    scores, sign = (where.distances, 1) if objective == "nearest" else (strengths, -1)
    leads = leads[np.argsort(sign * scores[leads], kind="stable")]

    grouper = Grouper(fitted, where, query, scope, min_extent, min_intent)
    if objective == "max-min":
        choices = grouper.max_min(where.relevant(delta_m) & where.far(delta_l), strengths)
    else:
        choices = grouper.around(leads, scores)
    groups = tuple(
        grouper.named(choice, leads, objective == "telling" and choice.score < WEAK)
        for choice in islice(choices, top)
    )
    # Each further group takes time to find, and with max-min it can take very long.
    most_counted = 0 if objective == "max-min" and len(groups) == top else _MOST_COUNTED
    counted = sum(1 for _ in islice(choices, most_counted))
    n_more = counted if counted < most_counted else None

    reason = Message("")
    if not groups:
        reason = _why_none(where, delta_m, delta_l, objective) or Message(
            f"Found no group of at least {plural(min_extent, 'object')} that share at least "
            f"{plural(min_intent, 'attribute')}.",
            *(Remedy("lower {}", name) for name in ("min_extent", "min_intent", "delta_l")),
            Remedy("raise {}", "delta_m"),
        )
    elif groups[0].is_weak:
        reason = Message("The link is weak: no object with other labels is much like the query.")
    message = Message(f"{where.note} {reason.cause}".strip(), *reason.remedies)
    asked = where.query, where.known, where.predicted
    return SearchResult(*asked, groups, objective, float(delta_m), float(delta_l), message, n_more)


def _why_none(where: Location, delta_m: float, delta_l: float, objective: str) -> Message | None:
    """Name the first condition that no object meets."""
    if not where.related.any():
        return Message("No other object shares an attribute with the query.", "try a fuller query")
    relevant = where.relevant(delta_m)
    if not relevant.any():
        nearest = where.distances[where.nearest(1)[0]]
        return Message(f"No object lies within {delta_m:.4g}.", _reaching(nearest))
    if objective != "max-min":
        differing = where.related & where.differs
        if not differing.any():
            return Message(
                "No related object has labels that differ from the query's, so none surprises.",
                "try another query",
                Remedy("name its main labels with {}", "labels"),
            )
        relevant &= differing
        if not relevant.any():
            far = differing & where.far(delta_l)
            return Message(
                f"No object within {delta_m:.4g} has labels that differ from the query's.",
                _reaching(where.distances[far if far.any() else differing].min()),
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
