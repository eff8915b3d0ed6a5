"""Showing contexts, rules and sets of names in a question."""

from collections.abc import Collection, Mapping, Sequence

from meetlab.common.names import Name
from meetlab.fca import Context
from meetlab.fca.concept import braced

from ..notes import NoteTable, table
from .samples import Rule, rows_of

ROWS = "`rows` maps each object to its set of attributes, as in `{1: {'a', 'b'}, 2: {'a'}}`."


def in_full(names: Collection[Name]) -> str:
    """Print names in braces, with none left out."""
    return braced(names if isinstance(names, Sequence) else frozenset(names), len(names))


def cross_table(K: Context, **columns: Mapping[Name, object]) -> NoteTable:
    """Show a context, with any further columns after its attributes."""
    lines = (
        [o, *("×" if a in row else "" for a in K.attributes), *(c[o] for c in columns.values())]
        for o, row in rows_of(K).items()
    )
    return table(["object", *K.attributes, *columns], lines)


def arrow(rule: Rule) -> str:
    """Print a rule."""
    return " → ".join(map(in_full, rule))
