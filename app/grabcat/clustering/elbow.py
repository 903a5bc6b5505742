"""J for each k, and the kink in that curve."""

from collections.abc import Iterator, Sequence

import numpy as np

from grabcat.clustering.kmeans import KMeansRun, converge
from grabcat.clustering.lloyd import Lloyd
from grabcat.clustering.seeding import choose_centers
from grabcat.runtime.arrays import Floats


def runs_up_to(points: Floats, weights: Floats, most_k: int, max_iter: int) -> Iterator[KMeansRun]:
    """A good run for each k from 1, on distinct `points`.

    Each is the better of a k-means++ start and the run before with one centre more, so J falls
    as k grows and an unlucky start cannot fake a kink.
    """
    rng = np.random.default_rng(0)
    grown: list[Floats] = []
    for k in range(1, min(most_k, len(points)) + 1):
        starts = [choose_centers(points, weights, k, "k-means++", rng), *grown]
        runs = (converge(Lloyd(points, weights, start), max_iter) for start in starts)
        best = min(runs, key=lambda run: run.inertia)
        yield best
        # A repeated centre gets no points, so Lloyd moves it onto the worst served one.
        grown = [np.concatenate([best.centers, best.centers[:1]])]


def elbow(inertias: Sequence[float]) -> int:
    """Given J for k = 1, 2..., the k farthest below the straight line from first to last."""
    chord = np.linspace(inertias[0], inertias[-1], len(inertias))
    return int((chord - inertias).argmax()) + 1
