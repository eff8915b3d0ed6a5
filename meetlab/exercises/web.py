"""An exercise on a web page, which has no kernel.

The player asks an exercise by hand as one of its own questions. The choices are the problem's
`mistakes`, and what the page says about each is what the problem's judge said when it was written.
"""

from collections.abc import Iterable, Sequence, Set
from fractions import Fraction
from math import isclose
from numbers import Real
from random import Random
from typing import Any

from meetlab.common.names import name_key
from meetlab.families import Family
from meetlab.families.notation import format_set
from meetlab.fca.concept import braced
from meetlab.scenes.scene import Choice, Question, Scene
from meetlab.widgets.standalone import encode, player_element, saved_run

from ._judging.answers import as_family
from .notes import Note, for_a_page
from .problem import Exercise

__all__ = ["ELSEWHERE", "question", "standalone_html"]

#: A placeholder after anything that needs Python. The page fills it with where to run that.
ELSEWHERE = '<p class="elsewhere"></p>'
_N_CHOICES = 4
_WAIT = "Work it out on paper. Then press Next to give your answer."
# The player's picture and most of its buttons are hidden, since a question needs only Back and
# Next.
_STYLE = """<style>
.ml-exercise { padding: 0 0 0.6em 1em; border-left: 4px solid #888; }
.ml-exercise .ml-player { font-size: 0.9em; }
.ml-exercise .ml-frame,
.ml-exercise .ml-transport > :not([aria-label=Back], [aria-label=Next]) { display: none; }
.ml-exercise .ml-transport > button::after { content: attr(aria-label); }
.ml-exercise .ml-transport > button .ml-icon { display: none; }
.ml-exercise .ml-words.ml-asking { min-height: 0; }
.ml-exercise .ml-choices > button { min-width: 3em; }
</style>"""


def standalone_html(exercise: Exercise) -> str:
    """Return the exercise with its question for the player, and its hints and solution folded up.

    It belongs in a page made by `meetlab.widgets.standalone.html_page`.
    """
    asked = exercise.question()
    hints = enumerate(for_a_page(exercise._problem.hints), 1)
    notes = [Note(f"Hint {i}", (hint,)) for i, hint in hints]
    if (solution := exercise.solution()).code:
        notes.append(solution)
    shown = Note(asked.title, for_a_page(asked.blocks))._repr_html_()
    return shown + _player(exercise) + "".join(note.folded() for note in notes)


def question(exercise: Exercise) -> Question | None:
    """Return the choices for an exercise, or None if it has no solution or no `mistakes`.

    If the mistakes are sets, the student ticks the members of the answer. Otherwise she picks one
    of four answers, and the right one is as likely to stand in each place.

    >>> from meetlab import exercise
    >>> [c.label for c in question(exercise("closure-by-hand")).choices if c.right]
    ['2', '3', '6']
    """
    mistakes = [mistake for mistake in exercise._problem.mistakes if not exercise.check(mistake)]
    if not (mistakes and exercise.solution().code):
        return None
    right, rng = exercise.solution().answer, Random(repr(exercise))
    if all(isinstance(mistake, Set) for mistake in mistakes):
        return _ticks(exercise, right, mistakes)
    if all(isinstance(answer, Real) for answer in (right, *mistakes)):
        answers = _numbers_around(rng, right, mistakes)
        offered = dict(zip(_in_one_form(answers), answers, strict=True))
    else:
        labelled = [*{_label(answer): answer for answer in (right, *mistakes)}.items()][:_N_CHOICES]
        offered = dict(rng.sample(labelled, len(labelled)))
    choices = (
        Choice(label, bool(exercise.check(answer)), _reason(exercise, answer))
        for label, answer in offered.items()
    )
    return Question("Which is your answer?", tuple(choices))


def _ticks(exercise: Exercise, right: Any, mistakes: Sequence[Set[Any]]) -> Question:
    """Return a question with a tick box for each member of the right or a wrong answer.

    A box's reason is the feedback on an answer that gets only that member wrong.
    """
    is_family = isinstance(mistakes[0], Family)
    if is_family:
        right = as_family(right, Family(set().union(*mistakes)).items)
    members = {frozenset(member) if isinstance(member, Set) else member for member in right}
    offered = members.union(*mistakes)
    mode = Family(offered).mode if is_family else None
    choices = (
        Choice(
            format_set(member, mode) if is_family else _label(member),
            member in members,
            _reason(exercise, members ^ {member}),
        )
        for member in sorted(offered, key=name_key)
    )
    return Question("Tick everything that is in your answer.", tuple(choices), many=True)


def _numbers_around(rng: Random, right: Any, mistakes: Iterable[Any]) -> list[Any]:
    """Return numbers in rising order, with the right one at a random place among them."""
    apart = [right]
    for number in mistakes:
        if not any(isclose(number, other, abs_tol=0.0011) for other in apart):
            apart.append(number)
    below, above = [n for n in apart if n < right], [n for n in apart if n > right]
    n_wrong = min(_N_CHOICES, len(apart)) - 1
    n_below = rng.randint(max(n_wrong - len(above), 0), min(n_wrong, len(below)))
    return sorted([*below[:n_below], right, *above[: n_wrong - n_below]])


def _in_one_form(numbers: Sequence[Any]) -> list[str]:
    """Write numbers as fractions, as a student finds them, if all of them are simple ones."""
    fractions = [Fraction(float(number)).limit_denominator(1000) for number in numbers]
    if all(map(isclose, fractions, numbers)):
        return list(map(str, fractions))
    return [f"{float(number):.3f}" for number in numbers]


def _label(answer: Any) -> str:
    if isinstance(answer, Set):
        return braced(frozenset(answer), len(answer))
    if isinstance(answer, tuple | list):
        is_nested = any(isinstance(part, tuple | list) for part in answer)
        return ("; then " if is_nested else ", ").join(map(_label, answer))
    return str(answer)


def _reason(exercise: Exercise, answer: Any) -> str:
    blocks = for_a_page(exercise.check(answer).blocks)
    return " ".join(block for block in blocks if isinstance(block, str)).replace("`", "")


def _player(exercise: Exercise) -> str:
    if (asked := question(exercise)) is None:
        return ELSEWHERE
    # The scene has two steps with no picture, and the question between them.
    scene = Scene(f"Your answer: {exercise.title}", height=1, width=1)
    scene.end_step(_WAIT)
    answer = "; ".join(choice.label for choice in asked.choices if choice.right)
    scene.end_step(f"The answer is: {answer or 'nothing'}", [asked])
    html = player_element(saved_run(encode(scene), step=0, predict=True))
    return f'<div class="ml-exercise">{_STYLE}{html}</div>'
