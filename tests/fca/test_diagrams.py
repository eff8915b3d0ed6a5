import os
import re
import shutil
import subprocess
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.fca import hasse_layout
from meetlab.fca._layout.order import Order
from meetlab.fca._layout.search import draw
from meetlab.fca.line_diagram import RADIUS, LineDiagram
from meetlab.scenes.lattice.diagram import typeset
from tests.fca.drawings import TEXTBOOK, measured
from tests.fca.oracles import contexts, contranominal, random_context

PLANETS = ml.Lattice(ml.datasets.load_planets())
LONG = "Introduction to the Theory of Formal Languages and Automata, second edition (1979)"
AWKWARD = ml.Context(
    {
        "50% & $x_1": ["age ≥ 18", "a_b^c"],
        r"[x] {y} \input{z} ~ #1": ["a_b^c", '"q" <|> --'],
        "Ärger ß α ∅": ["age ≥ 18", "*\n\nb"],
        LONG: [""],
    }
)


def words(figure):
    return [artist.get_text() for artist in figure.artists if hasattr(artist, "get_text")]


@given(contexts(), st.none() | st.integers(1, 12))
def test_a_layout_is_a_true_drawing_of_the_top_part(K, most):
    L = ml.Lattice(K)
    layout = hasse_layout(L, most)
    shown = min(most or len(L), len(L))
    covers = [pair for pair in L.covers if pair[0] < shown]
    assert layout.left_out == len(L) - shown
    assert sorted(c for row in layout.layers for c in row) == list(range(shown))
    assert [edge[:2] for edge in layout.edges] == covers
    for depth, row in enumerate(layout.layers):
        assert all(layout.layer[c] == depth for c in row)
        assert all(layout.x[b] - layout.x[a] > 0.999 for a, b in pairwise(row))
    y = layout.positions[:, 1]
    assert all(y[lower] < y[upper] for lower, upper in covers)
    crossings, _, collisions = measured(layout.positions, covers)
    assert (layout.crossings, collisions) == (crossings, 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_planar_lattice_is_drawn_without_crossings(seed):
    intervals = np.hstack([np.tri(6), np.tri(6).T])
    rng = np.random.default_rng(seed)
    K = ml.Context.from_matrix(rng.permutation(rng.permutation(intervals), axis=1))
    assert hasse_layout(ml.Lattice(K)).crossings == 0


@pytest.mark.parametrize("n", [2, 3, 4])
def test_a_cube_is_symmetric_and_made_of_parallelograms(n):
    L = ml.Lattice(contranominal(n))
    points = hasse_layout(L).positions.round(6)
    assert measured(points, L.covers)[1] == n
    assert {(x, y) for x, y in points} == {(round(points[:, 0].max() - x, 6), y) for x, y in points}


def test_the_same_lattice_is_drawn_the_same_way():
    first, second = (draw(Order(len(PLANETS), PLANETS.covers)) for _ in range(2))
    assert (first == second).all()


def test_the_textbook_lattices_beat_dimdraw(data):
    lattices = [ml.Lattice(ml.read_context(data / "contexts" / f"{name}.cxt")) for name in TEXTBOOK]
    figures = [measured(hasse_layout(L).positions, L.covers) for L in lattices]
    assert (np.sum(figures, axis=0) <= (361, 120, 0)).all(), figures


def test_a_thousand_concepts_get_a_place_each():
    layout = hasse_layout(ml.Lattice(contranominal(11)), 1000)
    assert len(np.unique(layout.positions, axis=0)) == 1000


@pytest.mark.parametrize("labels", ["reduced", "full", "blank"])
@pytest.mark.parametrize("K", [AWKWARD, PLANETS.context, random_context(12, 6, 0.5)], ids=repr)
def test_no_label_covers_another_or_a_node(K, labels):
    centres, drawn, size = LineDiagram(ml.Lattice(K), typeset, labels).picture()
    boxes = [(np.array([one.x, one.y]), np.array([one.width, one.height]) / 2) for one in drawn]
    for (a, half_a), (b, half_b) in combinations(boxes, 2):
        assert (abs(a - b) >= half_a + half_b).any()
    for middle, half in boxes:
        assert (half <= middle).all()
        assert (middle + half <= size).all()
        assert (np.hypot(*np.maximum(abs(centres - middle) - half, 0).T) >= RADIUS).all()


@pytest.mark.parametrize("labels", ["reduced", "full"])
def test_a_figure_names_everything(labels):
    drawn = " ".join(words(ml.hasse_diagram(PLANETS, labels)))
    assert all(name in drawn for name in (*PLANETS.context.objects, *PLANETS.context.attributes))
    assert (drawn.count("Mercury") == 1) == (labels == "reduced")


def test_long_names_and_long_lists_wrap_and_are_not_cut():
    names = [LONG * 5, "x" * 400, *(f"{n} {LONG}" for n in range(25))]
    drawn = words(ml.hasse_diagram(ml.Context(dict.fromkeys(names, ("a",))), caption=False))
    assert "".join(drawn).replace(" ", "") == "a" + ",".join(names).replace(" ", "")


def test_a_handout_has_no_caption_and_blanks_to_fill_in():
    assert words(ml.hasse_diagram(PLANETS, "blank", caption=False)) == []
    assert PLANETS.to_tikz("blank").count("dotted") == 12
    counted = words(ml.hasse_diagram(PLANETS, "none", caption=False, supports=True))
    assert list(map(int, counted)) == [len(concept.extent) for concept in PLANETS.concepts]


def test_what_is_left_out_is_said():
    iceberg, large = ml.Lattice(PLANETS.context, 4), ml.Lattice(contranominal(7))
    for L, says in (iceberg, "An iceberg: the 7 concepts"), (large, "only the top part"):
        caption = " ".join(words(ml.hasse_diagram(L)))
        assert says in caption
        assert says in L.to_tikz()
        assert "objects at or below" not in caption


def test_own_positions_keep_their_shape():
    own = hasse_layout(PLANETS).positions * (3, 2)
    own[1] += 0.25
    found = re.findall(r"\(c\d+\) at \((.*?), (.*?)\)", PLANETS.to_tikz(positions=own))
    drawn, own = np.array(found, float) - np.array(found[0], float), own - own[0]
    assert np.allclose(drawn, own * drawn[-1, 1] / own[-1, 1], atol=0.2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda places: places[1:], "each of 16 concepts"),
        (lambda places: dict(enumerate(places)), "of numbers"),
        (lambda places: places * np.nan, "of numbers"),
        (lambda places: -places, "up is positive"),
        (lambda places: places * (0, 1), "one place"),
    ],
)
def test_positions_that_are_no_diagram_are_refused(change, message):
    with pytest.raises(ml.InputError, match=message):
        ml.hasse_diagram(PLANETS, positions=change(hasse_layout(PLANETS).positions))


