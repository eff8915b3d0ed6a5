"""The reader and the runner, which are in `meetlab.notebook`."""

from meetlab.notebook.reading import read_notebook
from meetlab.notebook.running import run_notebooks

__all__ = ["read_notebook", "run_notebooks"]
