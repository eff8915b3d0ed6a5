"""The shared path: untidy files read like the clean one, and oversized ones are refused."""

import csv
import gzip
import zipfile
from datetime import datetime
from io import BytesIO, StringIO

import openpyxl
import pandas as pd
import pytest

import meetlab as ml
from meetlab import Collection, InputError, LimitError, read_collection, read_context
from meetlab.io import files
from meetlab.io.tables import read_table

ROWS = [
    ["title", "genres", "plot"],
    ["NA", "Horror|SF", 'A ship, a "cat"; a scream.'],
    ["None", "SF", "Two\nlines."],
    ["007", "", "Spies."],
    ["2012", "Drame français|SF", "洪水"],
]
CLEAN = Collection(
    [row[0] for row in ROWS[1:]],
    [row[2] for row in ROWS[1:]],
    [["Horror", "SF"], ["SF"], [], ["Drame français", "SF"]],
)


def as_text(rows=ROWS, **dialect):
    out = StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


LAYOUTS = {
    "clean": ROWS,
    "padded headers": [[" Title ", "GENRES", "Plot "], *ROWS[1:]],
    "longer headers": [["MovieTitle", "film_genres", "Plot summary"], *ROWS[1:]],
    "blank rows": [[], ROWS[0], ["", "", ""], *ROWS[1:3], [" "], *ROWS[3:], []],
    "title": [["Films"], *ROWS],
    "padded titles": [["Films, new; old", "", ""], ["2024", "", ""], [], *ROWS],
    "title in two cells": [["Films", "2024"], [], *ROWS],
    "title as wide as the table": [["Films", "spring", "2024"], [], *ROWS],
    "margins": [["", *row, ""] for row in [["Films", "", ""], *ROWS]],
    "column order": [row[::-1] for row in ROWS],
    **{
        f"labels by {mark!r}": [[a, b.replace("|", mark), c] for a, b, c in ROWS]
        for mark in [",", ", ", ";", " | "]
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_layouts_as_text(upload, layout, delimiter):
    assert read_collection(upload("f.csv", as_text(LAYOUTS[layout], delimiter=delimiter))) == CLEAN


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_as_workbook(workbook, layout):
    assert read_collection(workbook(Films=LAYOUTS[layout])) == CLEAN


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.csv", "\ufeff" + as_text(quoting=csv.QUOTE_ALL)),
        ("f.csv", as_text().replace("\n", "\r\n")),
        ("f.csv", as_text().replace("\n", "\r")),
        ("f.csv", "sep=;\n" + as_text(delimiter=";")),
        ("f.txt", as_text(delimiter="\t").rstrip()),
        ("F.CSV.GZ", gzip.compress(as_text().encode(), mtime=0)),
    ],
    ids=range(6),
)
def test_ways_of_saving(upload, tmp_path, name, content):
    assert read_collection(upload(name, content)) == CLEAN
    (tmp_path / name).write_bytes(upload(name, content).read())
    assert read_collection(tmp_path / name) == CLEAN


def test_a_tab_separated_file_without_quoting(upload):
    text = 'title\tgenres\tplot\nUHF\tComedy\t"Weird Al" runs a station.\nUp\tFamily\t"Up\n'
    assert read_collection(upload("f.tsv", text)).texts == ('"Weird Al" runs a station.', '"Up')


def test_an_open_quote_does_not_swallow_rows(upload):
    with pytest.raises(InputError, match="line 3: a cell opens with a quotation mark"):
        read_collection(upload("f.csv", 'title,genres,plot\nA,x,a\nB,x,"b\nC,x,c\n'))


def test_lines_are_counted_through_cells_of_several_lines(upload):
    with pytest.raises(InputError, match=r"f\.csv, line 7: the row has 2 cells"):
        read_collection(upload("f.csv", as_text() + "Short,SF\n"))


def test_a_long_cell(upload):
    limit = csv.field_size_limit()
    text = "word " * 100_000 + "end"
    assert read_collection(upload("f.csv", f"title,genres,plot\nA,x,{text}")).texts == (text,)
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "utf-16-le"])
def test_other_encodings_are_named(upload, encoding):
    content = "title,genres,plot\nA,x,洪水\n".encode(encoding)
    with pytest.raises(InputError, match=r"line \d: this is not utf-8 text.*encoding="):
        read_collection(upload("f.csv", content))
    assert read_collection(upload("f.csv", content), encoding=encoding).texts == ("洪水",)
    with pytest.raises(InputError, match="no text encoding named 'hex'"):
        read_collection(upload("f.csv", content), encoding="hex")


def test_column_errors_list_the_columns(upload):
    with pytest.raises(InputError, match="no column 'story'; found 'title', 'genres', 'plot'"):
        read_collection(upload("f.csv", as_text()), text="story")
    with pytest.raises(InputError, match="which of 'genres', 'tags' holds the labels"):
        read_collection(upload("f.csv", "title,genres,tags,plot\nA,x,y,z\n"))
    with pytest.raises(InputError, match="'a, b, c' is a header or data"):
        read_collection(upload("f.csv", "a,b,c\nA,x,y\n"))
    with pytest.raises(InputError, match="'budget' holds the labels"):
        read_collection(upload("f.csv", "title,plot,budget\nA,x,5\n"))
    with pytest.raises(InputError, match="2 columns are named 'plot'"):
        read_collection(upload("f.csv", "title,genres,plot,plot\nA,x,y,z\n"), text="plot")


def test_remakes_are_told_apart_by_year(upload):
    text = "title,year,genres,plot\nKong,1933,a,x\nKong,1976.0,b,y\nJaws,,c,z\n"
    films = read_collection(upload("f.csv", text))
    assert films.names == ("Kong (1933)", "Kong (1976)", "Jaws")
    assert films.years == (1933, 1976, None)


