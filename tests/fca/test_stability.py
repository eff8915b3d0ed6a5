from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import meetlab as ml
from meetlab.fca._bulk.stability import stability


def exactly(extent, columns):
    """Count by inclusion and exclusion over every set of further attributes."""
    further = [column for column in columns if extent & ~column]
    total = 0
    for n in range(len(further) + 1):
        for chosen in combinations(further, n):
            shared = extent
            for column in chosen:
                shared &= column
            total += (-1) ** n * 2 ** shared.bit_count()
    return Fraction(total, 2 ** extent.bit_count())


@pytest.mark.parametrize("n_objects", [6, 150, 1200])
def test_leaving_out_small_terms_costs_no_precision(n_objects):
    rng = np.random.default_rng(n_objects)
    K = ml.Context.from_matrix(rng.random((n_objects, 7)) < [0.2, 0.5, 0.7, 0.9, 0.98, 0.99, 0.998])
    for extent in ml.concepts(K).extent_bits():
        expected = float(exactly(extent, K.columns))
        assert stability(extent, K.columns) == pytest.approx(expected, rel=3e-16, abs=0)


def test_the_top_of_more_concepts_than_could_be_listed():
    K = ml.Context.from_matrix(np.random.default_rng(0).random((3000, 200)) < 0.5)
    assert stability(2**3000 - 1, K.columns) == 1


def test_a_long_count_is_refused_until_the_limit_is_raised():
    L = ml.Lattice(ml.Context.from_matrix(1 - np.eye(10)))
    with pytest.raises(ml.LimitError, match="raise limit"):
        L.stability(0, limit=100)
    assert L.stability(0, limit=2_000) == 2**-10
