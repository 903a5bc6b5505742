import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import grabcat
from grabcat.clustering.palette import best_palette
from tests.clustering.strategies import seeds


@given(seeds, st.integers(1, 9000), st.integers(1, 256), st.integers(1, 256))
def test_each_colour_takes_the_nearest_of_at_most_k(seed, count, levels, k):
    colours = np.random.default_rng(seed).integers(0, levels, (count, 3), np.uint8)
    palette, indices = best_palette(colours, k)
    distances = cdist(colours, palette, "sqeuclidean")
    assert np.array_equal(distances[np.arange(count), indices], distances.min(axis=1))
    assert len(np.unique(palette, axis=0)) == len(palette) <= k
    if len(np.unique(colours, axis=0)) <= k:
        assert np.array_equal(palette[indices], colours)


def test_is_as_good_as_kmeans_on_every_pixel():
    colours = np.asarray(grabcat.sample("coffee")).reshape(-1, 3)
    palette, indices = best_palette(colours, 64)
    error = np.square(palette[indices] - colours.astype(float)).sum()
    assert error < 1.05 * grabcat.kmeans(colours, 64).inertia
