"""One problem, and the exercise through which a student works on it."""

import dis
import inspect
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from random import Random
from typing import Any, Literal, NamedTuple

import numpy as np

from meetlab.errors import InputError, as_number

from .notes import Block, Code, Feedback, Note, Solution
from .portable import to_json

__all__ = ["Entry", "Exercise", "Problem", "Unanswered", "Wrong", "is_blank", "seed_text"]

_READ_LATER = "Your instructor will read this answer."


class Wrong(Exception):
    """Raised by a judge. Its arguments are the blocks that give the reason."""


class Unanswered(Exception):
    """Raised by a judge that finds the starter's placeholder."""


@dataclass(frozen=True)
class Problem:
    """What a seed generates. `judge` returns if an answer is right, and raises `Wrong` if not.

    A judge may also return False for a wrong answer. `solution` is code that sets `variable`, and
    `stub` is the code that a student starts from. The question, the `working` and a reason are made
    of paragraphs, `Code` and `table`. The entries of `data` become the exercise's attributes.

    `mistakes` are wrong answers that a student might well give. A web page offers them as choices:
    give sets for members to tick or, for a number, at least three on each side of the answer.
    """

    question: Sequence[Block]
    judge: Callable[[Any], object]
    hints: Sequence[str]
    working: Sequence[Block]
    solution: str
    data: Mapping[str, Any] = field(default_factory=dict)
    stub: str = "answer = ..."
    variable: str = "answer"
    mistakes: Sequence[Any] = ()

    def __post_init__(self) -> None:
        # A single block is put in a list, or a string would be iterated letter by letter.
        for name in "question", "hints", "working":
            if isinstance(block := getattr(self, name), Block):
                object.__setattr__(self, name, [block])


class Entry(NamedTuple):
    """One line of the catalogue. The keyword-only parameters of `make` are its options."""

    name: str
    lesson: int
    kind: Literal["by hand", "construct", "write", "prose"]
    title: str
    make: Callable[..., Problem]


