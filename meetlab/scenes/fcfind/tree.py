"""The set-enumeration tree, growing to the right, with a node's first child on its own row."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, combinations, pairwise
from math import ceil

from meetlab.common.names import Name
from meetlab.fca import FCFindStep

from ..fonts import fit, text_width
from ..marks import Action, Mark, Point, box, fold_button, line, text
from ..parts import chip, chip_width, spoken_set

MOST_OBJECTS_FOR_ALL_SUBSETS = 6

Path = tuple[Name, ...]
_ROW, _SIZE, _NOTE_SIZE, _LINK, _WIDEST_NAME = 28, 13, 12, 24, 190
_TONES = {"output": "kept", "duplicate": "waste", "skipped": "muted", "near": "line"}
# In full, and short enough to stand between a node and its faint children.
_NOTES = {
    "output": ("", ""),
    "duplicate": ("✗ because of {}", "✗ by {}"),
    "skipped": ("already in Ext", "in Ext"),
    "near": ("near: not searched", "near"),
    "dropped": ("never tried", "not tried"),
}


class Tree:
    """Lays out the nodes of a run, or with `all_subsets` every subset of `objects`."""

    def __init__(self, steps: Sequence[FCFindStep], objects: Path, all_subsets: bool) -> None:
        self.names_are_short = len(objects) <= 9 and all(len(str(o)) <= 2 for o in objects)
        self.paths = [(), *(step.path for step in steps)]
        if all_subsets:
            place = {name: n for n, name in enumerate(objects)}
            subsets = (s for size in range(len(objects) + 1) for s in combinations(objects, size))
            self.paths = sorted(subsets, key=lambda path: [place[name] for name in path])
        self.keys = {path: f"node {n}" for n, path in enumerate(self.paths) if all_subsets}
        self.labels = {path: self._label(path) for path in self.paths}
        self.notes = {
            step.path: _NOTES[step.kind][all_subsets].format(
                fit(str(step.witness), _WIDEST_NAME, _NOTE_SIZE)
            )
            for step in steps
        }

        self.row: dict[Path, int] = {(): 0}
        self.last_row: dict[Path, int] = {}
        for before, path in pairwise(self.paths):
            self.row[path] = self.row[before] + (path[:-1] != before)
        for path in reversed(self.paths[1:]):
            self.last_row.setdefault(path[:-1], self.last_row.get(path, self.row[path]))

        widths: dict[int, float] = defaultdict(float)
        for path in self.last_row:
            widths[len(path)] = max(widths[len(path)], self._width(path))
        self.lefts = list(
            accumulate((ceil(w) + _LINK for _, w in sorted(widths.items())), initial=4.0)
        )
        right = max(self.lefts[len(path)] + self._width(path) for path in self.paths)
        self.size = right + 6, (self.row[self.paths[-1]] + 1) * _ROW + 4
        self._lit_link = cache(lambda path: line(self._route(path), "ink", width=2.2))

    def centre(self, path: Path) -> Point:
        """Return the middle of a node with its note."""
        return self.lefts[len(path)] + self._width(path) / 2, self._y(path)

    def root(self) -> Sequence[Mark]:
        """Return the node of the empty set."""
        return chip(self.lefts[0], self._y(()), "∅", "muted", _SIZE)

    def key(self, path: Path) -> str:
        """Return the key under which a node replaces its faint self, if it has one."""
        return self.keys.get(path, "")

    def faint_node(self, path: Path) -> list[Mark]:
        """Return a node that has not been reached, with no hint of what it will come to."""
        x, y = self.lefts[len(path)], self._y(path)
        outline, label = chip(x, y, self.labels[path], "line", _SIZE)
        marks = [
            outline._replace(look=outline.look._replace(opacity=0.5, layer=1)),
            label._replace(look=label.look._replace(fill="muted", opacity=0.7)),
        ]
        if self.notes.get(path) and path in self.last_row:
            # The line to its children runs through the place of its note, which replaces this.
            ends = x + chip_width(self.labels[path], _SIZE), x + self._width(path)
            marks.append(line([(end, y) for end in ends], "line", layer=0, opacity=0.5))
        return marks

    def faint_links(self) -> list[Mark]:
        """Return the line to every node of the layout."""
        return [line(self._route(path), "line", layer=0, opacity=0.5) for path in self.paths[1:]]

    def link(self, step: FCFindStep) -> Mark:
        """Return the line from a node's parent to it."""
        is_computed = step.kind in ("output", "duplicate")
        return line(self._route(step.path), "muted", dashed=not is_computed)

    def fold(self, path: Path) -> Mark:
        """Return the button that collapses what lies under a node."""
        x = self.lefts[len(path) + 1] - _LINK / 2 - 2
        last_y = self._y(path) + (self.last_row[path] - self.row[path]) * _ROW
        return fold_button(x, self._y(path), last_y, f"Collapse or expand {spoken_set(path)}")

    def open_node(self, path: Path) -> Sequence[Mark]:
        """Return a node whose outcome is not yet known."""
        return chip(self.lefts[len(path)], self._y(path), self.labels[path], "ink", _SIZE)

    def node(self, step: FCFindStep, shown_at: int) -> list[Mark]:
        """Return a node with its outcome. Clicking it goes to the step `shown_at`."""
        path, tone = step.path, _TONES.get(step.kind, "waste")
        x, y = self.lefts[len(path)], self._y(path)
        is_computed = step.kind in ("output", "duplicate")
        outline, label = chip(x, y, self.labels[path], tone, _SIZE, dashed=not is_computed)
        marks = [
            outline.on(Action("jump", value=shown_at), f"{spoken_set(path)}: {step.kind}"),
            label,
        ]
        if note := self.notes[path]:
            x += chip_width(self.labels[path], _SIZE) + 9
            marks.append(text(x, y, note, _NOTE_SIZE, "waste" if tone == "waste" else "muted"))
        return marks

    def spotlight(self, path: Path) -> list[Mark]:
        """Return the highlight on a node and on the way to it, which spells P."""
        depths = range(max(len(path) - 8, 1), len(path) + 1)
        x, width = self.lefts[len(path)], chip_width(self.labels[path], _SIZE)
        return [
            *(self._lit_link(path[:depth]) for depth in depths),
            box(x - 4, self._y(path) - 14, width + 8, 28, "now", "ink", size=8, width=2, layer=1),
        ]

    def _label(self, path: Path) -> str:
        if not path or self.names_are_short:
            return " ".join(map(str, path)) or "∅"
        return ("+ " if len(path) > 1 else "") + fit(str(path[-1]), _WIDEST_NAME, _SIZE)

    def _y(self, path: Path) -> float:
        return (self.row[path] + 0.5) * _ROW + 2

    def _width(self, path: Path) -> float:
        note = self.notes.get(path)
        return chip_width(self.labels[path], _SIZE) + (
            text_width(note, _NOTE_SIZE) + 11 if note else 0
        )

    def _route(self, path: Path) -> list[Point]:
        parent, x = path[:-1], self.lefts[len(path)]
        start, bend = self.lefts[len(parent)] + self._width(parent), x - _LINK / 2 - 2
        top, bottom = self._y(parent), self._y(path)
        return [(start, top), (bend, top), (bend, bottom), (x, bottom)]
