"""One pair of sets, intersected item by item: its picture, its caption and its questions."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain, zip_longest

from meetlab.common.names import Name, name_key
from meetlab.families import MeetStep
from meetlab.families.notation import Mode, format_set

from ..fonts import fit
from ..marks import Mark, segments, text
from ..parts import chip, chip_width
from ..scene import WIDTH, Choice, Question

Prose = Callable[[frozenset[Name]], str]
_LEFT, _GAP, _SIZE = 96, 5, 15
_ROWS = 16, 48, 86
_MOST_CHOICES = 10


def set_in_prose(items: frozenset[Name], mode: Mode) -> str:
    """Write a set for a caption."""
    return fit(format_set(items, mode, most=4), 330, 14)


def pair_marks(step: MeetStep) -> list[Mark]:
    """Return α over β, with their shared items lit and brought down."""
    shared = step.intersection
    everything = sorted(step.alpha | step.beta, key=name_key)
    alpha_xs = beta_xs = shared_xs = _flow(everything)
    if len(shared_xs) < len(everything):
        # Too many to give each item a column: the shared ones lead, so that they still line up.
        everything.sort(key=lambda item: item not in shared)
        alpha_xs, beta_xs, shared_xs = (
            _flow([item for item in everything if item in items])
            for items in (step.alpha, step.beta, shared)
        )
    marks = [
        *_row("α in F", "first", _ROWS[0], step.alpha, alpha_xs, shared),
        *_row("β in G", "second", _ROWS[1], step.beta, beta_xs, shared),
    ]
    links = [
        (x + _width(str(item)) / 2, y)
        for item, x in shared_xs.items()
        if item in shared
        for y in (_ROWS[0], _ROWS[2])
    ]
    marks.append(segments(links, "kept", width=2))
    return marks + _row("α ∩ β", "kept", _ROWS[2], shared, shared_xs, shared)


def pair_preview(step: MeetStep) -> list[Mark]:
    """Return α over β, with a column for each item that is asked about."""
    xs = _flow(_asked(step))
    return [
        *_row("α in F", "first", _ROWS[0], step.alpha, xs, frozenset()),
        *_row("β in G", "second", _ROWS[1], step.beta, xs, frozenset()),
        _title("α ∩ β = ?", "ink", _ROWS[2]),
    ]


def _asked(step: MeetStep) -> list[Name]:
    """Return all the items, or as many as can be shown, some shared and some not."""
    groups = step.intersection, step.alpha - step.beta, step.beta - step.alpha
    gap = object()
    in_turn = chain(*zip_longest(*(sorted(one, key=name_key) for one in groups), fillvalue=gap))
    items: list[Name] = [item for item in in_turn if item is not gap]
    return sorted(_flow(items[:_MOST_CHOICES]), key=name_key)


def _label(item: Name) -> str:
    return fit(str(item), 260, _SIZE)


@lru_cache(4096)
def _width(item: str) -> float:
    return chip_width(_label(item), _SIZE)


@lru_cache(8)
def _title(words: str, tone: str, y: float) -> Mark:
    return text(_LEFT - 12, y, words, _SIZE, tone, anchor="end", bold=True)


def _flow(items: list[Name]) -> dict[Name, float]:
    xs, x = {}, float(_LEFT)
    for item in items:
        width = _width(str(item))
        if x + width > WIDTH - 76:
            break
        xs[item], x = x, x + width + _GAP
    return xs


def _row(
    title: str,
    tone: str,
    y: float,
    items: frozenset[Name],
    xs: dict[Name, float],
    shared: frozenset[Name],
) -> list[Mark]:
    marks = [_title(title, tone, y)]
    shown = [item for item in xs if item in items]
    for item in shown:
        marks += chip(xs[item], y, _label(item), "kept" if item in shared else tone, _SIZE)
    if not items:
        marks.append(text(_LEFT + 4, y, "∅", _SIZE))
    if hidden := len(items) - len(shown):
        marks.append(text(WIDTH - 2, y, f"+{hidden:,} more", 12, "muted", anchor="end"))
    return marks


def pair_caption(step: MeetStep, prose: Prose, names: tuple[str, str]) -> str:
    """Say what the intersection of two named sets is, and what becomes of it."""
    equation = f"{names[0]} ∩ {names[1]} = {prose(step.intersection)}"
    if not step.is_new:
        return f"{equation}, which F ⊓ G already has, so it is dropped as a repeat."
    if not step.intersection:
        return f"{equation}: the empty set is new, so it joins F ⊓ G, but it adds no items."
    return f"{equation}, which is new, so it joins F ⊓ G and ‖·‖ grows to {step.total_items:,}."


def pair_questions(step: MeetStep, prose: Prose) -> list[Question]:
    """Ask for the intersection, and then whether it is new."""

    def choice(item: Name) -> Choice:
        if item in step.intersection:
            return Choice(str(item), True, f"{item} is in both α and β, so it is in α ∩ β.")
        where = "α but not in β" if item in step.alpha else "β but not in α"
        return Choice(str(item), False, f"{item} is in {where}; α ∩ β keeps only what both have.")

    items, shared = tuple(map(choice, _asked(step))), prose(step.intersection)
    if len(items) < len(step.alpha | step.beta):
        which = "Look at α and β below. Which of these items"
    else:
        which = f"With α = {prose(step.alpha)} and β = {prose(step.beta)}, which items"
    is_new = (
        Choice("New", step.is_new, f"{shared} is already listed, and a family holds a set once."),
        Choice("A repeat", not step.is_new, f"No earlier pair gave exactly {shared}."),
    )
    return [
        Question(f"{which} are in α ∩ β, if any?", items, True),
        Question(f"So α ∩ β = {shared}. Is it new to F ⊓ G?", is_new),
    ]
