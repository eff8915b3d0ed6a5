"""The ranked answer to a query, as text, HTML, JSON and a table."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, overload

from meetlab.common.display import html_table, html_text
from meetlab.common.names import Name, listing
from meetlab.errors import Message, Spelling
from meetlab.fca import Concept, Context

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Group", "SearchResult"]

_QUERY_SHOWN = 100  # characters
_WORDS_SHOWN = 8


@dataclass(frozen=True, repr=False)
class Group:
    """Objects near the query that share some words, with the ones that surprise.

    Attributes
    ----------
    members, labels : tuples
        The objects, nearest first, and each one's labels.
    surprising : tuple
        The members that are far in label space and whose labels clearly differ from the query's,
        starting with the one that the group is for.
    words : tuple
        The few attributes that tie the members to the query, the most telling first.
    intent : tuple
        All that the members share, starting with `words`.
    score : float
        What the group was ranked by: by default, the strength of its first surprise.
    extent : tuple
        The members again: every relevant object that has the words, or if the search was relaxed,
        every object that has them.
    context : Context
        The members and a few telling words, small enough to step through with `far`.
    n_holders : int or None
        How many objects have the words, relevant or not, apart from the query.
    is_weak : bool
        Whether its strength is too low to make a good link.
    """

    members: tuple[Name, ...]
    labels: tuple[tuple[Name, ...], ...]
    surprising: tuple[Name, ...]
    words: tuple[Name, ...]
    score: float
    extent: tuple[Name, ...]
    context: Context
    n_holders: int | None = None
    intent: tuple[Name, ...] = ()
    is_weak: bool = False

    @property
    def concept(self) -> Concept:
        """The extent and the intent, as `SurpriseSearch.concepts` gives them."""
        return Concept(frozenset(self.extent), frozenset(self.intent))

    @property
    def other_words(self) -> tuple[Name, ...]:
        """The part of the intent that `words` leaves out."""
        return self.intent[len(self.words) :]

    @property
    def far(self) -> tuple[Name, ...]:
        """The objects for FCFIND to start from: the surprising ones, or all if there are none."""
        return self.surprising or self.members

    @property
    def surprising_labels(self) -> dict[Name, tuple[Name, ...]]:
        """The labels of each surprising member."""
        labels = dict(zip(self.members, self.labels, strict=True))
        return {name: labels[name] for name in self.surprising}

    def _cells(self) -> tuple[str, str, str]:
        """Return the words, the surprising members and the others, in print."""
        marked = self.surprising_labels
        surprises = (f"{name} [{listing(labels)}]" for name, labels in marked.items())
        others = (name for name in self.members if name not in marked)
        words = listing(self.intent or self.words, min(len(self.words), _WORDS_SHOWN))
        return words, listing(surprises, 6, "; "), listing(others, 6, "; ")

    def __repr__(self) -> str:
        return f"<Group sharing {listing(self.words)}: {listing(self.members, 6, '; ')}>"

    def _repr_html_(self) -> str:
        return html_table(["Shared words", "Surprising", "Also in the group"], [self._cells()])


@dataclass(frozen=True, repr=False)
class SearchResult(Sequence[Group]):
    """A sequence of groups, best first, from `SurpriseSearch.search`.

    Attributes
    ----------
    query : str
    known, predicted : tuples
        The query's labels, if known, and those that its neighbours suggest.
    groups : tuple of Group
    objective : str
    delta_m, delta_l : float
        The thresholds in effect, given or chosen. Passing them back gives the same groups.
    message : str
        Why there is no group and what to change, or a remark on the query; often empty.
    n_more : int or None
        How many further groups `top` cut off. None if they were not all counted: past 500, or
        under max-min.
    """

    query: str
    known: tuple[Name, ...]
    predicted: tuple[Name, ...]
    groups: tuple[Group, ...]
    objective: str
    delta_m: float
    delta_l: float
    message: str = ""
    n_more: int | None = 0

    def worded(self, spell: Spelling) -> SearchResult:
        """Return this result with its message worded for another interface."""
        if not isinstance(self.message, Message):
            return self
        return replace(self, message=self.message.worded(spell))

    @property
    def surprising(self) -> tuple[Name, ...]:
        """The surprising members of all groups, once each, in order."""
        return tuple(dict.fromkeys(name for group in self.groups for name in group.surprising))

    def to_dict(self) -> dict[str, Any]:
        """Return plain values that `json.dumps` accepts. An infinite threshold becomes None."""
        return {
            "query": self.query,
            "known_labels": _plain(self.known),
            "predicted_labels": _plain(self.predicted),
            "objective": self.objective,
            "delta_m": self.delta_m if math.isfinite(self.delta_m) else None,
            "delta_l": self.delta_l if math.isfinite(self.delta_l) else None,
            "message": str(self.message),
            "groups": [{"rank": rank, **_plain_group(g)} for rank, g in enumerate(self.groups, 1)],
            "n_more": self.n_more,
        }

    def to_pandas(self) -> pd.DataFrame:
        """Return one row a group. ``attrs`` holds the query and its labels."""
        import pandas as pd

        rows = [
            (g.members, g.surprising, (*g.surprising_labels.values(),), g.words, g.score, g.intent)
            for g in self.groups
        ]
        columns = ["members", "surprising", "surprising_labels", "words", "score", "intent"]
        table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="rank"), columns)
        table.attrs.update(query=self.query, known=self.known, predicted=self.predicted)
        return table

    @overload
    def __getitem__(self, index: int) -> Group: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Group, ...]: ...
    def __getitem__(self, index: int | slice) -> Group | tuple[Group, ...]:
        return self.groups[index]

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def _measure(self) -> str:
        return "Strength" if self.objective == "telling" else "Distance"

    def _remarks(self) -> str:
        if self.n_more is None:
            return f"{self.message} There may be more groups.".strip()
        count = f"{len(self):,} of {len(self) + self.n_more:,} groups." if self.n_more else ""
        return f"{self.message} {count}".strip()

    def _heading(self) -> list[str]:
        query = " ".join(self.query.split())
        lines = {
            "Query": query if len(query) <= _QUERY_SHOWN else query[:_QUERY_SHOWN] + "…",
            "Known labels": listing(self.known),
            "Predicted labels": listing(self.predicted),
        }
        return [f"{title}: {text}" for title, text in lines.items() if text]

    def __repr__(self) -> str:
        blocks = ["\n".join(self._heading())]
        for rank, group in enumerate(self.groups, 1):
            words, surprises, others = group._cells()
            parts = {"surprising:": surprises, "with:      ": others}
            lines = (f"\n   {title} {text}" for title, text in parts.items() if text)
            score = f"{self._measure.lower()} {_score(group)}"
            blocks.append(f"{rank}. {words} ({score}){''.join(lines)}")
        return "\n\n".join(filter(None, [*blocks, self._remarks()]))

    def _repr_html_(self) -> str:
        heading = f"<p>{'<br>'.join(map(html_text, self._heading()))}</p>"
        if not self.groups:
            return f"{heading}<p>{html_text(self.message)}</p>"
        rows = ((rank, _score(g), *g._cells()) for rank, g in enumerate(self.groups, 1))
        header = ["Rank", self._measure, "Shared words", "Surprising", "Also in the group"]
        return heading + html_table(header, rows, self._remarks())


def _score(group: Group) -> str:
    return f"{group.score:.2f}{', weak' * group.is_weak}"


def _plain_group(group: Group) -> dict[str, Any]:
    marked = group.surprising_labels
    members = [
        {"name": _plain([name])[0], "labels": _plain(labels), "surprising": name in marked}
        for name, labels in zip(group.members, group.labels, strict=True)
    ]
    words = {"words": _plain(group.words), "intent": _plain(group.intent)}
    return {"score": group.score, "weak": group.is_weak, **words, "members": members}


def _plain(names: Iterable[Name]) -> list[str | int]:
    return [name if isinstance(name, str | int) else str(name) for name in names]
