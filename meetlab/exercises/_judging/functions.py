"""Judging a student's function: try inputs by increasing size, and show the first that fails."""

import inspect
import io
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

from ..notes import Block, Code, literal
from ..problem import Problem, Unanswered, Wrong
from .guard import Runaway, bounded, is_students

# A test case: the arguments, and the result that meetlab's core gives for them.
Case: TypeAlias = tuple[tuple[Any, ...], Any]

_MOST_YIELDED = 10_000


def _equal(got: Any, expected: Any, *arguments: Any) -> None:
    if got != expected:
        raise Wrong("The result is not the expected one.")


def without_repeats(read: Callable[[Any], Set[Any]]) -> Callable[[Any], Set[Any]]:
    """Make a reader of sets refuse a list in which a member stands twice."""

    def read_once(result: Any) -> Set[Any]:
        members = read(result)
        if isinstance(result, Sized) and len(result) > len(members):
            raise Wrong("The result keeps repeats. Collect it in a set, which holds each once.")
        return members

    return read_once


@dataclass(frozen=True)
class FunctionTask:
    """A function to write, and how to try it.

    Attributes
    ----------
    cases
        Yields the cases, in any order.
    read
        Turns a result into the form of the expected ones, or raises `Wrong`.
    compare
        Takes the result, the expected one and the arguments, and raises `Wrong` if it fails.
    mistakes
        Maps a reason to a typical wrong function. The reason is given only to a student whose
        function agrees with that one on every case.
    """

    name: str
    parameters: Sequence[str]
    cases: Callable[[], Iterable[Case]]
    read: Callable[[Any], Any]
    compare: Callable[..., None] = _equal
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)

    def problem(
        self, question: Sequence[Block], hints: Sequence[str], working: str, body: str
    ) -> Problem:
        """Set the task. `body` is the indented body of the model solution."""
        head = f"def {self._signature}:"
        stub, solution = f"{head}\n    return ...", head + body.rstrip()
        return Problem(question, self.judge, hints, [working], solution, {}, stub, self.name)

    def judge(self, function: Any) -> None:
        """Raise `Wrong`, showing the smallest case that fails, or `Unanswered`."""
        self._check_signature(function)
        for arguments, expected in self._cases:
            printed = io.StringIO()
            shown = [*zip(self.parameters, arguments, strict=True), ("expected", expected)]
            try:
                result = self._call(function, arguments, printed)
                if result is None or result is ...:
                    if self._agrees(function, lambda result, _: result is None or result is ...):
                        raise Unanswered
                    raise Wrong(f"It returned {result}: does every path end in a `return`?")
                shown.append(("got", result))
                shown[-1] = ("got", got := self.read(result))
                try:
                    self.compare(got, expected, *arguments)
                except Wrong as wrong:
                    raise self._diagnosis(function) or wrong from None
            except Wrong as wrong:
                lines = "\n".join(f"{name} = {_brief(value)}" for name, value in shown)
                blocks = [*wrong.args, "The smallest failing input:", Code(lines)]
                if output := printed.getvalue()[:600].rstrip():
                    blocks += ["On that input it printed:", Code(output)]
                raise Wrong(*blocks) from None

    @property
    def _signature(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    @cached_property
    def _cases(self) -> list[Case]:
        return sorted(self.cases(), key=lambda case: _size(case[0]))

    def _check_signature(self, function: Any) -> None:
        if not callable(function):
            raise Wrong(f"Give the function itself, without calling it: `.check({self.name})`.")
        try:
            with suppress(ValueError):  # some built-in functions have no signature
                inspect.signature(function).bind(*self.parameters)
        except TypeError:
            raise Wrong(f"The function must be callable as `{self._signature}`.") from None

    def _call(self, function: Any, arguments: tuple[Any, ...], printed: io.StringIO) -> Any:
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

    def _agrees(self, function: Any, test: Callable[[Any, tuple[Any, ...]], bool]) -> bool:
        """Tell whether `test(result, arguments)` holds on every case."""
        with suppress(Wrong):
            return all(test(self._call(function, a, io.StringIO()), a) for a, _ in self._cases)
        return False

    def _diagnosis(self, function: Any) -> Wrong | None:
        for reason, mistake in self.mistakes.items():

            def same(result: Any, arguments: tuple[Any, ...], rival: Any = mistake) -> bool:
                return self.read(result) == self.read(rival(*arguments))

            if self._agrees(function, same):
                return Wrong(reason)
        return None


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
