"""An error's argument and remedies are data, which each interface words in its own way."""

import pickle
from argparse import Namespace

import pandas as pd
import pytest

import meetlab as ml
from meetlab.cli.options import as_flags
from meetlab.errors import Message, Remedy
from meetlab.widgets.controls import Event, Upload


def test_a_missing_column_in_python_and_in_a_shell():
    with pytest.raises(ml.InputError, match=r"name it with owner=$") as raised:
        ml.read_families(pd.DataFrame({"p": ["1"], "q": ["2"], "r": ["3"]}))
    assert {remedy.argument for remedy in raised.value.remedies} == {"owner"}
    assert raised.value.message.worded(as_flags(Namespace(owner=None))).endswith("with --owner")


def test_the_argument_at_fault_is_named_by_each_interface():
    widget = ml.ClusterExplorer(["{ab}", "{ac}"])
    with pytest.raises(ml.InputError, match=r"^n_clusters must be from 1 to 2") as raised:
        widget.n_clusters = 9
    assert raised.value.argument == "n_clusters"
    assert raised.value.message.worded(as_flags(Namespace(clusters=9))).startswith(
        "--clusters must"
    )
    widget._handle(Event("n_clusters", "9"))
    assert widget._errors["n_clusters"]["error"].startswith("“Clusters” must")


def test_a_widget_advises_by_its_controls():
    widget = ml.CrossingExplorer(ml.datasets.make_label_graph(300, 30))
    widget._handle(Event("method", "exact"))
    assert widget._errors["method"]["error"].endswith("use “Method: auto”")
    widget = ml.ClusterExplorer(["{ab}", "{ac}"])
    widget._handle(Event("upload", Upload("a.csv", "author,text\nA,猫が好きです。\n".encode())))
    widget._handle(Event("import language", "English"))
    assert any("Language: Japanese" in row["options"] for row in widget._controls)
    caption = ml.SurpriseExplorer(query="Alien", delta_m=0.01).caption
    assert "Raise δ_M above" in caption


def test_users_text_is_never_reworded():
    message = Message("no column 'limit=3 {}'", Remedy("say {}", "limit", "{}"))
    assert message == "no column 'limit=3 {}'; say limit='{}'"
    assert (
        message.worded(as_flags(Namespace(limit=3))) == "no column 'limit=3 {}'; say --limit '{}'"
    )


def test_an_error_comes_back_whole_from_a_worker():
    error = ml.LimitError("is too large", Remedy("lower {}", "top"), argument="top")
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.remedies) == (ml.LimitError, str(error), error.remedies)
    assert copy.message.worded(lambda name, _: name.upper()) == "TOP is too large; lower TOP"
