"""How much of a lattice LatticeExplorer can show, and the rules of that part."""

from bisect import bisect_left
from functools import lru_cache
from typing import Literal

from meetlab.common.names import Name
from meetlab.errors import LimitError
from meetlab.fca import Context, Lattice, association_rules, implications
from meetlab.fca.line_diagram import MOST_READABLE

from .rule_list import Rule

RuleKind = Literal["implications", "association"]

LEAST_CONFIDENCE = 0.5
_FIRST_ICEBERG = 20  # concepts
_MOST_IMPLICATIONS = 1_000


@lru_cache(8)
def least_support(context: Context, most: int = MOST_READABLE) -> int:
    """Return the least support whose iceberg has at most so many concepts."""

    def fits(support: int) -> bool:
        try:
            Lattice(context, support, most)
        except LimitError:
            return False
        return True

    return 0 if fits(0) else bisect_left(range(len(context.objects)), True, key=fits)


def opening_support(context: Context) -> int:
    """Return 0 if the whole lattice can be read, and otherwise the support of a small iceberg."""
    return least_support(context) and least_support(context, _FIRST_ICEBERG)


@lru_cache(8)
def rules_of(context: Context, support: int, kind: RuleKind) -> tuple[Rule, ...] | None:
    """Return the canonical or the Luxenburger basis, as far as it has the support.

    None means that there are too many.
    """
    if kind == "association":
        return association_rules(context, support, LEAST_CONFIDENCE, basis=True).rules
    # A table of the iceberg's intents is far smaller, and has the same frequent implications.
    intents = [concept.intent for concept in Lattice(context, support).concepts]
    used = frozenset[Name]().union(*intents)
    small = Context(dict(enumerate(intents)), [a for a in context.attributes if a in used])
    try:
        basis = implications(small, _MOST_IMPLICATIONS, progress=False)
    except LimitError:
        return None
    counted = (
        rule._replace(support=context.extent_bits(context.attribute_bits(rule.premise)).bit_count())
        for rule in basis
    )
    frequent = (rule for rule in counted if rule.support >= support)
    return tuple(sorted(frequent, key=lambda rule: (-rule.support, len(rule.premise))))
