import re
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import spearmanr

import meetlab as ml
from meetlab.datasets import load_davis, make_label_graph
from meetlab.errors import InputError, LimitError
from meetlab.labels import METHODS
from meetlab.plots import drawing_figure
from meetlab.scenes.crossing import run as crossing_run
from meetlab.scenes.crossing.columns import Columns
from meetlab.widgets.controls import Event, Upload

ODD_GRAPHS = {
    "empty": ml.LabelGraph({}),
    "no labels": ml.LabelGraph({"a": [], "b": []}),
    "no objects": ml.LabelGraph({}, labels=["a"]),
    "one label": ml.LabelGraph({1: ["a"], 2: ["a"]}),
    "isolated": ml.LabelGraph({"u": ["b"], "x": [], "v": ["a"]}, labels=["a", "z", "b"]),
    "same names": ml.LabelGraph({"a": ["b"], "b": ["a", "c"], None: ["c"]}, labels=["c", "a", "b"]),
    "markup": ml.LabelGraph({"</script><b>": ["$x^$"], "a&b": ["x", "$x^$"], "": ["x"]}),
    "extreme": ml.LabelGraph({1: {"a": 1e-9, "b": 1e9}, 2: {"a": 1e12}, 3: {"b": 0.1, "a": 2}}),
    "large, no edges": ml.LabelGraph({n: [] for n in range(40)}),
    "large, one row": ml.LabelGraph({"a": range(400)}),
}


def random_graph(seed, weights=(1,), shape=(5, 4)):
    rng = np.random.default_rng(seed)
    matrix = rng.choice(weights, shape) * (rng.random(shape) < 0.5)
    names = ([f"{side}{n}" for n in range(count)] for side, count in zip("ol", shape, strict=True))
    return ml.LabelGraph.from_matrix(matrix, *names)


def brute_crossings(graph, objects, labels):
    edges = zip(graph.edges, graph.matrix.data, strict=True)
    ends = [(objects.index(u), labels.index(a), weight) for (u, a), weight in edges]
    return sum(w * x for (u, a, w), (v, b, x) in combinations(ends, 2) if (u - v) * (a - b) < 0)


def shown(widget, step=None):
    return {p.key: p.mark for p in widget._scene.marks_at(widget.step if step is None else step)}


def drawn_order(marks, side, panel="Now"):
    names = [mark for key, mark in marks.items() if key.startswith(f"{panel} {side} names")]
    return tuple(mark.tip or mark.text for mark in sorted(names, key=lambda mark: mark.at[1]))


def drawn_orders(marks, panel="Now"):
    return drawn_order(marks, "objects", panel), drawn_order(marks, "labels", panel)


def error_of(widget):
    return " ".join(control["error"] for control in widget._controls).strip()


def move(widget, side, name, places):
    key = f"handle {side} {name!r}"
    widget._handle_mark({"mark": key, "dy": places * shown(widget)[key].action.nudge[1]})


def test_the_example_sticks_short_of_the_optimum():
    widget = ml.CrossingExplorer(step=-1)
    assert widget.drawing.crossings > ml.minimize_crossings(widget.graph, "exact").crossings
    assert "seen before" in widget.caption
    assert "from sweep 2" in widget.caption


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("fixed", [None, "objects", "labels"])
def test_every_step_counts_and_marks_what_it_draws(method, fixed):
    for seed in range(3):
        graph = random_graph(seed)
        widget = ml.CrossingExplorer(graph, method, fixed=fixed)
        for step in range(widget.n_steps):
            marks = shown(widget, step)
            count = brute_crossings(graph, *drawn_orders(marks))
            assert marks["Now title"].text.split()[1] == str(count)
            assert len(marks["Now crossings"].at) == 2 * count
            assert drawn_orders(marks, "Before") == (graph.objects, graph.labels)
        assert widget.drawing == ml.minimize_crossings(graph, method, fixed=fixed)
        assert drawn_orders(marks) == (widget.drawing.objects, widget.drawing.labels)


def test_crossing_dots_lie_on_two_edges():
    marks = shown(ml.CrossingExplorer())
    x1, y1, x2, y2 = np.reshape(marks["Now edges 4"].at, (-1, 4)).T
    for x, y in np.reshape(marks["Now crossings"].at, (-1, 2)):
        assert (abs(y1 + (y2 - y1) * (x - x1) / (x2 - x1) - y) < 0.3).sum() >= 2


