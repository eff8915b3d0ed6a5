"""``meetlab grade``: mark a folder of students' notebooks."""

import argparse
import sys
from pathlib import Path

import meetlab as ml
from meetlab.errors import InputError

from .classroom import add_class, read_roster
from .options import add, given
from .output import add_output, deliver

SUMMARY = "mark students' notebooks (this runs their code)"
DESCRIPTION = """\
Run each hand-in, and give the points of each exercise that it answers rightly.
With -o grades.csv, each student also gets a page in grades-feedback/. A later
run keeps the other rows, and all that you have typed into the table.

This runs students' code with your rights. The limits stop accidents, but this
is no sandbox: use an account or a container that holds nothing of value."""
EXAMPLES = """\
  meetlab grade handins --lesson 5 -o grades.csv
  meetlab grade handins --lesson homework.ipynb --roster class.csv -o grades.xlsx"""


def configure(parser: argparse.ArgumentParser) -> None:
    add(parser, "folder HANDINS", "the class's folder or zip, or one hand-in", type=Path)
    add_class(parser)
    add_output(parser)
    add(parser, "--feedback DIR", "the folder for the students' pages")
    add(parser, "--jobs N", "notebooks at once (default: one a core)")
    add(parser, "--timeout SECONDS", "for one cell (default: 30)")
    add(parser, "--memory MB", "for one notebook (default: 2000)")


def run(args: argparse.Namespace) -> None:
    table = next(iter(args.paths), None)
    pages = args.feedback or (table and table.with_name(f"{table.stem}-feedback"))
    roster = read_roster(args)
    print("This runs the students' code, with your rights.", file=sys.stderr)
    options = given(args, "timeout memory progress")
    options |= {"table": table, "n_jobs": args.jobs or -1}
    grades = ml.grading.grade(args.folder, args.lesson, roster, **options)
    try:
        written = [file for path in args.paths for file in [path, *grades.write(path)]]
    # The table may be locked by a spreadsheet, or the disk full. Print the marks, so none is lost.
    except (OSError, InputError):
        deliver([], "", grades.rows)
        raise
    if table:
        print(f"{grades}.", *dict.fromkeys([*written, pages]), sep="\n")
    else:
        deliver([], f"{grades}.", grades.rows)
    if pages:
        grades.write_feedback(pages)
