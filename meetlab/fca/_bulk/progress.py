"""What a bulk strategy reports as it goes, so that its caller can stop it in time."""

from collections.abc import Generator
from typing import NamedTuple, TypeAlias

from .packed import Words


class Progress(NamedTuple):
    """Running totals of a search."""

    work: int  # roughly, the operations on 64-bit words
    found: int  # concepts that are sure to be in the answer
    held: int  # concepts in memory
    visited: int


# A search returns extents and intents. Some of them may be below the minimum sizes.
Search: TypeAlias = Generator[Progress, None, tuple[Words, Words]]
