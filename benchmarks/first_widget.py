"""The CPU time from a fresh kernel to each widget's first output, imports included."""

import subprocess
import sys

from .harness import print_table, seconds

WIDGETS = "Meet Crossing Lattice Attribute Surprise Cluster"
# A kernel has imported these before its first cell runs.
CODE = """
import time, ipykernel.ipkernel
start = time.process_time()
import meetlab as ml
ml.{}()._repr_mimebundle_()
print(time.process_time() - start)
"""


def rows(python=sys.executable):
    for name in ["FCFindStepper", *(f"{name}Explorer" for name in WIDGETS.split())]:
        runs = (subprocess.check_output([python, "-P", "-c", CODE.format(name)]) for _ in range(3))
        yield name, seconds(min(map(float, runs)))


def run():
    print_table("The first widget of a kernel", ["Widget", "Time"], rows())
