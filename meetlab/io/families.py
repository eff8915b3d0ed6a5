"""Reading one family of sets for each owner, and the owners' groups."""

from collections.abc import Sequence

from meetlab.common.collector import collector_paused
from meetlab.common.names import Name
from meetlab.errors import Remedy
from meetlab.families import Family, drop_common_items, families_from_table
from meetlab.text import Tokenizer, families_from_texts

from ._table.columns import GROUP, ITEM, OWNER, SET, TEXT, find_columns
from ._table.lists import holds_lists, split_cells
from ._table.sources import as_table, open_source
from ._table.spellings import one_spelling
from ._table.table import Table
from .files import Source

__all__ = ["read_families", "read_groups"]


def read_families(
    source: Source,
    owner: str | None = None,
    set: str | None = None,
    item: str | None = None,
    *,
    text: str | None = None,
    sentences: bool | None = None,
    language: str = "en",
    tokenizer: Tokenizer | None = None,
    max_share: float | None = None,
    separator: str | None = None,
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
    text : str, optional
        The column of texts, in place of `set` and `item`.
    sentences : bool, optional
        Whether each sentence is a set, and not each text. By default, only if no owner has
        more than one text.
    language, tokenizer, max_share
        As for `families_from_texts`. `max_share` applies to items too.
    separator : str, optional
        What stands between the items in a cell. By default bars, else semicolons, else commas.
    sheet : str, optional
        The sheet to read, in a workbook with several tables.
    encoding : str

    Examples
    --------
    >>> from pathlib import Path
    >>> rows = "customer,basket,item\\nAnn,1,milk\\nAnn,1,eggs\\nAnn,2,tea\\n007,3,tea\\n"
    >>> _ = Path("shop.csv").write_text(rows)
    >>> read_families("shop.csv")
    {'Ann': {{eggs, milk}, {tea}}, '007': {{tea}}}
    """
    table = as_table(open_source(source, encoding), sheet)
    if text is not None and (set is not None or item is not None):
        raise table.error(
            "a set is either a text or a group of items",
            Remedy("leave out {}", "text"),
            Remedy("leave out {}", "item" if set is None else "set"),
        )
    if text is not None or (set is None and item is None and _holds_texts(table)):
        found = find_columns(table, {"owner": (OWNER, owner), "text": (TEXT, text)})
        posts: dict[str, list[str]] = {}
        for name, post in zip(_owners(table, found), table.columns[found["text"]], strict=True):
            posts.setdefault(name, []).append(post)
        if len(posts) == len(table) if sentences is None else sentences:
            documents = {name: "\n\n".join(own) for name, own in posts.items()}
            return families_from_texts(documents, language, tokenizer, max_share)
        return families_from_texts(posts, language, tokenizer, max_share)
    families = _from_items(table, owner, set, item, separator)
    return families if max_share is None else drop_common_items(families, max_share)


def _holds_texts(table: Table) -> bool:
    headers = dict(enumerate(table.header))
    texts, sets, items = (role.candidates(headers) for role in (TEXT, SET, ITEM))
    if texts and sets and not items:
        name = table.header[texts[0]]
        raise table.header_error(
            f"cannot tell whether {name!r} holds texts or items",
            Remedy("say {}", "text", name),
            Remedy("{}", "item", name),
        )
    return not (sets or items) or bool(texts and not sets)


def _owners(table: Table, found: dict[str, int]) -> Sequence[str]:
    return one_spelling(table.filled(found["owner"], "owner"))


@collector_paused()
def _from_items(
    table: Table, owner: str | None, set: str | None, item: str | None, separator: str | None
) -> dict[Name, Family]:
    import pandas as pd

    wanted = {"owner": (OWNER, owner), "item": (ITEM, item)}
    if set is not None or SET.candidates(dict(enumerate(table.header))):
        wanted["set"] = (SET, set)
    found = find_columns(table, wanted)
    cells = table.columns[found["item"]]
    has_sets = "set" in found
    plural = table.header[found["item"]].casefold().endswith("s")
    listed = holds_lists(cells) if plural else holds_lists(cells, ["|"])
    if not (has_sets or listed or separator is not None):
        # Every set would be one item, which nobody means. This names the missing column.
        found, has_sets = find_columns(table, wanted | {"set": (SET, None)}), True
    owners = _owners(table, found)
    sets = one_spelling(table.filled(found["set"], "set")) if has_sets else range(len(table))
    # In a long table, where a set takes several rows, a comma is part of an item's name.
    one_row_each = len(dict.fromkeys(zip(owners, sets, strict=True))) == len(table)
    lists = separator is not None or (listed and one_row_each)
    items = split_cells(cells, separator) if lists else [c or None for c in one_spelling(cells)]
    rows = pd.DataFrame({"owner": owners, "set": sets, "item": items}, dtype=object)
    return families_from_table(rows.explode("item") if lists else rows)


def read_groups(
    source: Source,
    owner: str | None = None,
    group: str | None = None,
    *,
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
    table = as_table(open_source(source, encoding), sheet)
    found = find_columns(table, {"owner": (OWNER, owner), "group": (GROUP, group)})
    owners = _owners(table, found)
    groups: dict[Name, str] = dict.fromkeys(owners, "")
    for row, cell in enumerate(one_spelling(table.columns[found["group"]])):
        name = owners[row]
        if cell and groups[name] not in ("", cell):
            raise table.error(f"{name!r} is in {groups[name]!r} and in {cell!r}; keep one", row=row)
        groups[name] = groups[name] or cell
    for row, name in enumerate(owners):
        if not groups[name]:
            raise table.error(f"the group of {name!r} is missing; fill it in", row=row)
    return groups
