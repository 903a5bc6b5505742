"""k-means beside scikit-learn, OpenCV and faiss: same points, same start, 20 iterations.

The peers get float32 made in advance. Our time includes all of our preparation.
"""

from functools import partial

import cv2
import faiss
import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

import grabcat
from benchmarks.inputs import cat, points
from benchmarks.measure import best_time, row, table
from grabcat.runtime.wording import duration

ITERATIONS = 20


def scikit_learn(values, start):
    return KMeans(len(start), init=start, n_init=1, max_iter=ITERATIONS, tol=0).fit(values).labels_


def opencv(values, k, first_labels):
    until = (cv2.TERM_CRITERIA_MAX_ITER, ITERATIONS, 0)
    return cv2.kmeans(values, k, first_labels.copy(), until, 1, cv2.KMEANS_USE_INITIAL_LABELS)[1]


def with_faiss(values, start):
    every_point = {"max_points_per_centroid": len(values)}
    model = faiss.Kmeans(values.shape[1], len(start), niter=ITERATIONS, **every_point)
    model.train(values, init_centroids=start)
    return model.assign(values)[1]


def cases():
    for title, pixels, target in [
        ("50,000 px", 50_000, 3),
        ("1 MP", 10**6, 6),
        ("12 MP", None, 20),
    ]:
        yield f"8-bit RGB, {title}", cat(pixels).reshape(-1, 3), 8, target
    five = points(10**6, "rgb,xy").astype(np.float32)
    yield "float (r,g,b,x,y), 1 MP", five, 8, 3
    yield "float (r,g,b,x,y), 1 MP", five, 64, 2
    descriptors = points(250_000, "sift").astype(np.float32)
    yield "32-D descriptors, 250,000 px", descriptors, 8, 2
    yield "32-D descriptors, 250,000 px", descriptors, 64, 2


def run():
    peers = "scikit-learn", "OpenCV", "faiss"
    table("k-means", "points", "k", "GrabCat", *peers, "ratio", "target", "labels unlike float64")
    for title, values, k, target in cases():
        rng = np.random.default_rng(0)
        # Off the whole numbers, where exact ties would be broken by each library's rounding.
        start = values[rng.choice(len(values), k)] + rng.normal(0, 0.01, (k, values.shape[1]))
        start, floats = start.astype(np.float32), values.astype(np.float32)
        ours = partial(grabcat.kmeans, values, k, start, max_iter=ITERATIONS)
        labels = ours().labels
        first_labels = pairwise_distances_argmin(floats, start).astype(np.int32)[:, None]
        own, *others = (
            best_time(work)[0]
            for work in (
                ours,
                partial(scikit_learn, floats, start),
                partial(opencv, floats, k, first_labels),
                partial(with_faiss, floats, start),
            )
        )
        unlike = np.count_nonzero(labels != scikit_learn(values.astype(float), start.astype(float)))
        times = map(duration, [own, *others])
        row(title, k, *times, f"{min(others) / own:.1f}x", f"{target}x", unlike)
