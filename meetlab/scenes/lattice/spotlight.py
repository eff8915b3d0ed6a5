"""What a choice of concepts, or of a rule, lights in a lattice and its table, and says of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from meetlab.common.names import Name, plural
from meetlab.fca import AssociationRule, Concept, Lattice

from ..parts import percent, spoken, spoken_set
from .rule_list import Rule, sides


@dataclass(frozen=True)
class Spotlight:
    """The lit part of the picture.

    Attributes
    ----------
    bands
        Each lights, in a tone, the concepts from a lower one to an upper one, with their edges.
    signs
        Concepts that are ringed, each with what is written in it.
    cells
        Objects and attributes whose cells are lit in a tone.
    exceptions, premise
        The objects that break the rule, and the attributes that they have.
    """

    caption: str
    bands: Sequence[tuple[Concept, Concept, str]] = ()
    signs: dict[Concept, str] = field(default_factory=dict)
    cells: Sequence[tuple[frozenset[Name], frozenset[Name], str]] = ()
    exceptions: frozenset[Name] = frozenset()
    premise: frozenset[Name] = frozenset()


def of_concept(lattice: Lattice, concept: Concept) -> Spotlight:
    """Light a concept's filter, ideal and rectangle."""
    extent, intent = _spoken(lattice, concept)
    return Spotlight(
        f"Its attributes {intent} are named in its filter, at or above it. "
        f"Its objects {extent} are in its ideal, at or below it.",
        [(concept, lattice.top, "second"), (lattice.bottom, concept, "first")],
        {concept: ""},
        [(*concept, "kept")],
    )


def of_pair(lattice: Lattice, first: Concept, second: Concept) -> Spotlight:
    """Light the meet and the join of two concepts, and the ways to them."""
    meet, join = lattice.meet(first, second), lattice.join(first, second)
    (objects, _), (_, attributes) = _spoken(lattice, meet), _spoken(lattice, join)
    names = {first: "A", second: "B"}

    def called(concept: Concept, sign: str) -> str:
        is_hidden = len(concept.extent) < lattice.min_extent
        where = f", which is {names[concept]}," if concept in names else ""
        return sign + (", below the iceberg," if is_hidden else where)

    return Spotlight(
        f"The join {called(join, '∨')} has the attributes that A and B share: {attributes}. "
        f"The meet {called(meet, '∧')} has the objects that they share: {objects}.",
        [band for one in names for band in ((one, join, "second"), (meet, one, "first"))],
        {join: "∨", meet: "∧"} | names,
        [(*join, "second"), (*meet, "first")],
    )


def of_rule(lattice: Lattice, rule: Rule) -> Spotlight:
    """Light where a rule lies: at its premise's concept, or along the cover below that."""
    context = lattice.context
    premise, conclusion = (spoken_set(side) for side in sides(context, rule))
    start = _highest_with(lattice, rule.premise)
    end = _highest_with(lattice, rule.premise | rule.conclusion)
    holders, both = start.extent, end.extent
    cells = [(holders, rule.premise, "second"), (both, rule.conclusion, "kept")]
    if isinstance(rule, AssociationRule):
        exceptions = holders - both
        named = spoken(name for name in context.objects if name in exceptions)
        caption = (
            f"Of the {plural(len(holders), 'object')} with {premise}, {len(both):,} "
            f"({percent(rule.confidence)}) also have {conclusion}: the lit edge. "
            f"{'The exception' if len(exceptions) == 1 else 'Exceptions'}: {named}."
        )
        cells.append((exceptions, rule.conclusion, "waste"))
        return Spotlight(
            caption, [(end, start, "kept")], {start: "", end: ""}, cells, exceptions, rule.premise
        )
    if not rule.support:
        caption = f"No object has {premise}: these attributes meet only at the bottom."
    else:
        caption = (
            f"The ringed concept holds the {plural(rule.support, 'object')} with {premise}. "
            f"It lies at or below {conclusion}, so there is no exception."
        )
    lit = (rule.conclusion if rule.support else (), "kept"), (rule.premise, "second")
    bands = [(start, _highest_with(lattice, [a]), tone) for side, tone in lit for a in side]
    return Spotlight(caption, bands, {start: ""}, cells)


def _highest_with(lattice: Lattice, attributes: Iterable[Name]) -> Concept:
    extent = lattice.context.extent(attributes)
    return Concept(extent, lattice.context.intent(extent))


def _spoken(lattice: Lattice, concept: Concept) -> tuple[str, str]:
    extent = [name for name in lattice.context.objects if name in concept.extent]
    intent = [name for name in lattice.context.attributes if name in concept.intent]
    return spoken_set(extent), spoken_set(intent)
