"""The errors that meetlab raises on purpose, and the checks of arguments."""

from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import NamedTuple, Self, TypeAlias

__all__ = [
    "InputError",
    "LimitError",
    "Message",
    "Remedy",
    "Spelling",
    "as_count",
    "as_number",
    "check_choice",
    "leave_out",
    "one_of",
]

#: Writes an argument and its value (``...`` for none) as an interface takes them, as in
#: ``--owner Ann``. It returns None if that interface has no such argument.
Spelling: TypeAlias = Callable[[str, object], str | None]


class Remedy(NamedTuple):
    """Advice to change an argument, which `words` names by ``{}``.

    With no `argument`, it is advice that can be followed only in Python. The value None says to
    leave the argument out.
    """

    words: str
    argument: str = ""
    value: object = ...


def leave_out(argument: str) -> Remedy:
    return Remedy("leave out {}", argument, None)


def one_of(argument: str, *values: object) -> list[Remedy]:
    """Return the remedies of a question that any of these values answers."""
    return [Remedy("{}" if n else "say {}", argument, value) for n, value in enumerate(values)]


class Message(str):
    """A cause and its remedies, worded for Python. Other interfaces call `worded`.

    A remedy that is a plain string suits every interface. If `argument` is given, `cause` says
    what is wrong with it and leaves out its name.

    >>> message = Message("no column fits", Remedy("name it with {}", "owner"))
    >>> message
    'no column fits; name it with owner='
    >>> message.worded(lambda argument, value: f"--{argument}")
    'no column fits; name it with --owner'
    """

    cause: str
    remedies: tuple[Remedy | str, ...]
    argument: str

    def __new__(cls, cause: str, *remedies: Remedy | str, argument: str = "") -> Self:
        advice = (r if isinstance(r, str) else _in_python(r) for r in remedies)
        message = super().__new__(cls, _joined(argument, cause, advice))
        message.cause, message.remedies, message.argument = cause, remedies, argument
        return message

    def worded(self, spell: Spelling) -> str:
        """Return the message for another interface, without the remedies that it lacks."""
        advice = (r if isinstance(r, str) else _spelled(r, spell) for r in self.remedies)
        subject = self.argument and (spell(self.argument, ...) or self.argument)
        return _joined(subject, self.cause, filter(None, advice))


def _spelled(remedy: Remedy, spell: Spelling) -> str | None:
    spelled = remedy.argument and spell(remedy.argument, remedy.value)
    return spelled and remedy.words.replace("{}", spelled)


def _in_python(remedy: Remedy) -> str:
    words, argument, value = remedy
    if value is not ... and value is not None:
        return words.replace("{}", f"{argument}={value!r}")
    return words.replace("{}", f"{argument}=" if words.endswith("{}") else argument)


def _joined(subject: str, cause: str, remedies: Iterable[str]) -> str:
    cause = f"{subject} {cause}" if subject else cause
    if not (remedies := list(remedies)):
        return cause
    advice = ", or ".join(filter(None, [", ".join(remedies[:-1]), remedies[-1]]))
    is_sentence = cause.endswith((".", "?"))
    return f"{cause} {advice[0].upper()}{advice[1:]}." if is_sentence else f"{cause}; {advice}"


class InputError(ValueError):
    """The input is malformed or ambiguous. It takes the arguments of `Message`.

    Attributes
    ----------
    message : Message
    argument : str
        The argument that is at fault, if one is.
    remedies : tuple of Remedy or str
    """

    def __init__(self, cause: str, *remedies: Remedy | str, argument: str = "") -> None:
        self.message = Message(cause, *remedies, argument=argument)
        self.argument, self.remedies = argument, remedies
        super().__init__(str(self.message))


class LimitError(InputError):
    """The job is larger than a stated limit."""


def check_choice(value: object, name: str, choices: Iterable[object]) -> None:
    """Refuse a value that is not one of `choices`."""
    *others, last = choices = list(choices)
    if not isinstance(value, str | None) or value not in choices:
        listed = " or ".join(filter(None, [", ".join(map(repr, others)), repr(last)]))
        raise InputError(f"must be {listed}, not {value!r}", argument=name)


def as_count(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """Return a whole number within bounds as a plain `int`, which cannot overflow."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    count = int(value)
    if count < least or (most is not None and count > most):
        bounds = f"{least} or more" if most is None else f"from {least} to {most:,}"
        raise InputError(f"must be {bounds}, not {count}", argument=name)
    return count


def as_number(value: object, name: str) -> float:
    """Return a real number as a `float`. It may be NaN, which fails any comparison."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)
