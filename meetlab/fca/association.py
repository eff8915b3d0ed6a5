"""Association rules: implications that may have exceptions."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from meetlab.common.arrays import Array
from meetlab.common.collector import collector_paused
from meetlab.errors import InputError, LimitError, Remedy, as_number

from . import limits
from ._bulk import packed
from .context import Context, as_context
from .cut import least_objects
from .lattice import Lattice
from .rules import AssociationRule, Rules

__all__ = ["association_rules"]

# A rule in bits: its premise, its conclusion, and how many objects have the premise, both, and the
# conclusion.
_Counted = tuple[int, int, int, int, int]
# A frequent set's support, its attributes and its extent.
_Frequent = tuple[int, int, int]
_MANY_BRANCHES, _TALL = 10, 10_000


@collector_paused()
def association_rules(
    context: Context, min_support: float = 0.01, min_confidence: float = 0.5, *, basis: bool = False
) -> Rules[AssociationRule]:
    """Return every rule with enough support and confidence, the most confident first.

    Parameters
    ----------
    context : Context
    min_support : int or float
        The fewest objects that have both sides. A float is a share of all objects.
    min_confidence : float
    basis : bool
        Return only the Luxenburger basis: a rule for each cover of the iceberg lattice, from the
        upper intent to the rest of the lower. With `implications`, it determines all the others.

    Examples
    --------
    >>> association_rules(Context({1: ["a", "b"], 2: ["a", "b"], 3: ["b"], 4: []}))
    2 rules
    {a} → {b} (support 2, confidence 1, lift 1.33)
    {b} → {a} (support 2, confidence 0.667, lift 1.33)
    """
    context = as_context(context)
    least = max(least_objects(context, min_support, "min_support"), 1)
    if not 0 <= as_number(min_confidence, "min_confidence") <= 1:
        raise InputError(f"must be from 0 to 1, not {min_confidence!r}", argument="min_confidence")
    if least > len(context.objects):
        return Rules(context, ())
    found = _of_covers(context, least) if basis else _of_sets(context, least, min_confidence)
    kept = [rule for rule in found if rule[3] / rule[2] >= min_confidence]
    kept.sort(key=lambda rule: (-rule[3] / rule[2], -rule[3], rule))
    n = len(context.objects)
    named = cache(context.attributes_in)
    rules = (
        AssociationRule(named(A), named(B), both, both / a, both * n / (a * b))
        for A, B, a, both, b in kept
    )
    return Rules(context, tuple(rules))


def _of_covers(context: Context, least: int) -> Iterator[_Counted]:
    lattice = Lattice(context, least)
    intents, sizes = list(lattice.concepts.intent_bits()), lattice.concepts.extent_sizes.tolist()
    _check_limit(len(lattice.covers), "rules")
    for lower, upper in lattice.covers:
        gained = intents[lower] ^ intents[upper]
        n_with_gained = context.extent_bits(gained).bit_count()
        yield intents[upper], gained, sizes[upper], sizes[lower], n_with_gained


def _of_sets(context: Context, least: int, min_confidence: float) -> Iterator[_Counted]:
    """Yield each frequent set's rules, moving attributes to the conclusion one at a time.

    A move can only lower the confidence, so a branch ends once that is too low.
    """
    supports, n_rules = _frequent_sets(context, least), 0
    for whole, both in supports.items():
        # Each entry is a premise, and those of its attributes that may still move to the
        # conclusion.
        stack = [(whole, whole)]
        while stack:
            premise, movable = stack.pop()
            while movable:
                bit = movable & -movable
                movable ^= bit
                if (smaller := premise ^ bit) and both / supports[smaller] >= min_confidence:
                    _check_limit(n_rules := n_rules + 1, "rules")
                    conclusion = whole ^ smaller
                    yield smaller, conclusion, supports[smaller], both, supports[conclusion]
                    stack.append((smaller, movable))


def _frequent_sets(context: Context, least: int) -> dict[int, int]:
    """Return the support of each set of attributes that at least so many objects have."""
    columns = [(column.bit_count(), 1 << a, column) for a, column in enumerate(context.columns)]
    supports: dict[int, int] = {}

    def extend(siblings: list[_Frequent]) -> None:
        """Record sets that differ in their last attribute only, and all that begin with them.

        Going from the commonest, each set comes after its subsets, so the recursion stays shallow.
        """
        for place in reversed(range(len(siblings))):
            count, attributes, extent = siblings[place]
            supports[attributes] = count
            children = [
                (size, attributes | other, shared)
                for _, other, theirs in siblings[place + 1 :]
                if (size := (shared := extent & theirs).bit_count()) >= least
            ]
            # Renumbering makes the bit sets shorter, which pays if many operations are to come.
            if len(children) >= _MANY_BRANCHES and extent.bit_length() > max(_TALL, 3 * count):
                children = _renumbered(children, extent)
            if children:
                extend(children)
        _check_limit(len(supports), "frequent sets of attributes")

    extend(sorted(one for one in columns if one[0] >= least))
    return supports


def _renumbered(sets: list[_Frequent], extent: int) -> list[_Frequent]:
    """Number the objects of `extent` from 0, in the extents of sets that lie within it."""
    width = extent.bit_length()

    def flags(objects: int) -> Array:
        return packed.to_bools(packed.from_ints([objects], width), width)

    inside = np.flatnonzero(flags(extent))
    return [
        (count, attributes, packed.to_ints(packed.from_bools(flags(objects)[:, inside]))[0])
        for count, attributes, objects in sets
    ]


def _check_limit(count: int, what: str) -> None:
    if count > limits.MAX_RULES:
        raise LimitError(
            f"there are more than {limits.MAX_RULES:,} {what}",
            Remedy("raise {}", "min_support"),
            Remedy("keep only a basis with {}", "basis", True),
        )
