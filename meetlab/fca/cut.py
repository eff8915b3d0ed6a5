"""The concepts that a lattice keeps, which is all that a diagram needs of it."""

from dataclasses import dataclass, field
from math import ceil

from meetlab.common.names import plural
from meetlab.errors import InputError, Remedy, as_count

from .all_concepts import Concepts, concepts
from .context import Context, as_context

__all__ = ["Cut", "least_objects"]


@dataclass(frozen=True, init=False, repr=False)
class Cut:
    """The concepts of a context that are large enough. `Lattice` adds their order."""

    context: Context
    min_extent: int
    concepts: Concepts = field(compare=False)
    min_intent: int = 0

    def __init__(
        self,
        context: Context,
        min_extent: float = 0,
        limit: int | None = None,
        *,
        min_intent: int = 0,
    ) -> None:
        context = as_context(context)
        min_extent = least_objects(context, min_extent, "min_extent")
        found = concepts(context, min_extent, min_intent, limit)
        if not found:
            sizes = f"{plural(min_extent, 'object')} and {plural(min_intent, 'attribute')}"
            given = {"min_extent": min_extent, "min_intent": min_intent}
            lower = (Remedy("lower {}", name) for name, least in given.items() if least)
            raise InputError(f"no concept has at least {sizes}", *lower)
        vars(self).update(
            context=context, min_extent=min_extent, min_intent=min_intent, concepts=found
        )

    def __len__(self) -> int:
        return len(self.concepts)


def least_objects(context: Context, size: float, argument: str) -> int:
    """Return a number of objects that is given as a count, or as a float that is their share."""
    if not isinstance(size, float):
        return as_count(size, argument)
    if not 0 <= size <= 1:
        raise InputError(
            f"must be a whole number, or a share from 0 to 1, not {size}", argument=argument
        )
    # 0.07 * 100 is 7.000000000000001 as a float, so round before taking the ceiling.
    return ceil(round(size * len(context.objects), 9))
