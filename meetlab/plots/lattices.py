"""The Hasse diagram as a figure."""

from typing import Any

from meetlab.fca import Context, Lattice
from meetlab.fca.line_diagram import LabelStyle
from meetlab.scenes.lattice.diagram import hasse_scene

from .notebook_figure import NotebookFigure
from .scene_figure import scene_figure

__all__ = ["hasse_diagram"]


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
    return scene_figure(hasse_scene(lattice, labels, top, caption, supports, positions), dark=dark)
