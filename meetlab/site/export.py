"""Write the course as a static site."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Any

from meetlab.common.names import listing, plural
from meetlab.common.owned import Folder
from meetlab.errors import InputError
from meetlab.lessons import START_PAGE, WORKING_FOLDER, lessons_folder
from meetlab.notebook.masters import is_master, personal_copy, without_answers
from meetlab.notebook.reading import read_notebook, tags
from meetlab.notebook.running import run_notebooks

from .earlier import was_exported
from .live import for_the_browser, lab_extensions, live_files
from .pages import Pages

INDEX = "index.html"
_DISPLAY = "__import__('importlib').import_module('meetlab.site.display')"

Place = str | os.PathLike[str]


def export_site(
    folder: Place,
    lessons: Place | Sequence[Place] = (),
    n_jobs: int = -1,
    tell: Callable[[str], object] = print,
    *,
    live: bool = False,
    solutions: bool | None = None,
) -> Path:
    """Run the lessons, write one page for each into `folder`, and return the index page.

    Parameters
    ----------
    lessons
        Notebooks and folders of them: by default the working lessons, or else meetlab's own.
    tell
        Is told which notebooks are used, and what is left out, published or removed.
    live
        Add JupyterLite, with the students' copies and the files that they link to or read.
    solutions
        Whether answers and worked solutions are published. By default a master's are not.
    """
    if live:
        lab_extensions()
    sources = [lessons] if isinstance(lessons, str | os.PathLike) else lessons
    pages = _page_names(_chosen([Path(source).expanduser() for source in sources], tell))
    site = Folder(Path(folder).expanduser(), was_exported)
    site.check(dict.fromkeys([INDEX, *pages.values()]))
    notebooks = {path: _published(path, solutions, tell) for path in pages}
    _tell_of_hidden_prose(notebooks, tell)
    run, used = _run(notebooks, n_jobs, live)

    made = Pages(run, pages)
    files = made.files
    names: dict[Path, str] = {}
    if live:
        names = _names_in_one_tree([*pages, *sorted(used | made.linked)])
        contents = {name: path.read_bytes() for path, name in names.items()}
        contents |= {names[path]: for_the_browser(notebooks[path]) for path in pages}
        if others := sorted(contents.keys() - {names[path] for path in pages}):
            tell(f"Publishing what the lessons use: {listing(others, len(others))}")
        files |= {f"live/{name}": content for name, content in live_files(contents).items()}
    for path, page in pages.items():
        made.add(page, names.get(path, ""))
    front = min(pages, key=lambda path: (pages[path] != INDEX, path.name != START_PAGE))
    files[INDEX] = files[pages[front]]

    stale = [name for name in site.ours("*.html", "files/*/*", "live/**/*") if name not in files]
    site.write(files, stale)
    for name in stale:
        if not name.startswith("live/") or name.startswith("live/files/"):
            tell(f"Removed {site.path / name}, which an earlier export wrote")
    return site.path / INDEX


def _chosen(sources: list[Path], tell: Callable[[str], object]) -> Iterable[Path]:
    for source in sources or [_default_lessons()]:
        if not (found := _notebooks_in(source)):
            raise InputError(f"{source} holds no notebook with anything in it")
        whose = "meetlab's own lessons in " if source == lessons_folder() else ""
        names = ", ".join(path.name for path in found)
        among = f": {plural(len(found), 'notebook')} ({names})" if source.is_dir() else ""
        tell(f"Using {whose}{source.absolute()}{among}")
        yield from found


def _default_lessons() -> Path:
    if Path(START_PAGE).is_file():
        return Path()
    return WORKING_FOLDER if any(WORKING_FOLDER.glob("*.ipynb")) else lessons_folder()


def _notebooks_in(source: Path) -> list[Path]:
    """Return a notebook, or a folder's notebooks in order: week2 comes before week10."""
    paths = [source]
    if source.is_dir():
        paths = [path for path in source.glob("[!.]*.ipynb") if not path.is_dir()]
        paths.sort(key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), path.stem.casefold()))
    return [p for p in paths if any(cell.source.strip() for cell in read_notebook(p).cells)]


def _page_names(paths: Iterable[Path]) -> dict[Path, str]:
    taken: dict[str, Path] = {}
    for path in paths:
        if not (other := taken.setdefault(path.stem.casefold(), path)).samefile(path):
            raise InputError(f"{other} and {path} would be the same page; rename one")
    return {path: INDEX if key == "index" else f"{path.stem}.html" for key, path in taken.items()}


def _published(path: Path, solutions: bool | None, tell: Callable[[str], object]) -> Any:
    notebook = read_notebook(path)
    if solutions is None and path.name != START_PAGE and is_master(notebook):
        tell(f"{path} is homework, or holds answers, so its answers and solutions are withheld")
        solutions = False
    return personal_copy(without_answers(notebook)) if solutions is False else notebook


def _tell_of_hidden_prose(notebooks: Mapping[Path, Any], tell: Callable[[str], object]) -> None:
    """Report each Markdown cell tagged remove-cell, except those from meetlab's own lessons."""
    originals = map(read_notebook, lessons_folder().glob("*.ipynb"))
    known = {cell.source for one in originals for cell in one.cells if "remove-cell" in tags(cell)}
    for path, notebook in notebooks.items():
        for number, cell in enumerate(notebook.cells, 1):
            is_hidden = cell.cell_type == "markdown" and "remove-cell" in tags(cell)
            if is_hidden and cell.source not in known:
                words = shorten(cell.source, 50, placeholder="…")
                tell(f"{path}: the page leaves out cell {number}, tagged remove-cell: “{words}”")


def _run(notebooks: dict[Path, Any], n_jobs: int, live: bool) -> tuple[dict[Path, Any], set[Path]]:
    """Return copies of the notebooks that have been run, and for a live site the files read."""
    copies = deepcopy(notebooks)
    with TemporaryDirectory() as folder:
        (log := Path(folder, "read")).touch()
        setup = f"{_DISPLAY}.display_for_pages()"
        setup += f"; {_DISPLAY}.log_files_read({str(log)!r})" * live
        run_notebooks(copies, setup, n_jobs, keep_widgets=True)
        read = {Path(json.loads(line)) for line in log.read_text().splitlines()}
    return copies, set(filter(Path.is_file, read))


def _names_in_one_tree(paths: Sequence[Path]) -> dict[Path, str]:
    """Name files from the nearest folder that holds them all, so that relative paths still work."""
    full = {path: path.parent.resolve() / path.name for path in paths}
    root = os.path.commonpath([path.parent for path in full.values()])
    return {path: whole.relative_to(root).as_posix() for path, whole in full.items()}
