"""Checking k-means."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from grabcat.checker import clusters
from grabcat.checker.clusters import TIE, Distance, euclidean, in_order, same_clusters
from grabcat.checker.task import Case, Fault, Mistake, Task
from grabcat.runtime.arrays import Array, Floats, Ints

_MOST_ITERATIONS = 100
_EMPTY = (
    "a cluster became empty. The mean of no points is NaN, which then spoils every distance. Keep "
    "an empty cluster's old centre, or move it to a point."
)


def _steps(
    points: Array,
    centers: Array,
    distance: Distance = euclidean,
    middle: Callable[..., Array] = np.mean,
    stored_as: DTypeLike = float,
) -> Iterator[tuple[Ints, Floats]]:
    """Run k-means, yielding each assignment's labels and distances. Options imitate mistakes."""
    labels = None
    for _ in range(_MOST_ITERATIONS):
        distances = distance(points, centers)
        before, labels = labels, distances.argmin(axis=1)
        yield labels, distances
        if before is not None and np.array_equal(before, labels):
            return
        centers = centers.astype(stored_as)
        for cluster in range(len(centers)):
            if (members := labels == cluster).any():
                centers[cluster] = middle(points[members], axis=0)


def _lloyd(
    points: Array,
    k: int,
    centers: Array | None = None,
    passes: int = _MOST_ITERATIONS,
    **mistake: Any,
) -> Ints:
    steps = list(_steps(points, points[:k] if centers is None else centers, **mistake))
    return steps[min(passes, len(steps)) - 1][0]


def _has_one_answer(case: Case) -> bool:
    """Whether only one answer is right: the start is given, with no tie or empty cluster later."""
    if "centers" not in case:
        return False
    for labels, distances in _steps(case["points"], case["centers"]):
        nearest = np.sort(distances, axis=1)
        tied = case["k"] > 1 and (nearest[:, 1] <= nearest[:, 0] * (1 + TIE)).any()
        if tied or len(set(labels)) < case["k"]:
            return False
    return True


def _judge(case: Case, labels: Array) -> Fault | None:
    points, k = case["points"], case["k"]
    expected = in_order(_lloyd(**case)) if "centers" in case else None
    if expected is not None and _has_one_answer(case):
        return None if same_clusters(labels, expected) else Fault(expected)

    labels = in_order(labels)
    found = int(labels.max()) + 1
    if found > k or found < min(k, 2, len(np.unique(points, axis=0))):
        return Fault(expected, f"It made {found} cluster{'s' * (found != 1)}, and k is {k}.")
    problem = _unconverged(points, labels)
    return Fault(expected, problem) if problem else None


def _unconverged(points: Array, labels: Ints) -> str:
    means = np.array([points[labels == one].mean(axis=0) for one in range(labels.max() + 1)])
    distances = euclidean(points, means)
    excess = distances[np.arange(len(points)), labels] - distances.min(axis=1) * (1 + TIE)
    if excess.max() <= 0:
        return ""
    return f"points[{excess.argmax()}] is nearer to another cluster's mean than to its own."


def _cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for count in [1, 2, *rng.integers(3, 13, 90), *rng.integers(13, 41, 20)]:
        for dtype, top in ((np.float64, 20), (np.uint8, 256)):
            points = rng.integers(top, size=(count, rng.choice([1, 2, 2, 3, 5]))).astype(dtype)
            k = int(rng.integers(min(count, 2), min(count, 4) + 1))
            case = {"points": points, "k": k, "centers": rng.choice(points, k, replace=False)}
            if _has_one_answer(case):
                yield case

    # The centres start at one end of a line, and take many iterations to spread out.
    for count, k in ((12, 3), (24, 4), (40, 5), (60, 6), (90, 8)):
        for _ in range(4):
            points = (np.arange(count) + rng.integers(0, 50, count) / 100)[:, None]
            case = {"points": points, "k": k, "centers": points[:k].copy()}
            if _has_one_answer(case):
                yield case

    # No point is near the last centre, so its cluster is empty at once.
    for count in (2, 3, 8):
        points = np.array([[x + group, 5] for group in (10, 30) for x in range(count)], float)
        yield {"points": points, "k": 3, "centers": np.array([[9, 5], [33, 5], [90, 90.0]])}

    for count, k in ((6, 1), (12, 2), (20, 3), (40, 4)):
        yield {"points": rng.uniform(0, 20, (count, 2)).round(1), "k": k}
    # As in a photo, many points are equal, so two starting centres may be equal too.
    colours = rng.integers(256, size=(6, 3)).astype(float)
    for count in (24, 30, 36):
        yield {"points": colours[np.arange(count) % 6], "k": 4}


