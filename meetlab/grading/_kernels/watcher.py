"""Inside a student's kernel: reports each answer that her notebook checks."""

import faulthandler
import inspect
import pickle
import sys
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from IPython import get_ipython

from meetlab.exercises import Exercise, Feedback, Solution
from meetlab.exercises.portable import from_json, to_json
from meetlab.exercises.problem import is_blank

from .records import as_seed, fingerprint, report

_real_init, _real_check, _real_solution = Exercise.__init__, Exercise.check, Exercise.solution
_numbers = count()
# The instructor's exercises that ask for a function.
_functions: list[Exercise] = []
# For each problem whose solution was asked for: "seen", or "taken" if its answer was used.
_solutions: dict[str, str] = {}


def start(functions: str, missing_modules: list[str], seconds: float) -> None:
    """Stand in for the methods of `Exercise`, and for modules that this machine lacks."""
    # This ends an endless loop even if the grader has itself been killed.
    faulthandler.dump_traceback_later(2 * seconds, exit=True, file=2)
    _functions.extend(pickle.loads(b64decode(functions)))
    for name, method in {"__init__": _init, "solution": _solution, "check": _check}.items():
        setattr(Exercise, name, method)
    get_ipython().ask_exit = lambda: None  # After exit(), the next cells still run.
    for module in missing_modules:
        from unittest.mock import MagicMock

        sys.modules[module] = MagicMock(__path__=[], __spec__=None)


def _init(exercise: Exercise, /, *arguments: Any, **options: Any) -> None:
    _real_init(exercise, *arguments, **options)
    vars(exercise)["_SEED"] = as_seed(get_ipython().user_ns.get("SEED"))


def _solution(exercise: Exercise) -> Solution:
    solution, problem = _real_solution(exercise), fingerprint(exercise)

    class Watched(Solution):
        def __getattribute__(self, name: str) -> Any:
            if name == "code":
                _solutions[problem] = "taken"
            return super().__getattribute__(name)

    if not solution.code:
        return solution
    _solutions.setdefault(problem, "seen")
    return Watched(**vars(solution))


def _check(exercise: Exercise, answer: Any, *, strict: bool = False) -> Feedback:
    problem = fingerprint(exercise)
    tell = partial(
        report,
        number=next(_numbers),
        name=exercise.name,
        problem=problem,
        seeds=[vars(exercise).get("_SEED"), as_seed(exercise.seed)],
        variables=[name for name, value in get_ipython().user_ns.items() if value is exercise],
        solution=_solutions.get(problem),
    )
    if same_name := [due for due in _functions if due.name == exercise.name]:
        # The instructor's exercise judges a function, since the notebook's may have been changed.
        exercise = next((due for due in same_name if fingerprint(due) == problem), same_name[0])
        feedback = _check_function(exercise, answer, partial(tell, problem=fingerprint(exercise)))
        if strict and not feedback:
            raise AssertionError(repr(feedback))
        return feedback
    if is_blank(answer):
        tell(status="unanswered")
    else:
        try:
            text = to_json(answer, exhaust=True)
        except TypeError as error:
            tell(status="wrong", reason=[f"The answer cannot be marked: {error}."])
        else:
            tell(answer=text)
            answer = from_json(text) if isinstance(answer, Iterator) else answer
    return _real_check(exercise, answer, strict=strict)


def _check_function(exercise: Exercise, function: Any, tell: Any) -> Feedback:
    with suppress(OSError, TypeError):
        tell = partial(tell, source=inspect.getsource(function)[:5000])
    # "Wrong" is reported first, and stands if the check crashes or never ends.
    tell(status="wrong", reason=["The check of this function did not finish."])
    feedback = _real_check(exercise, function)
    tell(status=feedback.status, reason=feedback.blocks)
    return feedback
