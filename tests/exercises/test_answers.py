"""Worked and constructed answers, computed here from the definitions."""

import json
from fractions import Fraction
from itertools import combinations, pairwise, permutations, product
from pathlib import Path
from random import Random

import networkx as nx
import pytest

import meetlab as ml
from meetlab.exercises import exercise
from meetlab.families import best_matching


@pytest.fixture(params=[None, 1, 2, "Ada"])
def pose(request):
    return lambda name: exercise(name, request.param)


def refused(ex, answer, reason):
    feedback = ex.check(answer)
    return feedback.status == "wrong" and reason in " ".join(repr(feedback).split())


def meet(F, G):
    return {a & b for a in F for b in G}


def extents(K):
    subsets = (s for n in range(len(K.attributes) + 1) for s in combinations(K.attributes, n))
    return {K.extent(s) for s in subsets}


def test_answers_that_students_stored_are_still_right():
    stored = json.loads((Path(__file__).parent / "answers-0.1.0.json").read_text("utf-8"))
    lost = set()
    for name, by_seed in stored.items():
        for seed, code in by_seed.items():
            exec(code, namespace := {})
            lost |= set() if exercise(name, seed).check(namespace["answer"]) else {name}
    # Some seeds of these could be guessed, and have new problems.
    assert lost <= {"accuracy-by-hand", "build-a-context", "make-duplicates", "choose-thresholds"}


def test_meet(pose):
    ex = pose("meet-by-hand")
    right = meet(ex.F, ex.G)
    assert ex.check(right)
    assert ex.check(str(ml.Family(right)).replace("∅", "{}"))
    assert refused(ex, right - {frozenset()}, "∅ is missing")
    assert refused(ex, {a | b for a in ex.F for b in ex.G}, "unions")
    assert refused(ex, right | {frozenset("z")}, "z is not the intersection")
    assert refused(ex, right - {max(right, key=len)}, "A set is missing")
    assert refused(ex, "{ab", "never closed")
    assert refused(ex, [right], "a pair of brackets")
    with pytest.raises(AssertionError, match="∅ is missing"):
        ex.check(right - {frozenset()}, strict=True)


def test_meet_backwards(pose):
    ex = pose("meet-backwards")
    G = ml.Family(ex.solution().answer)
    assert ex.check([members | {"z"} for members in G])
    assert refused(ex, ex.H, "only two sets")
    assert refused(ex, list(G)[:1], "lacks")


def test_similarity(pose):
    ex = pose("similarity-by-hand")
    part, whole = meet(ex.F, ex.G), meet(ex.F | ex.G, ex.F | ex.G)
    S = Fraction(sum(map(len, part)), sum(map(len, whole)))
    assert all(map(ex.check, [S, str(S), round(float(S), 3)]))
    assert refused(ex, ml.jaccard_similarity(ex.F, ex.G), "Jaccard")
    assert refused(ex, len(part) / len(whole), "counts sets")
    assert refused(ex, 1 - S, "dissimilarity")


def test_accuracy(pose):
    ex = pose("accuracy-by-hand")
    pairs = list(zip(ex.groups, ex.clusters, strict=True))
    scores = [sum(names[c] == g for g, c in pairs) / len(pairs) for names in permutations("ABC")]
    assert ex.check(max(scores))
    purity = sum(max(pairs.count((g, c)) for g in "ABC") for c in range(3)) / len(pairs)
    assert refused(ex, scores[0], "means nothing")
    assert purity == max(scores) or refused(ex, purity, "one to one")


@pytest.mark.parametrize(("n_groups", "n_clusters"), [(2, 5), (5, 2), (3, 4), (5, 5)])
def test_accuracy_is_that_of_the_cores_matching(n_groups, n_clusters):
    rng = Random(0)
    for _ in range(10):
        groups, clusters = (rng.choices(range(n), k=30) for n in (n_groups, n_clusters))
        matched = best_matching(groups, clusters)
        n_right = sum(matched.get(c) == g for g, c in zip(groups, clusters, strict=True))
        assert exercise("accuracy-by-hand", groups=groups, clusters=clusters).check(n_right / 30)


def test_constructed_families(pose):
    ex = pose("fool-jaccard")
    assert refused(ex, ex.F, "S = 1 is above")
    assert refused(ex, "{z}", "Jaccard is below 1")
    ex = pose("break-the-triangle")
    assert "d" not in ex.F.items
    assert ex.check(([ex.F.items | {"z"}], [ex.F.items | {"z"}, {"z"}]))
    assert refused(ex, (ex.F, "{z}"), "holds for these")
    assert refused(ex, ([{"z", *ex.F.items, "y"}], [{"z", *ex.F.items, "y"}, {"z"}]), "2 items")
    one = min(ex.F.items)
    assert refused(ex, (f"{one}z", f"{one}z, z"), "does not use the item")