class Exercise:
    """A question, with a checker, hints and a worked solution. Get one from `exercise`.

    Displaying it shows the question. The problem's data, such as ``F`` and ``G``, are attributes.

    Attributes
    ----------
    name, lesson, kind, title
        Its line in the catalogue.
    seed : int, str or None
    points : float
        What `meetlab grade` gives for a right answer.
    """

    #: `homework` turns this off, for every exercise.
    shows_solution = True

    def __init__(
        self, entry: Entry, seed: int | str | None = None, /, points: float = 1, **options: Any
    ) -> None:
        _check_options(entry, options)
        if not 0 <= as_number(points, "points") <= 10_000:
            raise InputError(f"must be from 0 to 10,000, not {points}", argument="points")
        self.points = float(points)
        self.name, self.lesson, self.kind, self.title, make = entry
        self.seed = seed
        self._entry = entry
        self._options = deepcopy(options)
        spelled = seed_text(seed)
        rng = Random(f"{self.name}/{'' if self.kind == 'write' else spelled}")
        self._problem: Problem = make(rng, **deepcopy(options))
        if not isinstance(self._problem, Problem):
            raise TypeError(f"the function of exercise {self.name!r} must return a Problem")
        self._hints_given = 0

    @property
    def data(self) -> dict[str, Any]:
        """A copy of the problem's data, by name."""
        return deepcopy(dict(self._problem.data))

    @property
    def starter(self) -> str:
        """The code that an answer cell starts with. It calls this exercise ``ex``."""
        gap = "\n\n\n" if self.kind == "write" else "\n"
        return f"{self._problem.stub}{gap}ex.check({self._problem.variable})"

    def check(self, answer: Any, *, strict: bool = False) -> Feedback:
        """Judge an answer, and say what is wrong with it.

        Parameters
        ----------
        answer
            ``...`` or None is unanswered, and so is a function that returns nothing else or raises
            NotImplementedError.
        strict
            Raise AssertionError unless the answer is correct, as nbgrader needs.
        """
        try:
            if is_blank(answer):
                raise Unanswered
            verdict = self._problem.judge(answer)
            if verdict is not None and not isinstance(verdict, bool | np.bool_):
                raise TypeError(f"a judge must raise Wrong or return a bool, not {verdict!r:.60}")
            if verdict is not None and not verdict:
                raise Wrong
        except Unanswered:
            advice = (
                "Replace `...` with your answer and run the cell again. `.hint()` gives a hint."
            )
            if self.kind == "write":
                advice += " A function must `return` its result; printing it is not enough."
            feedback = Feedback(f"○ Not answered yet: {self.title}", (advice,), "unanswered")
        except Wrong as wrong:
            reason = tuple(part if isinstance(part, Block) else str(part) for part in wrong.args)
            feedback = Feedback(f"✗ Not right yet: {self.title}", reason, "wrong")
        else:
            if self.kind == "prose":
                return Feedback(f"✎ Written: {self.title}", (_READ_LATER,), "written")
            return Feedback(f"✓ Correct: {self.title}", (), "correct", self._to_save(answer))
        if strict:
            raise AssertionError(repr(feedback))
        return feedback

    def hint(self, number: int | None = None) -> Note:
        """Return the next hint, or the one with the given number, counting from 1."""
        hints = self._problem.hints
        if not hints:
            return Note("This exercise has no hints", ())
        if number is None:
            number = self._hints_given = min(self._hints_given + 1, len(hints))
        elif not isinstance(number, int) or not 1 <= number <= len(hints):
            raise InputError(f"this exercise has hints 1 to {len(hints)}, not {number!r}")
        is_last = number == len(hints) and self.shows_solution
        last = ["`.solution()` shows the worked solution."] if is_last else []
        return Note(f"Hint {number} of {len(hints)}", (hints[number - 1], *last))

    def solution(self) -> Solution:
        """Return the worked solution of this seed's problem. In homework it has no `code`."""
        problem = self._problem
        if not self.shows_solution:
            advice = "This is homework. `.hint()` still gives a hint."
            return Solution(f"No solution is shown: {self.title}", (advice,), "", problem.variable)
        blocks = (*problem.working, Code(problem.solution))
        return Solution(f"Solution: {self.title}", blocks, problem.solution, problem.variable)

    def _to_save(self, answer: Any) -> dict[str, str]:
        try:
            return {} if self.kind == "write" else {self.name: to_json(answer)}
        except TypeError:
            return {}

    def with_seed(self, seed: int | str | None) -> "Exercise":
        """Return this exercise, with the same options and points, for another seed."""
        return Exercise(self._entry, seed, self.points, **self._options)

    def question(self) -> Note:
        """Return the question, which is also what displaying the exercise shows."""
        seed = "" if self.seed is None else f" (seed: {self.seed})"
        points = "" if self.points == 1 else f" · {self.points:g} points"
        return Note(f"Exercise: {self.title}{seed}{points}", tuple(self._problem.question))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._problem.data:
            known = ", ".join(self._problem.data) or "none"
            raise AttributeError(f"exercise {self.name!r} has no {name!r}; its data: {known}")
        return self.data[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._problem.data]

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Exercise, points=self.points, **self._options), (self._entry, self.seed)

    def __repr__(self) -> str:
        return repr(self.question())

    def _repr_html_(self) -> str:
        return self.question()._repr_html_()


def _check_options(entry: Entry, options: Mapping[str, Any]) -> None:
    parameters = inspect.signature(entry.make).parameters.values()
    known = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    for option in options:
        if option not in known:
            takes = ", ".join(f"{name}=" for name in known) or "none"
            raise InputError(
                f"exercise {entry.name!r} has no option {option}=; its options: {takes}"
            )


def seed_text(seed: object) -> str:
    """Spell a seed so that a name gives one problem however it is spaced or capitalized."""
    if seed is None:
        return ""
    if not isinstance(seed, str | Integral):
        raise TypeError(f"seed must be a whole number, a name or None, not {seed!r}")
    return " ".join(unicodedata.normalize("NFKC", str(seed)).casefold().split())


def is_blank(answer: object) -> bool:
    """Say whether an answer is still a placeholder."""
    if isinstance(answer, list | tuple | set):
        return any(part is ... for part in answer)
    if inspect.isfunction(answer) and inspect.isfunction(function := inspect.unwrap(answer)):
        # A function that is still the empty starter is recognized by its bytecode, so that no judge
        # has to handle it.
        return all(
            step.opname in ("RESUME", "NOP", "RETURN_VALUE")
            or ("_CONST" in step.opname and (step.argval is ... or step.argval is None))
            for step in dis.get_instructions(function)
        )
    return answer is ... or answer is None
