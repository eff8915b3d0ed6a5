"""What the scales of a context imply, as told by the names that scaling gives to attributes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, pairwise

from .context import Context

_SCALED = re.compile(r"(?:.+ ≤ (?=.+ < ))?(?P<column>.+?)(?P<sign> [≥≤<] |=)(?P<value>.+)")

Rule = tuple[list[str], list[str] | None]


def scale_rules(context: Context) -> Iterator[Rule]:
    """Yield (premise, conclusion), with None for "impossible", of each column that is a scale."""
    columns: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name in context.attributes:
        if found := isinstance(name, str) and _SCALED.fullmatch(name):
            columns[found["column"]][found["sign"].strip()][found["value"]] = found[0]
    for signs in columns.values():
        rules = list(_column_rules(signs))
        if all(_holds(context, *rule) for rule in rules):
            yield from rules


def _column_rules(signs: dict[str, dict[str, str]]) -> Iterator[Rule]:
    """Yield the rules of one column, given its attributes by sign and then by value."""
    at_least, at_most = signs["≥"], signs["≤"]
    intervals = [*signs["<"].values(), *at_least.values()] if signs["<"] else []
    # Intervals exclude each other, but several bounds such as "x < 3" and "x < 5" overlap.
    is_disjoint = sum(" ≤ " not in name for name in intervals) <= 2 and len(at_least) == 1
    for exclusive in signs["="].values(), intervals * is_disjoint:
        yield from (([*pair], None) for pair in combinations(exclusive, 2))
    values = list(at_least | at_most)
    with suppress(ValueError):  # Categories stay in the order of their attributes.
        values.sort(key=float)
    for low, high in pairwise(values):
        if low in at_least and high in at_least:
            yield [at_least[high]], [at_least[low]]
        if low in at_most and high in at_most:
            yield [at_most[low]], [at_most[high]]
        if low in at_most and high in at_least:
            yield [at_least[high], at_most[low]], None


def _holds(context: Context, premise: list[str], conclusion: list[str] | None) -> bool:
    holders = context.extent_bits(context.attribute_bits(premise))
    allowed = 0 if conclusion is None else context.extent_bits(context.attribute_bits(conclusion))
    return not holders & ~allowed
