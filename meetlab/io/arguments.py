"""Which of a reader's arguments mean something for what it reads."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from meetlab.errors import InputError, leave_out

__all__ = ["SAVING", "Arguments", "check_arguments", "takes"]

#: The arguments of one call of a reader, by their names.
Arguments: TypeAlias = Mapping[str, Any]

#: The arguments that say how a table was saved. The others say what its cells mean.
SAVING = "header", "delimiter", "sheet", "encoding"
_SAVED_AS = {
    "text": "header delimiter encoding",
    "a workbook": "header sheet",
    "ARFF": "encoding",
    "a DataFrame": "",
}
_LAID_OUT_AS = {
    "table": "name attributes labels year weight scale marks missing decimal",
    "pairs": "name attributes labels year weight decimal",
    "lists": "name attributes labels year separator text",
    "texts": "owner text sentences language tokenizer",
    "items": "owner set item separator",
    "baskets": "",
}
_ALWAYS_TAKEN = "source", "format", "max_share", "group"
# These values ask for nothing special, so they are accepted even where the argument does not apply.
_IDLE = {"encoding": "utf-8", "language": "en", "header": True}
_IDLE |= dict.fromkeys(["scale", "weight", "year", "set"], False)


def takes(kind: str, argument: str) -> bool:
    """Say whether an argument means something for a kind of source, a layout or a format."""
    if kind in _SAVED_AS:
        return argument not in SAVING or argument in _SAVED_AS[kind].split()
    if kind in _LAID_OUT_AS:
        return argument in (*SAVING, *_ALWAYS_TAKEN, *_LAID_OUT_AS[kind].split())
    return argument in ("encoding", *_ALWAYS_TAKEN)


def check_arguments(source: Any, kind: str, given: Arguments) -> None:
    """Note that a file or a table is read as `kind`, and refuse the arguments that do not fit."""
    source.choices.setdefault("kinds", []).append(kind)
    for argument, value in given.items():
        if not (takes(kind, argument) or value is None or repr(value) == repr(_IDLE.get(argument))):
            cause = f"{source.name} is read as {kind}, for which {argument} means nothing"
            raise InputError(cause, leave_out(argument))
