"""The widget for attribute exploration."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from meetlab.common.names import Name
from meetlab.errors import InputError
from meetlab.fca import Context, Exploration
from meetlab.io.files import Source, format_suffix, load
from meetlab.scenes.lattice.exploration import exploration_scene
from meetlab.scenes.scene import Scene

from ._importing.importers import CONTEXTS, as_context
from .base import SceneWidget
from .controls import MAX_UPLOAD_BYTES, OWN, UNDO, Control, Event, Upload
from .setting import Setting
from .source import Call

__all__ = ["AttributeExplorer"]


def _number(n: int) -> list[str]:
    n_divisors = sum(n % d == 0 for d in range(1, n + 1))
    kinds = {"prime": n_divisors == 2, "square": n_divisors % 2 == 1, "composite": n_divisors > 2}
    return ["odd" if n % 2 else "even", *(kind for kind, holds in kinds.items() if holds)]


_EXAMPLES = {
    "Numbers": Context(
        {str(n): _number(n) for n in range(1, 11)}, ["even", "odd", "prime", "square", "composite"]
    ),
    # A triangle is named by its angles.
    "Triangles": Context(
        {
            "60-60-60": ["equilateral", "isosceles", "acute"],
            "30-60-90": ["right"],
            "30-30-120": ["isosceles", "obtuse"],
        },
        ["equilateral", "isosceles", "acute", "obtuse", "right"],
    ),
}


@dataclass(frozen=True)
class _Settings:
    kept: Exploration  # Never changed in place: an answer is applied to a copy.
    ticked: frozenset[Name]
    name: str = ""
    example: str = OWN

    @property
    def exploration(self) -> Exploration:
        return copy(self.kept)

    @property
    def counterexample(self) -> tuple[str, list[Name]]:
        return self.name, [a for a in self.kept.context.attributes if a in self.ticked]


class AttributeExplorer(SceneWidget[_Settings]):
    """Answer an exploration's questions, and watch its table, lattice and rules grow.

    Parameters
    ----------
    exploration : Context, Exploration, or a path or DataFrame
        The first examples, or an exploration to resume, which a ``.json`` file holds. By default,
        the numbers from 1 to 10.
    background : collection of (premise, conclusion), optional
        Implications known beforehand, as for `Exploration`. Setting it starts the questions again,
        with all the examples so far.
    counterexample : (name, attributes), optional
        What is filled in for the next counterexample.

    Examples
    --------
    >>> AttributeExplorer().caption
    'No example has “prime” and “composite”. Is that impossible?'
    """

    _importer = CONTEXTS
    _edits = "example", "resume", "loaded", "exploration", "background"

    exploration = Setting()
    background = Setting("kept.background")
    counterexample = Setting()

    def __init__(
        self,
        exploration: "Context | Exploration | Source | None" = None,
        background: Iterable[Any] | None = None,
        **options: Any,
    ) -> None:
        example = "Numbers" if exploration is None else OWN
        given = _EXAMPLES[example] if exploration is None else exploration
        options = ({} if background is None else {"background": background}) | options
        super().__init__(_asking(_exploration(given), example), **options)

    def _record(self, settings: _Settings) -> Scene:
        return exploration_scene(settings.kept, settings.ticked)

    def _fields(self, settings: _Settings) -> list[Control]:
        examples = tuple(dict.fromkeys([*_EXAMPLES, settings.example]))
        how = "Click its attributes in the table's last row."
        answers = [
            Control("text", "name", "Counterexample", settings.name, note=how),
            Control("button", "reject", "No: add it", "once"),
            Control("button", "accept", "Yes: accept it", "once"),
        ]
        return [
            Control("select", "example", "Example", settings.example, examples),
            *self._importer.buttons(),
            *_save_button(settings.kept),
            Control("upload", "resume", "Resume…", MAX_UPLOAD_BYTES, (".json",)),
            UNDO,
            *(answers if settings.kept.question else []),
        ]

    def _call(self, settings: _Settings) -> Call:
        kept = settings.kept
        # ask_scales=True, because the background already holds the rules that the scales imply.
        exploration = Call("ml.Exploration", kept.start, ask_scales=True)
        exploration.unless_empty(background=kept.background, answers=kept.answers)
        is_begun = settings.counterexample != _asking(kept, OWN).counterexample
        call = Call("ml.AttributeExplorer", exploration)
        return call.unless_empty(counterexample=is_begun and settings.counterexample)

    def _apply(self, event: Event) -> None:
        """Handle an event. Undo takes back answers while there are any, and then edits."""
        is_answer = event.name == "undo" and self._settings.kept.n_answers
        super()._apply(Event("retract") if is_answer else event)

    def _react(self, settings: _Settings, event: Event) -> _Settings:
        exploration = settings.exploration
        match event.name, event.value:
            case "cell", (_, attribute):
                return replace(settings, ticked=settings.ticked ^ {attribute})
            case "name", name:
                return replace(settings, name=name)
            case "counterexample", given:
                name, has = given
                # Called only to raise for an unknown attribute.
                exploration.context.attribute_bits(has)
                return replace(settings, name=str(name), ticked=frozenset(has))
            case "background", rules:
                exploration = Exploration(exploration.context, rules)
            case "accept", _:
                exploration.accept()
            case "reject", _ if not settings.name.strip():
                raise InputError("give the counterexample a name")
            case "reject", _:
                exploration.reject(settings.name.strip(), settings.ticked)
            case "retract", _:
                exploration.undo()
            case "example", title if title in _EXAMPLES:
                return _asking(Exploration(_EXAMPLES[title]), title)
            case ("exploration" | "resume", given) | ("loaded", [given]):
                return _asking(_exploration(given), OWN)
        return _asking(exploration, settings.example)


def _asking(exploration: Exploration, example: str) -> _Settings:
    """Return settings whose new row starts with the premise, which any counterexample has."""
    question = exploration.question
    return _Settings(exploration, question.premise if question else frozenset(), "", example)


def _exploration(given: Any) -> Exploration:
    if isinstance(given, Exploration):
        return copy(given)
    is_path = isinstance(given, str | PathLike)
    if isinstance(given, Upload) or (is_path and format_suffix(given) == ".json"):
        return Exploration.from_json(load(given).text)
    return Exploration(as_context(given))


def _save_button(exploration: Exploration) -> list[Control]:
    try:
        return [Control("download", "save", "Save", exploration.to_json(), ("exploration.json",))]
    except InputError as error:
        return [Control("hint", "save", f"It cannot be saved: {error}")]
