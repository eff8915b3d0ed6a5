"""``meetlab worksheet``: write the by-hand exercises for printing, and their key."""

import argparse

import meetlab as ml

from .classroom import add_class, read_roster
from .options import add, given

SUMMARY = "write the by-hand exercises for printing, and their key"
DESCRIPTION = """\
Write a web page to print, on which each student of the roster has a sheet of
their own problems. The answer key goes beside it, as NAME-key.html."""
EXAMPLES = """\
  meetlab worksheet --lesson 5 --roster class.csv -o sheets.html
  meetlab worksheet --lesson homework.ipynb --constructions"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_class(parser)
    add(parser, "--constructions", "also set the exercises that construct")
    add(parser, "-o --output PATH", "default: worksheet.html", default="worksheet.html")


def run(args: argparse.Namespace) -> None:
    roster, options = read_roster(args), given(args, "constructions progress")
    print(*ml.grading.write_worksheets(args.output, args.lesson, roster, **options), sep="\n")
