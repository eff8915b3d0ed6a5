"""A scene: panels, and for each step a caption and the marks that change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count, zip_longest
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

from .marks import Mark, Point
from .parts import HEAD, paragraph, title

__all__ = [
    "MAX_STEPS",
    "NARROW",
    "UNNAMED",
    "WIDTH",
    "Choice",
    "Frame",
    "Panel",
    "Placed",
    "Question",
    "Scene",
    "still",
]

WIDTH = 720
#: The widest panel that an upright phone shows whole.
NARROW = 340
MAX_STEPS = 3000
UNNAMED = "~"  # A kept mark that was given no key gets one that starts with this.


class Placed(NamedTuple):
    """A mark in its panel. It replaces any mark with the same key. A flashed one may have none."""

    key: str
    panel: str
    mark: Mark


class Choice(NamedTuple):
    """A possible answer. `reason` is shown to a student who is mistaken about it."""

    label: str
    right: bool
    reason: str


class Question(NamedTuple):
    """Asked before a step is revealed. With `many`, every right choice must be ticked."""

    prompt: str
    choices: tuple[Choice, ...]
    many: bool = False


@dataclass
class Frame:
    """One step. `kept` marks stay for the later steps; `flashed` ones last for this one."""

    caption: str = ""
    kept: list[Placed] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    flashed: list[Placed] = field(default_factory=list)
    focus: dict[str, Point] = field(default_factory=dict)
    questions: tuple[Question, ...] = ()
    previewed: list[Placed] = field(default_factory=list)


@dataclass(eq=False)
class Panel:
    """A drawing with its own coordinates, which scrolls if it gets less room than it takes.

    It collects the marks of the step that is being recorded. Keys are shared by a scene's panels.

    Attributes
    ----------
    head, foot
        Room for a title above y = 0 and for a note below y = `height`. These do not scroll.
    least
        The width and height that it needs to be of use. By default, all of it.
    frozen
        The width and height of its row and column headers, which stay in view.
    row
        For a list, the height of a row. It then scrolls by whole rows.
    zoomable
        It gets buttons, at the right of its head.
    minor
        Its column comes last on a narrow screen.
    twin
        The name of a panel that scrolls up and down with it.
    """

    name: str
    width: float = 0
    height: float = 0
    head: float = 0
    foot: float = 0
    least: Point = (inf, inf)
    frozen: Point = (0, 0)
    row: float = 0
    zoomable: bool = False
    minor: bool = False
    twin: str = ""

    def __post_init__(self) -> None:
        self._open = Frame()
        self._numbers = count()
        # The marks under each key: as the last step left them, and as this step changes them.
        self._shown: dict[str, list[Placed]] = {}
        self._changed: dict[str, list[Placed]] = {}
        # Thousands of steps flash the same marks, which are then stored once.
        self._keyless = cache(partial(Placed, "", self.name))

    @property
    def smallest(self) -> Point:
        """`least`, but no more than its size."""
        return min(self.least[0], self.width), min(self.least[1], self.height)

    def keep(self, *marks: Mark, key: str = "") -> None:
        """Show marks from this step on. A later call with the same key replaces them all."""
        key = key or self._new_key()
        self._changed[key] = self._placed(marks, key)

    def flash(self, *marks: Mark, key: str = "") -> None:
        """Show marks in this step only, in place of any kept under the same key."""
        self._open.flashed += self._placed(marks, key)

    def preview(self, *marks: Mark, key: str = "") -> None:
        """Show marks, over what was kept before this step, while its questions are asked."""
        self._open.previewed += self._placed(marks, key)

    def follow(self, x: float, y: float) -> None:
        """Scroll so that a point shows, from this step on."""
        self._open.focus[self.name] = (round(x), round(y))

    def clear(self) -> None:
        """Remove everything that was kept."""
        self._changed = {key: [] for key in self._shown}

    def entitle(self, words: str, fill: str = "ink") -> None:
        """Write the title, and make room for it."""
        self.head = HEAD
        self.keep(title(words, fill), key=f"{self.name} title")

    def footnote(self, words: str, width: float = 0) -> None:
        """Write a note under the panel, within `width` or its own, and make room for it."""
        note = paragraph(1, self.height + 12, words, (width or self.width) - 2, 12, 4, "muted")
        self.foot = max(self.foot, 16 * len(note) + 4)
        self.keep(*note, key=f"{self.name} footnote")

    def hand_over(self, frame: Frame) -> None:
        """Add this step's marks to its frame. A kept mark is added only if it has changed."""
        for key, placed in self._changed.items():
            shown = self._shown.get(key, [])
            frame.kept += [new for new, old in zip_longest(placed, shown) if new and new != old]
            frame.dropped += [old.key for old in shown[len(placed) :]]
        frame.flashed += self._open.flashed
        frame.previewed += self._open.previewed
        frame.focus |= self._open.focus
        self._shown |= self._changed
        self._open, self._changed = Frame(focus=self._open.focus), {}

    def _new_key(self) -> str:
        return f"{UNNAMED}{self.name} {next(self._numbers)}"

    def _placed(self, marks: Sequence[Mark], key: str) -> list[Placed]:
        if not key and not any(map(attrgetter("action"), marks)):
            return list(map(self._keyless, marks))
        key = key or self._new_key()
        return [Placed(f"{key}.{n}" if n else key, self.name, one) for n, one in enumerate(marks)]


