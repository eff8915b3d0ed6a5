"""What predict mode asks about an ordering, and why each wrong answer is wrong."""

from collections.abc import Callable, Sequence
from statistics import fmean, median

import numpy as np

from meetlab.common.arrays import places
from meetlab.labels import OrderingStep
from meetlab.labels.graph import Side

from ..scene import Choice, Question
from .words import OPPOSITE, Working, name_of, number

_MOST_CHOICES = 5


def score_questions(working: Working) -> list[Question]:
    """Ask for a node's barycenter or median; the wrong answers are the usual slips."""
    at, method, others = working.positions, working.method, OPPOSITE[working.side]
    if not at:
        return []
    if method == "barycenter":
        divisor = "the total weight" if working.is_weighted else f"the number of {others}"
        total = float(np.dot(at, working.weights))
        slips = [
            (fmean(at), "That ignores the weights: a heavy edge pulls harder."),
            (total, f"That is the sum; divide it by {divisor}."),
            (median(at), "That is the median; the barycenter is the mean of the positions."),
        ]
    else:
        slips = [
            (median(at), "That ignores the weights: find where half the weight is reached."),
            (fmean(at), "That is the mean; the median is the middle one of the positions."),
        ]
        even = "The split is even, so go halfway between the middle two."
        slips += [(position, even) for position in working.middle() if position != working.score]
    slips += [
        (working.position, f"That is where {working.name} stands; look at where its {others} do."),
        (len(at), f"That is how many {others} it has; use their positions."),
        (working.score - 1, "That counts positions from 0, and they start at 1."),
    ]
    choices = {number(working.score): (working.score, "")}
    for value, reason in slips:
        if len(choices) < _MOST_CHOICES - 1:
            choices.setdefault(number(value), (value, reason))
    in_order = sorted(choices.items(), key=lambda choice: choice[1])
    answers = tuple(Choice(label, not reason, reason) for label, (_, reason) in in_order)
    prompt = f"What is the {method} of {working.name}?"
    if working.is_weighted:
        prompt += f" From the top, its edges weigh {working.weight_list()}."
    return [Question(prompt, answers)]


def furthest_mover(before: OrderingStep, step: OrderingStep, side: Side) -> int | None:
    """Return the node of a side that a step moves furthest, if any moves."""
    distance = abs(places(step.orders(side)[0]) - places(before.orders(side)[0]))
    return int(distance.argmax()) if distance.any() else None


def place_questions(
    before: OrderingStep, step: OrderingStep, side: Side, node: int, measure: str
) -> list[Question]:
    """Ask where sorting by `measure` puts a node."""
    order, scores = step.orders(side)[0], step.score_arrays[side]
    name, right = name_of(step.graph, side, node), int(places(order)[node])
    here = int(places(before.orders(side)[0])[node])

    def reason(place: int) -> str:
        rival, own = order[place], scores[node]
        other, where = name_of(step.graph, side, rival), "above" if place < right else "below"
        if np.isnan(scores[rival]):
            return f"{other} has no edges, so it keeps position {place + 1}."
        if np.isclose(scores[rival], own, rtol=1e-10):
            return f"{other} ties with {name}, and ties keep their order, so it stays {where}."
        size = "smaller" if place < right else "larger"
        values = f"{number(scores[rival])} against {number(own)}"
        return f"{other} has a {size} {measure} ({values}), so it goes {where} {name}."

    tempting = [here, round(scores[node]) - 1, right - 1, right + 1, len(order) - 1 - right, 0]
    prompt = f"Next, the {side} are sorted by {measure}. Where does {name} go?"
    return [_where(prompt, right, [place for place in tempting if 0 <= place < len(order)], reason)]


def sift_questions(name: str, costs: Sequence[float], here: int, best: int) -> list[Question]:
    """Ask where sifting leaves a node. Places that tie with the best are not offered."""
    tempting = [here, 0, len(costs) - 1, len(costs) // 2, *range(len(costs))]
    least = number(costs[best])
    worse = [place for place in tempting if number(costs[place]) != least]

    def reason(place: int) -> str:
        direction = "higher up" if best < place else "lower down"
        return (
            f"With {name} at position {place + 1} the count is {number(costs[place])}; "
            f"{direction} it is {number(costs[place] - costs[best])} less."
        )

    prompt = f"{name} is at position {here + 1}. Where does it give the fewest crossings?"
    return [_where(prompt, best, worse, reason)] if worse else []


def _where(prompt: str, right: int, tempting: list[int], reason: Callable[[int], str]) -> Question:
    """Offer the right place among the most tempting of the wrong ones."""
    offered = sorted(list(dict.fromkeys([right, *tempting]))[:_MOST_CHOICES])
    why = {place: "" if place == right else reason(place) for place in offered}
    return Question(prompt, tuple(Choice(f"Position {p + 1}", p == right, why[p]) for p in offered))
