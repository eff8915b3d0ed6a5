"""Encode a scene as the JSON that the player reads (typed in types.js)."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from itertools import count
from typing import Any

from meetlab.scenes.marks import Look
from meetlab.scenes.scene import UNNAMED, Frame, Placed, Scene


def encode(scene: Scene) -> bytes:
    """Return the scene as gzipped JSON, in which each look, mark and sentence stands once."""
    looks: dict[tuple[str, Look], int] = defaultdict(count().__next__)
    marks: dict[Placed, int] = defaultdict(count().__next__)
    sentences: dict[str, int] = defaultdict(count().__next__)

    # A whole number is written without its ".0". Most coordinates recur, so a cache is quicker.
    shortest = cache(lambda number: int(number) if number % 1 == 0 else number)

    panels = scene.panels
    dropped = {key for frame in scene.frames for key in frame.dropped}

    def needs_key(placed: Placed) -> bool:
        return placed.mark.action is not None or placed.key in dropped or placed.key[:1] != UNNAMED

    def numbers(placed: Iterable[Placed]) -> list[int]:
        # Keys that nothing needs are dropped, so that marks which look the same are stored once.
        return [marks[one if needs_key(one) else one._replace(key="")] for one in placed]

    def frame_row(frame: Frame) -> list[Any]:
        focus = [frame.focus.get(panel.name) for panel in panels]
        row = [frame.caption, numbers(frame.kept), frame.dropped, numbers(frame.flashed), focus]
        if not frame.questions:
            return row
        questions = [
            [prompt, many, [[label, right, sentences[why]] for label, right, why in choices]]
            for prompt, choices, many in frame.questions
        ]
        return [*row, questions, numbers(frame.previewed)]

    def mark_row(placed: Placed) -> list[Any]:
        look, at, text, tip, action = placed.mark
        row = [placed.key, looks[placed.panel, look], list(map(shortest, at))]
        if action is None:
            return [*row, text, tip] if tip else [*row, text] if text else row
        if action.kind == "rename":
            return [*row, text, tip, [action.kind, str(action.value[-1])]]
        is_local = action.kind in ("jump", "fold")
        details = (action.value,) if is_local else () if action.kind == "click" else action.nudge
        return [*row, text, tip, [action.kind, *details, *action.limits]]

    frame_rows = [frame_row(frame) for frame in scene.frames]
    mark_rows = [mark_row(placed) for placed in marks]
    script = {
        "title": scene.title,
        "columns": [
            [asdict(panel) | {"least": panel.smallest} for panel in column]
            for column in scene.columns
        ],
        "looks": [{"panel": panel, **look._asdict()} for panel, look in looks],
        "marks": mark_rows,
        "sentences": list(sentences),
        "frames": frame_rows,
        "canAsk": any(frame.questions for frame in scene.frames),
    }
    compact = json.dumps(script, separators=(",", ":"), allow_nan=False)
    return gzip.compress(compact.encode(), compresslevel=3, mtime=0)
