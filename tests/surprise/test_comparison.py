"""compare_searches, against the same scores worked out from single searches."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import meetlab as ml

THEMES = ml.datasets.load_film_themes()
SPECTRAL = {"embedding": "spectral", "n_components": 4}


def test_each_score_is_that_of_single_searches(films):
    tags = {name: THEMES[name] for name in films.names[:120]}
    queries, labels = (
        films.names[:120:4],
        dict(zip(films.names, map(set, films.labels), strict=True)),
    )
    settings = {"line": ({}, {}), "4-d": (SPECTRAL, {}), "narrow": ({}, {"delta_m": 0.75})}
    merged = {name: parameters | options for name, (parameters, options) in settings.items()}
    table = ml.compare_searches(films, merged, related=tags, queries=queries).to_pandas()
    assert list(table.index) == list(settings) and table.loc["narrow", "answered"] < 1
    firsts = {}
    for name, (parameters, options) in settings.items():
        search = ml.SurpriseSearch.from_collection(films, **parameters)
        found = {q: [g.surprising[0] for g in search.search(q, 3, **options)] for q in queries}
        firsts[name] = [names[:1] for names in found.values()]
        pairs = [(labels[q], labels[names[0]]) for q, names in found.items() if names]

        def hits(top, found=found):
            padded = ((q, x) for q, names in found.items() for x in [*names, *[None] * 3][:top])
            return [bool(x and tags[q] & tags[x]) for q, x in padded if x is None or x in tags]

        expected = {
            "answered": len(pairs) / len(queries),
            "changed": np.mean([a != b for a, b in zip(firsts[name], firsts["line"], strict=True)]),
            "overlap": np.mean([len(a & b) / len(a | b) for a, b in pairs]),
            "related": np.mean(hits(1)),
            "related_top3": np.mean(hits(3)),
            "auc": ml.surprise_auc(films, **parameters),
        }
        assert table.loc[name, list(expected)].to_dict() == pytest.approx(expected)


def test_the_baselines_never_look_at_the_labels(films):
    runs = ml.compare_searches(films, queries=25).runs.query("rank == 1")
    search = ml.SurpriseSearch.from_collection(films, recipe="paper")
    for query, rows in runs.groupby("query"):
        where, found = search.locate(query), dict(zip(rows.setting, rows.surprise, strict=True))
        nearest, gaps = where.nearest(), where.label_distances
        far = nearest[gaps[nearest] > np.median(gaps)]
        assert found["nearest neighbour"] == where.names[nearest[0]]
        assert found["paper's method"] == where.names[far[0]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("is_judged", [False, True])
def test_a_table_of_measurements_with_odd_setting_names(is_judged):
    iris = load_iris(as_frame=True)
    related = iris.data.iloc[:, 0].map(lambda length: [round(length)]) if is_judged else None
    settings = {"<b>$x^$": {"metric": "euclidean"}, "_none": {"delta_m": 0}, 3: "nearest"}
    result = ml.compare_searches(
        iris.data, settings, labels=iris.target, related=related, queries=9
    )
    assert ("related" in result.to_pandas()) == is_judged == ("Related" in repr(result))
    assert "&lt;b&gt;" in result._repr_html_()
    figure = result.figure()
    figure.savefig(io.BytesIO(), format="png")
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [*map(str, settings)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"settings": {"a": {"embeding": "labels"}}}, "did you mean 'embedding'"),
        ({"settings": {"a": "papers"}}, "'nearest' or 'paper'"),
        ({"settings": [{}]}, "name each row"),
        ({"related": {"alien": ["x"], "jaws": ["x"]}}, "such as 'Toy Story'"),
        ({"related": {"Alien": "a|b", "Jaws": "a"}}, "collection of names"),
        ({"related": pd.DataFrame()}, "dict or Series"),
        ({"queries": ["Aliem"]}, "did you mean 'Alien'"),
        ({"queries": "Alien"}, "collection of names"),
        ({"queries": 0}, "1 or more"),
    ],
)
def test_bad_arguments_are_named(films, arguments, message):
    with pytest.raises((ml.InputError, TypeError), match=message):
        ml.compare_searches(films, **arguments)


def test_settings_that_share_a_fit_keep_their_order(films):
    settings = {"a": {}, "b": {"recipe": "paper"}, "c": {"difference": 0}}
    together = ml.compare_searches(films, settings, queries=5)
    alone = [ml.compare_searches(films, {name: settings[name]}, queries=5) for name in settings]
    assert list(together.runs["surprise"]) == [s for one in alone for s in one.runs["surprise"]]
    assert list(together.aucs.items()) == [item for one in alone for item in one.aucs.items()]
