"""Each algorithm's best and worst ratio over sizes, dimensions, k and kinds of data."""

from functools import partial
from itertools import product

import fastcluster
import numpy as np
from sklearn.datasets import load_digits, make_blobs

import grabcat
from benchmarks import kmeans, mixtures
from benchmarks.inputs import points
from benchmarks.measure import best_time, row, table
from grabcat.clustering.hac import LINKAGES, QUADRATIC_LINKAGES
from grabcat.runtime.wording import duration


def noise(count, axes):
    return np.random.default_rng(0).normal(size=(count, axes))


def kinds(count):
    photo = points(count, "rgb,xy")
    yield "photo", photo
    yield "flat areas", photo * [0, 0, 0, 1, 1] + np.outer(photo[:, 0] > 0, [1, 1, 1, 0, 0])
    yield "duplicates", np.resize(noise(count // 50, 3), (count, 3))
    yield "noise in 2-D", noise(count, 2)
    yield "noise in 5-D", noise(count, 5)


def data(counts, *shapes):
    for count in counts:
        yield from ((f"{kind}, {count:,}", values) for kind, values in kinds(count))
    yield "digits", np.ascontiguousarray(load_digits().data)
    for count, axes in shapes:
        yield f"noise in {axes}-D, {count:,}", noise(count, axes)
        if axes > 100:
            blobs = make_blobs(count, axes, centers=50, cluster_std=8, random_state=0)[0]
            yield f"overlapping blobs in {axes}-D, {count:,}", blobs


def seconds(work):
    return best_time(work, 5, budget=0.5, rest=0.1)[0]


def hac_cases(linkage):
    peers = [fastcluster.linkage]
    peers += [] if linkage in QUADRATIC_LINKAGES else [fastcluster.linkage_vector]
    for title, values in data((500, 4000), (8000, 10), (8000, 32), (8000, 64)):

        def ours(values=values):
            return grabcat.hac(values, linkage).linkage_matrix

        ours()
        yield title, seconds(ours), min(seconds(partial(peer, values, linkage)) for peer in peers)


def kmeans_cases():
    shapes = (20_000, 128), (20_000, 384)
    for (title, values), k in product(data((2000, 100_000), *shapes), (10, 32)):
        rng, floats = np.random.default_rng(0), values.astype(np.float32)
        distinct = np.unique(floats, axis=0)
        start = distinct[rng.choice(len(distinct), k, replace=False)]
        ours = partial(grabcat.kmeans, floats, k, start, max_iter=kmeans.ITERATIONS)
        ours()
        yield (
            f"{title}, k = {k}",
            seconds(ours),
            seconds(partial(kmeans.scikit_learn, floats, start)),
        )


def mixture_cases():
    for (title, values), k in product(data((2000, 20_000), (10_000, 16)), (3, 12)):
        yield f"{title}, k = {k}", *mixtures.mixtures(values, k)[:2]


def mean_shift_cases():
    for count in (1000, 5000):
        for kind, values in kinds(count):
            yield f"{kind}, {count:,}", *mixtures.mean_shifts(values, 1.5)[:2]


ALGORITHMS = {
    "k-means": kmeans_cases,
    **{f"HAC, {linkage}": partial(hac_cases, linkage) for linkage in LINKAGES},
    "Gaussian mixture": mixture_cases,
    "mean shift": mean_shift_cases,
}


def run(algorithms=ALGORITHMS):
    table("Every case", "algorithm", "data", "GrabCat", "peer", "ratio")
    ratios = {algorithm: [] for algorithm in algorithms}
    for algorithm, found in ratios.items():
        for title, own, theirs in ALGORITHMS[algorithm]():
            found.append((theirs / own, title))
            row(algorithm, title, duration(own), duration(theirs), f"{theirs / own:.1f}x")
    table("Worst and best", "algorithm", "cases", "under 2x", "worst", "median", "best")
    for algorithm, found in ratios.items():
        worst, best = (f"{ratio:.1f}x: {title}" for ratio, title in (min(found), max(found)))
        values = np.array([ratio for ratio, _ in found])
        row(algorithm, len(found), (values < 2).sum(), worst, f"{np.median(values):.1f}x", best)
