"""Judging a student's function: try inputs by increasing size, and show the first that fails."""

import inspect
import io
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from functools import cache, partial
from itertools import islice
from random import Random
from typing import Any, TypeAlias

from ..notes import Block, Code, literal
from ..problem import Problem, Unanswered, Wrong
from .guard import Runaway, bounded, is_students
from .rubrics import Rubric

# The arguments of one call.
Case: TypeAlias = tuple[Any, ...]
Cases: TypeAlias = Callable[[Random], Iterable[Case]]

_MOST_YIELDED = 10_000


class FunctionTask:
    """A function to write, such as ``meet(F, G)``, and how to try it.

    `cases` yields the cases in any order, from a `Random` that always starts the same. The reason
    for one of the rubric's mistakes is given only if the function agrees with it on every case.
    """

    def __init__(self, signature: str, cases: Cases, rubric: Rubric) -> None:
        self.signature, self.rubric = signature, rubric
        self.name, *self.parameters = re.findall(r"\w+", signature)
        self._solved = partial(_with_results, cases, rubric)

    def problem(
        self, question: Sequence[Block], hints: Sequence[str], working: str, body: str
    ) -> Problem:
        """Set the task. `body` is the indented body of the model solution."""
        head = f"def {self.signature}:"
        stub, solution = f"{head}\n    return ...", head + body.rstrip()
        return Problem(question, self.judge, hints, [working], solution, {}, stub, self.name)

    def judge(self, function: Any) -> None:
        """Raise `Wrong`, showing the smallest case that fails, or `Unanswered`."""
        self._check_signature(function)
        for arguments, expected in self._solved():
            printed = io.StringIO()
            shown = [*zip(self.parameters, arguments, strict=True), ("expected", expected)]
            try:
                result = self._call(function, arguments, printed)
                if result is None or result is ...:
                    if self._is_blank(function):
                        raise Unanswered
                    raise Wrong(f"It returned {result}: does every path end in a `return`?")
                shown.append(("got", result))
                shown[-1] = ("got", got := self._read(result))
                try:
                    self.rubric.compare(got, expected, *arguments)
                except Wrong as wrong:
                    raise self._diagnosis(function) or wrong from None
            except Wrong as wrong:
                lines = "\n".join(f"{name} = {_brief(value)}" for name, value in shown)
                blocks = [*wrong.args, "The smallest failing input:", Code(lines)]
                if output := printed.getvalue()[:600].rstrip():
                    blocks += ["On that input it printed:", Code(output)]
                raise Wrong(*blocks) from None

    def _read(self, result: Any) -> Any:
        got = self.rubric.read(result)
        if isinstance(got, Set) and isinstance(result, Sized) and len(result) > len(got):
            raise Wrong("The result keeps repeats. Collect it in a set, which holds each once.")
        return got

    def _check_signature(self, function: Any) -> None:
        if not callable(function):
            raise Wrong(f"Give the function itself, without calling it: `.check({self.name})`.")
        try:
            with suppress(ValueError):  # some built-in functions have no signature
                inspect.signature(function).bind(*self.parameters)
        except TypeError:
            raise Wrong(f"The function must be callable as `{self.signature}`.") from None

    def _call(self, function: Any, arguments: Case, printed: io.StringIO) -> Any:
        copies = [deepcopy(argument) for argument in arguments]
        try:
            with redirect_stdout(printed), bounded():
                result = function(*copies)
                if isinstance(result, Iterator):
                    result = list(islice(result, _MOST_YIELDED))
                    if len(result) == _MOST_YIELDED:
                        raise Runaway
        except NotImplementedError:
            return ...
        except Runaway:
            raise Wrong("It did not finish. Look for a loop that never ends.") from None
        except RecursionError:
            raise Wrong("It did not finish: it calls itself without end.") from None
        except (Exception, SystemExit) as error:
            raise Wrong(*_crash(error)) from None
        for name, before, after in zip(self.parameters, arguments, copies, strict=True):
            if before != after:
                raise Wrong(
                    f"It changed its argument `{name}` to {_brief(after)}. Build a new value:"
                    " `&=`, `|=`, `.sort()` and the like change the caller's own."
                )
        return result

    def _is_blank(self, function: Any) -> bool:
        results = (self._call(function, case, io.StringIO()) for case, _ in self._solved())
        with suppress(Wrong):
            return all(result is None or result is ... for result in results)
        return False

    def _diagnosis(self, function: Any) -> Wrong | None:
        reasons: list[str] = []
        with suppress(Wrong):
            for case, _ in self._solved():
                got = self._read(self._call(function, case, io.StringIO()))
                fitting = self.rubric.reasons(got, *case)
                if not (reasons := [why for why in reasons or fitting if why in fitting]):
                    return None
            return Wrong(reasons[0])
        return None


@cache
def _with_results(cases: Cases, rubric: Rubric) -> list[tuple[Case, Any]]:
    """Return each case with its right result, the smallest first."""
    return [(one, rubric.read(rubric.solve(*one))) for one in sorted(cases(Random(0)), key=_size)]


def _crash(error: BaseException) -> list[Block]:
    blocks: list[Block] = [f"It raised {type(error).__name__}: {error!s:.200}"]
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_students(f.filename)]
    if frames and frames[-1].line:
        blocks.append(Code(f"line {frames[-1].lineno}: {frames[-1].line}"))
    if "unhashable type: 'set'" in str(error):
        blocks.append("A set cannot hold a set. Use `frozenset(...)` for the inner ones.")
    return blocks


def _brief(value: object) -> str:
    try:
        text = literal(value)
    except RecursionError:
        return "a value that contains itself"
    return text if len(text) <= 600 else text[:600] + " …"


def _size(value: object) -> int:
    """Count the containers and the values in them."""
    if isinstance(value, Mapping):
        value = list(value.values())
    return 1 + sum(map(_size, value)) if isinstance(value, Set | list | tuple) else 1
