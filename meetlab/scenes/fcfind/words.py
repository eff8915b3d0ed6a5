"""What the FCFIND scene says and asks at each node."""

from collections.abc import Collection, Sequence

from meetlab.common.bits import members
from meetlab.common.names import Name, plural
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
        case "duplicate":
            why = f"{spoken([step.witness])} has entered Ext but comes before {tail}"
            if number is None:
                unseen = "no earlier branch has output it"
                return f"{why}, so the test calls this a duplicate, yet {unseen}."
            return f"{why}, so this concept belongs to an earlier branch: a duplicate of #{number}."
        case "skipped":
            return f"{tail} is already in Ext, so adding it would change nothing: it is skipped."
        case "dropped":
            return (
                f"NewCand is empty, so Figure 2 goes on without trying {spoken_set(step.path, 4)}, "
                "though it might be a new concept."
            )
    return f"{tail} is near, so it starts no search: all subsets under it hold only near objects."


def verdict(count: str, n_calls: int, n_objects: int, far: Collection[Name]) -> str:
    """Say what a whole run found, and with how much work."""
    if not far:
        return "Done: with no far object, FCFIND closes no subset and finds no concept."
    subsets = plural(2**n_objects - 1, "non-empty subset") if n_objects < 40 else ""
    work = f"by closing {n_calls:,} of the {subsets or f'2^{n_objects} subsets'}"
    return f"Done: FCFIND found {count} with a far object, each once, {work}."


def printed_verdict(count: str, lost: Sequence[int], objects: Sequence[Name]) -> str:
    """Say which extents the printed variant loses."""
    if not lost:
        return f"On this input, Figure 2 as printed happens to lose none of the {count}."
    extents = ", ".join(spoken_set(list(members(extent, objects)), 4) for extent in lost[:3])
    more = f" and {len(lost) - 3:,} more" if len(lost) > 3 else ""
    return f"Figure 2 as printed loses {len(lost):,} of the {count}: Ext = {extents}{more}."


def closure_question(step: FCFindStep, shown: Sequence[Name]) -> list[Question]:
    """Ask which of the objects that are `shown` the closure adds to P."""
    intent, inside = spoken_set(step.intent), set(step.extent)

    def choice(name: Name) -> Choice:
        if name not in inside:
            has = step.context.intent([name])
            lacked = next(attribute for attribute in step.intent if attribute not in has)
            return Choice(str(name), False, f"{name} lacks {lacked}, which all of P has.")
        if step.intent:
            return Choice(str(name), True, f"P has {intent} in common, and {name} has all of that.")
        return Choice(str(name), True, f"P has nothing in common, so {name} lacks nothing.")

    path = step.path
    choices = tuple(map(choice, _sample([name for name in shown if name not in path], inside)))
    which = "of these" if len(choices) + len(path) < len(step.context.objects) else "other"
    prompt = f"Next, P = {spoken_set(path)}. Which {which} objects, if any, are in its closure Ext?"
    return [Question(prompt, choices, many=True)] if choices else []


def duplicate_question(step: FCFindStep) -> list[Question]:
    """Ask for the verdict of the duplicate test."""
    tail, extent, before = step.path[-1], step.extent, set(step.prev_extent)
    entered = spoken_set([o for o in extent if o not in before])
    is_new = step.kind == "output"
    new = Choice("New", is_new, f"{step.witness} is in Ext \\ PrevExt and comes before {tail}.")
    why_new = f"Ext \\ PrevExt is {entered}: none of it is before {tail}."
    # A long set is cut short, which could hide the answer, so the prompt gives the difference.
    sets = f"Ext = {spoken_set(extent)}, PrevExt = {spoken_set(step.prev_extent)}"
    sets = sets if len(extent) <= _MOST_WRITTEN else f"Ext \\ PrevExt = {entered}"
    prompt = f"{sets} and tail(P) = {tail}. What does the test say?"
    return [Question(prompt, (new, Choice("Duplicate", not is_new, why_new)))]


def _sample(names: Sequence[Name], inside: set[Name]) -> list[Name]:
    """Keep a few names, in order, with some from inside and some from outside."""
    chosen = [name for name in names if name in inside][: _MOST_CHOICES // 2]
    chosen += [name for name in names if name not in inside][: _MOST_CHOICES - len(chosen)]
    return list(names) if len(names) <= _MOST_CHOICES else [n for n in names if n in chosen]
