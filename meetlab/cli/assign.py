"""``meetlab assign``: make the students' copies of a master notebook."""

import argparse

import meetlab as ml

from .classroom import add_class, read_roster
from .options import add

SUMMARY = "make the students' copies of a homework"
DESCRIPTION = """\
Copy a notebook without your answers and outputs, and with solution() off.
With a roster, each student gets a copy with her seed and identity inside."""
EXAMPLES = """\
  meetlab assign 5 -o handout
  meetlab assign master.ipynb --roster class.csv -o handout"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_class(parser, "lesson")
    add(parser, "-o --output DIR", "default: handout", default="handout")


def run(args: argparse.Namespace) -> None:
    print(*ml.grading.assign(args.output, args.lesson, read_roster(args)), sep="\n")
