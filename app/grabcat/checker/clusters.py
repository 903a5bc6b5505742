"""Helpers that the checks of k-means and HAC share."""

from collections.abc import Callable, Iterator

import numpy as np

from grabcat.checker.task import Case
from grabcat.runtime.arrays import Array, Floats, Ints

Distance = Callable[[Array, Array], Floats]  # from (n, d) and (m, d) to (n, m)

# Distances this close count as equal, so answers in float32 or summed in another order also pass.
TIE = 1e-4

DISTANCE_ADVICE = "the distance is not Euclidean: it seems to be {}."
WRAP_ADVICE = (
    "uint8 numbers wrap round, so that 3 - 5 is 254 and 16 squared is 0. Convert them to floats "
    "before any arithmetic."
)


def euclidean(points: Array, others: Array) -> Floats:
    return np.asarray(np.linalg.norm(_gaps(points, others), axis=2))


def wrapping(points: Array, others: Array) -> Floats:
    """Imitate a mistake: subtract in the arrays' own type, so that uint8 values wrap around."""
    return np.asarray(np.linalg.norm(points[:, None] - others, axis=2))


def wrapping_squares(points: Array, others: Array) -> Floats:
    return np.asarray(np.sqrt(np.square(points[:, None] - others).sum(axis=2, dtype=float)))


WRONG_DISTANCES: dict[str, Distance] = {
    "the sum of the absolute differences": lambda a, b: np.abs(_gaps(a, b)).sum(axis=2),
    "the largest difference": lambda a, b: np.abs(_gaps(a, b)).max(axis=2),
    "the square of a sum, where it should be a sum of squares": lambda a, b: np.abs(
        _gaps(a, b).sum(axis=2)
    ),
    "measured on the first feature alone": lambda a, b: euclidean(a[:, :1], b[:, :1]),
    "measured on the first two features alone": lambda a, b: euclidean(a[:, :2], b[:, :2]),
}


def in_order(labels: Array) -> Ints:
    """Renumber the labels from 0, in order of first appearance."""
    _, firsts, inverse = np.unique(labels.ravel(), return_index=True, return_inverse=True)
    return np.asarray(firsts.argsort().argsort()[inverse])


def same_clusters(one: Array, other: Array) -> bool:
    return np.array_equal(in_order(one), in_order(other))


def without_a_point(case: Case) -> Iterator[Case]:
    if len(case["points"]) > case["k"]:
        for row in range(len(case["points"])):
            yield case | {"points": np.delete(case["points"], row, axis=0)}


def _gaps(points: Array, others: Array) -> Floats:
    return np.asarray(points[:, None].astype(float) - others)
