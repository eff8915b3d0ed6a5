"""What the FCFIND scene says and asks at each node."""

from collections.abc import Collection, Sequence

from meetlab.common.names import Name
from meetlab.fca import FCFindStep

from ..parts import spoken, spoken_set
from ..scene import Choice, Question

_MOST_CHOICES, _MOST_WRITTEN = 8, 5


def opening_caption(objects: Sequence[Name], far: Collection[Name]) -> str:
    """Say in which order the objects stand, and which of them start a search."""
    order = spoken(objects, 6, " ≺ ")
    if not objects:
        return (
            "The table is blank: add objects and attributes, and click cells to give them crosses."
        )
    if not far:
        return "No object is far, so there is nothing to search for: mark one as far."
    if len(far) == len(objects):
        return f"Every object is far, so each starts a search, in the order {order}."
    return (
        f"The far objects come first in the order, {order}, "
        "so that only far objects need to start a search."
    )


def closure_caption(step: FCFindStep) -> str:
    """Say how Int and Ext follow from P."""
    path, extent = spoken_set(step.path, 4), spoken_set(step.extent, 4)
    if not step.intent:
        return f"P = {path} has no attribute in common, so Int = ∅ and Ext is every object."
    return (
        f"P = {path} has Int = {spoken_set(step.intent, 4)} in common, "
        f"and the objects with all of Int are Ext = {extent}."
    )


def outcome_caption(step: FCFindStep, number: int | None, is_repeat: bool) -> str:
    """Say what happens at a node and why. `number` is its concept's in the list, if it is there."""
    tail = spoken(step.path[-1:])
    match step.kind:
        case "output" if is_repeat:
            return f"The duplicate test lets this through, yet it is concept #{number} once more."
        case "output":
            return (
                f"No object before {tail} has just entered Ext, so this is new: concept #{number}."
            )
        case "duplicate" if number is None:
            return (
                f"{spoken([step.witness])} has entered Ext but comes before {tail}, so the test "
                "calls this a duplicate, yet no earlier branch has output it."
            )
        case "duplicate":
            return (
                f"{spoken([step.witness])} has entered Ext but comes before {tail}, "
                f"so this concept belongs to an earlier branch: a duplicate of #{number}."
            )
        case "skipped":
            return f"{tail} is already in Ext, so adding it would change nothing: it is skipped."
        case "dropped":
            return (
                f"NewCand is empty, so Figure 2 goes on without trying {spoken_set(step.path, 4)}, "
                "though it might be a new concept."
            )
    return f"{tail} is near, so it starts no search: all subsets under it hold only near objects."


def closure_question(step: FCFindStep, shown: Sequence[Name]) -> list[Question]:
    """Ask which of the objects that are `shown` the closure adds to P."""
    context, path, intent = step.context, spoken_set(step.path), spoken_set(step.intent)
    others = [name for name in shown if name not in step.path]
    inside = set(step.extent)
    choices = []
    for name in _sample(others, inside):
        if name in inside:
            why = f"P has {intent} in common, and {name} has all of that."
            why = why if step.intent else f"P has nothing in common, so {name} lacks nothing."
        else:
            has = context.intent([name])
            why = (
                f"{name} lacks {next(a for a in step.intent if a not in has)}, which all of P has."
            )
        choices.append(Choice(str(name), name in inside, why))
    which = (
        "Which of these" if len(choices) + len(step.path) < len(context.objects) else "Which other"
    )
    prompt = f"Next, P = {path}. {which} objects, if any, are in its closure Ext?"
    return [Question(prompt, tuple(choices), many=True)] if choices else []


def duplicate_question(step: FCFindStep) -> list[Question]:
    """Ask for the verdict of the duplicate test."""
    tail, before = step.path[-1], set(step.prev_extent)
    extent = step.extent
    entered = spoken_set([name for name in extent if name not in before])
    is_new = step.kind == "output"
    choices = (
        Choice("New", is_new, f"{step.witness} is in Ext \\ PrevExt and comes before {tail}."),
        Choice(
            "Duplicate", not is_new, f"Ext \\ PrevExt is {entered}: none of it is before {tail}."
        ),
    )
    # A long set is cut short, which could hide the answer, so the prompt gives the difference.
    sets = f"Ext = {spoken_set(extent)}, PrevExt = {spoken_set(step.prev_extent)}"
    sets = sets if len(extent) <= _MOST_WRITTEN else f"Ext \\ PrevExt = {entered}"
    prompt = f"{sets} and tail(P) = {tail}. What does the test say?"
    return [Question(prompt, choices)]


def _sample(names: Sequence[Name], inside: set[Name]) -> list[Name]:
    """Keep a few names, in order, with some from inside and some from outside."""
    chosen = [name for name in names if name in inside][: _MOST_CHOICES // 2]
    chosen += [name for name in names if name not in inside][: _MOST_CHOICES - len(chosen)]
    return list(names) if len(names) <= _MOST_CHOICES else [n for n in names if n in chosen]
