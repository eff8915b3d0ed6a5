"""Evolves drawings on a grid. Most moves shift a whole ideal, which keeps parallelograms."""

import numpy as np
from threadpoolctl import ThreadpoolController

from meetlab.common.arrays import Array, Floats

from .flaws import BATCH, Grid, count_crossings, flaws
from .order import Order

_FIRST_BATCHES = 12
_MOST_PARENTS = 32
_WORK = 2_000_000  # The most rounds × nodes × edges, which keeps a search under a second.
# With fewer rounds, a search looks worse than evenly spaced rows, so it is skipped.
_FEWEST_ROUNDS = 20
_SMOOTH_SHAPES = 4


@ThreadpoolController().wrap(limits=1)  # On such small matrices, threads only wait for each other.
def draw(order: Order) -> Grid:
    """Return a row (x, y) for each node, with y counting down. The same order gives the same."""
    shapes = _smooth_shapes(order)
    affordable = _WORK // (order.size * max(len(order.covers), 2 * order.size))
    rounds = min(_FEWEST_ROUNDS + order.size**2 // 6, affordable)
    in_rows = np.c_[_spaced(shapes[:, 0], order.depths), order.depths]
    if rounds < _FEWEST_ROUNDS or _is_flawless(order, in_rows):
        return in_rows
    search = _Search(order)
    best, collides = search.evolved(search.first_drawings(shapes), np.arange(rounds) / rounds)
    if collides:
        # A grid twice as fine lets a node step just off an edge.
        best, _ = search.evolved(np.tile(2 * best, (BATCH, 1, 1)), np.ones(rounds // 8))
    x, y = best.T.astype(np.intp)
    is_apart = len(set(zip(x, y, strict=True))) == order.size
    return np.c_[x if is_apart else _spaced(x, y), y]


class _Search:
    """Makes and varies drawings. A handle is a set of nodes that move as one, and its offset."""

    def __init__(self, order: Order) -> None:
        self.order, self.random = order, np.random.RandomState(0)
        self.mirrors = order.mirrors(self.random)
        # A node with only one edge up moves together with all nodes below it (its ideal). A node
        # with only one edge down moves together with all nodes above it (its filter).
        carries_ideal = order.n_uppers[order.lower] == 1
        carries_filter = order.n_lowers[order.upper] == 1
        ideals = order.ideals[order.lower[carries_ideal]]
        filters = order.ideals.T[order.upper[carries_filter]]
        nodes = np.eye(order.size, dtype=np.float32)
        edges = nodes[order.lower] - nodes[order.upper]
        self.n_ideals, self.n_groups = len(ideals), len(ideals) + len(filters)
        self.moved = np.vstack([ideals, ~filters, nodes])
        self.offsets = np.vstack([edges[carries_ideal], edges[carries_filter], nodes])

    def evolved(self, drawings: Array, progress: Floats) -> tuple[Array, bool]:
        """Return the best drawing, and whether it has a collision. Progress goes from 0 to 1."""
        costs, most_parents = self._judged(drawings), min(_MOST_PARENTS, len(progress) / 3)
        for done in progress:
            # Early rounds weigh the structure most, so that the search settles the overall shape
            # before the details.
            total = ((1, min(0.15 + 1.2 * done, 1), 0.04 + done**2) @ costs).round(3)
            best = np.unique(total, return_index=True)[1][: round(most_parents ** (1 - done))]
            brood = self._varied(drawings[best], done)
            drawings = np.concatenate([drawings[best], brood])
            costs = np.hstack([costs[:, best], self._judged(brood)])
        winner = costs.sum(axis=0).round(3).argmin()
        return drawings[winner], costs[2, winner] > 0

    def _judged(self, drawings: Array) -> Floats:
        batches = np.split(drawings, len(drawings) // BATCH)
        return np.hstack([flaws(self.order, *one.T.astype(np.int16, order="C")) for one in batches])

    def first_drawings(self, shapes: Array) -> Array:
        """Mix the smooth shapes at random, and make some additive, symmetric or evenly spaced."""
        random, count, groups = self.random, BATCH * _FIRST_BATCHES, self.n_groups
        n_shapes, (widest, _) = shapes.shape[1], self.order.shape
        x = random.randn(count, n_shapes) / np.sqrt(1 + np.arange(n_shapes)) @ shapes.T
        widths = widest * random.uniform(0.35, 1.3, (count, 1))
        x *= widths / abs(x).max(1, keepdims=True).clip(1e-9)
        # Two drawings in three are made additive: a node's place is the sum of the offsets of the
        # groups that it is in. The first of the three gets random offsets, and the second takes
        # them from its smooth shape.
        offsets = (x @ self.offsets[:groups].T).round()
        offsets[::3] = (
            random.randn(*offsets[::3].shape) * random.uniform(0.7, 2.5, (count // 3, 1))
        ).round()
        # Half of the additive drawings use only ideals as groups, and the other half only filters.
        offsets[: count // 2, self.n_ideals :] = offsets[count // 2 :, : self.n_ideals] = 0
        x = np.where(np.arange(count)[:, None] % 3 < 2, offsets @ self.moved[:groups], x)
        if len(self.mirrors):
            partners = self.mirrors[random.randint(len(self.mirrors), size=count // 2)]
            x[::2] -= np.take_along_axis(x[::2], partners, 1)
            x[::4] /= 2
        x[1::6] = _spaced(x[1::6], self.order.depths)
        y = np.broadcast_to(self.order.depths, x.shape)
        return self._centred(np.stack([x.round(), y], axis=2, dtype=np.float32))

    def _varied(self, parents: Array, done: float) -> Array:
        """Return copies of parents, each with one handle moved, or two moved apart or swapped."""
        parent, single, kind, mirrored, *handles, dx, dy = self.random.rand(8, BATCH)
        brood = parents[(parent * len(parents)).astype(int)]
        # Later rounds move single nodes more often, to mend what moving whole groups cannot.
        is_single = (single < done) | (not self.n_groups)
        first = is_single * self.n_groups
        count = np.where(is_single, self.order.size, self.n_groups)
        one, other = (first + handles * count).astype(int)
        nudge = np.stack([(4.6 * dx - 2.3).round(), (1.7 * dy - 0.85).round()], axis=1)
        gap = (self.offsets[other] - self.offsets[one])[:, None] @ brood
        shift = np.where(kind[:, None, None] < 0.25, gap, nudge[:, None])
        moves = (self.moved[one] - self.moved[other] * (kind[:, None] < 0.5))[..., None] * shift
        if len(self.mirrors):
            x = brood[..., 0]
            partners = self.mirrors[(x[:, self.mirrors] != -x[:, None]).sum(axis=2).argmin(axis=1)]
            images = moves[np.arange(BATCH)[:, None], partners] * (-1, 1)
            moves += images * (mirrored < 0.8 - 0.4 * done)[:, None, None]
        brood += moves
        return self._centred(brood)

    def _centred(self, drawings: Array) -> Array:
        """Put the middle of each drawing, its top and its bottom on the axis."""
        inner = self.order.inner
        x, y = drawings[..., 0], drawings[..., 1]
        x -= (x[:, inner].max(axis=1) + x[:, inner].min(axis=1))[:, None] // 2
        x[:, : inner.start] = x[:, inner.stop :] = 0
        y -= y.min(axis=1, keepdims=True)
        return drawings


def _is_flawless(order: Order, rows: Grid) -> bool:
    """Say whether plain rows are already a flawless drawing, as for a chain or an antichain."""
    x, y = rows.T[..., None]
    passes_no_row = (y[order.lower] - y[order.upper] == 2).all()
    return bool(passes_no_row and not (order.skews @ x).any() and not count_crossings(order, x, y))


def _smooth_shapes(order: Order) -> Array:
    """Return columns of x coordinates that stretch edges and skew diamonds the least."""
    inner, shapes = order.inner, np.zeros((order.size, _SMOOTH_SHAPES))
    links, skews = order.links[inner, inner], order.skews[:, inner]
    # Adding 1 everywhere makes it costly to move all nodes to one side.
    energy = np.diag(links.sum(axis=1)) - links + skews.T @ skews + 1
    # A tiny slope separates equal eigenvalues, or rounding error would choose their eigenvectors.
    energy += np.diag(np.linspace(0, 1e-3, len(energy)))
    vectors = np.linalg.eigh(energy)[1][:, :_SMOOTH_SHAPES]
    # An eigenvector's sign is arbitrary too, so it is fixed by a weighted sum.
    signs = np.sign(np.sqrt(range(len(energy))) @ vectors + 1e-9)
    shapes[inner, : vectors.shape[1]] = vectors * signs
    return shapes.round(6)


def _spaced(x: Array, y: Grid) -> Grid:
    """Keep each row's order, and space it evenly about the axis. `x` may hold many drawings."""
    spaced = np.zeros(x.shape, np.intp)
    for depth in np.unique(y):
        ranks = x[..., y == depth].argsort(kind="stable").argsort()
        spaced[..., y == depth] = 2 * ranks - ranks.max()
    return spaced
