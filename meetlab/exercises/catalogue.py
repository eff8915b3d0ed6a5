"""Every exercise, in teaching order."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any, Literal, TypeVar

from meetlab.errors import InputError, check_choice

from ._problems import ENTRIES, LESSONS
from .notes import InNotebook, Note, table
from .problem import Entry, Exercise, Problem, Unanswered, Wrong

__all__ = ["Catalogue", "catalogue", "define", "exercise", "homework", "prose"]

_ENTRIES = {entry.name: entry for entry in sorted(ENTRIES, key=lambda entry: entry.lesson)}
_DEFINED: dict[str, Entry] = {}

Make = TypeVar("Make", bound=Callable[..., Problem])


@dataclass(frozen=True, repr=False)
class Catalogue(Note):
    """A table of exercises. `names` lists them in order."""

    names: tuple[str, ...]


def exercise(
    name: str, seed: int | str | None = None, *, points: float = 1, **options: Any
) -> Exercise:
    """Return an exercise from the `catalogue`, or one of your own (see `define`).

    Parameters
    ----------
    name
        Such as ``"meet-by-hand"``.
    seed
        A number or a student's name, from which the problem is generated. None gives the one in
        the lessons. A function to write is the same for every seed.
    points
        What `meetlab grade` gives for a right answer.
    **options
        Your own input, such as ``context=K``, or another ``size=``. An option that the exercise
        does not take is refused with a list of those that it does. A context or a graph may be the
        dict that makes one, with text or whole numbers as names. Each option but ``size`` is also
        in the exercise's `data`.

    Notes
    -----
    An input with no solution is refused with the reason. ``bound``, ``n_concepts``,
    ``n_duplicates`` and "beat-barycenter" rest on a short search, which uses only the given
    attributes, so a goal that is barely reachable may be refused. So is an input past these limits:

    - A family: 8 sets and 20 items; 5 sets for "similarity-by-hand", 40 for "fewest-rows", and 12
      items for "meet-backwards".
    - A context: 30 objects and 20 attributes; 9 objects in ``given``; 40 concepts in an answer.
    - A graph: 40 edges, or 100 for "beat-barycenter"; no weights, and no node without an edge.
    - A clustering: 30 people, 5 groups and 5 clusters.
    - Implications: 20, on 20 attributes.

    Examples
    --------
    >>> from meetlab import meet
    >>> ex = exercise("meet-by-hand", seed="Ada")
    >>> ex.check(meet(ex.F, ex.G))
    ✓ Correct: MEET by hand
    >>> ex.check(...).status
    'unanswered'
    """
    if os.environ.get("MEETLAB_STRICT"):
        # Scripts that set this variable treat exit status 0 as full marks, so ignoring it would
        # pass everyone.
        raise InputError("MEETLAB_STRICT cannot mark a notebook; unset it, and use meetlab grade")
    entries = _ENTRIES | _DEFINED
    if not isinstance(name, str) or name not in entries:
        close = " or ".join(map(repr, get_close_matches(str(name), entries, n=2)))
        advice = f"did you mean {close}?" if close else "meetlab.exercises.catalogue() lists them"
        raise InputError(f"there is no exercise named {name!r}; {advice}")
    return Exercise(entries[name], seed, points, **options)


def prose(name: str, question: str, *, points: float = 1) -> Exercise:
    """Return a question to answer in words. `meetlab grade` collects the answers for you to mark.

    >>> prose("why", "Why is every closure closed?").check("It gains no attribute.").status
    'written'
    """
    if not (isinstance(name, str) and isinstance(question, str)):
        raise TypeError('give a name and a question, as in prose("why", "Why is it closed?")')
    return Exercise(Entry(name, 0, "prose", name, partial(_in_words, question)), None, points)


def _in_words(question: str, _: object) -> Problem:
    def judge(answer: object) -> None:
        if not isinstance(answer, str):
            raise Wrong('Write your answer in quotes. Three quotes, `"""`, allow several lines.')
        if not answer.strip(" .\n"):
            raise Unanswered

    return Problem([question, InNotebook("Answer in words, in quotes.")], judge, [], [], "")


def homework(student: str = "", id: str = "") -> None:
    """Turn ``solution()`` off. `meetlab assign` writes this call into each student's copy.

    `meetlab grade` reads from the call whose notebook it is.
    """
    Exercise.shows_solution = False


def define(
    name: str, title: str, kind: Literal["by hand", "construct", "write"] = "by hand"
) -> Callable[[Make], Make]:
    """Return a decorator that makes a new kind of exercise known to `exercise`.

    The function takes a `random.Random`, from which it must draw all that varies, and returns a
    `Problem`. Its keyword-only parameters are the exercise's options. The answer to an exercise
    of the kind "write" is a function, whose name is the problem's `variable`; such a problem must
    be the same for every seed. Any other answer may hold numbers, text, collections, arrays, pandas
    tables, and meetlab's families, contexts, graphs, drawings, concepts and rules.

    >>> @define("double", "Double it")
    ... def double(rng):
    ...     n = rng.randint(10, 99)
    ...     return Problem(f"What is 2 × {n}?", lambda a: a == 2 * n, [], [], f"answer = {2 * n}")
    >>> exercise("double", seed="Ada").check(1).status
    'wrong'
    """
    if not (isinstance(name, str) and isinstance(title, str)):
        raise TypeError('give a name and a title, as in @define("my-exercise", "My exercise")')
    check_choice(kind, "kind", ["by hand", "construct", "write"])
    if name in _ENTRIES:
        raise InputError(f"meetlab has an exercise named {name!r}; choose another name")

    def register(make: Make) -> Make:
        _DEFINED[name] = Entry(name, 0, kind, title, make)
        return make

    return register


def catalogue(lesson: int | None = None) -> Catalogue:
    """List the exercises of one lesson, or of all.

    >>> catalogue(1).names
    ('meet-by-hand', 'meet-backwards', 'write-meet')
    """
    entries = [entry for entry in _ENTRIES.values() if lesson in (None, entry.lesson)]
    if not entries:
        raise InputError(
            f"must be from 1 to {len(LESSONS)}, or None, not {lesson!r}", argument="lesson"
        )
    rows = ([entry.lesson, entry.name, entry.kind, entry.title] for entry in entries)
    listed = table(["lesson", "name", "kind", "title"], rows)
    return Catalogue("Exercises", (listed,), tuple(entry.name for entry in entries))
