"""Whatever the bytes, a reader returns a value or raises our own error."""

import gzip
import zipfile
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import meetlab as ml

CROSS = "name,small,moon\nEarth,X,X\nVenus,X,\n"
FILMS = 'title,year,genres,plot\nKong,1933,a|b,"An ape, big."\nKong,1976,b,Apes.\n'
CASES = {
    "burmeister": ("read_context", "k.cxt", "B\n\n2\n2\n\np\nq\na\nb\nX.\nXX\n", {}),
    "fimi": ("read_context", "k.dat", "1 2\n2 3\n", {}),
    "cross table": ("read_context", "k.csv", CROSS, {}),
    "scaled": ("read_context", "k.csv", FILMS, {"scale": True}),
    "pairs": ("read_context", "k.tsv", "p\ta\np\tb\nq\ta\n", {}),
    "no header": ("read_context", "k.csv", "p,\np,b\nq,a\n", {"format": "lists", "header": False}),
    "lines": ("read_context", "k.txt", "p: a, b\nq: a\n", {}),
    "dates": ("read_context", "k.csv", ",d,n\np,2024-01-31,1.5\nq,,2\n", {"scale": "ordinal"}),
    "arff": ("read_context", "k.arff", "@attribute a {0,1}\n@data\n1\n{0 1}\n", {}),
    "pace": ("read_label_graph", "g.gr", "c x\np ocr 2 2 2\n1 3\n2 4\n", {}),
    "lists": ("read_label_graph", "g.csv", FILMS, {}),
    "weights": ("read_label_graph", "g.csv", "object,label,weight\nu,a,1\nu,b,2.5\n", {}),
    "matrix": ("read_label_graph", "g.csv", ",a,b\nu,1,2\nv,0,3\n", {"weight": True}),
    "collection": ("read_collection", "f.csv", FILMS, {}),
    "long table": ("read_families", "f.csv", "owner,set,item\nA,1,x\nA,1,y\nB,2,x\n", {}),
    "texts": ("read_families", "f.csv", "author,text\nA,Cats nap.\nB,Dogs run.\n", {}),
}
PIECES = st.sampled_from(
    [
        *",;\t|\n\r\"' \0\ufeff\x85²٣-.#=Xx019B[]\\é",
        *[
            "",
            "\n\n",
            "sep=,\n",
            "name",
            "label",
            "year",
            "1e99",
            "9" * 5000,
            "['a', ",
            "\\N",
            "'=",
            "²²²²",
        ],
    ]
)


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 5))):
        start = draw(st.integers(0, len(text)))
        length = draw(st.sampled_from([0, 0, 1, 1, 3, 10, 100]))
        text = text[:start] + draw(PIECES) + text[start + length :]
    return text


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=150)
@given(data=st.data())
def test_malformed_text(upload, case, data):
    reader, name, text, options = CASES[case]
    noise = st.lists(PIECES, max_size=12).map("".join)
    content = data.draw(damaged(text) | damaged(text) | noise | st.binary(max_size=20))
    with suppress(ml.InputError):
        assert repr(getattr(ml, reader)(upload(name, content), **options))


@pytest.mark.parametrize("case", CASES)
def test_the_undamaged_samples_are_valid(upload, case):
    reader, name, text, options = CASES[case]
    assert getattr(ml, reader)(upload(name, text), **options) is not None


@given(place=st.integers(0, 60), patch=st.binary(max_size=3))
def test_a_damaged_gzip_file_is_never_misread(upload, place, patch):
    packed = gzip.compress(CROSS.encode(), mtime=0)
    with suppress(ml.InputError):
        found = ml.read_context(upload("k.csv.gz", packed[:place] + patch + packed[place + 1 :]))
        assert found == ml.read_context(upload("k.csv", CROSS))


@given(data=st.data())
def test_damaged_workbooks(workbook, upload, data):
    out = BytesIO()
    with (
        zipfile.ZipFile(workbook(K=[line.split(",") for line in CROSS.split()])) as book,
        zipfile.ZipFile(out, "w") as copy,
    ):
        broken = data.draw(st.sampled_from(["xl/workbook.xml", "xl/worksheets/sheet1.xml"]))
        for name in book.namelist():
            text = book.read(name).decode()
            copy.writestr(name, data.draw(damaged(text)) if name == broken else text)
    with suppress(ml.InputError):
        assert isinstance(ml.read_context(upload("k.xlsx", out.getvalue())), ml.Context)
