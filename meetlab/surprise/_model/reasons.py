"""Why a search found no group, and what to change."""

import numpy as np

from meetlab.common.names import plural
from meetlab.errors import Message, Remedy

from ..location import Location


def why_none(
    where: Location, delta_m: float, delta_l: float, objective: str, sizes: tuple[int, int]
) -> Message:
    """Name the first condition that no object meets. `sizes` are min_extent and min_intent."""
    if not where.related.any():
        return Message("No other object shares an attribute with the query.", "try a fuller query")
    relevant = where.relevant(delta_m)
    if not relevant.any():
        nearest = where.distances[where.nearest(1)[0]]
        return Message(f"No object lies within {delta_m:.4g}.", _reaching(nearest))
    if objective != "max-min":
        differing = where.related & where.differs
        if not differing.any():
            return Message(
                "No related object has labels that differ from the query's, so none surprises.",
                "try another query",
                Remedy("name its main labels with {}", "labels"),
            )
        relevant &= differing
        if not relevant.any():
            far = differing & where.far(delta_l)
            return Message(
                f"No object within {delta_m:.4g} has labels that differ from the query's.",
                _reaching(where.distances[far if far.any() else differing].min()),
            )
    if not (relevant & where.far(delta_l)).any():
        farthest = np.nan_to_num(where.label_distances[relevant]).max()
        return Message(
            f"No candidate lies more than {delta_l:.4g} away in label space.",
            Remedy(f"lower {{}} below {farthest:.4g}", "delta_l")
            if farthest
            else Remedy("raise {}", "delta_m"),
        )
    return Message(
        f"Found no group of at least {plural(sizes[0], 'object')} that share at least "
        f"{plural(sizes[1], 'attribute')}.",
        *(Remedy("lower {}", name) for name in ("min_extent", "min_intent", "delta_l")),
        Remedy("raise {}", "delta_m"),
    )


def _reaching(distance: float) -> Remedy:
    return Remedy(f"raise {{}} above {distance:.4g}", "delta_m")
