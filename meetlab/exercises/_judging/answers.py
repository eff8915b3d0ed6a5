"""Reading a student's answer in any reasonable form."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from numbers import Integral, Real
from typing import Any
from unicodedata import normalize

from meetlab.common.names import Name, name_key
from meetlab.errors import InputError
from meetlab.families import Family
from meetlab.families.notation import mode_for, parse_sets

from ..notes import literal
from ..problem import Wrong

_EMPTY_SIGNS = {"", *"∅⌀ØøΦφ"}


@contextmanager
def refusals() -> Iterator[None]:
    """Turn the core's refusal of a student's value into feedback."""
    try:
        yield
    except (InputError, TypeError) as error:
        raise Wrong(f"That cannot be read: {error!s:.300}.") from None


def as_family(answer: Any, items: Set[Name], most: int = 64) -> Family:
    """Read a family, from the paper's notation or from sets.

    The problem's `items` settle what the notation cannot: whether ab is one item or two.
    """
    by_text = {str(item): item for item in items}
    in_letters = isinstance(answer, str) and mode_for(items) == "letters"

    def meant(item: Name) -> Iterable[Name]:
        if isinstance(item, Set):
            raise Wrong("That has a set inside a set of the family. Take away a pair of brackets.")
        if item in items or not isinstance(item, str):
            return [item]
        if item in by_text:
            return [by_text[item]]
        # This turns the full-width letters of a Japanese keyboard into plain ones.
        text = normalize("NFKC", item)
        if text in by_text:
            return [by_text[text]]
        if text in _EMPTY_SIGNS:
            return []
        return text if in_letters or set(text) <= items else [item]

    with refusals():
        if isinstance(answer, str):
            answer = parse_sets(answer.replace("set()", "∅"), "words")
        elif isinstance(answer, set | list | tuple) and all(isinstance(s, str) for s in answer):
            in_letters, answer = mode_for(items) == "letters", [[s] for s in answer]
        family = Family({each for item in s for each in meant(item)} for s in Family(answer))
    if len(family) > most:
        raise Wrong(f"Use at most {most} sets, not {len(family)}.")
    return family


def as_list(answer: Any, wanted: str) -> list[Any]:
    """Read any collection; `wanted` describes it to a student who gave something else."""
    if isinstance(answer, str | bytes | Mapping) or not isinstance(answer, Iterable):
        empty = " (`{}` is a dict; the empty set is `set()`)" if isinstance(answer, dict) else ""
        raise Wrong(f"Expected {wanted}, not a value of type {type(answer).__name__}{empty}.")
    with refusals():
        return list(answer)


def as_set(answer: Any, wanted: str) -> set[Any]:
    """Read a collection of numbers or strings."""
    members = as_list(answer, wanted)
    for member in members:
        if not isinstance(member, str | Integral):
            raise Wrong(f"Expected {wanted}, but it holds a {type(member).__name__}.")
    return set(members)


def set_of(what: str, names: Iterable[Name]) -> str:
    """Describe a set of objects or attributes, with the first and third of `names` as example."""
    return f"a set of {what}, such as `{literal(set(islice(names, 0, 3, 2)))}`"


def as_objects(answer: Any, names: Iterable[Name] = (1, 2, 3)) -> set[Any]:
    """Read a set of objects. The problem's `names` serve as an example."""
    return as_set(answer, set_of("objects", names))


def as_attributes(answer: Any, names: Iterable[Name] = "abc") -> set[Any]:
    """Read a set of attributes. The problem's `names` serve as an example."""
    return as_set(answer, set_of("attributes", names))


def as_sets(answer: Any, wanted: str = "a set of frozensets") -> set[frozenset[Any]]:
    """Read a collection of sets."""
    return {frozenset(as_set(s, f"a set inside {wanted}")) for s in as_list(answer, wanted)}


def as_pair(answer: Any, wanted: str) -> list[Any]:
    """Read two things in order."""
    pair = as_list(answer, f"a pair {wanted}")
    if len(pair) != 2 or isinstance(answer, Set):
        raise Wrong(f"Expected a pair {wanted}.")
    return pair


def as_order(answer: Any, what: str, names: Sequence[Name] | None = None) -> list[Any]:
    """Read an order, which must list each of `names` once if they are given."""
    if isinstance(answer, Set):
        raise Wrong(f"A set has no order: give the {what} as a list.")
    order = as_list(answer, f"a list of {what}")
    members = as_set(order, f"a list of {what}")
    if names is not None and (members != set(names) or len(order) != len(names)):
        wanted = literal(sorted(names, key=name_key))
        raise Wrong(f"List each of the {what} {wanted} once, written just as they are here.")
    return order


def as_float(answer: Any) -> float:
    """Read a number, or a string such as "4/11"."""
    try:
        if isinstance(answer, Real | str) and not isinstance(answer, bool):
            answer = normalize("NFKC", answer) if isinstance(answer, str) else answer
            return float(Fraction(answer) if "/" in str(answer) else answer)
    except (ValueError, ArithmeticError):
        pass
    raise Wrong("Expected a number, such as `3` or `4 / 11`.")
