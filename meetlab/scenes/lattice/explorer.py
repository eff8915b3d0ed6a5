"""A cross table beside its lattice and its rules."""

from collections.abc import Sequence

from meetlab.common.names import Name, plural
from meetlab.fca import Concept, Context, Lattice

from ..marks import Action, text
from ..parts import HEAD, spoken_set, title
from ..scene import Panel, Scene
from . import spotlight
from .cross_table import MOST_COLUMNS, MOST_ROWS, TABLE, CrossTable
from .diagram import Diagram, reading
from .iceberg import LEAST_CONFIDENCE, RuleKind
from .rule_list import Rule, list_rules
from .sheet import Sheet
from .spotlight import Spotlight

_LATTICE = "Lattice"
_RULES_WIDTH, _MOST_RULES, _NUDGE = 264, 100, 12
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
    scene = Scene(f"{plural(len(iceberg), 'concept')} of {plural(len(context.objects), 'object')}")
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
    heading = "Too many implications to list" if rules is None else _rules_heading(kind, len(rules))
    listed = list_rules(
        scene, heading, context, (rules or ())[:_MOST_RULES], _RULES_WIDTH, rule, can_choose=True
    )
    scene.columns = [[_table(scene, iceberg, lit), listed], [_lattice(scene, sheet, iceberg, lit)]]
    scene.end_step(lit.caption)
    return scene


def _rules_heading(kind: RuleKind, count: int) -> str:
    listed = f"{_MOST_RULES} of " if count > _MOST_RULES else ""
    if kind == "association":
        return f"{listed}{plural(count, 'rule')}, with confidence ≥ {LEAST_CONFIDENCE:.0%}"
    return f"{listed}{plural(count, 'implication')}, with support"


def _table(scene: Scene, lattice: Lattice, lit: Spotlight) -> Panel:
    context = _lit_first(lattice.context, lit)
    table = CrossTable(context, context.objects, None)
    table.draw(scene)
    for objects, attributes, tone in lit.cells:
        cells = table.cells(context.object_bits(objects), context.attribute_bits(attributes), tone)
        scene.keep(cells, panel=TABLE)
        if first := [name for name in table.objects if name in objects][:1]:
            scene.follow(TABLE, 0, table.row_y(*first))
    return table.panel


def _lit_first(context: Context, lit: Spotlight) -> Context:
    """Bring what is lit to the front, on a side of the table that is too long to show whole."""
    sides: list[list[Name] | None] = [None, None]
    for side, (names, most) in enumerate(
        [(context.objects, MOST_ROWS), (context.attributes, MOST_COLUMNS)]
    ):
        if lit.cells and len(names) > most:
            groups = [cells[:2][side] for cells in reversed(lit.cells)]
            sides[side] = sorted(names, key=lambda name: [name not in group for group in groups])
    return context.restrict(*sides)


def _lattice(scene: Scene, sheet: Sheet, iceberg: Lattice, lit: Spotlight) -> Panel:
    drawn = Diagram(sheet.diagram, sheet.picture, glide=True)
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
        scene.keep(edge, key=f"edge {keys[lower]} {keys[upper]}", panel=_LATTICE)
    for label in sheet.picture.labels:
        marks = drawn.label(label, "muted" * is_sunk[label.concept])
        scene.keep(*marks, key=f"{keys[label.concept]} label {label.is_above}", panel=_LATTICE)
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
        scene.keep(node.styled(layer=3), key=keys[n], panel=_LATTICE)
        if sign:
            written = text(*drawn.centre(n), sign, 12, anchor="middle", bold=True, layer=4)
            scene.keep(written, key=f"{keys[n]} sign", panel=_LATTICE)
        if concept in lit.signs:
            scene.keep(drawn.ring(n).styled(layer=2), key=f"{keys[n]} ring", panel=_LATTICE)
            scene.follow(_LATTICE, *drawn.centre(n))
    if not lit.signs:
        scene.follow(_LATTICE, *drawn.centre(0))
    heading = ("Iceberg: " if iceberg.min_extent else "") + plural(len(iceberg), "concept")
    scene.keep(title(heading), panel=_LATTICE)
    is_large = any(
        side > 1.4 * least for side, least in zip(drawn.size, _LEAST_DIAGRAM, strict=True)
    )
    least = _LEAST_DIAGRAM if is_large else drawn.size
    return Panel(_LATTICE, *drawn.size, HEAD, least=least, zoomable=is_large)
