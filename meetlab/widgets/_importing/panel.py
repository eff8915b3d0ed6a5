"""The import panel's fields, and how their events change a draft."""

from typing import Any, NamedTuple

from meetlab.fca.scaling import SCALES

from ..controls import Control, Event, Upload
from .draft import ENCODINGS, Draft, Importer

PREFIX = "import "
APPLY = f"{PREFIX}apply"

_PASTED = "pasted.tsv"
_ROWS, _COLUMNS, _CHARACTERS = 5, 80, 60
_MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "colon": ":", "space": " "}
_AUTOMATIC = "automatic"
# argument: (the label of its menu, the value of each choice)
_MENUS: dict[str, tuple[str, dict[str, Any]]] = {
    "format": ("Layout", {_AUTOMATIC: None}),
    "header": ("First row", {"header": True, "data": False}),
    "delimiter": ("Separator", {_AUTOMATIC: None} | _MARKS),
    "separator": ("Within a cell", {_AUTOMATIC: None} | _MARKS | {"slash": "/", "new line": "\n"}),
    "encoding": ("Encoding", {name: name for name in ENCODINGS}),
    "sheet": ("Sheet", {}),
    "language": ("Language", {"English": "en", "Japanese": "ja"}),
    "sentences": ("A set is", {"a sentence": True, "a whole text": False}),
}


class ImportPanel(NamedTuple):
    """An open panel. `pasted` is the text in its box, if it has one."""

    importer: Importer
    draft: Draft | None = None
    pasted: str | None = None

    def answer(self, event: Event) -> "ImportPanel | None":
        """Return the panel after an event, or None if that closes it."""
        name, draft = event.name.removeprefix(PREFIX), self.draft
        if name == "upload":
            return ImportPanel(self.importer, Draft.likeliest(self.importer, event.value, {}))
        if name in ("paste", "text"):
            text = event.value or ""
            file = Upload(_PASTED, text.encode(errors="replace"))
            draft = Draft.likeliest(self.importer, file, {}) if text.strip() else None
            return ImportPanel(self.importer, draft, text)
        if draft is None or name == "cancel":
            return None
        if name == "columns":
            return self._replace(draft=draft.with_role(*event.value))
        return self._replace(draft=draft.with_setting(name, _choices(draft, name)[event.value]))

    def fields(self) -> list[Control]:
        """Return the controls, whose names all start with `PREFIX`."""
        fields, draft = [], self.draft
        if self.pasted is not None:
            fields.append(Control("area", "text", "Paste cells from a spreadsheet", self.pasted))
        if draft:
            fields += [*_menus(draft), _preview(draft)]
            problem = draft.error.message.worded(_spelled) if draft.error else ""
            fields.append(Control("status", "outcome", draft.outcome, error=problem))
        if draft and not draft.error:
            saved = f"With the table saved as {_PASTED}" if self.pasted else "In Python"
            fields.append(Control("code", "code", f"{saved}: ", draft.code()))
            fields.append(Control("button", "apply", "Use this data"))
        fields.append(Control("button", "cancel", "Cancel"))
        return [field._replace(name=PREFIX + field.name) for field in fields]


def _choices(draft: Draft, argument: str) -> dict[str, Any]:
    more = {"format": draft.importer.formats, "sheet": draft.table.sheets if draft.table else ()}
    return _MENUS[argument][1] | {one: one for one in more.get(argument, ())}


def _menus(draft: Draft) -> list[Control]:
    is_workbook, has_texts = bool(draft.table and draft.table.sheets), bool(draft.setting("text"))
    is_offered = {
        "format": bool(draft.importer.formats),
        "delimiter": not is_workbook,
        "encoding": not is_workbook,
        "sheet": is_workbook,
        "separator": draft.setting("format") not in ("table", "pairs", "baskets")
        and not (has_texts and draft.importer.takes("item")),
        "language": has_texts,
        "sentences": has_texts,
    }
    menus = []
    for argument, (label, _) in _MENUS.items():
        if draft.importer.takes(argument) and (
            is_offered.get(argument, True) or argument in draft.options
        ):
            choices, value = _choices(draft, argument), draft.setting(argument)
            if argument == "header" and value is None and draft.setting("format") == "baskets":
                value = False
            shown = next(
                (name for name, one in choices.items() if one == value), next(iter(choices))
            )
            menus.append(Control("select", argument, label, shown, tuple(choices)))
    return menus


def _preview(draft: Draft) -> Control:
    """Return the first rows, under a menu for each column's role."""
    table, roles = draft.table, draft.importer.roles
    if table is None:
        start = draft.file.getvalue()[:2000].decode(draft.setting("encoding") or "utf-8", "replace")
        lines = [[line[: 2 * _CHARACTERS]] for line in start.splitlines() if line.isprintable()]
        return Control("table", "columns", draft.file.name, {"columns": [], "rows": lines[:_ROWS]})
    plain = "marks" if draft.setting("format") == "table" else "not used"
    columns = [[header, draft.role_of(header)] for header in table.header[:_COLUMNS]]
    cells = zip(*(column[:_ROWS] for column in table.columns[:_COLUMNS]), strict=True)
    rows = [[c if len(c) <= _CHARACTERS else f"{c[:_CHARACTERS]}…" for c in row] for row in cells]
    roles += SCALES if draft.importer.takes("scale") else ()
    value = {"columns": columns, "rows": rows, "plain": plain}
    return Control("table", "columns", draft.file.name, value, roles)


def _spelled(argument: str, value: object) -> str | None:
    """Write an argument as the menu that sets it."""
    if argument in _MENUS:
        label, choices = _MENUS[argument]
        choice = next((name for name, one in choices.items() if one == value), value)
        return f"“{label}”" if value is ... else f"“{label}: {choice}”"
    if isinstance(value, dict):
        [(value, argument)] = value.items()
    if argument in ("tokenizer", "words") or value is False:
        return None
    return f"“{argument}” in the menu above " + ("a column" if value is ... else f"“{value}”")
