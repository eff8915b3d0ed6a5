"""Finding a student by a whole name or an ID, in the place where a course system puts it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from meetlab.exercises.problem import seed_text

from .roster import CANVAS_ID, MOODLE_ID, Student

__all__ = ["Directory", "Label"]

_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z]+_?(.*)")
_CANVAS = re.compile(r"([^\sA-Z]+?)_(LATE_|late_)?([1-9]\d+)_(?:(\d+)_(.+)|(?:text|link)\.html)")
_OTHER_PLACES = (
    r"(?P<who>.+?) - (?P<own>.+)",  # Google Classroom, and meetlab assign
    r"(?P<own>.+) - (?P<who>.+?)(?P<end>\.\w+)?",  # Google Classroom
    r".*_(?P<who>[^_]+)_attempt_[\d-]*_?(?P<own>.*)",  # Blackboard
    r"(?P<who>\D+)_\d+(_(?P<own>.+))?",  # a name, and then a number
)
_ENDING = re.compile(r"(?i)(\.(ipynb|tar))?\.[a-z]\w{0,4}$")


class Label(NamedTuple):
    """What the name of a file or folder says.

    Attributes
    ----------
    name, own_name
        Whose it claims to be, and what the student called it.
    students
        Those of the roster whom it fits.
    account, upload
        The column and the value of a course system's ID, and Canvas's number for the upload.
    """

    name: str
    own_name: str
    students: list[Student]
    account: tuple[str, str] | None = None
    upload: int = 0
    is_late: bool = False


class Directory:
    """Looks students up in a roster, in a time that does not grow with it."""

    def __init__(self, roster: Sequence[Student]) -> None:
        self.roster = roster
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in roster:
            words = _words(re.sub(r" \(.*\)$", "", student.name))
            # Systems and people differ on whether the family name comes first.
            keys = {("name", "".join(words[i:] + words[:i])) for i in range(len(words))}
            keys |= {("exact", seed_text(student.name)), ("seed", seed_text(student.seed))}
            keys |= {("id", seed_text(t)) for i in student.ids for t in (i, i.partition("@")[0])}
            for key in keys | {("word", word) for word in words}:
                self._index[key].append(student)

    def by_name(self, name: str) -> list[Student]:
        return self._get("exact", name) or self._get("name", "".join(_words(name)))

    def by_name_or_id(self, text: str) -> list[Student]:
        return self.by_name(text) or self._get("id", text)

    def by_seed(self, seed: int | str | None) -> list[Student]:
        return self._get("seed", seed) or self.by_name(seed_text(seed))

    def resembling(self, text: str) -> list[Student]:
        """Return the students who share a word with `text`, for the instructor to choose from."""
        return [student for word in _words(text) for student in self._get("word", word)]

    def label(self, entry: str, is_folder: bool = False, may_be_canvas: bool = True) -> Label:
        if moodle := _MOODLE.fullmatch(entry):
            account = MOODLE_ID, f"Participant {moodle[2]}"
            students = self._get("id", account[1]) or self.by_name(moodle[1])
            return Label(moodle[1], moodle[3], students, account)
        if may_be_canvas and (canvas := _CANVAS.fullmatch(entry)):
            name, late, user, upload, own = canvas.groups()
            named, numbered = self.by_name(name), self._get("id", user)
            # The roster's IDs may not be Canvas's. So a match by number is sure only if the ID is
            # in Canvas's column, or the name matches too.
            sure = [s for s in numbered if (CANVAS_ID, user) in s.columns or s in named]
            likely = [s for s in numbered if any(word in name for word in _words(s.name))]
            students = sure or named or likely
            return Label(
                name, own or entry, students, (CANVAS_ID, user), int(upload or 0), bool(late)
            )
        stem = entry if is_folder else _ENDING.sub("", entry) or entry
        found = dict.fromkeys(self.by_name_or_id(stem), entry)
        for place in () if found else _OTHER_PLACES:
            if parts := re.fullmatch(place, entry):
                own = (parts["own"] or entry) + (parts.groupdict().get("end") or "")
                # A short number in a file's name is more likely a lesson's number than a student's
                # ID.
                if not re.fullmatch(r"\d{1,3}", parts["who"]):
                    found |= dict.fromkeys(self.by_name_or_id(parts["who"]), own)
        return Label(stem, next(iter(found.values()), entry), list(found))

    def _get(self, kind: str, text: object) -> list[Student]:
        return self._index.get((kind, seed_text(text)), [])


def _words(text: str) -> list[str]:
    """Split a name, without the case and accents that file names lose."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not "\u0300" <= c <= "\u036f")
    plain = unicodedata.normalize("NFC", "".join(letters)).casefold()
    return re.findall(r"[^\s!-/:-@\[-`{-~’・、]+", plain)
