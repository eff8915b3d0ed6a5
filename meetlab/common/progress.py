"""Progress bars."""

import sys
from typing import Any

_QUIET_SECONDS = 3


def bar_options(progress: bool) -> dict[str, Any]:
    """Return tqdm's options for a bar that only a long job shows, and that leaves no trace."""
    # A notebook shows standard error as a pink band, which would stay after the bar has gone.
    stream = sys.stdout if "kernel" in type(sys.stderr).__module__ else sys.stderr
    return {"leave": False, "disable": not progress, "file": stream, "delay": _QUIET_SECONDS}
