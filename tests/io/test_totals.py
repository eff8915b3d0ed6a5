import gc

import pandas as pd
import pytest

import meetlab as ml

CROSSES = "name,a,b\nu,X,\nv,X,\n"
BITS = "name,a,b\nu,1,0\nv,0,0\n"
WEIGHTS = "name;a;b\nu;0,5;2\nv;1;\n"


@pytest.mark.parametrize(
    ("read", "text", "totals"),
    [
        (ml.read_context, CROSSES, "Total,2,0"),
        (ml.read_label_graph, BITS, "合計,2,"),
        (ml.read_label_graph, WEIGHTS, "Grand Total;1,5;2"),
        (ml.read_label_graph, "title,genres\nu,a|b\nv,a\n", "Total,2"),
        (ml.read_collection, "title,plot,genres,gross\nu,Cats,a,3\nv,Dogs,b,4\n", "Total,,,7"),
    ],
)
def test_a_row_of_totals_is_refused(read, text, totals, upload):
    with pytest.raises(ml.InputError, match="line 4: this looks like a row of totals"):
        read(upload("t.csv", text + totals))


def test_the_margins_of_a_data_frame_are_no_data():
    pairs = pd.Series(["u", "u", "v"]), pd.Series(["a", "b", "a"])
    table = pd.crosstab(*pairs, margins=True, margins_name="Total").rename_axis(None)
    with pytest.raises(ml.InputError, match="numbers in 'Total' are weights"):
        ml.read_label_graph(table.drop(index="Total"))
    assert ml.read_label_graph(table.iloc[:-1, :-1]).objects == ("u", "v")


@pytest.mark.parametrize("row", ["Total,X,", "Total,,", "Total,0,1", "Total,0,0\nw,0,1"])
def test_an_object_may_be_called_total(row, upload):
    assert "Total" in ml.read_context(upload("t.csv", CROSSES + row)).objects


def test_written_pairs_may_end_on_a_total(tmp_path):
    K = ml.Context({"Total": ["25"]})
    ml.write_context(K, tmp_path / "k.csv", format="pairs")
    assert ml.read_context(tmp_path / "k.csv") == K


def test_a_failed_read_leaves_the_collector_running(upload):
    with pytest.raises(ml.InputError):
        ml.read_context(upload("t.csv", ""))
    assert gc.isenabled()
