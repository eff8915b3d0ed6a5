"""Weka's ARFF, dense or sparse."""

import re

from .._table.table import Table
from ..files import File, check_size

# As in Weka, commas and spaces both part the values, and a comment runs from % to the line's end.
_TOKEN = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[{}]|[^\s,{}%]+)|%.*""")
_NUMERIC = "numeric", "real", "integer"
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def parse(file: File) -> Table:
    """Return a column of text for each attribute. A missing value is blank."""
    text, fault = file.text, "this is not valid ARFF"
    # A sparse file is small, but is read as a whole table.
    declared = text.lower().count("@attribute")
    check_size(file.name, cells=declared * (text.count("\n") - declared))
    cut = (list(filter(None, _TOKEN.findall(line))) for line in text.split("\n"))
    lines = ((number, tokens) for number, tokens in enumerate(cut, 1) if tokens)
    names, kinds = list[str](), list[str | list[str]]()
    for number, (keyword, *rest) in lines:
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute" and len(rest) > 1:
            kind = rest[1].lower()
            if kind not in (*_NUMERIC, "string", "date", "{"):
                raise file.error(f"attributes of the type {kind!r} are not supported", line=number)
            names.append(_unquoted(rest[0]))
            kinds.append(list(map(_unquoted, rest[2:-1])) if kind == "{" else kind)
        elif keyword.lower() != "@relation":
            raise file.error(f"{fault}: expected @attribute, a name and a type", line=number)
    if not names:
        raise file.error("there is no @attribute")

    rows = list(lines)
    # A value that a sparse row leaves out is 0, or the first of the categories.
    columns = [["".join(kind[:1]) if isinstance(kind, list) else "0"] * len(rows) for kind in kinds]
    for i, (number, tokens) in enumerate(rows):
        # A last number in braces is the row's weight in Weka's learners.
        tokens = tokens[:-3] if len(tokens) > 3 and tokens[-3] == "{" else tokens
        try:
            cells = zip(range(len(names)), tokens, strict=True)
            if tokens[0] == "{" and tokens[-1] == "}":
                cells = zip(map(int, tokens[1:-1:2]), tokens[2:-1:2], strict=True)
            for j, token in cells:
                columns[j][i] = _value(token, kinds[j])
        except (ValueError, IndexError):
            raise file.error(f"{fault}: the row does not fit the attributes", line=number) from None
    at = range(1, len(rows) + 1)
    return Table(file.name, names, [*columns], 0, at, "row", is_numbered=True, choices=file.choices)


def _value(token: str, kind: str | list[str]) -> str:
    if token == "?":
        return ""
    if isinstance(kind, list):
        return kind[kind.index(_unquoted(token))]
    return f"{float(_unquoted(token)):.15g}" if kind in _NUMERIC else _unquoted(token)


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
