"""Lesson 2: similarity and clustering."""

from collections.abc import Callable
from fractions import Fraction
from itertools import permutations
from random import Random
from typing import Any

from meetlab.families import Family, clustering_accuracy, jaccard_similarity, meet, meet_similarity
from meetlab.families.notation import format_set

from .._judging.answers import as_family, as_number, as_pair, number_judge, same_members
from .._judging.functions import FunctionTask
from ..notes import Code, table
from ..problem import Problem, Wrong
from .meet import NOTATION
from .samples import family_pairs, random_family


def _ratio(part: int, whole: int) -> float:
    return part / whole if whole else 1.0


def _whole(F: Any, G: Any) -> Family:
    return meet(F | G, F | G)


_MISTAKES: dict[str, Callable[..., Any]] = {
    "That is Jaccard, which compares items. S compares the sets that MEET gives.": (
        jaccard_similarity
    ),
    "That counts sets. ‖·‖ adds up their sizes.": (
        lambda F, G: _ratio(len(meet(F, G)), len(_whole(F, G)))
    ),
    "That divides by ‖F ∪ G‖. The denominator is ‖(F ∪ G) ⊓ (F ∪ G)‖.": (
        lambda F, G: _ratio(meet(F, G).total_items, Family(F | G).total_items)
    ),
    "That is the dissimilarity, 1 − S.": lambda F, G: 1 - meet_similarity(F, G),
}


def _working(F: Family, G: Family) -> Code:
    part, whole = meet(F, G), _whole(F, G)
    return Code(
        f"F ⊓ G = {part}, with ‖·‖ = {part.total_items}\n"
        f"(F ∪ G) ⊓ (F ∪ G) = {whole}, with ‖·‖ = {whole.total_items}"
    )


def similarity_by_hand(rng: Random) -> Problem:
    while True:
        F, G = random_family(rng, 2, "abcde"), random_family(rng, 2, "abcde")
        S = meet_similarity(F, G, exact=True)
        mistakes = {reason: mistake(F, G) for reason, mistake in _MISTAKES.items()}
        if len({round(float(value), 2) for value in (S, *mistakes.values())}) == 5:
            break
    return Problem(
        question=[
            "Work out S(F, G) = ‖F ⊓ G‖ / ‖(F ∪ G) ⊓ (F ∪ G)‖. Give a fraction, such as `4 / 11`.",
            Code(f"F = {F}\nG = {G}"),
        ],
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
        solution=f"answer = {meet(F, G).total_items} / {_whole(F, G).total_items}",
        data={"F": F, "G": G},
    )


def accuracy_by_hand(rng: Random) -> Problem:
    groups = [group for group in "ABC" for _ in range(4)]
    while True:
        clusters = [rng.randrange(3) for _ in groups]
        pairs = list(zip(groups, clusters, strict=True))
        counts = [[pairs.count((group, c)) for group in "ABC"] for c in range(3)]
        scores = {
            match: sum(row[group] for row, group in zip(counts, match, strict=True))
            for match in permutations(range(3))
        }
        best = max(scores, key=scores.__getitem__)
        greedy, as_numbered = sum(map(max, counts)), scores[0, 1, 2]
        if greedy > scores[best] > as_numbered:
            break
    mistakes = {
        "That gives one group to two clusters. The matching must be one to one.": greedy / 12,
        "That matches 0 to A, 1 to B and 2 to C, but a cluster's number means nothing. Try the"
        " other matchings.": as_numbered / 12,
        "That is the number of people. Accuracy is their share of all 12.": scores[best],
        "That is a percentage. Give the share, from 0 to 1.": 100 * scores[best] / 12,
    }
    matching = ", ".join(f"{c} to {'ABC'[group]}" for c, group in enumerate(best))
    return Problem(
        question=[
            "Twelve people from groups A, B and C were put in clusters 0, 1 and 2. What is the"
            " accuracy: the share of people in their right cluster, under the best one-to-one"
            " matching of clusters to groups? Give a fraction, such as `5 / 12`.",
            table(["person", *range(1, 13)], [["group", *groups], ["cluster", *clusters]]),
        ],
        judge=number_judge(
            clustering_accuracy(groups, clusters), mistakes, "Score each of the six matchings."
        ),
        hints=[
            "Count the people in a 3 × 3 table, clusters down and groups across.",
            "Pick one cell in each row and each column, with the largest sum.",
        ],
        working=[
            table(["cluster", *"ABC"], ([c, *row] for c, row in enumerate(counts))),
            f"Matching {matching} puts {scores[best]} people right, and no matching does better.",
        ],
        solution=f"answer = {scores[best]} / 12",
        data={"groups": groups, "clusters": clusters},
    )


