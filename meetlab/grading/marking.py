"""From the checks that one notebook made to its marks."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from meetlab.errors import InputError, LimitError
from meetlab.exercises.notes import SAVED_ANSWER
from meetlab.exercises.problem import seed_text
from meetlab.notebook.statements import Program, names_read

from ._kernels.records import Seed
from .assignment import Assignment
from .results import Mark

__all__ = ["Marking"]

Check: TypeAlias = dict[str, Any]

_MANY_TRIES, _MOST_SEEDS = 10, 20
_FROM_SOLUTION = "An answer that is taken from `solution()` earns nothing."
# These parts of meetlab only write an answer down, so using them does not count as computing it.
_NOTATION = re.compile(
    r"\w+\.(context|graph)\.(objects|attributes|labels)\b|(\w+\.)?\b(Family|Concept|Drawing)\b"
)


class Marking:
    """One notebook's answers beside the instructor's exercises. `given` is the roster's seed.

    Attributes
    ----------
    seed
        The seed that she worked with.
    seeds, notes
        The seeds of the answers that counted, and remarks for the instructor.
    """

    def __init__(
        self, assignment: Assignment, notebook: Any, checks: Sequence[Check], given: Seed
    ) -> None:
        self.assignment, self.notebook, self.checks = assignment, notebook, checks
        self.given, self.program = given, Program(notebook)
        self.seeds: list[Seed] = []
        self.notes: list[str] = []
        # For each position, the fingerprints of its problems with the seeds that give them.
        self._due: list[dict[str, Seed]] = [{} for _ in assignment.due]

    async def marks(self) -> tuple[Mark, ...]:
        used = dict.fromkeys(check["seeds"][i] for i in (0, 1) for check in self.checks)
        self.seed = next(iter(used), None)
        # Seeds are tried in order: the roster's, then those that the notebook used, then no seed.
        seeds = [s for s in [self.given, *used] if s is not None][:_MOST_SEEDS]
        answered = {c["problem"] for c in self.checks if c.get("status") != "unanswered"}
        worked = []
        for seed in [*seeds, None]:
            with suppress(InputError):
                problems = [due["problem"] for due in await self.assignment.problems(seed)]
                for position, problem in enumerate(problems):
                    self._due[position].setdefault(problem, seed)
                if any(problems[position] in answered for position in self.assignment.personal):
                    worked.append(seed)
        self.seed = next(iter(worked), self.seed)
        return tuple([await self._mark(position) for position in range(len(self._due))])

    async def _mark(self, position: int) -> Mark:
        label, due = self.assignment.labels[position], self.assignment.due[position]
        own = (await self.assignment.problems(self.seed))[position]["problem"]
        others = {problem for i, p in enumerate(self._due) if i != position for problem in p}
        checks = [c for c in self.checks if c["name"] == due["name"]]
        checks = [c for c in checks if c["problem"] == own or c["problem"] not in others]
        answered = [check for check in checks if check.get("status") != "unanswered"]
        # The student's own answer to the assigned problem counts, even if practice on other seeds
        # or a copy of the solution comes after it.
        counted = [check for check in answered if check["problem"] == own] or answered
        counted = [check for check in counted if check["solution"] != "taken"] or counted
        verdict: Check = {"status": "unanswered" if checks else "unchecked"}
        seed = self.seed
        notes = []
        if counted:
            last = counted[-1]
            if last["problem"] != own:
                seed = self._due[position].get(last["problem"], seed)
                if last["problem"] not in self._due[position]:
                    notes.append("the notebook sets another problem than the one that is due")
            verdict, seed = await self._best_verdict(position, seed, last, notes)
            if verdict["status"] == "correct":
                verdict["doubt"] = self._doubt(position, last, seed)
            if position in self.assignment.personal:
                self.seeds.append(seed)
        status, doubt = verdict["status"], verdict.get("doubt", "")
        if seed != self.seed:
            notes.append(f"marked with the seed {seed!r}")
        if (tries := len({check.get("answer") for check in counted})) > _MANY_TRIES:
            notes.append(f"{tries:,} different answers were checked")
        elif status == "wrong":
            earlier = [await self._verdict(position, seed, c) for c in counted[-_MANY_TRIES:-1]]
            if any(one["status"] == "correct" for one in earlier):
                notes.append("an earlier answer was right")
        if status != "correct" and not notes and self._shows(f"✓ Correct: {due['title']}"):
            notes.append("a saved output says correct, but a fresh run does not")
        self.notes += [f"{label}: {note}" for note in notes]
        question = (await self.assignment.problems(seed))[position]["question"]
        answer, reason = verdict.get("answer", ""), tuple(verdict.get("reason", ()))
        return Mark(label, due["title"], status, question, answer, reason, due["points"], doubt)

    async def _best_verdict(
        self, position: int, seed: Seed, check: Check, notes: list[str]
    ) -> tuple[Check, Seed]:
        """Judge the answer that counts, and return the seed of the problem that it answers."""
        verdict = await self._verdict(position, seed, check)
        if check["solution"] == "taken":
            notes.append("the answer was taken from solution()")
        if verdict["status"] != "wrong" or "answer" not in check:
            return verdict, seed
        # The answer may come from a printed worksheet, which has the roster's seed.
        if self.given is not None and seed_text(self.given) != seed_text(seed):
            on_paper = await self._verdict(position, self.given, check)
            if on_paper["status"] == "correct":
                return on_paper, self.given
        # A fresh run cannot repeat moves made in a widget, so the answer saved with the output is
        # judged.
        if self.assignment.due[position]["kind"] == "construct" and self._is_computed(check):
            for output in self.notebook.cells[check["cell"]].get("outputs", ()):
                if saved := output.get("metadata", {}).get(SAVED_ANSWER, {}).get(check["name"]):
                    notes.append("the answer came from a widget, and is read from the saved output")
                    return await self._verdict(position, seed, check | {"answer": saved}), seed
        return verdict, seed

    async def _verdict(self, position: int, seed: Seed, check: Check) -> Check:
        if check["solution"] == "taken":
            return {"status": "wrong", "reason": [_FROM_SOLUTION]}
        if "answer" not in check:
            # With no answer to judge again, the student's kernel is trusted only for a function.
            is_function = self.assignment.due[position]["kind"] == "write"
            status = "correct" if is_function and check["status"] == "correct" else "wrong"
            return {"status": status, "reason": check["reason"], "answer": check.get("source", "")}
        try:
            return await self.assignment.ask("judge", seed, position, str(check["answer"]))
        except InputError as error:
            # A judge that passed a limit may only have had a busy machine, so that is no verdict.
            doubt = error.message.cause if isinstance(error, LimitError) else ""
            reason = [f"The answer could not be judged: {error}"]
            return {"status": "wrong", "reason": reason, "doubt": doubt}

    def _doubt(self, position: int, check: Check, seed: Seed) -> str:
        """Return why a right answer may not be the student's own work."""
        due = self.assignment.due[position]
        # Only a solution shown before the answer is suspect. One shown after it is for checking.
        if check["solution"] or self._shows(f"Solution: {due['title']}", check["cell"]):
            return "solution() was shown before the answer was checked"
        if self._shows(f"Solution: {due['title']}"):
            self.notes.append(f"{self.assignment.labels[position]}: solution() is shown later")
        if due["lesson"] and due["kind"] != "construct" and self._is_computed(check):
            return "the answer is worked out with meetlab, and not by the student"
        own = [c for c in self.checks if self._due[position].get(c["problem"], ...) == self.seed]
        if own and seed not in (self.seed, self.given):
            return f"only the problem of the seed {seed!r} is answered, and not her own"
        return ""

    def _is_computed(self, check: Check) -> bool:
        """Say whether the code of an answer leads back to meetlab."""
        for call in self.program.checks():
            name = call.exercise.id if isinstance(call.exercise, ast.Name) else None
            if call.statement.cell == check["cell"] and name in [*check["variables"], None]:
                sources = self.program.sources(call.statement, _read(call.answer), read=_read)
                if any(re.search(r"\b(import|from) meetlab\b", s.code) for s in sources):
                    return True
        return False

    def _shows(self, title: str, before: int | None = None) -> bool:
        """Say whether a saved output, in a cell before the given one, has a note's title."""
        outputs = (o for cell in self.notebook.cells[:before] for o in cell.get("outputs", ()))
        texts = (str(o.get("data", {}).get("text/plain", o.get("text", ""))) for o in outputs)
        return any(title in text.split("\n") for text in texts)


def _read(tree: ast.AST) -> set[str]:
    return names_read(tree).intersection(re.findall(r"\w+", _NOTATION.sub("", ast.unparse(tree))))
