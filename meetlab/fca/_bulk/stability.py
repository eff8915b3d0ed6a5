"""The stability of a concept, by inclusion and exclusion on bit sets."""

from collections.abc import Iterable
from math import log2

from meetlab.errors import LimitError, Remedy

from ..limits import MAX_STABILITY_STEPS

_PRECISION = 100  # The bits of the answer that are computed. A float keeps 53 of them.
_OBJECTS_A_STEP = 2000  # A step on a set of this many objects counts twice.


def stability(extent: int, columns: Iterable[int], limit: int = MAX_STABILITY_STEPS) -> float:
    """Return the share of an extent's subsets that lie in no column but those that hold it all.

    >>> stability(0b111, [0b111, 0b011, 0b110])
    0.25
    """
    size = extent.bit_count()
    sizes = {part: part.bit_count() for column in columns if (part := extent & column) != extent}
    # Terms too small to change the answer are skipped. A term that lacks d objects adds at most
    # 2⁻ᵈ, with all the terms derived from it. The answer is at least what independent parts would
    # give, so `least` is the fewest objects that a term needs in order to matter.
    least = size - _PRECISION + sum(log2(1 - 2.0 ** (n - size)) for n in sizes.values())
    steps = 0.0

    def spend(n_sets: float) -> None:
        nonlocal steps
        steps += n_sets * (1 + size / _OBJECTS_A_STEP)
        if steps > limit:
            raise LimitError(
                f"this concept's stability takes more than {limit:,} steps",
                Remedy("keep fewer objects or attributes with K.restrict(...)"),
                Remedy("raise {}", "limit"),
            )

    parts: list[int] = []
    for part in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if sizes[part] >= least and all(part & larger != part for larger in parts):
            parts.append(part)
            spend(len(parts) / 5)  # Comparing two parts takes a fifth of a step.
    signs = {extent: 1}
    for part in reversed(parts):  # Taking small parts first keeps `signs` short for longer.
        spend(len(signs))
        for objects, sign in signs.copy().items():
            if (shared := objects & part).bit_count() >= least:
                signs[shared] = left = signs.get(shared, 0) - sign
                if not left:
                    del signs[shared]
    total: int = sum(sign << objects.bit_count() for objects, sign in signs.items())
    return total / (1 << size)
