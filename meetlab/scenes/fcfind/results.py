"""The concepts that FCFIND has found so far: as a list, and filling in the lattice."""

from meetlab.common.bits import members
from meetlab.errors import LimitError
from meetlab.fca import Context, Lattice

from ..fonts import fit_list
from ..lattice.diagram import MOST_DRAWN_CONCEPTS, Diagram
from ..marks import Action, box, dots, text
from ..parts import heading, spoken_set
from ..scene import WIDTH, Panel, Scene

_ROW = 20


class ConceptList:
    """A scrolling list with `rows` rows, under a heading at (x, y)."""

    panel = "Concepts so far"

    def __init__(
        self, scene: Scene, context: Context, area: tuple[float, float, float, float], rows: int
    ) -> None:
        self.scene, self.context = scene, context
        self.x, self.y, width, height = area
        self.width = width - 12
        self.count = 0
        content = self.width, max(rows, 1) * _ROW + 2
        scene.panels.append(Panel(self.panel, self.x, self.y + 38, width, height - 38, content))
        scene.keep(
            text(self.x + 46, self.y + 28, "Ext", 12, "first", bold=True),
            text(self.x + self.width * 0.58, self.y + 28, "Int", 12, "second", bold=True),
        )
        self.title("Concepts so far: 0")

    def title(self, words: str) -> None:
        """Change the heading."""
        self.scene.keep(heading(self.x, self.y + 9, words), key="concept count")

    def add(self, tag: str, extent: int, intent: int, tone: str) -> int:
        """Add a row that leads back to the current step, and return its number."""
        objects = list(members(extent, self.context.objects))
        attributes = list(members(intent, self.context.attributes))
        top, split = self.count * _ROW + 1, self.width * 0.58
        tip = f"{tag}: {spoken_set(objects, 20)}, {spoken_set(attributes, 20)}"
        row = box(1, top + 1, self.width - 2, _ROW - 2, f"{tone}-soft", size=4)
        self.scene.keep(
            row.on(Action("jump", value=len(self.scene.frames)), tip),
            text(38, top + _ROW / 2, tag, 12, tone, anchor="end", bold=True),
            text(46, top + _ROW / 2, fit_list(objects, split - 52, 13), 13),
            text(
                split, top + _ROW / 2, fit_list(attributes, self.width - split - 4, 13) or "∅", 13
            ),
            panel=self.panel,
        )
        self.scene.follow(self.panel, 0, top)
        self.count += 1
        return self.count - 1

    def point_at(self, row: int, tone: str) -> None:
        """Frame a row for this step."""
        top = row * _ROW + 2
        frame = box(1, top, self.width - 2, _ROW - 2, stroke=tone, width=2, size=4, layer=4)
        self.scene.flash(frame, panel=self.panel)
        self.scene.follow(self.panel, 0, top)


class LatticeView:
    """The Hasse diagram under the rest of the scene, hollow until concepts are found."""

    panel = "Lattice"

    def __init__(self, scene: Scene, context: Context) -> None:
        self.scene = scene
        top = scene.height + 8
        self.place: dict[int, int] = {}
        try:
            lattice = Lattice(context, limit=100_000)
        except LimitError:
            scene.keep(heading(0, top + 9, "The lattice has too many concepts to draw."))
            scene.height = top + 20
            return
        most = None if len(lattice) <= MOST_DRAWN_CONCEPTS else 30
        self.diagram = diagram = Diagram(lattice, "reduced", most, WIDTH - 12)
        zoom = max((WIDTH - 12) / diagram.size[0], 0.85)
        height = min(diagram.size[1] * zoom + 2, 420)
        scene.panels.append(Panel(self.panel, 0, top + 26, WIDTH, height, diagram.size, zoom, True))
        scene.height = top + 26 + height
        part = f": too large to draw, so its top {most} of {len(lattice):,}" if most else ""
        scene.keep(heading(0, top + 9, f"Lattice{part}"))
        scene.keep(*diagram.edges(), panel=self.panel)
        for concept in range(len(diagram.names)):
            self.place[context.object_bits(lattice.concepts[concept].extent)] = concept
            scene.keep(*diagram.labels(concept), panel=self.panel)
            hollow = diagram.node(concept, "paper", "muted", "Not found")
            scene.keep(hollow, key=f"concept {concept}", panel=self.panel)

    def fill(self, extent: int, tag: str, tone: str) -> None:
        """Fill in a concept, if it is among those drawn."""
        if (concept := self.place.get(extent)) is not None:
            node = self.diagram.node(concept, f"{tone}-soft", tone, f"Concept {tag}")
            words = "✗" if tone == "waste" else tag[1:] if len(tag) <= 3 else "✓"
            number = text(*self.diagram.centre(concept), words, 11, anchor="middle", bold=True)
            self.scene.keep(node, number, key=f"concept {concept}", panel=self.panel)

    def point_at(self, extent: int) -> None:
        """Ring a concept for this step."""
        if (concept := self.place.get(extent)) is not None:
            centre = self.diagram.centre(concept)
            self.scene.flash(dots([centre], 13, "now", "ink", width=2, layer=1), panel=self.panel)
            self.scene.follow(self.panel, *centre)
