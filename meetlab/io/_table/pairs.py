"""Tables that give each object its labels or attributes: one pair a row, or a list in a cell."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from meetlab.common.names import kept_apart
from meetlab.errors import InputError, Remedy

from ..files import located
from .columns import LABEL_LISTS, LABELS, NAME, WEIGHT, Role, find_columns
from .lists import holds_lists, split_cells
from .spellings import one_spelling
from .table import Table


def has_pairs_header(table: Table) -> bool:
    """Say whether the header is that of `write_context`'s pairs, whose names may hold anything."""
    return {"object", "attribute"} <= {name.casefold() for name in table.header}


def first_row_is_header(table: Table) -> bool | None:
    """Tell the header of a two-column table from a pair, or return None if it could be either."""
    if table.is_frame or len(table.header) != 2:
        return True
    left, right = table.header
    usual = [NAME.names(cell) or LABELS.names(cell) for cell in table.header]
    if all(usual):
        return True
    later = {name for names in split_cells(list(set(table.columns[1]))) for name in names}
    if left in table.columns[0] or later.intersection(split_cells([right])[0]):
        return False
    alike = NAME.candidates({0: left}) and LABELS.candidates({1: right})
    return True if any(usual) or alike or not left else None


def read_memberships(
    table: Table,
    arguments: Mapping[str, tuple[Role, object]],
    *,
    format: str | None,
    header: bool | None,
    separator: str | None = None,
) -> dict[str, Any]:
    """Map each object to its labels, or to its ``{label: weight}``.

    `arguments` is as for `find_columns`: the names, the labels, and possibly year and weight.
    """
    named = any(given is not None for _, given in arguments.values())
    if not (table.is_frame or (named or _has_header(table) if header is None else header)):
        table = table.without_header()
    names_argument, labels_argument = list(arguments)[:2]
    if len(table.header) == 2 and not named:
        table.check_one_header()
        swapped = LABELS.names(table.header[0]) and not LABELS.names(table.header[1])
        found = {names_argument: int(swapped), labels_argument: int(not swapped)}
    else:
        found = find_columns(table, arguments, optional=["year", "weight"])
    title = table.header[found[labels_argument]]
    if WEIGHT.names(title) and arguments[labels_argument][1] is None and "weight" in arguments:
        raise table.header_error(
            f"{title!r} looks like weights",
            "add a column of labels",
            Remedy("say {}", "labels", title),
        )
    names = one_spelling(table.filled(found[names_argument], "name"))
    cells = table.columns[found[labels_argument]]
    years = table.years(found["year"]) if "year" in found else None
    keys: Sequence[Any] = names if years is None else list(zip(names, years, strict=True))

    asked = arguments.get("weight", (WEIGHT, None))[1] is not None
    if asked and format is None and holds_lists(cells, ["|"]):
        raise table.error(
            "weights need one label a row",
            Remedy("if the bars are part of the labels, say {}", "format", "pairs"),
        )
    if asked and (format == "lists" or separator is not None):
        raise table.error("weights need one object-label pair a row, not lists")
    if format is None:
        pairs = asked or ("weight" in found and not holds_lists(cells))
        lists = separator is not None or (
            not pairs and _has_lists(table, found[labels_argument], names, keys)
        )
        format = "lists" if lists else "pairs"
    if format == "lists":
        # Beside lists of labels, a column called weight is the object's own, not an edge's.
        return dict(zip(kept_apart(names, years), split_cells(cells, separator), strict=True))

    weighted = "weight" in found
    weights = table.weights(found["weight"], math.nan) if weighted else [1] * len(table)
    labels: dict[Any, dict[str, float]] = {key: {} for key in dict.fromkeys(keys)}
    for row, (key, cell, weight) in enumerate(zip(keys, one_spelling(cells), weights, strict=True)):
        if weighted and bool(cell) == math.isnan(weight):
            raise table.error(
                f"the {'weight' if cell else 'label'} is missing; fill it in", row=row
            )
        if cell and labels[key].setdefault(cell, weight) != weight:
            raise table.error(f"{names[row]!r} has {cell!r} with two weights; keep one", row=row)
    if years is not None:
        distinct = kept_apart([name for name, _ in labels], [year for _, year in labels])
        labels = dict(zip(distinct, labels.values(), strict=True))
    return labels if weighted else {name: tuple(own) for name, own in labels.items()}


def _has_header(table: Table) -> bool:
    header = first_row_is_header(table)
    if header is None:
        raise table.header_error(
            f"cannot tell whether {', '.join(table.header)[:80]!r} is a header or the first pair",
            Remedy("say {}", "header", True),
            Remedy("{}", "header", False),
        )
    if not header and table.above:
        line, cells = table.above[0]
        raise InputError(
            f"{located(table.name, line, table.unit)}: cannot tell whether {cells[0][:40]!r} is a "
            "title or an object that has nothing",
            "remove the line",
            Remedy("say {} to keep it", "header", False),
        )
    return header


def _has_lists(table: Table, column: int, names: Sequence[str], keys: Sequence[object]) -> bool:
    """Say whether a row is a whole object. It decides what a repeated name means."""
    cells = table.columns[column]
    if has_pairs_header(table):
        return False
    if len(set(keys)) == len(keys) or holds_lists(cells, ["|"]):
        return True
    several = holds_lists(cells)
    if several == (table.header[column].casefold() in LABEL_LISTS.split()):
        return several
    counts = Counter(keys)
    row = next(i for i, key in enumerate(keys) if counts[key] > 1)
    raise table.error(
        f"{names[row]!r} stands on several rows",
        Remedy("say {} if they are one object, with one label a row", "format", "pairs"),
        Remedy("{} if each row is an object of its own", "format", "lists"),
        row=row,
    )
