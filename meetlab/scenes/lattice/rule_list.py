"""A list of rules, each on its own card."""

from collections.abc import Sequence

from meetlab.common.bits import members
from meetlab.common.names import Name
from meetlab.fca import AssociationRule, Context, Implication

from ..fonts import text_width, wrap_list
from ..listing import Listing
from ..marks import Action
from ..parts import percent, spoken

Rule = Implication | AssociationRule

_WIDTH, _FIGURES_WIDTH = 264, 50
_LINE, _SIZE, _MOST_LINES = 20, 13, 45


def sides(context: Context, rule: Rule) -> list[list[Name]]:
    """Return the premise and the conclusion, each in the order of the context."""
    return [list(members(context.attribute_bits(side), context.attributes)) for side in rule[:2]]


def rule_list(
    context: Context, rules: Sequence[Rule], can_choose: bool = False, chosen: Rule | None = None
) -> Listing:
    """Draw the list. With `can_choose` it has figures, and a click sends "rule" (the rule)."""
    panel = Listing("List of rules", _WIDTH, _LINE, least=(_WIDTH, 5 * _LINE), row=_LINE)
    room = _WIDTH - 12 - (_FIGURES_WIDTH if can_choose else 0)
    for rule in rules:
        premise, conclusion = (side or ["∅"] for side in sides(context, rule))
        panel.start_card()
        if can_choose:
            panel.put(_WIDTH - 6, _figure(rule), 12, "muted", anchor="end")
        panel.write(6, _lines(premise, conclusion if rule.support else ["impossible"], room), _SIZE)
        card = panel.card("now", "ink") if rule == chosen else panel.card("faint")
        if can_choose:
            tip = f"{spoken(premise, 12)} → {spoken(conclusion, 12)}"
            card = card.on(Action("click", "rule", rule), tip)
        panel.keep(card, key=f"rule {premise!r} {conclusion!r}")
        if rule == chosen:
            panel.show_card()
    return panel


def _lines(premise: Sequence[Name], conclusion: Sequence[Name], room: float) -> list[str]:
    after = [f"→ {conclusion[0]}", *conclusion[1:]]
    lines = wrap_list(premise, room, _SIZE, _MOST_LINES)
    lines += wrap_list(after, room, _SIZE, _MOST_LINES)
    return [" ".join(lines)] if text_width(" ".join(lines), _SIZE) <= room else lines


def _figure(rule: Rule) -> str:
    return percent(rule.confidence) if isinstance(rule, AssociationRule) else f"{rule.support:,}"
