import json
import os
import pickle
import subprocess
import sys
from itertools import combinations
from math import log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import meetlab as ml

TINY = ml.Collection(
    ["Kong", "Kong", "<Reef>", "2012", "Gale"],
    [
        "Rose meets an ape on an island. Rose flees.",
        "An ape wrecks a ship near an island.",
        "Sharks circle a ship near an island, says Rose.",
        "Rose grows a rose. A wave sinks a ship.",
        "A wave hides a shark and a rose.",
    ],
    [["Horror"], ["Horror", "Action"], ["Comedy"], ["Action"], []],
    [1933, 1976, 2003, 2009, 1990],
)


@pytest.fixture(scope="module")
def tiny():
    return ml.SurpriseSearch.from_collection(TINY)


def overlap(films, ours, theirs):
    """Return the shared label weight over the lighter side's."""

    def weight(labels):
        return sum(log(len(films) / sum(x in row for row in films.labels)) for x in labels)

    return weight(set(ours) & set(theirs)) / min(weight(ours), weight(theirs))


def test_every_bundled_film_gets_honest_groups(search, films):
    labels = dict(zip(films.names, map(set, films.labels), strict=True))
    context = ml.Context.from_matrix(search.X_, films.names, search.attributes_)
    for title in films.names:
        result, where = search.search(title), search.locate(title)
        relevant = {where.names[i] for i in np.flatnonzero(where.relevant(result.delta_m))}
        gaps = dict(zip(where.names, where.label_distances, strict=True))
        assert result, title
        assert [g.score for g in result] == sorted((g.score for g in result), reverse=True)
        for group in result:
            assert 1 <= len(group.words) <= 4
            assert title in context.extent(group.words) and title not in group.extent
            assert set(group.members) == context.extent(group.words) & relevant
            assert group.n_holders == len(context.extent(group.words)) - 1
            assert group.intent[: len(group.words)] == group.words
            assert set(group.intent) == context.intent(group.members)
            assert group.surprising
            for name in group.surprising:
                assert not (labels[name] <= labels[title] or labels[name] >= labels[title])
                assert gaps[name] > result.delta_l
        for a, b in combinations(result, 2):
            assert a.surprising[0] != b.surprising[0] and a.concept != b.concept


@pytest.mark.parametrize("objective", ["telling", "max-min"])
def test_thresholds_round_trip_and_are_honoured(search, objective):
    result, where = search.search("Alien", objective=objective), search.locate("Alien")
    assert search.search("Alien", 10, result.delta_m, result.delta_l, objective) == result
    assert search.search("Alien", 3, objective=objective).groups == result.groups[:3]
    narrow = search.search(where, 10, 0.97, 25, objective)
    allowed = {where.names[i] for i in np.flatnonzero(where.surprising(0.97, 25))}
    assert set() < set(narrow.surprising) <= allowed


def test_default_thresholds_come_from_the_collection_and_not_from_the_ranking(search, films):
    for title in films.names[::9]:
        where, result = search.locate(title), search.search(title)
        assert where.relevant(result.delta_m).sum() == 50
        assert where.far(result.delta_l).mean() == pytest.approx(0.85, abs=0.04)
        half = search.search(title, far_share=0.5)
        assert where.far(half.delta_l).mean() == pytest.approx(0.5, abs=0.04)
        for other in search.search(title, difference=2), search.search(title, labels=["Western"]):
            assert (other.delta_m, other.delta_l) == (result.delta_m, result.delta_l)


@pytest.mark.parametrize(
    "setting",
    [
        {"embedding": "spectral", "n_components": 4},
        {"recipe": "paper"},
        {"label_weights": "idf"},
        {"reduce_to": 20},
        {"metric": "jaccard"},
    ],
    ids=str,
)
def test_each_of_the_papers_settings_reaches_the_ranking(search, films, setting):
    other = ml.SurpriseSearch.from_collection(films, **setting)
    # With no thresholds, only the ranking can make a difference.
    firsts = [
        [one.search(title, 1, np.inf, 0).surprising[0] for title in films.names[::4]]
        for one in (search, other)
    ]
    assert firsts[0] != firsts[1]


@pytest.mark.parametrize("about", [None, "war", "robot"])
def test_the_groups_hold_exactly_the_objects_that_the_location_calls_surprising(search, about):
    where = search.locate("Alien", about=about)
    for delta_m in None, 0.97, 1:
        result = search.search(where, 1000, delta_m)
        rows = np.flatnonzero(where.surprising(result.delta_m, result.delta_l))
        assert set(result.surprising) == {where.names[row] for row in rows} != set()


