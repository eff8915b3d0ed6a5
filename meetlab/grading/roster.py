"""Reading a class list."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

from meetlab.common.names import listing
from meetlab.errors import InputError, Remedy
from meetlab.exercises.problem import seed_text
from meetlab.io.files import Source
from meetlab.io.tables import Table, read_table

from .results import printable

__all__ = ["CANVAS_ID", "MOODLE_ID", "Roster", "Student", "as_roster", "read_roster"]

#: The columns by which Canvas and Moodle know a student. The second is Moodle's own header.
CANVAS_ID, MOODLE_ID = "Canvas ID", "Identifier"

# Patterns of the usual headers, without case, spaces or punctuation. An earlier one is preferred.
_NAME = "fullname studentname name names student students 氏名 名前 学生氏名"
_FIRST = "firstname givenname first .*(first|given|fore)names? vorname pr[ée]nom 名"
_LAST = "lastname familyname last .*(last|family|sur)names? (nach|familien)name nom(de.*)? 姓"
_ID = (
    "student(id|number|no) idnumber id number sis(user|login)id user(id|name)? login identifier "
    "e?mail(address)? matrikelnummer 学籍番号 学生番号"
)
_HEADER = re.compile("|".join(f"{_NAME} {_FIRST} {_LAST} {_ID} seed".split()))
# Rows with these names describe the assignments in Canvas and Google Classroom, and are no
# students.
_NO_STUDENTS = {"Points Possible", "Date", "Points", "Class average"}


class Student(NamedTuple):
    """A line of a roster. A file may be named by the `name` or by any of the `ids`.

    `columns` has each ID under its header.
    """

    name: str
    seed: int | str
    ids: tuple[str, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()


Roster: TypeAlias = str | os.PathLike[str] | Sequence[Student]


def read_roster(
    source: Source,
    *,
    name_column: str | None = None,
    seed_column: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> list[Student]:
    """Read one name a line, or a table with a column of names or with first and last names.

    A student's seed is in the column ``seed``, or else is the name, with "Reed, Ann" read as
    "Ann Reed". Columns such as ``id``, ``username`` and ``email`` help to tell whose file is whose,
    and go into the grades. `name_column` may join columns, as in ``"Given+Family"``.
    """
    options = {"delimiter": delimiter, "sheet": sheet, "encoding": encoding}
    table = read_table(source, header=header, **options)  # type: ignore[arg-type]
    is_headed = header or name_column or table.is_frame or _HEADER.fullmatch(_key(table.header[0]))
    if len(table.header) == 1 and header is None and not is_headed:
        table = table.without_header()
        _check_no_title(table)
    table.check_rows()
    parts, ids = _name_columns(table, name_column), _find(table, _ID)
    seeds = _named(table, seed_column) if seed_column else next(iter(_find(table, "seed")), None)
    is_canvas = table.header[:2] == ["Student", "ID"] and "Section" in table.header
    headers = {i: CANVAS_ID if is_canvas and i == 1 else table.header[i] for i in sorted(ids)}
    students: dict[int, Student] = {}
    for row, cells in enumerate(zip(*table.columns, strict=True)):
        name = " ".join(" ".join(cells[i] for i in parts).split())
        if name in _NO_STUDENTS or (not name and "Points Possible" in table.columns[0][row:3]):
            continue
        if _HEADER.fullmatch(_key(name)) and (not table.has_header or list(cells) == table.header):
            if len(table.header) > 1 or table.has_header is None:
                raise table.error("this row repeats the header; remove it", row=row)
            raise table.error("this looks like a header; remove the lines above it", row=row)
        # A column of numbers with a gap in it is often saved as 17.0.
        cells = tuple(re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in cells)
        seed = _as_spoken(name) if seeds is None else cells[seeds]
        if not name or not seed:
            raise table.error(f"the {'seed' if name else 'name'} is missing; fill it in", row=row)
        students[row] = Student(
            name,
            int(seed) if re.fullmatch("[1-9][0-9]{0,30}", seed) else seed,
            tuple(cells[i] for i in ids if cells[i]),
            tuple((header, cells[i]) for i, header in headers.items()),
        )
    seen = set()
    for row, student in zip(students, apart := _told_apart(students.values()), strict=True):
        if seed_text(student.name) in seen:
            advice = "if they are two people, add a column 'id' that tells them apart"
            cause = f"{students[row].name!r} is listed twice"
            raise table.error(cause, "remove one", advice, row=row)
        seen.add(seed_text(student.name))
    return apart


def as_roster(roster: Roster) -> list[Student]:
    """Read a roster, unless it has been read."""
    if not isinstance(roster, list | tuple):
        return read_roster(roster)
    if not roster:
        raise InputError("must hold at least one student", argument="roster")
    named = [s if isinstance(s, Student) else Student(str(s), _as_spoken(str(s))) for s in roster]
    return _told_apart(named)


def _as_spoken(name: str) -> str:
    """Put the given name first, as a student does who types her name."""
    return re.sub(r"^([^,]+), *(?![JS]r\b)([^,]+)$", r"\2 \1", name)


def _told_apart(students: Collection[Student]) -> list[Student]:
    """Give students of the same name their ID or seed in brackets, as in "Ann Lee (17)"."""
    counts, apart = Counter(seed_text(student.name) for student in students), []
    for student in students:
        if counts[seed_text(student.name)] > 1:
            name = f"{student.name} ({[*student.ids, student.seed][0]})"
            seed = name if student.seed == _as_spoken(student.name) else student.seed
            student = student._replace(name=name, seed=seed)
        # A student's row is found by name, so the name must come back from the table unchanged.
        apart.append(student._replace(name=printable(student.name)))
    return apart


def _check_no_title(table: Table) -> None:
    """Refuse a list of names whose first line is a comment, or is set off like a title."""
    lines = [int(str(line)) for line in table.lines]
    is_set_off = len(lines) > 2 and lines[1] - lines[0] > 1 == lines[2] - lines[1]
    if is_set_off or table.columns[0][0].startswith(("#", "```")):
        raise table.error(
            f"cannot tell whether {table.columns[0][0][:40]!r} is a title or a student",
            "remove the line",
            Remedy("say {} to keep it", "header", False),
            row=0,
        )


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())


def _find(table: Table, usual: str) -> list[int]:
    keys = list(map(_key, table.header))
    found = (i for word in usual.split() for i, key in enumerate(keys) if re.fullmatch(word, key))
    return list(dict.fromkeys(found))


def _named(table: Table, name: str) -> int:
    if len(found := _find(table, _key(name))) != 1:
        columns = listing(map(repr, table.header), 30)
        raise table.header_error(f"{len(found)} columns are named {name!r}; found {columns}")
    return found[0]


def _name_columns(table: Table, given: str | None) -> list[int]:
    if given:
        return [_named(table, part) for part in given.split("+")]
    first, last, ids = (_find(table, usual) for usual in (_FIRST, _LAST, _ID))
    # Beside a column of first or of last names, a column called "Name" holds the other half.
    if (first or last) and len(halves := [*first[:1], *last[:1], *_find(table, "name")]) > 1:
        is_family_first = (not first) or _key(table.header[halves[1]]) == "姓"
        return halves[1::-1] if is_family_first else halves[:2]
    whole = _find(table, _NAME)[:1]
    others = set(range(len(table.header))).difference(whole, ids, _find(table, "seed"))
    if whole and not (_are_words(table, whole[0]) and any(_are_words(table, i) for i in others)):
        return whole
    if len(table.header) == 1 or (ids and not others):
        return ids[:1] or [0]
    raise table.header_error(
        f"cannot tell which column holds the names (found {listing(map(repr, table.header), 30)})",
        "put a header such as 'name' or 'last name,first name' on the first line",
        Remedy("name the column, or two joined by +, with {}", "name_column"),
    )


def _are_words(table: Table, column: int) -> bool:
    """Say whether a column could hold half of each name: mostly single words that differ."""
    words = {cell for cell in table.columns[column] if cell[1:].isalpha() and cell.istitle()}
    return 2 * len(words) > len(table)
