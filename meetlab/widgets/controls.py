"""The fields above a picture, and the events that they and the picture send to Python."""

import csv
import re
from collections.abc import Callable
from io import BytesIO
from typing import Any, Literal, NamedTuple, TypeVar

from meetlab.errors import InputError, Remedy

__all__ = ["MAX_UPLOAD_BYTES", "Control", "Event", "Upload", "split_names", "upload_button"]

# A Jupyter server closes the connection on a message above 10 MiB.
MAX_UPLOAD_BYTES = 9_000_000
Value = TypeVar("Value")


class Control(NamedTuple):
    """A field. Changing it sends an event called `name`.

    A "text" field reports as one types, and a "search" field on Enter. `options` are the choices
    of a "select", the suggestions of a "search" or the file endings of an "upload".
    """

    kind: Literal["text", "search", "select", "switch", "button", "upload", "hint"]
    name: str
    label: str
    value: Any = ""
    options: tuple[str, ...] = ()
    note: str = ""


class Event(NamedTuple):
    """A control's new value, or a mark's action with the point clicked or dragged to."""

    name: str
    value: Any = None
    x: float = 0
    y: float = 0


class Upload(BytesIO):
    """An uploaded file, in the form that the readers take."""

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(content)
        self.name = name

    def read_with(self, reader: Callable[..., Value], **options: Any) -> Value:
        """Return what one of the readers makes of the file, which stays open for another.

        `options` are the reader's arguments that the widget has a control for.
        """
        try:
            return reader(Upload(self.name, self.getvalue()), **options)
        except InputError as error:
            needed = {remedy.argument for remedy in error.remedies if isinstance(remedy, Remedy)}
            if not needed or needed & options.keys():
                raise
            how = f"To give an option, read the file in a cell with meetlab.{reader.__name__}."
            raise InputError(f"{error}. {how}") from None


def split_names(text: str) -> list[str]:
    """Read names typed with commas between them; one that holds a comma stands in quotes."""
    # Japanese commas count too, outside quotes.
    plain = re.sub(r'("[^"]*")|[、，]', lambda found: found[1] or ",", text.strip())
    names = next(csv.reader([plain], skipinitialspace=True), [])
    return [name.strip() for name in names if name.strip()]


def upload_button(*endings: str) -> Control:
    """Return the control whose "upload" event carries an `Upload`, a table or one of `endings`."""
    accepted = (*endings, ".csv", ".tsv", ".txt", ".xlsx", ".gz")
    return Control("upload", "upload", "Load a file…", MAX_UPLOAD_BYTES, accepted)
