"""Rosters, names, answers as JSON, and new kinds of exercise."""

import pickle
from decimal import Decimal
from fractions import Fraction
from io import BytesIO
from itertools import count

import numpy as np
import pandas as pd
import pytest

import meetlab as ml
from meetlab.exercises import Problem, Wrong, catalogue, define
from meetlab.exercises.portable import from_json, to_json
from meetlab.grading import Student, read_roster
from meetlab.grading.directory import Directory


@pytest.mark.parametrize(
    "text",
    [
        "Ada Lovelace\nZoë Li\n",
        "\ufeffName\r\n\r\n Ada  Lovelace \r\nZoë Li",
        "Class list 2B\n\nid;Student name;mark\n1;Ada Lovelace;\n2;Zoë Li;\n",
        "Class list 2B\n\nname\nAda Lovelace\nZoë Li\n",
        "Last name,First name,Email address\nLovelace,Ada,a@x.org\nLi,Zoë,z@x.org\n",
        "Name\tVorname\nLovelace\tAda\nLi\tZoë\n",
        "Name,Surname\nAda,Lovelace\nZoë,Li\n",
        "Prénom,Nom de famille\nAda,Lovelace\nZoë,Li\n",
        "student_id,student_family_name,student_given_name\n1,Lovelace,Ada\n2,Li,Zoë\n",
        "Last Name,Preferred First Name,Email\nLovelace,Ada,a@x.org\nLi,Zoë,z@x.org\n",
        "Identifier,Full name,Last modified (grade)\nP 1,Ada Lovelace,-\nP 2,Zoë Li,-\n",
        "Last Name,First Name,Email,HW\nDate,,,Sep 1\nPoints,,,4\nLovelace,Ada,a,\nLi,Zoë,z,\n",
        "Student,ID\n    Points Possible,\nAda Lovelace,1\nZoë Li,2\n",
    ],
)
def test_rosters_as_people_save_them(text):
    roster = read_roster(BytesIO(text.encode()))
    assert [student[:2] for student in roster] == [("Ada Lovelace",) * 2, ("Zoë Li",) * 2]


def test_a_column_of_seeds():
    roster = read_roster(BytesIO(b"student,seed\nAda,17.0\nAda,007\n"))
    assert [student.seed for student in roster] == [17, "007"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Lovelace, Ada\nLi, Zoe\n", "which column holds the names"),
        ("name\nAda\n ADA\n", "line 3: 'ADA' is listed twice"),
        ("name,seed\nAda,\n", "line 2: the seed is missing"),
        ("Class 2B\n\nAda\nBo\n", "a title or a student"),
        ("name\n", "no rows"),
        ("Last name,Email\nLi,z@x.org\n", "which column holds the names"),
        ("Name,Efternamn\nAda,Lovelace\nZoë,Li\n", "which column holds the names"),
        ("id,Etunimi,Sukunimi\n1,Ada,Lovelace\n", "two joined by"),
    ],
)
def test_an_unclear_roster_is_refused(text, cause):
    with pytest.raises(ml.InputError, match=cause):
        read_roster(BytesIO(text.encode()))


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("Ann", "Ann"),
        ("Ann Lee_4711_assignsubmission_file_", "Ann Lee"),
        ("leeann_LATE_12_34_05-concepts", "Ann Lee"),
        ("HW5_zl42_attempt_2026", "Zoë Li"),
        ("zoe\u0308-li", "Zoë Li"),
        ("山田太郎_5", "山田 太郎"),
        ("Anna", None),
        ("lesson-5", None),
        ("Ann and Zoe Li", None),
        ("Ann Lee and her notes", None),
        ("Ann Lee - 05-concepts.ipynb", "Ann Lee"),
        ("05-concepts - Ann Lee.ipynb", "Ann Lee"),
        ("Ann Lee - Zoe Li.ipynb", None),
        ("hw - 5.ipynb", None),
        ("leeann_103_9051_Zoe Li 05.ipynb", "Ann Lee"),
        ("Ann Zoë Li_5_assignsubmission_file", None),
        ("zl42.ipynb", "Zoë Li"),
    ],
)
def test_whose_file_it_is(file, name):
    ids = {"Ann": ("5",), "Ann Lee": (), "Zoë Li": ("zl42@x.org",), "山田 太郎": ()}
    found = Directory([Student(n, n, own) for n, own in ids.items()]).label(file).students
    assert (found[0].name if len(found) == 1 else None) == name


