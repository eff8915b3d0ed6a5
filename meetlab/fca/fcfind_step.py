"""The record of one step of FCFIND."""

from typing import Literal, NamedTuple

from meetlab.common.display import html_table
from meetlab.common.names import Name

from .closure import Set
from .concept import Concept, braced
from .context import Context

__all__ = ["FCFindStep"]


class FCFindStep(NamedTuple):
    """One node of the set-enumeration tree, and what FCFIND did there.

    Attributes
    ----------
    kind
        ``"output"``: a concept is found. ``"duplicate"``: `witness` shows that it was found
        before. ``"skipped"``: tail(P) is already in the parent's extent. ``"near"``: a root that
        is never searched. ``"dropped"``: a call that the printed variant leaves out.
        A skipped or dropped node is never computed, so it carries its parent's sets.
    path, prev_extent, extent, candidates
        P, PrevExt, Ext and Cand, as tuples of names sorted by ≺.
    intent
        Int, in the order of the context's attributes.
    witness
        For a duplicate, the first object of Ext \\ PrevExt before tail(P); otherwise None.
    context, P, PrevExt, Ext, Int, Cand
        The context with its objects in the order ≺, and the same sets as positions in it.
    """

    kind: Literal["output", "duplicate", "skipped", "near", "dropped"]
    context: Context
    P: Set
    PrevExt: Set
    Ext: Set
    Int: Set
    Cand: Set

    @property
    def path(self) -> tuple[Name, ...]:
        return _named(self.P, self.context.objects)

    @property
    def prev_extent(self) -> tuple[Name, ...]:
        return _named(self.PrevExt, self.context.objects)

    @property
    def extent(self) -> tuple[Name, ...]:
        return _named(self.Ext, self.context.objects)

    @property
    def intent(self) -> tuple[Name, ...]:
        return _named(self.Int, self.context.attributes)

    @property
    def candidates(self) -> tuple[Name, ...]:
        return _named(self.Cand, self.context.objects)

    @property
    def witness(self) -> Name | None:
        is_duplicate = self.kind == "duplicate"
        return self.context.objects[min(self.Ext - self.PrevExt)] if is_duplicate else None

    @property
    def concept(self) -> Concept:
        """(Ext, Int)."""
        return Concept(frozenset(self.extent), frozenset(self.intent))

    def _shown(self) -> dict[str, str]:
        sets = {"P": self.path}
        if self.kind in ("output", "duplicate"):
            sets |= {"Ext": self.extent, "Int": self.intent}
        shown = {key: braced(names, 8) for key, names in sets.items()}
        return shown | ({"witness": str(self.witness)} if self.kind == "duplicate" else {})

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={text}" for key, text in self._shown().items())
        return f"FCFindStep({self.kind}, {fields})"

    def _repr_html_(self) -> str:
        shown = {"kind": self.kind} | self._shown()
        return html_table(list(shown), [list(shown.values())])


def _named(numbers: Set, names: tuple[Name, ...]) -> tuple[Name, ...]:
    return tuple([names[number] for number in sorted(numbers)])
