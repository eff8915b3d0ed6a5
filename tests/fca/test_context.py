import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy import sparse

from meetlab import Concept, Context, InputError, LimitError
from tests.fca.oracles import EXAMPLE, contexts, random_context, rows_of


def test_rows_columns_and_derivations():
    K = EXAMPLE
    assert (K.objects, K.attributes) == ((1, 2, 3, 4), tuple("abcd"))
    assert K.rows == (0b0011, 0b0101, 0b0111, 0b1010)
    assert K.columns == (0b0111, 0b1101, 0b0110, 0b1000)
    assert K.intent([1, 3, 1]) == set("ab")
    assert K.extent(["b"]) == {1, 3, 4}
    assert (K.intent([]), K.extent([])) == (set("abcd"), {1, 2, 3, 4})


def test_attribute_order_empty_columns_and_names_on_both_sides():
    K = Context({"a": ["b"], "b": {"a", "b"}}, attributes=["z", "b", "a"])
    assert K.columns == (0, 0b11, 0b10)
    assert Context({1: {"c", "a", "b"}}).attributes == ("a", "b", "c")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Context({1: "ab"}), TypeError, "collection"),
        (lambda: Context({1: {"a": False}}), TypeError, "not a dict"),
        (lambda: Context([[1]]), TypeError, "from_matrix"),
        (lambda: Context({1: ["moom"]}, ["moon"]), InputError, "did you mean 'moon'"),
        (lambda: Context({}, ["a", "a"]), InputError, "distinct"),
        (lambda: EXAMPLE.extent("ab"), TypeError, "collection"),
        (lambda: EXAMPLE.intent([9]), InputError, "no object named 9"),
        (lambda: EXAMPLE.restrict([1, 1]), InputError, "distinct"),
        (lambda: Context.from_matrix([1, 0]), InputError, "two dimensions"),
        (lambda: Context.from_matrix([[1, 0], [1]]), InputError, "equal lengths"),
        (lambda: Context.from_matrix([[1]], objects=["a", "b"]), InputError, "has 1 row,"),
        (lambda: Context.from_matrix(sparse.coo_array((10**5, 10**5))), LimitError, "cells"),
    ],
)
def test_bad_input_says_what_to_change(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, "x"]],
        [[1, "0"]],
        [[1, None]],
        np.array([[1, np.nan]]),
        sparse.csr_array([[1, np.nan]]),
        pd.DataFrame({"good": [1], "bad": ["no"]}),
        pd.DataFrame({"good": [1], "bad": pd.array([None], "boolean")}),
        pd.DataFrame({"good": [1], "bad": pd.Categorical(["x"])}),
        pd.DataFrame({"good": [1], "bad": pd.Categorical([2])}),
        pd.DataFrame({"good": [1], "bad": pd.to_datetime(["2020-01-01"])}),
        pd.DataFrame({"good": [1], "bad": pd.to_timedelta([3], "D")}),
    ],
)
def test_missing_and_non_numeric_cells_are_refused_by_column(matrix):
    with pytest.raises(InputError, match="column 'bad'"):
        Context.from_matrix(matrix, attributes=["good", "bad"])


def test_stored_zeros_are_no_crosses_and_the_matrix_is_untouched():
    matrix = sparse.csr_matrix(([0.0, -2, 1, -1], [0, 1, 0, 0], [0, 2, 4]), shape=(2, 2))
    assert Context.from_matrix(matrix).rows == (0b10, 0)
    assert matrix.nnz == 4


@given(contexts())
def test_round_trips(K):
    assert Context.from_matrix(K.to_pandas()) == K
    assert Context.from_matrix(sparse.csc_array(K.to_matrix()), K.objects, K.attributes) == K
    assert Context(rows_of(K), K.attributes) == K
    copy = pickle.loads(pickle.dumps(K))
    assert (copy, hash(copy), copy.columns) == (K, hash(K), K.columns)


@pytest.mark.parametrize("density", [0.003, 0.5])
@pytest.mark.parametrize("shape", [(64, 128), (65, 129), (1500, 900)])
def test_columns_are_the_transposed_rows(shape, density):
    K = random_context(*shape, density)
    assert K.columns == Context.from_matrix(K.to_matrix().T).rows


def test_restrict_keeps_the_order_of_a_list_and_the_contexts_for_a_set():
    K = EXAMPLE.restrict([4, 1], ["d", "a"])
    assert Context({4: ["d"], 1: ["a"]}) == K
    assert K.restrict({1, 4}, {"a", "d"}) == K
    assert EXAMPLE.restrict([], []) == Context({})


def test_a_context_is_immutable():
    with pytest.raises(AttributeError):
        EXAMPLE.rows = ()


def test_display_is_escaped_short_and_sorted():
    assert "<b>" not in Context({"<b>": ["<b>"]})._repr_html_()
    assert "showing the first 40 × 30" in random_context(500, 500, 0.5)._repr_html_()
    concept = Concept(frozenset({"<b>", 10, 9}), frozenset())
    assert repr(concept) == "Concept(extent={9, 10, <b>}, intent=∅)"
    assert "<b>" not in concept._repr_html_()
