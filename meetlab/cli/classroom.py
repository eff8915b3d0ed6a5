"""The lesson and the roster, which ``assign``, ``grade`` and ``worksheet`` take."""

import argparse
from pathlib import Path

import meetlab as ml
from meetlab.errors import InputError

from .options import READING, add, add_reading, given


def add_class(parser: argparse.ArgumentParser, lesson: str = "--lesson") -> None:
    holds = "a lesson's number, or your master notebook"
    required = {"required": True} if lesson.startswith("-") else {}
    add(parser, f"{lesson} N|NOTEBOOK", holds, type=_lesson, **required)
    add(parser, "--roster FILE", "the students' names, and maybe seeds")
    reading = add_reading(parser, "the roster")
    add(reading, "--name-column COLUMN", "the names' column, or two: A+B")
    add(reading, "--seed-column COLUMN", "default: seed, or else the names")


def _lesson(text: str) -> int | Path:
    return int(text) if text.isdecimal() else Path(text)


def read_roster(args: argparse.Namespace) -> "list[ml.grading.Student] | None":
    options = given(args, f"name_column seed_column {READING}")
    if args.roster is not None:
        return ml.grading.read_roster(args.roster, **options)
    for option in options:
        raise InputError("is for a roster; give --roster too", argument=option)
    return None
