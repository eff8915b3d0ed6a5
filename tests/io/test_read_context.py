import csv

import pandas as pd
import pytest

from meetlab import Context, InputError, read_context

K = Context({"Earth": ["small", "moon"], "NA": ["moon"], "007": ["small"]})
CXT = "B\n\n3\n2\n\nEarth\nNA\n007\nsmall\nmoon\nXX\n.X\nX.\n"


@pytest.mark.parametrize(
    "text",
    [
        CXT,
        CXT.replace("B\n", "B\nPlanets"),
        CXT.replace("B\n", "B\n2024"),
        CXT.replace("2\n\n", "2\nmade for the course\n"),
        CXT.replace("2\n\n", "2\n"),
        CXT.replace("B\n\n", "B\n"),
        CXT.replace("X", "x"),
        CXT.replace("Earth", "  Earth "),
        CXT.replace("\n", "\r\n"),
        CXT.rstrip(),
        CXT + "\n \n",
        "\ufeff" + CXT,
    ],
)
@pytest.mark.parametrize("name", ["k.cxt", "K.CTX"])
def test_burmeister_forms(upload, name, text):
    assert read_context(upload(name, text)) == K


def test_burmeister_names_on_both_sides_and_repeated(upload):
    context = read_context(upload("k.cxt", "B\n\n2\n1\n\nä\nä\nä\nX\n.\n"))
    assert context == Context({"ä (1)": ["ä"], "ä (2)": []})


def test_burmeister_without_objects(upload):
    assert read_context(upload("k.cxt", "B\n\n0\n0\n\n")) == Context({})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "k.cxt: the file is empty"),
        ("A" + CXT[1:], "line 1: expected B"),
        (CXT.replace("\n3", "\nthree"), "line 1: expected B, a title, and the numbers"),
        (CXT.replace("\n3", "\n4"), "line 4: 4 objects and 2 attributes need 10 lines"),
        (CXT.replace("\n3", "\n2"), "need 6 lines of names and crosses, not 8"),
        (CXT.replace("\n3", "\n999999999999"), "not 8"),
        (CXT.replace(".X", "?X"), "k.cxt, line 12: expected 2 marks, each X or a dot"),
        (CXT.replace(".X", "X"), "line 12: expected 2 marks"),
    ],
)
def test_burmeister_errors(upload, text, message):
    with pytest.raises(InputError, match=message):
        read_context(upload("k.cxt", text))


def test_public_contexts_equal_another_reader(data):
    formats = pytest.importorskip("concepts.formats")
    with (data / "contexts/index.tsv").open() as index:
        for row in csv.DictReader(index, delimiter="\t"):
            path = data / "contexts" / row["file"]
            context = read_context(path)
            assert context.to_matrix().shape == (int(row["objects"]), int(row["attributes"]))
            lines = path.read_text("utf-8").split("\n")
            # That reader knows neither a title nor a small x.
            objects, _, marks = formats.Cxt.loads("\n".join(["B", "", *lines[2:]]).upper())
            assert context.to_matrix().tolist() == list(map(list, marks))
            assert [name.upper() for name in context.objects] == objects


