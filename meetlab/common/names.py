"""Checking, ordering and printing the names of items, objects, labels and attributes."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from meetlab.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Name: TypeAlias = Hashable
T = TypeVar("T")

_NEVER_MISSING = frozenset({str, int})


def as_names(names: Iterable[Name], what: str) -> tuple[Name, ...]:
    """Return `names` as a tuple, sorted if it is a set, and refuse a bare string.

    >>> as_names({"b", "a"}, "far")
    ('a', 'b')
    """
    if isinstance(names, set | frozenset):
        return tuple(sorted(names, key=name_key))
    series: Any = names if hasattr(names, "iloc") and not hasattr(names, "columns") else None
    if series is not None and series.dtype.kind in "biuf" and series.index.dtype.kind not in "iu":
        raise TypeError(
            f"{what} must be a collection of names, not a Series of values by name; for the names"
            " whose value is not 0, write s.index[s != 0]"
        )
    found = _as_tuple(names, f"{what} must be a collection of names")
    try:
        hash(found)
    except TypeError as error:
        raise TypeError(f"{what} must be single names, such as strings ({error})") from None
    return found


def as_sequence(values: Iterable[T], what: str) -> tuple[T, ...]:
    """Return values that are matched to something by position, refusing what has no positions."""
    if isinstance(values, set | frozenset | Mapping) or hasattr(values, "columns"):
        raise TypeError(f"{what} go by position: give a list, not a {type(values).__name__}")
    return _as_tuple(values, f"{what} must be a collection, in order")


def _as_tuple(values: Any, rule: str) -> tuple[Any, ...]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        if values is None or is_missing(values):
            raise TypeError(f"{rule}: write [] for none, not {values!r}")
        if isinstance(values, str | bytes | Real):
            raise TypeError(f"{rule}: write [{values!r}], not {values!r}")
        raise TypeError(f"{rule}, not a {type(values).__name__}")
    # tolist() gives Python values, where NumPy's would print as np.str_('a'). Arrays of times are
    # left alone, since tolist() can turn them into bare numbers.
    array: Any = values
    is_plain = hasattr(array, "flat") and array.ndim == 1 and array.dtype.kind not in "mM"
    return tuple(array.tolist() if is_plain else values)


def is_zero_one_frame(table: Any) -> bool:
    """Say whether a DataFrame holds only 0 and 1, or True and False, under distinct names."""
    return table.index.is_unique and table.columns.is_unique and table.isin([0, 1]).all(axis=None)


def is_missing(name: Any) -> bool:
    """Say whether a value is NaN, NaT or ``pandas.NA``."""
    try:
        return isinstance(name, Hashable) and bool(name != name)
    except TypeError:  # pandas.NA is neither equal nor unequal to itself
        return True


def check_present(names: Collection[Name], what: str) -> None:
    """Refuse NaN among names. It equals nothing, so each one would count as a new name."""
    if not _NEVER_MISSING.issuperset(map(type, names)) and any(map(is_missing, names)):
        raise InputError(f"among {what}, a name is missing (NaN): drop it or fill it in")


def distinct_names(names: Iterable[Name], what: str) -> tuple[Name, ...]:
    """Return `as_names(names)`, refusing a name that is missing or stands twice."""
    names = as_names(names, what)
    check_present(names, what)
    if len(set(names)) < len(names):
        repeated = [repr(name) for name, count in Counter(names).items() if count > 1]
        raise InputError(f"{what} must have distinct names; rename {listing(repeated)}")
    return names


def axis_names(names: Iterable[Name], length: int, what: str, unit: str) -> tuple[Name, ...]:
    """Return distinct names for a table's `length` rows or columns; `unit` says which."""
    names = distinct_names(as_sequence(names, what), what)
    if len(names) != length:
        given = plural(len(names), "name")
        raise InputError(f"the table has {plural(length, unit)}, but {what} has {given}")
    return names


def table_names(
    table: Any, rows: Iterable[Name] | None, columns: Iterable[Name] | None, what: str
) -> tuple[tuple[Name, ...], tuple[Name, ...]]:
    """Return the names of a matrix's objects and its `what`: as given, its own, or numbers."""
    if table.ndim != 2:
        raise InputError("the matrix must have two dimensions: one row an object, of equal lengths")
    n, m = table.shape
    down, across = table.axes if hasattr(table, "iloc") else (range(n), range(m))
    objects = axis_names(down if rows is None else rows, n, "objects", "row")
    return objects, axis_names(across if columns is None else columns, m, what, "column")


class Numbering(dict[Name, int]):
    """The position of each name. Looking up any other raises `unknown_name`."""

    def __init__(self, names: Iterable[Name], what: str) -> None:
        super().__init__({name: i for i, name in enumerate(names)})
        self.what = what

    def __missing__(self, name: Name) -> int:
        raise unknown_name(name, self, self.what)


def name_index(names: Iterable[Name], title: str | None = None) -> "pd.Index":
    """Return a pandas index in which a tuple stays one name."""
    import pandas as pd

    return pd.Index(list(names), name=title, tupleize_cols=False)


def kept_apart(titles: Sequence[str], years: Sequence[object] | None = None) -> tuple[str, ...]:
    """Give each repeated title its year, if it has one, and a counter if that is not enough.

    >>> kept_apart(["Kong", "Jaws", "Kong"])
    ('Kong (1)', 'Jaws', 'Kong (2)')
    """
    repeats = Counter(titles)
    if len(repeats) == len(titles):
        return tuple(titles)
    dated = [
        title if repeats[title] == 1 or year in (None, "") else f"{title} ({year})"
        for title, year in zip(titles, years or [None] * len(titles), strict=True)
    ]
    wanted = Counter(dated)
    counters: Counter[str] = Counter()
    names = []
    for title, name in zip(titles, dated, strict=True):
        if repeats[title] > 1 and (wanted[name] > 1 or name == title):
            counters[name] += 1
            while f"{name} ({counters[name]})" in wanted:
                counters[name] += 1
            name = f"{name} ({counters[name]})"
            wanted[name] = 1
        names.append(name)
    return tuple(names)


def name_key(name: Name) -> tuple[int, Any]:
    """Sort key for names of mixed types: numbers by value, then text, then the rest."""
    if isinstance(name, str):
        return 1, name
    if isinstance(name, Real):
        return 0, name
    if isinstance(name, frozenset):
        return 2, sorted(map(name_key, name))
    return 3, repr(name)


def listing(names: Iterable[Name], most: int = 8, separator: str = ", ") -> str:
    """Join names for display, counting those past `most`.

    >>> listing("abcde", most=3)
    'a, b, c, … 2 more'
    """
    rest = iter(names)
    shown = [str(name) for name in islice(rest, most)]
    hidden = sum(1 for _ in rest)
    return separator.join([*shown, f"… {hidden:,} more"] if hidden else shown)


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    """Return a count with its noun.

    >>> plural(1, "set"), plural(1200, "family", "families")
    ('1 set', '1,200 families')
    """
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def unknown_name(name: Name, known: Iterable[Name], what: str) -> InputError:
    """Build the error for a name that is not among `known`, with the closest ones."""
    by_text = {str(each): each for each in known}
    close = [by_text[text] for text in get_close_matches(str(name), by_text, n=3)]
    hint = f"; did you mean {' or '.join(map(repr, close))}?" if close else ""
    return InputError(f"there is no {what} named {name!r}{hint}")
