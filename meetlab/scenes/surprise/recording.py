"""A query among its neighbours, beside the ranked concepts that hold a surprise."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from meetlab.common.names import Name, listing, plural
from meetlab.surprise import Group, Location, SearchResult

from ..fonts import fit, text_width, wrap, wrap_list
from ..listing import Listing
from ..marks import Action
from ..parts import legend, paragraph, spoken
from ..scene import NARROW, Panel, Scene, still
from .axes import Axes
from .plot import KINDS, dot, kinds_of, plot_panel

_WIDTH, _TEXT_X, _LINE = 328, 24, 16
_TEXT_WIDTH = _WIDTH - _TEXT_X - 8
# How many surprises, and lines of other members, a card shows when shut (False) and open (True).
_ROOM = {False: (3, 3), True: (200, 100)}


@dataclass(frozen=True)
class SurpriseView:
    """A result, with the chosen group's position, any clicked object's row, and the open cards."""

    axes: Axes
    result: SearchResult
    index: int = 0
    clicked: int | None = None
    opened: frozenset[Name] = frozenset()  # each open card is named by its leading surprise

    @property
    def chosen(self) -> Group | None:
        """The chosen group, unless there is none."""
        return self.result[self.index] if self.result else None

    def with_card_clicked(self, index: int) -> Self:
        """Choose a card and open it, or shut it if it was both. No card above it moves."""
        lead = {self.result[index].surprising[0]}
        is_shown = index == self.index and self.clicked is None
        opened = self.opened ^ lead if is_shown else self.opened | lead
        return replace(self, index=index, clicked=None, opened=opened)


def surprise_scene(view: SurpriseView) -> Scene:
    """Return the one picture of a view.

    The chosen group is lit. If an object was clicked, that is lit, and the caption is its verdict.
    """
    where, result, group, clicked = view.axes.where, view.result, view.chosen, view.clicked
    total = "many" if result.n_more is None else f"{len(result) + result.n_more:,}"
    count = total if result.n_more == 0 else f"{len(result):,} of {total}"
    members = [*dict.fromkeys([*group.surprising, *group.members])] if group else []
    lit = members if clicked is None else [where.names[clicked]]
    plot = plot_panel(view.axes, result, lit)
    _add_key(plot, view.axes, result)
    cards = Listing("Ranked concepts", _WIDTH, _LINE, 5, least=(_WIDTH, 200))
    cards.entitle(f"Ranked concepts ({count})")
    for index, one in enumerate(result):
        is_lit = index == view.index and lit[0] in members
        _add_card(cards, one, is_lit, one.surprising[0] in view.opened)
    if not result:
        cards.write(1, wrap(result.message, _WIDTH, 14, 16), 14, "muted")
    name = f"{count} concept{'' if count == '1' else 's'} for {fit(result.query, 420, 14)}"
    caption = _caption(result, group) if clicked is None else _verdict(where, result, clicked)
    return still(name, caption, [plot], [_header(where, result), cards])


def _header(where: Location, result: SearchResult) -> Panel:
    panel = Listing("Asked for", _WIDTH, 19)
    panel.prose(0, result.query[:500], 16, "first", bold=True)
    is_own = where.row is not None and set(where.known) == set(where.labels[where.row])
    known = "Known labels:" if is_own else "Given labels:"
    kinds = [(known, result.known), ("Predicted labels:", result.predicted)]
    # Known labels are stressed if there are any, or else predicted ones: the search uses those.
    for n, (kind, labels) in enumerate(one for one in kinds if one[1]):
        panel.put(0, kind, 13, "muted")
        x, tone = text_width(kind, 13) + 5, "muted" if n else "second"
        lines = wrap_list(labels, (_WIDTH - x) / 1.1, 13, 4)
        panel.write(x, lines, 13, tone, bold=not n, tip=listing(labels, 30))
    return panel


def _add_key(plot: Panel, axes: Axes, result: SearchResult) -> None:
    others = axes.where.nearest()
    counts = np.bincount(kinds_of(axes.where, result)[others], minlength=len(KINDS))
    samples = (
        ([dot(meaning, [(4, 0)])], 8, f"{meaning} ({count:,})")
        for meaning, count in zip(KINDS, counts, strict=True)
        if count or "topic" not in meaning
    )
    key = legend(1, plot.height + 10, samples, NARROW)
    note = f"Shaded: relevant (≤ {result.delta_m:.4g}) and far (> {result.delta_l:.4g})."
    if len(axes.rows) < len(others):
        note += f" The nearest {len(axes.rows):,} of {len(others):,} are drawn."
    if unplaced := np.isnan(axes.heights[axes.rows]).sum():
        note += f" {unplaced:,} without labels cannot be placed."
    plot.keep(*key, *paragraph(0, key[-1].at[1] + 18, note, axes.right, 12, 2, "muted"), key="key")


def _add_card(cards: Listing, group: Group, is_lit: bool, is_open: bool) -> None:
    most_surprises, most_lines = _ROOM[is_open]
    rank = len(cards.cards) + 1
    cards.start_card()
    cards.put(_TEXT_X - 4, str(rank), 12 if rank < 100 else 10, "muted", anchor="end")
    score = f"{'weak' if group.is_weak else 'strength'} {group.score:.2f}"
    cards.put(_WIDTH - 8, score, 12, "muted", anchor="end")
    cards.write(_TEXT_X, wrap_list(group.words, (_TEXT_WIDTH - 80) / 1.1, 14, 4), 14, bold=True)
    if rest := group.other_words:
        whole = wrap_list([f"and {rest[0]}", *rest[1:]], _TEXT_WIDTH, 12, most_lines)
        lines = whole if is_open else [f"and {len(rest):,} more in the intent"]
        cards.write(_TEXT_X, lines, 12, "muted")
    for name, labels in list(group.surprising_labels.items())[:most_surprises]:
        cards.keep(dot("surprising", [(_TEXT_X - 10, cards.y + _LINE / 2)]))
        cards.prose(_TEXT_X, str(name), 12, "far", bold=True)
        cards.write(_TEXT_X, wrap_list(labels, _TEXT_WIDTH, 12, 3), 12, "far")
    if hidden := len(group.surprising[most_surprises:]):
        cards.prose(_TEXT_X, f"{hidden:,} more", 12, "far", bold=True)
    if others := [name for name in group.members if name not in group.surprising]:
        cards.put(_TEXT_X, "with", 12, "muted")
        cards.write(_TEXT_X + 28, wrap_list(others, _TEXT_WIDTH - 28, 12, most_lines, "; "), 12)
    card = cards.card("now", "ink") if is_lit else cards.card("paper", "line")
    tip = f"Concept {rank}{', chosen' if is_lit else ''}: {_story(group, others)}"
    # The key names the concept, so that a click finds it even if its rank has just changed.
    cards.keep(card.on(Action("click", "card", rank - 1), tip), key=f"card {group.surprising[0]}")
    cards.skip(3)
    if is_lit:
        cards.show_card()


def _story(group: Group, others: list[Name]) -> str:
    surprises = (f"{name} [{listing(own)}]" for name, own in group.surprising_labels.items())
    story = f"{listing(group.words)}. Surprising: {listing(surprises, 6, '; ')}."
    return f"{story} With {listing(others, 6, '; ')}." if others else story


def _caption(result: SearchResult, group: Group | None) -> str:
    if group is None:
        return result.message
    count, first = len(group.members), group.surprising[0]
    have = f"{plural(count, 'relevant object')} {'has' if count == 1 else 'have'}"
    more = f" (of {group.n_holders:,} in all)" if (group.n_holders or 0) > count else ""
    return (
        f"{have} the query's “{spoken(group.words, 4)}”{more}, yet {spoken([first])} is "
        f"{spoken(group.surprising_labels[first])}. {result.message}"
    ).strip()


def _verdict(where: Location, result: SearchResult, row: int) -> str:
    """Say why an object is surprising, or the first test that it fails."""
    name, own = spoken([where.names[row]]), where.known or where.predicted
    distance = f"feature distance {where.distances[row]:.3g}"
    gap = f"label distance {where.label_distances[row]:.3g}"
    shared = spoken(label for label in where.labels[row] if label in own)
    alike = f"it shares {shared}, most of one side's labels" if shared else "no label sets it apart"
    topic = "none of the words under About" if where.about else "nothing that the query has"
    labels = f"only {shared}" if shared else "no label"
    verdicts = (  # in the order of KINDS
        f"surprises: it is relevant ({distance}), far ({gap}), and shares {labels}",
        f"is relevant and far, but no surprise: {alike}",
        f"is relevant and far, but no surprise: it has {topic}",
        f"is relevant but not far: its {gap} is within δ_L = {result.delta_l:.3g}",
        f"is not relevant: its {distance} is above δ_M = {result.delta_m:.3g}",
    )
    return f"{name} {verdicts[kinds_of(where, result)[row]]}."
