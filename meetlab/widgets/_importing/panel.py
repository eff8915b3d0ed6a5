"""The import panel's fields, and how their events change a draft."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from meetlab.errors import Message
from meetlab.fca.scaling import SCALES
from meetlab.io.arguments import takes
from meetlab.io.files import File, load

from ..controls import Control, Event
from .draft import ROLES, Draft
from .importers import Importer
from .menus import MENUS, answers, choices, worded

PREFIX = "import "
APPLY = f"{PREFIX}apply"

_PASTED, _UNANSWERED = "pasted.tsv", "choose…"
_ROWS, _COLUMNS, _CHARACTERS = 5, 80, 60


class ImportPanel(NamedTuple):
    """An open panel. `pasted` is the text in its box, if it has one."""

    importer: Importer
    draft: Draft | None = None
    pasted: str | None = None

    def answer(self, event: Event, accept: Callable[..., Any]) -> "ImportPanel | None":
        """Return the panel after an event, or None if that closes it. `accept` is as in `Draft`."""
        name, (importer, draft, pasted) = event.name.removeprefix(PREFIX), self
        if name == "upload":
            return ImportPanel(importer, Draft(importer, load(event.value), {}, accept))
        if name in ("paste", "text"):
            text = event.value or ""
            # Text that shares no line with the last is another table, and starts without choices.
            is_edit = {*text.split("\n")} & {*(pasted or "").split("\n")} - {""}
            chosen = draft.chosen if draft and is_edit else {}
            file = File(_PASTED, text.encode(errors="replace"))
            draft = Draft(importer, file, chosen, accept) if text else None
            return ImportPanel(importer, draft, text)
        if draft is None or name == "cancel":
            return None
        if name == "columns":
            changes = draft.giving_role(*event.value)
        else:
            offered = answers(draft) if name == "answer" else choices(draft, name)
            changes = dict([offered[event.value]] if event.value in offered else [])
        return self._replace(draft=Draft(importer, draft.file, draft.chosen | changes, accept))

    def fields(self) -> list[Control]:
        """Return the controls, whose names all start with `PREFIX`."""
        box = [Control("area", "text", "Paste cells from a spreadsheet", self.pasted)]
        fields = [*box * (self.pasted is not None), *(_fields(self.draft) if self.draft else ())]
        fields.append(Control("button", "cancel", "Cancel"))
        return [field._replace(name=PREFIX + field.name) for field in fields]


def _fields(draft: Draft) -> Iterator[Control]:
    offered, is_pasted = answers(draft), draft.file.name == _PASTED
    asked = {argument for argument, _ in offered.values()}
    for argument in (argument for argument in MENUS if argument in draft.arguments):
        texts, shown = tuple(choices(draft, argument)), worded(argument, draft.setting(argument))
        is_hidden = argument in asked or len(texts) < 2 or (is_pasted and argument == "encoding")
        is_taken = all(takes(kind, argument) for kind in draft.kinds)
        if argument in draft.options or (is_taken and not is_hidden):
            shown = shown if shown in texts else texts[0]
            yield Control("select", argument, MENUS[argument][0], shown, texts)
    yield _preview(draft)
    if draft.error is None:
        yield Control("status", "outcome", draft.outcome)
        where = f"{'the table saved as ' * is_pasted}{draft.file.name} in the notebook's folder"
        yield Control("code", "code", f"In Python, with {where}: ", ", ".join(draft.calls))
        yield Control("button", "apply", "Use this data")
        return
    advice = [one for one in draft.error.remedies if isinstance(one, str)]
    advice += ["choose an answer"] if offered else []
    error = Message(draft.error.message.cause, *advice, argument=draft.error.argument)
    question = Control("select", "answer", "Answer", _UNANSWERED, (_UNANSWERED, *offered))
    yield (question if offered else Control("status", "outcome", ""))._replace(error=str(error))


def _preview(draft: Draft) -> Control:
    """Return the first rows, under a menu for each column's role."""
    table, file, can_scale = draft.table, draft.file, "scale" in draft.arguments
    if table is None:
        text = file.content[:2000].decode(draft.setting("encoding") or "utf-8", "replace")
        rows = [[line] for line in text.expandtabs().splitlines() if line.isprintable()][:_ROWS]
    else:
        rows = [*map(list, zip(*(one[:_ROWS] for one in table.columns[:_COLUMNS]), strict=True))]
    rows = [[c if len(c) <= _CHARACTERS else f"{c[:_CHARACTERS]}…" for c in row] for row in rows]
    columns = [[title, draft.role_of(title)] for title in getattr(table, "header", [])[:_COLUMNS]]
    is_marks = can_scale and "table" in draft.kinds and not draft.setting("attributes")
    value = {"columns": columns, "rows": rows, "plain": "marks" if is_marks else "not used"}
    roles = (*(role for role in ROLES if role in draft.arguments), *(SCALES if can_scale else ()))
    return Control("table", "columns", file.name, value, roles)
