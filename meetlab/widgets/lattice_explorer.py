"""The widget for a context, its lattice and its rules."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, get_args

from meetlab.common.arrays import Floats
from meetlab.common.names import plural
from meetlab.datasets import load_planets
from meetlab.errors import InputError, check_choice
from meetlab.fca import Concept, Context, Lattice
from meetlab.fca.cut import least_objects
from meetlab.io.files import Source
from meetlab.scenes.lattice.explorer import explorer_scene
from meetlab.scenes.lattice.iceberg import RuleKind, least_support, opening_support, rules_of
from meetlab.scenes.lattice.rule_list import Rule
from meetlab.scenes.lattice.sheet import Sheet
from meetlab.scenes.scene import Scene

from ._importing.importers import CONTEXTS, as_context
from ._table_editing import TABLE_EDITS, context_download, edited_context, table_fields
from .base import SceneWidget
from .controls import UNDO, Control, Event
from .setting import Setting
from .source import Call

if TYPE_CHECKING:
    from meetlab.plots.notebook_figure import NotebookFigure

__all__ = ["LatticeExplorer"]


@dataclass(frozen=True)
class _Settings:
    # Holds the whole lattice if it is small enough to draw, and otherwise the iceberg.
    sheet: Sheet
    min_support: int
    rule_kind: RuleKind
    selected: tuple[Concept, ...] = ()
    rule: Rule | None = None

    @property
    def context(self) -> Context:
        return self.sheet.lattice.context

    @property
    def positions(self) -> Floats:
        return self.sheet.positions(self.lattice)

    @cached_property
    def lattice(self) -> Lattice:
        is_drawn = self.min_support == self.sheet.lattice.min_extent
        return self.sheet.lattice if is_drawn else Lattice(self.context, self.min_support)

    @property
    def rules(self) -> tuple[Rule, ...] | None:
        return rules_of(self.context, self.min_support, self.rule_kind)


class LatticeExplorer(SceneWidget[_Settings]):
    """Edit a cross table, and read its lattice and its rules beside it.

    Parameters
    ----------
    context : Context, or a path or DataFrame for `read_context`
        By default, the planets.
    min_support : int or float, optional
        Show the iceberg of the concepts with at least so many objects; a float is a share. It is
        raised as far as it must be for the diagram to be read.
    rule_kind : {"implications", "association"}
        List the canonical basis, or the Luxenburger basis.

    positions : array, optional
        A row (x, y) for each concept of `lattice`, in pixels, with up positive.
    selected : tuple of Concept, optional
        The one or two concepts that are lit. Their numbers in `lattice` will do.
    rule : Implication or AssociationRule, optional
        The rule that is lit: one of `rules`, or its number.

    Attributes
    ----------
    lattice : Lattice
        The lattice, or the iceberg.

    Examples
    --------
    >>> w = LatticeExplorer(min_support=7)
    >>> w.lattice
    Lattice(2 concepts of Context(8 objects, 7 attributes, 32 crosses), min_extent=7)
    """

    _importer = CONTEXTS
    _edits = *TABLE_EDITS, "concept moved", "positions", "tidy", "context", "loaded"

    context = Setting()
    min_support = Setting()
    rule_kind = Setting()
    positions = Setting()
    selected = Setting(convert=tuple)
    rule = Setting()
    lattice = Setting(read_only=True)
    rules = Setting(read_only=True)

    def __init__(
        self,
        context: "Context | Source | None" = None,
        min_support: float | None = None,
        *,
        rule_kind: RuleKind = "implications",
        **options: Any,
    ) -> None:
        context = load_planets() if context is None else as_context(context)
        super().__init__(_showing(context, min_support, _checked_kind(rule_kind)), **options)

    def diagram(self, **options: Any) -> "NotebookFigure":
        """Return the diagram alone, as it is arranged. The options are `hasse_diagram`'s."""
        from meetlab.plots.lattices import hasse_diagram

        positions = self.positions[: options.get("top")]
        return hasse_diagram(self.lattice, positions=positions, **options)

    def to_tikz(self, **options: Any) -> str:
        """Return the diagram as TikZ, as it is arranged. The options are `Lattice.to_tikz`'s."""
        return self.lattice.to_tikz(positions=self.positions[: options.get("top")], **options)

    def _record(self, settings: _Settings) -> Scene:
        return explorer_scene(
            settings.sheet,
            settings.lattice,
            settings.selected,
            settings.rule_kind,
            settings.rules,
            settings.rule,
        )

    def _fields(self, settings: _Settings) -> list[Control]:
        context, support = settings.context, settings.min_support
        ends = str(least_support(context)), str(len(context.objects))
        hint = "Click a concept or two, a rule, a cell or a name. Drag to arrange."
        tikz = _tikz(settings.sheet, settings.lattice)
        return [
            *table_fields("attribute"),
            UNDO,
            Control("select", "rule_kind", "Rules", settings.rule_kind, get_args(RuleKind)),
            Control("slider", "min_support", "Support", support, ends, f"≥ {support:,}"),
            *self._importer.buttons(),
            *context_download(context),
            Control("download", "tikz", "TikZ", tikz, ("lattice.tex",)),
            Control("button", "tidy", "Tidy"),
            Control("hint", "hint", hint),
        ]

    def _call(self, settings: _Settings) -> Call:
        sheet, rules, shown = settings.sheet, settings.rules or (), settings.lattice
        # Positions are saved for the larger lattice, so that concepts hidden by the support keep
        # theirs.
        placed = max(shown, sheet.lattice, key=len)
        return Call("ml.LatticeExplorer", settings.context).unless_empty(
            min_support=settings.min_support,
            rule_kind=settings.rule_kind != "implications" and settings.rule_kind,
            positions=sheet.is_own and sheet.positions(placed).tolist(),
            selected=[shown.concepts.index(concept) for concept in settings.selected],
            rule=rules.index(settings.rule) if settings.rule else None,
        )

    def _restored(self, settings: _Settings, earlier: _Settings) -> _Settings:
        return _Settings(earlier.sheet, earlier.min_support, settings.rule_kind)

    def _react(self, settings: _Settings, event: Event) -> _Settings:
        context, sheet = settings.context, settings.sheet
        free = replace(sheet, is_own=False)
        match event.name, event.value:
            case "concept", number:
                return _selecting(settings, _clicked(settings.selected, sheet.concepts[number]))
            case "selected", concepts:
                return _selecting(settings, concepts)
            case "rule", rule if rule in (None, settings.rule):
                return replace(settings, rule=None)
            case "rule", given:
                rules = settings.rules or ()
                if (rule := rules[given] if given in range(len(rules)) else given) not in rules:
                    raise InputError(f"must be one of rules, not {given!r}", argument="rule")
                return replace(settings, selected=(), rule=rule)
            case "rule_kind", kind:
                return replace(settings, rule_kind=_checked_kind(kind), rule=None)
            case "min_support", support:
                return _showing(context, support, settings.rule_kind, sheet)
            case "concept moved", number:
                return replace(settings, sheet=sheet.moved(number, event.x, event.y))
            case "positions", positions:
                is_whole = len(settings.lattice) < len(positions)
                placed = sheet.lattice if is_whole else settings.lattice
                return replace(settings, sheet=sheet.arranged(placed, positions))
            case "tidy", _:
                return replace(settings, sheet=Sheet.of(sheet.lattice, free))
            case ("context", given) | ("loaded", [given]):
                return _showing(as_context(given), None, settings.rule_kind, free)
        context = edited_context(context, event)
        support = min(settings.min_support, len(context.objects))
        earlier = None if event.name == "blank" else sheet
        return _showing(context, support, settings.rule_kind, earlier)


