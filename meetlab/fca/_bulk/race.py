"""Every concept of a context, by whichever bulk strategy suits it."""

from collections.abc import Generator

import numpy as np

from meetlab.common.arrays import Indices
from meetlab.errors import LimitError, Remedy, as_count

from ..context import Context
from ..limits import MAX_CONCEPT_BYTES, MAX_CONCEPTS, MAX_WORK
from . import packed
from .clarified import Clarified
from .intersection import by_intersection
from .occurrences import by_occurrences
from .packed import Words
from .progress import Progress, Search
from .sets import Sets

# A table is dense if at least this share of its cells are crosses. Bit sets are then faster than
# lists of objects.
_DENSE = 0.25
# A search may visit this many times the limit on concepts, since it drops those that are too small.
_VISITS_PER_CONCEPT = 4
_PROBED_LINES = 128
_WORK_BEFORE_PROBE = 20_000_000

_Probe = Generator[Progress, None, None]


def large_concepts(
    context: Context, table: Clarified, min_extent: int, min_intent: int, limit: int | None
) -> tuple[Sets, Sets, Indices]:
    """Return the extents and intents found, and the positions of those kept, largest first."""
    room = MAX_CONCEPT_BYTES // (8 * (table.rows.shape[1] + table.columns.shape[1]))
    default = min(MAX_CONCEPTS, room)
    limit = default if limit is None else as_count(limit, "limit")

    n_crosses = int(packed.sizes(table.rows).sum())
    is_dense = n_crosses >= _DENSE * len(table.objects) * len(table.attributes)
    probe = _probe(table, is_dense, min_extent, min_intent)
    found = _race(_searches(table, is_dense, min_extent, min_intent), probe, limit, default)
    extents = Sets(found[0], table.objects, context.objects)
    intents = Sets(found[1], table.attributes, context.attributes)
    kept = np.flatnonzero((extents.sizes >= min_extent) & (intents.sizes >= min_intent))
    if len(kept) > limit:
        raise _too_many(f"there are more than {limit:,} concepts")
    # The narrowest type lets NumPy sort by radix.
    sizes = extents.sizes[kept].astype(np.min_scalar_type(len(context.objects)))
    return extents, intents, kept[np.argsort(~sizes, kind="stable")]


def _searches(table: Clarified, is_dense: bool, min_extent: int, min_intent: int) -> list[Search]:
    """Return the search that suits the table, and its transposed form if that may prune better."""
    strategy = by_intersection if is_dense else by_occurrences

    def mirrored() -> Search:
        intents, extents = yield from strategy(table.transposed(), min_intent, min_extent)
        return extents, intents

    # Adding attributes shrinks extents, so the plain search prunes by min_extent; the mirrored
    # one adds objects and prunes by min_intent.
    plain = strategy(table, min_extent, min_intent)
    if len(table.attributes) <= len(table.objects) if is_dense else table.has_short_rows():
        return [plain, mirrored()] if min_intent > 1 else [plain]
    return [mirrored(), plain] if min_extent > 1 else [mirrored()]


def _probe(table: Clarified, is_dense: bool, min_extent: int, min_intent: int) -> _Probe:
    """Search only the fullest rows or columns, which shows cheaply if concepts are too many."""
    fullest = slice(-_PROBED_LINES, None)
    if packed.sizes(table.rows[fullest]).sum() > packed.sizes(table.columns[fullest]).sum():
        table, min_extent, min_intent = table.transposed(), min_intent, min_extent
    if len(table.attributes) > 4 * _PROBED_LINES and not is_dense:
        yield from by_occurrences(table.longest_columns(_PROBED_LINES), min_extent, min_intent)


def _race(searches: list[Search], probe: _Probe, limit: int, default: int) -> tuple[Words, Words]:
    """Give the searches equal work, and return the answer of the first to finish.

    The probe joins a long race. It gives no answer, but may show that there are too many.
    """
    most_held = max(limit, default)
    most_visited = _VISITS_PER_CONCEPT * max(limit, MAX_CONCEPTS)
    most_work = MAX_WORK * most_held // default
    work: dict[Generator[Progress, None, object], int] = dict.fromkeys([*searches, probe], 0)
    try:
        while work.keys() - {probe}:
            search = min(work, key=lambda each: work[each] + _WORK_BEFORE_PROBE * (each is probe))
            try:
                progress = next(search)
            except StopIteration as finished:
                if search is not probe:
                    return finished.value
                del work[probe]
                continue
            # Allow one extra: the top concept may be counted here and dropped later as too small.
            if progress.found > limit + 1:
                raise _too_many(f"there are more than {limit:,} concepts")
            work[search] = progress.work
            if sum(work.values()) > most_work:
                raise _too_many(f"the search takes too long for a limit of {limit:,} concepts")
            if progress.held > most_held + 1 or progress.visited > most_visited:
                search.close()
                del work[search]
        raise _too_many(f"the search passes through more than {most_held:,} concepts")
    finally:
        # Close the searches to free their arrays, which a notebook's saved traceback would keep
        # alive.
        for search in work:
            search.close()


def _too_many(problem: str) -> LimitError:
    return LimitError(
        problem,
        Remedy("keep only larger ones with a higher {}", "min_extent"),
        Remedy("with a higher {}", "min_intent"),
        Remedy("keep fewer objects or attributes with K.restrict(...)"),
        Remedy("raise {} if you have the memory", "limit"),
    )
