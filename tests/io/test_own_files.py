"""Files as people have them: each is read rightly, or refused with a remedy that works."""

import csv
import gzip
import sys

import pandas as pd
import pytest

import meetlab as ml
from meetlab import Context, Family, InputError


@pytest.fixture
def read(upload):
    return lambda reader, text, name="t.csv", **options: reader(upload(name, text), **options)


def labels(graph):
    return {name: set(graph.labels_of(name)) for name in graph.objects}


@pytest.mark.parametrize("text", ["apple,1,0\nlime,1,1\nplum,1,1", "apple,X,\nlime,X,X\nplum,X,X"])
def test_a_cross_table_without_a_header(read, text):
    with pytest.raises(InputError, match="header=False"):
        read(ml.read_context, text)
    expected = Context({"apple": ["2"], "lime": ["2", "3"], "plum": ["2", "3"]})
    assert read(ml.read_context, text, header=False) == expected


@pytest.mark.parametrize("rest", ["lime,green,70\nplum,blue,30", "lime,green,small\nplum,red,big"])
def test_categories_without_a_header(read, rest):
    text = f"apple,red,180\n{rest}"
    with pytest.raises(InputError, match="header=False"):
        read(ml.read_context, text, scale=True)
    assert len(read(ml.read_context, text, scale=True, header=False).objects) == 3


def test_a_reader_runs_under_a_debugger(read):
    def tracer(frame, event, argument):
        assert frame.f_locals is not None
        return tracer

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        assert read(ml.read_context, ",a\nu,X") == Context({"u": ["a"]})
    finally:
        sys.settrace(before)


def test_an_object_called_sum():
    frame = pd.DataFrame([[0, 1], [1, 0], [1, 1]], ["Difference", "Product", "Sum"], ["a", "b"])
    assert ml.read_context(frame).objects == ("Difference", "Product", "Sum")


@pytest.mark.parametrize("extra", ["", "\nAnn,2024-01-05,tea"])
def test_lists_beside_a_date(read, extra):
    text = (
        "customer,order_date,items\nAnn,2024-01-05,milk|eggs\nAnn,2024-01-05,tea\nBo,2024,milk|tea"
    )
    assert read(ml.read_families, text + extra)["Bo"] == Family([{"milk", "tea"}])


def test_columns_go_by_their_last_word(read):
    text = "screen_name,user_location,order_total,text\nAnn,Oslo,3,Cats\nBo,Oslo,3,Dogs"
    assert list(read(ml.read_families, text)) == ["Ann", "Bo"]


def test_links_and_mentions_are_no_words(read):
    text = "author,text\nAnn,@bo_x cats https://example.org/a1 www.example.org a@example.org\n"
    assert read(ml.read_families, text)["Ann"] == Family([{"cats"}])


def test_japanese_is_not_read_as_english(read):
    text = "author,text\nAnn,猫と公園で遊んだ https://example.org/AbCdEf1234\n"
    text += "Bo,公園で猫を見た @ann_2024\n"
    with pytest.raises(InputError, match="language='ja'"):
        read(ml.read_families, text)
    pytest.importorskip("fugashi")
    assert set(read(ml.read_families, text, language="ja").values()) == {Family([{"猫", "公園"}])}


def test_english_that_quotes_japanese_is_english(data):
    assert len(ml.read_families(data / "text/kyoto.csv.gz", "author_en", text="text_en")) == 100


def test_a_year_is_no_label(read):
    text = "title,year,Horror,SF\nAlien,1979,1,1\nPsycho,1960,1,0"
    for options in {}, {"year": "year"}:
        assert read(ml.read_label_graph, text, **options).labels == ("Horror", "SF")


def test_a_weight_of_zero_is_no_edge(read):
    assert labels(read(ml.read_label_graph, "name,label,weights\nu,a,0\nu,b,2")) == {"u": {"b"}}


@pytest.mark.parametrize("cell", ["[Horror, SF]", "{Horror,SF}", "Horror，SF", '{"Horror",SF}'])
def test_lists_in_brackets(cell):
    frame = pd.DataFrame({"title": ["Alien"], "genres": [cell]})
    assert ml.read_label_graph(frame).labels == ("Horror", "SF")


@pytest.mark.parametrize("odd", ["Ecology;Climate", "Kids &amp; Family, Comedy", "a\nb"])
def test_one_odd_list_does_not_change_the_others(odd):
    frame = pd.DataFrame({"title": ["u", "v"], "genres": ["Horror, SF", odd]})
    with pytest.raises(InputError, match="separator=','"):
        ml.read_label_graph(frame)
    assert ml.read_label_graph(frame, separator=",").labels_of("u") == ("Horror", "SF")


