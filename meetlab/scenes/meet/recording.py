"""The scene of MEET and of the similarity built on it."""

from fractions import Fraction
from functools import cache, partial
from itertools import islice, product

from meetlab.common.names import Name, plural
from meetlab.families import Family, meet, meet_steps
from meetlab.families.notation import format_set

from ..fonts import text_width
from ..marks import Mark, box, line, text
from ..parts import fraction, heading, paragraph
from ..scene import MAX_STEPS, WIDTH, Panel, Scene
from .grid import Grid, Header, set_label
from .pair import pair_caption, pair_marks, pair_preview, pair_questions, set_in_prose

_GRID, _RESULT = "Grid of intersections", "Sets found"
_GRID_TOP, _GRID_WIDTH, _RESULT_LEFT, _RESULT_ROW = 120, 516, 530, 22
_RESULT_WIDTH = WIDTH - _RESULT_LEFT
_MOST_SETS_IN_UNION_GRID = 14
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
        rows = _headers(F, "F", "first", -(-self.n_pairs // len(G)) if G else 14)
        columns = _headers(G, "G", "second", self.n_pairs or 14)
        self.grid = Grid(rows, columns, self.mode, _GRID_WIDTH - 10, may_scroll=True)
        self.union_grid = self._union_grid()
        right, bottom = self.grid.corner(len(rows), len(columns))
        union_bottom = self.union_grid.corner(len(self.union), 0)[1] if self.union_grid else 270
        n_listed = len(self.whole) if self.union_grid else min(len(self.part), self.n_pairs)
        height = max(min(bottom, 330), union_bottom, min(n_listed, 10) * _RESULT_ROW + 36, 130) + 4

        title = f"MEET of {plural(len(F), 'set')} with {plural(len(G), 'set')}"
        self.scene = Scene(title, _GRID_TOP + height + 22)
        grid_size = max(right + 3, _GRID_WIDTH - 10), max(bottom, union_bottom) + 3
        list_size = _RESULT_WIDTH - 12, max(n_listed, 1) * _RESULT_ROW + 2
        self.scene.panels = [
            Panel(_GRID, 0, _GRID_TOP, _GRID_WIDTH, height, grid_size),
            Panel(_RESULT, _RESULT_LEFT, _GRID_TOP + 26, _RESULT_WIDTH, height - 34, list_size),
        ]
        self._numerator()
        if self.union_grid:
            self._denominator(self.union_grid)
        else:
            self._denominator_in_outline()
        self._similarity()

    def _union_grid(self) -> Grid | None:
        if len(self.union) > _MOST_SETS_IN_UNION_GRID:
            return None
        # With the sets of both families in the middle, F × G is one block.
        ours = _headers(self.F, "F", "first", len(self.F))
        sets = [one for one in ours if one.items not in self.G]
        sets += [one._replace(tone="ink") for one in ours if one.items in self.G]
        sets += [
            one for one in _headers(self.G, "G", "second", len(self.G)) if one.items not in self.F
        ]
        return Grid(sets, sets, self.mode, _GRID_WIDTH - 10, may_scroll=False)

    def _numerator(self) -> None:
        scene, grid = self.scene, self.grid
        self._head_list("F ⊓ G", "kept")
        self._total(0)
        self._footnote("Bold: a new set. Struck out: a repeat.")
        scene.keep(*grid.frame(), panel=_GRID)
        for y, name, family, tone in ((16, "F", self.F, "first"), (60, "G", self.G, "second")):
            scene.flash(*paragraph(0, y, f"{name} = {family!r}", WIDTH, 16, 2, tone))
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
            scene.flash(*pair_marks(step))
            scene.preview(*pair_preview(step))
            names = grid.rows[row].tag, grid.columns[column].tag
            names = names if self.mode == "words" else (prose(step.alpha), prose(step.beta))
            scene.end_step(pair_caption(step, prose, names), pair_questions(step, prose))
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
        sizes = " A number is the size of a set." if grid.shows_sizes else ""
        self._footnote(f"Framed: F × G. Bold: a new set. Grey: a repeat.{sizes}")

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
            total = sum(map(len, self.listed))
            self._total(total)
            scene.flash(*_bars(self.part.total_items, total, self.whole.total_items))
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
        scene.end_step(
            "Any cells left mirror the framed block and add nothing; the whole grid holds "
            "every set that the block does, which is why S is never above 1."
        )

    def _denominator_in_outline(self) -> None:
        self._start_denominator()
        blocks = [
            (0, 0, "F ⊓ F", "first-soft"),
            (0, 1, "F ⊓ G", "kept-soft"),
            (1, 0, "G ⊓ F, the same sets", "faint"),
            (1, 1, "G ⊓ G", "second-soft"),
        ]
        marks = [box(270, 28, 230, 118, stroke="kept", width=3, layer=4)]
        for row, column, words, tone in blocks:
            x, y = 40 + 230 * column, 28 + 118 * row
            marks += [
                box(x, y, 230, 118, tone, "line"),
                text(x + 115, y + 59, words, 18, anchor="middle"),
            ]
        for n, (name, tone) in enumerate((("F", "first"), ("G", "second"))):
            marks += [heading(150 + 230 * n, 14, name, tone), heading(18, 87 + 118 * n, name, tone)]
        self.scene.keep(*marks, panel=_GRID)
        summary = f"F ⊓ G has {len(self.part):,} of its {plural(len(self.whole), 'set')}."
        self.scene.keep(*paragraph(_RESULT_LEFT, _GRID_TOP + 40, summary, _RESULT_WIDTH, 14, 4))
        self._total(self.whole.total_items)
        self._footnote(f"F ∪ G has {len(self.union):,} sets, so only its four blocks are drawn.")
        self.scene.flash(*_bars(self.part.total_items, *[self.whole.total_items] * 2))
        self.scene.end_step(
            "To scale ‖F ⊓ G‖, intersect every pair of sets from F ∪ G: that grid holds "
            "the framed block F × G and more, which is why S is never above 1."
        )

    def _start_denominator(self) -> None:
        self.scene.clear()
        self.scene.follow(_GRID, 0, 0)
        self.scene.follow(_RESULT, 0, 0)
        self._head_list("(F ∪ G) ⊓ (F ∪ G)", "ink")

    def _head_list(self, title: str, tone: str) -> None:
        self.scene.keep(
            line([(0, _GRID_TOP - 10), (WIDTH, _GRID_TOP - 10)], "faint", width=2),
            heading(_RESULT_LEFT, _GRID_TOP + 12, title, tone),
        )

    def _similarity(self) -> None:
        part, whole = self.part.total_items, self.whole.total_items
        shared, items = len(self.F.items & self.G.items), len(self.union.items)
        self.scene.flash(*_fraction(0, "S", "‖F ⊓ G‖", "‖(F ∪ G) ⊓ (F ∪ G)‖", part, whole, "kept"))
        self.scene.flash(
            *_fraction(385, "Jaccard", "shared items", "all items", shared, items, "ink")
        )
        self.scene.end_step(
            f"S = {Fraction(part, whole)} compares which items occur together, while "
            f"Jaccard = {Fraction(shared, items)} only asks which items occur at all."
            if whole
            else "Neither family has an item, so both measures are 0/0, which is defined as 1."
        )

    def _list(self, items: frozenset[Name], tone: str) -> None:
        if not self.listed:
            self.scene.keep(text(WIDTH - 16, _GRID_TOP + 12, "size", 12, "muted", anchor="end"))
        self.listed[items] = len(self.listed)
        top, right = self.listed[items] * _RESULT_ROW + 1, _RESULT_WIDTH - 16
        words, middle = set_label(items, self.mode, right - 36, 14), top + _RESULT_ROW / 2
        self.scene.keep(
            box(1, top + 1, right, _RESULT_ROW - 2, tone, size=4),
            text(7, middle, words, tip=format_set(items, self.mode, 30)),
            text(right - 4, middle, str(len(items)), 13, anchor="end", bold=True),
            panel=_RESULT,
        )
        self.scene.follow(_RESULT, 0, middle)

    def _point_at(self, items: frozenset[Name], tone: str) -> None:
        top = self.listed[items] * _RESULT_ROW + 2
        frame = box(
            1, top, _RESULT_WIDTH - 16, _RESULT_ROW - 2, stroke=tone, width=2, size=4, layer=4
        )
        self.scene.flash(frame, panel=_RESULT)
        self.scene.follow(_RESULT, 0, top)

    def _total(self, total: int) -> None:
        y = self.scene.height - 14
        mark = text(WIDTH - 16, y, f"‖·‖ = {total:,}", 19, anchor="end", bold=True)
        self.scene.keep(mark, key="total")

    def _footnote(self, words: str) -> None:
        self.scene.keep(text(0, self.scene.height - 9, words, 12, "muted"), key="footnote")


def _headers(family: Family, name: str, tone: str, most: int) -> list[Header]:
    return [Header(items, f"{name}{n}", tone) for n, items in enumerate(islice(family, most), 1)]


def _bars(part: int, so_far: int, whole: int) -> list[Mark]:
    """Return the numerator as a bar inside the growing denominator."""
    left, scale = 170, 460 / max(whole, 1)
    marks = []
    for y, words, count in ((32, "the framed block", part), (70, "the whole grid", so_far)):
        marks += [
            text(left - 10, y, words, 15, anchor="end"),
            box(left, y - 13, count * scale, 26, "faint", "muted"),
            box(left, y - 13, part * scale, 26, "kept-soft", "kept"),
            text(left + count * scale + 8, y, f"{count:,}", 16, bold=True),
        ]
    return marks


def _fraction(
    x: float, name: str, above: str, below: str, part: int, whole: int, tone: str
) -> list[Mark]:
    marks = [text(x, 40, f"{name} =", 18, tone, bold=True)]
    x += text_width(f"{name} =", 18, bold=True) + 6
    in_words, width = fraction(x, 40, (above, below), 14, ("ink", "ink"))
    marks += [*in_words, text(x + width + 12, 40, "=", 18, anchor="middle")]
    x += width + 24
    counts, size = (f"{part:,}", f"{whole:,}"), 20 if whole < 10_000 else 14
    in_numbers, width = fraction(x, 40, counts, size, (tone, tone), bold=tone != "ink")
    value = part / whole if whole else 1
    return [*marks, *in_numbers, text(x + width / 2, 88, f"{value:.3f}", 16, tone, anchor="middle")]
