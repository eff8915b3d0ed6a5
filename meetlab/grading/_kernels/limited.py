"""A kernel that is watched from outside, and stopped when it passes a limit.

Watching needs none of the system's resource limits, so it is the same on Linux, macOS and Windows.
"""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple

import psutil
from nbclient import NotebookClient

from meetlab.notebook.running import kernel, run_code

from .records import REPORTS, loads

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

    seconds: float
    megabytes: int


class LimitedKernel:
    """`run` and `call` return what went wrong, or else an empty text.

    Attributes
    ----------
    stop : str
        The limit that the last piece of code passed, if any.
    """

    def __init__(self, client: Any, reports: IO[bytes], limits: Limits) -> None:
        self._client, self._reports, self._limits = client, reports, limits
        self._family = {psutil.Process(client.km.provisioner.pid)}
        self._expiry, self.stop = float("inf"), ""
        self.is_alive = client.km.is_alive
        # Nobody listens to the outputs, since an endless loop could fill the grader's memory.
        client.kc.iopub_channel.stop()

    async def run(self, code: str, silent: bool = False, seconds: float = 0) -> str:
        """Run a cell, for the given time or else the usual one."""
        self._expiry, self.stop = time.monotonic() + (seconds or self._limits.seconds), ""
        error = await run_code(self._client, code, silent)
        self._expiry = float("inf")
        if error and not self.stop and not await self.is_alive():
            self.stop = "crashed Python"
        first_line = error.strip().partition("\n")[0].removesuffix(":")
        return self.stop or (error and f"raised {first_line:.200}")

    async def call(self, module: str, function: str, *arguments: Any) -> str:
        """Call a function of a module that stands beside this one, with plain arguments."""
        imported = f"__import__('importlib').import_module('{__package__}.{module}')"
        seconds = _START_SECONDS if function == "start" else 0
        return await self.run(f"{_SETUP}\n{imported}.{function}(*{arguments!a})", True, seconds)

    def reports(self) -> list[dict[str, Any]]:
        """Return what the kernel has reported since the last call. A crash can cut a line short."""
        lines = self._reports.readlines(_MOST_REPORTED)
        return [loads(line) for line in lines if line.endswith(b"\n")]

    async def watch(self, scratch: Path) -> None:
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
                written = is_thorough and sum(path.lstat().st_size for path in scratch.rglob("*"))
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
    with (
        TemporaryDirectory(prefix="meetlab-", ignore_cleanup_errors=True) as scratch,
        Path(scratch, "reports").open("w+b") as reports,
    ):
        work = Path(scratch, "work")
        for path, content in files.items():
            (work / path).parent.mkdir(parents=True, exist_ok=True)
            (work / path).write_bytes(content)
        own = dict.fromkeys(["TMPDIR", "TEMP", "TMP", "IPYTHONDIR"], scratch)
        environment = os.environ | _ENVIRONMENT | own | {REPORTS: reports.name}
        environment.pop("MPLBACKEND", None)
        client = NotebookClient(None, shell_timeout_interval=1)  # type: ignore[arg-type]
        async with kernel(client, cwd=work / folder, env=environment):
            limited = LimitedKernel(client, reports, limits)
            watching = asyncio.create_task(limited.watch(Path(scratch)))
            try:
                yield limited
            finally:
                watching.cancel()
                limited.kill()
