"""Reading a notebook, and the files beside it that its code names."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile
from zlib import error as ZlibError

from meetlab.errors import InputError, LimitError
from meetlab.exercises.notes import SAVED_ANSWER

MOST_BYTES = 100 * 2**20
#: What reading a damaged, locked or oddly packed file can raise.
UNREADABLE = OSError, BadZipFile, ZlibError, EOFError, RuntimeError
_DEEPEST = 6


class Cell(NamedTuple):
    """A code cell, with the titles of exercises' notes and the answers in its saved output."""

    source: str
    tags: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    receipts: tuple[tuple[str, str], ...] = ()


class Notebook(NamedTuple):
    """A notebook's first heading and its code."""

    title: str
    cells: list[Cell]

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells)


def read_bytes(file: Traversable) -> bytes:
    """Read a file, which may lie in a zip archive."""
    with file.open("rb") as stream:
        content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise LimitError(f"{file.name} is over the limit of {MOST_BYTES >> 20} MB")
    return content


def read_notebook(file: Traversable) -> Notebook:
    """Read what grading needs, so that a flaw elsewhere in the file costs nothing."""
    content = read_bytes(file)
    try:
        cells = json.loads(content)["cells"]
        prose = (_text(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        heading = re.search(r"(?m)^# +(.+)", "\n".join(prose))
        code = [_cell(cell) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        cause = "is damaged or is not a notebook" if content.strip() else "is empty"
        raise InputError(f"{file.name} {cause}") from None
    return Notebook(heading[1].strip() if heading else file.name.removesuffix(".ipynb"), code)


def _text(lines: Any) -> str:
    return "".join(lines)


def _cell(cell: Any) -> Cell:
    tags: tuple[str, ...] = ()
    titles, receipts = [], []
    with suppress(LookupError, TypeError, AttributeError):
        tags = tuple(cell["metadata"]["tags"])
    with suppress(LookupError, TypeError, AttributeError):
        for output in cell["outputs"]:
            text = _text(output.get("data", {}).get("text/plain", output.get("text", "")))
            titles += re.findall(r"(?m)^(?:✓ Correct|Solution): .*", text)
            receipts += output.get("metadata", {}).get(SAVED_ANSWER, {}).items()
    return Cell(_text(cell["source"]), tags, tuple(titles), tuple(receipts))


def entries(folder: Traversable) -> list[Traversable]:
    """List a folder in order, without what systems and editors leave in it."""
    shown = (e for e in folder.iterdir() if not e.name.startswith((".", "~$", "__MACOSX", "__pyc")))
    # In an archive, a name with these could lead out of the folder that it is copied to.
    plain = (e for e in shown if isinstance(e, Path) or not re.search(r"[\\:]|^$", e.name))
    return sorted(plain, key=lambda entry: (entry.name.casefold(), entry.name))


def walk(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, Traversable, Traversable]]:
    """Yield each file below a folder as its relative path, its folder and itself."""
    for entry in entries(folder):
        if entry.is_file():
            yield prefix + entry.name, folder, entry
        elif entry.is_dir() and prefix.count("/") < _DEEPEST and not _is_link(entry):
            yield from walk(entry, f"{prefix}{entry.name}/")


def _is_link(entry: Traversable) -> bool:
    return isinstance(entry, Path) and entry.is_symlink()


def companions(code: str, folder: Traversable) -> dict[str, bytes]:
    """Return the data files and modules in `folder` that code names, by their relative paths."""
    files: dict[str, bytes] = {}
    others, texts, size = entries(folder), [code], 0
    for text in texts:
        for entry in [entry for entry in others if _is_named(entry.name, text)]:
            others.remove(entry)
            below = walk(entry, f"{entry.name}/") if entry.is_dir() else [(entry.name, None, entry)]
            for path, _, file in below:
                if file.is_file() and not path.endswith(".ipynb"):
                    files[path] = read_bytes(file)
                    if (size := size + len(files[path])) > MOST_BYTES:
                        raise LimitError(f"the files that it uses are over {MOST_BYTES >> 20} MB")
                    if path.endswith(".py"):
                        texts.append(files[path].decode(errors="replace"))
    return files


def _is_named(name: str, code: str) -> bool:
    stem = name.removesuffix(".py")
    quoted = rf"""["'](\./)?{re.escape(name)}["'/\\]"""
    imported = rf"(?m)^\s*(from|import|%run) (.*, *)?{re.escape(stem)}\b"
    return stem in code and bool(re.search(quoted, code) or re.search(imported, code))
