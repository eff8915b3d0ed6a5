"""Keeping Python's cycle collector out of the way while a large result is built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Run code that makes many containers and no cycles. Works as a decorator too.

    The collector would walk everything in memory again and again, which takes longer than the
    work itself.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
