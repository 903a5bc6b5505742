"""The homework in plain NumPy. The checker's tests spoil it in one place at a time."""

import numpy as np

import grabcat


def distance(points, others):
    return np.sqrt(((points[:, None] - others) ** 2).sum(axis=2))


@grabcat.register_method
def my_kmeans(points, k, centers=None):
    """k-means, by Lloyd's algorithm."""
    if centers is None:
        centers = points[np.random.choice(len(points), k, replace=False)]
    points, centers = points.astype(float), centers.astype(float)
    labels = np.full(len(points), -1)
    for _ in range(100):
        before, labels = labels, distance(points, centers).argmin(axis=1)
        if (before == labels).all():
            break
        for cluster in np.unique(labels):
            centers[cluster] = points[labels == cluster].mean(axis=0)
    return labels


@grabcat.register_method
def my_hac(points, k):
    """Merges the two nearest centroids until k clusters are left."""
    centroids = points.astype(float)
    labels, sizes = np.arange(len(points)), np.ones(len(points))
    gaps = distance(centroids, centroids).astype(float)
    np.fill_diagonal(gaps, np.inf)
    for _ in range(len(points) - k):
        a, b = divmod(gaps.argmin(), len(points))
        centroids[a] = (sizes[a] * centroids[a] + sizes[b] * centroids[b]) / (sizes[a] + sizes[b])
        sizes[a], sizes[b] = sizes[a] + sizes[b], 0
        labels[labels == b] = a
        row = distance(centroids[[a]], centroids)[0]
        gaps[a] = gaps[:, a] = np.where(sizes > 0, row, np.inf)
        gaps[b] = gaps[:, b] = gaps[a, a] = np.inf
    return labels


@grabcat.register_feature
def my_position_color(image):
    """Red, green and blue, then the column and the row."""
    y, x = np.indices(image.shape[:2]) + 1
    return np.dstack([image, x, y])


@grabcat.register_normalization
def my_normalize(values):
    """Each column gets mean 0 and deviation 1."""
    spread = values.std(axis=0, ddof=1)
    return (values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)
