"""The MEET similarity of two families, and Jaccard's for comparison."""

from fractions import Fraction
from typing import Literal, overload

from .family import Family, FamilyLike
from .meet import FEW_PAIRS, meet

__all__ = ["MEASURES", "jaccard_similarity", "meet_similarity"]

MEASURES = {"jaccard": "Jaccard", "meet": "MEET"}


@overload
def meet_similarity(F: FamilyLike, G: FamilyLike, exact: Literal[False] = False) -> float: ...
@overload
def meet_similarity(F: FamilyLike, G: FamilyLike, exact: Literal[True]) -> Fraction: ...
def meet_similarity(F: FamilyLike, G: FamilyLike, exact: bool = False) -> float | Fraction:
    """Return S(F, G) = ‖F ⊓ G‖ / ‖(F ∪ G) ⊓ (F ∪ G)‖, or 1 if neither family has an item.

    Examples
    --------
    >>> meet_similarity("{abc, def}", "{abc, de}")
    0.625
    >>> meet_similarity("{abc, ac}", "{ab, cf}", exact=True)
    Fraction(4, 11)
    """
    F, G = Family(F), Family(G)
    both = F | G
    if len(both) ** 2 > FEW_PAIRS:
        from ._bulk.blocks import pair_totals

        return _share(*pair_totals(F, G), exact)
    return _share(meet(F, G).total_items, meet(both, both).total_items, exact)


@overload
def jaccard_similarity(F: FamilyLike, G: FamilyLike, exact: Literal[False] = False) -> float: ...
@overload
def jaccard_similarity(F: FamilyLike, G: FamilyLike, exact: Literal[True]) -> Fraction: ...
def jaccard_similarity(F: FamilyLike, G: FamilyLike, exact: bool = False) -> float | Fraction:
    """Return the share of all items that both families use, or 1 if there is no item.

    Examples
    --------
    >>> jaccard_similarity("{abc, ac}", "{ab, cf}")
    0.75
    """
    ours, theirs = Family(F).items, Family(G).items
    return _share(len(ours & theirs), len(ours | theirs), exact)


def _share(part: int, whole: int, exact: bool) -> float | Fraction:
    share = Fraction(part, whole) if whole else Fraction(1)
    return share if exact else float(share)
