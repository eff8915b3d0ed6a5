"""From a path or an open file to its bytes and text, within the size limits."""

import gzip
import os
import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from meetlab.common.atomic import replacing as replacing
from meetlab.errors import InputError, LimitError, Remedy

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["BY_SUFFIX", "File", "Source", "check_size", "format_suffix", "load", "located", "save"]

MAX_BYTES = 256 * 2**20
MAX_ROWS = 3_000_000
MAX_CELLS = 30_000_000

#: The formats that are not tables.
BY_SUFFIX = {".cxt": "burmeister", ".ctx": "burmeister", ".cex": "cex", ".dat": "fimi"}
BY_SUFFIX[".gr"] = "pace"

Source: TypeAlias = "str | os.PathLike[str] | IO[bytes] | DataFrame"


def located(name: str, line: object = None, unit: str = "line") -> str:
    """Name a file, and a line of it, for the start of an error."""
    return name if line is None else f"{name}, {unit} {line}"


def check_size(name: str, *, size: int = 0, rows: int = 0, cells: int = 0) -> None:
    """Refuse input that is past one of the limits."""
    if size > MAX_BYTES or rows > MAX_ROWS or cells > MAX_CELLS:
        limit = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells"
        limit = f"{MAX_BYTES >> 20} MB once unpacked" if size > MAX_BYTES else limit
        raise LimitError(f"{name} is over the limit of {limit}; read a part of it")


def format_suffix(name: str | os.PathLike[str]) -> str:
    """Return the suffix that tells a file's format.

    >>> format_suffix("Films.CSV.gz")
    '.csv'
    """
    return PurePath(os.fspath(name).lower().removesuffix(".gz")).suffix


@dataclass(frozen=True)
class File:
    """A file's name and its unpacked content."""

    name: str
    content: bytes = field(repr=False)
    encoding: str = "utf-8"
    #: The arguments that the readers inferred, for the import panel to show.
    choices: dict[str, Any] = field(default_factory=dict)
    #: A cache of the table last parsed from the file, keyed by the arguments used.
    tables: dict[str, Any] = field(default_factory=dict)

    @property
    def suffix(self) -> str:
        return format_suffix(self.name)

    @cached_property
    def text(self) -> str:
        """The text, without a byte-order mark and with every line ending as ``\\n``."""
        try:
            text = self.content.decode(self.encoding)
        except UnicodeDecodeError as error:
            raise self._not_text(self.content.count(b"\n", 0, error.start) + 1) from None
        except (LookupError, UnicodeError):
            raise InputError(f"there is no text encoding named {self.encoding!r}") from None
        if "\0" in text:
            raise self._not_text(text.count("\n", 0, text.index("\0")) + 1)
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        check_size(self.name, rows=text.count("\n"))
        return text

    def error(self, cause: str, *remedies: Remedy | str, line: int | None = None) -> InputError:
        return InputError(f"{located(self.name, line)}: {cause}", *remedies)

    def _not_text(self, line: int) -> InputError:
        given = Remedy("give its encoding, such as cp1252 or cp932, with {}", "encoding")
        return self.error(f"this is not {self.encoding} text", "save it as UTF-8", given, line=line)


def load(source: "Source | File", encoding: str = "utf-8") -> File:
    """Read a path or a binary file object, unpacking it if its name ends in ``.gz``."""
    if isinstance(source, File):
        return replace(source, encoding=encoding)
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as opened:
            return load(opened, encoding)
    if not (hasattr(source, "read") and isinstance(source.read(0), bytes)):
        kind = type(source).__name__
        raise TypeError(f"expected a path or a file opened in binary mode, not {kind}")
    name = str(getattr(source, "name", "the file"))
    is_packed = name.lower().endswith(".gz") and not isinstance(source, gzip.GzipFile)
    stream = gzip.GzipFile(fileobj=source, mode="rb") if is_packed else source
    try:
        content = stream.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name}: this is not a complete gzip file ({error})") from None
    check_size(name, size=len(content))
    if not content.strip():
        raise InputError(f"{name}: the file is empty")
    return File(name, content, encoding)


def save(path: str | os.PathLike[str], content: bytes) -> None:
    """Write a whole file or none of it, gzipped if its name ends in ``.gz``."""
    if os.fspath(path).lower().endswith(".gz"):
        content = gzip.compress(content, compresslevel=6, mtime=0)
    with replacing(path) as draft:
        draft.write_bytes(content)
