"""Carrying a label graph's parts to and from networkx."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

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
) -> tuple[dict[Name, dict[Name, float]], list[Name]]:
    """Return each object's {label: weight}, and the labels, of a bipartite graph."""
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
    names = {node: node[1] if graph.graph.get(_TAGGED) else node for node in graph}
    labelled: dict[Name, dict[Name, float]] = {u: {} for u in distinct_names(objects, "objects")}
    if unknown := [u for u in labelled if u not in graph]:
        raise unknown_name(unknown[0], graph, "node")
    for u, v, attributes in graph.edges(data=True):
        if (u in labelled) == (v in labelled):
            raise InputError(f"the edge {(u, v)} must join an object to a label: remove it")
        own, label = (labelled[u], names[v]) if u in labelled else (labelled[v], names[u])
        own[label] = own.get(label, 0) + np.float64(attributes.get(weight, 1))
    labels = [name for node, name in names.items() if node not in labelled]
    return {names[u]: own for u, own in labelled.items()}, labels
