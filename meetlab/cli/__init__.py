"""The ``meetlab`` command.

Each command is a module with ``configure(parser)`` and ``run(args)``. They reach the library
through its lazy names, so that ``--help`` loads nothing heavy.
"""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from meetlab import __version__
from meetlab.errors import InputError

from . import assign, concepts, crossings, export, grade, lab, rules, search, similarity, worksheet
from .options import as_flags

COMMANDS = {
    "lab": lab,
    "similarity": similarity,
    "crossings": crossings,
    "concepts": concepts,
    "rules": rules,
    "search": search,
    "export": export,
    "assign": assign,
    "grade": grade,
    "worksheet": worksheet,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 1 for bad input, 2 for bad arguments."""
    words = list(sys.argv[1:] if argv is None else argv)
    parser, commands = _parsers()
    if words[:1] == ["lab"]:
        own, passed = lab.split_arguments(words[1:])
        args = parser.parse_args(["lab", *own], argparse.Namespace(jupyter=passed))
    else:
        args = parser.parse_args(words)
    if args.version:
        print(f"meetlab {__version__}")
        return 0
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    return _run(args, commands[args.command])


def _parsers() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="meetlab",
        description="MEET similarity, crossing minimization and formal concepts, step by step.",
        epilog="Start with 'meetlab lab'. 'meetlab COMMAND --help' explains a command.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    commands = {}
    for name, module in COMMANDS.items():
        commands[name] = subparsers.add_parser(
            name,
            help=module.SUMMARY,
            description=module.DESCRIPTION,
            epilog=f"examples:\n{module.EXAMPLES}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.configure(commands[name])
    return parser, commands


def _run(args: argparse.Namespace, parser: argparse.ArgumentParser) -> int:
    def tell(message: object, *_: object) -> None:
        print(f"{parser.prog}: {message}", file=sys.stderr)

    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, a pipe's default encoding cannot write names in most scripts.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = tell  # type: ignore[assignment]
            status = COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # A program such as head closed the pipe. Python flushes stdout again on exit, so it is
        # pointed at the null device, where that cannot fail.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        tell(f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except InputError as error:
        tell(error.message.worded(as_flags(args)))
        return 1
    return status or 0
