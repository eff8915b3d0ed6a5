"""The forms that an answer can have: how a student types one, and how it is read."""

from collections.abc import Callable, Collection, Sequence, Set
from typing import Any, NamedTuple

from meetlab.common.names import Name
from meetlab.families import Family
from meetlab.families.notation import mode_for

from .._judging.answers import as_family, as_float, as_list, as_objects, as_set, set_of
from ..notes import Block, InNotebook, literal
from ..problem import Problem, Wrong


class Form(NamedTuple):
    """`prompt` says how to type an answer, `read` reads one, and `code` writes the right one."""

    prompt: str
    read: Callable[[Any], Any]
    code: Callable[[Any], str] = literal
    stub: str = "answer = ..."

    def problem(
        self, question: Sequence[Block], judge: Callable[[Any], None], answer: Any, **rest: Any
    ) -> Problem:
        """Return a `Problem` with this right `answer`. Its `judge` gets what `read` returns."""
        return Problem(
            question=[*question, InNotebook(self.prompt)],
            judge=lambda given: judge(self.read(given)),
            solution=f"answer = {self.code(answer)}",
            stub=self.stub,
            **rest,
        )


FRACTION = Form("Give a fraction, such as `4 / 11`.", as_float, str)


def set_form(what: str, names: Collection[Name]) -> Form:
    """Return the form of a set of these objects or attributes."""
    wanted = set_of(what, names)
    return Form(f"Give {wanted}.", lambda answer: as_set(answer, wanted))


def extents_form(names: Sequence[Name], is_ordered: bool = False) -> Form:
    """Return the form of a list of sets of these objects."""

    def read(answer: Any) -> list[frozenset[Any]]:
        if is_ordered and isinstance(answer, Set):
            raise Wrong("A set has no order: give the extents as a list.")
        extents = as_list(answer, "a list of sets of objects")
        return [frozenset(as_objects(extent, names)) for extent in extents]

    example = literal([set(names[:3:2]), {names[1]}])
    return Form(f"Give a list of sets of objects, such as `{example}`.", read, _sets_code)


def family_form(items: Set[Name]) -> Form:
    """Return the form of a family of these items."""
    example = "{∅, a, bc}" if mode_for(items) == "letters" else '{∅, {milk}, {eggs, "green tea"}}'
    prompt = f"Write a family as a string, such as `'{example}'`. Inside it, `{{}}` also means ∅."
    return Form(prompt, lambda answer: as_family(answer, items), _family_code)


def _sets_code(sets: Collection[Set[Name]]) -> str:
    return literal(list(map(set, sets)))


def _family_code(F: Family) -> str:
    if not all(isinstance(item, str) for item in F.items):
        return _sets_code(F)
    return f'"{F}"' if F.mode == "letters" else repr(str(F))
