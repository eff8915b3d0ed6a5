"""What questions and solutions have in common: tables, notation, and how to type an answer."""

from collections.abc import Collection, Iterable, Sequence, Set
from typing import Any

from meetlab.common.names import Name
from meetlab.families import Family
from meetlab.families.notation import mode_for
from meetlab.fca import Context
from meetlab.fca.concept import braced

from .._judging.answers import set_of
from ..notes import InNotebook, NoteTable, literal, table
from .samples import Rule, rows_of

FRACTION = InNotebook("Give a fraction, such as `4 / 11`.")
ROWS = "`rows` maps each object to its set of attributes, as in `{1: {'a', 'b'}, 2: {'a'}}`."


def in_full(names: Collection[Name]) -> str:
    """Print names in braces, with none left out."""
    return braced(names if isinstance(names, Sequence) else frozenset(names), len(names))


def cross_table(K: Context, **columns: Sequence[object]) -> NoteTable:
    """Show a context, with any further columns after its attributes."""
    lines = (
        [o, *("×" if a in row else "" for a in K.attributes), *(c[i] for c in columns.values())]
        for i, (o, row) in enumerate(rows_of(K).items())
    )
    return table(["object", *K.attributes, *columns], lines)


def notation(items: Set[Any]) -> InNotebook:
    """Say how to type a family of these items."""
    example = "{∅, a, bc}" if mode_for(items) == "letters" else '{∅, {milk}, {eggs, "green tea"}}'
    return InNotebook(
        f"Write a family as a string, such as `'{example}'`. Inside it, `{{}}` also means ∅."
    )


def family_code(F: Family) -> str:
    """Write a family as a student would type it."""
    if not all(isinstance(item, str) for item in F.items):
        return literal([set(members) for members in F])
    return f'"{F}"' if F.mode == "letters" else repr(str(F))


def arrow(rule: Rule) -> str:
    """Print a rule."""
    return " → ".join(map(in_full, rule))


def ask_for_set(what: str, names: Iterable[Name]) -> InNotebook:
    """Say how to type a set of these objects or attributes."""
    return InNotebook(f"Give {set_of(what, names)}.")


def ask_for_extents(names: Sequence[Name]) -> InNotebook:
    """Say how to type a list of sets of these objects."""
    example = [set(names[:3:2]), {names[1]}]
    return InNotebook(f"Give a list of sets of objects, such as `{literal(example)}`.")