@pytest.mark.parametrize(
    "answer",
    [
        {"ad", "b", "c", "ce", ""},
        ["∅", "ad", "b", "c", "ce"],
        [set(), {"ad"}, {"b"}, {"c"}, {"ce"}],
        "{Ø, ad, b, c, ce}",
        "{set(), da, b, c, ec}",
        "{∅、ad、b、c、ce}",
        "｛∅，ａｄ，ｂ，　ｃ，ｃｅ｝",
        *(f"{{{empty}, ad, b, c, ce}}" for empty in "φϕΦ"),
    ],
)
def test_a_family_as_a_beginner_may_type_it(answer):
    assert exercise("meet-by-hand").check(answer)


@pytest.mark.parametrize("answer", ["{{}, {d,f}, e, c, cf}", "{{}, {d,f}, e, c, {cf}}"])
def test_sets_with_and_without_braces_may_be_mixed(answer):
    assert exercise("meet-by-hand", "Mia").check(answer)


def test_a_letter_that_is_an_item_is_not_the_empty_set():
    ex = exercise("meet-by-hand", F=[{"φ", "ψ"}], G=[{"φ"}])
    assert ex.check("{φ}")
    assert not ex.check("{∅}")


def test_a_number_from_a_japanese_keyboard():
    assert exercise("similarity-by-hand").check("１／５")


def test_crossings(pose):
    ex = pose("crossings-by-hand")
    count = sum(u < v and x > y for u, x in ex.graph.edges for v, y in ex.graph.edges)
    assert ex.check(count)
    assert refused(ex, 2 * count, "twice")
    ex = pose("sweep-by-hand")
    objects, labels = ex.solution().answer
    assert refused(ex, (objects, ex.graph.labels), "Only the objects")
    assert refused(ex, (objects[::-1], labels), "wrong way round")
    assert refused(ex, (set(objects), labels), "no order")
    ex = pose("beat-barycenter")
    objects, labels = ex.solution().answer
    assert ex.check((objects[::-1], labels[::-1]))
    assert refused(ex, (ex.graph.objects, ex.graph.labels), "barycenter gets")
    assert refused(ex, (objects[1:], labels), "List each")


def test_spectral(pose):
    ex = pose("arrangement-by-hand")
    gaps = [o - " abcd".index(a) for o, a in ex.graph.edges]
    assert ex.check(sum(map(abs, gaps)))
    assert refused(ex, sum(gap**2 for gap in gaps), "squares")
    ex = pose("predict-fiedler")
    order = [v for v in nx.spectral_ordering(nx.Graph(ex.graph.edges), seed=0) if v in range(7)]
    assert ex.check(order)
    assert ex.check(order[::-1])
    assert refused(ex, order[1:] + order[:1], "share no label")
    ex = pose("split-the-graph")
    for pair in combinations(ex.graph.objects, 2):
        rest = nx.Graph(edge for edge in ex.graph.edges if edge[0] not in pair)
        assert bool(ex.check(pair)) != nx.is_connected(rest)


def test_concepts(pose):
    ex = pose("closure-by-hand")
    assert refused(ex, ex.P, "is missing")
    assert refused(ex, ex.context.intent(ex.P), "is an attribute")
    assert refused(ex, ex.context.objects, "lacks")
    ex = pose("concepts-by-hand")
    right = extents(ex.context)
    assert ex.check(right)
    assert refused(ex, right - {frozenset()}, "bottom")
    assert refused(ex, right - {frozenset({1, 2, 3, 4})}, "An extent is missing")
    assert refused(
        ex, [s for n in (1, 2, 3) for s in combinations(range(1, 5), n)], "not an extent"
    )
    ex = pose("build-a-context")
    for third in ["abcde", "x"]:
        rows = {o: set() for o in ex.solution().answer} | ex.given | {3: set(third)}
        assert refused(ex, rows, f"has {len(extents(ml.Context(rows)))} concepts, not")
    rows = ex.solution().answer
    assert len(extents(ml.Context(rows))) == ex.n_concepts
    assert refused(ex, rows | {1: {"z"}}, "Object 1 must keep")


def test_fcfind(pose):
    ex = pose("fcfind-by-hand")
    right = ex.solution().answer
    assert set(map(frozenset, right)) == {e for e in extents(ex.context) if e & {1, 2}}
    assert refused(ex, right[::-1], "wrong order")
    assert refused(ex, right + right[:1], "twice")
    assert refused(ex, right[1:], "close P = {1}")
    ex = pose("make-duplicates")
    assert refused(ex, ex.given, "exactly the objects")
    assert ex.check({o: row for o, row in ex.solution().answer.items() if o not in ex.given})
    assert refused(ex, dict(reversed(ex.solution().answer.items())), "in that order")
    assert refused(ex, {o: set() for o in ex.solution().answer} | ex.given, "count of duplicates")


