"""The Hasse diagram as a figure."""

from matplotlib.figure import Figure

from meetlab.fca import Context, Lattice
from meetlab.scenes.lattice.diagram import LabelStyle, hasse_scene

from .scene_figure import scene_figure

__all__ = ["hasse_diagram"]


def hasse_diagram(
    lattice: Lattice | Context,
    labels: LabelStyle = "reduced",
    top: int | None = None,
    dark: bool = False,
) -> Figure:
    """Draw a lattice, with attributes above their concepts and objects below.

    Parameters
    ----------
    lattice : Lattice or Context
    labels : {"reduced", "full"}
        "reduced" names each attribute at its highest concept and each object at its lowest.
        "full" writes out every extent and intent, and counts what ten lines do not hold.
    top : int, optional
        Draw only this many concepts, those with the most objects. By default a lattice that is
        too large to draw shows its top part, and says so.
    dark : bool
        Draw for a dark slide.

    Examples
    --------
    >>> from meetlab.datasets import load_planets
    >>> hasse_diagram(Lattice(load_planets())).savefig("planets.svg")
    """
    lattice = Lattice(lattice) if isinstance(lattice, Context) else lattice
    return scene_figure(hasse_scene(lattice, labels, top), dark=dark)
