import numpy as np
from hypothesis import given

from grabcat.clustering.elbow import elbow, runs_up_to
from tests.clustering.strategies import tie_free_points


@given(tie_free_points(most=40))
def test_j_falls_with_each_further_centre(points):
    runs = [run for _, run in runs_up_to(points, np.ones(len(points)), 16, max_iter=300)]
    assert [len(run.centers) for run in runs] == list(range(1, min(16, len(points)) + 1))
    assert (np.diff([run.inertia for run in runs]) < 0).all()


def test_finds_the_kink():
    assert elbow([100, 60, 20, 18, 16, 14]) == 3
    assert elbow([5]) == 1
