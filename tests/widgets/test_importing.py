"""The import panel, downloads, and constructors that take a file."""

from pathlib import Path

import pandas as pd
import pytest

import meetlab as ml
from meetlab.widgets.controls import Event, Upload

STORIES = ["cats purr softly", "dogs bark loudly", "birds sing early"]
TEXTS = [(f"t{n}", f"g{n % 3}", f"{STORIES[n % 3]} today") for n in range(9)]
PAIRS = [("Ann", "Art"), ("Ann", "Maths"), ("Bo", "Art")]


def table(header, rows):
    return "\n".join([header, *map(",".join, rows)]) + "\n"


def field(w, name):
    return next((row for row in w._controls if row["name"] == name), None)


def choose(w, text, name="t.csv", encoding="utf-8"):
    Path(name).write_text(text, encoding)
    w._handle(Event("upload", Upload(name, text.encode(encoding))))
    return field(w, "import outcome")


def load(w, text, **file):
    """Load with one click, and check that the line of Python reads the same."""
    script, outcome = w._script, choose(w, text, **file)
    assert (outcome["error"], w._script) == ("", script)
    read = eval(field(w, "import code")["value"])
    assert (read if isinstance(read, tuple) else (read,)) == w._panel.draft.values
    w._handle(Event("import apply"))
    assert field(w, "import outcome") is None, w._errors
    return outcome["label"]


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
        ("group,story", [1, 2]),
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
    "text",
    [
        table("student,course", PAIRS),
        table("source,target", PAIRS),
        table("student,course,grade", [(*pair, "B") for pair in PAIRS]),
        table("student,course,grade", [(*pair, "3") for pair in PAIRS]),
        'animal,traits\nAnn,"Art, Maths"\nBo,Art',
        "title,genre1,genre2\nAnn,Art,Maths\nBo,Art,",
        "Ann,Art\nAnn,Maths\nBo,Art",
    ],
)
def test_graphs_and_contexts_load(text):
    expected = {"Ann": ["Art", "Maths"], "Bo": ["Art"]}
    load(crossings := ml.CrossingExplorer(), text)
    load(stepper := ml.FCFindStepper(), text)
    assert (crossings.graph, stepper.context) == (ml.LabelGraph(expected), ml.Context(expected))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Amélie", "comédie"]),
        ("cp932", ["となりのトトロ", "アニメ"]),
        ("utf-16", ["é", "猫"]),
    ],
)
def test_other_encodings(encoding, names):
    load(w := ml.CrossingExplorer(), table("title,genre", [names]), encoding=encoding)
    assert [*w.graph.objects, *w.graph.labels] == names


def test_a_collection_under_other_headers():
    load(w := ml.SurpriseExplorer(), table("Title,Field,Abstract", TEXTS))
    assert w.search.labels_[:2] == (("g0",), ("g1",))


def test_japanese_texts():
    pytest.importorskip("fugashi")
    load(w := ml.MeetExplorer(), "author,text\nA,京都の寺を見た。\nB,京都の寺と庭が好きだ。\n")
    assert w.F.items == {"京都", "寺"}


def test_roles_and_scales_can_be_changed():
    w = ml.FCFindStepper()
    choose(w, "name,age,colour\nAnn,10,red\nBo,20,blue\n")
    assert field(w, "import columns")["value"]["columns"] == [
        ["name", "objects"],
        ["age", "ordinal"],
        ["colour", "nominal"],
    ]
    w._handle(Event("import columns", ["colour", "ignore"]))
    w._handle(Event("import columns", ["age", "interordinal"]))
    assert "4 attributes (age ≥ 10, age ≥ 20, age ≤ 10" in field(w, "import outcome")["label"]
    w._handle(Event("import columns", ["colour", "attributes"]))
    w._handle(Event("import apply"))
    assert w.context == ml.Context({"Ann": ["red"], "Bo": ["blue"]})


def test_a_faulty_group_can_be_left_out():
    w = ml.ClusterExplorer(["{a}", "{ab}"])
    assert "'C' is in" in choose(w, "author,group,text\nC,x,cats\nC,y,cats\nD,x,cats\n")["error"]
    w._handle(Event("import columns", ["group", ""]))
    w._handle(Event("import apply"))
    assert (list(w.families), w.groups) == (["C", "D"], None)


@pytest.mark.parametrize(
    "name", ["MeetExplorer", "CrossingExplorer", "FCFindStepper", "SurpriseExplorer"]
)
@pytest.mark.parametrize("text", ["", "a,b\n", '"\0'])
def test_nothing_invalid_replaces_the_picture(name, text):
    script = (w := getattr(ml, name)())._script
    assert choose(w, text)["error"]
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
    w._handle(Event("import sheet", "New"))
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


def test_typed_words_and_labels_may_be_in_any_case():
    w = ml.SurpriseExplorer()
    w._handle(Event("query", "Robot"))
    w._handle(Event("labels", "horror"))
    assert (w.result.query, w.result.known) == ("robot", ("Horror",))
