"""What a kernel runs before a lesson that is to become a web page."""

import json
from pathlib import Path
from typing import Any

from IPython import get_ipython
from ipywidgets import HTML, Box, HTMLMath, Label, Output, Widget

from meetlab.common.display import html_text
from meetlab.exercises.notes import Feedback
from meetlab.exercises.problem import Exercise
from meetlab.exercises.web import ELSEWHERE, standalone_html
from meetlab.notebook.opened import watch_reads
from meetlab.widgets.base import SceneWidget


def display_for_pages() -> None:
    """Make this kernel display each widget and exercise in a form that needs no kernel."""
    formatter = get_ipython().display_formatter.mimebundle_formatter
    # SceneWidget is listed as well as Widget, or IPython would prefer its own _repr_mimebundle_.
    for kind in Widget, SceneWidget, Exercise:
        formatter.for_type(kind, lambda shown: {"text/html": _standalone(shown)})
    # Feedback on a blank answer is hidden: it says to edit and run the cell, which a page cannot
    # do.
    formatter.for_type(
        Feedback, lambda shown: {"text/html": ""} if shown.status == "unanswered" else {}
    )


def _standalone(shown: Any) -> str:
    """Return what works without Python, and mark what does not. A control shows its value."""
    if isinstance(shown, Exercise):
        return standalone_html(shown)
    if isinstance(shown, SceneWidget):
        # A widget with one step is only of use with Python, so the page says where to run it.
        return shown.standalone_html() + ELSEWHERE * (shown.n_steps == 1)
    if isinstance(shown, Output):
        return f'<div data-output="{shown.model_id}"></div>'
    if isinstance(shown, Box):
        html = "".join(map(_standalone, shown.children))
        return html.replace(ELSEWHERE, "") + ELSEWHERE * (ELSEWHERE in html)
    if isinstance(shown, HTML | HTMLMath | Label):
        return f"<div>{html_text(shown.value) if isinstance(shown, Label) else shown.value}</div>"
    if getattr(shown, "description", "") and hasattr(shown, "value"):
        return f"<p>{html_text(shown.description)}: {html_text(shown.value)}</p>{ELSEWHERE}"
    return ELSEWHERE


def log_files_read(log: str) -> None:
    """Append to `log` the path of each file that the lesson reads, as a line of JSON."""
    lines = Path(log).open("a", buffering=1)  # noqa: SIM115
    watch_reads(lambda path: print(json.dumps(str(path)), file=lines))
