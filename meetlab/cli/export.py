"""``meetlab export``: write the lessons as a static site."""

import argparse
from pathlib import Path

SUMMARY = "write the lessons as web pages that need no Python"
DESCRIPTION = "Write the lessons to DIR as web pages, and print the path of the index page."
EXAMPLES = "  meetlab export site"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the folder to write to")


def run(args: argparse.Namespace) -> None:
    from meetlab.site import export_site

    print(export_site(args.folder.expanduser()))
