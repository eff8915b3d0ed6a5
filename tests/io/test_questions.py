"""What could be read in two ways is asked about, and each answer gives what it says."""

import openpyxl
import pandas as pd
import pytest

import meetlab as ml
from meetlab import Context, InputError, LabelGraph, magics
from meetlab.errors import Remedy

CONTEXT, GRAPH = ml.read_context, ml.read_label_graph
FILMS = "title,runtime,Drama,War\nRan,162,1,1\nIkiru,143,1,0"
RENTS = "name;rent\nA;950\nB;1.200"
R_FILE = '"","age","sex"\n"1",22,NA\n"2",NA,"f"'


@pytest.mark.parametrize(
    ("reader", "text", "given", "answer", "expected"),
    [
        (
            GRAPH,
            FILMS,
            {},
            {"labels": ["Drama", "War"]},
            {"Ran": ["Drama", "War"], "Ikiru": ["Drama"]},
        ),
        (GRAPH, ",a,b\nu,2,1\nv,0,1", {}, {"weight": True}, {"u": {"a": 2, "b": 1}, "v": {"b": 1}}),
        (GRAPH, "name,tags,flies\nbat,a|b,X", {}, {"format": "lists"}, {"bat": ["a", "b"]}),
        (GRAPH, 'name,label,weight\nu,a,"1,500"', {}, {"decimal": ","}, {"u": {"a": 1.5}}),
        (
            CONTEXT,
            RENTS,
            {"scale": {"rent": [1000]}},
            {"decimal": ","},
            {"A": [], "B": ["rent ≥ 1000"]},
        ),
        (
            CONTEXT,
            RENTS,
            {"scale": {"rent": [900]}},
            {"decimal": "."},
            {"A": ["rent ≥ 900"], "B": []},
        ),
        (
            CONTEXT,
            "name,plan\nA,X\nB,Y",
            {"scale": True},
            {"scale": {"plan": "nominal"}},
            {"A": ["plan=X"], "B": ["plan=Y"]},
        ),
        (
            CONTEXT,
            "name,a\nA,X\nB,1",
            {},
            {"marks": {"X": True, "1": True}},
            {"A": ["a"], "B": ["a"]},
        ),
        (
            CONTEXT,
            "name,a\nA,o\nB,x",
            {"marks": {"o": True}},
            {"marks": {"o": True, "x": False}},
            {"A": ["a"], "B": []},
        ),
        (
            CONTEXT,
            "class,a\n3,X\n2,\n3,X",
            {"scale": True},
            {"name": False},
            {"1": ["class=3", "a"], "2": ["class=2"], "3": ["class=3", "a"]},
        ),
        (
            CONTEXT,
            ",a\nu,yes\nv,yse\nw,no",
            {"scale": True},
            {"marks": {"yse": True}},
            {"u": ["a"], "v": ["a"], "w": []},
        ),
        (
            CONTEXT,
            ",a,b\nu,no,red\nv,non,red",
            {"scale": True},
            {"scale": {"a": "nominal", "b": "nominal"}},
            {"u": ["a=no", "b=red"], "v": ["a=non", "b=red"]},
        ),
        (CONTEXT, "kind,a\ncat,X\ncat,", {}, {"name": "kind"}, {"cat (1)": ["a"], "cat (2)": []}),
        (
            CONTEXT,
            "a,planet\n1,Earth\n1,Mars",
            {},
            {"name": "planet"},
            {"Earth": ["a"], "Mars": ["a"]},
        ),
        (
            CONTEXT,
            R_FILE,
            {"scale": {"age": [20], "sex": "nominal"}},
            {"missing": ["NA"]},
            {"1": ["age ≥ 20"], "2": ["sex=f"]},
        ),
        (
            CONTEXT,
            ",region\nCanada,NA",
            {"scale": True},
            {"missing": []},
            {"Canada": ["region=NA"]},
        ),
        (CONTEXT, ",a\nu,TRUE\nv,NA", {"scale": True}, {"missing": ["NA"]}, {"u": ["a"], "v": []}),
    ],
)
def test_a_question_and_its_answer(upload, reader, text, given, answer, expected):
    with pytest.raises(InputError) as question:
        reader(upload("t.csv", text), **given)
    assert answer in [
        {r.argument: r.value} for r in question.value.remedies if isinstance(r, Remedy)
    ]
    found = reader(upload("t.csv", text), **given | answer)
    assert found == (
        Context(expected, found.attributes) if reader is CONTEXT else LabelGraph(expected)
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (",n\nu,1.200\nv,950", [1.2, 950]),
        (";n\nu;1.200\nv;0.25", [0.25, 1.2]),
        (";n\nu;40,5\nv;1.200,5", [40.5, 1200.5]),
        (";n\nu;12 500,5\nv;1'000", [1000, 12500.5]),
        (',n\nu,"1,234,567"\nv,1e-300', [1e-300, 1234567]),
    ],
)
def test_numbers_that_read_one_way(upload, text, values):
    found = CONTEXT(upload("t.csv", text), scale="ordinal").attributes
    assert [float(name.removeprefix("n ≥ ")) for name in found] == pytest.approx(values)


