"""The paper's top-N search: the concepts whose nearest member is farthest from the query."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf

from meetlab.common.bits import positions
from meetlab.errors import LimitError, Remedy
from meetlab.fca import Context

__all__ = ["MAX_BRANCHES", "max_min_concepts"]

MAX_BRANCHES = 10_000_000
# Opening a branch counts as this many branches, since it is that much slower than skipping one.
_CLOSURE_COST = 20


def max_min_concepts(
    context: Context,
    distances: Sequence[float],
    strengths: Sequence[float],
    n_far: int,
    min_extent: int,
    min_intent: int,
) -> Iterator[tuple[int, int, float]]:
    """Yield (extent, intent, least distance in the extent), by falling least distance.

    Each extent holds one of the first `n_far` objects. Of equal distances, the concept whose
    weakest member is stronger goes first, and then the larger intent.

    This is FCFIND's tree, walked best first. Going down a branch only adds objects, so a concept's
    least distance and strength bound all that lie below it, and a branch is not opened until its
    bound is the best one left. The walk is shortest when the objects come farthest first.

    >>> K = Context({1: ["a", "b"], 2: ["a", "c"], 3: ["a", "b", "c"]})
    >>> extent, intent, score = next(max_min_concepts(K, [9, 5, 1], [0.2, 0.7, 0.9], 3, 2, 1))
    >>> sorted(K.named(extent, intent).extent), score
    ([2, 3], 1)
    """
    farthest_from = [*accumulate(reversed(distances), max)][::-1]
    # A queue entry is either a concept that was reached by adding object i, or a branch that will
    # add i. Entries sort by their bounds, negated because the heap gives the smallest first.
    queue: list[tuple[float, float, int, int, int, int, bool, float]] = []
    branches = 0

    def queue_next_branch(extent: int, intent: int, after: int, least: float, weak: float) -> None:
        nonlocal branches
        for i in range(after + 1, len(distances) if extent else n_far):
            branches += 1
            if not extent >> i & 1 and (intent & context.rows[i]).bit_count() >= min_intent:
                bounds = -min(least, farthest_from[i]), -weak, -intent.bit_count()
                heapq.heappush(queue, (*bounds, extent, intent, i, False, least))
                # One entry stands for all later objects too. The next is queued when this one is
                # popped.
                return

    queue_next_branch(0, (1 << len(context.attributes)) - 1, -1, inf, inf)
    while queue:
        if branches > MAX_BRANCHES:
            raise LimitError(
                "the max-min search has too many branches to try",
                *(Remedy("lower {}", name) for name in ("delta_m", "min_extent", "top")),
            )
        branches += _CLOSURE_COST
        _, negated_weak, _, extent, intent, i, is_concept, least = heapq.heappop(queue)
        queue_next_branch(extent, intent, i, least, -negated_weak)
        if is_concept:
            if extent.bit_count() >= min_extent:
                yield extent, intent, least
            continue
        intent &= context.rows[i]
        closed = context.extent_bits(intent)
        # If the closure adds an object before i, another branch finds this concept.
        if not (closed & ~extent) & ((1 << i) - 1):
            added = list(positions(closed & ~extent))
            branches += len(added)
            least = min(least, *(distances[j] for j in added))
            weak = min(-negated_weak, *(strengths[j] for j in added))
            bounds = -least, -weak, -intent.bit_count()
            heapq.heappush(queue, (*bounds, closed, intent, i, True, least))
