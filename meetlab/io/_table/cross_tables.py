"""Cross tables: one row an object, and each column its name, marks, weights or a scale.

1. The names are in the column that `name` gives, or else in the first, as `_names_column` says.
2. A column that `scale` lists is scaled. One kind for all columns passes over a mistyped yes or no.
3. A column whose cells are all marks, with one spelling of yes, is marks.
4. In a label graph, columns of numbers are weights, unless columns of marks stand beside them.
5. Any other column is asked about, and so is a cell such as NA, which may be a missing value.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import filterfalse
from typing import Any, TypeAlias

import numpy as np

from meetlab.common.names import as_names, kept_apart, listing
from meetlab.errors import InputError, Remedy, leave_out
from meetlab.fca.scaling import SCALES, Scale, Scaling

from ..arguments import Arguments, check_arguments
from ..files import check_size
from .columns import candidates, is_usual, label_columns, named_column
from .lists import one_spelling
from .rows import TOTAL
from .table import Table
from .values import MAYBE_MISSING, Marks, is_number, numbers, scaled

Scales: TypeAlias = bool | str | Iterable[str] | Mapping[Any, Scaling]
#: A corner cell which says that every number in the table is a weight.
WEIGHTS_CORNER = "weights by name"
_FEW_VALUES = 6


def read_cross_table(table: Table, given: Arguments, argument: str) -> tuple[Any, Any, Any]:
    """Return the matrix, the objects, and what `argument` names: the "attributes" or "labels"."""
    header, decimal, marks = table.header, given["decimal"], Marks(given["marks"])
    check_arguments(table, "table", given)
    if isinstance(given.get("weight"), str):
        raise table.error("a cross table has no column of weights", leave_out("weight"))
    scales, for_all = _scales(table, given.get("scale"))
    names_at, is_sure = _names_column(table, given["name"], scales, marks)
    year_at = _year_column(table, given.get("year", False), marks)
    # A first column with no header, before the names, is pandas' row numbers, and is skipped.
    start = int(bool(names_at) and not header[0])
    kept = given.get(argument) and label_columns(table, given[argument])
    used = [i for i in kept or range(start, len(header)) if i not in (names_at, year_at)]
    table.choices["name"] = names_at is not None and header[names_at]
    table.choices["labels"] = table.titles_of(used)
    _check_header(table, used, marks)
    table = _tidied(table, used, given["missing"])

    others = [i for i in used if i not in scales and not marks.are_all(table.values[i])]
    scales |= {i: Scale(for_all) for i in others if for_all and not marks.are_mistyped(table, i)}
    if "scale" in given:
        table.choices["scale"] = {header[i]: scale.written() for i, scale in scales.items()}
    strays = {i: list(filterfalse(marks.has, table.values[i])) for i in others if i not in scales}
    weighted = [i for i in strays if argument == "labels" and any(map(is_number, strays[i]))]
    if refused := {i: cells for i, cells in strays.items() if i not in weighted}:
        raise _not_marks(table, refused, given, argument, marks)
    if not is_sure:
        cause = f"cannot tell whether the column {header[0]!r} names the objects"
        numbered = Remedy("say {} to number the rows", "name", False)
        raise table.header_error(cause, numbered, Remedy("{}", "name", header[0]))
    if table.empty_lines and names_at is None:
        cause = "cannot tell whether this empty row is an object that has nothing"
        raise table.line_error(table.empty_lines[0], cause, "write - in one cell", "remove it")
    if given["missing"] is None and not table.is_typed:
        _check_missing(table, scales | dict.fromkeys(weighted, Scale("ordinal")))
    weights = {i: numbers(table, i, decimal, "weight") for i in weighted}
    marked = [i for i in used if i not in scales and i not in weights]
    if weights and not (given["weight"] or header[0] == WEIGHTS_CORNER):
        _check_weights(table, weighted, marked)
    yes = marks.yes_cells(table, marked)

    attributes, blocks = list[str](), [np.zeros((len(table), 0), bool)]
    for i in used:
        if i in scales:
            scale, values, names = scaled(table, i, scales[i], decimal)
            attributes += names
            check_size(f"{table.name}, once scaled,", cells=len(table) * len(attributes))
            blocks.append(scale.crosses(values))
        else:
            read, kind = (weights[i].get, float) if i in weights else (yes.__contains__, bool)
            attributes.append(header[i])
            blocks.append(np.nan_to_num(np.fromiter(map(read, table.columns[i]), kind))[:, None])
    objects = kept_apart(table.names(names_at, "object's name"), table.years(year_at))
    return np.hstack(blocks), objects, kept_apart(attributes)


def _scales(table: Table, asked: Any) -> tuple[dict[int, Scale], str]:
    """Return the scale of each column that has its own, and the kind for all others, if any."""
    if asked is None or isinstance(asked, bool) or (isinstance(asked, str) and asked in SCALES):
        return {}, "nominal" if asked is True else asked or ""
    if not isinstance(asked, Mapping):
        asked = dict.fromkeys(as_names(asked, "scale"), "nominal")
    return {named_column(table, name): Scale.of(how) for name, how in asked.items()}, ""


def _names_column(
    table: Table, name: object, scaled: Collection[int], marks: Marks
) -> tuple[int | None, bool]:
    """Return the column of the objects' names, or None to number them, and whether that is sure."""
    if name is not None:
        column = None if name is False else named_column(table, name)
        if column in scaled:
            raise table.header_error(f"{name!r} cannot both name the objects and be scaled")
        return column, True
    corner, first = table.header[0], table.values[0]
    usual = (i for i, header in enumerate(table.header) if is_usual(header, "name"))
    headed = [i for i in usual if i not in scaled and not (i and marks.are_all(table.values[i]))]
    if not corner and 0 not in scaled:
        # Numbers under a blank corner, before a column of names, are the index that pandas saves.
        return int(1 in headed and all(map(str.isdigit, first))), True
    repeats = len(first) < len(table)
    # A first column of marks is an attribute. But "1" or "x" may be a name, if no cell repeats.
    is_attribute = marks.are_all(first) and (repeats or any(len(cell) != 1 for cell in first))
    if 0 in headed or 0 in scaled or is_attribute or table.is_numbered:
        return next(iter(headed), None), True
    has_word = not first or not all(marks.has(cell) or is_number(cell) for cell in first)
    return 0, not repeats and (has_word or 0 in candidates(table, "name"))


