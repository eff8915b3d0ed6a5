"""Every function that takes a context or a graph, against every form that one can take."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest

import meetlab as ml

ROWS = {
    "duck": ["flies", "swims"],
    "hen": ["flies"],
    "otter": ["swims", "fur"],
    "bat": ["flies", "fur"],
}
K = ml.Context(ROWS)
FORMS = {
    "dict": ROWS,
    "graph": ml.LabelGraph(ROWS),
    "lattice": ml.Lattice(K),
    "True and False": K.to_pandas(),
    "0 and 1": K.to_pandas().astype(int),
    "marks and gaps": K.to_pandas().map({True: "X", False: np.nan}.get),
    "names in a column": K.to_pandas().rename_axis("name").reset_index(),
}


def written(context):
    ml.write_context(context, "table.cxt")
    return ml.read_context("table.cxt")


def pixels(figure):
    return figure._repr_mimebundle_()[0]["image/png"]


CALLS = {
    "Context": ml.Context,
    "LabelGraph": ml.LabelGraph,
    "concepts": ml.concepts,
    "Lattice": lambda x: ml.Lattice(x, 0.5),
    "fcfind": lambda x: list(ml.fcfind(x, ["hen"])),
    "fcfind_steps": lambda x: list(ml.fcfind_steps(x)),
    "far_first_order": lambda x: ml.fca.far_first_order(x, ["bat"]),
    "implications": ml.implications,
    "association_rules": lambda x: ml.association_rules(x, 0.25),
    "Exploration": lambda x: ml.Exploration(x).to_json(),
    "hasse_layout": ml.fca.hasse_layout,
    "hasse_diagram": lambda x: pixels(ml.hasse_diagram(x)),
    "write_context": written,
    "count_crossings": ml.count_crossings,
    "linear_arrangement_cost": ml.linear_arrangement_cost,
    "minimize_crossings": ml.minimize_crossings,
    "ordering_steps": lambda x: [step.drawing for step in ml.ordering_steps(x)],
    "fiedler_vector": lambda x: ml.fiedler_vector(x).objects.round(9).to_dict(),
    "spectral_embedding": lambda x: ml.spectral_embedding(x).labels.round(9).to_dict(),
    "barycenter_iteration": lambda x: next(ml.barycenter_iteration(x)).labels.round(9).to_dict(),
    "drawing_figure": lambda x: pixels(ml.drawing_figure(x)),
    "FCFindStepper": lambda x: ml.FCFindStepper(x).to_code(),
    "LatticeExplorer": lambda x: ml.LatticeExplorer(x).to_code(),
    "AttributeExplorer": lambda x: ml.AttributeExplorer(x).to_code(),
    "CrossingExplorer": lambda x: ml.CrossingExplorer(x).to_code(),
    "a context's exercise": lambda x: ml.exercise("concepts-by-hand", context=x).data,
    "a graph's exercise": lambda x: ml.exercise("crossings-by-hand", graph=x).data,
}


@pytest.mark.parametrize("name", CALLS)
def test_each_form_gives_what_the_context_gives(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = CALLS[name](K)
    assert [form for form, value in FORMS.items() if CALLS[name](value) != expected] == []
    with pytest.raises(TypeError, match="expected a"):
        CALLS[name]([[1, 0], [0, 1]])


def test_the_grid_leaves_out_no_public_function():
    def takes_one(value):
        first = next(iter(inspect.signature(value).parameters), "")
        return re.fullmatch("context|graph|lattice", first)

    public = {name: getattr(ml, name) for name in ml.__all__}
    callables = {n: v for n, v in public.items() if callable(v) and not n.endswith("Error")}
    records = {"Concepts", "Coordinates", "OrderingStep", "Rules", "Implications"}
    assert {name for name, value in callables.items() if takes_one(value)} - records <= CALLS.keys()


def test_conversions_keep_names_order_and_empty_lines():
    odd = ml.Context({2: [], (1, "a"): [0, "x"], "x": ["x"]}, ["unused", "x", 0])
    assert ml.Context(ml.LabelGraph(odd)) == ml.Context(odd.to_pandas()) == odd
    assert ml.LabelGraph(odd.to_pandas()) == ml.LabelGraph(odd)
    assert ml.Context(ml.LabelGraph({1: {"a": 2.5}, 2: {"a": 7}})) == ml.Context(
        {1: ["a"], 2: ["a"]}
    )


def test_a_table_that_could_be_misread_is_asked_about_everywhere():
    films = pd.DataFrame({"runtime": [162, 143], "War": [1, 0]}, ["Ran", "Ikiru"])
    for call in ml.concepts, ml.minimize_crossings:
        with pytest.raises(ml.InputError, match="runtime"):
            call(films)
