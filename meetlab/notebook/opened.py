"""Inside a kernel: which files a notebook reads, and so needs beside it wherever it is sent."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

__all__ = ["watch_reads"]

_BYTECODE = re.compile(r"__pycache__[/\\](\w+)\.[\w.-]+\.pyc$")


def watch_reads(tell: Callable[[Path], object]) -> None:
    """From now on, `tell` of each file that is read in this folder, or by a relative path.

    Libraries, hidden files such as ``.env``, and what the notebook wrote itself are left out.
    """
    home, written = Path.cwd(), set()
    above = {home, *home.parents}
    libraries = {*map(Path, [*sys.path, sys.prefix]), Path(__file__).parents[1], user_cache_path()}

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        # An import may open only a module's bytecode, which stands for its source.
        given = Path(_BYTECODE.sub(r"\1.py", os.fsdecode(arguments[0])))
        if given.is_absolute() and not given.is_relative_to(home):
            return
        path = Path(os.path.normpath(Path.cwd() / given))
        way = {path, *path.parents} - above
        if arguments[2] & (os.O_WRONLY | os.O_TRUNC):
            written.add(path)
        elif path not in written and not any(p.name.startswith(".") or p in libraries for p in way):
            tell(path)

    sys.addaudithook(note)
