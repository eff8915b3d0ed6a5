"""Similarity heat maps side by side, like Figure 1 of the MEET paper."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from meetlab.families import HeatMap
from meetlab.scenes.fonts import fit

from .fonts import font_families
from .notebook_figure import NotebookFigure

__all__ = ["draw_heat_maps"]

_OUTLINE: dict[str, Any] = {"color": "#E69F00", "lw": 2, "fill": False, "clip_on": False}
_MUTED = "#555555"
_LABELS_THAT_FIT = 22


def draw_heat_maps(maps: Mapping[str, HeatMap], notes: Mapping[str, str]) -> Figure:
    """Draw heat maps of the same families, each under its title and note. Dark is near."""
    figure = NotebookFigure(figsize=(5.4 * len(maps) + 1.2, 6.4), dpi=144)
    figure.set_layout_engine("compressed", w_pad=0.15, h_pad=0.1)
    text: dict[str, Any] = {"fontfamily": font_families(), "parse_math": False}
    [row] = figure.subplots(1, len(maps), squeeze=False)
    for axes, (title, heat) in zip(row, maps.items(), strict=True):
        image = axes.imshow(heat.values, cmap="Greys", vmin=heat.low, vmax=heat.high)
        axes.set_title(fit(title, 360, 19), fontsize=19, **text)
        # The note is the axis label, which matplotlib keeps between the title and the map.
        axes.set_xlabel(notes[title], fontsize=12, color=_MUTED, labelpad=9, **text)
        axes.xaxis.set_label_position("top")
        _mark_groups(axes, heat, text, is_first=axes is row[0])
        # The ends are square, since a dark theme keeps the colours of rectangles only.
        bar = figure.colorbar(
            image, location="bottom", shrink=0.8, pad=0.03, extend="both", extendrect=True
        )
        bar.locator = MaxNLocator(5)
        bar.set_label(f"far  ←  {fit(title, 110, 12)} similarity  →  near", fontsize=12, **text)
        bar.ax.tick_params(labelsize=11)
    return figure


def _mark_groups(axes: Axes, heat: HeatMap, text: dict[str, Any], is_first: bool) -> None:
    ticks: dict[float, str] = {}
    last = -float("inf")
    for group, start, stop in heat.bands:
        size = stop - start
        axes.add_patch(Rectangle((start - 0.5, start - 0.5), size, size, zorder=3, **_OUTLINE))
        middle = (start + stop - 1) / 2
        if middle - last >= len(heat.names) / _LABELS_THAT_FIT:
            ticks[middle] = fit(str(group), 170, 13)
            last = middle
    axes.set_xticks([])
    axes.set_yticks([])
    axes.tick_params(length=0, pad=8)
    axes.spines[:].set_color("#BBBBBB")
    if is_first:
        axes.set_yticks(list(ticks), list(ticks.values()), fontsize=13, **text)
        if len(ticks) < len(heat.bands):
            axes.set_ylabel(f"{len(ticks)} of {len(heat.bands)} groups named", color=_MUTED, **text)
