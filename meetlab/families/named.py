"""Many families by name: from a dict, a list or a table, and without their common items."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

from meetlab.common.collector import collector_paused
from meetlab.common.names import Name, distinct_names, listing, plural
from meetlab.errors import InputError, Remedy, as_number

from .family import Family, FamilyLike
from .grouped import GroupedFamilies

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["Families", "by_name", "drop_common_items", "families_from_table", "named_families"]

Families: TypeAlias = Mapping[Any, FamilyLike] | Iterable[FamilyLike] | GroupedFamilies


def by_name(values: Any, what: str) -> dict[Name, Any]:
    """Return a mapping or Series as a dict, and a sequence as a dict keyed by position."""
    if isinstance(values, str | bytes | Set) or not isinstance(values, Iterable):
        raise TypeError(f"{what} must be a dict or a list, not a {type(values).__name__}")
    if getattr(values, "ndim", 1) != 1:
        raise TypeError(f"{what} must be a dict, a list or one column, not a whole table")
    if hasattr(values, "keys"):
        distinct_names(list(values.keys()), what)
        return dict(values.items())  # type: ignore[attr-defined]
    return dict(enumerate(values))


def named_families(families: Families) -> dict[Name, Family]:
    """Return a dict, Series, list or data set as a dict of families; a list goes by position."""
    if isinstance(families, GroupedFamilies):
        return dict(families.families)
    named = {}
    for name, family in by_name(families, "families").items():
        try:
            named[name] = Family(family)
        except (InputError, TypeError) as error:
            raise type(error)(f"family {name!r}: {error}") from None
    return named


@collector_paused()
def drop_common_items(families: Families, max_share: float = 0.5) -> Any:
    """Remove the items that occur in more than `max_share` of the families.

    An item of one family only is never common. A set left with no item is dropped.

    Returns
    -------
    dict or list of Family
        A dict if the families had names, and a data set if they were one.

    Examples
    --------
    >>> drop_common_items(["{ab, a}", "{ac}", "{ad, b}", "{e}"])
    [{b}, {c}, {b, d}, {e}]
    """
    if not 0 < as_number(max_share, "max_share") <= 1:
        raise InputError(f"must be above 0 and at most 1, not {max_share!r}", argument="max_share")
    named = named_families(families)
    counts = Counter(item for family in named.values() for item in family.items)
    common = {item for item, n in counts.items() if n > 1 and n / len(named) > max_share}
    kept = {}
    for name, family in named.items():
        rests = {members - common for members in family.sets}
        kept[name] = Family(rests if frozenset() in family.sets else filter(None, rests))
    if isinstance(families, GroupedFamilies):
        return replace(families, families=kept)
    return kept if hasattr(families, "keys") else list(kept.values())


@collector_paused()
def families_from_table(
    table: pd.DataFrame, owner: Name = "owner", set: Name = "set", item: Name = "item"
) -> dict[Name, Family]:
    """Build one family for each owner from a long table with one item a row.

    Parameters
    ----------
    table : DataFrame
        A row whose item is missing adds no item, so a set with only such rows is ∅.
    owner, set, item : column names
        Whose family, which set of that family, and the item in it.

    Returns
    -------
    dict of Family
        In the order in which the owners first appear.

    Examples
    --------
    >>> import pandas as pd
    >>> rows = [("Ann", 1, "milk"), ("Ann", 1, "eggs"), ("Ann", 2, "tea"), ("Bo", 1, "tea")]
    >>> families_from_table(pd.DataFrame(rows, columns=["owner", "set", "item"]))
    {'Ann': {{eggs, milk}, {tea}}, 'Bo': {{tea}}}
    """
    if not hasattr(table, "columns"):
        raise TypeError(f"table must be a DataFrame, not a {type(table).__name__}")
    for argument, column in {"owner": owner, "set": set, "item": item}.items():
        if (found := list(table.columns).count(column)) != 1:
            raise InputError(
                f"the table needs one column named {column!r} and has {found}"
                f" (found {listing(map(repr, table.columns), most=30)})",
                Remedy("name it with {}", argument),
            )
    for column in (owner, set):
        if len(blank := table.index[table[column].isna()]):
            raise InputError(
                f"{column!r} is missing in {plural(len(blank), 'row')} ({listing(blank)});"
                " fill them in or drop them"
            )
    sets: dict[Name, dict[Name, list[Name]]] = defaultdict(lambda: defaultdict(list))
    columns = table[owner], table[set], table[item], table[item].notna()
    for who, which, what, is_present in zip(*(column.tolist() for column in columns), strict=True):
        members = sets[who][which]
        if is_present:
            members.append(what)
    return {who: Family(theirs.values()) for who, theirs in sets.items()}
