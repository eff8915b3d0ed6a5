"""One pair of sets, intersected item by item: its picture, its caption and its questions."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from meetlab.common.names import Name, name_key
from meetlab.families import MeetStep

from ..fonts import fit
from ..marks import Mark, Point, segments, text
from ..parts import chip, chip_width
from ..scene import NARROW, Choice, Panel, Question
from .grid import Items

Prose = Callable[[Items], str]
_LEFT, _RIGHT, _GAP, _SIZE, _LINE = 62, NARROW - 2, 4, 14, 26
_TITLES = ("α in F", "first"), ("β in G", "second"), ("α ∩ β", "kept")
_MOST_CHOICES = 10


class PairView(Panel):
    """Draws α, β and α ∩ β, each on as many lines as the sets of `items` may need."""

    def __init__(self, items: Collection[Name]) -> None:
        self.n_lines = 1 if len(_flow(islice(items, 20), 1)) == len(items) else 3
        pitch = self.n_lines * _LINE + (14 if self.n_lines == 1 else 6)
        self.ys = [18 + n * pitch for n in range(3)]
        super().__init__("Working", NARROW, max(self.ys[2] + (self.n_lines - 0.5) * _LINE, 128))

    def intersect(self, step: MeetStep) -> None:
        """Show α over β, with their shared items lit and brought down."""
        shared, sets = step.intersection, (step.alpha, step.beta, step.intersection)
        everything = sorted(step.alpha | step.beta, key=name_key)
        columns = _flow(everything, 1)
        places = [columns] * 3
        if len(columns) == len(everything):
            xs = (columns[item][0] + _width(str(item)) / 2 for item in everything if item in shared)
            self.flash(segments([(x, self.ys[0], x, self.ys[2]) for x in xs], "kept", width=2))
        else:
            # With too many items for a column each, the shared ones go first so that they line up.
            everything.sort(key=lambda item: item not in shared)
            places = [_flow((x for x in everything if x in one), self.n_lines) for one in sets]
        for row, items in enumerate(sets):
            self.flash(*self._row(row, items, places[row], shared))

    def pose(self, step: MeetStep) -> list[Name]:
        """Preview α over β, and return the items to ask about: as many as fit, of every kind."""
        kinds = step.intersection, step.alpha - step.beta, step.beta - step.alpha
        turns = {item: n for kind in kinds for n, item in enumerate(sorted(kind, key=name_key))}
        items = sorted(turns, key=turns.__getitem__)[:_MOST_CHOICES]
        while len(places := _flow(sorted(items, key=name_key), self.n_lines)) < len(items):
            items.pop()
        self.preview(*self._row(0, step.alpha, places), *self._row(1, step.beta, places))
        self.preview(text(_LEFT - 10, self.ys[2], "α ∩ β", 15, anchor="end", bold=True))
        self.preview(text(_LEFT + 4, self.ys[2], "?", 15, bold=True))
        return list(places)

    def _row(
        self, row: int, items: Items, places: dict[Name, Point], lit: Collection[Name] = ()
    ) -> Iterator[Mark]:
        (words, tone), top = _TITLES[row], self.ys[row]
        yield text(_LEFT - 10, top, words, 15, tone, anchor="end", bold=True)
        for item, (x, y) in places.items():
            if item in items:
                yield from chip(x, top + y, _label(item), "kept" if item in lit else tone, _SIZE)
        if not items:
            yield text(_LEFT + 4, top, "∅", _SIZE)
        if hidden := len(items - places.keys()):
            yield text(_LEFT - 10, top + 18, f"+{hidden:,}", 12, "muted", anchor="end")


def _flow(items: Iterable[Name], n_lines: int) -> dict[Name, Point]:
    """Place as many items as fit on some lines."""
    places, x, line = dict[Name, Point](), float(_LEFT), 0
    for item in items:
        width = _width(str(item))
        if x + width > _RIGHT:
            x, line = _LEFT, line + 1
        if line == n_lines:
            break
        places[item], x = (x, line * _LINE), x + width + _GAP
    return places


def _label(item: Name) -> str:
    return fit(str(item), _RIGHT - _LEFT - _SIZE, _SIZE)


@lru_cache(4096)
def _width(item: str) -> float:
    return chip_width(_label(item), _SIZE)


def pair_caption(step: MeetStep, prose: Prose, names: tuple[str, str]) -> str:
    """Say what the intersection of two named sets is, and what becomes of it."""
    equation = f"{names[0]} ∩ {names[1]} = {prose(step.intersection)}"
    if not step.is_new:
        return f"{equation}, which F ⊓ G already has, so it is dropped as a repeat."
    if not step.intersection:
        return f"{equation}: the empty set is new, so it joins F ⊓ G, but it adds no items."
    return f"{equation}, which is new, so it joins F ⊓ G and ‖·‖ grows to {step.total_items:,}."


def pair_questions(step: MeetStep, prose: Prose, asked: list[Name]) -> list[Question]:
    """Ask which of some items are in the intersection, and then whether it is new."""

    def choice(item: Name) -> Choice:
        if item in step.intersection:
            return Choice(str(item), True, f"{item} is in both α and β, so it is in α ∩ β.")
        where = "α but not in β" if item in step.alpha else "β but not in α"
        return Choice(str(item), False, f"{item} is in {where}; α ∩ β keeps only what both have.")

    items, shared = tuple(map(choice, asked)), prose(step.intersection)
    if len(items) < len(step.alpha | step.beta):
        which = "Look at α and β in the picture. Which of these items"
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
