"""The widget for MEET."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

from meetlab import io
from meetlab.common.names import plural
from meetlab.families import Family, FamilyLike
from meetlab.io.files import Source
from meetlab.scenes.meet.recording import meet_scene
from meetlab.scenes.scene import Scene

from ._importing.importers import FAMILIES
from .base import SceneWidget
from .controls import OWN, Control, Event, is_source
from .setting import Setting
from .source import Call

__all__ = ["MeetExplorer"]

_PAPER_EXAMPLES = {
    f"{F} and {G}": (Family(F), Family(G))
    for F, G in [
        ("{abc, ac}", "{ab, cf}"),
        ("{abc, def}", "{abc, de}"),
        ("{abc, def}", "{a, b, c, d, e, f}"),
        ("{a, b, c}", "{b, c, d}"),
        ("{abc, abd}", "{ab, abd, abcde}"),
        ("{ab, cd}", "{ac, bd}"),
    ]
}
_MOST_EDITABLE_ITEMS = 600


@dataclass(frozen=True)
class _Settings:
    F: Family
    G: Family
    typed: tuple[str, str] | None = None
    words: bool = False
    uploaded: Mapping[str, Family] = field(default_factory=dict)
    owners: tuple[str, ...] = ()
    own: "_Settings | None" = None  # the user's families, set aside while an example shows

    @property
    def example(self) -> str:
        pair = self.F, self.G
        return next((name for name, one in _PAPER_EXAMPLES.items() if one == pair), OWN)

    def texts(self) -> tuple[str, str]:
        mode = "words" if self.words else (self.F | self.G).mode
        return self.typed or (self.F.notation(mode), self.G.notation(mode))


class MeetExplorer(SceneWidget[_Settings]):
    """Step through F ⊓ G and the similarity S(F, G).

    Parameters
    ----------
    F, G : Family, or anything that Family takes
        By default, the paper's first example. A path or DataFrame alone goes to `read_families`.
    step, predict
        The opening step, and whether to ask before each step is revealed.

    Examples
    --------
    >>> MeetExplorer("{abc, ac}", "{ab, cf}", step=1).caption
    'abc ∩ ab = ab, which is new, so it joins F ⊓ G and ‖·‖ grows to 2.'
    """

    _importer = FAMILIES

    F = Setting(convert=Family)
    G = Setting(convert=Family)
    words = Setting(convert=bool)

    def __init__(
        self,
        F: "FamilyLike | Source | None" = None,
        G: FamilyLike | None = None,
        *,
        step: int = 0,
        predict: bool = False,
        **options: Any,
    ) -> None:
        if F is None and G is None:
            F, G = next(iter(_PAPER_EXAMPLES.values()))
        if G is None and is_source(F) and not (isinstance(F, str) and "{" in F):
            settings = _from_file(io.read_families(F))
        elif F is None or G is None:
            raise TypeError("give both families, as in MeetExplorer(F, G), or a file, or nothing")
        else:
            settings = _given(Family(cast(FamilyLike, F)), Family(G))
        super().__init__(settings, step, predict, **options)

    def _record(self, settings: _Settings) -> Scene:
        return meet_scene(settings.F, settings.G)

    def _fields(self, settings: _Settings) -> list[Control]:
        families = settings.F, settings.G
        fields = []
        owners = [
            Control("select", f"owner {name}", f"{name} from", owner, tuple(settings.uploaded))
            for name, owner in zip("FG", settings.owners, strict=False)
        ]
        if settings.typed or sum(len(f) + f.total_items for f in families) <= _MOST_EDITABLE_ITEMS:
            for name, text, family in zip("FG", settings.texts(), families, strict=True):
                fields.append(Control("text", name, name, text, note=_echo(family)))
            fields.append(Control("switch", "words", "Items are words", settings.words))
        menu = Control("select", "example", "Example", settings.example, (*_PAPER_EXAMPLES, OWN))
        return [*fields, *owners, menu, *self._importer.buttons()]

    def _call(self, settings: _Settings) -> Call:
        F, G = settings.F, settings.G
        if (F | G).mode != "letters":
            return Call("ml.MeetExplorer", F, G)
        # words=True parses the texts again, where "ab" would become one word. So it is passed only
        # if no set has two letters.
        call = Call("ml.MeetExplorer", F.notation("letters"), G.notation("letters"))
        return call.unless_empty(words=settings.words and all(len(one) < 2 for one in F | G))

    def _react(self, settings: _Settings, event: Event) -> _Settings:
        match event.name:
            case "F" | "G" if isinstance(event.value, Family):
                return _given(**{"F": settings.F, "G": settings.G, event.name: event.value})
            case "example":
                own = settings if settings.example == OWN else settings.own
                pair = _PAPER_EXAMPLES.get(event.value)
                return _Settings(*pair, own=own) if pair else own or settings
            case "loaded":
                return _from_file(*event.value)
            case "owner F":
                return _from_upload(settings.uploaded, event.value, settings.owners[1])
            case "owner G":
                return _from_upload(settings.uploaded, settings.owners[0], event.value)
        first, second = settings.texts()
        if event.name == "words":
            # A refused text is tried again, since the switch often makes it valid.
            typed = self._refused_text("F") or first, self._refused_text("G") or second
            settings = replace(settings, words=event.value)
        else:
            typed = (event.value, second) if event.name == "F" else (first, event.value)
        # Both texts are parsed again, or a typed "1" would not match the number 1 in the other
        # family.
        F, G = (Family.parse(text, "words" if settings.words else None) for text in typed)
        return replace(settings, F=F, G=G, typed=typed)


def _given(F: Family, G: Family) -> _Settings:
    return _Settings(F, G, words=(F | G).mode == "words")


def _from_file(families: Mapping[Any, Family]) -> _Settings:
    FAMILIES.outcome(families)  # Raises unless there are two to compare.
    uploaded = {str(owner): one for owner, one in families.items() if one.items}
    return _from_upload(uploaded, *list(uploaded)[:2])


def _from_upload(uploaded: Mapping[str, Family], first: str, second: str) -> _Settings:
    return _Settings(uploaded[first], uploaded[second], None, True, uploaded, (first, second))


def _echo(family: Family) -> str:
    size = f"Read as {plural(len(family), 'set')}"
    if family.total_items > 12:
        return f"{size} of {plural(len(family.items), 'different item')}"
    return f"{size}: {family.notation('words')}"
