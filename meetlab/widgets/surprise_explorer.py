"""The widget for the search for surprises."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from meetlab import datasets, io
from meetlab.common.names import Name, as_names, listing, name_key
from meetlab.errors import InputError, as_count
from meetlab.io.files import Source, format_suffix
from meetlab.io.formats.named_lines import split_names
from meetlab.scenes.scene import Scene
from meetlab.scenes.surprise.axes import Axes
from meetlab.scenes.surprise.plot import delta_l_at, delta_m_at
from meetlab.scenes.surprise.recording import SurpriseView, surprise_scene
from meetlab.surprise import Collection, Group, Location, SearchResult, SurpriseSearch
from meetlab.surprise.strength import DIFFERENCE

from ._importing.importers import COLLECTIONS
from ._recording import Recording
from .base import SceneWidget
from .controls import UNDO, Control, Event, is_source
from .fcfind_stepper import FCFindStepper
from .setting import Setting
from .source import Call

__all__ = ["SurpriseExplorer"]

MAX_SUGGESTIONS = 2500
_EXAMPLE_QUERY = "Alien"
_OPENINGS_TRIED = 10
_MORE_CARDS = 200
_FAVOURS = {"close stories": 0.0, "both": DIFFERENCE, "other labels": 1.0}


class _Question(NamedTuple):
    """What the user asked for. A threshold that she has not set is None."""

    query: Any
    labels: Iterable[Name] | None = None
    delta_m: float | None = None
    delta_l: float | None = None
    about: str | None = None
    difference: float = DIFFERENCE
    top: int = 10


@dataclass(frozen=True)
class _Settings:
    search: SurpriseSearch
    question: _Question
    view: SurpriseView

    def viewing(self, **changes: Any) -> "_Settings":
        return replace(self, view=replace(self.view, **changes))


def _as_labels(labels: Iterable[Name] | None) -> tuple[Name, ...] | None:
    return None if labels is None else as_names(labels, "labels")


class SurpriseExplorer(SceneWidget[_Settings]):
    """Plot the objects around a query, move δ_M and δ_L, and read the concepts that surprise.

    Parameters
    ----------
    search : fitted SurpriseSearch, Collection, or a path or DataFrame for `read_collection`
        By default, the bundled films.
    query
        Anything that `SurpriseSearch.search` takes. By default, an object with a surprise.
    labels : collection of labels, optional
        The labels that a surprise must differ from, in place of all the query's own.
    delta_m, delta_l : float, optional
        The opening thresholds. By default they are chosen for the query.
    about, difference, top
        As for `SurpriseSearch.search`.

    Examples
    --------
    >>> w = SurpriseExplorer(query="Jaws")
    >>> w.query = "Alien"
    >>> w.result.known
    ('Horror', 'Science Fiction')
    """

    _importer = COLLECTIONS

    _edits = ("loaded",)

    search = Setting()
    query = Setting("question.query")
    labels = Setting("view.axes.where.known", _as_labels)
    delta_m = Setting("view.result.delta_m")
    delta_l = Setting("view.result.delta_l")
    about = Setting("question.about")
    difference = Setting("question.difference")
    top = Setting("question.top")
    chosen = Setting("view.chosen")
    clicked = Setting("view.clicked")
    opened = Setting("view.opened", lambda names: frozenset(as_names(names, "opened")))
    result = Setting("view.result", read_only=True)

    def __init__(
        self,
        search: "SurpriseSearch | Collection | Source | None" = None,
        query: Any = None,
        *,
        labels: Iterable[Name] | None = None,
        delta_m: float | None = None,
        delta_l: float | None = None,
        about: str | None = None,
        difference: float = DIFFERENCE,
        top: int = 10,
        **options: Any,
    ) -> None:
        query = _EXAMPLE_QUERY if search is None and query is None else query
        question = _Question(query, _as_labels(labels), delta_m, delta_l, about, difference, top)
        engine = _films() if search is None else _fitted(search)
        super().__init__(_asked(engine, question), **options)

    @property
    def stepper(self) -> FCFindStepper | None:
        """The stepper that is open under the explorer, if any."""
        return self._below if isinstance(self._below, FCFindStepper) else None

    def _record(self, settings: _Settings) -> Scene:
        view = settings.view
        return surprise_scene(replace(view, result=view.result.worded(_on_screen)))

    def _call(self, settings: _Settings) -> Call:
        view, asked, usual = settings.view, settings.question._asdict(), _Question._field_defaults
        given = {name: one for name, one in asked.items() if name == "query" or one != usual[name]}
        call = Call("ml.SurpriseExplorer", _as_call(settings.search), **given)
        opened = sorted(view.opened, key=name_key)
        return call.unless_empty(chosen=view.index or None, clicked=view.clicked, opened=opened)

    def _show(self, recording: Recording[_Settings], cause: str) -> None:
        before, group = self.chosen, recording.settings.view.chosen
        super()._show(recording, cause)
        if self.stepper and group is None:
            self._show_below(None)
        elif self.stepper and group and group != before:
            self.stepper.context, self.stepper.far = group.context, group.far

    def _fields(self, settings: _Settings) -> list[Control]:
        search, question, view = settings.search, settings.question, settings.view
        where, n_more = view.axes.where, view.result.n_more
        names = tuple(map(str, search.names_[:MAX_SUGGESTIONS]))
        takes = "A name" if search.collection_ is None else "A title, or a story"
        typed = "" if where.row is None and search.collection_ is None else where.query
        known = ", ".join(map(_quoted, where.known))
        favours = {weight: words for words, weight in _FAVOURS.items()}
        favour = favours.get(question.difference, f"{question.difference:g}")
        offered = tuple(dict.fromkeys([*_FAVOURS, favour]))
        about = question.about or ""
        more = f"Show {min(n_more or _MORE_CARDS, _MORE_CARDS)} more"
        words = listing(view.chosen.words) if view.chosen else ""
        below = f"Below: every relevant object with “{words}”. There, far means surprising."
        return [
            Control("search", "query", "Query", typed, names, f"{takes}; then Enter."),
            Control("search", "labels", "Labels", known, note="A surprise differs from these."),
            Control("search", "about", "About", about, note="Words that steer the query."),
            Control("select", "favour", "Favour", favour, offered),
            Control("button", "reset", "Reset δ"),
            *([Control("button", "more", more)] if n_more != 0 else []),
            Control("button", "open", "Open in FCFIND"),
            *([Control("button", "shut", "Close FCFIND", note=below)] if self.stepper else []),
            *self._importer.buttons(),
            *([UNDO] if self._history else []),
            Control("hint", "hint", "Drag a δ handle. Click a dot, or a concept to open it."),
        ]

    def _react(self, settings: _Settings, event: Event) -> _Settings:
        search, question, view = settings.search, settings.question, settings.view
        match event.name, event.value:
            case "query", str(text) if not text.strip():
                raise InputError("type a query, or choose one of the suggestions")
            case "query", query:
                return _asked(search, _Question(query, difference=question.difference))
            case ("search", given) | ("loaded", [given]):
                return _asked(_fitted(given), _Question(None))
            case "reset", _:
                return _asked(search, question._replace(delta_m=None, delta_l=None))
            case "labels", typed:
                labels = _typed_labels(typed, view.axes.where)
                return _asked(search, question._replace(labels=labels or None))
            case "about", words:
                return _asked(search, question._replace(about=(words or "").strip() or None))
            case (("delta_m" | "delta_l") as name, threshold):
                return _asked(search, question._replace(**{name: threshold}))
            case "favour", words:
                return _moved(settings, difference=_FAVOURS.get(words, question.difference))
            case (("difference" | "top") as name, number):
                return _moved(settings, **{name: number})
            case "more", _:
                return _moved(settings, top=question.top + _MORE_CARDS)
            case "delta_m handle", _:
                return _moved(settings, delta_m=delta_m_at(view.axes, event.x))
            case "delta_l handle", side:
                delta_l = delta_l_at(view.axes, side, event.y, view.result.delta_l)
                return _moved(settings, delta_l=delta_l)
            case "chosen", group:
                return settings.viewing(index=_position(view.result, group), clicked=None)
            case "opened", names:
                return settings.viewing(opened=names)
            case "clicked", row:
                last = len(search.names_) - 1
                return settings.viewing(clicked=row and as_count(row, "clicked", most=last))
            case "card", index:
                return replace(settings, view=view.with_card_clicked(index))
            case "object", row:
                return _with_dot_clicked(settings, row)
            case "open", _ if view.chosen:
                self._show_below(FCFindStepper(view.chosen.context, view.chosen.far))
            case "open", _:
                raise InputError("there is no concept to open")
            case "shut", _:
                self._show_below(None)
        return settings


_bundled = cache(datasets.load_films)


@cache
def _films() -> SurpriseSearch:
    return SurpriseSearch.from_collection(_bundled())


def _fitted(search: "SurpriseSearch | Collection | Source") -> SurpriseSearch:
    # A string with no file suffix is not read as a path, since it is more likely a misplaced query.
    if is_source(search) and not (isinstance(search, str) and not format_suffix(search)):
        search = io.read_collection(search)
    if isinstance(search, Collection):
        return SurpriseSearch.from_collection(search)
    if not isinstance(search, SurpriseSearch):
        raise TypeError(
            f"search must be a fitted SurpriseSearch or a Collection, not a "
            f"{type(search).__name__}; for the bundled films, write SurpriseExplorer(query=...)"
        )
    # The widget keeps a copy, so that refitting the user's search does not change it.
    return copy(search)


def _as_call(search: SurpriseSearch) -> Call | SurpriseSearch:
    """Return the call that refits a search, or the search itself if it was fitted on a table."""
    if (texts := search.collection_) is None:
        return search
    own = Call("ml.Collection", *map(list, (texts.names, texts.texts, texts.labels, texts.years)))
    source = Call("ml.datasets.load_films") if texts == _bundled() else own
    usual = SurpriseSearch().get_params()
    changed = {name: own for name, own in search.get_params().items() if own != usual[name]}
    return Call("ml.SurpriseSearch.from_collection", source, **changed) if changed else source


def _on_screen(argument: str, _value: object) -> str | None:
    return {"delta_m": "δ_M", "delta_l": "δ_L", "labels": "“Labels”"}.get(argument)


def _position(result: SearchResult, group: Group | int) -> int:
    if not isinstance(group, Group):
        return as_count(group, "chosen", most=len(result) - 1)
    if group not in result:
        raise InputError("must be one of the groups of result", argument="chosen")
    return result.index(group)


def _asked(search: SurpriseSearch, question: _Question) -> _Settings:
    """Locate the query, and lay new axes around it."""
    if question.query is None:
        question = question._replace(query=_opening_query(search))
    where = search.locate(question.query, labels=question.labels, about=question.about)
    result = _answer(search, where, question)
    axes = Axes(where, search.embedding_.shape[1], result.delta_m)
    return _Settings(search, question, SurpriseView(axes, result))


def _answer(search: SurpriseSearch, where: Location, asked: _Question) -> SearchResult:
    thresholds = asked.delta_m, asked.delta_l
    return search.search(where, asked.top, *thresholds, difference=asked.difference)


def _moved(settings: _Settings, **changes: Any) -> _Settings:
    """Search again on the same axes. The chosen card follows its first surprising object."""
    question, view = settings.question._replace(**changes), settings.view
    result = _answer(settings.search, view.axes.where, question)
    index = view.chosen and _card_of(result, view.chosen.surprising[0])
    return _Settings(settings.search, question, replace(view, result=result, index=index or 0))


def _with_dot_clicked(settings: _Settings, row: int) -> _Settings:
    """Highlight an object and its card. If it surprises, list enough cards to include its own."""
    view, where = settings.view, settings.view.axes.where
    if row == view.clicked:
        return settings.viewing(clicked=None)
    name, result = where.names[row], view.result
    if where.surprising(result.delta_m, result.delta_l)[row] and name not in result.surprising:
        whole = _moved(settings, top=len(where.names)).view.result
        settings = _moved(settings, top=max((_card_of(whole, name) or 0) + 1, len(result), 1))
    index = _card_of(settings.view.result, name)
    return settings.viewing(index=settings.view.index if index is None else index, clicked=row)


def _card_of(result: SearchResult, name: Name) -> int | None:
    """Return the position of the group that an object leads, or else of the first that has it."""
    having = [index for index, group in enumerate(result) if name in group.members]
    return min(having, key=lambda index: result[index].surprising[0] != name, default=None)


def _typed_labels(labels: Any, where: Location) -> Any:
    """Split typed text into labels, whatever their letter case. Return other values as they are."""
    if not isinstance(labels, str):
        return labels
    spelt = {str(label): label for own in where.labels for label in own}
    spelt = {name.casefold(): label for name, label in spelt.items()} | spelt
    return [spelt.get(name, spelt.get(name.casefold(), name)) for name in split_names(labels)]


def _quoted(label: Name) -> str:
    name = str(label)
    return name if split_names(name) == [name] else '"' + name.replace('"', '""') + '"'


def _opening_query(search: SurpriseSearch) -> Name:
    if not hasattr(search, "names_"):
        search.locate()  # Raises the error that says to fit it.
    labelled = (name for name, own in zip(search.names_, search.labels_, strict=True) if own)
    names = list(islice(labelled, _OPENINGS_TRIED))
    return next((name for name in names if search.search(name, top=1)), names[0])
