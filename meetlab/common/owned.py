"""A folder in which meetlab replaces and removes only the files that it wrote.

A hidden record lists those files with their checksums. So a file that somebody has edited, renamed
or put there is never touched.
"""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from meetlab.errors import InputError

from .atomic import drafting
from .names import listing

RECORD = ".meetlab-files.json"


class Folder:
    """Files are named by their paths below the folder, with forward slashes.

    `earlier` recognises a file of a release that kept no record. It is asked only about files that
    the record does not list.

    >>> Folder(Path("out")).write({"a.txt": b"ours"})
    >>> _ = Path("out/b.txt").write_text("hers")
    >>> Folder(Path("out")).ours("*.txt")
    ['a.txt']
    """

    def __init__(self, path: Path, earlier: Callable[[Path], bool] = lambda _: False) -> None:
        self.path, self._earlier = path, earlier
        self._recorded: dict[str, list[str]] = {}
        # If the record cannot be read, no file counts as ours, so none is overwritten or deleted.
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            self._recorded = dict(json.loads((path / RECORD).read_bytes())["files"])

    def is_ours(self, name: str) -> bool:
        """Say whether meetlab wrote this file, and it has not changed since."""
        path = self.path / name
        if path.is_symlink() or not path.is_file():
            return False
        if name in self._recorded:
            return _checksum(path.read_bytes()) in self._recorded[name]
        return self._earlier(path)

    def ours(self, *patterns: str) -> list[str]:
        """Return the names of our files that match any of the glob patterns."""
        paths = {path for pattern in patterns for path in self.path.glob(pattern)}
        return sorted(filter(self.is_ours, (p.relative_to(self.path).as_posix() for p in paths)))

    def check(self, names: Iterable[str]) -> None:
        """Raise `InputError` if any of these names is taken by a file that is not ours."""
        taken = (name for name in names if os.path.lexists(self.path / name))
        if foreign := [name for name in taken if not self.is_ours(name)]:
            raise InputError(
                f"{self.path} holds {listing(foreign)}, which meetlab did not write, or which"
                f" changed since; move {'them' if foreign[1:] else 'it'} away, or write elsewhere"
            )

    def write(self, files: Mapping[str, bytes], remove: Iterable[str] = ()) -> None:
        """Write `files`, and delete those of `remove` that are ours. A failure changes nothing."""
        self.check(files)
        stale = set(filter(self.is_ours, remove)) - files.keys()
        new = {name: [_checksum(content)] for name, content in files.items()}
        final = {name: sums for name, sums in self._recorded.items() if name not in stale} | new
        # A record of both the old and the new files is written first, in case the moves are
        # interrupted.
        both = self._recorded | {n: sums + self._recorded.get(n, []) for n, sums in new.items()}
        records = [json.dumps({"format": 1, "files": r}, indent=0).encode() for r in (both, final)]
        # The stack moves the drafts into place when it closes, from the last to the first.
        with ExitStack() as moves:
            for name, content in [(RECORD, records[1]), *files.items(), (RECORD, records[0])]:
                try:
                    (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                    moves.enter_context(drafting(self.path / name)).write_bytes(content)
                except OSError as error:
                    raise OSError(error.errno, error.strerror, str(self.path / name)) from error
            # Removing first lets a name change only its case, where the file system ignores case.
            for name in stale:
                (self.path / name).unlink()
        self._recorded = final
        for parent in sorted({p for name in stale for p in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                (self.path / parent).rmdir()


def _checksum(content: bytes) -> str:
    # Line ends are ignored, since Git may change them in a file that nobody edited.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
