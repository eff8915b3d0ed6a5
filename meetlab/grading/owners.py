"""Deciding whose each hand-in is, or else what to ask the instructor."""

from collections import Counter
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
    n_claims = Counter(s for h in handins for s in (outside(h) or inside(h)))
    for handin, name in zip(handins, kept_apart(list(map(own_name, handins))), strict=True):
        named, within, label = outside(handin), inside(handin), handin.label
        owner, suspects, notes, doubts = named[0] if len(named) == 1 else None, None, [], []
        # What a notebook says of itself counts only if no other hand-in may be that student's.
        # And where a course system names a stranger, a typed SEED is too little to go by.
        is_alone = len(within) == 1 and n_claims[within[0]] == 1
        if is_alone and not named and (handin.identity or not label.account):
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
