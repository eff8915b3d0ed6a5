"""What a kernel reports to the grader, as JSON, which the gradebook stores too."""

import json
import os
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from meetlab.exercises import Exercise
from meetlab.exercises.notes import Code, NoteTable

Seed: TypeAlias = int | str | None

#: The environment variable that names the file of a kernel's reports.
REPORTS = "MEETLAB_REPORTS"
# Names and headers are trimmed, so none of them is this key.
_CLASS = " class"


def report(**event: Any) -> None:
    """Add a line to the file of reports, which outlasts a crash of the kernel."""
    with Path(os.environ[REPORTS]).open("a", encoding="ascii") as file:
        file.write(f"{dumps(event)}\n")


def as_seed(value: object) -> Seed:
    """Return a value as a seed that JSON can hold, or None if it is no seed."""
    if isinstance(value, Integral) and abs(int(value)) < 10**100:
        return int(value)
    return value[:1000] if isinstance(value, str) and value.strip() else None


def fingerprint(exercise: Exercise) -> str:
    """Return what two exercises share only if they set the same problem."""
    return sha256(ascii((exercise.name, exercise.question().blocks)).encode()).hexdigest()


def dumps(value: object) -> str:
    """Write a value as JSON. A dataclass is written as its fields and the name of its class."""
    return json.dumps(value, default=lambda own: {_CLASS: type(own).__name__, **vars(own)})


def loads(text: bytes, *more: type) -> Any:
    """Read what `dumps` wrote, with tuples for lists. It may hold blocks, and `more` classes."""
    classes = {kind.__name__: kind for kind in (dict, Code, NoteTable, *more)}

    def built(fields: dict[str, Any]) -> Any:
        kind = classes[fields.pop(_CLASS, "dict")]
        return kind(**{name: _tuples(value) for name, value in fields.items()})

    return json.loads(text, object_hook=built)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
