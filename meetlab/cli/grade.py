"""``meetlab grade``: mark a folder of students' notebooks."""

import argparse
import sys
from pathlib import Path

from meetlab.errors import InputError

from .classroom import add_class, read_roster
from .options import given, whole_number
from .output import add_output, check_outputs, deliver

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
    add = parser.add_argument
    add("folder", metavar="HANDINS", type=Path, help="the class's folder or zip, or one hand-in")
    add_class(parser)
    add_output(parser, None)
    add("--feedback", metavar="DIR", type=Path, help="the folder for the students' pages")
    add("--jobs", metavar="N", type=whole_number, help="notebooks at once (default: one a core)")
    add("--timeout", metavar="SECONDS", type=float, help="for one cell (default: 30)")
    add("--memory", metavar="MB", type=whole_number, help="for one notebook (default: 2000)")


def run(args: argparse.Namespace) -> None:
    from meetlab.grading import grade

    check_outputs(args, "roster")
    table = next(iter(args.output), None)
    pages = args.feedback or (table and table.with_name(f"{table.stem}-feedback"))
    roster, options = read_roster(args), given(args, "timeout memory")
    print("This runs the students' code, with your rights.", file=sys.stderr)
    options |= {"table": table, "n_jobs": args.jobs or -1, "progress": sys.stderr.isatty()}
    grades = grade(args.folder, args.lesson, roster, **options)
    try:
        written = [file for path in args.output for file in [path, *grades.write(path)]]
    # The table may be locked by a spreadsheet, or the disk full. Print the marks, so none is lost.
    except (OSError, InputError):
        deliver([], None, grades.rows)
        raise
    if table:
        print(f"{grades}.", *dict.fromkeys([*written, pages]), sep="\n")
    else:
        deliver([], f"{grades}.", grades.rows)
    if pages:
        grades.write_feedback(pages)
