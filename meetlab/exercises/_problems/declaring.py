"""Declaring meetlab's own exercises. Each is named after its function, with hyphens."""

from collections.abc import Callable, Mapping
from functools import partial, wraps
from inspect import Parameter, Signature
from random import Random
from typing import Any, NamedTuple, TypeAlias

from meetlab.common.names import listing
from meetlab.errors import InputError, as_count

from ..problem import Entry, Problem

#: The module of each lesson's exercises, from lesson 1.
LESSONS = (
    "meet",
    "similarity",
    "crossings",
    "spectral",
    "concepts",
    "fcfind",
    "search",
    "finale",
    "rules",
    "exploration",
)
ENTRIES: list[Entry] = []
#: Stands for the reader of an option that an instructor may leave out of her input.
OPTIONAL = None

Make: TypeAlias = Callable[..., Problem]
# A reader takes an option's value and name, and returns the value in the form that is used.
Reader: TypeAlias = Callable[[Any, str], Any] | None


class Sizes(NamedTuple):
    """The values that ``size=`` may have. With no `usual` one, the exercise chooses."""

    least: int
    most: int
    usual: int | None


class _Unsuitable(Exception):
    """The random input would make a poor problem."""


def redraw_unless(is_suitable: object) -> None:
    """Start the exercise's function again, on the next random numbers, if its input is poor."""
    if not is_suitable:
        raise _Unsuitable


def read_options(readers: Mapping[str, Reader], options: Mapping[str, Any]) -> dict[str, Any]:
    """Read an instructor's input, if she gave any. It needs each option that has a reader."""
    given = {name: options[name] for name in readers if options.get(name) is not None}
    needed = {name: read for name, read in readers.items() if read and given}
    if lacking := [f"{name}=" for name in needed if name not in given]:
        raise InputError(f"{next(iter(given))}= needs {listing(lacking)} too")
    return given | {name: read(given[name], name) for name, read in needed.items()}


def _enter(kind: Any, title: str, make: Make) -> Make:
    lesson = LESSONS.index(make.__module__.rpartition(".")[2]) + 1
    ENTRIES.append(Entry(make.__name__.replace("_", "-"), lesson, kind, title, make))
    return make


def _seeded(kind: str, title: str, sizes: Sizes, **readers: Reader) -> Callable[[Make], Make]:
    """Declare an exercise on a random input, or on an instructor's own.

    `readers` names the options that make up her input. The exercise's function takes a `Random`,
    the size, and then each option's value: None if it was not given, and unread if `OPTIONAL`.
    """

    def declare(pose: Make) -> Make:
        @wraps(pose)
        def make(rng: Random, size: object = None, **options: Any) -> Problem:
            if size is not None and (named := [o for o in readers if options.get(o) is not None]):
                raise InputError(f"size= is for a random problem; give either it or {named[0]}=")
            given = read_options(readers, options)
            n = sizes.usual if size is None else as_count(size, "size", sizes.least, sizes.most)
            while True:
                try:
                    return pose(rng, n, *map(given.get, readers))
                except _Unsuitable:
                    continue

        taken = [Parameter(name, Parameter.KEYWORD_ONLY) for name in (*readers, "size")]
        vars(make)["__signature__"] = Signature(taken)
        return _enter(kind, title, make)

    return declare


by_hand, construct = partial(_seeded, "by hand"), partial(_seeded, "construct")


def write(title: str) -> Callable[[Make], Make]:
    """Declare an exercise whose answer is a function."""
    return partial(_enter, "write", title)
