"""Problems in which the student adds objects to a context, until some count is reached."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count, islice, product
from random import Random
from typing import Any, NamedTuple

from meetlab.common.names import listing
from meetlab.errors import InputError, as_count
from meetlab.fca import Context

from .._judging.answers import as_attributes, refusals
from ..notes import InNotebook, NoteTable, literal
from ..problem import Problem, Wrong
from .options import MOST_ATTRIBUTES, own_context
from .samples import Rows, attributes_of, context_of, letters, random_rows, rows_of
from .wording import cross_table

_TRIES = 400


class Goal(NamedTuple):
    """Something to count in a context. `option` is the name under which an instructor sets it.

    `aim` is the end of the question, and `miss` the reason for a wrong answer. They take the
    ``{wanted}`` and ``{reached}`` counts. `show` tabulates what was counted.
    """

    option: str
    measure: Callable[[Context], int]
    show: Callable[[Context], NoteTable]
    aim: str
    miss: str

    def reached(self, rows: Rows) -> int:
        """Return the count of these rows."""
        return self.measure(context_of(rows))

    def idle_counts(self, given: Rows, n_new: int) -> set[int]:
        """Return the counts that come of leaving the new rows empty, or copying given ones."""
        return {
            self.reached(given | dict(zip(_new_objects(given, n_new), added, strict=True)))
            for added in product([set(), *given.values()], repeat=n_new)
        }

    def is_idle(self, rows: Rows) -> bool:
        """Say whether the count of random rows can be reached idly from the first two."""
        return self.reached(rows) in self.idle_counts(_first_two(rows), len(rows) - 2)

    def four_rows(self, rng: Random, items: str, wanted: int) -> Rows:
        """Draw four rows that have the `wanted` count."""
        while self.reached(rows := random_rows(rng, 4, items)) != wanted:
            pass
        return rows

    def hard_rows(self, rng: Random, n: int) -> Rows:
        """Draw `n` rows whose count cannot be reached idly."""
        while self.is_idle(rows := random_rows(rng, n, letters(n))):
            pass
        return rows

    def two_more(self, rng: Random, given: Rows, wanted: Any) -> Rows:
        """Return an instructor's rows with two more, which reach the `wanted` count.

        With no count wanted, any will do that cannot be reached idly.
        """
        wanted = wanted if wanted is None else as_count(wanted, self.option)
        idle = self.idle_counts(given, 2) if wanted is None else set()
        seen = set()
        for _ in range(_TRIES):
            rows = dict(given)
            for o in _new_objects(given, 2):
                share = rng.random()
                rows[o] = {a for a in attributes_of(given) if rng.random() < share}
            seen.add(reached := self.reached(rows))
            if reached == wanted or (wanted is None and reached not in idle):
                return rows
        raise InputError(
            f"found no two more rows that give {'a new count' if wanted is None else wanted};"
            f" {self.option}= can be {listing(sorted(seen), len(seen))}"
        )

    def problem(self, own: Rows | None, rows: Rows, hints: Sequence[str]) -> Problem:
        """Ask for the count of `rows`, given the instructor's `own` or else the first two."""
        given, wanted = own or _first_two(rows), self.reached(rows)
        *others, last = new = [o for o in rows if o not in given]
        example = given | {o: set(attributes_of(given)[: o == new[0]]) for o in new}

        def judge(answer: Any) -> None:
            K = _as_context(answer, given, rows)
            if (reached := self.measure(K)) != wanted:
                raise Wrong(self.miss.format(reached=reached, wanted=wanted), self.show(K))

        return Problem(
            question=[
                f"Add objects {listing(others)} and {last} to this context, so that"
                f" {self.aim.format(wanted=wanted)}. They may have any attributes, even new ones.",
                cross_table(Context(given, attributes_of(rows))),
                InNotebook(f"Give all the rows as a dict, such as `{literal(example)}`."),
            ],
            judge=judge,
            hints=hints,
            working=[cross_table(context_of(rows)), self.show(context_of(rows))],
            solution=f"answer = {literal(rows)}",
            data={"given": given, self.option: wanted},
        )


def own_rows(table: Any, name: str) -> Rows:
    """Read the rows that an instructor gives."""
    return rows_of(own_context(table, name, most=9))


def _as_context(answer: Any, given: Rows, rows: Rows) -> Context:
    if isinstance(answer, Mapping):
        with refusals():
            # The student may leave out the rows that the question gave.
            table = {o: row for o, row in given.items() if o not in answer} | dict(answer)
            answer = Context(
                {o: as_attributes(row, attributes_of(rows)) for o, row in table.items()}
            )
    if not isinstance(answer, Context):
        raise Wrong(f"Expected a dict of rows, such as `{literal(given)}`.")
    if list(answer.objects) != list(rows):
        raise Wrong(f"Use exactly the objects {listing(rows, len(rows))}, in that order.")
    if len(answer.attributes) > 2 * MOST_ATTRIBUTES:
        raise Wrong(f"Use at most {2 * MOST_ATTRIBUTES} attributes.")
    for o, row in given.items():
        if answer.intent({o}) != row:
            raise Wrong(f"Object {o} must keep the attributes `{literal(row)}`.")
    return answer


def _first_two(rows: Rows) -> Rows:
    """Return the rows that a random problem gives."""
    return dict(islice(rows.items(), 2))


def _new_objects(given: Rows, n: int) -> list[int]:
    return list(islice((o for o in count(len(given) + 1) if o not in given), n))
