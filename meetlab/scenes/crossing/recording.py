"""The scenes of a label graph: a method untangling it, and one drawing by itself."""

from itertools import pairwise

import numpy as np

from meetlab.common.arrays import places
from meetlab.labels import LabelGraph, OrderingStep
from meetlab.labels.graph import Side

from ..fonts import fit
from ..marks import Mark, text
from ..parts import HEAD, paragraph, title
from ..scene import NARROW, WIDTH, Panel, Question, Scene
from .charts import CHART_HEIGHT, Curve, FiedlerPlot, cost_card, rule_card, working_card
from .columns import SCORE_ROOM, Columns, measure
from .matrix import Matrix
from .questions import furthest_mover, place_questions, score_questions, sift_questions
from .run import Run, is_small
from .words import Working, change, crossings, ending, name_of, number, opening, sizes, step_caption

#: The most steps of a run on a large graph that get a picture.
MOST_MATRICES = 24
BEFORE, _NOW, _CARD, _CURVE, _PLOT = "Before", "Now", "Working", "Crossings", "Fiedler plot"
# The two drawings and the charts are sized to stand side by side in this width.
_ROOM = 880
# With names up to this wide in one drawing, everything still fits a projector of 1280 × 720.
_MOST_NAME_ROOM = 218
_TOP, _MARGIN = 14, SCORE_ROOM + 2


def crossing_scene(run: Run, fiedler: bool = False) -> Scene:
    """Record a run, with its starting drawing beside it, and the Fiedler plot if asked."""
    return _Recorder(run, fiedler).scene


def drawing_scene(step: OrderingStep) -> Scene:
    """Record one drawing."""
    graph = step.graph
    view: Columns | Matrix
    if is_small(graph):
        measures = measure(graph, 400, 400)
        gap = min(max(WIDTH - measures.margins, 200), 420)
        view = Columns(graph, measures, max(WIDTH - measures.margins - gap, 0) / 2, 0, gap)
    else:
        view = Matrix(graph, 0, 0, WIDTH)
    width = max(view.right + 1, WIDTH)
    scene = Scene(sizes(graph), view.bottom + 26, width)
    note = text(0, view.bottom + 15, view.note(step), 12, "muted")
    scene.keep(*view.marks(step).values(), note)
    scene.end_step(f"{sizes(graph)}, with {crossings(step)}.")
    return scene


def _before_and_now(graph: LabelGraph) -> list[Columns | Matrix]:
    """Return two views of a graph. The second has room for numbers in its margins."""
    if not is_small(graph):
        return [Matrix(graph, 0, 0, 325)] * 2
    measures = measure(graph, 160, _MOST_NAME_ROOM)
    gap = max(280 - measures.margins, 100)
    return [Columns(graph, measures, left, _TOP, gap) for left in (1, _MARGIN)]


def _title(panel: Panel, word: str, step: OrderingStep, tone: str = "ink") -> Mark:
    return title(fit(f"{word}: {crossings(step)}", panel.width - 2, 14, bold=True), tone)


