import csv
import json
import os
import shlex
import subprocess
import sys
from io import StringIO
from itertools import combinations
from pathlib import Path

import openpyxl
import pytest

import meetlab as ml
from meetlab import cli
from meetlab.cli import crossings
from meetlab.labels.ordering import METHODS

FILES = {
    "empty.csv": "name,labels,text\n",
    "k.csv": ",a,b,c,d\n1,X,X,,\n2,X,,X,\n3,X,X,X,\n=4,,X,,X\n",
    "g.csv": "title,genres\nAlien,Horror|SF\nPsycho,Horror\nSolaris,SF\nScream,Horror\n",
    "f.csv": "owner,items,kind\nF,a|b|c,x\nF,a|c,x\nG,a|b,x\nG,c|f,x\nH,y|z,y\nI,y|z,y\nI,y,y\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)

    def call(line, status=0):
        try:
            code = cli.main(shlex.split(line))
        except SystemExit as stop:
            code = stop.code
        captured = capsys.readouterr()
        assert code == status, captured.err
        return captured

    return call


def table(text):
    return list(csv.reader(StringIO(text), delimiter="\t"))


def test_concepts(run):
    out, err = run("concepts k.csv --min-extent 2")
    assert table(out)[0] == ["objects", "attributes", "extent", "intent"]
    assert sorted(table(out)[1:]) == [
        ["2", "2", "1|3", "a|b"],
        ["2", "2", "2|3", "a|c"],
        ["3", "1", "1|2|3", "a"],
        ["3", "1", "1|3|=4", "b"],
        ["4", "0", "1|2|3|=4", ""],
    ]
    assert err == "4 objects, 4 attributes, 5 concepts.\n"
    assert run("concepts k.csv --count").out == "8\n"


def test_concepts_whose_names_hold_bars(run):
    Path("b.csv").write_text(",a\np|q,X\n")
    assert table(run("concepts b.csv").out)[1] == ["1", "1", '["p|q"]', "a"]


def test_formulas_stay_text_in_every_output(run):
    assert ["1", "2", "'=4", "b|d"] in table(run("concepts k.csv").out)
    assert "8 concepts" in run("concepts k.csv -o c.xlsx -o c.tsv").out
    assert Path("c.tsv").read_text() == run("concepts k.csv").out
    cells = [cell for row in openpyxl.load_workbook("c.xlsx").active for cell in row]
    assert [cell.data_type for cell in cells if cell.value == "=4"] == ["s"]


@pytest.mark.parametrize("method", METHODS)
def test_crossings(run, method):
    out, err = run(f"crossings g.csv --method {method} --fixed labels")
    objects, labels = ([r[2] for r in table(out) if r[0] == side] for side in ("object", "label"))
    assert labels == ["Horror", "SF"]
    edges = [(objects.index(u), labels.index(a)) for u, a in ml.read_label_graph("g.csv").edges]
    count = sum((u - v) * (a - b) < 0 for (u, a), (v, b) in combinations(edges, 2))
    assert err == f"4 objects, 2 labels. Crossings: {count} (in the file's order: 3).\n"
    assert count < 3


def test_every_method_is_offered():
    assert crossings.METHODS == METHODS


def test_similarity(run):
    for measure, expected in ("meet", 4 / 11), ("jaccard", 3 / 4):
        header, first, *_ = table(run(f"similarity f.csv --measure {measure}").out)
        assert header == ["", *"FGHI"]
        assert [float(cell) for cell in first[1:]] == [1, expected, 0, 0]


def test_clusters(run):
    out, err = run("similarity f.csv --clusters 2 --group kind")
    header, f, g, h, i = table(out)
    assert header[:3] == ["", "group", "cluster"]
    assert f[2] == g[2] != h[2] == i[2]
    assert err == "4 families, 7 sets. Clustering accuracy: 100.0%. The largest group is 50.0%.\n"


def test_search_prints_what_the_library_finds(run):
    films = ml.datasets.load_films()
    films.to_pandas().to_csv("films.csv")
    search = ml.SurpriseSearch.from_collection(films)
    result = search.search("Alien", top=1)
    assert len(result) == 1 < len(search.search("Alien"))
    assert run("search films.csv Alien --top 1 -o hits.tsv").out == f"{result}\n"
    hits = table(Path("hits.tsv").read_text("utf-8-sig"))
    assert {row[2] for row in hits if row[4] == "X"} == set(result.surprising)
    found = json.loads(run("search films.csv Robot --free-text --json").out)
    assert found == search.search(text="Robot").to_dict()
    assert "Toy Story" in run("search films.csv 'Toy Stroy'", 1).err


@pytest.mark.parametrize(
    ("command", "text", "flags"),
    [
        ("concepts", "name,a\nu,T\nv,F", "--marks T=yes --marks F=no"),
        ("concepts --scale a", "name,a\nu,NA\nv,red", "--missing ''"),
        ("concepts --scale a=5", "name;a\nu;1.200", "--decimal ,"),
        (
            "concepts --scale b=1,2",
            "name,a,b\nu,red,3\nv,blue,1",
            "--scale b=1,2 --scale a=nominal",
        ),
        ("concepts --scale-all", "name,a,b\nu,X,p\nv,Y,q", "--scale b=nominal --scale a=nominal"),
        ("concepts", "kind,a\ncat,X\ncat,", "--name kind"),
        ("crossings", "name,n,a,b\nu,7,1,0\nv,9,1,1", "--labels a --labels b"),
        ("crossings", "name,n,a,b\nu,7,1,0\nv,9,1,1", "--weight-all"),
    ],
)
def test_a_question_is_answered_by_the_flags_that_it_names(run, command, text, flags):
    Path("t.csv").write_text(text)
    assert flags in run(f"{command} t.csv", 1).err
    run(f"{command} t.csv {flags}")


@pytest.mark.parametrize("command", ["similarity f.csv", "crossings g.csv", "concepts k.csv"])
def test_pictures(run, command):
    run(f"{command} -o p.png -o p.svg -o p.PDF")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert b"<svg" in Path("p.svg").read_bytes()
    assert Path("p.PDF").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("", 2, "usage: meetlab"),
        ("concepts nothing.cxt", 1, "meetlab concepts: nothing.cxt: No such file"),
        ("concepts f.csv", 1, "with --scale items=nominal"),
        ("concepts k.csv --limit 3", 1, "--min-extent"),
        ("concepts k.csv --limit -3", 2, "expected a whole number"),
        ("concepts k.csv -o out.docx", 2, "cannot write 'out.docx'"),
        ("concepts k.csv -o nowhere/out.csv", 1, "nowhere: No such folder"),
        ("concepts k.csv -o ./k.csv", 1, "k.csv is the input"),
        ("concepts min_extent", 1, "concepts: min_extent: No such file"),
        ("concepts k.csv --encoding klingon", 1, "no text encoding named 'klingon'"),
        ("crossings g.csv --labels tags", 1, "no column 'tags'; found 'title', 'genres'"),
        ("crossings f.csv", 1, "with --labels items"),
        ("similarity f.csv --clusters 9 -o out.csv", 1, ": --clusters must be"),
        ("similarity f.csv --max-share 7", 1, ": --max-share must be"),
        ("search empty.csv Alien", 1, "are no rows"),
        ("similarity empty.csv", 1, "are no rows"),
        ("search g.csv Alien", 1, "name it with --text"),
    ],
)
def test_bad_input_gets_a_message_and_changes_no_file(run, line, status, message):
    out, err = run(line, status)
    assert message in err
    assert not out
    assert {path.name: path.read_text() for path in Path().iterdir()} == FILES


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_the_examples_in_the_help_parse(run, monkeypatch, name):
    monkeypatch.setattr(f"meetlab.cli.{name}.run", lambda args: print(args.command))
    for example in run(f"{name} --help").out.split("examples:\n")[1].splitlines():
        assert run(example.strip().removeprefix("meetlab")).out == f"{name}\n"


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "meetlab", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "argparse" in loaded
    assert not loaded & {"numpy", "pandas", "matplotlib", "openpyxl", "jupyterlab", "IPython"}


