"""One way of reading a file: the readers' arguments, and what they make of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import TYPE_CHECKING, Any, Self

from meetlab import io
from meetlab.common.names import Name, listing, plural
from meetlab.errors import InputError, Remedy
from meetlab.fca.scaling import SCALES
from meetlab.io.files import format_suffix, formats_by_suffix
from meetlab.scenes.fonts import fit

from ..controls import Upload

if TYPE_CHECKING:
    from meetlab.io.tables import Table

ENCODINGS = "utf-8", "cp1252", "cp932", "utf-16", "euc-jp", "cp1251", "gb18030"
# The arguments that say how a file was saved, and the roles that take several columns or none.
_SAVING = "header", "delimiter", "sheet", "encoding"
_SEVERAL = "labels", "attributes"
_OPTIONAL = "owner", "objects", "set", "year", "weight", "group"
_MOST_GUESSES = 200


_READS = {
    "read_context": ("objects attributes", "table pairs lists baskets burmeister cex fimi"),
    "read_label_graph": (
        "name labels weight year",
        "pairs lists table baskets pace burmeister cex",
    ),
    "read_families": ("owner set item text", ""),
    "read_families read_groups": ("owner set item text group", ""),
    "read_collection": ("name text labels year", ""),
}


class Importer:
    """What a widget reads: the names of its readers, and what says in a sentence what they gave."""

    def __init__(self, names: Any, *rest: Any) -> None:
        self.names = names if isinstance(names, str) else " ".join(f.__name__ for f in names)
        self.roles, self.formats = (tuple(words.split()) for words in _READS[self.names])
        self.outcome: Callable[..., str] = rest[-1]

    @property
    def readers(self) -> list[Callable[..., Any]]:
        return [getattr(io, name) for name in self.names.split()]

    def takes(self, argument: str) -> bool:
        return argument in signature(self.readers[0]).parameters


@dataclass(frozen=True)
class Draft:
    """A file as read with `options`. It has either `values` and their `outcome`, or an `error`."""

    importer: Importer
    file: Upload
    options: Mapping[str, Any]
    table: Table | None = None
    values: tuple[Any, ...] = ()
    outcome: str = ""
    error: InputError | None = None

    @classmethod
    def read(
        cls,
        importer: Importer,
        file: Upload,
        options: Mapping[str, Any],
        table: Table | None = None,
    ) -> Self:
        """Read a file. `table` spares parsing it again."""
        from meetlab.io.families import groups_if_any
        from meetlab.io.tables import read_table

        source: Any = Upload(file.name, file.getvalue())
        given = dict(options)
        by_suffix = formats_by_suffix(importer.formats)
        format = options.get("format") or by_suffix.get(format_suffix(file.name))
        try:
            if format not in ("baskets", *by_suffix.values()):
                saving = {name: given.pop(name) for name in _SAVING if name in given}
                source = table = table or read_table(source, formats=importer.formats, **saving)
            values = [importer.readers[0](source, **_taken(importer.readers[0], given))]
            if "group" in importer.roles:
                values += filter(None, [groups_if_any(source, **_taken(groups_if_any, given))])
            return cls(importer, file, options, table, tuple(values), importer.outcome(*values))
        except InputError as error:
            return cls(importer, file, options, table, error=error)

    @classmethod
    def likeliest(cls, importer: Importer, file: Upload, options: Mapping[str, Any]) -> Self:
        """Add to `options` by following the readers' own advice, which the user can overrule."""
        draft = cls.read(importer, file, options)
        for _ in range(_MOST_GUESSES):
            if not (guess := draft._guess()):
                break
            table = None if guess.keys() & {*_SAVING, "format"} else draft.table
            draft = cls.read(importer, file, {**draft.options, **guess}, table)
        # Read afresh, so that the table holds no choice of an attempt that failed.
        return draft if draft.options == options else cls.read(importer, file, draft.options)

    def setting(self, argument: str) -> Any:
        """Return an argument as it was given, or else as the readers settled it."""
        choices = self.table.choices if self.table else {}
        is_joined = argument in _SEVERAL and "joined" in choices
        settled = choices.get("joined" if is_joined else argument)
        return self.options.get(argument, settled)

    def role_of(self, column: str) -> str:
        """Return the role or the scale of a column, or "" if it has neither."""
        for role in self.importer.roles:
            if column in _listed(self.setting(role)):
                return role
        return str(self.options.get("scale", {}).get(column, ""))

    def with_setting(self, argument: str, value: Any) -> Self:
        """Change an argument that names no column. None leaves it to the readers."""
        # Other columns may come of another way of cutting up the file.
        cuts_anew = argument in (*_SAVING, "format")
        kept = _SAVING if cuts_anew else self.options
        options = {name: one for name, one in self.options.items() if name in kept}
        options = {
            name: one for name, one in (options | {argument: value}).items() if one is not None
        }
        read = self.likeliest if cuts_anew else self.read
        return read(self.importer, self.file, options)

    def with_role(self, column: str, role: str) -> Self:
        """Give a column a role or a scale, and keep those of the others."""
        options = {
            name: value
            for name, value in self.options.items()
            if name not in (*self.importer.roles, "format")
        }
        for other in self.importer.roles:
            before = _listed(self.setting(other))
            columns = [one for one in before if one != column]
            if other == role:
                columns = [*columns, column] if role in _SEVERAL else [column]
            if columns:
                options[other] = columns if len(columns) > 1 else columns[0]
            elif other in _OPTIONAL and (before or self.options.get(other) is False):
                options[other] = False
        scale = {name: how for name, how in options.pop("scale", {}).items() if name != column}
        scale |= {column: role} if role in SCALES else {}
        # A table has either texts or items, and either scaled columns or a column of attributes.
        rivals: dict[str, tuple[str, ...]] = {"text": ("item", "set"), "item": ("text",)}
        rivals |= dict.fromkeys(SCALES, ("attributes",))
        for rival in rivals.get(role, ()):
            options.pop(rival, None)
        if scale and "attributes" not in options:
            options["scale"] = scale
        return self.read(self.importer, self.file, options)

    def code(self) -> str:
        """Return the line of Python that reads the file in the same way."""
        calls: list[str] = []
        for reader in self.importer.readers[: len(self.values)]:
            arguments = [f"{name}={one!r}" for name, one in _taken(reader, self.options).items()]
            calls.append(f"ml.{reader.__name__}({', '.join([repr(self.file.name), *arguments])})")
        return ", ".join(calls)

    def _guess(self) -> dict[str, Any]:
        """Return the next argument to try, if there is one."""
        if self.error is None:
            is_unsaid = self.setting("header") is False and "header" not in self.options
            return {"header": False} if is_unsaid else {}
        for remedy in self.error.remedies:
            if not isinstance(remedy, Remedy) or not self.importer.takes(remedy.argument):
                continue
            argument = remedy.argument
            if argument == "scale" and isinstance(remedy.value, dict):
                return {"scale": {**self.options.get("scale", {}), **remedy.value}}
            if argument not in self.options and (value := self._likely(remedy)) is not ...:
                return {argument: value}
        return {}

    def _likely(self, remedy: Remedy) -> Any:
        if remedy.argument == "encoding":
            from charset_normalizer import from_bytes

            found = from_bytes(self.file.getvalue(), cp_isolation=list(ENCODINGS)).best()
            return found.encoding.replace("_", "-") if found else ...
        if remedy.value is not ... or not self.table or remedy.argument not in self.importer.roles:
            return remedy.value
        from meetlab.io.tables import likely_column

        free = [one for one in self.table.header if self.role_of(one) in ("", remedy.argument)]
        return likely_column(self.table, remedy.argument, free) if free else ...


def counted(names: Sequence[Name], noun: str, most: int, nouns: str = "") -> str:
    """Write "3 labels (a, b, c)" for an outcome."""
    short = [fit(str(name), 200, 14) for name in names[:most]]
    return f"{plural(len(names), noun, nouns)} ({listing([*short, *names[most:]], most)})"


def _taken(reader: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: one for name, one in options.items() if name in signature(reader).parameters}


def _listed(columns: Any) -> list[str]:
    return [columns] if isinstance(columns, str) else columns or []
