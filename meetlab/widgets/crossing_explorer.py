"""The widget for crossing minimization."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, cast

import numpy as np

from meetlab import io
from meetlab.common.arrays import places
from meetlab.common.names import Name
from meetlab.errors import LimitError, check_choice
from meetlab.io.files import Source
from meetlab.labels import METHODS, Drawing, LabelGraph, OrderingStep
from meetlab.labels.drawing import Start, start_step
from meetlab.labels.graph import SIDES, Side
from meetlab.scenes.crossing.edges import edge_table
from meetlab.scenes.crossing.game import Game, Optimum, game_scene
from meetlab.scenes.crossing.recording import crossing_scene
from meetlab.scenes.crossing.run import Run, is_small
from meetlab.scenes.scene import Scene

from ._importing.importers import GRAPHS
from ._table_editing import MOST_CELLS, TABLE_EDITS, Table, carried, table_fields
from .base import SceneWidget
from .controls import UNDO, Control, Event
from .setting import Setting
from .source import Call

__all__ = ["CrossingExplorer"]

# In this order barycenter improves for two sweeps and then sticks short of the optimum.
_EXAMPLE = LabelGraph(
    {
        "Alien": ["Horror", "Sci-Fi"],
        "Shrek": ["Comedy", "Family", "Romance"],
        "Gremlins": ["Horror", "Comedy"],
        "Psycho": ["Horror"],
        "Titanic": ["Romance"],
        "Grease": ["Comedy", "Romance"],
        "E.T.": ["Sci-Fi", "Family"],
    },
    labels=["Horror", "Family", "Comedy", "Romance", "Sci-Fi"],
)


@dataclass(frozen=True)
class _Settings:
    run: Run
    fiedler: bool
    play: bool = False
    # Kept while `play` is off, so that looking at a method loses no moves.
    game: Game | None = None
    shuffles: int = 0
    edit: bool = False

    @property
    def start(self) -> tuple[tuple[Name, ...], tuple[Name, ...]]:
        return self.run.start.objects, self.run.start.labels

    @property
    def own(self) -> OrderingStep | None:
        """The student's drawing. After a move it stays hers, whatever method she looks at."""
        game = self.game
        if game and game.start is self.run.start and (self.play or game.drawing is not game.start):
            return game.drawing
        return None

    @property
    def drawing(self) -> Drawing:
        """The student's drawing, or the one that the method ends on."""
        return (self.own or self.run.trace.best).drawing

    def starting(self, start: OrderingStep, **changes: Any) -> "_Settings":
        can_play = self.play and is_small(start.graph)
        return replace(self, run=replace(self.run, start=start), **changes).playing(can_play)

    def drawn(self, drawing: OrderingStep) -> "_Settings":
        game = cast(Game, self.playing(True).game)
        return replace(self, game=game.redrawn(drawing))

    def playing(self, play: bool) -> "_Settings":
        game, start = self.game, self.run.start
        if play and (game is None or game.start is not start):
            game = Game.begin(start, self.run.fixed, game.optimum if game else None)
        return replace(self, play=play, game=game)