@pytest.mark.skipif(os.name != "posix", reason="POSIX pipes and locales")
def test_a_pipe_gets_utf_8_and_may_close_early(tmp_path):
    names = [f"東{i}" for i in range(13)]
    ml.write_context(ml.Context({a: set(names) - {a} for a in names}), tmp_path / "k.cxt")
    command = [sys.executable, "-m", "meetlab", "concepts", str(tmp_path / "k.cxt")]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, **pipes
    ) as child:
        assert "東0".encode() in child.stdout.read(100)
        child.stdout.close()
        assert child.stderr.read() == b""
    assert child.returncode == 141


def test_search_takes_the_querys_labels_and_advises_in_flags(run):
    films = ml.datasets.load_films()
    films.to_pandas().to_csv("films.csv")
    expected = ml.SurpriseSearch.from_collection(films).search("Alien", labels=["Horror", "Drama"])
    found = run("search films.csv Alien --query-label Horror --query-label Drama --json").out
    assert json.loads(found) == expected.to_dict()
    assert "Raise --delta-m above" in run("search films.csv Alien --delta-m 0.01").out
    assert run("search films.csv 'Toy Stroy'", 1).err.endswith("give them with --free-text.\n")
    Path("alike.csv").write_text("title,genres,plot\nA,x,ship sea\nB,x,ship sea\n")
    assert "with --query-label" in run("search alike.csv A").out


def test_advice_that_only_python_can_follow_is_left_out(run):
    Path("one.csv").write_text("title,genres,plot\nA,x,ship sea\n")
    Path("ja.csv").write_text("author,text\nA,猫が好きです。\n", "utf-8")
    assert run("search one.csv A", 1).err.endswith("give longer texts\n")
    assert run("similarity ja.csv", 1).err.endswith("use --language ja\n")
    assert "--min-intent, or raise --limit" in run("concepts k.csv --limit 0", 1).err


def test_rules_prints_what_the_library_finds(run):
    Path("shop.csv").write_text("milk,eggs\nmilk,eggs\nmilk\ntea\n")
    assert table(run("rules shop.csv --format baskets").out) == [
        ["premise", "conclusion", "support"],
        ["eggs", "milk", "2"],
        ["milk|tea", "eggs", "0"],
    ]
    rows = table(run("rules shop.csv --format baskets --min-confidence 0.6").out)
    assert [(*row[:2], round(float(row[3]), 2)) for row in rows[1:]] == [
        ("eggs", "milk", 1),
        ("milk", "eggs", 0.67),
    ]
