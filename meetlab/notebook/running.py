"""Running notebooks in real kernels, through nbclient."""

import asyncio
import signal
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from subprocess import DEVNULL
from typing import Any, TypeVar

from joblib import effective_n_jobs
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from tqdm import tqdm

from meetlab.errors import InputError

from .reading import read_notebook

__all__ = ["complete", "in_parallel", "kernel", "run_cell", "run_notebooks", "run_silently"]

T = TypeVar("T")
R = TypeVar("R")

_CELL_SECONDS = 600


def run_notebooks(
    paths: Sequence[Path],
    setup: str = "",
    n_jobs: int = -1,
    notebooks: Sequence[Any] | None = None,
    **options: Any,
) -> list[Any]:
    """Return notebooks with fresh outputs, or stop them all at the first that fails.

    Each runs in its own folder, as under Run All. `setup` runs first, and leaves no cell.
    `notebooks` are run in place of what the files hold. `options` go to nbclient.
    """
    notebooks = list(map(read_notebook, paths)) if notebooks is None else notebooks
    total = sum(len(notebook.cells) for notebook in notebooks)
    bar = tqdm(desc="Running the lessons", total=total, unit="cell", leave=False, disable=None)
    options = {"timeout": _CELL_SECONDS, "store_widget_state": False} | options

    async def run(job: tuple[Path, Any]) -> Any:
        path, notebook = job
        client = NotebookClient(notebook, record_timing=False, coalesce_streams=True, **options)
        async with kernel(client, cwd=path.parent):
            if error := await run_silently(client, setup):
                raise InputError(f"{path} could not start: {error}")
            for index in range(len(notebook.cells)):
                if error := await run_cell(client, index):
                    number = client.code_cells_executed
                    raise InputError(f"{path} failed in code cell {number}: {error}")
                bar.update()
        client.set_widgets_metadata()
        return notebook

    with bar:
        return complete(in_parallel(run, list(zip(paths, notebooks, strict=True)), n_jobs))


@asynccontextmanager
async def kernel(client: NotebookClient, **launch: Any) -> AsyncIterator[None]:
    """Give `client` a kernel, and kill that afterwards. `launch` may hold ``cwd`` and ``env``."""
    # With no folder of kernels to search, the kernel is this Python, which has meetlab.
    manager = client.km = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )
    # The kernel is started by hand, because nbclient's `execute` installs its own Ctrl-C handler.
    try:
        await client.async_start_new_kernel(stdout=DEVNULL, stderr=DEVNULL, **launch)
        await client.async_start_new_kernel_client()
        yield
    finally:
        if client.kc:
            client.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)


async def run_cell(client: NotebookClient, index: int) -> str:
    """Run a cell of the client's notebook. Return what went wrong, or else an empty text."""
    try:
        await client.async_execute_cell(client.nb.cells[index], index)
    except CellExecutionError as error:
        return f"{error.ename}: {error.evalue}"
    except (CellTimeoutError, DeadKernelError) as error:
        # nbclient reports a cancelled cell as a dead kernel.
        if (task := asyncio.current_task()) and task.cancelling():
            raise asyncio.CancelledError from None
        return str(error)
    return ""


async def run_silently(client: Any, code: str) -> str:
    """Run code that leaves no cell and no count. Return what went wrong, or else an empty text."""
    message = client.kc.execute(code, silent=True, stop_on_error=False)
    try:
        content = (await client.async_wait_for_reply(message))["content"]
    except (CellTimeoutError, DeadKernelError) as error:
        return str(error)
    return "" if content["status"] == "ok" else f"{content.get('ename')}: {content.get('evalue')}"


async def in_parallel(
    work: Callable[[T], Awaitable[R]], items: Sequence[T], n_jobs: int
) -> list[R]:
    """Return the results in order. The first error cancels the rest."""
    waiting, results = enumerate(items), {}

    async def take_turns() -> None:
        for i, item in waiting:
            results[i] = await work(item)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(effective_n_jobs(n_jobs)):
                workers.create_task(take_turns())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [results[i] for i in range(len(items))]


def complete(coroutine: Coroutine[Any, Any, R]) -> R:
    """Return a coroutine's result.

    Ctrl-C, a request to end or the loss of the terminal cancels it, and lets it clean up.
    """
    # The loop gets its own thread, because a notebook's thread is already running one.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    loop = runner.get_loop()
    task = loop.create_task(coroutine)
    with ExitStack() as handlers, ThreadPoolExecutor(1) as pool:
        for number in (getattr(signal, name, signal.SIGTERM) for name in ("SIGTERM", "SIGHUP")):
            is_main = threading.current_thread() is threading.main_thread()
            if is_main and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda number, _: sys.exit(128 + number))
                handlers.callback(signal.signal, number, signal.SIG_DFL)
        try:
            finished = pool.submit(loop.run_until_complete, task)
            # On Windows, Ctrl-C does not end a wait that has no time limit.
            while wait([finished], timeout=0.2).not_done:
                pass
            return finished.result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
            pool.submit(runner.close)
