"""How the widgets of contexts read a file."""

from typing import cast

from meetlab import io
from meetlab.errors import InputError
from meetlab.fca import Context

from ..controls import is_source
from .draft import Importer, counted


def as_context(given: object) -> Context:
    """Read a path or a DataFrame. Anything else is checked where it is used."""
    return cast(Context, io.read_context(given) if is_source(given) else given)


def _outcome(context: Context) -> str:
    if not context.objects:
        raise InputError("there is no row for any object")
    objects = counted(context.objects, "object", 3)
    return f"{objects} and {counted(context.attributes, 'attribute', 6)}."


CONTEXT_ENDINGS = ".cxt", ".ctx", ".cex", ".dat"
CONTEXT_IMPORTER = Importer("read_context", _outcome)
