"""Tables that give each object its labels or attributes: one pair a row, or a list in a cell."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from meetlab.common.names import as_names, kept_apart
from meetlab.errors import Remedy

from ..files import refuse_unused
from .columns import LABELS, NAME, WEIGHT, Role, find_columns, is_plural, named_column
from .lists import holds_lists, split_cell, split_column
from .spellings import one_spelling
from .table import Table


def has_pairs_header(table: Table) -> bool:
    """Say whether the header is that of `write_context`'s pairs, whose names may hold anything."""
    return {"object", "attribute"} <= {name.casefold() for name in table.header}


def first_row_recurs(table: Table) -> bool:
    """Say whether a name in the first row of two columns comes again, as no header's would."""
    left, right = table.header
    later = {name for cell in table.values[1] for name in split_cell(cell)[0] if name}
    return left in table.values[0] or not later.isdisjoint(split_cell(right)[0])


def numbered_label_columns(table: Table) -> list[str]:
    """Return the headers genre1, genre2, … if the table has such."""
    return [
        h for h in table.header if (m := re.fullmatch(r"(.+?)\W*\d+", h)) and LABELS.names(m[1])
    ]


def with_labels_joined(table: Table, labels: Any, separator: str | None) -> tuple[Table, Any]:
    """If several columns hold the labels, return a table with one in their place, and its name."""
    if labels is None and not any(map(LABELS.names, table.header)):
        labels = numbered_label_columns(table) or None
    if not isinstance(labels, list | tuple) or not labels:
        return table, labels
    several = [named_column(table, name) for name in as_names(labels, "labels")]
    if len(several) == 1:
        return table, labels[0]
    rows = zip(*(split_column(table, i, separator) for i in several), strict=True)
    cells = [json.dumps([name for names in row for name in names]) for row in rows]
    kept = [i for i in range(len(table.header)) if i not in several]
    name = f"{' + '.join(table.header[i] for i in several)} labels"
    table.choices["joined"] = [table.header[i] for i in several]
    header, columns = [table.header[i] for i in kept], [table.columns[i] for i in kept]
    return replace(table, header=[*header, name], columns=[*columns, cells], has_header=True), name


def read_memberships(
    table: Table,
    arguments: Mapping[str, tuple[Role, Any]],
    format: str | None,
    separator: str | None,
) -> dict[str, Any]:
    """Map each object to its labels, or to its ``{label: weight}``.

    `arguments` is as for `find_columns`: the names, the labels, and possibly year and weight.
    """
    table, found = _columns(table, arguments, separator)
    names_at, labels_at = (found[argument] for argument in list(arguments)[:2])
    names = one_spelling(table.filled(names_at, "name"))
    years = table.years(found["year"]) if "year" in found else None
    keys: Sequence[Any] = names if years is None else list(zip(names, years, strict=True))
    weight = arguments.get("weight", (WEIGHT, None))[1] or None
    if format is None and separator is None:
        format = _format(table, labels_at, keys, "weight" in found, weight is not None)
    table.choices["format"] = format or "lists"
    if format != "pairs":
        # Beside lists of labels, a column called weight is the object's own, not an edge's.
        refuse_unused(table.name, "lists", weight=weight)
        table.choices.pop("weight", None)
        lists = split_column(table, labels_at, separator)
        return dict(zip(kept_apart(names, years), lists, strict=True))

    refuse_unused(table.name, "pairs", separator=separator)
    weighted = "weight" in found
    weights = table.numbers(found["weight"], "weight") if weighted else [1.0] * len(table)
    labels: dict[Any, dict[str, Any]] = {key: {} for key in dict.fromkeys(keys)}
    cells = one_spelling(table.columns[labels_at])
    for row, (key, cell, value) in enumerate(zip(keys, cells, weights, strict=True)):
        if weighted and bool(cell) == (value is None):
            missing = "weight" if cell else "label"
            raise table.error(f"the {missing} is missing; fill it in", row=row)
        if cell and labels[key].setdefault(cell, value) != value:
            raise table.error(f"{names[row]!r} has {cell!r} with two weights; keep one", row=row)
    if years is not None:
        distinct = kept_apart([name for name, _ in labels], [year for _, year in labels])
        labels = dict(zip(distinct, labels.values(), strict=True))
    return labels if weighted else {name: tuple(own) for name, own in labels.items()}


def _columns(
    table: Table, arguments: Mapping[str, tuple[Role, Any]], separator: str | None
) -> tuple[Table, dict[str, int]]:
    """Find the columns. Of two, one is the names and the other the labels."""
    (names_argument, (_, names)), (labels_argument, (_, labels)), *rest = arguments.items()
    table, labels = with_labels_joined(table, labels, separator)
    if len(table.header) == 2 and not any(given for _, (_, given) in rest):
        if names is None and labels is None:
            table = _with_header_settled(table)
            names_at = int(LABELS.names(table.header[0]) and not LABELS.names(table.header[1]))
            if "weight" in arguments and WEIGHT.names(title := table.header[1 - names_at]):
                advice = "add a column of labels", Remedy("say {}", "labels", title)
                raise table.header_error(f"{title!r} looks like weights", *advice)
        else:
            names_at = (
                1 - named_column(table, labels) if names is None else named_column(table, names)
            )
        names = table.header[names_at]
        labels = table.header[1 - names_at] if labels is None else labels
    if not has_pairs_header(table):
        table.check_rows()
    wanted = {**arguments, names_argument: (NAME, names), labels_argument: (LABELS, labels)}
    return table, find_columns(table, wanted, optional=["year", "weight"])


def _with_header_settled(table: Table) -> Table:
    if table.has_header is None:
        left, right = table.header
        is_usual = [NAME.names(cell) or LABELS.names(cell) for cell in table.header]
        is_alike = NAME.candidates({0: left}) and LABELS.candidates({1: right})
        is_header = bool(any(is_usual) or is_alike or not left)
        if not all(is_usual) and is_header == first_row_recurs(table):
            raise table.header_error(
                f"cannot tell whether {', '.join(table.header)[:80]!r} is a header or a pair",
                Remedy("say {}", "header", True),
                Remedy("{}", "header", False),
                Remedy("for one basket a line {}", "format", "baskets"),
            )
        table = table if is_header else table.without_header()
    names = table.values[0]
    is_guessed = table.has_header is False and table.choices.get("delimiter") == ","
    if is_guessed and all(": " in name for name in names):
        raise table.error(
            "cannot tell whether a colon or a comma ends each name",
            Remedy("say {}", "delimiter", ":"),
            Remedy("{}", "delimiter", ","),
        )
    return table


def _format(
    table: Table, column: int, keys: Sequence[Any], has_weights: bool, is_weighted: bool
) -> str:
    """Tell pairs from lists by the header. The cells can only confirm it, or bring an error."""
    cells, plural = table.values[column], is_plural(table.header[column]) and not is_weighted
    if has_pairs_header(table):
        return "pairs"
    counts = Counter(keys)
    if not has_weights and len(counts) == len(keys):
        return "lists"
    if plural == (holds_lists(cells, "|") if has_weights and not plural else holds_lists(cells)):
        return "lists" if plural else "pairs"
    row = next((i for i, key in enumerate(keys) if counts[key] > 1), None)
    name = "" if row is None else keys[row] if isinstance(keys[row], str) else keys[row][0]
    remedies = [
        Remedy("say {} for one label a row", "format", "pairs"),
        Remedy("{} if each row is an object with its list", "format", "lists"),
    ]
    cause = "weights need one label a row" if row is None else f"{name!r} stands on several rows"
    raise table.error(cause, *remedies[:: 1 if plural else -1], row=row)