@pytest.mark.parametrize(
    ("yes", "no"),
    [("X", ""), ("x", "."), ("1", "0"), ("True", "FALSE"), ("○", "×"), ("１", "0.0e+00")],
)
@pytest.mark.parametrize("corner", ["", "name", "planet \\ trait"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_cross_table_forms(upload, yes, no, corner, delimiter):
    text = f"{corner},small,moon\nEarth,{yes},{yes}\nNA,{no},{yes}\n007,{yes},{no}\n"
    assert read_context(upload("k.csv", text.replace(",", delimiter))) == K


@pytest.mark.parametrize(
    "text",
    [
        "Earth,small\nEarth,moon\nNA,moon\n007,small\n",
        "Object;Attribute\nEarth;small\nNA;moon\nEarth;moon\n007;small\nNA;moon\n",
        "Object,Note,Attribute\nEarth,,small\nEarth,one,moon\nNA,,moon\n007,,small\n",
        "attribute,object\nsmall,Earth\nmoon,Earth\nmoon,NA\nsmall,007\n",
        "name,attributes\nEarth,small|moon\nNA,moon\n007,small\n",
        ",name,small,moon\n0,Earth,1,1\n1,NA,0,1\n2,007,1,0\n",
        "small,moon,name\n1,1,Earth\n0,1,NA\n1,0,007\n",
    ],
)
def test_other_layouts(upload, text):
    assert read_context(upload("k.csv", text)) == K


def test_a_table_without_names_keeps_its_first_attribute(upload):
    context = read_context(upload("k.csv", "a,b\n1,0\n0,1\n0,0\n"))
    assert context == Context({"1": ["a"], "2": ["b"], "3": []})


def test_pairs_under_an_unusual_header_need_a_word(upload):
    text = "woman,event\nAnn,tea\nAnn,ball\n"
    with pytest.raises(InputError, match="attributes='event'"):
        read_context(upload("k.csv", text))
    with pytest.raises(InputError, match="header=True, header=False"):
        read_context(upload("k.csv", text), format="pairs")
    assert read_context(upload("k.csv", text), attributes="event") == Context(
        {"Ann": ["tea", "ball"]}
    )
    assert read_context(upload("k.csv", text), header=False).objects == ("woman", "Ann")


def test_a_first_object_with_nothing_is_not_dropped_as_a_title(upload):
    text = "Pluto,\nEarth,small\nEarth,moon\n"
    with pytest.raises(InputError, match="line 1: cannot tell whether 'Pluto' is a title"):
        read_context(upload("k.csv", text))
    assert read_context(upload("k.csv", text), header=False).objects == ("Pluto", "Earth")


FRUIT = "name,sweet,colour,legs\ncherry,X,red,0\nlime,,green,2\nplum,X,,0\n"


def test_categories_are_refused_by_name(upload):
    with pytest.raises(InputError, match=r"line 2: 'red' in column 'colour'.*'legs'.*scale="):
        read_context(upload("k.csv", FRUIT))
    with pytest.raises(InputError, match="line 3: '2' in column 'legs'"):
        read_context(upload("k.csv", FRUIT), scale=["Colour"])
    with pytest.raises(InputError, match="column 'colour'"):
        read_context(upload("k.csv", "name,colour\ncherry,red\nplum,red\n"))
    with pytest.raises(InputError, match="column 'category'"):
        read_context(upload("k.csv", "name,category\ncherry,fruit\nleek,herb\n"))
    with pytest.raises(TypeError, match=r"write \['colour'\]"):
        read_context(upload("k.csv", FRUIT), scale="colour")


def test_nominal_scaling_equals_get_dummies(upload):
    frame = pd.read_csv(upload("k.csv", FRUIT), index_col=0, dtype=str)
    expected = pd.get_dummies(frame, prefix_sep="=").rename(columns={"sweet=X": "sweet"})
    for scale in (True, ["colour", "legs"]):
        assert read_context(upload("k.csv", FRUIT), scale=scale).to_pandas().to_dict() == (
            expected.to_dict()
        )


def test_scaling_a_table_without_names(upload):
    text = "class,cap\ne,b\np,b\ne,c\np,c\n"
    with pytest.raises(InputError, match="name=False to number the rows"):
        read_context(upload("k.csv", text), scale=True)
    context = read_context(upload("k.csv", text), scale=True, name=False)
    assert context.objects == ("1", "2", "3", "4")
    assert context.intent(["2"]) == {"class=p", "cap=b"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\n\nx,X\n", "k.csv, line 3: the row has 2 cells, but line 1 has 3"),
        (",a,b\np,X,\nq,X,,X\n", "line 3: the row has 4 cells"),
        (",a,b\np,X,\nq,?,X\n", "line 3: '\\?' in column 'a' is not a mark"),
        (",a,b\np,X,\n,X,X\n", "line 3: the object's name is missing"),
        (",a,,b\np,X,X,X\n", "column 3 has no name"),
        ("p,1,0\nq,0,1\n", "line 1: cannot tell whether 'p, 1, 0' is a header"),
        (",a,b\np,✓,x\nq,,✓\n", "a cross could mean yes or no"),
    ],
)
def test_cross_table_errors(upload, text, message):
    with pytest.raises(InputError, match=message):
        read_context(upload("k.csv", text))


def test_repeated_names_stay_apart(upload):
    context = read_context(upload("k.csv", ",a,a\np,X,\np,,X\n"))
    assert context == Context({"p (1)": ["a (1)"], "p (2)": ["a (2)"]})


def test_data_frames():
    frame = K.to_pandas()
    assert read_context(frame) == K
    assert read_context(frame.astype(float).replace(0, float("nan"))) == K
    assert read_context(frame.reset_index(names="planet")) == K
    assert read_context(frame.reset_index(drop=True).iloc[1:]).objects == ("1", "2")
    pairs = [("Earth", "small"), ("Earth", "moon"), ("NA", "moon"), ("007", "small")]
    assert read_context(pd.DataFrame(pairs), format="pairs") == K
    with pytest.raises(InputError, match="the DataFrame, row NA: 'big' in column 'size'"):
        read_context(frame.assign(size=[None, "big", "tiny"]))


def test_fimi(upload):
    context = read_context(upload("k.dat", " 10  2 \n\n2\t3\r\n\n"))
    assert context == Context({"1": ["2", "10"], "2": [], "3": ["2", "3"]}, ["2", "3", "10"])
    with pytest.raises(InputError, match=r"k\.dat, line 2: unexpected 'x'"):
        read_context(upload("k.dat", "1 2\n3 x\n"))


def test_unknown_format(upload):
    with pytest.raises(InputError, match="format must be 'table'"):
        read_context(upload("k.cxt", CXT), format="cxt")
