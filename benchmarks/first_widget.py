"""How soon a fresh kernel's first widget shows, imports included."""

import statistics
import subprocess
import sys

from benchmarks.harness import print_table, seconds
from benchmarks.widgets import lab_with_notebook
from tests.browser.lab import CHROMIUM, LIVE

KINDS = "Meet Crossing Lattice Attribute Surprise Cluster"
WIDGETS = ["FCFindStepper", *(f"{kind}Explorer" for kind in KINDS.split())]
# A kernel has imported ipykernel before its first cell runs.
CODE = """
import time, ipykernel.ipkernel
start = time.process_time()
import meetlab as ml
widget = ml.{}()
widget._repr_mimebundle_(exclude=["image/png"])
shown = time.process_time()
widget._repr_mimebundle_()
print(shown - start, time.process_time() - start)
"""
# Returns the seconds from Run until the picture is painted, and until the cell has ended.
TIME_CELL = """async ([code, player]) => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(code);
    const start = performance.now();
    const since = () => (performance.now() - start) / 1000;
    const ended = jupyterapp.commands.execute("notebook:run-cell").then(since);
    while (!document.querySelector(`${player} .ml-stage[style] text`)) await frame();
    return [since(), await ended];
}"""


def _in_kernel(name):
    printed = subprocess.check_output([sys.executable, "-P", "-c", CODE.format(name)])
    return map(float, printed.split())


def _in_lab(lab, name):
    with lab.notebook() as notebook:
        return notebook.page.evaluate(TIME_CELL, [f"ml.{name}()", LIVE])


def _rows(measure, summary):
    for name in WIDGETS:
        runs = [measure(name) for _ in range(3)]
        yield name, *(seconds(summary(times)) for times in zip(*runs, strict=True))


def run():
    print_table(
        "The first widget of a kernel (CPU time)",
        ["Widget", "Until it is sent", "With the saved picture"],
        _rows(_in_kernel, min),
    )
    if CHROMIUM is not None:
        with lab_with_notebook("") as (lab, _):
            print_table(
                "The first widget of a new notebook in JupyterLab (wall time, median of three)",
                ["Widget", "Until it is on the page", "Until the cell ends"],
                _rows(lambda name: _in_lab(lab, name), statistics.median),
            )
