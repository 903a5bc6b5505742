"""The silhouette score (Rousseeuw, 1987), which measures how well clusters are separated."""

import numpy as np

from grabcat.runtime.arrays import Floats, Ints


def silhouette(distances: Floats, labels: Ints) -> float:
    """The mean of (b - a) / max(a, b), from (n, n) `distances`; 0 if there is only one cluster.

    a is a point's mean distance to the rest of its cluster, and b its least mean distance to
    another cluster. A point that is alone in its cluster scores 0.
    """
    _, clusters, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        return 0.0
    totals = np.array([distances[clusters == cluster].sum(axis=0) for cluster in range(len(sizes))])
    own, fellows = (clusters, np.arange(len(labels))), sizes[clusters] - 1
    within = totals[own] / np.maximum(fellows, 1)
    totals[own] = np.inf
    between = (totals / sizes[:, None]).min(axis=0)
    larger = np.maximum(within, between)
    scored = (fellows > 0) & (larger > 0)
    return float(((between - within)[scored] / larger[scored]).sum() / len(labels))
