"""A query among its neighbours, beside the ranked concepts that hold a surprise."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from meetlab.common.names import listing, plural
from meetlab.surprise import Group, SearchResult

from ..fonts import fit, fit_list, text_width, wrap
from ..marks import Action, Mark, box, text
from ..parts import Sample, heading, legend, paragraph, spoken
from ..scene import WIDTH, Panel, Scene
from .axes import BOTTOM, RIGHT, TOP, Axes
from .plot import KINDS, dot, draw_plot, kinds_of

_PANEL = "Ranked concepts"
_LIST_X = RIGHT + 32
_CARD_WIDTH = WIDTH - _LIST_X - 12
_TEXT_X = 24
_TEXT_WIDTH = _CARD_WIDTH - _TEXT_X - 6
_LINE = 16
_MOST_MEMBERS = 12
_KEY_Y = BOTTOM + 56


def surprise_scene(axes: Axes, result: SearchResult, chosen: int) -> Scene:
    """Return the one picture of a result, with the group at index `chosen`, if any, lit."""
    scene = Scene(f"{plural(len(result), 'concept')} for {fit(result.query, 420, 14)}", _KEY_Y + 30)
    group = result[chosen] if result else None
    where = axes.where
    is_own = where.row is not None and set(where.known) == set(where.labels[where.row])
    scene.keep(*_header(result, is_own), key="header")
    draw_plot(scene, axes, result, group)
    scene.keep(*_key(axes, result), key="key")
    scene.keep(heading(_LIST_X, TOP - 14, f"{_PANEL} ({len(result)})"), key="list")
    if result:
        _draw_cards(scene, result, chosen)
    else:
        why = paragraph(_LIST_X, TOP + 12, result.message, _CARD_WIDTH, 14, 16, "muted")
        scene.keep(*why, key="why")
    scene.end_step(_caption(result, group, is_own))
    return scene


def _header(result: SearchResult, is_own: bool) -> Iterator[Mark]:
    query = fit(result.query, WIDTH - 4, 17, True)
    yield text(0, 12, query, 17, "first", bold=True, tip=result.query[:500])
    x = 0.0
    known = "Known labels:" if is_own else "Given labels:"
    kinds = {known: result.known, "Predicted labels:": result.predicted}
    for title, labels in kinds.items():
        if labels:
            # Surprise is judged against the first of the two.
            decides = x == 0
            yield text(x, 36, title, 13, "muted")
            x += text_width(title, 13) + 5
            words = fit_list(labels, 320 if decides else WIDTH - x, 13)
            tone = "second" if decides else "muted"
            yield text(x, 36, words, 13, tone, bold=decides, tip=listing(labels, 30))
            x += text_width(words, 13, decides) + 18


def _key(axes: Axes, result: SearchResult) -> Iterator[Mark]:
    others = axes.where.nearest()
    counts = np.bincount(kinds_of(axes.where, result)[others], minlength=len(KINDS))
    samples = (
        Sample(partial(_sample, meaning), 8, f"{meaning} ({count:,})")
        for meaning, count in zip(KINDS, counts, strict=True)
    )
    yield from legend(1, _KEY_Y, samples)
    notes = [f"Shaded: relevant (≤ {result.delta_m:.4g}) and far (> {result.delta_l:.4g})."]
    if len(axes.rows) < len(others):
        notes.append(f"The nearest {len(axes.rows):,} of {len(others):,} are drawn.")
    if unplaced := np.isnan(axes.heights[axes.rows]).sum():
        notes.append(f"{unplaced:,} without labels cannot be placed.")
    yield from paragraph(0, _KEY_Y + 20, " ".join(notes), WIDTH, 12, 1, "muted")


def _sample(kind: str, x: float, y: float) -> list[Mark]:
    return [dot(kind, [(x + 4, y)])]


def _draw_cards(scene: Scene, result: SearchResult, chosen: int) -> None:
    top = 1
    for index, group in enumerate(result):
        is_chosen = index == chosen
        lines = list(_members(group, in_full=is_chosen))
        height = _LINE * len(lines) + 28
        look = ("now", "ink") if is_chosen else ("paper", "line")
        card = box(1, top, _CARD_WIDTH, height, *look, size=6, layer=1)
        tip = f"Concept {index + 1}{', chosen' if is_chosen else ''}: {_story(group)}"
        card = card.on(Action("click", "chosen", index), tip)
        scene.keep(card, key=f"card {index}", panel=_PANEL)
        words = fit(listing(group.words, 4), _TEXT_WIDTH, 14, True)
        marks = [
            text(_TEXT_X - 6, top + 14, str(index + 1), 12, "muted", anchor="end"),
            text(_TEXT_X, top + 14, words, 14, bold=True),
        ]
        for n, (words, tone, surprises) in enumerate(lines):
            y = top + 32 + n * _LINE
            marks.append(text(_TEXT_X, y, words, 12, tone, bold=surprises))
            if surprises:
                marks.append(dot("surprising", [(_TEXT_X - 10, y)]))
        scene.keep(*marks, key=f"card {index} words", panel=_PANEL)
        if is_chosen:
            scene.follow(_PANEL, 0, top + height / 2)
        top += height + 5
    content = _CARD_WIDTH + 2, top
    scene.panels.append(Panel(_PANEL, _LIST_X, TOP, WIDTH - _LIST_X, BOTTOM + 38 - TOP, content))


def _members(group: Group, in_full: bool) -> Iterator[tuple[str, str, bool]]:
    """Yield a card's lines, each with its tone and whether it names a surprising member."""
    most = _MOST_MEMBERS if in_full else 2
    for name, labels in list(group.surprising_labels.items())[:most]:
        yield fit(str(name), _TEXT_WIDTH, 12, True), "far", True
        if in_full:
            yield from (
                (words, "far", False) for words in wrap(listing(labels), _TEXT_WIDTH, 12, 3)
            )
        else:
            yield fit_list(labels, _TEXT_WIDTH, 12), "far", False
    if hidden := len(group.surprising[most:]):
        yield f"{hidden:,} more", "far", True
    others = [name for name in group.members if name not in group.surprising]
    if in_full:
        yield from ((fit(str(name), _TEXT_WIDTH, 12), "ink", False) for name in others)
    elif others:
        yield f"with {fit_list(others, _TEXT_WIDTH - 28, 12, '; ')}", "muted", False


def _story(group: Group) -> str:
    surprises = (f"{name} [{listing(own)}]" for name, own in group.surprising_labels.items())
    others = [name for name in group.members if name not in group.surprising]
    story = f"{listing(group.words)}. Surprising: {listing(surprises, 6, '; ')}."
    return f"{story} With {listing(others, 6, '; ')}." if others else story


def _caption(result: SearchResult, group: Group | None, is_own: bool) -> str:
    if group is None:
        return result.message
    first, *others = group.surprising
    rest = spoken(others) if len(others) == 1 else plural(len(others), "other")
    subject = f"{spoken([first])} and {rest} have" if others else f"{spoken([first])} has"
    labels = "labels" if is_own else "given labels"
    labels = labels if result.known else "predicted labels"
    return (
        f"{plural(len(group.members), 'object')} near the query share “{spoken(group.words, 4)}”, "
        f"yet {subject} none of its {labels}. {result.message}"
    ).strip()
