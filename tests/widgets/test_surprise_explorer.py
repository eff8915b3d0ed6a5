import numpy as np
import pytest

import meetlab as ml
from meetlab.errors import InputError
from meetlab.scenes.surprise.axes import BOTTOM, NEAREST_DRAWN, TOP
from meetlab.widgets.controls import Event


@pytest.fixture(scope="module")
def films():
    return ml.SurpriseSearch.from_collection(ml.datasets.load_films())


def vectors(n=40, **parameters):
    rng = np.random.default_rng(0)
    X = rng.random((n, 12)) * (rng.random((n, 12)) < 0.5)
    labels = [rng.choice(list("abcdefg"), i % 3, replace=False).tolist() for i in range(n)]
    return ml.SurpriseSearch(**parameters).fit(X, labels)


def marks(w):
    return {placed.key: placed.mark for placed in w._scene.marks_at(0)}


def texts(w, prefix=""):
    """Return the words under the keys, or in the panels, that start with a prefix."""
    shown = (p for p in w._scene.marks_at(0) if p.key.startswith(prefix) or p.panel == prefix)
    return [placed.mark.text for placed in shown if placed.mark.look.shape == "text"]


def on_card(w, key):
    _, top, _, height = marks(w)[key].at
    listed = (p.mark for p in w._scene.marks_at(0) if p.panel == "Ranked concepts")
    return [mark.text for mark in listed if mark.text and top < mark.at[1] < top + height]


def control(w, name):
    return next((row for row in w._controls if row["name"] == name), None)


def assert_truthful(w, search):
    """Each dot is shaded when it is relevant and far, and filled when it surprises."""
    where, result, shown = search.locate(w.query), w.result, marks(w)
    assert result.to_dict() == search.search(where, 10, result.delta_m, result.delta_l).to_dict()
    regions = [mark.at for key, mark in shown.items() if key.endswith("region")]
    drawn = {int(key.split()[1]): m for key, m in shown.items() if key.startswith("object")}
    assert drawn.keys() == {row for row in where.nearest(NEAREST_DRAWN) if where.labels[row]}
    for row, dot in drawn.items():
        x, y = dot.at
        assert w._settings.view.axes.left <= x <= w._settings.view.axes.right
        assert TOP <= y <= BOTTOM
        depth = max(min(a + wide - x, y - b, b + high - y) for a, b, wide, high in regions)
        far = where.distances[row] <= result.delta_m and where.label_distances[row] > result.delta_l
        assert depth >= -0.2 if far else depth <= 0.2
        assert (dot.look.fill == "far") == (far and where.differs[row] and where.related[row])
        assert (dot.look.stroke == "far") == (far and not where.differs[row])


def test_opens_on_a_film_with_a_surprise(films):
    w = ml.SurpriseExplorer()
    assert w.result.to_dict() == films.search(w.query).to_dict()
    assert w.result[0].surprising[0] in w.caption
    assert set(w.result.known) <= set(texts(w, "axes"))
    assert control(w, "query")["options"] == films.names_
    assert len(w._script) < 60_000


@pytest.mark.parametrize("kind", ["title", "text", "line", "three dimensions", "euclidean"])
def test_the_picture_stays_true_wherever_the_boundaries_are_dragged(films, kind):
    search, query = {
        "title": lambda: (films, "Jaws"),
        "text": lambda: (films, "a robot falls in love"),
        "line": lambda: (vectors(), 1),
        "three dimensions": lambda: (vectors(embedding="spectral", n_components=3), np.ones(12)),
        "euclidean": lambda: (vectors(metric="euclidean"), 0),
    }[kind]()
    w, rng = ml.SurpriseExplorer(search, query), np.random.default_rng(1)
    opening = w.result
    handles = [key for key, m in marks(w).items() if m.action and m.action.kind == "drag"]
    assert len(handles) == (2 if kind == "three dimensions" else 3)
    for handle in handles * 4:
        assert_truthful(w, search)
        x, y = rng.uniform(220, 500), rng.uniform(TOP - 30, BOTTOM + 30)
        w._handle_mark({"mark": handle, "x": x, "y": y})
    assert w.result.delta_m != opening.delta_m
    w._handle(Event("reset"))
    assert w.result.to_dict() == opening.to_dict()


def test_a_handle_moves_its_own_threshold_only(films):
    w = ml.SurpriseExplorer(films, "Alien")
    before, x = w.result, marks(w)["delta_m"].at[0]
    w._handle_mark({"mark": "delta_m", "dx": -3, "dy": 0})
    assert marks(w)["delta_m"].at[0] == pytest.approx(x - 3, abs=0.11)
    assert w.result.delta_m < before.delta_m
    assert w.result.delta_l == before.delta_l
    w._handle_mark({"mark": "upper delta_l", "dx": 0, "dy": -3})
    assert w.result.delta_l > before.delta_l


