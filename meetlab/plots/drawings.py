"""A drawing of a label graph as a figure."""

from matplotlib.figure import Figure

from meetlab.labels import LabelGraph
from meetlab.labels.drawing import Start, start_step
from meetlab.scenes.crossing.recording import drawing_scene

from .scene_figure import scene_figure

__all__ = ["drawing_figure"]


def drawing_figure(graph: LabelGraph, drawing: Start = None, dark: bool = False) -> Figure:
    """Draw a label graph with its crossings marked, or a large one as its reordered matrix.

    Parameters
    ----------
    graph : LabelGraph
    drawing : Drawing or (objects, labels), optional
        The order of each side; by default the graph's own.
    dark : bool
        Draw for a dark slide.

    Examples
    --------
    >>> from meetlab import minimize_crossings
    >>> from meetlab.datasets import load_davis
    >>> davis = load_davis()
    >>> drawing_figure(davis, minimize_crossings(davis)).savefig("davis.svg")
    """
    return scene_figure(drawing_scene(start_step(graph, drawing)), dark=dark)
