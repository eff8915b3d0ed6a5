"""The shapes that scenes are made of. Units are pixels at normal size, with y downwards."""

from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from io import BytesIO
from typing import Any, Literal, NamedTuple

__all__ = [
    "Action",
    "Look",
    "Mark",
    "box",
    "boxes",
    "dots",
    "image",
    "line",
    "segments",
    "text",
]

Point = tuple[float, float]
Area = tuple[float, float, float, float]  # x, y, width, height
Rows = Iterable[Iterable[float]]  # a row of numbers for each shape


class Look(NamedTuple):
    """How a mark is painted. `fill` and `stroke` are tones of the palette."""

    shape: Literal["boxes", "dots", "line", "segments", "text", "image", "fold"]
    fill: str = ""
    stroke: str = ""
    width: float = 1
    size: float = 0  # font size, dot radius or corner radius
    anchor: Literal["start", "middle", "end"] = "start"
    bold: bool = False
    dashed: bool = False
    angle: float = 0  # of text, anticlockwise in degrees
    opacity: float = 1
    layer: int = 2  # 0 is at the back, 4 at the front
    glide: bool = False  # moves smoothly when the mark with this key changes place
    waits: bool = False  # is hidden while other marks glide
    handle: bool = False  # is only there to be dragged, so it is left out where that cannot be done


class Action(NamedTuple):
    """What the pointer or the keyboard does with a mark.

    "jump" goes to the step `value`, and "fold" hides the rows `value`; both need no kernel.
    "click" and "drag" reach the widget as an event called `name`. An arrow key moves a dragged
    mark by `nudge`, in which 0 locks that axis. Clicking the mark with key K gives the keyboard to
    the one with key "K cursor", if there is one.

    "move" is a click too, but can also be dragged within `limits` (left, top, right, bottom), or
    nudged with Shift and an arrow key. The player takes along every line that ends at the mark, and
    each mark whose key starts with "K ". Only the last place is sent, as the event "`name` moved".

    "rename" offers to change the name that ends `value`, or to send the event "`name` deleted".
    """

    kind: Literal["jump", "fold", "click", "drag", "move", "rename"]
    name: str = ""
    value: Any = None
    nudge: Point = (0, 0)
    limits: tuple[float, ...] = ()


class Mark(NamedTuple):
    """One shape, or many of one look. `tip` is its tooltip and its name for screen readers."""

    look: Look
    at: tuple[float, ...]
    text: str = ""
    tip: str = ""
    action: Action | None = None

    def on(self, action: Action, tip: str) -> "Mark":
        """Return this mark made interactive."""
        return self._replace(action=action, tip=tip)

    def styled(self, **look: Any) -> "Mark":
        """Return this mark with parts of its look changed."""
        return self._replace(look=self.look._replace(**look))

    def moved(self, x: float, y: float) -> "Mark":
        """Return this mark with its first point moved by (x, y)."""
        return self._replace(at=(*_flat([(self.at[0] + x, self.at[1] + y)]), *self.at[2:]))


def _flat(groups: Any) -> tuple[float, ...]:
    # An array is known by its method, so that a scene without arrays need not import NumPy.
    if hasattr(groups, "ravel"):
        return tuple(((groups * 10.0).round() / 10).ravel().tolist())
    return tuple([round(number * 10) / 10 for group in groups for number in group])


@lru_cache(4096)
def text(
    x: float, y: float, words: str, size: float = 14, fill: str = "ink", tip: str = "", **look: Any
) -> Mark:
    """Return one line of text, centred vertically on `y`."""
    style = Look("text", fill, size=size, layer=look.pop("layer", 3), **look)
    return Mark(style, _flat([(x, y)]), words, "" if tip == words else tip)


def boxes(rectangles: Rows, fill: str = "", stroke: str = "", **look: Any) -> Mark:
    """Return rectangles given as (x, y, width, height)."""
    return Mark(Look("boxes", fill, stroke, **look), _flat(rectangles))


def box(
    x: float, y: float, w: float, h: float, fill: str = "", stroke: str = "", **look: Any
) -> Mark:
    """Return one rectangle."""
    return boxes([(x, y, w, h)], fill, stroke, **look)


def dots(centres: Rows, radius: float, fill: str = "", stroke: str = "", **look: Any) -> Mark:
    """Return circles."""
    return Mark(Look("dots", fill, stroke, size=radius, **look), _flat(centres))


def line(points: Rows, stroke: str, *, layer: int = 1, **look: Any) -> Mark:
    """Return a line through `points`."""
    return Mark(Look("line", stroke=stroke, layer=layer, **look), _flat(points))


def segments(ends: Rows, stroke: str, *, layer: int = 1, **look: Any) -> Mark:
    """Return straight lines given as (x1, y1, x2, y2)."""
    return Mark(Look("segments", stroke=stroke, layer=layer, **look), _flat(ends))


def image(x: float, y: float, w: float, h: float, pixels: Any) -> Mark:
    """Return an array of RGB or RGBA bytes, stretched over a rectangle without smoothing."""
    from PIL import Image

    png = BytesIO()
    Image.fromarray(pixels).save(png, "png")
    return Mark(Look("image", layer=1), _flat([(x, y, w, h)]), b64encode(png.getvalue()).decode())
