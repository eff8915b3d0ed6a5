"""The search: the paper's complete answer to a query, and the ranked one."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from meetlab.common.names import Name, plural
from meetlab.errors import (
    InputError,
    LimitError,
    Message,
    Remedy,
    as_count,
    as_number,
    check_choice,
)
from meetlab.fca import Concepts, Context, concepts

from ._model.fitting import Fitting
from ._model.groups import Grouper
from ._model.queries import locate_query
from ._model.reasons import why_none
from .location import Location
from .results import SearchResult
from .strength import DIFFERENCE, WEAK, strength
from .thresholds import FAR_SHARE, LabelGaps, default_delta_m

__all__ = ["OBJECTIVES", "SearchEngine"]

#: Each objective's default min_extent, min_intent and share of far objects. Max-min asks for larger
#: concepts, since tiny ones would always win, and the paper gives it no δ_L.
OBJECTIVES = {"telling": (1, 1, FAR_SHARE), "nearest": (1, 1, FAR_SHARE), "max-min": (3, 2, 1.0)}
_MOST_COUNTED = 500


class SearchEngine(Fitting):
    """The part of `SurpriseSearch` that searches."""

    def locate(
        self,
        q: Any = None,
        *,
        text: str | None = None,
        labels: Iterable[Name] | None = None,
        about: str | None = None,
    ) -> Location:
        """Return the query's place and labels, and its distances to every object.

        Give `text` in place of `q` for free text that could pass for a title, and `labels` to
        state the query's known labels. The words of `about` weigh as much as the whole query.
        """
        return locate_query(self._state(), q, text, labels, about)

    def concepts(
        self,
        q: Any,
        delta_m: float,
        delta_l: float,
        *,
        relaxed: bool = False,
        min_extent: int = 1,
        min_intent: int = 0,
        limit: int | None = None,
    ) -> Concepts:
        """Return the paper's complete answer: every concept that holds a relevant, far object.

        An object is relevant within `delta_m` in feature space, and far beyond `delta_l` in label
        space. Concepts are those of the relevant objects' context or, if `relaxed`, of the whole
        context. The other parameters are those of `meetlab.concepts`.
        """
        traits, where = self._state().traits, self.locate(q)
        relevant = where.relevant(delta_m)
        wanted = relevant & where.far(delta_l)
        rows = np.flatnonzero(where.relevant(np.inf) if relaxed else relevant)
        # Every concept in the answer holds a wanted object, so only their attributes are needed.
        columns = np.unique(traits.table[wanted].indices)
        context = Context.from_matrix(
            traits.table[rows][:, columns],
            [where.names[i] for i in rows],
            [traits.names[j] for j in columns],
        )
        try:
            found = concepts(context, min_extent, min_intent, limit)
        except LimitError as error:
            raise LimitError(
                f"with {plural(int(relevant.sum()), 'relevant object')} the answer is too large "
                f"({error.message.cause})",
                Remedy("lower {}", "delta_m"),
                Remedy("raise {}", "delta_l"),
                Remedy(f"let search({'relaxed=True' if relaxed else ''}) rank it"),
                *error.remedies[:2],
            ) from None
        far = context.object_bits(where.names[i] for i in np.flatnonzero(wanted))
        return found[np.fromiter((extent & far != 0 for extent in found.extent_bits()), bool)]

    def search(
        self,
        q: Any = None,
        top: int = 10,
        delta_m: float | None = None,
        delta_l: float | None = None,
        objective: str = "telling",
        *,
        min_extent: int | None = None,
        min_intent: int | None = None,
        text: str | None = None,
        labels: Iterable[Name] | None = None,
        about: str | None = None,
        difference: float = DIFFERENCE,
        far_share: float | None = None,
        relaxed: bool = False,
        check_labels: bool = True,
    ) -> SearchResult:
        """Return the best concepts of the answer that `concepts` gives, as groups.

        A member is marked surprising if it is relevant and far, shares an attribute with the
        query, and has labels that clearly differ from the query's known or else predicted ones.

        Parameters
        ----------
        q, text, labels, about
            The query, as for `locate`.
        top : int
            The most groups to return.
        delta_m, delta_l : float, optional
            The thresholds of `concepts`. By default `delta_m` reaches the 50 nearest objects, and
            `delta_l` follows from `far_share`.
        objective : {"telling", "nearest", "max-min"}
            "telling" ranks the surprising objects by `strength`, and "nearest" by their feature
            distance alone; each comes in the group of those that share its words. "max-min" is
            the paper's top-N search: it ranks concepts by the least label distance in the extent,
            whether or not a member surprises, and equal ones by their weakest member's strength.
        min_extent, min_intent : int, optional
            The fewest members and shared words: 1 and 1, or for "max-min" 3 and 2.
        difference : float
            How much other labels count against a close text. 0 ranks by closeness alone.
        far_share : float, optional
            Without `delta_l`, the share of the collection that is far: 0.85, or for "max-min" 1.
        relaxed : bool
            Draw extents from the whole collection. Only a surprise must then be relevant.
        check_labels : bool
            False trusts label space alone, as the paper does, and never looks at the labels.
        """
        where = self.locate(q, text=text, labels=labels, about=about)
        fitted = self._state()
        check_choice(objective, "objective", OBJECTIVES)
        top = min(as_count(top, "top", 1), sys.maxsize)
        usual_extent, usual_intent, usual_share = OBJECTIVES[objective]
        min_extent = as_count(usual_extent if min_extent is None else min_extent, "min_extent", 1)
        min_intent = as_count(usual_intent if min_intent is None else min_intent, "min_intent", 0)
        far_share = usual_share if far_share is None else far_share
        if not 0 < as_number(far_share, "far_share") <= 1:
            raise InputError(
                f"must be above 0 and at most 1, not {far_share}", argument="far_share"
            )
        if not 0 <= as_number(difference, "difference") < np.inf:
            raise InputError(f"must be 0 or more, not {difference!r}", argument="difference")
        delta_m = default_delta_m(where) if delta_m is None else delta_m
        gaps = LabelGaps(where)
        delta_l = gaps.default_delta_l(far_share) if delta_l is None else delta_l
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
        strengths = strength(words, phrases, topics, gaps.farness(scope), overlap, difference)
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
            reason = why_none(where, delta_m, delta_l, objective, (min_extent, min_intent))
        elif groups[0].is_weak:
            reason = Message(
                "The link is weak: no object with other labels is much like the query."
            )
        message = Message(f"{where.note} {reason.cause}".strip(), *reason.remedies)
        asked = where.query, where.known, where.predicted
        return SearchResult(
            *asked, groups, objective, float(delta_m), float(delta_l), message, n_more
        )
