"""The formula that ranks surprises."""

from meetlab.common.arrays import Floats

__all__ = ["DIFFERENCE", "WEAK", "strength"]


#: What overlapping labels cost, unless a search asks for another price.
DIFFERENCE = 0.4
#: A first surprise below this strength is called a weak link.
WEAK = 0.35


def strength(
    words: Floats,
    phrases: Floats,
    topics: Floats,
    shared: Floats,
    lighter: Floats,
    difference: float = DIFFERENCE,
) -> Floats:
    """Return how good a surprise each object would be.

    `words`, `phrases` and `topics` are its cosines with the query. `shared` is the weight of the
    labels that both have, and `lighter` that of all labels of the lighter side.
    """
    # The 1 and the 2 keep the overlap near a half where there are too few labels to tell.
    overlap = (shared + 1) / (lighter + 2)
    return words + (phrases + topics) / 2 - difference * overlap
