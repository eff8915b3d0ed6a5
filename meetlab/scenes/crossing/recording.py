"""The scenes of a label graph: a method untangling it, and one drawing by itself."""

from itertools import pairwise

import numpy as np

from meetlab.common.arrays import places
from meetlab.labels import LabelGraph, OrderingStep
from meetlab.labels.graph import Side

from ..fonts import fit, text_width
from ..marks import Mark, line, text
from ..scene import WIDTH, Question, Scene
from .charts import CHART_HEIGHT, Area, Curve, FiedlerPlot, cost_card, rule_card, working_card
from .columns import SCORE_ROOM, Columns, measure
from .matrix import Matrix
from .questions import furthest_mover, place_questions, score_questions, sift_questions
from .run import Run, is_small
from .words import Working, change, crossings, ending, name_of, number, opening, sizes, step_caption

#: The most steps of a run on a large graph that get a picture.
MOST_MATRICES = 24
_TOP, _GUTTER = 38, 14


def crossing_scene(run: Run, fiedler: bool = False) -> Scene:
    """Record a run, with its starting drawing beside it, and the Fiedler plot if asked."""
    return _Recorder(run, fiedler).scene


def drawing_scene(step: OrderingStep) -> Scene:
    """Record one drawing."""
    graph = step.graph
    view: Columns | Matrix
    if is_small(graph):
        measures = measure(graph, 400)
        gap = min(WIDTH - measures.margins, 420)
        view = Columns(graph, measures, (WIDTH - measures.margins - gap) / 2, 0, gap)
    else:
        view = Matrix(graph, 0, 0, WIDTH)
    scene = Scene(sizes(graph), view.bottom + 26)
    scene.keep(*view.marks(step).values(), *view.frame(), _note(view, step))
    scene.end_step(f"{sizes(graph)}, with {crossings(step)}.")
    return scene


def _side_by_side(graph: LabelGraph) -> list[Columns | Matrix]:
    if not is_small(graph):
        width = (WIDTH - _GUTTER) / 2
        return [Matrix(graph, left, _TOP - 10, width) for left in (0, width + _GUTTER)]
    measures = measure(graph, 184)
    width = (WIDTH - _GUTTER - 2 * SCORE_ROOM - 14) / 2
    lefts = 1, width + _GUTTER + SCORE_ROOM + 4
    return [Columns(graph, measures, left, _TOP, width - measures.margins) for left in lefts]


def _note(view: Columns | Matrix, step: OrderingStep) -> Mark:
    return text(0, view.bottom + 15, view.note(step), 12, "muted")


def _title(view: Columns | Matrix, word: str, step: OrderingStep, tone: str = "ink") -> Mark:
    words = fit(f"{word}: {crossings(step)}", WIDTH / 2 - _GUTTER, 15, bold=True)
    half = text_width(words, 15, bold=True) / 2
    left = 0 if view.middle < WIDTH / 2 else WIDTH / 2
    x = min(max(view.middle, left + half), left + WIDTH / 2 - half)
    return text(x, 11, words, 15, tone, anchor="middle", bold=True)


