"""Carrying a label graph's parts to and from networkx."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from scipy.sparse import coo_array, csr_array

from meetlab.common.names import Name, distinct_names, unknown_name
from meetlab.common.sparse import row_numbers
from meetlab.errors import InputError, Remedy

if TYPE_CHECKING:
    import networkx as nx

# This graph attribute marks a networkx graph whose nodes are (side, name) pairs.
_TAGGED = "nodes_tagged_by_side"


def networkx_graph(
    matrix: csr_array, objects: Sequence[Name], labels: Sequence[Name]
) -> "nx.Graph":
    """Return the bipartite graph whose edge weights are `matrix`."""
    import networkx as nx

    graph = nx.Graph()
    if not set(objects).isdisjoint(labels):
        graph.graph[_TAGGED] = True
        objects = [("object", name) for name in objects]
        labels = [("label", name) for name in labels]
    graph.add_nodes_from(objects, bipartite=0)
    graph.add_nodes_from(labels, bipartite=1)
    edges = zip(row_numbers(matrix), matrix.indices, matrix.data.tolist(), strict=True)
    graph.add_weighted_edges_from((objects[i], labels[j], weight) for i, j, weight in edges)
    return graph


def networkx_parts(
    graph: "nx.Graph", objects: Iterable[Name] | None, weight: str | None
) -> tuple[coo_array, list[Name], list[Name]]:
    """Return the matrix, the objects and the labels of a bipartite graph."""
    if not hasattr(graph, "nodes"):
        raise TypeError(f"expected a networkx graph, not {type(graph).__name__}")
    if objects is None:
        sides = dict(graph.nodes(data="bipartite"))
        if not set(sides.values()) <= {0, 1}:
            raise InputError(
                "say which nodes are the objects",
                Remedy("list them with {}", "objects"),
                "set every node's 'bipartite' attribute to 0 (an object) or 1 (a label)",
            )
        objects = [node for node, side in sides.items() if side == 0]
    row = {node: i for i, node in enumerate(distinct_names(objects, "objects"))}
    for node in row:
        if node not in graph:
            raise unknown_name(node, graph, "node")
    column = {node: j for j, node in enumerate(node for node in graph if node not in row)}
    rows, columns, weights = [], [], []
    for u, v, attributes in graph.edges(data=True):
        if (u in row) == (v in row):
            raise InputError(f"the edge {(u, v)} must join an object to a label: remove it")
        rows.append(row[u if u in row else v])
        columns.append(column[v if u in row else u])
        weights.append(attributes.get(weight, 1))
    matrix = coo_array((weights, (rows, columns)), shape=(len(row), len(column)), dtype=float)
    if graph.graph.get(_TAGGED):
        return matrix, [node[1] for node in row], [node[1] for node in column]  # type: ignore[index]
    return matrix, list(row), list(column)