def test_a_cross_table_in_latex_has_the_crosses():
    rows = re.findall(r"(?m)^\{(\w+)\} & (.*) \\\\", PLANETS.context.to_latex())
    assert [name for name, _ in rows] == list(PLANETS.context.objects)
    crosses = [["times" in cell for cell in row.split("&")] for _, row in rows]
    assert crosses == PLANETS.context.to_matrix().tolist()


@pytest.mark.parametrize("package", ["", "tikz"])
def test_pdflatex_compiles_it(package, tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no pdflatex on PATH")
    parts = [K.to_latex() for K in (AWKWARD, ml.Context({}), ml.Context({"a": []}))]
    if package:
        parts = [PLANETS.context.to_latex(), PLANETS.to_tikz("full")]
        parts += [ml.Lattice(AWKWARD).to_tikz(labels) for labels in ("reduced", "full", "blank")]
        parts += [ml.Lattice(AWKWARD, 2).to_tikz(), ml.Lattice(ml.Context({})).to_tikz()]
    preamble = r"\documentclass{article}" + rf"\usepackage{{{package}}}" * bool(package)
    body = "\n\n".join([preamble, r"\begin{document}", *parts, r"\end{document}"])
    (tmp_path / "handout.tex").write_text(body, "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "handout"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    log = (tmp_path / "handout.log").read_text("latin-1")
    assert "Missing character" not in log
    assert "Overfull" not in log or not package


def test_any_sign_compiles_and_a_long_table_stays_on_its_pages(tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no pdflatex on PATH")
    codes = [*range(0xA1, 0xC0), *range(0x2010, 0x2060), *range(0x2190, 0x27C0), 0x1F600]
    signs = [sign for sign in map(chr, codes) if not sign.isalpha()]
    names = ["".join(signs[start::200]) for start in range(200)]
    K = ml.Context({name: ["a′", "✓"] for name in names})
    wide = ml.Context({n: range(40) for n in range(80)}).to_latex()
    assert wide.count(r"$\times$") == 80 * 40
    body = "\n\n".join([K.to_latex(), wide, ml.Lattice(K.restrict(names[:9])).to_tikz()])
    start = r"\documentclass{article}\usepackage{tikz}\begin{document}"
    (tmp_path / "long.tex").write_text(f"{start}\n{body}\\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "long"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert r"Overfull \vbox" not in run.stdout


@pytest.mark.parametrize("n", [3, 8, 40])
def test_a_chain_is_straight_and_an_antichain_is_one_row(n):
    assert set(hasse_layout(ml.Lattice(ml.Context({i: range(i) for i in range(n)}))).x) == {0}
    layout = hasse_layout(ml.Lattice(ml.Context({i: [i] for i in range(n)})))
    assert list(map(len, layout.layers)) == [1, n, 1]


@given(contexts(5), st.integers(0, 2), st.integers(0, 2))
def test_reduced_labels_give_each_concept_however_the_lattice_is_cut(K, min_extent, min_intent):
    assume(len(ml.concepts(K, min_extent, min_intent)))
    L = ml.Lattice(K, min_extent, min_intent=min_intent)
    labels = LineDiagram(L, lambda names: (list(names), 10), supports=False).picture().labels
    found = list(L.concepts)
    for concept in found:
        above = [
            one for one in labels if one.is_above and found[one.concept].extent >= concept.extent
        ]
        below = [
            one
            for one in labels
            if not one.is_above and found[one.concept].extent <= concept.extent
        ]
        assert {name for one in above for name in one.lines} == concept.intent
        assert {int(name) for one in below for name in one.lines} == concept.extent
