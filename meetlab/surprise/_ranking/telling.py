"""The default ranking: small groups held together by a few of the query's telling words.

Each surprising object proposes the words that tie it most strongly to the query's theme. A few of
them pick out a concept, and its group is the members that stress those words most. So the work is
bounded, however many concepts there are.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from meetlab.common.arrays import Indices

from .entries import Entries, Floats
from .topics import Topics

_MOST_LEADS = 60
_MOST_COMPANIONS = 240
_PROPOSED_WORDS = 5
_MOST_WORDS = 4
_MOST_MEMBERS = 6
_LONE_WORD = 0.55  # the worth of a group that one word holds together
_WEAK_WORD = 0.33  # as a share of the strongest word
_WEAK_MEMBER = 0.5  # as a share of the lead
_LAST_SCORE = 0.03  # the score that ends the list
# What is left of a word's worth, and a member's, each time a group has used it.
_WORD_WEAR, _MEMBER_WEAR = 0.7, 0.8


class Choice(NamedTuple):
    """A ranked group, as row and column numbers."""

    rows: Indices
    columns: Indices
    score: float


def telling_groups(
    unit: csr_array,
    topics: Topics,
    query: Floats,
    rows: Indices,
    surprising: NDArray[np.bool_],
    min_extent: int,
    min_intent: int,
) -> Iterator[Choice]:
    """Yield groups of the given rows, best first, each led by a surprising row not yet seen.

    The best group is always given, and the others until they turn weak.
    The rows of `unit` have length 1, and so has `query`, which holds magnitudes.
    """
    if not surprising[rows].any() or min_intent > np.count_nonzero(query):
        return
    found = _themed_evidence(unit, topics, query, rows)
    order = np.argsort(-np.bincount(found.row, found.value, len(rows)), kind="stable")
    # The strongest surprising rows come first, then the strongest of the rest.
    is_lead = surprising[rows[order]]
    is_lead &= np.cumsum(is_lead) <= _MOST_LEADS
    kept = np.concatenate([order[is_lead], order[~is_lead][: max(_MOST_COMPANIONS, min_extent)]])
    columns = np.flatnonzero(query)
    position = np.full(len(rows), len(kept))  # The rest go to a spare row.
    position[kept] = np.arange(len(kept))
    evidence = np.zeros((len(kept) + 1, len(columns)))
    # The square root favours several shared words over one, which could be a coincidence.
    evidence[position[found.row], np.searchsorted(columns, found.column)] = np.sqrt(found.value)
    for group in _choose(evidence[:-1], int(is_lead.sum()), min_extent, min_intent):
        yield Choice(rows[kept[group.rows]], columns[group.columns], group.score)


def _choose(evidence: Floats, n_leads: int, min_extent: int, min_intent: int) -> Iterator[Choice]:
    """Take the best proposal again and again, each time wearing down what it used."""
    lead, words = _proposals(evidence[:n_leads], min_intent)
    used = np.flatnonzero(words.any(axis=0))
    words, evidence = words[:, used], evidence[:, used]
    n_words = words.sum(axis=1)
    company = (words @ (evidence > 0).T == n_words[:, None]).astype(float)
    alive = company.sum(axis=1) >= min_extent
    company[np.arange(len(lead)), lead] = 0
    size = min(max(_MOST_MEMBERS, min_extent), len(evidence))
    shown: list[set[int]] = []

    while alive.any():
        lead, words, n_words, company = lead[alive], words[alive], n_words[alive], company[alive]
        strength = words @ evidence.T
        own = strength[np.arange(len(lead)), lead]
        strength *= company
        # A score is the lead's strength, less for each companion that is weaker or missing.
        strongest = np.sort(strength, axis=1)[:, :-size:-1]
        fullness = (1 + np.minimum(strongest / own[:, None], 1).sum(axis=1)) / size
        scores = own * np.sqrt(fullness) * np.where(n_words > 1, 1, _LONE_WORD)
        best = int(scores.argmax())
        if shown and scores[best] < _LAST_SCORE:
            return

        n_fair = int((strength[best] >= _WEAK_MEMBER * own[best]).sum())
        ranked = np.argsort(-strength[best], kind="stable")[: size - 1]
        ranked = ranked[: max(n_fair, min_extent - 1, 2)]
        members = {int(lead[best]), *ranked[company[best, ranked] > 0].tolist()}
        if any(2 * len(members & seen) > len(members | seen) for seen in shown):
            alive = np.arange(len(lead)) != best
            continue
        shown.append(members)
        chosen, columns = np.array(sorted(members)), np.flatnonzero(words[best])
        yield Choice(chosen, used[columns], float(scores[best]))
        common = words @ words[best]
        is_new = 2 * common <= n_words + len(columns) - common  # Jaccard of at most a half
        alive = is_new & (lead[:, None] != chosen).all(axis=1)
        evidence[:, columns] *= _WORD_WEAR
        company[:, chosen] *= _MEMBER_WEAR


def _themed_evidence(unit: csr_array, topics: Topics, query: Floats, rows: Indices) -> Entries:
    """Return each query word's share in each row's cosine, weighted by how both fit the theme.

    A shared word may be used in another sense, or only in passing. It counts for more when
    the word and the row are both about the query's main subject.
    """
    entries = Entries.of(unit, rows)
    shared = query[entries.column] > 0
    row, column, value = entries.row[shared], entries.column[shared], entries.value[shared]
    word_fit, row_fit = topics.fits(query, rows)
    return Entries(row, column, value * query[column] * word_fit[column] * row_fit[row] ** 3)


def _proposals(evidence: Floats, min_intent: int) -> tuple[Indices, Floats]:
    """Return a lead and a set of its strongest words, as a 0/1 row, for each candidate group."""
    least = max(1, min_intent)
    ranked = np.argsort(-evidence, axis=1, kind="stable")[:, : max(_PROPOSED_WORDS, least + 1)]
    n_strong = (evidence >= _WEAK_WORD * evidence.max(axis=1, keepdims=True)).sum(axis=1)
    counts = np.minimum(n_strong.clip(least + (least > 1)), (evidence > 0).sum(axis=1))
    proposals = [
        (lead, words)
        for lead, (best, count) in enumerate(zip(ranked.tolist(), counts.tolist(), strict=True))
        for size in range(max(_MOST_WORDS, least), least - 1, -1)
        for words in combinations(best[:count], size)
    ]
    table = np.zeros((len(proposals), evidence.shape[1]))
    rows = [i for i, (_, words) in enumerate(proposals) for _ in words]
    table[rows, [word for _, words in proposals for word in words]] = 1
    return np.array([lead for lead, _ in proposals], np.intp), table
