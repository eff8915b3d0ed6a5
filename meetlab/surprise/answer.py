"""The paper's complete answer to a query."""

import numpy as np

from meetlab.common.names import plural
from meetlab.errors import LimitError, Remedy
from meetlab.fca import Concepts, Context, concepts

from ._model.fitted import Fitted
from .location import Location

__all__ = ["complete_answer"]


def complete_answer(
    fitted: Fitted,
    where: Location,
    delta_m: float,
    delta_l: float,
    relaxed: bool,
    min_extent: int,
    min_intent: int,
    limit: int | None,
) -> Concepts:
    """Carry out `SurpriseSearch.concepts`. It equals `fcfind` from the relevant, far objects."""
    relevant = where.relevant(delta_m)
    wanted = relevant & where.far(delta_l)
    rows = np.flatnonzero(where.relevant(np.inf) if relaxed else relevant)
    # Every concept in the answer holds a wanted object, so only their attributes are needed.
    columns = np.unique(fitted.traits.table[wanted].indices)
    context = Context.from_matrix(
        fitted.traits.table[rows][:, columns],
        [fitted.names[i] for i in rows],
        [fitted.traits.names[j] for j in columns],
    )
    try:
        found = concepts(context, min_extent, min_intent, limit)
    except LimitError as error:
        raise LimitError(
            f"with {plural(int(relevant.sum()), 'relevant object')} the answer is too large "
            f"({error.message.cause})",
            Remedy("lower {}", "delta_m"),
            Remedy("raise {}", "delta_l"),
            Remedy(f"let search({'relaxed=True' if relaxed else ''}) rank it"),
            *error.remedies[:2],
        ) from None
    far = context.object_bits(fitted.names[i] for i in np.flatnonzero(wanted))
    return found[np.fromiter((extent & far != 0 for extent in found.extent_bits()), bool)]
