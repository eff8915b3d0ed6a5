"""Both heat maps of some families, and why one pair of them is similar."""

from collections.abc import Iterator
from dataclasses import dataclass

from meetlab.common.names import listing, plural
from meetlab.families.clustering import largest_share
from meetlab.families.similarity import MEASURES

from ..fonts import wrap, wrap_list
from ..marks import Mark, box, segments, text
from ..parts import HEAD, Sample, chip, legend, paragraph, spoken, title
from ..scene import Panel, Scene
from .heat_map import HEIGHT, SIDE, cluster_name, draw_map, left_of, named_bands
from .study import Arrangement, Pair, Study

_PAIR, _SETS = "The pair", "Largest sets"
_SIDES = ("F", "first", "row"), ("G", "second", "column")
_WIDTH, _LINE = 270, 17


@dataclass(frozen=True)
class ClusterView:
    """A way to look at a study. `grouping` is the title of its true groups, or empty."""

    study: Study
    grouping: str
    n_clusters: int
    by_cluster: bool
    pair: Pair

    def arrangement(self, measure: str) -> Arrangement:
        """Return a measure's map in this view's order."""
        return self.study.arrangement(measure, self.n_clusters, self.grouping, self.by_cluster)

    def accuracy(self, measure: str) -> float | None:
        """Return the share of families in their right cluster, if groups and clusters exist."""
        if not (self.grouping and self.study.clustering(measure, self.n_clusters).found):
            return None
        n = len(self.study.families)
        return (n - len(self.arrangement(measure).misplaced)) / n


def cluster_scene(view: ClusterView) -> Scene:
    """Return the one picture of a view."""
    families = plural(len(view.study.families), "family", "families")
    scene = Scene(f"{families} in {plural(view.n_clusters, 'cluster')}")
    for (measure, name), foot in zip(MEASURES.items(), (_key, _notes), strict=True):
        laid = view.arrangement(measure)
        middle = left_of(laid) + SIDE / 2
        scene.columns.append([Panel(name, left_of(laid) + SIDE + 14, HEIGHT, 46, 44)])
        scene.keep(
            text(middle, -33, name, 18, anchor="middle", bold=True),
            text(middle, -11, _score(view, measure), 14, anchor="middle"),
            *foot(view, left_of(laid)),
            key=f"{measure} title",
            panel=name,
        )
        draw_map(scene, measure, name, laid, view.pair)
    column = []
    for name, marks in (_PAIR, list(_pair(view))), (_SETS, list(_largest_sets(view))):
        scene.keep(*marks, key=name, panel=name)
        head, height = HEAD * (name == _SETS), marks[-1].at[1] + 12
        column.append(Panel(name, _WIDTH, height, head, least=(_WIDTH, 130 if head else height)))
    scene.columns.append(column)
    scene.end_step(_caption(view))
    return scene


def _score(view: ClusterView, measure: str) -> str:
    clusters = plural(view.n_clusters, "cluster")
    if view.study.clustering(measure, view.n_clusters).failure:
        return f"cannot be split into {clusters}"
    accuracy = view.accuracy(measure)
    return clusters if accuracy is None else f"accuracy {_percent(accuracy)} in {clusters}"


def _percent(share: float) -> str:
    return f"{share:.0%}" if share == 1 or share < 0.995 else ">99%"


def _key(view: ClusterView, left: float) -> list[Mark]:
    samples = []
    maps = [view.arrangement(measure) for measure in MEASURES]
    if maps[0].by_cluster or view.grouping:
        outlined = "found cluster" if maps[0].by_cluster else "true group"
        if any(len(named_bands(laid)) < len(laid.heat.bands) for laid in maps):
            outlined += " (some named)"
        samples.append(
            Sample(lambda x, y: [box(x, y - 6, 12, 12, "", "kept", width=2)], 13, outlined)
        )
    if any(laid.misplaced for laid in maps):
        wrong = "in the wrong cluster"
        samples.append(
            Sample(lambda x, y: [segments([(x, y, x + 9, y)], "waste", width=2.5)], 9, wrong)
        )
    return legend(left, HEIGHT + 14, samples, left + SIDE)


