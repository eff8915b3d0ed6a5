import random
from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import meetlab as ml
from meetlab.errors import InputError, LimitError
from meetlab.families._bulk import limits
from meetlab.scenes.cluster import study as cluster_study
from meetlab.scenes.cluster.heat_map import SIDE, TOP
from meetlab.widgets.controls import Event

FAMILIES = {"p": "{ab, cd}", "q": "{ac, bd}", "r": "{ab, cd, e}", "s": "{ac, bd, e}"}
GROUPS = ["x", "y", "x", "y"]


def marks(w):
    return {placed.key: placed.mark for placed in w._scene.marks_at(0)}


def texts(w, prefix=""):
    """Return the words under the keys, or in the panels, that start with a prefix."""
    shown = (p for p in w._scene.marks_at(0) if p.key.startswith(prefix) or p.panel == prefix)
    return [placed.mark.text for placed in shown if placed.mark.look.shape == "text"]


def pixels(w, measure):
    return np.asarray(Image.open(BytesIO(b64decode(marks(w)[f"{measure} cells"].text))))[..., 0]


def key_of(w, kind, measure):
    actions = ((key, mark.action) for key, mark in marks(w).items() if mark.action)
    return next(key for key, action in actions if (action.kind, action.value) == (kind, measure))


def click(w, measure, row, column, n):
    key = key_of(w, "click", measure)
    x, y = marks(w)[key].at[0] + (column + 0.5) * SIDE / n, TOP + (row + 0.5) * SIDE / n
    w._handle_mark({"mark": key, "x": x, "y": y})


def press(w, across, down):
    dx, dy = marks(w)[key := key_of(w, "drag", "meet")].action.nudge
    w._handle_mark({"mark": key, "dx": dx * across, "dy": dy * down})


def control(w, name):
    return next((row for row in w._controls if row["name"] == name), None)


def random_families(seed, n):
    rng = random.Random(seed)
    return [[rng.sample("abcdefgh", rng.randint(1, 5)) for _ in range(4)] for _ in range(n)]


def test_opens_on_the_addresses_and_offers_other_data_and_groups():
    w = ml.ClusterExplorer()
    assert repr(w) == "<ClusterExplorer: 100 families in 5 clusters>"
    assert "1801–1820" in texts(w, "meet labels")
    assert len(w._script) < 60_000
    w._handle(Event("example", "Synthetic"))
    w._handle(Event("grouping", "coarse"))
    data = ml.datasets.make_families()
    found = ml.cluster(ml.similarity_matrix(data.families), 3)
    assert w.accuracy["meet"] == ml.clustering_accuracy(data.coarse_groups, found)


@pytest.mark.parametrize("order", ["true group", "found cluster"])
@pytest.mark.parametrize("seed", range(3))
def test_every_cell_shows_and_explains_its_own_pair(seed, order):
    families = random_families(seed, 6)
    w = ml.ClusterExplorer(families, list("xyzxyz"))
    w._handle(Event("order", order))
    for measure, oracle in {"meet": ml.meet_similarity, "jaccard": ml.jaccard_similarity}.items():
        shades, seen = pixels(w, measure), {}
        for row, column in np.ndindex(6, 6):
            click(w, measure, row, column, 6)
            F, G = (families[name] for name in w.pair)
            seen[w.pair] = oracle(F, G), -int(shades[row, column])
            assert f"{oracle(F, G):.3f}" in texts(w, "The pair")
            both = {"".join(sorted(set(a) & set(b))) for a in F for b in G}
            largest = sorted(both, key=lambda one: (-len(one), one))[:6]
            listed = [", ".join(one) or "∅" for one in largest] if any(both) else []
            assert texts(w, "Largest sets")[2:] == listed
        assert len(seen) == 36
        darkness = [dark for _, dark in sorted(seen.values())]
        assert darkness == sorted(darkness)
        assert (darkness[0], darkness[-1]) == (-255, 0)


@pytest.mark.parametrize("n_clusters", [1, 2, 3, 5, 13])
def test_accuracy_and_the_marked_rows_agree_with_the_core(n_clusters):
    families, groups = [*random_families(4, 12), "{z}"], [*"xyz" * 4, "x"]
    w = ml.ClusterExplorer(families, groups, n_clusters)
    for measure in ("jaccard", "meet"):
        found = ml.cluster(ml.similarity_matrix(families, measure=measure), n_clusters)
        accuracy = ml.clustering_accuracy(groups, found)
        assert w.clusters[measure] == found.to_dict()
        assert w.accuracy[measure] == pytest.approx(accuracy)
        assert f"accuracy {accuracy:.0%}" in texts(w, f"{measure} title")[1]
        assert len(marks(w)[f"{measure} misplaced"].at) == 4 * round(13 * (1 - accuracy))


def test_arrow_keys_move_one_cell_and_stop_at_the_edge():
    w = ml.ClusterExplorer(FAMILIES, GROUPS)
    w.pair = "p", "p"
    press(w, -1, 0)
    assert w.pair == ("p", "p")
    press(w, 1, 0)
    assert w.pair == ("p", "r")
    for _ in range(5):
        press(w, 0, 1)
    assert w.pair == ("s", "r")


