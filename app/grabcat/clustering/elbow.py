"""J for each k, and the kink in that curve."""

from collections.abc import Iterator, Sequence

import numpy as np

from grabcat.clustering.kmeans import KMeansRun, converge
from grabcat.clustering.lloyd import Lloyd
from grabcat.clustering.seeding import choose_centers
from grabcat.runtime.arrays import Floats


def runs_up_to(
    points: Floats, weights: Floats, most_k: int, max_iter: int
) -> Iterator[tuple[Floats, KMeansRun]]:
    """A good start and its run for each k from 1, on distinct `points`.

    Each is the better of a k-means++ start and the run before with one centre more, so J falls
    as k grows and an unlucky start cannot fake a kink.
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
    """Given J for k = 1, 2..., the k farthest below the straight line from first to last."""
    chord = np.linspace(inertias[0], inertias[-1], len(inertias))
    return int((chord - inertias).argmax()) + 1