def _smaller(case: Case) -> Iterator[Case]:
    # Use only cases with one right answer. Otherwise shrinking could blame a valid choice.
    return filter(_has_one_answer, clusters.without_a_point(case) if _has_one_answer(case) else [])


def _in_own_type(points: Array, distance: Distance, **case: Any) -> Ints:
    return _lloyd(points, **case, distance=distance, stored_as=points.dtype)


def _guess_cause(failures: list[tuple[Case, Array | None]]) -> str:
    def may_empty(case: Case) -> bool:
        if "centers" in case:
            return len(set(_lloyd(**case, passes=1))) < len(case["centers"])
        return len(np.unique(case["points"], axis=0)) < len(case["points"])

    def is_on_the_way(case: Case, labels: Array) -> bool:
        steps = _steps(case["points"], case["centers"])
        return any(same_clusters(labels, step) for step, _ in steps)

    if all(may_empty(case) for case, _ in failures):
        return _EMPTY
    answers = [(case, one) for case, one in failures if one is not None and "centers" in case]
    if answers and all(is_on_the_way(*answer) for answer in answers):
        return "it stops too early. Go on until no point changes its cluster."
    if answers and not any(_unconverged(case["points"], labels) for case, labels in answers):
        return "it does not start from the centres in `centers`."
    return ""


def _course_case(file: Mapping[str, Array]) -> Case:
    return {"points": file["X"], "k": int(file["num_clusters"].item()), "centers": file["centers"]}


_WRAPPING = clusters.wrapping, clusters.wrapping_squares
_MISTAKES = [
    Mistake("it stops too early: the centres are never moved.", partial(_lloyd, passes=1)),
    *(
        Mistake(
            f"it stops too early, after {passes} assignments. Go on until no point changes its "
            "cluster.",
            partial(_lloyd, passes=passes),
        )
        for passes in range(2, 32)
    ),
    *(Mistake(clusters.WRAP_ADVICE, partial(_lloyd, distance=one)) for one in _WRAPPING),
    *(Mistake(clusters.WRAP_ADVICE, partial(_in_own_type, distance=one)) for one in _WRAPPING),
    Mistake(
        "the centres are kept in a uint8 array, which cuts off the means' fractions. Convert them "
        "to floats.",
        partial(_in_own_type, distance=euclidean),
    ),
    *(
        Mistake(clusters.DISTANCE_ADVICE.format(words), partial(_lloyd, distance=distance))
        for words, distance in clusters.WRONG_DISTANCES.items()
    ),
    Mistake(
        "each point goes to the farthest centre, not the nearest.",
        partial(_lloyd, distance=lambda points, centers: -euclidean(points, centers)),
    ),
    Mistake("a centre moves to the median, not the mean.", partial(_lloyd, middle=np.median)),
    Mistake(
        "a centre moves to the mean of all its numbers. Take the mean of each column, with axis=0.",
        partial(_lloyd, middle=lambda points, axis: points.mean()),
    ),
]

KMEANS = Task(
    "my_kmeans",
    _cases,
    _judge,
    _smaller,
    same_clusters,
    _MISTAKES,
    "KMeansClusteringTest.mat",
    _course_case,
    _guess_cause,
)
