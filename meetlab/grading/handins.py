"""Finding the work in a folder, as course systems and people lay it out, and whose it is."""

import ast
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from meetlab.common.names import kept_apart, listing
from meetlab.errors import InputError
from meetlab.exercises import catalogue
from meetlab.notebook.reading import parse_notebook, text_of

from .assignment import Assignment
from .directory import Directory, Label
from .files import NOTEBOOK, UNREADABLE, File, Tree, flattened, read_all, read_tree
from .gradebook import Gradebook
from .results import Result, printable
from .roster import Student

__all__ = ["Handin", "find_handins"]

_MOST_NOTEBOOKS = 5
# Files like these, with no student's name on them, are the instructor's or the course system's.
_NO_WORK = re.compile(r"(?i)^index\.html?$|\.(csv|tsv|xlsx|json)$")
_DOCUMENT = re.compile(r"(?i)|\.(pdf|html?|docx?|zip|png|jpe?g)")
_OUR_OUTPUT = re.compile(r"-(feedback|record\.json|class\.html|moodle\.zip)$")


@dataclass(eq=False)
class Handin:
    """The files that one student handed in, by their paths.

    Attributes
    ----------
    file
        Its name in the class's folder.
    notebooks
        Those that may answer the assignment.
    identity, seed
        What the first of them says in its call of `homework`, and in its SEED.
    row, owner
        Its row, still without marks, and its owner if the roster has her.
    """

    file: str
    label: Label
    files: dict[str, File] = field(default_factory=dict)
    notebooks: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    uploads: dict[str, int] = field(default_factory=dict)
    identity: tuple[str, ...] = ()
    seed: int | str | None = None
    owner: Student | None = None
    row: Result = field(init=False)

    @property
    def key(self) -> str:
        """What tells it from another student's file of the same name."""
        return f"{self.file} {self.seed!r} {self.identity}"


def find_handins(path: Path, assignment: Assignment, book: Gradebook) -> list[Handin]:
    """Return the hand-ins at `path`."""
    directory = Directory(book.roster)
    known = {row.file for row in book.results.values()}

    def is_students(folder: Path) -> bool:
        label = directory.label(folder.name, folder.is_dir())
        # A folder named by a short number is more likely a lesson's than a student's.
        is_named = label.students and not re.fullmatch(r"\d{1,3}", folder.name)
        return bool(is_named or label.account or folder.name in known)

    root, master, only = path.resolve(strict=True), assignment.path.resolve(), None
    if root.is_file() and root.suffix.lower() != ".zip":
        root, only = root.parent, root.name
    if is_students(root):
        root, tree = root.parent, {root.name: read_tree(root)}
    elif isinstance(found := read_tree(root, 1) if only else read_tree(root), dict):
        own = master.name if master.parent == root and not only else None
        tree = {n: node for n, node in found.items() if n != own and not _OUR_OUTPUT.search(n)}
    else:
        raise InputError(f"{path} is neither a folder nor a whole zip archive")
    handins = _grouped(list(_entries(tree, directory)), directory)
    for handin in handins:
        _choose_notebooks(handin, {exercise["name"] for exercise in assignment.due}, only)
    unused = _share_loose_files(handins, is_instructors=master.parent == root)
    _find_owners(handins, directory, book.owners, str(root))
    # When one notebook is marked, the others in its folder only help to tell whose it is.
    handins = [handin for handin in handins if only in handin.uploads or only not in tree]
    if not any(NOTEBOOK.search(name) for handin in handins for name in handin.files):
        raise InputError(f"{path} holds no notebooks; give the folder that holds the hand-ins")
    if unused and not only:
        warnings.warn(f"passed over {listing(unused, 20)}, as no student's work", stacklevel=2)
    return handins


