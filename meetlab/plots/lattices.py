"""The Hasse diagram as a figure."""

from typing import Any

from meetlab.fca import Context, Lattice
from meetlab.fca.line_diagram import ROOMY, LabelStyle, LineDiagram
from meetlab.scenes.lattice.diagram import Diagram, reading, typeset
from meetlab.scenes.scene import Panel, still

from .notebook_figure import NotebookFigure
from .scene_figure import scene_figure

__all__ = ["hasse_diagram"]

_CAPTIONED_WIDTH = 520


def hasse_diagram(
    lattice: Lattice | Context,
    labels: LabelStyle = "reduced",
    top: int | None = None,
    dark: bool = False,
    *,
    caption: bool = True,
    supports: bool | None = None,
    positions: Any = None,
) -> NotebookFigure:
    """Draw a lattice, with attributes above their concepts and objects below.

    Parameters
    ----------
    lattice : Lattice or Context
    labels : {"reduced", "full", "blank", "none"}
        "reduced" names each attribute at its highest concept and each object at its lowest.
        "full" writes out every extent and intent. "blank" draws boxes to fill in, where the
        reduced labels would be.
    top : int, optional
        Draw only this many concepts, those with the most objects. By default a lattice that is
        too large to draw shows its top part, and says so.
    dark : bool
        Draw for a dark slide.
    caption : bool
        Say above the diagram what it shows and how to read it.
    supports : bool, optional
        Count each concept's objects below it. By default, if the lattice is cut.
    positions : array, optional
        A row (x, y) for each concept drawn, in any unit, with up positive.

    Examples
    --------
    >>> from meetlab.datasets import load_planets
    >>> hasse_diagram(Lattice(load_planets())).savefig("planets.svg")
    """
    lattice = lattice if isinstance(lattice, Lattice) else Lattice(lattice)
    diagram = LineDiagram(lattice, typeset, labels, top, supports, positions)
    drawn = Diagram(diagram, diagram.picture(ROOMY).widened(_CAPTIONED_WIDTH * caption))
    panel = Panel("Hasse diagram", *drawn.picture.size)
    panel.keep(*drawn.skeleton())
    panel.keep(*(drawn.node(n, "kept-soft", "kept") for n in range(diagram.count)))
    scene = still(panel.name, reading(diagram, labels) if caption else "", [panel])
    return scene_figure(scene, dark=dark)
