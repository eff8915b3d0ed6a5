"""Draw one step of a scene with matplotlib."""

from base64 import b64decode
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image

from meetlab.scenes.fonts import FIGURE_FONT_SCALE, font_families, text_width, wrap
from meetlab.scenes.marks import Mark, Point, box, text
from meetlab.scenes.palette import DARK, LIGHT
from meetlab.scenes.scene import Panel, Scene

__all__ = ["NotebookFigure", "caption_lines", "scene_figure"]

_UNITS_PER_INCH = 96
_POINTS_PER_UNIT = 72 / _UNITS_PER_INCH
_MARGIN = 10
_ALIGNMENTS: dict[str, Any] = {"start": "left", "middle": "center", "end": "right"}
_CAPTION_SIZE, _CAPTION_LEADING = 15, 21
_BASELINE_DROP = 0.35  # ems from the middle of a line to its baseline, as in the player


class NotebookFigure(Figure):
    """A figure that shows in a notebook although pyplot does not manage, or keep, it."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = BytesIO()
        self.savefig(png, format="png", dpi="figure")
        return png.getvalue(), {"width": round(self.get_figwidth() * _UNITS_PER_INCH)}


def caption_lines(scene: Scene, step: int) -> list[str]:
    """Return a step's caption, wrapped to the scene's width."""
    return wrap(scene.frames[step].caption, scene.width, _CAPTION_SIZE)


def scene_figure(
    scene: Scene, step: int = 0, *, dark: bool = False, caption_rows: int = 0
) -> NotebookFigure:
    """Return a figure of one step under its caption, which gets at least `caption_rows` lines."""
    tones = DARK if dark else LIGHT
    lines = caption_lines(scene, step)
    top = _MARGIN + max(caption_rows, len(lines)) * _CAPTION_LEADING + 8
    width, height = scene.width + 2 * _MARGIN, top + scene.height + _MARGIN
    inches = width / _UNITS_PER_INCH, height / _UNITS_PER_INCH
    figure = NotebookFigure(inches, dpi=144, facecolor=tones["paper"])
    figure.set_layout_engine("none")
    to_figure = Affine2D().translate(_MARGIN, top - height).scale(1 / width, -1 / height)
    to_page = to_figure + figure.transFigure

    def draw(mark: Mark, transform: Transform = to_page, zoom: float = 1) -> Artist:
        artist = _artist(mark, transform, zoom, tones)
        artist.set_zorder(mark.look.layer)
        return figure.add_artist(artist)

    for row, words in enumerate(lines):
        draw(text(0, _MARGIN - top + (row + 0.5) * _CAPTION_LEADING, words, _CAPTION_SIZE))
    shown = [one for one in scene.marks_at(step) if one.mark.at and one.mark.look.shape != "fold"]
    for placed in shown:
        if not placed.panel:
            draw(placed.mark)
    for panel in scene.panels:
        window = _window(panel, scene.frames[step].focus.get(panel.name, (0, 0)))
        scroll = Affine2D().translate(-window.x0, -window.y0).scale(panel.zoom)
        to_panel = scroll.translate(panel.x, panel.y) + to_page
        for placed in shown:
            if placed.panel == panel.name and _shows_in(window, placed.mark):
                artist = draw(placed.mark, to_panel, panel.zoom)
                artist.set_clip_box(TransformedBbox(window, to_panel))
        for bar in _scroll_bars(panel, window):
            draw(bar)
    return figure


def _window(panel: Panel, focus: Point) -> Bbox:
    size = np.array([panel.width, panel.height]) / panel.zoom
    corner = np.maximum(0, np.minimum(focus - size * 0.7, panel.content - size))
    return Bbox([corner, corner + size])


def _shows_in(window: Bbox, mark: Mark) -> bool:
    """Tell whether to draw a mark; a label is drawn whole or not at all."""
    look, (x, y, *rest) = mark.look, mark.at
    if look.shape == "text":
        width = text_width(mark.text, look.size, look.bold)
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[look.anchor]
        half = look.size / 2
        return window.contains(left + 1, y - half) and window.contains(left + width - 1, y + half)
    if look.shape == "boxes" and len(rest) == 2:
        # A rounded box holds a label, and goes when that does.
        is_whole = window.y0 - 1 <= y and y + rest[1] <= window.y1 + 1
        return window.overlaps(Bbox.from_bounds(*mark.at)) and (is_whole or not look.size)
    ys = mark.at[1::2]
    return look.shape == "boxes" or (min(ys) <= window.y1 and max(ys) >= window.y0)


def _scroll_bars(panel: Panel, window: Bbox) -> Iterator[Mark]:
    across, down = panel.width / panel.content[0], panel.height / panel.content[1]
    right, bottom = panel.x + panel.width, panel.y + panel.height
    if window.width < panel.content[0] - 1:
        x = panel.x + window.x0 * across
        yield box(x, bottom - 4, max(window.width * across, 4), 4, "line", size=2, layer=4)
    if window.height < panel.content[1] - 1:
        y = panel.y + window.y0 * down
        yield box(right - 4, y, 4, max(window.height * down, 4), "line", size=2, layer=4)


def _artist(mark: Mark, transform: Transform, zoom: float, tones: dict[str, str]) -> Artist:
    look = mark.look
    if look.shape == "text":
        turn = np.radians(look.angle)
        x, y = mark.at + _BASELINE_DROP * look.size * np.array([np.sin(turn), np.cos(turn)])
        return Text(
            x,
            y,
            mark.text,
            color=tones[look.fill],
            alpha=look.opacity,
            fontsize=look.size * zoom * _POINTS_PER_UNIT * FIGURE_FONT_SCALE,
            fontfamily=font_families(),
            fontweight="bold" if look.bold else "normal",
            horizontalalignment=_ALIGNMENTS[look.anchor],
            rotation=look.angle,
            rotation_mode="anchor",
            parse_math=False,
            usetex=False,
            transform=transform,
        )
    if look.shape == "image":
        left, top, width, height = mark.at
        area = TransformedBbox(Bbox.from_bounds(left, top + height, width, -height), transform)
        bitmap = BboxImage(area, interpolation="nearest", origin="lower")
        bitmap.set_data(np.asarray(Image.open(BytesIO(b64decode(mark.text)))))
        return bitmap
    return PathPatch(
        _path(mark),
        facecolor=tones.get(look.fill, "none"),
        edgecolor=tones.get(look.stroke, "none"),
        alpha=look.opacity,
        linewidth=look.width * zoom * _POINTS_PER_UNIT,
        linestyle=(0, (4 / look.width, 3 / look.width)) if look.dashed else "solid",
        joinstyle="round",
        transform=transform,
    )


def _path(mark: Mark) -> Path:
    shape, size, points = mark.look.shape, mark.look.size, np.reshape(mark.at, (-1, 2))
    if shape == "line":
        return Path(points)
    if shape == "segments":
        return Path(points, np.tile([Path.MOVETO, Path.LINETO], len(points) // 2))
    if shape == "dots":
        return Path.make_compound_path(*(Path.circle((x, y), size) for x, y in points))
    outline: Any = BoxStyle.Round(0, size) if size else BoxStyle.Square(0)
    return Path.make_compound_path(*(outline(*one, 1) for one in points.reshape(-1, 4)))
