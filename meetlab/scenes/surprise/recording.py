"""A query among its neighbours, beside the ranked concepts that hold a surprise."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Self

import numpy as np

from meetlab.common.names import Name, listing, plural
from meetlab.surprise import Group, Location, SearchResult

from ..fonts import fit, text_width, wrap, wrap_list
from ..marks import Action, Mark, box, text
from ..parts import HEAD, Sample, legend, paragraph, spoken, title
from ..scene import NARROW, Panel, Scene
from .axes import BOTTOM, Axes
from .plot import KINDS, PLOT, dot, draw_plot, kinds_of

_QUERY, _CARDS = "Asked for", "Ranked concepts"
_WIDTH, _TEXT_X, _LINE = 328, 24, 16
_TEXT_WIDTH = _WIDTH - _TEXT_X - 8
# How many surprises, and lines of other members, a card shows when shut (False) and open (True).
_ROOM = {False: (3, 3), True: (200, 100)}
_PLOT_HEIGHT = BOTTOM + 40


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
    axes, result, group, clicked = view.axes, view.result, view.chosen, view.clicked
    total = "many" if result.n_more is None else f"{len(result) + result.n_more:,}"
    count = total if result.n_more == 0 else f"{len(result):,} of {total}"
    concepts = "1 concept" if count == "1" else f"{count} concepts"
    scene = Scene(f"{concepts} for {fit(result.query, 420, 14)}")
    where = axes.where
    is_own = where.row is not None and set(where.known) == set(where.labels[where.row])
    header = list(_header(result, is_own))
    scene.keep(*header, key="header", panel=_QUERY)
    members = [*dict.fromkeys([*group.surprising, *group.members])] if group else []
    lit = members if clicked is None else [where.names[clicked]]
    draw_plot(scene, axes, result, lit)
    scene.keep(*_key(axes, result), key="key", panel=PLOT)
    scene.keep(title(f"{_CARDS} ({count})"), key="list", panel=_CARDS)
    if result:
        height = _draw_cards(scene, view, lit[0] in members)
    else:
        why = paragraph(1, 10, result.message, _WIDTH, 14, 16, "muted")
        scene.keep(*why, key="why", panel=_CARDS)
        height = why[-1].at[1] + 12
    scene.columns = [
        [Panel(PLOT, axes.right + 26, _PLOT_HEIGHT, 0, 88, (NARROW, inf))],
        [
            Panel(_QUERY, _WIDTH, header[-1].at[1] + 10),
            Panel(_CARDS, _WIDTH, height, HEAD, least=(_WIDTH, 200)),
        ],
    ]
    scene.end_step(_caption(result, group) if clicked is None else _verdict(where, result, clicked))
    return scene


def _header(result: SearchResult, is_own: bool) -> Iterator[Mark]:
    y = -8
    for words in wrap(result.query[:500], _WIDTH, 16, 4, bold=True):
        yield text(0, y := y + 20, words, 16, "first", bold=True, tip=result.query[:500])
    known = "Known labels:" if is_own else "Given labels:"
    kinds = [(known, result.known), ("Predicted labels:", result.predicted)]
    # Known labels are stressed if there are any, or else predicted ones: the search uses those.
    for n, (kind, labels) in enumerate(one for one in kinds if one[1]):
        yield text(0, y + 18, kind, 13, "muted")
        x, tone = text_width(kind, 13) + 5, "muted" if n else "second"
        for words in wrap_list(labels, (_WIDTH - x) / 1.1, 13, 4):
            yield text(x, y := y + 18, words, 13, tone, bold=not n, tip=listing(labels, 30))


def _key(axes: Axes, result: SearchResult) -> Iterator[Mark]:
    others = axes.where.nearest()
    counts = np.bincount(kinds_of(axes.where, result)[others], minlength=len(KINDS))
    samples = (
        Sample(partial(_sample, meaning), 8, f"{meaning} ({count:,})")
        for meaning, count in zip(KINDS, counts, strict=True)
        if count or "topic" not in meaning
    )
    yield from (marks := legend(1, _PLOT_HEIGHT + 10, samples, NARROW))
    notes = [f"Shaded: relevant (≤ {result.delta_m:.4g}) and far (> {result.delta_l:.4g})."]
    if len(axes.rows) < len(others):
        notes.append(f"The nearest {len(axes.rows):,} of {len(others):,} are drawn.")
    if unplaced := np.isnan(axes.heights[axes.rows]).sum():
        notes.append(f"{unplaced:,} without labels cannot be placed.")
    yield from paragraph(0, marks[-1].at[1] + 18, " ".join(notes), axes.right, 12, 2, "muted")


def _sample(kind: str, x: float, y: float) -> list[Mark]:
    return [dot(kind, [(x + 4, y)])]


def _draw_cards(scene: Scene, view: SurpriseView, lights_chosen: bool) -> float:
    """Draw a card for each group, and return their height."""
    top = 1.0
    for index, group in enumerate(view.result):
        marks = list(_card(index, group, top, group.surprising[0] in view.opened))
        is_lit, bottom = lights_chosen and index == view.index, marks[-1].at[1] + 12
        look = ("now", "ink") if is_lit else ("paper", "line")
        card = box(1, top, _WIDTH - 2, bottom - top, *look, size=6, layer=1)
        tip = f"Concept {index + 1}{', chosen' if is_lit else ''}: {_story(group)}"
        card = card.on(Action("click", "card", index), tip)
        # The key names the concept, so that a click finds it even if its rank has just changed.
        scene.keep(card, *marks, key=f"card {group.surprising[0]}", panel=_CARDS)
        if is_lit:
            scene.follow(_CARDS, 0, min((top + bottom) / 2, top + 80))
        top = bottom + 5
    return top


def _card(index: int, group: Group, top: float, is_open: bool) -> Iterator[Mark]:
    most_surprises, most_lines = _ROOM[is_open]
    score, y = f"{'weak' if group.is_weak else 'strength'} {group.score:.2f}", top - 3
    yield text(
        _TEXT_X - 4, top + 13, str(index + 1), 12 if index < 99 else 10, "muted", anchor="end"
    )
    yield text(_WIDTH - 8, top + 13, score, 12, "muted", anchor="end")
    for words in wrap_list(group.words, (_TEXT_WIDTH - 80) / 1.1, 14, 4):
        yield text(_TEXT_X, y := y + _LINE, words, 14, bold=True)
    if rest := group.other_words:
        whole = wrap_list([f"and {rest[0]}", *rest[1:]], _TEXT_WIDTH, 12, most_lines)
        for words in whole if is_open else [f"and {len(rest):,} more in the intent"]:
            yield text(_TEXT_X, y := y + _LINE, words, 12, "muted")
    for name, labels in list(group.surprising_labels.items())[:most_surprises]:
        yield dot("surprising", [(_TEXT_X - 10, y + _LINE)])
        for words in wrap(str(name), _TEXT_WIDTH, 12, 4, bold=True):
            yield text(_TEXT_X, y := y + _LINE, words, 12, "far", bold=True)
        for words in wrap_list(labels, _TEXT_WIDTH, 12, 3):
            yield text(_TEXT_X, y := y + _LINE, words, 12, "far")
    if hidden := len(group.surprising[most_surprises:]):
        yield text(_TEXT_X, y := y + _LINE, f"{hidden:,} more", 12, "far", bold=True)
    if others := [name for name in group.members if name not in group.surprising]:
        yield text(_TEXT_X, y + _LINE, "with", 12, "muted")
        for words in wrap_list(others, _TEXT_WIDTH - 28, 12, most_lines, "; "):
            yield text(_TEXT_X + 28, y := y + _LINE, words, 12)


def _story(group: Group) -> str:
    surprises = (f"{name} [{listing(own)}]" for name, own in group.surprising_labels.items())
    others = [name for name in group.members if name not in group.surprising]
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
