import csv
from unicodedata import normalize

import pandas as pd
import pytest

from meetlab import InputError, LabelGraph, LimitError, count_crossings, read_label_graph

G = LabelGraph({"Alien": ["Horror", "SF"], "2012": ["SF"], "NA": []})


@pytest.mark.parametrize(
    "text",
    [
        "Alien,Horror\nAlien,SF\n2012,SF\nNA,\n",
        "Alien,Horror|SF\n2012,SF\nNA,\n",
        "object,label\nAlien,Horror\n2012,SF\nAlien,SF\nAlien,SF\nNA,\n",
        "genre,film\nHorror,Alien\nSF,Alien\nSF,2012\n,NA\n",
        "title,genres\nAlien,Horror;SF\n2012,SF\nNA,\n",
        "title;genres\nAlien;Horror, SF\n2012;SF\nNA;\n",
        "movieId,title,weight,genres\n1,Alien,5,Horror|SF\n2,2012,6,SF\n3,NA,7,\n",
        ",Horror,SF\nAlien,X,X\n2012,,X\nNA,,\n",
    ],
)
def test_layouts(upload, text):
    assert read_label_graph(upload("g.csv", text)) == G


def test_named_columns_and_separator(upload):
    file = upload("g.csv", "a,b,c\nHorror/SF,1,Alien\nSF,2,2012\n,3,NA\n")
    assert read_label_graph(file, name="c", labels="a", separator="/") == G


def test_data_frames():
    weighted = LabelGraph({"u": {"a": 2, "b": 0.5}, "v": {"b": 1}})
    assert read_label_graph(G.to_pandas()) == G
    assert read_label_graph(weighted.to_pandas()) == weighted
    lists = pd.DataFrame({"title": G.objects, "genre": [["Horror", "SF"], ["SF"], []]})
    assert read_label_graph(lists) == read_label_graph(lists.explode("genre")) == G


def test_remakes_stay_apart(upload):
    expected = LabelGraph({"Kong (1933)": ["a", "b"], "Kong (1976)": ["b"]})
    for rows in ["Kong,1933,a|b\nKong,1976,b", "Kong,1933,a\nKong,1933,b\nKong,1976,b"]:
        assert read_label_graph(upload("g.csv", f"title,year,genre\n{rows}")) == expected
    graph = read_label_graph(upload("g.csv", "title,genres\nKong,a|b\nKong,b\n"))
    assert graph.objects == ("Kong (1)", "Kong (2)")


def test_a_repeat_that_could_mean_either_is_an_error(upload):
    text = "title,genres\nKong,a\nKong,b\n"
    with pytest.raises(InputError, match="line 2: 'Kong' stands on several rows"):
        read_label_graph(upload("g.csv", text))
    assert read_label_graph(upload("g.csv", text), format="pairs").objects == ("Kong",)
    assert len(read_label_graph(upload("g.csv", text), format="lists").objects) == 2


def test_names_that_look_the_same_are_one(upload):
    text = f"name,label\nZoé,ré mi\n{normalize('NFD', 'Zoé')},fa\nAl,ré\xa0mi\n"
    assert read_label_graph(upload("g.csv", text)) == LabelGraph(
        {"Zoé": ["ré mi", "fa"], "Al": ["ré mi"]}
    )


def test_weights_alone_are_not_taken_for_labels(upload):
    text = "object,weight\nu,2\nv,0.5\n"
    with pytest.raises(InputError, match="looks like weights"):
        read_label_graph(upload("g.csv", text))
    assert read_label_graph(upload("g.csv", text), labels="weight").labels == ("2", "0.5")


def test_a_title_that_ends_like_a_header_is_not_dropped(upload):
    with pytest.raises(InputError, match="is a header or data"):
        read_label_graph(upload("g.csv", "The Jungle Book,Family\nUp,Comedy"))


