"""What a kernel reports to the grader."""

import json
import os
from collections.abc import Iterable
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from meetlab.exercises import Exercise
from meetlab.exercises.notes import Block, Code, NoteTable, table

Seed: TypeAlias = int | str | None

#: The environment variable that names the file of a kernel's reports.
REPORTS = "MEETLAB_REPORTS"


def report(**event: Any) -> None:
    """Add a line to the file of reports, which outlasts a crash of the kernel."""
    with Path(os.environ[REPORTS]).open("a", encoding="ascii") as file:
        file.write(f"{json.dumps(event)}\n")


def as_seed(value: object) -> Seed:
    """Return a value as a seed that JSON can hold, or None if it is no seed."""
    if isinstance(value, Integral) and abs(int(value)) < 10**100:
        return int(value)
    return value[:1000] if isinstance(value, str) and value.strip() else None


def fingerprint(exercise: Exercise) -> str:
    """Return what two exercises share only if they set the same problem."""
    return sha256(ascii((exercise.name, exercise.question().blocks)).encode()).hexdigest()


def dump_blocks(blocks: Iterable[Block]) -> list[Any]:
    """Write the blocks of a note for JSON."""
    return [vars(block) if isinstance(block, Code | NoteTable) else str(block) for block in blocks]


def load_blocks(dumped: Iterable[Any]) -> tuple[Block, ...]:
    """Read what `dump_blocks` wrote."""

    def load(block: Any) -> Block:
        if isinstance(block, str):
            return block
        if "text" in block:
            return Code(str(block["text"]))
        return table(block["rows"][0], block["rows"][1:])

    return tuple(map(load, dumped))
