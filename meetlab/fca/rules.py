"""Rules between attributes, and lists of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar, overload

from meetlab.common.bits import members
from meetlab.common.display import html_table
from meetlab.common.names import Name, as_names

from .concept import SHOWN, braced, count_shown
from .context import Context

__all__ = ["AssociationRule", "Implication", "Implications", "Rules"]


class Implication(NamedTuple):
    """Every object with the premise has the conclusion too. `support` counts those objects."""

    premise: frozenset[Name]
    conclusion: frozenset[Name]
    support: int

    def __repr__(self) -> str:
        return f"{braced(self.premise)} → {braced(self.conclusion)} (support {self.support:,})"


class AssociationRule(NamedTuple):
    """A share `confidence` of the objects with the premise have the conclusion too.

    `support` counts the objects that have both. `lift` is the confidence over the share of all
    objects that have the conclusion.
    """

    premise: frozenset[Name]
    conclusion: frozenset[Name]
    support: int
    confidence: float
    lift: float

    def __repr__(self) -> str:
        rule = f"{braced(self.premise)} → {braced(self.conclusion)} (support {self.support:,}"
        return f"{rule}, confidence {self.confidence:.3g}, lift {self.lift:.3g})"


Rule = TypeVar("Rule", bound=Implication | AssociationRule)


@dataclass(frozen=True, repr=False)
class Rules(Sequence[Rule]):
    """An immutable sequence of rules of a context."""

    context: Context
    rules: tuple[Rule, ...]

    columns = AssociationRule._fields

    def exceptions(self, rule: Rule) -> frozenset[Name]:
        """Return the objects that have a rule's premise but not its whole conclusion."""
        return self.context.extent(rule.premise) - self.context.extent(rule.conclusion)

    def to_pandas(self) -> Any:
        """Return a row for each rule, with its attributes as tuples in the context's order."""
        import pandas as pd

        def in_order(side: frozenset[Name]) -> tuple[Name, ...]:
            return tuple(members(self.context.attribute_bits(side), self.context.attributes))

        rows = [(in_order(rule.premise), in_order(rule.conclusion), *rule[2:]) for rule in self]
        return pd.DataFrame(rows, columns=list(self.columns))

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | Sequence[Rule]:
        return self.rules[index]

    def __len__(self) -> int:
        return len(self.rules)

    def __repr__(self) -> str:
        return "\n".join([count_shown(len(self), "rule"), *map(repr, self[:SHOWN])])

    def _repr_html_(self) -> str:
        rows = (
            [braced(premise), braced(conclusion), f"{support:,}", *(f"{x:.3g}" for x in figures)]
            for premise, conclusion, support, *figures in self[:SHOWN]
        )
        return html_table(self.columns, rows, count_shown(len(self), "rule"))


class Implications(Rules[Implication]):
    """Implications of a context, and what follows from them."""

    columns = Implication._fields  # type: ignore[assignment]

    def closure(self, attributes: Iterable[Name]) -> frozenset[Name]:
        """Return the attributes, with all that these implications add to them."""
        closed = frozenset(as_names(attributes, "attributes"))
        self.context.attribute_bits(closed)  # This refuses an unknown name.
        while True:
            grown = closed.union(
                *(rule.conclusion for rule in self.rules if rule.premise <= closed)
            )
            if grown == closed:
                return closed
            closed = grown

    def follows(self, premise: Iterable[Name], conclusion: Iterable[Name]) -> bool:
        """Say whether premise → conclusion follows from these implications."""
        wanted = as_names(conclusion, "conclusion")
        self.context.attribute_bits(wanted)  # Called only to raise for an unknown name.
        return self.closure(premise).issuperset(wanted)
