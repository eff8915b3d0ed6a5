"""What a class was set: one of the lessons, or the instructor's own notebook."""

import os
import re
import warnings
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from hashlib import sha256
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

from meetlab import __version__
from meetlab.common.names import listing
from meetlab.errors import InputError, LimitError, Remedy
from meetlab.lessons import START_PAGE, lessons_folder
from meetlab.notebook.masters import personal_copy, without_answers
from meetlab.notebook.reading import code_cells, read_notebook, tags, text_of

from ._kernels.judge import TRIAL_SEED
from ._kernels.limited import Limits, limited_kernel
from ._kernels.records import Seed

__all__ = ["Assignment", "Lesson"]

Lesson: TypeAlias = int | str | os.PathLike[str]
#: An exercise's name, title, kind, points and question, and the fingerprint of its problem.
Description: TypeAlias = dict[str, Any]


class Assignment:
    """The exercises that a notebook sets. They are known once `judging` has begun.

    Attributes
    ----------
    due, labels
        The exercises as the notebook stands, and their names with a counter from a second use.
    personal
        The positions in `due` of the exercises whose problem depends on SEED.
    files
        What the students' copy reads from the notebook's folder. Every hand-in gets these.
    checksum
        Of all on the instructor's side that could change what a hand-in does.
    """

    def __init__(self, lesson: Lesson, seconds: float = 600, megabytes: int = 2000) -> None:
        self.path, self.limits = _notebook_of(lesson), Limits(seconds, megabytes)
        self.master = read_notebook(self.path)
        self.blank = without_answers(self.master)
        heading = re.search(r"(?m)^# +(.+)", text_of(self.blank, "markdown"))
        self.title = heading[1].strip() if heading else self.path.stem
        self._stack = AsyncExitStack()
        self._problems: dict[Seed, list[Description]] = {}
        # The seed with which the notebook last ran to its end.
        self._loaded: object = ...

    @asynccontextmanager
    async def judging(self, has_roster: bool) -> AsyncIterator[None]:
        """Run the notebook in a kernel that then makes problems and judges answers."""
        async with self._stack:
            try:
                await self._start()
                await self._inspect()
            except InputError as error:
                raise InputError(f"{self.path}: {error.message.cause}", *error.remedies) from None
            if has_roster and not self.personal:
                warnings.warn(f"no problem in {self.path.name} depends on a SEED", stacklevel=2)
            yield

    async def problems(self, seed: Seed) -> list[Description]:
        """Return the exercises as they are when the notebook's SEED is `seed`."""
        if seed not in self._problems:
            await self._load(seed)
            made = (await self._report_of("describe_seed", seed))["made"]
            self._problems[seed] = [made[place] for place in self._places]
        return self._problems[seed]

    async def ask(self, function: str, seed: Seed, position: int, *more: str) -> dict[str, Any]:
        """Call a function of the judge's about one exercise of one seed."""
        await self._load(seed)
        return await self._report_of(function, seed, self._places[position], *more)

    async def _inspect(self) -> None:
        """Find what is due, and make sure that it can be marked."""
        is_blank = text_of(self.blank) == text_of(self.master)
        # The students' copy runs first, so that files which only the instructor's answers read are
        # not counted as files that students need.
        run = self.blank_run = await self._run(self.blank, is_strict=is_blank)
        run = run if is_blank else await self._run(self.master, is_strict=True)
        read = {name: (self.path.parent / name).read_bytes() for name in run["files"]}
        self.files = {n: read[n] for n in self.blank_run["files"] if n != self.path.name}
        setting = __version__, text_of(self.master), *map(float, self.limits)
        self.checksum = sha256(b"".join([ascii(setting).encode(), *read.values()])).hexdigest()
        if not (made := run["made"]):
            raise InputError("it sets no exercise; call meetlab.exercise in it")
        await self._report_of("try_judges")
        self.seed, self.functions, self.made = run["seed"], run["functions"], made
        prints = _field(made, "problem")
        self._places = [i for i, one in enumerate(prints) if one not in prints[:i]]
        self.due: list[Description] = [made[place] for place in self._places]
        # An exercise must not take the name of another column of the table.
        uses = Counter(["student", "seed", "total", "comment", "notes", "file", "accepted"])
        self.labels = []
        for name in _field(self.due, "name"):
            uses[name] += 1
            self.labels.append(name if uses[name] == 1 else f"{name} ({uses[name]})")
        await self._try_another_seed()

    async def _try_another_seed(self) -> None:
        """Find what depends on SEED, and whether each seed needs a run of the whole notebook."""
        trial = (await self._run(personal_copy(self.master, TRIAL_SEED)))["made"]
        self._loaded, self._is_direct = TRIAL_SEED, False
        if _field(trial, "name") == _field(self.made, "name"):
            remade = (await self._report_of("describe_seed", self.seed))["made"]
            n_uses = len(re.findall(r"\bSEED\b", text_of(self.master)))
            # If SEED is only ever passed straight to exercises, a student's problems can be made
            # without running the notebook again.
            is_only_use = n_uses <= 1 + _field(trial, "seed").count(TRIAL_SEED)
            self._is_direct = is_only_use and _same_problems(remade, self.made)
        else:  # The trial seed gave other exercises, so the notebook works only with some seeds.
            trial = [e if e["kind"] == "write" else {} for e in self.made]
        if not self._is_direct:
            self._loaded = ...
            if not _same_problems((await self._run(self.master))["made"], self.made):
                advice = "draw what is random from the exercise's rng, or with a fixed seed"
                raise InputError("an exercise is another problem in each run", advice)
        self.personal = []
        for position, (place, due) in enumerate(zip(self._places, self.due, strict=True)):
            if trial[place].get("problem") != due["problem"] and due["kind"] == "write":
                raise InputError(
                    f"exercise {due['name']!r} changes with SEED, but a function to write must be"
                    " the same for every seed; make what varies an argument of the function"
                )
            if trial[place] != due and due["kind"] != "write":
                self.personal.append(position)

    async def _start(self) -> None:
        await self._stack.aclose()
        starting = limited_kernel(self.limits, self.path.parent.absolute(), {})
        self._kernel = await self._stack.enter_async_context(starting)
        self._loaded = ...
        if error := await self._kernel.call("judge", "start"):
            raise InputError(f"its kernel {error}")

    async def _load(self, seed: Seed) -> None:
        """Bring the kernel to where it can make a seed's problems, also after a crash."""
        if not await self._kernel.is_alive():
            await self._start()
        if self._loaded != (wanted := TRIAL_SEED if self._is_direct else seed):
            self._loaded = ...
            made = (await self._run(personal_copy(self.master, wanted)))["made"]
            if _field(made, "name") != _field(self.made, "name"):
                raise InputError(f"with the seed {seed!r}, {self.path.name} sets other exercises")
            self._loaded = wanted

    async def _run(self, notebook: Any, is_strict: bool = False) -> dict[str, Any]:
        await self._report_of("forget")
        for number, (index, code) in enumerate(code_cells(notebook).items(), 1):
            error = await self._kernel.run(code)
            if self._kernel.stop:
                limits = (Remedy("raise {}", limit) for limit in ("timeout", "memory"))
                raise LimitError(f"code cell {number} {error}", "correct it", *limits)
            # Going on after an error could silently lose an exercise.
            if error and is_strict and "raises-exception" not in tags(notebook.cells[index]):
                advice = "tag the cell raises-exception if it is meant to fail"
                raise InputError(f"code cell {number} {error}", "correct it", advice)
        return await self._report_of("describe_run")

    async def _report_of(self, function: str, *arguments: Any) -> dict[str, Any]:
        if error := await self._kernel.call("judge", function, *arguments):
            fault = LimitError if self._kernel.stop else InputError
            raise fault(f"the judge {error}".removeprefix("the judge raised InputError: "))
        return [{}, *self._kernel.reports()][-1]


def _field(exercises: list[Description], key: str) -> list[Any]:
    return [exercise[key] for exercise in exercises]


def _same_problems(some: list[Description], others: list[Description]) -> bool:
    return _field(some, "problem") == _field(others, "problem")


def _notebook_of(lesson: Lesson) -> Path:
    if not isinstance(lesson, Integral):
        return Path(os.fspath(lesson)).expanduser()  # type: ignore[arg-type]
    paths = (path for path in lessons_folder().glob("[0-9]*-*.ipynb") if path.name != START_PAGE)
    lessons = {int(path.name.partition("-")[0]): path for path in paths}
    if lesson not in lessons:
        numbers = listing(sorted(lessons), most=30)
        raise InputError(f"must be a notebook or one of {numbers}, not {lesson}", argument="lesson")
    return lessons[int(lesson)]
