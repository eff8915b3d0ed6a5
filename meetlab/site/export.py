"""Write the course as a static site, with live widgets."""

from pathlib import Path

from IPython import get_ipython
from tqdm import tqdm

from meetlab.exercises.problem import Exercise
from meetlab.io.atomic import replacing
from meetlab.lessons import START_PAGE, lessons_folder
from meetlab.widgets.base import SceneWidget

from .pages import lesson_page, lesson_title
from .running import run_notebook

_SETUP = "import meetlab.site.export; meetlab.site.export.display_for_pages()"


def export_site(folder: Path) -> Path:
    """Run every lesson, write one page for each into `folder`, and return the index page."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = sorted(lessons_folder().glob("*.ipynb"))
    with tqdm(paths, "Running the lessons", unit="lesson", leave=False, disable=None) as lessons:
        notebooks = {f"{path.stem}.html": run_notebook(path, _SETUP) for path in lessons}
    titles = {page: lesson_title(notebook) for page, notebook in notebooks.items()}
    pages = {page: lesson_page(notebook, page, titles) for page, notebook in notebooks.items()}
    pages["index.html"] = pages[f"{Path(START_PAGE).stem}.html"]
    for page, html in pages.items():
        with replacing(folder / page) as draft:
            draft.write_text(html, "utf-8")
    return folder / "index.html"


def display_for_pages() -> None:
    """Make this kernel display each widget and exercise in a form that needs no kernel."""
    formatter = get_ipython().display_formatter.mimebundle_formatter
    for kind in SceneWidget, Exercise:
        formatter.for_type(kind, lambda shown: {"text/html": shown.standalone_html()})
