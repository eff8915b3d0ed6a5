"""The fields above a picture, and the events that they and the picture send to Python."""

from collections.abc import Sequence
from io import BytesIO
from os import PathLike
from typing import Any, Literal, NamedTuple, TypeGuard

from meetlab.io.files import Source

__all__ = ["MAX_UPLOAD_BYTES", "OWN", "UNDO", "Control", "Event", "Upload", "is_source"]

# A Jupyter server closes the connection on a message above 10 MiB.
MAX_UPLOAD_BYTES = 9_000_000
#: What a menu of examples shows while the data is the user's.
OWN = "Your own"


class Control(NamedTuple):
    """A field. Changing it sends an event called `name`.

    A "text" field reports as one types, and a "search" field on Enter, as does an "entry", which
    then empties. `options` are the choices of a "select", the suggestions of a "search", the ends
    of a "slider", the file endings of an "upload" or the name under which a "download" saves its
    value. The last four kinds are the import panel's.

    A "button" whose value is "once" ignores the second click of a double click. A "download" of a
    table may have `orders`: each is a step, and the order of the rows and columns from then on.
    """

    kind: Literal[
        "text",
        "search",
        "entry",
        "select",
        "switch",
        "slider",
        "button",
        "upload",
        "hint",
        "download",
        "area",
        "table",
        "status",
        "code",
    ]
    name: str
    label: str
    value: Any = ""
    options: tuple[str, ...] = ()
    note: str = ""
    error: str = ""
    orders: Sequence[tuple[int, list[int], list[int]]] = ()


#: Takes back the last of a widget's `_edits`.
UNDO = Control("button", "undo", "Undo")


class Event(NamedTuple):
    """A control's new value, or a mark's action with the point reached or the text typed."""

    name: str
    value: Any = None
    x: float = 0
    y: float = 0
    text: str = ""


class Upload(BytesIO):
    """An uploaded file, in the form that the readers take."""

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(content)
        self.name = name


def is_source(value: object) -> TypeGuard[Source]:
    """Say whether a widget's first argument is for a reader: a path or a DataFrame."""
    return isinstance(value, str | PathLike) or hasattr(value, "itertuples")
