"""How far an object's labels overlap with a query's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from meetlab.common.arrays import Floats
from meetlab.common.names import Name, name_key


class Contrast:
    """Weighs each label by its rarity, so that one which every object has counts for nothing."""

    def __init__(self, labels: Sequence[Sequence[Name]]) -> None:
        rows: dict[Name, list[int]] = {}
        for row, own in enumerate(labels):
            for label in own:
                rows.setdefault(label, []).append(row)
        self.holders = {label: np.array(rows[label]) for label in sorted(rows, key=name_key)}
        n_labelled = sum(map(bool, labels))
        self.weights = {label: np.log(n_labelled / len(own)) for label, own in rows.items()}
        self.totals = np.array([sum(self.weights[label] for label in own) for own in labels], float)

    def _compare(self, labels: Sequence[Name]) -> tuple[Floats, Floats]:
        """Return the weight that each object shares with `labels`, and that of the lighter side."""
        shared = np.zeros(len(self.totals))
        for label in labels:
            shared[self.holders[label]] += self.weights[label]
        return shared, np.minimum(self.totals, sum(self.weights[label] for label in labels))

    def overlap(self, labels: Sequence[Name]) -> Floats:
        """Return the share of the lighter side's weight that each object shares with `labels`."""
        shared, lighter = self._compare(labels)
        # Adding 1 and 2 pulls the overlap towards a half when there are too few labels to judge by.
        return (shared + 1) / (lighter + 2)

    def differing(self, labels: Sequence[Name]) -> NDArray[np.bool_]:
        """Tell which objects share at most half of either side's weight, if both have some."""
        shared, lighter = self._compare(labels)
        return (lighter > 0) & (2 * shared <= lighter + 1e-9)
