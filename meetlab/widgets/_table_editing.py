"""Editing a cross table, which holds the crosses of a context or the edges of a graph."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from meetlab.common.names import Name
from meetlab.errors import InputError
from meetlab.fca import Context
from meetlab.io.table_writer import table_text
from meetlab.scenes.lattice.cross_table import MOST_COLUMNS

from .controls import Control, Event

TABLE_EDITS = "cell", "object", "attribute", "label", "heading", "heading deleted", "blank"
# The largest table that gets a Download button, and the largest graph that can be edited.
MOST_CELLS = 200_000


class Table(NamedTuple):
    """Cells and their names, in the order in which `from_matrix` takes them."""

    cells: NDArray[Any]
    rows: tuple[Name, ...]
    columns: tuple[Name, ...]

    @classmethod
    def of(cls, context: Context) -> Self:
        """Return the crosses of a context."""
        return cls(context.to_matrix(), context.objects, context.attributes)

    def edited(self, event: Event) -> "Table":
        """Return the table after one of `TABLE_EDITS`."""
        cells, names = self.cells.copy(), [list(self.rows), list(self.columns)]
        match event.name, event.value:
            case "blank", _:
                cells, names = cells[:0, :0], [[], []]
            case "cell", (row, column):
                place = self.rows.index(row), self.columns.index(column)
                cells[place] = not cells[place]
            case "heading deleted", (side, name):
                cells = np.delete(cells, names[side].index(name), side)
                names[side].remove(name)
            case "heading", (side, name):
                others = [other for other in names[side] if other != name]
                names[side][names[side].index(name)] = _new_name(event.text, others)
            case noun, typed:
                side = int(noun != "object")
                if side and len(self.columns) >= MOST_COLUMNS:
                    why = f"the table shows {MOST_COLUMNS} {noun}s at most; add it in your file"
                    raise InputError(why)
                cells = np.insert(cells, len(names[side]), 0, side)
                names[side].append(_new_name(typed, names[side]))
        return Table(cells, tuple(names[0]), tuple(names[1]))

    def download(self, file_name: str, orders: Sequence[Any] = ()) -> Control:
        """Return the button that saves it. The text is in the page, so it needs no kernel."""
        is_crosses = self.cells.dtype == bool
        body = (
            [str(name), *("X" * cell if is_crosses else f"{cell:.15g}" for cell in row)]
            for name, row in zip(self.rows, self.cells.tolist(), strict=True)
        )
        # This corner cell tells the readers that the numbers are weights, and not measurements.
        corner = "weights by name" if not np.isin(self.cells, (0, 1)).all() else ""
        text = table_text([[corner if self.columns else "object", *map(str, self.columns)], *body])
        return Control("download", "download", "Download", text, (file_name,), orders=orders)


def table_fields(column: str) -> list[Control]:
    """Return the controls that add a row or a column, and the one that starts again."""
    entries = (Control("entry", noun, f"New {noun}") for noun in ("object", column))
    return [*entries, Control("button", "blank", "Start blank")]


def edited_context(context: Context, event: Event) -> Context:
    """Return the context after one of `TABLE_EDITS`."""
    return Context.from_matrix(*Table.of(context).edited(event))


def context_download(context: Context) -> list[Control]:
    """Return the button that saves a context, unless it is too large to have been typed in."""
    is_small = len(context.objects) * len(context.attributes) <= MOST_CELLS
    return [Table.of(context).download("context.csv")] if is_small else []


def carried(chosen: Iterable[Name], before: Sequence[Name], after: Sequence[Name]) -> list[Name]:
    """Follow some names through one edit of their side. A new name joins them, at the end."""
    if len(before) == len(after):
        renamed = dict(zip(before, after, strict=True))
        return [renamed[name] for name in chosen]
    return [*filter(set(after).__contains__, chosen), *after[len(before) :]]


def _new_name(typed: str, taken: Iterable[Name]) -> str:
    if not (name := typed.strip()):
        raise InputError("type a name first")
    if name in map(str, taken):
        raise InputError(f"“{name}” is in the table already")
    return name
