"""The formula that ranks surprises."""

from meetlab.common.arrays import Floats

__all__ = ["DIFFERENCE", "WEAK", "strength"]


#: The default weight of differing labels in a surprise's strength, against likeness of the texts.
DIFFERENCE = 0.4
#: A group below this strength is called weak.
WEAK = 0.4


def strength(
    words: Floats,
    phrases: Floats,
    topics: Floats,
    farness: Floats,
    overlap: Floats | float,
    difference: float = DIFFERENCE,
) -> Floats:
    """Return how good a surprise each object would be.

    `words`, `phrases` and `topics` are its cosines with the query. `farness` is the share of the
    collection that lies nearer to the query in label space, and `overlap` the share of their
    labels that the object and the query have in common.
    """
    return words + (phrases + topics) / 2 + difference * (farness / 4 - overlap)
