"""``meetlab lab``: open the lessons in JupyterLab."""

import argparse
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

from meetlab.common.names import plural
from meetlab.lessons import START_PAGE, WORKING_FOLDER, copy_lessons

from .options import add

SUMMARY = "open the lessons in JupyterLab"
DESCRIPTION = """\
Copy the lessons to DIR and open JupyterLab there, protected by a token.
Files already in DIR are kept as they are: delete a lesson to get a fresh copy.
Any other flag goes to JupyterLab (see 'jupyter lab --help')."""
EXAMPLES = """\
  meetlab lab
  meetlab lab course --port 9999 --no-browser"""

# These JupyterLab flags take no value. The word after any other flag is that flag's value.
SWITCHES = {"--no-browser", "--allow-root", "--debug", "-y", "--collaborative", "--custom-css"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [-h] [DIR] [JupyterLab flags]"
    holds = f"your working folder (default: ./{WORKING_FOLDER})"
    add(parser, "folder DIR", holds, nargs="?", default=WORKING_FOLDER)


def split_arguments(words: list[str]) -> tuple[list[str], list[str]]:
    """Return our arguments and JupyterLab's. argparse would take a flag's value for DIR.

    >>> split_arguments(["--port", "9999", "--no-browser", "course"])
    (['course'], ['--port', '9999', '--no-browser'])
    """
    own: list[str] = []
    passed: list[str] = []
    is_value = False
    for word in words:
        is_flag = word.startswith("-")
        ours = word in ("-h", "--help") or not (is_flag or is_value)
        (own if ours else passed).append(word)
        is_value = is_flag and "=" not in word and word not in SWITCHES
    return own, passed


def jupyter_command(folder: Path, flags: list[str]) -> list[str]:
    """Return the command that serves `folder`. A setting among `flags` replaces ours."""

    def given(*endings: str) -> bool:
        return any(flag.partition("=")[0].replace("-", "_").endswith(endings) for flag in flags)

    # -P keeps a student's own random.py or json.py out of the server's imports.
    command = [sys.executable, "-P", "-m", "jupyterlab"]
    if not given("root_dir", "notebook_dir"):
        command.append(f"--ServerApp.root_dir={folder}")
        if (folder / START_PAGE).is_file() and not given("default_url"):
            command.append(f"--LabApp.default_url=/lab/tree/{START_PAGE}")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and not given("allow_root"):
        command.append("--allow-root")
    return command + flags


def run(args: argparse.Namespace) -> int:
    folder = args.folder.expanduser().resolve()
    copied = copy_lessons(folder)
    print(f"The lessons are in {folder} ({plural(len(copied), 'new file')}).", flush=True)
    command = jupyter_command(folder, args.jupyter)
    # Kernels and terminals must find this installation, even if it was never activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    environment = {"JUPYTER_PREFER_ENV_PATH": "1", **os.environ, "PATH": path}
    if os.name == "posix":
        os.execve(sys.executable, command, environment)
    # On Windows, exec would return to the prompt at once, so JupyterLab runs as a child. This
    # process ignores Ctrl-C, which JupyterLab handles itself.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, env=environment)
