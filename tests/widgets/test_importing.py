"""The import panel, downloads, and constructors that take a file."""

import random
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import meetlab as ml
from meetlab.widgets.controls import Event, Upload
from tests.widgets.test_kept import rebuilt

STORIES = ["cats purr softly", "dogs bark loudly", "birds sing early"]
TEXTS = [(f"t{n}", f"g{n % 3}", f"{STORIES[n % 3]} today") for n in range(9)]
PAIRS = [("Ann", "Art"), ("Ann", "Maths"), ("Bo", "Art")]


def table(header, rows):
    return "\n".join([header, *map(",".join, rows)]) + "\n"


def field(w, name):
    return next((row for row in w._controls if row["name"] == name), None)


def choose(w, text, name="t.csv", encoding="utf-8"):
    """Upload a file, and return the error or question that the panel shows."""
    Path(name).write_text(text, encoding)
    w._handle(Event("upload", Upload(name, text.encode(encoding))))
    return problem(w)


def problem(w):
    return "".join(row["error"] for row in w._controls)


def answer(w, choice):
    """Pick an answer, which "Use this data" must have waited for."""
    assert field(w, "import apply") is None
    [choice] = [one for one in field(w, "import answer")["options"] if one.startswith(choice)]
    w._handle(Event("import answer", choice))


def in_python(w):
    read = eval(field(w, "import code")["value"])
    return list(read) if isinstance(read, tuple) else [read]


def load(w, text, *answers, **file):
    """Load after these answers, and check that the line of Python reads the same."""
    script = w._script
    choose(w, text, **file)
    for choice in answers:
        answer(w, choice)
    assert (problem(w), w._script) == ("", script)
    assert in_python(w) == w._panel.draft.values
    outcome = field(w, "import outcome")["label"]
    w._handle(Event("import apply"))
    assert w._panel is None, w._errors
    return outcome


def clusters():
    return ml.ClusterExplorer(["{a}", "{ab}"])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("text,group", [2, 1]),
        ("text,label", [2, 1]),
        ("id,group,text", [0, 1, 2]),
        ("name,group,comment", [0, 1, 2]),
        ("title,category,text", [0, 1, 2]),
    ],
)
def test_texts_load_with_their_groups(header, columns):
    w = ml.ClusterExplorer(["{a}", "{ab}"])
    rows = [[row[n] for n in columns] for row in [*TEXTS, ("u", "g0", "the"), ("v", "g1", "")]]
    outcome = load(w, table(header, rows))
    assert "in 3 groups" in outcome
    assert "2 have no item and are left out" in outcome
    assert (len(w.families), w.accuracy["meet"]) == (9, 1)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (table("student,course", PAIRS), None),
        (table("student,course,grade", [(*pair, "B") for pair in PAIRS]), "course"),
        (table("student,course,grade", [(*pair, "3") for pair in PAIRS]), "course"),
        ('name,tags\nAnn,"Art, Maths"\nBo,Art', None),
        ("title,genre1,genre2\nAnn,Art,Maths\nBo,Art,", None),
        ("Ann,Art\nAnn,Maths\nBo,Art", None),
        ("Ann: Art, Maths\nBo: Art", None),
    ],
)
def test_graphs_and_contexts_load_after_one_menu_at_most(text, column):
    expected = {"Ann": ["Art", "Maths"], "Bo": ["Art"]}
    load(crossings := ml.CrossingExplorer(), text, *[f"Labels: {column}"] * bool(column))
    asks = text.startswith("student")
    load(stepper := ml.FCFindStepper(), text, *["Attributes: course"] * asks)
    assert (crossings.graph, stepper.context) == (ml.LabelGraph(expected), ml.Context(expected))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łódź", "Kraków"]),
        ("cp1252", ["Amélie", "comédie"]),
        ("cp932", ["となりのトトロ", "アニメ"]),
        ("utf-16", ["é", "猫"]),
    ],
)
def test_an_encoding_is_asked_for_beside_a_sample(encoding, names):
    w = ml.CrossingExplorer()
    load(w, table("title,genre", [names]), f"Encoding: {encoding} ({names[0]})", encoding=encoding)
    assert [*w.graph.objects, *w.graph.labels] == names


