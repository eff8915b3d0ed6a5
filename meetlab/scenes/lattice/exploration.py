"""An exploration: its examples, their lattice, the accepted rules, and the question in words."""

from collections.abc import Collection

from meetlab.common.names import Name, kept_apart, plural
from meetlab.errors import LimitError
from meetlab.fca import Context, Exploration, Lattice
from meetlab.fca.line_diagram import MOST_READABLE

from ..marks import text
from ..parts import HEAD, spoken, title
from ..scene import Panel, Scene
from .cross_table import TABLE, CrossTable
from .diagram import Diagram
from .rule_list import RULES, list_rules, sides

_LATTICE = "Lattice"
_WIDTH = 270


def exploration_scene(exploration: Exploration, ticked: Collection[Name]) -> Scene:
    """Return the one picture. `ticked` are the attributes of the counterexample being entered."""
    scene = Scene(f"exploring {plural(len(exploration.context.attributes), 'attribute')}")
    rules = exploration.implications
    heading = f"Accepted rules: {len(rules)}"
    if known := len(exploration.background):
        heading += f" (+{known:,} known)"
    panels = (
        _examples(scene, exploration, ticked),
        _lattice(scene, exploration),
        list_rules(scene, heading, exploration.context, rules, _WIDTH),
    )
    scene.follow(RULES, 0, panels[-1].height)
    scene.columns = [[panel] for panel in panels]
    scene.end_step(_caption(exploration))
    return scene


def _examples(scene: Scene, exploration: Exploration, ticked: Collection[Name]) -> Panel:
    context, question = exploration.context, exploration.question
    rows: dict[Name, Collection[Name]] = {name: context.intent([name]) for name in context.objects}
    new = kept_apart([*map(str, rows), "new"])[-1:] if question else ()
    rows |= dict.fromkeys(new, ticked)
    shown = Context(rows, context.attributes)
    table = CrossTable(shown, shown.objects, None)
    table.draw(scene, editable=new)
    if question:
        premise = context.attribute_bits(question.premise)
        lit = table.spotlight(1 << len(context.objects), context.extent_bits(premise), premise)
        scene.keep(*lit, key="lit", panel=TABLE)
        scene.follow(TABLE, 0, table.row_y(shown.objects[-1]))
    return table.panel


def _lattice(scene: Scene, exploration: Exploration) -> Panel:
    context, question = exploration.context, exploration.question
    try:
        lattice = Lattice(context, limit=MOST_READABLE)
    except LimitError:
        note = text(1, 10, f"It has over {MOST_READABLE} concepts, and is not drawn.", 13, "muted")
        scene.keep(title(_LATTICE), note, panel=_LATTICE)
        return Panel(_LATTICE, _WIDTH, 20, HEAD)
    diagram = Diagram.of(lattice, _WIDTH + 40, room=1.1)
    scene.keep(title(f"{len(lattice)} concepts"), *diagram.edges(), panel=_LATTICE)
    scene.keep(*diagram.labels(), panel=_LATTICE)
    for place, concept in enumerate(lattice.concepts):
        node = diagram.node(place, "kept-soft", "kept", spoken(sorted(map(str, concept.extent))))
        scene.keep(node, panel=_LATTICE)
        if question and concept.intent == question.premise | question.conclusion:
            scene.keep(diagram.ring(place), panel=_LATTICE)
            scene.follow(_LATTICE, *diagram.centre(place))
    return Panel(_LATTICE, *diagram.size, HEAD, least=(_WIDTH + 40, 240), zoomable=True)


def _caption(exploration: Exploration) -> str:
    context, question = exploration.context, exploration.question
    if question is None:
        rules = plural(len(exploration.implications), "accepted rule")
        rules += " and those known beforehand" * bool(exploration.background)
        return f"Finished: each true rule follows from the {rules}; an example refutes any other."
    premise, conclusion = (
        " and ".join(f"“{a}”" for a in side) for side in sides(context, question)
    )
    if not premise:
        return f"Does everything have {conclusion}?"
    if not question.support:
        return f"No example has {premise}. Is that impossible?"
    return f"Does everything that has {premise} also have {conclusion}?"
