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
from importlib import import_module

from meetlab import __version__
from meetlab.errors import InputError

from .options import add, as_flags
from .output import check_outputs

COMMANDS = ["lab", "similarity", "crossings", "concepts", "rules", "search"]
COMMANDS += ["export", "assign", "grade", "worksheet"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 1 for bad input, 2 for bad arguments."""
    words, args = list(sys.argv[1:] if argv is None else argv), argparse.Namespace()
    if words[:1] == ["lab"]:
        words[1:], args.jupyter = import_module(".lab", __name__).split_arguments(words[1:])
    # A command starts sooner if the others are not loaded.
    parser = _parser([name for name in words[:1] if name in COMMANDS] or COMMANDS)
    if parser.parse_args(words, args).command is None:
        parser.print_help(sys.stderr)
        return 2
    return _run(args)


def _parser(names: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="meetlab",
        description="MEET similarity, crossing minimization and formal concepts, step by step.",
        epilog="Start with 'meetlab lab'. 'meetlab COMMAND --help' explains a command.",
    )
    version = f"meetlab {__version__}"
    add(parser, "--version", "show the version and exit", action="version", version=version)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name in names:
        module = import_module(f".{name}", __name__)
        command = commands.add_parser(name, help=module.SUMMARY, description=module.DESCRIPTION)
        command.epilog = f"examples:\n{module.EXAMPLES}"
        command.formatter_class = argparse.RawDescriptionHelpFormatter
        command.set_defaults(run=module.run, progress=sys.stderr.isatty())
        module.configure(command)
    return parser


def _run(args: argparse.Namespace) -> int:
    def tell(message: object, *_: object) -> None:
        print(f"meetlab {args.command}: {message}", file=sys.stderr)

    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows, a pipe's default encoding cannot write names in most scripts.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        check_outputs(args)
        with warnings.catch_warnings():
            warnings.showwarning = tell  # type: ignore[assignment]
            status = args.run(args)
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
