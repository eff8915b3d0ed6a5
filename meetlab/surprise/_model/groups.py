"""Choosing the concepts that a ranked search shows, and naming their parts."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Floats, Indices
from meetlab.common.bits import positions
from meetlab.fca import Context

from ..location import Location
from ..max_min import max_min_concepts
from ..results import Group
from .fitted import Fitted

T = TypeVar("T")

_MOST_WORDS, _CONTEXT_WORDS = 4, 8
_STEERING = 1e6


class Choice(NamedTuple):
    """A group as row and column numbers. `lead` is the surprise that it was chosen for, if any."""

    rows: frozenset[int]
    words: list[int]
    score: float
    lead: int | None = None


class Grouper(NamedTuple):
    """Forms the groups of one query. Extents are drawn from the objects that `scope` marks."""

    fitted: Fitted
    where: Location
    query: Floats
    scope: NDArray[np.bool_]
    min_extent: int
    min_intent: int

    def around(self, leads: Indices, scores: Floats) -> Iterator[Choice]:
        """Yield for each surprise the words that tie it most to the query, and all that have them.

        Surprises that come to the same extent are one concept, which only the first one leads.
        """
        likeness, fewest_words = self.fitted.likeness, max(self.min_intent, 1)

        @cache
        def holders(column: int) -> frozenset[int]:
            rows = likeness.holders(column)
            return frozenset(rows[self.scope[rows]].tolist())

        # The words of `about` get extra weight, so that they come first among a group's words.
        stress = self.query.copy()
        stress[list(self.where.about)] *= _STEERING
        everyone, seen = frozenset(np.flatnonzero(self.scope).tolist()), set()
        for lead in leads.tolist():
            columns, weights = likeness.entries(lead)
            ties = weights * stress[columns]
            ranked = columns[np.argsort(-ties, kind="stable")[: np.count_nonzero(ties)]]
            extent, words = everyone, list[int]()
            for column in ranked[: _MOST_WORDS + fewest_words - 1].tolist():
                narrower = extent & holders(column) if words else holders(column)
                # Once there are enough words, skip any that would leave the surprise alone in its
                # group.
                is_lonely = len(words) >= fewest_words and len(narrower) < min(len(extent), 2)
                if len(narrower) >= self.min_extent and not is_lonely:
                    extent, words = narrower, [*words, column]
            if len(words) >= fewest_words and extent not in seen:
                seen.add(extent)
                yield Choice(extent, words, float(scores[lead]), lead)

    def max_min(self, starts: NDArray[np.bool_], strengths: Floats) -> Iterator[Choice]:
        """Yield the concepts that hold one of `starts`, by their least label distance."""
        if not starts.any():
            return
        gaps = np.nan_to_num(self.where.label_distances)  # An unlabelled object is never far.
        rows = np.flatnonzero(self.scope)
        rows = rows[np.lexsort((-gaps[rows], ~starts[rows]))]
        table = self.fitted.traits.table[rows] != 0
        n_far = int(starts.sum())
        # An attribute can be in an answer only if a start has it, and at least min_extent objects
        # do.
        is_useful = (table.sum(axis=0) >= self.min_extent) & (table[:n_far].sum(axis=0) > 0)
        columns = np.flatnonzero(is_useful)
        ranks = gaps[rows].tolist(), strengths[rows].tolist()
        for extent, intent, score in max_min_concepts(
            Context.from_matrix(table[:, columns]), *ranks, n_far, self.min_extent, self.min_intent
        ):
            members = frozenset(rows[[*positions(extent)]].tolist())
            yield Choice(members, columns[[*positions(intent)]].tolist(), score)

    def named(self, choice: Choice, leads: Indices, is_weak: bool) -> Group:
        """Return a choice with names. `leads` are all the surprising objects, best first."""
        fitted, rows = self.fitted, sorted(sorted(choice.rows), key=self.where.distances.item)
        surprises = [row for row in leads.tolist() if row in choice.rows]
        surprises.sort(key=lambda row: row != choice.lead)
        entries = [fitted.likeness.entries(row) for row in rows]
        columns, place = np.unique(np.concatenate([one[0] for one in entries]), return_inverse=True)
        stress = np.bincount(place, np.concatenate([one[1] for one in entries]))
        # The query's words come first, and then the words that weigh most in the members.
        order = np.lexsort((-stress, -stress * self.query[columns]))
        ranked, is_shared = columns[order], np.bincount(place)[order] == len(rows)
        is_word = (ranked[:, None] == choice.words).any(axis=1)
        words = ranked[is_word]
        # Words that only some members have are shown too, so that FCFIND finds smaller concepts.
        shown = np.concatenate([words[:_MOST_WORDS], ranked[~is_shared]])[:_CONTEXT_WORDS]
        crosses = np.array([(one[0][:, None] == shown).any(axis=0) for one in entries])
        members, names = _pick(fitted.names, rows), fitted.traits.names
        has_all = self.where.relevant(np.inf)
        for column in choice.words:
            has_all &= np.bincount(fitted.likeness.holders(column), minlength=len(has_all)) > 0
        return Group(
            members=members,
            labels=_pick(fitted.labels, rows),
            surprising=_pick(fitted.names, surprises),
            words=_pick(names, words),
            score=choice.score,
            extent=members,
            context=Context.from_matrix(crosses, members, _pick(names, shown)),
            n_holders=int(has_all.sum()),
            intent=_pick(names, np.concatenate([words, ranked[is_shared & ~is_word]])),
            is_weak=is_weak,
        )


def _pick(values: tuple[T, ...], positions: Iterable[int]) -> tuple[T, ...]:
    return tuple([values[i] for i in positions])
