"""How large a context, an enumeration and a lattice may be."""

MAX_CELLS = 4_000_000_000  # a bit each, by rows and by columns: 1 GB
MAX_FCFIND_CONCEPTS = 250_000  # these come as sets of names, a few kB each
MAX_CONCEPTS = 2_000_000
MAX_CONCEPT_BYTES = 500_000_000
MAX_WORK = 10_000_000_000  # word operations, roughly, in a search for all concepts
MAX_IMPLICATIONS = 100_000
MAX_RULES = 1_000_000  # and as many frequent sets
MAX_UNASKED_SETS = 100_000  # that an exploration passes between two questions
MAX_COVERS = 10_000_000
MAX_GRAPH_CONCEPTS = 100_000
MAX_LAYOUT_CONCEPTS = 1_000
