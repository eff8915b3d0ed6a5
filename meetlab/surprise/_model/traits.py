"""The attributes that groups and concepts speak of."""

import numpy as np
from scipy.sparse import csr_array

from meetlab.common.names import Name

# A column with at least this share of non-zero cells looks like a measurement, not a yes or no.
_FULL = 0.9


class Traits:
    """An object has the features that are not 0. Of measurements, it has the high and the low ones.

    >>> traits = Traits(csr_array([[1.0], [2.0], [4.0]]), ("age",))
    >>> traits.names, (traits.table != 0).toarray().tolist()
    (('high age', 'low age'), [[False, True], [False, False], [True, False]])
    """

    def __init__(self, X: csr_array, features: tuple[Name, ...], are_words: bool = False) -> None:
        self.names, self.is_measured = features, np.zeros(len(features), bool)
        is_full = np.bincount(X.indices, minlength=len(features)) >= _FULL * X.shape[0]
        if not are_words and 2 * is_full.sum() > len(features):
            values = X.toarray()
            is_marked = ((values == 0) | (values == 1)).all(axis=0)
            self.is_measured = ~is_marked & (values != values[0]).any(axis=0)
            self.medians = np.where(self.is_measured, np.median(values, axis=0), 0)
            self.spreads = np.where(self.is_measured, values.std(axis=0), 1)
            pairs = list(zip(features, self.is_measured, strict=True))
            highs = (f"high {name}" if is_measured else name for name, is_measured in pairs)
            self.names = *highs, *(f"low {name}" for name, is_measured in pairs if is_measured)
        self.table = self.of(X)

    def of(self, vectors: csr_array) -> csr_array:
        """Return how much each row has of each attribute: for a measurement, how far from usual."""
        if not self.is_measured.any():
            return abs(vectors)
        values = (vectors.toarray() - self.medians) / self.spreads
        highs = np.where(self.is_measured, values, abs(values))
        return csr_array(np.hstack([highs, -values[:, self.is_measured]]).clip(0))
