import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import MeanShift

import grabcat
from tests.clustering.strategies import seeds
from tests.pictures import noise, squares


@pytest.mark.filterwarnings("ignore:Binning")
@given(seed=seeds, axes=st.integers(1, 3), count=st.integers(1, 600), bandwidth=st.floats(1, 4))
def test_it_finds_scikit_learns_modes(seed, axes, count, bandwidth):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(count, axes)) + 3 * rng.normal(size=(3, axes))[np.arange(count) % 3]
    points = np.r_[points, points[::3]]
    ours = grabcat.mean_shift(points, bandwidth)
    theirs = MeanShift(bandwidth=bandwidth, bin_seeding=True).fit(points)
    np.testing.assert_allclose(ours.centers, theirs.cluster_centers_, atol=1e-9)
    assert np.array_equal(ours.labels, theirs.labels_)


def test_with_many_dimensions_the_windows_start_on_the_points():
    points = np.repeat([[0.45] * 30, [5.45] * 30], 3, axis=0)
    assert grabcat.mean_shift(points, 1).labels.tolist() == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("bandwidth", [0, -1, "1", np.nan, np.inf, None])
def test_a_bad_bandwidth_is_named(bandwidth):
    with pytest.raises(grabcat.GrabCatError, match="bandwidth must be"):
        grabcat.mean_shift([[1]], bandwidth)


def test_both_new_methods_segment_photos():
    assert grabcat.segment(squares(), "course", method="gaussian_mixture", k=3).k == 3
    by_modes = grabcat.segment(squares(), "course", method="mean_shift", k=9)
    assert (by_modes.k, by_modes.notices) == (3, [])
    many = grabcat.segment(noise(40, 40), "course", method="mean_shift", bandwidth=0.01)
    assert many.k == 256 and "Raise the bandwidth" in many.notices[0]
