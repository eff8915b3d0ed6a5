"""NumPy helpers. An *order* lists row or column numbers from first to last."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Indices: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]


def paired(first: Array, second: Array, width: int) -> NDArray[np.int64]:
    """Return one number for each pair, which sorts as the pair does. `second` is below `width`.

    On some platforms NumPy's positions have 32 bits, and a product of two would overflow.

    >>> unpaired(paired(np.array([70_000], np.int32), np.array([5], np.int32), 70_000), 70_000)
    (array([70000]), array([5]))
    """
    keys = np.multiply(first, width, dtype=np.int64)
    keys += second
    return keys


def unpaired(keys: Array, width: int) -> tuple[Indices, Indices]:
    """Undo `paired`."""
    first = keys // width
    return first.astype(np.intp, copy=False), (keys - first * width).astype(np.intp, copy=False)


def repeated(values: Array, counts: Array) -> Array:
    """Return ``np.repeat(values, counts)``. On 32 bits, that refuses counts of 64 bits."""
    return np.repeat(values, counts.astype(np.intp, copy=False))


def places(order: Array) -> Array:
    """Return each node's place in `order`, from 0.

    >>> places(np.array([2, 0, 1]))
    array([1, 2, 0])
    """
    place = np.empty(len(order), dtype=np.intp)
    place[order] = np.arange(len(order))
    return place


def split_by(group: Array, n_groups: int) -> list[Array]:
    """Return the members of each group, in increasing order."""
    ends = np.cumsum(np.bincount(group, minlength=n_groups))
    return np.split(np.argsort(group, kind="stable"), ends)[:-1]


def changes(values: Array) -> Array:
    """Mark each value that differs from the one before it, and the first."""
    marks = np.empty(len(values), bool)
    marks[:1] = True
    marks[1:] = values[1:] != values[:-1]
    return marks


def run_starts(values: Array) -> Indices:
    """Return where each run of equal values begins."""
    return changes(values).nonzero()[0]


def chunks(count: int, cost: int, budget: int = 2**20) -> Iterator[slice]:
    """Cut `count` items of the given cost each into slices of about `budget`."""
    step = max(1, budget // max(1, cost))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def uneven_chunks(costs: Indices, budget: int) -> Iterator[slice]:
    """Cut items of differing costs into slices of about `budget`."""
    spent = np.cumsum(costs, dtype=np.int64)
    start = 0
    while start < len(costs):
        stop = int(spent.searchsorted(spent[start] + budget, "right"))
        yield slice(start, stop)
        start = stop
