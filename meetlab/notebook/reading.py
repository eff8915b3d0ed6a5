"""Reading a notebook, from a path or from its bytes."""

from pathlib import Path
from typing import Any

import nbformat

from meetlab.errors import InputError

__all__ = ["parse_notebook", "read_notebook"]


def read_notebook(path: Path) -> Any:
    """Return a notebook, or say why the file is not one."""
    return parse_notebook(path.read_bytes(), str(path))


def parse_notebook(content: bytes, name: str) -> Any:
    """Return the notebook in `content`. Like Jupyter, accept one that strays from the schema."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        if all(cell.cell_type and isinstance(cell.source, str) for cell in notebook.cells):
            return notebook
    except (ValueError, AttributeError, TypeError, RecursionError, nbformat.ValidationError):
        pass
    cause = "it is damaged, or is another kind of file" if content.strip() else "it is empty"
    raise InputError(f"{name} is not a readable notebook: {cause}")
