"""Draw one step of a scene with matplotlib."""

from base64 import b64decode
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.image import BboxImage
from matplotlib.patches import BoxStyle, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image

from meetlab.scenes.fonts import wrap
from meetlab.scenes.marks import Mark, text
from meetlab.scenes.palette import DARK, LIGHT
from meetlab.scenes.scene import Scene

from ._page import page_of
from .fonts import FIGURE_FONT_SCALE, font_families
from .notebook_figure import PIXELS_PER_INCH, NotebookFigure

__all__ = ["caption_lines", "scene_figure"]

_POINTS_PER_UNIT = 72 / PIXELS_PER_INCH
_MARGIN = 10
_ALIGNMENTS: dict[str, Any] = {"start": "left", "middle": "center", "end": "right"}
_CAPTION_SIZE, _CAPTION_LEADING = 15, 21
_BASELINE_DROP = 0.35  # ems from the middle of a line to its baseline, as in the player


def caption_lines(scene: Scene, step: int) -> list[str]:
    """Return a step's caption, wrapped to the width of the narrowest page that the scene takes."""
    width = sum(max(panel.smallest[0] for panel in column) for column in scene.columns)
    caption = scene.frames[step].caption
    return wrap(caption, width, _CAPTION_SIZE) if caption else []


def scene_figure(
    scene: Scene, step: int = 0, *, dark: bool = False, whole: bool = True, caption_rows: int = 0
) -> NotebookFigure:
    """Return a figure of one step under its caption, which gets at least `caption_rows` lines.

    Unless `whole`, a large panel shows only the part that the step is about, as on a screen.
    """
    tones = DARK if dark else LIGHT
    lines, page = caption_lines(scene, step), page_of(scene, step, whole)
    top = _MARGIN + max(caption_rows, len(lines)) * _CAPTION_LEADING + 8
    width, height = page.width + 2 * _MARGIN, top + page.height + _MARGIN
    inches = width / PIXELS_PER_INCH, height / PIXELS_PER_INCH
    figure = NotebookFigure(inches, dpi=144, facecolor=tones["paper"])
    figure.set_layout_engine("none")
    to_figure = Affine2D().translate(_MARGIN, top - height).scale(1 / width, -1 / height)
    to_page = to_figure + figure.transFigure

    def draw(mark: Mark, transform: Transform) -> Artist:
        artist = _artist(mark, transform, tones)
        artist.set_zorder(mark.look.layer)
        return figure.add_artist(artist)

    for row, words in enumerate(lines):
        draw(text(0, _MARGIN - top + (row + 0.5) * _CAPTION_LEADING, words, _CAPTION_SIZE), to_page)
    for (left, upper, right, lower), (x, y), marks in page.cuttings:
        to_cutting = Affine2D().translate(x - left, y - upper) + to_page
        edges = TransformedBbox(Bbox([(left, upper), (right, lower)]), to_cutting)
        for mark in marks:
            artist = draw(mark, to_cutting)
            if mark.look.shape != "text":
                artist.set_clip_box(edges)
    return figure


def _artist(mark: Mark, transform: Transform, tones: dict[str, str]) -> Artist:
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
            fontsize=look.size * _POINTS_PER_UNIT * FIGURE_FONT_SCALE,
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
        picture = Image.open(BytesIO(b64decode(mark.text)))
        bitmap.set_data(np.asarray(picture))
        bitmap.set_gid("tinted" if picture.mode == "RGBA" else None)
        return bitmap
    return PathPatch(
        _path(mark),
        facecolor=tones.get(look.fill, "none"),
        edgecolor=tones.get(look.stroke, "none"),
        alpha=look.opacity,
        linewidth=look.width * _POINTS_PER_UNIT,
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
