"""Finding the columns of a table, by the name given or by their usual names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from meetlab.common.names import listing
from meetlab.errors import Remedy

from .table import Table

#: A column's name, None to find it by its header, or False to do without one.
Column: TypeAlias = str | Literal[False] | None


@dataclass(frozen=True)
class Role:
    """What a column is for, and its usual headers in ranks from the most to the least telling."""

    holds: str
    ranks: tuple[str, ...]

    def names(self, header: str) -> bool:
        """Say whether the header is one of the usual ones."""
        return any(_squeezed(header) in rank.split() for rank in self.ranks)

    def candidates(self, headers: Mapping[int, str]) -> list[int]:
        """Return the columns that fit best: a usual header, or else one that ends in such a word.

        The last word says what a column holds: user_id is a user, but user_location is not.
        """
        for words_of in (lambda header: [_squeezed(header)], _last_words):
            for rank in self.ranks:
                usual = set(rank.split())
                if found := [i for i, h in headers.items() if usual.intersection(words_of(h))]:
                    return found
        return []


_FILLERS = "id ids no nr number code name names list"
LABEL_LISTS = "labels genres tags categories attributes properties features topics keywords"
NAME = Role(
    "the names",
    (
        "title name object titles names objects タイトル 題名 名前 対象",
        "film movie book document doc entity 作品",
        "id key",
    ),
)
LABELS = Role(
    "the labels",
    (
        f"{LABEL_LISTS} label genre tag category attribute property feature topic keyword "
        "ラベル ジャンル タグ 属性",
    ),
)
TEXT = Role(
    "the texts",
    (
        "text plot synopsis sentence tweet 本文 あらすじ テキスト",
        "summary description overview abstract content body post message review speech comment",
    ),
)
YEAR = Role("the years", ("year releaseyear 年 公開年",))
WEIGHT = Role("the weights", ("weight weights 重み",))
OWNER = Role(
    "the families' names",
    (
        "owner family author customer user person speaker 著者 ユーザー 顧客",
        "name username president document title 名前",
        "id",
    ),
)
SET = Role("the sets' names", ("set basket transaction invoice order receipt 集合",))
ITEM = Role("the items", ("item items product products word words アイテム 商品 単語",))
GROUP = Role("the groups", ("group グループ", "label category class topic"))


def _words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold())


def _last_words(header: str) -> list[str]:
    words = _words(header)
    return words[-2:] if words and words[-1] in _FILLERS.split() else words[-1:]


def _squeezed(header: str) -> str:
    return "".join(_words(header))


def _found(table: Table, columns: Iterable[int] | None = None) -> str:
    shown = table.header if columns is None else [table.header[i] for i in columns]
    return listing((repr(name[:60]) for name in shown), most=30)


def named_column(table: Table, name: object) -> int:
    """Return the column of this name. Case and spacing count only where they must."""
    wanted = str(name).strip()
    found = [i for i, header in enumerate(table.header) if header == wanted]
    if not found and _squeezed(wanted):
        found = [i for i, h in enumerate(table.header) if _squeezed(h) == _squeezed(wanted)]
    if not found:
        raise table.header_error(f"there is no column {wanted!r}; found {_found(table)}")
    if len(found) > 1:
        raise table.header_error(f"{len(found)} columns are named {wanted!r}; rename all but one")
    return found[0]


def find_columns(
    table: Table, wanted: Mapping[str, tuple[Role, object]], optional: Iterable[str] = ()
) -> dict[str, int]:
    """Map each argument to a column. `wanted` holds its role and the name given, None or False.

    An optional argument is left out of the result unless exactly one column fits it.
    """
    table.check_one_header()
    chosen = {
        argument: named_column(table, given)
        for argument, (_, given) in wanted.items()
        if given is not None and given is not False
    }
    if len(set(chosen.values())) < len(chosen):
        raise table.header_error(f"{' and '.join(chosen)} must be different columns")
    missing = []
    for argument, (role, given) in wanted.items():
        if given is not None:
            continue
        free = {i: header for i, header in enumerate(table.header) if i not in chosen.values()}
        found = role.candidates(free)
        if argument in optional:
            found = [i for i in found if role.names(free[i])]
        if len(found) == 1:
            chosen[argument] = found[0]
        elif argument in optional:
            continue
        elif found:
            raise table.header_error(
                f"any of the columns {_found(table, found)} could hold {role.holds}",
                Remedy("choose one, as in {}", argument, free[found[0]]),
            )
        else:
            missing.append(argument)
    table.choices.update((argument, table.header[i]) for argument, i in chosen.items())
    if missing:
        raise table.header_error(
            f"cannot tell which column holds {wanted[missing[0]][0].holds} (found {_found(table)})",
            Remedy("name it with {}", missing[0]),
        )
    return chosen


def is_plural(header: str) -> bool:
    """Say whether a header promises several names in a cell, as "genres" does."""
    return bool(re.search("[^su]s$", _squeezed(header)))


def is_usual_header(row: Iterable[str]) -> bool:
    """Say whether every cell of a row is a usual header."""
    roles = NAME, LABELS, TEXT, YEAR, WEIGHT, OWNER, SET, ITEM, GROUP
    return all(any(role.names(cell) for role in roles) for cell in row if cell)
