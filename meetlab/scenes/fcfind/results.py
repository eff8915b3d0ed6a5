"""The concepts that FCFIND has found so far: as a list, and filling in the lattice."""

from typing import Any

from meetlab.common.bits import members
from meetlab.errors import LimitError
from meetlab.fca import Context, Lattice

from ..fonts import text_width, wrap_list
from ..lattice.diagram import Diagram
from ..marks import Action, Mark, box, text
from ..parts import HEAD, spoken_set, title
from ..scene import Panel, Scene

_WIDTH, _LINE, _MOST_LINES = 296, 18, 12
_EXTENT_LEFT, _INTENT_LEFT = 42, 175


class ConceptList:
    """A list that grows as concepts are added."""

    name = "Concepts so far"

    def __init__(self, scene: Scene, context: Context) -> None:
        self.scene, self.context = scene, context
        self.tops = [0.0]  # the top of each row, and last that of the row to come
        scene.keep(
            text(_WIDTH - 30, -13, "Ext", 12, "first", anchor="end", bold=True),
            text(_WIDTH - 4, -13, "Int", 12, "second", anchor="end", bold=True),
            panel=self.name,
        )
        self.set_title("Concepts so far: 0")

    @property
    def count(self) -> int:
        """How many rows it has."""
        return len(self.tops) - 1

    @property
    def panel(self) -> Panel:
        """The panel, once every row is added."""
        height = max(self.tops[-1], _LINE)
        return Panel(self.name, _WIDTH, height, HEAD, least=(_WIDTH, 4 * _LINE), row=_LINE)

    def set_title(self, words: str) -> None:
        """Change the heading."""
        self.scene.keep(title(words), key="concept count", panel=self.name)

    def add(self, tag: str, extent: int, intent: int, tone: str) -> int:
        """Add a row that leads back to the current step, and return its number."""
        objects = list(members(extent, self.context.objects))
        attributes = list(members(intent, self.context.attributes))
        room, top = _WIDTH - _EXTENT_LEFT - 4, self.tops[-1]
        above, below = (
            wrap_list(one, room, 13, _MOST_LINES) or ["∅"] for one in (objects, attributes)
        )
        is_one_line = (
            len(above) == len(below) == 1
            and text_width(above[0], 13) < _INTENT_LEFT - _EXTENT_LEFT - 8
            and text_width(below[0], 13) < _WIDTH - _INTENT_LEFT - 4
        )
        x, start = (_INTENT_LEFT, 0) if is_one_line else (_EXTENT_LEFT, len(above))
        lines = [(_EXTENT_LEFT, n, words, "first") for n, words in enumerate(above)]
        lines += [(x, n, words, "second") for n, words in enumerate(below, start)]
        self.tops.append(top + (start + len(below)) * _LINE)
        row = self._box(self.count - 1, fill="faint" if tone == "kept" else f"{tone}-soft")
        tip = f"{tag}: {spoken_set(objects, 20)}, {spoken_set(attributes, 20)}"
        self.scene.keep(
            row.on(Action("jump", value=len(self.scene.frames)), tip),
            text(_EXTENT_LEFT - 5, top + _LINE / 2, tag, 12, tone, anchor="end", bold=True),
            *(text(x, top + (n + 0.5) * _LINE, words, 13, fill) for x, n, words, fill in lines),
            panel=self.name,
        )
        self._follow(self.count - 1)
        return self.count - 1

    def point_at(self, row: int, tone: str) -> None:
        """Frame a row for this step."""
        self.scene.flash(self._box(row, stroke=tone, width=2, layer=4), panel=self.name)
        self._follow(row)

    def _box(self, row: int, **look: Any) -> Mark:
        top, bottom = self.tops[row : row + 2]
        return box(1, top + 1, _WIDTH - 2, bottom - top - 2, size=4, **look)

    def _follow(self, row: int) -> None:
        self.scene.follow(self.name, 0, sum(self.tops[row : row + 2]) / 2)


class LatticeView:
    """The Hasse diagram, hollow until concepts are found."""

    name = "Lattice"

    def __init__(self, scene: Scene, context: Context) -> None:
        self.scene = scene
        self.place: dict[int, int] = {}
        try:
            lattice = Lattice(context, limit=100_000)
        except LimitError:
            self.panel = Panel(self.name, _WIDTH, 20, HEAD)
            note = text(1, 10, "It has too many concepts to draw.", 13, "muted")
            scene.keep(title("Lattice"), note, panel=self.name)
            return
        self.drawn = drawn = Diagram.of(lattice, _WIDTH, room=0.7)
        count, is_cut = drawn.diagram.count, drawn.diagram.lacks_bottom
        foot, least = 20 * is_cut, (_WIDTH, 170)
        self.panel = Panel(self.name, *drawn.size, HEAD, foot, least, zoomable=True)
        scene.keep(title("Lattice"), *drawn.edges(), *drawn.labels(), panel=self.name)
        scene.follow(self.name, *drawn.centre(0))
        if is_cut:
            part = f"Too large to draw, so its top {count} of {len(lattice):,}"
            scene.keep(text(1, drawn.size[1] + 12, part, 12, "muted"), panel=self.name)
        for concept in range(count):
            self.place[context.object_bits(lattice.concepts[concept].extent)] = concept
            hollow = drawn.node(concept, "paper", "muted", "Not found")
            scene.keep(hollow, key=f"concept {concept}", panel=self.name)

    def fill(self, extent: int, tag: str, tone: str) -> None:
        """Fill in a concept, if it is among those drawn."""
        if (concept := self.place.get(extent)) is not None:
            node = self.drawn.node(concept, f"{tone}-soft", tone, f"Concept {tag}")
            words = "!" if tone == "waste" else tag[1:] if len(tag) <= 3 else "✓"
            number = text(*self.drawn.centre(concept), words, 12, anchor="middle", bold=True)
            self.scene.keep(node, number, key=f"concept {concept}", panel=self.name)

    def point_at(self, extent: int) -> None:
        """Ring a concept for this step."""
        if (concept := self.place.get(extent)) is not None:
            self.scene.flash(self.drawn.ring(concept), panel=self.name)
            self.scene.follow(self.name, *self.drawn.centre(concept))
