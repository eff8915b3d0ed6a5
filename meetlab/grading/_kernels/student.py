"""Running a student's notebook to its end, and collecting each answer that it checks."""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

from meetlab.notebook.reading import code_cells

from .limited import Limits, limited_kernel

#: A whole notebook may take this many times the time limit of one cell.
_TOTAL_CELLS = 20
_MOST_MISSING = 8
_MOST_ERRORS = 50
_MISSING = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")


class Run(TypedDict):
    """What a notebook did. The gradebook stores it, so that it need not run again."""

    checks: Sequence[dict[str, Any]]
    errors: Sequence[str]
    #: The modules that this machine lacks, if standing in for them changed a check.
    stand_ins: Sequence[str]


def missing_modules(run: Run) -> list[str]:
    """Return the modules that a notebook imports and this machine lacks."""
    return sorted({*run["stand_ins"], *_MISSING.findall("\n".join(run["errors"]))})


async def run_handin(
    notebook: Any, folder: Path, files: dict[str, bytes], functions: str, limits: Limits
) -> Run:
    """Run a notebook in `folder` among `files`. If imports fail, see what it does if they pass."""
    seconds = _TOTAL_CELLS * limits.seconds + 60
    cells = code_cells(notebook)

    async def run_with(stand_ins: Sequence[str]) -> Run:
        """After a crash, start again without the cell that crashed."""
        deadline = time.monotonic() + seconds
        sound = list(cells)
        checks, errors = {}, dict.fromkeys(cells, "")
        while True:
            async with limited_kernel(limits, folder, files) as kernel:
                if error := await kernel.call("watcher", "start", functions, stand_ins, seconds):
                    raise OSError(f"its kernel {error}")
                for index in sound:
                    if time.monotonic() > deadline:
                        errors[index] = "was not run, as the notebook's time was up"
                        continue
                    errors[index] = await kernel.run(cells[index])
                    checks[index] = {c["number"]: c | {"cell": index} for c in kernel.reports()}
                    if errors[index] and not await kernel.is_alive():
                        sound.remove(index)
                        break
                else:
                    made = [check for index in sorted(checks) for check in checks[index].values()]
                    told = [f"code cell {n} {e}" for n, e in enumerate(errors.values(), 1) if e]
                    return Run(checks=made, errors=told[:_MOST_ERRORS], stand_ins=stand_ins)

    first = run = await run_with([])
    while missing_modules(run) != run["stand_ins"] and len(run["stand_ins"]) < _MOST_MISSING:
        run = await run_with(missing_modules(run))
    return first if run["checks"] == first["checks"] else run