def test_many_families_are_averaged_yet_every_pair_is_reached():
    w = ml.ClusterExplorer(random_families(0, 400), [0] * 200 + [1] * 200)
    assert pixels(w, "meet").shape == (SIDE, SIDE)
    assert any("averaged" in words for words in texts(w, "MEET"))
    w.pair = 390, 3
    for step in range(1, 6):
        press(w, 1, 1)
        assert w.pair == (390 + step, 3 + step)


def test_matrices_are_computed_once(monkeypatch):
    w = ml.ClusterExplorer(FAMILIES, GROUPS)
    monkeypatch.delattr(cluster_study, "remembered_matrix")
    w._handle(Event("n_clusters", "3"))
    handed_out = w.similarities["meet"]
    handed_out.iloc[:] = 0
    monkeypatch.delattr(cluster_study, "cluster")
    monkeypatch.delattr(cluster_study, "heat_map")
    click(w, "meet", 0, 2, 4)
    assert "0.333" in texts(w, "The pair")


def test_without_groups_the_clusters_give_the_order():
    w = ml.ClusterExplorer(FAMILIES)
    assert control(w, "order") is None
    assert w.accuracy == {"jaccard": None, "meet": None}
    assert texts(w, "meet labels") == ["cluster 0", "cluster 1"]
    assert texts(w, "meet names") == ["p", "r", "q", "s"]
    w._handle(Event("n_clusters", "4"))
    assert len(texts(w, "meet labels")) == 4


@pytest.mark.parametrize(
    "families", [["{a}"], ["{}", "{}"], ["{∅}", "{a}", "{b}"], ["{a}", "{a}", "{a}"]]
)
def test_degenerate_families_draw(families):
    w = ml.ClusterExplorer(families)
    assert "nan" not in " ".join(texts(w)).lower()
    assert f"{ml.meet_similarity(*(families[i] for i in w.pair)):.3f} by MEET" in w.caption


def test_a_failed_clustering_keeps_the_maps_and_says_why():
    w = ml.ClusterExplorer(["{a}", "{a}", "{b}", "{b}", "{c}", "{c}"])
    assert "ask for 3 or more" in w.caption
    assert pixels(w, "meet").shape == (6, 6)
    w._handle(Event("n_clusters", "3"))
    assert list(w.clusters["meet"].values()) == [0, 0, 1, 1, 2, 2]


def test_a_meet_too_large_to_list_keeps_its_similarities(monkeypatch):
    w = ml.ClusterExplorer(FAMILIES)

    def refuse(F, G):
        limits.check_meet(2, 1, "sets")

    monkeypatch.setattr(cluster_study, "meet", refuse)
    w.pair = "p", "q"
    assert {"It is too large to list.", "0.333"} <= set(texts(w))


def test_bad_input_is_refused():
    w = ml.ClusterExplorer(FAMILIES)
    for pair, error in [(("p", "z"), InputError), (["p"], InputError), ("pq", TypeError)]:
        with pytest.raises(error):
            w.pair = pair
    assert w.pair == ("p", "r")
    for arguments in [({},), (FAMILIES, ["x"]), (FAMILIES, None, 5)]:
        with pytest.raises(InputError):
            ml.ClusterExplorer(*arguments)
    with pytest.raises(TypeError, match="whole number"):
        ml.ClusterExplorer(FAMILIES, None, 1.5)
    with pytest.raises(LimitError, match="sample"):
        ml.ClusterExplorer(["{a}"] * (cluster_study.MAX_FAMILIES + 1))


def test_own_data_comes_back_after_an_example():
    w = ml.ClusterExplorer(FAMILIES)
    w.pair = "q", "s"
    w._handle(Event("example", "Synthetic"))
    w._handle(Event("example", "Your own"))
    assert w.pair == ("q", "s")


def test_a_long_group_name_wraps_beside_its_block():
    w = ml.ClusterExplorer(
        ["{ab}", "{ab, c}", "{d}", "{de}"], ["Computer Science"] * 2 + ["Law"] * 2
    )
    assert texts(w, "meet labels") == ["Computer", "Science", "Law"]


def test_a_click_on_a_map_that_has_been_reordered_is_dropped():
    w = ml.ClusterExplorer(FAMILIES, list("xxyy"))
    stale, pair = key_of(w, "click", "meet"), w.pair
    w.by_cluster = True
    w._handle_mark({"mark": stale, "x": 500, "y": 500})
    assert w.pair == pair


def test_a_data_set_keeps_its_name_and_its_coarse_groups():
    w = ml.ClusterExplorer(ml.datasets.make_families(seed=3))
    title, families = control(w, "example")["value"], w.families
    assert title.startswith("synthetic, one vocabulary")
    assert control(w, "grouping")["options"] == ("fine", "coarse")
    w._handle(Event("example", "Synthetic"))
    w._handle(Event("example", title))
    assert w.families == families