def test_a_list_that_is_cut_says_so(search):
    whole, cut = search.search("Jaws", 1000), search.search("Jaws")
    assert (whole.n_more, cut.n_more) == (0, len(whole) - 10)
    for shown in str, ml.SearchResult._repr_html_:
        assert f"10 of {len(whole)} groups" in shown(cut) and " groups." not in shown(whole)


def test_each_weak_group_is_called_weak(search):
    result = search.search("a robot falls in love", 1000)
    assert min(group.score for group in result) < 0.1
    assert str(result).count(", weak)") == sum(group.score < 0.4 for group in result)


def test_without_the_label_check_far_is_enough(search):
    where = search.locate("Alien")
    result = search.search(where, 1000, objective="nearest", check_labels=False)
    rows = np.flatnonzero(where.relevant(result.delta_m) & where.far(result.delta_l))
    assert set(result.surprising) == {where.names[row] for row in rows}
    assert not where.differs[rows].all()
    nearest = search.search(where, objective="nearest", check_labels=False, far_share=1)
    assert nearest.surprising[0] == where.names[where.nearest(1)[0]]


@pytest.mark.parametrize("kind", [list, tuple, set, iter, np.array, pd.Series])
def test_several_queries_are_refused_with_the_way_to_search_them(search, kind):
    for call in search.search, search.locate, lambda q: search.concepts(q, 0.9, 10):
        with pytest.raises(ml.InputError, match="for query in queries"):
            call(kind(["Alien", "Jaws"]))


def test_acronyms_are_words_and_ignored_words_are_named():
    texts = [
        "TLS guards the link. TLS needs keys, says BOB. The iOS client has H1N1.",
        "A TLS handshake agrees on keys, says Bob, on iOS.",
        "Bob mends the link with a client that tracks H1N1.",
        "Bob loses his keys in a handshake.",
    ]
    papers = ml.Collection(list("PQRS"), texts, [["web"], ["maths"], ["web"], ["home"]])
    search = ml.SurpriseSearch.from_collection(papers)
    assert {"TLS", "iOS", "H1N1"} <= set(search.attributes_)
    assert "bob" not in map(str.lower, search.attributes_)
    for query in "TLS", "tls", "TLS, TLS", "the TLS":
        where = search.locate(query)
        assert (np.flatnonzero(where.related).tolist(), where.note) == ([0, 1], "")
    for where in (
        search.locate("a handshake of Bob with plugh in 1999"),
        search.locate("P", about="keys Bob plugh 1999"),
    ):
        assert where.note.endswith(": Bob, plugh, 1999.")


def test_free_text_is_judged_by_predicted_or_given_labels(search, films):
    text = "a robot on a ship in space"
    for result in search.search(text), search.search(text, labels=["Drama"]):
        assert "Science Fiction" in result.predicted and result
        for group in result:
            for labels in group.surprising_labels.values():
                assert overlap(films, labels, result.known or result.predicted) <= 0.5


def test_differing_is_sharing_at_most_half(search, films):
    for labels in dict.fromkeys(films.labels[::8]):
        expected = [overlap(films, labels, row) <= 0.5 for row in films.labels]
        assert search.locate("Alien", labels=labels).differs.tolist() == expected


def test_the_theme_beats_another_sense_of_a_word():
    random = np.random.default_rng(0)
    themes = {
        "Sports": "boxer gym punch round coach glove referee bout ring bell",
        "Family": "snow sleigh elf gift chimney reindeer carol tree ring bell",
        "Crime": "vault thief loot alarm getaway safe guard mask",
    }
    rows = [
        (f"{label} {i}", " ".join(random.choice(words.split(), 5, replace=False)), [label])
        for label, words in themes.items()
        for i in range(15)
    ]
    rows += [
        ("Query", "boxer gym punch round ring bell", ["Sports"]),
        ("Namesake", "ring bell snow sleigh", ["Family"]),
        ("Same theme", "boxer gym coach glove referee", ["Crime"]),
    ]
    names, texts, labels = zip(*rows, strict=True)
    crosses = pd.Series(texts, names).str.get_dummies(" ")  # Every word weighs the same.
    search = ml.SurpriseSearch().fit(crosses, labels)
    nearest = search.locate("Query").to_pandas().query("differs")["name"].tolist()
    assert nearest.index("Namesake") < nearest.index("Same theme")
    result = search.search("Query", delta_l=0)
    assert result[0].surprising == ("Same theme",)
    assert result.n_more == 0  # The list ends, though many more Christmas stories have a bell.


@pytest.mark.parametrize("table", [[[1], [1], [0]], [[1, 1]] * 3, [[1, -1], [2, -1], [0, 0]]])
def test_tables_too_plain_for_topics_still_get_a_group(table):
    search = ml.SurpriseSearch().fit([*table, table[0]], [["a"], ["b"], ["b"], ["a"]])
    assert 1 in search.search(0, delta_m=2, delta_l=0).surprising


