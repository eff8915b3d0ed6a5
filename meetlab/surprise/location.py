"""Where a query lies among the objects, in feature space and in label space."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Floats, Indices
from meetlab.common.display import html_table
from meetlab.common.names import Name, listing, plural
from meetlab.errors import InputError, as_count, as_number

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_array

__all__ = ["Location"]

_ROWS_SHOWN = 10


@dataclass(frozen=True, repr=False, eq=False)
class Location:
    """A query and its distances to every object, from `SurpriseSearch.locate`.

    It can be given as the query to `search` and `concepts`. Arrays have one entry an object.

    Attributes
    ----------
    query : str
        The title or the text, or "a vector".
    row : int or None
        The query's own row, if it is one of the objects.
    vector : sparse array
        Its features, as one row.
    known, predicted : tuples
        Its labels, if any are known, and those that its nearest other objects suggest.
    place : float
        Where its features put it on the label line, w·q. With more dimensions, on the first.
    names, labels : tuples
        The objects' names and labels.
    distances : array
        Distances in feature space.
    places, label_distances : arrays
        Places on the line, and distances in all of label space. NaN for an unlabelled object.
    differs : array of bool
        Which objects' labels clearly differ from the query's known (or else predicted) ones: they
        share at most half of either side's weight, where rare labels weigh more.
    note : str
        A remark on how the query was read, if one is due.
    about : tuple of int
        The features that steer the query.
    related : array of bool
        Which other objects share an attribute with the query: one of `about`, if it is steered.
    """

    query: str
    row: int | None
    vector: csr_array
    known: tuple[Name, ...]
    predicted: tuple[Name, ...]
    place: float
    names: tuple[Name, ...]
    labels: tuple[tuple[Name, ...], ...]
    distances: Floats
    places: Floats
    label_distances: Floats
    differs: NDArray[np.bool_]
    note: str = ""
    about: tuple[int, ...] = ()
    related: NDArray[np.bool_] = np.True_  # type: ignore[assignment]

    def __post_init__(self) -> None:
        for array in self.distances, self.places, self.label_distances, self.differs, self.related:
            array.flags.writeable = False

    def relevant(self, delta_m: float) -> NDArray[np.bool_]:
        """Tell which objects, other than the query, lie within `delta_m` in feature space."""
        within = self.distances <= _threshold(delta_m, "delta_m")
        if self.row is not None:
            within[self.row] = False
        return within

    def far(self, delta_l: float) -> NDArray[np.bool_]:
        """Tell which objects lie more than `delta_l` away in label space."""
        return self.label_distances > _threshold(delta_l, "delta_l")

    def surprising(self, delta_m: float, delta_l: float) -> NDArray[np.bool_]:
        """Tell which objects `search` marks: relevant and far, different and yet related."""
        return self.relevant(delta_m) & self.far(delta_l) & self.differs & self.related

    def nearest(self, count: int | None = None) -> Indices:
        """Return the rows of the other objects, nearest in feature space first."""
        rows = np.argsort(self.distances, kind="stable")
        return rows[rows != self.row][: None if count is None else as_count(count, "count")]

    def to_pandas(self) -> pd.DataFrame:
        """Return one row for each other object, nearest first."""
        import pandas as pd

        columns = {
            "name": self.names,
            "labels": self.labels,
            "distance": self.distances,
            "place": self.places,
            "label_distance": self.label_distances,
            "differs": self.differs,
        }
        return pd.DataFrame(columns).iloc[self.nearest()]

    def __repr__(self) -> str:
        return f"<Location of {self.query[:60]!r} among {plural(len(self.names), 'object')}>"

    def _repr_html_(self) -> str:
        rows = (
            [
                self.names[i],
                listing(self.labels[i]),
                f"{self.distances[i]:.3g}",
                f"{self.label_distances[i]:.4g}" if self.labels[i] else "",
            ]
            for i in self.nearest(_ROWS_SHOWN)
        )
        header = ["Nearest objects", "Labels", "Feature distance", "Label distance"]
        return html_table(header, rows, f"Predicted labels: {listing(self.predicted)}")


def _threshold(value: float, name: str) -> float:
    if not as_number(value, name) >= 0:
        raise InputError(f"must be a distance of 0 or more, not {value}", argument=name)
    return value