def test_an_edge_list(upload):
    file = upload("g.csv", "source,target,weight\nu,a,2\nu,b,1")
    assert read_label_graph(file) == LabelGraph({"u": {"a": 2, "b": 1}})


def test_a_stray_word_among_weights_is_pointed_out(upload):
    with pytest.raises(InputError, match="line 3: 'n/a' in column 'b' may be a missing value"):
        read_label_graph(upload("g.csv", "name,a,b\nu,2,0.5\nv,1,n/a\nw,0,3\n"))


def test_weights(upload):
    text = "object;label;weight\nu;a;2\nu;b;0.5\n"
    assert read_label_graph(upload("g.csv", text)) == LabelGraph({"u": {"a": 2, "b": 0.5}})
    for weight in ["-1", "nan"]:
        with pytest.raises(InputError, match=f"line 4: '{weight}' in column 'weight' is not a"):
            read_label_graph(upload("g.csv", f"{text}v;a;{weight}\n"))
    graph = read_label_graph(upload("g.csv", text + "u;c, d;0,25\nv;;\n"), format="pairs")
    assert graph == LabelGraph({"u": {"a": 2, "b": 0.5, "c, d": 0.25}, "v": {}})
    for row, missing in ("v;a;", "weight"), ("v;;2.5", "label"):
        with pytest.raises(InputError, match=f"line 4: the {missing} is missing"):
            read_label_graph(upload("g.csv", text + row))
    with pytest.raises(InputError, match="line 4: 'u' has 'a' with two weights"):
        read_label_graph(upload("g.csv", text + "u;a;3\n"))


@pytest.mark.parametrize(
    "text",
    [
        "c note\r\np ocr 3 3 3\r\n1 5\r\nc more\r\n4  2\r\n2 5",
        "p ocr 3 3 3 2\n1\n2\n3\n4\n5\n6\n1 5\n2 4\n2 5\n",
    ],
)
def test_pace(upload, text):
    assert read_label_graph(upload("g.gr", text)) == LabelGraph(
        {4: [2], 5: [1, 2], 6: []}, [1, 2, 3]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2\n", "g.gr, line 1: expected 'p ocr'"),
        ("p ocr 1 1 2\n1 2\n", "line 1: expected 2 edges, but 1 follow"),
        ("p ocr 2 1 1\n1 2\n", "line 2: an edge must join one of 1 to 2 to one of 3 to 3"),
        ("p ocr 1 1 1\n1\n", "line 2: an edge must join"),
    ],
)
def test_pace_errors(upload, text, message):
    with pytest.raises(InputError, match=message):
        read_label_graph(upload("g.gr", text))


def test_a_pace_header_cannot_ask_for_endless_vertices(upload):
    with pytest.raises(LimitError):
        read_label_graph(upload("g.gr", "p ocr 1 999999999999 0\n"))


def test_published_solutions_have_their_published_crossings(data):
    checked = 0
    with (data / "graphs/index.tsv").open() as index:
        for row in csv.DictReader(index, delimiter="\t"):
            path = data / "graphs" / row["file"]
            graph = read_label_graph(path)
            assert len(graph.objects) == int(row["n_free_or_objects"])
            if path.with_suffix(".sol").exists():
                order = [int(word) for word in path.with_suffix(".sol").read_text().split()]
                assert count_crossings(graph, order, graph.labels) == int(row["crossings"])
                checked += 1
    assert checked


NAMES = ["Children's", "𠮷野家", "AC/DC"]


@pytest.mark.parametrize(
    "cells",
    [
        {f"genre{n}": name for n, name in enumerate(NAMES, 1)},
        {"genres": r"""["Children's", "\ud842\udfb7野家", "AC\/DC"]"""},
        {"genres": repr(NAMES)},
    ],
)
def test_an_apostrophe_leaves_the_other_labels_of_its_row_whole(cells):
    assert list(read_label_graph(pd.DataFrame([{"title": "Up"} | cells])).labels) == NAMES
