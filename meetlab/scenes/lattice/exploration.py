"""An exploration: its examples, their lattice, the accepted rules, and the question in words."""

from collections.abc import Collection

from meetlab.common.names import Name, kept_apart, plural
from meetlab.errors import LimitError
from meetlab.fca import Context, Exploration, Implication, Lattice

from ..fonts import wrap_list
from ..marks import Mark, box, dots, text
from ..parts import HEAD, spoken, title
from ..scene import Panel, Scene
from .cross_table import TABLE, CrossTable
from .diagram import Diagram

_LATTICE, _RULES = "Lattice", "Accepted rules"
_WIDTH, _LINE, _MOST_CONCEPTS = 270, 18, 60


def exploration_scene(exploration: Exploration, ticked: Collection[Name]) -> Scene:
    """Return the one picture. `ticked` are the attributes of the counterexample being entered."""
    scene = Scene(f"exploring {plural(len(exploration.context.attributes), 'attribute')}")
    panels = (
        _examples(scene, exploration, ticked),
        _lattice(scene, exploration),
        _rules(scene, exploration),
    )
    scene.columns = [[panel] for panel in panels]
    scene.end_step(_caption(exploration))
    return scene


def _examples(scene: Scene, exploration: Exploration, ticked: Collection[Name]) -> Panel:
    context, question = exploration.context, exploration.question
    rows: dict[Name, Collection[Name]] = {name: context.intent([name]) for name in context.objects}
    if question:
        rows[kept_apart([*map(str, rows), "new"])[-1]] = ticked
    shown = Context(rows, context.attributes)
    table = CrossTable(shown, shown.objects, None)
    scene.keep(*table.frame(), panel=TABLE)
    for name, marks in zip(table.objects, table.rows(), strict=True):
        scene.keep(
            *(marks if question else (m for m in marks if not m.action)),
            key=f"row {name!r}",
            panel=TABLE,
        )
    if question:
        premise = context.attribute_bits(question.premise)
        lit = table.spotlight(1 << len(context.objects), context.extent_bits(premise), premise)
        scene.keep(*lit, key="lit", panel=TABLE)
        scene.follow(TABLE, 0, table.row_y(shown.objects[-1]))
    return table.panel


def _lattice(scene: Scene, exploration: Exploration) -> Panel:
    context, question = exploration.context, exploration.question
    try:
        lattice = Lattice(context, limit=_MOST_CONCEPTS)
    except LimitError:
        note = text(1, 10, f"It has over {_MOST_CONCEPTS} concepts, and is not drawn.", 13, "muted")
        scene.keep(title(_LATTICE), note, panel=_LATTICE)
        return Panel(_LATTICE, _WIDTH, 20, HEAD)
    diagram = Diagram(lattice, "reduced", None, _WIDTH + 40)
    scene.keep(title(f"{len(lattice)} concepts"), *diagram.edges(), panel=_LATTICE)
    for place, concept in enumerate(lattice.concepts):
        node = diagram.node(place, "kept-soft", "kept", spoken(sorted(map(str, concept.extent))))
        scene.keep(node, *diagram.labels(place), panel=_LATTICE)
        if question and concept.intent == question.premise | question.conclusion:
            scene.keep(
                dots([diagram.centre(place)], 14, "now", "ink", width=2, layer=1), panel=_LATTICE
            )
            scene.follow(_LATTICE, *diagram.centre(place))
    return Panel(_LATTICE, *diagram.size, HEAD, least=(_WIDTH + 40, 240), zoomable=True)


def _rules(scene: Scene, exploration: Exploration) -> Panel:
    marks, top = list[Mark](), 0
    for rule in exploration.implications:
        premise, conclusion = _sides(exploration.context, rule)
        lines = wrap_list(premise or ["∅"], _WIDTH - 12, 13, 6)
        after = wrap_list(conclusion, _WIDTH - 30, 13, 6) if rule.support else ["impossible"]
        marks.append(
            box(0, top + 1, _WIDTH, (len(lines) + len(after)) * _LINE - 2, "kept-soft", size=4)
        )
        marks.append(text(6, top + (len(lines) + 0.5) * _LINE, "→", 13))
        for n, words in enumerate([*lines, *after]):
            marks.append(text(6 if n < len(lines) else 24, top + (n + 0.5) * _LINE, words, 13))
        top += (len(lines) + len(after)) * _LINE
    scene.keep(title(f"{_RULES}: {len(exploration.implications)}"), *marks, panel=_RULES)
    scene.follow(_RULES, 0, top)
    return Panel(_RULES, _WIDTH, max(top, _LINE), HEAD, least=(_WIDTH, 8 * _LINE), row=_LINE)


def _sides(context: Context, rule: Implication) -> list[list[Name]]:
    return [
        [a for a in context.attributes if a in side] for side in (rule.premise, rule.conclusion)
    ]


def _caption(exploration: Exploration) -> str:
    context, question = exploration.context, exploration.question
    if question is None:
        rules = plural(len(exploration.implications), "accepted rule")
        return f"Finished: each true rule follows from the {rules}; an example refutes any other."
    premise, conclusion = (
        spoken((f"“{a}”" for a in side), 12, " and ") for side in _sides(context, question)
    )
    if not premise:
        return f"Does everything have {conclusion}?"
    if not question.support:
        return f"No example has {premise}. Is that impossible?"
    return f"Does everything that has {premise} also have {conclusion}?"
