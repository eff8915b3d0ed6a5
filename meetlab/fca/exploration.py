"""Attribute exploration: finding the rules of a field by asking someone who knows it."""

import json
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from numbers import Integral
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from meetlab.common.bits import members
from meetlab.common.names import Name, as_names, plural
from meetlab.errors import InputError, LimitError

from ._scale_rules import scale_rules
from .context import Context, as_context
from .limits import MAX_UNASKED_SETS, MAX_UNASKED_WORK
from .next_closure import next_closure
from .rules import Implication, Implications

__all__ = ["Exploration"]

_FORMAT, _VERSION = "meetlab exploration", 2
# The closure of a premise that no object can have. -1 has every bit set, so no object has it all.
_IMPOSSIBLE = -1

#: "accept", or a counterexample's name and attributes.
Answer: TypeAlias = Literal["accept"] | tuple[Name, list[Name]]
_Rules: TypeAlias = tuple[tuple[int, int], ...]


class _State(NamedTuple):
    """The examples, the accepted (premise, closure) bit sets, and the premise being asked about."""

    context: Context
    accepted: _Rules
    premise: int | None


class Exploration:
    """Asks each implication that the examples allow, in the order of Next Closure.

    Answer `question` with `accept` or `reject` until it is None. `implications` is then the
    canonical basis of the whole field, and `context` has enough examples to show it.

    Parameters
    ----------
    context : Context
        The first examples.
    background : collection of (premise, conclusion), optional
        Implications known beforehand. What follows from them is not asked, and `implications`
        holds only what must be added to them. A conclusion of None means "impossible".
    ask_scales : bool
        Also ask what scaled columns imply. By default that joins the background, as their names
        show it: ``age ≥ 30`` gives ``age ≥ 18``, and ``plan=X`` excludes ``plan=Y``. A column is
        left out if an example shows that it is no scale.
    answers : list, optional
        Answers to start with, as in `answers`.

    Examples
    --------
    >>> e = Exploration(Context({"duck": ["flies", "swims"], "hen": ["flies"]}))
    >>> e.question
    ∅ → {flies} (support 2)
    >>> e.reject("trout", ["swims"])
    >>> e
    <Exploration, finished: 3 examples, 0 rules>
    """

    _background: _Rules = ()

    def __init__(
        self,
        context: Context,
        background: Iterable[Any] | None = None,
        *,
        ask_scales: bool = False,
        answers: Iterable[Answer] = (),
    ) -> None:
        context = as_context(context)
        rules = [*(background or ()), *(() if ask_scales else scale_rules(context))]
        self._background = tuple(dict.fromkeys(_rule_bits(context, rule) for rule in rules))
        for name, row in zip(context.objects, context.rows, strict=True):
            _check_rules(context, name, row, self._background, "background", "leave that rule out")
        start = _respecting(0, self._background, context)
        self._states: tuple[_State, ...] = (self._asking(context, (), start),)
        for answer in answers:
            if answer == "accept":
                self.accept()
            else:
                self.reject(*answer)

    @property
    def background(self) -> list[tuple[list[Name], list[Name] | None]]:
        """The implications known beforehand, with those of the scales."""
        named = partial(_in_order, self.context)
        return [
            (named(A), None if B == _IMPOSSIBLE else named(B & ~A)) for A, B in self._background
        ]

    @property
    def start(self) -> Context:
        """The first examples."""
        return self._states[0].context

    @property
    def answers(self) -> list[Answer]:
        """Each answer so far: "accept", or a counterexample as (name, attributes)."""
        examples = _examples(self.context)
        counts = [len(state.context.objects) for state in self._states]
        return [examples[n] if n < later else "accept" for n, later in pairwise(counts)]

    @property
    def context(self) -> Context:
        """The examples so far."""
        return self._states[-1].context

    @property
    def question(self) -> Implication | None:
        """The implication to accept or reject, or None when nothing is left to ask."""
        context, _, premise = self._states[-1]
        return None if premise is None else self._named(premise, _claim(context, premise))

    @property
    def implications(self) -> Implications:
        """The accepted implications, in order."""
        accepted = self._states[-1].accepted
        return Implications(self.context, tuple(self._named(*rule) for rule in accepted))

    @property
    def n_answers(self) -> int:
        """How many questions have been answered."""
        return len(self._states) - 1

    def accept(self) -> None:
        """Say that the question holds for every object. At support 0: that none has the premise."""
        context, accepted, premise = self._open()
        accepted += ((premise, _claim(context, premise)),)
        self._states += (self._asking(context, accepted, self._after(premise, accepted, context)),)

    def reject(self, name: Name, attributes: Iterable[Name]) -> None:
        """Give an object, with all its attributes, that refutes the question.

        A question of support 0 says that nothing has the premise, so any object with it will do.
        """
        context, accepted, premise = self._open()
        has = as_names(attributes, "attributes")
        row = context.attribute_bits(has)
        if name in context.objects:
            raise InputError(f"{name!r} is already an example; give the new one another name")
        _check_rules(context, name, row, self._background, "background")
        _check_rules(context, name, row, accepted, "accepted", "undo that rule")
        if lacking := premise & ~row:
            raise InputError(f"{name} refutes nothing, since it lacks {_listed(context, lacking)}")
        if not (closure := _claim(context, premise)) & ~row:
            conclusion = _listed(context, closure & ~premise)
            raise InputError(f"{name} refutes nothing, since it has {conclusion} as well")
        table = dict([*_examples(context), (name, list(has))])
        self._states += (self._asking(Context(table, context.attributes), accepted, premise),)

    def undo(self) -> None:
        """Take back the last answer."""
        if not self.n_answers:
            raise InputError("there is no answer to undo")
        self._states = self._states[:-1]

    def to_json(self) -> str:
        """Return the starting examples and every answer, as text that `from_json` resumes."""
        for name in *self.context.objects, *self.context.attributes:
            if not isinstance(name, str | Integral):
                raise InputError(f"only text and whole numbers can be saved as names, not {name!r}")
        saved = {
            "format": _FORMAT,
            "version": _VERSION,
            "attributes": self.context.attributes,
            "examples": _examples(self.start),
            "background": self.background,
            "answers": self.answers,
        }
        return json.dumps(saved, ensure_ascii=False, default=int)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Resume an exploration from the text of `to_json`. Its answers can still be undone."""
        try:
            saved: dict[str, Any] = json.loads(text)
            if saved["format"] != _FORMAT:
                raise KeyError("format")
            if (version := saved["version"]) not in (1, _VERSION):
                raise InputError(f"this exploration has version {version!r}; upgrade meetlab")
            start = Context(dict(saved["examples"]), saved["attributes"])
            return cls(start, saved.get("background"), ask_scales=True, answers=saved["answers"])
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError("this is not a saved exploration") from None

    def _open(self) -> tuple[Context, _Rules, int]:
        context, accepted, premise = self._states[-1]
        if premise is None:
            raise InputError("the exploration is finished, so there is no question to answer")
        return context, accepted, premise

    def _named(self, premise: int, closure: int) -> Implication:
        K = self.context
        support = K.extent_bits(premise).bit_count()
        conclusion = closure & ~premise & K.intent_bits(0)
        return Implication(K.attributes_in(premise), K.attributes_in(conclusion), support)

    def _asking(self, context: Context, accepted: _Rules, premise: int | None) -> _State:
        """Return the state at the next question: the first premise from here that is not closed."""
        n_sets = work = 0
        while premise is not None:
            extent = context.extent_bits(premise)
            if context.intent_bits(extent) != premise:
                break
            n_sets += 1
            work += extent.bit_count() + extent.bit_length() // 16  # Scanning a bit costs less.
            if n_sets == MAX_UNASKED_SETS or work > MAX_UNASKED_WORK:
                cause = f"over {n_sets:,} concepts come before the next question"
                raise LimitError(cause, "keep fewer attributes")
            premise = self._after(premise, accepted, context)
        return _State(context, accepted, premise)

    def _after(self, premise: int, accepted: _Rules, context: Context) -> int | None:
        """Return the next set that respects the background and the accepted implications."""
        close = partial(_respecting, rules=self._background + accepted, context=context)
        return next_closure(premise, len(context.attributes), close)

    def __repr__(self) -> str:
        sizes = plural(len(self.context.objects), "example"), plural(len(self.implications), "rule")
        return f"<Exploration{', finished' * (self.question is None)}: {', '.join(sizes)}>"


def _claim(context: Context, premise: int) -> int:
    """Return the closure that the examples suggest for a premise."""
    extent = context.extent_bits(premise)
    return context.intent_bits(extent) if extent else _IMPOSSIBLE


def _respecting(attributes: int, rules: _Rules, context: Context) -> int:
    """Add attributes until every rule holds."""
    before = None
    while attributes != before:
        before = attributes
        for premise, closure in rules:
            attributes |= 0 if premise & ~attributes else closure
    return attributes & (1 << len(context.attributes)) - 1


def _rule_bits(context: Context, rule: Any) -> tuple[int, int]:
    if not isinstance(rule, tuple | list) or len(rule) < 2:
        raise TypeError(f"background must be a list of (premise, conclusion), but holds {rule!r}")
    closure = _IMPOSSIBLE if rule[1] is None else context.attribute_bits(rule[1])
    return context.attribute_bits(rule[0]), closure


def _check_rules(
    context: Context, name: Name, row: int, rules: _Rules, kind: str, *remedies: str
) -> None:
    """Refuse an object that breaks a rule, and quote the rule as AttributeExplorer shows it."""
    for premise, closure in rules:
        if not premise & ~row and closure & ~row:
            why = "impossible"
            if closure != _IMPOSSIBLE:
                conclusion, lacking = (_listed(context, closure & ~one) for one in (premise, row))
                why = f"{conclusion}, since it lacks {lacking}"
            rule = f"{kind} rule {_listed(context, premise) or '∅'} → {why}"
            raise InputError(f"{name} contradicts the {rule}", "correct it", *remedies)


def _examples(context: Context) -> list[tuple[Name, list[Name]]]:
    return [(name, _in_order(context, context.rows[i])) for i, name in enumerate(context.objects)]


def _in_order(context: Context, attributes: int) -> list[Name]:
    return list(members(attributes, context.attributes))


def _listed(context: Context, attributes: int) -> str:
    return ", ".join(map(str, _in_order(context, attributes)))
