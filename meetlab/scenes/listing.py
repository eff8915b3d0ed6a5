"""A panel of text that is written from the top down, and may be divided into cards."""

from collections.abc import Iterable
from typing import Any

from .fonts import wrap
from .marks import Area, Mark, box, text
from .scene import Panel

__all__ = ["Listing"]


class Listing(Panel):
    """A panel that grows as lines are written. `y` is the top of the next line.

    `leading` is the height of a line, and `padding` the room above and below a card's lines.
    """

    def __init__(
        self, name: str, width: float, leading: float, padding: float = 0, **layout: Any
    ) -> None:
        super().__init__(name, width, leading, **layout)
        self.leading, self.padding = leading, padding
        self.y = 0.0
        self.cards: list[Area] = []

    def put(self, x: float, words: str, size: float, fill: str = "ink", **look: Any) -> None:
        """Put words on the next line, and leave that line open."""
        self.keep(text(x, self.y + self.leading / 2, words, size, fill, **look))

    def write(
        self, x: float, lines: Iterable[str], size: float, fill: str = "ink", **look: Any
    ) -> None:
        """Write lines, and move down past them."""
        for words in lines:
            self.put(x, words, size, fill, **look)
            self.skip(self.leading)

    def skip(self, distance: float) -> None:
        """Move down."""
        self.y += distance
        self.height = max(self.height, self.y)

    def prose(self, x: float, words: str, size: float, fill: str, bold: bool = False) -> None:
        """Write words from `x` to the right edge, on up to four lines."""
        lines = wrap(words, self.width - x - 2, size, 4, bold)
        self.write(x, lines, size, fill, bold=bold, tip=words if "…" in lines[-1] else "")

    def start_card(self) -> None:
        """Start a card on the next line."""
        self._card_top = self.y
        self.skip(self.padding)

    def card(self, fill: str, stroke: str = "") -> Mark:
        """End a card, and return the box that goes behind its lines."""
        self.skip(self.padding)
        self.cards.append((1, self._card_top + 1, self.width - 2, self.y - self._card_top - 2))
        return box(*self.cards[-1], fill, stroke, size=4, layer=1)

    def show_card(self, number: int = -1) -> None:
        """Scroll to a card: to its middle, or near its top if it is tall."""
        _, top, _, height = self.cards[number]
        self.follow(0, top + min(height / 2, 80))

    def point_at(self, number: int, tone: str) -> None:
        """Frame a card for this step."""
        self.flash(box(*self.cards[number], stroke=tone, width=2, size=4, layer=4))
        self.show_card(number)

    def clear(self) -> None:
        """Remove everything, and start again from the top."""
        super().clear()
        self.y, self.cards = 0, []
        self.follow(0, 0)
