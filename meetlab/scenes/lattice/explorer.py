"""A cross table beside its lattice and its rules."""

from collections.abc import Sequence

from meetlab.common.names import plural
from meetlab.fca import Concept, Context, Lattice

from ..marks import Action
from ..parts import spoken_set
from ..scene import Panel, Scene, still
from . import spotlight
from .cross_table import MOST_COLUMNS, MOST_ROWS, CrossTable
from .diagram import Diagram, reading
from .iceberg import LEAST_CONFIDENCE, RuleKind
from .rule_list import Rule, rule_list
from .sheet import Sheet
from .spotlight import Spotlight

_MOST_RULES, _NUDGE = 100, 12
_LEAST_DIAGRAM = 400, 320


def explorer_scene(
    sheet: Sheet,
    iceberg: Lattice,
    chosen: Sequence[Concept],
    kind: RuleKind,
    rules: Sequence[Rule] | None,
    rule: Rule | None,
) -> Scene:
    """Return the one picture. Concepts on the sheet that are not in the iceberg are faint."""
    context = iceberg.context
    if rule:
        lit = spotlight.of_rule(iceberg, rule)
    elif len(chosen) == 2:
        lit = spotlight.of_pair(iceberg, *chosen)
    elif chosen:
        lit = spotlight.of_concept(iceberg, *chosen)
    elif iceberg == sheet.lattice:
        lit = Spotlight(reading(sheet.diagram))
    else:
        least = plural(iceberg.min_extent, "object")
        lit = Spotlight(f"An iceberg: the concepts with at least {least}. The others are dashed.")
    listed = rule_list(context, (rules or ())[:_MOST_RULES], True, rule)
    listed.entitle("Too many implications to list" if rules is None else _heading(kind, len(rules)))
    name = f"{plural(len(iceberg), 'concept')} of {plural(len(context.objects), 'object')}"
    return still(name, lit.caption, [_table(context, lit), listed], [_lattice(sheet, iceberg, lit)])


def _heading(kind: RuleKind, count: int) -> str:
    listed = f"{_MOST_RULES} of " if count > _MOST_RULES else ""
    if kind == "association":
        return f"{listed}{plural(count, 'rule')}, with confidence ≥ {LEAST_CONFIDENCE:.0%}"
    return f"{listed}{plural(count, 'implication')}, with support"


def _table(context: Context, lit: Spotlight) -> Panel:
    # What is lit comes to the front, on a side of the table that is too long to show whole.
    sides = [list(context.objects), list(context.attributes)]
    for side, most in enumerate((MOST_ROWS, MOST_COLUMNS)):
        for cells in lit.cells if len(sides[side]) > most else ():
            sides[side].sort(key=cells[:2][side].__contains__, reverse=True)
    context = context.restrict(*sides) if lit.cells else context
    table = CrossTable(context)
    for objects, attributes, tone in lit.cells:
        bits = context.object_bits(objects), context.attribute_bits(attributes)
        table.keep(table.block(*bits, tone))
        if first := [name for name in table.objects if name in objects][:1]:
            table.follow(0, table.row_y(*first))
    return table


def _lattice(sheet: Sheet, iceberg: Lattice, lit: Spotlight) -> Panel:
    drawn = Diagram(sheet.diagram, sheet.picture, glide=True)
    panel = Panel("Lattice", *sheet.picture.size)
    if panel.width > 1.4 * _LEAST_DIAGRAM[0] or panel.height > 1.4 * _LEAST_DIAGRAM[1]:
        panel.least, panel.zoomable = _LEAST_DIAGRAM, True
    panel.entitle(("Iceberg: " if iceberg.min_extent else "") + plural(len(iceberg), "concept"))
    panel.follow(*drawn.centre(0))
    concepts, context = sheet.concepts, iceberg.context
    # A concept is known by its intent, so that it glides when an edit moves it.
    keys = [f"concept {context.attribute_bits(concept.intent):x}" for concept in concepts]
    is_sunk = [len(concept.extent) < iceberg.min_extent for concept in concepts]
    bands = [
        ({n for n, c in enumerate(concepts) if low.extent <= c.extent <= high.extent}, tone)
        for low, high, tone in lit.bands
    ]

    exceptions = context.object_bits(lit.exceptions)

    def tone_of(*ends: int) -> str:
        return next((tone for band, tone in reversed(bands) if band.issuperset(ends)), "")

    for lower, upper in sheet.diagram.covers:
        if is_sunk[lower]:
            edge = drawn.edge(lower, upper, "line").styled(dashed=True)
        elif tone := tone_of(lower, upper):
            edge = drawn.edge(lower, upper, tone, 3)
        else:
            edge = drawn.edge(lower, upper, "line" if bands else "muted")
        panel.keep(edge, key=f"edge {keys[lower]} {keys[upper]}")
    for label in sheet.picture.labels:
        marks = drawn.label(label, "muted" * is_sunk[label.concept])
        panel.keep(*marks, key=f"{keys[label.concept]} label {label.is_above}")
    for n, concept in enumerate(concepts):
        sign = lit.signs.get(concept, "")
        tone = "kept" if concept in lit.signs or not bands else tone_of(n)
        if exceptions & sheet.diagram.reduced[n][0] and lit.premise <= concept.intent:
            sign, tone = "!", "waste"
        if is_sunk[n]:
            node = drawn.node(n, "paper", "line", dashed=True)
        else:
            node = drawn.node(n, f"{tone}-soft", tone) if tone else drawn.node(n, "paper", "muted")
            action = Action("move", "concept", n, (_NUDGE, _NUDGE), sheet.limits(n))
            intent = spoken_set([a for a in context.attributes if a in concept.intent])
            node = node.on(action, f"{intent}: {plural(len(concept.extent), 'object')}")
        panel.keep(node.styled(layer=3), key=keys[n])
        panel.keep(*drawn.sign(n, sign), key=f"{keys[n]} sign")
        if concept in lit.signs:
            panel.keep(drawn.ring(n).styled(layer=2), key=f"{keys[n]} ring")
            panel.follow(*drawn.centre(n))
    return panel
