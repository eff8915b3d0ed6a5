"""What every widget shares: settings in, a recorded scene out, and one player to show it."""

import sys
import warnings
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from os import PathLike
from pickle import PicklingError
from textwrap import indent
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple

import traitlets
from anywidget import AnyWidget, WidgetTrait
from IPython.core.getipython import get_ipython
from IPython.display import display
from traitlets.utils.bunch import Bunch

from meetlab.common.atomic import replacing
from meetlab.common.collector import collector_paused
from meetlab.common.display import MIME_TYPE
from meetlab.errors import InputError, LimitError
from meetlab.scenes.scene import Scene

from ._importing.importers import Importer
from ._importing.panel import APPLY, PREFIX, ImportPanel
from ._player.assets import PLAYER_CSS, PLAYER_JS
from ._recording import Recording, Settings
from .controls import Control, Event, Upload
from .setting import Setting, is_same
from .source import Call, Writer
from .standalone import encode, html_page, player_element, saved_run

# Plots are imported where they are used, since a kernel in the browser may lack matplotlib.
if TYPE_CHECKING:
    from meetlab.plots.notebook_figure import NotebookFigure

__all__ = ["SceneWidget", "Score"]

# anywidget gives up on a widget that takes 2 s to initialize, so only `render` awaits the modules.
_ENTRY = """const widget = load("widget.js");
export default {
  initialize: () => void widget.then(({ announce }) => announce()),
  render: async (view) => (await widget).render(view),
};"""
# A longer run is saved in a notebook as its picture alone, until the user works with it.
_MOST_SAVED_BYTES = 200_000
_MOST_CODE_CHARACTERS, _MOST_UNDOS = 300_000, 200
# If a message has one of these keys, it is added to the event's name, as in "heading deleted".
_HOW = "moved", "deleted"
_INTERRUPTED = "Interrupted; the picture is as it was."
_OUR_FAULT = "This is not your mistake: the program failed ({}). The log console has the details."