def _showing(
    context: Context, min_support: float | None, kind: RuleKind, earlier: Sheet | None = None
) -> _Settings:
    asked = least_objects(context, min_support or 0, "min_support")
    if asked > len(context.objects):
        why = f"is more than the {plural(len(context.objects), 'object')} that there are"
        raise InputError(why, argument="min_support")
    least = least_support(context)
    support = opening_support(context) if min_support is None else max(asked, least)
    drawn = Lattice(context, least and support)
    is_same = earlier is not None and earlier.lattice == drawn
    return _Settings(earlier if earlier and is_same else Sheet.of(drawn, earlier), support, kind)


def _clicked(selected: tuple[Concept, ...], concept: Concept) -> Iterable[Concept]:
    if concept in selected:
        return [one for one in selected if one != concept]
    return [*selected, concept] if len(selected) < 2 else [concept]


def _selecting(settings: _Settings, concepts: Iterable[Concept | int]) -> _Settings:
    shown = settings.lattice.concepts
    numbers = (one if isinstance(one, int) else shown.index(one) for one in concepts)
    selected = tuple(dict.fromkeys(shown[number] for number in numbers))
    if len(selected) > 2:
        raise InputError(f"takes up to two concepts, not {len(selected)}", argument="selected")
    return replace(settings, selected=selected, rule=None)


@lru_cache(4)
def _tikz(sheet: Sheet, lattice: Lattice) -> str:
    return lattice.to_tikz(positions=sheet.positions(lattice))


def _checked_kind(kind: Any) -> RuleKind:
    check_choice(kind, "rule_kind", get_args(RuleKind))
    return kind
