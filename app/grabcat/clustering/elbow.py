"""The elbow method: plot J against k, and choose the k at which the curve bends."""

from collections.abc import Iterator, Sequence

import numpy as np

from grabcat.clustering.kmeans import KMeansRun, converge
from grabcat.clustering.lloyd import Lloyd
from grabcat.clustering.seeding import choose_centers
from grabcat.runtime.arrays import Floats


def runs_up_to(
    points: Floats, weights: Floats, most_k: int, max_iter: int
) -> Iterator[tuple[Floats, KMeansRun]]:
    """Yield the starting centres and the run for each k from 1. The `points` must be distinct.

    Two starts are tried: k-means++, and the previous run's centres plus one more. The better one is
    kept. So J always falls as k grows, and an unlucky start cannot make a false elbow.
    """
    rng = np.random.default_rng(0)
    grown: list[Floats] = []
    for k in range(1, min(most_k, len(points)) + 1):
        starts = [choose_centers(points, weights, k, "k-means++", rng), *grown]
        runs = ((start, converge(Lloyd(points, weights, start), max_iter)) for start in starts)
        start, best = min(runs, key=lambda tried: tried[1].inertia)
        yield start, best
        worst_served = np.square(points - best.centers[best.labels]).sum(axis=1).argmax()
        grown = [np.vstack([best.centers, points[worst_served]])]


def elbow(inertias: Sequence[float]) -> int:
    """Given J for k = 1, 2..., return the k farthest below the line from the first to the last."""
    chord = np.linspace(inertias[0], inertias[-1], len(inertias))
    return int((chord - inertias).argmax()) + 1
