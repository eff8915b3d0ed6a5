"""Lesson 2: similarity and clustering."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import count, permutations
from random import Random
from typing import Any

from meetlab.common.names import as_sequence, listing
from meetlab.errors import InputError, as_number
from meetlab.families import Family, jaccard_similarity, meet, meet_similarity
from meetlab.families.notation import format_set

from .._judging.answers import as_float, as_pair
from .._judging.functions import FunctionTask
from .._judging.rubrics import Rubric, first, in_order, number_judge
from ..notes import Code, InNotebook, table
from ..problem import Problem, Wrong
from .choices import near_shares, neighbours
from .declaring import OPTIONAL, Sizes, by_hand, construct, redraw_unless, write
from .forms import FRACTION, family_form
from .options import check_count, own_family, plain
from .samples import family_pairs, letters, random_family

_small_family = partial(own_family, most=5)


def _whole(F: Any, G: Any) -> Family:
    return meet(F | G, F | G)


def _rivals(F: Family, G: Family) -> dict[str, float]:
    """Return what each typical mistake gives, under its reason."""
    part, whole = meet(F, G), _whole(F, G)
    jaccard = jaccard_similarity(F, G)
    by_count = len(part) / len(whole) if whole else 1
    by_union = part.total_items / (F | G).total_items if whole.items else 1
    return {
        "That is Jaccard, which compares items. S compares the sets that MEET gives.": jaccard,
        "That counts sets. ‖·‖ adds up their sizes.": by_count,
        "That divides by ‖F ∪ G‖. The denominator is ‖(F ∪ G) ⊓ (F ∪ G)‖.": by_union,
        "That is the dissimilarity, 1 − S.": 1 - meet_similarity(F, G),
    }


def _working(F: Family, G: Family) -> Code:
    part, whole = meet(F, G), _whole(F, G)
    return Code(
        f"F ⊓ G = {part}, with ‖·‖ = {part.total_items}\n"
        f"(F ∪ G) ⊓ (F ∪ G) = {whole}, with ‖·‖ = {whole.total_items}"
    )


@by_hand("Similarity by hand", Sizes(2, 5, usual=2), F=_small_family, G=_small_family)
def similarity_by_hand(rng: Random, n: int, F: Family | None, G: Family | None) -> Problem:
    if F is None or G is None:
        F, G = random_family(rng, n, letters(n + 3)), random_family(rng, n, letters(n + 3))
        values = [meet_similarity(F, G), *_rivals(F, G).values()]
        redraw_unless(len({round(float(value), 2) for value in values}) == 5)
    S = meet_similarity(F, G, exact=True)
    mistakes = _rivals(F, G)
    part, whole = meet(F, G).total_items, _whole(F, G).total_items
    return FRACTION.problem(
        question=["Work out S(F, G) = ‖F ⊓ G‖ / ‖(F ∪ G) ⊓ (F ∪ G)‖.", Code(f"F = {F}\nG = {G}")],
        judge=number_judge(
            S, mistakes, "Write out both families, each set once, before you add up the sizes."
        ),
        hints=[
            "‖·‖ adds up the sizes of a family's sets: ‖{abc, bd}‖ = 5.",
            "The denominator's family holds every set of F and G, since α ∩ α = α, and every"
            " intersection of two of them.",
            f"The numerator is ‖{meet(F, G)}‖.",
        ],
        working=[_working(F, G)],
        answer=f"{part} / {whole}",
        data={"F": F, "G": G},
        mistakes=[*mistakes.values(), *near_shares(part, whole)],
    )


def _matchings(groups: Sequence[Any], clusters: Sequence[Any]) -> list[list[tuple[Any, Any]]]:
    """Return every one-to-one matching of clusters to groups. The first takes both in order."""
    down, across = in_order(clusters), in_order(groups)
    orders = permutations(across + [None] * (len(down) - len(across)), len(down))
    return [[(c, g) for c, g in zip(down, one, strict=True) if g is not None] for one in orders]


def _right(groups: Sequence[Any], clusters: Sequence[Any]) -> tuple[int, int, int]:
    """Count the people placed rightly by three matchings: the best, by majority, and by number."""
    counts = Counter(zip(clusters, groups, strict=True))
    scores = [sum(counts[pair] for pair in pairs) for pairs in _matchings(groups, clusters)]
    greedy = sum(max(counts[c, g] for g in set(groups)) for c in set(clusters))
    return max(scores), greedy, scores[0]


def _random_clustering(rng: Random, n: int) -> tuple[list[str], list[int]]:
    groups = ["ABC"[3 * i // n] for i in range(n)]
    while True:
        clusters = [rng.randrange(3) for _ in groups]
        best, greedy, as_numbered = _right(groups, clusters)
        if greedy > best > as_numbered:
            return groups, clusters


def _varied_clustering(rng: Random, n: int) -> tuple[list[str], list[int]]:
    """Return a clustering whose accuracy is not a half, which random ones mostly score."""
    while True:
        groups, clusters = _random_clustering(rng, n)
        own = dict(zip("ABC", rng.sample(range(3), 3), strict=True))
        for i in rng.sample(range(n), rng.randrange(n)):
            clusters[i] = own[groups[i]]
        best, _, as_numbered = _right(groups, clusters)
        if n > best > as_numbered and 2 * best != n and len(set(clusters)) == 3:
            return groups, clusters


def _own_list(names: Any, name: str) -> list[Any]:
    return list(map(plain, as_sequence(names, name)))


@by_hand("Score a clustering", Sizes(9, 30, usual=None), groups=_own_list, clusters=_own_list)
def accuracy_by_hand(rng: Random, n: int | None, groups: Any, clusters: Any) -> Problem:
    if groups is not None:
        if len(groups) != len(clusters):
            raise InputError(f"give a cluster for each of the {len(groups)} people, in order")
        check_count(len(groups), "people", 2, 30)
        check_count(len(set(groups)), "groups", 2, 5)
        check_count(len(set(clusters)), "clusters", 2, 5)
        if -1 in clusters:
            raise InputError("-1 means no cluster; leave those people out, or number their cluster")
    elif n is not None:
        groups, clusters = _varied_clustering(rng, n)
    else:
        groups, clusters = _random_clustering(rng, 12)
        # Seven in ten random clusterings score exactly a half, which is easy to guess. Three
        # quarters of those are replaced. The quarter that is kept includes the lesson's own
        # problem.
        if _right(groups, clusters)[0] == 6 and not 0.5 <= rng.random() < 0.75:
            groups, clusters = _varied_clustering(rng, rng.choice([11, 13, 14]))
    n, (best, greedy, as_numbered) = len(groups), _right(groups, clusters)
    down, across = in_order(clusters), in_order(groups)
    counts = Counter(zip(clusters, groups, strict=True))
    matchings = _matchings(groups, clusters)
    matched = max(matchings, key=lambda pairs: sum(counts[pair] for pair in pairs))
    by_number, matching = (listing(f"{c} to {g}" for c, g in m) for m in (matchings[0], matched))
    mistakes = {
        "That gives one group to two clusters. The matching must be one to one.": greedy / n,
        f"That matches {by_number}, but a cluster's number means nothing. Try the other"
        " matchings.": as_numbered / n,
        f"That is the number of people. Accuracy is their share of all {n}.": best,
        "That is a percentage. Give the share, from 0 to 1.": 100 * best / n,
    }
    return FRACTION.problem(
        question=[
            f"{n} people from groups {listing(across)} were put in clusters {listing(down)}."
            " What is the accuracy: the share of people in their right cluster, under the best"
            " one-to-one matching of clusters to groups?",
            table(["person", *range(1, n + 1)], [["group", *groups], ["cluster", *clusters]]),
        ],
        judge=number_judge(
            best / n, mistakes, "Score each one-to-one matching, and take the best."
        ),
        hints=[
            "Count the people in a table, clusters down and groups across.",
            "Pick cells in different rows and columns, with the largest sum.",
        ],
        working=[
            table(["cluster", *across], ([c, *(counts[c, g] for g in across)] for c in down)),
            f"Matching {matching} puts {best} people right, and no matching does better.",
        ],
        answer=f"{best} / {n}",
        data={"groups": groups, "clusters": clusters},
        mistakes=[Fraction(k, n) for k in (greedy, as_numbered, *neighbours(best, n))],
    )


def _regrouped(rng: Random, F: Family) -> Family:
    """Deal the items of F into two or three new sets."""
    items = rng.sample(in_order(F.items), len(F.items))
    n = min(rng.randint(2, 3), len(items))
    return Family(items[i::n] for i in range(n))


@construct("Fool Jaccard", Sizes(2, 4, usual=2), F=own_family, bound=OPTIONAL)
def fool_jaccard(rng: Random, n: int, F: Family | None, bound: Any) -> Problem:
    if F is None:
        names = letters(n + 5)
        F, G = random_family(rng, n, names, 3, 4), random_family(rng, n, names, 2, 4)
        redraw_unless(F.items == G.items and Fraction(2, 5) >= meet_similarity(F, G, exact=True))
    else:
        tried = (_regrouped(rng, F) for _ in range(20 if bound is None else 300))
        G = min(tried, key=lambda G: meet_similarity(F, G))
    least = meet_similarity(F, G, exact=True)
    if least == 1:
        raise InputError("no regrouping of F was found with S below 1; give F more items")
    if bound is not None and not least - 1e-9 <= as_number(bound, "bound") < 1:
        raise InputError(
            f"must be below 1, and at least {least}, the lowest S found", argument="bound"
        )
    S = least if bound is None else Fraction(float(bound)).limit_denominator()

    def judge(got: Family) -> None:
        if extra := got.items - F.items:
            raise Wrong(f"Jaccard is below 1, because F does not use the item {first(extra)}.")
        if lost := F.items - got.items:
            raise Wrong(f"Jaccard is below 1, because your G does not use the item {first(lost)}.")
        if (reached := meet_similarity(F, got, exact=True)) > S:
            raise Wrong(f"Jaccard is 1, but S = {reached} is above {S}.", _working(F, got))

    return family_form(F.items).problem(
        question=[
            "Find a family G that Jaccard cannot tell from F, though MEET can: the Jaccard"
            f" similarity must be 1, and S(F, G) at most {S}.",
            Code(f"F = {F}"),
        ],
        judge=judge,
        hints=[
            "Jaccard is 1 exactly when G uses the same items as F.",
            "Group together items that F keeps apart. Large sets with small intersections make"
            " the denominator large and the numerator small.",
        ],
        working=[f"G = {G} regroups the items {format_set(F.items)}.", _working(F, G)],
        answer=G,
        data={"F": F, "bound": S},
    )


@construct("Break the triangle inequality", Sizes(1, 4, usual=2), F=own_family)
def break_the_triangle(rng: Random, n: int, F: Family | None) -> Problem:
    if F is None:
        # No item is called d, which names the dissimilarity here.
        F = random_family(rng, n, "abcefg" + "ijklmn" * (n > 2), 1, 3)
    spare = "hxyzwvutsrqponmlkjigf" if F.mode == "letters" else (f"new{i}" for i in count(1))
    new = next(item for item in spare if item not in F.items)
    form = family_form(F.items)

    def distances(G: Family, H: Family) -> list[float | Fraction]:
        return [1 - meet_similarity(*pair, exact=True) for pair in [(F, H), (F, G), (G, H)]]

    def judge(answer: Any) -> None:
        G, H = map(form.read, as_pair(answer, "of families `(G, H)`"))
        direct, out, on = distances(G, H)
        if direct <= out + on:
            raise Wrong(f"The inequality holds for these: d(F, H) = {direct} ≤ {out} + {on}.")
        if lacking := F.items - G.items:
            raise Wrong(
                f"That breaks the inequality, but G does not use the item {first(lacking)}."
            )
        if len(extra := G.items - F.items) > 1:
            raise Wrong(f"That breaks the inequality, but G has {len(extra)} items that F lacks.")

    G, H = Family([F.items | {new}]), Family([F.items | {new}, {new}])
    return Problem(
        question=[
            f"Let d = 1 − S and F = {F}. Show that d is not a metric: find families G and H with"
            " d(F, H) > d(F, G) + d(G, H). G must use every item of F, and at most one other.",
            InNotebook(form.prompt),
        ],
        judge=judge,
        hints=[
            "Two different families can be at distance 0. Find such a G and H.",
            f"Try G = {G}, and let H add to it a subset that F does not touch.",
        ],
        working=[
            "H adds to G a subset that F does not touch. That costs nothing against G, but"
            " enlarges the denominator against F: {} > {} + {}.".format(*distances(G, H))
        ],
        solution=f"answer = ({form.code(G)}, {form.code(H)})",
        data={"F": F},
        stub="answer = (..., ...)  # G, H",
    )


def _faults(got: float, expected: float, F: Any, G: Any) -> Iterator[str]:
    if got != expected:
        yield "The result is not the expected one."


def _mistakes(got: float, F: Any, G: Any) -> Iterator[str]:
    return (why for why, S in _rivals(Family(F), Family(G)).items() if got == round(S, 6))


_RUBRIC = Rubric(meet_similarity, lambda result: round(as_float(result), 6), _faults, _mistakes)


@write("Write the similarity")
def write_similarity(rng: Random) -> Problem:
    return FunctionTask("similarity(F, G)", family_pairs, _RUBRIC).problem(
        question=[
            "Write `similarity(F, G)`, which returns S(F, G) for two Python sets of frozensets."
            " If neither family has any item, return 1."
        ],
        hints=[
            "Write a helper for ‖A ⊓ B‖, and call it twice. `F | G` is the union.",
            "Put the intersections in a set before you add up their sizes, so that none counts"
            " twice. Test the denominator for 0 before you divide.",
        ],
        working="The numerator and the denominator are the same calculation on different families.",
        body="""
    def total(A, B):
        return sum(len(common) for common in {a & b for a in A for b in B})

    whole = total(F | G, F | G)
    return total(F, G) / whole if whole else 1
""",
    )
