"""A scene: panels, and for each step a caption and the marks that change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from .marks import Mark, Point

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
]

WIDTH = 720
#: The widest panel that an upright phone shows whole.
NARROW = 340
MAX_STEPS = 3000
UNNAMED = "~"  # A mark that was given no key gets one that starts with this.


class Panel(NamedTuple):
    """A drawing with its own coordinates, which scrolls if it gets less room than it takes.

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
    width: float
    height: float
    head: float = 0
    foot: float = 0
    least: Point = (inf, inf)
    frozen: Point = (0, 0)
    row: float = 0
    zoomable: bool = False
    minor: bool = False
    twin: str = ""

    @property
    def smallest(self) -> Point:
        """`least`, but no more than its size."""
        return min(self.least[0], self.width), min(self.least[1], self.height)


class Placed(NamedTuple):
    """A mark in its panel. It replaces any mark with the same key."""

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


class Scene:
    """Collects marks for a step until `end_step` gives it a caption.

    `columns` lists its panels. The player puts the columns side by side where there is room, and
    stacks them where there is not. With a `height`, the scene starts with one panel, named "".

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
        self._open = Frame()
        self._kept_count = 0

    @property
    def panels(self) -> list[Panel]:
        """Every panel, column by column."""
        return [panel for column in self.columns for panel in column]

    def keep(self, *marks: Mark, key: str = "", panel: str = "") -> None:
        """Show marks from this step on. A later call with the same key replaces them."""
        self._open.kept += _place(marks, key or f"{UNNAMED}k{self._kept_count}", panel)
        self._kept_count += 1

    def flash(self, *marks: Mark, key: str = "", panel: str = "") -> None:
        """Show marks in this step only, in place of any kept under the same key."""
        self._open.flashed += _place(marks, key or f"{UNNAMED}f{len(self._open.flashed)}", panel)

    def preview(self, *marks: Mark, key: str = "", panel: str = "") -> None:
        """Show marks, over what was kept before this step, while its questions are asked."""
        key = key or f"{UNNAMED}p{len(self._open.previewed)}"
        self._open.previewed += _place(marks, key, panel)

    def preview_last_step(self) -> None:
        """Keep the previous step's highlights while this step's questions are asked."""
        self._open.previewed = list(self.frames[-1].flashed)

    def clear(self) -> None:
        """Remove everything kept in earlier steps."""
        self._open.dropped = list(_kept_marks(self.frames))

    def follow(self, panel: str, x: float, y: float) -> None:
        """Scroll a panel so that a point shows, from this step on."""
        self._open.focus[panel] = (round(x), round(y))

    def end_step(self, caption: str, questions: Iterable[Question] = ()) -> None:
        """Close the step with one plain sentence on what it did and why."""
        self._open.caption, self._open.questions = caption, tuple(questions)
        self.frames.append(self._open)
        self._open = Frame(focus=dict(self._open.focus))

    def marks_at(self, step: int) -> list[Placed]:
        """Return what shows at a step, from back to front."""
        shown = _kept_marks(self.frames[: step + 1])
        shown.update((placed.key, placed) for placed in self.frames[step].flashed)
        return sorted(shown.values(), key=lambda placed: placed.mark.look.layer)


def _place(marks: Sequence[Mark], key: str, panel: str) -> list[Placed]:
    return [Placed(f"{key}.{n}" if n else key, panel, mark) for n, mark in enumerate(marks)]


def _kept_marks(frames: Iterable[Frame]) -> dict[str, Placed]:
    kept: dict[str, Placed] = {}
    for frame in frames:
        for key in frame.dropped:
            del kept[key]
        kept.update((placed.key, placed) for placed in frame.kept)
    return kept
