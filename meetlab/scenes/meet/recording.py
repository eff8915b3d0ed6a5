"""The scene of MEET and of the similarity built on it."""

from fractions import Fraction
from functools import cache, partial
from itertools import islice, product
from statistics import fmean

from meetlab.common.names import Name, plural
from meetlab.families import Family, meet, meet_steps
from meetlab.families.notation import format_set

from ..fonts import text_width
from ..marks import Mark, box, text
from ..parts import HEAD, fraction, heading, paragraph, title
from ..scene import MAX_STEPS, NARROW, Panel, Scene
from .grid import Grid, Header, set_label
from .pair import PairView, pair_caption, pair_questions, set_in_prose

_GRID, _WORKING, _RESULT = "Grid of intersections", "Working", "Sets found"
_RESULT_ROW, _BLOCK_HEIGHT = 22, 80
# Totals end at this x, since JupyterLab on a phone shows no more of a panel.
_TOTALS_RIGHT = 268
_MOST_SETS_IN_UNION_GRID = 14
_MOST_IDLE_HEADERS = 14  # The most sets of one family to show when the other is empty.
_MOST_PAIRS = MAX_STEPS - 10


def meet_scene(F: Family, G: Family) -> Scene:
    """Record F ⊓ G pair by pair, then the denominator, then S beside Jaccard."""
    return _Recorder(F, G).scene


