"""The canonical basis: the fewest implications from which all that hold in a context follow."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb

from meetlab.common.collector import collector_paused
from meetlab.common.progress import bar_options
from meetlab.errors import LimitError, Remedy, as_count

from . import limits
from ._bulk.basis import closed_sets
from .context import Context, as_context
from .rules import Implication, Implications

__all__ = ["implications"]

_MOST_PAIRS = 3_000_000  # the pairs of attributes that are looked at before the search
_BATCH = 256  # The limits are checked after every this many sets.
# The search may visit this many concepts for each implication that the limit allows.
_CONCEPTS_AN_IMPLICATION = 20


@collector_paused()
def implications(context: Context, limit: int | None = None, progress: bool = True) -> Implications:
    """Return the canonical basis, with the best supported implications first.

    It has an implication for each pseudo-intent, even one that no object has.

    Parameters
    ----------
    context : Context
    limit : int, optional
        The most implications to accept; by default 100,000. Up to that limit, the search stops
        after a few seconds' work. With a higher one, it may pass through twenty times as many
        concepts, however long that takes.
    progress : bool
        Show a count once the search has taken a few seconds.

    Examples
    --------
    >>> implications(Context({1: ["a", "b"], 2: ["b"], 3: ["c"]}))
    2 rules
    {a} → {b} (support 1)
    {b, c} → {a} (support 0)
    """
    from tqdm import tqdm

    context = as_context(context)
    limit = limits.MAX_IMPLICATIONS if limit is None else as_count(limit, "limit")
    # Rare attributes go first, which ends most branches soonest.
    counts = dict(zip(context.attributes, map(int.bit_count, context.columns), strict=True))
    ordered = context.restrict(attributes=sorted(counts, key=counts.__getitem__))
    pairs = islice(_impossible_pairs(ordered), limit + 1)
    if comb(len(counts), 2) > limit and sum(1 for _ in pairs) > limit:
        raise _too_many(f"{limit:,} implications")
    found: list[tuple[int, int, int]] = []
    walk, n_sets = closed_sets(ordered.rows, ordered.columns), 0
    with tqdm(desc="Canonical basis", unit=" sets", **bar_options(progress)) as bar:
        while sets := list(islice(walk, _BATCH)):
            found += [(A, B ^ A, extent.bit_count()) for A, B, extent, _ in sets if A != B]
            n_sets += len(sets)
            if len(found) > limit:
                raise _too_many(f"{limit:,} implications")
            if n_sets > (most := max(limit, limits.MAX_IMPLICATIONS) * _CONCEPTS_AN_IMPLICATION):
                raise _too_many(f"{most:,} concepts")
            if limit <= limits.MAX_IMPLICATIONS and sets[-1][-1] > limits.MAX_BASIS_WORK:
                longer = Remedy("allow a longer one with {}", "limit", 10 * limits.MAX_IMPLICATIONS)
                raise LimitError("the search takes too long", "keep fewer attributes", longer)
            bar.update(len(sets))
    found.sort(key=lambda rule: (-rule[2], rule[0].bit_count()))
    named = ordered.attributes_in
    return Implications(context, tuple(Implication(named(A), named(B), n) for A, B, n in found))


def _impossible_pairs(context: Context) -> Iterator[tuple[int, int]]:
    """Yield the extents of two attributes that each imply nothing, and that no object has together.

    Each such pair is a premise of the basis, and they are quick to count. A wide table of words has
    so many that it can be refused without the search.
    """
    n_plain = context.intent_bits(context.extent_bits(0)).bit_count() + 1
    plain = [one for one in context.columns if context.intent_bits(one).bit_count() == n_plain]
    # With no third attribute to imply, a pair cannot be a premise.
    if len(context.attributes) > n_plain + 1:
        yield from ((a, b) for a, b in islice(combinations(plain, 2), _MOST_PAIRS) if not a & b)


def _too_many(what: str) -> LimitError:
    advice = "keep fewer attributes", Remedy("raise {}", "limit")
    return LimitError(f"the context has more than {what}", *advice)
