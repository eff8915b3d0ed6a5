"""Run a notebook in a kernel of its own."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from traitlets.config import Config

from meetlab.errors import InputError


def run_notebook(path: Path, setup: str = "") -> Any:
    """Return a notebook with fresh outputs. `setup` runs first, and leaves no cell."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        timeout=600,
        shutdown_kernel="immediate",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        config=Config(KernelManager={"transport_encryption": "auto"}),
    )
    if setup:
        notebook.cells.insert(0, nbformat.v4.new_code_cell(setup))
    # Files that a lesson writes do not belong beside it.
    with TemporaryDirectory() as scratch, client.setup_kernel(cwd=scratch):
        try:
            # client.execute() would take Ctrl-C for itself, and end in an AssertionError.
            for index, cell in enumerate(notebook.cells):
                client.execute_cell(cell, index)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            number = client.code_cells_executed - bool(setup)
            raise InputError(f"{path} failed in code cell {number}: {_reason(error)}") from error
    if setup:
        del notebook.cells[0]
    return notebook


def _reason(error: Exception) -> str:
    if isinstance(error, CellExecutionError):
        return f"{error.ename}: {error.evalue}"
    return str(error)
