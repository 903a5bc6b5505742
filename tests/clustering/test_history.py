import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grabcat
from grabcat.clustering.distinct import distinct_points
from grabcat.clustering.history import record
from tests.clustering.strategies import seeds, tie_free_points, tied_points


def test_keeps_every_step_of_a_small_run():
    points = np.array([[0.0], [2], [10], [12]])
    history = record(points, np.ones(4), points[:2], max_iter=9)
    assert history.centers[..., 0].tolist() == [[0, 2], [0, 2], [0, 8], [0, 8], [1, 11], [1, 11]]
    assert history.labels.tolist() == [[0, 1, 1, 1], [0, 0, 1, 1], [0, 0, 1, 1]]
    assert history.inertia.tolist() == [164, 56, 24, 4, 4]
    assert history.moved.tolist() == [4, 1, 0]


@given(tie_free_points(), st.integers(1, 8), st.integers(1, 30))
def test_ends_where_kmeans_does(points, k, max_iter):
    history = record(points, np.ones(len(points)), points[:k], max_iter)
    run = grabcat.kmeans(points, k, init=points[:k], max_iter=max_iter)
    assert np.array_equal(history.labels[-1], run.labels)
    assert np.array_equal(history.centers[-1], run.centers)
    assert (history.inertia[-1], history.iterations) == (run.inertia, run.iterations)


@given(tied_points(), seeds)
def test_j_is_true_and_never_rises_from_any_start(repeated, seed):
    points, weights, _ = distinct_points(repeated)
    rng = np.random.default_rng(seed)
    start = rng.integers(-3, 9, (min(5, len(points)), points.shape[1])) * 1.0
    history = record(points, weights, start, 300).reordered(rng.permutation(len(start)))
    for step, inertia in enumerate(history.inertia):
        gaps = points - history.centers[step + 1][history.labels[step // 2]]
        assert inertia == pytest.approx(weights @ (gaps**2).sum(axis=1))
    assert (np.diff(history.inertia) <= 1e-9).all()
