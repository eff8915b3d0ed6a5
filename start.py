"""Set meetlab up in .venv and run it, on a machine that has only Python 3.11 or later.

python3 start.py [DIR] [FLAG ...]   open the lessons in JupyterLab, as `meetlab lab` does
python3 start.py COMMAND ...        run any command of meetlab's, such as `export site`
python3 start.py --ja ...           either of those, having first added Japanese: MeCab and a font
python3 start.py test [FLAG ...]    run the quick tests, or with --all every one; flags go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
# A notebook's cells, and a file's browser tests, must stay in one process.
PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Install this checkout with `extras`, unless that was done for today's files."""
    # The JupyterLab extension is a copy of the player, made at installation.
    files = [ROOT / "pyproject.toml", *sorted(ROOT.glob("meetlab/widgets/_player/*.*"))]
    wanted = hashlib.sha256(b"".join(map(Path.read_bytes, files)) + bytes(ROOT)).hexdigest()
    stamp = ENVIRONMENT / f"installed-{extras or 'base'}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}; the first time takes a few minutes.", flush=True)
    if not PYTHON.with_stem("pip").exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    target = f".[{extras}]" if extras else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "-e", target], cwd=ROOT):
        sys.exit("The installation failed: see pip's message above, then run this again.")
    stamp.write_text(wanted)


def meetlab_arguments(arguments: "list[str]") -> "list[str]":
    """Return the arguments for `meetlab`. Those that name no command are for `lab`."""
    code = "from meetlab.cli import COMMANDS; print(*COMMANDS)"
    commands = subprocess.check_output([PYTHON, "-P", "-c", code], text=True).split()
    is_whole = arguments and arguments[0] in [*commands, "-h", "--help", "--version"]
    return arguments if is_whole else ["lab", *arguments]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"meetlab needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    wants_japanese = "--ja" in arguments
    arguments = [argument for argument in arguments if argument != "--ja"]
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__, flush=True)
    is_test = arguments[:1] == ["test"]
    wanted = {"ja": wants_japanese, "live": arguments[:1] == ["export"] and "--live" in arguments}
    install("test" if is_test else ",".join(extra for extra in wanted if wanted[extra]))
    if is_test:
        command = ["-m", "pytest", *PARALLEL, *arguments[1:]]
    else:
        # -P keeps a user's own random.py or json.py out of meetlab's imports.
        command = ["-P", "-m", "meetlab", *meetlab_arguments(arguments)]
    if os.name == "posix" and not is_test:
        # The command takes this process's place, so that a signal to end it reaches the command.
        os.execv(PYTHON, [PYTHON, *command])
    # Ctrl-C reaches the child too, which decides when to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([PYTHON, *command], cwd=ROOT if is_test else None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