def _entries(tree: Tree, directory: Directory) -> Iterator[tuple[str, Tree | File]]:
    """Yield a folder's entries. A subfolder that holds a whole class is replaced by its own."""
    is_alone = sum(not _NO_WORK.search(name) for name in tree) == 1
    for name, node in tree.items():
        label = directory.label(name, "." not in name)
        if isinstance(node, dict) and not (label.students or label.account):
            inner = [directory.label(child, "." not in child) for child in node]
            n_named = sum(bool(label.students or label.account) for label in inner)
            is_class = n_named > (0 if is_alone else 1)
            if is_alone and not is_class:
                files = {p: file for p, file in flattened(node, name) if NOTEBOOK.search(p)}
                seeds = [_written(_read(*pair, []), "SEED = (.*)") for pair in files.items()]
                is_class = len(seeds) > 1 and (seeds[0] is None or len(set(map(repr, seeds))) > 1)
            if is_class:
                yield from _entries(node, directory)
                continue
        yield name, node


def _grouped(entries: list[tuple[str, Tree | File]], directory: Directory) -> list[Handin]:
    """Group files into hand-ins: those with one owner, or one name apart from the suffix."""
    # Canvas gives each upload its own number. A number that recurs is something else, such as a
    # date.
    uploads = Counter(directory.label(name).upload for name, _ in entries)
    handins: dict[object, Handin] = {}
    seen: Counter[str] = Counter()
    for name, node in sorted(entries, key=lambda entry: directory.label(entry[0]).upload):
        upload = directory.label(name).upload
        is_folder = isinstance(node, dict) and not name.lower().endswith(".zip")
        label = directory.label(name, is_folder, may_be_canvas=not upload or uploads[upload] == 1)
        seen[name] += 1
        owner = label.students[0] if len(label.students) == 1 else (label.name, seen[name])
        file = name if seen[name] == 1 else f"{name} ({seen[name]})"
        handin = handins.setdefault(label.account or owner, Handin(file, label))
        if NOTEBOOK.search(name):
            handin.file, handin.label = file, label
        for path, content in flattened(node, name if isinstance(node, dict) else label.own_name):
            if path in handin.files:
                handin.notes.append(f"{path} was handed in twice, and the later one counts")
            handin.files[path] = content
            handin.uploads |= dict.fromkeys([path, name], label.upload)
    return list(handins.values())


def _choose_notebooks(handin: Handin, due: Collection[str], only: str | None) -> None:
    paths = [path for path in handin.files if NOTEBOOK.search(path)]
    paths = [path for path in paths if PurePosixPath(path).name == only] or paths
    read = {p: notebook for p in paths if (notebook := _read(p, handin.files[p], handin.notes))}
    chosen = [path for path in read if _names(read[path], due)]
    # An exercise's name may be computed, so a lone notebook runs even if its code names none.
    if len(read) == 1 and not _names(*read.values(), catalogue().names):  # type: ignore[call-arg]
        chosen = list(read)
    latest = max(map(handin.uploads.__getitem__, chosen), default=0)
    if earlier := [path for path in chosen if handin.uploads[path] < latest]:
        handin.notes.append(f"a later upload replaces {listing(earlier)}")
    chosen = [path for path in chosen if path not in earlier]
    if chosen[_MOST_NOTEBOOKS:]:
        handin.notes.append(f"{listing(chosen[_MOST_NOTEBOOKS:])} did not run: too many notebooks")
    if not chosen and not handin.notes:
        what = "is for another assignment" if read else "is not a notebook"
        handin.notes.append(f"{listing(read or handin.files)} {what}" if handin.files else "empty")
    handin.notes += ["late"] * handin.label.is_late
    handin.notebooks = {path: read[path] for path in chosen[:_MOST_NOTEBOOKS]}
    for path in chosen[:1]:
        identity = (_written(read[path], rf"homework\(.*\b{key}=(.*)") for key in ("student", "id"))
        handin.identity = tuple(str(part) for part in identity if part)
        handin.seed = _written(read[path], "SEED *= *(.*)")


