"""The scenes of a label graph: a method untangling it, and one drawing by itself."""

from itertools import pairwise
from math import inf

import numpy as np

from meetlab.common.arrays import places
from meetlab.labels import LabelGraph
from meetlab.labels import OrderingStep as Step
from meetlab.labels.graph import Side

from ..fonts import fit
from ..marks import Mark
from ..parts import HEAD
from ..scene import NARROW, WIDTH, Panel, Question, Scene, still
from .charts import CHART_HEIGHT, Curve, FiedlerPlot, cost_card, rule_card, working_card
from .columns import SCORE_ROOM, Columns, Scores
from .matrix import Matrix
from .questions import furthest_mover, place_questions, score_questions, sift_questions
from .run import Run, is_small
from .words import Working, change, crossings, ending, name_of, number, opening, sizes, step_caption

#: The most steps of a run on a large graph that get a picture.
MOST_MATRICES = 24
# The two drawings and the charts are sized to stand side by side in this width.
_ROOM = 880
# The usual and the most room for names. With the most, all still fits a projector of 1280 × 720.
_NAME_ROOM = 160, 218
_TOP, _MARGIN = 14, SCORE_ROOM + 2


def crossing_scene(run: Run, fiedler: bool = False, table: Panel | None = None) -> Scene:
    """Record a run beside its starting drawing, or a `table`, and the Fiedler plot if asked."""
    return _Recorder(run, fiedler, table).scene


def drawing_scene(step: Step) -> Scene:
    """Record one drawing."""
    graph = step.graph
    view: Columns | Matrix
    if is_small(graph):
        view = Columns(graph, name_room=(400, 400), width=WIDTH, gaps=(200, 420), corner=(0, 0))
    else:
        view = Matrix(graph, WIDTH)
    panel = Panel("Drawing", max(view.right + 1, WIDTH), view.bottom + 3)
    view.draw(panel, step)
    panel.footnote(view.note(step))
    return still(sizes(graph), f"{sizes(graph)}, with {crossings(step)}.", [panel])


def _before_and_now(graph: LabelGraph) -> list[Columns | Matrix]:
    """Return two views of a graph. The second has room for numbers in its margins."""
    if not is_small(graph):
        return [Matrix(graph, 325)] * 2
    return [Columns(graph, _NAME_ROOM, 280, (100, inf), (left, _TOP)) for left in (1, _MARGIN)]


def _entitle(panel: Panel, word: str, step: Step, tone: str = "ink") -> None:
    panel.entitle(fit(f"{word}: {crossings(step)}", panel.width - 2, 14, bold=True), tone)


