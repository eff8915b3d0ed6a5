"""Finding the lessons, copying them for a student to edit, and showing source code in them."""

import inspect
import json
import os
import re
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .common.atomic import replacing

__all__ = [
    "START_PAGE",
    "WORKING_FOLDER",
    "asks_prediction",
    "copy_lessons",
    "lesson_files",
    "lessons_folder",
    "opens_section",
    "source",
    "without_predicted",
]

START_PAGE = "00-start.ipynb"
WORKING_FOLDER = Path("meetlab-lessons")
_HIDDEN = re.compile(r"(^|/)(\.|__)")
_LONG_DOCSTRING = re.compile(r'(?m)^( +"""[^"\n]*)\n\n(?s:.*?)"""')


def lessons_folder() -> Path:
    """Return the folder of the original lessons, in an installed package or a checkout."""
    package = Path(__file__).resolve().parent
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if folder.is_dir():
            return folder
    raise FileNotFoundError(f"The lessons are missing from {package}; reinstall meetlab")


def lesson_files() -> list[Path]:
    """Return the notebooks and the files that they use, relative to `lessons_folder`."""
    folder = lessons_folder()
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(file for file in files if not _HIDDEN.search(file.as_posix()))


def copy_lessons(folder: str | os.PathLike[str]) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return the new files. Nothing is overwritten.

    The copies store no output between a Predict and the end of its section.
    """
    originals, folder = lessons_folder(), Path(folder).expanduser()
    copied = []
    for file in lesson_files():
        target = folder / file
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            content = (originals / file).read_bytes()
            content = without_predicted(content) if file.suffix == ".ipynb" else content
            # The file is written whole or not at all. A partial copy would later be kept as a
            # student's edit.
            with replacing(target) as draft:
                draft.write_bytes(content)
            copied.append(target)
    return copied


def asks_prediction(cell: Any) -> bool:
    """Say whether a cell has a paragraph that opens with a bold "Predict"."""
    return _has_line(cell, r"\*\*Predict")


def opens_section(cell: Any) -> bool:
    """Say whether a cell starts with a heading."""
    return _has_line(cell, r"\A#+ ")


def _has_line(cell: Any, start: str) -> bool:
    found = re.search(f"(?m)^{start}", "".join(cell["source"]))
    return cell["cell_type"] == "markdown" and found is not None


def without_predicted(content: bytes) -> bytes:
    """Return a notebook with no output between a Predict and the end of its section."""
    notebook, is_asked = json.loads(content), False
    for cell in notebook["cells"]:
        is_asked = asks_prediction(cell) or (is_asked and not opens_section(cell))
        if is_asked and cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


class Source(str):
    """Python code, which a notebook shows in colour."""

    def __repr__(self) -> str:
        return self

    def _repr_markdown_(self) -> str:
        return f"```python\n{self}\n```"


def source(*functions: Callable[..., object]) -> Source:
    """Return the code of functions as it runs, with only the first line of each docstring.

    >>> from meetlab.fca.closure import phi
    >>> source(phi).splitlines()[-1]
    '    return K.attributes.intersection(*map(K.attributes_of, P))'
    """
    codes = (textwrap.dedent(inspect.getsource(function)).rstrip() for function in functions)
    return Source("\n\n\n".join(_LONG_DOCSTRING.sub(r'\1"""', code, 1) for code in codes))