class Scene:
    """Panels that are drawn on, step by step. `end_step` gives each step its caption.

    `columns` lists its panels. The player puts the columns side by side where there is room, and
    stacks them where there is not. With a `height`, the scene starts with one panel, named "".
    Its `keep`, `flash`, `preview` and `follow` are those of `Panel`, for a panel given by name.

    >>> from meetlab.scenes.marks import text
    >>> scene = Scene("Counting", height=40)
    >>> for n in (1, 2):
    ...     scene.keep(text(10, 20, str(n)), key="count")
    ...     scene.end_step(f"Now it is {n}.")
    >>> [placed.mark.text for placed in scene.marks_at(1)]
    ['2']
    """

    def __init__(self, title: str, height: float = 0, width: float = WIDTH) -> None:
        self.title = title
        self.columns = [[Panel("", width, height)]] if height else []
        self.frames: list[Frame] = []
        #: Maps a step to the value drawn from that step on, so that a widget can offer it for
        #: download.
        self.subjects: dict[int, Any] = {}
        self._by_name: dict[str, Panel] = {}

    @property
    def panels(self) -> list[Panel]:
        """Every panel, column by column."""
        return [panel for column in self.columns for panel in column]

    def keep(self, *marks: Mark, key: str = "", panel: str = "") -> None:
        """Show marks from this step on."""
        self._named(panel).keep(*marks, key=key)

    def flash(self, *marks: Mark, key: str = "", panel: str = "") -> None:
        """Show marks in this step only."""
        self._named(panel).flash(*marks, key=key)

    def preview(self, *marks: Mark, key: str = "", panel: str = "") -> None:
        """Show marks while this step's questions are asked."""
        self._named(panel).preview(*marks, key=key)

    def follow(self, panel: str, x: float, y: float) -> None:
        """Scroll a panel so that a point shows."""
        self._named(panel).follow(x, y)

    def end_step(self, caption: str, questions: Iterable[Question] = ()) -> None:
        """Close the step with one plain sentence on what it did and why.

        If nothing is previewed, the last step's highlights stay while the questions are asked.
        """
        frame = Frame(caption, questions=tuple(questions))
        for panel in [*self.panels, *self._by_name.values()]:
            panel.hand_over(frame)
        if self.frames and frame.questions and not frame.previewed:
            frame.previewed = self.frames[-1].flashed
        self.frames.append(frame)

    def marks_at(self, step: int) -> list[Placed]:
        """Return what shows at a step, from back to front."""
        shown: dict[str, Placed] = {}
        for frame in self.frames[: step + 1]:
            for key in frame.dropped:
                del shown[key]
            shown.update((placed.key, placed) for placed in frame.kept)
        flashed = self.frames[step].flashed
        for placed in flashed:
            shown.pop(placed.key, None)
        return sorted([*shown.values(), *flashed], key=lambda placed: placed.mark.look.layer)

    def _named(self, name: str) -> Panel:
        """Return a panel, or a stand-in that collects its marks if `columns` lacks it as yet."""
        listed = {panel.name: panel for panel in self.panels} | self._by_name
        return listed.get(name) or self._by_name.setdefault(name, Panel(name))


def still(name: str, caption: str, *columns: list[Panel]) -> Scene:
    """Return a scene of one step, from panels that are drawn already."""
    scene = Scene(name)
    scene.columns += columns
    scene.end_step(caption)
    return scene
