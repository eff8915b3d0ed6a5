"""Search settings as points: how related their surprises are, against how alike in labels."""

from itertools import cycle
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from meetlab.scenes.fonts import wrap

from .fonts import font_families
from .notebook_figure import NotebookFigure

__all__ = ["draw_trade_off"]

# Seven colours that colour-blind readers tell apart, and eight shapes, so that few pairs repeat.
_COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9"
_SHAPES = "osD^vP<X"


def draw_trade_off(table: Any, title: str) -> Figure:
    """Draw each row of `SearchComparison.to_pandas`, with bars of one standard error."""
    names = ["\n".join(wrap(str(name), 260, 14, 3)) for name in table.index]
    n_lines = sum(name.count("\n") + 1.6 for name in names)
    figure = NotebookFigure(figsize=(9, max(4.6, 0.2 * n_lines + 0.8)), dpi=144)
    figure.set_layout_engine("constrained")
    axes, up = figure.subplots(), "related" if "related" in table else "similarity"
    looks = zip(table.to_dict("records"), cycle(_COLOURS), cycle(_SHAPES))
    points = []
    for row, colour, shape in looks:
        bars = {"xerr": row["overlap_se"], "yerr": row[f"{up}_se"], "elinewidth": 1}
        axes.errorbar(row["overlap"], row[up], fmt="none", color=colour, alpha=0.5, **bars)
        # Hollow marks let settings with the same scores show through one another.
        points += axes.plot(row["overlap"], row[up], shape, color=colour, mfc="none", ms=10, mew=2)
    # The names are set afterwards, since a legend may drop one that starts with an underscore.
    blanks = [" "] * len(names)
    legend = figure.legend(points, blanks, loc="outside right center", frameon=False, fontsize=12)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False, fontfamily=font_families())
    axes.set_title(f"{title}, ± 1 standard error", fontsize=12, loc="left")
    axes.set_xlabel("label overlap with the query (Jaccard)", fontsize=12)
    is_judged = up == "related"
    axes.set_ylabel("share a tag with the query" if is_judged else "cosine with the query", size=12)
    if is_judged:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xlim=(0, None), ylim=(0, 1.1 * axes.get_ylim()[1]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#E5E5E5")
    return figure
