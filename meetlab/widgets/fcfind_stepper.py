"""The widget for FCFIND."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from meetlab.common.names import Name, as_names
from meetlab.fca import Context
from meetlab.io.files import Source
from meetlab.scenes.fcfind.recording import fcfind_scene
from meetlab.scenes.fcfind.tree import MOST_OBJECTS_FOR_ALL_SUBSETS
from meetlab.scenes.scene import Scene

from ._importing.importers import CONTEXTS, as_context
from ._table_editing import TABLE_EDITS, carried, context_download, edited_context, table_fields
from .base import SceneWidget
from .controls import UNDO, Control, Event
from .setting import Setting
from .source import Call

__all__ = ["FCFindStepper"]

_EXAMPLE = Context({"1": ["a", "b"], "2": ["a", "c"], "3": ["a", "b", "c"], "4": ["b", "d"]})


@dataclass(frozen=True)
class _Settings:
    context: Context
    far: tuple[Name, ...]  # in the context's order
    printed: bool
    all_subsets: bool
    lattice: bool

    @property
    def is_small(self) -> bool:
        return len(self.context.objects) <= MOST_OBJECTS_FOR_ALL_SUBSETS


class FCFindStepper(SceneWidget[_Settings]):
    """Step through FCFIND as it grows the set-enumeration tree.

    Parameters
    ----------
    context : Context, or a path or DataFrame for `read_context`
        By default, four objects of which two are far.
    far : collection of objects
        By default, all.
    printed : bool
        Run Figure 2 of the paper as printed, and name the concepts that it loses.
    all_subsets : bool
        Show the whole tree of subsets faintly behind, if there are at most 6 objects.
    lattice : bool
        Show the concept lattice filling in.
    step, predict
        The opening step, and whether to ask before each step is revealed.

    Examples
    --------
    >>> FCFindStepper(printed=True, step=-1).caption
    'Figure 2 as printed loses 2 of the 5 concepts: Ext = {1, 2, 3, 4}, {1, 3, 4}.'
    """

    _importer = CONTEXTS
    _edits = *TABLE_EDITS, "far mark", "far", "context", "loaded"

    context = Setting()
    far = Setting()
    printed = Setting(convert=bool)
    all_subsets = Setting(convert=bool)
    lattice = Setting(convert=bool)

    def __init__(
        self,
        context: "Context | Source | None" = None,
        far: Iterable[Name] | None = None,
        *,
        printed: bool = False,
        all_subsets: bool = False,
        lattice: bool = False,
        step: int = 0,
        predict: bool = False,
        **options: Any,
    ) -> None:
        if context is None:
            context, far = _EXAMPLE, ["1", "2"] if far is None else far
        context = as_context(context)
        settings = _Settings(context, _in_order(context, far), printed, all_subsets, lattice)
        super().__init__(settings, step, predict, **options)

    def _record(self, settings: _Settings) -> Scene:
        all_subsets = settings.all_subsets and settings.is_small
        return fcfind_scene(
            settings.context, set(settings.far), settings.printed, all_subsets, settings.lattice
        )

    def _fields(self, settings: _Settings) -> list[Control]:
        subsets = Control("switch", "all_subsets", "All subsets", settings.all_subsets)
        return [
            *table_fields("attribute"),
            UNDO,
            *([subsets] if settings.is_small else []),
            Control("switch", "lattice", "Lattice", settings.lattice),
            Control("switch", "printed", "Figure 2 as printed", settings.printed),
            *self._importer.buttons(),
            *context_download(settings.context),
            Control("hint", "hint", "Click a cell, a name or a far/near mark to edit."),
        ]

    def _call(self, settings: _Settings) -> Call:
        call = Call("ml.FCFindStepper", settings.context, far=list(settings.far))
        views = "printed", "all_subsets", "lattice"
        return call.unless_empty(**{view: getattr(settings, view) for view in views})

    def _restored(self, settings: _Settings, earlier: _Settings) -> _Settings:
        return replace(settings, context=earlier.context, far=earlier.far)

    def _react(self, settings: _Settings, event: Event) -> _Settings:
        context = settings.context
        match event.name, event.value:
            case "far", names:
                far = names
            case "far mark", name:
                far = set(settings.far) ^ {name}
            case "context", given:
                # A context with the same objects keeps its far marks. In any other, all are far.
                context = as_context(given)
                far = settings.far if {*context.objects} == {*settings.context.objects} else None
            case "loaded", [context]:
                far = None
            case edit, _ if edit in TABLE_EDITS:
                context = edited_context(context, event)
                far = carried(settings.far, settings.context.objects, context.objects)
            case view, is_on:
                return replace(settings, **{view: is_on})
        return replace(settings, context=context, far=_in_order(context, far))


def _in_order(context: Context, far: Iterable[Name] | None) -> tuple[Name, ...]:
    return context.objects if far is None else context.restrict(set(as_names(far, "far"))).objects
