"""The scene of MEET and of the similarity built on it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import islice, product
from math import inf

from meetlab.common.names import plural
from meetlab.families import Family, meet, meet_steps
from meetlab.families.notation import format_set

from ..fonts import fit, text_width
from ..listing import Listing
from ..marks import Mark, box, text
from ..parts import Ruling, fraction, paragraph
from ..scene import MAX_STEPS, NARROW, Panel, Scene
from .grid import Grid, Header, Items, set_lines
from .pair import PairView, pair_caption, pair_questions

_RESULT_ROW, _BLOCK_HEIGHT = 22, 79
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
        self.part, self.whole = meet(F, G), meet(self.union, self.union)
        self.listed: dict[Items, int] = {}

        self.n_pairs = min(len(F) * len(G), _MOST_PAIRS)
        rows = _headers(F, "F", "first", -(-self.n_pairs // len(G)) if G else _MOST_IDLE_HEADERS)
        columns = _headers(G, "G", "second", self.n_pairs or _MOST_IDLE_HEADERS)
        grid, union_grid = Grid(rows, columns, self.mode), self._union_grid()
        # One panel holds the grid of F × G, and later that of the denominator.
        left, top = grid.cells[:2]
        outline = Ruling(left + 2, top + 2, max(NARROW - left - 5, 198) // 2, _BLOCK_HEIGHT)
        right, bottom = map(max, grid.end, union_grid.end if union_grid else outline.corner(2, 2))
        self.table = Panel("Grid of intersections", max(right + 3, NARROW), bottom + 3)
        self.table.least = max(NARROW, left + 203), 240
        self.table.frozen = left, top
        # On a phone the totals come first, where a large grid cannot push them off the screen.
        self.table.minor = True
        self.working = PairView(self.union.items)
        width = NARROW if self.mode == "words" else _TOTALS_RIGHT + 4
        least = inf, 4 * _RESULT_ROW
        self.found = Listing("Sets found", width, _RESULT_ROW, least=least, row=_RESULT_ROW)
        self.scene = Scene(f"MEET of {plural(len(F), 'set')} with {plural(len(G), 'set')}")
        self.scene.columns = [[self.table], [self.working, self.found]]

        self._numerator(grid)
        self.table.clear()
        self.found.clear()
        self.found.entitle("(F ∪ G) ⊓ (F ∪ G)")
        if union_grid:
            self._denominator(union_grid)
        else:
            self._denominator_in_outline(outline)
        self._similarity()

    def _union_grid(self) -> Grid | None:
        if len(self.union) > _MOST_SETS_IN_UNION_GRID:
            return None
        # Sets that are in both families go in the middle, so that F × G is one block of the grid.
        ours, theirs = _headers(self.F, "F", "first"), _headers(self.G, "G", "second")
        sets = [one for one in ours if one.items not in self.G]
        sets += [one._replace(tone="ink") for one in ours if one.items in self.G]
        sets += [one for one in theirs if one.items not in self.F]
        return Grid(sets, sets, self.mode)

    def _numerator(self, grid: Grid) -> None:
        scene, table, working = self.scene, self.table, self.working
        self.found.entitle("F ⊓ G", "kept")
        self.found.keep(text(_TOTALS_RIGHT - 100, -13, "total items", 12, "muted", anchor="end"))
        self._total(0)
        table.footnote("Bold: a new set. Struck out: a repeat.", NARROW)
        table.keep(*grid.frame())
        half = working.height / 2
        size = 16 if self.mode == "letters" else 14
        for y, name, family, tone in (0, "F", self.F, "first"), (half, "G", self.G, "second"):
            words, most = f"{name} = {family!r}", int(half / 1.3 / size)
            working.flash(*paragraph(0, y + 10, words, NARROW, size, most, tone))
        table.follow(0, 0)
        working.follow(0, 0)
        scene.end_step(
            "F ⊓ G collects what each set of F (down) shares with each set of G (across): "
            f"{plural(len(self.F) * len(self.G), 'pair')} to intersect."
        )
        prose = cache(lambda items: fit(format_set(items, self.mode, most=4), 330, 14))
        for number, step in enumerate(islice(meet_steps(self.F, self.G), self.n_pairs)):
            row, column = divmod(number, len(self.G))
            tone = "kept-soft" if step.is_new else "waste"
            table.keep(*grid.cell(row, column, step.intersection, tone))
            if step.is_new:
                self._list(step.intersection, tone)
                self._total(step.total_items)
            self.found.point_at(self.listed[step.intersection], "ink" if step.is_new else "waste")
            table.follow(*grid.cells.corner(row + 0.5, column + 0.5))
            spotlight = grid.spotlight(row, column)
            table.flash(*spotlight)
            table.preview(*spotlight)
            working.intersect(step)
            names = grid.rows[row].tag, grid.columns[column].tag
            names = names if self.mode == "words" else (prose(step.alpha), prose(step.beta))
            questions = pair_questions(step, prose, working.pose(step))
            scene.end_step(pair_caption(step, prose, names), questions)
        if self.n_pairs < len(self.F) * len(self.G):
            self._total(self.part.total_items)
            note = f"The grid and the list show the first {self.n_pairs:,} pairs only."
            table.footnote(note, NARROW)
            scene.end_step(
                f"The recording stops after {self.n_pairs:,} pairs; all of them together give "
                f"{plural(len(self.part), 'set')} with ‖F ⊓ G‖ = {self.part.total_items:,}."
            )

    def _denominator(self, grid: Grid) -> None:
        scene, table, F, G = self.scene, self.table, self.F, self.G
        place = {header.items: number for number, header in enumerate(grid.rows)}
        unfilled = set(product(place.values(), repeat=2))
        self.listed.clear()
        block = grid.cells.area(0, len(place) - len(G), len(F), len(G))
        table.keep(*grid.frame(), box(*block, stroke="kept", width=3, layer=4))
        table.footnote("Framed: F × G. Bold: a new set. Grey: a repeat.", NARROW)

        def middle(family: Family) -> float:
            return sum(place[items] + 0.5 for items in family) / max(len(family), 1)

        def fill(down: Family, across: Family, tone: str) -> str:
            before = len(self.listed)
            for step in meet_steps(down, across):
                cell = place[step.alpha], place[step.beta]
                is_new = step.intersection not in self.listed
                if cell in unfilled:
                    unfilled.remove(cell)
                    table.keep(*grid.cell(*cell, step.intersection, tone if is_new else ""))
                if is_new:
                    self._list(step.intersection, tone)
            table.follow(*grid.cells.corner(middle(down), middle(across)))
            added, total = len(self.listed) - before, sum(map(len, self.listed))
            self._compare(total)
            return f"{plural(added, 'new set')}, making ‖·‖ = {total:,}" if added else "no new set"

        fill(F, G, "kept-soft")
        scene.end_step(
            "To scale ‖F ⊓ G‖, intersect every pair of sets from F ∪ G: "
            "the grid just filled is the framed block of this larger one."
        )
        scene.end_step(f"The pairs from within F add {fill(F, F, 'first-soft')}.")
        scene.end_step(f"The pairs from within G add {fill(G, G, 'second-soft')}.")
        fill(G, F, "kept-soft")
        table.follow(*grid.cells.corner(middle(F), middle(G)))
        scene.end_step(
            "Any cells left mirror the framed block and add nothing; the whole grid holds "
            "every set that the block does, which is why S is never above 1."
        )

    def _denominator_in_outline(self, blocks: Ruling) -> None:
        table = self.table
        tones = ("first-soft", "kept-soft", "faint", "second-soft")
        for (row, column), tone in zip(product((0, 1), repeat=2), tones, strict=True):
            words = f"{'FG'[row]} ⊓ {'FG'[column]}"
            label = text(*blocks.corner(row + 0.5, column + 0.5), words, 18, anchor="middle")
            table.keep(box(*blocks.area(row, column), tone, "line"), label)
        for n, name, tone in (0.5, "F", "first"), (1.5, "G", "second"):
            x, y = blocks.corner(n, n)
            table.keep(text(x - 5, blocks.top - 14, name, 14, tone, bold=True))
            table.keep(text(blocks.left - 22, y, name, 14, tone, bold=True))
        table.keep(box(*blocks.area(0, 1), stroke="kept", width=3, layer=4))
        note = f"F ∪ G has {len(self.union):,} sets, so only its four blocks are drawn."
        table.footnote(note, NARROW)
        table.follow(0, 0)
        summary = f"F ⊓ G has {len(self.part):,} of its {plural(len(self.whole), 'set')}."
        self.found.prose(1, summary, 14, "ink")
        self._compare(self.whole.total_items)
        self.scene.end_step(
            "To scale ‖F ⊓ G‖, intersect every pair of sets from F ∪ G: that grid holds "
            "the framed block F × G and more, which is why S is never above 1."
        )

    def _similarity(self) -> None:
        part, whole = self.part.total_items, self.whole.total_items
        shared, items = len(self.F.items & self.G.items), len(self.union.items)
        self.working.flash(*_equation(30, "S", ("‖F ⊓ G‖", "‖(F ∪ G) ⊓ (F ∪ G)‖"), part, whole))
        self.working.flash(*_equation(96, "Jaccard", ("shared items", "all items"), shared, items))
        self.working.follow(NARROW, 0)
        self.scene.end_step(
            f"S = {Fraction(part, whole)} compares which items occur together, while "
            f"Jaccard = {Fraction(shared, items)} only asks which items occur at all."
            if whole
            else "Neither family has an item, so both measures are 0/0, which is defined as 1."
        )

    def _list(self, items: Items, tone: str) -> None:
        found = self.found
        self.listed[items] = len(self.listed)
        found.start_card()
        [words] = set_lines(items, self.mode, found.width - 38, 14)
        found.put(7, words, 14, tip=format_set(items, self.mode, 30))
        found.write(found.width - 6, [str(len(items))], 13, anchor="end", bold=True)
        found.keep(found.card(tone))
        found.show_card()

    def _total(self, total: int) -> None:
        mark = text(_TOTALS_RIGHT, -13, f"‖·‖ = {total:,}", 17, anchor="end", bold=True)
        self.found.keep(mark, key="total")

    def _compare(self, total: int) -> None:
        """Show the denominator so far, with the numerator as a bar inside it."""
        self._total(total)
        part = self.part.total_items
        scale = _TOTALS_RIGHT / max(self.whole.total_items, 1)
        for y, words, count in (15, "the framed block", part), (73, "the whole grid", total):
            self.working.flash(
                text(1, y, f"‖·‖ of {words}", 14),
                text(_TOTALS_RIGHT, y, f"{count:,}", 16, anchor="end", bold=True),
                box(1, y + 12, count * scale, 26, "faint", "muted"),
                box(1, y + 12, part * scale, 26, "kept-soft", "kept"),
            )


def _headers(family: Family, name: str, tone: str, most: int | None = None) -> list[Header]:
    return [Header(items, f"{name}{n}", tone) for n, items in enumerate(islice(family, most), 1)]


def _equation(y: float, name: str, words: tuple[str, str], part: int, whole: int) -> Iterator[Mark]:
    """Yield a measure as a fraction in words, as one in numbers, and as its value."""
    tone = "kept" if name == "S" else "ink"
    x = text_width(f"{name} =", 16, bold=True) + 5
    yield text(0, y, f"{name} =", 16, tone, bold=True)
    in_words, width = fraction(x, y, words, 13, "ink")
    yield text(x + width + 9, y, "=", 16, anchor="middle")
    x += width + 18
    counts, size = (f"{part:,}", f"{whole:,}"), 20 if whole < 1000 else 13
    in_numbers, width = fraction(x, y, counts, size, tone, bold=name == "S")
    yield from in_words + in_numbers
    yield text(x + width + 4, y, f"= {part / whole if whole else 1:.3f}", 16, tone)