class Score(NamedTuple):
    """How many predict questions were answered, and how many rightly at the first try."""

    right: int
    answered: int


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
    # How uploads are read. A subclass that shows its buttons gets the result in a "loaded" event.
    _importer: ClassVar[Importer]
    _panel: ImportPanel | None = None
    # The events that the event "undo" takes back.
    _edits: ClassVar[tuple[str, ...]] = ()
    # Before each edit: the recording, and the progress made in it.
    _history: tuple[tuple[Recording[Settings], dict[str, Any]], ...] = ()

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
        with collector_paused():
            self._recording = Recording(settings, self._record)
            options["_script"] = encode(self._scene)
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
        return self._recording.n_steps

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
    def _settings(self) -> Settings:
        return self._recording.settings

    @property
    def _scene(self) -> Scene:
        return self._recording.scene()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Send a change and its fields to the browser in one message. Then tell the observers."""
        before = self._settings
        with collector_paused(), self.hold_sync():
            try:
                yield
            finally:
                self._controls = self._control_rows()
        for name, trait in self.traits(is_setting=True).items():
            if not is_same(old := trait.within(before), new := trait.within(self._settings)):
                self.notify_change(Bunch(name=name, old=old, new=new, owner=self, type="change"))

    def _show(self, recording: Recording[Settings], cause: str) -> None:
        """Show another recording. If the event `cause` is an edit, Undo can take it back."""
        script = encode(recording.scene())
        was_at_end = 0 < self.step == self.n_steps - 1
        same_questions = recording.questions == self._recording.questions
        if cause in self._edits:
            self._history = (*self._history, (self._recording, self._progress))[-_MOST_UNDOS:]
        self._recording, self._script = recording, script
        # An edit at the last step stays at the last step, unless that would give away new
        # questions.
        is_spoiler = self.predict and not same_questions
        self.step = -1 if was_at_end and not is_spoiler else self.step if same_questions else 0
        self.answers = self.answers if same_questions else {}
        self._code = self._code_for_page()

    def _apply(self, event: Event) -> None:
        """Change the settings as an event asks."""
        if event.name == "undo":
            self._undo()
        elif (settings := self._react(self._settings, event)) is not self._settings:
            self._show(Recording(settings, self._record), event.name)

    def _undo(self) -> None:
        if not self._history:
            raise InputError("there is nothing to undo")
        earlier, progress = self._history[-1]
        settings = self._restored(self._settings, earlier.settings)
        self._show(Recording(settings, self._record), "undo")
        self._history = self._history[:-1]
        is_same_quiz = earlier.questions == self._recording.questions
        if is_same_quiz and progress["answers"] and not self.answers:
            self.step, self.answers = progress["step"], progress["answers"]

    def _set(self, name: str, value: Any) -> None:
        with self._changing():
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
        if event.name not in ("upload", "paste") and not event.name.startswith(PREFIX):
            self._apply(event)
        elif event.name != APPLY:
            self._panel = (self._panel or ImportPanel(self._importer)).answer(event, self._try_data)
        elif self._panel and self._panel.draft and self._panel.draft.values:
            self._show(self._panel.draft.accepted(), "loaded")
            self._panel = None

    def _try_data(self, values: list[Any]) -> Callable[[], Recording[Settings]]:
        """Raise what "Use this data" would. Return a function that gives its recording."""
        settings = self._settings
        loaded = Recording(self._react(settings, Event("loaded", values)), self._record)
        # A setting may change while the panel is open.
        return lambda: loaded if settings is self._settings else self._try_data(values)()

    @collector_paused()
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

        with self._changing():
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
                # After a good edit of one text field, the others keep their refused text and error.
                self._errors = {
                    name: error
                    for name, error in self._errors.items()
                    if typed and name != event.name and "value" in error
                }

    def __repr__(self) -> str:
        position = f", step {self.step} of {self.n_steps - 1}" if self.n_steps > 1 else ""
        return f"<{type(self).__name__}: {self._recording.title}{position}>"

    def _repr_mimebundle_(self, exclude: Container[str] | None = None, **_: Any) -> Any:
        """Add what a notebook saves: the run, and a picture for where meetlab is not installed."""
        data: dict[str, Any] = {MIME_TYPE: {}}
        metadata: dict[str, Any] = {MIME_TYPE: {}}
        # A kernel in the browser saves no picture, since matplotlib is a long download.
        if "image/png" not in (exclude or ()) and sys.platform != "emscripten":
            data, metadata = _picture(self._scene, self.step)
        if len(self._script) + len(self._code) <= _MOST_SAVED_BYTES:
            metadata[MIME_TYPE]["run"] = saved_run(self._script, code=self._code, **self._progress)
        view, _ = super()._repr_mimebundle_() or ({}, {})
        return data | view, metadata

    @property
    def _ipython_display_(self) -> Callable[[], None] | None:
        """How to display the widget as a cell's result, for which ipykernel has begun a message.

        Elsewhere IPython must get the bundle, as ``display(w, display_id=...)`` needs.
        """
        is_result = getattr(getattr(get_ipython(), "displayhook", None), "msg", None)
        return self._display_before_picture if is_result else None

    def _display_before_picture(self) -> None:
        """Show the widget at once, and add the picture afterwards, since matplotlib is slow."""
        shell: Any = get_ipython()
        bundle_of = shell.display_formatter.mimebundle_formatter
        data, metadata = bundle_of(self, exclude=["image/png"])
        output = display(data, metadata=metadata, raw=True, display_id=True)
        if whole := bundle_of(self):
            output.update(whole[0], metadata=whole[1], raw=True)


def _lines(arguments: list[str]) -> str:
    return indent("".join(f"{argument},\n" for argument in arguments), "    ")


def _picture(scene: Scene, step: int) -> tuple[dict[str, Any], dict[str, Any]]:
    from meetlab.plots.notebook_figure import MissingFontWarning
    from meetlab.plots.scene_figure import scene_figure

    with warnings.catch_warnings(action="ignore", category=MissingFontWarning):
        return scene_figure(scene, step, whole=False)._repr_mimebundle_()
