"""Checking hierarchical agglomerative clustering."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from grabcat.checker import clusters
from grabcat.checker.clusters import TIE, Distance, euclidean, in_order, same_clusters
from grabcat.checker.task import Case, Fault, Mistake, Task
from grabcat.clustering.hac import Linkage, hac
from grabcat.runtime.arrays import Array, Ints

# Takes two clusters' centroids and sizes, and returns the merged cluster's centroid.
Merge = Callable[[Array, Array, int, int], Array]


def _reachable(points: Array, k: int, target: Ints) -> bool:
    """Whether centroid linkage can give the `target` clusters, with some way of breaking ties."""
    if target.max() + 1 != k:
        return False
    waiting, seen = [np.arange(len(points))], set()
    while waiting:
        labels = waiting.pop()
        names, firsts = np.unique(labels, return_index=True)
        if len(names) == k:
            return True
        centroids = np.array([points[labels == name].mean(axis=0) for name in names])
        distances = euclidean(centroids, centroids)
        distances[np.tril_indices(len(names))] = np.inf
        for one, other in np.argwhere(distances <= distances.min() * (1 + TIE)):
            merged = np.where(labels == names[other], names[one], labels)
            if target[firsts[one]] == target[firsts[other]] and merged.tobytes() not in seen:
                seen.add(merged.tobytes())
                waiting.append(merged)
    return False


def _weighted(one: Array, other: Array, size: int, other_size: int) -> Array:
    return np.asarray(np.average([one, other], axis=0, weights=[size, other_size]))


def _merge_nearest(
    points: Array,
    k: int,
    distance: Distance = euclidean,
    merge: Merge = _weighted,
    own_type: bool = False,
    extra_clusters: int = 0,
) -> Ints:
    """Run the course's HAC algorithm. The options imitate students' mistakes."""
    centroids, labels = points.astype(points.dtype if own_type else float), np.arange(len(points))
    while len(names := np.unique(labels)) > max(k + extra_clusters, 1):
        distances = distance(centroids[names], centroids[names])
        np.fill_diagonal(distances, np.inf)
        one, other = names[list(divmod(distances.argmin(), len(names)))]
        sizes = int((labels == one).sum()), int((labels == other).sum())
        centroids[one] = merge(centroids[one], centroids[other], *sizes)
        labels[labels == other] = one
    return labels


def _by_linkage(points: Array, k: int, linkage: Linkage) -> Ints:
    return hac(points, linkage).cut(k)


def _judge(case: Case, labels: Array) -> Fault | None:
    if _reachable(case["points"], case["k"], in_order(labels)):
        return None
    found = len(np.unique(labels))
    count = f"It made {found} cluster{'s' * (found != 1)}, and k is {case['k']}."
    return Fault(in_order(_merge_nearest(**case)), count if found != case["k"] else "")


def _cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for count in [1, 2, *rng.integers(3, 11, 50), *rng.integers(11, 25, 14)]:
        for dtype, top in ((np.float64, 100), (np.uint8, 256)):
            shape = count, rng.choice([2, 2, 3, 5])
            k = int(rng.integers(min(count, 2), min(count, 5) + 1))
            yield {"points": rng.integers(top, size=shape).astype(dtype), "k": k}
    yield {"points": np.array([[1.0, 2], [4, 4], [9, 1]]), "k": 1}
    yield {"points": np.array([[0.0], [1], [2], [3], [4]]), "k": 2}  # ties
    yield {"points": np.array([[5.0, 5], [5, 5], [7, 5], [20, 9]]), "k": 3}  # equal points
    # The second merge is lower than the first, so no height cuts this into two clusters.
    yield {"points": np.array([[0.0, 0], [10, 0], [5, 9]]), "k": 2}


def _course_case(file: Mapping[str, Array]) -> Case:
    return {"points": file["X"], "k": int(file["k"].item())}


_LINKAGES: dict[Linkage, str] = {
    "single": "their nearest points (single linkage)",
    "complete": "their farthest points (complete linkage)",
    "average": "the mean distance between their points (average linkage)",
    "ward": "the rise in squared error (Ward linkage)",
}
_MISTAKES = [
    Mistake(
        "a merged cluster's centroid is unweighted: it lies midway between the two old ones. "
        "Weight each by its number of points.",
        partial(_merge_nearest, merge=lambda one, other, *_: (one + other) / 2),
    ),
    *(
        Mistake("the centroid is not updated after a merge.", partial(_merge_nearest, merge=keep))
        for keep in (lambda one, *_: one, lambda _, other, *__: other)
    ),
    *(
        Mistake(
            f"another linkage. It compares two clusters by {words}, not by their centroids.",
            partial(_by_linkage, linkage=linkage),
        )
        for linkage, words in _LINKAGES.items()
    ),
    Mistake("it stops one merge too early.", partial(_merge_nearest, extra_clusters=1)),
    Mistake("it makes one merge too many.", partial(_merge_nearest, extra_clusters=-1)),
    *(
        Mistake(clusters.WRAP_ADVICE, partial(_merge_nearest, distance=one, own_type=True))
        for one in (clusters.wrapping, clusters.wrapping_squares)
    ),
    *(
        Mistake(clusters.DISTANCE_ADVICE.format(words), partial(_merge_nearest, distance=distance))
        for words, distance in clusters.WRONG_DISTANCES.items()
    ),
]

HAC = Task(
    "my_hac",
    _cases,
    _judge,
    clusters.without_a_point,
    same_clusters,
    _MISTAKES,
    "HAClusteringTest.mat",
    _course_case,
)
