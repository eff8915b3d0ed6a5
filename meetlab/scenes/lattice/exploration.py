"""An exploration: its examples, their lattice, the accepted rules, and the question in words."""

from collections.abc import Collection

from meetlab.common.bits import members
from meetlab.common.names import Name, kept_apart, plural
from meetlab.fca import Context, Exploration
from meetlab.fca.line_diagram import MOST_READABLE

from ..parts import spoken
from ..scene import Scene, still
from .cross_table import CrossTable
from .diagram import LatticeView
from .rule_list import rule_list, sides


def exploration_scene(exploration: Exploration, ticked: Collection[Name]) -> Scene:
    """Return the one picture. `ticked` are the attributes of the counterexample being entered."""
    context, question = exploration.context, exploration.question
    rows: dict[Name, Collection[Name]] = {name: context.intent([name]) for name in context.objects}
    new = kept_apart([*map(str, rows), "new"])[-1:] if question else ()
    table = CrossTable(Context(rows | dict.fromkeys(new, ticked), context.attributes), editable=new)
    lattice = LatticeView(context, MOST_READABLE, (310, 240), room=1.1)
    for extent in lattice.places:
        lattice.fill(extent, "kept", spoken(members(extent, context.objects)))
    if lattice.places:
        lattice.entitle(plural(len(lattice.places), "concept"))
    if question:
        premise = context.attribute_bits(question.premise)
        extent = context.extent_bits(premise)
        table.keep(*table.spotlight(1 << len(rows), extent, premise), key="lit")
        table.follow(0, table.row_y(*new))
        lattice.point_at(extent)
    rules = rule_list(context, exploration.implications)
    known = f" (+{len(exploration.background):,} known)" if exploration.background else ""
    rules.entitle(f"Accepted rules: {len(rules.cards)}{known}")
    rules.follow(0, rules.height)
    name = f"exploring {plural(len(context.attributes), 'attribute')}"
    return still(name, _caption(exploration), [table], [lattice], [rules])


def _caption(exploration: Exploration) -> str:
    context, question = exploration.context, exploration.question
    if question is None:
        rules = plural(len(exploration.implications), "accepted rule")
        rules += " and those known beforehand" * bool(exploration.background)
        return f"Finished: each true rule follows from the {rules}; an example refutes any other."
    premise, conclusion = (" and ".join(map("“{}”".format, s)) for s in sides(context, question))
    if not premise:
        return f"Does everything have {conclusion}?"
    if not question.support:
        return f"No example has {premise}. Is that impossible?"
    return f"Does everything that has {premise} also have {conclusion}?"