class _Recorder:
    def __init__(self, F: Family, G: Family) -> None:
        self.F, self.G, self.union = F, G, F | G
        self.mode = self.union.mode
        self.whole = meet(self.union, self.union)
        self.part = meet(F, G)
        self.listed: dict[frozenset[Name], int] = {}

        self.n_pairs = min(len(F) * len(G), _MOST_PAIRS)
        rows = _headers(F, "F", "first", -(-self.n_pairs // len(G)) if G else _MOST_IDLE_HEADERS)
        columns = _headers(G, "G", "second", self.n_pairs or _MOST_IDLE_HEADERS)
        self.grid, self.union_grid = Grid(rows, columns, self.mode), self._union_grid()
        self.pair = PairView(self.union.items)
        self.scene = Scene(f"MEET of {plural(len(F), 'set')} with {plural(len(G), 'set')}")
        self.grid_panel = self._grid_panel()
        n_listed = len(self.whole) if self.union_grid else min(len(self.part), self.n_pairs)
        height, least = max(n_listed, 2) * _RESULT_ROW, (NARROW, 4 * _RESULT_ROW)
        self.list_width = NARROW if self.mode == "words" else _TOTALS_RIGHT + 4
        found = Panel(_RESULT, self.list_width, height, HEAD, 0, least, row=_RESULT_ROW)
        working = Panel(_WORKING, NARROW, self.pair.height)
        # On a phone the totals come first, where a large grid cannot push them off the screen.
        self.scene.columns = [[self.grid_panel._replace(minor=True)], [working, found]]
        self._numerator()
        if self.union_grid:
            self._denominator(self.union_grid)
        else:
            self._denominator_in_outline()
        self._similarity()

    def _grid_panel(self) -> Panel:
        """Return a panel that holds the grid of F × G, and later that of the denominator."""
        grid = self.grid
        outline = grid.left + 200, grid.top + 2 * _BLOCK_HEIGHT
        later = self.union_grid.corner(*[len(self.union)] * 2) if self.union_grid else outline
        right, bottom = map(max, grid.corner(len(grid.rows), len(grid.columns)), later)
        least = max(NARROW, outline[0] + 3), 240
        return Panel(_GRID, max(right + 3, NARROW), bottom + 3, 0, 34, least, (grid.left, grid.top))

    def _union_grid(self) -> Grid | None:
        if len(self.union) > _MOST_SETS_IN_UNION_GRID:
            return None
        # Sets that are in both families go in the middle, so that F × G is one block of the grid.
        ours = _headers(self.F, "F", "first", len(self.F))
        sets = [one for one in ours if one.items not in self.G]
        sets += [one._replace(tone="ink") for one in ours if one.items in self.G]
        sets += [
            one for one in _headers(self.G, "G", "second", len(self.G)) if one.items not in self.F
        ]
        return Grid(sets, sets, self.mode)

    def _numerator(self) -> None:
        scene, grid = self.scene, self.grid
        scene.keep(
            title("F ⊓ G", "kept"),
            text(_TOTALS_RIGHT - 100, -13, "total items", 12, "muted", anchor="end"),
            panel=_RESULT,
        )
        self._total(0)
        self._footnote("Bold: a new set. Struck out: a repeat.")
        scene.keep(*grid.frame(), panel=_GRID)
        half, size = self.pair.height / 2, 16 if self.mode == "letters" else 14
        for y, name, family, tone in (0, "F", self.F, "first"), (half, "G", self.G, "second"):
            words, most = f"{name} = {family!r}", int(half / 1.3 / size)
            scene.flash(*paragraph(0, y + 10, words, NARROW, size, most, tone), panel=_WORKING)
        scene.follow(_GRID, 0, 0)
        scene.follow(_WORKING, 0, 0)
        scene.end_step(
            "F ⊓ G collects what each set of F (down) shares with each set of G (across): "
            f"{plural(len(self.F) * len(self.G), 'pair')} to intersect."
        )
        prose = cache(partial(set_in_prose, mode=self.mode))
        for number, step in enumerate(islice(meet_steps(self.F, self.G), self.n_pairs)):
            row, column = divmod(number, len(self.G))
            tone = "kept-soft" if step.is_new else "waste"
            scene.keep(*grid.cell(row, column, step.intersection, tone), panel=_GRID)
            if step.is_new:
                self._list(step.intersection, "kept-soft")
                self._total(step.total_items)
            self._point_at(step.intersection, "ink" if step.is_new else "waste")
            scene.follow(_GRID, *grid.corner(row + 0.5, column + 0.5))
            spotlight = grid.spotlight(row, column)
            scene.flash(*spotlight, panel=_GRID)
            scene.preview(*spotlight, panel=_GRID)
            scene.flash(*self.pair.marks(step), panel=_WORKING)
            scene.preview(*self.pair.preview(step), panel=_WORKING)
            names = grid.rows[row].tag, grid.columns[column].tag
            names = names if self.mode == "words" else (prose(step.alpha), prose(step.beta))
            questions = pair_questions(step, prose, self.pair.asked(step))
            scene.end_step(pair_caption(step, prose, names), questions)
        if self.n_pairs < len(self.F) * len(self.G):
            self._total(self.part.total_items)
            self._footnote(f"The grid and the list show the first {self.n_pairs:,} pairs only.")
            scene.end_step(
                f"The recording stops after {self.n_pairs:,} pairs; all of them together give "
                f"{plural(len(self.part), 'set')} with ‖F ⊓ G‖ = {self.part.total_items:,}."
            )

    def _denominator(self, grid: Grid) -> None:
        scene, F, G = self.scene, self.F, self.G
        place = {header.items: number for number, header in enumerate(grid.rows)}
        unfilled = set(product(place.values(), repeat=2))
        self._start_denominator()
        self.listed = {}
        scene.keep(*grid.frame(), panel=_GRID)
        block = grid.area(range(len(F)), range(len(place) - len(G), len(place)))
        scene.keep(box(*block, stroke="kept", width=3, layer=4), panel=_GRID)
        self._footnote("Framed: F × G. Bold: a new set. Grey: a repeat.")

        def fill(down: Family, across: Family, tone: str) -> str:
            before = len(self.listed)
            for step in meet_steps(down, across):
                cell = place[step.alpha], place[step.beta]
                if cell in unfilled:
                    unfilled.remove(cell)
                    is_new = step.intersection not in self.listed
                    marks = grid.cell(*cell, step.intersection, tone if is_new else "")
                    scene.keep(*marks, panel=_GRID)
                    if is_new:
                        self._list(step.intersection, tone)
            middles = (fmean([place[one] + 0.5 for one in side] or [0]) for side in (down, across))
            scene.follow(_GRID, *grid.corner(*middles))
            total = sum(map(len, self.listed))
            self._total(total)
            scene.flash(
                *_bars(self.part.total_items, total, self.whole.total_items), panel=_WORKING
            )
            added = len(self.listed) - before
            return f"{plural(added, 'new set')}, making ‖·‖ = {total:,}" if added else "no new set"

        fill(F, G, "kept-soft")
        scene.end_step(
            "To scale ‖F ⊓ G‖, intersect every pair of sets from F ∪ G: "
            "the grid just filled is the framed block of this larger one."
        )
        scene.end_step(f"The pairs from within F add {fill(F, F, 'first-soft')}.")
        scene.end_step(f"The pairs from within G add {fill(G, G, 'second-soft')}.")
        fill(G, F, "kept-soft")
        scene.follow(_GRID, block[0] + block[2] / 2, block[1] + block[3] / 2)
        scene.end_step(
            "Any cells left mirror the framed block and add nothing; the whole grid holds "
            "every set that the block does, which is why S is never above 1."
        )

    def _denominator_in_outline(self) -> None:
        self._start_denominator()
        blocks = [
            (0, 0, "F ⊓ F", "first-soft"),
            (0, 1, "F ⊓ G", "kept-soft"),
            (1, 0, "G ⊓ F", "faint"),
            (1, 1, "G ⊓ G", "second-soft"),
        ]
        left, top, height = self.grid.left + 2, self.grid.top + 2, _BLOCK_HEIGHT - 1
        width = (self.grid_panel.least[0] - left - 3) // 2
        marks = [box(left + width, top, width, height, stroke="kept", width=3, layer=4)]
        for row, column, words, tone in blocks:
            x, y = left + width * column, top + height * row
            label = text(x + width / 2, y + height / 2, words, 18, anchor="middle")
            marks += [box(x, y, width, height, tone, "line"), label]
        for n, name, tone in (0.5, "F", "first"), (1.5, "G", "second"):
            marks.append(heading(left + width * n - 5, top - 14, name, tone))
            marks.append(heading(left - 22, top + height * n, name, tone))
        self.scene.keep(*marks, panel=_GRID)
        summary = f"F ⊓ G has {len(self.part):,} of its {plural(len(self.whole), 'set')}."
        self.scene.keep(*paragraph(1, 12, summary, self.list_width, 14, 2), panel=_RESULT)
        self._total(self.whole.total_items)
        self._footnote(f"F ∪ G has {len(self.union):,} sets, so only its four blocks are drawn.")
        self.scene.flash(
            *_bars(self.part.total_items, *[self.whole.total_items] * 2), panel=_WORKING
        )
        self.scene.end_step(
            "To scale ‖F ⊓ G‖, intersect every pair of sets from F ∪ G: that grid holds "
            "the framed block F × G and more, which is why S is never above 1."
        )

    def _start_denominator(self) -> None:
        self.scene.clear()
        self.scene.follow(_GRID, 0, 0)
        self.scene.follow(_RESULT, 0, 0)
        self.scene.keep(title("(F ∪ G) ⊓ (F ∪ G)"), panel=_RESULT)

    def _similarity(self) -> None:
        part, whole = self.part.total_items, self.whole.total_items
        shared, items = len(self.F.items & self.G.items), len(self.union.items)
        self.scene.flash(
            *_fraction(30, "S", "‖F ⊓ G‖", "‖(F ∪ G) ⊓ (F ∪ G)‖", part, whole, "kept"),
            *_fraction(96, "Jaccard", "shared items", "all items", shared, items, "ink"),
            panel=_WORKING,
        )
        self.scene.follow(_WORKING, NARROW, 0)
        self.scene.end_step(
            f"S = {Fraction(part, whole)} compares which items occur together, while "
            f"Jaccard = {Fraction(shared, items)} only asks which items occur at all."
            if whole
            else "Neither family has an item, so both measures are 0/0, which is defined as 1."
        )

    def _list(self, items: frozenset[Name], tone: str) -> None:
        self.listed[items] = len(self.listed)
        top, right = self.listed[items] * _RESULT_ROW, self.list_width - 2
        words, middle = set_label(items, self.mode, right - 36, 14), top + _RESULT_ROW / 2
        self.scene.keep(
            box(1, top + 1, right, _RESULT_ROW - 2, tone, size=4),
            text(7, middle, words, tip=format_set(items, self.mode, 30)),
            text(right - 4, middle, str(len(items)), 13, anchor="end", bold=True),
            panel=_RESULT,
        )
        self.scene.follow(_RESULT, 0, middle)

    def _point_at(self, items: frozenset[Name], tone: str) -> None:
        top = self.listed[items] * _RESULT_ROW + 1
        frame = box(
            1, top, self.list_width - 2, _RESULT_ROW - 2, stroke=tone, width=2, size=4, layer=4
        )
        self.scene.flash(frame, panel=_RESULT)
        self.scene.follow(_RESULT, 0, top)

    def _total(self, total: int) -> None:
        mark = text(_TOTALS_RIGHT, -13, f"‖·‖ = {total:,}", 17, anchor="end", bold=True)
        self.scene.keep(mark, key="total", panel=_RESULT)

    def _footnote(self, words: str) -> None:
        note = paragraph(0, self.grid_panel.height + 11, words, NARROW, 12, 2, "muted")
        self.scene.keep(*note, key="footnote", panel=_GRID)


def _headers(family: Family, name: str, tone: str, most: int) -> list[Header]:
    return [Header(items, f"{name}{n}", tone) for n, items in enumerate(islice(family, most), 1)]


def _bars(part: int, so_far: int, whole: int) -> list[Mark]:
    """Return the numerator as a bar inside the growing denominator."""
    left, scale = 1, _TOTALS_RIGHT / max(whole, 1)
    marks = []
    for y, words, count in ((40, "the framed block", part), (98, "the whole grid", so_far)):
        marks += [
            text(left, y - 25, f"‖·‖ of {words}", 14),
            box(left, y - 13, count * scale, 26, "faint", "muted"),
            box(left, y - 13, part * scale, 26, "kept-soft", "kept"),
            text(_TOTALS_RIGHT, y - 25, f"{count:,}", 16, anchor="end", bold=True),
        ]
    return marks


def _fraction(
    y: float, name: str, above: str, below: str, part: int, whole: int, tone: str
) -> list[Mark]:
    x = text_width(f"{name} =", 16, bold=True) + 5
    in_words, width = fraction(x, y, (above, below), 13, ("ink", "ink"))
    equals = text(x + width + 9, y, "=", 16, anchor="middle")
    x += width + 18
    counts, size = (f"{part:,}", f"{whole:,}"), 20 if whole < 1000 else 13
    in_numbers, width = fraction(x, y, counts, size, (tone, tone), bold=tone != "ink")
    value = text(x + width + 4, y, f"= {part / whole if whole else 1:.3f}", 16, tone)
    return [text(0, y, f"{name} =", 16, tone, bold=True), *in_words, equals, *in_numbers, value]
