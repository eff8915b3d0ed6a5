"""The thresholds that a search uses when none are given. They know nothing of the ranking."""

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Floats, run_starts

from .location import Location

__all__ = ["FAR_SHARE", "NEIGHBOURS", "default_delta_l", "default_delta_m", "farness"]

NEIGHBOURS = 50
FAR_SHARE = 0.85
_DECIMALS = 9  # Label distances that differ only by rounding count as equal.


def default_delta_m(where: Location) -> float:
    """Return the feature distance that reaches the nearest related objects."""
    distances = where.distances[where.related]
    return float(np.sort(distances)[:NEIGHBOURS].max(initial=0))


def default_delta_l(where: Location, far_share: float) -> float:
    """Return the label distance beyond which about `far_share` of the labelled objects lie.

    It lies halfway between two objects, so that the boundary runs through none.
    """
    gaps = _sorted_gaps(where)
    cuts = run_starts(gaps)[1:]
    if far_share == 1 or not cuts.size:
        return 0.0
    cut = cuts[abs(cuts - (1 - far_share) * len(gaps)).argmin()]
    return float(gaps[cut - 1] + gaps[cut]) / 2


def farness(where: Location, wanted: NDArray[np.bool_]) -> Floats:
    """Return for each wanted object the share of labelled ones that are nearer in label space."""
    gaps, shares = _sorted_gaps(where), np.zeros(len(wanted))
    own = np.nan_to_num(where.label_distances[wanted]).round(_DECIMALS)
    shares[wanted] = gaps.searchsorted(own) / len(gaps)
    return shares


def _sorted_gaps(where: Location) -> Floats:
    gaps = where.label_distances
    return np.sort(gaps[~np.isnan(gaps)]).round(_DECIMALS)
