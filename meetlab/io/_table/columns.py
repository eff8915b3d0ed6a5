"""Finding the columns of a table, by the name given or by their usual headers."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Literal, TypeAlias

from meetlab.common.names import listing
from meetlab.errors import Remedy

from ..arguments import Arguments
from .table import Table

#: A column's name, None to find it by its header, or False to do without one.
Column: TypeAlias = str | Literal[False] | None

# The usual headers for each role. Headers before a bar are preferred to those after it.
_USUAL = {
    "name": "title name object titles names objects タイトル 題名 名前 対象"
    "| film movie book document doc entity student 作品 | id key",
    "labels": "labels genres tags categories attributes properties features topics keywords label "
    "genre tag category attribute property feature topic keyword ラベル ジャンル タグ 属性",
    "text": "text plot synopsis sentence tweet 本文 あらすじ テキスト"
    "| summary description overview abstract content body post message review speech comment",
    "year": "year releaseyear 年 公開年",
    "weight": "weight weights 重み",
    "owner": "owner family author customer user person speaker 著者 ユーザー 顧客"
    "| name username president document title 名前 | id",
    "set": "set basket transaction invoice order receipt 集合",
    "item": "item items product products word words アイテム 商品 単語",
    "group": "group グループ | label category class topic",
}
_USUAL["attributes"] = _USUAL["labels"]
_FILLERS = "id ids no nr number code name names list"
_COUNT = re.compile("(n|num|number of|total) .+|.+ count")


@lru_cache(4096)
def _words(header: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold()))


def _last_words(header: str) -> tuple[str, ...]:
    """Return a header's last words, which name its content: user_id is users, n_users is not."""
    words = () if _COUNT.fullmatch(" ".join(_words(header))) else _words(header)
    return words[-2:] if words and words[-1] in _FILLERS.split() else words[-1:]


def is_usual(header: str, *roles: str) -> bool:
    """Say whether a cell is a usual header for one of `roles`, or without these for any role."""
    squeezed = "".join(_words(header[:40]))
    return any(squeezed in _USUAL[role].replace("|", " ").split() for role in roles or _USUAL)


def is_plural(header: str) -> bool:
    """Say whether a header promises several names in a cell, as "genres" does."""
    return bool(re.search("[^su]s$", "".join(_words(header))))


def has_pairs_header(table: Table) -> bool:
    """Say whether the header is that of `write_context`'s pairs, whose names may hold anything."""
    return {"object", "attribute"} <= {name.casefold() for name in table.header}


def candidates(table: Table, role: str, taken: Container[int] = ()) -> list[int]:
    """Return the columns that fit a role best: by a usual header, or else by its last word."""
    free = [(i, header) for i, header in enumerate(table.header) if i not in taken]
    for words_of in (lambda header: ["".join(_words(header))], _last_words):
        for rank in map(str.split, _USUAL[role].split("|")):
            if found := [i for i, header in free if set(words_of(header)).intersection(rank)]:
                return found
    return []


def named_column(table: Table, name: object) -> int:
    """Return the column of this name. Case and spacing count only where they must."""
    wanted = str(name).strip()
    found = [i for i, header in enumerate(table.header) if header == wanted]
    if not found and (squeezed := "".join(_words(wanted))):
        found = [i for i, header in enumerate(table.header) if "".join(_words(header)) == squeezed]
    if not found:
        raise table.header_error(f"there is no column {wanted!r}; found {_listed(table.header)}")
    if len(found) > 1:
        raise table.header_error(f"{len(found)} columns are named {wanted!r}; rename all but one")
    return found[0]


def label_columns(table: Table, named: object) -> list[int]:
    """Return the columns of labels that were named, or else genre1, genre2, … if there are such."""
    if named is not None:
        names = named if isinstance(named, Iterable) and not isinstance(named, str) else [named]
        return [named_column(table, name) for name in names]
    found = [i for i, h in enumerate(table.header) if is_usual(h.rstrip("0123456789"), "labels")]
    return found if all(table.header[i][-1].isdigit() for i in found) else []


def find_columns(table: Table, given: Arguments, *wanted: str) -> dict[str, int]:
    """Map each `wanted` argument to its column, unless it was given as False.

    A year or a weight is left out unless exactly one column has a usual header for it.
    """
    table.check_one_header()
    named = [role for role in wanted if given.get(role) is not None and given[role] is not False]
    chosen = {role: named_column(table, given[role]) for role in named}
    if len(set(chosen.values())) < len(chosen):
        raise table.header_error(f"{' and '.join(chosen)} must be different columns")
    unclear = {}
    for role in (role for role in wanted if given.get(role) is None):
        found, is_optional = candidates(table, role, chosen.values()), role in ("year", "weight")
        if len(found) == 1 and (not is_optional or is_usual(table.header[found[0]], role)):
            chosen[role] = found[0]
        elif not is_optional:
            unclear[role] = _listed(table.titles_of(found) or table.header)
    table.choices.update(zip(chosen, table.titles_of(chosen.values()), strict=True))
    if unclear and not chosen and table.has_header is None and not any(map(is_usual, table.header)):
        is_cut = "sentences" in given and table.delimiter == "," and len(table.header) > 1
        raise table.header_question(*[Remedy("for one text a line {}", "delimiter", "\t")] * is_cut)
    for role, titles in unclear.items():
        can_number = role == "owner" or (role == "name" and "text" in wanted)
        remedies = [Remedy("number the rows with {}", role, False)] * can_number
        remedies.append(Remedy("name it with {}", role))
        raise table.header_error(f"cannot tell which of {titles} holds the {role}", *remedies)
    return chosen


def with_numbered_rows(table: Table, given: Arguments, role: str, *others: str) -> Arguments:
    """Let each row stand for itself, if every column is a count or has one of the `others` roles.

    The rows are then named by the index that pandas saved, or else numbered.
    """
    table.check_rows()
    free = [title for title in table.header if _last_words(title) and not is_usual(title, *others)]
    if given[role] is not None or (free and len(table.header) > 1):
        return given
    return {**given, role: False if table.header[0] else ""}


def _listed(headers: Iterable[str]) -> str:
    return listing((repr(header[:60]) for header in headers), most=30)
