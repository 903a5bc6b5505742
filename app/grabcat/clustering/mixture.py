"""Gaussian mixtures, fitted by expectation-maximisation (Dempster, Laird and Rubin, 1977)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grabcat.clustering.kmeans import kmeans
from grabcat.clustering.points import checked_count, checked_length, checked_points, dot
from grabcat.clustering.seeding import Init
from grabcat.runtime.arrays import Array, Floats, Ints
from grabcat.runtime.kernels import summing_kernel
from grabcat.runtime.parallel import parallel_map, spans

# This is added to each variance, as in scikit-learn, so that no covariance matrix is singular.
VARIANCE_FLOOR = 1e-6
_TILE = 256  # points processed together; few enough to stay in the processor's fastest cache
_NEGLIGIBLE = -37.0  # e to this power is so small that adding it to 1 changes nothing
_WORK_PER_SPAN = 1_000_000


@dataclass(frozen=True, eq=False)
class MixtureFit:
    labels: Ints  # (n,) each point's likeliest Gaussian
    centers: Floats  # (k, d)
    covariances: Floats  # (k, d, d)
    weights: Floats  # (k,), which add up to 1
    log_likelihood: float  # the mean over the points
    iterations: int

    def __repr__(self) -> str:
        return (
            f"<Gaussian mixture: {len(self.labels):,} points in {len(self.centers)} clusters, "
            f"log-likelihood {self.log_likelihood:.6g} after {self.iterations} iterations>"
        )


class Mixture(NamedTuple):
    weights: Floats
    centers: Floats
    covariances: Floats


class Expectation(NamedTuple):
    """What an E step finds."""

    log_likelihood: float
    moments: Floats  # (k, d + 1, d + 1): weighted sums of v vᵀ, where v = (x - centre, 1)
    likeliest: Ints  # (2, n): each point's two likeliest Gaussians, with `with_labels` only
    shares: Floats  # (2, n): their responsibilities


def gaussian_mixture(
    points: ArrayLike,
    k: int,
    seed: int = 0,
    max_iter: int = 100,
    tol: float = 1e-3,
    init: Init | ArrayLike = "k-means++",
) -> MixtureFit:
    """Fit k Gaussians with full covariances to (n, d) `points`.

    EM starts from the clusters of `kmeans(points, k, init, seed)`. It stops once an iteration has
    changed the mean log-likelihood by less than `tol`, or after `max_iter` iterations.
    """
    array = checked_points(points)
    max_iter, tol = checked_count(max_iter, "max_iter", 0), checked_length(tol, "tol", True)
    run = kmeans(array, k, init, seed)
    columns, weights = np.ascontiguousarray(array.T, np.float64), np.ones(len(array))
    mixture = maximize(run.centers, _moments_of_clusters(columns, run.labels, run.centers))
    before, iterations = -np.inf, 0
    while iterations < max_iter:
        found = expect(columns, weights, mixture)
        mixture, iterations = maximize(mixture.centers, found.moments), iterations + 1
        if abs(found.log_likelihood - before) < tol:
            break
        before = found.log_likelihood
    last = expect(columns, weights, mixture, with_labels=True)
    fitted = mixture.centers, mixture.covariances, mixture.weights
    return MixtureFit(last.likeliest[0], *fitted, last.log_likelihood, iterations)


def expect(
    columns: Floats, weights: Floats, mixture: Mixture, with_labels: bool = False
) -> Expectation:
    """Run the E step on (d, n) points. Also sum the moments that the next M step needs."""
    (axes, count), k = columns.shape, len(mixture.weights)
    whitening = np.linalg.inv(np.linalg.cholesky(mixture.covariances))
    log_peaks = np.log(mixture.weights) - axes * np.log(2 * np.pi) / 2
    log_peaks += np.log(np.diagonal(whitening, axis1=1, axis2=2)).sum(axis=1)
    likeliest = np.zeros((2, count * with_labels), np.int32)
    shares = np.zeros(likeliest.shape)

    def work(span: tuple[int, int]) -> tuple[float, Floats]:
        moments = np.zeros((k, axes + 1, axes + 1))
        gaussians = mixture.centers, whitening, log_peaks
        return _expect(columns, weights, *gaussians, moments, likeliest, shares, *span), moments

    parts = parallel_map(work, spans(count, _WORK_PER_SPAN // (k * (axes**2 + 20)), 8))
    total = sum(total for total, _ in parts) / weights.sum()
    return Expectation(total, np.sum([moments for _, moments in parts], axis=0), likeliest, shares)


def maximize(centers: Floats, moments: Floats, floor: float = VARIANCE_FLOOR) -> Mixture:
    """Run the M step. The moments are taken about the old centres, to reduce rounding error."""
    sizes = moments[:, -1, -1] + 10 * np.finfo(float).eps
    means = (np.tril(moments) + np.tril(moments, -1).transpose(0, 2, 1)) / sizes[:, None, None]
    steps, products = means[:, -1, :-1], means[:, :-1, :-1]
    covariances = products - steps[:, :, None] * steps[:, None, :]
    # With huge values, a fixed floor would be lost in rounding, so it grows with the variance.
    floors = np.maximum(floor, 1e-13 * np.trace(products, axis1=1, axis2=2))
    covariances += floors[:, None, None] * np.eye(centers.shape[1])
    return Mixture(sizes / sizes.sum(), centers + steps, covariances)


@summing_kernel
def _moments_of_clusters(columns: Floats, labels: Ints, centers: Floats) -> Floats:
    axes = len(columns)
    moments, gap = np.zeros((len(centers), axes + 1, axes + 1)), np.ones(axes + 1)
    for point, label in enumerate(labels):
        for axis in range(axes):
            gap[axis] = columns[axis, point] - centers[label, axis]
        for row in range(axes + 1):
            for column in range(row + 1):
                moments[label, row, column] += gap[row] * gap[column]
    return moments


@summing_kernel
def _expect(
    columns: Floats,
    weights: Floats,
    centers: Floats,
    whitening: Floats,
    log_peaks: Floats,
    moments: Floats,
    likeliest: Array,
    shares: Floats,
    start: int,
    stop: int,
) -> float:
    """Return the weighted sum of the log-likelihoods, and fill the moments' lower triangles."""
    k, axes = centers.shape
    gaps, scores = np.ones((axes + 1, _TILE)), np.empty((k, _TILE))
    scratch, total = np.empty((2, _TILE)), 0.0
    for first in range(start, stop, _TILE):
        count = min(_TILE, stop - first)
        for cluster in range(k):
            _subtract(columns, first, count, centers[cluster], gaps)
            scores[cluster] = log_peaks[cluster]
            _lower_by_distance(gaps, whitening[cluster], scores[cluster, :count], scratch[0])
        total += _to_shares(scores, weights[first : first + count], scratch)
        if likeliest.size:
            _note_two_largest(scores, first, count, likeliest, shares)
        for cluster in range(k):
            _subtract(columns, first, count, centers[cluster], gaps)
            mine, counted, weighted = scores[cluster], weights[first:], scratch[0, :count]
            for row in range(axes + 1):
                gap = gaps[row]
                for i in range(count):
                    weighted[i] = counted[i] * mine[i] * gap[i]
                for column in range(row + 1):
                    moments[cluster, row, column] += dot(weighted, gaps[column])
    return total


