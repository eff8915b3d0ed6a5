"""When an object's labels clearly differ from a query's."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from meetlab.common.names import Name, name_key


class Contrast:
    """Two sets of labels differ if they share none. One that every object has does not count."""

    def __init__(self, labels: Sequence[Sequence[Name]]) -> None:
        rows: dict[Name, list[int]] = {}
        for row, own in enumerate(labels):
            for label in own:
                rows.setdefault(label, []).append(row)
        self.holders = {label: np.array(rows[label]) for label in sorted(rows, key=name_key)}
        n_labelled = sum(map(bool, labels))
        self.telling = {label for label in rows if len(rows[label]) < n_labelled}
        self.has_telling = np.array([not self.telling.isdisjoint(own) for own in labels])

    def differing(self, labels: Sequence[Name]) -> NDArray[np.bool_]:
        """Tell which objects differ from `labels`. Where either side has none, nothing does."""
        telling = self.telling.intersection(labels)
        differs = self.has_telling & bool(telling)
        for label in telling:
            differs[self.holders[label]] = False
        return differs
