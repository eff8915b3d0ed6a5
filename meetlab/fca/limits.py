"""How large a context, an enumeration and a lattice may be."""

# A cell is stored as a bit in its row and one in its column: 1 GB in all.
MAX_CELLS = 4_000_000_000
MAX_FCFIND_CONCEPTS = 250_000  # fcfind returns sets of names, at a few kB a concept
MAX_CONCEPTS = 2_000_000
MAX_CONCEPT_BYTES = 500_000_000
# Roughly the most operations on 64-bit words in a search for all concepts.
MAX_WORK = 10_000_000_000
MAX_IMPLICATIONS = 100_000
# The next two are a few seconds' work each, in the units of _bulk/basis.py and _bulk/stability.py.
MAX_BASIS_WORK = 34_000_000
MAX_STABILITY_STEPS = 6_000_000
MAX_RULES = 1_000_000  # also the limit on frequent sets
MAX_UNASKED_SETS = 100_000  # the sets that an exploration may visit between two questions
MAX_UNASKED_WORK = 70_000_000  # roughly, the objects that those sets may have in all
MAX_COVERS = 10_000_000
MAX_GRAPH_CONCEPTS = 100_000
MAX_LAYOUT_CONCEPTS = 1_000
