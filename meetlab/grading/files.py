"""A folder or a zip archive as a tree of files, each of which is read only when it is needed."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any, TypeAlias
from zipfile import BadZipFile, ZipFile, ZipInfo
from zlib import error as ZlibError

from meetlab.errors import InputError, LimitError

__all__ = ["NOTEBOOK", "UNREADABLE", "File", "Tree", "flattened", "read_all", "read_tree"]

File: TypeAlias = Callable[[], IO[bytes]]
Tree: TypeAlias = dict[str, "Tree | File"]

#: Browsers and mail programs may add .json or .txt to a notebook's name.
NOTEBOOK = re.compile(r"(?i)\.ipynb(\.json|\.txt)?$")
#: What reading a damaged, locked or oddly packed file can raise.
UNREADABLE = InputError, OSError, BadZipFile, ZlibError, EOFError, RuntimeError
# What systems, editors and environments leave in a folder.
_LEFT_BEHIND = re.compile(r"\.|~\$|(__MACOSX|__pycache__|venv|Thumbs\.db|desktop\.ini)$")
_MOST_BYTES, _DEEPEST = 100 * 2**20, 8


def read_tree(path: Path, depth: int = _DEEPEST) -> "Tree | File":
    """Return a folder or an archive of notebooks as a tree, and anything else as a file."""
    if path.is_dir():
        with suppress(OSError):
            shown = (p for p in sorted(path.iterdir()) if depth and not _LEFT_BEHIND.match(p.name))
            return {p.name: read_tree(p, depth - 1) for p in shown if p.is_dir() or p.is_file()}
    file: Any = partial(path.open, "rb")
    return _unpacked(path, depth) or file if depth and path.suffix.lower() == ".zip" else file


def flattened(node: "Tree | File", path: str) -> Iterator[tuple[str, File]]:
    """Yield each file at or below `path`, with its own path."""
    if isinstance(node, dict):
        for name, child in node.items():
            yield from flattened(child, f"{path}/{name}")
    else:
        yield path, node


def read_all(files: dict[str, File]) -> dict[str, bytes]:
    """Read files, unless they pass the limit together."""
    contents, room = {}, _MOST_BYTES
    for path, file in files.items():
        with file() as stream:
            contents[path] = stream.read(room + 1)
        if (room := room - len(contents[path])) < 0:
            raise LimitError(f"{path} takes the hand-in over the limit of {_MOST_BYTES >> 20} MB")
    return contents


def _unpacked(source: Path | IO[bytes], depth: int) -> Tree:
    """Return an archive's tree, or an empty one if it is damaged or holds only data."""
    tree: Tree = {}
    with suppress(*UNREADABLE):
        archive = ZipFile(source)
        for entry in archive.infolist():
            # Dropping "..", drive colons and leading slashes keeps a path inside its folder.
            path = _name(entry).replace(":", "_")
            parts = [part for part in re.split(r"[/\\]", path) if part.strip(".")]
            if entry.is_dir() or not parts or any(map(_LEFT_BEHIND.match, parts)):
                continue
            folder: Any = tree
            for part in parts[:-1]:
                folder = folder.setdefault(part + "_" * callable(folder.get(part)), {})
            file = folder[parts[-1]] = partial(archive.open, entry)
            if depth and path.lower().endswith(".zip"):
                with suppress(*UNREADABLE):
                    inner = BytesIO(read_all({path: file})[path])
                    folder[parts[-1]] = _unpacked(inner, min(depth - 1, 1)) or file
    names = (path for path, _ in flattened(tree, ""))
    return tree if depth == _DEEPEST or any(map(NOTEBOOK.search, names)) else {}


def _name(entry: ZipInfo) -> str:
    """Return an entry's name. macOS and Japanese Windows do not say which encoding they used."""
    if not entry.flag_bits & 0x800:
        for encoding, sign in ("utf-8", ""), ("cp932", "[\u3040-\u9fff]{2}"):
            with suppress(UnicodeError):
                if re.search(sign, name := entry.orig_filename.encode("cp437").decode(encoding)):
                    return name
    return entry.filename
