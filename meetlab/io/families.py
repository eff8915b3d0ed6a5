"""Reading one family of sets for each owner, and the owners' groups."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from meetlab.common.collector import collector_paused
from meetlab.common.names import Name
from meetlab.errors import Remedy
from meetlab.families import Family, drop_common_items
from meetlab.text import Tokenizer, families_from_texts

from ._table.columns import Column, candidates, find_columns, is_plural, with_numbered_rows
from ._table.lists import holds_lists, one_spelling, split_columns
from .arguments import Arguments, check_arguments
from .files import Source
from .tables import Table, open_source

__all__ = ["has_groups", "read_families", "read_groups"]

FORMATS = "baskets", "arff"


def read_families(
    source: Source,
    owner: Column = None,
    set: Column = None,
    item: str | None = None,
    *,
    text: str | None = None,
    sentences: bool | None = None,
    language: str = "en",
    tokenizer: Tokenizer | None = None,
    max_share: float | None = None,
    separator: str | None = None,
    format: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> dict[Name, Family]:
    """Read one family for each owner, from one item, one list of items or one text a row.

    Parameters
    ----------
    source : path, binary file or DataFrame
        CSV, TSV or ``.xlsx``. A file may be gzipped.
    owner, set, item : str, optional
        The columns of a long table. By default they are found by their usual headers, such as
        customer, basket, item. Without a set column, each row lists the items of one set.
        With ``owner=False``, each row is a family of its own.
    text : str, optional
        The column of texts, in place of `set` and `item`.
    sentences : bool, optional
        Whether each sentence is a set, as by default, or each whole text.
    language, tokenizer, max_share
        As for `families_from_texts`. `max_share` applies to items too.
    format : {"baskets", "arff"}, optional
        A file of one basket a line is one family, named after the file.
    separator, header, delimiter, sheet, encoding
        As for `read_context`.

    Examples
    --------
    >>> from pathlib import Path
    >>> rows = "customer,basket,item\\nAnn,1,milk\\nAnn,1,eggs\\nAnn,2,tea\\n007,3,tea\\n"
    >>> _ = Path("shop.csv").write_text(rows)
    >>> read_families("shop.csv")
    {'Ann': {{eggs, milk}, {tea}}, '007': {{tea}}}
    """
    given = dict(locals())
    table = open_source(given, FORMATS)
    families: dict[Name, Family]
    if not isinstance(table, Table):
        name = str(getattr(source, "name", source if isinstance(source, str) else "the file"))
        families = {PurePath(name.removesuffix(".gz")).stem: Family(table.values())}
    elif text is not None or (set is None and item is None and _holds_texts(table)):
        check_arguments(table, "texts", given)
        if text is None and len(table.header) == 1 and table.has_header is not None:
            given["text"] = table.header[0]
        owners, found = _with_owners(table, given, "text")
        posts: dict[str, list[str]] = {}
        for name, post in zip(owners, table.columns[found["text"]], strict=True):
            posts.setdefault(name, []).append(post)
        texts = {k: own if sentences is False else "\n\n".join(own) for k, own in posts.items()}
        return families_from_texts(texts, language, tokenizer, max_share)
    else:
        check_arguments(table, "items", given)
        families = _from_items(table, given)
    return families if max_share is None else drop_common_items(families, max_share)


def _holds_texts(table: Table) -> bool:
    texts, sets, items = (candidates(table, role) for role in ("text", "set", "item"))
    if texts and bool(sets) != bool(items):
        text, item = table.header[texts[0]], table.header[(items or texts)[0]]
        cause = "cannot tell whether the sets are made of items or of the words of texts"
        raise table.header_error(cause, Remedy("say {}", "item", item), Remedy("{}", "text", text))
    return not (sets or items)


def _with_owners(
    table: Table, given: Arguments, *wanted: str
) -> tuple[Sequence[str], dict[str, int]]:
    """Return each row's owner, and the `wanted` columns."""
    given = with_numbered_rows(table, given, "owner", "text", "group")
    found = find_columns(table, given, "owner", *wanted)
    return one_spelling(table.names(found.get("owner"), "owner")), found


@collector_paused()
def _from_items(table: Table, given: Arguments) -> dict[Name, Family]:
    has_sets = given["set"] is not None or candidates(table, "set")
    owners, found = _with_owners(table, given, "item", *["set"] * bool(has_sets))
    column, separator = found["item"], given["separator"]
    # Under a header such as "product", a comma is part of the name.
    if separator is None and not is_plural(table.header[column]):
        separator = "|"
    if not has_sets and not holds_lists(table.values[column], separator and [separator]):
        # Without a column of sets, every set would be one item. This call raises the error that
        # asks for that column.
        _with_owners(table, given, "item", "set")
    sets = one_spelling(table.names(found["set"], "set")) if "set" in found else range(len(table))
    members: dict[Name, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
    lists = split_columns(table, [column], separator)
    for name, key, items in zip(owners, sets, lists, strict=True):
        members[name][key] += items
    return {name: Family(own.values()) for name, own in members.items()}


def read_groups(
    source: Source,
    owner: Column = None,
    group: str | None = None,
    *,
    header: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> dict[Name, str]:
    """Read each owner's true group from the table that `read_families` reads.

    The group must stand on at least one of an owner's rows, and be the same on all that give one.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("posts.csv").write_text("author,group,text\\nAnn,cooks,Tea\\nAnn,cooks,Jam\\n")
    >>> read_groups("posts.csv")
    {'Ann': 'cooks'}
    """
    given = dict(locals())
    table = open_source(given)
    owners, found = _with_owners(table, given, "group")
    groups: dict[str, str] = {}
    cells = one_spelling(table.columns[found["group"]])
    for row, (name, cell) in enumerate(zip(owners, cells, strict=True)):
        if cell and groups.setdefault(name, cell) != cell:
            raise table.error(f"{name!r} is in {groups[name]!r} and in {cell!r}; keep one", row=row)
    for name in (name for name in owners if name not in groups):
        raise table.error(f"the group of {name!r} is missing; fill it in", row=owners.index(name))
    return {name: groups[name] for name in owners}


def has_groups(table: Table) -> bool:
    """Say whether exactly one column that has no other role is headed like groups."""
    taken = [table.choices.get(role) for role in ("owner", "set", "item", "text")]
    return sum(table.header[i] not in taken for i in candidates(table, "group")) == 1
