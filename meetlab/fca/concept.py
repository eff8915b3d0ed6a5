"""A formal concept."""

from collections.abc import Collection
from typing import NamedTuple

from meetlab.common.display import html_table
from meetlab.common.names import Name, as_names, listing, plural

__all__ = ["SHOWN", "Concept", "braced", "count_shown"]

#: How many concepts or rules a display lists.
SHOWN = 20


def count_shown(count: int, noun: str) -> str:
    """Say how long a list is, and whether a display leaves some of it out."""
    return plural(count, noun) + (f"; showing the first {SHOWN}" if count > SHOWN else "")


def braced(names: Collection[Name], most: int = 12) -> str:
    """Print names in braces: a set sorted, and a sequence in its own order."""
    return f"{{{listing(as_names(names, 'names'), most)}}}" if names else "∅"


class Concept(NamedTuple):
    """Objects (the extent) and attributes (the intent) that determine each other.

    >>> Concept(frozenset({3, 1}), frozenset("ab"))
    Concept(extent={1, 3}, intent={a, b})
    """

    extent: frozenset[Name]
    intent: frozenset[Name]

    def __repr__(self) -> str:
        return f"Concept(extent={braced(self.extent)}, intent={braced(self.intent)})"

    def _repr_html_(self) -> str:
        return html_table(["extent", "intent"], [[braced(side, 100) for side in self]])
