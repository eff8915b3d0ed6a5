import csv
import os
import stat

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meetlab import Context, InputError, read_context, write_context
from meetlab.io import replacing, write_table

K = Context({"Earth": ["small", "moon"], "Vénus, II": ["small"], "Pluto": []})
AWKWARD = ["=1+1", "'=x", "''@", "'", "-1", "+sg", "NA", "007", "X", "0", "name", "B", "sep=;", "#"]
AWKWARD += ["'\t;"]
NAMES = st.sampled_from(AWKWARD) | st.text("ab'\"=,;|\t é東[]", min_size=1, max_size=5).filter(
    lambda name: name == name.strip()
)


@st.composite
def contexts(draw):
    objects, attributes = (draw(st.lists(NAMES, unique=True, max_size=4)) for _ in range(2))
    rows = {name: [a for a in attributes if draw(st.booleans())] for name in objects}
    return Context(rows, attributes)


@pytest.mark.parametrize("suffix", [".cxt", ".ctx.gz", ".csv", ".tsv.gz", ".xlsx"])
@given(context=contexts())
def test_round_trip(tmp_path_factory, suffix, context):
    path = tmp_path_factory.getbasetemp() / f"k{suffix}"
    write_context(context, path)
    assert read_context(path) == context


@given(context=contexts())
def test_pairs_round_trip(tmp_path_factory, context):
    context = Context({name: sorted(context.intent([name])) for name in context.objects})
    path = tmp_path_factory.getbasetemp() / "pairs.csv"
    write_context(context, path, format="pairs")
    found = read_context(path)
    assert found.restrict(attributes=context.attributes) == context
    assert set(found.attributes) == set(context.attributes)


@pytest.mark.filterwarnings("error")
def test_fimi_keeps_the_crosses(tmp_path):
    with pytest.warns(UserWarning, match="loses the objects' names and the attributes' names"):
        write_context(K.restrict(["Earth", "Pluto", "Vénus, II"]), tmp_path / "k.dat")
    assert (tmp_path / "k.dat").read_bytes() == b"1 2\n\n1\n"
    numbered = Context({"1": ["7", "30"], "2": ["30"]})
    write_context(numbered, tmp_path / "k.dat")
    assert read_context(tmp_path / "k.dat") == numbered


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("k.cxt", {}),
        ("k.csv", {"frmat": "csv"}),
        ("k.tsv", {"frmat": "csv", "dialect": "excel-tab"}),
    ],
)
def test_the_concepts_package_opens_our_files(tmp_path, name, options):
    concepts = pytest.importorskip("concepts")
    write_context(K, tmp_path / name)
    theirs = concepts.Context.fromfile(str(tmp_path / name), encoding="utf-8", **options)
    assert (theirs.objects, theirs.properties) == (K.objects, K.attributes)
    assert list(map(list, theirs.bools)) == K.to_matrix().tolist()


def test_formulas_stay_text(tmp_path):
    rows = [["=1+1", "@a", "-x", "-1", -2.5]]
    write_table(rows, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open() as file:
        assert list(csv.reader(file)) == [["'=1+1", "'@a", "'-x", "-1", "-2.5"]]
    write_table(rows, tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[1]
    assert [cell.value for cell in cells] == rows[0]
    assert [cell.data_type for cell in cells] == list("ssssn")


@pytest.mark.parametrize(
    ("context", "name", "format", "message"),
    [
        (K, "k.json", None, "must end in one of"),
        (K, "k.dat", None, "must end on an object that has an attribute"),
        (Context({1: [], "1": []}), "k.csv", None, "distinct names"),
        (Context({" a": []}), "k.csv", None, "rename the object ' a'"),
        (Context({"a\nb": []}), "k.cxt", None, "line break"),
        (Context({"a" * 40_000: []}), "k.xlsx", None, "at most 32,767"),
        (Context({"a": []}, ["unused"]), "k.csv", "pairs", "that no object has"),
    ],
)
def test_what_a_format_would_lose_is_refused(tmp_path, context, name, format, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(InputError, match=message):
        write_context(context, tmp_path / name, format=format)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.png").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "a.png") as draft:
        assert (draft.parent, draft.suffix) == (tmp_path.resolve(), ".png")
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions and links")
def test_permissions_and_links(tmp_path):
    plain, new, link = tmp_path / "plain", tmp_path / "new.cxt", tmp_path / "link.cxt"
    plain.touch()
    write_context(K, new)
    assert new.stat().st_mode == plain.stat().st_mode
    new.chmod(0o640)
    link.symlink_to(new)
    write_context(Context({}), link)
    assert link.is_symlink()
    assert read_context(new) == Context({})
    assert stat.S_IMODE(new.stat().st_mode) == 0o640


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"No such folder.*nowhere"):
        write_context(K, tmp_path / "nowhere" / "k.cxt")
