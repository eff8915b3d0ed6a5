"""The edges of a label graph as a cross table, where they can be edited."""

from meetlab.fca import Context
from meetlab.labels import OrderingStep

from ..lattice.cross_table import CrossTable
from ..scene import Scene
from .recording import BEFORE
from .words import number


def with_edge_table(scene: Scene, start: OrderingStep) -> Scene:
    """Put the table of a graph first in its scene, in the place of any starting drawing."""
    graph = start.graph
    context = Context.from_matrix(graph.matrix, graph.objects, graph.labels)
    weights = dict(zip(graph.edges, map(number, graph.matrix.data.tolist()), strict=True))
    table = CrossTable(
        context, graph.objects, None, weights if {*weights.values()} != {"1"} else {}
    )
    drawn = Scene("")
    table.draw(drawn)
    drawn.end_step("")
    opening = [placed for placed in scene.frames[0].kept if placed.panel != BEFORE]
    table_marks = [placed._replace(key=f"table {placed.key}") for placed in drawn.frames[0].kept]
    scene.frames[0].kept = opening + table_marks
    scene.columns = [[table.panel], *(c for c in scene.columns if c[0].name != BEFORE)]
    return scene
