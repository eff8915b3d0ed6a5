"""The paper's top-N search: the concepts whose nearest member is farthest from the query."""

import heapq
from collections.abc import Iterator, Sequence

from meetlab.common.bits import positions
from meetlab.errors import LimitError, Remedy
from meetlab.fca import Context

__all__ = ["MAX_BRANCHES", "max_min_concepts"]

MAX_BRANCHES = 10_000_000
_CLOSURE_COST = 20  # Opening a branch takes about as long as passing over this many.


def max_min_concepts(
    context: Context, distances: Sequence[float], n_far: int, min_extent: int, min_intent: int
) -> Iterator[tuple[int, int, float]]:
    """Yield (extent, intent, least distance in the extent), by falling least distance.

    This is FCFIND's tree, walked best first. The objects must come farthest first, and each
    extent holds one of the first `n_far`. Going down a branch only adds objects, so a concept's
    score bounds all that lie below it, and a branch is not opened until its bound is the best
    one left. Of equal scores, larger intents go first.

    >>> K = Context({1: ["a", "b"], 2: ["a", "c"], 3: ["a", "b", "c"]})
    >>> extent, intent, score = next(max_min_concepts(K, [9, 5, 1], 3, 2, 1))
    >>> sorted(K.named(extent, intent).extent), score
    ([1, 3], 1)
    """
    # An entry is a concept that adding object i gave, or a branch that has yet to add it.
    queue: list[tuple[float, int, int, int, int, bool]] = []
    branches = 0

    def queue_next_branch(extent: int, intent: int, after: int) -> None:
        nonlocal branches
        for i in range(after + 1, len(distances) if extent else n_far):
            branches += 1
            if not extent >> i & 1 and (intent & context.rows[i]).bit_count() >= min_intent:
                bound = distances[max(i, extent.bit_length() - 1)]
                heapq.heappush(queue, (-bound, -intent.bit_count(), extent, intent, i, False))
                return  # Later objects have no better bound; they queue when this one is taken.

    queue_next_branch(0, (1 << len(context.attributes)) - 1, -1)
    while queue:
        if branches > MAX_BRANCHES:
            raise LimitError(
                "the max-min search has too many branches to try",
                *(Remedy("lower {}", name) for name in ("delta_m", "min_extent", "top")),
            )
        branches += _CLOSURE_COST
        bound, _, extent, intent, i, is_concept = heapq.heappop(queue)
        queue_next_branch(extent, intent, i)
        if is_concept:
            if extent.bit_count() >= min_extent:
                yield extent, intent, -bound
            continue
        intent &= context.rows[i]
        closed = context.extent_bits(intent)
        if next(positions(closed & ~extent)) == i:  # otherwise a duplicate
            score = distances[closed.bit_length() - 1]
            heapq.heappush(queue, (-score, -intent.bit_count(), closed, intent, i, True))
