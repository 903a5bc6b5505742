"""k-means clustering."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from grabcat.clustering.distinct import distinct_colours
from grabcat.clustering.lloyd import Lloyd
from grabcat.clustering.points import checked_count, checked_points
from grabcat.clustering.seeding import INITS, Init, choose_centers
from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.errors import InputError
from grabcat.runtime.parallel import parallel_map, spans

# Below this many pixels, finding the distinct colours costs more than it saves.
_MANY_COLOURS = 30_000


@dataclass(frozen=True, eq=False)
class KMeansRun:
    labels: Ints  # (n,) from 0 to k-1, each in use
    centers: Floats  # (k, d)
    inertia: float  # J, the sum of squared distances from points to their centres
    iterations: int  # how often the centres were updated

    def __repr__(self) -> str:
        return (
            f"<k-means: {len(self.labels):,} points in {len(self.centers)} clusters, "
            f"J = {self.inertia:.6g} after {self.iterations} iterations>"
        )


def kmeans(
    points: ArrayLike,
    k: int,
    init: Init | ArrayLike = "k-means++",
    seed: int = 0,
    max_iter: int = 300,
    restarts: int = 1,
) -> KMeansRun:
    """Cluster (n, d) `points` into k clusters, or one for each distinct point if that is fewer.

    `init` is "k-means++", "random", "farthest" or a (k, d) array of centres. A run stops when no
    point is reassigned or after `max_iter` updates; of `restarts` runs, the lowest J is kept.
    The same arguments give the same result on any number of threads.
    """
    array = checked_points(points)
    k = checked_count(k, "k")
    max_iter = checked_count(max_iter, "max_iter")
    restarts = checked_count(restarts, "restarts")
    rng = np.random.default_rng(checked_count(seed, "seed", least=0))
    start = _checked_init(init, k, array.shape[1])

    inverse = None
    if array.dtype == np.uint8 and array.shape[1] == 3 and len(array) >= _MANY_COLOURS:
        array, weights, inverse = distinct_colours(array)
    else:
        array = array.astype(np.float64) if array.dtype == np.uint8 else array
        weights = np.ones(len(array))

    if isinstance(start, str):
        starts = (choose_centers(array, weights, k, start, rng) for _ in range(restarts))
        runs = (converge(Lloyd(array, weights, centers), max_iter) for centers in starts)
        best = min(runs, key=lambda run: run.inertia)
    else:
        best = converge(Lloyd(array, weights, start), max_iter)
    return best if inverse is None else replace(best, labels=_expand(best.labels, inverse))


def _checked_init(init: Init | ArrayLike, k: int, axes: int) -> Init | Array:
    if isinstance(init, str):
        if init not in INITS:
            raise InputError(f"init must be {', '.join(INITS)} or an array, not {init!r}.")
        return init
    centers = checked_points(init, "starting centres")
    if centers.shape != (k, axes):
        raise InputError(f"The starting centres must have shape {(k, axes)}, not {centers.shape}.")
    return centers


def converge(lloyd: Lloyd, max_iter: int) -> KMeansRun:
    """Assign and update until no point is reassigned, or `max_iter` updates are made."""
    iterations = 0
    while lloyd.assign() and iterations < max_iter:
        lloyd.update()
        iterations += 1
    return KMeansRun(lloyd.labels.view(np.int32), lloyd.centers, lloyd.inertia(), iterations)


def _expand(labels: Ints, inverse: Ints) -> Ints:
    """Compute `labels[inverse]` in pieces that are small enough for the processor's cache."""
    expanded = np.empty(len(inverse), labels.dtype)
    parts = [slice(*span) for span in spans(len(inverse), 100_000, most_spans=1000)]
    parallel_map(lambda part: labels.take(inverse[part], out=expanded[part], mode="clip"), parts)
    return expanded
