"""What every widget shares: settings in, a recorded scene out, and one player to show it."""

import sys
import warnings
import weakref
from collections import deque
from collections.abc import Iterable
from html import escape
from os import PathLike
from pickle import PicklingError
from textwrap import indent
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import traitlets
from anywidget import AnyWidget, WidgetTrait
from traitlets.utils.bunch import Bunch

from meetlab.common.collector import collector_paused
from meetlab.common.display import MIME_TYPE
from meetlab.errors import InputError, LimitError
from meetlab.io.atomic import replacing
from meetlab.scenes.scene import Scene

from ._importing.draft import Importer
from ._importing.panel import APPLY, PREFIX, ImportPanel
from ._player.assets import PLAYER_CSS, PLAYER_JS
from ._player.script import encode
from .controls import Control, Event, Upload
from .setting import Setting, is_same
from .source import Call, Writer
from .standalone import html_page, player_element, saved_run

# Plots are imported where they are used, since a kernel in the browser may lack matplotlib.
if TYPE_CHECKING:
    from meetlab.plots.notebook_figure import NotebookFigure

__all__ = ["SceneWidget", "Score"]

Settings = TypeVar("Settings")
_ENTRY = 'export default async () => (await load("widget.js")).widget;'
# A longer run is saved in a notebook as its picture alone, until the user works with it.
_MOST_SAVED_BYTES = 200_000
_MOST_CODE_CHARACTERS, _MOST_UNDOS = 300_000, 200
# If a message has one of these keys, it is added to the event's name, as in "heading deleted".
_HOW = "moved", "deleted"
_INTERRUPTED = "Interrupted; the picture is as it was."
_OUR_FAULT = "This is not your mistake: the program failed ({}). The log console has the details."
# Jupyter never lets go of a widget, and a scene can take tens of megabytes. So only the latest
# scenes are kept, and an older widget records its own again when it needs it.
_RECENT_SCENES: deque[Scene] = deque(maxlen=3)


class Score(NamedTuple):
    """How many predict questions were answered, and how many rightly at the first try."""

    right: int
    answered: int


class _Outline(NamedTuple):
    """What a widget must know of its scene at any time."""

    title: str
    n_steps: int
    questions: int  # a hash of all the questions

    @classmethod
    def of(cls, scene: Scene) -> Self:
        questions = tuple(frame.questions for frame in scene.frames)
        return cls(scene.title, len(scene.frames), hash(questions))