def test_a_collection_under_other_headers():
    load(w := ml.SurpriseExplorer(), table("Title,Field,Abstract", TEXTS), "Labels: Field")
    assert w.search.labels_[:2] == (("g0",), ("g1",))


def test_japanese_texts():
    pytest.importorskip("fugashi")
    text = "author,text\nA,京都の寺を見た。\nB,京都の寺と庭が好きだ。\n"
    load(w := ml.MeetExplorer(), text, "Language: Japanese")
    assert w.F.items == {"京都", "寺"}


@pytest.mark.parametrize("slip", ["yse", "?"])
def test_a_slip_is_shown_with_its_line(slip):
    w = ml.FCFindStepper()
    error = choose(w, f"name,age,flies\nbat,3,yes\nowl,5,{slip}\ncat,9,no")
    assert f"line 3: {slip!r} in column 'flies' is not a mark" in error
    assert field(w, "import apply") is None


@pytest.mark.parametrize(("yes", "no"), ["TF", "ox", ("ja", "nein")])
def test_other_marks(yes, no):
    text = f"name,flies,swims\nbat,{yes},{no}\nduck,{yes},{yes}"
    load(w := ml.FCFindStepper(), text, f"Marks: {yes} is yes, {no} is no")
    assert w.context == ml.Context({"bat": ["flies"], "duck": ["flies", "swims"]})


@pytest.mark.parametrize(
    ("text", "answers", "names"),
    [
        ("Customer,Group,Date,Product\nA,g,1,cats\nA,g,1,purr\nB,g,2,cats", ["Set: Date"], "AB"),
        ("text,label,n_words\nCats purr,a,2\nCats,b,1", [], "12"),
        (",text,label\n0,Cats purr,a\n1,Cats,b", [], "01"),
        ("text\nCats, purr\nWell, cats", [], "12"),
        ("Cats, purr\nWell, cats", ["Separator: tab", "First row: data"], "12"),
        ("Cats purr\nCats", ["First row: data"], "12"),
    ],
)
def test_families_are_made_of_what_she_means(text, answers, names):
    load(w := clusters(), text, *answers)
    assert list(w.families) == list(names)
    assert w.families[names[0]] == ml.Family([{"cats", "purr"}])


@pytest.mark.parametrize(
    ("widget", "text", "error"),
    [
        (
            clusters,
            "author,text\n" + "".join(f"a{n},cats\n" for n in range(2460)),
            "2,460 families",
        ),
        (ml.SurpriseExplorer, "title,genres,plot\na,x,cats\nb,y,dogs\nc,x,mice", "share a word"),
    ],
    ids=["too many", "nothing shared"],
)
def test_what_the_widget_would_refuse_is_refused_in_the_panel(widget, text, error):
    assert error in choose(w := widget(), text)
    assert field(w, "import apply") is None


def test_choices_survive_an_edit_and_another_menu():
    w, text = ml.CrossingExplorer(), "title,genres,tags\nUp,Family,sky\n"
    w._handle(Event("import text", text))
    w._handle(Event("import columns", ["tags", "labels"]))
    for event in [
        Event("import text", text + "Jaws,Horror,sea"),
        Event("import text", text.replace("tags", "tag s?x") + "Jaws,Horror,sea"),
        Event("import text", text + "Jaws,Horror,sea"),
        Event("import delimiter", "comma"),
        Event("import encoding", "cp1252"),
    ]:
        w._handle(event)
    assert "pasted.tsv in the notebook's folder" in field(w, "import code")["label"]
    w._handle(Event("import apply"))
    assert w.graph.labels == ("sky", "sea")


def test_a_setting_changed_while_the_panel_is_open_is_kept():
    choose(w := ml.CrossingExplorer(), table("name,label", PAIRS))
    w.method = "median"
    w._handle(Event("import apply"))
    assert (w.method, w.graph.objects) == ("median", ("Ann", "Bo"))


