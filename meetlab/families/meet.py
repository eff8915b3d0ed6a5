"""MEET: every intersection of a set of one family with a set of another."""

from collections.abc import Iterator
from dataclasses import dataclass

from meetlab.common.names import Name

from .family import Family, FamilyLike

__all__ = ["FEW_PAIRS", "MeetStep", "meet", "meet_steps"]

# With more pairs of sets than this, sparse matrices are faster than `meet_steps`.
FEW_PAIRS = 1000


@dataclass(frozen=True, slots=True)
class MeetStep:
    """One pair of sets intersected. `total_items` is ‖·‖ of the result so far."""

    alpha: frozenset[Name]
    beta: frozenset[Name]
    intersection: frozenset[Name]
    is_new: bool
    total_items: int


def meet_steps(F: FamilyLike, G: FamilyLike) -> Iterator[MeetStep]:
    """Intersect each set of F with each set of G, one step a pair.

    Examples
    --------
    >>> [(sorted(step.intersection), step.is_new) for step in meet_steps("{ab, ac}", "{a}")]
    [(['a'], True), (['a'], False)]
    """
    F, G = Family(F), Family(G)
    found = set()
    total_items = 0
    for alpha in F:
        for beta in G:
            intersection = alpha & beta
            is_new = intersection not in found
            if is_new:
                found.add(intersection)
                total_items += len(intersection)
            yield MeetStep(alpha, beta, intersection, is_new, total_items)


def meet(F: FamilyLike, G: FamilyLike) -> Family:
    """Return F ⊓ G, the family of all intersections of a set of F with a set of G.

    Examples
    --------
    >>> meet("{abc, def}", "{abc, de}")
    {∅, abc, de}
    """
    F, G = Family(F), Family(G)
    if len(F) * len(G) > FEW_PAIRS:
        from ._bulk.intersections import bulk_meet

        return bulk_meet(F, G)
    return Family(step.intersection for step in meet_steps(F, G) if step.is_new)
