"""φ and ψ on plain sets of numbers, as FCFIND uses them. The closure of P is ψ(φ(P))."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, Self, TypeAlias

from meetlab.common.bits import members

from .context import Context

__all__ = ["Numbered", "Set", "phi", "psi"]

Set: TypeAlias = frozenset[int]


class Numbered(NamedTuple):
    """A context whose objects and attributes go by their positions, from 0."""

    context: Context
    objects: Set
    attributes: Set
    attributes_of: Callable[[int], Set]
    objects_with: Callable[[int], Set]

    @classmethod
    def of(cls, context: Context) -> Self:
        """Number a context. A row or a column becomes a set when it is first needed."""
        objects, attributes = list(range(len(context.objects))), range(len(context.attributes))
        row = cache(lambda o: frozenset(members(context.rows[o], attributes)))
        column = cache(lambda a: frozenset(members(context.columns[a], objects)))
        return cls(context, frozenset(objects), frozenset(attributes), row, column)


def phi(K: Numbered, P: Set) -> Set:
    """φ(P): the attributes that every object of P has."""
    return K.attributes.intersection(*map(K.attributes_of, P))


def psi(K: Numbered, A: Set) -> Set:
    """ψ(A): the objects that have every attribute of A."""
    return K.objects.intersection(*map(K.objects_with, A))