def _notes(view: ClusterView, left: float) -> list[Mark]:
    averaged = " Neighbouring cells are averaged." * (len(view.study.families) > SIDE)
    return paragraph(
        left, HEIGHT + 14, f"Each map has its own scale.{averaged}", SIDE, 12, 2, "muted"
    )


def _pair(view: ClusterView) -> Iterator[Mark]:
    study, y = view.study, 13
    for name, (letter, tone, place) in zip(view.pair, _SIDES, strict=True):
        facts = [place, plural(len(study.families[name]), "set")]
        if view.grouping:
            facts.append(str(study.groupings[view.grouping][name]))
        elif found := study.clustering("meet", view.n_clusters).found:
            facts.append(f"{cluster_name(found[name])} by MEET")
        yield from chip(1, y, letter, tone)
        for words, size, fill in (str(name), 14, tone), (" · ".join(facts), 12, "muted"):
            for part in wrap(words, _WIDTH - 32, size, 4, bold=fill == tone):
                yield text(32, y, part, size, fill, bold=fill == tone, tip=words)
                y += _LINE
        y += 7
    for measure, words in MEASURES.items():
        yield text(1, y, words, 14)
        yield text(58, y, _figure(study.similarity(measure, view.pair)), 14, bold=True)
        if view.pair[0] != view.pair[1] and len(study.families) > 2:
            share = int(100 * study.share_below(measure, view.pair))
            yield text(110, y, f"nearer than {share}% of all pairs", 12, "muted")
        y += 20
    overlap = study.overlap(view.pair)
    shared = f"They share {overlap.shared_items:,} of their {plural(overlap.all_items, 'item')}."
    yield text(1, y, shared, 12, "muted")


def _figure(similarity: float) -> str:
    return f"{similarity:.0e}" if 0 < similarity < 0.0005 else f"{similarity:.3f}"


def _largest_sets(view: ClusterView) -> Iterator[Mark]:
    overlap = view.study.overlap(view.pair)
    yield title("Largest sets in F ⊓ G")
    if not overlap.total_items:
        why = "It is too large to list." if overlap.n_sets is None else "None: they share no item."
        yield text(1, 10, why, 14, "muted")
        return
    size = f"{plural(overlap.n_sets or 0, 'set')}, ‖F ⊓ G‖ = {overlap.total_items:,}"
    yield text(1, 7, size, 12, "muted")
    top = 18
    for items in overlap.largest:
        lines = wrap_list(items or "∅", _WIDTH - 12, 13, 2)
        yield box(0, top, _WIDTH, len(lines) * _LINE + 3, "kept-soft", size=5)
        for n, words in enumerate(lines):
            yield text(6, top + 10 + n * _LINE, words, 13, tip=listing(items, 100))
        top += len(lines) * _LINE + 7


def _caption(view: ClusterView) -> str:
    study, overlap = view.study, view.study.overlap(view.pair)
    F, G = (spoken([name]) for name in view.pair)
    jaccard, meet = (_figure(study.similarity(measure, view.pair)) for measure in MEASURES)
    caption = f"Dark is near. {F} and {'itself' if len(set(view.pair)) == 1 else G}"
    caption += f" have similarity {jaccard} by Jaccard and {meet} by MEET"
    if overlap.total_items:
        caption += f"; the largest set in their MEET has {plural(len(overlap.largest[0]), 'item')}"
    if view.accuracy("meet") is not None:
        guess = largest_share(study.groupings[view.grouping].values())
        caption += f". Always guessing the largest group would score {_percent(guess)}"
    failure = study.clustering("meet", view.n_clusters).failure
    return f"{caption}. No clusters: {failure}." if failure else f"{caption}."
