"""The pytest plugin of `.ci/32-bit`, which takes away what Pyodide lacks, and runs the lessons."""

import errno
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

LESSONS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))


def no_thread(*_):
    raise RuntimeError("can't start new thread")


def no_process(*_, **__):
    raise OSError(errno.ENOSYS, "emscripten does not support processes")


def pytest_configure():
    assert sys.maxsize == 2**31 - 1
    import matplotlib.font_manager  # noqa: F401  It starts a timer, except in Pyodide's build.

    sys.modules.update(dict.fromkeys(["psutil", "zmq", "_multiprocessing"]))
    threading.Thread.start = no_thread
    subprocess.Popen._execute_child = os.fork = os.system = no_process
    os.cpu_count = lambda: 1
    del time.thread_time, os.sched_getaffinity


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """Skip a test that itself starts a thread or a process, or that needs the extra `ja`."""
    report = yield
    error = call.excinfo
    is_ours = error and any("/meetlab/meetlab/" in str(entry.path) for entry in error.traceback)
    reason = str(error.value) if error else ""
    if "MeCab" in reason or (reason.endswith(("new thread", "support processes")) and not is_ours):
        report.outcome, report.longrepr = "skipped", (report.nodeid, 0, reason)
    return report


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_shows_every_output(path, tmp_path, monkeypatch):
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    import meetlab as ml

    monkeypatch.chdir(tmp_path)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.reset()
    shell.display_formatter.active_types = shell.display_formatter.format_types
    # IPython only prints an error that comes up while it displays a value.
    errors = []
    monkeypatch.setattr(shell, "showtraceback", lambda *_, **__: errors.append(sys.exc_info()[1]))
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"])).raise_error()
    assert errors == []
    for exercise in list(shell.user_ns.values()):
        if isinstance(exercise, ml.exercises.Exercise):
            assert exercise.check(exercise.solution().answer)
