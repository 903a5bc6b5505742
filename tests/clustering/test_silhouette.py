import numpy as np
import pytest
from hypothesis import assume, given
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from grabcat.clustering.silhouette import silhouette
from tests.clustering.strategies import seeds, tie_free_points, tied_points


@given(tie_free_points() | tied_points(), seeds)
def test_agrees_with_scikit_learn(points, seed):
    labels = np.random.default_rng(seed).choice([0, 1, 4, 7], len(points), p=[0.6, 0.3, 0.08, 0.02])
    assume(1 < len(set(labels)) < len(points))
    expected = silhouette_score(points, labels)
    assert silhouette(cdist(points, points), labels) == pytest.approx(expected, abs=1e-6)


def test_one_cluster_scores_nothing():
    assert silhouette(1 - np.eye(3), np.zeros(3, int)) == 0