def test_imported_data_is_recorded_once(monkeypatch):
    w, recorded = ml.CrossingExplorer(), []
    record = w._record
    monkeypatch.setattr(w, "_record", lambda new: recorded.append(new) or record(new))
    load(w, table("name,label", PAIRS))
    assert len(recorded) == 1


def test_another_table_starts_without_choices():
    w = ml.CrossingExplorer()
    w._handle(Event("import text", "a,b\nc,d"))
    answer(w, "First row: data")
    w._handle(Event("import text", "title,genres\nUp,Family"))
    assert "1 object (Up)" in field(w, "import outcome")["label"]


def test_roles_and_scales_can_be_changed():
    w = ml.FCFindStepper()
    choose(w, "name,age,colour\nAnn,10,red\nBo,20,blue\n")
    answer(w, "Scale: age as ordinal, colour as nominal")
    assert field(w, "import columns")["value"]["columns"] == [
        ["name", "name"],
        ["age", "ordinal"],
        ["colour", "nominal"],
    ]
    w._handle(Event("import columns", ["colour", "ignore"]))
    w._handle(Event("import columns", ["age", "interordinal"]))
    assert "4 attributes (age ≥ 10, age ≥ 20, age ≤ 10" in field(w, "import outcome")["label"]
    w._handle(Event("import columns", ["colour", "attributes"]))
    w._handle(Event("import apply"))
    assert w.context == ml.Context({"Ann": ["red"], "Bo": ["blue"]})


COLUMNS = {
    "name title author animal class": [["Ann", "Bo", "Cy", "Di"], ["Ann", "Bo"], ["1", "2", "3"]],
    "genres label category group items colour": [["a|b", "a", "b"], ["red", "blue"], ["a, b", "c"]],
    "flies swims plan": [["X", ""], ["1", "0"], ["T", "F"], ["yes", "no", "yse"], ["X", "Y", "NA"]],
    "age weight year basket n_words": [["1", "2", "30"], ["1.200", "40,5"], ["3", "NA"]],
    "text plot story": [["Cats purr, dogs bark", "Dogs chase cats", "Mice hide from cats"]],
}


def random_file(rng):
    kinds = [next(iter(COLUMNS))] * (rng.random() < 0.8) + rng.choices(
        [*COLUMNS][1:], k=rng.randint(1, 3)
    )
    pools = {rng.choice(kind.split()): rng.choice(COLUMNS[kind]) for kind in kinds}
    columns = [(rng.sample(pool, len(pool)) * 4)[:4] for pool in pools.values()]
    rows = [list(pools)] * (rng.random() < 0.85) + [*zip(*columns, strict=True)]
    delimiter = rng.choice(";\t")
    return "\n".join(map(delimiter.join, rows))


@pytest.mark.parametrize(
    ("widget", "reader"),
    [
        (ml.FCFindStepper, ml.read_context),
        (ml.CrossingExplorer, ml.read_label_graph),
        (clusters, ml.read_families),
        (ml.SurpriseExplorer, ml.read_collection),
    ],
)
def test_the_panel_reads_as_python_does(widget, reader, monkeypatch):
    w, rng, n_plain, n_chosen = widget(), random.Random(0), 0, 0
    monkeypatch.setattr(w, "_try_data", lambda values: None)
    for _ in range(150):
        if not choose(w, text := random_file(rng)):
            assert w._panel.draft.values[0] == reader("t.csv"), text
            n_plain += 1
        for _ in range(5):
            before, preview = problem(w), field(w, "import columns")
            menus = [row for row in w._controls if row["name"].startswith("import ")]
            menu = rng.choice([row for row in menus if row["kind"] == "select"])
            if (question := field(w, "import answer")) and rng.random() < 0.8:
                w._handle(Event("import answer", choice := rng.choice(question["options"][1:])))
                assert (problem(w), field(w, "import answer")) != (before, question), (text, choice)
            elif preview["value"]["columns"] and rng.random() < 0.7:
                column, _ = rng.choice(preview["value"]["columns"])
                w._handle(Event("import columns", [column, rng.choice(["", *preview["options"]])]))
            elif menu["name"] != "import language":
                w._handle(Event(menu["name"], rng.choice(menu["options"])))
            if not problem(w):
                assert in_python(w) == w._panel.draft.values, text
                n_chosen += 1
    assert n_plain and n_chosen > 20


