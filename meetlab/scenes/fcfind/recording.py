"""The scene of FCFIND: its tree, code, variables, cross table and results."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from meetlab.common.bits import bit_set, members
from meetlab.common.names import Name, plural
from meetlab.errors import LimitError
from meetlab.fca import Context, FCFindStep, concepts, far_first_order, fcfind_steps

from ..lattice.cross_table import TABLE, CrossTable
from ..parts import spoken_set
from ..scene import MAX_STEPS, Panel, Scene
from .code import CODE, VARIABLES, Code, Variables
from .results import ConceptList, LatticeView
from .tree import TREE, Tree, is_call
from .words import (
    closure_caption,
    closure_question,
    duplicate_question,
    opening_caption,
    outcome_caption,
)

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
    return _Recorder(context, far, printed, all_subsets, lattice).scene


class _Recorder:
    def __init__(
        self,
        context: Context,
        far: Collection[Name],
        printed: bool,
        all_subsets: bool,
        lattice: bool,
    ) -> None:
        names = context.objects
        self.context = context = context.restrict(far_first_order(context, far))
        self.far, self.printed = far, printed
        steps, self.is_cut = _recordable(fcfind_steps(context, far, printed))
        self.found: dict[int, int] = {}  # each found extent's row in the list of results
        outputs = _outputs(steps)
        self.everything = _answer(context, far) if printed or self.is_cut else outputs
        self.reached = self.everything
        if printed:
            self.reached = _reached_as_printed(context, far) if self.is_cut else outputs

        name = "Figure 2 as printed" if printed else "FCFIND"
        self.scene = scene = Scene(f"{name} on {plural(len(names), 'object')}")
        self.code, self.variables = Code(printed), Variables()
        self.foldable: set[tuple[Name, ...]] = {()}
        self.tree = Tree(steps, context.objects, all_subsets)
        self.table = CrossTable(context, names, far)
        self.results = ConceptList(scene, context)
        self.lattice = LatticeView(scene, context) if lattice else None

        self._open(all_subsets)
        for step in steps:
            self._visit(step)
        self._conclude(sum(map(is_call, steps)))
        scene.columns = self._columns()

    def _columns(self) -> list[list[Panel]]:
        """Put the table first, so that it stays where it is when it is edited."""
        first, second = [self.table.panel], [self.tree.panel]
        if self.lattice:
            second.append(self.lattice.panel)
        third = [self.code.panel, self.variables.panel]
        height = self.table.panel.smallest[1] + self.table.panel.foot
        (first if height <= _TALL_TABLE else third if self.lattice else second).append(
            self.results.panel
        )
        return [first, second, third]

    def _open(self, all_subsets: bool) -> None:
        scene, tree = self.scene, self.tree
        scene.keep(*self.code.listing(), panel=CODE)
        self.table.draw(scene)
        scene.keep(*tree.opening(), panel=TREE)
        if all_subsets:
            scene.keep(*tree.faint_links(), panel=TREE)
            for path in tree.paths[1:]:
                scene.keep(*tree.faint_node(path), key=tree.key(path), panel=TREE)
        for panel in TREE, TABLE, self.results.name:
            scene.follow(panel, 0, 0)
        scene.flash(*self.code.spotlight("main"), panel=CODE)
        scene.flash(*self.variables.values(), panel=VARIABLES)
        scene.end_step(opening_caption(self.context.objects, self.far))

    def _visit(self, step: FCFindStep) -> None:
        scene, tree, path = self.scene, self.tree, step.path
        scene.keep(tree.link(step), panel=TREE)
        if path[:-1] not in self.foldable:
            self.foldable.add(path[:-1])
            scene.keep(tree.fold(path[:-1]), panel=TREE)
        scene.follow(TREE, *tree.centre(path))
        scene.follow(TABLE, 0, self.table.row_y(path[-1]))
        if is_call(step):
            self._close(step)

        is_repeat = bit_set(step.Ext) in self.found
        if step.kind == "output" and not is_repeat:
            self._add(bit_set(step.Ext), bit_set(step.Int), "kept")
        scene.keep(*tree.node(step, shown_at=len(scene.frames)), key=tree.key(path), panel=TREE)
        self._light(step, "waste" if step.kind == "duplicate" else "kept")
        scene.flash(*self.code.spotlight("main" if step.kind == "near" else step.kind), panel=CODE)
        if self.lattice and step.kind != "near":
            self.lattice.point_at(bit_set(step.Ext))
        row = self.found.get(bit_set(step.Ext)) if is_call(step) else None
        if row is not None:
            self.results.point_at(row, "waste" if is_repeat else "ink")
        questions = duplicate_question(step) if is_call(step) else []
        scene.end_step(
            outcome_caption(step, None if row is None else row + 1, is_repeat), questions
        )

    def _close(self, step: FCFindStep) -> None:
        """Record the step that computes Int and Ext, and the previews of both questions."""
        scene, code = self.scene, self.code
        node, key = self.tree.open_node(step.path), self.tree.key(step.path)
        scene.preview(*self.tree.spotlight(step.path), panel=TREE)
        scene.preview(*node, key=key, panel=TREE)
        scene.preview(*self.table.spotlight(bit_set(step.P)), panel=TABLE)
        known = self.variables.values(P=step.path, PrevExt=step.prev_extent, Cand=step.candidates)
        scene.preview(*known, panel=VARIABLES)
        scene.preview(*code.spotlight("close"), panel=CODE)
        self._light(step, "kept")
        scene.flash(*node, key=key, panel=TREE)
        scene.flash(*code.spotlight("close"), panel=CODE)
        # The question offers choices only if the table shows P's rows, which the student needs.
        shown = self.table.objects if self.table.shows_rows(bit_set(step.P)) else ()
        scene.end_step(closure_caption(step), closure_question(step, shown))
        scene.preview_last_step()

    def _light(self, step: FCFindStep, tone: str) -> None:
        scene, table = self.scene, self.table
        scene.flash(*self.tree.spotlight(step.path), panel=TREE)
        if step.kind == "near":
            scene.flash(*table.spotlight(bit_set(step.P)), panel=TABLE)
            scene.flash(*self.variables.values(), panel=VARIABLES)
            return
        # At a node that is never computed, the variables are still those of its parent's call.
        path = step.path if is_call(step) else step.path[:-1]
        lit = table.spotlight(
            self.context.object_bits(path), bit_set(step.Ext), bit_set(step.Int), tone
        )
        scene.flash(*lit, panel=TABLE)
        values = self.variables.values(
            P=path, Ext=step.extent, Int=step.intent, PrevExt=step.prev_extent, Cand=step.candidates
        )
        scene.flash(*values, panel=VARIABLES)

    def _add(self, extent: int, intent: int, tone: str) -> None:
        tag = f"#{len(self.found) + 1}" if tone == "kept" else "lost"
        row = self.results.add(tag, extent, intent, tone)
        if tone == "kept":
            self.found[extent] = row
            self.results.set_title(f"Concepts so far: {len(self.found):,}")
        if self.lattice:
            self.lattice.fill(extent, tag, tone)

    def _conclude(self, n_calls: int) -> None:
        self.scene.flash(*self.variables.values(), panel=VARIABLES)
        shown = len(self.scene.frames) - 1
        cut = f"The recording stops after {shown:,} steps. " if self.is_cut else ""
        everything, reached = self.everything, self.reached
        if everything is None or reached is None:
            self.scene.end_step(
                f"{cut}The whole run is too long to finish here; try fewer objects."
                if cut
                else "Done, but the context has too many concepts to tell whether any was lost."
            )
            return
        lost = [extent for extent in everything if extent not in reached]
        unlisted = (extent for extent in chain(lost, reached) if extent not in self.found)
        for extent in islice(unlisted, _MOST_LISTED_AT_THE_END):
            self._add(extent, everything[extent], "kept" if extent in reached else "waste")
        title = f"Concepts: {len(reached):,}" + (f", and {len(lost):,} lost" if lost else "")
        is_whole = self.results.count == len(everything)
        part = f"Concepts: {self.results.count:,} of {len(everything):,}"
        self.results.set_title(title if is_whole else part)
        self.scene.end_step(cut + self._verdict(plural(len(everything), "concept"), lost, n_calls))

    def _verdict(self, count: str, lost: list[int], n_calls: int) -> str:
        objects = self.context.objects
        if lost:
            extents = ", ".join(spoken_set(list(members(e, objects)), 4) for e in lost[:3])
            more = f" and {len(lost) - 3:,} more" if len(lost) > 3 else ""
            return f"Figure 2 as printed loses {len(lost):,} of the {count}: Ext = {extents}{more}."
        if self.printed:
            return f"On this input, Figure 2 as printed happens to lose none of the {count}."
        if self.is_cut:
            return f"The whole run finds {count} with a far object, each once."
        if not self.far:
            return "Done: with no far object, FCFIND closes no subset and finds no concept."
        n = len(objects)
        subsets = plural(2**n - 1, "non-empty subset") if n < 40 else f"2^{n} subsets"
        return (
            f"Done: FCFIND found {count} with a far object, each once, "
            f"by closing {n_calls:,} of the {subsets}."
        )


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
