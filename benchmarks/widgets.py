"""In real JupyterLab: how soon a step paints, beside `interact`, and how long a lesson runs."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

from benchmarks.harness import print_table, seconds
from meetlab.lessons import lessons_folder
from tests.browser.lab import CHROMIUM, LIVE, chromium, running_lab

SETUP = """
import time, numpy as np, matplotlib.pyplot as plt, networkx as nx, ipywidgets as ipw

def context_with(nodes):
    "The first seeded random context whose tree has about so many nodes."
    for seed in range(10_000):
        rng = np.random.default_rng(seed)
        K = ml.Context.from_matrix(rng.random((rng.integers(8, 30), 9)) < 0.45)
        if nodes <= sum(1 for _ in ml.fcfind_steps(K)) <= nodes * 1.05:
            return K

small, large = context_with(200), context_with(1100)
"""
# The layout is computed once, as a careful author would.
INTERACT = """
paths = [(), *(step.path for step in ml.fcfind_steps(small))]
tree = nx.DiGraph((path[:-1], path) for path in paths[1:])
places = {path: (len(path), -row) for row, path in enumerate(paths)}

@ipw.interact(step=ipw.IntSlider(len(paths) - 22, 0, len(paths) - 1))
def draw(step):
    shown = tree.subgraph(paths[: step + 1])
    labels = {path: path[-1] for path in shown if path}
    nx.draw(shown, places, labels=labels, node_size=80, font_size=7)
    plt.show()
"""
# This script times each step, from the key press to the first frame that shows the new picture.
TIME_STEPS = """async ([keyTarget, watched, isImage]) => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const picture = () => {
        const element = document.querySelector(watched);
        return isImage ? element?.complete && element.src : element.dataset.step;
    };
    const times = [];
    for (let n = 0; n < 20; n++) {
        await new Promise((done) => setTimeout(done, 150 + 3 * n));
        const [before, start] = [picture(), performance.now()];
        const key = new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true });
        document.querySelector(keyTarget).dispatchEvent(key);
        while (!picture() || picture() === before) await frame();
        await frame();
        times.push((performance.now() - start) / 1000);
    }
    return times;
}"""
DISPLAY = """
for widget in (ml.MeetExplorer, ml.CrossingExplorer, ml.FCFindStepper):
    times = []
    for _ in range(4):
        start = time.perf_counter()
        w = widget()
        get_ipython().display_formatter.format(w)
        times.append(time.perf_counter() - start)
        w.close()
    print(widget.__name__, times[0], sorted(times[1:])[1])
"""


def _painting(notebook):
    page, received = notebook.page, []
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    # Binary frames are reported in base64.
    session.on(
        "Network.webSocketFrameReceived",
        lambda event: received.append(len(event["response"]["payloadData"]) * 3 / 4),
    )

    def row(name, code, selectors, is_image=False):
        received.clear()
        notebook.run(code).locator(selectors[1]).wait_for()
        times = page.evaluate(TIME_STEPS, [*selectors, is_image])
        return name, statistics.median(times), max(times), sum(received)

    player = LIVE, LIVE
    rows = [row("interact, 200 nodes", INTERACT, (".noUi-handle", ".widget-output img"), True)]
    for context in ("small", "large"):
        rows.append(row("", f"w = ml.FCFindStepper({context}, step=-23); w", player))
        size = f"sum(1 for _ in ml.fcfind_steps({context})), w.n_steps"
        nodes, steps = map(int, notebook.python(f"print({size})").split())
        rows[-1] = (f"FCFindStepper, {nodes:,} nodes, {steps:,} steps", *rows[-1][1:])
    for name, median, worst, size in rows:
        lead = f"{rows[0][1] / median:.0f}x"
        yield name, seconds(median), seconds(worst), lead, f"{size / 1e6:.2f} MB"


def _run_all(lab, lesson):
    start = time.perf_counter()
    with lab.notebook(lesson) as notebook:
        opened = time.perf_counter()
        notebook.command("notebook:run-all-cells")
        end = time.perf_counter()
    return end - opened, end - start


def _running_all(lab):
    first = None
    for path in sorted(lessons_folder().glob("*.ipynb")):
        alone, whole = min(_run_all(lab, path.name) for _ in range(2))
        first = first or (alone, whole)
        ratios = f"{alone / first[0]:.1f}", f"{whole / first[1]:.1f}"
        yield path.stem, seconds(alone), ratios[0], seconds(whole), ratios[1]


def _exporting(folder):
    command = [sys.executable, "-m", "meetlab", "export", folder, "--lessons", lessons_folder()]
    for jobs in "1", "2":
        start = time.perf_counter()
        subprocess.run([*command, "--jobs", jobs], check=True, capture_output=True)
        yield jobs, seconds(time.perf_counter() - start)


@contextmanager
def lab_with_notebook(setup):
    """Start JupyterLab in a scratch folder, and open a notebook that has run `setup`."""
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as folder,
        running_lab(browser, folder) as lab,
        lab.notebook() as notebook,
    ):
        notebook.python(setup)
        yield lab, notebook


def run():
    if CHROMIUM is None:
        print("\nThe widget benchmark needs Chromium, which is not installed.")
        return
    with lab_with_notebook(SETUP) as (lab, notebook):
        lines = map(str.split, notebook.python(DISPLAY).splitlines())
        print_table(
            "Constructing and displaying the default example (wall time in the kernel)",
            ["Widget", "First time, with imports", "Warm"],
            [(name, *(seconds(float(time)) for time in times)) for name, *times in lines],
        )
        print_table(
            "From key press to paint, 20 steps near the end of the run (wall time)",
            ["Display", "Median", "Worst", "Lead", "Sent to the browser"],
            _painting(notebook),
        )
        print_table(
            "Run All in JupyterLab (wall time, best of two)",
            ["Lesson", "Run All", "× start page", "With opening the lesson", "× start page"],
            _running_all(lab),
        )
    with tempfile.TemporaryDirectory() as folder:
        print_table("meetlab export (wall time)", ["--jobs", "Time"], _exporting(folder))