@pytest.mark.parametrize(
    ("reader", "text", "options", "remedy"),
    [
        (ml.read_families, "customer,items,review\nAnn,milk|eggs,Great", {}, {"item": "items"}),
        (ml.read_label_graph, ",movie_id,genre_id\n0,11,28\n1,11,12", {}, {"format": "pairs"}),
        (
            ml.read_label_graph,
            "Alien,Horror;SF\nUp,Family;SF",
            {"header": False},
            {"delimiter": ","},
        ),
        (ml.read_label_graph, "Ann: Algebra,Drama\nBob: Biology,Drama", {}, {"format": "lines"}),
        (ml.read_label_graph, "milk,eggs\ntea", {}, {"format": "baskets"}),
        (ml.read_context, "milk,eggs\ntea", {}, {"format": "baskets"}),
        (ml.read_families, "milk,eggs\ntea", {}, {"format": "baskets"}),
    ],
)
def test_a_refusal_names_a_remedy_that_works(read, reader, text, options, remedy):
    [(argument, value)] = remedy.items()
    with pytest.raises(InputError, match=f"{argument}={value!r}"):
        read(reader, text, **options)
    assert read(reader, text, **options, **remedy)


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (ml.read_families, 'author\ttext\nAnn\t"Stop\nBo\tcats\nCy\tis 27"\nDi\ttea', "quotation"),
        (ml.read_families, "author,date\nAnn,2024-01-05", "holds the text"),
        (ml.read_label_graph, "title,genres\n", "no rows"),
    ],
)
def test_refusals(read, reader, text, message):
    with pytest.raises(InputError, match=message):
        read(reader, text)


@pytest.mark.parametrize("reader", [ml.read_context, ml.read_label_graph, ml.read_families])
@pytest.mark.parametrize("suffix", ["slf", "con", "csc", "xml", "json", "dat"])
def test_other_formats_are_named_as_unsupported(read, reader, suffix):
    with pytest.raises(InputError, match=r"not a supported format.*\.cex"):
        read(reader, "1::Toy Story::Comedy\n", f"t.{suffix}")


@pytest.mark.parametrize(
    ("reader", "name", "text", "options"),
    [
        (ml.read_context, "k.cxt", "B\n\n0\n0\n\n", {"header": False}),
        (ml.read_context, "k.cxt", "B\n\n0\n0\n\n", {"scale": True}),
        (ml.read_context, "k.csv", ",a\nu,X", {"sheet": "One"}),
        (ml.read_context, "k.csv", "object,attribute\nu,a", {"format": "pairs", "scale": True}),
        (ml.read_label_graph, "g.csv", ",a\nu,X", {"format": "table", "weight": "a"}),
        (ml.read_label_graph, "g.csv", "name,label\nu,a", {"format": "pairs", "separator": "/"}),
        (ml.read_families, "f.csv", "owner,items\nu,a|b", {"language": "ja"}),
        (ml.read_families, "f.csv", "owner,text\nu,Cats", {"separator": "|"}),
    ],
)
def test_an_argument_that_cannot_be_obeyed_is_refused(read, reader, name, text, options):
    with pytest.raises(InputError, match=f"leave out {[*options][-1]}="):
        read(reader, text, name, **options)


@pytest.mark.parametrize(
    "text",
    [
        "title,year,genres\nAlien,1979,Horror|SF\nUp,2009,SF",
        "title,genre1,genre2\nAlien,Horror,SF\nUp,SF,",
        "title,Horror,SF\nAlien,✓,✓\nUp,✗,✓",
    ],
)
def test_ordinary_contexts(read, text):
    assert read(ml.read_context, text) == Context({"Alien": ["Horror", "SF"], "Up": ["SF"]})


def test_real_baskets_equal_the_csv_module(data):
    path = data / "formats/groceries.csv.gz"
    with gzip.open(path, "rt") as lines:
        baskets = [{item.strip() for item in row} for row in csv.reader(lines)]
    K = ml.read_context(path, format="baskets")
    assert [K.intent([name]) for name in K.objects] == baskets
    assert ml.read_families(path, format="baskets") == {"groceries": Family(baskets)}


def test_conexp(data, tmp_path):
    K = ml.read_context(data / "formats/digits.cex")
    assert (len(K.objects), len(K.attributes), len(ml.concepts(K))) == (10, 7, 48)


def test_conexp_reads_back(tmp_path):
    K = Context({"<a&b>": ["é", "x"], "none": []}, ["x", "é", "unused"])
    ml.write_context(K, tmp_path / "k.cex")
    assert ml.read_context(tmp_path / "k.cex") == K


@pytest.mark.parametrize("rows", ["1,red\n0,green\n0,?", "{0 1}\n{1 green}\n{1 ?}"])
def test_arff_dense_and_sparse(read, rows):
    text = f"@relation r\n@attribute a {{0,1}}\n@attribute c {{red,green}}\n@data\n{rows}\n"
    expected = Context({"1": ["a", "c=red"], "2": ["c=green"], "3": []})
    assert read(ml.read_context, text, "t.arff", scale=True) == expected
    with pytest.raises(InputError, match="not valid ARFF"):
        read(ml.read_context, text + "1,blue\n", "t.arff")


def test_real_arff_equals_scipy(data):
    from scipy.io import arff

    with gzip.open(data / "multilabel/emotions.arff.gz", "rt") as lines:
        frame = pd.DataFrame(arff.loadarff(lines)[0])
    moods = list(frame.columns[-6:])
    graph = ml.read_label_graph(data / "multilabel/emotions.arff.gz", labels=moods)
    assert graph.matrix.toarray().tolist() == (frame[moods] == b"1").to_numpy().tolist()
