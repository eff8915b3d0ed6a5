"""Inside the instructor's kernel, where no student's code runs: makes problems, judges answers."""

import sys
from base64 import b64encode
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import cloudpickle
from IPython import get_ipython

from meetlab.errors import InputError
from meetlab.exercises import Exercise, Feedback
from meetlab.exercises.notes import for_a_page, literal
from meetlab.exercises.portable import from_json
from meetlab.notebook.opened import watch_reads

from .records import Seed, as_seed, fingerprint, report

#: A seed that no student has. An exercise that is made with it must take its seed from SEED.
TRIAL_SEED = "271828182845"
_FOLDER = Path.cwd()
_real_init, _real_check = Exercise.__init__, Exercise.check
_made: list[Exercise] = []
_answered: list[str] = []
_opened: set[Path] = set()


def start() -> None:
    """Begin to note each exercise that is made, and each file that is read."""

    def init(exercise: Exercise, /, *arguments: Any, **options: Any) -> None:
        _real_init(exercise, *arguments, **options)
        _made.append(exercise)

    def check(exercise: Exercise, answer: Any, *, strict: bool = False) -> Feedback:
        with suppress(Exception):
            if _real_check(exercise, answer).status in ("correct", "written"):
                _answered.append(exercise.name)
        # Every check passes, since the instructor's answers are wrong for other seeds, and that
        # must not stop the notebook.
        return Feedback("", (), "correct")

    Exercise.__init__, Exercise.check = init, check  # type: ignore[method-assign, assignment]
    watch_reads(_opened.add)
    sys.dont_write_bytecode = True


def forget() -> None:
    """Prepare for another run of the notebook."""
    get_ipython().reset()
    _made.clear()
    _answered.clear()
    _exercise.cache_clear()


def describe_run() -> None:
    """Report what the notebook made, answered and read."""
    Exercise.shows_solution = True
    files = {path for path in list(_opened) if _FOLDER in path.parents and path.is_file()}
    # The instructor's modules go into the pickle, since a student may lack or have edited them.
    for module in list(sys.modules.values()):
        if Path(getattr(module, "__dict__", {}).get("__file__") or "/") in files:
            cloudpickle.register_pickle_by_value(module)
    functions = cloudpickle.dumps([exercise for exercise in _made if exercise.kind == "write"])
    report(
        made=list(map(_described, _made)),
        answered=_answered,
        files=sorted(path.relative_to(_FOLDER).as_posix() for path in files),
        functions=b64encode(functions).decode(),
        seed=as_seed(get_ipython().user_ns.get("SEED")),
    )


def try_judges() -> None:
    """Refuse an instructor's own exercise that fails its solution, or passes anything."""
    for exercise in (exercise for exercise in _made if not exercise.lesson):
        solution, is_lax = exercise.solution(), False
        if solution.code and not _real_check(exercise, solution.answer):
            raise InputError(f"exercise {exercise.name!r} does not accept its own solution")
        with suppress(Exception):
            is_lax = bool(_real_check(exercise, object()))
        if is_lax:
            advice = "its judge must raise Wrong or return False for every wrong answer"
            raise InputError(f"exercise {exercise.name!r} accepts nonsense", advice)


def describe_seed(seed: Seed) -> None:
    report(made=[_described(_exercise(seed, place)) for place in range(len(_made))])


def judge(seed: Seed, place: int, text: str) -> None:
    answer = from_json(text)
    shown = answer if isinstance(answer, str) else literal(answer)
    feedback = _real_check(_exercise(seed, place), answer)
    report(status=feedback.status, reason=feedback.blocks, answer=shown[:20_000])


def describe_paper(seed: Seed, place: int) -> None:
    """Report an exercise as it is printed, with the drawing if it is about one."""
    exercise, drawing = _exercise(seed, place), None
    question = for_a_page(exercise.question().blocks)
    if exercise.lesson == 3:  # Every problem by hand in lesson 3 needs its graph drawn.
        graph = exercise.graph
        edges = [[graph.objects.index(a), graph.labels.index(b)] for a, b in graph.edges]
        drawing = [list(map(str, graph.objects)), list(map(str, graph.labels)), edges]
    report(question=question, solution=exercise.solution().blocks, drawing=drawing)


@lru_cache(256)
def _exercise(seed: Seed, place: int) -> Exercise:
    """Return an exercise of the last run, made again for `seed` if that run had the trial seed."""
    made = _made[place]
    if made.seed != TRIAL_SEED or made.kind == "write":
        return made
    again = made.with_seed(seed)
    # `init` noted the copy, but _made is only for the notebook's own exercises.
    _made.remove(again)
    return again


def _described(exercise: Exercise) -> dict[str, Any]:
    fields = {key: getattr(exercise, key) for key in ("name", "title", "kind", "lesson", "points")}
    question, seed = exercise.question().blocks, as_seed(exercise.seed)
    return fields | {"problem": fingerprint(exercise), "question": question, "seed": seed}