def _share_loose_files(handins: list[Handin], is_instructors: bool) -> list[str]:
    """Give files with no owner to the notebooks beside them that use them. Return the rest.

    Beside the instructor's notebook, such files are hers.
    """
    loose = [h for h in handins if h.file in h.files and not (h.label.students or h.label.account)]
    spare = [h for h in loose if not any(_names(n, ["check"], "") for n in h.notebooks.values())]
    users = [(h, text_of(n)) for h in handins for p, n in h.notebooks.items() if "/" not in p]
    unused = []
    for handin in spare:
        name, is_used = PurePosixPath(handin.file), False
        is_code = name.suffix in (".py", ".ipynb")
        use = rf"(import|from|%run) +{re.escape(name.stem)}\b" if is_code else f"{name.suffix}['\"]"
        for user, code in () if is_instructors or _DOCUMENT.fullmatch(name.suffix) else users:
            if user is not handin and re.search(use, code):
                user.files, is_used = handin.files | user.files, True
        is_no_work = _NO_WORK.search(handin.file) and not NOTEBOOK.search(handin.file)
        if is_used or is_no_work:
            handins.remove(handin)
            unused += [] if is_used else [handin.file]
    return unused


def _find_owners(
    handins: list[Handin], directory: Directory, chosen: Mapping[str, str], source: str
) -> None:
    """Give each hand-in its row. `chosen` has the names that the instructor gave, by key."""

    def outside(h: Handin) -> list[Student]:
        return directory.by_name(chosen[h.key]) if h.key in chosen else h.label.students

    def inside(h: Handin) -> list[Student]:
        found = filter(None, map(directory.by_name_or_id, h.identity))
        return next(found, []) if h.identity else directory.by_seed(h.seed)

    def own_name(h: Handin) -> str:
        is_given = h.identity and n_copies[h.identity] == 1 and not h.label.account
        return printable(h.identity[0] if is_given else h.label.name)

    n_copies = Counter(handin.identity for handin in handins)
    n_inside = Counter(student for handin in handins for student in inside(handin))
    accounts = defaultdict(set)
    for handin in handins:
        for student in outside(handin):
            accounts[student].add(handin.label.account)
    for handin, name in zip(handins, kept_apart(list(map(own_name, handins))), strict=True):
        named, within, label = outside(handin), inside(handin), handin.label
        owner, suspects, notes, doubts = None, None, [], []
        # Two accounts of a course system are two people, even if they have one name.
        if len(named) == 1 and (handin.key in chosen or len(accounts[named[0]] - {None}) < 2):
            owner = named[0]
        elif len(within) == 1 and n_inside[within[0]] == 1:
            # If the course system names someone who is not on the roster, a SEED in the notebook is
            # not enough to choose an owner.
            is_free = not accounts[within[0]] and (handin.identity or not label.account)
            if within[0] in named if named else is_free:
                owner, notes = within[0], ["known by the name inside the notebook"]
        if owner and handin.identity and owner not in within and handin.key not in chosen:
            doubts.append(f"the notebook was handed out to {handin.identity[0]}")
        name = owner.name if owner else chosen.get(handin.key, name)
        if directory.roster and not owner:
            likely = [*named, *within, *([] if named else directory.resembling(label.name))]
            suspects = tuple(dict.fromkeys(student.name for student in likely))
            hint = f" It may be {listing(suspects, 4, ' or ')}." * bool(suspects)
            doubts.append(f"whose is it?{hint} Put the name in the column student")
            name += " (?)" * bool(directory.by_name(name))
        columns = dict(owner.columns if owner else ()) | dict(filter(None, [label.account]))
        row = Result(name, None, (), file=handin.file, source=source, key=handin.key)
        row = replace(row, suspects=suspects, columns=tuple(columns.items()))
        handin.row = row.noting([*handin.notes, *notes], doubts, handin.notes)
        handin.owner = owner


def _read(path: str, file: File, notes: list[str]) -> Any:
    try:
        return parse_notebook(read_all({path: file})[path], path)
    except UNREADABLE as error:
        notes.append(str(error) if isinstance(error, InputError) else f"{path}: {error}")
    return None


def _names(notebook: Any, names: Collection[str], quote: str = "['\"]") -> bool:
    return bool(re.search(f"{quote}({'|'.join(map(re.escape, names))}){quote}", text_of(notebook)))


def _written(notebook: Any, start: str) -> Any:
    """Return the string or number literal that begins the group of the pattern `start`."""
    constant = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\d{1,30}"""
    for found in re.findall(f"(?m)^{start}", text_of(notebook) if notebook else ""):
        with suppress(TypeError, ValueError, SyntaxError):
            return ast.literal_eval(re.match(constant, found)[0])  # type: ignore[index]
    return None
