"""k-means, with all its starts in one array.

It is tested equal to scikit-learn's, whose import alone takes as long as a thousand clusterings.
"""

import numpy as np

from meetlab.common.arrays import Array, Floats

_STARTS, _MOST_ROUNDS = 10, 300


def k_means(points: Floats, k: int, seed: int) -> Array:
    """Return each point's cluster, from the start that ends with the least squared distances."""
    points = points - points.mean(axis=0)
    centres, labels = _first_centres(points, k, seed), np.array(-1)
    for _ in range(_MOST_ROUNDS):
        gaps = _squared_distances(centres, points)
        before, labels = labels, gaps.argmin(axis=1)
        if (labels == before).all():
            break
        members = labels[:, None] == np.arange(k)[:, None]
        sizes = members.sum(axis=2, keepdims=True)
        # A centre that has lost all its points stays where it is.
        np.divide(members @ points, sizes, out=centres, where=sizes > 0)
    return labels[gaps.min(axis=1).sum(axis=1).argmin()]


def _first_centres(points: Floats, k: int, seed: int) -> Floats:
    """Draw starts × k centres by greedy k-means++: each is the best of a few far points."""
    starts, n_tried = np.arange(_STARTS), 2 + int(np.log(k))
    draws = np.random.RandomState(seed).random_sample((_STARTS, 1 + (k - 1) * n_tried))
    chosen = [(draws[:, 0] * len(points)).astype(int)]
    nearest = _squared_distances(points[chosen[0], None], points)
    for shares in np.split(draws[:, 1:, None], k - 1, axis=1):
        # A point is tried with a chance in proportion to its squared distance from the centres.
        running = nearest.cumsum(axis=2)
        tried = (running < shares * running[..., -1:]).sum(axis=2)
        gaps = np.minimum(nearest, _squared_distances(points[tried], points))
        best = gaps.sum(axis=2).argmin(axis=1)
        chosen.append(tried[starts, best])
        nearest = gaps[starts, best, None]
    return points[np.transpose(chosen)]


def _squared_distances(centres: Floats, points: Floats) -> Floats:
    """Return the distances as starts × centres × points."""
    squares = (centres**2).sum(axis=2, keepdims=True) + (points**2).sum(axis=1)
    return np.maximum(squares - 2 * centres @ points.T, 0)
