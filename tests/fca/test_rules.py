from fractions import Fraction
from importlib import import_module
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meetlab as ml
from meetlab.fca import limits

contexts = st.lists(st.frozensets(st.sampled_from("abcdef")), max_size=8).map(
    lambda rows: ml.Context(dict(enumerate(rows)), list("abcdef"))
)
COUNTS = """livingbeings_en 10 planets_en 10 bodiesofwater_de 3 famous_animals_en 7 animals_en 29
driveconcepts_en 31 missmarple_en 5 music_en 19 newzealand_en 6 officesupplies_en 5 digits 6
tealady 23 seasoningplanner_de 553 segments 265 bob-ross 1340 tic-tac-toe 9863"""


def subsets(names):
    return [frozenset(s) for size in range(len(names) + 1) for s in combinations(names, size)]


def pseudo_intents(K):
    """Follow the definition, from the small sets to the large."""
    found = {}
    for P in subsets(K.attributes):
        closure = K.intent(K.extent(P))
        if closure != P and all(found[Q] <= P for Q in found if Q < P):
            found[P] = closure
    return found


@given(contexts)
def test_the_basis_is_the_definitions(K):
    expected = {(P, closure - P, len(K.extent(P))) for P, closure in pseudo_intents(K).items()}
    basis = ml.implications(K)
    assert (set(basis), len(basis)) == (expected, len(expected))
    for A in subsets("abc"):
        assert basis.closure(A) == K.intent(K.extent(A))
        assert basis.follows(A, ["f"]) == (K.extent(A) <= K.extent(["f"]))


@pytest.mark.parametrize("seed", range(6))
def test_the_premises_of_wider_contexts(seed):
    K = ml.Context.from_matrix(np.random.default_rng(seed).random((14, 13)) < 0.3 + seed / 12)
    assert {rule.premise for rule in ml.implications(K)} == pseudo_intents(K).keys()


@pytest.mark.parametrize(("name", "count"), list(zip(*[iter(COUNTS.split())] * 2, strict=True)))
def test_public_contexts_have_their_known_counts(data, name, count):
    assert len(ml.implications(ml.read_context(data / "contexts" / f"{name}.cxt"))) == int(count)


def test_every_premise_of_a_large_basis_is_a_pseudo_intent(data):
    K = ml.read_context(data / "contexts" / "bob-ross.cxt")
    basis = ml.implications(K)
    for P, conclusion, _ in basis:
        assert conclusion and P | conclusion == K.intent(K.extent(P))
        assert all(rule.conclusion <= P for rule in basis.rules if rule.premise < P)


@given(contexts, st.integers(1, 3), st.sampled_from([0, 0.5, 2 / 3, 1]))
def test_association_rules_are_the_definitions(K, least, confidence):
    count, n = {A: len(K.extent(A)) for A in subsets(K.attributes)}, len(K.objects)
    expected = {
        (A, S - A, both, both / count[A], float(Fraction(both * n, count[A] * count[S - A])))
        for S, both in count.items()
        for A in subsets(S)[1:-1]
        if both >= least and both / count[A] >= confidence
    }
    rules = ml.association_rules(K, least, confidence)
    assert (set(rules), len(rules)) == (expected, len(expected))
    for rule in rules[:5]:
        assert len(rules.exceptions(rule)) == count[rule.premise] - rule.support


def test_rules_do_not_change_when_a_tall_tables_objects_are_renumbered(monkeypatch):
    K = ml.Context.from_matrix(np.random.default_rng(0).random((20_000, 16)) < 0.3)
    rules = ml.association_rules(K, 0.005, 0.3)
    assert len(rules) > 1000
    assert all(
        rule.support == len(K.extent(rule.premise | rule.conclusion)) for rule in rules[::20]
    )
    monkeypatch.setattr("meetlab.fca.association._TALL", 20_000)
    assert list(ml.association_rules(K, 0.005, 0.3)) == list(rules)


@given(contexts)
def test_the_luxenburger_basis_has_a_rule_for_each_cover(K):
    intents = {K.intent(K.extent(A)) for A in subsets(K.attributes) if len(K.extent(A)) >= 2}
    covers = {
        (A, B - A)
        for A in intents
        for B in intents
        if A < B and not any(A < C < B for C in intents)
    }
    assert {rule[:2] for rule in ml.association_rules(K, 2, 0, basis=True)} == covers


@given(contexts)
def test_stability_counts_subsets(K):
    lattice = ml.Lattice(K)
    for concept in lattice.concepts:
        same = [K.intent(P) == concept.intent for P in subsets(concept.extent)]
        assert lattice.stability(concept) == sum(same) / len(same)


def test_a_float_is_a_share_of_the_objects():
    K = ml.Context({n: ["a"] * (n < 7) for n in range(100)})
    assert ml.Lattice(K, 0.07) == ml.Lattice(K, 7)
    with pytest.raises(ml.InputError, match="share from 0 to 1"):
        ml.association_rules(K, 2.5)


def test_runaway_inputs_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_IMPLICATIONS", 50)
    monkeypatch.setattr(limits, "MAX_RULES", 1000)
    huge = ml.Context.from_matrix(1 - np.eye(30))
    with pytest.raises(ml.LimitError, match="1,000 concepts"):
        ml.implications(huge)
    with pytest.raises(ml.LimitError, match="raise min_support"):
        ml.association_rules(huge)
    with pytest.raises(ml.LimitError, match="2 implications"):
        ml.implications(ml.datasets.load_planets(), limit=2)


@pytest.mark.parametrize("seed", range(60))
def test_a_basis_at_the_limit_is_never_refused(seed):
    random = np.random.default_rng(seed)
    table = random.random((random.integers(1, 12), random.integers(1, 7))) < 0.25
    K = ml.Context.from_matrix(np.c_[table, np.ones((len(table), seed % 2), bool)])
    basis = ml.implications(K)
    assert ml.implications(K, limit=len(basis)) == basis


@pytest.mark.parametrize("block", [1, 3])
@given(contexts)
def test_the_basis_does_not_depend_on_its_blocks(block, K):
    whole = ml.implications(K)
    with patch("meetlab.fca._bulk.basis._BLOCK", block):
        assert ml.implications(K) == whole


def test_a_long_search_is_refused_and_its_remedy_works(monkeypatch):
    K = ml.datasets.load_planets()
    whole = ml.implications(K)
    monkeypatch.setattr(limits, "MAX_BASIS_WORK", 100)
    with pytest.raises(ml.LimitError, match="too long") as refusal:
        ml.implications(K)
    assert ml.implications(K, limit=refusal.value.remedies[-1].value) == whole


def test_a_wide_sparse_table_is_refused_before_the_search(monkeypatch):
    monkeypatch.setattr(import_module("meetlab.fca.basis"), "closed_sets", None)
    with pytest.raises(ml.LimitError, match="100,000 implications"):
        ml.implications(ml.Context({i: [i] for i in range(500)}))
