"""The edges of a label graph as a cross table, where they can be edited."""

from meetlab.fca import Context
from meetlab.labels import LabelGraph

from ..lattice.cross_table import CrossTable
from .words import number


def edge_table(graph: LabelGraph) -> CrossTable:
    """Return the table, with weights in place of crosses unless all are 1."""
    context = Context.from_matrix(graph.matrix, graph.objects, graph.labels)
    weights = dict(zip(graph.edges, map(number, graph.matrix.data.tolist()), strict=True))
    return CrossTable(context, weights=weights if {*weights.values()} != {"1"} else {})