def test_a_boundary_beyond_the_plot_is_not_pulled_in_by_pushing_it_out(films):
    w = ml.SurpriseExplorer(films, "Alien", delta_m=np.inf, delta_l=1e6)
    w._handle_mark({"mark": "lower delta_l", "dx": 0, "dy": 3})
    assert w.result.delta_l == 1e6
    assert w.chosen is None
    assert "Lower δ_L" in w.caption
    w._handle(Event("open"))
    assert w.stepper is None
    assert "no concept" in control(w, "open")["error"]


def test_choosing_a_concept_lights_and_names_its_members(films):
    w = ml.SurpriseExplorer(films, "Alien")
    for group in w.result:
        w._handle_mark({"mark": f"card {group.surprising[0]}"})
        shown = marks(w)
        assert w.chosen is group
        members = [*dict.fromkeys([*group.surprising, *group.members])]
        dots = [shown[f"object {films.names_.index(name)}"].at for name in members]
        assert np.reshape(shown["lit"].at, (-1, 2)).tolist() == [list(at) for at in dots]
        named = [m.tip or m.text for key, m in shown.items() if key.startswith("names") and m.text]
        assert named == members[:8]


def test_the_choice_survives_a_small_move(films):
    w = ml.SurpriseExplorer(films, "Alien")
    w._handle(Event("chosen", 1))
    lead = w.chosen.surprising[0]
    w._handle_mark({"mark": "delta_m", "dx": 0.2, "dy": 0})
    assert w.chosen.surprising[0] == lead


def test_the_stepper_holds_the_chosen_concept_and_closes_with_its_owner(films):
    w = ml.SurpriseExplorer(films, "Alien")
    w._handle(Event("open"))
    first = w.stepper
    w._handle(Event("chosen", 1))
    w._handle(Event("open"))
    second = w.stepper
    assert first.comm is None
    assert second.context.objects == w.result[1].members
    assert set(second.far) == set(w.result[1].surprising)
    w.close()
    assert second.comm is None


def test_queries_from_python_and_from_the_field(films):
    w = ml.SurpriseExplorer(films, "Alien")
    w._handle(Event("query", "Toy Stroy"))
    assert "Toy Story" in control(w, "query")["error"]
    with pytest.raises(InputError):
        w.query = "Toy Stroy"
    assert w.query == "Alien"
    w.query = "a robot falls in love"
    assert (control(w, "query")["error"], control(w, "query")["value"]) == ("", w.query)
    assert "Known labels:" not in texts(w, "Asked for")
    assert ", ".join(w.result.predicted) in texts(w, "Asked for")


def test_numbered_objects_can_be_typed():
    w = ml.SurpriseExplorer(vectors())
    w._handle(Event("query", "7"))
    assert w.result.to_dict() == vectors().search(7).to_dict()
    assert "without labels" in " ".join(texts(w, "key"))


def test_a_large_collection_is_windowed():
    search = vectors(3000, embedding="spectral")
    w = ml.SurpriseExplorer(search, 1)
    assert f"The nearest {NEAREST_DRAWN} of 2,999 are drawn" in " ".join(texts(w, "key"))
    assert_truthful(w, search)
    everything = ml.SurpriseExplorer(search, 1, delta_m=np.inf)
    assert "not relevant (0)" in texts(everything, "key")
    assert len(everything._script) < 120_000


def test_two_identical_objects():
    search = ml.SurpriseSearch().fit([[1, 1], [1, 1]], [["a"], ["a"]])
    w = ml.SurpriseExplorer(search)
    assert w.caption == search.search(0).message.replace("labels=", "“Labels”")


def test_refitting_the_search_leaves_the_explorer_alone():
    search = vectors()
    w = ml.SurpriseExplorer(search, 1)
    search.fit([[1, 0], [0, 1]], [["a"], ["b"]])
    w.query = 20
    assert w.result.to_dict() == vectors().search(20).to_dict()


def test_what_is_not_a_fitted_search_is_refused():
    with pytest.raises(TypeError, match="query="):
        ml.SurpriseExplorer("Alien")
    with pytest.raises(ValueError, match="fit"):
        ml.SurpriseExplorer(ml.SurpriseSearch())


def test_the_main_labels_can_be_named(films):
    w = ml.SurpriseExplorer(films, "Alien")
    w._handle(Event("labels", "Horror"))
    w._handle(Event("reset"))
    expected = [group.members for group in films.search("Alien", labels=["Horror"])]
    assert [group.members for group in w.result] == expected
    assert "Given labels:" in texts(w)
    assert ml.SurpriseExplorer(films, "Alien", labels=["Horror"]).caption == w.caption
    w._handle(Event("labels", "Horor"))
    assert "did you mean 'Horror'" in control(w, "labels")["error"]
    w._handle(Event("labels", ""))
    assert control(w, "labels")["value"] == "Horror, Science Fiction"


def test_an_open_stepper_follows_and_says_what_it_shows(films):
    w = ml.SurpriseExplorer(films, "Alien")
    w._handle(Event("open"))
    for event in Event("chosen", 1), Event("query", "Jaws"), Event("delta_m", 0.99):
        w._handle(event)
        assert w.stepper.context.objects == w.chosen.extent
        assert set(w.stepper.far) == set(w.chosen.surprising)
        assert w.chosen.words[0] in control(w, "shut")["note"]
    w.delta_m = 0.01
    assert w.stepper is None
    assert control(w, "shut") is None


