"""Each release's lessons run, and show what they showed. `programs.py` collected them."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from meetlab.notebook.running import run_notebooks
from tests.stored.programs import cells, is_in_changelog, of_each_release

LESSONS = of_each_release("lessons")
# The wording of an exercise, a time and the size of a figure are no results.
UNCOMPARED = re.compile(r"ml\.exercise\(|\.(check|hint|solution)\(|perf_counter|<NotebookFigure")
# Cells with this code show something else on purpose. Each has words of its changelog entry.
CHANGED = {
    "0.1.0/02-clustering": {"compare_measures(addresses)": "stop list", "accuracies(": "stop list"},
    "0.1.0/07-surprise": {
        "engine.search(": "`search`",
        "SurpriseExplorer(": "`search`",
        "differs": "`Location.differs`",
        'embedding="spectral"': "spectral spaces",
    },
    "0.2.0/02-clustering": {"compare_measures(addresses)": "`Comparison` prints"},
    "0.2.0/07-surprise": {
        "engine.search(": "`search` finds other groups: by default",
        "SurpriseExplorer(": "`search` finds other groups: by default",
        "import strength": "`strength` takes",
    },
}


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson(lesson, tmp_path):
    path, changed = tmp_path / "lesson.ipynb", CHANGED.get(lesson, {})
    notebook = new_notebook(cells=[new_code_cell(code) for code, _ in LESSONS[lesson]])
    run_notebooks({path: notebook}, n_jobs=1)
    for (code, before), (_, now) in zip(LESSONS[lesson], cells(notebook), strict=True):
        if not UNCOMPARED.search(code + before) and not any(part in code for part in changed):
            assert now == before, code
    assert all(map(is_in_changelog, changed.values()))