def test_showing_a_widget_loads_no_reader():
    code = """import sys, meetlab as ml
ml.FCFindStepper(), ml.MeetExplorer(), ml.LatticeExplorer()
assert not {"meetlab.io.tables", "openpyxl", "pandas"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_clusters_are_rebuilt_from_their_code():
    w = ml.ClusterExplorer({"p": "{ab}", "q": "{ac}", "r": "{cd}"}, ["x", "x", "y"], 3)
    w.pair, w.by_cluster = ("r", "p"), True
    rebuilt(w)
    w._handle(Event("example", "Synthetic"))
    w.grouping, w.n_clusters = "coarse", 4
    assert "ml.datasets.make_families()" in w.to_code()
    assert eval(w.to_code()).clusters == w.clusters


def test_a_faulty_group_can_be_left_out():
    w = ml.ClusterExplorer(["{a}", "{ab}"])
    assert "'C' is in" in choose(w, "author,group,text\nC,x,cats\nC,y,cats\nD,x,cats\n")
    w._handle(Event("import columns", ["group", ""]))
    w._handle(Event("import apply"))
    assert (list(w.families), w.groups) == (["C", "D"], None)


@pytest.mark.parametrize(
    "name", ["MeetExplorer", "CrossingExplorer", "FCFindStepper", "SurpriseExplorer"]
)
@pytest.mark.parametrize("text", ["", "a,b\n", '"\0'])
def test_nothing_invalid_replaces_the_picture(name, text):
    script = (w := getattr(ml, name)())._script
    assert choose(w, text)
    assert field(w, "import apply") is None
    w._handle(Event("import apply"))
    w._handle(Event("import cancel"))
    assert (w._script, field(w, "import outcome")) == (script, None)


def test_a_sheet_is_chosen():
    with pd.ExcelWriter("b.xlsx") as book:
        for sheet in "Old", "New":
            pd.DataFrame({"title": [sheet], "genres": ["a"]}).to_excel(book, sheet_name=sheet)
    w = ml.CrossingExplorer()
    w._handle(Event("upload", Upload("b.xlsx", Path("b.xlsx").read_bytes())))
    answer(w, "Sheet: New")
    w._handle(Event("import apply"))
    assert w.graph.objects == ("New",)


def test_a_download_opens_again_with_its_edits():
    stepper, game = ml.FCFindStepper(), ml.CrossingExplorer(play=True)
    stepper._handle(Event("cell", ("4", "a")))
    game._handle(Event("move", ("objects", 0), y=999))
    for w, name in (stepper, "context.csv"), (game, "graph.csv"):
        Path(name).write_text(field(w, "download")["value"], "utf-8")
    assert ml.FCFindStepper("context.csv").context == stepper.context
    again = ml.CrossingExplorer(Path("graph.csv"), play=True).drawing
    assert (again.objects, again.crossings) == (game.drawing.objects, game.drawing.crossings)


def test_constructors_take_a_data_frame():
    frame = pd.DataFrame(TEXTS, columns=["title", "category", "text"])
    assert ml.ClusterExplorer(frame).accuracy["meet"] == 1
    assert "cats" in ml.MeetExplorer(frame).F.items
    assert len(ml.SurpriseExplorer(frame).search.names_) == 9


def test_a_pair_is_picked_by_name():
    w = ml.ClusterExplorer(["{a}", "{ab}", "{b}"])
    w._handle(Event("F", "2"))
    w._handle(Event("G", "0"))
    assert w.pair == (2, 0)


def test_typed_titles_and_labels_may_be_in_any_case():
    w = ml.SurpriseExplorer()
    w._handle(Event("query", "jaws"))
    w._handle(Event("labels", "horror"))
    assert (w.result.query, w.result.known) == ("Jaws", ("Horror",))
