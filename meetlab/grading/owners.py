"""Deciding whose each hand-in is, or else what to ask the instructor."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from meetlab.common.names import kept_apart, listing

from .directory import Directory
from .handins import Handin
from .results import Result, printable
from .roster import Student

__all__ = ["rows_of"]


def rows_of(
    handins: Sequence[Handin], directory: Directory, chosen: Mapping[str, str]
) -> Iterator[tuple[Result, Student | None]]:
    """Yield each hand-in's row, still without marks, and its owner if the roster has her.

    `chosen` has the names that the instructor gave to hand-ins, by their keys.
    """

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
        row = Result(name, None, (), file=handin.file, key=handin.key, suspects=suspects)
        row = row.noting([*handin.notes, *notes], doubts, handin.notes)
        yield replace(row, columns=tuple(columns.items())), owner