def test_the_remedy_for_unknown_headers_works():
    text = b"id,Etunimi,Sukunimi\n1,Ada,Lovelace\n"
    assert read_roster(BytesIO(text), name_column="Etunimi+Sukunimi")[0].name == "Ada Lovelace"


def test_a_name_is_as_the_table_will_show_it():
    names = [s.name for s in read_roster(BytesIO("Zoe\u0308 Li\nab\u200ccd\nB\ao".encode()))]
    assert names == ["Zoë Li", "ab\u200ccd", "B\ufffdo"]


def test_the_seed_is_the_name_as_she_would_type_it():
    roster = read_roster(BytesIO(b'name,id\n"Reed, Ann",1\nBo Li,2\nBo Li,3\n'))
    expected = [("Reed, Ann", "Ann Reed"), ("Bo Li (2)",) * 2, ("Bo Li (3)",) * 2]
    assert [student[:2] for student in roster] == expected


@pytest.mark.parametrize("name", [n for n in catalogue().names if ml.exercise(n).kind != "write"])
def test_an_answer_is_judged_alike_after_its_journey(name):
    ex = ml.exercise(name, "Ada")
    for seed in "Ada", 1:
        answer = ml.exercise(name, seed).solution().answer
        assert ex.check(from_json(to_json(answer))) == ex.check(answer)


def test_values_keep_their_types():
    K = ml.datasets.load_planets()
    graph = ml.LabelGraph({"a": {"x": 2}, "b": {"y": 1}})
    values = [K, ml.concepts(K)[1], graph, ml.minimize_crossings(graph), ml.Family("{∅, ab}")]
    values += [Fraction(1, 3), Decimal("0.1"), {(1, "a"): [None, True, ...]}, frozenset({1.5})]
    for value in values:
        copy = from_json(to_json(value))
        assert (type(copy), copy) == (type(value), value)
    for table in K.to_pandas(), pd.Series([1, 2], ["b", "a"]):
        assert from_json(to_json(table)).equals(table)
    assert from_json(to_json(np.arange(4).reshape(2, 2))).tolist() == [[0, 1], [2, 3]]


def test_what_cannot_travel_is_refused():
    loop = []
    loop.append(loop)
    for value in object(), len, loop, count(), "x" * 10**6, 10**5000:
        with pytest.raises(TypeError):
            to_json(value, exhaust=True)


def halve(rng, *, size=10):
    n = 2 * rng.randint(1, size)

    def judge(answer):
        if answer == n:
            raise Wrong("That is all of it:", n)
        return "no" if answer == "why" else answer == n // 2

    return Problem(f"Halve {n}.", judge, [], [], f"answer = {n // 2}", {"n": n})


def test_a_new_kind_with_an_option():
    define("halve", "Halve")(halve)
    ex = ml.exercise("halve", "Ada", size=10**9)
    assert pickle.loads(pickle.dumps(ex)).n == ex.n > 20
    assert ex.check(ex.n // 2) and not ex.check(0)
    assert ex.check(ex.n).blocks == ("That is all of it:", str(ex.n))
    assert f"Halve {ex.n}." in repr(ex) and "no hints" in repr(ex.hint())
    assert "halve" not in catalogue().names
    with pytest.raises(TypeError, match="raise Wrong or return a bool"):
        ex.check("why")
    with pytest.raises(ml.InputError, match="no option sise=; its options: size="):
        ml.exercise("halve", sise=3)
    with pytest.raises(ml.InputError, match="choose another name"):
        define("meet-by-hand", "Mine")


def test_the_starter_of_a_new_function_is_unanswered():
    @define("write-half", "Write half", "write")
    def write_half(rng):
        return Problem("Write half(x).", lambda half: half(4) * 2 == 4, [], [], "")

    def documented(x):
        """Halve x."""

    tried = documented, lambda x: ..., lambda x: 0, lambda x: x / 2
    statuses = [ml.exercise("write-half").check(function).status for function in tried]
    assert statuses == ["unanswered", "unanswered", "wrong", "correct"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Student,ID,HW\n,,Manual Posting\n    Points Possible,,5\nAda,17,\n", "Ada"),
        ("姓,名\n山田,太郎\n", "山田 太郎"),
    ],
)
def test_a_roster_of_one(text, name):
    assert [student.name for student in read_roster(BytesIO(text.encode()))] == [name]
