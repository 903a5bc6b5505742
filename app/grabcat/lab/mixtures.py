"""A Gaussian mixture's run with every step kept."""

from typing import NamedTuple

import numpy as np

from grabcat.clustering.mixture import Mixture, expect, maximize
from grabcat.lab.inputs import LabInput
from grabcat.lab.runs import matching_order, starting_centers
from grabcat.lab.setup import MOST_GAUSSIANS, Setup
from grabcat.runtime.arrays import Floats, Ints

MOST_ITERATIONS = 100
_FLOOR = 1.0  # a variance of one colour level, since the points are rounded to about that
_TOLERANCE = {True: 1e-4, False: 2e-3}  # for a plane, where a few points matter, and for a picture


class MixtureHistory(NamedTuple):
    """Step 0 places the Gaussians, odd steps are E steps and even ones M steps."""

    centers: Floats  # (rounds, k, d)
    covariances: Floats  # (rounds, k, d, d)
    log_likelihoods: Floats  # (rounds,) the mean for a pixel or point
    likeliest: Ints  # (rounds, 2, n) each point's likeliest Gaussian and the next
    doubts: Floats  # (rounds, n) the second one's part of those two's responsibility


def mixture_steps(lab_input: LabInput, setup: Setup) -> MixtureHistory:
    """It starts where k-means would, with round Gaussians of equal weight."""
    data = lab_input.filled
    start = starting_centers(
        lab_input, setup.model_copy(update={"k": min(setup.k, MOST_GAUSSIANS)})
    )
    k, columns = len(start), np.ascontiguousarray(data.points.T)
    variance = columns.var(axis=1).mean() / k ** (2 / data.axes) / 2 + _FLOOR
    mixture = Mixture(np.full(k, 1 / k), start, np.tile(variance * np.eye(data.axes), (k, 1, 1)))

    mixtures, found = [mixture], [expect(columns, data.weights, mixture, with_labels=True)]
    for _ in range(MOST_ITERATIONS):
        mixture = maximize(mixture.centers, found[-1].moments, _FLOOR)
        latest = expect(columns, data.weights, mixture, with_labels=True)
        if (gain := latest.log_likelihood - found[-1].log_likelihood) > 0:
            mixtures.append(mixture)
            found.append(latest)
        if gain < _TOLERANCE[data.axes == 2]:
            break

    order = matching_order(lab_input, setup, found[-1].likeliest[0], k)
    return MixtureHistory(
        np.array([one.centers[order] for one in mixtures]),
        np.array([one.covariances[order] for one in mixtures]),
        np.array([one.log_likelihood for one in found]),
        order.argsort()[np.array([one.likeliest for one in found])],
        np.array([one.shares[1] / one.shares.sum(axis=0) for one in found]),
    )