@pytest.mark.parametrize("method", ["barycenter", "median"])
@pytest.mark.parametrize("weights", [(1,), (1, 2, 3), (0.5, 1.5)])
def test_arithmetic_and_answers_match_the_drawing(method, weights):
    checked = 0
    for seed in range(6):
        graph = random_graph(seed, weights)
        table, widget = graph.to_pandas(), ml.CrossingExplorer(graph, method)
        for step, frame in enumerate(widget._scene.frames):
            for prompt, choices, _ in frame.questions:
                (right,) = [choice.label for choice in choices if choice.right]
                assert len({choice.label for choice in choices}) == len(choices) > 1
                assert all(choice.reason for choice in choices if not choice.right)
                name = re.search(r"\b[ol]\d", prompt)[0]
                own, other = drawn_orders(shown(widget, step))[:: 1 if name[0] == "o" else -1]
                if "Where" in prompt:
                    assert right == f"Position {own.index(name) + 1}"
                    continue
                row = (table if name[0] == "o" else table.T).loc[name, list(other)]
                if set(row) - {0, 1}:
                    assert prompt.endswith(", ".join(f"{w:g}" for w in row if w) + ".")
                copies = np.repeat(range(1, len(other) + 1), (2 * row).astype(int))
                expected = np.mean(copies) if method == "barycenter" else np.median(copies)
                assert float(right) == pytest.approx(expected, abs=0.0051)
                if sum_ := re.search(r"is (\(.*) [=≈]", frame.caption):
                    top, bottom = (part.strip("()").split(" + ") for part in sum_[1].split(" / "))
                    total = sum(np.prod([Fraction(n) for n in term.split("×")]) for term in top)
                    assert total / sum(map(Fraction, bottom)) == pytest.approx(expected)
                checked += 1
    assert checked > 40


def test_a_question_does_not_show_its_answer():
    frame = ml.CrossingExplorer()._scene.frames[2]
    assert frame.questions[0].prompt == "What is the barycenter of Shrek?"
    assert any("Shrek" in placed.mark.tip for placed in frame.flashed)
    assert not any("Shrek" in placed.mark.tip + placed.mark.text for placed in frame.previewed)
    reasons = {choice.label: choice.reason for choice in frame.questions[0].choices}
    assert "sum" in reasons["9"]


def test_sifting_shows_the_cost_of_each_place():
    graph = random_graph(1, (1, 2))
    widget = ml.CrossingExplorer(graph, "sifting", step=1)
    first, *others = graph.objects
    costs = [
        brute_crossings(graph, (*others[:place], first, *others[place:]), graph.labels)
        for place in range(5)
    ]
    margin = [mark.text for key, mark in shown(widget).items() if key.startswith("costs")]
    assert margin == ["cost", *map(str, costs)]
    (question,) = widget._scene.frames[1].questions
    for label, right, _ in question.choices:
        assert right == (costs[int(label.split()[1]) - 1] == min(costs))


def test_the_fiedler_plot_follows_the_steps():
    graph = make_label_graph(14, 6, seed=3)
    widget = ml.CrossingExplorer(graph, fiedler=True)
    values, seen = ml.fiedler_vector(graph).objects.round(10), set()
    for step in range(widget.n_steps):
        marks = shown(widget, step)
        rho = spearmanr(range(14), values[list(drawn_order(marks, "objects"))]).statistic
        seen.add(words := marks["fiedler"].text)
        assert float(words.split()[-1].replace("−", "-")) == pytest.approx(rho, abs=0.0051)
    assert len(seen) > 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("graph", ODD_GRAPHS.values(), ids=ODD_GRAPHS)
def test_odd_graphs_open(graph):
    for method in METHODS:
        widget = ml.CrossingExplorer(graph, method, fiedler=True, predict=True, step=-1)
        assert widget.drawing == ml.minimize_crossings(graph, method)
        assert not re.search(r"\bnan\b", repr(widget._scene.frames))
    widget.figure().draw_without_rendering()
    drawing_figure(graph).draw_without_rendering()
    if crossing_run.is_small(graph):
        assert ml.CrossingExplorer(graph, play=True).drawing.objects == graph.objects