class CrossingExplorer(SceneWidget[_Settings]):
    """Step through a method that untangles a label graph, or try to beat it.

    Parameters
    ----------
    graph : LabelGraph or anything that it takes, or a path for `read_label_graph`
        By default, seven films and their genres. A large graph shows as its matrix.
    method, start, fixed
        As in `minimize_crossings`.
    fiedler : bool
        Plot each object's position against its Fiedler value, with their rank correlation.
    play : bool
        Let the student reorder the nodes, against barycenter and the optimum.
    edit : bool
        Show the edges as a table, in which they and the nodes can be added and removed.
    drawing : Drawing or (objects, labels), optional
        The student's own drawing. When read, it is the method's result until she has one.
    step, predict
        The opening step, and whether to ask before each step is revealed.

    Examples
    --------
    >>> g = LabelGraph({"Alien": ["Horror", "SF"], "Psycho": ["Horror"], "Solaris": ["SF"]})
    >>> CrossingExplorer(g, step=1).caption
    'The labels of Alien are at positions 1, 2, so its barycenter is (1 + 2) / 2 = 1.5.'
    >>> CrossingExplorer(g).drawing.objects
    ('Psycho', 'Alien', 'Solaris')
    """

    _importer = GRAPHS
    _edits = *TABLE_EDITS, "move", "drawing", "reshuffle", "loaded", "graph", "start"

    graph = Setting("run.start.graph")
    method = Setting("run.method")
    start = Setting()
    fixed = Setting("run.fixed")
    fiedler = Setting(convert=bool)
    play = Setting(convert=bool)
    edit = Setting(convert=bool)
    drawing = Setting()

    def __init__(
        self,
        graph: "LabelGraph | Source | None" = None,
        method: str = "barycenter",
        *,
        start: Start = None,
        fixed: Side | None = None,
        fiedler: bool = False,
        play: bool = False,
        step: int = 0,
        predict: bool = False,
        **options: Any,
    ) -> None:
        # The method is checked here, since with play=True nothing runs it yet.
        check_choice(method, "method", METHODS)
        graph = io.read_label_graph(graph) if isinstance(graph, str | PathLike) else graph
        first = start_step(_EXAMPLE if graph is None else cast(LabelGraph, graph), start)
        settings = _Settings(Run(first, method, fixed), fiedler).playing(play)
        super().__init__(settings, step, predict, **options)

    def _record(self, settings: _Settings) -> Scene:
        table = edge_table(settings.run.start.graph) if settings.edit else None
        if settings.play and settings.game:
            return game_scene(settings.game, table)
        return crossing_scene(settings.run, settings.fiedler, table)

    def _fields(self, settings: _Settings) -> list[Control]:
        play = Control("switch", "play", "Beat the algorithm", settings.play)
        edit = Control("switch", "edit", "Edit graph", settings.edit)
        fiedler = Control("switch", "fiedler", "Fiedler plot", settings.fiedler)
        hint = Control("hint", "hint", "Drag a name up or down, or Tab to it and press ↑ or ↓.")
        prove = Control("button", "prove", "Find the optimum")
        is_in_doubt = settings.play and settings.game and not settings.game.optimum.is_proved
        graph = settings.run.start.graph
        return [
            Control("select", "method", "Method", settings.run.method, METHODS),
            *([play] if is_small(graph) else []),
            *([edit] if is_small(graph) or settings.edit else []),
            *([] if settings.play else [fiedler]),
            Control("button", "reshuffle", "Reshuffle"),
            UNDO,
            *self._importer.buttons(),
            *_download(graph, self._scene.subjects),
            # These come and go, so they stand last, where they move no other control.
            *(table_fields("label") if settings.edit else []),
            *([prove] if is_in_doubt else []),
            *([hint] if settings.play else []),
        ]

    def _call(self, settings: _Settings) -> Call:
        run, graph, own = settings.run, settings.run.start.graph, settings.own
        weights, names = iter(graph.matrix.data), map(graph.labels_of, graph.objects)
        weighted = ({label: next(weights) for label in row} for row in names)
        rows = map(list, names) if (graph.matrix.data == 1).all() else weighted
        written = Call("ml.LabelGraph", zip(graph.objects, rows, strict=True), list(graph.labels))
        return Call("ml.CrossingExplorer", written, run.method).unless_empty(
            start=settings.start != (graph.objects, graph.labels) and settings.start,
            fixed=run.fixed,
            fiedler=settings.fiedler,
            play=settings.play,
            edit=settings.edit,
            drawing=own and own is not run.start and (own.objects, own.labels),
        )

    def _restored(self, settings: _Settings, earlier: _Settings) -> _Settings:
        game = earlier.game if earlier.run.fixed == settings.run.fixed else None
        return settings.starting(earlier.run.start, game=game)

    def _react(self, settings: _Settings, event: Event) -> _Settings:
        run = settings.run
        match event.name, event.value:
            case "move", (side, node) if settings.game:
                game = settings.game.dragged(side, node, event.y)
                return settings if game is settings.game else replace(settings, game=game)
            case "prove", _ if settings.game:
                try:
                    optimum = Optimum.proved(run.start, run.fixed)
                except LimitError:
                    raise LimitError("this graph is too large for the exact method") from None
                return replace(settings, game=replace(settings.game, optimum=optimum))
            case "method", method:
                return replace(settings, run=replace(run, method=method), play=False)
            case "play", play:
                return settings.playing(play)
            case "reshuffle", _:
                seed = settings.shuffles + 1
                return settings.starting(_shuffled(run.start, run.fixed, seed), shuffles=seed)
            case "drawing", drawing:
                return settings.drawn(start_step(run.start.graph, drawing))
            case edit, _ if edit in TABLE_EDITS:
                graph = LabelGraph.from_matrix(*_table(run.start.graph).edited(event))
                edited = settings.starting(_carried(run.start, graph), game=None)
                # An edit that makes the graph too large to play is refused, to keep the game.
                edited = edited.playing(settings.play)
                own = settings.own
                has_moved = own is not run.start and is_small(graph)
                return edited.drawn(_carried(own, graph)) if own and has_moved else edited
            case ("graph", given) | ("loaded", [given]):
                return settings.starting(start_step(given, None), game=None, shuffles=0)
            case "start", start:
                return settings.starting(start_step(run.start.graph, start))
            case "fixed", side:
                fixed = replace(settings, run=replace(run, fixed=side))
                return fixed.starting(run.start, game=None)
        return replace(settings, **{event.name: event.value})


def _table(graph: LabelGraph) -> Table:
    if len(graph.objects) * len(graph.labels) > MOST_CELLS:
        raise LimitError(f"a graph can be edited here up to {MOST_CELLS:,} pairs of nodes")
    return Table(graph.matrix.toarray(), graph.objects, graph.labels)


def _carried(step: OrderingStep, graph: LabelGraph) -> OrderingStep:
    """Return a drawing of an edited graph, in which the nodes that remain keep their order."""
    objects = carried(step.objects, step.graph.objects, graph.objects)
    labels = carried(step.labels, step.graph.labels, graph.labels)
    return start_step(graph, (objects, labels))


def _download(graph: LabelGraph, drawn: Mapping[int, OrderingStep]) -> list[Control]:
    """Return the button that saves the graph, in the order of the drawing that is on screen."""
    if len(graph.objects) * len(graph.labels) > MOST_CELLS:
        return []
    first, cells = drawn[0], _table(graph).cells
    table = Table(cells[first.object_order][:, first.label_order], first.objects, first.labels)
    row, column = places(first.object_order), places(first.label_order)
    orders = [
        (step, row[one.object_order].tolist(), column[one.label_order].tolist())
        for step, one in drawn.items()
    ]
    return [table.download("graph.csv", orders)]


def _shuffled(step: OrderingStep, fixed: Side | None, seed: int) -> OrderingStep:
    rng = np.random.default_rng(seed)
    objects, labels = (
        step.orders(side)[0] if side == fixed else rng.permutation(step.orders(side)[0])
        for side in SIDES
    )
    return OrderingStep(step.graph, objects, labels)
