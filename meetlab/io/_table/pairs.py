"""Tables that give each object its labels or attributes: one pair a row, or a list in a cell."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from meetlab.common.names import kept_apart
from meetlab.errors import Remedy, leave_out

from ..arguments import Arguments, check_arguments
from .columns import candidates, find_columns, has_pairs_header, is_plural, is_usual, label_columns
from .lists import holds_lists, one_spelling, split_cell, split_columns
from .table import Table
from .values import numbers


def first_row_recurs(table: Table) -> bool:
    """Say whether a name in the first row of two columns comes again, as no header's would."""
    left, right = table.header
    later = {name for cell in table.values[1] for name in split_cell(cell)[0] if name}
    return left in table.values[0] or not later.isdisjoint(split_cell(right)[0])


def read_memberships(table: Table, given: Arguments, argument: str) -> dict[str, Any]:
    """Map each object to its labels, or to its ``{label: weight}``. `argument` names the labels."""
    if given["name"] is False:
        raise table.error("pairs and lists need names", leave_out("name"))
    if len(table.header) == 2:
        table, given = _of_two_columns(table, given, argument)
    is_edge_list = len(table.header) == 3 and is_usual(table.header[2], "weight")
    if is_edge_list and not (_is_headed(table) or given["name"] or given[argument]):
        # As in source,target,weight, the two columns before the weights are the pair.
        given = {**given, "name": table.header[0], argument: table.header[1]}
    if not has_pairs_header(table):
        table.check_rows()
    weight = ["weight"] if "weight" in given else []
    found, listed = find_with_labels(table, given, argument, "name", "year", *weight)
    names = one_spelling(table.names(found["name"], "name"))
    years = table.years(found.get("year"))
    keys: Sequence[Any] = names if years is None else list(zip(names, years, strict=True))
    layout = given["format"]
    if layout not in ("pairs", "lists"):
        is_listed = given["separator"] is not None or len(listed) > 1
        layout = "lists" if is_listed else _layout(table, found, listed[0], keys, given)
    check_arguments(table, layout, given)
    if layout == "lists":
        # Beside lists of labels, a column called weight is the object's own, not an edge's.
        table.choices.pop("weight", None)
        lists = split_columns(table, listed, given["separator"])
        return dict(zip(kept_apart(names, years), lists, strict=True))

    weights: list[float | None] = [1.0] * len(table)
    if is_weighted := "weight" in found:
        values = numbers(table, found["weight"], given["decimal"], "weight")
        weights = list(map(values.get, table.columns[found["weight"]]))
    labels: dict[Any, dict[str, Any]] = {key: {} for key in dict.fromkeys(keys)}
    for cells in (one_spelling(table.columns[i]) for i in listed):
        for row, (key, cell, value) in enumerate(zip(keys, cells, weights, strict=True)):
            if is_weighted and bool(cell) == (value is None):
                raise table.error(f"the {'weight' if cell else 'label'} is missing", row=row)
            if cell and labels[key].setdefault(cell, value) != value:
                raise table.error(f"{names[row]!r} has {cell!r} with two weights", row=row)
    objects = kept_apart(*zip(*labels, strict=True)) if years else labels
    rows = labels.values() if is_weighted else map(tuple, labels.values())
    return dict(zip(objects, rows, strict=True))


def find_with_labels(
    table: Table, given: Arguments, argument: str, *wanted: str
) -> tuple[dict[str, int], list[int]]:
    """Return the `wanted` columns, and all those that hold the labels."""
    listed = label_columns(table, given[argument])
    first = table.header[listed[0]] if listed else None
    found = find_columns(table, {**given, argument: first}, wanted[0], argument, *wanted[1:])
    if len(listed) > 1:
        table.choices[argument] = table.titles_of(listed)
    return found, listed or [found[argument]]


def _is_headed(table: Table) -> bool:
    """Say whether the first row is a header, by the usual words for names and labels in it."""
    is_alike = candidates(table, "name") and candidates(table, "labels")
    return bool(is_alike) or any(is_usual(title, "name", "labels") for title in table.header)


def _of_two_columns(table: Table, given: Arguments, argument: str) -> tuple[Table, Arguments]:
    """Settle the header, and which column is the names. The other is the labels."""
    names, labels = label_columns(table, given["name"]), label_columns(table, given[argument])
    if given["name"] is None and not labels:
        is_header = not table.header[0] or _is_headed(table)
        if table.has_header is None and not all(map(is_usual, table.header)):
            if is_header == first_row_recurs(table):
                raise table.header_question(Remedy("for one basket a line {}", "format", "baskets"))
            table = table if is_header else table.without_header()
        labels = [0 if candidates(table, "labels") == [0] else 1]
        if "weight" in given and is_usual(title := table.header[labels[0]], "weight"):
            advice = "add a column of labels", Remedy("say {}", "labels", title)
            raise table.header_error(f"{title!r} looks like weights", *advice)
    name = table.header[1 - labels[0]] if given["name"] is None else given["name"]
    return table, {**given, "name": name, argument: table.titles_of(labels or [1 - names[0]])}


def _layout(
    table: Table, found: dict[str, int], column: int, keys: Sequence[Any], given: Arguments
) -> str:
    """Return "pairs" or "lists", by the header. If the cells disagree with it, raise an error."""
    cells, counts, has_weights = table.values[column], Counter(keys), "weight" in found
    plural = is_plural(table.header[column]) and not given.get("weight")
    if has_pairs_header(table):
        return "pairs"
    if not has_weights and len(counts) == len(keys):
        return "lists"
    if plural == (holds_lists(cells, "|") if has_weights and not plural else holds_lists(cells)):
        return "lists" if plural else "pairs"
    row = next((i for i, key in enumerate(keys) if counts[key] > 1), None)
    names = table.columns[found["name"]]
    repeated = row is not None and f"{names[row]!r} stands on several rows"
    pairs = Remedy("say {} for one label a row", "format", "pairs")
    lists = Remedy("{} if each row is an object with its list", "format", "lists")
    raise table.error(repeated or "weights need one label a row", pairs, lists, row=row)