def fool_jaccard(rng: Random) -> Problem:
    while True:
        F, G = random_family(rng, 2, "abcdefg", 3, 4), random_family(rng, 2, "abcdefg", 2, 4)
        S = meet_similarity(F, G, exact=True)
        if F.items == G.items and Fraction(2, 5) >= S:
            break

    def judge(answer: Any) -> None:
        got = as_family(answer)
        same_members(
            got.items,
            F.items,
            lambda item: f"Jaccard is below 1, because F does not use the item {item}.",
            lambda item: f"Jaccard is below 1, because your G does not use the item {item}.",
        )
        if (reached := meet_similarity(F, got, exact=True)) > S:
            raise Wrong(f"Jaccard is 1, but S = {reached} is above {S}.", _working(F, got))

    return Problem(
        question=[
            "Find a family G that Jaccard cannot tell from F, though MEET can: the Jaccard"
            f" similarity must be 1, and S(F, G) at most {S}.",
            Code(f"F = {F}"),
            NOTATION,
        ],
        judge=judge,
        hints=[
            "Jaccard is 1 exactly when G uses the same items as F.",
            "Group together items that F keeps apart. Large sets with small intersections make"
            " the denominator large and the numerator small.",
        ],
        working=[f"G = {G} regroups the items {format_set(F.items)}.", _working(F, G)],
        solution=f'answer = "{G}"',
        data={"F": F, "bound": S},
    )


def break_the_triangle(rng: Random) -> Problem:
    # No item is called d, which names the dissimilarity here.
    F = random_family(rng, 2, "abcefg", 1, 3)

    def distances(G: Family, H: Family) -> list[float | Fraction]:
        return [1 - meet_similarity(*pair, exact=True) for pair in [(F, H), (F, G), (G, H)]]

    def judge(answer: Any) -> None:
        direct, out, on = distances(*map(as_family, as_pair(answer, "of families `(G, H)`")))
        if direct <= out + on:
            raise Wrong(f"The inequality holds for these: d(F, H) = {direct} ≤ {out} + {on}.")

    G, H = Family([F.items | {"h"}]), Family([F.items | {"h"}, {"h"}])
    return Problem(
        question=[
            f"Let d = 1 − S and F = {F}. Show that d is not a metric: find families G and H with"
            " d(F, H) > d(F, G) + d(G, H).",
            NOTATION,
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
        solution=f'answer = ("{G}", "{H}")',
        data={"F": F},
        stub="answer = (..., ...)  # G, H",
    )


_SIMILARITY = FunctionTask(
    "similarity",
    ["F", "G"],
    cases=lambda: (((F, G), round(meet_similarity(F, G), 6)) for F, G in family_pairs()),
    read=lambda result: round(as_number(result), 6),
    mistakes=_MISTAKES,
)


def write_similarity(rng: Random) -> Problem:
    return _SIMILARITY.problem(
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


EXERCISES = [
    ("similarity-by-hand", "by hand", "Similarity by hand", similarity_by_hand),
    ("accuracy-by-hand", "by hand", "Score a clustering", accuracy_by_hand),
    ("fool-jaccard", "construct", "Fool Jaccard", fool_jaccard),
    ("break-the-triangle", "construct", "Break the triangle inequality", break_the_triangle),
    ("write-similarity", "write", "Write the similarity", write_similarity),
]
