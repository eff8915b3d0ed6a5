"""Running a student's function so that an endless loop ends."""

import inspect
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

MAX_LINES = 200_000
MAX_SECONDS = 10

_SLOW_LINE, _HUGE = 0.005, 1_000_000
_LIBRARIES = (
    "<frozen",
    str(Path(__file__).parent.parent / "_")[:-1],
    # Pyodide keeps the standard library in a zip file, and starts its other paths with two slashes.
    str(Path(inspect.__file__).parent),
    *(sysconfig.get_path(name).replace("//", "/") for name in ("purelib", "platlib")),
)
_clock = getattr(time, "thread_time", time.process_time)  # Pyodide has no threads.


class Runaway(BaseException):
    """The function ran too long. Not an Exception, so that its own handlers let it pass."""


def is_students(filename: str) -> bool:
    """Tell a student's code from that of Python, meetlab and other libraries."""
    return not filename.startswith(_LIBRARIES)


@contextmanager
def bounded() -> Iterator[None]:
    """Raise `Runaway` in the student's code once it has run too long.

    Counting lines gives the same verdict on every machine, works in any thread, and needs no
    second process, to which a function from a notebook could not always be sent.
    """
    lines, start = 0, _clock()
    last = start

    def on_call(frame: FrameType, event: str, argument: object) -> Any:
        if not is_students(frame.f_code.co_filename):
            return None
        position = instruction = -1
        # Python 3.11 reports no lines for a one-line "while True: pass", which jumps to itself.
        frame.f_trace_opcodes = sys.version_info < (3, 12)

        def on_event(frame: FrameType, event: str, argument: object) -> Any:
            nonlocal lines, last, position, instruction
            if event == "opcode":
                if frame.f_lasti == instruction:
                    raise Runaway
                instruction = frame.f_lasti
            elif event == "line":
                now = _clock()
                lines += 1
                if now - start > MAX_SECONDS or (now - last > _SLOW_LINE and _is_swollen(frame)):
                    lines = max(lines, MAX_LINES + 1)
                # Runaway can be raised only once, since Python then stops tracing. So it is raised
                # at the top of a loop, where a bare "except:" in the loop's body cannot swallow it.
                if lines > MAX_LINES and (frame.f_lasti <= position or lines > MAX_LINES + 1000):
                    raise Runaway
                last, position = now, frame.f_lasti
            return on_event

        return on_event

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)


def _is_swollen(frame: FrameType) -> bool:
    """Spot a list that doubles in a loop, which fills memory within a few dozen lines."""
    values = frame.f_locals.values()
    return any(isinstance(v, list | tuple | set | dict | str) and len(v) > _HUGE for v in values)
