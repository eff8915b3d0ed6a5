"""The scene of FCFIND: its tree, code, variables, cross table and results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

from meetlab.common.bits import bit_set
from meetlab.common.names import Name, plural
from meetlab.errors import LimitError
from meetlab.fca import Context, FCFindStep, concepts, far_first_order, fcfind_steps

from ..lattice.cross_table import CrossTable
from ..lattice.diagram import LatticeView
from ..scene import MAX_STEPS, Question, Scene
from . import words
from .code import Code, Variables
from .results import ConceptList
from .tree import Path, Tree, is_call

_TALL_TABLE = 340
# When a run is too long to record, its complete result is still computed, within these limits.
_MOST_CONCEPTS, _MOST_CONCEPT_BITS, _MOST_UNRECORDED_WORK = 250_000, 2 * 10**9, 30_000_000
_MOST_LISTED_AT_THE_END = 1000


def fcfind_scene(
    context: Context,
    far: Collection[Name],
    printed: bool = False,
    all_subsets: bool = False,
    lattice: bool = False,
) -> Scene:
    """Record a run: two steps for each call (its closure, its outcome), one for any other node."""
    names = context.objects
    context = context.restrict(far_first_order(context, far))
    steps, is_cut = _recordable(fcfind_steps(context, far, printed))
    name = f"{'Figure 2 as printed' if printed else 'FCFIND'} on {plural(len(names), 'object')}"
    table, tree = CrossTable(context, names, far), Tree(steps, context.objects, all_subsets)
    recorder = _Recorder(name, table, tree, Code(printed), lattice)
    recorder.end_step("main", words.opening_caption(context.objects, far))
    for step in steps:
        recorder.visit(step)
    outputs = _outputs(steps)
    everything = reached = _answer(context, far) if printed or is_cut else outputs
    if printed:
        reached = _reached_as_printed(context, far) if is_cut else outputs
    cut = f"The recording stops after {len(recorder.scene.frames) - 1:,} steps. " if is_cut else ""
    if everything is None or reached is None:
        too_long = "The whole run is too long to finish here; try fewer objects."
        too_many = "Done, but the context has too many concepts to tell whether any was lost."
        verdict = too_long if is_cut else too_many
    else:
        lost = recorder.complete(everything, reached)
        count = plural(len(everything), "concept")
        if printed:
            verdict = words.printed_verdict(count, lost, context.objects)
        elif is_cut:
            verdict = f"The whole run finds {count} with a far object, each once."
        else:
            verdict = words.verdict(count, sum(map(is_call, steps)), len(names), far)
    recorder.end_step("", cut + verdict)
    return recorder.scene


class _Recorder:
    def __init__(self, name: str, table: CrossTable, tree: Tree, code: Code, lattice: bool) -> None:
        self.scene = scene = Scene(name)
        self.table, self.tree, self.code = table, tree, code
        self.variables, self.results = Variables(), ConceptList(table.context)
        self.lattice = LatticeView(table.context, 100_000, (296, 170), 0.7) if lattice else None
        # Many steps light the same cells and lines.
        self.lit_cells, self.lit_lines = cache(table.spotlight), cache(code.spotlight)
        self.found: dict[int, int] = {}  # each found extent's card in the list of results
        # The table comes first, so that it stays where it is when it is edited.
        scene.columns = [[table], [tree, *filter(None, [self.lattice])], [code, self.variables]]
        is_tall = table.smallest[1] + table.foot > _TALL_TABLE
        scene.columns[(2 if lattice else 1) if is_tall else 0].append(self.results)
        for panel in tree, table, self.results:
            panel.follow(0, 0)

    def end_step(
        self, role: str, caption: str, questions: Iterable[Question] = (), **sets: tuple[Name, ...]
    ) -> None:
        """End a step at the lines of code that have a role, with the variables that are known."""
        self.code.flash(*self.lit_lines(role) if role else ())
        self.variables.flash(*self.variables.values(**sets))
        self.scene.end_step(caption, questions)

    def visit(self, step: FCFindStep) -> None:
        """Record a node."""
        tree, table = self.tree, self.table
        extent, intent = bit_set(step.Ext), bit_set(step.Int)
        tree.reach(step)
        table.follow(0, table.row_y(step.path[-1]))
        # At a node that is left out, the variables are still those of its parent's call.
        P = step.path[:-1] if step.kind in ("skipped", "dropped") else step.path
        bits = table.context.object_bits(P), extent, intent
        given = {"P": P, "PrevExt": step.prev_extent, "Cand": step.candidates}
        sets = {} if step.kind == "near" else given | {"Ext": step.extent, "Int": step.intent}
        if is_call(step):
            tree.open(P)
            table.preview(*table.spotlight(bits[0], 0, 0))
            self.variables.preview(*self.variables.values(**given))
            self.code.preview(*self.lit_lines("close"))
            self._light(P, *bits)
            # The question offers choices only if the table shows P's rows, which the student needs.
            asked = words.closure_question(step, table.objects if table.shows_rows(bits[0]) else ())
            self.end_step("close", words.closure_caption(step), asked, **sets)

        is_repeat = extent in self.found
        if step.kind == "output" and not is_repeat:
            self._add(extent, intent, "kept")
        tree.settle(step, shown_at=len(self.scene.frames))
        self._light(step.path, *bits, "waste" if step.kind == "duplicate" else "kept")
        if self.lattice and step.kind != "near":
            self.lattice.point_at(extent)
        card = self.found.get(extent) if is_call(step) else None
        if card is not None:
            self.results.point_at(card, "waste" if is_repeat else "ink")
        caption = words.outcome_caption(step, None if card is None else card + 1, is_repeat)
        asked = words.duplicate_question(step) if is_call(step) else []
        self.end_step(step.kind, caption, asked, **sets)

    def complete(self, everything: dict[int, int], reached: dict[int, int]) -> list[int]:
        """List the concepts that were lost or not recorded, and return the lost extents."""
        lost = [extent for extent in everything if extent not in reached]
        unlisted = (extent for extent in chain(lost, reached) if extent not in self.found)
        for extent in islice(unlisted, _MOST_LISTED_AT_THE_END):
            self._add(extent, everything[extent], "kept" if extent in reached else "waste")
        title = f"Concepts: {len(reached):,}" + (f", and {len(lost):,} lost" if lost else "")
        if (count := len(self.results.cards)) != len(everything):
            title = f"Concepts: {count:,} of {len(everything):,}"
        self.results.entitle(title)
        return lost

    def _light(self, path: Path, P: int, extent: int, intent: int, tone: str = "kept") -> None:
        self.tree.flash(*self.tree.spotlight(path))
        self.table.flash(*self.lit_cells(P, extent, intent, tone))

    def _add(self, extent: int, intent: int, tone: str) -> None:
        tag, sign = "lost", "!"
        if tone == "kept":
            self.found[extent] = len(self.results.cards)
            number = len(self.found)
            tag, sign = f"#{number}", str(number) if number < 100 else "✓"
            self.results.entitle(f"Concepts so far: {number:,}")
        self.results.add(tag, extent, intent, tone, len(self.scene.frames))
        if self.lattice:
            self.lattice.fill(extent, tone, f"Concept {tag}", sign)


def _answer(context: Context, far: Collection[Name]) -> dict[int, int] | None:
    """Return the intent of each extent with a far object, or None if there are too many."""
    limit = min(_MOST_CONCEPTS, _MOST_CONCEPT_BITS // _node_cost(context))
    try:
        found = concepts(context, limit=limit)
    except LimitError:
        return None
    far_bits = context.object_bits(far)
    pairs = zip(found.extent_bits(), found.intent_bits(), strict=True)
    return {extent: intent for extent, intent in pairs if extent & far_bits}


def _reached_as_printed(context: Context, far: Collection[Name]) -> dict[int, int] | None:
    """Return what the printed variant outputs, or None if its run is too long."""
    run = fcfind_steps(context, far, printed=True)
    found = _outputs(islice(run, max(_MOST_UNRECORDED_WORK // _node_cost(context), MAX_STEPS)))
    return None if next(run, None) else found


def _outputs(steps: Iterable[FCFindStep]) -> dict[int, int]:
    return {bit_set(step.Ext): bit_set(step.Int) for step in steps if step.kind == "output"}


def _node_cost(context: Context) -> int:
    """Estimate the bits that one concept takes, which is also the work of one node."""
    return len(context.objects) + len(context.attributes) + 100


def _recordable(run: Iterator[FCFindStep]) -> tuple[Sequence[FCFindStep], bool]:
    """Return the nodes that fit in a recording, and whether any were left over."""
    steps: list[FCFindStep] = []
    room = MAX_STEPS - 2
    for step in run:
        # Naming a node's sets takes time in proportion to the context.
        room -= (1 + is_call(step)) * max(1, len(step.context.objects) // 200)
        if room < 0:
            return steps, True
        steps.append(step)
    return steps, False
