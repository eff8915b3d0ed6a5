import io
import pickle
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import SpectralClustering

import meetlab as ml
from meetlab.datasets.addresses import address_sentences, load_addresses
from meetlab.datasets.synthetic_families import make_families
from meetlab.experiment import compare_measures
from meetlab.families import all_pairs, heat_map

FOUR = {"p": "{ab, cd}", "q": "{ac, bd}", "r": "{ab, cd, e}", "s": "{ac, bd, e}"}


@pytest.fixture(scope="module")
def comparison():
    return compare_measures(make_families(n_per_group=8), seeds=3)


def test_cluster_agrees_with_scikit_learn(comparison):
    S = comparison.similarities["meet"]
    reference = SpectralClustering(5, affinity="precomputed", random_state=0)
    found = ml.cluster(S, 5)
    assert found.index.equals(S.index)
    assert ml.clustering_accuracy(reference.fit_predict(S - np.eye(len(S))), found) == 1


def test_the_widget_reuses_the_experiments_matrices(monkeypatch):
    handed_out = compare_measures(FOUR, list("xyxy")).similarities["meet"]
    handed_out.iloc[:] = 0
    monkeypatch.setattr(all_pairs, "similarity_matrix", None)
    assert ml.ClusterExplorer(FOUR).similarities["meet"].loc["p", "r"] == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("families", "n_clusters", "labels"),
    [
        (["{a}"], 1, [0]),
        (["{a}", "{b}", "{}"], 3, [0, 1, 2]),
        (["{a}", "{x}", "{ab}", "{xy}"], 2, [0, 1, 0, 1]),
        (["{}", *FOUR.values()], 2, [-1, 0, 1, 0, 1]),
        (["{x}", "{xy}", *FOUR.values()], 3, [0, 0, 1, 2, 1, 2]),
    ],
)
def test_cluster_edge_cases(families, n_clusters, labels):
    assert ml.cluster(ml.similarity_matrix(families), n_clusters).tolist() == labels


@pytest.mark.parametrize(
    ("S", "n_clusters", "message"),
    [
        (np.ones((2, 2)), 3, "number of families"),
        (np.ones((2, 2)), 0, "1 or more"),
        (np.ones((2, 3)), 2, "square"),
        ([[1, np.nan], [np.nan, 1]], 2, "finite"),
        ([[1, 0], [1, 1]], 2, "symmetric"),
        (["{a}"], 1, "numbers"),
        (np.eye(3), 2, "similar to any other"),
        (np.kron(np.eye(3), np.ones((2, 2))), 2, "3 parts"),
    ],
)
def test_cluster_refuses(S, n_clusters, message):
    with pytest.raises(ml.InputError, match=message):
        ml.cluster(S, n_clusters)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 3)), min_size=1, max_size=12))
def test_accuracy_is_the_best_matching(pairs):
    best = max(
        sum(found >= 0 and matching[found] == truth for truth, found in pairs)
        for matching in permutations(range(4))
    )
    assert ml.clustering_accuracy(*zip(*pairs, strict=True)) == best / len(pairs)


def test_accuracy_never_misaligns():
    found = pd.Series({"p": 0, "q": 0, "r": 1})
    assert ml.clustering_accuracy({"r": "y", "p": "x", "q": "x"}, found) == 1
    assert ml.clustering_accuracy(pd.Series(["x", "x", "y"]), found) == 1
    shuffled = pd.Series(["x", "x", "y"], index=[2, 0, 1])
    assert ml.clustering_accuracy(shuffled, [0, 0, 1]) == 1
    for truth, clusters in [
        (shuffled, pd.Series([0, 0, 1])),
        ({"p": "x", "q": "x", "other": "y"}, found),
        (["x", None, "y"], found),
        (["x"], found),
        ([], []),
    ]:
        with pytest.raises(ml.InputError):
            ml.clustering_accuracy(truth, clusters)


def test_heat_map_order_and_scale():
    S = ml.similarity_matrix(FOUR)
    heat = heat_map(S, ["x", "y", "z", "y"], coarse_groups=["A", "B", "A", "B"])
    assert heat.names == ("p", "r", "q", "s")
    assert heat.bands == (("x", 0, 1), ("z", 1, 2), ("y", 2, 4))
    assert heat.values[0, 1] == S.loc["p", "r"]
    assert 0 < heat.low < heat.high < 1
    assert (heat.shades.min(), heat.shades[0, 1]) == (0, 1)
    for flat in ([[1]], np.eye(3), np.ones((3, 3))):
        assert (heat_map(flat).shades == flat).all()


def test_meet_wins_where_only_co_occurrence_differs(comparison):
    table = comparison.table
    assert table["clusters"].to_dict() == {"fine": 5, "coarse": 3}
    assert (table["meet"] > 0.9).all()
    assert (table["jaccard"] < 0.7).all()
    S, groups = comparison.similarities["jaccard"], comparison.groups
    scores = [ml.clustering_accuracy(groups, ml.cluster(S, 5, seed)) for seed in range(3)]
    expected = [np.mean(scores), np.std(scores)]
    assert table.loc["fine", ["jaccard", "jaccard_std"]].tolist() == pytest.approx(expected)
    assert repr(pickle.loads(pickle.dumps(comparison))) == repr(comparison)
    assert f"{np.mean(scores):.1%}" in comparison._repr_html_()


