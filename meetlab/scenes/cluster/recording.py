"""Both heat maps of some families, and why one pair of them is similar."""

from collections.abc import Iterator
from dataclasses import dataclass

from meetlab.common.names import listing, plural
from meetlab.families.similarity import MEASURES

from ..fonts import fit, fit_list
from ..marks import Mark, box, segments, text
from ..parts import Sample, chip, heading, legend, paragraph, spoken
from ..scene import WIDTH, Scene
from .heat_map import LEFTS, SIDE, TOP, cluster_name, draw_map, named_bands
from .study import Arrangement, Pair, Study

_KEY_Y = TOP + SIDE + 40
_PAIR_Y = _KEY_Y + 38
_SETS_X = 340
_ROW = 24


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
    title = plural(len(view.study.families), "family", "families")
    scene = Scene(f"{title} in {plural(view.n_clusters, 'cluster')}", _PAIR_Y + 6 * _ROW + 16)
    for measure, name in MEASURES.items():
        middle = LEFTS[measure] + SIDE / 2
        scene.keep(
            text(middle, 13, name, 18, anchor="middle", bold=True),
            text(middle, 36, _score(view, measure), 14, anchor="middle"),
            key=f"{measure} title",
        )
        draw_map(scene, measure, name, view.arrangement(measure), view.pair)
    scene.keep(*_key(view), key="key")
    scene.keep(*_pair(view), key="pair")
    scene.keep(*_largest_sets(view), key="sets")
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


def _key(view: ClusterView) -> Iterator[Mark]:
    samples, y = [], _KEY_Y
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
    yield from legend(2, y, samples)
    n = len(view.study.families)
    averaged = "Neighbouring cells are averaged. " if n > SIDE else ""
    yield text(WIDTH, y, f"{averaged}Each map has its own scale.", 12, "muted", anchor="end")
    yield segments([(0, y + 17, WIDTH, y + 17)], "faint")


def _pair(view: ClusterView) -> Iterator[Mark]:
    study, width = view.study, _SETS_X - 50
    for n, (name, letter, tone) in enumerate(
        zip(view.pair, "FG", ("first", "second"), strict=True)
    ):
        y = _PAIR_Y + 42 * n
        facts = [plural(len(study.families[name]), "set")]
        if view.grouping:
            facts.append(str(study.groupings[view.grouping][name]))
        elif found := study.clustering("meet", view.n_clusters).found:
            facts.append(f"{cluster_name(found[name])} by MEET")
        about = f"{('row', 'column')[n]} · {' · '.join(facts)}"
        yield from chip(1, y, letter, tone)
        yield text(32, y, fit(str(name), width, 14, True), 14, tone, bold=True, tip=str(name))
        yield text(32, y + 18, fit(about, width, 12), 12, "muted", tip=about)
    for n, (measure, title) in enumerate(MEASURES.items()):
        y = _PAIR_Y + 94 + _ROW * n
        yield text(1, y, title, 14)
        yield text(62, y, _figure(study.similarity(measure, view.pair)), 14, bold=True)
        if view.pair[0] != view.pair[1] and len(study.families) > 2:
            share = int(100 * study.share_below(measure, view.pair))
            yield text(126, y, f"nearer than {share}% of all pairs", 13, "muted")
    overlap = study.overlap(view.pair)
    shared = f"They share {overlap.shared_items:,} of their {plural(overlap.all_items, 'item')}."
    yield text(1, _PAIR_Y + 94 + 2 * _ROW, shared, 13, "muted")


def _figure(similarity: float) -> str:
    return f"{similarity:.0e}" if 0 < similarity < 0.0005 else f"{similarity:.3f}"


def _largest_sets(view: ClusterView) -> Iterator[Mark]:
    overlap, width = view.study.overlap(view.pair), WIDTH - _SETS_X - 1
    yield heading(_SETS_X, _PAIR_Y, "Largest sets in F ⊓ G")
    if not overlap.total_items:
        why = "It is too large to list." if overlap.n_sets is None else "None: they share no item."
        yield from paragraph(_SETS_X, _PAIR_Y + _ROW, why, width, 14, 1, "muted")
        return
    size = f"{plural(overlap.n_sets or 0, 'set')}, ‖F ⊓ G‖ = {overlap.total_items:,}"
    yield text(WIDTH, _PAIR_Y, size, 12, "muted", anchor="end")
    for n, items in enumerate(overlap.largest, 1):
        y, words = _PAIR_Y + n * _ROW + 2, fit_list(items or "∅", width - 22, 13)
        yield box(_SETS_X, y - 10, width, 20, "kept-soft", size=5)
        yield text(_SETS_X + 7, y, words, 13, tip=listing(items, 100))


def _caption(view: ClusterView) -> str:
    study, overlap = view.study, view.study.overlap(view.pair)
    F, G = (spoken([name]) for name in view.pair)
    jaccard, meet = (_figure(study.similarity(measure, view.pair)) for measure in MEASURES)
    caption = f"Dark is near. {F} and {'itself' if len(set(view.pair)) == 1 else G}"
    caption += f" have similarity {jaccard} by Jaccard and {meet} by MEET"
    if overlap.total_items:
        caption += f"; the largest set in their MEET has {plural(len(overlap.largest[0]), 'item')}"
    failure = study.clustering("meet", view.n_clusters).failure
    return f"{caption}. No clusters: {failure}." if failure else f"{caption}."
