"""Both heat maps of some families, and why one pair of them is similar."""

from collections.abc import Iterator
from dataclasses import dataclass

from meetlab.common.names import listing, plural
from meetlab.families.clustering import largest_share
from meetlab.families.similarity import MEASURES

from ..fonts import wrap_list
from ..listing import Listing
from ..marks import box, text
from ..parts import Sample, chip, legend, paragraph, percent, spoken
from ..scene import Panel, Scene, still
from .heat_map import HEIGHT, SIDE, MapPanel, cluster_name
from .study import Arrangement, Pair, Study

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
    maps = []
    for measure, name in MEASURES.items():
        maps.append(panel := MapPanel(measure, name, view.arrangement(measure), view.pair))
        heading = text(panel.left + SIDE / 2, -33, name, 18, anchor="middle", bold=True)
        score = text(panel.left + SIDE / 2, -11, _score(view, measure), 14, anchor="middle")
        panel.keep(heading, score, key=f"{measure} title")
    first, second = maps
    samples = _key(view, first.is_all_named and second.is_all_named)
    first.keep(*legend(first.left, HEIGHT + 14, samples, first.left + SIDE))
    count = len(view.study.families)
    averaged = " Neighbouring cells are averaged." if count > SIDE else ""
    note = f"Each map has its own scale.{averaged}"
    second.keep(*paragraph(second.left, HEIGHT + 14, note, SIDE, 12, 2, "muted"))
    name = f"{plural(count, 'family', 'families')} in {plural(view.n_clusters, 'cluster')}"
    return still(name, _caption(view), [first], [second], [_pair(view), _largest_sets(view)])


def _score(view: ClusterView, measure: str) -> str:
    clusters = plural(view.n_clusters, "cluster")
    if view.study.clustering(measure, view.n_clusters).failure:
        return f"cannot be split into {clusters}"
    accuracy = view.accuracy(measure)
    return clusters if accuracy is None else f"accuracy {percent(accuracy)} in {clusters}"


def _key(view: ClusterView, is_all_named: bool) -> Iterator[Sample]:
    maps = [view.arrangement(measure) for measure in MEASURES]
    if maps[0].by_cluster or view.grouping:
        outlined = "found cluster" if maps[0].by_cluster else "true group"
        outlined += "" if is_all_named else " (some named)"
        yield [box(0, -6, 12, 12, "", "kept", width=2)], 13, outlined
    if any(laid.misplaced for laid in maps):
        yield [box(0, -1.2, 9, 2.5, "waste")], 9, "in the wrong cluster"


def _pair(view: ClusterView) -> Panel:
    study = view.study
    panel = Listing("The pair", _WIDTH, _LINE)
    panel.skip(4.5)
    for name, (letter, tone, place) in zip(view.pair, _SIDES, strict=True):
        facts = f"{place} · {plural(len(study.families[name]), 'set')}"
        if view.grouping:
            facts += f" · {study.groupings[view.grouping][name]}"
        elif found := study.clustering("meet", view.n_clusters).found:
            facts += f" · {cluster_name(found[name])} by MEET"
        panel.keep(*chip(1, panel.y + _LINE / 2, letter, tone))
        panel.prose(32, str(name), 14, tone, bold=True)
        panel.prose(32, facts, 12, "muted")
        panel.skip(7)
    for measure, words in MEASURES.items():
        panel.put(1, words, 14)
        panel.put(58, _figure(study.similarity(measure, view.pair)), 14, bold=True)
        if view.pair[0] != view.pair[1] and len(study.families) > 2:
            share = int(100 * study.share_below(measure, view.pair))
            panel.put(110, f"nearer than {share}% of all pairs", 12, "muted")
        panel.skip(20)
    F, G = (study.families[name].items for name in view.pair)
    panel.prose(1, f"They share {len(F & G):,} of their {plural(len(F | G), 'item')}.", 12, "muted")
    return panel


def _figure(similarity: float) -> str:
    return f"{similarity:.0e}" if 0 < similarity < 0.0005 else f"{similarity:.3f}"


def _largest_sets(view: ClusterView) -> Panel:
    both, largest = view.study.overlap(view.pair)
    panel = Listing("Largest sets", _WIDTH, _LINE, 3, least=(_WIDTH, 130))
    panel.entitle("Largest sets in F ⊓ G")
    if both is None or not both.total_items:
        why = "It is too large to list." if both is None else "None: they share no item."
        panel.prose(1, why, 14, "muted")
        return panel
    panel.prose(1, f"{plural(len(both), 'set')}, ‖F ⊓ G‖ = {both.total_items:,}", 12, "muted")
    for items in largest:
        panel.start_card()
        panel.write(6, wrap_list(items or "∅", _WIDTH - 12, 13, 2), 13, tip=listing(items, 100))
        panel.keep(panel.card("kept-soft"))
    return panel


def _caption(view: ClusterView) -> str:
    study = view.study
    F, G = (spoken([name]) for name in view.pair)
    jaccard, meet = (_figure(study.similarity(measure, view.pair)) for measure in MEASURES)
    caption = f"Dark is near. {F} and {'itself' if len(set(view.pair)) == 1 else G}"
    caption += f" have similarity {jaccard} by Jaccard and {meet} by MEET"
    if any(largest := study.overlap(view.pair)[1]):
        caption += f"; the largest set in their MEET has {plural(len(largest[0]), 'item')}"
    if view.accuracy("meet") is not None:
        guess = largest_share(study.groupings[view.grouping].values())
        caption += f". Always guessing the largest group would score {percent(guess)}"
    failure = study.clustering("meet", view.n_clusters).failure
    return f"{caption}. No clusters: {failure}." if failure else f"{caption}."