class _Recorder:
    def __init__(self, run: Run, fiedler: bool) -> None:
        self.method, self.steps, graph = run.method, run.trace.steps, run.start.graph
        first, second = _before_and_now(graph)
        self.view: Columns | Matrix = second
        scene = self.scene = Scene(f"{run.method} on {sizes(graph)}")
        height, right = second.bottom + 2, second.right + _MARGIN * isinstance(second, Columns)
        before = Panel(
            BEFORE, first.right + 1, height, HEAD, 0, (NARROW, 250), minor=True, twin=_NOW
        )
        self.now = Panel(_NOW, right, height, HEAD, 0, (NARROW + 2 * _MARGIN, 250), twin=BEFORE)
        self.chart_width = min(max(_ROOM - before.width - self.now.width, 230), NARROW)
        names = _CARD, _CURVE, *[_PLOT] * fiedler
        charts = [Panel(name, self.chart_width, CHART_HEIGHT, HEAD) for name in names]
        scene.columns = [[before], [self.now], [*charts[:-1], charts[-1]._replace(foot=56)]]

        unit = {"auto": "phase", "spectral": "step", "exact": "step"}.get(run.method, "sweep")
        self.curve = Curve(self.chart_width, run.trace, unit)
        plotted: Side = "labels" if run.fixed == "objects" else "objects"
        self.plot = FiedlerPlot(self.chart_width, graph, plotted) if fiedler else None
        self.drawn: dict[str, Mark] = {}
        self.reached = 0

        scene.keep(_title(before, "Before", run.start), panel=BEFORE)
        for key, mark in first.marks(run.start).items():
            scene.keep(mark, key=f"before {key}", panel=BEFORE)
        note = paragraph(
            1, CHART_HEIGHT + 15, first.note(run.start), self.chart_width - 2, 12, 3, "muted"
        )
        scene.keep(*note, panel=names[-1])
        scene.keep(*self.curve.frame, panel=_CURVE)
        scene.keep(*(self.plot.frame if self.plot else ()), panel=_PLOT)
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
            scene.keep(self.curve.best(best), panel=_CURVE)
        self._end_with_rule(ending(run))

    def _advance(self, index: int) -> None:
        if index > self.reached:
            self.scene.keep(self.curve.stretch(self.reached, index), panel=_CURVE)
            self.reached = index

    def _draw(self, index: int, is_result: bool = False) -> None:
        """Bring the drawing and the charts to a step, sending only what changes."""
        step = self.steps[index]
        self._advance(index)
        marks = self.view.marks(step)
        word, tone = ("After", "kept") if is_result else ("Now", "ink")
        marks["title"] = _title(self.now, word, step, tone)
        self.scene.subjects[len(self.scene.frames)] = step
        point = self.curve.dot(index, "kept" if is_result else "waste")
        self.scene.keep(point, key="point", panel=_CURVE)
        if self.plot:
            self.scene.keep(*self.plot.marks(step), key="fiedler", panel=_PLOT)
        # A matrix names only some labels, which change with the order. Names no longer shown are
        # blanked.
        marks |= {key: old._replace(text="") for key, old in self.drawn.items() if key not in marks}
        for key, mark in marks.items():
            if self.drawn.get(key) != mark:
                self.scene.keep(mark, key=key, panel=_NOW)
        self.drawn = marks

    def _end_with_rule(self, caption: str, *questions: Question) -> None:
        self.scene.flash(*rule_card(self.chart_width, self.method), key="rule", panel=_CARD)
        self.scene.end_step(caption, questions)

    def _in_outline(self) -> None:
        """Record a sample of the steps: most from the start, where the drawing changes most."""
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
        """Show each node's working in the first sweep, and later only the furthest mover's."""
        scene, before, step = self.scene, self.steps[index - 1], self.steps[index]
        order, mover = before.orders(side)[0].tolist(), furthest_mover(before, step, side)
        workings = Working.of_side(self.method, before, step)

        word = "mean" if self.method == "barycenter" else "median"
        sentences = {node: working.sentence() for node, working in workings.items()}

        def scores(at: OrderingStep, nodes: list[int]) -> dict[str, Mark]:
            y = view.heights(at, side).tolist()
            return {"margin": view.margin_heading(side, word)} | {
                f"score {side} {n}": view.score(side, y[n], workings[n].score, tip=sentences[n])
                for n in nodes
                if workings[n].positions
            }

        explained = order if step.sweep == 1 else [] if mover is None else [mover]
        known: list[int] = [] if step.sweep == 1 else [node for node in order if node != mover]
        for node in explained:
            spotlight = self._spotlight(view, before, side, node)
            self._preview(*spotlight, *scores(before, known).values())
            known.append(node)
            self._flash(scores(before, known))
            scene.flash(*spotlight, panel=_NOW)
            scene.flash(*working_card(self.chart_width, workings[node]), panel=_CARD)
            again = f"Sweep {step.sweep} scores the {side} again. " if step.sweep > 1 else ""
            scene.end_step(again + sentences[node], score_questions(workings[node]))
        questions = []
        if mover is not None:
            self._preview(
                *self._spotlight(view, before, side, mover), *scores(before, order).values()
            )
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
            for place, (y, cost) in enumerate(
                zip(view.slots(step, side).tolist(), costs, strict=True)
            )
        ]
        margin.append(view.margin_heading(side, "cost"))
        self._preview(*self._spotlight(view, before, side, node))
        scene.flash(*view.spotlight(before, side, node), panel=_NOW)
        scene.flash(*margin, key=f"costs {side}", panel=_NOW)
        scene.flash(*cost_card(self.chart_width, name, costs, here, best), panel=_CARD)
        tried = f"Sweep {step.sweep} tries {name} at every position"
        found = f"position {best + 1} gives the fewest crossings, {number(costs[best])}"
        if here == best:
            self._draw(index)
            found = f"none beats position {here + 1}, so it stays"
        scene.end_step(f"{tried}: {found}.", sift_questions(name, costs, here, best))
        if here != best:
            self._draw(index)
            scene.flash(*margin, key=f"costs {side}", panel=_NOW)
            scene.flash(self._spotlight(view, step, side, node)[0], panel=_NOW)
            scene.flash(*cost_card(self.chart_width, name, costs, best, best), panel=_CARD)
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
            self._preview(*self._spotlight(view, before, side, mover), *values(before).values())
            questions = place_questions(before, step, side, mover, "Fiedler value")
        self._draw(index)
        self._flash(values(step))
        self._end_with_rule(step_caption(self.method, before, step), *questions)

    def _preview(self, *marks: Mark) -> None:
        self.scene.preview(*marks, panel=_NOW)
        self.scene.preview(*rule_card(self.chart_width, self.method), panel=_CARD)

    def _spotlight(self, view: Columns, step: OrderingStep, side: Side, node: int) -> list[Mark]:
        """Return the highlight on a node, and scroll to it."""
        self.scene.follow(_NOW, view.x[side], view.heights(step, side)[node])
        return view.spotlight(step, side, node)

    def _flash(self, marks: dict[str, Mark]) -> None:
        for key, mark in marks.items():
            self.scene.flash(mark, key=key, panel=_NOW)
