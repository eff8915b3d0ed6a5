"""Sending a command's table to the screen or to files, and its picture to files."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from meetlab.common.atomic import check_writable, replacing
from meetlab.errors import InputError
from meetlab.io.files import format_suffix
from meetlab.io.formats.delimited import write_delimited
from meetlab.io.table_writer import TABLE_SUFFIXES, write_table

from .options import add

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
#: A table, with its header first.
Rows: TypeAlias = Iterable[Sequence[object]]
Picture: TypeAlias = "Figure"


def add_output(parser: argparse.ArgumentParser, picture: str = "") -> None:
    """Add ``-o``. `picture` says what the command draws, if anything."""
    kinds = f"the table ({', '.join(TABLE_SUFFIXES)})"
    if picture:
        kinds += f" or {picture} ({', '.join(PICTURE_SUFFIXES)})"

    def output_path(text: str) -> Path:
        path = Path(text).expanduser()
        if format_suffix(path) in TABLE_SUFFIXES or (picture and is_picture(path)):
            return path
        raise argparse.ArgumentTypeError(f"cannot write {text!r}; the choices are {kinds}")

    help = f"write {kinds}; may be repeated"
    add(parser, "-o --output PATH", help, dest="paths", type=output_path, action="append")
    parser.set_defaults(paths=[])


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def check_outputs(args: argparse.Namespace) -> None:
    """Refuse, before any work is done, an output that cannot or must not be written."""
    read = vars(args).get("file") or vars(args).get("roster")
    for path in vars(args).get("paths", ()):
        if check_writable(path).exists():
            # On Windows, only opening a file shows that a spreadsheet has locked it.
            path.open("rb+").close()
            if read is not None and path.samefile(Path(read).expanduser()):
                raise InputError(f"{path} is the input; choose another name for the output")


def deliver(
    paths: list[Path],
    summary: str,
    rows: Callable[[], Rows],
    figure: Callable[[], Picture] | None = None,
) -> None:
    """Write each path. With none, print the table, and keep the summary out of its way."""
    if not paths:
        write_delimited(rows(), sys.stdout, "\t")
        sys.stdout.flush()
    for path in paths:
        if figure and is_picture(path):
            with replacing(path) as draft:
                figure().savefig(draft, dpi=150, bbox_inches="tight")
        else:
            write_table(rows(), path)
    if summary:
        print(summary, file=sys.stdout if paths else sys.stderr)
