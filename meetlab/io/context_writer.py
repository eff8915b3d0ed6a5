"""Writing contexts."""

import os
import re
from collections.abc import Iterable, Iterator

from meetlab.common.bits import members
from meetlab.common.names import Name, distinct_names, listing
from meetlab.errors import InputError, check_choice
from meetlab.fca import Context
from meetlab.fca.context import as_context

from .files import BY_SUFFIX, check_size, format_suffix, save
from .formats import burmeister, conexp, fimi
from .table_writer import TABLE_SUFFIXES, write_table

__all__ = ["write_context"]

_FORMATTERS = {"burmeister": burmeister.write, "cex": conexp.write, "fimi": fimi.write}
FORMATS = *_FORMATTERS, "table", "pairs"
UNWRITABLE = re.compile(r"\A\s|\s\Z|\A\Z|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def write_context(
    context: Context, path: str | os.PathLike[str], *, format: str | None = None
) -> None:
    """Write a context, in UTF-8. The file is replaced whole or not at all.

    Burmeister and ConExp files and cross tables read back equal, with every name as text. Pairs
    do not keep the attributes' order, and FIMI keeps only numbers as names, with a warning.

    Parameters
    ----------
    context : Context
    path : path
        Ends in .cxt, .ctx, .cex, .dat, .csv, .tsv or .xlsx, and possibly .gz.
    format : {"burmeister", "cex", "fimi", "table", "pairs"}, optional
        By default the suffix decides, and a table is a cross table.

    Examples
    --------
    >>> from meetlab import read_context
    >>> K = Context({"Earth": ["small", "moon"], "Venus": ["small"]})
    >>> write_context(K, "planets.xlsx")
    >>> read_context("planets.xlsx") == K
    True
    """
    context = as_context(context)
    check_choice(format, "format", [*FORMATS, None])
    by_suffix = {suffix: one for suffix, one in BY_SUFFIX.items() if one in FORMATS}
    by_suffix |= dict.fromkeys(TABLE_SUFFIXES, "table")
    format = format or by_suffix.get(format_suffix(path))
    if format is None:
        raise InputError(f"{path}: a context's file name must end in one of {listing(by_suffix)}")
    objects, attributes = _texts(context.objects, "object"), _texts(context.attributes, "attribute")
    # A file that would be too large for the readers is refused before it is written.
    if format in ("burmeister", "table"):
        limit = "cells" if format == "table" else "size"
        check_size(str(path), **{limit: len(objects) * len(attributes)})
    if format in _FORMATTERS:
        content = _FORMATTERS[format](objects, attributes, context).encode()
        check_size(str(path), size=len(content))
        save(path, content)
    else:
        write_table((_crosses if format == "table" else _pairs)(objects, attributes, context), path)


def _texts(names: Iterable[Name], what: str) -> list[str]:
    texts = [str(name) for name in names]
    distinct_names(texts, f"written as text, the {what}s")
    for text in filter(UNWRITABLE.search, texts):
        rule = "a name in a file cannot be empty, start or end with a space, or hold a control code"
        raise InputError(f"rename the {what} {text!r}: {rule}")
    return texts


def _crosses(objects: list[str], attributes: list[str], context: Context) -> Iterator[list[str]]:
    # An empty corner marks the file as a cross table, but an empty row would be no header at all.
    yield ["" if attributes else "object", *attributes]
    for name, row in zip(objects, context.to_matrix(), strict=True):
        yield [name, *["X" if has else "" for has in row.tolist()]]


def _pairs(objects: list[str], attributes: list[str], context: Context) -> Iterator[list[str]]:
    if unused := [name for name, has in zip(attributes, context.columns, strict=True) if not has]:
        cause = f"pairs cannot hold an attribute that no object has ({listing(unused)})"
        raise InputError(cause, "write a cross table")
    yield ["object", "attribute"]
    for name, row in zip(objects, context.rows, strict=True):
        yield from [[name, attribute] for attribute in members(row, attributes)] or [[name, ""]]
