"""Reading a notebook, from a path or from its bytes."""

from pathlib import Path
from typing import Any

import nbformat

from meetlab.errors import InputError

__all__ = ["code_cells", "parse_notebook", "read_notebook", "tags", "text_of"]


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


def code_cells(notebook: Any) -> dict[int, str]:
    """Return the code of each cell that has some, by the cell's index."""
    cells = enumerate(notebook.cells)
    return {i: cell.source for i, cell in cells if cell.cell_type == "code" and cell.source.strip()}


def text_of(notebook: Any, kind: str = "code") -> str:
    """Return the text of all cells of one kind."""
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == kind)


def tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])
