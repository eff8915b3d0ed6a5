"""An answer as JSON, so that it can be judged in another process without running any of it."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from pkgutil import resolve_name
from typing import Any

import numpy as np

__all__ = ["MOST_VALUES", "from_json", "to_json"]

MOST_VALUES = 100_000

# How to take each kind of value apart and build it again. The first kind that fits is used.
# Classes from heavy modules are given by name, so that checking an answer does not import them.
_KINDS: dict[str, tuple[Any, Callable[[Any], Iterable[Any]], Any]] = {
    "...": (type(...), lambda _: (), lambda: ...),
    "Fraction": (Fraction, Fraction.as_integer_ratio, Fraction),
    "Decimal": (Decimal, lambda number: [str(number)], Decimal),
    "array": (np.ndarray, lambda array: [array.tolist()], np.array),
    "Series": ("pandas.Series", lambda s: (s.tolist(), s.index), "pandas:Series"),
    "DataFrame": (
        "pandas.DataFrame",
        lambda frame: (list(frame.itertuples(index=False)), frame.index, frame.columns),
        "pandas:DataFrame",
    ),
    "Family": ("meetlab.Family", lambda family: [family.sets], "meetlab:Family"),
    "Context": (
        "meetlab.Context",
        lambda K: ({o: K.intent({o}) for o in K.objects}, K.attributes),
        "meetlab:Context",
    ),
    "LabelGraph": (
        "meetlab.LabelGraph",
        lambda graph: (graph.matrix.toarray(), graph.objects, graph.labels),
        "meetlab:LabelGraph.from_matrix",
    ),
    "Drawing": ("meetlab.Drawing", lambda d: (d.objects, d.labels, d.crossings), "meetlab:Drawing"),
    "Concept": ("meetlab.Concept", iter, "meetlab:Concept"),
    "Implication": ("meetlab.Implication", iter, "meetlab:Implication"),
    "AssociationRule": ("meetlab.AssociationRule", iter, "meetlab:AssociationRule"),
    "dict": (Mapping, lambda mapping: mapping.items(), lambda *pairs: dict(pairs)),
    "frozenset": (frozenset, iter, lambda *members: frozenset(members)),
    "set": (Set, iter, lambda *members: set(members)),
    "tuple": (tuple, iter, lambda *members: members),
    "list": (Iterable, iter, lambda *members: list(members)),
}


def to_json(answer: object, exhaust: bool = False) -> str:
    """Write plain data, tables or meetlab's values. Anything else is a TypeError.

    An iterator is read only with `exhaust`, since that uses it up.

    >>> from meetlab import Family
    >>> from_json(to_json([{1}, (Fraction(1, 3), Family("{ab}"))]))
    [{1}, (Fraction(1, 3), {ab})]
    """
    count = 0

    def plain(value: Any) -> Any:
        nonlocal count
        count += 1 + (len(value) if isinstance(value, str) else 0)
        if count > MOST_VALUES:
            raise TypeError(f"it has more than {MOST_VALUES:,} values and characters")
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, bool | str):
            return value
        if isinstance(value, Real) and not isinstance(value, Fraction):
            return int(value) if isinstance(value, Integral) else float(value)
        if exhaust or not isinstance(value, Iterator):
            names = {f"{c.__module__.split('.')[0]}.{c.__name__}" for c in type(value).__mro__}
            for name, (kind, parts, _) in _KINDS.items():
                if kind in names if isinstance(kind, str) else isinstance(value, kind):
                    return [name, *map(plain, parts(value))]
        raise TypeError(f"it holds a value of type {type(value).__name__}")

    try:
        return json.dumps(plain(answer))
    except (RecursionError, ValueError) as error:
        raise TypeError(f"it is too large or too deeply nested ({error!s:.80})") from None


def from_json(text: str) -> Any:
    """Build the answer that `to_json` wrote."""

    def built(value: Any) -> Any:
        if not isinstance(value, list):
            return value
        build = _KINDS[value[0]][2]
        return (resolve_name(build) if isinstance(build, str) else build)(*map(built, value[1:]))

    return built(json.loads(text))