def test_a_click_on_an_object_says_why(films):
    w, where, seen = ml.SurpriseExplorer(films, "Alien", delta_m=0.9), films.locate("Alien"), set()
    for row in where.nearest(45).tolist():
        w._handle_mark({"mark": f"object {row}"})
        tests = where.relevant(0.9), where.far(w.delta_l), where.differs
        words = "not relevant", "not far", "no surprise"
        verdict = next(
            (x for x, passes in zip(words, tests, strict=True) if not passes[row]), "surprises"
        )
        assert w.caption.startswith(where.names[row]) and verdict in w.caption
        seen.add(verdict)
    assert len(seen) == 4


def lit_cards(w):
    return [key for key, m in marks(w).items() if key.startswith("card") and m.look.fill == "now"]


@pytest.mark.parametrize("about", [None, "war"])
def test_the_plot_the_cards_and_the_stepper_give_one_verdict(films, about):
    w = ml.SurpriseExplorer(films, "Alien", about=about, delta_m=0.97)
    w._handle(Event("open"))
    for row in films.locate("Alien", about=about).nearest(70).tolist():
        name = films.names_[row]
        w._handle_mark({"mark": f"object {row}"})
        is_filled = marks(w)[f"object {row}"].look.fill == "far"
        is_on_card = name in w.chosen.members
        assert ("surprises" in w.caption) == (name in w.result.surprising) == is_filled
        assert (is_on_card and name in w.stepper.far) == is_filled
        assert is_on_card == any(name in group.members for group in w.result)
        assert lit_cards(w) == [f"card {w.chosen.surprising[0]}"] * is_on_card


def test_a_cut_list_says_so_and_the_rest_is_a_click_away(films):
    w = ml.SurpriseExplorer(films, "Alien", delta_m=0.97)
    whole = films.search("Alien", 1000, 0.97)
    assert texts(w, "Ranked concepts title") == [f"Ranked concepts (10 of {len(whole)})"]
    assert control(w, "more")["label"] == f"Show {len(whole) - 10} more"
    w._handle(Event("more"))
    assert (w.result.groups, control(w, "more")) == (whole.groups, None)


def test_a_card_says_that_it_shows_a_part_and_opens_whole(films):
    w = ml.SurpriseExplorer(films, "Alien", delta_m=1, top=200)
    largest = max(w.result, key=lambda group: len(group.surprising))
    deepest = max(w.result, key=lambda group: len(group.intent))
    for group, cut in (largest, " more"), (deepest, " more in the intent"):
        key = f"card {group.surprising[0]}"
        assert any(words.endswith(cut) for words in on_card(w, key))
        w._handle_mark({"mark": key})
        shown = " ".join(on_card(w, key))
        assert all(name in shown for name in (*group.members, *group.intent))
    w._handle_mark({"mark": key})
    assert any(words.endswith(cut) for words in on_card(w, key))


def test_dragged_thresholds_last_until_a_reset_or_another_query(films):
    w = ml.SurpriseExplorer(films, "Alien")
    w._handle_mark({"mark": "delta_m", "dx": -30, "dy": 0})
    w._handle_mark({"mark": "lower delta_l", "dx": 0, "dy": 9})
    dragged = w.delta_m, w.delta_l
    for event in ("favour", "other labels"), ("labels", "horror"), ("about", "war"), ("more",):
        w._handle(Event(*event))
        assert (w.delta_m, w.delta_l) == dragged
    w.query = "Jaws"
    assert w.result.to_dict() == films.search("Jaws", difference=1).to_dict()


@pytest.mark.parametrize("part", ["Lion King", "Birds"])
def test_a_part_of_a_title_is_not_searched_as_words(films, part):
    w = ml.SurpriseExplorer(films, "Alien")
    w._handle(Event("query", part))
    assert f"did you mean 'The {part}'" in control(w, "query")["error"]
    assert w.query == "Alien"


def test_its_code_rebuilds_it_as_it_stands(films):
    own = ml.Collection(["a'", "b", "c"], ["ship sea", "ship sea", "sea"], [["x"], ["y"], ["y"]])
    spectral = ml.SurpriseSearch.from_collection(films.collection_, embedding="spectral")
    for search, query in (
        (None, "Jaws"),
        (own, "a'"),
        (spectral, "a robot"),
        (vectors(), np.ones(12)),
    ):
        w = ml.SurpriseExplorer(search, query, delta_l=0)
        w._handle(Event("favour", "other labels"))
        w._handle_mark({"mark": "delta_m", "dx": 2, "dy": 0})
        w._handle(Event("card", len(w.result) - 1))
        assert eval(w.to_code(), {"ml": ml}).result == w.result
        w._handle(Event("object", 1))
        again = eval(w.to_code(), {"ml": ml})
        assert (again.caption, texts(again)) == (w.caption, texts(w))
    assert len(ml.SurpriseExplorer().to_code()) < 100
