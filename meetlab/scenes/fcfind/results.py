"""The list of the concepts that FCFIND has found so far."""

from meetlab.common.bits import members
from meetlab.fca import Context

from ..fonts import text_width, wrap_list
from ..listing import Listing
from ..marks import Action, text
from ..parts import spoken_set

_WIDTH, _LINE, _MOST_LINES = 296, 18, 12
_EXTENT_LEFT, _INTENT_LEFT = 42, 175


class ConceptList(Listing):
    """A list that grows as concepts are added."""

    def __init__(self, context: Context) -> None:
        super().__init__("Concepts so far", _WIDTH, _LINE, least=(_WIDTH, 4 * _LINE), row=_LINE)
        self.context = context
        self.entitle("Concepts so far: 0")
        self.keep(text(_WIDTH - 30, -13, "Ext", 12, "first", anchor="end", bold=True))
        self.keep(text(_WIDTH - 4, -13, "Int", 12, "second", anchor="end", bold=True))

    def add(self, tag: str, extent: int, intent: int, tone: str, step: int) -> None:
        """Add a card that leads back to a step."""
        objects = list(members(extent, self.context.objects))
        attributes = list(members(intent, self.context.attributes))
        room = _WIDTH - _EXTENT_LEFT - 4
        above = wrap_list(objects, room, 13, _MOST_LINES) or ["∅"]
        below = wrap_list(attributes, room, 13, _MOST_LINES) or ["∅"]
        self.start_card()
        self.put(_EXTENT_LEFT - 5, tag, 12, tone, anchor="end", bold=True)
        has_room = text_width(" ".join(above), 13) < _INTENT_LEFT - _EXTENT_LEFT - 8
        is_one_line = has_room and text_width(" ".join(below), 13) < _WIDTH - _INTENT_LEFT - 4
        self.write(_EXTENT_LEFT, above, 13, "first")
        self.skip(-_LINE if is_one_line else 0)
        self.write(_INTENT_LEFT if is_one_line else _EXTENT_LEFT, below, 13, "second")
        card = self.card("faint" if tone == "kept" else f"{tone}-soft")
        tip = f"{tag}: {spoken_set(objects, 20)}, {spoken_set(attributes, 20)}"
        self.keep(card.on(Action("jump", value=step), tip))
        self.show_card()
