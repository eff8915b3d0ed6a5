"""Running notebooks in real kernels, through nbclient."""

import asyncio
import signal
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Mapping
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

__all__ = ["complete", "in_parallel", "kernel", "run_code", "run_notebooks"]

T = TypeVar("T")
R = TypeVar("R")

_OPTIONS: dict[str, Any] = {"timeout": 600, "record_timing": False, "coalesce_streams": True}


def run_notebooks(
    notebooks: Mapping[Path, Any], setup: str = "", n_jobs: int = -1, keep_widgets: bool = False
) -> None:
    """Give notebooks fresh outputs, or stop them all at the first that fails.

    Each runs in the folder of its path, as under Run All. `setup` runs first, and leaves no cell.
    """
    total = sum(len(notebook.cells) for notebook in notebooks.values())
    bar = tqdm(desc="Running the lessons", total=total, unit="cell", leave=False, disable=None)

    async def run(path: Path) -> None:
        client = NotebookClient(notebooks[path], store_widget_state=keep_widgets, **_OPTIONS)
        async with kernel(client, cwd=path.parent):
            if error := await run_code(client, setup, silent=True):
                raise InputError(f"{path} could not start: {error}")
            for index, cell in enumerate(client.nb.cells):
                try:
                    await client.async_execute_cell(cell, index)
                except (CellExecutionError, CellTimeoutError, DeadKernelError) as e:
                    cause = f"{e.ename}: {e.evalue}" if isinstance(e, CellExecutionError) else e
                    number = client.code_cells_executed
                    raise InputError(f"{path} failed in code cell {number}: {cause}") from None
                bar.update()
        client.set_widgets_metadata()

    with bar:
        complete(in_parallel(run, notebooks, n_jobs))


@asynccontextmanager
async def kernel(client: NotebookClient, **launch: Any) -> AsyncIterator[None]:
    """Give `client` a kernel, and kill that afterwards. `launch` may hold ``cwd`` and ``env``."""
    # With no folder of kernels to search, the kernel is this Python, which has meetlab.
    manager = client.km = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )
    # The kernel is started by hand, since nbclient would leave one that is cancelled as it starts.
    try:
        await client.async_start_new_kernel(stdout=DEVNULL, stderr=DEVNULL, **launch)
        await client.async_start_new_kernel_client()
        yield
    finally:
        if client.kc:
            client.kc.stop_channels()
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)


async def run_code(client: Any, code: str, silent: bool = False) -> str:
    """Run code as a cell, without reading its outputs. Return what went wrong, if anything.

    Silent code is not counted, and leaves nothing in ``Out``.
    """
    # If it stopped on an error, the kernel could skip a cell that arrives straight after it.
    message = client.kc.execute(code, silent=silent, stop_on_error=False)
    try:
        content = (await client.async_wait_for_reply(message))["content"]
    except (CellTimeoutError, DeadKernelError) as error:
        return str(error)
    return "" if content["status"] == "ok" else f"{content.get('ename')}: {content.get('evalue')}"


async def in_parallel(work: Callable[[T], Awaitable[R]], items: Iterable[T], jobs: int) -> list[R]:
    """Return the results in order, working on `jobs` at once. The first error cancels the rest."""
    turns = asyncio.Semaphore(effective_n_jobs(jobs))

    async def in_turn(item: T) -> R:
        async with turns:
            return await work(item)

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(in_turn(item)) for item in items]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


def complete(coroutine: Coroutine[Any, Any, T]) -> T:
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
