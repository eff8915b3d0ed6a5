"""The scaling benchmark leaves out nothing public, and its rows run."""

import cProfile
import inspect
import re
from operator import attrgetter

import pytest

import meetlab as ml
from benchmarks import scaling
from benchmarks.inputs import Inputs
from meetlab.cli import COMMANDS

JOBS = [job for jobs in scaling.FUNCTIONS.values() for job in jobs]
# Errors, and the records that timed functions return.
NOT_JOBS = {
    *("InputError", "LimitError", "Concept", "Concepts", "Drawing", "Coordinates", "Comparison"),
    *("MeetStep", "OrderingStep", "FCFindStep", "GroupedFamilies", "Score", "Exercise"),
    *("Feedback", "Group", "Location", "SearchResult", "SearchComparison"),
    *("Implication", "Implications", "AssociationRule", "Rules"),
}


def test_every_public_function_and_class_has_a_row():
    rows = [*JOBS, *scaling.WIDGETS, *scaling.UNSIZED]
    timed = {re.match(r"\w+", name)[0] for name, *_ in rows}
    public = {
        name
        for module in (ml, ml.datasets)
        for name in module.__all__
        if not inspect.ismodule(getattr(module, name))
    }
    assert public - NOT_JOBS == timed


def test_every_command_has_a_row():
    assert set(COMMANDS) <= {row[0] for row in [*scaling.COMMANDS, *scaling.UNSIZED_COMMANDS]}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return Inputs(0, tmp_path_factory.mktemp("inputs"))


def code_named(row):
    """Return the code of the function, constructor or property that starts a row's name."""
    path = re.match(r"[\w.]+", row)[0]
    named = attrgetter(path)(ml.datasets if path in ml.datasets.__all__ else ml)
    named = named.__init__ if inspect.isclass(named) else getattr(named, "func", named)
    return inspect.unwrap(named).__code__


@pytest.mark.parametrize(("name", "need", "call"), JOBS, ids=[job[0] for job in JOBS])
def test_a_row_runs_what_it_names(name, need, call, small):
    call(small)  # The first call also builds the inputs.
    with cProfile.Profile() as profile:
        result = call(small)
    # This row times only the reading of concepts that were found beforehand.
    if name != "concepts, reading the names":
        assert code_named(name) in {entry.code for entry in profile.getstats()}
    if need == scaling.OUTPUT:
        assert result > 0
