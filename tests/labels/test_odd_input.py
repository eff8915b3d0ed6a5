"""Input that a NumPy or pandas user may bring."""

import numpy as np
import pandas as pd
import pytest

import meetlab as ml

G = ml.LabelGraph({"u": ["a", "b"], "v": ["a"]})
DATES = pd.DataFrame({"day": pd.to_datetime(["2020-01-01"])})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ml.LabelGraph({"u": np.nan}), TypeError, r"\[\] for none"),
        (lambda: ml.LabelGraph({"u": [["a"]]}), TypeError, "single names"),
        (lambda: ml.LabelGraph({"u": pd.Series({"a": 2})}), TypeError, "values by name"),
        (lambda: ml.LabelGraph.from_matrix(DATES), ml.InputError, "real numbers"),
        (lambda: ml.LabelGraph.from_matrix(np.eye(2) * 1j), ml.InputError, "real numbers"),
        (lambda: ml.LabelGraph.from_matrix(np.eye(2), {"v", "u"}), TypeError, "by position"),
        (lambda: ml.LabelGraph.from_pairs({"u": ["a"]}), TypeError, "LabelGraph itself"),
        (lambda: ml.LabelGraph.from_networkx({"u": ["a"]}), TypeError, "networkx graph"),
        (lambda: ml.count_crossings(G, {"v", "u"}), TypeError, "by position"),
        (lambda: ml.minimize_crossings(G, random_state=None), TypeError, "random_state"),
        (lambda: ml.minimize_crossings(G, random_state=-1), ml.InputError, "random_state"),
        (lambda: ml.spectral_embedding(G, 10**9), ml.LimitError, "n_components"),
        (lambda: ml.barycenter_iteration([]), TypeError, "LabelGraph"),
        (lambda: ml.barycenter_iteration(G, max_sweeps=0), ml.InputError, "max_sweeps"),
        (lambda: ml.barycenter_iteration(G, tolerance="low"), TypeError, "tolerance"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_names_from_arrays_are_plain():
    g = ml.LabelGraph.from_matrix(np.eye(2), np.array(["u", "v"]), np.arange(2))
    assert repr((g.objects, g.labels)) == "(('u', 'v'), (0, 1))"


def test_a_set_of_pairs_is_read_in_a_fixed_order():
    assert ml.LabelGraph.from_pairs({("v", "a"), ("u", "b")}).objects == ("u", "v")