class _Recorder:
    def __init__(self, run: Run, fiedler: bool, table: Panel | None) -> None:
        self.method, self.steps, graph = run.method, run.trace.steps, run.start.graph
        first, view = _before_and_now(graph)
        self.view = view
        height = view.bottom + 2
        before = Panel("Before", first.right + 1, height, least=(NARROW, 250), twin="Now")
        before.minor = True
        right = view.right + _MARGIN * isinstance(view, Columns)
        self.now = Panel("Now", right, height, least=(NARROW + 2 * _MARGIN, 250), twin="Before")
        width = min(max(_ROOM - before.width - right, 230), NARROW)
        self.card = Panel("Working", width, CHART_HEIGHT, HEAD)
        self.rule = rule_card(width, run.method)
        unit = {"auto": "phase", "spectral": "step", "exact": "step"}.get(run.method, "sweep")
        self.curve = Curve(width, self.steps, unit)
        plotted: Side = "labels" if run.fixed == "objects" else "objects"
        self.plots = [FiedlerPlot(width, graph, plotted)] if fiedler else []
        charts = [self.card, self.curve, *self.plots]
        self.scene = Scene(f"{run.method} on {sizes(graph)}")
        self.scene.columns = [[table or before], [self.now], charts]

        _entitle(before, "Before", run.start)
        first.draw(before, run.start)
        charts[-1].footnote(first.note(run.start))
        self._draw(self.steps[0])
        self._end_with_rule(opening(run))
        if isinstance(view, Columns):
            self._node_by_node(view)
        else:
            self._in_outline()
        self.curve.reach(self.steps[-1])
        self._draw(run.trace.best, is_result=True)
        if run.method != "spectral":
            self.curve.name_best(run.trace.best)
        self._end_with_rule(ending(run))

    def _draw(self, step: Step, is_result: bool = False) -> None:
        """Bring the drawing and the charts to a step."""
        self.scene.subjects[len(self.scene.frames)] = step
        self.view.draw(self.now, step)
        _entitle(self.now, "After" if is_result else "Now", step, "kept" if is_result else "ink")
        self.curve.reach(step, "kept" if is_result else "waste")
        for plot in self.plots:
            plot.draw(step)

    def _end_with_rule(self, caption: str, *questions: Question) -> None:
        self.card.flash(*self.rule, key="rule")
        self.scene.end_step(caption, questions)

    def _in_outline(self) -> None:
        """Record a sample of the steps: most from the start, where the drawing changes most."""
        shown = np.arange(1, len(self.steps))
        if len(shown) > MOST_MATRICES:
            shown = np.unique(np.geomspace(1, shown[-1], MOST_MATRICES).round().astype(int))
        for previous, index in pairwise([0, *shown.tolist()]):
            before, step = self.steps[previous], self.steps[index]
            self._draw(step)
            skipped = f"Skipping ahead to sweep {step.sweep}: {change(before, step)}."
            is_next = index == previous + 1
            self._end_with_rule(step_caption(self.method, before, step) if is_next else skipped)

    def _node_by_node(self, view: Columns) -> None:
        for before, step in pairwise(self.steps):
            side = step.side or "objects"
            if step.kind == "sift":
                self._sift(view, before, step, side)
                continue
            known: Scores = {}
            word, by = "value", "Fiedler value"
            if step.kind == "sort":
                word, by = "mean" if self.method == "barycenter" else "median", self.method
                known = self._explain(view, before, step, side, word)
            elif self.method == "spectral":
                known = self._give_fiedler_values(view, before, step)
            questions = []
            if known and (mover := furthest_mover(before, step, side)) is not None:
                self._ask_about(view, before, side, mover)
                view.write(self.now.preview, before, word, known)
                questions = place_questions(before, step, side, mover, by)
            self._draw(step)
            view.write(self.now.flash, step, word, known)
            self._end_with_rule(step_caption(self.method, before, step), *questions)

    def _explain(self, view: Columns, before: Step, step: Step, side: Side, word: str) -> Scores:
        """Show each node's working in the first sweep, and later only the furthest mover's."""
        workings = Working.of_side(self.method, before, step)
        mover = furthest_mover(before, step, side)
        explained = [node for node in workings if step.sweep == 1 or node == mover]
        scores = {node: (one.score, one.sentence()) for node, one in workings.items()}
        known = {n: scores[n] for n in workings if workings[n].positions and n not in explained}
        for node in explained:
            self.now.flash(*self._ask_about(view, before, side, node))
            view.write(self.now.preview, before, word, {side: known})
            if workings[node].positions:
                known[node] = scores[node]
            view.write(self.now.flash, before, word, {side: known})
            self.card.flash(*working_card(self.card.width, workings[node]))
            again = f"Sweep {step.sweep} scores the {side} again. " if step.sweep > 1 else ""
            self.scene.end_step(again + scores[node][1], score_questions(workings[node]))
        return {side: known}

    def _sift(self, view: Columns, before: Step, step: Step, side: Side) -> None:
        """Show every node's costs in the first sweep; later, only those of a node that moves."""
        now, card = self.now, self.card
        node = getattr(step.graph, side).index(step.node)
        here, best = (int(places(one.orders(side)[0])[node]) for one in (before, step))
        if here == best and step.sweep > 1:
            return
        name, costs = name_of(step.graph, side, node), step.costs
        margin = [view.margin_heading(side, "cost")]
        for place, y in enumerate(sorted(view.heights(step, side).tolist())):
            margin.append(view.score(side, y, costs[place], "kept" if place == best else "muted"))
        now.flash(*self._ask_about(view, before, side, node))
        now.flash(*margin, key=f"costs {side}")
        card.flash(*cost_card(card.width, name, costs, here, best))
        tried = f"Sweep {step.sweep} tries {name} at every position"
        found = f"position {best + 1} gives the fewest crossings, {number(costs[best])}"
        if here == best:
            self._draw(step)
            found = f"none beats position {here + 1}, so it stays"
        self.scene.end_step(f"{tried}: {found}.", sift_questions(name, costs, here, best))
        if here != best:
            self._draw(step)
            now.flash(*margin, key=f"costs {side}")
            now.flash(view.spotlight(step, side, node)[0])
            now.follow(view.x[side], view.heights(step, side)[node])
            card.flash(*cost_card(card.width, name, costs, best, best))
            moves = f"{name} moves from position {here + 1} to {best + 1}"
            self.scene.end_step(f"{moves}: {change(before, step)}.")

    def _give_fiedler_values(self, view: Columns, before: Step, step: Step) -> Scores:
        known = {
            side: {n: (round(one, 12), "") for n, one in enumerate(values) if not np.isnan(one)}
            for side, values in step.score_arrays.items()
        }
        view.write(self.now.flash, before, "value", known)
        self._end_with_rule(
            "Each node gets its Fiedler value, which depends on the edges alone and not on the "
            "drawing; nodes that share neighbours get close values."
        )
        return known

    def _ask_about(self, view: Columns, step: Step, side: Side, node: int) -> list[Mark]:
        """Scroll to a node, preview it lit beside the rule, and return its highlight."""
        spotlight = view.spotlight(step, side, node)
        self.now.follow(view.x[side], view.heights(step, side)[node])
        self.now.preview(*spotlight)
        self.card.preview(*self.rule)
        return spotlight
