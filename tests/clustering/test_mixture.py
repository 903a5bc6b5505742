import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

import grabcat
from tests.clustering.strategies import seeds, tied_points


@pytest.mark.filterwarnings("ignore:Best performing")
@given(seed=seeds, axes=st.integers(1, 7), k=st.integers(1, 5), tol=st.sampled_from([0, 1e-3]))
def test_from_the_same_start_it_is_scikit_learns(seed, axes, k, tol):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(700, axes)) + 3 * rng.normal(size=(k, axes))[np.arange(700) % k]
    start = grabcat.gaussian_mixture(points, k, max_iter=0)
    precisions = np.linalg.inv(start.covariances)
    starts = {"weights_init": start.weights, "means_init": start.centers}
    theirs = GaussianMixture(k, max_iter=12, tol=tol, precisions_init=precisions, **starts)
    labels, ours = theirs.fit_predict(points), grabcat.gaussian_mixture(points, k, 0, 12, tol)
    assert np.array_equal(ours.labels, labels) and ours.iterations == theirs.n_iter_
    np.testing.assert_allclose(ours.centers, theirs.means_, atol=1e-8)
    np.testing.assert_allclose(ours.covariances, theirs.covariances_, atol=1e-8)
    np.testing.assert_allclose(ours.weights, theirs.weights_, atol=1e-9)
    assert ours.log_likelihood == pytest.approx(theirs.score(points), abs=1e-9)


def test_it_starts_from_the_clusters_of_kmeans():
    points = np.random.default_rng(0).normal(size=(300, 2))
    labels = grabcat.kmeans(points, 3, seed=4).labels
    expected = [np.cov(points[labels == one].T, bias=True) for one in range(3)]
    start = grabcat.gaussian_mixture(points, 3, seed=4, max_iter=0)
    np.testing.assert_allclose(start.covariances, expected, atol=2e-6)


@given(points=tied_points(most=60), k=st.integers(1, 9), scale=st.sampled_from([1e-9, 1, 1e9]))
def test_repeated_and_flat_points_give_a_finite_fit(points, k, scale):
    fit = grabcat.gaussian_mixture(np.c_[points, points] * scale, k)
    assert np.isfinite(fit.log_likelihood) and fit.weights.sum() == pytest.approx(1)