def _year_column(table: Table, year: object, marks: Marks) -> int | None:
    if year is not None:
        return None if year is False else named_column(table, year)
    headed = (i for i, header in enumerate(table.header) if is_usual(header, "year"))
    return next((i for i in headed if not marks.are_all(table.values[i])), None)


def _check_header(table: Table, used: list[int], marks: Marks) -> None:
    """Refuse a first row that looks like the others, and a column without a name."""
    titles = table.titles_of(used)
    if titles and table.header[0] and table.has_header is None:
        is_data = any(_is_like(table.header[i], table.values[i], marks) for i in used)
        below = {"", "0", "1"}.union(*(table.values[i] for i in used))
        is_odd = len(set(titles)) < len(titles) or "" in titles or below.issuperset(titles)
        if (is_data and not is_usual(table.header[0])) or (is_odd and marks.are_all(titles)):
            raise table.header_question()
    if "" in titles:
        raise table.header_error(f"column {used[titles.index('')] + 1} has no name; give it one")


def _is_like(title: str, cells: Collection[str], marks: Marks) -> bool:
    """Say whether a title is one of its column's values, or a number above numbers."""
    return (title in cells or all(map(is_number, [title, *cells]))) and not marks.are_all(cells)


def _tidied(table: Table, used: list[int], missing: Any) -> Table:
    """Blank the cells that say `missing`, and give values that look the same one spelling."""
    blanks = set(map(str, [missing] if isinstance(missing, str | int) else missing or ()))
    columns = list(table.columns)
    for i in (i for i in used if blanks or not "".join(table.values[i]).isascii()):
        columns[i] = ["" if cell in blanks else cell for cell in one_spelling(columns[i])]
    return table if columns == table.columns else replace(table, columns=columns)


