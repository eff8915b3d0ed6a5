"""Writing a file so that it is either complete or untouched."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

__all__ = ["check_writable", "drafting", "replacing"]


def check_writable(given: Path) -> Path:
    """Return the file that a path leads to, or raise the reason why it cannot be written."""
    target = Path(os.path.realpath(given))
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such folder", str(given.parent))
    if target.exists() and not target.is_file():
        raise FileExistsError(errno.EEXIST, "Exists and is not an ordinary file", str(given))
    if not all(os.access(one, os.W_OK) for one in (target.parent, target) if one.exists()):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(given))
    return target


@contextmanager
def drafting(target: Path, suffix: str = "") -> Iterator[Path]:
    """Yield a free name beside `target`, and move the file there if the block succeeds."""
    # The tempfile module would give the draft permissions that let only its owner read it.
    draft = target.with_name(f".meetlab-{os.urandom(8).hex()}{suffix}")
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield an empty file beside `path`, with its suffix, and move it there if the block succeeds.

    A file that is replaced keeps its permissions, and a symbolic link keeps pointing at it.

    Examples
    --------
    >>> with replacing("notes.txt") as draft:
    ...     _ = draft.write_text("complete")
    >>> Path("notes.txt").read_text()
    'complete'
    """
    given = Path(path).expanduser()
    target = check_writable(given)
    with drafting(target, given.suffix) as draft:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
