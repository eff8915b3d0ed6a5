"""Arguments and DataFrame cells that could be misread."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import meetlab as ml

MARKS = pd.DataFrame({"a": [1, 0]}, ["u", "v"])


def graph(**options):
    return ml.read_label_graph(BytesIO(b"title,genres,votes\nAlien,Horror|SF,3\n"), **options)


def collection(genres):
    return ml.read_collection(pd.DataFrame({"title": ["u"], "genres": [genres], "plot": ["t"]}))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ml.read_context(MARKS, format="fimi"), "is for files"),
        (lambda: ml.read_label_graph(MARKS, format="pace"), "is for files"),
        (lambda: graph(separator=3), "separator must be text"),
        (lambda: graph(encoding="undefined"), "no text encoding"),
        (lambda: graph(weight="votes"), "one label a row"),
        (lambda: collection(b"SF"), "make it text"),
        (lambda: collection({"SF": False}), "make it text"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ml.InputError, match=message):
        call()


def test_weighted_pairs_may_keep_their_bars():
    assert graph(weight="votes", format="pairs").labels == ("Horror|SF",)


def test_a_gap_in_a_list_is_no_label():
    assert collection(["SF", np.nan, None, pd.NA]).labels == (("SF",),)


def labels_in(text):
    g = ml.read_label_graph(BytesIO(text.encode()))
    return {name: g.labels_of(name) for name in g.objects}


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        (np.array(["a b", "c"]), ("a b", "c")),
        ([28, 12], ("28", "12")),
        (np.array([7, 12]), ("7", "12")),
        (set(), ()),
        ("(1995)", ("(1995)",)),
    ],
)
def test_lists_as_pandas_saves_them(cell, labels):
    frame = pd.DataFrame({"title": ["u", "v"], "genres": [cell, ["z"]]})
    assert labels_in(frame.to_csv(index=False)) == {"u": labels, "v": ("z",)}


def test_x_and_y_may_be_names():
    text, expected = b"a,x\nb,x\na,y\n", {"a": ["x", "y"], "b": ["x"]}
    with pytest.raises(ml.InputError, match="format='pairs'"):
        ml.read_label_graph(BytesIO(text))
    assert ml.read_context(BytesIO(text), format="pairs") == ml.Context(expected)


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (ml.read_label_graph, "title,genres\nA,SF\n" * 2, "line 3: this row repeats the header"),
        (ml.read_families, "owner,set,item\nA,1,tea\n" * 2, "line 3: this row repeats the header"),
        (ml.read_label_graph, "title,genres\nA,\"[{'id': 1, 'name': 'SF'}]\"", "holds records"),
        (ml.read_context, "B\n\n1\n1\n\nEarth\nmoon\nX\n", "format='burmeister'"),
        (ml.read_context, "1 2\n2 3\n", "format='fimi'"),
    ],
)
def test_files_that_would_be_misread(read, text, message):
    with pytest.raises(ml.InputError, match=message):
        read(BytesIO(text.encode()))
