"""The extents or the intents of many concepts, given names only when they are read."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from meetlab.common.arrays import Indices, chunks, uneven_chunks
from meetlab.common.names import Name

from . import packed
from .clarified import Classes
from .packed import Words


class Sets:
    """The extents, or the intents, of many concepts, as sets of classes."""

    def __init__(self, words: Words, classes: Classes, names: tuple[Name, ...]) -> None:
        self.words, self.classes = words, classes
        self._names = np.fromiter(names, object, len(names))
        self.sizes = np.empty(len(words), np.intp)
        for part in chunks(*words.shape):
            self.sizes[part] = classes.count(words[part])

    def batches(self, chosen: Indices) -> Iterator[Indices]:
        """Cut `chosen` into pieces that are cheap to unpack."""
        costs = self.sizes[chosen] + self.words.shape[1]
        return (chosen[part] for part in uneven_chunks(costs, 2**16))

    def named(self, chosen: Indices) -> Iterator[frozenset[Name]]:
        """Yield the chosen sets as names."""
        for batch in self.batches(chosen):
            _, places = self.classes.expand(self.words.take(batch, 0))
            names = iter(self._names[places].tolist())
            yield from [frozenset(islice(names, size)) for size in self.sizes[batch].tolist()]

    def ints(self, chosen: Indices) -> Iterator[int]:
        """Yield the chosen sets as bit sets over the context's own positions."""
        for batch in self.batches(chosen):
            pairs = self.classes.expand(self.words.take(batch, 0))
            yield from packed.to_ints(packed.from_coordinates(*pairs, len(batch), len(self._names)))
