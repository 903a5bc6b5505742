"""The palette that shows a picture best: k-means on its colours, from a good start.

The start comes from splitting the cluster with the largest error again and again. Then the run
"breathes" (Fritzke, 2020) to leave its local minimum: it adds centres where the error is large, and
merges those that matter least. All this runs on coarse bins of colours, and only the last
iterations on fine bins.
"""

import numpy as np

from grabcat.clustering.centroid_linkage import centroid_merges
from grabcat.clustering.distinct import distinct_colours
from grabcat.clustering.kmeans import KMeansRun, converge
from grabcat.clustering.lloyd import Lloyd, nearest_centers
from grabcat.clustering.points import cluster_means
from grabcat.clustering.tree import Tree
from grabcat.runtime.arrays import Floats, Ints, Pixels
from grabcat.runtime.kernels import kernel

_BIN_WIDTHS = (2, 3, 4, 6, 8, 12, 16)
_COARSE_ITERATIONS, _FINE_ITERATIONS = 24, 8
_BREATHS = (8, 5, 3)  # for up to 32 colours, up to 128, and more
_COARSE_BINS_PER_COLOUR, _LEAST_COARSE_BINS = 24, 4096
_MOST_FINE_BINS = 100_000


def best_palette(colours: Pixels, k: int) -> tuple[Pixels, Pixels]:
    """At most k colours for (n, 3) `colours`, and the index of the nearest one for each."""
    points, weights, inverse = distinct_colours(colours)
    if len(points) <= k:
        return points.astype(np.uint8), inverse.astype(np.uint8)
    coarse = _binned(points, weights, max(_COARSE_BINS_PER_COLOUR * k, _LEAST_COARSE_BINS))
    centers = _split_up(coarse[0].copy(), coarse[1].copy(), k)
    run = converge(Lloyd(*coarse, centers), _COARSE_ITERATIONS)
    for breath in range(_BREATHS[(k > 32) + (k > 128)] if k > 1 else 0):
        run = min(run, _breathe(*coarse, run, breath), key=lambda one: one.inertia)
    fine = converge(
        Lloyd(*_binned(points, weights, _MOST_FINE_BINS), run.centers), _FINE_ITERATIONS
    )
    palette = np.unique(np.rint(fine.centers), axis=0)
    return palette.astype(np.uint8), nearest_centers(points, palette).astype(np.uint8).take(inverse)


def _breathe(points: Floats, weights: Floats, run: KMeansRun, breath: int) -> KMeansRun:
    """Add centres, fewer with each breath, and then merge as many by Ward's rule."""
    k = len(run.centers)
    errors = np.bincount(run.labels, weights * np.square(points - run.centers[run.labels]).sum(1))
    worst = run.centers[np.argsort(-errors)[: max(1, k // (3 + breath))]]
    added = worst + np.random.default_rng(breath).normal(0, 0.5, worst.shape)
    grown = converge(
        Lloyd(points, weights, np.vstack([run.centers, added])), _COARSE_ITERATIONS // 3
    )
    sizes = np.bincount(grown.labels, weights).astype(np.float64)
    merges = centroid_merges(grown.centers, sizes, ward=True)
    groups = Tree(merges.ends(), merges.heights, len(sizes)).cut(k)
    centers = cluster_means(grown.centers, sizes, groups)
    return converge(Lloyd(points, weights, centers), _COARSE_ITERATIONS // 2)


def _binned(points: Floats, weights: Floats, most: int) -> tuple[Floats, Floats]:
    """The means and weights of the finest cubes of colour of which at most `most` are in use."""
    if len(points) <= most:
        return points, weights
    for width in _BIN_WIDTHS:
        # Widening a cube can only merge as many colours as it holds.
        if len(points) <= most * width**3 and len(sums := _sum_bins(points, weights, width, most)):
            break
    return sums[:, :3] / sums[:, 3:], sums[:, 3].copy()


@kernel
def _sum_bins(points: Floats, weights: Floats, width: int, most: int) -> Floats:
    """Each cube's weighted sums of red, green and blue, and its weight. Empty if over `most`."""
    side, count = 255 // width + 1, 0
    cubes = np.arange(256) // width
    rows, sums = np.zeros(side**3, np.int32), np.zeros((most + 1, 4))
    for point in range(len(points)):
        cube = 0
        for axis in range(3):
            cube = cube * side + cubes[int(points[point, axis])]
        if not rows[cube]:
            if count == most:
                return sums[:0]
            rows[cube] = count = count + 1
        for axis in range(3):
            sums[rows[cube], axis] += weights[point] * points[point, axis]
        sums[rows[cube], 3] += weights[point]
    return sums[1 : count + 1]


@kernel
def _split_up(points: Floats, weights: Floats, k: int) -> Floats:
    """The means of k clusters. Each cluster is a run of rows, so the arrays are reordered."""
    means, spreads = np.zeros((k, 3)), np.zeros((k, 3))
    runs = np.zeros((k, 2), np.int64)
    runs[0, 1] = len(points)
    _describe(points, weights, runs[0], means[0], spreads[0])
    for new in range(1, k):
        worst = (spreads[:new, 0] + spreads[:new, 1] + spreads[:new, 2]).argmax()
        axis, middle = spreads[worst].argmax(), runs[worst, 0]
        for row in range(runs[worst, 0], runs[worst, 1]):
            if points[row, axis] < means[worst, axis]:
                for each in range(3):
                    points[row, each], points[middle, each] = (
                        points[middle, each],
                        points[row, each],
                    )
                weights[row], weights[middle] = weights[middle], weights[row]
                middle += 1
        runs[new, 0], runs[new, 1], runs[worst, 1] = middle, runs[worst, 1], middle
        for cluster in (worst, new):
            _describe(points, weights, runs[cluster], means[cluster], spreads[cluster])
    return means


@kernel
def _describe(points: Floats, weights: Floats, run: Ints, mean: Floats, spread: Floats) -> None:
    """Work out a cluster's mean, and its sum of squared errors along each axis."""
    for axis in range(3):
        total = first = second = 0.0
        for row in range(run[0], run[1]):
            total += weights[row]
            first += weights[row] * points[row, axis]
            second += weights[row] * points[row, axis] ** 2
        mean[axis] = first / max(total, 1)
        spread[axis] = second - first * mean[axis]
