"""A kernel that is watched from outside, and stopped when it passes a limit.

Watching needs none of the system's resource limits, so it is the same on Linux, macOS and Windows.
"""

import asyncio
import json
import os
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil
from nbclient import NotebookClient

from meetlab.notebook.running import kernel, run_cell, run_silently

from .records import REPORTS

_ENVIRONMENT = {
    # A fixed hash seed fixes the order of sets, so a notebook gets the same marks in every run.
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # Students' code must not import the instructor's own modules.
    "PYTHONPATH": "",
    # A student's "%pip install" must not change the instructor's packages.
    "PIP_DRY_RUN": "1",
    "PIP_NO_INDEX": "1",
    # Each notebook gets one thread, since several notebooks run at once.
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
}
# Nobody looks at the outputs, so values are not turned into pictures. Collecting garbage less
# often saves a tenth of the time that importing the libraries takes.
_SETUP = """get_ipython().display_formatter.format = lambda *_, **__: ({}, {})
__import__("gc").set_threshold(100_000)"""
_POLL_SECONDS, _GRACE_SECONDS, _START_SECONDS = 0.1, 3, 120
_MOST_REPORTED = 50 * 2**20


class Limits(NamedTuple):
    """The seconds for a cell, and the megabytes for a kernel."""

    seconds: float = 30
    megabytes: int = 2000


class _QuietClient(NotebookClient):
    def output(self, *_: Any, **__: Any) -> None:
        """Keep no output, since an endless loop could fill the grader's memory with it."""


class LimitedKernel:
    """Each way to run code returns what went wrong, or else an empty text.

    Attributes
    ----------
    stop : str
        The limit that the last piece of code passed, if any.
    """

    def __init__(self, client: Any, scratch: Path, limits: Limits) -> None:
        self._client, self._scratch, self._limits = client, scratch, limits
        self._family = {psutil.Process(client.km.provisioner.pid)}
        self._expiry, self._n_read, self.stop = float("inf"), 0, ""

    async def run_cell(self, notebook: Any, index: int) -> str:
        self._client.nb = notebook
        return await self._timed(run_cell(self._client, index), self._limits.seconds)

    async def call(self, module: str, function: str, *arguments: Any, is_slow: bool = False) -> str:
        """Call a function of a module that stands beside this one, with plain arguments."""
        code = f"__import__('importlib').import_module('{__package__}.{module}')"
        work = run_silently(self._client, f"{_SETUP}\n{code}.{function}(*{arguments!a})")
        return await self._timed(work, _START_SECONDS if is_slow else self._limits.seconds)

    async def is_alive(self) -> bool:
        return await self._client.km.is_alive()

    def reports(self) -> list[dict[str, Any]]:
        """Return what the kernel has reported since the last call."""
        with (self._scratch / "reports").open("rb") as file:
            file.seek(self._n_read)
            lines, events = file.readlines(_MOST_REPORTED), []
            self._n_read = file.tell()
        for line in lines:
            with suppress(ValueError):  # A crash can cut a line short.
                events.append(json.loads(line))
        return events

    async def _timed(self, work: Awaitable[str], seconds: float) -> str:
        self._expiry, self.stop = time.monotonic() + seconds, ""
        error = await work
        self._expiry = float("inf")
        if error and not self.stop and not await self.is_alive():
            self.stop = "crashed Python"
        first_line = error.strip().partition("\n")[0].removesuffix(":")
        return self.stop or (error and f"raised {first_line:.200}")

    async def watch(self) -> None:
        seconds, megabytes = self._limits
        for turn in count(1):
            await asyncio.sleep(_POLL_SECONDS)
            memory = written = 0
            is_thorough = turn % 5 == 0
            for member in list(self._family):
                with suppress(psutil.Error, OSError):
                    memory += member.memory_info().rss
                    self._family.update(member.children() if is_thorough else ())
            with suppress(OSError):
                written = is_thorough and sum(
                    path.lstat().st_size for path in self._scratch.rglob("*")
                )
            if max(memory, written) > megabytes * 2**20:
                self.stop = f"{'took' if memory > written else 'wrote'} over {megabytes} MB"
                self.kill()
            elif time.monotonic() > self._expiry and self.stop:
                self.kill()
            elif time.monotonic() > self._expiry:
                self.stop = f"ran for more than {seconds:g} s"
                self._expiry = time.monotonic() + _GRACE_SECONDS
                await self._client.km.interrupt_kernel()

    def kill(self) -> None:
        """End the kernel and every process that it started."""
        for member in self._family:
            with suppress(psutil.Error):
                for process in [*member.children(recursive=True), member]:
                    process.kill()


@asynccontextmanager
async def limited_kernel(
    limits: Limits, folder: Path, files: dict[str, bytes]
) -> AsyncIterator[LimitedKernel]:
    """Start a kernel in `folder`, which if relative lies in a temporary one that holds `files`."""
    with TemporaryDirectory(prefix="meetlab-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        for path, content in files.items():
            (scratch / "work" / path).parent.mkdir(parents=True, exist_ok=True)
            (scratch / "work" / path).write_bytes(content)
        (scratch / "reports").touch()
        own = dict.fromkeys(["TMPDIR", "TEMP", "TMP", "IPYTHONDIR"], name)
        environment = os.environ | _ENVIRONMENT | own | {REPORTS: str(scratch / "reports")}
        environment.pop("MPLBACKEND", None)
        # As in JupyterLab, no tag skips a cell, and an error does not cancel the next cell.
        options = {"skip_cells_with_tag": "", "force_raise_errors": True, "record_timing": False}
        client = _QuietClient(None, shell_timeout_interval=1, **options)  # type: ignore[arg-type]
        async with kernel(client, cwd=scratch / "work" / folder, env=environment):
            limited = LimitedKernel(client, scratch, limits)
            watching = asyncio.create_task(limited.watch())
            try:
                yield limited
            finally:
                watching.cancel()
                limited.kill()
