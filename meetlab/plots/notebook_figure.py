"""A matplotlib figure that shows in a notebook, in either theme."""

import warnings
from io import BytesIO
from typing import Any

from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.image import AxesImage, BboxImage
from matplotlib.text import Text

from meetlab.common.display import MIME_TYPE

from .fonts import missing_characters

__all__ = ["PIXELS_PER_INCH", "MissingFontWarning", "NotebookFigure"]

PIXELS_PER_INCH = 96


class MissingFontWarning(UserWarning):
    """A figure has characters that no font at hand can draw."""


class NotebookFigure(Figure):
    """A figure that shows in a notebook although pyplot does not manage, or keep, it."""

    def savefig(self, *args: Any, **options: Any) -> None:
        """Save as matplotlib does, but with one warning for all characters that have no font."""
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
            super().savefig(*args, **options)
        if missing := missing_characters("".join(text.get_text() for text in self.findobj(Text))):
            advice = "for Japanese, install one with: pip install matplotlib-fontja"
            warnings.warn(f"No font has {missing[:5]}; {advice}", MissingFontWarning, stacklevel=2)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        png = BytesIO()
        self.savefig(png, format="png", dpi="figure")
        width = round(self.get_figwidth() * PIXELS_PER_INCH)
        data: dict[str, Any] = {"image/png": png.getvalue()}
        metadata: dict[str, Any] = {"image/png": {"width": width}}
        # Only a figure with a light background is adapted to a dark theme.
        if min(to_rgb(self.get_facecolor())) > 0.9:
            data[MIME_TYPE], metadata[MIME_TYPE] = {}, {"bitmaps": self._bitmaps()}
        return data, metadata

    def _bitmaps(self) -> list[list[float]]:
        """Locate the images and colour bars, as CSS insets (top, right, bottom, left) in %."""
        images = self.findobj(lambda artist: isinstance(artist, AxesImage | BboxImage))
        bars = [bar.outline for image in images if (bar := getattr(image, "colorbar", None))]
        areas = (
            part.get_window_extent().transformed(self.transFigure.inverted())
            for part in [*images, *bars]
            if part.get_gid() != "tinted"
        )
        return [
            [round(100 * float(x), 2) for x in (1 - area.ymax, 1 - area.xmax, area.ymin, area.xmin)]
            for area in areas
        ]
