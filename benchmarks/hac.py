"""HAC beside fastcluster and SciPy, on z-scored (r, g, b, x, y)."""

import math
import tracemalloc
from functools import partial

import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import KDTree

import grabcat
from benchmarks.inputs import points
from benchmarks.measure import best_time, row, table
from grabcat.runtime.wording import duration
from grabcat.segmentation.settings import Settings

CASES = [
    *((linkage, 2000, 1.5) for linkage in ("centroid", "ward")),
    *((linkage, 10_000, 1.5) for linkage in ("single", "average", "complete")),
    *((linkage, 50_000, 15) for linkage in ("centroid", "ward")),
]


def ours(values, linkage):
    return grabcat.hac(values, linkage).linkage_matrix


def peers(linkage, pixels):
    if linkage not in ("average", "complete"):
        yield "fastcluster `linkage_vector`", fastcluster.linkage_vector
    if pixels <= 10_000:  # these keep every distance
        yield "fastcluster `linkage`", fastcluster.linkage
        yield "SciPy", hierarchy.linkage


def merges_are_minima(values, matrix, ward):
    """Replay every merge, checking that no living pair was nearer, whatever the ties."""
    count = len(values)
    centres, sizes = np.vstack([values, values[1:]]), np.r_[np.ones(count), matrix[:, 3]]
    born, died = np.r_[np.zeros(count), np.arange(1, count)], np.full(2 * count - 1, count - 2)
    for step, pair in enumerate(matrix[:, :2].astype(int)):
        centres[count + step] = sizes[pair] @ centres[pair] / sizes[pair].sum()
        died[pair] = step

    def distance(one, others):
        factor = 2 * sizes[one] * sizes[others] / (sizes[one] + sizes[others]) if ward else 1
        return np.sqrt(factor) * np.linalg.norm(centres[others] - centres[one], axis=-1)

    heights, index = matrix[:, 2], KDTree(centres)
    if not np.allclose(distance(*matrix[:, :2].astype(int).T), heights):
        return False
    for one in range(2 * count - 2):
        # The highest merge made up to each step of this cluster's life, against each later-born
        # cluster. A pair's Ward distance is never below that of its centroids.
        start = int(born[one])
        highest = heights[start : died[one] + 1].max() if not ward else heights[died[one]]
        others = np.array(index.query_ball_point(centres[one], highest))
        others = others[(others < one) & (died[others] >= start)]
        ends, gaps = np.minimum(died[others], died[one]), distance(one, others)
        for end, gap in zip(ends[gaps < highest], gaps[gaps < highest], strict=True):
            if gap < heights[start : end + 1].max() - 1e-9:
                return False
    return True


def at_the_limits():
    """Noise is the worst case, since the k-d tree can rule out little."""
    table(
        "Ward on as many noisy pixels as the studio allows",
        "features",
        "channels",
        "pixels",
        "time",
    )
    for features in ("rgb,xy", "rgb,xy,edges", "rgb,xy,texture,gradient,edges", "sift"):
        settings = Settings.parse({"preset": "course", "method": "hac", "features": features})
        side = math.isqrt(settings.method.cost(settings).most_pixels)
        noise = np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)
        values = grabcat.normalize(grabcat.features(noise, features)).reshape(side**2, -1)
        ours(values[:99], "ward")
        seconds, _ = best_time(partial(ours, values, "ward"), 1)
        row(features, values.shape[1], f"{side**2:,}", duration(seconds))


def run():
    table("HAC", "linkage", "pixels", "GrabCat", "fastest peer", "ratio", "target", "exact")
    for linkage, pixels, target in CASES:
        values = points(pixels, "rgb,xy")
        # The jitter removes ties, so that there is one right tree.
        tie_free = values + np.random.default_rng(0).normal(0, 1e-4, values.shape)
        ours(values, linkage)
        own, matrix = best_time(partial(ours, values, linkage))
        fastest, name = min(
            (best_time(partial(peer, values, linkage), 3)[0], name)
            for name, peer in peers(linkage, pixels)
        )
        _, peer = next(peers(linkage, pixels))
        exact = np.allclose(ours(tie_free, linkage), peer(tie_free, linkage), rtol=1e-7)
        if linkage in ("centroid", "ward"):
            exact &= merges_are_minima(values, matrix, linkage == "ward")
        ratio = f"{fastest / own:.1f}x"
        verdict = "yes" if exact else "NO"
        row(
            linkage,
            pixels,
            duration(own),
            f"{duration(fastest)}, {name}",
            ratio,
            f"{target}x",
            verdict,
        )

    table("HAC on a million pixels", "linkage", "points", "time", "peak memory")
    photo = points(10**6, "rgb,xy")
    flat = photo * [0, 0, 0, 1, 1] + np.outer(photo[:, 0] > 0, [1, 1, 1, 0, 0])
    inputs = {"photo": photo, "two flat colours and position": flat, "colour only": photo[:, :3]}
    for linkage in ("centroid", "ward", "single"):
        for title, values in inputs.items():
            tracemalloc.start()
            seconds, _ = best_time(partial(ours, values, linkage), 1)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            row(linkage, title, duration(seconds), f"{peak / 2**20:.0f} MB")
    at_the_limits()
