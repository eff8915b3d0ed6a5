"""Cross tables: one row an object, one column an attribute."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from meetlab.common.names import as_names, kept_apart, listing
from meetlab.errors import InputError, Remedy
from meetlab.fca import Context

from ..files import check_size
from .columns import NAME, named_column
from .table import Table

CROSSES = {"x", "×"}
# Beside these, as in Japan and on checklists, a cross says no.
TICKS = {"✓", "✔", "○", "◯", "〇"}
YES = CROSSES | TICKS | {"1", "true", "yes", "y"}
NO = {"", ".", "-", "0", "false", "no", "n"}
MARKS = YES | NO
REAL = re.compile(r"[01]([.,]0+)?(e\+0+)?")


def _mark(cell: str) -> str:
    """Return the plain form of a mark in capitals, in full width or saved as a real number."""
    plain = normalize("NFKC", cell).casefold()
    return plain[0] if REAL.fullmatch(plain) else plain


def are_marks(cells: Iterable[str]) -> bool:
    """Say whether every cell is a yes or a no."""
    return all(_mark(cell) in MARKS for cell in set(cells))


def is_checklist(cells: Iterable[str]) -> bool:
    """Say whether a lone column holds marks. With both x and y, it rather holds names."""
    return are_marks(cells := set(cells)) and not {"x", "y"} <= set(map(_mark, cells))


def parse_cross_table(
    table: Table, objects: str | Literal[False] | None, scale: bool | Iterable[str]
) -> Context:
    """Read the marks, and scale the columns of categories that `scale` asks for."""
    asked = set() if isinstance(scale, bool) else _named(table, scale)
    values = [dict.fromkeys(column) for column in table.columns]
    if objects is None:
        names_at = _names_column(table, values, asked, scale is True)
    else:
        names_at = None if objects is False else named_column(table, objects)
    # Before a column of names, one without a header is the row numbers that pandas saves.
    start = int(bool(names_at) and not table.header[0])
    used = [i for i in range(start, len(values)) if i != names_at]
    _check_header(table, used)

    categories = [i for i in used if i in asked or not are_marks(values[i])]
    if scale is not True and (refused := [i for i in categories if i not in asked]):
        raise _not_marks(table, refused)
    scaled = set(categories)
    width = sum(len(values[i]) if i in scaled else 1 for i in used)
    check_size(f"{table.name}, once scaled," if scaled else table.name, cells=len(table) * width)
    seen = {_mark(value) for i in used if i not in scaled for value in values[i]}
    yes = YES - CROSSES if seen & TICKS else YES
    if seen & TICKS and seen & CROSSES and seen & NO:
        raise table.error("among ticks and blanks, a cross could mean yes or no; use one yes mark")

    attributes: list[str] = []
    rows: list[NDArray[np.intp]] = []
    for i in used:
        if i in scaled:
            kinds = [value for value in values[i] if value]
            code = {value: len(attributes) + j for j, value in enumerate(kinds)} | {"": -1}
            attributes += [f"{table.header[i]}={value}" for value in kinds]
        else:
            code = {v: len(attributes) if _mark(v) in yes else -1 for v in values[i]}
            attributes.append(table.header[i])
        rows.append(np.fromiter(map(code.__getitem__, table.columns[i]), np.intp, len(table)))
    # The spare last column takes the cells that say no.
    matrix = np.zeros((len(table), len(attributes) + 1), bool)
    for positions in rows:
        matrix[np.arange(len(table)), positions] = True

    if names_at is not None:
        names = table.filled(names_at, "object's name")
    else:
        names = [str(n) for n in (table.lines if table.is_frame else range(1, len(table) + 1))]
    return Context.from_matrix(matrix[:, :-1], kept_apart(names), kept_apart(attributes))


def _named(table: Table, scale: Iterable[str]) -> set[int]:
    return {named_column(table, name) for name in as_names(scale, "scale")}


def _names_column(
    table: Table, values: Sequence[dict[str, None]], asked: set[int], scaling: bool
) -> int | None:
    """Find the objects' names: as a rule the first column, unless that is an attribute too."""
    first = values[0]
    later = [
        i
        for i, header in enumerate(table.header)
        if NAME.names(header) and i not in asked and not are_marks(values[i])
    ]
    if not table.header[0]:
        return 1 if later[:1] == [1] and all(map(str.isdigit, first)) else 0
    if NAME.names(table.header[0]) and 0 not in asked:
        return 0
    if are_marks(first) and first:
        if len(first) < len(table) or table.is_frame or _marks_elsewhere(values):
            texts = [i for i, column in enumerate(values) if not are_marks(column)]
            unique = [i for i in texts if len(values[i]) == len(table) and i not in asked]
            return next(iter(later or ([] if scaling else unique)), None)
    elif 0 in asked or (scaling and 2 * len(first) <= len(table)):
        return next(iter(later), None)
    return 0


def _marks_elsewhere(values: Sequence[dict[str, None]]) -> bool:
    return "" in values[0] or values[0].keys() <= {mark for column in values[1:] for mark in column}


def _check_header(table: Table, used: list[int]) -> None:
    titles = [table.header[i] for i in used]
    if titles and table.header[0] and are_marks(titles) and not table.is_frame:
        below = {cell for i in used for cell in table.columns[i]}
        if len(set(titles)) < len(titles) or "" in titles or below.issuperset(titles):
            raise table.header_error("the first row holds marks; add a row of attribute names")
    if "" in titles:
        raise table.header_error(f"column {used[titles.index('')] + 1} has no name; give it one")


def _not_marks(table: Table, refused: list[int]) -> InputError:
    cells = table.columns[refused[0]]
    row = next(i for i, cell in enumerate(cells) if _mark(cell) not in MARKS)
    titles = [table.header[i] for i in refused]
    others = f" (and so for {listing(map(repr, titles[1:]))})" if titles[1:] else ""
    pairs = Remedy("for object-attribute pairs say {}", "format", "pairs")
    return table.error(
        f"{cells[row][:40]!r} in column {titles[0]!r} is not a mark such as X, 1, 0 or a blank"
        f"{others}",
        "correct it",
        Remedy("make an attribute of each of its categories with {}", "scale", titles[:1]),
        Remedy("{}", "scale", True),
        *([pairs] if len(table.header) == 2 else []),
        row=row,
    )
