"""Gaussian mixtures and mean shift beside scikit-learn, on z-scored (r, g, b, x, y)."""

import warnings
from functools import partial

import numpy as np
from sklearn.cluster import MeanShift
from sklearn.mixture import GaussianMixture

import grabcat
from benchmarks.inputs import points
from benchmarks.measure import best_time, row, table
from grabcat.runtime.wording import duration

ITERATIONS = 20


def mixtures(values, k):
    """Ours, the peer's and whether they agree. Only our time includes finding the start."""
    start = grabcat.gaussian_mixture(values, k, max_iter=0)
    peer = GaussianMixture(
        k,
        max_iter=ITERATIONS,
        tol=0,
        init_params="random_from_data",  # the cheapest, since it is replaced by what follows
        weights_init=start.weights,
        means_init=start.centers,
        precisions_init=np.linalg.inv(start.covariances),
    )
    own, fit = best_time(partial(grabcat.gaussian_mixture, values, k, 0, ITERATIONS, 0))
    with warnings.catch_warnings(action="ignore"):
        theirs, _ = best_time(partial(peer.fit, values), 3, budget=2)
    return own, theirs, np.allclose(fit.centers, peer.means_, atol=1e-6)


def mean_shifts(values, bandwidth):
    grabcat.mean_shift(values[:9], bandwidth)
    own, fit = best_time(partial(grabcat.mean_shift, values, bandwidth), budget=2)
    peer = MeanShift(bandwidth=bandwidth, bin_seeding=True)
    with warnings.catch_warnings(action="ignore"):
        theirs, _ = best_time(partial(peer.fit, values), 2, budget=2)
    modes = peer.cluster_centers_
    return own, theirs, fit.centers.shape == modes.shape and np.allclose(fit.centers, modes)


def run():
    table("On 50,000 pixels", "method", "GrabCat", "scikit-learn", "ratio", "target", "same result")
    values = points(50_000, "rgb,xy")
    for title, (own, theirs, same), target in [
        ("Gaussian mixture, k = 5", mixtures(values, 5), 8),
        *((f"mean shift, bandwidth {one}", mean_shifts(values, one), 30) for one in (0.7, 1, 1.5)),
    ]:
        ratio = f"{theirs / own:.0f}x"
        row(title, duration(own), duration(theirs), ratio, f"{target}x", "yes" if same else "NO")
