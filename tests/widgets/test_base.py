"""What all widgets share, without a browser."""

import subprocess
import sys
import warnings
from collections import Counter

import nbformat
import numpy as np
import pytest
from ipywidgets.widgets.widget import _instances
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from PIL import Image

import meetlab as ml
from meetlab.common.display import MIME_TYPE
from meetlab.notebook.running import run_notebooks
from meetlab.plots.scene_figure import scene_figure
from meetlab.scenes.marks import image
from meetlab.scenes.scene import Scene
from meetlab.widgets.controls import Event

NAMES = ["</script><b>", "$x^$", "a&b", "東京タワー"]


def test_step_stays_in_range():
    widget = ml.MeetExplorer()
    for given, kept in ((-1, 9), (99, 9), (-99, 0), (3, 3)):
        widget.step = given
        assert widget.step == kept
    assert repr(widget) == "<MeetExplorer: MEET of 2 sets with 2 sets, step 3 of 9>"


def test_the_display_falls_back_on_a_picture():
    data, _ = ml.MeetExplorer()._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in data


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89")]
)
def test_figures_save_with_names_as_typed(tmp_path, caplog, suffix, start):
    figure = ml.MeetExplorer([NAMES], [NAMES], step=1).figure()
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # matplotlib warns of a missing glyph
        figure.savefig(tmp_path / f"figure.{suffix}")
    assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(start)
    assert set(NAMES) <= {one.get_text() for one in figure.artists if hasattr(one, "get_text")}
    assert "findfont" not in caplog.text


def test_a_bitmap_has_its_first_row_at_the_top():
    scene = Scene("Red over blue", 100)
    scene.keep(image(0, 0, 720, 100, np.array([[[255, 0, 0]], [[0, 0, 255]]], np.uint8)))
    scene.end_step("")
    canvas = FigureCanvasAgg(scene_figure(scene))
    canvas.draw()
    colours = [tuple(pixel[:3]) for pixel in np.asarray(canvas.buffer_rgba())[:, 300].tolist()]
    assert colours.index((255, 0, 0)) < colours.index((0, 0, 255))


def test_a_gif_has_a_frame_for_each_step(tmp_path):
    widget = ml.MeetExplorer()
    widget.to_gif(tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == widget.n_steps
    with pytest.raises(ml.InputError, match="0 to 9"):
        widget.to_gif(tmp_path / "none.gif", steps=[10])
    with pytest.raises(ml.InputError, match="seconds"):
        widget.to_gif(tmp_path / "none.gif", seconds=-1)
    assert [path.name for path in tmp_path.iterdir()] == ["run.gif"]


def test_the_score_belongs_to_one_input():
    widget = ml.FCFindStepper(step=2)
    widget.answers = {"1.0": True, "2.0": False}
    widget._handle(Event("lattice", True))
    assert (widget.score, widget.step) == ((1, 2), 2)
    widget._handle(Event("cell", ("4", "a")))
    assert (widget.score, widget.step) == ((0, 0), 0)


def test_closing_or_failing_leaves_no_widget_registered():
    before = set(_instances)
    ml.FCFindStepper().close()
    with pytest.raises(ValueError):
        ml.MeetExplorer("{ab", "{c}")
    assert set(_instances) == before


def test_importing_meetlab_loads_nothing_heavy():
    code = "import sys, meetlab; print({'numpy', 'matplotlib', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_figure_has_whole_panels():
    widget = ml.FCFindStepper(ml.datasets.load_planets(), lattice=True, step=-1)
    drawn = Counter(text.get_text() for text in widget.figure().findobj(Text))
    assert drawn >= Counter(p.mark.text for p in widget._scene.marks_at(widget.step) if p.mark.text)


def test_a_saved_figure_says_once_how_to_get_a_font(tmp_path, monkeypatch):
    for module in "plots.fonts", "plots.scene_figure":
        monkeypatch.setattr(f"meetlab.{module}.font_families", lambda: ["DejaVu Sans"])
    widget = ml.MeetExplorer([["東京", "京都"]], [["京都"]], step=1)
    with warnings.catch_warnings(record=True, action="always") as caught:
        widget._repr_mimebundle_()
        assert caught == []
        widget.figure().savefig(tmp_path / "step.png")
    [warning] = caught
    assert "pip install matplotlib-fontja" in str(warning.message)


def test_a_cells_result_shows_before_matplotlib_loads_and_is_saved_with_its_picture(tmp_path):
    spy = """
import sys, meetlab as ml
loaded = []
def note(message):
    loaded.append("matplotlib" in sys.modules)
    return message
get_ipython().display_pub.register_hook(note)
"""
    sources = [
        spy + "ml.MeetExplorer(step=2)",
        "print(loaded[0], _.step)",
        "display(ml.MeetExplorer(), display_id=True).update(ml.MeetExplorer(step=2))",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    run_notebooks({tmp_path / "new.ipynb": notebook})
    [result], [printed], [updated] = (cell.outputs for cell in notebook.cells)
    assert printed.text == "False 2\n"
    for output in result, updated:
        assert output.data["image/png"]
        assert output.metadata[MIME_TYPE]["run"]["step"] == 2