def test_a_group_opens_in_fcfind(search):
    for group in search.search("Alien"):
        assert group.context.intent(group.members) == set(group.words)
        assert set(group.members) in [c.extent for c in ml.fcfind(group.context, group.far)]


def test_titles(tiny):
    assert [tiny.locate(q).row for q in ["Kong (1976)", "kong 1933", "reef", 2012]] == [1, 0, 2, 3]
    assert tiny.locate(text="Ship").row is None
    for query, message in [
        ("Kong", r"choose 'Kong \(1933\)' or 'Kong \(1976\)'"),
        ("Gales", "did you mean 'Gale'"),
        ("reeef", "did you mean '<Reef>'"),
        ("The Lost Ship", "lower case"),
        ("the xyzzy of plugh", "no known word"),
        ("", "no known word"),
    ]:
        with pytest.raises(ml.InputError, match=message):
            tiny.search(query)


def test_a_title_may_carry_its_year(tiny):
    assert [tiny.locate(q).row for q in ["Gale (1990)", "gale 1990", "2012 (2009)"]] == [4, 4, 3]
    with pytest.raises(ml.InputError, match="no object named"):
        tiny.locate("Gale (1991)")
    films = ml.Collection(["Fog", "Fog 2049"], ["a ship"] * 2, [["x"], ["y"]], [2049, 2017])
    assert ml.SurpriseSearch.from_collection(films).locate("fog 2049").row == 1


def test_an_empty_collection_is_refused():
    with pytest.raises(ml.InputError, match="collection is empty"):
        ml.SurpriseSearch.from_collection(ml.Collection([], [], []))


@given(st.text(max_size=30))
def test_any_text_gets_a_result_or_our_error(tiny, text):
    try:
        result = tiny.search(text)
    except ml.InputError:
        return
    assert result or result.message


def test_character_names_do_not_count(tiny):
    texts = [text.replace("Rose", "Zelda") for text in TINY.texts]
    renamed = ml.SurpriseSearch.from_collection(ml.Collection(TINY.names, texts, TINY.labels))
    assert (renamed.X_ != tiny.X_).nnz == 0
    assert tiny.attributes_ == renamed.attributes_
    assert (tiny.vectorize(TINY.texts) != tiny.X_).nnz == 0


def test_capitalized_words_count_if_many_texts_give_them_an_article():
    text = "Rick flees the Nazis in Paris, in a Paris cab, from the Beast, a beast. "
    texts = [text + "The Joker laughs. " * 5] * 12
    search = ml.SurpriseSearch.from_collection(ml.Collection(range(12), texts, [["a"], ["b"]] * 6))
    assert set(search.attributes_) == {"flees", "Nazis", "cab", "beast", "laughs"}
    assert (search.vectorize(texts) != search.X_).nnz == 0


def test_own_word_splitter():
    texts = ["Hai Boot", "Hai Strand", "Boot Hai"]
    films = ml.Collection(list("abc"), texts, [["x"], ["y"], ["x"]])
    with pytest.raises(ml.InputError, match=r"str\.split as words="):
        ml.SurpriseSearch.from_collection(films)
    assert ml.SurpriseSearch.from_collection(films, words=str.split).attributes_ == ("Boot", "Hai")


def test_japanese_texts_are_read_as_nouns():
    pytest.importorskip("fugashi")
    texts = ["鮫が海で船を襲う。", "海の鮫と魚が友達になる。", "船が海に沈む。"]
    films = ml.Collection(["甲", "乙", "丙"], texts, [["恐怖"], ["喜劇"], ["恐怖"]])
    search = pickle.loads(pickle.dumps(ml.SurpriseSearch.from_collection(films)))
    assert set(search.attributes_) == {"鮫", "海", "船"}
    assert search.search("海に鮫がいる", labels=["恐怖"], delta_l=0).surprising == ("乙",)


def test_no_result_says_why(search):
    for keywords, advice in [
        ({"delta_m": 0.01}, "Raise delta_m above"),
        ({"delta_l": 1e6}, "Lower delta_l below"),
        ({"min_intent": 30}, "lower min_intent="),
        ({"labels": {label for row in search.labels_ for label in row}}, "No related object"),
    ]:
        result = search.search("Alien", **keywords)
        assert not result and advice in str(result) and advice in result._repr_html_()
        assert result.to_pandas().empty
    assert "No other object" in search.search(np.zeros(search.n_features_in_)).message


def test_a_label_that_every_object_has_is_ignored(films):
    tagged = ml.Collection(films.names, films.texts, [(*row, "Film") for row in films.labels])
    assert ml.SurpriseSearch.from_collection(tagged).search("Alien").surprising


