"""Progress bars."""

import sys
from typing import Any


def bar_options(progress: bool) -> dict[str, Any]:
    """Return tqdm's options for a bar that leaves nothing behind."""
    # A notebook shows standard error as a pink band, which would stay after the bar has gone.
    stream = sys.stdout if type(sys.stderr).__module__.startswith("ipykernel") else sys.stderr
    return {"leave": False, "disable": not progress, "file": stream}