@summing_kernel
def _subtract(columns: Floats, first: int, count: int, center: Floats, gaps: Floats) -> None:
    for axis in range(len(center)):
        values, gap, middle = columns[axis, first:], gaps[axis], center[axis]
        for i in range(count):
            gap[i] = values[i] - middle


@summing_kernel
def _lower_by_distance(gaps: Floats, whitening: Floats, scores: Floats, whitened: Floats) -> None:
    """Subtract half of the squared Mahalanobis distance from each score."""
    for row in range(len(whitening)):
        for i in range(len(scores)):
            whitened[i] = 0
        for column in range(row + 1):
            factor, gap = whitening[row, column], gaps[column]
            for i in range(len(scores)):
                whitened[i] += factor * gap[i]
        for i in range(len(scores)):
            scores[i] -= 0.5 * whitened[i] * whitened[i]


@summing_kernel
def _to_shares(scores: Floats, weights: Floats, scratch: Floats) -> float:
    """Turn log-densities into responsibilities, and return the weighted sum of log-likelihoods."""
    highest, sums, count = scratch[0], scratch[1], len(weights)
    highest[:], sums[:] = -np.inf, 0
    for cluster in range(len(scores)):
        row = scores[cluster]
        for i in range(count):
            highest[i] = row[i] if row[i] > highest[i] else highest[i]
    for cluster in range(len(scores)):
        row = scores[cluster]
        for i in range(count):
            row[i] = _exp(row[i] - highest[i])
            sums[i] += row[i]
    total = 0.0
    for i in range(count):
        total += weights[i] * (highest[i] + np.log(sums[i]))
        sums[i] = 1 / sums[i]
    for cluster in range(len(scores)):
        row = scores[cluster]
        for i in range(count):
            row[i] *= sums[i]
    return total


@summing_kernel
def _exp(x: float) -> float:
    """Compute e^x for x ≤ 0, to 13 digits. Unlike `np.exp`, this compiles to SIMD instructions."""
    part, power = (x if x > _NEGLIGIBLE else _NEGLIGIBLE) / 128, 1.0
    for term in range(12, 0, -1):  # the Taylor series, by Horner's rule
        power = 1 + power * (part * (1 / term))
    for _ in range(7):
        power *= power
    return power if x > _NEGLIGIBLE else 0.0


@summing_kernel
def _note_two_largest(
    scores: Floats, first: int, count: int, likeliest: Array, shares: Floats
) -> None:
    for i in range(count):
        point = first + i
        for cluster in range(len(scores)):
            share = scores[cluster, i]
            if share > shares[0, point]:
                likeliest[1, point], shares[1, point] = likeliest[0, point], shares[0, point]
                likeliest[0, point], shares[0, point] = cluster, share
            elif share > shares[1, point]:
                likeliest[1, point], shares[1, point] = cluster, share
