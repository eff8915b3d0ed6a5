"""The readers' arguments as menus, and their questions as a menu of answers."""

import re
from typing import Any, TypeAlias

from meetlab.common.names import listing
from meetlab.errors import InputError
from meetlab.io.files import File, load

from .draft import ROLES, Draft

#: The text of each choice in a menu, with the argument that it sets and its value.
Choices: TypeAlias = dict[str, tuple[str, Any]]

_ENCODINGS = "utf-8 cp1252 cp1250 cp1251 cp1253 cp1254 cp932 euc-jp gb18030 big5 cp949 utf-16"
#: The label of each argument's menu, and the values that it offers for any file.
MENUS: dict[str, tuple[str, list[Any]]] = {
    "format": ("Layout", [None]),
    "header": ("First row", [True, False]),
    "delimiter": ("Separator", [None, *",;\t|: "]),
    "separator": ("Within a cell", [None, *",;\t|: /\n"]),
    "encoding": ("Encoding", _ENCODINGS.split()),
    "sheet": ("Sheet", []),
    "language": ("Language", ["en", "ja"]),
    "sentences": ("A set is", [True, False]),
    "decimal": ("Decimal mark", [None]),
    "marks": ("Marks", [None]),
    "missing": ("Missing values", [None]),
}
_WORDS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", ":": "colon", " ": "space"}
_WORDS |= {"/": "slash", "\n": "new line", ".": "point", "en": "English", "ja": "Japanese"}
_NO_AND_YES = {"header": ("data", "header"), "sentences": ("a whole text", "a sentence")}


def worded(argument: str, value: Any) -> str:
    """Write an argument's value as a menu shows it."""
    match value:
        case bool():
            return _NO_AND_YES.get(argument, ("no column", "every number"))[value]
        case dict():
            hows = {True: "is yes", False: "is no"}
            return listing((f"{key} {hows.get(one, f'as {one}')}" for key, one in value.items()), 6)
        case list():
            return listing(value, 6) or "none"
    return "automatic" if value is None else _WORDS.get(value, value) or "the first column"


def choices(draft: Draft, argument: str) -> Choices:
    """Return what a menu offers for an argument."""
    if argument in ROLES:
        values = [title for title in draft.table.header if draft.role_of(title) in ("", argument)]
    else:
        more = {"format": draft.formats, "sheet": draft.file.choices.get("sheets", [])}
        values = [*MENUS[argument][1], *more.get(argument, [])]
    values += [draft.options[argument]] if argument in draft.options else []
    return {worded(argument, value): (argument, value) for value in values}


def answers(draft: Draft) -> Choices:
    """Return the remedies of the reader's error that the panel can carry out."""
    found: Choices = {}
    for remedy in draft.error.remedies if draft.error else ():
        if isinstance(remedy, str) or remedy.argument not in draft.arguments - {"tokenizer"}:
            continue
        words, argument, value = remedy
        label = MENUS[argument][0] if argument in MENUS else argument.capitalize()
        if argument == "encoding":
            samples = ((name, _sample(draft.file, name)) for name in MENUS[argument][1])
            return {f"{label}: {name} ({word})": (argument, name) for name, word in samples if word}
        if value is ...:
            found |= {f"{label}: {text}": one for text, one in choices(draft, argument).items()}
        elif argument != "format" or value in (None, *draft.formats):
            why = re.sub(r"\b(say|use) |(with )?{}", "", words).strip()
            found[f"{label}: {worded(argument, value)}" + f" ({why})" * bool(why)] = argument, value
    return found


def _sample(file: File, encoding: str) -> str:
    """Return the first word that shows whether an encoding is right, or "" if it cannot be."""
    try:
        text = load(file, encoding).text
    except InputError:
        return ""
    start = max(0, odd.start() - 12) if (odd := re.search(r"[^\0-~]", text)) else 0
    return (re.search(r"\w*[^\0-~][^\s,;|]*", text[start : start + 25]) or [text[:12]])[0]