def test_search(pose):
    ex = pose("surprising-by-hand")
    landing = sum(w * q for w, q in zip(ex.w, ex.q, strict=True))
    gaps = {o: abs(landing - p) for o, p in ex.place.items() if ex.distance[o] <= ex.delta_m}
    assert ex.check({o for o in gaps if gaps[o] > ex.delta_l})
    assert refused(ex, {o for o in gaps if gaps[o] >= ex.delta_l}, "not far")
    assert refused(ex, {o for o in gaps if ex.place[o] - landing > ex.delta_l}, "is missing")
    ex = pose("choose-thresholds")
    delta_m, delta_l = ex.solution().answer
    assert ex.check((delta_m + 0.05, delta_l + 0.5))
    assert refused(ex, (1, delta_l), "too is surprising")
    ex = pose("search-by-hand")
    relevant = {o for o, d in ex.distance.items() if d <= ex.delta_m}
    far = {o for o, p in ex.place.items() if abs(p - ex.query_place) > ex.delta_l}
    restricted = {extent & relevant for extent in extents(ex.context)}
    assert ex.check([extent for extent in restricted if extent & far])
    assert refused(ex, restricted, "no surprising object")
    assert refused(ex, extents(ex.context), "not relevant")


def test_finale(pose):
    ex = pose("intents-by-hand")
    once = meet(ex.F, ex.F)
    assert ex.check(meet(once, once))
    assert refused(ex, once, "after one round")
    ex = pose("fewest-rows")
    irreducible = [s for s in ex.H if s not in meet(*[ex.H.sets - {s}] * 2)]
    assert ex.check(irreducible)
    assert refused(ex, ex.H, "to spare")
    assert refused(ex, irreducible[1:], "never gives")


def test_implications(pose):
    ex = pose("implication-by-hand")
    named = sorted(set().union(*(p | c for p, c in ex.implications)))
    models = [
        set(s)
        for n in range(len(named) + 1)
        for s in combinations(named, n)
        if set(s) >= ex.A and all(c <= set(s) for p, c in ex.implications if p <= set(s))
    ]
    assert ex.check(models[0])
    assert refused(ex, models[0] - ex.A, "leaves out A")
    assert not ex.check(models[-1])
    assert refused(ex, {"z"}, "no attribute 'z'")


def test_confidence(pose):
    ex = pose("confidence-by-hand")
    rows = [ex.context.intent([o]) for o in ex.context.objects]
    both = sum(ex.premise | ex.conclusion <= row for row in rows)
    assert ex.check(both / sum(ex.premise <= row for row in rows))
    assert refused(ex, both / len(rows), "all the objects")
    assert refused(ex, both, "support")
    ex = pose("break-a-rule")
    old = [ex.context.intent([o]) for o in ex.context.objects]
    for new in product([set(), ex.premise, ex.premise | ex.conclusion], repeat=ex.n_new):
        obeyed = [ex.conclusion <= row for row in (*old, *new) if ex.premise <= row]
        assert bool(ex.check(new)) == (Fraction(sum(obeyed), len(obeyed)) == ex.confidence < 1)


def test_next_closure(pose):
    ex = pose("next-closure-by-hand")
    K = ex.context
    lectic = sorted(map(K.intent, extents(K)), key=lambda B: [a in B for a in K.attributes])
    assert [B for B in lectic if ex.check(B)] == [lectic[lectic.index(ex.A) + 1]]
    for A, following in pairwise(lectic):
        assert exercise("next-closure-by-hand", context=K, A=A).solution().answer == following


def test_counterexamples(pose):
    def has(n, attribute):
        match attribute.split():
            case ["multiple", _, k]:
                return n % int(k) == 0
            case ["ends", _, digit]:
                return str(n).endswith(digit)
        return {
            "even": n % 2 == 0,
            "odd": n % 2 == 1,
            "prime": sum(n % k == 0 for k in range(1, n + 1)) == 2,
            "square": n in [k * k for k in range(11)],
            "below 20": n < 20,
            "above 50": n > 50,
        }[attribute]

    ex = pose("find-a-counterexample")
    for n in range(1, 101):
        refutes = all(has(n, a) for a in ex.premise) and not all(has(n, a) for a in ex.conclusion)
        assert bool(ex.check(n)) == refutes
        assert not (refutes and n in ex.examples)
    assert refused(ex, 101, "from 1 to 100")
