"""Running a student's notebook to its end, and collecting each answer that it checks."""

import re
import time
from copy import deepcopy
from pathlib import Path
from typing import Any, TypedDict

from .limited import Limits, limited_kernel

#: A whole notebook may take this many times the time limit of one cell.
_TOTAL_CELLS = 20
_MOST_MISSING = 8


class Run(TypedDict):
    """What a notebook did. The gradebook stores it, so that it need not run again."""

    checks: list[dict[str, Any]]
    errors: list[str]
    #: Whether a cell failed for a cause that the student's own machine may not have.
    may_run_elsewhere: bool
    #: The modules that this machine lacks, and whether standing in for them changed any check.
    missing: list[str]
    needs_missing: bool


async def run_handin(
    notebook: Any, folder: Path, files: dict[str, bytes], functions: str, limits: Limits
) -> Run:
    """Run a notebook in `folder` among `files`. If imports fail, see what it does if they pass."""
    missing: list[str] = []
    first = run = await _run(deepcopy(notebook), folder, files, [functions, missing], limits)
    while (more := set(run["missing"]) - set(missing)) and len(missing) < _MOST_MISSING:
        missing += sorted(more)
        run = await _run(deepcopy(notebook), folder, files, [functions, missing], limits)
    if run["checks"] == first["checks"]:
        return first
    return run | {"missing": missing, "needs_missing": True}


async def _run(
    notebook: Any, folder: Path, files: dict[str, bytes], setup: list[Any], limits: Limits
) -> Run:
    """After a crash, start again without the cell that crashed."""
    seconds = _TOTAL_CELLS * limits.seconds + 60
    deadline = time.monotonic() + seconds
    cells = [i for i, c in enumerate(notebook.cells) if c.cell_type == "code" and c.source.strip()]
    checks: dict[int, list[dict[str, Any]]] = {}
    errors: dict[int, str] = {}
    crashed: set[int] = set()
    was_stopped = is_done = False
    while not is_done:
        async with limited_kernel(limits, folder, files) as kernel:
            if error := await kernel.call("watcher", "start", *setup, 2 * seconds, is_slow=True):
                raise OSError(f"its kernel {error}")
            for index in (index for index in cells if index not in crashed):
                if time.monotonic() > deadline:
                    errors[index], was_stopped = "was not run, as the notebook's time was up", True
                    continue
                errors[index] = await kernel.run_cell(notebook, index)
                latest = {check["number"]: check | {"cell": index} for check in kernel.reports()}
                checks[index] = list(latest.values())
                was_stopped |= bool(kernel.stop)
                if errors[index] and not await kernel.is_alive():
                    crashed.add(index)
                    break
            else:
                is_done = True
    told = [f"code cell {cells.index(i) + 1} {errors[i]}" for i in cells if errors[i]]
    names = re.findall(r"ModuleNotFoundError: No module named '([\w.]+)'", "\n".join(told))
    return Run(
        checks=[check for index in sorted(checks) for check in checks[index]],
        errors=told[:50],
        may_run_elsewhere=was_stopped or any("raised ImportError" in error for error in told),
        missing=sorted(set(names)),
        needs_missing=False,
    )
