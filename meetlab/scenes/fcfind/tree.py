"""The set-enumeration tree as an outline: one row for each node, indented under its parent."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, takewhile

from meetlab.common.names import Name
from meetlab.fca import FCFindStep

from ..fonts import fit, text_width
from ..marks import Action, Look, Mark, Point, box, line, text
from ..parts import chip, chip_width, legend, spoken_set
from ..scene import NARROW, Panel

MOST_OBJECTS_FOR_ALL_SUBSETS = 6

Path = tuple[Name, ...]
_WIDTH, _ROW, _SIZE, _NOTE_SIZE, _WIDEST_NAME = 296, 26, 13, 12, 600
_TONES = {"output": "kept", "duplicate": "waste", "skipped": "muted", "near": "line"}
# A node takes the first of its notes that fits in its row.
_NOTES = {
    "output": ("",),
    "duplicate": ("✗ because of {}", "✗ by {}", "✗"),
    "skipped": ("already in Ext", "in Ext"),
    "near": ("near: not searched", "near"),
    "dropped": ("never tried", "not tried"),
}
_KINDS = ("P", "kept", "output"), ("✗", "waste", "duplicate"), ("P", "muted", "not computed")


def is_call(step: FCFindStep) -> bool:
    """Tell whether FCFIND is called at a node, and so computes its closure."""
    return step.kind in ("output", "duplicate")


class Tree(Panel):
    """Draws the nodes of a run, or with `all_subsets` every subset of `objects`."""

    def __init__(self, steps: Sequence[FCFindStep], objects: Path, all_subsets: bool) -> None:
        self.names_are_short = len(objects) <= 9 and all(len(str(o)) <= 2 for o in objects)
        self.paths = [(), *(step.path for step in steps)]
        if all_subsets:
            place = {name: n for n, name in enumerate(objects)}
            subsets = (s for size in range(len(objects) + 1) for s in combinations(objects, size))
            self.paths = sorted(subsets, key=lambda path: [place[name] for name in path])
        self.foldable: set[Path] = {()}
        self.labels = {path: self._label(path) for path in self.paths}
        self.places = {path: n for n, path in enumerate(self.paths)}

        widths = {path: chip_width(label, _SIZE) for path, label in self.labels.items()}
        indents = ((_WIDTH - 56 - widths[path]) // len(path) for path in self.paths[1:])
        self.indent = max(min([24, *indents]), 14)
        self.rights = {path: self._x(path) + width for path, width in widths.items()}
        self.notes = {step.path: self._note(step) for step in steps}
        noted = (self.rights[path] + text_width(n, _NOTE_SIZE) for path, n in self.notes.items())
        width = max(_WIDTH, 12 + max([*noted, *self.rights.values()]))
        size, least = (width, len(self.paths) * _ROW), (NARROW, 6 * _ROW)
        super().__init__("Set-enumeration tree", *size, 0, 26, least, row=_ROW, zoomable=True)
        self._lit_link = cache(lambda path: line(self._route(path), "ink", width=2.2))

        self.entitle("Subsets P")
        samples = (
            (chip(0, 0, words, tone, 12, tone == "muted"), chip_width(words, 12), meaning)
            for words, tone, meaning in _KINDS
        )
        self.keep(*legend(1, self.height + 15, samples), *self._chip((), "muted"))
        # A node that has not been reached is faint, and gives no hint of its outcome.
        for path in self.paths[1:] if all_subsets else ():
            self.keep(line(self._route(path), "line", layer=0, opacity=0.5))
            outline, label = self._chip(path, "line")
            faint = outline.styled(opacity=0.5, layer=1), label.styled(fill="muted", opacity=0.7)
            self.keep(*faint, key=f"node {self.places[path]}")

    def reach(self, step: FCFindStep) -> None:
        """Draw the line to a node, and give its parent a button that folds what lies under it."""
        path, parent = step.path, step.path[:-1]
        self.keep(line(self._route(path), "muted", dashed=not is_call(step)))
        self.follow((self._x(path) + self.rights[path]) / 2, self._y(path))
        if parent not in self.foldable:
            self.foldable.add(parent)
            later = self.paths[self.places[parent] + 1 :]
            *_, last = takewhile(lambda other: len(other) > len(parent), later)
            button = Mark(Look("fold", "paper", "muted", size=5.5, layer=4), self._route(parent)[1])
            tip = f"Collapse or expand {spoken_set(parent)}"
            self.keep(button.on(Action("fold", value=self._y(last)), tip))

    def open(self, path: Path) -> None:
        """Show a node whose outcome is not yet known, in this step and before it."""
        for show in self.preview, self.flash:
            show(*self._chip(path, "ink"), key=f"node {self.places[path]}")
        self.preview(*self.spotlight(path))

    def settle(self, step: FCFindStep, shown_at: int) -> None:
        """Draw a node with its outcome. Clicking it goes to the step `shown_at`."""
        path, tone = step.path, _TONES.get(step.kind, "waste")
        outline, label = self._chip(path, tone, dashed=not is_call(step))
        outline = outline.on(Action("jump", value=shown_at), f"{spoken_set(path)}: {step.kind}")
        self.keep(outline, label, key=f"node {self.places[path]}")
        if note := self.notes[path]:
            fill = "waste" if tone == "waste" else "muted"
            self.keep(text(self.rights[path] + 8, self._y(path), note, _NOTE_SIZE, fill))

    def spotlight(self, path: Path) -> list[Mark]:
        """Return the highlight on a node and on the way to it, which spells P."""
        depths = range(max(len(path) - 8, 1), len(path) + 1)
        x, y, width = self._x(path), self._y(path), self.rights[path] - self._x(path)
        ring = box(x - 3, y - 12, width + 6, 24, "now", "ink", size=7, width=2, layer=1)
        return [*(self._lit_link(path[:depth]) for depth in depths), ring]

    def _chip(self, path: Path, tone: str, dashed: bool = False) -> tuple[Mark, Mark]:
        return chip(self._x(path), self._y(path), self.labels[path], tone, _SIZE, dashed)

    def _label(self, path: Path) -> str:
        if not path or self.names_are_short:
            return " ".join(map(str, path)) or "∅"
        return ("+ " if len(path) > 1 else "") + fit(str(path[-1]), _WIDEST_NAME, _SIZE)

    def _note(self, step: FCFindStep) -> str:
        notes = [note.format(step.witness) for note in _NOTES[step.kind]]
        room = _WIDTH - 12 - self.rights[step.path]
        return next((one for one in notes if text_width(one, _NOTE_SIZE) <= room), notes[-1])

    def _x(self, path: Path) -> float:
        return 5 + len(path) * self.indent

    def _y(self, path: Path) -> float:
        return (self.places[path] + 0.5) * _ROW

    def _route(self, path: Path) -> list[Point]:
        x, y = self._x(path[:-1]) + self.indent // 3, self._y(path)
        return [(x, self._y(path[:-1]) + 10), (x, y), (self._x(path), y)]
