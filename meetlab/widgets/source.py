"""Writes values as Python source, for `to_code`."""

import pickle
from collections.abc import Iterator, Mapping, Set
from math import inf, isfinite
from textwrap import indent
from typing import Self

import numpy as np

from meetlab.common.bits import members
from meetlab.common.names import name_key
from meetlab.errors import LimitError
from meetlab.families import Family
from meetlab.fca import Context

__all__ = ["Call", "Writer"]

_LINE = 84


class Call:
    """A call to be written as source, such as ``Call("ml.datasets.load_films")``."""

    def __init__(self, function: str, /, *values: object, **named: object) -> None:
        self.function = function
        self.parts = [("", value) for value in values] + [(f"{k}=", v) for k, v in named.items()]

    def unless_empty(self, **named: object) -> Self:
        """Add the arguments that are not None, False or empty."""
        self.parts += [(f"{k}=", v) for k, v in named.items() if v or type(v) in (int, float)]
        return self


class Writer:
    """Writes expressions that need only `ml`, and raises LimitError past about `room` characters.

    >>> Writer().source(Call("ml.FCFindStepper", Context({1: {"a"}}), far=(np.int64(1),)))
    "ml.FCFindStepper(ml.Context({1: ['a']}, ['a']), far=(1,))"
    """

    def __init__(self, room: float = inf) -> None:
        self.room = room

    def source(self, value: object) -> str:
        """Write a value. One that has no literal, such as a date, is written as its pickle.

        An iterator of (key, value) is written as a dict, and is read only as far as there is room.
        """
        match value:
            case np.ndarray() | np.number() | np.str_() | np.bool_():
                return self.source(value.tolist())
            case float() if not isfinite(value):
                return f"float('{value}')"
            case str() | bytes() | int() | float() | None:
                self._need(len(literal := repr(value)) + 2)
                self.room -= len(literal) + 2
                return literal
            case Call():
                return _bracketed(f"{value.function}(", self.arguments(value), ")")
            case Context():
                rows = ([*members(row, value.attributes)] for row in value.rows)
                table = zip(value.objects, rows, strict=True)
                return self.source(Call("ml.Context", table, list(value.attributes)))
            case Family():
                return self.source(Call("ml.Family", [sorted(one, key=name_key) for one in value]))
            case Mapping():
                # Counting items is much quicker than writing families that turn out not to fit.
                self._need(3 * sum(F.total_items for F in value.values() if isinstance(F, Family)))
                return self.source(iter(value.items()))
            case Iterator():
                items = [f"{self.source(key)}: {self.source(one)}" for key, one in value]
                return _bracketed("{", items, "}")
            case Set():
                return self.source(Call("frozenset", sorted(value, key=name_key)))
            case list():
                return _bracketed("[", [*map(self.source, value)], "]")
            case tuple() if type(value) is tuple:
                return _bracketed("(", [*map(self.source, value)], ",)" if len(value) == 1 else ")")
        return self.source(Call("__import__('pickle').loads", pickle.dumps(value)))

    def arguments(self, call: Call) -> list[str]:
        """Write each argument of a call."""
        return [name + self.source(value) for name, value in call.parts]

    def _need(self, characters: int) -> None:
        if characters > self.room:
            raise LimitError("the data is too large")


def _bracketed(opening: str, items: list[str], closing: str) -> str:
    """Put items on one line if they fit. Otherwise lists fill their lines, and others take one."""
    flat = ", ".join(items)
    if len(opening + flat) <= _LINE and "\n" not in flat:
        return opening + flat + closing
    lines = [f"{items[0]},"]
    for item in items[1:]:
        if opening in ("[", "(") and len(lines[-1] + item) < _LINE and "\n" not in lines[-1] + item:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n".join([opening, indent("\n".join(lines), "    "), closing[-1]])