def test_output_forms(tiny):
    result = tiny.search("Kong (1933)", delta_m=np.inf)
    assert "<Reef> [Comedy]" in str(result)
    for value in result, result[0], tiny.locate("Gale"):
        assert "&lt;Reef&gt;" in value._repr_html_() and "<Reef>" not in value._repr_html_()
    plain = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    member = {"name": "<Reef>", "labels": ["Comedy"], "surprising": True}
    assert member in plain["groups"][0]["members"]
    assert result.to_pandas().loc[1, "surprising"] == ("<Reef>",)
    assert len(tiny.locate("Gale").to_pandas()) == 4


def test_results_do_not_depend_on_hash_order(search):
    code = (
        "import meetlab as ml\n"
        "print(ascii(ml.SurpriseSearch.from_collection(ml.datasets.load_films()).search('Up')))"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == ascii(search.search("Up"))


def test_real_films(data):
    table = pd.read_csv(data / "films" / "films.csv.gz", dtype=str, keep_default_na=False)
    films = ml.Collection(table.title, table["plot"], table.genres.str.split("|"), table.year)
    search = ml.SurpriseSearch.from_collection(films)
    assert "Child's Play" in search.search("Toy Story")[0].surprising
    assert "Jaws 2" not in search.search("Jaws", delta_m=1, delta_l=0).surprising
    assert "link is weak" in search.search("Rain Man").message
    nearest = search.locate("Titanic (1997)").to_pandas()["name"][:30].tolist()
    assert "Poseidon" in nearest and "Crazy, Stupid, Love" not in nearest
    assert ml.surprise_auc(films, n_splits=1, embedding="spectral", n_components=4) > 0.78


def test_only_objects_that_share_a_word_vote(search, films):
    for column, word in list(enumerate(search.attributes_))[::7]:
        if search.vectorize([word]).nnz:
            holders = search.X_[:, [column]].nonzero()[0]
            assert set(search.locate(text=word).predicted) <= {
                x for i in holders for x in films.labels[i]
            }
    assert search.predict(["robot"])[0][0] == "Science Fiction"
    assert "The Terminator" not in search.search("robot").surprising


def test_words_steer_a_title(search):
    for about in "war", "robot":
        result = search.search("Alien", about=about)
        assert result and all(about in group.words for group in result)
    assert search.search(search.locate("Alien", about="robot")) == result


def test_difference_trades_closeness_for_other_labels(search, films):
    labels = dict(zip(films.names, films.labels, strict=True))

    def mean_overlap(difference):
        firsts = {q: search.search(q, 1, difference=difference).surprising[0] for q in films.names}
        return np.mean([overlap(films, labels[q], labels[found]) for q, found in firsts.items()])

    assert mean_overlap(0) > mean_overlap(0.4) > mean_overlap(2)


def test_measurements_are_high_or_low():
    iris = load_iris(as_frame=True)
    search = ml.SurpriseSearch(metric="euclidean").fit(iris.data, iris.target)
    sides = {"high": iris.data > iris.data.median(), "low": iris.data < iris.data.median()}
    groups = [(g.members, g.words) for g in search.search(70, delta_l=0)]
    concepts = list(search.concepts(70, 1, 0))
    assert groups and len(concepts) > 3
    for members, words in groups + concepts:
        for side, column in (word.split(" ", 1) for word in words):
            assert sides[side].loc[list(members), column].all()


def test_a_dimension_for_each_label_gives_the_chance_of_sharing_none(films):
    search = ml.SurpriseSearch.from_collection(films, embedding="labels")
    chances = search.transform(["Alien"])[0].clip(0, 0.999)
    chance = dict(zip(films.label_graph().labels, chances, strict=True))
    expected = [np.prod([1 - chance[label] for label in row]) for row in films.labels]
    assert search.label_distances(["Alien"])[0] == pytest.approx(expected)
    assert search.search("Alien")


def test_the_quality_on_real_films(data):
    films, listed = (
        pd.read_csv(data / "films" / f"{name}.csv.gz", dtype=str, keep_default_na=False)
        for name in ("films", "keywords")
    )
    table = films.merge(listed[["wiki_id", "keywords"]], on="wiki_id")
    judged = ml.Collection(table.title, table["plot"], table.genres.str.split("|"), table.year)
    related = dict(zip(judged.names, table.keywords.str.split("|"), strict=True))
    scores = ml.compare_searches(judged, {"default": {}}, related=related).to_pandas().iloc[0]
    # A few ties may fall the other way on another processor.
    assert scores.related > 0.26 and scores.related_top3 > 0.208 and scores.overlap < 0.1
