"""FCFIND: a depth-first walk of the set-enumeration tree that finds each concept once.

The code keeps the paper's names. Objects are numbered in the order ≺, so ``<`` is ≺ and ``max``
is tail. ``yield Step(...)`` reports what happens at a node. ``yield FCFIND(...)``
is the recursive call: `_run` makes it, so that no search is too deep for Python's recursion limit.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from meetlab.common.bits import members
from meetlab.common.names import Name, as_names
from meetlab.errors import LimitError, Remedy, as_count

from .all_concepts import concepts
from .closure import Numbered, Set, phi, psi
from .concept import Concept
from .context import Context, as_context
from .fcfind_step import FCFindStep as Step
from .limits import MAX_FCFIND_CONCEPTS

__all__ = ["FCFIND", "FIGURE_2", "MAIN", "far_first_order", "fcfind", "fcfind_steps"]

Run: TypeAlias = Iterator["Step | Run"]
EMPTY: Set = frozenset()
# The concepts are counted ahead after this many steps, or sooner if many objects make steps slow.
_LONG_SEARCH, _MANY_OBJECTS = 10_000, 5_000


def MAIN(K: Numbered, n_far: int, search: Callable[[Numbered, Set, Set, Set], Run]) -> Run:
    """Start a search from each far object. The far ones come first in the order."""
    for o in sorted(K.objects):
        P, after = frozenset({o}), frozenset(range(o + 1, len(K.objects)))
        if o < n_far:
            yield search(K, P, EMPTY, after)
        else:
            yield Step("near", K.context, P, EMPTY, EMPTY, EMPTY, after)


def FCFIND(K: Numbered, P: Set, PrevExt: Set, Cand: Set) -> Run:
    """Output the concept of P, unless it is a duplicate, and then search below it."""
    Int = phi(K, P)
    Ext = psi(K, Int)
    if any(o < max(P) for o in Ext - PrevExt):
        yield Step("duplicate", K.context, P, PrevExt, Ext, Int, Cand)
        return
    yield Step("output", K.context, P, PrevExt, Ext, Int, Cand)
    skipped, Cand = Cand & Ext, Cand - Ext
    yield (Step("skipped", K.context, P | {o}, PrevExt, Ext, Int, Cand) for o in sorted(skipped))
    for o in sorted(Cand):  # each o is the head of what is left
        Cand = Cand - {o}
        yield FCFIND(K, P | {o}, Ext, Cand)


def FIGURE_2(K: Numbered, P: Set, PrevExt: Set, Cand: Set) -> Run:
    """FCFIND as Figure 2 of the paper prints it. It loses some concepts and repeats others."""
    Int = phi(K, P)
    Ext = psi(K, Int)
    if any(o < max(P) for o in Ext - PrevExt):
        yield Step("duplicate", K.context, P, PrevExt, Ext, Int, Cand)
        return
    yield Step("output", K.context, P, PrevExt, Ext, Int, Cand)
    for o in sorted(Cand):  # each o is the head of what is left
        Cand = Cand - {o}
        NewCand = Cand - PrevExt
        if not NewCand:
            yield Step("dropped", K.context, P | {o}, PrevExt, Ext, Int, Cand)
            continue
        yield FIGURE_2(K, P | {o}, Ext, NewCand)


def _run(main: Run) -> Iterator[Step]:
    """Yield a run's steps. The calls that it yields go on a list, in place of Python's stack."""
    stack = [main]
    while stack:
        for item in stack[-1]:
            if not isinstance(item, Step):
                stack.append(item)
                break
            yield item
        else:
            stack.pop()


def far_first_order(context: Context, far: Iterable[Name] | None = None) -> tuple[Name, ...]:
    """Return the order ≺: the far objects, then the near ones, each in the context's order.

    >>> far_first_order(Context({1: [], 2: [], 3: []}), far=[3, 2])
    (2, 3, 1)
    """
    context = as_context(context)
    chosen = context.objects if far is None else context.restrict(set(as_names(far, "far"))).objects
    return tuple(dict.fromkeys(chosen + context.objects))


def fcfind_steps(
    context: Context, far: Iterable[Name] | None = None, printed: bool = False
) -> Iterator[Step]:
    """Yield an `FCFindStep` for each node that FCFIND meets, in depth-first order.

    The parameters are those of `fcfind`. Steps are computed only as they are asked for.

    >>> for step in fcfind_steps(Context({1: ["a"], 2: ["a"], 3: ["b"]}), far=[1, 2]):
    ...     print(step)
    FCFindStep(output, P={1}, Ext={1, 2}, Int={a})
    FCFindStep(skipped, P={1, 2})
    FCFindStep(output, P={1, 3}, Ext={1, 2, 3}, Int=∅)
    FCFindStep(duplicate, P={2}, Ext={1, 2}, Int={a}, witness=1)
    FCFindStep(near, P={3})
    """
    context, far = as_context(context), None if far is None else set(as_names(far, "far"))
    order = far_first_order(context, far)
    K, n_far = Numbered.of(context.restrict(order)), len(order if far is None else far)
    return _run(MAIN(K, n_far, FIGURE_2 if printed else FCFIND))


def fcfind(
    context: Context,
    far: Iterable[Name] | None = None,
    printed: bool = False,
    limit: int = MAX_FCFIND_CONCEPTS,
) -> Iterator[Concept]:
    """Yield, once each, the concepts whose extent holds a far object.

    Parameters
    ----------
    context
        The context to search.
    far
        The far objects. None means all, and gives every concept with a non-empty extent.
    printed
        Run Figure 2 of the paper as printed, for teaching. It loses some concepts and repeats
        others.
    limit
        Raise `LimitError` if there are more concepts than this. A long search counts them ahead
        by a quicker route, so the error can come before that many were yielded.

    Examples
    --------
    >>> list(fcfind(Context({1: ["a", "b"], 2: ["a"]}), far=[2]))
    [Concept(extent={1, 2}, intent={a})]
    """
    context, far = as_context(context), None if far is None else as_names(far, "far")
    steps, limit = fcfind_steps(context, far, printed), as_count(limit, "limit")
    n_far = 0 if printed else len(context.objects if far is None else set(far))
    long = _LONG_SEARCH * _MANY_OBJECTS // max(len(context.objects), _MANY_OBJECTS)
    return _outputs(steps, n_far, limit, long)


def _outputs(steps: Iterator[Step], n_far: int, limit: int, long: int) -> Iterator[Concept]:
    count = 0
    for n_steps, step in enumerate(steps):
        count += step.kind == "output"
        if count > limit or (n_steps == long and _has_more(step.context, n_far, limit)):
            raise LimitError(
                f"FCFIND finds more than {limit:,} concepts",
                "name fewer far objects",
                Remedy("use concepts(K, min_extent=...)"),
                Remedy("raise {}", "limit"),
            )
        if step.kind == "output":
            yield step.concept


def _has_more(context: Context, n_far: int, limit: int) -> bool:
    """Say whether more than `limit` concepts hold one of the first `n_far` objects."""
    # A part of the objects has no more concepts than the whole, and takes far less memory.
    if len(context.objects) > _MANY_OBJECTS:
        part = context.restrict(context.objects[:_MANY_OBJECTS])
        if _has_more(part, min(n_far, _MANY_OBJECTS), limit):
            return True
    count = 0
    for o in range(n_far):
        own = context.restrict(attributes=members(context.rows[o], context.attributes))
        try:
            holding, earlier = concepts(own, limit=limit), (1 << o) - 1
        except LimitError:
            return True
        count += sum(not extent & earlier for extent in holding.extent_bits())
        if count > limit:
            return True
    return False