def test_lists_in_a_data_frame_and_in_its_csv(upload):
    films = Collection(["A", "B", "C"], ["a", "b", ""], [["Crime, true"], ["Kids'", "x|y"], []])
    assert read_collection(films.to_pandas()) == films
    assert read_collection(upload("f.csv", films.to_pandas().to_csv())) == films


def test_real_films_equal_pandas(data):
    frame = pd.read_csv(data / "films/films.csv.gz", dtype=str, keep_default_na=False)
    films = read_collection(data / "films/films.csv.gz")
    assert list(films.texts) == frame["plot"].str.strip().tolist()
    assert ["|".join(labels) for labels in films.labels] == frame["genres"].tolist()
    assert {"2012", "King Kong (1976)"} <= set(films.names)


def test_sheets(workbook):
    assert read_collection(workbook(Notes=[["Read me"]], Films=ROWS, Empty=[])) == CLEAN
    with pytest.raises(InputError, match="'Old', 'New' each hold a table"):
        read_collection(workbook(Old=ROWS[:2], New=ROWS))
    assert read_collection(workbook(Old=ROWS[:2], New=ROWS), sheet="New") == CLEAN
    with pytest.raises(InputError, match="no sheet 'X'; found 'Films'"):
        read_collection(workbook(Films=ROWS), sheet="X")


def test_typed_cells_read_as_they_show(tmp_path):
    book = openpyxl.Workbook()
    for row in [[None, "a"], [2012.0, 1], [7, False], [datetime(2024, 5, 1), 1.0]]:
        book.active.append(row)
    book.active["A3"].number_format = "000"
    book.save(tmp_path / "k.xlsx")
    context = read_context(tmp_path / "k.xlsx")
    assert (context.objects, context.rows) == (("2012", "007", "2024-05-01"), (1, 0, 1))


def with_sheet_edited(file, old, new):
    out = BytesIO()
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return out.getvalue()


def test_formulas_need_a_saved_result(workbook, upload):
    rows = [["name", "a"], ["p", "=2-1"]]
    with pytest.raises(InputError, match="the formula in B2 has no saved result"):
        read_context(workbook(K=rows))
    saved = with_sheet_edited(workbook(K=rows), b"2-1</f>", b"2-1</f><v>1</v>")
    assert read_context(upload("k.xlsx", saved)).rows == (1,)


@pytest.mark.parametrize(
    ("name", "message"),
    [("f.xlsx", "not a readable xlsx"), ("f.csv.gz", "not a complete gzip"), ("f.xls", "save")],
)
def test_files_that_are_not_what_their_name_says(upload, name, message):
    with pytest.raises(InputError, match=message):
        read_collection(upload(name, as_text()))


def test_text_files_and_other_values_are_refused():
    for source in (StringIO("a,b"), 3, b"a,b"):
        with pytest.raises(TypeError, match="binary mode"):
            read_context(source)


def test_a_gzip_bomb_is_refused(upload):
    bomb = gzip.compress(b"0" * 2**20) * 20_000
    with pytest.raises(LimitError, match="256 MB once unpacked"):
        read_context(upload("k.csv.gz", bomb))


def test_workbook_bombs_are_refused(workbook, upload, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2**20)
    monkeypatch.setattr(files, "MAX_ROWS", 1000)
    monkeypatch.setattr(files, "MAX_CELLS", 10_000)
    for old, new, message in [
        (b"<sheetData>", b"<sheetData>" + b" " * 2**21, "1 MB"),
        (b'<row r="5"', b'<row r="999999999999"', "1,000 rows"),
        (b'<c r="C5"', b'<c r="XFD5"', "10,000 cells"),
    ]:
        with pytest.raises(LimitError, match=message):
            read_collection(upload("f.xlsx", with_sheet_edited(workbook(F=ROWS), old, new)))


@pytest.mark.parametrize("text", ["a,b\n" * 3_000_001, "," * 30_000_001], ids=["rows", "cells"])
def test_too_many_rows_or_cells(upload, text):
    with pytest.raises(LimitError):
        read_context(upload("k.csv", text))


def test_only_a_reader_of_baskets_suggests_them(tmp_path):
    path = tmp_path / "ragged.csv"
    path.write_text("title,genres,plot\nJaws,Horror,A shark.\nUp,Comedy\n")
    takers = read_context, ml.read_label_graph, ml.read_families
    for read in (*takers, read_collection, ml.scale, ml.io.read_groups):
        with pytest.raises(InputError, match="line 3: the row has 2 cells") as refusal:
            read(path)
        assert ("format='baskets'" in str(refusal.value)) == (read in takers)


@pytest.mark.parametrize("second", ["{}", "0,lo,0,0", "% a comment\n  { }"])
def test_sparse_arff_rows_are_read_as_dense_ones(second, tmp_path):
    kinds = "numeric", "{lo,hi}", "string", "integer"
    head = "".join(f"@attribute a{i} {kind}\n" for i, kind in enumerate(kinds))
    path = tmp_path / "sparse.arff"
    path.write_text(f"@relation r\n{head}@DATA\n{{0 2.5, 1 hi}}\n{second}\n{{1 ?, 2 'x y', 3 7}}\n")
    rows = [("2.5", "hi", "0", "0"), ("0", "lo", "0", "0"), ("0", "", "x y", "7")]
    assert list(zip(*read_table(path).columns, strict=True)) == rows
    path.write_text(f"@relation r\n{head}@data\n{second}\n{{4 1}}\n")
    with pytest.raises(InputError, match="not valid ARFF"):
        read_table(path)
