"""A list of rules, each on its own card."""

from collections.abc import Sequence

from meetlab.common.bits import members
from meetlab.common.names import Name
from meetlab.fca import AssociationRule, Context, Implication

from ..fonts import text_width, wrap_list
from ..marks import Action, box, text
from ..parts import HEAD, spoken, title
from ..scene import Panel, Scene

Rule = Implication | AssociationRule

RULES = "List of rules"
_LINE, _SIZE, _MOST_LINES, _FIGURES_WIDTH = 20, 13, 45, 50


def sides(context: Context, rule: Rule) -> list[list[Name]]:
    """Return the premise and the conclusion, each in the order of the context."""
    return [list(members(context.attribute_bits(side), context.attributes)) for side in rule[:2]]


def list_rules(
    scene: Scene,
    heading: str,
    context: Context,
    rules: Sequence[Rule],
    width: float,
    chosen: Rule | None = None,
    can_choose: bool = False,
) -> Panel:
    """Draw the list. With `can_choose` it has figures, and a click sends "rule" (the rule)."""
    scene.keep(title(heading), panel=RULES)
    top, room = 0, width - 12 - _FIGURES_WIDTH * can_choose
    for rule in rules:
        premise, conclusion = sides(context, rule)
        lines = _lines(premise or ["∅"], conclusion if rule.support else ["impossible"], room)
        fill, stroke = ("now", "ink") if rule == chosen else ("faint", "")
        card = box(1, top + 1, width - 2, len(lines) * _LINE - 2, fill, stroke, size=4)
        marks = [text(6, top + (n + 0.5) * _LINE, line, _SIZE) for n, line in enumerate(lines)]
        if can_choose:
            tip = f"{spoken(premise or ['∅'], 12)} → {spoken(conclusion, 12)}"
            card = card.on(Action("click", "rule", rule), tip)
            marks.append(text(width - 6, top + _LINE / 2, _figure(rule), 12, "muted", anchor="end"))
        scene.keep(card, *marks, key=f"rule {premise!r} {conclusion!r}", panel=RULES)
        top += len(lines) * _LINE
        if rule == chosen:
            scene.follow(RULES, 0, top - _LINE / 2)
    return Panel(RULES, width, max(top, _LINE), HEAD, least=(width, 5 * _LINE), row=_LINE)


def _lines(premise: Sequence[Name], conclusion: Sequence[Name], room: float) -> list[str]:
    after = [f"→ {conclusion[0]}", *conclusion[1:]]
    lines = [
        line for side in (premise, after) for line in wrap_list(side, room, _SIZE, _MOST_LINES)
    ]
    return [" ".join(lines)] if text_width(" ".join(lines), _SIZE) <= room else lines


def _figure(rule: Rule) -> str:
    return percent(rule.confidence) if isinstance(rule, AssociationRule) else f"{rule.support:,}"


def percent(share: float) -> str:
    """Write a share, but never as 100% if it falls short of that."""
    return f"{min(share, 0.99):.0%}" if share < 1 else "100%"
