"""The family of sets, which the paper calls a combination set."""

from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from itertools import islice
from typing import Any, NoReturn, TypeAlias

from meetlab.common.display import html_text
from meetlab.common.names import Name, check_present, name_key, plural

from .notation import Mode, format_family, format_set, mode_for, parse_sets

__all__ = ["Family", "FamilyLike"]

FamilyLike: TypeAlias = str | Iterable[Iterable[Name]]


class Family(Set[frozenset[Name]]):
    """An immutable set of sets of items.

    Iteration gives frozensets in dictionary order of their sorted items, ∅ first.

    Parameters
    ----------
    sets : str or iterable of collections of items
        A string is read by `Family.parse`. Items are any hashable values.

    Attributes
    ----------
    sets : frozenset of frozensets
        The members, in no particular order.

    Examples
    --------
    >>> F = Family("{bd, abc, cd}")
    >>> F, F.total_items
    ({abc, bd, cd}, 7)
    >>> Family([{"milk", "eggs"}, {"tea"}]) | Family("{∅}")
    {∅, {eggs, milk}, {tea}}
    """

    sets: frozenset[frozenset[Name]]

    def __init__(self, sets: FamilyLike = ()) -> None:
        if isinstance(sets, Family):
            vars(self).update(vars(sets))
            return
        if isinstance(sets, str):
            sets = parse_sets(sets)
        if isinstance(sets, Mapping) or not isinstance(sets, Iterable):
            raise TypeError(
                "a family is a string such as '{abc, ac}' or a collection of sets,"
                f" not {type(sets).__name__}"
            )
        if getattr(sets, "ndim", 1) == 2:
            raise TypeError(
                "a table's rows could be marks or items; give the items of each set as a list,"
                " or use families_from_table"
            )
        vars(self)["sets"] = frozenset(s if type(s) is frozenset else _member(s) for s in sets)

    @classmethod
    def parse(cls, text: str, mode: Mode | None = None) -> "Family":
        """Read the paper's notation. Items come out as strings.

        Parameters
        ----------
        text : str
            ``{abc, ac}`` in letters or ``{{milk, eggs}, {"green tea"}}`` in words. The outer
            braces may be left out. ``{}`` has no set; ``{∅}`` and ``{{}}`` have the empty one.
        mode : {None, "letters", "words"}
            Whether ``abc`` is three items or one. By default inner braces mean words.

        Examples
        --------
        >>> Family.parse("{tea, milk}", mode="words")
        {{milk}, {tea}}
        """
        return cls(parse_sets(text, mode))

    @cached_property
    def items(self) -> frozenset[Name]:
        """Every item that occurs in some set."""
        return frozenset().union(*self.sets)

    @cached_property
    def total_items(self) -> int:
        """‖F‖, the sum of the sizes of the sets."""
        return sum(map(len, self.sets))

    @cached_property
    def mode(self) -> Mode:
        """The shortest notation that fits the items: "letters" or "words"."""
        return mode_for(self.items)

    def notation(self, mode: Mode | None = None) -> str:
        """Print every set, so that `Family.parse` reads string items back.

        A family whose items are not letters is printed in words whatever `mode` says.

        Examples
        --------
        >>> Family("{ab, c}").notation("words")
        '{{a, b}, {c}}'
        """
        return format_family(self, self.mode if mode in (None, "letters") else mode)

    @cached_property
    def _ordered(self) -> tuple[frozenset[Name], ...]:
        rank = {item: i for i, item in enumerate(sorted(self.items, key=name_key))}
        return tuple(sorted(self.sets, key=lambda members: sorted(map(rank.__getitem__, members))))

    def __iter__(self) -> Iterator[frozenset[Name]]:
        return iter(self._ordered)

    def __len__(self) -> int:
        return len(self.sets)

    def __contains__(self, members: object) -> bool:
        if isinstance(members, str):
            raise TypeError(f"a family holds sets: ask for set({members!r}) or {{{members!r}}}")
        return isinstance(members, Iterable) and frozenset(members) in self.sets

    def __or__(self, other: FamilyLike) -> "Family":  # type: ignore[override]
        return Family(self.sets | Family(other).sets)

    def __and__(self, other: FamilyLike) -> "Family":
        return Family(self.sets & Family(other).sets)

    def __sub__(self, other: FamilyLike) -> "Family":
        return Family(self.sets - Family(other).sets)

    def __xor__(self, other: FamilyLike) -> "Family":  # type: ignore[override]
        return Family(self.sets ^ Family(other).sets)

    def __eq__(self, other: object) -> bool:
        return self.sets == (other.sets if isinstance(other, Family) else other)

    def __hash__(self) -> int:
        return hash(self.sets)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Family cannot be changed; build a new one, as in F | G")

    def __reduce__(self) -> tuple[Any, ...]:
        return Family, (self.sets,)

    def __str__(self) -> str:
        return self.notation()

    def __repr__(self) -> str:
        return self._abridged(400)

    def _repr_html_(self) -> str:
        size = f"{plural(len(self), 'set')}, ‖·‖ = {self.total_items:,}"
        return f"<p><code>{html_text(self._abridged(1200))}</code> <small>{size}</small></p>"

    def _abridged(self, room: int) -> str:
        shown: list[str] = []
        for members in islice(self, room // 8):
            shown.append(format_set(members, self.mode, most=12))
            room -= len(shown[-1]) + 2
            if room < 0:
                break
        if hidden := len(self) - len(shown):
            shown.append(f"… {hidden:,} more")
        return "{" + ", ".join(shown) + "}"


def _member(members: Iterable[Name]) -> frozenset[Name]:
    if isinstance(members, str | bytes):
        raise TypeError(
            f"a family's members are sets, not strings: write {{{members!r:.40}}} for one item"
            f" or set({members!r:.40}) for its letters"
        )
    if isinstance(members, dict):
        # A dict iterates over its keys, so {"milk": False} would be read as holding milk.
        raise TypeError("a family's members are sets, not dicts: list the items that each holds")
    try:
        items = frozenset(members)
    except TypeError as error:
        raise TypeError(f"each member of a family must be a set of items ({error})") from None
    check_present(items, "the items")
    return items
