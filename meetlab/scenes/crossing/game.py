"""Beat the algorithm: a drawing that the student reorders, and the counts to beat."""

from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf, isclose
from typing import NamedTuple

import numpy as np

from meetlab.common.arrays import places
from meetlab.errors import InputError, LimitError, Remedy
from meetlab.labels import LabelGraph, OrderingStep, minimize_crossings
from meetlab.labels.graph import SIDES, Side

from ..fonts import fit
from ..marks import Action, box, text
from ..scene import Panel, Scene, still
from .columns import TONES, Columns
from .run import MOST_DRAWN_EDGES, MOST_DRAWN_NODES, is_small
from .words import crossings, name_of, number, sizes

_BOARD_WIDTH = 200
_HANDLE = {"size": 6, "layer": 0, "width": 0.5, "glide": True, "handle": True}


class Optimum(NamedTuple):
    """The fewest crossings found, and whether it is proved that there can be no fewer."""

    crossings: float
    is_proved: bool

    @classmethod
    def of(cls, start: OrderingStep, fixed: Side | None) -> "Optimum":
        """Solve a graph exactly if that is quick, and else as well as "auto" can."""
        matrix = start.graph.matrix
        # The exact method is tried only on a graph that is small in one of these ways, or it may be
        # slow.
        if fixed or min(matrix.shape) <= 10 or sum(matrix.shape) <= 26 or matrix.nnz <= 45:
            with suppress(LimitError):
                return cls.proved(start, fixed)
        found = minimize_crossings(start.graph, "auto", start, fixed).crossings
        return cls(found, found == 0)

    @classmethod
    def proved(cls, start: OrderingStep, fixed: Side | None) -> "Optimum":
        """Solve a graph exactly, or raise LimitError."""
        return cls(minimize_crossings(start.graph, "exact", start, fixed).crossings, True)


@dataclass(frozen=True)
class Game:
    """The student's drawing, and what the algorithms make of the same start."""

    start: OrderingStep
    fixed: Side | None
    drawing: OrderingStep
    barycenter: float
    optimum: Optimum
    last_move: str = ""

    @classmethod
    def begin(cls, start: OrderingStep, fixed: Side | None, optimum: Optimum | None) -> "Game":
        """Start a game, with the graph's `optimum` if an earlier game found it."""
        if not is_small(start.graph):
            raise LimitError(
                f"playing takes up to {MOST_DRAWN_NODES} nodes a side and {MOST_DRAWN_EDGES} "
                f"edges, not {start.graph!r}",
                "use a smaller graph",
                Remedy("set {}", "play", False),
            )
        barycenter = minimize_crossings(start.graph, "barycenter", start, fixed).crossings
        found, is_proved = optimum or Optimum.of(start, fixed)
        return cls(start, fixed, start, barycenter, Optimum(min(found, barycenter), is_proved))

    def redrawn(self, drawing: OrderingStep) -> "Game":
        """Return the game with a whole drawing of the student's."""
        if self.fixed and getattr(drawing, self.fixed) != getattr(self.start, self.fixed):
            raise InputError(f"must keep the {self.fixed} in their order", argument="drawing")
        return replace(self, drawing=drawing, last_move="")

    def dragged(self, side: Side, node: int, top: float) -> "Game":
        """Return the game after a node's handle is dragged so that its upper edge is at `top`."""
        view, order = _columns(self.start.graph), self.drawing.orders(side)[0]
        others = view.rows[side][order[order != node]]
        first = view.row(side, node, view.top + view.rows[side][node] / 2)[1]
        tops = first + np.cumsum([0, *others])
        here, there = places(order)[node], int(abs(tops - top).argmin())
        if here == there:
            return self
        drawing = self.drawing.reordered(side, np.insert(np.delete(order, here), there, node))
        move = f"{name_of(drawing.graph, side, node)} is now at position {there + 1}. "
        return replace(self, drawing=drawing, last_move=move)


def game_scene(game: Game, table: Panel | None = None) -> Scene:
    """Record the student's drawing, with a handle on each node that may move."""
    step, view = game.drawing, _columns(game.start.graph)
    drawing = Panel("Your drawing", view.right + 5, view.bottom + 4, foot=36, least=(inf, 340))
    drawing.footnote(view.note(step))
    free = [side for side in SIDES if side != game.fixed]
    view.draw(drawing, step, on_handles=free)
    for side in free:
        heights, place = view.heights(step, side), places(step.orders(side)[0])
        # An arrow key must move a node past one neighbour, however tall, and never past two.
        rows = view.rows[side].tolist() or [0]
        nudge = max(min(rows), max(rows) / 2 + 0.5)
        for node, name in enumerate(getattr(step.graph, side)):
            handle = box(*view.row(side, node, heights[node]), "faint", TONES[side], **_HANDLE)
            action = Action("drag", "move", (side, node), (0, nudge))
            tip = f"{name}, {side[:-1]} at position {place[node] + 1}"
            drawing.keep(handle.on(action, tip), key=f"handle {side} {name!r}")
    caption = f"{game.last_move}Your drawing has {crossings(step)}{_verdict(game)}."
    columns = ([panel] for panel in (table, drawing, _scoreboard(game)) if panel)
    scene = still(f"beat the algorithm on {sizes(step.graph)}", caption, *columns)
    scene.subjects[0] = step
    return scene


def _columns(graph: LabelGraph) -> Columns:
    return Columns(graph, name_room=(220, 420), width=350, gaps=(130, inf), corner=(5, 4))


def _scoreboard(game: Game) -> Panel:
    rows = [
        ("You", game.drawing.crossings, "waste"),
        ("Barycenter", game.barycenter, "muted"),
        ("Optimum" if game.optimum.is_proved else "Best known", game.optimum.crossings, "kept"),
    ]
    most = max(game.start.crossings, game.drawing.crossings) or 1
    board = Panel("Scores", _BOARD_WIDTH, 160)
    board.entitle("Crossings")
    for row, (who, count, tone) in enumerate(rows):
        y, shown = 16 + 56 * row, fit(number(count), 90, 20, bold=True)
        board.keep(
            text(0, y, who, 15),
            text(_BOARD_WIDTH - 1, y, shown, 20, tone, number(count), anchor="end", bold=True),
            box(0, y + 14, _BOARD_WIDTH, 10, "faint", layer=1),
            box(0, y + 14, _BOARD_WIDTH * count / most, 10, tone, glide=True),
            key=f"score {row}",
        )
    return board


def _verdict(game: Game) -> str:
    # Sums of fractional weights differ by rounding error from one drawing to another.
    own = game.drawing.crossings
    rivals = game.barycenter, game.optimum.crossings
    behind, to_go = (0 if isclose(own, rival, rel_tol=1e-12) else own - rival for rival in rivals)
    if behind > 0:
        return f", {number(behind)} more than barycenter reaches from the same start"
    standing = f": you {'beat' if behind else 'match'} barycenter"
    best = "the optimum" if game.optimum.is_proved else "the best known drawing"
    if to_go > 0:
        return f"{standing}, and {best} has {number(to_go)} fewer"
    return f"{standing} and {'improve on' if to_go else 'reach'} {best}"