def _check_missing(table: Table, scales: Mapping[int, Scale]) -> None:
    for i, scale in scales.items():
        for cell in MAYBE_MISSING:
            if cell in table.values[i] and cell not in scale.thresholds and scale.kind != "ignore":
                remedies = [_as_missing(table), Remedy("{} if it is not", "missing", [])]
                remedies = remedies if scale.kind == "nominal" else remedies[:1]
                raise table.cell_error(i, cell, "may be a missing value", *remedies)


def _as_missing(table: Table) -> Remedy:
    found = [cell for cell in MAYBE_MISSING if any(cell in cells for cells in table.values)]
    return Remedy("say {}", "missing", found)


def _check_weights(table: Table, weighted: list[int], marked: list[int]) -> None:
    """Refuse numbers that may not be weights: a column of totals, or numbers beside marks."""
    totals = [i for i in weighted[1:][-1:] if TOTAL.fullmatch(table.header[i])]
    if doubtful := weighted if any(any(table.values[i]) for i in marked) else totals:
        titles = listing(map(repr, table.titles_of(doubtful)))
        cause = f"cannot tell whether the numbers in {titles} are weights of labels"
        as_weights = Remedy("say {} if they are", "weight", True)
        raise table.header_error(cause, *_without(table, doubtful), as_weights)


def _without(table: Table, columns: list[int]) -> list[Remedy]:
    kept = [title for title in table.choices["labels"] if title not in table.titles_of(columns)]
    return [Remedy("keep only the other columns with {}", "labels", kept)] * bool(kept)


def _not_marks(
    table: Table, strays: dict[int, list[str]], given: Arguments, argument: str, marks: Marks
) -> InputError:
    """Build the error for unscaled columns. `strays` has each one's cells that are not marks."""
    # A single odd word among marks may be a typo, so the error names only that column.
    lone = [i for i, (cell, *more) in strays.items() if not (more or is_number(cell))]
    slips = [i for i in lone if len(table.values[i].keys() - {""}) > 1]
    first, *others = refused = slips[:1] or list(strays)
    title, cell = table.header[first], strays[first][0]
    meanings = [{cell: True}, {cell: False}] if first in lone else []
    # A column of just two words probably holds marks, if they are single letters or other columns
    # use them too.
    alike = [[*filter(None, table.values[i])] for i in strays if cell in strays[i]]
    pairs = [pair for pair in alike if len(pair) == 2 and (len(cell) == 1 or alike[1:])]
    if pairs and not is_number(cell):
        [other] = set(pairs[0]) - {cell}
        meanings = [{cell: True, other: False}, {other: True, cell: False}]
    remedies = [_as_missing(table)] if cell in MAYBE_MISSING else marks.remedies(*meanings)
    is_said = given["name"] is False or any(map(given.get, ["scale", "marks", "missing", "format"]))
    if not (is_said or table.is_numbered or slips or (is_number(cell) and len(table.header) > 2)):
        remedies.append(Remedy(f"read it as names of {argument} with {{}}", argument, title))
    scaled = table.scaling({table.header[i]: _likely_scale(table, i) for i in refused})
    remedies += scaled or _without(table, refused)
    if len(strays[first]) == len(table) and not (meanings or is_number(cell)):
        remedies.append(Remedy("name the objects by it with {}", "name", title))
    if table.has_header is None and len(table.header) == 2:
        remedies.append(Remedy("read the first row as a pair too with {}", "header", False))
    more = f" (and so for {listing(map(repr, table.titles_of(others)))})" if others else ""
    fault = f"is not a mark such as X, 1, 0 or a blank{more}"
    return table.cell_error(first, cell, fault, "correct it", *remedies)


def _likely_scale(table: Table, column: int) -> str:
    cells = table.values[column].keys() - {"", *MAYBE_MISSING}
    if column not in table.orders and not all(map(is_number, cells)):
        return "nominal"
    return "intervals" if len(cells) > _FEW_VALUES else "ordinal"