def test_dates_whose_order_is_clear(upload):
    text = ",day\nu,31.1.2024\nv,2024/02/01 08:00\nw,2023-12-24"
    days = "2023-12-24", "2024-01-31", "2024-02-01 08:00:00"
    found = CONTEXT(upload("t.csv", text), scale="ordinal")
    assert found.attributes == tuple(f"day ≥ {day}" for day in days)
    with pytest.raises(InputError, match="'01/02/2024' in column 'day' is not a date such as"):
        CONTEXT(upload("t.csv", ",day\nu,01/02/2024"), scale="ordinal")


@pytest.mark.parametrize(
    "column",
    ["yes no yse", "Yes No Yess Yess", "yes no np", "yes no on ye", "TRUE FALSE FLASE", "no yws"],
)
def test_a_mistyped_yes_or_no_is_not_scaled(column):
    with pytest.raises(InputError, match=r"in column 'a' is not a mark.*; correct it"):
        ml.scale(pd.DataFrame({"a": column.split()}))


@pytest.mark.parametrize(
    "column",
    ["yes no maybe", "yes no none", "yes no ND ND", "yes no NA", "no low high", "x y z", "on o"],
)
def test_a_third_value_is_scaled(column):
    K = ml.scale(pd.DataFrame({"a": column.split()}))
    assert set(K.attributes) == {f"a={value}" for value in column.split()}


def test_scale_takes_the_answers_that_its_questions_name(upload):
    text = "u,red\nv,red"
    with pytest.raises(InputError, match="header=False"):
        ml.scale(upload("t.csv", text))
    assert ml.scale(upload("t.csv", text), header=False).objects == ("u", "v")


def test_categories_that_look_the_same_are_one(upload):
    K = CONTEXT(upload("t.csv", ",town\nu,Köln\nv,Ko\u0308ln"), scale=True)
    assert K.attributes == ("town=Köln",)


def test_an_empty_row_among_unnamed_rows(upload, workbook):
    rows = [["a", "b"], ["X", "X"], [], [], ["X", "X"]]
    for file in (
        upload("t.csv", "a,b\nX,X\n,\n,\nX,X"),
        workbook(K=rows),
        upload("t.csv", "a\nX\n\nX"),
    ):
        with pytest.raises(InputError, match="3: cannot tell whether this empty row is an object"):
            CONTEXT(file)
    assert CONTEXT(upload("t.csv", "a,b\nX,X\n-,\n\n,-\nX,X")).rows == (3, 0, 0, 3)


@pytest.mark.parametrize("note", ["\nSource: us,,", ",,\nSource: us", "\nSource: us,,\nMay 2024,,"])
@pytest.mark.parametrize("table", ["name,a,b\nu,X,\nv,X,X\n", "title,year,genres\nu,1,a\nv,2,b\n"])
def test_a_note_below_the_table(upload, table, note):
    with pytest.raises(InputError, match="line 5: cannot tell whether 'Source: us' is a note"):
        CONTEXT(upload("t.csv", table + note))


def test_blank_rows_between_all_rows_make_no_note(upload):
    assert CONTEXT(upload("t.csv", "name,a\n\nu,X\n\nv,X\n\nw,")).objects == ("u", "v", "w")


def test_merged_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Fruit"], ["name", "colour", "a", "b"], ["plum", "red", "X"], ["cherry"]]:
        book.active.append(row)
    for area in "A1:D1", "B3:B4", "C3:D3":
        book.active.merge_cells(area)
    book.save(tmp_path / "k.xlsx")
    expected = Context({"plum": ["colour=red", "a", "b"], "cherry": ["colour=red"]})
    assert CONTEXT(tmp_path / "k.xlsx", scale=True) == expected


def test_arff_as_weka_writes_it(upload):
    text = """% A comment
@RELATION\t'a b'
@attribute\t'leg count'\tinteger [0,9]
@attribute seen date "yyyy-MM-dd"
@attribute plan { X , 'it\\'s, 5%' } % another
@DATA
4, "2024-05-01", X, {2}
?\t2023-01-31\t'it\\'s, 5%'
"""
    K = CONTEXT(
        upload("k.arff", text), scale={"leg count": [2], "seen": ["2024-01-01"], "plan": "nominal"}
    )
    assert (
        Context({"1": ["leg count ≥ 2", "seen ≥ 2024-01-01", "plan=X"], "2": ["plan=it's, 5%"]})
        == K
    )
    with pytest.raises(InputError, match="line 1: attributes of the type 'relational' are not"):
        CONTEXT(upload("k.arff", "@attribute bag relational\n@data"))
    with pytest.raises(InputError, match="'Y' in column 'p' may differ from 'X'"):
        CONTEXT(upload("k.arff", "@attribute p {X,Y}\n@data\nX\nY"), scale=True)


def test_named_lines_are_read_as_the_magics_read_them(upload):
    text = '2001: A Space Odyssey: SF, "slow, long"\n\nCrouching Tiger, Hidden Dragon: SF\nUp:\n'
    assert GRAPH(upload("t.txt", text)) == magics.crossings("", text).graph
    with pytest.raises(InputError, match="line 5: write 'name: one, another'"):
        GRAPH(upload("t.txt", text + "Jaws, Horror"))
