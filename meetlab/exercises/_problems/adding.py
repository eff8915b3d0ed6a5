"""Problems in which the student adds objects to a context, until some count is reached."""

from collections.abc import Callable, Mapping
from itertools import count, islice, product
from random import Random
from typing import Any

from meetlab.common.names import listing
from meetlab.errors import InputError, as_count
from meetlab.fca import Context

from .._judging.answers import as_attributes, refusals
from ..notes import Block, InNotebook, literal
from ..problem import Wrong
from .options import MOST_ATTRIBUTES, own_context
from .samples import Rows, attributes_of, letters, random_rows
from .tables import context_of, cross_table, rows_of

_TRIES = 400


def ask_for_context(given: Rows, rows: Rows, goal: str) -> list[Block]:
    """Ask for the objects of `rows` that are not given."""
    *others, last = new = [o for o in rows if o not in given]
    example = given | {o: set(attributes_of(given)[: o == new[0]]) for o in new}
    return [
        f"Add objects {listing(others)} and {last} to this context, so that {goal}. They may"
        " have any attributes, even new ones.",
        cross_table(Context(given, attributes_of(rows))),
        InNotebook(f"Give all the rows as a dict, such as `{literal(example)}`."),
    ]


def as_context(answer: Any, given: Rows, rows: Rows) -> Context:
    """Read a student's answer to `ask_for_context`."""
    if isinstance(answer, Mapping):
        with refusals():
            # The student may leave out the rows that the question gave.
            table = {o: row for o, row in given.items() if o not in answer} | dict(answer)
            answer = Context({o: as_attributes(row) for o, row in table.items()})
    if not isinstance(answer, Context):
        raise Wrong("Expected a dict such as `{1: {'a', 'b'}, 2: {'a'}}`.")
    if list(answer.objects) != list(rows):
        raise Wrong(f"Use exactly the objects {listing(rows, len(rows))}, in that order.")
    if len(answer.attributes) > 2 * MOST_ATTRIBUTES:
        raise Wrong(f"Use at most {2 * MOST_ATTRIBUTES} attributes.")
    for o, row in given.items():
        if answer.intent({o}) != row:
            raise Wrong(f"Object {o} must keep the attributes `{literal(row)}`.")
    return answer


def first_two(rows: Rows) -> Rows:
    """Return the rows that a random problem gives."""
    return dict(islice(rows.items(), 2))


def idle_counts(given: Rows, n_new: int, measure: Callable[[Context], int]) -> set[int]:
    """Return the counts that come of leaving the new rows empty, or copying given ones."""
    return {
        measure(context_of(given | dict(zip(_new_objects(given, n_new), added, strict=True))))
        for added in product([set(), *given.values()], repeat=n_new)
    }


def random_goal(rng: Random, n: int, measure: Callable[[Context], int]) -> Rows:
    """Draw `n` rows whose count cannot be reached idly from the first two."""
    while True:
        rows = random_rows(rng, n, letters(n))
        if measure(context_of(rows)) not in idle_counts(first_two(rows), n - 2, measure):
            return rows


def own_goal(
    rng: Random, table: Any, measure: Callable[[Context], int], wanted: Any, name: str
) -> tuple[Rows, Rows]:
    """Return an instructor's rows, and those with two more that reach the `wanted` count.

    With no count wanted, any will do that cannot be reached idly.
    """
    given = rows_of(own_context(table, most=9))
    wanted = wanted if wanted is None else as_count(wanted, name)
    idle = idle_counts(given, 2, measure) if wanted is None else set()
    seen = set()
    for _ in range(_TRIES):
        rows = dict(given)
        for o in _new_objects(given, 2):
            share = rng.random()
            rows[o] = {a for a in attributes_of(given) if rng.random() < share}
        seen.add(reached := measure(context_of(rows)))
        if reached == wanted or (wanted is None and reached not in idle):
            return given, rows
    raise InputError(
        f"found no two more rows that give {'a new count' if wanted is None else wanted};"
        f" {name}= can be {listing(sorted(seen), len(seen))}"
    )


def _new_objects(given: Rows, n: int) -> list[int]:
    return list(islice((o for o in count(len(given) + 1) if o not in given), n))
