"""Named texts with labels: what a search is built from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import shorten
from typing import TYPE_CHECKING

from meetlab.common.display import html_table
from meetlab.common.names import (
    Name,
    as_names,
    as_sequence,
    check_present,
    is_missing,
    kept_apart,
    listing,
    plural,
)
from meetlab.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from meetlab.labels import LabelGraph

__all__ = ["Collection"]

_ROWS_SHOWN = 8


@dataclass(frozen=True, init=False, repr=False)
class Collection:
    """Objects that each have a name, a text and a set of labels.

    Parameters
    ----------
    names, texts : sequences of str
    labels : sequence of collections of names
        An object may have none.
    years : sequence, optional
        Tells repeated names apart. Where it cannot, a counter does. None is an unknown year.

    Attributes
    ----------
    names, texts, labels, years : tuples
        One entry an object. Names are distinct, and each object's labels are a tuple.

    Examples
    --------
    >>> films = Collection(
    ...     ["King Kong", "King Kong", "Jaws"],
    ...     ["An ape climbs a tower.", "An ape climbs two towers.", "A shark eats a boat."],
    ...     [["Horror"], ["Adventure"], ["Horror", "Thriller"]],
    ...     years=[1933, 1976, 1975],
    ... )
    >>> films
    <Collection of 3 objects, 3 labels: King Kong (1933), King Kong (1976), Jaws>
    """

    names: tuple[str, ...]
    texts: tuple[str, ...]
    labels: tuple[tuple[Name, ...], ...]
    years: tuple[object, ...]

    def __init__(
        self,
        names: Iterable[Name],
        texts: Iterable[str],
        labels: Iterable[Iterable[Name]],
        years: Iterable[object] | None = None,
    ) -> None:
        given = as_sequence(names, "names")
        if any(name is None or is_missing(name) for name in given):
            raise InputError("an object's name is missing; fill it in, or drop the object")
        titles = [str(name) for name in given]
        years = [None] * len(titles) if years is None else years
        columns = {
            "texts": as_sequence(texts, "texts"),
            "labels": tuple(map(_labels, as_sequence(labels, "labels"))),
            "years": tuple(map(_year, as_sequence(years, "years"))),
        }
        for what, column in columns.items():
            if len(column) != len(titles):
                raise InputError(
                    f"{what} must have one entry for each of the {plural(len(titles), 'name')}, "
                    f"not {len(column):,}"
                )
            object.__setattr__(self, what, column)
        for title, text in zip(titles, columns["texts"], strict=True):
            if not isinstance(text, str):
                raise TypeError(f"the text of {title!r} is {text!r}; use a string, '' for none")
        object.__setattr__(self, "names", kept_apart(titles, self.years))

    def label_graph(self) -> LabelGraph:
        """Return the graph that joins each object to its labels."""
        from meetlab.labels import LabelGraph

        return LabelGraph(dict(zip(self.names, self.labels, strict=True)))

    def to_pandas(self) -> pd.DataFrame:
        """Return one row an object: name, year (if any is known), labels and text."""
        import pandas as pd

        table = pd.DataFrame({"name": self.names, "labels": self.labels, "text": self.texts})
        if any(year is not None for year in self.years):
            table.insert(1, "year", pd.Series(self.years, dtype=object).convert_dtypes())
        return table

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        names = f": {listing(self.names, 3)}" if self.names else ""
        return f"<Collection of {self._size()}{names}>"

    def _repr_html_(self) -> str:
        rows = (
            (self.names[i], listing(self.labels[i]), _opening(self.texts[i]))
            for i in range(min(len(self), _ROWS_SHOWN))
        )
        cut = f"; the first {_ROWS_SHOWN} are shown" if len(self) > _ROWS_SHOWN else ""
        return html_table(["Name", "Labels", "Text"], rows, self._size() + cut)

    def _size(self) -> str:
        labels = {label for row in self.labels for label in row}
        return f"{plural(len(self), 'object')}, {plural(len(labels), 'label')}"


def _labels(row: Iterable[Name]) -> tuple[Name, ...]:
    labels = tuple(dict.fromkeys(as_names(row, "an object's labels")))
    check_present(labels, "an object's labels")
    return labels


def _opening(text: str) -> str:
    # shorten cuts at spaces, which some languages do not have.
    return shorten(text, 90, placeholder=" …") if " " in text[:80] else text[:80]


def _year(year: object) -> object:
    """Undo what a table does to a column of years with gaps: 1976.0 and NaN."""
    if str(year) in ("", "None", "nan", "<NA>", "NaT"):
        return None
    return int(year) if isinstance(year, float) and year.is_integer() else year
