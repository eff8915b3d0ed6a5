"""How the widgets of contexts read a file."""

from os import PathLike

from meetlab import io
from meetlab.errors import InputError
from meetlab.fca import Context
from meetlab.fca.context import as_context as converted

from .draft import Importer, counted


def as_context(given: object) -> Context:
    """Read a path, or convert anything that `Context` takes."""
    return io.read_context(given) if isinstance(given, str | PathLike) else converted(given)


def _outcome(read: Context) -> str:
    if not read.objects:
        raise InputError("there is no row for any object")
    objects = counted(read.objects, "object", 3)
    return f"{objects} and {counted(read.attributes, 'attribute', 6)}."


CONTEXT_ENDINGS = ".cxt", ".ctx", ".cex", ".dat"
CONTEXT_IMPORTER = Importer("read_context", _outcome)