def test_davis_shows_every_name_in_full():
    davis = load_davis()
    widget = ml.CrossingExplorer(davis, "auto", step=-1)
    assert {*davis.objects, *davis.labels} <= {mark.text for mark in shown(widget).values()}
    assert shown(widget)["Now title"].text == "After: 605 crossings"


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="LabelGraph"):
        ml.CrossingExplorer([["a", "b"]])
    for play in False, True:
        with pytest.raises(InputError, match="method"):
            ml.CrossingExplorer(method="best", play=play)
        with pytest.raises(InputError, match="fixed"):
            ml.CrossingExplorer(fixed="left", play=play)
    with pytest.raises(LimitError, match="play=False"):
        ml.CrossingExplorer(make_label_graph(100), play=True)


def test_reshuffling_is_seeded_and_spares_the_fixed_side():
    runs = []
    for _ in range(2):
        widget, starts = ml.CrossingExplorer(fixed="labels"), []
        for _ in range(3):
            widget._handle(Event("reshuffle"))
            starts.append(drawn_orders(shown(widget), "Before"))
        runs.append(starts)
    assert runs[0] == runs[1]
    assert len(set(starts)) == 3
    assert {labels for _, labels in starts} == {widget.graph.labels}


def test_a_refused_upload_or_method_keeps_the_picture():
    widget = ml.CrossingExplorer(play=True)
    rows = "".join(f"{name},{label}\n" for name, label in make_label_graph(300).edges)
    widget._handle(Event("upload", Upload("g.csv", f"object,label\n{rows}".encode())))
    widget._handle(Event("import apply"))
    assert len(widget.graph.objects) == 300
    assert "Now matrix" in shown(widget)
    script = widget._script
    widget._handle(Event("method", "exact"))
    assert "auto" in error_of(widget)
    widget._handle(Event("upload", Upload("g.gr", b"nonsense")))
    assert "g.gr" in error_of(widget)
    assert widget._script == script


def test_playing_counts_each_move_and_can_reach_the_optimum():
    graph = random_graph(4, (1, 2))
    drawings = [(o, a) for o in permutations(graph.objects) for a in permutations(graph.labels)]
    best = min(drawings, key=lambda orders: brute_crossings(graph, *orders))
    widget = ml.CrossingExplorer(graph, play=True)
    board = [p.mark.text for p in widget._scene.marks_at(0) if p.panel == "Scores" and p.mark.text]
    barycenter = ml.minimize_crossings(graph, "barycenter").crossings
    assert board[3:] == [
        "Barycenter",
        str(barycenter),
        "Optimum",
        str(brute_crossings(graph, *best)),
    ]
    for side, order in zip(("objects", "labels"), best, strict=True):
        for place, name in enumerate(order):
            move(widget, side, name, place - getattr(widget.drawing, side).index(name))
            orders = drawn_orders(shown(widget), "Your drawing")
            assert orders == (widget.drawing.objects, widget.drawing.labels)
            assert f"has {brute_crossings(graph, *orders)} weighted" in widget.caption
    assert orders == best
    assert widget.caption.endswith("reach the optimum.")


def test_a_game_keeps_its_moves_and_solves_once(monkeypatch):
    widget = ml.CrossingExplorer(play=True, fixed="labels")
    monkeypatch.setattr("meetlab.scenes.crossing.game.Optimum.of", None)
    assert not any(key.startswith("handle labels") for key in shown(widget))
    move(widget, "objects", "Alien", 99)
    mine = widget.drawing
    assert mine.objects[-1] == "Alien"
    widget._handle(Event("method", "median"))
    assert widget.drawing == mine
    widget._handle(Event("play", True))
    assert widget.drawing == mine
    widget._handle(Event("reshuffle"))
    assert widget.drawing != mine
    assert not error_of(widget)


def test_an_unproved_optimum_is_called_best_known():
    widget = ml.CrossingExplorer(random_graph(0, shape=(18, 18)), play=True)
    texts = {mark.text for mark in shown(widget).values()}
    assert "Best known" in texts
    assert "Optimum" not in texts


def test_the_matrix_shows_each_edge_in_its_place():
    graph = make_label_graph(50, 8)
    drawing = ml.minimize_crossings(graph)
    (bitmap,) = (one for one in drawing_figure(graph, drawing).artists if hasattr(one, "get_array"))
    expected = graph.to_pandas().loc[list(drawing.objects), list(drawing.labels)]
    assert np.array_equal(bitmap.get_array()[..., 3] > 0, expected > 0)


