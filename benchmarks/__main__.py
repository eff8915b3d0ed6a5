"""Run the suites, each on one core, and print their tables as Markdown."""

import argparse
import os
from importlib import import_module

SUITES = [
    "similarity",
    "crossings",
    "concepts",
    "rules",
    "diagrams",
    "search",
    "widgets",
    "first_widget",
    "edits",
    "grading",
    "scaling",
    "refusals",
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}")
    chosen = parser.parse_args().suites or SUITES
    if unknown := set(chosen) - set(SUITES):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    # One thread each. These must be set before NumPy loads, and child processes inherit them.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[variable] = "1"
    for suite in chosen:
        import_module(f"benchmarks.{suite}").run()