@pytest.mark.filterwarnings("error")
def test_figure_keeps_group_names_as_text():
    groups = ["$\\frac$", "tea"] * 2
    result = compare_measures(FOUR, groups, {"$\\frac$": "all", "tea": "all"}, seeds=[7])
    figure = result.figure()
    figure.savefig(io.BytesIO(), format="png")
    jaccard, meet = figure.axes[:2]
    assert [label.get_text() for label in jaccard.get_yticklabels()] == groups[:2]
    assert meet.images[0].get_array()[0, 1] == ml.meet_similarity(FOUR["p"], FOUR["r"])


def test_generator_is_seeded():
    assert make_families(1, n_per_group=2) == make_families(1, n_per_group=2)
    assert make_families(1, n_per_group=2).families != make_families(2, n_per_group=2).families
    with pytest.raises(ml.InputError, match="multiple of 12"):
        make_families(n_items=50)


def test_addresses():
    addresses = load_addresses(n_sentences=10)
    assert pd.Series(addresses.groups).value_counts().tolist() == [20] * 5
    assert pd.Series(addresses.coarse_groups).value_counts().tolist() == [40, 40, 20]
    assert addresses.families["1862 Lincoln"] == ml.family_from_text(address_sentences(1862, 10))
    assert "1801–1820" in addresses._repr_html_()
    assert address_sentences(2015, 1)[0].startswith("Mr. Speaker, Mr. Vice President")
    with pytest.raises(ml.InputError, match="no address of 1933"):
        address_sentences(1933)


def test_a_data_set_stands_for_its_families():
    data = ml.datasets.make_families(n_per_group=2)
    S = ml.similarity_matrix(data.families)
    assert ml.similarity_matrix(data).equals(S)
    assert ml.drop_common_items(data).families == ml.drop_common_items(data.families)
    found = ml.cluster(S, 5)
    assert ml.clustering_accuracy(data, found) == ml.clustering_accuracy(data.groups, found)


def rand_index(groups, clusters):
    """Count the pairs that two partitions put together, and adjust for chance."""
    pairs = [
        (g == h, c == d) for (g, c), (h, d) in combinations(zip(groups, clusters, strict=True), 2)
    ]
    ours, theirs = np.sum(pairs, axis=0)
    chance = ours * theirs / len(pairs)
    return (np.all(pairs, axis=1).sum() - chance) / ((ours + theirs) / 2 - chance)


def test_further_measures_the_rand_index_and_the_largest_group():
    data = make_families(n_groups=3, n_per_group=5, n_sets=6)
    families = dict(list(data.families.items())[2:])

    def squared(named):
        return ml.similarity_matrix(named).iloc[::-1, ::-1] ** 2

    measures = {"squared": squared, "array": lambda named: squared(named).to_numpy()[::-1, ::-1]}
    result = compare_measures(families, data.groups, seeds=[4], measures=measures)
    truth, row = [data.groups[name] for name in families], result.table.loc["fine"]
    assert row["largest_group"] == pytest.approx(5 / 13)
    for name in measures:
        assert np.allclose(result.similarities[name], result.similarities["meet"] ** 2)
    for name, matrix in result.similarities.items():
        assert row[f"{name}_ari"] == pytest.approx(rand_index(truth, ml.cluster(matrix, 3, 4)))
    assert "squared" in repr(result) and "38.5%" in repr(result)
    assert len(result.figure().axes) == 2 * 4


@pytest.mark.parametrize(
    ("measures", "message"),
    [
        ({"mine": lambda named: np.ones((2, 2))}, "'mine', the similarities have 2 rows"),
        ({"mine": lambda named: -np.ones((4, 4))}, "'mine', .* not negative$"),
        ({"meet": len}, "rename"),
        ([len], "name each function"),
    ],
)
def test_a_bad_measure_is_named(measures, message):
    with pytest.raises((ml.InputError, TypeError), match=message):
        compare_measures(FOUR, list("xyxy"), measures=measures)


def test_each_seed_draws_an_equal_number_of_sets_afresh():
    data = make_families(n_groups=2, n_per_group=3, n_sets=30)
    uneven = {k: ml.Family([*F][: 8 + 4 * i]) for i, (k, F) in enumerate(data.families.items())}
    draws = []

    def spy(named):
        draws.append(named)
        return ml.similarity_matrix(named)

    for seeds, n_sets in ([0, 1], "fewest"), ([1], 8):
        compare_measures(uneven, data.groups, seeds=seeds, measures={"spy": spy}, n_sets=n_sets)
    assert draws[0] != draws[1] == draws[2]
    for name, family in uneven.items():
        assert all(len(draw[name]) == 8 and draw[name].sets <= family.sets for draw in draws)
    with pytest.raises(ml.InputError, match=r"2 families have fewer than 13 sets.*n_sets=8"):
        compare_measures(uneven, data.groups, n_sets=13)
