"""The lesson and the roster, which ``assign``, ``grade`` and ``worksheet`` take."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from meetlab.errors import InputError

from .options import add_reading, given

if TYPE_CHECKING:
    from meetlab.grading import Student


def add_class(parser: argparse.ArgumentParser, lesson: str = "--lesson") -> None:
    required: dict[str, Any] = {"required": True} if lesson.startswith("-") else {}
    parser.add_argument(
        lesson,
        metavar="N|NOTEBOOK",
        type=lambda text: int(text) if text.isdecimal() else Path(text),
        help="a lesson's number, or your master notebook",
        **required,
    )
    parser.add_argument("--roster", metavar="FILE", help="the students' names, and maybe seeds")
    reading = add_reading(parser, "the roster")
    reading.add_argument("--name-column", metavar="COLUMN", help="the names' column, or two: A+B")
    reading.add_argument("--seed-column", metavar="COLUMN", help="default: seed, or else the names")


def read_roster(args: argparse.Namespace) -> "list[Student] | None":
    from meetlab.grading import read_roster

    options = given(args, "name_column seed_column encoding sheet delimiter header")
    if args.roster is not None:
        return read_roster(args.roster, **options)
    for option in options:
        raise InputError("is for a roster; give --roster too", argument=option)
    return None