class _Recorder:
    def __init__(self, run: Run, fiedler: bool) -> None:
        self.method, self.steps, graph = run.method, run.trace.steps, run.start.graph
        first, second = _side_by_side(graph)
        self.view: Columns | Matrix = second
        top = self.view.bottom + 38
        scene = self.scene = Scene(f"{run.method} on {sizes(graph)}", top + CHART_HEIGHT)
        chart_width = 215 if fiedler else 340
        unit = {"auto": "phase", "spectral": "step", "exact": "step"}.get(run.method, "sweep")
        self.curve = Curve(Area(0, top, chart_width), run.trace, unit)
        self.card = Area(470, top, WIDTH - 470) if fiedler else Area(375, top, WIDTH - 375)
        plotted: Side = "labels" if run.fixed == "objects" else "objects"
        self.plot = FiedlerPlot(Area(232, top, 222), graph, plotted) if fiedler else None
        self.drawn: dict[str, Mark] = {}
        self.reached = 0

        scene.keep(*first.frame(), *self.view.frame(), _title(first, "Before", run.start))
        for key, mark in first.marks(run.start).items():
            scene.keep(mark, key=f"before {key}")
        scene.keep(line([(0, top - 8), (WIDTH, top - 8)], "faint", width=2), *self.curve.frame)
        scene.keep(*(self.plot.frame if self.plot else ()))
        if isinstance(first, Columns):
            x = first.outwards("labels", first.measures.reach("labels")) + _GUTTER / 2
            scene.keep(line([(x, 0), (x, first.bottom)], "faint", width=2))
        self._draw(0)
        self._end_with_rule(opening(run))
        if isinstance(self.view, Columns):
            self._node_by_node(self.view)
        else:
            self._in_outline()
        self._advance(len(self.steps) - 1)
        best = self.steps.index(run.trace.best)
        self._draw(best, is_result=True)
        if run.method != "spectral":
            scene.keep(self.curve.best(best))
        self._end_with_rule(ending(run))

    def _advance(self, index: int) -> None:
        if index > self.reached:
            self.scene.keep(self.curve.stretch(self.reached, index))
            self.reached = index

    def _draw(self, index: int, is_result: bool = False) -> None:
        """Bring the right-hand drawing and the charts to a step, sending only what changes."""
        step = self.steps[index]
        self._advance(index)
        marks = self.view.marks(step)
        word, tone = ("After", "kept") if is_result else ("Now", "ink")
        marks["title"], marks["note"] = _title(self.view, word, step, tone), _note(self.view, step)
        marks["point"] = self.curve.dot(index, "kept" if is_result else "waste")
        if self.plot:
            marks["correlation"], marks["fiedler"] = self.plot.marks(step)
        # A matrix names different labels in different orders; the others are blanked.
        marks |= {key: old._replace(text="") for key, old in self.drawn.items() if key not in marks}
        for key, mark in marks.items():
            if self.drawn.get(key) != mark:
                self.scene.keep(mark, key=key)
        self.drawn = marks

    def _end_with_rule(self, caption: str, *questions: Question) -> None:
        self.scene.flash(*rule_card(self.card, self.method), key="rule")
        self.scene.end_step(caption, questions)

    def _in_outline(self) -> None:
        """Show the first steps, in which most changes, and then ever fewer."""
        shown = np.arange(1, len(self.steps))
        if len(shown) > MOST_MATRICES:
            shown = np.unique(np.geomspace(1, shown[-1], MOST_MATRICES).round().astype(int))
        for previous, index in pairwise([0, *shown.tolist()]):
            before, step = self.steps[previous], self.steps[index]
            self._draw(index)
            skipped = f"Skipping ahead to sweep {step.sweep}: {change(before, step)}."
            is_next = index == previous + 1
            self._end_with_rule(step_caption(self.method, before, step) if is_next else skipped)

    def _node_by_node(self, view: Columns) -> None:
        for index, (before, step) in enumerate(pairwise(self.steps), 1):
            if step.kind == "sort" and step.side:
                self._sort(view, index, step.side)
            elif step.kind == "sift" and step.side:
                self._sift(view, index, step.side)
            elif self.method == "spectral":
                self._spectral(view, index)
            else:
                self._draw(index)
                self._end_with_rule(step_caption(self.method, before, step))

    def _sort(self, view: Columns, index: int, side: Side) -> None:
        """Work out every node in the first sweep; later, only the one that will move furthest."""
        scene, before, step = self.scene, self.steps[index - 1], self.steps[index]
        order, mover = before.orders(side)[0].tolist(), furthest_mover(before, step, side)
        workings = {node: Working.of(self.method, before, step, node) for node in order}

        def scores(at: OrderingStep, nodes: list[int]) -> dict[str, Mark]:
            y = view.heights(at, side)
            word = "mean" if self.method == "barycenter" else "median"
            return {"margin": view.margin_heading(side, word)} | {
                f"score {side} {n}": view.score(side, y[n], one.score, tip=one.sentence())
                for n in nodes
                if (one := workings[n]).positions
            }

        explained = order if step.sweep == 1 else [] if mover is None else [mover]
        known: list[int] = [] if step.sweep == 1 else [node for node in order if node != mover]
        for node in explained:
            spotlight = view.spotlight(before, side, node)
            self._preview(*spotlight, *scores(before, known).values())
            known.append(node)
            self._flash(scores(before, known))
            scene.flash(*spotlight, *working_card(self.card, workings[node]))
            again = f"Sweep {step.sweep} scores the {side} again. " if step.sweep > 1 else ""
            scene.end_step(again + workings[node].sentence(), score_questions(workings[node]))
        questions = []
        if mover is not None:
            self._preview(*view.spotlight(before, side, mover), *scores(before, order).values())
            questions = place_questions(before, step, side, mover, self.method)
        self._draw(index)
        self._flash(scores(step, order))
        self._end_with_rule(step_caption(self.method, before, step), *questions)

    def _sift(self, view: Columns, index: int, side: Side) -> None:
        """Show every node's costs in the first sweep; later, only those of a node that moves."""
        scene, before, step = self.scene, self.steps[index - 1], self.steps[index]
        node = getattr(step.graph, side).index(step.node)
        here, best = (int(places(one.orders(side)[0])[node]) for one in (before, step))
        if here == best and step.sweep > 1:
            return
        name, costs = name_of(step.graph, side, node), step.costs
        margin = [
            view.score(side, y, cost, "kept" if place == best else "muted")
            for place, (y, cost) in enumerate(zip(view.slots(side), costs, strict=True))
        ]
        margin.append(view.margin_heading(side, "cost"))
        self._preview(*view.spotlight(before, side, node))
        scene.flash(*view.spotlight(before, side, node))
        scene.flash(*margin, key=f"costs {side}")
        scene.flash(*cost_card(self.card, name, costs, here, best))
        tried = f"Sweep {step.sweep} tries {name} at every position"
        found = f"position {best + 1} gives the fewest crossings, {number(costs[best])}"
        if here == best:
            self._draw(index)
            found = f"none beats position {here + 1}, so it stays"
        scene.end_step(f"{tried}: {found}.", sift_questions(name, costs, here, best))
        if here != best:
            self._draw(index)
            scene.flash(*margin, key=f"costs {side}")
            scene.flash(*view.spotlight(step, side, node)[:1])
            scene.flash(*cost_card(self.card, name, costs, best, best))
            scene.end_step(
                f"{name} moves from position {here + 1} to {best + 1}: {change(before, step)}."
            )

    def _spectral(self, view: Columns, index: int) -> None:
        before, step = self.steps[index - 1], self.steps[index]
        scored = step.score_arrays

        def values(at: OrderingStep) -> dict[str, Mark]:
            words = {f"margin {side}": view.margin_heading(side, "value") for side in scored}
            return words | {
                f"score {side} {node}": view.score(side, y, round(value, 12))
                for side, scores in scored.items()
                for node, (y, value) in enumerate(zip(view.heights(at, side), scores, strict=True))
                if not np.isnan(value)
            }

        self._flash(values(before))
        self._end_with_rule(
            "Each node gets its Fiedler value, which depends on the edges alone and not on the "
            "drawing; nodes that share neighbours get close values."
        )
        side, questions = step.side or "objects", []
        if (mover := furthest_mover(before, step, side)) is not None:
            self._preview(*view.spotlight(before, side, mover), *values(before).values())
            questions = place_questions(before, step, side, mover, "Fiedler value")
        self._draw(index)
        self._flash(values(step))
        self._end_with_rule(step_caption(self.method, before, step), *questions)

    def _preview(self, *marks: Mark) -> None:
        self.scene.preview(*marks, *rule_card(self.card, self.method))

    def _flash(self, marks: dict[str, Mark]) -> None:
        for key, mark in marks.items():
            self.scene.flash(mark, key=key)
