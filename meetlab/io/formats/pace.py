"""The two-layer graphs of the PACE 2024 challenge (``.gr``)."""

import re

from meetlab import labels as graphs
from meetlab.common.names import plural

from ..files import File, check_size

NUMBER = "([0-9]{1,12})"
PROBLEM = re.compile(rf"p\s+ocr\s+{NUMBER}\s+{NUMBER}\s+{NUMBER}(\s+[0-9]+)?")
EDGE = re.compile(rf"{NUMBER}\s+{NUMBER}")


def parse(file: File) -> "graphs.LabelGraph":
    """Read ``p ocr A B E`` and the edges. Vertices 1 to A are the labels, the rest the objects."""
    stripped = enumerate(map(str.strip, file.text.split("\n")), 1)
    lines = [(number, line) for number, line in stripped if line and line[0] != "c"]
    first, line = lines[0] if lines else (1, "")
    if not (problem := PROBLEM.fullmatch(line)):
        raise file.error("expected 'p ocr' and the counts of labels, objects and edges", line=first)
    n_labels, n_objects, n_edges = map(int, problem.groups()[:3])
    last = n_labels + n_objects
    check_size(file.name, rows=last)
    # A fourth number is the cutwidth, and an order of all vertices then precedes the edges.
    edges = lines[1 + (last if problem[4] else 0) :]
    labels: dict[int, list[int]] = {vertex: [] for vertex in range(n_labels + 1, last + 1)}
    for number, line in edges:
        edge = EDGE.fullmatch(line)
        label, vertex = sorted(map(int, edge.groups())) if edge else (0, 0)
        if not 1 <= label <= n_labels < vertex <= last:
            cause = f"an edge must join one of 1 to {n_labels} to one of {n_labels + 1} to {last}"
            raise file.error(f"{cause}, unlike {line[:40]!r}", line=number)
        labels[vertex].append(label)
    if len(edges) != n_edges:
        raise file.error(f"expected {plural(n_edges, 'edge')}, but {len(edges)} follow", line=first)
    return graphs.LabelGraph(labels, labels=range(1, n_labels + 1))