class SceneWidget(AnyWidget, Generic[Settings]):
    """A widget whose picture is a function of one immutable value, its settings.

    A subclass says how settings become a scene (`_record`) and fields (`_fields`), and how an
    event changes them (`_react`). If one of these raises, the last good picture stays. A `Setting`
    makes a part of the settings a trait, and an argument too. `_call` says how `to_code` rebuilds
    the settings.

    Attributes
    ----------
    step : int
        The step shown, from 0 to ``n_steps - 1``. A negative value counts from the end.
    predict : bool
        Whether Next asks the student before it reveals a step.
    answers : dict
        For each question that was answered, whether the first try was right.
    """

    _esm = PLAYER_JS + _ENTRY
    _css = PLAYER_CSS
    # How uploads are read. A subclass with `upload_buttons` gets the result in a "loaded" event.
    _importer: ClassVar[Importer]
    _panel: ImportPanel | None = None
    # The events that the event "undo" takes back.
    _edits: ClassVar[tuple[str, ...]] = ()
    # Before each edit: the settings, the outline of their scene, and the progress made in it.
    _history: tuple[tuple[Settings, _Outline, dict[str, Any]], ...] = ()

    step = traitlets.Int(0).tag(sync=True)
    predict = traitlets.Bool(False).tag(sync=True)
    answers = traitlets.Dict().tag(sync=True)
    _script = traitlets.Bytes().tag(sync=True)
    _controls = traitlets.List[dict[str, Any]]().tag(sync=True)
    _code = traitlets.Unicode().tag(sync=True)
    _below = WidgetTrait().tag(sync=True)

    def __init__(
        self, settings: Settings, step: int = 0, predict: bool = False, **options: Any
    ) -> None:
        """`options` are any `Setting`, `answers`, and those of any ipywidget, such as `layout`."""
        self._errors: dict[str, dict[str, Any]] = {}
        # Checked and recorded first, so that bad input opens no connection to the browser.
        for name, value in list(options.items()):
            trait = self.traits().get(name)
            if trait is None or trait.read_only:
                raise TypeError(
                    f"{type(self).__name__} got an unexpected keyword argument {name!r}"
                )
            if isinstance(trait, Setting):
                settings = self._react(settings, Event(name, trait.convert(value)))
                del options[name]
        options["_script"] = self._adopt(settings)
        options |= {"_controls": self._control_rows(), "_code": self._code_for_page()}
        super().__init__(step=step, predict=predict, **options)
        self.on_msg(self._receive)

    def _record(self, settings: Settings) -> Scene:
        raise NotImplementedError

    def _fields(self, settings: Settings) -> list[Control]:
        raise NotImplementedError

    def _react(self, settings: Settings, event: Event) -> Settings:
        raise NotImplementedError

    def _call(self, settings: Settings) -> Call:
        """Return the call that makes a widget with these settings."""
        return Call(type(self).__name__, settings)

    def _restored(self, settings: Settings, earlier: Settings) -> Settings:
        """Return the settings after Undo. A subclass may keep those that only choose a view."""
        return earlier

    @property
    def n_steps(self) -> int:
        """The number of steps, counting the opening picture."""
        return self._outline.n_steps

    @property
    def caption(self) -> str:
        """The sentence that explains the current step."""
        return self._scene.frames[self.step].caption

    @property
    def score(self) -> Score:
        """The result of predict mode on the current input."""
        return Score(sum(self.answers.values()), len(self.answers))

    def to_code(self) -> str:
        """Return a Python expression that rebuilds the widget as it stands, given `ml`."""
        given = Call("").unless_empty(**self._progress | {"step": self.step or None})
        return self._open_call(Writer()) + _lines(Writer().arguments(given)) + ")"

    def figure(self, dark: bool = False) -> "NotebookFigure":
        """Return the current step as a matplotlib figure with whole panels, to save for paper."""
        from meetlab.plots.scene_figure import scene_figure

        return scene_figure(self._scene, self.step, dark=dark)

    def to_html(self, path: str | PathLike[str]) -> None:
        """Write one file that steps, plays and asks its questions with no kernel or network."""
        title = self._scene.title
        body = f"<main><h1>{escape(title)}</h1>{self.standalone_html()}</main>"
        with replacing(path) as draft:
            draft.write_text(html_page(title, body), "utf-8")

    def standalone_html(self) -> str:
        """Return the element that plays this run in a page made by `standalone.html_page`."""
        return player_element(saved_run(self._script, step=self.step, predict=self.predict))

    def to_gif(
        self,
        path: str | PathLike[str],
        steps: Iterable[int] | None = None,
        seconds: float = 1.5,
        dark: bool = False,
    ) -> None:
        """Write the run, or the given steps, as an animated GIF showing each for `seconds`."""
        from meetlab.plots.animation import save_gif

        save_gif(self._scene, path, steps, seconds, dark)

    def close(self) -> None:
        """Remove the widget from the page and let go of what it holds there."""
        if self.comm is not None:
            self._show_below(None)
            self.layout.close()
        super().close()

    @traitlets.validate("step")
    def _keep_step_in_range(self, proposal: dict[str, Any]) -> int:
        step = proposal["value"]
        return max(0, min(step + self.n_steps if step < 0 else step, self.n_steps - 1))

    @property
    def _progress(self) -> dict[str, Any]:
        return {"step": self.step, "predict": self.predict, "answers": self.answers}

    @property
    def _scene(self) -> Scene:
        return self._kept_scene() or self._keep(self._record(self._settings))

    def _keep(self, scene: Scene) -> Scene:
        _RECENT_SCENES.append(scene)
        self._kept_scene = weakref.ref(scene)
        return scene

    @collector_paused()
    def _adopt(self, settings: Settings) -> bytes:
        """Record new settings, make them the widget's, and return the script for the player."""
        scene = self._record(settings)
        script, outline = encode(scene), _Outline.of(scene)
        self._settings, self._outline = settings, outline
        self._keep(scene)
        return script

    def _show(self, settings: Settings) -> None:
        names = [name for name, trait in self.traits().items() if isinstance(trait, Setting)]
        before = {name: getattr(self, name) for name in names}
        was_at_end, questions = 0 < self.step == self.n_steps - 1, self._outline.questions
        script = self._adopt(settings)
        same_questions = questions == self._outline.questions
        with self.hold_sync():
            self._script = script
            # An edit at the last step stays at the last step, unless that would give away new
            # questions.
            is_spoiler = self.predict and not same_questions
            self.step = -1 if was_at_end and not is_spoiler else self.step if same_questions else 0
            self.answers = self.answers if same_questions else {}
            self._controls, self._code = self._control_rows(), self._code_for_page()
        for name, old in before.items():
            if not is_same(old, new := getattr(self, name)):
                change = Bunch(name=name, old=old, new=new, owner=self, type="change")
                self.notify_change(change)

    def _apply(self, event: Event) -> None:
        """Change the settings as an event asks, and remember the old ones if it is an edit."""
        before = self._settings, self._outline, self._progress
        if event.name == "undo" and self._edits:
            self._undo()
        elif (
            settings := self._tried(event) or self._react(self._settings, event)
        ) is not self._settings:
            self._show(settings)
            if event.name in self._edits:
                self._history = (*self._history, before)[-_MOST_UNDOS:]

    def _undo(self) -> None:
        if not self._history:
            raise InputError("there is nothing to undo")
        earlier, outline, progress = self._history[-1]
        self._show(self._restored(self._settings, earlier))
        self._history = self._history[:-1]
        if outline == self._outline and progress["answers"] and not self.answers:
            self.step, self.answers = progress["step"], progress["answers"]

    def _set(self, name: str, value: Any) -> None:
        self._errors = {}
        self._apply(Event(name, value))

    def _open_call(self, writer: Writer) -> str:
        """Return the code, up to where the step and the answers go. The player can add those."""
        call = self._call(self._settings)
        return f"{call.function}(\n{_lines(writer.arguments(call))}"

    def _code_for_page(self) -> str:
        try:
            return self._open_call(Writer(_MOST_CODE_CHARACTERS))
        except (LimitError, PicklingError, AttributeError, TypeError):
            # Pickling a value such as a lambda raises PicklingError, AttributeError or TypeError.
            return ""

    def _spelled(self, argument: str, value: object) -> str | None:
        """Write an argument as the label of its control, if it has one."""
        for field in self._fields(self._settings):
            if field.name == argument:
                is_choice = field.kind == "select" and value is not ...
                return f"“{field.label}: {value}”" if is_choice else f"“{field.label}”"
        return None

    def _show_below(self, widget: "SceneWidget[Any] | None") -> None:
        """Show another widget under this one, which owns it and closes the one before."""
        previous, self._below = self._below, widget
        if previous:
            previous.close()

    def _refused_text(self, name: str) -> str | None:
        return self._errors.get(name, {}).get("value")

    def _control_rows(self) -> list[dict[str, Any]]:
        fields = self._fields(self._settings) + (self._panel.fields() if self._panel else [])
        return [field._asdict() | self._errors.get(field.name, {}) for field in fields]

    def _carry_out(self, event: Event) -> None:
        if event.name == APPLY and self._panel and self._panel.draft and self._panel.draft.values:
            self._apply(Event("loaded", self._panel.draft.values))
            self._panel = None
        elif event.name in ("upload", "paste") or event.name.startswith(PREFIX):
            if event.name != APPLY:
                panel = self._panel or ImportPanel(self._importer)
                self._panel = panel.answer(event, self._try_data)
        else:
            self._apply(event)

    def _try_data(self, values: list[Any]) -> tuple[Settings, Settings]:
        """Return the settings before and after "Use this data", or raise what that would."""
        self._record(after := self._react(self._settings, Event("loaded", values)))
        return self._settings, after

    def _tried(self, event: Event) -> Settings | None:
        """Return an event's result, if the import panel worked it out from the present settings."""
        draft = self._panel.draft if self._panel else None
        is_tried = draft and event.value is draft.values and draft.accepted[0] is self._settings
        return draft.accepted[1] if draft and is_tried else None

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[bytes]) -> None:
        try:
            if "mark" in message:
                self._handle_mark(message)
            elif buffers:
                self._handle(Event(message["name"], Upload(message["value"], bytes(buffers[0]))))
            else:
                self._handle(Event(message["name"], message["value"]))
        finally:
            self.send("handled")

    def _handle_mark(self, message: dict[str, Any]) -> None:
        for key, _, mark in self._scene.marks_at(self.step):
            if key == message["mark"] and mark.action:
                x = message.get("x", mark.at[0]) + message.get("dx", 0)
                y = message.get("y", mark.at[1]) + message.get("dy", 0)
                name = mark.action.name + "".join(f" {how}" for how in _HOW if message.get(how))
                self._handle(Event(name, mark.action.value, x, y, message.get("text", "")))

    def _handle(self, event: Event) -> None:
        kinds = {control["name"]: control["kind"] for control in self._controls}
        typed = kinds.get(event.name) in ("text", "search", "entry")

        def refuse(why: str) -> None:
            beside = event.name if event.name in kinds else list(kinds)[-1]
            self._errors[beside] = {"error": why} | ({"value": event.value} if typed else {})

        try:
            self._carry_out(event)
        except InputError as error:
            refuse(error.message.worded(self._spelled))
        except KeyboardInterrupt:
            refuse(_INTERRUPTED)
        except Exception as error:
            refuse(_OUR_FAULT.format(type(error).__name__))
            raise
        else:
            # After a good edit of one text field, the other fields keep their refused text and its
            # error.
            self._errors = {
                name: error
                for name, error in self._errors.items()
                if typed and name != event.name and "value" in error
            }
        finally:
            self._controls = self._control_rows()

    def __repr__(self) -> str:
        position = f", step {self.step} of {self.n_steps - 1}" if self.n_steps > 1 else ""
        return f"<{type(self).__name__}: {self._outline.title}{position}>"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Add what a notebook saves: the run, and a picture for where meetlab is not installed."""
        view, _ = super()._repr_mimebundle_(**kwargs) or ({}, {})
        data, metadata = _picture(self._scene, self.step)
        run = saved_run(self._script, code=self._code, **self._progress)
        if len(self._script) + len(self._code) <= _MOST_SAVED_BYTES:
            metadata[MIME_TYPE]["run"] = run
        return data | view, metadata


def _lines(arguments: list[str]) -> str:
    return indent("".join(f"{argument},\n" for argument in arguments), "    ")


def _picture(scene: Scene, step: int) -> tuple[dict[str, Any], dict[str, Any]]:
    # A kernel in the browser saves no picture, since matplotlib is a long download.
    if sys.platform == "emscripten":
        return {MIME_TYPE: {}}, {MIME_TYPE: {}}
    from meetlab.plots.notebook_figure import MissingFontWarning
    from meetlab.plots.scene_figure import scene_figure

    with warnings.catch_warnings(action="ignore", category=MissingFontWarning):
        return scene_figure(scene, step, whole=False)._repr_mimebundle_()
