import operator
import random
import re
from datetime import date

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import meetlab as ml

PEOPLE = pd.DataFrame({"age": [10, 25, 40, None]}, ["Ann", "Bo", "Cy", "Di"])
SIGNS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt, "=": operator.eq}


def holds(attribute, value):
    """Read an attribute's name as the claim that it makes."""
    parts = [value if p == "x" else p for p in re.split(" ?([≥≤<=]) ?", attribute)]
    terms = zip(parts[::2], parts[1::2], parts[2::2], strict=False)
    return all(SIGNS[sign](float(left), float(right)) for left, sign, right in terms)


@pytest.mark.parametrize(
    "how", ["nominal", "ordinal", "interordinal", "intervals", [2, -1.5], ("intervals", [0, 3])]
)
def test_every_cross_is_what_its_name_says(how):
    rng = random.Random(0)
    for _ in range(20):
        values = [rng.randint(-8, 8) / 2 for _ in range(rng.randint(1, 9))]
        K = ml.scale(pd.DataFrame({"x": values}), {"x": how})
        assert K.attributes
        assert K.to_matrix().tolist() == [[holds(a, v) for a in K.attributes] for v in values]


def test_thresholds_and_a_missing_value():
    expected = ml.Context({"Ann": [], "Bo": ["age ≥ 18"], "Cy": ["age ≥ 18", "age ≥ 30"], "Di": []})
    assert ml.scale(PEOPLE, {"age": [18, 30]}) == expected
    assert ml.read_context(PEOPLE, scale={"age": [18, 30]}) == expected


def test_ordered_categories_and_an_ignored_column():
    frame = pd.DataFrame({"size": ["S", "L"], "note": ["a", "b"]})
    K = ml.scale(frame, {"size": ["S", "M", "L"], "note": "ignore"})
    assert K.to_matrix().tolist() == [[True, False, False], [True, True, True]]
    with pytest.raises(ml.InputError, match="'L' in column 'size' is not one of S, M"):
        ml.scale(frame, {"size": ["S", "M"], "note": "ignore"})


@pytest.mark.parametrize("how", ["linear", [], [1, "a"], [np.nan], 3])
def test_bad_scales(how):
    with pytest.raises(ml.InputError, match=r"^scale"):
        ml.scale(PEOPLE, {"age": how})


def test_measurements_never_become_one_concept():
    iris = load_iris(as_frame=True).data
    for table in iris, (iris - iris.mean()).to_numpy():
        with pytest.raises(ml.InputError, match=r"meetlab\.scale"):
            ml.Context.from_matrix(table)
    with pytest.raises(ml.InputError):
        ml.read_context(iris)
    assert len(ml.scale(iris, dict.fromkeys(iris, "intervals")).attributes) == 16


def test_marks_in_a_matrix_are_sent_to_the_reader():
    for blank in "", None:
        with pytest.raises(ml.InputError, match="read_context"):
            ml.Context.from_matrix(pd.DataFrame({"a": ["X", blank]}))


DAYS = pd.Series(
    pd.to_datetime(["2024-03-01", "2023-12-31 18:30", None, "2024-01-15"], format="ISO8601")
)
SIZES = pd.Series(pd.Categorical(["M", "XL", None, "S"], ["S", "M", "L", "XL"], ordered=True))
TENTHS = pd.Series([0.7, 0.1, None, 16.3])


@pytest.mark.parametrize(
    ("column", "cut"),
    [
        *((TENTHS.astype(kind), 0.7) for kind in ("float16", "float32", "Float32", "float64")),
        (TENTHS.astype("float32"), np.float32(0.1)),
        (pd.Series([3, 10, None, -2], dtype="Int64"), np.int64(3)),
        (DAYS, "2024-01-15"),
        (DAYS, pd.Timestamp("2023-12-31 18:30")),
        (DAYS, np.datetime64("2024-01-01")),
        (DAYS.dropna().dt.date, date(2024, 1, 15)),
        (DAYS.dt.tz_localize("Asia/Tokyo"), pd.Timestamp("2024-01-14 15:00", tz="UTC")),
        (SIZES, "L"),
        (pd.Series(pd.Categorical([1, 3, 2], [3, 2, 1], ordered=True)), 2),
        (pd.cut(TENTHS, [0, 0.5, 10, 20]), None),
    ],
)
def test_scales_compare_as_pandas_does(column, cut):
    def crosses(how):
        return ml.scale(column.to_frame("x"), how).to_matrix().T.tolist()

    def holders(sign, values):
        return [sign(column, value).fillna(False).tolist() for value in values]

    values = column.dropna().drop_duplicates().sort_values().tolist()
    assert crosses("ordinal") == holders(operator.ge, values)
    assert crosses("interordinal") == holders(operator.ge, values) + holders(operator.le, values)
    if cut is not None:
        assert crosses({"x": [cut]}) == holders(operator.ge, [cut])
        below, above = holders(operator.lt, [cut]), holders(operator.ge, [cut])
        assert crosses({"x": ("intervals", [cut])}) == below + above


def test_dates_and_categories_are_named_as_written():
    K = ml.scale(
        pd.DataFrame({"day": DAYS, "size": SIZES}), scale={"day": "intervals", "size": "ordinal"}
    )
    assert K.intent(["3"]) == {"2024-01-15 ≤ day < 2024-03-01", "size ≥ S"}
