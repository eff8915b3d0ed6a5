"""``meetlab export``: write the lessons as a static site."""

import argparse
import sys
from functools import partial

import meetlab as ml

from .options import add, add_yes_or_no, given

SUMMARY = "write the lessons as web pages that need no Python"
DESCRIPTION = """\
Run the lessons, write them to DIR as web pages, and print the path of the index page, which shows
index.ipynb, or else the start page, or else the first lesson. The lessons are your working ones,
in this folder or in ./meetlab-lessons, or else meetlab's own.

Each notebook runs in its own folder, on this Python, and a cell may take ten minutes. If one
fails, the site stays as it was. Files that a page links to are copied; other notebooks are not.

Files that an earlier export wrote (see .meetlab-files.json) are replaced or removed, so always
export the whole course. Any other file, or a page that you edited, is kept."""
EXAMPLES = """\
  meetlab export site
  meetlab export site --live
  meetlab export site --lessons course
  meetlab export site --lessons course/05-concepts.ipynb extra.ipynb"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] DIR [--lessons PATH ...] [--live] [--no-solutions] [--jobs N]"
    add(parser, "folder DIR", "the folder to write to")
    lessons = "notebooks, or folders of them, in the order of the site"
    add(parser, "--lessons PATH", lessons, nargs="+", action="extend", default=[])
    add(parser, "--live", "add JupyterLite, which runs the lessons in a browser")
    solutions = "publish answers and worked solutions (default: except those of homework)"
    add_yes_or_no(parser, "--solutions", solutions)
    add(parser, "--jobs N", "lessons to run at once (default: one a core); 1 runs them in order")


def run(args: argparse.Namespace) -> None:
    tell, options = partial(print, file=sys.stderr), given(args, "lessons live solutions")
    print(ml.site.export_site(args.folder, n_jobs=args.jobs or -1, tell=tell, **options))
