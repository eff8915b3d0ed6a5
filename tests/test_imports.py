"""A widget or an exercise imports only what it uses. In a browser, each import is a download."""

import subprocess
import sys

import pytest

HEAVY = {"PIL", "charset_normalizer", "matplotlib", "networkx", "pandas", "scipy", "sklearn"}


@pytest.mark.parametrize(
    ("code", "needed"),
    [
        ("ml.MeetExplorer(); ml.FCFindStepper(); ml.LatticeExplorer(); ml.AttributeExplorer()", []),
        ("ml.CrossingExplorer()", ["scipy"]),
        (
            "for lesson in 1, 2, 5, 6, 7, 8, 9, 10:\n"
            "    for ex in map(ml.exercise, ml.exercises.catalogue(lesson).names):\n"
            "        assert ex.check(ex.solution().answer)",
            [],
        ),
    ],
    ids=["widgets", "crossings", "exercises"],
)
def test_only_what_is_used_is_imported(code, needed):
    script = f"import sys, meetlab.exercises, meetlab as ml\n{code}\nprint(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    # SciPy itself may import charset_normalizer, through numpy.f2py.
    allowed = {"charset_normalizer", *needed} if needed else set()
    assert HEAVY.intersection(imported) <= allowed