@pytest.mark.parametrize("method", ["barycenter", "sifting", "auto"])
def test_a_large_graph_is_summarized(method):
    graph = make_label_graph(400, 30)
    widget = ml.CrossingExplorer(graph, method, step=-1, fiedler=True)
    assert widget.drawing == ml.minimize_crossings(graph, method)
    assert f"{widget.drawing.crossings:,}" in widget.caption
    assert widget.n_steps <= 26
    assert len(widget._script) < 300_000


def test_a_run_that_is_cut_says_so(monkeypatch):
    monkeypatch.setattr(crossing_run, "MOST_WORK", 5_000)
    graph = make_label_graph(400, 30)
    widget = ml.CrossingExplorer(graph, step=-1)
    assert "is cut in sweep" in widget.caption
    objects, labels = widget.drawing.objects, widget.drawing.labels
    assert f"{ml.count_crossings(graph, objects, labels):,}" in widget.caption


def test_a_slow_proof_waits_until_it_is_asked_for():
    widget = ml.CrossingExplorer(load_davis(), play=True)
    assert "Best known" in {mark.text for mark in shown(widget).values()}
    widget._handle(Event("prove"))
    assert {"Optimum", "605"} <= {mark.text for mark in shown(widget).values()}
    assert "prove" not in [row["name"] for row in widget._controls]


def test_a_short_side_wraps_its_names_and_leaves_room_for_the_other():
    labels = ["weekly homework", "has a final exam"]
    graph = ml.LabelGraph({f"Graph Theory {n}": [labels[n % 2]] for n in range(20)})
    assert not any("…" in mark.text for mark in shown(ml.CrossingExplorer(graph)).values())


def test_the_drawing_to_hand_in_stays_the_students_when_the_game_is_unticked():
    ex = ml.exercise("beat-barycenter")
    widget = ml.CrossingExplorer(ex.graph, play=True)
    widget._handle(Event("play", False))
    assert widget.drawing == ml.minimize_crossings(ex.graph, "barycenter")
    widget._handle(Event("play", True))
    for side, order in zip(["objects", "labels"], ex.solution().answer, strict=True):
        for place, name in enumerate(order):
            move(widget, side, name, place - getattr(widget.drawing, side).index(name))
    widget._handle(Event("play", False))
    assert ex.check((widget.drawing.objects, widget.drawing.labels))
    widget._handle(Event("reshuffle"))
    assert widget.drawing == ml.minimize_crossings(ex.graph, "barycenter", widget.start)


def test_a_reshuffle_can_be_undone_with_the_moves_made_before_it():
    widget = ml.CrossingExplorer(play=True)
    move(widget, "objects", "Alien", 2)
    mine, start = widget.drawing, widget.start
    for event in "reshuffle", "reshuffle", "undo":
        widget._handle(Event(event))
        assert widget.drawing != mine
    widget._handle(Event("undo"))
    assert (widget.drawing, widget.start) == (mine, start)


@pytest.mark.parametrize("method", METHODS)
def test_no_question_or_feedback_shows_rounding_error(method):
    path = ml.LabelGraph({n: [f"l{n}", f"l{n + 1}"] for n in (3, 0, 2, 4, 1)})
    frames = ml.CrossingExplorer(path, method)._scene.frames
    assert not re.search(r"\de[-−]1\d", repr([(f.caption, f.questions) for f in frames]))


def test_weights_small_values_and_japanese_can_be_read():
    long = "A title that is far too long to stand on one line beside its node"
    graph = ml.LabelGraph(
        {long: {"アクション": 0.5, "Science Fiction": 12}, "Ran": {"アクション": 7}}
    )
    texts = {placed.mark.text for placed in ml.CrossingExplorer(graph)._scene.marks_at(0)}
    assert {"アクション", "0.5", "12", "7"} <= texts
    view = Columns(graph, (160, 160), 0, (100, 100), (0, 0))
    for value in -0.0007, -0.00007, -1e-12, -0.0123:
        written = view.score("objects", 0, value).text.replace("−", "-")
        assert float(written) == pytest.approx(value, rel=0.05)
