"""The problem that each seed gives, as plain data.

Run under a release, this writes that release's file: python tests/stored/problems.py FOLDER
"""

import gzip
import json
import sys
from collections.abc import Mapping, Set
from fractions import Fraction
from pathlib import Path

import meetlab as ml

FILE = "problems.json.gz"
SEEDS = [None, 0, 1, 2, 3, 17, 2027, "Ada", "Reed, Ann", "Zoë Müller", "山田 花子", "s1234567"]
SIZES = [4, 5, 6]


def plain(value):
    """Return a value as JSON holds it, in an order that does not depend on hashing."""
    if isinstance(value, ml.Context):
        return plain([value.attributes, {o: value.intent([o]) for o in value.objects}])
    if isinstance(value, ml.LabelGraph):
        return plain([value.labels, {o: set(value.labels_of(o)) for o in value.objects}])
    if isinstance(value, Set | ml.Family):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, Mapping):
        return plain(list(value.items()))
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return str(value) if isinstance(value, Fraction) else value


def problems_of(name):
    """Yield the options, the data and a right answer of some of an exercise's problems."""
    is_seeded = ml.exercise(name).kind != "write"
    sized = [{"seed": "Ada", "size": size} for size in SIZES]
    for options in [{"seed": seed} for seed in SEEDS] + sized if is_seeded else [{}]:
        try:
            exercise = ml.exercise(name, **options)
        except ml.InputError:  # This exercise has other sizes.
            continue
        yield options, plain(exercise.data), exercise.solution().code


if __name__ == "__main__":
    problems = {name: list(problems_of(name)) for name in ml.exercises.catalogue().names}
    Path(sys.argv[1], FILE).write_bytes(gzip.compress(json.dumps(problems).encode(), mtime=0))
