"""Comparing an answer with the right one, and saying what is wrong with it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, NamedTuple

from meetlab.common.names import Name, name_key

from ..problem import Wrong
from .answers import as_float


class Rubric(NamedTuple):
    """How to judge a calculation, whether a student works it by hand or writes it as a function.

    Attributes
    ----------
    solve
        Takes the calculation's arguments, and returns the right result.
    read
        Turns what a student's function returns into the form of the right one, or raises `Wrong`.
    faults
        Takes her result, the right one and the arguments, and yields what is wrong with hers.
    mistakes
        Takes her result and the arguments, and names each typical mistake that gives that result.
    """

    solve: Callable[..., Any]
    read: Callable[[Any], Any]
    faults: Callable[..., Iterator[str]]
    mistakes: Callable[..., Iterator[str]] | None = None

    def reasons(self, got: Any, *arguments: Any) -> list[str]:
        """Return the typical mistakes that give a result."""
        return list(self.mistakes(got, *arguments)) if self.mistakes else []

    def compare(self, got: Any, expected: Any, *arguments: Any) -> None:
        """Raise `Wrong` with the first fault, if there is one."""
        if fault := next(self.faults(got, expected, *arguments), None):
            raise Wrong(fault)

    def judge(self, *arguments: Any) -> Callable[[Any], None]:
        """Return the judge of an answer by hand, which is already read."""

        def judge(got: Any) -> None:
            expected = self.solve(*arguments)
            if got != expected and (reasons := self.reasons(got, *arguments)):
                raise Wrong(reasons[0])
            self.compare(got, expected, *arguments)

        return judge


def number_judge(
    expected: float | Fraction, mistakes: Mapping[str, float | Fraction], otherwise: str
) -> Callable[[Any], None]:
    """Accept `expected` to three decimals, and know the numbers that typical mistakes give."""

    def judge(answer: Any) -> None:
        number = as_float(answer)
        if abs(number - expected) <= 0.000501:
            return
        for reason, value in mistakes.items():
            if abs(number - value) <= 0.000501:
                raise Wrong(reason)
        if number == round(float(expected), 2):
            raise Wrong("That is rounded too far: give a fraction, or three decimals.")
        raise Wrong(otherwise)

    return judge


def check_known(names: Set[Any], known: Collection[Any], what: str = "object") -> None:
    """Refuse a name that the problem does not have, and suggest the closest one."""
    if unknown := set(names) - set(known):
        by_text = {str(name).casefold(): name for name in in_order(known)}
        close = get_close_matches(str(first(unknown)).casefold(), by_text, n=1, cutoff=0.7)
        advice = f" Did you mean {by_text[close[0]]!r}?" if close else ""
        raise Wrong(f"There is no {what} {first(unknown)!r}.{advice}")


def first(names: Iterable[Name]) -> Any:
    """Return the least name, so that feedback does not depend on hash order."""
    return min(names, key=name_key)


def in_order(names: Iterable[Name]) -> list[Any]:
    """Sort the distinct names, so that problems and feedback do not depend on hash order."""
    return sorted(set(names), key=name_key)
