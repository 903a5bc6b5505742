import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import loadmat
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import grabcat
from grabcat.clustering.lloyd import Lloyd
from grabcat.clustering.seeding import INITS, choose_centers
from grabcat.runtime import parallel
from tests.clustering.strategies import seeds, tie_free_points, tied_points
from tests.data import real
from tests.pictures import noise


def test_reproduces_the_course_reference():
    reference = loadmat(real("cats/test_data/KMeansClusteringTest.mat"))
    run = grabcat.kmeans(reference["X"], 5, init=reference["centers"])
    assert (run.labels + 1 == reference["idx"].ravel()).all()


@given(tie_free_points(), st.integers(1, 5), st.sampled_from([1, 3, 300]))
def test_agrees_with_scikit_learn(points, k, max_iter):
    start = points[:k]
    peer = KMeans(k, init=start, n_init=1, max_iter=max_iter, tol=0).fit(points)
    run = grabcat.kmeans(points, k, init=start, max_iter=max_iter)
    assert (run.labels == peer.labels_).all()
    np.testing.assert_allclose(run.centers, peer.cluster_centers_, atol=1e-9 * np.ptp(points))
    assert run.inertia == pytest.approx(peer.inertia_)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_agrees_with_scikit_learn_on_many_pixels(dtype):
    pixels = (noise(400, 300) // 4 * 3).reshape(-1, 3)
    start = pixels[:7] + np.random.default_rng(0).random((7, 3))
    peer = KMeans(7, init=start, n_init=1, max_iter=15, tol=0).fit(pixels.astype(float))
    run = grabcat.kmeans(pixels.astype(dtype), 7, init=start, max_iter=15)
    assert (run.labels == peer.labels_).all()
    assert run.inertia == pytest.approx(peer.inertia_)


@given(tied_points(), st.integers(1, 12), st.sampled_from([*INITS, "same", "far"]), seeds)
def test_gives_k_clusters_or_one_for_each_distinct_point(points, k, init, seed):
    given_start = {"same": points[[0] * k], "far": np.full((k, points.shape[1]), 1e6)}
    run = grabcat.kmeans(points / 10, k, init=given_start.get(init, init), seed=seed)
    expected = min(k, len(np.unique(points, axis=0)))
    assert sorted(set(run.labels)) == list(range(expected))
    assert len(run.centers) == expected
    distances = cdist(points / 10, run.centers, "sqeuclidean")
    assert (run.labels == distances.argmin(axis=1)).all()
    assert run.inertia == pytest.approx(distances.min(axis=1).sum())


def test_tells_apart_what_float32_cannot():
    points = np.array([[-1e9], [1e9], [1e-6], [-1e-6]])
    lloyd = Lloyd(points, np.ones(4), points[:2])
    lloyd.assign()
    assert lloyd.labels.tolist() == [0, 1, 1, 0]


@given(tie_free_points(), seeds)
def test_j_never_rises(points, seed):
    weights = np.ones(len(points))
    start = choose_centers(points, weights, 6, "random", np.random.default_rng(seed))
    lloyd = Lloyd(points, weights, start)
    history = []
    while lloyd.assign():
        history.append(lloyd.inertia())
        lloyd.update()
        history.append(lloyd.inertia())
    assert (np.diff(history) <= 1e-12 * history[0]).all()


@pytest.mark.parametrize("init", INITS)
def test_threads_do_not_change_the_result(monkeypatch, init):
    points = np.random.default_rng(0).normal(size=(90_000, 5))
    runs = []
    for threads in (1, 2, 7):
        monkeypatch.setattr(parallel, "THREADS", threads)
        run = grabcat.kmeans(points, 9, init=init, seed=3, max_iter=10)
        runs.append((run.labels.tobytes(), run.centers.tobytes(), run.inertia))
    assert runs[0] == runs[1] == runs[2]


def test_restarts_keep_the_lowest_j():
    points = np.random.default_rng(0).random((300, 2))
    inertias = [grabcat.kmeans(points, 12, "random", restarts=n).inertia for n in range(1, 12)]
    assert inertias == sorted(inertias, reverse=True)
    assert inertias[-1] < inertias[0]


@pytest.mark.parametrize(("init", "share"), [("random", 0.5), ("k-means++", 0.9), ("farthest", 1)])
def test_each_start_picks_the_far_point_as_often_as_it_should(init, share):
    points, rng = np.array([[0.0], [1], [3]]), np.random.default_rng(0)
    starts = np.array([choose_centers(points, np.ones(3), 2, init, rng) for _ in range(1500)])
    seconds = starts[starts[:, 0, 0] == 0, 1, 0]
    assert (seconds == 3).mean() == pytest.approx(share, abs=0.06)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([], 1), "shape"),
        (([1, 2], 1), "shape"),
        (([[1], [1, 2]], 1), "same length"),
        (([["a"]], 1), "real numbers"),
        (([[np.nan]], 1), "NaN"),
        (([[1e200]], 1), "within"),
        (([[1]], 0), "k must"),
        (([[1]], 1.5), "k must"),
        (([[1]], 1, "best"), "init must"),
        (([[1]], 1, [[1, 2]]), "starting centres"),
        (([[1]], 1, "random", -1), "seed"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(grabcat.GrabCatError, match=cause):
        grabcat.kmeans(*arguments)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("axes", [45, 49, 64, 131])
def test_agrees_with_scikit_learn_in_many_dimensions(axes, dtype):
    points = np.random.default_rng(0).normal(50, 1, (1001, axes)).astype(dtype)
    exact = points.astype(float)
    expected = KMeans(9, init=exact[:9], n_init=1, tol=0).fit(exact)
    run = grabcat.kmeans(points, 9, points[:9])
    assert np.array_equal(run.labels, expected.labels_)
    assert run.inertia == pytest.approx(expected.inertia_)
