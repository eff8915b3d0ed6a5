"""The thresholds that a search uses when none are given. They know nothing of the ranking."""

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Floats, run_starts

from .location import Location

__all__ = ["FAR_SHARE", "NEIGHBOURS", "LabelGaps", "default_delta_m"]

NEIGHBOURS = 50
FAR_SHARE = 0.85
_DECIMALS = 9  # Label distances that differ only by rounding count as equal.


def default_delta_m(where: Location) -> float:
    """Return the feature distance that reaches the nearest related objects."""
    distances = where.distances[where.related]
    return float(np.sort(distances)[:NEIGHBOURS].max(initial=0))


class LabelGaps:
    """The labelled objects' distances from a query in label space."""

    def __init__(self, where: Location) -> None:
        self.by_row = where.label_distances.round(_DECIMALS)
        self.ascending = np.sort(self.by_row[~np.isnan(self.by_row)])

    def default_delta_l(self, far_share: float) -> float:
        """Return the distance beyond which about `far_share` of the objects lie.

        It lies halfway between two objects, so that the boundary runs through none.
        """
        cuts = run_starts(self.ascending)[1:]
        if far_share == 1 or not cuts.size:
            return 0.0
        cut = cuts[abs(cuts - (1 - far_share) * len(self.ascending)).argmin()]
        return float(self.ascending[cut - 1 : cut + 1].mean())

    def farness(self, wanted: NDArray[np.bool_]) -> Floats:
        """Return for each wanted object the share of the objects that are nearer."""
        nearer = np.zeros(len(wanted))
        nearer[wanted] = self.ascending.searchsorted(np.nan_to_num(self.by_row[wanted]))
        return nearer / len(self.ascending)
